"""Cuts JSON text of any size and in any state into blocks, single values and damage.

It parses no record and knows no source, only the envelopes that lists of records come in.
"""

import re
from collections.abc import Iterator, Sequence

from biblift.reading import damage, limits
from biblift.reading.cursor import Cursor
from biblift.reading.diagnosis import explain
from biblift.reading.encoding import decode
from biblift.reading.streams import UnreadableError
from biblift.reading.syntax import MalformedError, parse, value_end
from biblift.reading.units import Block, Damage, Value

Keys = tuple[str, ...]
"""The way from a value to the records in it; empty if they are its own elements or members."""

Found = Iterator[Value | Damage]

IDENTIFIER = re.compile(r'[^"]{0,30}10\.\d{4,9}\\?/[^"]*|(?:https?:[^"]*|\w)\d+')
"""A key that is the DOI or id of its value."""

_CUT = "is cut off: the file ends in the middle of a JSON value"
_LIST = re.compile(rb"\[[ \t\r]*\n|(?:\[\s*+){1,8}(?>null\s*,\s*)*+\{")
_EMPTY = re.compile(rb"null|\[\s*+\]")
_KEYED = re.compile(rb'\{\s*"(?:%b)"\s*:\s*[{n]' % IDENTIFIER.pattern.encode())
_ENDS_LINE = re.compile(rb"[ \t\r,\x1a]*+(?:\n|\Z)")
_NEXT_ON_LINE = re.compile(rb"[ \t\r,\x1e]*+(?:[{\[]|\xef\xbb\xbf)")
_NEXT_LINE = re.compile(rb"\n(?=[{\[])")
_KEPT_OF_TOO_LARGE = 1000
_BOUNDARY_TRIES = 20


