"""Cuts JSON text of any size and in any state into blocks, single values and damage.

It parses no record and knows no source, only the envelopes that lists of records come in.
A damaged value ends as early as the text around it allows, so the next one is still read.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from biblift.reading import limits
from biblift.reading.items import Block, Damage, Value
from biblift.reading.streams import UnreadableError
from biblift.reading.syntax import OVERRUN, MalformedError, element_sizes, explain, parse, value_end
from biblift.reading.text import decode

Keys = tuple[str, ...]
"""The path from a value to the records in it; empty if they are its own elements or members."""
Found = Iterator[Value | Damage]
IDENTIFIER = re.compile(r'[^"]{0,30}10\.\d{4,9}\\?/[^"]*|(?:https?:[^"]*|\w)\d+')
"""A key that is the DOI or id of its value."""
_CUT = "is cut off: the file ends in the middle of a JSON value"
_LIST = re.compile(rb"\[[ \t\r]*\n|(?:\[\s*+){1,8}(?>null\s*,\s*)*+\{")
_EMPTY = re.compile(rb"null|\[\s*+\]")
_KEYED = re.compile(rb'\{\s*"(?:%b)"\s*:\s*[{n]' % IDENTIFIER.pattern.encode())
_ENDS_LINE = re.compile(rb"[ \t\r,\x1a]*+(?:\n|\Z)")
_NEXT_ON_LINE = re.compile(rb"[ \t\r,\x1e]*+(?:[{\[]|\xef\xbb\xbf)")
_KEPT_OF_TOO_LARGE = 1000
_BOUNDARY_TRIES = 20

# Between values: white space, commas, and what joined files leave behind (byte-order marks,
# record separators, the end-of-file mark of DOS).
_GAP = re.compile(rb"(?>[\s,\x1a\x1e]++|\xef\xbb\xbf)*+")

_NAME = re.compile(rb'[\s,]*+("(?>[^"\\]++|\\.)*+")\s*+:\s*+')
_NAME_FOLLOWS = re.compile(rb'\s*,\s*"[^"\n\d]*"\s*:')
"""After an object, this shows that a stray bracket has closed it too early."""
_SENTENCE = re.compile(rb'[A-Z][A-Za-z .]*+(?=\{\s*"|\r?\n|\Z)')
"""A server's plain-text error among its answers, which a script saved with nothing in between."""
_OPEN_ENDED = (b",", b"[", b"{", b":")
_NEW_START = re.compile(
    rb'\n(?![\s"}\],]|%b|\Z)|\}[ \t]*(?=\{"\w)|(\n[ \t]+)(?=\{)' % "“|”|｝|］".encode(),
)
_JSON_LINE = re.compile(rb"\n(?=[{\[])")
_CONTINUED = re.compile(rb"\s*[,\]}]")
_AFTER_ELEMENT = re.compile(rb"\s*(?:\]|,\s*\{)")
_STARTS_LINE = re.compile(rb'\n([ \t]*)(?:"[^"\n]*"[ \t]*:[ \t]*)?\Z')
_OPENS_LINE = re.compile(rb"\{[ \t\r]*\n(?!\{)|\[[ \t\r]*\n")
_TOKEN = re.compile(rb'"(?>[^"\\\n]++|\\.)*+"|[{}\[\],]|\n(?=\{)')
_LOOK_BEHIND = 512


