"""Small text files that people write: mappings, corrections, lists of DOIs, queries, shapes."""

from pathlib import Path

from biblift.errors import UsageError
from biblift.reading import limits
from biblift.reading.compression import decompressed
from biblift.reading.encoding import decode, wide_encoding
from biblift.reading.streams import Stream, file_chunks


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
