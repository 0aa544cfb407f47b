"""The catalogue: a graph's lists, sorted and counted at the load, so a page reads only its rows.

Whatever can be listed is an item with a number, and a list is an array of those numbers. Works come
first and are numbered from the newest to the oldest, so most lists are simply in ascending order.
"""

import sqlite3
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

from pyoxigraph import BlankNode, NamedNode

from biblift.errors import ServiceError
from biblift.files.database import open_read_only
from biblift.store import search
from biblift.store.groups import Group, Groups, Works

T = TypeVar("T")
U = TypeVar("U")
Node = NamedNode | BlankNode

MOST_AUTHORS = 100
"""The authors of a larger collaboration do not count as each other's co-authors."""

COAUTHORS = """
    SELECT author, count(*) FROM json_each(:works) CROSS JOIN authors ON work = value
    WHERE author != :person GROUP BY author ORDER BY count(*) DESC, author"""


@dataclass(frozen=True)
class Rows(Generic[T]):
    """A list of known length, of which only the part that is shown is read."""

    total: int
    read: Callable[[int, int], Sequence[T]]
    """The rows from one position up to another."""

    @staticmethod
    def of(rows: Sequence[U]) -> "Rows[U]":
        return Rows(len(rows), lambda start, stop: rows[start:stop])

    def map(self, change: Callable[[T], U]) -> "Rows[U]":
        return Rows(self.total, lambda start, stop: [*map(change, self.read(start, stop))])


class Reader:
    """One of a snapshot's databases."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._database: sqlite3.Connection | None = None

    def open(self) -> None:
        """From now on it can be read even if its file is deleted."""
        if self._path.exists():
            self._use(lambda _database: None)

    def _select(self, query: str, *values: object) -> list[Any]:
        return self._use(lambda database: database.execute(query, values).fetchall())

    def _use(self, reading: Callable[[sqlite3.Connection], T]) -> T:
        try:
            self._database = self._database or open_read_only(self._path)
            return reading(self._database)
        except sqlite3.Error as error:
            raise ServiceError(f"the store's catalogue cannot be read: {error}") from error


class Catalogue(Reader):
    def list_of(self, name: str, owner: str) -> Rows[Node]:
        """One of the lists that `cataloguing.LISTS` names; an unknown one is empty."""
        return self._items(self._numbers(name, owner))

    def count(self, name: str, owner: str) -> int:
        rows = self._select("SELECT total FROM lists WHERE name = ? AND owner = ?", name, owner)
        return int(rows[0][0]) if rows else 0

    def counts(self, name: str) -> dict[str, int]:
        """The length of each owner's list of this name."""
        return dict(self._select("SELECT owner, total FROM lists WHERE name = ?", name))

    def works(self, name: str, owner: str) -> Works:
        """A list of works, to be counted and narrowed."""
        query = "SELECT items, ascending FROM lists WHERE name = ? AND owner = ?"
        items, ascending = next(iter(self._select(query, name, owner)), (b"", None))
        shown = array("I", items)
        return Works(self._groups, array("I", ascending) if ascending else shown, shown)

    def works_found(self, text: str) -> Works:
        """The hits among the publications, to be counted and narrowed."""
        hits = self._use(lambda index: search.find(index, "publications", text))
        return Works(self._groups, sorted(hits), hits)

    def nodes(self, numbers: Sequence[int]) -> list[Node]:
        """The items that have these numbers."""
        query = "SELECT iri FROM json_each(?) AS asked JOIN items ON items.id = asked.value"
        rows = self._select(f"{query} ORDER BY asked.key", as_json(numbers))
        return [node(iri) for (iri,) in rows]

    def coauthors(self, person: str) -> Rows[tuple[Node, int]]:
        """With the number of joint works, the most frequent first."""
        ((total,),) = self._select("SELECT max(place) FROM coauthors WHERE person = ?", person)
        if total is None:  # They are stored only for those with many works.
            asked = {"person": person, "works": as_json(self._numbers("created", person))}
            found = self._use(lambda database: database.execute(COAUTHORS, asked).fetchall())
            return Rows.of(found).map(lambda pair: (node(pair[0]), pair[1]))

        def read(start: int, stop: int) -> list[tuple[Node, int]]:
            query = "SELECT other, works FROM coauthors WHERE person = ? AND place > ? LIMIT ?"
            return [(node(p), n) for p, n in self._select(query, person, start, stop - start)]

        return Rows(total, read)

    def find(self, kind: str, text: str, *, exact: bool = False) -> Rows[Node]:
        """The hits among one of `search.KINDS`; with `exact`, only those with that very name."""
        return self._items(self._use(lambda index: search.find(index, kind, text, exact=exact)))

    def kinds_in_order(self, text: str) -> list[str]:
        """`search.KINDS`, starting with the one that a text most likely means."""
        return self._use(lambda index: search.kinds_in_order(index, text))

    def everything(self) -> Rows[Node]:
        """All items: works, people, venues, organisations, tables of contents."""
        ((last,),) = self._select("SELECT max(id) FROM items")
        return self._items(range(1, (last or 0) + 1))

    @cached_property
    def _groups(self) -> Groups:
        rows = self._select("SELECT last, year, class, genre FROM groups ORDER BY last")
        return Groups([Group(*row[1:]) for row in rows], [row[0] for row in rows])

    def _numbers(self, name: str, owner: str) -> Sequence[int]:
        rows = self._select("SELECT items FROM lists WHERE name = ? AND owner = ?", name, owner)
        return array("I", rows[0][0] if rows else b"")

    def _items(self, numbers: Sequence[int]) -> Rows[Node]:
        return Rows(len(numbers), lambda start, stop: self.nodes(numbers[start:stop]))


def node(value: str) -> Node:
    """The node that has this value: an IRI has a colon, and a blank node's label has none."""
    return NamedNode(value) if ":" in value else BlankNode(value)


def as_json(numbers: Sequence[int]) -> str:
    """For SQLite's `json_each`."""
    return str([*numbers])
