"""Making the catalogue: SQLite sorts the pairs into lists, on disk, and indexes the names."""

import sqlite3
from array import array
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from pyoxigraph import Store

from biblift.files.database import open_scratch
from biblift.store import pairs, search
from biblift.store.catalogue import COAUTHORS, MOST_AUTHORS

_MANY_WORKS = 100
"""With more, a person's co-authors are counted at the load, and not for each view."""


_SCHEMA = """
CREATE TABLE items (id INTEGER PRIMARY KEY, iri);
CREATE TABLE lists (name, owner, total, items);
CREATE TABLE years (year, first, last);
CREATE TABLE authors (work INTEGER, author, PRIMARY KEY (work, author)) WITHOUT ROWID;
CREATE TABLE coauthors (person, place, other, works, PRIMARY KEY (person, place)) WITHOUT ROWID;
"""

_NAMES = "group_concat(indexed_name(o), ' ')"


def _first_number(column: str) -> str:
    """Sorts "9-12" before "10" and "e11"."""
    return f"min(CAST(ltrim(lower({column}), 'abcdefghijklmnopqrstuvwxyz .') AS INTEGER))"


_WORKS = f"""
-- A work is bare if it is proceedings that are known only from their papers.
-- `shown` is the work that lists show for it: itself, or the published version of a preprint.
CREATE TEMP TABLE works (id INTEGER PRIMARY KEY, iri UNIQUE, year, is_bare, shown);
INSERT INTO works (iri, year, is_bare)
SELECT s, min(year) AS year, s IN (SELECT s FROM bare) FROM (
    SELECT s, o AS title, NULL AS year FROM title
    UNION ALL SELECT s, NULL, o FROM year
    UNION ALL SELECT s, NULL, NULL FROM class
) GROUP BY s ORDER BY CAST(min(year) AS INTEGER) DESC, min(year) DESC, indexed(min(title)), s;
CREATE INDEX published_by_preprint ON published (s);
UPDATE works SET shown = coalesce((
    SELECT min(other.id) FROM published JOIN works AS other ON other.iri = o
    WHERE s = works.iri AND o NOT IN (SELECT s FROM published)
), id);
INSERT INTO items SELECT id, iri FROM works;
INSERT INTO years SELECT year, min(id), max(id) FROM works WHERE year IS NOT NULL GROUP BY year;

INSERT OR IGNORE INTO authors SELECT id, o FROM created CROSS JOIN works ON iri = s ORDER BY 1, 2;
DELETE FROM authors WHERE work IN (
    SELECT work FROM authors GROUP BY work HAVING count(*) > {MOST_AUTHORS}
);

CREATE INDEX affiliation_by_signature ON affiliation (s, o);
CREATE TEMP TABLE affiliated AS
SELECT signed.o AS s, affiliation.o AS o FROM signed CROSS JOIN affiliation USING (s);

CREATE TEMP TABLE printed (iri PRIMARY KEY, volume, issue, page) WITHOUT ROWID;
INSERT INTO printed
SELECT s, {_first_number("volume")}, min(issue), {_first_number("page")} FROM (
    SELECT s, o AS volume, NULL AS issue, NULL AS page FROM volume
    UNION ALL SELECT s, NULL, o, NULL FROM issue
    UNION ALL SELECT s, NULL, NULL, o FROM pages
) GROUP BY s;
"""

_NEWEST_FIRST = "SELECT o, shown FROM {0} CROSS JOIN works ON iri = s ORDER BY 1, 2"
_COUNTED = "NOT is_bare AND shown = id"
_AS_PRINTED = """
    SELECT o, id FROM {0} CROSS JOIN works ON works.iri = s LEFT JOIN printed ON printed.iri = s
    WHERE NOT is_bare
    ORDER BY o, s NOT IN (SELECT s FROM class WHERE o = 'dblp:Editorship'),
        CAST(issue AS INTEGER), issue, page, id"""

LISTS = {
    **{name: _NEWEST_FIRST.format(name) for name in ("created", "affiliated", "funded", "about")},
    # Who cites a preprint cites its published version too.
    "citing": """
        WITH cites AS (SELECT s, o FROM citing UNION ALL
            SELECT citing.s, published.o FROM citing JOIN published ON published.s = citing.o)
        SELECT o, shown FROM cites CROSS JOIN works ON iri = s ORDER BY 1, 2""",
    # A preprint stays in its own server's list. A series has nothing but volumes.
    "stream": """SELECT o, id FROM stream CROSS JOIN works ON iri = s
        WHERE NOT is_bare OR o IN (SELECT s FROM series) ORDER BY 1, 2""",
    "contents": _AS_PRINTED.format("contents"),
    "parts": _AS_PRINTED.format("parts"),
    "year": f"SELECT year, id FROM works WHERE {_COUNTED} AND year IS NOT NULL ORDER BY 1, 2",
    "class": f"""SELECT 'dblp:Publication', id FROM works WHERE {_COUNTED} UNION ALL
        SELECT o, id FROM class CROSS JOIN works ON iri = s WHERE {_COUNTED} ORDER BY 1, 2""",
}
"""The lists of works: name -> each owner with its works, in their order."""

