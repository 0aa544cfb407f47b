"""Cuts JSON text of any size into blocks and single values.

It parses no record and knows no source, only the envelopes that lists of records come in.
A syntax error costs its line in JSON Lines, and the rest of the file anywhere else.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from biblift.reading import limits
from biblift.reading.items import Block, Problem, Value
from biblift.reading.streams import UnreadableError
from biblift.reading.syntax import MalformedError, explain, parse, value_end
from biblift.reading.text import decode

Keys = tuple[str, ...]
"""The path from a value to the records in it; empty if they are its own elements or members."""
Found = Iterator[Block | Value | Problem]
IDENTIFIER = re.compile(r'[^"]{0,30}10\.\d{4,9}\\?/[^"]*|(?:https?:[^"]*|\w)\d+')
"""A key that is the DOI or id of its value."""
_CUT = "is cut off: the file ends in the middle of a JSON value"
_LIST = re.compile(rb"\[[ \t\r]*\n|(?:\[\s*+){1,8}(?>null\s*,\s*)*+\{")
_KEYED = re.compile(rb'\{\s*"(?:%b)"\s*:\s*[{n]' % IDENTIFIER.pattern.encode())
_EMPTY = re.compile(rb"null|\[\s*+\]")
_NAME = re.compile(rb'[\s,]*+("(?>[^"\\]++|\\.)*+")\s*+:\s*+')
# Between values: white space, commas, and what joined files leave behind (byte-order marks,
# record separators, the end-of-file mark of DOS).
_GAP = re.compile(rb"(?>[\s,\x1a\x1e]++|\xef\xbb\xbf)*+")
_AFTER_VALUE = re.compile(rb"[ \t\r,\x1a\x1e]*+(?:(\n|\Z)|[{\[]|\xef\xbb\xbf)")
_WHOLE_LINE = re.compile(rb"\n[ \t\x1e\xef\xbb\xbf]*(?:\{.*\}|\[.*\])\s*?(?:\Z|\n(?!\s*[,\]}]))")
_OPENS_DOCUMENT = re.compile(rb'\[[ \t\r]*\n|\{\s*\n"|[{\[].*\n[ \t]+"')
_KEPT_OF_TOO_LARGE = 1000


class Cursor:
    """`text[position:]` is what has been loaded and not yet passed."""

    def __init__(self, source: bytes | Iterable[bytes], line: int = 1) -> None:
        self.complete = isinstance(source, bytes)
        """Nothing follows `text`."""
        self.text = source if isinstance(source, bytes) else b""
        self._chunks = iter(() if isinstance(source, bytes) else source)
        self._dropped = self.position = 0
        self.line = line
        self.failure: str | None = None
        """Why the stream ended before its end."""

    @property
    def ahead(self) -> int:
        return len(self.text) - self.position

    @property
    def offset(self) -> int:
        """The position, counted from the start of the stream."""
        return self._dropped + self.position

    def load(self, size: int) -> None:
        """Have `size` bytes ahead, or all that are left."""
        have = self.ahead
        if self.complete or have >= size:
            return
        loaded = [self.text[self.position :]]
        self._dropped += self.position
        self.text, self.position = b"", 0
        try:
            while have < size:
                loaded.append(next(self._chunks))
                have += len(loaded[-1])
        except StopIteration:
            self.complete = True
        except UnreadableError as error:
            self.complete, self.failure = True, str(error)
        self.text = b"".join(loaded)

    def move(self, position: int) -> None:
        # Finding is many times quicker than counting, and most often there is nothing to count.
        if (first := self.text.find(b"\n", self.position, position)) >= 0:
            self.line += self.text.count(b"\n", first, position)
        self.position = position

    def take(self, end: int) -> bytes:
        """Move to `end`, and give what was passed."""
        taken = self.text[self.position : end]
        self.move(end)
        return taken

    def next_value(self) -> bool:
        """Move to where the next value starts; false at the end."""
        limit = self.offset + limits.RECORD_BYTES
        while self.offset < limit:
            if not self.complete and self.ahead < limits.PIECE_BYTES // 4:
                self.load(limits.PIECE_BYTES)
            self.move(_after_gap(self.text, self.position))
            if self.complete or self.ahead >= limits.PIECE_BYTES // 4:
                return self.position < len(self.text)
        raise UnreadableError(f"has a stretch of white space that {limits.TOO_LARGE}")

    def value_end(self, limit: int) -> int | None:
        """Where the value at the cursor ends, loading as much as it takes; None past the limit."""
        while True:
            try:
                end = value_end(self.text, self.position, complete=self.complete)
                return end if end - self.position <= limit else None
            except MalformedError as error:
                if self.complete or not error.cut:
                    raise
            if self.ahead > limit:
                return None
            self.load(min(self.ahead * 8, limit + 1))

    def fault(self, error: MalformedError) -> UnreadableError:
        """The error that ends a file at the damaged value; the cursor moves to its line."""
        start = self.position
        cause = _CUT if error.cut else explain(self.text, start, error)
        self.move(min(start + error.offset, len(self.text) - 1))
        return UnreadableError(self.failure or cause)


class Scanner:
    """Reads on from a cursor. Raises `UnreadableError` where the rest of a file is lost."""

    def __init__(self, cursor: Cursor, file: str, envelopes: Sequence[Keys]) -> None:
        self.cursor, self.file, self.envelopes = cursor, file, envelopes
        self.in_lines = False
        """What came last was a line of JSON Lines."""

    def units(self) -> Found:
        """The whole text, in blocks wherever it can be left to a worker."""
        cursor, largest = self.cursor, limits.PIECE_BYTES * 5 // 4
        try:
            while True:
                cursor.load(largest + 1)
                if cursor.ahead <= largest:
                    yield self._block(len(cursor.text), cursor.failure)
                    return
                if end := _between_lines(cursor.text, cursor.position):
                    self.in_lines = True
                    yield self._block(end)
                    continue
                goal = cursor.offset + limits.PIECE_BYTES // 2
                while cursor.offset < goal and cursor.next_value():
                    yield from self._objects() or self.value()
        except UnreadableError as error:
            yield Problem(self.file, cursor.line, cursor.failure or str(error), fatal=True)

    def _block(self, end: int, failure: str | None = None) -> Block:
        line, offset = self.cursor.line, self.cursor.offset
        return Block(self.file, line, self.cursor.take(end), offset, self.in_lines, failure)

    def _objects(self) -> list[Block]:
        """A block of the whole objects that stand next in a stream, if any do."""
        text, start = self.cursor.text, self.cursor.position
        end, stop = start, start + limits.PIECE_BYTES // 4
        with suppress(MalformedError):
            while not self.cursor.complete and text.startswith(b"{", at := _after_gap(text, end)):
                end = value_end(text, at, stop, complete=False)
                self.in_lines = b"\n" in text[end : end + 3] and text[end - 2] != ord("\n")
        return [self._block(end)] if end > start else []

    def value(self, depth: int = 0) -> Found:
        """The value at the cursor; what is in it if it is a list, or a large page."""
        cursor, may_enter = self.cursor, depth < limits.WRAPPINGS
        try:
            # A large page is entered without a search for its end.
            end = cursor.value_end(
                limits.RECORD_BYTES if cursor.complete else limits.PIECE_BYTES // 8
            )
            if end is None and not (may_enter and self.path_to_records() is not None):
                end = cursor.value_end(limits.RECORD_BYTES)
                if end is None:
                    yield self._too_large(depth)
                    return
            if end and depth == 0:
                self._check_what_follows(end)
        except MalformedError as error:
            if depth == 0 and (rejected := self._bad_line(error)):
                yield rejected
                return
            if not may_enter or self.path_to_records() is None:
                raise cursor.fault(error) from error
            end = None
        if end is None:
            yield from self.inside(self.path_to_records() or (), depth)
            return
        text, start, line = cursor.text, cursor.position, cursor.line
        if text[start] == ord("[") and may_enter and text.find(b"{", start, end) > 0:
            yield from self.inside((), depth)
        elif (depth or text[start] == ord("[")) and _EMPTY.fullmatch(text, start, end):
            # A batch answer has null in the place of what was not found.
            cursor.move(end)
        else:
            yield Value(self.file, line, cursor.take(end))

    def _check_what_follows(self, end: int) -> None:
        text, start = self.cursor.text, self.cursor.position
        after = _AFTER_VALUE.match(text, end)
        if not after or (after[1] is None and text[start] not in b"{["):
            raise MalformedError("more follows the end of the value", end - start)
        if after[1] and text[start] in b"{[":
            self.in_lines = text.find(b"\n", start, end) < 0

    def _bad_line(self, error: MalformedError) -> Problem | None:
        """The damaged value at the cursor, if it is a line among JSON Lines."""
        cursor = self.cursor
        if not self.in_lines or cursor.text.find(b"\n", cursor.position) < 0:
            cursor.load(limits.RECORD_BYTES + 1)
        text, start = cursor.text, cursor.position
        end = text.find(b"\n", start) + 1 or len(text)
        self.in_lines = self.in_lines or _WHOLE_LINE.search(text, end - 1) is not None
        is_cut = error.cut and text[end - 1] != ord("\n")
        if end - start > limits.RECORD_BYTES and (self.in_lines or text[start] not in b"{["):
            return self._too_large(0)
        if not self.in_lines or is_cut or _OPENS_DOCUMENT.match(text, start):
            return None
        line, raw = cursor.line, cursor.take(end).rstrip()
        return Problem(self.file, line, explain(raw, 0, error), decode(raw))

    def _too_large(self, depth: int) -> Problem:
        """Pass the rest of the line, if that is quickly done."""
        cursor, line = self.cursor, self.cursor.line
        start = decode(cursor.text[cursor.position : cursor.position + _KEPT_OF_TOO_LARGE])
        limit = cursor.offset + limits.RECORD_BYTES + limits.SKIPPED_LINE_BYTES
        while depth == 0 and cursor.offset < limit and "\n" not in start:
            end = cursor.text.find(b"\n", cursor.position) + 1
            cursor.move(end or len(cursor.text))
            if end or cursor.complete:
                self.in_lines = True
                reason = f"{limits.TOO_LARGE}; only its start is kept"
                return Problem(self.file, line, reason, start)
            cursor.load(limits.PIECE_BYTES)
        raise UnreadableError(f"has a value that {limits.TOO_LARGE}; the rest was not read")

    def path_to_records(self) -> Keys | None:
        """The path to a list of records in the value at the cursor, judged by its beginning."""
        text, start = self.cursor.text, self.cursor.position
        if _LIST.match(text, start) or _KEYED.match(text, start):
            return ()
        return self._envelope(start, ())

    def _envelope(self, start: int, outer: Keys) -> Keys | None:
        text, position = self.cursor.text, start + 1
        with suppress(MalformedError):
            while text.startswith(b"{", start) and (name := _NAME.match(text, position)):
                keys, position = (*outer, parse(name[1])), name.end()
                if keys in self.envelopes and _LIST.match(text, position):
                    return keys
                leads_on = any(keys == other[: len(keys)] != other for other in self.envelopes)
                if leads_on and (found := self._envelope(position, keys)):
                    return found
                position = value_end(text, position, complete=self.cursor.complete)
        return None

    def inside(self, keys: Keys, depth: int) -> Found:
        """The values that `keys` lead to from the array or object at the cursor."""
        cursor = self.cursor
        is_object = cursor.text[cursor.position] == ord("{")
        cursor.position += 1
        while cursor.next_value():
            if cursor.text[cursor.position] == ord("}" if is_object else "]"):
                cursor.position += 1
                return
            if is_object:
                yield from self._member(keys, depth + 1)
            else:
                yield from self._objects() or self.value(depth + 1)
        raise UnreadableError(_CUT)

    def _member(self, keys: Keys, depth: int) -> Found:
        cursor = self.cursor
        try:
            if not (match := _NAME.match(cursor.text, cursor.position)):
                is_cut = cursor.text.find(b":", cursor.position) < 0
                raise MalformedError("expecting a name in double quotes", cut=is_cut)
            name = parse(match[1])
        except MalformedError as error:
            raise cursor.fault(error) from error
        cursor.move(match.end())
        if not cursor.ahead:
            return
        if keys == (name,) and _LIST.match(cursor.text, cursor.position):
            yield from self.inside((), depth)
        elif not keys or keys == (name,):
            yield from self.value(depth)
        elif name == keys[0] and cursor.text[cursor.position] == ord("{"):
            yield from self.inside(keys[1:], depth - 1)
        else:
            for each in self.value(limits.WRAPPINGS):
                if isinstance(each, Value) and b"{" in each.data:
                    yield Value(each.file, each.line, each.data, aside=True)


def _between_lines(text: bytes, start: int) -> int:
    """A late place to cut JSON Lines, or 0. Inside a value, a comma would part two objects."""
    stop = start + limits.PIECE_BYTES
    end = text.rfind(b'}\n{"', start, stop) + 1 or text.rfind(b'}\r\n{"', start, stop) + 1
    return end and text.index(b"{", end)


def _after_gap(text: bytes, position: int) -> int:
    gap = _GAP.match(text, position)
    assert gap
    return gap.end()
