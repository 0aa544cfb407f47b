"""The records of a piece, each with its file and line, and what a file holds if not records.

Content decides. A file's name only keeps a damaged file from going unnoticed.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from io import BytesIO
from itertools import chain, islice
from pathlib import Path
from typing import Any

from biblift.errors import DataError
from biblift.reading import limits
from biblift.reading.diagnosis import (
    BINARY,
    PLAIN_TEXT,
    describe,
    is_api_error,
    is_html,
    is_rdf_name,
    rdf_syntax,
)
from biblift.reading.items import (
    Block,
    PassedOver,
    Piece,
    Problem,
    Recogniser,
    Record,
    S,
    Unit,
    Value,
    WholeFile,
    is_named_like_records,
    may_be_data,
    unreadable,
)
from biblift.reading.lists import list_in
from biblift.reading.lists.own import is_own_list
from biblift.reading.recognising import UNKNOWN, Reader, has_doi
from biblift.reading.scanner import Cursor, Scanner
from biblift.reading.streams import (
    ChangedError,
    Extent,
    Stream,
    UnreadableError,
    chunks,
    file_chunks,
)
from biblift.reading.syntax import MalformedError, parse
from biblift.reading.text import decode, opened, require_file

Place = tuple[str, int]


_BLANK = re.compile(rb"(?>\s|\xef\xbb\xbf)*+")
_JSON = re.compile(
    _BLANK.pattern
    + rb"\x1e?(?:\{(?!\\rtf|[{%%#])|(?>\[\s*+)++(?:[{\"\]]|null|\d+\s*[,\]]\s*[\d\"{]|\Z)|%b)"
    % "｛|［".encode()
)
_OUR_FORMAT = re.compile(rb'\{\s*"format":\s*"biblift-')
_JSON_LINE = re.compile(rb'(?m)^[ \t]*+(?:\[\s*+)?\{\s*".*')
_OTHER_FILES = {
    b"%PDF": "a PDF file",
    b"PAR1": "a Parquet file",
    b"PK\x03\x04": "an office document",
    b"SQLite format": "an SQLite database",
    b"7z\xbc\xaf": "a 7z archive, which biblift cannot open",
    b"Rar!": "a RAR archive, which biblift cannot open",
}
_SAMPLE_ITEMS = 20
_JSON_NAME = re.compile(r"(?i)\.(?:nd)?jsonl?(?:\.\w{2,4})?$")
_PACKED_NAME = re.compile(r"(?i)\.(?:t?gz|zstd?|t?xz|bz2|zip|tar)$")
_MANIFEST_NAME = re.compile(r"(?i)manifest(?![a-z])")


def records(piece: Piece, sources: Recogniser[S]) -> Iterator[Record[S] | Problem | PassedOver]:
    """Everything in a piece, in the order of the input. Records may lack their unused fields."""
    reader, units = Reader(sources), () if piece.columns else piece.units()
    return chain.from_iterable(unit_records(unit, reader) for unit in units)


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
) -> Iterator[Block | Value | Problem | PassedOver]:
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


def rdf_in(stream: Stream, reader: Reader[Any]) -> str | None:
    """The syntax of a file that is RDF. JSON-LD is not, if a mapping takes it for records."""
    syntax = rdf_syntax(stream.head)
    if syntax == "JSON-LD" and _starts_with_record(stream.peek(limits.MIB), reader):
        return None
    return syntax


def contents(
    file: str, stream: Stream, reader: Reader[Any], *, found: bool, packed: bool
) -> Iterator[Block | Value | Problem | PassedOver]:
    """The JSON or the entries in a file's text, or what it is instead.

    The file was `found` in a folder or archive, or else named by the user; it was `packed` if
    it is not stored as plain text.
    """
    name = file.rpartition("/")[2]
    if syntax := rdf_in(stream, reader):
        what = f"RDF ({syntax}), not records"
        yield PassedOver(file, what) if found else unreadable(file, f"is {what}")
    elif found and is_own_list(stream, reader.sources.names):
        yield PassedOver(file, "a list that biblift wrote; name it to read it")
    elif found and _OUR_FORMAT.match(stream.head):
        yield PassedOver(file, "a report or another file of biblift's")
    elif not _JSON.match(stream.head) and (
        entries := list_in(file, stream, reader.sources, found=found)
    ):
        yield from entries
    elif not _is_json(stream.head) and not _is_blank(stream.head):
        known = next((v for magic, v in _OTHER_FILES.items() if stream.head.startswith(magic)), "")
        what = known or describe(decode(stream.head).lstrip("\ufeff"))
        junk = what == BINARY and name.count(".") == 1
        damaged = _promises_records(name, packed and not junk) or not stream.head.strip(b"\0")
        damaged = damaged or _is_error_page(name, stream.head)
        if found and not damaged:
            # Not quoted: a folder may hold files with secrets, and reports are handed round.
            passed = PassedOver(file, what.partition(" (")[0])
            yield passed if known else passed.suspected()
        elif what.startswith(PLAIN_TEXT) and _JSON_LINE.search(stream.head):
            yield from _units(file, stream, reader)
        else:
            yield unreadable(file, stream.failure or f"is not JSON but {what}")
    elif _is_blank(stream.peek(len(stream.head) + 1)) and _has_ended(stream):
        # A download that failed leaves an empty file. So does --rejects, if there are none.
        if "rejects" not in name and (not found or is_named_like_records(name)):
            yield unreadable(file, "is empty")
        else:
            yield PassedOver(file, "empty").suspected()
    elif _starts_with_record(stream.head, reader):
        yield from _units(file, stream, reader)
    elif (not found or may_be_data(name)) and (error := _saved_error(stream, reader)):
        yield unreadable(file, error)
    elif found and (passed_over := _without_works(file, stream, reader)):
        yield passed_over
    else:
        yield from _units(file, stream, reader)


def _is_error_page(name: str, head: bytes) -> bool:
    """Whether a server's page stands where records should be."""
    if is_html(head):
        return may_be_data(name) and not is_rdf_name(name)
    return head.startswith(b"<?xml") and is_named_like_records(name)


