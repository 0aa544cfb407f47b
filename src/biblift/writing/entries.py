"""A work as a reference list shows it, read from the graph's statements."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from typing import NamedTuple
from urllib.parse import unquote

from biblift.mapping.functions.creators import is_family_first
from biblift.rdf.terms import PREFIXES

Statements = dict[str, list[str]]
"""A predicate's key -> its texts and bare IRIs, sorted."""
Lookup = Callable[[str], Statements]
"""Gives the statements about a bare IRI."""

READ = (
    *("rdf:type", "dblp:bibtexType", "dblp:title", "dblp:doi", "dblp:primaryDocumentPage"),
    *("dblp:yearOfPublication", "dblp:monthOfPublication", "dblp:pagination", "dblp:editedBy"),
    *("dblp:publishedIn", "dblp:publishedInJournalVolume", "dblp:publishedInJournalVolumeIssue"),
    *("dblp:publishedInStream", "dblp:primaryStreamTitle", "dblp:issn", "dblp:isbn"),
    *("dblp:publishedAsPartOf", "dblp:publishedInSeries", "dblp:publishedInSeriesVolume"),
    *("dblp:publishedBy", "dblp:thesisAcceptedBySchool", "schema:abstract"),
    *("schema:bookEdition", "schema:reportNumber", "schema:inLanguage"),
    *("dblp:hasSignature", "dblp:signatureOrdinal", "dblp:signatureDblpName"),
    *("dblp:signatureCreator", "schema:familyName"),
)
"""The predicates that an entry is made of."""

_DBLP = PREFIXES["dblp"]
_KINDS = ("Article", "Inproceedings", "Incollection", "Book", "Editorship", "Reference", "Data")
_BY_BIBTEX_TYPE = {"phdthesis": "Thesis", "mastersthesis": "Thesis", "techreport": "Report"}
_DBLP_RECORDS = "https://dblp.org/rec/"
_NOT_IN_KEY = re.compile(r"[^A-Za-z0-9./:_-]+")
# The number is how dblp tells namesakes apart.
_NAME = re.compile(r"(.*?)(?:,? (Jr\.?|Sr\.?|II|III|IV))?(?: [0-9]{4})?")
_ADDED_STOP = re.compile(r"(?<![.?!])(?<!\.[A-Za-z])(?<! et al)(?<! etc)\.$")
_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


class Name(NamedTuple):
    """A group has its whole name as `family`."""

    family: str
    given: str = ""
    suffix: str = ""
    is_group: bool = False

    def __str__(self) -> str:
        if is_family_first(name := f"{self.family} {self.given}"):
            return name
        return " ".join(filter(None, (self.given, self.family, self.suffix)))


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """What is not known is empty. No text has a line break."""

    iri: str
    key: str
    kind: str
    """The dblp class, such as "Informal"; or "Thesis", "Report" or "WebPage"."""
    bibtex_type: str
    title: str
    authors: list[Name]
    editors: list[Name]
    """Of the work, or of the volume that it is part of."""
    year: str
    month: str
    venue: str
    """The short name."""
    container: str
    """The full title of the journal, repository, volume or website."""
    series: str
    volume: str
    issue: str
    number: str
    """Of a report."""
    edition: str
    pages: str
    publisher: str
    isbns: list[str]
    issns: list[str]
    doi: str
    url: str
    abstract: str
    language: str

    @property
    def is_part(self) -> bool:
        return self.bibtex_type in ("inproceedings", "incollection")

    @property
    def page_range(self) -> tuple[str, str]:
        first, _, last = self.pages.partition("-")
        return (first, last) if first and last and "-" not in last else (self.pages, "")


