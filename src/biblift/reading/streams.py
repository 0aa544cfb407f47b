"""Bytes as a stream of chunks: from a file that must not change, and through its compression."""

import bz2
import lzma
import os
import re
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import Struct
from zlib_ng import zlib_ng

from biblift.errors import DataError
from biblift.reading import limits

if sys.version_info >= (3, 14):
    from compression import zstd as zstd
else:
    from backports import zstd as zstd

_HEAD_BYTES = 1 << 16
_MAGIC = re.compile(
    rb"(?P<gzip>\x1f\x8b)|(?P<zstd>\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)"
    rb"|(?P<xz>\xfd7zXZ\x00)|(?P<bzip2>BZh[1-9](?:1AY&SY|\x17rE8P\x90))"
)
_ZIP = re.compile(rb"PK\x03\x04|PK\x05\x06")
_OFFICE = re.compile(rb"(?s).{30}(?:\[Content_Types\]\.xml|mimetype|_rels/|docProps/|xl/|word/)")
_TAR = re.compile(rb"(?s)[^\0].{99}[0-7 \0]{24}.{24}[0-7 ]{6}[0-7 \0][ \0].{101}(?:ustar|\0{5})")
_FAULTS: tuple[Any, ...] = (zlib_ng.error, zstd.ZstdError, lzma.LZMAError, OSError)
_LONG_WINDOW: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}
_DECOMPRESSORS: dict[str, Callable[[], Any]] = {
    "gzip": lambda: zlib_ng.decompressobj(wbits=31),
    "zstd": lambda: zstd.ZstdDecompressor(options=_LONG_WINDOW),
    "xz": lzma.LZMADecompressor,
    "bzip2": bz2.BZ2Decompressor,
}


class UnreadableError(Exception):
    """A stream cannot be read any further. The message is the cause, without a place."""


class ChangedError(DataError):
    """A file is no longer what it was when the run first saw it."""

    @classmethod
    def of(cls, path: bytes | Path | str) -> "ChangedError":
        return cls(f"{name_of(path)}: changed while it was being read; run the command again")


class Extent(Struct, frozen=True, array_like=True):
    """Bytes that stay in their file until a worker wants them."""

    path: bytes
    stamp: tuple[int, ...]
    """The state of the file that they belong to."""
    start: int
    size: int

    @classmethod
    def of(cls, path: Path) -> "Extent":
        """All of a file, as it is now."""
        stamp = stamp_of(path)
        return cls(os.fsencode(path.absolute()), stamp, 0, stamp[0] if stamp else 0)

    def part(self, offset: int, size: int) -> "Extent":
        return Extent(self.path, self.stamp, self.start + offset, size)

    def check_unchanged(self) -> None:
        if stamp_of(self.path) != self.stamp:
            raise ChangedError.of(self.path)


def stamp_of(path: Path | bytes | int) -> tuple[int, ...]:
    """Tells one state of a file from the next, on every machine that has it mounted.

    A copy can be given the old size and time of modification, but not the old time of change.
    """
    with suppress(OSError):
        if stat.S_ISREG((status := os.stat(path)).st_mode):
            return status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return ()


class Stream:
    """Chunks to be read once, and the `head` that they start with."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._rest = iter(chunks)
        self._seen: list[bytes] = []
        self.failure: UnreadableError | None = None
        """Met while looking ahead; it is raised again once the bytes before it are read."""
        self.head = self.peek(_HEAD_BYTES)

    def peek(self, size: int) -> bytes:
        """The first `size` bytes, or all if there are fewer."""
        have = sum(map(len, self._seen))
        try:
            while have < size and (chunk := next(self._rest, None)) is not None:
                self._seen.append(chunk)
                have += len(chunk)
        except UnreadableError as error:
            self.failure = error
        return b"".join(self._seen)[:size]

    def __iter__(self) -> Iterator[bytes]:
        self._seen.reverse()
        while self._seen:
            if chunk := self._seen.pop():
                yield chunk
        yield from filter(None, self._rest)
        if self.failure:
            raise self.failure


class ChunkFile:
    """Chunks as a file that can only be read on, for libraries that want one."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self.rest: Iterator[bytes] = filter(None, chunks)
        self.left = memoryview(b"")
        self.position = 0

    def read(self, size: int) -> bytes:
        """Up to `size` bytes, and none only at the end."""
        left = self.left or memoryview(next(self.rest, b""))
        data, self.left = bytes(left[:size]), left[size:]
        self.position += len(data)
        return data