class Cursor:
    """`text[position:]` is what has been loaded and not yet passed."""

    def __init__(self, source: bytes | Iterable[bytes], line: int = 1, offset: int = 0) -> None:
        self.complete = isinstance(source, bytes)
        """Nothing follows `text`."""
        self.text = source if isinstance(source, bytes) else b""
        self._chunks = iter(() if isinstance(source, bytes) else source)
        self._dropped = offset
        self.position = 0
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
            gap = _GAP.match(self.text, self.position)
            assert gap
            self.move(gap.end())
            if self.complete or self.ahead >= limits.PIECE_BYTES // 4:
                return self.position < len(self.text)
        raise UnreadableError(f"has a stretch of white space that {limits.TOO_LARGE}")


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
        self.measured = 0
        """The offset up to which the elements of lists have been measured ahead."""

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
            if not _open_ended(text, end):
                return end + 1
        return None

    def value(self, depth: int = 0, size: int = 0) -> Found:
        """The value at the cursor; what is in it if it is a list, or a large or damaged page."""
        cursor = self.cursor
        # A large page is entered without a search for its end.
        stop = None if cursor.complete else cursor.position + limits.MIB
        while True:
            try:
                end = cursor.position + size if size else self._whole_end(depth, stop)
                break
            except MalformedError as error:
                keys = self.path_to_records() if depth < limits.WRAPPINGS else None
                damage_end = self._damage_end(error, depth, is_list=keys is not None)
                if damage_end is not None:
                    yield from self._damaged(error, damage_end, keys, depth)
                    return
            if keys is not None:
                yield from self.inside(keys, depth)
                return
            if stop:
                stop = None
            elif cursor.ahead > limits.RECORD_BYTES:
                yield self._too_large(depth)
                return
            else:
                cursor.load(min(cursor.ahead * 8, limits.RECORD_BYTES + 1))
        text, start, line = cursor.text, cursor.position, cursor.line
        if text[start] == ord("[") and depth < limits.WRAPPINGS and text.find(b"{", start, end) > 0:
            yield from self.inside((), depth)
        elif (depth or text[start] == ord("[")) and _EMPTY.fullmatch(text, start, end):
            # A batch answer has null in the place of what was not found.
            cursor.move(end)
        elif end - start > limits.RECORD_BYTES:
            yield self._too_large(depth)
        else:
            offset = cursor.offset
            yield Value(self.file, line, cursor.take(end), offset)

    def _whole_end(self, depth: int, stop: int | None) -> int:
        text, start = self.cursor.text, self.cursor.position
        end = value_end(text, start, stop, complete=self.cursor.complete)
        if end in (stop, len(text)) and not self.cursor.complete:
            raise MalformedError("ends too early", end - start, cut=True)
        if depth:
            sound = text[start] != ord("{") or not _NAME_FOLLOWS.match(text, end)
            sound = sound or self._is_member()
        elif text[start] in b"{[":
            follows = _ENDS_LINE.match(text, end) or _NEXT_ON_LINE.match(text, end)
            follows = follows or _SENTENCE.match(text, end)
            sound = bool(follows) and not _NAME_FOLLOWS.match(text, end)
        else:
            sound = bool(_ENDS_LINE.match(text, end))
        if not sound:
            raise MalformedError(OVERRUN, end - start)
        return end

    def _is_member(self) -> bool:
        position = self.cursor.position
        return self.cursor.text[max(position - 64, 0) : position].rstrip().endswith(b":")

    def path_to_records(self) -> Keys | None:
        """The path to a list of records in the value at the cursor, judged by its beginning."""
        text, start = self.cursor.text, self.cursor.position
        if _LIST.match(text, start) or _KEYED.match(text, start):
            return ()
        return self._envelope(start, ()) if text[start] == ord("{") else None

    def _envelope(self, start: int, outer: Keys) -> Keys | None:
        text, position = self.cursor.text, start + 1
        try:
            while name := _NAME.match(text, position):
                keys, position = (*outer, parse(name[1])), name.end()
                if keys in self.envelopes and _LIST.match(text, position):
                    return keys
                leads_on = any(keys == other[: len(keys)] != other for other in self.envelopes)
                inward = leads_on and text.startswith(b"{", position)
                if inward and (found := self._envelope(position, keys)):
                    return found
                position = value_end(text, position, complete=self.cursor.complete)
        except MalformedError:
            pass
        return None

    def inside(self, keys: Keys, depth: int) -> Found:
        """The values that `keys` lead to from the array or object at the cursor."""
        cursor = self.cursor
        is_object = cursor.text[cursor.position] == ord("{")
        closer = ord("}" if is_object else "]")
        cursor.position += 1
        sizes: list[int] = []
        while cursor.next_value():
            if cursor.text[cursor.position] == closer:
                cursor.position += 1
                return
            if is_object:
                yield from self._member(keys, depth + 1)
            else:
                sizes = sizes or self._measure()
                yield from self.value(depth + 1, sizes.pop() if sizes else 0)
        if self.last:
            raise UnreadableError(_CUT)
        if not self.end_explained:
            self.end_explained = True
            line = cursor.line - cursor.text.endswith(b"\n")
            yield Damage(self.file, line, "is not valid JSON: its list of records breaks off", "")

    def _measure(self) -> list[int]:
        """The sizes of the next elements, last first. This is much quicker than one by one."""
        cursor = self.cursor
        text, start = cursor.text, cursor.position
        if cursor.offset < self.measured or text[start] != ord("{"):
            return []
        sizes = element_sizes(text, start, start + limits.CHUNK_BYTES)
        self.measured = cursor.offset + (sum(sizes) or limits.CHUNK_BYTES)
        return sizes[::-1]

    def _member(self, keys: Keys, depth: int) -> Found:
        cursor = self.cursor
        match = _NAME.match(cursor.text, cursor.position)
        try:
            name = parse(match[1]) if match else None
        except MalformedError:
            match = None
        if match is None:
            error = MalformedError(
                "a name in double quotes is missing", cut=b":" not in self._rest(1000)
            )
            end = _element_end(cursor.text, cursor.position) or len(cursor.text)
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
                    yield Value(each.file, each.line, each.data, each.offset, aside=True)

    def _rest(self, size: int) -> bytes:
        return self.cursor.text[self.cursor.position : self.cursor.position + size]

    def _damage_end(self, error: MalformedError, depth: int, *, is_list: bool) -> int | None:
        """None if that cannot be told before more is loaded."""
        text, start, complete = self.cursor.text, self.cursor.position, self.cursor.complete
        if error.cut and not complete:
            return None
        if depth == 0:
            end = _top_level_end(text, start, is_list=is_list, complete=complete)
        else:
            end = None if error.cut else _element_end(text, start, is_list=is_list)
        return len(text) if end is None and complete else end

    def _damaged(self, error: MalformedError, end: int, keys: Keys | None, depth: int) -> Found:
        cursor = self.cursor
        line, offset = cursor.line, cursor.offset
        at_end = cursor.complete and end == len(cursor.text)
        raw = cursor.take(end)
        self.end_explained = at_end
        if keys is not None:
            last = self.last and at_end
            inner = Scanner(Cursor(raw, line, offset), self.file, self.envelopes, last=last)
            yield from inner.inside(keys, depth)
            while inner.cursor.next_value():
                yield from inner.value(limits.WRAPPINGS if depth else 0)
            return
        text = raw.rstrip()
        whole_line = depth == 0 and raw.endswith(b"\n") and b"\n" not in text
        if error.cut and at_end and self.last and not whole_line:
            cursor.line -= raw.endswith(b"\n")
            raise UnreadableError(_CUT)
        text = text.removesuffix(b",") if depth else text
        yield Damage(self.file, line, explain(text, error, line), decode(text))

    def _too_large(self, depth: int) -> Damage:
        """Pass the rest of the line, if that is quickly done."""
        cursor = self.cursor
        line, beginning = cursor.line, decode(self._rest(_KEPT_OF_TOO_LARGE))
        limit = cursor.offset + limits.RECORD_BYTES + limits.SKIPPED_LINE_BYTES
        while depth == 0 and cursor.offset < limit:
            match = _JSON_LINE.search(cursor.text, cursor.position)
            if match or cursor.complete:
                cursor.move(match.end() if match else len(cursor.text))
                return Damage(
                    self.file, line, f"{limits.TOO_LARGE}; only its start is kept", beginning
                )
            cursor.move(len(cursor.text) - 1)
            cursor.load(limits.PIECE_BYTES)
        cursor.line = line
        raise UnreadableError(f"has a value that {limits.TOO_LARGE}; the rest was not read")


