"""The part of dblp's graph that is about our works, kept on disk."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

from biblift.files.database import open_read_only, open_scratch
from biblift.rdf.terms import Node, term_of, text_of

_RESOLVER = re.compile(r"https?://(?:dx\.)?doi\.org/", re.IGNORECASE)

NEIGHBOUR_LINKS = (
    "dblp:hasSignature",
    "dblp:signatureCreator",
    "dblp:authoredBy",
    "dblp:editedBy",
    "dblp:publishedInStream",
    "dblp:publishedAsPartOf",
)
"""What a publication points to by these keys is harvested with it."""

_KEPT = (
    *NEIGHBOUR_LINKS,
    *("rdf:type", "rdfs:label", "owl:sameAs"),
    *(
        f"dblp:{name}"
        for names in (
            "title bibtexType doi isbn documentPage primaryDocumentPage listedOnTocPage wikidata",
            "publishedIn publishedInBook publishedInBookChapter publishedInJournal pagination",
            "publishedInJournalVolume publishedInJournalVolumeIssue publishedInSeries",
            "publishedInSeriesVolume publishedBy publishersAddress thesisAcceptedBySchool",
            "publicationNote yearOfEvent yearOfPublication monthOfPublication",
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


class IndexBuilder:
    def __init__(self, path: Path, dois: Iterable[str]) -> None:
        self._database = database = open_scratch(path)
        database.executescript(
            """
            CREATE TABLE wanted (doi TEXT PRIMARY KEY) WITHOUT ROWID;
            CREATE TABLE found (record TEXT, doi TEXT, PRIMARY KEY (record, doi)) WITHOUT ROWID;
            CREATE TABLE neighbour (term TEXT PRIMARY KEY) WITHOUT ROWID;
            CREATE TABLE statement (s TEXT, p TEXT, o TEXT, PRIMARY KEY (s, p, o)) WITHOUT ROWID;
            """
        )
        database.executemany("INSERT OR IGNORE INTO wanted VALUES (?)", ((doi,) for doi in dois))

    def wanted(self) -> Iterator[str]:
        return (doi for (doi,) in self._database.execute("SELECT doi FROM wanted"))

    def offer(self, records: Iterable[tuple[str, str]]) -> None:
        """Keep those of dblp's records, each with its DOI's term, whose DOI is one of ours."""
        self._database.executemany(
            "INSERT OR IGNORE INTO found SELECT ?, doi FROM wanted WHERE doi = ?",
            ((record, doi_of(term)) for record, term in records if record[0] == "<"),
        )

    def records(self) -> Iterator[str]:
        return (term for (term,) in self._database.execute("SELECT DISTINCT record FROM found"))

    def is_record(self, term: str) -> bool:
        return self._has("SELECT 1 FROM found WHERE record = ?", term)

    def add(self, statements: Iterable[Statement]) -> None:
        self._database.executemany("INSERT OR IGNORE INTO statement VALUES (?, ?, ?)", statements)

    def find_neighbours(self) -> Iterator[str]:
        """What the records that were added point to."""
        self._database.execute(
            "INSERT OR IGNORE INTO neighbour SELECT o FROM statement "
            f"WHERE p IN ({', '.join('?' * len(NEIGHBOUR_LINKS))})",
            NEIGHBOUR_LINKS,
        )
        return (term for (term,) in self._database.execute("SELECT term FROM neighbour"))

    def is_neighbour(self, term: str) -> bool:
        return self._has("SELECT 1 FROM neighbour WHERE term = ?", term)

    def _has(self, query: str, term: str) -> bool:
        return self._database.execute(query, (term,)).fetchone() is not None

    def finish(self) -> None:
        # A record with two of our DOIs names one of the works, or it would be described twice.
        self._database.executescript(
            """
            CREATE TABLE record AS SELECT record, min(doi) AS doi FROM found GROUP BY record;
            CREATE INDEX by_doi ON record (doi);
            """
        )
        self._database.commit()

    def close(self) -> None:
        self._database.close()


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
