"""Look-up tables on disk, which one task writes and every task may read."""

from collections.abc import Collection, Iterable
from contextlib import closing
from pathlib import Path
from typing import Generic, TypeVar

from msgspec import json, msgpack

from biblift.files.database import open_read_only, open_scratch

V = TypeVar("V")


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