def _open_ended(text: bytes, position: int) -> bool:
    """Whether what stands before `position` calls for a value."""
    return text[max(position - _LOOK_BEHIND, 0) : position].rstrip().endswith(_OPEN_ENDED)


def _top_level_end(text: bytes, start: int, *, is_list: bool, complete: bool) -> int | None:
    """Where the next thing starts after a damaged one that stands inside no other."""
    if text[start] == ord("<"):
        match = _JSON_LINE.search(text, start)
        return match.end() if match else None
    if (match := _SENTENCE.match(text, start)) and text.startswith(b"{", match.end()):
        return match.end()
    position = start
    spans_lines = is_list or _OPENS_LINE.match(text, start)
    while match := _NEW_START.search(text, position):
        position = candidate = match.end()
        is_indented = match[1] is not None
        if is_indented and spans_lines:
            continue
        awaited = text[start] in b"{[" and _open_ended(text, candidate)
        if text[candidate] == ord("{"):
            try:
                position = value_end(text, candidate, complete=complete)
            except MalformedError as error:
                if error.cut and not complete:
                    return None
            else:
                # A whole object is a part of the damaged thing only if a list goes on after it.
                if not (spans_lines or is_indented) or not _CONTINUED.match(text, position):
                    return candidate
                awaited = awaited or is_list
        if not awaited:
            return candidate
    return None


