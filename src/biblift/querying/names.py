"""The names that a query's parameters give, beside those that the graph has."""

import re
from collections.abc import Iterator
from heapq import nsmallest
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode, QuerySolutions, RdfFormat, Store, parse
from rapidfuzz import fuzz

from biblift.querying.preparing import KINDS, declared, slots_of
from biblift.querying.tokens import tokens
from biblift.rdf.terms import PREFIXES
from biblift.spelling import fold

_NAMED_BY = {
    "person": "dblp:creatorName",
    "venue": "dblp:publishedIn|dblp:streamTitle",
    "organisation": "schema:name|dblp:institutionName",
}
_WORD = re.compile(r"[^\W_]+")
_MOST_SUGGESTIONS = 5
_LEAST_LIKENESS = 80


class Unknown(NamedTuple):
    """A parameter's value that no statement has, and where it stands in the query."""

    parameter: str
    kind: str
    term: NamedNode | Literal
    start: int
    end: int


def unknown_values(text: str, graph: Store) -> Iterator[Unknown]:
    """Of the people, works, venues and organisations that the parameters name."""
    kinds = {
        name: kind
        for name, parameter in declared(text).items()
        for kind in (*_NAMED_BY, "work")
        if parameter.kind is KINDS[kind]
    }
    for name, start, end in slots_of(text):
        for token in tokens(text[start:end]) if name in kinds else ():
            term = _term(token[0])
            if term is not None and term.value and not _is_known(term, kinds[name], graph):
                yield Unknown(name, kinds[name], term, start + token.start(), start + token.end())


def _term(token: str) -> NamedNode | Literal | None:
    try:
        (triple,) = parse(f"<urn:s> <urn:p> {token} .", RdfFormat.N_TRIPLES)
    except (SyntaxError, ValueError):
        return None
    return triple.object if isinstance(triple.object, NamedNode | Literal) else None


def _is_known(term: NamedNode | Literal, kind: str, graph: Store) -> bool:
    if isinstance(term, Literal) and kind in _NAMED_BY:
        pattern = f"?s {_NAMED_BY[kind]} {term}"
    else:
        pattern = f"{{ ?s ?p {term} }} UNION {{ {term} ?p ?o }}"
    return bool(graph.query(f"ASK {{ {pattern} }}", prefixes=PREFIXES))


def spellings(unknown: Unknown, graph: Store) -> list[str]:
    """The graph's names that differ from a value only in case, accents and punctuation."""
    words = _words(unknown.term.value)
    return sorted(name for name in _names(unknown, graph) if words and _words(name) == words)


def suggestions(unknown: Unknown, graph: Store) -> list[str]:
    """The graph's names that hold a value's words or their beginnings, then those like it."""
    words = _words(unknown.term.value)

    def ranked() -> Iterator[tuple[bool, float, str]]:
        for name in _names(unknown, graph):
            theirs = _words(name)
            holds = all(any(each.startswith(word) for each in theirs) for word in words)
            likeness = fuzz.token_sort_ratio(" ".join(words), " ".join(theirs))
            if holds or likeness >= _LEAST_LIKENESS:
                yield not holds, -likeness, name

    return [name for *_, name in nsmallest(_MOST_SUGGESTIONS, ranked())] if words else []


def _names(unknown: Unknown, graph: Store) -> Iterator[str]:
    if isinstance(unknown.term, Literal) and unknown.kind in _NAMED_BY:
        pattern = f"?s {_NAMED_BY[unknown.kind]} ?name FILTER isLiteral(?name)"
        rows = graph.query(f"SELECT DISTINCT ?name {{ {pattern} }}", prefixes=PREFIXES)
        assert isinstance(rows, QuerySolutions)
        yield from (row[0].value for row in rows)


def _words(name: str) -> list[str]:
    return _WORD.findall(fold(name))
