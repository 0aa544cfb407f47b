"""Making the catalogue: SQLite sorts the pairs into lists, on disk, and indexes the names."""

import sqlite3
from array import array
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from biblift.files.database import open_scratch
from biblift.store import pairs, search
from biblift.store.catalogue import COAUTHORS, MOST_AUTHORS, as_json
from biblift.store.groups import WORK_CLASSES

_MANY_WORKS = 100
"""With more, a person's co-authors are counted at the load, and not for each view."""

_SCHEMA = """
CREATE TABLE items (id INTEGER PRIMARY KEY, iri);
CREATE TABLE lists (name, owner, total, items, ascending);
CREATE TABLE groups (last INTEGER PRIMARY KEY, year, class, genre);
CREATE TABLE authors (work INTEGER, author, PRIMARY KEY (work, author)) WITHOUT ROWID;
CREATE TABLE coauthors (person, place, other, works, PRIMARY KEY (person, place)) WITHOUT ROWID;
"""

_NAMES = "group_concat(words, ' ')"


def _first_number(column: str) -> str:
    """Sorts "9-12" before "10" and "e11"."""
    return f"min(CAST(ltrim(lower({column}), 'abcdefghijklmnopqrstuvwxyz .') AS INTEGER))"


_WORKS = f"""
-- A work is bare if it is proceedings that are known only from their papers.
-- `shown` is the work that lists show for it: itself, or the published version of a preprint.
CREATE TEMP TABLE works (id INTEGER PRIMARY KEY, iri UNIQUE, year, class, genre, is_bare, shown);
INSERT INTO works (iri, year, class, genre, is_bare)
SELECT s, max(coalesce(min(CAST(year AS INTEGER)), 0), 0) AS its_year,
    coalesce(max(class), '') AS its_class, coalesce(min(genre), '') AS its_genre,
    s IN (SELECT s FROM bare)
FROM (
    SELECT s, sort_key AS title, NULL AS year, NULL AS class, NULL AS genre FROM title
    UNION ALL SELECT s, NULL, o, NULL, NULL FROM year
    UNION ALL SELECT s, NULL, NULL, o, NULL FROM class
    UNION ALL SELECT s, NULL, NULL, NULL, o FROM genre
) GROUP BY s HAVING count(genre) < count(*)
ORDER BY its_year DESC, instr('{" ".join(WORK_CLASSES)}', its_class), its_class, its_genre,
    coalesce(min(title), ''), s;
UPDATE works SET shown = coalesce((
    SELECT min(other.id) FROM published JOIN works AS other ON other.iri = o
    WHERE s = works.iri AND o NOT IN (SELECT s FROM published)
), id);
INSERT INTO items SELECT id, iri FROM works;
INSERT INTO groups SELECT max(id), year, class, genre FROM works GROUP BY year, class, genre;

INSERT OR IGNORE INTO authors SELECT id, o FROM created CROSS JOIN works ON iri = s ORDER BY 1, 2;
DELETE FROM authors WHERE work IN (
    SELECT work FROM authors GROUP BY work HAVING count(*) > {MOST_AUTHORS}
);

CREATE TEMP TABLE affiliated AS
SELECT signed.o AS s, affiliation.o AS o FROM signed CROSS JOIN affiliation USING (s);

-- Each unit with everything above it. An institution's works include those of its units.
CREATE TEMP TABLE unit (s, o, PRIMARY KEY (s, o)) WITHOUT ROWID;
INSERT INTO unit WITH RECURSIVE above AS (
    SELECT s, o FROM parent
    UNION SELECT above.s, parent.o FROM above JOIN parent ON parent.s = above.o
) SELECT s, o FROM above WHERE s != o;
CREATE TEMP TABLE without_units AS SELECT s, o FROM affiliated WHERE o IN (SELECT o FROM unit);
INSERT INTO affiliated
SELECT DISTINCT affiliated.s, unit.o FROM affiliated CROSS JOIN unit ON unit.s = affiliated.o;

CREATE TEMP TABLE printed (iri PRIMARY KEY, volume, issue, page) WITHOUT ROWID;
INSERT INTO printed
SELECT s, {_first_number("volume")}, min(issue), {_first_number("page")} FROM (
    SELECT s, o AS volume, NULL AS issue, NULL AS page FROM volume
    UNION ALL SELECT s, NULL, o, NULL FROM issue
    UNION ALL SELECT s, NULL, NULL, o FROM pages
) GROUP BY s;
"""

