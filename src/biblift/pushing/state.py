"""What we have sent of one project to one graph of one endpoint: a log of batches.

A batch is logged before it is sent, and confirmed once the server has taken it. The confirmed
batches, replayed in order, give the triples that are there; the others give those that may be.
The state says only whose a triple is. Whether it is still there, each push asks the endpoint.
"""

import json
import sqlite3
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from enum import Enum, auto
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal

import httpx

from biblift.errors import ServiceError
from biblift.files.database import open_ledger
from biblift.files.drafts import exclusively
from biblift.files.places import is_within, make_folder
from biblift.pushing.bases import bases_in, minted_under
from biblift.pushing.properties import property_of
from biblift.pushing.triples import Line, terms_of
from biblift.reading.streams import zstd
from biblift.web.addresses import shown

_PACKING: dict[int, int] = {
    zstd.CompressionParameter.compression_level: 1,
    zstd.CompressionParameter.checksum_flag: 1,
}

FORMAT_VERSION = 1
LATE_SECONDS = 600
"""For so long a server may still act on a request whose sender is gone."""

Action = Literal["add", "delete"]

_IF_DAMAGED = "delete it and push again"
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_SCHEMA = """
    CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT NOT NULL);
    CREATE TABLE batches (
        id INTEGER PRIMARY KEY AUTOINCREMENT, action TEXT NOT NULL, doubted_until REAL NOT NULL,
        triples INTEGER NOT NULL, bytes INTEGER NOT NULL, zstd BLOB NOT NULL
    );
    CREATE TABLE confirmed (id INTEGER PRIMARY KEY);
    CREATE TABLE theirs (zstd BLOB NOT NULL)
"""


class Fate(Enum):
    """What became of a logged batch."""

    SETTLED = auto()
    """Added no later than the last push that finished."""
    ADDED = auto()
    DELETED = auto()
    IN_DOUBT = auto()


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
    def properties(self) -> set[bytes]:
        """Those of all the triples that may be ours."""
        return {property_of(line) for _, lines in self.history() for line in lines}

    @property
    def harmless_files(self) -> set[str]:
        """The suspect files that an earlier push did without, so they hold no deletion back."""
        return set(self._fact("harmless", []))

    def note_harmless_files(self, suspect_files: Iterable[str]) -> None:
        self.note({"harmless": sorted(suspect_files)})

    @property
    def staging_graph(self) -> str | None:
        """One with a random name, which an earlier release may have left on the server."""
        name: str | None = self._fact("staging graph", None)
        return name

    def note(self, facts: dict[str, Any]) -> None:
        with self._ledger:
            rows = [(name, json.dumps(value)) for name, value in facts.items()]
            # A state that is kept in git must not change when nothing was sent.
            new = [row for row in rows if json.dumps(self._fact(row[0], None)) != row[1]]
            self._ledger.executemany("REPLACE INTO facts VALUES (?, ?)", new)

    def history(self) -> Iterator[tuple[Fate, list[Line]]]:
        last_settled = self._fact("last batch", 0)
        rows = "SELECT id, action, id IN confirmed, zstd FROM batches ORDER BY id"
        for number, action, confirmed, packed in self._ledger.execute(rows):
            lines = self._unpacked(packed)
            if not confirmed:
                yield Fate.IN_DOUBT, lines
            elif action == "delete":
                yield Fate.DELETED, lines
            else:
                yield Fate.SETTLED if number <= last_settled else Fate.ADDED, lines

    def theirs(self) -> Iterator[list[Line]]:
        """The triples beside ours that are known to be somebody else's."""
        for (packed,) in self._ledger.execute("SELECT zstd FROM theirs"):
            yield self._unpacked(packed)

    def note_theirs(self, batches: Iterable[list[Line]]) -> None:
        rows = [(zstd.compress(b"".join(lines), options=_PACKING),) for lines in batches]
        if rows != self._ledger.execute("SELECT zstd FROM theirs").fetchall():
            with self._ledger:
                self._ledger.execute("DELETE FROM theirs")
                self._ledger.executemany("INSERT INTO theirs VALUES (?)", rows)

    def take_over(self, earlier: "State", own_bases: Collection[str]) -> None:
        """Copy our part of a state in another folder, or from before each base had its own."""
        bases = bases_in(lines for _, lines in earlier.history())
        if (bases or own_bases) and bases.keys().isdisjoint(own_bases):
            return
        others = [minted_under(each).match for each in bases if each not in own_bases]

        def is_ours(line: Line) -> bool:
            return not any(match(term) for match in others for term in terms_of(line))

        rows = "SELECT id, action, doubted_until, id IN confirmed, zstd FROM batches ORDER BY id"
        last_settled, last = earlier._fact("last batch", 0), 0
        with self._ledger:
            for number, action, until, confirmed, packed in earlier._ledger.execute(rows):
                copy = self._insert(action, list(filter(is_ours, earlier._unpacked(packed))), until)
                last = copy if number <= last_settled else last
                if confirmed:
                    self.confirm(copy)
            kept = ("size", "harmless", "staging graph")
            facts = {name: value for name in kept if (value := earlier._fact(name, None))}
            self.note({**facts, "last batch": last})
        if earlier._fact("base", None):  # The others do not list them.
            self.note_theirs(earlier.theirs())

    def log(self, action: Action, lines: list[Line]) -> int:
        """Write a batch to the disk before it is sent; gives the number to confirm it by."""
        with self._ledger:
            return self._insert(action, lines, time.time() + LATE_SECONDS)

    def confirm(self, number: int) -> None:
        """Reaches the disk with the next entry; to lose it costs only a look at the server."""
        self._ledger.execute("INSERT INTO confirmed VALUES (?)", [number])

    def doubt(self, batches: Iterable[list[Line]]) -> None:
        """Claim these triples, whether or not they will be there, until a push finishes."""
        with self._ledger:
            for lines in batches:
                self._insert("delete", lines, 0)

    def finish(self, ours: Iterable[list[Line]], size: int, *, rewrite: bool) -> None:
        """Record a verified push that left the `size` triples of `ours` in the graph.

        The log must be rewritten if replaying it would not give them.
        """
        doubts = self._number("SELECT count(*) FROM batches WHERE id NOT IN confirmed")
        logged = self._number("SELECT total(triples) FROM batches")
        with self._ledger:
            if rewrite or doubts or logged > 2 * size:
                self._rewrite(ours)
            last = self._number("SELECT coalesce(max(id), 0) FROM batches")
            self.note({"last batch": last, "size": size})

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

    def _unpacked(self, packed: bytes) -> list[Line]:
        try:
            return zstd.decompress(packed).splitlines(keepends=True)
        except zstd.ZstdError as error:
            raise ServiceError(f"{self._path}: is damaged ({error}); {_IF_DAMAGED}") from None

    def _fact(self, name: str, default: Any) -> Any:
        row = self._ledger.execute("SELECT json FROM facts WHERE name = ?", [name]).fetchone()
        return json.loads(row[0]) if row else default

    def _number(self, query: str) -> int:
        return int(self._ledger.execute(query).fetchone()[0])


