"""Whether a triple looks like one that biblift writes, by its property and its value."""

import re
from collections.abc import Callable, Collection

from biblift.pushing.triples import Line, terms_of
from biblift.rdf.terms import PREFIXES, term_of


def _terms(keys: str) -> set[bytes]:
    return {term_of(key).encode() for key in keys.split()}


INFERENCE = b"inference"
"""Stands in for the property of the comment that says on what evidence a person rests."""

_COMMON = _terms(
    "rdf:type rdfs:comment rdfs:label owl:sameAs dct:isVersionOf dct:license schema:about"
    " schema:abstract schema:affiliation schema:conditionsOfAccess schema:familyName schema:funder"
    " schema:bookEdition schema:genre schema:reportNumber"
    " schema:inLanguage schema:interactionStatistic schema:isAccessibleForFree schema:keywords"
    " schema:name schema:parentOrganization schema:roleName schema:url schema:userInteractionCount"
)
"""Properties that biblift writes, and that anybody else may use too."""
_PARTICULAR = (
    f"<{PREFIXES['dblp']}".encode(),
    INFERENCE,
    *_terms(
        "cito:cites datacite:hasIdentifier datacite:usesIdentifierScheme litre:hasLiteralValue"
        " prov:wasDerivedFrom"
    ),
)
_CLASSES = tuple(f"<{namespace}".encode() for namespace in PREFIXES.values())
_SAME = re.compile(rb"<https?://(?:(?:dx\.)?doi|dblp|orcid|ror)\.org/")
_TYPE, _SAME_AS, _COMMENT = (
    term_of(key).encode() for key in ("rdf:type", "owl:sameAs", "rdfs:comment")
)
# Graphs outlast releases, so a wording stays here when matching no longer uses it.
_ON_EVIDENCE = re.compile(
    rb'\S+pid/\S+ \S+ "(?:Inferred from one|Inferred for \d+|Made of \d+'
    rb"|An identifier or correction gives \d+ of \d+) signature"
)


def property_of(line: Line) -> bytes:
    """Its predicate, or `INFERENCE`: a note on a person is no old value of our comment."""
    predicate = line.split(b" ", 2)[1]
    return INFERENCE if predicate == _COMMENT and _ON_EVIDENCE.match(line) else predicate


def is_written(predicate: bytes) -> bool:
    """Whether a graph from the bundled mappings can have this property."""
    return predicate in _COMMON or predicate.startswith(_PARTICULAR)


class Likeness:
    """To the triples of a project, which has the properties `in_use`."""

    def __init__(self, in_use: Collection[bytes], is_minted: Callable[[bytes], object]) -> None:
        self._in_use, self._is_minted = in_use, is_minted

    def has_our_property(self, line: Line) -> bool:
        return property_of(line) in self._in_use

    def is_like_ours(self, line: Line) -> bool:
        _, predicate, value = terms_of(line)
        if predicate == _TYPE:
            return value.startswith(_CLASSES)
        if predicate == _SAME_AS:
            return bool(self._is_minted(value) or _SAME.match(value))
        if property_of(line) == _COMMENT and _COMMENT not in self._in_use:
            return False
        return not re.search(rb'"@[\w-]+$', value)

    def is_sign_of_a_push(self, line: Line) -> bool:
        subject, predicate, value = terms_of(line)
        if predicate == _SAME_AS and self._is_minted(value):
            # An alias is all that is said about a table of contents, which may have dblp's IRI.
            return bool(self._is_minted(subject)) or subject.startswith(b"<https://dblp.org/db/")
        is_usual = self.has_our_property(line) or property_of(line).startswith(_PARTICULAR)
        return bool(self._is_minted(subject)) and is_usual and self.is_like_ours(line)
