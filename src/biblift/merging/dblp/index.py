"""The part of dblp's graph that is about our works, kept on disk."""

import json
import re
import sqlite3
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

from biblift.files.database import open_read_only
from biblift.rdf.terms import Node, term_of, text_of

_RESOLVER = re.compile(r"https?://(?:dx\.)?doi\.org/", re.IGNORECASE)
_YEARS = ("dblp:yearOfPublication", "dblp:yearOfEvent")

_ABSENCE_LASTS = 6 * 86_400
"""Seconds for which "not in dblp" is believed: under a week, so a weekly job asks each time."""
_RECORD_LASTS = 30 * 86_400

FORMAT_VERSION = 2
SCHEMA = """
    CREATE TABLE source (stamp TEXT);
    CREATE TABLE listed (doi TEXT);
    CREATE TABLE asked (doi TEXT PRIMARY KEY, time REAL) WITHOUT ROWID;
    CREATE TABLE found (doi TEXT, record TEXT, PRIMARY KEY (doi, record)) WITHOUT ROWID;
    CREATE TABLE statement (s TEXT, p TEXT, o TEXT, PRIMARY KEY (s, p, o)) WITHOUT ROWID
"""
"""What is remembered between runs. `listed` has every DOI of a file, and stays empty for an
endpoint. A key that is added to `_KEPT` needs a new version, which starts with an empty cache."""

FURTHER_LINKS = ("dblp:signatureCreator", "dblp:signatureInstitution", "dblp:hasLocation")
PLACE_NAMES = ("dblp:countryName", "dblp:stateName", "dblp:cityName")
NEIGHBOUR_LINKS = (
    *FURTHER_LINKS,
    "dblp:hasSignature",
    "dblp:authoredBy",
    "dblp:editedBy",
    "dblp:publishedInStream",
    "dblp:publishedAsPartOf",
)
"""What a publication points to by these keys is harvested with it."""

_KEPT = (
    *NEIGHBOUR_LINKS,
    *PLACE_NAMES,
    *("rdf:type", "rdfs:label", "owl:sameAs"),
    *(
        f"dblp:{name}"
        for names in (
            "title bibtexType doi isbn documentPage primaryDocumentPage listedOnTocPage wikidata",
            "publishedIn publishedInBook publishedInBookChapter publishedInJournal pagination",
            "publishedInJournalVolume publishedInJournalVolumeIssue publishedInSeries",
            "publishedInSeriesVolume publishedBy publishersAddress thesisAcceptedBySchool",
            "publicationNote yearOfEvent yearOfPublication monthOfPublication",
            "primaryInstitutionName institutionName",
            "signatureDblpName signatureOrcid signatureOrdinal",
            "signaturePublication primaryCreatorName orcid primaryStreamTitle issn iso4",
        )
        for name in names.split()
    ),
)
KEYS_BY_IRI = {text_of(term_of(key)): key for key in _KEPT}
"""The keys that are harvested. Others, such as a person's list of works, lead out of our graph."""

Statement = tuple[str, str, str]
"""A subject's term, a key, and an object's term."""


def doi_of(term: str) -> str:
    """The DOI that one of dblp's terms spells, in the form of a work's key."""
    return unquote(_RESOLVER.sub("", text_of(term), count=1)).lower()


def _as_year(term: str) -> str:
    """Older dumps have years as plain text."""
    return f"{term}^^{term_of('xsd:gYear')}" if re.fullmatch(r'"[0-9]{4}"', term) else term


