"""How far a fetch has come, kept in the folder's ledger so that the same call can go on."""

import sqlite3
from collections.abc import Iterable
from datetime import UTC, datetime

import msgspec

from biblift.fetching.client import FIRST_CURSOR


class Position(msgspec.Struct):
    step: int = 0
    cursor: str = FIRST_CURSOR
    seen: int = 0
    """How many different works the step's list has given."""
    began: str = msgspec.field(default_factory=lambda: datetime.now(UTC).date().isoformat())
    newest: str = ""
    """The latest day on which one of those works was changed."""


class Bookmark:
    def __init__(self, ledger: sqlite3.Connection, run: str) -> None:
        self._ledger = ledger
        self._run = run
        row = ledger.execute("SELECT json FROM runs WHERE run = ?", [run]).fetchone()
        self.resumed = row is not None
        self.position = msgspec.json.decode(row[0], type=Position) if row else Position()

    def since(self, query: str) -> str | None:
        """The day before which nothing that a query selects has changed unseen."""
        row = self._ledger.execute("SELECT since FROM refreshes WHERE query = ?", [query])
        return next((since for (since,) in row), None)

    def turn_page(self, ids: Iterable[str], cursor: str) -> None:
        with self._ledger:
            rows = ((self._run, each) for each in ids)
            added = self._ledger.executemany("INSERT OR IGNORE INTO seen VALUES (?, ?)", rows)
            self.position.seen += max(added.rowcount, 0)
            self.position.cursor = cursor
            self._save()

    def end_lookup(self, unknown: Iterable[str]) -> None:
        with self._ledger:
            rows = ((self._run, doi) for doi in unknown)
            self._ledger.executemany("INSERT OR IGNORE INTO unknown VALUES (?, ?)", rows)
            self._advance()

    def end_list(self, query: str, since: str | None) -> None:
        with self._ledger:
            if since:
                self._ledger.execute("REPLACE INTO refreshes VALUES (?, ?)", [query, since])
            self._ledger.execute("DELETE FROM seen WHERE run = ?", [self._run])
            self._advance()

    def finish(self) -> list[str]:
        """Forget the run; gives the DOIs that the source did not know."""
        with self._ledger:
            query = "SELECT doi FROM unknown WHERE run = ? ORDER BY rowid"
            unknown = [doi for (doi,) in self._ledger.execute(query, [self._run])]
            self._ledger.execute("DELETE FROM unknown WHERE run = ?", [self._run])
            self._ledger.execute("DELETE FROM runs WHERE run = ?", [self._run])
        return unknown

    def _advance(self) -> None:
        self.position = Position(step=self.position.step + 1)
        self._save()

    def _save(self) -> None:
        row = [self._run, msgspec.json.encode(self.position).decode()]
        self._ledger.execute("REPLACE INTO runs VALUES (?, ?)", row)
