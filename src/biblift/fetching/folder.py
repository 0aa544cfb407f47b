"""The folder of fetched records, and the ledger that knows what is in it.

A file appears whole, before the ledger records it. On opening, the ledger is brought in line
with the files, so neither a kill nor a deleted file can make it skip or double a record.
"""

import gzip
import json
import re
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from hashlib import blake2b
from pathlib import Path

from biblift.errors import DataError, UsageError
from biblift.fetching.description import Fields, Record, at
from biblift.files.database import open_cache
from biblift.files.scratch import whole_file

FORMAT_VERSION = 1

_SCHEMA = """
    CREATE TABLE files (number INTEGER PRIMARY KEY, bytes INTEGER NOT NULL);
    CREATE TABLE digests (digest BLOB PRIMARY KEY, file INTEGER) WITHOUT ROWID;
    CREATE TABLE refreshes (query TEXT PRIMARY KEY, since TEXT NOT NULL);
    CREATE TABLE runs (run TEXT PRIMARY KEY, json TEXT NOT NULL);
    CREATE TABLE seen (run TEXT, id TEXT, PRIMARY KEY (run, id)) WITHOUT ROWID;
    CREATE TABLE unknown (run TEXT, doi TEXT, UNIQUE (run, doi))
"""
_FORGET_DIGESTS = "DELETE FROM digests WHERE file IS NULL OR file NOT IN (SELECT number FROM files)"


class Folder:
    def __init__(self, path: Path, source: str, fields: Fields, ledger: sqlite3.Connection) -> None:
        self.ledger = ledger
        self._path = path
        self._source = source
        self._volatile = fields.volatile
        self._id = fields.id
        self._last_number = 0

    def id_of(self, record: Record) -> str:
        return str(at(record, self._id)).lower()

    def keep_only(self, ids: set[str], *, allow_deletes: bool) -> int:
        """Drop every version of the other works; gives the number of those works."""
        files = [self._file(n) for (n,) in self.ledger.execute("SELECT number FROM files")]
        stale = {file: {id for id, _ in self._lines(file)} - ids for file in files}
        dropped = len(set().union(*stale.values()))
        if dropped > len(ids) and not allow_deletes:
            raise UsageError(
                f"{self._path}: --prune would drop {dropped:,} of {dropped + len(ids):,} works,"
                " so none was dropped; if that is right, add --allow-deletes"
            )
        for file in filter(stale.get, files):
            if kept := b"".join(line for id, line in self._lines(file) if id in ids):
                _write(file, kept)
            else:
                file.unlink()
        self.reconcile()
        return dropped

    def _lines(self, path: Path) -> list[tuple[str, bytes]]:
        """Each record's id and line."""
        return [(self.id_of(record), line) for record, line in _records_in(path)]

    def has(self, record: Record) -> bool:
        """Whether this very version of a record was fetched before."""
        query = "SELECT 1 FROM digests WHERE digest = ?"
        return self.ledger.execute(query, [self._digest(record)]).fetchone() is not None

    def add(self, records: list[Record], superseded: Iterable[Record]) -> int:
        """Store the records that are new as one file; gives their number.

        The `superseded` ones are not stored, but from now on the folder `has` them.
        """
        new = {self._digest(record): record for record in records if not self.has(record)}
        with self.ledger:
            if new:
                self._last_number += 1
                lines = (
                    json.dumps(record, separators=(",", ":")) + "\n" for record in new.values()
                )
                _write(self._file(self._last_number), "".join(lines).encode())
                self._enter(self._last_number, new)
            rows = ([self._digest(record)] for record in superseded)
            self.ledger.executemany("INSERT OR IGNORE INTO digests VALUES (?, NULL)", rows)
        return len(new)

    def reconcile(self) -> None:
        """Forget the files that are gone or were changed, and read those that are not known."""
        there = {(n, file.stat().st_size) for n, file in files_of(self._path, self._source).items()}
        known = set(self.ledger.execute("SELECT number, bytes FROM files"))
        self._last_number = max((number for number, _ in there | known), default=0)
        with self.ledger:
            if lost := [[number] for number, _ in known - there]:
                self.ledger.executemany("DELETE FROM files WHERE number = ?", lost)
                self.ledger.execute(_FORGET_DIGESTS)
                for table in ("refreshes", "runs", "seen", "unknown"):
                    self.ledger.execute(f"DELETE FROM {table}")
            for number, _ in sorted(there - known):
                self._enter(
                    number, [self._digest(record) for record, _ in _records_in(self._file(number))]
                )

    def _enter(self, number: int, digests: Iterable[bytes]) -> None:
        size = self._file(number).stat().st_size
        self.ledger.execute("INSERT INTO files VALUES (?, ?)", [number, size])
        rows = ((digest, number) for digest in digests)
        self.ledger.executemany("REPLACE INTO digests VALUES (?, ?)", rows)

    def _file(self, number: int) -> Path:
        return self._path / f"{self._source}-{number:06}.jsonl.gz"

    def _digest(self, record: Record) -> bytes:
        stable = {key: value for key, value in record.items() if key not in self._volatile}
        return blake2b(json.dumps(stable, sort_keys=True).encode(), digest_size=16).digest()


def _write(path: Path, lines: bytes) -> None:
    with whole_file(path) as stream:
        stream.write(gzip.compress(lines, 6, mtime=0))


def _records_in(path: Path) -> list[tuple[Record, bytes]]:
    try:
        with gzip.open(path) as lines:
            return [(dict(json.loads(line)), line) for line in lines if line.strip()]
    except (EOFError, gzip.BadGzipFile, zlib.error, ValueError, TypeError) as error:
        raise DataError(
            f"{path}: is damaged ({error}); delete it, and its records are fetched again"
        ) from None


def files_of(folder: Path, source: str) -> dict[int, Path]:
    """The files that were fetched from a source, by their numbers."""
    name = re.compile(rf"{re.escape(source)}-([0-9]{{6}}|[1-9][0-9]{{6,}})\.jsonl\.gz")
    matches = filter(None, (name.fullmatch(path.name) for path in folder.glob("*.gz")))
    return {int(match[1]): folder / match[0] for match in matches}


def ledger_of(folder: Path, source: str) -> Path:
    return folder / ".biblift-fetch" / f"{source}.sqlite"


@contextmanager
def open_folder(path: Path, source: str, fields: Fields) -> Iterator[Folder]:
    """The folder, made if need be, and locked against other fetches from the same source."""
    with open_cache(ledger_of(path, source), _SCHEMA, FORMAT_VERSION) as ledger:
        folder = Folder(path, source, fields, ledger)
        folder.reconcile()
        yield folder
