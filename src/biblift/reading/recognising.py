"""Blocks and values become records: envelopes are opened, and what is no record is named."""

import json
from collections.abc import Iterable, Iterator
from io import BytesIO
from typing import Any, Generic

from biblift.reading import limits
from biblift.reading.cursor import Cursor
from biblift.reading.items import Problem, Recogniser, Record, S
from biblift.reading.scanner import Keys, Scanner
from biblift.reading.streams import UnreadableError
from biblift.reading.syntax import MalformedError, parse
from biblift.reading.units import Block, Damage, Value, chunks

UNKNOWN = "is no record of a known source"
_REJECT_KEYS = frozenset(("file", "line", "reason", "record"))
# A larger object is taken for a page if it starts like one, and is then never parsed whole.
_PAGE_BYTES = 1 << 17
_NAMED_KEYS = 5


class Reader(Generic[S]):
    """Finds the records in units of JSON text."""

    def __init__(self, sources: Recogniser[S]) -> None:
        self.sources = sources
        self.envelopes = sorted(sources.envelopes, key=len, reverse=True)

    def read(self, unit: Block | Value | Damage) -> Iterator[Record[S] | Problem]:
        return self._block(unit) if isinstance(unit, Block) else self._each([unit], 0)

    def _block(self, block: Block) -> Iterator[Record[S] | Problem]:
        quick, file, number = self.sources.quick, block.file, block.line
        cursor = Cursor(b"", number)
        try:
            cursor.text = text = b"".join(chunks(block.data))
            scanner = Scanner(cursor, file, self.envelopes, last=block.last)
            lines = BytesIO(text)
            for line in lines:
                if (hit := quick(line)) is not None:
                    yield hit[0], hit[1], file, number
                    number += 1
                    continue
                line_end = lines.tell()
                cursor.position, cursor.line = line_end - len(line), number
                while cursor.next_value() and cursor.position < line_end:
                    yield from self._each(scanner.value(), 0)
                    if cursor.position > line_end:
                        line_end = text.find(b"\n", cursor.position - 1) + 1 or len(text)
                lines.seek(cursor.position)
                number = cursor.line
        except UnreadableError as error:
            yield Problem(file, cursor.line, block.failure or str(error), fatal=True)
        else:
            if block.failure:
                yield Problem(file, number, block.failure, fatal=True)

    def _each(self, found: Iterable[Value | Damage], depth: int) -> Iterator[Record[S] | Problem]:
        quick = self.sources.quick
        for unit in found:
            if isinstance(unit, Damage):
                yield Problem(unit.file, unit.line, unit.reason, unit.text, fatal=unit.text is None)
            elif len(unit.data) < _PAGE_BYTES and (hit := quick(unit.data)) is not None:
                yield hit[0], hit[1], unit.file, unit.line
            else:
                yield from self._other(unit, depth)

    def _other(self, unit: Value, depth: int) -> Iterator[Record[S] | Problem]:
        file, line, raw = unit.file, unit.line, unit.data
        scanner = Scanner(Cursor(raw, line), file, self.envelopes, last=False)
        may_open = depth < limits.WRAPPINGS
        if len(raw) >= _PAGE_BYTES:
            if may_open and raw[0] == ord("{") and (keys := scanner.way_in()) is not None:
                yield from self._each(scanner.inside(keys, 0), depth + 1)
                return
            if (hit := self.sources.quick(raw)) is not None:
                yield hit[0], hit[1], file, line
                return
        try:
            value = parse(raw)
        except MalformedError as error:
            yield Problem(file, line, error.cause, raw.decode(errors="replace"))
            return
        if not isinstance(value, dict):
            yield Problem(file, line, f"is {_kind(value)}, not a record", value=value)
        elif may_open and value.keys() >= _REJECT_KEYS:
            yield from self._corrected(value["record"], unit, depth + 1)
        elif (source := self.sources.recognise(value)) is not None:
            yield source, value, file, line
        elif what := self.sources.diagnose(value):
            yield Problem(file, line, f"is {what}", value=value)
        elif may_open and (keys := self._way_in(value)) is not None:
            yield from self._each(scanner.inside(keys, 0), depth + 1)
        else:
            yield Problem(file, line, _unknown(value), value=value)

    def _way_in(self, value: dict[str, Any]) -> Keys | None:
        if (keys := self._envelope(value)) is not None:
            return keys
        # An object keyed by DOI or by anything else. It is no record, as it says nothing itself.
        members = [member for member in value.values() if member is not None]
        if all(isinstance(member, dict | list) for member in members):
            firsts = (each[0] if isinstance(each, list) and each else each for each in members)
            if any(map(self._holds_record, firsts)):
                return ()
        return None

    def _envelope(self, value: Any) -> Keys | None:
        for keys in self.envelopes:
            inner = value
            for key in keys:
                inner = inner.get(key) if isinstance(inner, dict) else None
            if isinstance(inner, list):
                if not inner or any(isinstance(each, dict) for each in inner):
                    return keys
            elif self._holds_record(inner):
                return keys
        return None

    def _holds_record(self, value: Any) -> bool:
        return isinstance(value, dict) and (
            self.sources.recognise(value) is not None or self._envelope(value) is not None
        )

    def _corrected(self, record: Any, unit: Value, depth: int) -> Iterator[Record[S] | Problem]:
        """An entry of a rejects file holds the record, or its raw text."""
        text = record if isinstance(record, str) else json.dumps(record)
        scanner = Scanner(Cursor(text.encode()), unit.file, self.envelopes, last=False)
        if not scanner.cursor.next_value():
            yield Problem(unit.file, unit.line, "is not valid JSON: its text is empty", text)
        while scanner.cursor.next_value():
            for item in self._each(scanner.value(), depth):
                if isinstance(item, Problem):
                    yield item._replace(line=unit.line)
                else:
                    yield item[0], item[1], unit.file, unit.line


def _kind(value: Any) -> str:
    if value is None or isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, list):
        return "an array of other values"
    return "a string" if isinstance(value, str) else "a number"


def _unknown(value: dict[str, Any]) -> str:
    if not value:
        return f"{UNKNOWN}: it is an empty object"
    names = [json.dumps(key[:40], ensure_ascii=False) for key in list(value)[:_NAMED_KEYS]]
    more = ", …" if len(value) > _NAMED_KEYS else ""
    return f"{UNKNOWN}: it has the keys {', '.join(names)}{more}; --mapping adds a source"
