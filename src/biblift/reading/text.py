"""Text as editors, Windows and PowerShell save it; and the small files that people write."""

import codecs
import re
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import chain
from pathlib import Path

from biblift.errors import UsageError
from biblift.reading import limits
from biblift.reading.streams import Stream, UnreadableError, decompressed, file_chunks

# A byte-order mark, or else two ASCII characters. Each group is named after its codec.
_WIDE = re.compile(
    rb"(?P<utf_32_le>\xff\xfe\0\0)|(?P<utf_32_be>\0\0\xfe\xff)"
    rb"|(?P<utf_16_le>\xff\xfe|(?:[\t-~]\0){2})|(?P<utf_16_be>\xfe\xff|(?:\0[\t-~]){2})"
)
# Windows reads the five bytes that its code page leaves undefined as Latin-1.
_WINDOWS = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))
_REST_OF_STRING = re.compile(rb'[^"\n]+')


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    rest = _REST_OF_STRING.match(error.object, error.start)
    assert rest
    return rest[0].decode("latin-1").translate(_WINDOWS), rest.end()


codecs.register_error("biblift.windows-1252", _as_windows_1252)


def decode(data: bytes) -> str:
    r"""UTF-8; from a byte that is none, the rest of that string or line is Windows-1252.

    >>> decode(b"\x93Ma\xdf\x94"), decode("Ångström ".encode() + b"\xe9")
    ('“Maß”', 'Ångström é')
    """
    return data.decode("utf-8", "biblift.windows-1252")


def wide_encoding(head: bytes) -> str | None:
    """The UTF-16 or UTF-32 codec of a text that starts so, if it has one."""
    match = _WIDE.match(head)
    return match and str(match.lastgroup).replace("_", "-")


def opened(stored: Stream) -> Stream:
    """The text of a file; the very same stream if it is stored as plain text."""
    return narrowed(decompressed(stored))


def narrowed(stream: Stream) -> Stream:
    """The stream with UTF-16 and UTF-32 as UTF-8, and lines ended by line feeds."""
    if name := wide_encoding(stream.head):
        stream = Stream(_transcoded(stream, name))
    if b"\r\n" not in stream.head and stream.head[:-1].count(b"\r") > stream.head.count(b"\n"):
        stream = Stream(chunk.replace(b"\r", b"\n") for chunk in stream)
    return stream


def _transcoded(chunks: Iterable[bytes], name: str) -> Iterator[bytes]:
    decoder = codecs.getincrementaldecoder(name)("replace")
    for chunk in chunks:
        yield decoder.decode(chunk).encode()
    if decoder.decode(b"", final=True):
        raise UnreadableError(f"is cut off in the middle of a {name[:6].upper()} character")


def text_lines(chunks: Iterable[bytes]) -> Iterator[str]:
    """The lines of a text, each with its end, and without a byte-order mark."""
    rest, is_first = bytearray(), True
    for chunk in chain(chunks, [b""]):
        whole, end, part = chunk.rpartition(b"\n")
        if end or not chunk:
            text, rest = decode(bytes(rest) + whole + end), bytearray()
            yield from StringIO(text.removeprefix("\ufeff") if is_first else text, newline="\n")
            is_first = False
        rest += part
        if len(rest) > limits.RECORD_BYTES:
            raise UnreadableError(f"has a line that {limits.TOO_LARGE}")


def read_text(path: Path) -> str:
    """The text of a file, which may be compressed; see `decode_text`."""
    require_file(path)
    stream = decompressed(Stream(file_chunks(path)))
    data = stream.peek(limits.TEXT_BYTES + 1)
    if stream.failure:
        raise UsageError(f"{path}: {stream.failure}")
    if len(data) > limits.TEXT_BYTES:
        size = limits.TEXT_BYTES // limits.MIB
        raise UsageError(f"{path}: is larger than {size} MiB, the limit for such a file")
    return decode_text(data, str(path))


def decode_text(data: bytes, name: str) -> str:
    r"""UTF-8, UTF-16 or Windows-1252, without a byte-order mark and with "\n" as the line end.

    >>> decode_text("é\r\n".encode("utf-16"), "a.txt")
    'é\n'
    """
    wide = wide_encoding(data)
    try:
        text = data.decode(wide) if wide else decode(data.removeprefix(b"\xef\xbb\xbf"))
    except UnicodeDecodeError as error:
        raise UsageError(f"{name}: is damaged {error.encoding.upper()} text") from error
    if "\0" in text:
        raise UsageError(f"{name}: is not a text file")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def require_file(path: Path) -> None:
    """Refuse a path that is missing or names a folder."""
    require_path(path)
    if path.is_dir():
        raise UsageError(f"{path}: is a folder; name a file")


def require_path(path: Path) -> None:
    """Refuse a path that leads nowhere."""
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError) as error:
        raise UsageError(f"{path}: no such file or folder") from error
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise UsageError(f"{path}: cannot be read: {cause}") from error
