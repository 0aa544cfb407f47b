"""What is remembered of dblp between runs, and the rounds in which it is learnt."""

import json
import re
import sqlite3
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from biblift.merging.dblp.index import NEIGHBOUR_LINKS, Statement
from biblift.merging.dblp.search import MOST_CANDIDATES, Clues, Search, digest
from biblift.rdf.terms import term_of

_YEARS = ("dblp:yearOfPublication", "dblp:yearOfEvent")

_ABSENCE_LASTS = 6 * 86_400
"""Seconds for which "not in dblp" is believed: under a week, so a weekly job asks each time."""
_RECORD_LASTS = 30 * 86_400

FORMAT_VERSION = 3
SCHEMA = """
    CREATE TABLE source (stamp TEXT, has_titles INTEGER);
    CREATE TABLE listed (clue INTEGER);
    CREATE TABLE asked (key TEXT PRIMARY KEY, time REAL) WITHOUT ROWID;
    CREATE TABLE found (key TEXT, record TEXT, PRIMARY KEY (key, record)) WITHOUT ROWID;
    CREATE TABLE statement (s TEXT, p TEXT, o TEXT, PRIMARY KEY (s, p, o)) WITHOUT ROWID
"""
"""A key is a DOI, the key of a `Search`, or the term of a record. `listed` has the digests of all
DOIs and clues of a file, and stays empty for an endpoint. A change to the harvested keys or to the
clues needs a new version, which starts with an empty cache."""

_TEMPORARY = (
    *(f"{name} (key TEXT PRIMARY KEY)" for name in ("ours", "wanted", "pending", "visited")),
    "sought (key TEXT, work TEXT, PRIMARY KEY (key, work))",
    "expected (clue INTEGER, key TEXT, PRIMARY KEY (clue, key))",
    "hit (clue INTEGER, record TEXT, PRIMARY KEY (clue, record))",
)

DOIS, SEARCHES, TERMS = "key GLOB '[^[<]*'", "key GLOB '[[]*'", "key GLOB '<*'"
"""The sorts of key, as conditions."""
_IS_NEEDED = (
    f"(NOT {SEARCHES} OR EXISTS (SELECT 1 FROM sought WHERE sought.key = {{0}}.key "
    "AND NOT EXISTS (SELECT 1 FROM found WHERE found.key = work)))"
)
"""No search is made for a work that its DOI has found."""


def _as_year(term: str) -> str:
    """Older dumps have years as plain text."""
    return f"{term}^^{term_of('xsd:gYear')}" if re.fullmatch(r'"[0-9]{4}"', term) else term