def name_of(path: bytes | Path | str) -> str:
    """A path as valid text, for messages and the rejects file."""
    return os.fsencode(path).decode(errors="backslashreplace")


def chunks(data: Extent | bytes) -> Iterator[bytes]:
    """The bytes, wherever they are."""
    return iter([data]) if isinstance(data, bytes) else file_chunks(data.path, data)


def size_of(data: Extent | bytes) -> int:
    """How many bytes there are."""
    return len(data) if isinstance(data, bytes) else data.size


def file_chunks(path: Path | bytes, extent: Extent | None = None) -> Iterator[bytes]:
    """The bytes of a file or of an extent of it. They all come from one state of the file."""
    state = extent or Extent.of(Path(os.fsdecode(path)))
    left = extent.size if extent else sys.maxsize
    try:
        with open(path, "rb", buffering=0) as file:
            if extent:
                file.seek(extent.start)
            while True:
                chunk = file.read(min(left, limits.CHUNK_BYTES))
                # The open file is quicker to ask than its path.
                if stamp_of(file.fileno()) != state.stamp:
                    state.check_unchanged()
                left -= len(chunk)
                yield chunk
                if not chunk or not left:
                    break
    except OSError as error:
        state.check_unchanged()
        raise UnreadableError(f"cannot be read: {error.strerror or error}") from error
    if extent and left:
        raise UnreadableError("is cut off: it is shorter than announced")


def refused(cause: str) -> Iterator[bytes]:
    """Chunks that fail as soon as they are read."""
    yield from ()
    raise UnreadableError(cause)


def compression_of(head: bytes) -> str | None:
    """The name of the compression that a file with these first bytes has."""
    match = _MAGIC.match(head)
    return match.lastgroup if match else None


def archive_of(head: bytes) -> str | None:
    """Whether a file that starts so is a "tar" or a "zip" archive."""
    if _ZIP.match(head):
        return None if _OFFICE.match(head) else "zip"
    return "tar" if _TAR.match(head) else None


def decompressed(stream: Stream) -> Stream:
    """The stream without its layers of compression, if it has any."""
    layers = 0
    while name := compression_of(stream.head):
        layers += 1
        if layers > limits.WRAPPINGS:
            return Stream(refused(f"is compressed more than {limits.WRAPPINGS} times, the limit"))
        stream = Stream(_members(stream, name))
    return stream


def _members(chunks: Iterable[bytes], name: str) -> Iterator[bytes]:
    """The content of all members.

    `lzma.open` and `bz2.open`, and so xopen, take a damaged second member for the end of the
    file, which would lose records in silence. Their decompressors do not.
    """
    member = None
    feed = _feed_gzip if name == "gzip" else _feed
    try:
        for data in chunks:
            # Zeros may pad the space after a member.
            while data := data if member else data.lstrip(b"\0"):
                member = member or _DECOMPRESSORS[name]()
                yield from feed(member, data)
                data = b""
                if member.eof:
                    data, member = member.unused_data, None
    except _FAULTS as error:
        raise UnreadableError(f"its {name} data is damaged") from error
    if member:
        raise UnreadableError(f"is cut off: its {name} data ends too early")


def _feed(member: Any, data: bytes) -> Iterator[bytes]:
    yield member.decompress(data, limits.CHUNK_BYTES)
    while not member.eof and not member.needs_input:
        yield member.decompress(b"", limits.CHUNK_BYTES)


def _feed_gzip(member: Any, data: bytes) -> Iterator[bytes]:
    while not member.eof:
        chunk = member.decompress(data, limits.CHUNK_BYTES)
        yield chunk
        data = member.unconsumed_tail
        if not data and len(chunk) < limits.CHUNK_BYTES:
            break
