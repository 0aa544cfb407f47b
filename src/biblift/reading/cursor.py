"""A position in a stream of text that knows its line and holds only what lies just ahead."""

import re
from collections.abc import Iterable

from biblift.reading import limits
from biblift.reading.streams import UnreadableError

# Between values: white space, commas, and what joined files leave behind (byte-order marks,
# record separators, the end-of-file mark of DOS).
_GAP = re.compile(rb"(?>[\s,\x1a\x1e]++|\xef\xbb\xbf)*+")


class Cursor:
    """`text[position:]` is what has been loaded and not yet passed."""

    def __init__(self, source: bytes | Iterable[bytes], line: int = 1) -> None:
        self.complete = isinstance(source, bytes)
        """Nothing follows `text`."""
        self.text = source if isinstance(source, bytes) else b""
        self._chunks = iter(() if isinstance(source, bytes) else source)
        self._dropped = 0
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
