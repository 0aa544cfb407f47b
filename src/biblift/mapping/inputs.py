"""The JSON values of a file that a mapping names."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from biblift.reading.contents import opened
from biblift.reading.documents import values
from biblift.reading.limits import PIECE_BYTES
from biblift.reading.streams import Stream, UnreadableError, file_chunks


def json_values(file: Path, decode: Callable[[bytes], Any]) -> Iterator[Any]:
    """Sound JSON Lines go through `decode`; from anything else on, the full reader takes over."""
    done = 0
    if file.is_file():
        with suppress(ValueError, RecursionError, UnreadableError):
            for line in _lines(file):
                if line and not line.isspace():
                    yield decode(line)
                    done += 1
            return
    yield from islice(values(file), done, None)


def _lines(file: Path) -> Iterator[bytes]:
    rest = b""
    for chunk in opened(Stream(file_chunks(file))):
        *lines, rest = (rest + chunk).split(b"\n")
        yield from lines
        if len(rest) > PIECE_BYTES:
            raise ValueError("not JSON Lines")
    yield rest