_NEWEST_FIRST = "SELECT o, shown FROM {0} CROSS JOIN works ON iri = s ORDER BY 1, 2"
_AS_PRINTED = """
    SELECT o, id FROM {0} CROSS JOIN works ON works.iri = s LEFT JOIN printed ON printed.iri = s
    WHERE NOT is_bare
    ORDER BY o, class != 'Editorship', CAST(issue AS INTEGER), issue, page, id"""
_PRINTED = ("contents", "parts")
"""The only lists that are not in ascending order."""

LISTS = {
    "all": "SELECT '', id FROM works WHERE NOT is_bare AND shown = id ORDER BY id",
    **{
        name: _NEWEST_FIRST.format(name)
        for name in ("created", "affiliated", "without_units", "funded", "about")
    },
    "references": "SELECT s, shown FROM citing CROSS JOIN works ON iri = o ORDER BY 1, 2",
    # Who cites a preprint cites its published version too.
    "citing": """
        WITH cites AS (SELECT s, o FROM citing UNION ALL
            SELECT citing.s, published.o FROM citing JOIN published ON published.s = citing.o)
        SELECT o, shown FROM cites CROSS JOIN works ON iri = s ORDER BY 1, 2""",
    # A preprint stays in its own server's list. A series has nothing but volumes.
    "stream": """SELECT o, id FROM stream CROSS JOIN works ON iri = s
        WHERE NOT is_bare OR o IN (SELECT s FROM series) ORDER BY 1, 2""",
    **{name: _AS_PRINTED.format(name) for name in _PRINTED},
}
"""The lists of works: name -> each owner with its works, in their order."""

_OTHER_ITEMS = f"""
CREATE UNIQUE INDEX lists_by_owner ON lists (name, owner);

-- A venue is also known by the short name that its papers give.
CREATE TEMP TABLE venue_name (s, o, words, short, PRIMARY KEY (s, o)) WITHOUT ROWID;
INSERT INTO venue_name SELECT * FROM stream_name;
INSERT INTO venue_name SELECT s, o, indexed_name(o), indexed_short_names(o) FROM (
    SELECT stream.o AS s, venue.o AS o FROM stream JOIN venue USING (s)
    EXCEPT SELECT s, o FROM stream_name
) WHERE s NOT IN (SELECT s FROM series) AND s IN (SELECT s FROM stream_name);

CREATE TEMP TABLE named (kind, iri, names, PRIMARY KEY (kind, iri)) WITHOUT ROWID;
INSERT INTO named SELECT 'people', s, {_NAMES} FROM person_name GROUP BY s;
INSERT INTO named SELECT 'venues', s, {_NAMES} FROM venue_name GROUP BY s;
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
GROUP BY o ORDER BY min(nullif(year, 0)) DESC, max(volume) DESC, o DESC;
INSERT INTO items SELECT id, iri FROM others WHERE kind IS NOT NULL;
CREATE INDEX contents_by_iri ON others (iri) WHERE kind = 'contents';
"""

_OTHER_LISTS = {
    "kind": """SELECT kind, id FROM others WHERE kind != 'contents' UNION ALL
        SELECT 'organisations', id FROM others
        WHERE kind IN ('institutions', 'funders', 'affiliations') ORDER BY 1, 2""",
    "units": """SELECT DISTINCT o, id FROM others CROSS JOIN unit ON s = iri
        WHERE kind IN ('institutions', 'affiliations') ORDER BY 1, 2""",
    "volumes": """SELECT DISTINCT stream.o, id FROM contents CROSS JOIN stream USING (s)
        CROSS JOIN others ON kind = 'contents' AND iri = contents.o ORDER BY 1, 2""",
}

