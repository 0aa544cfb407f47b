"""Turtle for people: prefixes, and one block per subject."""

import re
from collections.abc import Mapping

from biblift.rdf.terms import XSD, Description, term_of
from biblift.writing.spelling import Spellings, prefixed

_INTEGER = re.compile(rf'"(0|-?[1-9][0-9]*)"\^\^<{re.escape(XSD)}integer>')

# The objects of these are terms of a vocabulary, so they have prefixed names.
_VOCABULARY_KEYS = frozenset({"rdf:type", "dblp:bibtexType", "datacite:usesIdentifierScheme"})


class Turtle:
    separator = foot = ""

    def __init__(self, prefixes: Mapping[str, str]) -> None:
        self.head = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in prefixes.items())
        self._prefixes = prefixes
        self._predicates = Spellings(self._predicate)
        self._short = Spellings(self._shorten)

    def block(self, description: Description) -> str:
        predicates, short = self._predicates, self._short
        parts: list[str] = []
        for subject, node in description.items():
            parts += "\n", subject
            for key, terms in node.items():
                if key in _VOCABULARY_KEYS:
                    objects = ", ".join(map(short.__getitem__, terms))
                elif len(terms) == 1:
                    objects = terms[0]
                    if objects[0] == '"' and objects[-1] == ">":
                        objects = short[objects]
                else:
                    objects = ",\n        ".join(terms)
                parts += predicates[key], objects, " ;"
            parts[-1] = " .\n"
        return "".join(parts)

    def _predicate(self, key: str) -> str:
        return "\n    a " if key == "rdf:type" else f"\n    {self._shorten(term_of(key))} "

    def _shorten(self, term: str) -> str:
        if term[0] == "<":
            return prefixed(term, self._prefixes) or term
        if number := _INTEGER.fullmatch(term):
            return number[1]
        if term[0] == '"' and term[-1] == ">":
            text, _, datatype = term.rpartition("^^")
            return f"{text}^^{self._shorten(datatype)}"
        return term
