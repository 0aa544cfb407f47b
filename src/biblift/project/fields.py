"""A work's description as a librarian reads it: each field once, and nothing that is derived."""

import re
from functools import lru_cache
from urllib.parse import unquote

from msgspec import Struct

from biblift.rdf.terms import Description, Node, text_of

Value = str | list[str]
Fields = dict[str, Value]

TITLE, DOI, REFERENCES, PERSON = "title", "DOI", "references", "person"

_WORDS = {
    "dblp:yearOfPublication": "year",
    "dblp:monthOfPublication": "month",
    "dblp:publishedIn": "venue",
    "dblp:publishedInStream": "stream",
    "dblp:publishedAsPartOf": "part of",
    "dblp:publishedInJournalVolume": "volume",
    "dblp:publishedInJournalVolumeIssue": "issue",
    "dblp:publishedInSeries": "series",
    "dblp:publishedInSeriesVolume": "volume of the series",
    "dblp:pagination": "pages",
    "dblp:publishedBy": "publisher",
    "dblp:primaryDocumentPage": "link",
    "dblp:doi": DOI,
    "dblp:isbn": "ISBN",
    "cito:cites": REFERENCES,
    "dct:isVersionOf": "published as",
    "datacite:hasIdentifier": "identifiers",
    "schema:about": "topics",
    "schema:inLanguage": "language",
    "schema:interactionStatistic": "counts",
    "dblp:signatureCreator": PERSON,
    "dblp:signatureOrcid": "ORCID iD",
    "dblp:signatureInstitution": "institution",
    "schema:roleName": "role",
}
_DERIVED = frozenset(
    {
        *("rdf:type", "rdfs:label", "owl:sameAs", "prov:wasDerivedFrom", "dblp:bibtexType"),
        *("dblp:numberOfCreators", "dblp:authoredBy", "dblp:editedBy", "dblp:createdBy"),
        *("dblp:publishedInBook", "dblp:publishedInJournal", "dblp:listedOnTocPage"),
        *("dblp:documentPage", "dblp:hasSignature", "dblp:signatureOrdinal"),
        *("dblp:signatureDblpName", "dblp:signaturePublication"),
    }
)
_RESOLVER = "<https://doi.org/"


class Worded(Struct):
    fields: Fields
    creators: dict[str, Fields]
    """What each one's signature says, by name."""

    @property
    def title(self) -> str:
        return next(iter(as_list(self.fields.get(TITLE))), "")


def in_words(description: Description, base: str) -> Worded:
    """IRIs under the base lose it, and those of DOIs are the DOIs."""
    own, by_doi = f"<{base}", f"<{base}rec/doi/"

    def text(term: str) -> str:
        if term[0] != "<":
            return text_of(term)
        if term.startswith(_RESOLVER):
            return unquote(term[len(_RESOLVER) : -1]).lower()
        if term in description:
            return _of_own_node(description[term])
        if term.startswith(by_doi):
            return unquote(term[len(by_doi) : -1])
        return term[len(own) if term.startswith(own) else 1 : -1]

    def fields_of(node: Node) -> Fields:
        return {
            _word(key): text(terms[0]) if len(terms) == 1 else sorted(map(text, terms))
            for key, terms in node.items()
            if key not in _DERIVED
        }

    node = next(iter(description.values()))
    kinds = [each for each in map(_local_name, node["rdf:type"]) if each != "Publication"]
    fields = {"type": ", ".join(sorted(kinds)), **fields_of(node)}
    _drop_repetitions(fields)
    names: list[str] = []
    creators: dict[str, Fields] = {}
    for signature in filter(None, map(description.get, node.get("dblp:hasSignature", ()))):
        names.append(name := text_of(signature["dblp:signatureDblpName"][0]))
        creators[f"{name} ({len(names)})" if name in creators else name] = fields_of(signature)
    if names:
        fields["editors" if "dblp:editedBy" in node else "authors"] = names
    return Worded(fields, creators)


def as_list(value: Value | None) -> list[str]:
    return [value] if isinstance(value, str) else value or []


def _drop_repetitions(fields: Fields) -> None:
    if fields.get("link") == fields.get(DOI):
        fields.pop("link", None)
    if fields.get("year of event") == fields.get("year"):
        fields.pop("year of event", None)
    if others := [x for x in as_list(fields.pop("identifiers", None)) if not x.startswith("doi ")]:
        fields["identifiers"] = others


def _of_own_node(node: Node) -> str:
    """Such as "pmid 123", or "citations 11"."""
    terms = (term for key, terms in node.items() if key != "rdf:type" for term in terms)
    return " ".join(_local_name(each) if each[0] == "<" else text_of(each) for each in terms)


@lru_cache(1024)
def _word(key: str) -> str:
    """
    >>> _word("dblp:pagination"), _word("dblp:yearOfEvent"), _word("<urn:x:shelfMark>")
    ('pages', 'year of event', 'shelf mark')
    """
    return _WORDS.get(key) or re.sub("(?<=[a-z])(?=[A-Z])", " ", _local_name(key)).lower()


@lru_cache(1024)
def _local_name(term: str) -> str:
    return re.split("[#/:]", term.rstrip(">#/"))[-1]
