"""Blocks and values become records: envelopes are opened, and what is no record is named."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import BytesIO
from itertools import chain
from typing import Any, Generic

import msgspec

from biblift.reading import limits
from biblift.reading.items import Block, Problem, Recogniser, Record, S, Value, unreadable
from biblift.reading.scanner import IDENTIFIER, Cursor, Keys, Scanner
from biblift.reading.streams import UnreadableError, chunks
from biblift.reading.syntax import MalformedError, parse

UNKNOWN = "is no record of a known source"
Items = Iterator[Record[S] | Problem]
_members = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode
_DOI = re.compile(r"(?i)(?:doi:|https?://(?:dx\.)?doi\.org/)?10\.\d{4,9}/")
_REJECT_KEYS = frozenset(("file", "line", "reason", "record"))
# A larger object is taken for a page if it starts like one, and is then never parsed whole.
_PAGE_BYTES = 1 << 17
_NAMED_KEYS = 5
_MOST_KNOWN_ENVELOPES = 100


class Reader(Generic[S]):
    """Finds the records in units of JSON text."""

    def __init__(self, sources: Recogniser[S]) -> None:
        self.sources = sources
        self.envelopes = sorted(sources.envelopes, key=len, reverse=True)
        self.known_envelopes: dict[tuple[str, ...], Keys] = {}
        """The keys of an envelope that was opened -> the path that led to its records."""

    def read(self, unit: Block | Value | Problem) -> Items[S]:
        return self._each([unit], 0)

    def _scanner(self, unit: Block | Value, text: bytes) -> Scanner:
        return Scanner(Cursor(text, unit.line), unit.file, self.envelopes)

    def _block(self, block: Block, depth: int = 0) -> Items[S]:
        quick, file, number = self.sources.quick, block.file, block.line
        scanner = self._scanner(block, b"")
        cursor, scanner.in_lines = scanner.cursor, block.in_lines
        try:
            cursor.text = text = b"".join(chunks(block.data))
            lines = BytesIO(text)
            for line in lines:
                if (hit := quick(line)) is not None:
                    yield hit[0], hit[1], file, number
                    number, scanner.in_lines = number + 1, True
                elif inside := self._in_known_envelope(Value(file, number, line), depth):
                    yield from inside
                    number, scanner.in_lines = number + 1, True
                else:
                    line_end = lines.tell()
                    cursor.position, cursor.line = line_end - len(line), number
                    while cursor.next_value() and cursor.position < line_end:
                        yield from self._each(scanner.value(), depth)
                        if cursor.position > line_end:
                            line_end = text.find(b"\n", cursor.position - 1) + 1 or len(text)
                    lines.seek(cursor.position)
                    number = cursor.line
        except UnreadableError as error:
            yield unreadable(file, block.failure or error, cursor.line)
        else:
            if block.failure:
                yield unreadable(file, block.failure, number)

    def _each(self, found: Iterable[Block | Value | Problem], depth: int) -> Items[S]:
        for unit in found:
            if isinstance(unit, Problem):
                yield unit
            elif isinstance(unit, Block):
                yield from self._block(unit)
            elif unit.aside:
                if self._has_records(unit.data):
                    yield from self._each(self._scanner(unit, unit.data).value(), depth)
            elif len(unit.data) < _PAGE_BYTES and (hit := self.sources.quick(unit.data)):
                yield hit[0], hit[1], unit.file, unit.line
            else:
                yield from self._in_known_envelope(unit, depth) or self._other(unit, depth)

    def _other(self, unit: Value, depth: int) -> Items[S]:
        """A value that is not plainly one record: an envelope, a large or odd record, or none."""
        file, line, raw = unit.file, unit.line, unit.data
        may_open, is_large = depth < limits.WRAPPINGS, len(raw) >= _PAGE_BYTES
        scanner = self._scanner(unit, raw)
        keys = scanner.path_to_records() if is_large and may_open else None
        if keys is None:
            if is_large and (hit := self.sources.quick(raw)) is not None:
                yield hit[0], hit[1], file, line
                return
            try:
                value = parse(raw)
            except MalformedError as error:
                yield Problem(file, line, error.cause, raw.decode(errors="replace"))
                return
            if may_open and isinstance(value, dict) and value.keys() >= _REJECT_KEYS:
                yield from self._from_rejects_file(value["record"], unit, depth + 1)
                return
            if (source := self.sources.recognise(value)) is not None:
                yield source, value, file, line
                return
            keys, reason = self._path_or_reason(value)
            if keys is None or not may_open:
                yield Problem(file, line, reason, value=value)
                return
        has_room = keys and len(self.known_envelopes) < _MOST_KNOWN_ENVELOPES
        if has_room and (members := _members_of(raw)):
            self.known_envelopes[tuple(members)] = keys
        yield from self._inside(unit, keys, depth)

    def _inside(self, envelope: Value, keys: Keys, depth: int) -> Items[S]:
        """The records in an envelope, with what they inherit from it."""
        whole = None
        for item in self._each(self._scanner(envelope, envelope.data).inside(keys, 0), depth + 1):
            if type(item) is tuple and (inherited := self.sources.inherited(item[0])):
                with suppress(MalformedError):
                    whole = whole or parse(envelope.data)
                for key, path in inherited.items():
                    if (value := _at(whole, path)) is not None:
                        item[1].setdefault(key, value)
            yield item

    def _in_known_envelope(self, unit: Value, depth: int) -> Items[S] | None:
        """The records in an envelope like one that was opened before, found without parsing it."""
        members = _members_of(unit.data) if self.known_envelopes else {}
        keys = self.known_envelopes.get(tuple(members))
        if keys is None or depth >= limits.WRAPPINGS or not unit.data.startswith(b"{"):
            return None
        # An API's answer on one line, with nothing else that could be a record.
        inner = bytes(members.pop(keys[0]))
        is_plain = b"{" not in b"".join(members.values()) and unit.data.find(b"\n", 0, -1) < 0
        if is_plain and (hit := self.sources.quick(inner)) and not self.sources.inherited(hit[0]):
            return iter([(hit[0], hit[1], unit.file, unit.line)])
        items = self._inside(unit, keys, depth)
        return chain([first], items) if type(first := next(items, None)) is tuple else None

    def _path_or_reason(self, value: Any) -> tuple[Keys | None, str]:
        """The path to the records in a value that is no record, and a reason to reject it."""
        if not isinstance(value, dict):
            return None, f"is {_kind(value)}, not a record"
        keys, what = self._path_to_records(value), self.sources.diagnose(value)
        if what is None:
            return keys, _unknown(value, self.path_to_any_record(value))
        return keys if keys and self._lists_records(value, keys) else None, f"is {what}"

    def _lists_records(self, value: dict[str, Any], keys: Keys) -> bool:
        inner = _at(value, keys)
        return isinstance(inner, list) and any(map(self._holds_record, inner))

    def _path_to_records(self, value: dict[str, Any]) -> Keys | None:
        if (keys := self._envelope(value)) is not None:
            return keys
        # An object keyed by DOI or by anything else. It is no record, as it says nothing itself.
        is_keyed = all(
            isinstance(member, dict | list | None) or IDENTIFIER.fullmatch(key)
            for key, member in value.items()
        )
        return (
            () if is_keyed and any(map(self._holds_record, map(_first, value.values()))) else None
        )

    def _envelope(self, value: Any) -> Keys | None:
        for keys in self.envelopes:
            inner = _at(value, keys)
            if any(map(self._holds_record, inner if isinstance(inner, list) else [inner])):
                return keys
            # A page may be empty or list other things; a record that is spoilt is kept whole.
            is_page = isinstance(inner, list) and not has_doi(value)
            if is_page and (not inner or any(isinstance(each, dict) for each in inner)):
                return keys
        return None

    def _holds_record(self, value: Any) -> bool:
        return isinstance(value, dict) and (
            self.sources.recognise(value) is not None or self._envelope(value) is not None
        )

    def _has_records(self, raw: bytes) -> bool:
        try:
            return self._leads_to_record(parse(raw))
        except MalformedError:
            return False

    def _leads_to_record(self, value: Any) -> bool:
        """Stricter than `_holds_record`, for which a page without records will do."""
        if not isinstance(value, dict):
            return isinstance(value, list) and any(map(self._leads_to_record, value))
        return self.sources.recognise(value) is not None or any(
            self._leads_to_record(_at(value, keys)) for keys in self.envelopes if keys[0] in value
        )

    def path_to_any_record(self, value: Any, depth: int = 0) -> Keys:
        """The keys that lead to a record somewhere in an object, whether by an envelope or not."""
        if isinstance(value, dict) and depth < limits.WRAPPINGS:
            for key, member in value.items():
                if self._leads_to_record(member):
                    return (key,)
                if further := self.path_to_any_record(_first(member), depth + 1):
                    return (key, *further)
        return ()

    def _from_rejects_file(self, record: Any, unit: Value, depth: int) -> Items[S]:
        """An entry of a rejects file holds the record, or its raw text."""
        text = record if isinstance(record, str) else json.dumps(record)
        if not text.strip():
            yield Problem(unit.file, unit.line, "is not valid JSON: its text is empty", text)
        for item in self._block(Block(unit.file, 1, text.encode()), depth):
            if not isinstance(item, Problem):
                yield item[0], item[1], unit.file, unit.line
            else:
                kept = text if item.fatal else item.text
                yield Problem(unit.file, unit.line, item.reason, kept, item.value)


def has_doi(value: dict[str, Any]) -> bool:
    """Whether an object has a DOI as a value, and so is likely a record, of whatever source."""
    return any(isinstance(each, str) and _DOI.match(each) for each in value.values())


def _members_of(raw: bytes) -> dict[str, msgspec.Raw]:
    """The unparsed members of an object in strict JSON; else none."""
    try:
        return _members(raw)
    except (ValueError, RecursionError):
        return {}


def _first(value: Any) -> Any:
    return value[0] if isinstance(value, list) and value else value


def _at(value: Any, keys: Keys) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _kind(value: Any) -> str:
    if value is None or isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, list):
        return "an array of other values"
    return "a string" if isinstance(value, str) else "a number"


def _unknown(value: dict[str, Any], path: Keys) -> str:
    if not value:
        return f"{UNKNOWN}: it is an empty object"
    names = [json.dumps(key[:40], ensure_ascii=False) for key in list(value)[:_NAMED_KEYS]]
    more = ", …" if len(value) > _NAMED_KEYS else ""
    remedy = "--mapping adds a source"
    if path:
        place = json.dumps(".".join(path)[:80], ensure_ascii=False)
        remedy += f", or save the records under {place} as a file of their own"
    return f"{UNKNOWN}: it has the keys {', '.join(names)}{more}; {remedy}"
