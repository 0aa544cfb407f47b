"""Rejected records are read a second time, with all their fields, for the rejects file."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from io import BytesIO
from itertools import islice
from typing import Any, Generic

from biblift.reading.encoding import decode
from biblift.reading.items import PassedOver, Problem, Recogniser, S
from biblift.reading.piece import Piece
from biblift.reading.recognising import Reader
from biblift.reading.records import parts_of, records
from biblift.reading.streams import UnreadableError
from biblift.reading.syntax import MalformedError, parse
from biblift.reading.units import Block, Value, WholeFile, chunks

Place = tuple[str, int]


def whole_records(
    piece: Piece, sources: Recogniser[Any], places: Mapping[int, Place]
) -> dict[int, Any]:
    """Position in `records` -> the record or raw text there, given its file and line."""
    texts: dict[Place, list[bytes]] = defaultdict(list)
    for place, text in _texts_at(piece, Reader(sources), set(places.values())):
        texts[place].append(text)
    asked = Counter(places.values())
    # A line that is exactly one record needs no look at the lines before it.
    found = {
        ordinal: _whole(texts[place][0])
        for ordinal, place in places.items()
        if len(texts[place]) == asked[place] == 1 and sources.quick(texts[place][0]) is not None
    }
    return found | _by_position(piece, sources, places.keys() - found.keys())


def _texts_at(
    piece: Piece, reader: Reader[Any], places: set[Place]
) -> Iterator[tuple[Place, bytes]]:
    numbers: dict[str, list[int]] = defaultdict(list)
    for file, line in sorted(places):
        numbers[file].append(line)
    for unit in piece.units():
        if unit.file not in numbers:
            continue
        for part in parts_of(unit, reader) if isinstance(unit, WholeFile) else [unit]:
            if isinstance(part, Value) and (part.file, part.line) in places:
                yield (part.file, part.line), part.data
            elif isinstance(part, Block):
                with suppress(UnreadableError):
                    yield from _lines_of(part, numbers[part.file])


def _lines_of(block: Block, numbers: list[int]) -> Iterator[tuple[Place, bytes]]:
    lines, reached = BytesIO(b"".join(chunks(block.data))), block.line
    for number in numbers:
        if number >= reached:
            line = next(islice(lines, number - reached, None), None)
            if line is None:
                return
            yield (block.file, number), line.rstrip(b", \r\n")
            reached = number + 1


def _by_position(piece: Piece, sources: Recogniser[Any], wanted: Collection[int]) -> dict[int, Any]:
    watched = _Watched(sources)
    found = {}
    items = islice(records(piece, watched), max(wanted) + 1) if wanted else ()
    for ordinal, item in enumerate(items):
        if ordinal not in wanted or isinstance(item, PassedOver):
            continue
        if isinstance(item, Problem):
            found[ordinal] = item.value if item.text is None else item.text
        elif watched.hit and item[1] is watched.hit[1]:
            found[ordinal] = _whole(watched.line)
        else:
            found[ordinal] = item[1]
    return found


def _whole(text: bytes) -> Any:
    try:
        return parse(text)
    except MalformedError:
        return decode(text).strip()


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