class States:
    """Those that a folder holds of one graph of one endpoint: one for each base."""

    def __init__(
        self,
        folder: Path,
        url: httpx.URL,
        graph: str | None,
        earlier: Path | None = None,
        *,
        create: bool,
    ) -> None:
        """A new state takes over from the folder `earlier`, if this one has none."""
        hosts = _LOOPBACK if url.host in _LOOPBACK else [url.host]
        self._endpoints = [shown(url.copy_with(host=host)) for host in hosts]
        self._folder, self._graph, self._create = folder, graph, create
        self._earlier = None if earlier and is_within(earlier, folder) else earlier

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other pushes to this graph out, from before the base is known."""
        if not self._create:
            yield
            return
        make_folder(self._folder)
        with exclusively(self._path(self._endpoints[0]), "is locked by another run"):
            yield

    @contextmanager
    def of(self, base: str, own_bases: Collection[str]) -> Iterator[State]:
        """The state of one project, whose works, if it has any, lie under `own_bases`."""
        with self._opened(self._path(self._endpoints[0], base)) as state:
            if state.is_new and (path := self._predecessor(base)):
                with self._opened(path) as earlier:
                    state.take_over(earlier, own_bases)
            if self._create:
                state.note({"endpoint": self._endpoints[0], "graph": self._graph, "base": base})
            yield state

    def _predecessor(self, base: str) -> Path | None:
        shared = list(map(self._path, self._endpoints))
        choices = [shared]
        if folder := self._earlier:
            choices += [
                [folder / self._path(self._endpoints[0], base).name],
                [folder / each.name for each in shared],
            ]
        for paths in choices:
            if found := [x for x in paths if x.exists()]:
                return max(found, key=lambda path: path.stat().st_mtime)
        return None

    @contextmanager
    def _opened(self, path: Path) -> Iterator[State]:
        place = path if self._create or path.exists() else None
        with open_ledger(place, _SCHEMA, FORMAT_VERSION, _IF_DAMAGED) as ledger:
            yield State(ledger, path)

    def _path(self, endpoint: str, *base: str) -> Path:
        """Without a base, the name that earlier releases gave the state."""
        name = " ".join([endpoint, self._graph or "default", *base])
        return self._folder / f"{sha256(name.encode()).hexdigest()[:16]}.sqlite"
