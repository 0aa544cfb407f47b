"""Text as editors, Windows and PowerShell save it."""

import codecs
import re
from collections.abc import Iterable, Iterator

from biblift.reading.streams import Stream, UnreadableError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_UNMARKED = re.compile(rb"(?P<le>(?:[\t-~]\0){2})|(?P<be>(?:\0[\t-~]){2})")
# Windows reads the five bytes that its code page leaves undefined as Latin-1.
_WINDOWS = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))
_STRAY_BYTES = {0xDC00 + byte: _WINDOWS[byte] for byte in range(0x80, 0x100)}


def wide_encoding(head: bytes) -> str | None:
    """The UTF-16 or UTF-32 codec of a text that starts so, if it has one."""
    for mark, name in _MARKS:
        if head.startswith(mark):
            return name
    match = _UNMARKED.match(head)
    return f"utf-16-{match.lastgroup}" if match else None


def narrowed(stream: Stream) -> Stream:
    """The stream with UTF-16 and UTF-32 as UTF-8, and lines ended by line feeds."""
    if name := wide_encoding(stream.head):
        stream = Stream(_transcoded(stream, name))
    if b"\n" not in stream.head and b"\r" in stream.head[:-1]:
        stream = Stream(chunk.replace(b"\r", b"\n") for chunk in stream)
    return stream


def _transcoded(chunks: Iterable[bytes], name: str) -> Iterator[bytes]:
    decoder = codecs.getincrementaldecoder(name)("replace")
    for chunk in chunks:
        yield decoder.decode(chunk).encode()
    if decoder.decode(b"", final=True):
        raise UnreadableError(f"is cut off in the middle of a {name[:6].upper()} character")


def decode(data: bytes) -> str:
    r"""UTF-8, else Windows-1252. In what is mostly UTF-8, only the stray bytes are Windows-1252.

    >>> decode(b"\x93Ma\xdf\x94"), decode("Ångström ".encode() + b"\xe9")
    ('“Maß”', 'Ångström é')
    """
    try:
        return data.decode()
    except UnicodeDecodeError:
        mixed, valid = data.decode(errors="surrogateescape"), data.decode(errors="ignore")
    multibyte = len(valid) - len(valid.encode("ascii", "ignore"))
    if multibyte > len(mixed) - len(valid):
        return mixed.translate(_STRAY_BYTES)
    return data.decode("latin-1").translate(_WINDOWS)