class IndexBuilder:
    """Fills the cache in rounds, each of which is committed whole.

    A round's `wanted` keys are those that it asks about. Its `pending` subjects are those whose
    statements are to be read next: first the records, then what they point to.
    """

    def __init__(
        self,
        memory: sqlite3.Connection,
        dois: Iterable[str],
        searches: Iterable[tuple[str, Search | str]],
        clues: Clues,
    ) -> None:
        """`searches` has a work's key with each search for it, or with the term of a record."""
        self._database, self.clues = memory, clues
        for table in _TEMPORARY:
            memory.execute(f"CREATE TEMP TABLE {table} WITHOUT ROWID")
        memory.executemany("INSERT OR IGNORE INTO ours VALUES (?)", ((doi,) for doi in dois))
        keys = ((each if isinstance(each, str) else each.key, work) for work, each in searches)
        memory.executemany("INSERT OR IGNORE INTO sought VALUES (?, ?)", keys)
        memory.execute("INSERT OR IGNORE INTO ours SELECT key FROM sought")

    def forget_unless(self, stamp: str, *, refresh: bool) -> None:
        """Start afresh if asked to, or if the source is not the one that was learnt from."""
        if refresh or stamp not in self._column("SELECT stamp FROM source"):
            for table in ("source", "listed", "asked", "found", "statement"):
                self._database.execute(f"DELETE FROM {table}")
            self._database.execute("INSERT INTO source VALUES (?, false)", (stamp,))

    def rounds(self, size: int = -1, sort: str = "true") -> Iterator[None]:
        """Yields once for each round of `size` new keys of a sort; -1 takes them all in one."""
        return self._rounds(f"{sort} AND key NOT IN (SELECT key FROM asked)", size)

    def renewals(self, size: int, sort: str) -> Iterator[None]:
        """Like `rounds`, for the keys whose answer has expired.

        What a search has found may all be other works, so it lasts only as long as an absence.
        """
        in_dblp = f"{DOIS} AND key IN (SELECT key FROM found)"
        lasts = f"CASE WHEN {in_dblp} THEN {_RECORD_LASTS} ELSE {_ABSENCE_LASTS} END"
        asked = "ifnull((SELECT time FROM asked WHERE asked.key = ours.key), 0)"
        return self._rounds(f"{sort} AND abs({time.time()} - {asked}) > {lasts}", size)

    def _rounds(self, condition: str, size: int) -> Iterator[None]:
        run, last = self._database.execute, ""
        condition += f" AND {_IS_NEEDED.format('ours')}"
        due = f"SELECT key FROM ours WHERE key > ? AND {condition} ORDER BY key LIMIT ?"
        self._database.commit()
        while run(f"INSERT INTO wanted {due}", (last, size)).rowcount:
            (last,) = self._column("SELECT max(key) FROM wanted")
            run("DELETE FROM found WHERE key IN wanted")
            run(f"INSERT INTO found SELECT key, key FROM wanted WHERE {TERMS}")
            yield
            run("REPLACE INTO asked SELECT key, ? FROM wanted", (time.time(),))
            run("DELETE FROM wanted")
            self._database.commit()

    def drop_round(self) -> None:
        """Go back to what was known before a round that broke off."""
        self._database.rollback()

    def wanted(self, sort: str) -> Iterator[str]:
        return self._column(f"SELECT key FROM wanted WHERE {sort}")

    def offer(self, records: Iterable[tuple[str, str]]) -> None:
        """Keep those of dblp's records, each with a key that finds it, whose key is wanted."""
        self._database.executemany(
            "INSERT OR IGNORE INTO found SELECT key, ? FROM wanted WHERE key = ?",
            ((record, key) for record, key in records if record[0] == "<"),
        )

    def expect(self) -> None:
        """Prepare for a file, in which the wanted DOIs and searches are found by their clues."""
        run_many, insert = (
            self._database.executemany,
            "INSERT OR IGNORE INTO expected VALUES (?, ?)",
        )
        run_many(insert, ((digest(doi), doi) for doi in self.wanted(DOIS)))
        titles = ((Search.of(key).title, key) for key in self.wanted(SEARCHES))
        run_many(insert, ((digest(x), key) for title, key in titles for x in self.clues(title)))

    def list_clues(self, records: list[tuple[str, str]]) -> None:
        """Remember some of a file's records, each with its DOI or a clue, and note the hits.

        `listed` has no index, so that it fills quickly.
        """
        run, digests = self._database.execute, [digest(clue) for _, clue in records]
        listed = (json.dumps(digests),)
        run("INSERT INTO listed SELECT value FROM json_each(?)", listed)
        hits = "SELECT key FROM json_each(?) WHERE value IN (SELECT clue FROM expected)"
        self._database.executemany(
            "INSERT OR IGNORE INTO hit VALUES (?, ?)",
            [(digests[at], records[at][0]) for (at,) in run(hits, listed)],
        )

    def take_hits(self) -> None:
        """Once the whole file is listed."""
        run = self._database.execute
        take = "INSERT OR IGNORE INTO found SELECT key, record FROM expected JOIN hit USING (clue)"
        run(f"{take} WHERE {DOIS}")
        # A search that was not needed stays unasked, for another work of that title.
        run(f"DELETE FROM wanted WHERE NOT {_IS_NEEDED.format('wanted')}")
        rare = f"SELECT clue FROM hit GROUP BY clue HAVING count(*) <= {MOST_CANDIDATES}"
        run(f"{take} WHERE key IN wanted AND clue IN ({rare})")

    def clear_list(self) -> None:
        self._database.execute("DELETE FROM listed")
        self._database.execute("DELETE FROM hit")

    def end_list(self) -> bool:
        """Note what the list covers; false if it is empty."""
        self._database.execute("UPDATE source SET has_titles = ?", (self.wants_titles(),))
        return self.has_list()

    def has_list(self) -> bool:
        """Whether the file is listed, and with its titles if they are wanted."""
        query = f"SELECT 1 FROM source, listed WHERE has_titles >= {self.wants_titles():d} LIMIT 1"
        return any(self._column(query))

    def wants_titles(self) -> bool:
        return any(self.wanted(f"NOT {DOIS}"))

    def lists_wanted(self) -> bool:
        """Whether the file has something for one of the wanted keys."""
        rare = (
            "SELECT 1 FROM listed WHERE clue IN (SELECT clue FROM expected) "
            f"GROUP BY clue HAVING count(*) <= {MOST_CANDIDATES} LIMIT 1"
        )
        return any(self.wanted(TERMS)) or any(self._column(rare))

    def seek_records(self) -> bool:
        """Make the round's records the pending subjects; false if there are none."""
        self._database.execute("DELETE FROM visited")
        return self._seek("SELECT record FROM found WHERE key IN wanted")

    def seek_neighbours(
        self, links: tuple[str, ...] = NEIGHBOUR_LINKS, *, known_too: bool = False
    ) -> bool:
        """Make pending what the round's subjects link to, unless it is known; false if nothing."""
        return self._seek(
            "SELECT o FROM statement AS link WHERE s IN (SELECT key FROM visited UNION "
            "SELECT o FROM statement WHERE s IN visited AND p = 'dblp:hasSignature') "
            f"AND p IN ({', '.join('?' * len(links))}) AND o NOT IN visited "
            # A signature that is taken with its record may have more statements elsewhere.
            "AND (p = 'dblp:hasSignature' "
            "OR NOT EXISTS (SELECT 1 FROM statement WHERE s = link.o) "
            # A volume that is one of our works is renewed by itself, with its signatures.
            f"OR {known_too:d} AND o NOT IN (SELECT record FROM found WHERE {DOIS}))",
            *links,
        )

    def _seek(self, query: str, *values: str) -> bool:
        run = self._database.execute
        run("DELETE FROM pending")
        count = run(f"INSERT OR IGNORE INTO pending {query}", values).rowcount
        run("INSERT OR IGNORE INTO visited SELECT key FROM pending")
        return count > 0

    def pending(self) -> Iterator[str]:
        return self._column("SELECT key FROM pending")

    def is_pending(self, term: str) -> bool:
        return any(self._column("SELECT key FROM pending WHERE key = ?", term))

    def pending_among(self, terms: list[str]) -> set[str]:
        query = "SELECT value FROM json_each(?) WHERE value IN pending"
        return set(self._column(query, json.dumps(terms)))

    def add(self, statements: Iterable[Statement]) -> None:
        rows = ((s, p, _as_year(o) if p in _YEARS else o) for s, p, o in statements)
        self._database.executemany("INSERT OR IGNORE INTO statement VALUES (?, ?, ?)", rows)

    def replace(self, statements: Iterable[Statement]) -> None:
        """Take these in place of all that was known of their subjects."""
        rows = list(statements)
        subjects = {(subject,) for subject, _, _ in rows}
        self._database.executemany("DELETE FROM statement WHERE s = ?", subjects)
        self.add(rows)

    def _column(self, query: str, *values: str) -> Iterator[str]:
        return (value for (value,) in self._database.execute(query, values))

    def write(self, index: Path) -> None:
        """The file for a `DblpIndex`, which the workers of a cluster can reach."""
        index.unlink(missing_ok=True)
        self._database.commit()
        self._database.execute("ATTACH ? AS run", (str(index),))
        # A record with two of our DOIs names one of the works, or it would be described twice.
        self._database.executescript(
            f"""
            PRAGMA run.journal_mode = OFF; PRAGMA run.synchronous = OFF;
            CREATE TABLE run.record (record TEXT PRIMARY KEY, doi TEXT) WITHOUT ROWID;
            INSERT INTO run.record
                SELECT record, min(key) FROM found WHERE {DOIS} AND key IN ours GROUP BY record;
            CREATE INDEX run.by_doi ON record (doi);
            CREATE TABLE run.candidate AS
                SELECT work, record FROM sought JOIN found USING (key)
                WHERE {SEARCHES} AND work NOT IN (SELECT key FROM found);
            CREATE INDEX run.by_work ON candidate (work);
            CREATE TABLE run.statement (s TEXT, p TEXT, o TEXT, PRIMARY KEY (s, p, o))
                WITHOUT ROWID;
            INSERT INTO run.statement SELECT * FROM main.statement;
            DETACH run;
            """
        )
