"""When works were added to a project's list, in the order of "Recently added" and of the feeds."""

import sqlite3
from array import array
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from biblift.files.database import open_read_only, open_scratch
from biblift.store.catalogue import Catalogue, Node, Reader, Rows, as_json, node

FEED_ENTRIES = 100
FEED_LISTS = ("created", "stream", "affiliated", "funded")
"""The catalogue's lists that have a feed."""

_LONG_LIST = 300
"""With more works, a list's latest are picked beforehand, and not for each request."""

_SCHEMA = """
CREATE TABLE added (place INTEGER PRIMARY KEY, work UNIQUE, iri, time);
CREATE TABLE latest (name, owner, works, PRIMARY KEY (name, owner)) WITHOUT ROWID;
"""
_LATEST = f"""SELECT work, iri, time FROM json_each(?) CROSS JOIN added ON work = value
    ORDER BY place LIMIT {FEED_ENTRIES}"""


class Addition(NamedTuple):
    work: Node
    time: str
    """In UTC, as in 2027-01-02T08:30:00Z."""


class Additions(Reader):
    def all(self) -> Rows[Addition]:
        """The last update's first. Within an update, the newest publications lead."""
        ((total,),) = self._select("SELECT max(place) FROM added")

        def read(start: int, stop: int) -> list[Addition]:
            query = "SELECT iri, time FROM added WHERE place > ? AND place <= ? ORDER BY place"
            return [Addition(node(iri), time) for iri, time in self._select(query, start, stop)]

        return Rows(total or 0, read)

    def latest(self, name: str, owner: str, catalogue: Catalogue) -> list[Addition]:
        """The last additions to one of `FEED_LISTS`."""
        picked = self._select("SELECT works FROM latest WHERE name = ? AND owner = ?", name, owner)
        works = picked[0][0] if picked else as_json(catalogue.works(name, owner).shown)
        return [Addition(node(iri), time) for _, iri, time in self._select(_LATEST, works)]


def save_additions(path: Path, catalogue_file: Path, times: Mapping[str, str]) -> None:
    """Keep the times of those works that the catalogue lists as publications."""
    with closing(open_read_only(catalogue_file)) as catalogue, closing(open_scratch(path)) as saved:
        saved.executescript(f"{_SCHEMA} PRAGMA synchronous = FULL")
        rows = [(*work, times[work[1]]) for work in _publications(catalogue) if work[1] in times]
        rows.sort(key=lambda row: row[2], reverse=True)
        saved.executemany("INSERT INTO added VALUES (NULL, ?, ?, ?)", rows)
        long_lists = (
            f"SELECT name, owner, items FROM lists WHERE +name IN {FEED_LISTS} AND total > ?"
        )
        for name, owner, items in catalogue.execute(long_lists, [_LONG_LIST]):
            latest = [row[0] for row in saved.execute(_LATEST, [as_json(array("I", items))])]
            saved.execute("INSERT INTO latest VALUES (?, ?, ?)", [name, owner, as_json(latest)])
        saved.commit()


def _publications(catalogue: sqlite3.Connection) -> list[tuple[int, str]]:
    """Each one's number and IRI, the newest first."""
    (items,) = catalogue.execute("SELECT items FROM lists WHERE name = 'all'").fetchone() or [b""]
    query = "SELECT items.id, iri FROM json_each(?) JOIN items ON items.id = value ORDER BY 1"
    return catalogue.execute(query, [as_json(array("I", items))]).fetchall()