_OTHER_ITEMS = f"""
CREATE UNIQUE INDEX lists_by_owner ON lists (name, owner);

-- A venue is also known by the short name that its papers give.
CREATE INDEX venue_by_work ON venue (s);
INSERT INTO stream_name SELECT DISTINCT stream.o, venue.o FROM stream JOIN venue USING (s)
WHERE stream.o NOT IN (SELECT s FROM series) AND stream.o IN (SELECT s FROM stream_name);

CREATE TEMP TABLE named (kind, iri, names, PRIMARY KEY (kind, iri)) WITHOUT ROWID;
INSERT INTO named SELECT 'people', s, {_NAMES} FROM person_name GROUP BY s;
INSERT INTO named SELECT 'venues', s, {_NAMES} FROM stream_name GROUP BY s;
INSERT INTO named SELECT CASE
    WHEN s IN (SELECT o FROM funded) AND s NOT IN (SELECT o FROM affiliated) THEN 'funders'
    WHEN s IN (SELECT s FROM institution) OR s GLOB 'https://ror.org/*' THEN 'institutions'
    ELSE 'affiliations'
END, s, {_NAMES} FROM organisation_name GROUP BY s;

-- Those with the most works come first.
CREATE TEMP TABLE others (id INTEGER PRIMARY KEY, kind, iri, names);
INSERT INTO others (id) SELECT coalesce(max(id), 0) FROM works;
INSERT INTO others (kind, iri, names)
SELECT kind, iri, names FROM named LEFT JOIN lists ON owner = iri AND name = CASE kind
    WHEN 'people' THEN 'created' WHEN 'venues' THEN 'stream'
    WHEN 'funders' THEN 'funded' ELSE 'affiliated' END
ORDER BY total DESC, names, iri;
INSERT INTO others (kind, iri)
SELECT 'contents', o FROM contents CROSS JOIN works ON works.iri = s
LEFT JOIN printed ON printed.iri = s
GROUP BY o ORDER BY min(CAST(year AS INTEGER)) DESC, max(volume) DESC, o DESC;
INSERT INTO items SELECT id, iri FROM others WHERE kind IS NOT NULL;
CREATE INDEX contents_by_iri ON others (iri) WHERE kind = 'contents';
CREATE INDEX stream_by_work ON stream (s);
"""

_OTHER_LISTS = {
    "kind": """SELECT kind, id FROM others WHERE kind != 'contents' UNION ALL
        SELECT 'organisations', id FROM others
        WHERE kind IN ('institutions', 'funders', 'affiliations') ORDER BY 1, 2""",
    "volumes": """SELECT DISTINCT stream.o, id FROM contents CROSS JOIN stream USING (s)
        CROSS JOIN others ON kind = 'contents' AND iri = contents.o ORDER BY 1, 2""",
}

_LONGEST_NAMES = 200
_INDEX_WORKS = f"""
INSERT INTO publications (rowid, names, more)
SELECT shown, group_concat(title, ' '), group_concat(more, ' ')
FROM (
    SELECT s, indexed_name(o) AS title, NULL AS more FROM title
    UNION ALL SELECT s, NULL, o FROM year
    UNION ALL SELECT s, NULL, indexed(o) FROM venue
    UNION ALL SELECT s, NULL, substr(names, 1, {_LONGEST_NAMES})
        FROM created CROSS JOIN named ON kind = 'people' AND named.iri = o
) CROSS JOIN works ON iri = s WHERE NOT is_bare GROUP BY shown ORDER BY shown
"""


def begin_catalogue(path: Path) -> sqlite3.Connection:
    """A new catalogue, ready for `pairs.add_chunk`."""
    database = open_scratch(path)
    database.create_function("indexed_name", 1, search.indexed_name)
    database.create_function("indexed", 1, lambda text: search.indexed(text or ""))
    database.executescript(
        "PRAGMA temp.journal_mode = OFF; PRAGMA temp.cache_size = -65536;"
        f"PRAGMA cache_size = -32768; {_SCHEMA}"
    )
    pairs.create_tables(database)
    return database


def finish_catalogue(database: sqlite3.Connection, graph: Store) -> None:
    """Make the lists, once all of the graph's chunks have been added."""
    pairs.add_patterns(database, graph)
    database.executescript(_WORKS)
    _save_lists(database, LISTS)
    database.executescript(_OTHER_ITEMS)
    _save_lists(database, _OTHER_LISTS)
    _save_coauthors(database)
    database.executescript("PRAGMA synchronous = FULL")  # The catalogue outlives the run.
    _index(database)
    database.commit()


def _save_lists(database: sqlite3.Connection, lists: dict[str, str]) -> None:
    def rows(name: str) -> Iterator[tuple[str, str, int, bytes]]:
        for owner, members in groupby(database.execute(lists[name]), itemgetter(0)):
            numbers = array("I", dict.fromkeys(map(itemgetter(1), members)))
            yield name, owner, len(numbers), numbers.tobytes()

    for name in lists:
        database.executemany("INSERT INTO lists VALUES (?, ?, ?, ?)", rows(name))


def _save_coauthors(database: sqlite3.Connection) -> None:
    prolific = "SELECT owner, items FROM lists WHERE name = 'created' AND total > ?"
    for person, numbers in database.execute(prolific, [_MANY_WORKS]):
        found = database.execute(
            COAUTHORS, {"person": person, "works": str([*array("I", numbers)])}
        )
        # Place 0 says that they have been counted, even if there are none.
        rows = ((person, place, *each) for place, each in enumerate([(person, 0), *found]))
        database.executemany("INSERT INTO coauthors VALUES (?, ?, ?, ?)", rows)


def _index(database: sqlite3.Connection) -> None:
    for kind in search.KINDS:
        database.execute(
            f"CREATE VIRTUAL TABLE {kind} USING fts5(names, more, content='', columnsize=0)"
        )
        database.execute(
            f"INSERT INTO {kind} (rowid, names) SELECT id, names FROM others WHERE kind = ?", [kind]
        )
    database.execute(_INDEX_WORKS)
