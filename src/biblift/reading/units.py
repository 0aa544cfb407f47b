"""The parts of the input that a piece is made of. Any process can read them."""

import zlib
from collections.abc import Iterator

from msgspec import Struct

from biblift.reading.streams import UnreadableError, file_chunks


class Extent(Struct, frozen=True, array_like=True):
    """Bytes that stay in their file until a worker wants them."""

    path: bytes
    start: int
    size: int
    before: bytes = b""
    after: bytes = b""
    checksum: int | None = None
    """The CRC-32 that an archive states for them."""


class _Unit(Struct, frozen=True, array_like=True, tag=True, gc=False):
    file: str


class WholeFile(_Unit, frozen=True):
    """A file as it is stored, of any kind but an archive."""

    data: Extent | bytes
    found: bool
    """It was found in a folder or archive, so it may be passed over."""


class Block(_Unit, frozen=True):
    """A run of JSON values that stand inside no other; mostly JSON Lines."""

    line: int
    data: Extent | bytes
    offset: int = 0
    """Where it starts in the text of its file."""
    last: bool = False
    failure: str | None = None
    """Why the file could not be read beyond this block."""


class Value(_Unit, frozen=True):
    """One whole JSON value."""

    line: int
    data: bytes
    aside: bool = False
    """It stands beside the records of an envelope, and counts only if it holds records too."""


class Damage(_Unit, frozen=True):
    """Text that is no JSON or, without a text, the reason why a file was not read to its end."""

    line: int
    reason: str
    text: str | None = None


Unit = WholeFile | Block | Value | Damage


def chunks(data: Extent | bytes) -> Iterator[bytes]:
    """The bytes, wherever they are."""
    if isinstance(data, bytes):
        yield data
    else:
        yield data.before
        checksum = 0
        for chunk in file_chunks(data.path, data.start, data.size):
            if data.checksum is not None:
                checksum = zlib.crc32(chunk, checksum)
            yield chunk
        if data.checksum not in (None, checksum):
            raise UnreadableError("its zip data is damaged (incorrect data check)")
        yield data.after


def size_of(data: Extent | bytes) -> int:
    """How many bytes there are."""
    return len(data) if isinstance(data, bytes) else data.size
