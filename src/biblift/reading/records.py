"""The records of a piece, each with its file and line."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from typing import Any, Generic

from biblift.reading.contents import contents, opened
from biblift.reading.items import PassedOver, Problem, Recogniser, Record, S
from biblift.reading.piece import Piece
from biblift.reading.recognising import Reader
from biblift.reading.streams import Stream
from biblift.reading.syntax import MalformedError, parse
from biblift.reading.units import Unit, WholeFile, chunks


def records(piece: Piece, sources: Recogniser[S]) -> Iterator[Record[S] | Problem | PassedOver]:
    """Everything in a piece, in the order of the input. Records may lack their unused fields."""
    reader = Reader(sources)
    return chain.from_iterable(unit_records(unit, reader) for unit in piece.units())


def unit_records(unit: Unit, reader: Reader[S]) -> Iterator[Record[S] | Problem | PassedOver]:
    """Everything in one unit of a piece."""
    if not isinstance(unit, WholeFile):
        return reader.read(unit)
    stored = Stream(chunks(unit.data))
    text = opened(stored)
    parts = contents(unit.file, text, reader, found=unit.found, packed=text is not stored)
    return chain.from_iterable(
        [part] if isinstance(part, PassedOver) else reader.read(part) for part in parts
    )


def whole_records(
    piece: Piece, sources: Recogniser[Any], ordinals: Collection[int]
) -> dict[int, Any]:
    """The items at these positions of `records`, as the rejects file keeps them."""
    wanted = set(ordinals)
    watched = _Watched(sources)
    found = {}
    for ordinal, item in enumerate(islice(records(piece, watched), max(wanted, default=-1) + 1)):
        if ordinal not in wanted or isinstance(item, PassedOver):
            continue
        if isinstance(item, Problem):
            found[ordinal] = item.value if item.text is None else item.text
        elif watched.hit and item[1] is watched.hit[1]:
            try:
                found[ordinal] = parse(watched.line)
            except MalformedError:
                found[ordinal] = watched.line.decode(errors="replace").strip()
        else:
            found[ordinal] = item[1]
    return found


class _Watched(Generic[S]):
    """A recogniser that remembers the last text that it took the quick way."""

    def __init__(self, sources: Recogniser[S]) -> None:
        self.envelopes: Sequence[tuple[str, ...]] = sources.envelopes
        self.recognise = sources.recognise
        self.diagnose = sources.diagnose
        self._quick = sources.quick
        self.line = b""
        self.hit: tuple[S, dict[str, Any]] | None = None

    def quick(self, line: bytes) -> tuple[S, dict[str, Any]] | None:
        self.line, self.hit = line, self._quick(line)
        return self.hit
