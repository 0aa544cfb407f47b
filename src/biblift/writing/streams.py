"""Where a document's bytes go: a whole file or standard output, compressed if its name says so."""

import os
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from biblift.files.output import whole_file
from biblift.writing.formats import Syntax

if TYPE_CHECKING:
    from concurrent.futures import Future

Write = Callable[[bytes], object]

_MEMBER_BYTES = 4 << 20
_MOST_THREADS = 16


@contextmanager
def output_stream(output: Path | None, threads: int | None = 1) -> Iterator[Write]:
    """A function that takes the document's next bytes. `threads` compress; None is one a core."""
    with whole_file(output) as stream:
        if output is not None and output.suffix.lower() == ".gz":
            with gzipped(stream.write, threads) as write:
                yield write
        else:
            yield stream.write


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