def _saved_error(stream: Stream, reader: Reader[Any]) -> str | None:
    """The first cause, if a file has nothing but error answers of an API."""
    text, cause = stream.peek(limits.MIB), None
    for item in reader.read(Block("", 1, text)) if len(text) < limits.MIB else ():
        if not (isinstance(item, Problem) and is_api_error(item.value)) or has_doi(item.value):
            return None
        if reader.path_to_any_record(item.value):
            return None
        cause = cause or ("is an API error" if item.reason.startswith(UNKNOWN) else item.reason)
    return cause


def _promises_records(name: str, packed: bool) -> bool:
    """Whether a file must be JSON, or must be compressed though it is not `packed`."""
    if name.startswith("."):
        return False
    return bool(_JSON_NAME.search(name) or (not packed and _PACKED_NAME.search(name)))


def _units(file: str, stream: Stream, reader: Reader[Any]) -> Iterator[Block | Value | Problem]:
    return Scanner(Cursor(stream), file, reader.envelopes).units()


def _is_blank(head: bytes) -> bool:
    return _BLANK.fullmatch(head) is not None


def _has_ended(stream: Stream) -> bool:
    return len(stream.peek(len(stream.head) + 1)) == len(stream.head) and not stream.failure


def _is_json(head: bytes) -> bool:
    """Whether a text starts as JSON, or is mostly JSON Lines and so has not just an example."""
    if _JSON.match(head):
        return True
    return sum(map(len, _JSON_LINE.findall(head))) * 3 > len(head.lstrip(b"\0")) * 2


def _starts_with_record(text: bytes, reader: Reader[Any]) -> bool:
    return type(next(reader.read(Block("", 1, text)), None)) is tuple


