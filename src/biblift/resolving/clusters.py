"""Clusters and look-up tables on disk, for decisions that span more than one key."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Generic, TypeVar

from msgspec import json, msgpack

from biblift.files.database import open_read_only, open_scratch
from biblift.files.scratch import scratch_folder

V = TypeVar("V")

_TABLES = """
CREATE TABLE item (key TEXT, value BLOB, PRIMARY KEY (key, value)) WITHOUT ROWID;
CREATE TABLE edge (key TEXT, other TEXT, PRIMARY KEY (key, other)) WITHOUT ROWID;
CREATE TABLE root (key TEXT PRIMARY KEY, root TEXT) WITHOUT ROWID;
"""
_FIRST_ROOTS = """
INSERT OR IGNORE INTO edge SELECT other, key FROM edge;
INSERT INTO root SELECT key, min(key, min(other)) FROM edge GROUP BY key;
"""
# Each key takes the smallest root among its neighbours, and then its root's root.
_LOWER = "UPDATE root SET root = {0} WHERE {0} < root"
_SMALLEST = "(SELECT min(r.root) FROM edge JOIN root r ON r.key = other WHERE edge.key = root.key)"
_ROOT_OF_ROOT = "(SELECT r.root FROM root r WHERE r.key = root.root)"
_BY_ROOT = "SELECT coalesce(root, key), value FROM item LEFT JOIN root USING (key) ORDER BY 1, 2"


def connected(
    items: Iterable[V], kind: type[V], keys_of: Callable[[V], Sequence[str]], folder: Path
) -> Iterator[list[V]]:
    """The distinct items, in the clusters that shared keys make. One is in memory at a time."""
    encode, decode = msgpack.Encoder().encode, msgpack.Decoder(kind).decode
    with scratch_folder(folder) as scratch, closing(open_scratch(scratch / "clusters")) as database:
        database.executescript(_TABLES)
        for item in items:
            first, *others = keys_of(item)
            added = database.execute(
                "INSERT OR IGNORE INTO item VALUES (?, ?)", (first, encode(item))
            )
            for other in others if added.rowcount else ():
                database.execute("INSERT OR IGNORE INTO edge VALUES (?, ?)", (first, other))
        database.executescript(_FIRST_ROOTS)
        while database.execute(_LOWER.format(_SMALLEST)).rowcount:
            database.execute(_LOWER.format(_ROOT_OF_ROOT))
        for _, rows in groupby(database.execute(_BY_ROOT), itemgetter(0)):
            yield [decode(value) for _, value in rows]


def write_lookup(path: Path, entries: Iterable[tuple[str, object]]) -> None:
    """A file for `Lookup`. Of the values of one key, the first stays."""
    encode = msgpack.Encoder().encode
    with closing(open_scratch(path)) as database:
        database.execute("CREATE TABLE entry (key TEXT PRIMARY KEY, value BLOB) WITHOUT ROWID")
        rows = ((key, encode(value)) for key, value in entries)
        database.executemany("INSERT OR IGNORE INTO entry VALUES (?, ?)", rows)
        database.commit()


class Lookup(Generic[V]):
    """A table that every task may read. Without a file it is empty."""

    def __init__(self, path: Path | None, kind: type[V]) -> None:
        self._database = open_read_only(path) if path else None
        self._decode = msgpack.Decoder(kind).decode

    def get(self, key: str) -> V | None:
        query = "SELECT value FROM entry WHERE key = ?"
        row = self._database.execute(query, (key,)).fetchone() if self._database else None
        return self._decode(row[0]) if row else None

    def among(self, keys: Collection[str]) -> dict[str, V]:
        """The entries of many keys, in one query."""
        if not self._database:
            return {}
        query = "SELECT entry.* FROM json_each(?) AS asked JOIN entry ON entry.key = asked.value"
        rows = self._database.execute(query, (json.encode(keys).decode(),))
        return {key: self._decode(value) for key, value in rows}

    def close(self) -> None:
        if self._database:
            self._database.close()
