"""The works that references can lead to, on disk and by block."""

from collections.abc import Collection, Iterable
from contextlib import closing
from functools import lru_cache
from itertools import islice
from pathlib import Path

from msgspec import msgpack
from msgspec.json import encode as json

from biblift.files.database import open_read_only, open_scratch
from biblift.resolving.references.targets import IndexEntry, Target, blocks_of_entry, entry_of
from biblift.tables.key_filter import KeyFilter, write_key_filter

_BATCH = 1024
_CACHED_BLOCKS = 2048
_SPARSENESS = 4
"""References ask for ten times as many blocks as there are, and each false hit costs a query."""
_TABLES = """
CREATE TABLE entry (number INTEGER PRIMARY KEY, value BLOB);
CREATE TABLE block (key TEXT PRIMARY KEY, entries TEXT) WITHOUT ROWID;
CREATE TABLE member (block, entry, works);
"""
_MEMBERS = "INSERT INTO member SELECT value, ?, ? FROM json_each(?)"
_SMALL_BLOCKS = """
INSERT INTO block
SELECT block, json_group_array(entry) FROM member GROUP BY block HAVING sum(works) <= ?
"""
_ENTRIES = """
SELECT number, entry.value FROM block, json_each(entries) AS member, entry
WHERE block.key = ? AND number = member.value
"""


def write_index(path: Path, filter_: Path, groups: Iterable[list[Target]], largest: float) -> None:
    """Each group makes one entry. A block of more than `largest` works is left out."""
    encode = msgpack.Encoder().encode
    numbered = ((number, entry_of(group), len(group)) for number, group in enumerate(groups))
    with closing(open_scratch(path)) as database:
        database.executescript(_TABLES)
        while batch := list(islice(numbered, _BATCH)):
            entries = [(number, encode(entry)) for number, entry, _ in batch]
            database.executemany("INSERT INTO entry VALUES (?, ?)", entries)
            members = [(x, works, json(blocks_of_entry(each)).decode()) for x, each, works in batch]
            database.executemany(_MEMBERS, members)
        count = database.execute(_SMALL_BLOCKS, (largest,)).rowcount
        database.commit()
        blocks = (key for (key,) in database.execute("SELECT key FROM block"))
        write_key_filter(filter_, blocks, count * _SPARSENESS)


class Index:
    """Most references cite no work of the graph, and the filter tells so without a query."""

    def __init__(self, path: Path, filter_: Path) -> None:
        self._database = database = open_read_only(path)
        self._filter = KeyFilter(filter_)
        decode = msgpack.Decoder(IndexEntry).decode

        @lru_cache(_CACHED_BLOCKS)
        def members(block: str) -> dict[int, IndexEntry]:
            return {number: decode(value) for number, value in database.execute(_ENTRIES, (block,))}

        self._members = members

    def entries(self, blocks: Iterable[str]) -> Collection[IndexEntry]:
        """Those in any of the blocks, each once."""
        found: dict[int, IndexEntry] = {}
        for block in self._filter.passing(blocks):
            found |= self._members(block)
        return found.values()

    def close(self) -> None:
        self._database.close()
        self._filter.close()
