"""The part of dblp's graph that is about our works, kept on disk."""

import re
import sqlite3
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from biblift.files.database import open_read_only
from biblift.rdf.terms import Node, term_of, text_of
from biblift.tables.lookup import Lookup

_RESOLVER = re.compile(r"https?://(?:dx\.)?doi\.org/", re.IGNORECASE)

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


def without_number(name: str) -> str:
    """A name without the number by which dblp tells namesakes apart.

    >>> without_number("Ada Example 0003")
    'Ada Example'
    """
    plain, _, digits = name.rpartition(" ")
    return plain if plain and len(digits) == 4 and digits.isdecimal() else name


class DblpFiles(NamedTuple):
    harvest: Path
    links: Path | None = None
    """A look-up of `link_entry`s: what was decided beyond the DOIs."""


def link_entry(work: str, term: str, *, takes: bool) -> tuple[str, str]:
    """That a work takes a record, or that it does not although it has its DOI."""
    return (work if takes else f"{work} {term}"), term


class DblpIndex:
    def __init__(self, files: DblpFiles) -> None:
        self._database: sqlite3.Connection = open_read_only(files.harvest)
        self._links = Lookup(files.links, str)

    def records(self, work: str) -> list[str]:
        """The term of the record that a work was linked to, else of those that have its DOI."""
        if linked := self._links.get(work):
            return [linked]
        terms = self._column("SELECT record FROM record WHERE doi = ?", work)
        return [x for x in terms if not self._links.get(link_entry(work, x, takes=False)[0])]

    def candidates(self, work: str) -> list[str]:
        """The terms of the records that the search for a work has found."""
        return self._column("SELECT record FROM candidate WHERE work = ?", work)

    def holder(self, term: str) -> str | None:
        """The one of our DOIs that a record has."""
        return next(iter(self._column("SELECT doi FROM record WHERE record = ?", term)), None)

    def _column(self, query: str, key: str) -> list[str]:
        return sorted(value for (value,) in self._database.execute(query, (key,)))

    def node(self, term: str) -> Node:
        node: Node = {}
        query = "SELECT p, o FROM statement WHERE s = ? ORDER BY p, o"
        for key, value in self._database.execute(query, (term,)):
            node.setdefault(key, []).append(value)
        return node

    def close(self) -> None:
        self._database.close()
        self._links.close()
