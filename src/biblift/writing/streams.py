"""Where a document's bytes go: a whole file or standard output, compressed if its name says so."""

import os
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from biblift.files.scratch import whole_file
from biblift.writing.formats import Syntax

if TYPE_CHECKING:
    from concurrent.futures import Future

Write = Callable[[bytes], object]

_MEMBER_BYTES = 4 << 20
_MOST_THREADS = 16
_FLUSH_BYTES = 16 << 20


@contextmanager
def output_stream(output: Path | None, threads: int | None = 1) -> Iterator[Write]:
    """A function that takes the document's next bytes. `threads` compress; None is one a core."""
    with whole_file(output) as stream:
        write = _flushing(stream) if output and hasattr(os, "posix_fadvise") else stream.write
        if output is not None and output.suffix.lower() == ".gz":
            with gzipped(write, threads) as compress:
                yield compress
        else:
            yield write


def _flushing(stream: BinaryIO) -> Write:
    """Have the disk start on what is written, so that little is left to wait for at the end."""
    written = advised = 0

    def write(data: bytes) -> None:
        nonlocal written, advised
        written += stream.write(data)
        if written - advised >= _FLUSH_BYTES:
            with suppress(OSError):  # A pipe takes no advice.
                os.posix_fadvise(
                    stream.fileno(), advised, written - advised, os.POSIX_FADV_DONTNEED
                )
            advised = written

    return write


@contextmanager
def document(syntax: Syntax, write: Write) -> Iterator[Write]:
    """Put a syntax's head and foot around the blocks that are written."""
    skip = len(syntax.separator)

    def take(blocks: bytes) -> None:
        nonlocal skip
        write(blocks[skip:])
        if blocks:
            skip = 0

    write(syntax.head.encode())
    yield take
    write(syntax.foot.encode())


@contextmanager
def gzipped(write: Write, threads: int | None = 1) -> Iterator[Write]:
    """Compress in members of a fixed size, so the bytes do not depend on who wrote how much."""
    from concurrent.futures import ThreadPoolExecutor

    threads = min(threads or os.cpu_count() or 1, _MOST_THREADS)
    waiting = bytearray()
    members: deque[Future[bytes]] = deque()

    def take(data: bytes) -> None:
        waiting.extend(data)
        while len(waiting) > _MEMBER_BYTES:
            members.append(pool.submit(_member, waiting[:_MEMBER_BYTES]))
            del waiting[:_MEMBER_BYTES]
            if len(members) > threads:
                write(members.popleft().result())

    with ThreadPoolExecutor(threads) as pool:
        yield take
        last = _member(waiting)
        for member in members:
            write(member.result())
        write(last)


def _member(data: bytearray) -> bytes:
    # zlib's own gzip header has no time and no name.
    return zlib.compress(data, level=4, wbits=31)