_SHORT_NAMES = """(SELECT group_concat(short, '') FROM (
    SELECT short FROM venue_name WHERE s = iri
    UNION ALL SELECT short FROM organisation_name WHERE s = iri))"""
_LONGEST_NAMES = 200
_INDEX_WORKS = f"""
INSERT INTO publications (rowid, names, more)
SELECT shown, group_concat(title, ' '), group_concat(more, ' ')
FROM (
    SELECT s, words AS title, NULL AS more FROM title
    UNION ALL SELECT s, NULL, o FROM year
    UNION ALL SELECT s, NULL, words FROM venue
    UNION ALL SELECT s, NULL, substr(names, 1, {_LONGEST_NAMES})
        FROM created CROSS JOIN named ON kind = 'people' AND named.iri = o
) CROSS JOIN works ON iri = s WHERE NOT is_bare GROUP BY shown ORDER BY shown
"""


def begin_catalogue(path: Path, kept_pairs: Path | None = None) -> sqlite3.Connection:
    """A new catalogue, ready to gather pairs."""
    database = open_scratch(path)
    database.executescript(
        "PRAGMA temp.journal_mode = OFF; PRAGMA temp.cache_size = -65536;"
        f"PRAGMA cache_size = -32768; {_SCHEMA}"
    )
    pairs.create_tables(database, kept_pairs)
    return database


def finish_catalogue(database: sqlite3.Connection) -> None:
    """Make the lists, once all pairs have been gathered."""
    pairs.settle(database)
    database.executescript(_WORKS)
    _save_lists(database, LISTS)
    database.executescript(_OTHER_ITEMS)
    _save_lists(database, _OTHER_LISTS)
    _save_coauthors(database)
    database.executescript("PRAGMA synchronous = FULL")  # The catalogue outlives the run.
    _index(database)
    database.commit()


def _save_lists(database: sqlite3.Connection, lists: dict[str, str]) -> None:
    def rows(name: str) -> Iterator[tuple[str, str, int, bytes, bytes | None]]:
        for owner, members in groupby(database.execute(lists[name]), itemgetter(0)):
            numbers = array("I", dict.fromkeys(map(itemgetter(1), members)))
            ascending = array("I", sorted(numbers)).tobytes() if name in _PRINTED else None
            yield name, owner, len(numbers), numbers.tobytes(), ascending

    for name in lists:
        database.executemany("INSERT INTO lists VALUES (?, ?, ?, ?, ?)", rows(name))


def _save_coauthors(database: sqlite3.Connection) -> None:
    prolific = "SELECT owner, items FROM lists WHERE name = 'created' AND total > ?"
    for person, numbers in database.execute(prolific, [_MANY_WORKS]):
        found = database.execute(
            COAUTHORS, {"person": person, "works": as_json(array("I", numbers))}
        )
        # Place 0 says that they have been counted, even if there are none.
        rows = ((person, place, *each) for place, each in enumerate([(person, 0), *found]))
        database.executemany("INSERT INTO coauthors VALUES (?, ?, ?, ?)", rows)


def _index(database: sqlite3.Connection) -> None:
    for kind in search.KINDS:
        database.execute(
            f"CREATE VIRTUAL TABLE {kind} USING fts5(names, more, content='', columnsize=0)"
        )
        more = _SHORT_NAMES if kind in search.WITH_SHORT_NAMES else "NULL"
        rows = f"SELECT id, names, {more} FROM others WHERE kind = ?"
        database.execute(f"INSERT INTO {kind} (rowid, names, more) {rows}", [kind])
    database.execute(_INDEX_WORKS)