def _element_end(text: bytes, start: int, *, is_list: bool = False) -> int | None:
    """Where a damaged element of a list ends: by its indentation, else by its brackets."""
    line = _STARTS_LINE.search(text, max(start - _LOOK_BEHIND, 0), start)
    is_pretty = _OPENS_LINE.match(text, start) is not None
    spans_lines = is_pretty or is_list
    if line and (line[1] or not spans_lines):
        indent = len(line[1])
        match = re.compile(rb"\n([ \t]{0,%d})(\S)" % indent).search(text, start)
        if match is None:
            return None
        closes = len(match[1]) == indent and match[2] in b"}]" and is_pretty
        return match.end() if closes else match.start()
    end = _closing(text, start, spans_lines)
    first = _NAME.match(text, start + 1)
    if first is None or is_list:
        return end
    # Where brackets or quotes are amiss, the next element is known by how it begins.
    sibling = re.compile(rb",\s*(?=\{\s*%b)" % re.escape(first[1]))
    if end is not None and (sibling.match(text, end) or text.startswith(b"\n{", end)):
        return end
    second = _second_name(text, start)
    limit = end if end is not None and _AFTER_ELEMENT.match(text, end) else len(text)
    for match in sibling.finditer(text, start, limit):
        if second in (None, _second_name(text, match.end())):
            return match.start()
    return end


def _second_name(text: bytes, start: int) -> bytes | None:
    try:
        first = _NAME.match(text, start + 1)
        second = first and _NAME.match(text, value_end(text, first.end()))
    except MalformedError:
        return None
    return second[1] if second else None


def _closing(text: bytes, start: int, spans_lines: bool) -> int | None:
    depth = 0
    for token in _TOKEN.finditer(text, start):
        first = text[token.start()]
        if first == ord("\n") and not spans_lines:
            return token.start()
        if first in b"{[":
            depth += 1
        elif depth == 0 and first in b",]}":
            return max(token.start(), start + 1)
        elif first in b"]}":
            depth -= 1
            if depth == 0 and not _NAME_FOLLOWS.match(text, token.end()):
                return token.end()
    return None
