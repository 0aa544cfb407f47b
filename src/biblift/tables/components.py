"""Items that shared keys connect, for decisions that span more than one key."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import TypeVar

from msgspec import msgpack

from biblift.files.database import open_scratch
from biblift.files.scratch import scratch_folder

V = TypeVar("V")

_BATCH = 1024
_SHARED_KEYS = """
SELECT first, number FROM holder
JOIN (SELECT key, min(number) AS first FROM holder GROUP BY key HAVING count(*) > 1) USING (key)
"""


def connected(
    items: Iterable[V], kind: type[V], keys_of: Callable[[V], Sequence[str]], folder: Path
) -> Iterator[list[V]]:
    """The distinct items, in the clusters that shared keys make.

    One cluster is in memory at a time, beside four bytes for each item. The clusters come in no
    useful order, but the items of one always come in the same.
    """
    encode, decode = msgpack.Encoder().encode, msgpack.Decoder(kind).decode
    parents = array("I")

    def root(number: int) -> int:
        while parents[number] != number:
            parents[number] = parents[parents[number]]
            number = parents[number]
        return number

    with scratch_folder(folder) as scratch, closing(open_scratch(scratch / "clusters")) as database:
        database.executescript(
            "CREATE TABLE item (number, value); CREATE TABLE holder (key, number)"
        )
        numbered = enumerate(items)
        while batch := list(islice(numbered, _BATCH)):
            parents.extend(number for number, _ in batch)
            values = [(number, encode(item)) for number, item in batch]
            database.executemany("INSERT INTO item VALUES (?, ?)", values)
            keys = [(key, number) for number, item in batch for key in keys_of(item)]
            database.executemany("INSERT INTO holder VALUES (?, ?)", keys)
        for first, number in database.execute(_SHARED_KEYS):
            parents[root(number)] = root(first)
        database.create_function("root", 1, root)
        rows = database.execute("SELECT root(number), value FROM item ORDER BY 1, 2")
        for _, cluster in groupby(rows, itemgetter(0)):
            yield [decode(value) for (_, value), _ in groupby(cluster)]