class IndexBuilder:
    """Fills the cache in rounds, each of which is committed whole.

    A round's `wanted` DOIs are those that it asks about. Its `pending` subjects are those whose
    statements are to be read next: first the records, then what they point to.
    """

    def __init__(self, memory: sqlite3.Connection, dois: Iterable[str]) -> None:
        self._database = memory
        for table in ("ours", "wanted", "pending", "visited"):
            memory.execute(f"CREATE TEMP TABLE {table} (key TEXT PRIMARY KEY) WITHOUT ROWID")
        memory.executemany("INSERT OR IGNORE INTO ours VALUES (?)", ((doi,) for doi in dois))

    def forget_unless(self, stamp: str, *, refresh: bool) -> None:
        """Start afresh if asked to, or if the source is not the one that was learnt from."""
        if refresh or stamp not in self._column("SELECT stamp FROM source"):
            for table in ("source", "listed", "asked", "found", "statement"):
                self._database.execute(f"DELETE FROM {table}")
            self._database.execute("INSERT INTO source VALUES (?)", (stamp,))

    def rounds(self, size: int = -1) -> Iterator[None]:
        """Yields once for each round of `size` new DOIs; -1 takes them all in one."""
        return self._rounds("key NOT IN (SELECT doi FROM asked)", size)

    def renewals(self, size: int) -> Iterator[None]:
        """Like `rounds`, for the DOIs whose answer has expired."""
        in_dblp = "EXISTS (SELECT 1 FROM found WHERE doi = key)"
        lasts = f"CASE WHEN {in_dblp} THEN {_RECORD_LASTS} ELSE {_ABSENCE_LASTS} END"
        age = f"abs({time.time()} - (SELECT time FROM asked WHERE doi = key))"
        return self._rounds(f"{age} > {lasts}", size)

    def _rounds(self, condition: str, size: int) -> Iterator[None]:
        run, last = self._database.execute, ""
        due = f"SELECT key FROM ours WHERE key > ? AND {condition} ORDER BY key LIMIT ?"
        self._database.commit()
        while run(f"INSERT INTO wanted {due}", (last, size)).rowcount:
            run("DELETE FROM found WHERE doi IN wanted")
            yield
            (last,) = self._column("SELECT max(key) FROM wanted")
            run("REPLACE INTO asked SELECT key, ? FROM wanted", (time.time(),))
            run("DELETE FROM wanted")
            self._database.commit()

    def drop_round(self) -> None:
        """Go back to what was known before a round that broke off."""
        self._database.rollback()

    def wanted(self) -> Iterator[str]:
        return self._column("SELECT key FROM wanted")

    def offer(self, records: Iterable[tuple[str, str]]) -> None:
        """Keep those of dblp's records, each with its DOI, whose DOI is wanted."""
        self._database.executemany(
            "INSERT OR IGNORE INTO found SELECT key, ? FROM wanted WHERE key = ?",
            ((record, doi) for record, doi in records if record[0] == "<"),
        )

    def list_dois(self, dois: Iterable[str]) -> None:
        """Remember some of a file's DOIs. The table has no index, so that it fills quickly."""
        self._database.executemany("INSERT INTO listed VALUES (?)", ((doi,) for doi in dois))

    def clear_list(self) -> None:
        self._database.execute("DELETE FROM listed")

    def has_list(self) -> bool:
        return any(self._column("SELECT 1 FROM listed LIMIT 1"))

    def lists_wanted(self) -> bool:
        """Whether one of the wanted DOIs is among the file's."""
        return any(self._column("SELECT 1 FROM listed WHERE doi IN wanted LIMIT 1"))

    def seek_records(self) -> bool:
        """Make the round's records the pending subjects; false if there are none."""
        self._database.execute("DELETE FROM visited")
        return self._seek("SELECT record FROM found WHERE doi IN wanted")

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
            f"OR {known_too:d} AND o NOT IN (SELECT record FROM found))",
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
            """
            PRAGMA run.journal_mode = OFF; PRAGMA run.synchronous = OFF;
            CREATE TABLE run.record AS
                SELECT record, min(doi) AS doi FROM found WHERE doi IN ours GROUP BY record;
            CREATE INDEX run.by_doi ON record (doi);
            CREATE TABLE run.statement (s TEXT, p TEXT, o TEXT, PRIMARY KEY (s, p, o))
                WITHOUT ROWID;
            INSERT INTO run.statement SELECT * FROM main.statement;
            DETACH run;
            """
        )


class DblpIndex:
    def __init__(self, path: Path) -> None:
        self._database: sqlite3.Connection = open_read_only(path)

    def records(self, doi: str) -> list[str]:
        """The terms of dblp's records that have the DOI."""
        rows = self._database.execute("SELECT record FROM record WHERE doi = ? ORDER BY 1", (doi,))
        return [term for (term,) in rows]

    def node(self, term: str) -> Node:
        node: Node = {}
        query = "SELECT p, o FROM statement WHERE s = ? ORDER BY p, o"
        for key, value in self._database.execute(query, (term,)):
            node.setdefault(key, []).append(value)
        return node

    def close(self) -> None:
        self._database.close()