def entry_of(iri: str, lookup: Lookup, base: str) -> Entry | None:
    """The entry of a publication; None for anything else, such as a work that is only cited."""
    work = lookup(iri)
    if "dblp:title" not in work:
        return None
    whole = _linked(work, "dblp:publishedAsPartOf", lookup)
    stream = _linked(work, "dblp:publishedInStream", lookup)
    bibtex_type = _one(work, "dblp:bibtexType").rpartition("#")[2].lower() or "misc"
    book = whole or work
    # The stream of a book is its series, and so is that of a part whose book is unknown.
    is_volume = bibtex_type in ("book", "proceedings", "phdthesis", "mastersthesis")
    stands_alone = is_volume or "dblp:publishedInSeries" in work
    creators, edited = _creators(work, lookup), "dblp:editedBy" in work
    volume_editors = _creators(whole, lookup) if "dblp:editedBy" in whole else []
    container = _title(whole) or _one(stream, "dblp:primaryStreamTitle")
    doi = _one(work, "dblp:doi")
    return Entry(
        iri=iri,
        key=citation_key(iri, base),
        kind=_kind(work, bibtex_type),
        bibtex_type=bibtex_type,
        title=_title(work),
        authors=[] if edited else creators,
        editors=creators if edited else volume_editors,
        year=_one(work, "dblp:yearOfPublication"),
        month=_one(work, "dblp:monthOfPublication").strip("-"),
        venue=_one(work, "dblp:publishedIn"),
        container="" if stands_alone and not whole else container or _one(work, "dblp:publishedIn"),
        series=_one(book, "dblp:publishedInSeries"),
        volume=_one(work, "dblp:publishedInJournalVolume")
        or _one(book, "dblp:publishedInSeriesVolume"),
        issue=_one(work, "dblp:publishedInJournalVolumeIssue"),
        number=_one(work, "schema:reportNumber"),
        edition=_one(work, "schema:bookEdition"),
        pages=_one(work, "dblp:pagination"),
        publisher=_one(work, "dblp:thesisAcceptedBySchool") or _one(book, "dblp:publishedBy"),
        isbns=[each.rpartition(":")[2] for each in book.get("dblp:isbn", ())],
        issns=[each.rpartition(":")[2] for each in stream.get("dblp:issn", ())],
        doi=_BLANKS.sub(" ", unquote(doi.partition("doi.org/")[2])),
        url=_one(work, "dblp:primaryDocumentPage") or doi,
        abstract=_one(work, "schema:abstract"),
        language=_one(work, "schema:inLanguage"),
    )


def citation_key(iri: str, base: str) -> str:
    """The end of the IRI, as in dblp, so a work has one key in every list.

    BibTeX ignores a key's case and cannot take every character. Where that could make two keys
    equal, a digest keeps them apart.

    >>> citation_key("urn:x:rec/doi/10.5555/a", "urn:x:")
    'doi/10.5555/a'
    >>> citation_key("https://dblp.org/rec/conf/kdd/Li20", "urn:x:")
    'DBLP:conf/kdd/Li20'
    >>> citation_key("urn:x:rec/doi/10.5555/a(1)", "urn:x:").partition("+")[0]
    'doi/10.5555/a-1-'
    """
    in_dblp = iri.startswith(_DBLP_RECORDS)
    path = f"DBLP:{iri.removeprefix(_DBLP_RECORDS)}" if in_dblp else iri.removeprefix(f"{base}rec/")
    key = _NOT_IN_KEY.sub("-", path)
    if key == path and (in_dblp or key == key.lower()):
        return key
    return f"{key}+{sha256(path.encode()).hexdigest()[:8]}"


def split_name(name: str, family: str = "") -> Name:
    """Unless the family name is known, it is the last word with any particles, as in BibTeX.

    >>> split_name("Ada van der Berg Jr.")[:3], split_name("Ada Ruiz Paz 0002", "Ruiz Paz")[:2]
    (('van der Berg', 'Ada', 'Jr.'), ('Ruiz Paz', 'Ada'))
    """
    match = _NAME.fullmatch(name)
    assert match
    plain, suffix = match[1], match[2] or ""
    before, found, after = f" {plain} ".rpartition(f" {family} ")
    if family and found:
        return Name(family, f"{before} {after}".strip(), suffix)
    if is_family_first(plain):  # Sources write these in either order, so none is guessed.
        return Name(plain)
    words = plain.split(" ")
    particles = (place for place, word in enumerate(words) if place and word.islower())
    start = next(particles, len(words) - 1)
    return Name(" ".join(words[start:]), " ".join(words[:start]), suffix)


def _one(statements: Statements, key: str) -> str:
    return _BLANKS.sub(" ", statements[key][0]).strip() if key in statements else ""


def _linked(statements: Statements, key: str, lookup: Lookup) -> Statements:
    return lookup(statements[key][0]) if key in statements else {}


def _title(work: Statements) -> str:
    return _ADDED_STOP.sub("", _one(work, "dblp:title"))


def _kind(work: Statements, bibtex_type: str) -> str:
    if bibtex_type in _BY_BIBTEX_TYPE:
        return _BY_BIBTEX_TYPE[bibtex_type]
    types = work.get("rdf:type", ())
    if bibtex_type == "misc" and f"{_DBLP}Informal" in types:
        return "WebPage"
    if f"{_DBLP}Withdrawn" in types and bibtex_type.title() in _KINDS:
        return bibtex_type.title()
    return next((kind for kind in _KINDS if _DBLP + kind in types), "Informal")


def _creators(work: Statements, lookup: Lookup) -> list[Name]:
    signatures = [lookup(iri) for iri in work.get("dblp:hasSignature", ())]
    signatures.sort(key=lambda each: _one(each, "dblp:signatureOrdinal").zfill(9))
    names = []
    for signature in signatures:
        name = _one(signature, "dblp:signatureDblpName")
        creator = _linked(signature, "dblp:signatureCreator", lookup)
        if f"{_DBLP}Group" in creator.get("rdf:type", ()):
            names.append(Name(name, is_group=True))
        elif name:
            names.append(split_name(name, _one(signature, "schema:familyName")))
    return names