def _without_works(file: str, stream: Stream, reader: Reader[Any]) -> PassedOver | None:
    """What a file of sound JSON is, if it plainly holds no works."""
    sample = reader.read(Block("", 1, stream.peek(limits.PIECE_BYTES)))
    problems = []
    for item in islice(sample, _SAMPLE_ITEMS):
        if not isinstance(item, Problem) or item.text is not None or item.fatal or stream.failure:
            return None
        problems.append(item)
    if not problems:
        return None
    reason, value = problems[0].reason.removeprefix("is "), problems[0].value
    unnamed = problems[0].reason.startswith(UNKNOWN)
    if _may_hide_works(value) or (unnamed and reader.path_to_any_record(value)):
        return None
    if len(problems) > 1:
        # A snapshot's authors or venues; unlike most runs of errors, they differ from each other.
        same_kind = all(each.reason == problems[0].reason for each in problems)
        differ = all(each.value != value for each in problems[1:])
        if unnamed or not (same_kind and differ) or any(type(each) is tuple for each in sample):
            return None
        return PassedOver(file, f"each entry is {reason}")
    if unnamed and has_doi(value):
        return None
    if _MANIFEST_NAME.match(file.rpartition("/")[2]):
        return PassedOver(file, "a manifest")
    if isinstance(value, dict) and not unnamed:
        return None
    return PassedOver(file, "JSON that holds no record" if unnamed else reason).suspected()


def _may_hide_works(value: Any) -> bool:
    """Whether a value is an API's error, or JSON that was encoded twice."""
    return is_api_error(value) or (isinstance(value, str) and value.lstrip().startswith(("{", "[")))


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
    recording, missing = _Recording(sources), places.keys() - found
    for ordinal, item in enumerate(islice(records(piece, recording), max(missing, default=-1) + 1)):
        if ordinal not in missing or isinstance(item, PassedOver):
            continue
        if isinstance(item, Problem):
            if (item.file, item.line) == places[ordinal] and not item.fatal:
                found[ordinal] = item.value if item.text is None else item.text
        elif item[2:] == places[ordinal]:
            is_partial = recording.hit and item[1] is recording.hit[1]
            found[ordinal] = _whole(recording.line) if is_partial else item[1]
    if lost := places.keys() - found:
        raise ChangedError.of(places[min(lost)][0])
    return found


def _texts_at(
    piece: Piece, reader: Reader[Any], places: set[Place]
) -> Iterator[tuple[Place, bytes]]:
    files = {file for file, _ in places}
    for unit in (each for each in piece.units() if each.file in files):
        for part in _parts_of(unit, reader) if isinstance(unit, WholeFile) else [unit]:
            if isinstance(part, Block | Value):
                with suppress(UnreadableError):
                    text = b"".join(chunks(part.data))
                    lines = BytesIO(text) if isinstance(part, Block) else [text]
                    for number, line in enumerate(lines, part.line):
                        if (part.file, number) in places:
                            yield (part.file, number), line.rstrip(b", \r\n")


def _whole(text: bytes) -> Any:
    try:
        return parse(text)
    except MalformedError:
        return decode(text).strip()


class _Recording:
    """A recogniser that remembers the last text that it took the quick way."""

    def __init__(self, sources: Recogniser[Any]) -> None:
        self._sources, self.line = sources, b""
        self.hit: tuple[Any, dict[str, Any]] | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._sources, name)

    def quick(self, line: bytes) -> tuple[Any, dict[str, Any]] | None:
        self.line, self.hit = line, self._sources.quick(line)
        return self.hit


def values(path: Path) -> Iterator[Any]:
    """The one document in a file, or its lines, one at a time. Any damage is a `DataError`."""
    require_file(path)
    cursor = Cursor(opened(Stream(file_chunks(path))))
    try:
        while cursor.next_value():
            try:
                if (end := cursor.value_end(limits.DOCUMENT_BYTES)) is None:
                    raise UnreadableError(limits.TOO_LARGE_A_DOCUMENT)
                value = parse(cursor.text[cursor.position : end])
            except MalformedError as error:
                raise cursor.fault(error) from error
            cursor.move(end)
            yield value
        if cursor.failure:
            raise UnreadableError(cursor.failure)
    except UnreadableError as error:
        raise DataError(f"{path}:{cursor.line}: {error}") from error
