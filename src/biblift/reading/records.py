"""The records of a piece, each with its file and line; and the plain values of a file."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from io import BytesIO
from itertools import chain, islice
from pathlib import Path
from typing import Any, Generic

from biblift.errors import DataError
from biblift.reading import limits
from biblift.reading.contents import contents
from biblift.reading.items import (
    Block,
    Damage,
    PassedOver,
    Piece,
    Problem,
    Recogniser,
    Record,
    S,
    Unit,
    Value,
    WholeFile,
)
from biblift.reading.recognising import Reader
from biblift.reading.scanner import Cursor
from biblift.reading.streams import (
    ChangedError,
    Extent,
    Stream,
    UnreadableError,
    chunks,
    file_chunks,
)
from biblift.reading.syntax import PLAIN_TEXT, MalformedError, explain, parse, value_end
from biblift.reading.text import decode, opened, require_file

Place = tuple[str, int]


def records(piece: Piece, sources: Recogniser[S]) -> Iterator[Record[S] | Problem | PassedOver]:
    """Everything in a piece, in the order of the input. Records may lack their unused fields."""
    reader = Reader(sources)
    return chain.from_iterable(unit_records(unit, reader) for unit in piece.units())


def unit_records(unit: Unit, reader: Reader[S]) -> Iterator[Record[S] | Problem | PassedOver]:
    """Everything in one unit of a piece."""
    if not isinstance(unit, WholeFile):
        return reader.read(unit)
    parts = _parts_of(unit, reader)
    return chain.from_iterable(
        [part] if isinstance(part, PassedOver) else reader.read(part) for part in parts
    )


def _parts_of(
    whole: WholeFile, reader: Reader[Any]
) -> Iterator[Block | Value | Damage | PassedOver]:
    """A file that the plan left whole, in parts that fit into memory."""
    try:
        stored = Stream(chunks(whole.data))
    except ChangedError:
        # A log that grows in an input folder is no reason to stop.
        if whole.found and isinstance(whole.data, Extent) and whole.data.start == 0:
            now = opened(Stream(file_chunks(whole.data.path)))
            verdict = next(contents(whole.file, now, reader, found=True, packed=False))
            if isinstance(verdict, PassedOver) and verdict.reason.startswith(PLAIN_TEXT):
                return iter([verdict])
        raise
    text = opened(stored)
    return contents(whole.file, text, reader, found=whole.found, packed=text is not stored)


def whole_records(
    piece: Piece, sources: Recogniser[Any], places: Mapping[int, Place]
) -> dict[int, Any]:
    """Position in `records` -> the record or raw text there, given its file and line.

    Rejected records are read this second time, with all their fields, for the rejects file.
    """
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
    return found | _by_position(piece, sources, {n: places[n] for n in places.keys() - found})


def _texts_at(
    piece: Piece, reader: Reader[Any], places: set[Place]
) -> Iterator[tuple[Place, bytes]]:
    numbers: dict[str, list[int]] = defaultdict(list)
    for file, line in sorted(places):
        numbers[file].append(line)
    for unit in piece.units():
        if unit.file not in numbers:
            continue
        for part in _parts_of(unit, reader) if isinstance(unit, WholeFile) else [unit]:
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


def _by_position(
    piece: Piece, sources: Recogniser[Any], places: Mapping[int, Place]
) -> dict[int, Any]:
    watched = _Watched(sources)
    found = {}
    items = islice(records(piece, watched), max(places) + 1) if places else ()
    for ordinal, item in enumerate(items):
        if ordinal not in places or isinstance(item, PassedOver):
            continue
        if isinstance(item, Problem):
            if item[:2] == places[ordinal] and not item.fatal:
                found[ordinal] = item.value if item.text is None else item.text
        elif item[2:] == places[ordinal]:
            is_partial = watched.hit and item[1] is watched.hit[1]
            found[ordinal] = _whole(watched.line) if is_partial else item[1]
    if lost := places.keys() - found:
        raise ChangedError.of(places[min(lost)][0])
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


def values(path: Path) -> Iterator[Any]:
    """The one document in a file, or its lines, one at a time. Any damage is a `DataError`."""
    require_file(path)
    cursor = Cursor(opened(Stream(file_chunks(path))))
    try:
        while cursor.next_value():
            yield _value(cursor)
        if cursor.failure:
            raise UnreadableError
    except UnreadableError as error:
        raise DataError(f"{path}:{cursor.line}: {cursor.failure or error}") from error


def _value(cursor: Cursor) -> Any:
    while True:
        text, start = cursor.text, cursor.position
        try:
            end = value_end(text, start)
            value = parse(text[start:end])
        except MalformedError as error:
            if cursor.complete or not error.cut:
                damaged = text[start : start + error.offset + limits.MIB // 64]
                raise UnreadableError(explain(damaged, error, cursor.line)) from error
            if cursor.ahead > limits.DOCUMENT_BYTES:
                size = limits.DOCUMENT_BYTES // limits.MIB
                cause = f"is larger than {size} MiB, the limit for a document that is mapped whole"
                raise UnreadableError(f"{cause}; write it as JSON Lines") from error
            cursor.load(min(cursor.ahead * 2, limits.DOCUMENT_BYTES + 1))
        else:
            cursor.move(end)
            return value
