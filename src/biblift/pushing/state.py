"""What we have sent to one graph of one endpoint: a log of batches.

A batch is logged before it is sent, and confirmed once the server has taken it. The confirmed
batches, replayed in order, give the triples that are there; the others give those that may be.
"""

import json
import sqlite3
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import Enum, auto
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal

from biblift.errors import ServiceError
from biblift.files.database import open_ledger
from biblift.pushing.triples import Counts, Line
from biblift.reading.streams import zstd

_PACKING: dict[int, int] = {
    zstd.CompressionParameter.compression_level: 1,
    zstd.CompressionParameter.checksum_flag: 1,
}

FORMAT_VERSION = 1
LATE_SECONDS = 600
"""For so long a server may still act on a request whose sender is gone."""

Action = Literal["add", "delete"]

_IF_DAMAGED = "delete it, then push with --replace so that nothing old stays in the graph"
_SCHEMA = """
    CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT NOT NULL);
    CREATE TABLE batches (
        id INTEGER PRIMARY KEY AUTOINCREMENT, action TEXT NOT NULL, doubted_until REAL NOT NULL,
        triples INTEGER NOT NULL, bytes INTEGER NOT NULL, zstd BLOB NOT NULL
    );
    CREATE TABLE confirmed (id INTEGER PRIMARY KEY)
"""


class Fate(Enum):
    """What became of a logged batch."""

    SETTLED = auto()
    """Added no later than the last push that finished."""
    ADDED = auto()
    DELETED = auto()
    PERHAPS_ADDED = auto()
    PERHAPS_DELETED = auto()


class State:
    def __init__(self, ledger: sqlite3.Connection, path: Path) -> None:
        self._ledger = ledger
        self._path = path

    @property
    def is_new(self) -> bool:
        return self._fact("last batch", None) is None and self.logged_bytes == 0

    @property
    def logged_bytes(self) -> int:
        return self._number("SELECT total(bytes) FROM batches")

    @property
    def size(self) -> int:
        """How many triples of ours the last finished push left in the graph."""
        return int(self._fact("size", 0))

    @property
    def counts(self) -> Counts:
        """What the graph held after the last finished push, whoever put it there."""
        return Counter({term.encode(): count for term, count in self._fact("counts", {}).items()})

    @property
    def harmless_files(self) -> set[str]:
        """The suspect files that an earlier push did without, so they hold no deletion back."""
        return set(self._fact("harmless", []))

    def note_harmless_files(self, suspect_files: Iterable[str]) -> None:
        self.note({"harmless": sorted(suspect_files)})

    @property
    def staging_graph(self) -> str | None:
        """A staging graph that may still be on the server."""
        name: str | None = self._fact("staging graph", None)
        return name

    def note_staging_graph(self, graph: str | None) -> None:
        self.note({"staging graph": graph})

    def note(self, facts: dict[str, Any]) -> None:
        with self._ledger:
            rows = [(name, json.dumps(value)) for name, value in facts.items()]
            self._ledger.executemany("REPLACE INTO facts VALUES (?, ?)", rows)

    def history(self) -> Iterator[tuple[Fate, list[Line]]]:
        last_settled = self._fact("last batch", 0)
        rows = "SELECT id, action, id IN confirmed, zstd FROM batches ORDER BY id"
        for number, action, confirmed, packed in self._ledger.execute(rows):
            try:
                lines = zstd.decompress(packed).splitlines(keepends=True)
            except zstd.ZstdError as error:
                raise ServiceError(f"{self._path}: is damaged ({error}); {_IF_DAMAGED}") from None
            if not confirmed:
                yield Fate.PERHAPS_ADDED if action == "add" else Fate.PERHAPS_DELETED, lines
            elif action == "delete":
                yield Fate.DELETED, lines
            else:
                yield Fate.SETTLED if number <= last_settled else Fate.ADDED, lines

    def log(self, action: Action, lines: list[Line]) -> int:
        """Write a batch to the disk before it is sent; gives the number to confirm it by."""
        with self._ledger:
            return self._insert(action, lines, time.time() + LATE_SECONDS)

    def confirm(self, number: int) -> None:
        """Reaches the disk with the next entry; to lose it costs only a look at the server."""
        self._ledger.execute("INSERT INTO confirmed VALUES (?)", [number])

    def doubt(self, batches: Iterable[list[Line]]) -> None:
        """Have the next push ask the server about these triples, unless this one finishes."""
        with self._ledger:
            for lines in batches:
                self._insert("delete", lines, 0)

    def finish(self, ours: Iterable[list[Line]], size: int, counts: Counts) -> None:
        """Record a verified push that left the `size` triples of `ours` in the graph."""
        doubts = self._number("SELECT count(*) FROM batches WHERE id NOT IN confirmed")
        logged = self._number("SELECT total(triples) FROM batches")
        with self._ledger:
            if doubts or logged > 2 * size:
                self._rewrite(ours)
            last = self._number("SELECT coalesce(max(id), 0) FROM batches")
            by_term = {term.decode(): count for term, count in counts.items()}
            self.note({"last batch": last, "size": size, "counts": by_term})

    def _rewrite(self, ours: Iterable[list[Line]]) -> None:
        outlived = "DELETE FROM batches WHERE id IN confirmed OR doubted_until <= ?"
        self._ledger.execute(outlived, [time.time()])
        self._ledger.execute("DELETE FROM confirmed")
        for lines in ours:
            self.confirm(self._insert("add", lines, 0))

    def _insert(self, action: Action, lines: list[Line], doubted_until: float) -> int:
        text = b"".join(lines)
        row = (action, doubted_until, len(lines), len(text), zstd.compress(text, options=_PACKING))
        cursor = self._ledger.execute("INSERT INTO batches VALUES (NULL, ?, ?, ?, ?, ?)", row)
        return cursor.lastrowid or 0

    def _fact(self, name: str, default: Any) -> Any:
        row = self._ledger.execute("SELECT json FROM facts WHERE name = ?", [name]).fetchone()
        return json.loads(row[0]) if row else default

    def _number(self, query: str) -> int:
        return int(self._ledger.execute(query).fetchone()[0])


@contextmanager
def open_state(folder: Path, endpoint: str, graph: str | None, *, create: bool) -> Iterator[State]:
    """The state of one graph of one endpoint, locked. A folder can hold many."""
    name = sha256(f"{endpoint} {graph or 'default'}".encode()).hexdigest()[:16]
    path = folder / f"{name}.sqlite"
    place = path if create or path.exists() else None
    with open_ledger(place, _SCHEMA, FORMAT_VERSION, _IF_DAMAGED) as ledger:
        state = State(ledger, path)
        if create:
            state.note({"endpoint": endpoint, "graph": graph})
        yield state