class Scanner:
    """Reads on from a cursor. Raises `UnreadableError` where the rest of a file is lost."""

    def __init__(
        self, cursor: Cursor, file: str, envelopes: Sequence[Keys], *, last: bool = True
    ) -> None:
        self.cursor = cursor
        self.file = file
        self.envelopes = envelopes
        self.last = last
        """The cursor's end is the end of the file."""
        self.end_explained = False

    def units(self) -> Iterator[Block | Value | Damage]:
        """The whole text: in blocks where it can be cut without a look inside, else in values."""
        cursor = self.cursor
        largest = limits.PIECE_BYTES * 5 // 4
        try:
            while True:
                cursor.load(largest + 1)
                line, offset = cursor.line, cursor.offset
                if cursor.ahead <= largest:
                    rest = cursor.text[cursor.position :]
                    yield Block(self.file, line, rest, offset, last=True, failure=cursor.failure)
                    return
                if boundary := self._boundary():
                    yield Block(self.file, line, cursor.take(boundary), offset)
                    continue
                goal = cursor.offset + limits.PIECE_BYTES // 2
                while cursor.offset < goal and cursor.next_value():
                    yield from self.value()
        except UnreadableError as error:
            yield Damage(self.file, cursor.line, cursor.failure or str(error))

    def _boundary(self) -> int | None:
        """Inside a valid value, an object that starts a line follows one of ``, [ :``."""
        text, start = self.cursor.text, self.cursor.position
        end = start + limits.PIECE_BYTES
        for _ in range(_BOUNDARY_TRIES):
            end = text.rfind(b"\n{", start, end)
            if end < 0:
                break
            if not damage.open_ended(text, end):
                return end + 1
        return None

    def value(self, depth: int = 0) -> Found:
        """The value at the cursor; what is in it if it is a list, or a large or damaged page."""
        cursor = self.cursor
        while True:
            try:
                end = self._whole_end(depth)
                break
            except MalformedError as error:
                keys = self.way_in() if depth < limits.WRAPPINGS else None
                damage_end = self._damage_end(error, depth, is_list=keys is not None)
                if damage_end is not None:
                    yield from self._damaged(error, damage_end, keys, depth)
                    return
            if keys is not None:
                yield from self.inside(keys, depth)
                return
            if cursor.ahead > limits.RECORD_BYTES:
                yield self._too_large(depth)
                return
            cursor.load(min(cursor.ahead * 4, limits.RECORD_BYTES + 1))
        text, start, line = cursor.text, cursor.position, cursor.line
        if text[start] == ord("[") and depth < limits.WRAPPINGS and text.find(b"{", start, end) > 0:
            yield from self.inside((), depth)
        elif (depth or text[start] == ord("[")) and _EMPTY.fullmatch(text, start, end):
            # A batch answer has null in the place of what was not found.
            cursor.move(end)
        elif end - start > limits.RECORD_BYTES:
            yield self._too_large(depth)
        else:
            yield Value(self.file, line, cursor.take(end))

    def _whole_end(self, depth: int) -> int:
        text, start = self.cursor.text, self.cursor.position
        end = value_end(text, start, complete=self.cursor.complete)
        if depth:
            sound = text[start] != ord("{") or not damage.NAME_FOLLOWS.match(text, end)
            sound = sound or self._is_member()
        elif text[start] in b"{[":
            follows = _ENDS_LINE.match(text, end) or _NEXT_ON_LINE.match(text, end)
            follows = follows or damage.SENTENCE.match(text, end)
            sound = bool(follows) and not damage.NAME_FOLLOWS.match(text, end)
        else:
            sound = bool(_ENDS_LINE.match(text, end))
        if not sound:
            raise MalformedError("Extra data", end - start)
        return end

    def _is_member(self) -> bool:
        position = self.cursor.position
        return self.cursor.text[max(position - 64, 0) : position].rstrip().endswith(b":")

    def way_in(self) -> Keys | None:
        """The way to a list of records in the value at the cursor, judged by its beginning."""
        text, start = self.cursor.text, self.cursor.position
        if _LIST.match(text, start) or _KEYED.match(text, start):
            return ()
        return self._envelope(start, ()) if text[start] == ord("{") else None

    def _envelope(self, start: int, outer: Keys) -> Keys | None:
        text, position = self.cursor.text, start + 1
        try:
            while name := damage.NAME.match(text, position):
                keys, position = (*outer, parse(name[1])), name.end()
                if keys in self.envelopes and _LIST.match(text, position):
                    return keys
                leads_on = any(keys == other[: len(keys)] != other for other in self.envelopes)
                inward = leads_on and text.startswith(b"{", position)
                if inward and (found := self._envelope(position, keys)):
                    return found
                position = value_end(text, position, complete=False)
        except MalformedError:
            pass
        return None

    def inside(self, keys: Keys, depth: int) -> Found:
        """The values that `keys` lead to from the array or object at the cursor."""
        cursor = self.cursor
        is_object = cursor.text[cursor.position] == ord("{")
        closer = ord("}" if is_object else "]")
        cursor.position += 1
        while cursor.next_value():
            if cursor.text[cursor.position] == closer:
                cursor.position += 1
                return
            yield from self._member(keys, depth + 1) if is_object else self.value(depth + 1)
        if self.last:
            raise UnreadableError(_CUT)
        if not self.end_explained:
            self.end_explained = True
            line = cursor.line - cursor.text.endswith(b"\n")
            yield Damage(self.file, line, "is not valid JSON: its list of records breaks off", "")

    def _member(self, keys: Keys, depth: int) -> Found:
        cursor = self.cursor
        match = damage.NAME.match(cursor.text, cursor.position)
        try:
            name = parse(match[1]) if match else None
        except MalformedError:
            match = None
        if match is None:
            error = MalformedError("Expecting property name", cut=b":" not in self._rest(1000))
            end = damage.element_end(cursor.text, cursor.position) or len(cursor.text)
            yield from self._damaged(error, end, None, depth)
            return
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
                if isinstance(each, Damage):
                    yield each
                elif b"{" in each.data:
                    yield Value(each.file, each.line, each.data, aside=True)

    def _rest(self, size: int) -> bytes:
        return self.cursor.text[self.cursor.position : self.cursor.position + size]

    def _damage_end(self, error: MalformedError, depth: int, *, is_list: bool) -> int | None:
        """None if that cannot be told before more is loaded."""
        text, start, complete = self.cursor.text, self.cursor.position, self.cursor.complete
        if error.cut and not complete:
            return None
        if depth == 0:
            end = damage.top_level_end(text, start, is_list=is_list, complete=complete)
        else:
            end = None if error.cut else damage.element_end(text, start, is_list=is_list)
        return len(text) if end is None and complete else end

    def _damaged(self, error: MalformedError, end: int, keys: Keys | None, depth: int) -> Found:
        cursor = self.cursor
        line = cursor.line
        at_end = cursor.complete and end == len(cursor.text)
        raw = cursor.take(end)
        self.end_explained = at_end
        if keys is not None:
            inner = Scanner(Cursor(raw, line), self.file, self.envelopes, last=self.last and at_end)
            yield from inner.inside(keys, depth)
            while inner.cursor.next_value():
                yield from inner.value(limits.WRAPPINGS if depth else 0)
            return
        text = decode(raw.rstrip())
        whole_line = depth == 0 and raw.endswith(b"\n") and "\n" not in text
        if error.cut and at_end and self.last and not whole_line:
            cursor.line -= raw.endswith(b"\n")
            raise UnreadableError(_CUT)
        text = text.removesuffix(",") if depth else text
        yield Damage(self.file, line, explain(text, error, line), text)

    def _too_large(self, depth: int) -> Damage:
        """Pass the rest of the line, if that is quickly done."""
        cursor = self.cursor
        line, beginning = cursor.line, decode(self._rest(_KEPT_OF_TOO_LARGE))
        limit = cursor.offset + limits.RECORD_BYTES + limits.SKIPPED_LINE_BYTES
        while depth == 0 and cursor.offset < limit:
            match = _NEXT_LINE.search(cursor.text, cursor.position)
            if match or cursor.complete:
                cursor.move(match.end() if match else len(cursor.text))
                return Damage(
                    self.file, line, f"{limits.TOO_LARGE}; only its start is kept", beginning
                )
            cursor.move(len(cursor.text) - 1)
            cursor.load(limits.PIECE_BYTES)
        cursor.line = line
        raise UnreadableError(f"has a value that {limits.TOO_LARGE}; the rest was not read")
