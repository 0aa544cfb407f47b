"""Bytes as a stream of chunks that can be looked into before it is read."""

import io
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from biblift.reading import limits

_HEAD_BYTES = 1 << 16


class UnreadableError(Exception):
    """A stream cannot be read any further. The message is the cause, without a place."""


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


def file_chunks(path: Path | bytes, start: int = 0, size: int | None = None) -> Iterator[bytes]:
    """The bytes of a file, or `size` of them from `start` on."""
    try:
        with open(path, "rb", buffering=0) as file:
            if start:
                file.seek(start)
            yield from chunks_of(file, size)
    except OSError as error:
        raise UnreadableError(f"cannot be read: {error.strerror or error}") from error


def chunks_of(file: IO[bytes], size: int | None = None) -> Iterator[bytes]:
    """What is left of an open file, or exactly `size` bytes of it."""
    while size is None or size > 0:
        chunk = file.read(limits.CHUNK_BYTES if size is None else min(size, limits.CHUNK_BYTES))
        if not chunk:
            if size is None:
                return
            raise UnreadableError("is cut off: it is shorter than announced")
        if size is not None:
            size -= len(chunk)
        yield chunk


def refused(cause: str) -> Iterator[bytes]:
    """Chunks that fail as soon as they are read."""
    yield from ()
    raise UnreadableError(cause)


class ChunkFile(io.RawIOBase):
    """Chunks as a file, for libraries that want one."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._left = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, target: Any) -> int:
        left = self._left or memoryview(next(self._chunks, b""))
        size = min(len(target), len(left))
        target[:size] = left[:size]
        self._left = left[size:]
        return size
