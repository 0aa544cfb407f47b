"""The names that a query gives, beside those that the graph has."""

from collections.abc import Iterator, Sequence
from heapq import nsmallest
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode, Quad, QuerySolutions, Store
from rapidfuzz import fuzz

from biblift.querying.preparing import KINDS, declared, slots_of
from biblift.querying.tokens import Term, read_term, tokens
from biblift.rdf.nodes import named
from biblift.rdf.terms import PREFIXES
from biblift.spelling import folded_words

_NAMED_BY = {
    "person": ("dblp:creatorName",),
    "venue": ("dblp:publishedIn", "dblp:streamTitle"),
    "organisation": ("schema:name", "dblp:institutionName"),
}
_CLASSES = {
    "dblp:Creator": "person",
    "dblp:Publication": "work",
    "dblp:Stream": "venue",
    "dblp:Institution": "organisation",
    "schema:Organization": "organisation",
}
NAME_KEYS = {
    *(key for keys in _NAMED_BY.values() for key in keys),
    *("dblp:title", "dblp:primaryCreatorName", "dblp:primaryInstitutionName"),
}
_MOST_SUGGESTIONS = 5
_LEAST_LIKENESS = 80


class _Given(NamedTuple):
    """A parameter's value, and where it stands in the query."""

    parameter: str
    kind: str
    term: Term
    start: int
    end: int


def respelt(text: str, graph: Store) -> tuple[str, list[str]]:
    """A bound query with its parameters' names as the graph spells them, and a note on each."""
    notes = []
    for given in reversed(list(_given(text))):
        if not _is_known(given, graph) and (words := folded_words(given.term.value)):
            known = _names(given.term, _NAMED_BY.get(given.kind, ()), graph)
            if found := sorted(str(Literal(n)) for n in known if folded_words(n) == words):
                text = f"{text[: given.start]}{' '.join(found)}{text[given.end :]}"
                notes.append(f"{given.parameter} {given.term} was read as {' and '.join(found)}")
    return text, list(dict.fromkeys(reversed(notes)))


def unknown_notes(text: str, graph: Store) -> Iterator[str]:
    """On each parameter's value that names nothing in the graph, or a thing of another kind."""
    for given in _given(text):
        if not _is_known(given, graph):
            meant = _suggestions(given.term, _NAMED_BY.get(given.kind, ()), graph)
            yield f"the graph has no {given.kind} {given.term}{offer(meant)}"
        elif isinstance(given.term, NamedNode):
            kinds = {
                kind
                for key, kind in _CLASSES.items()
                if Quad(given.term, named("rdf:type"), named(key)) in graph
            }
            if kinds and given.kind not in kinds:
                yield f"the {min(kinds)} {given.term} is no {given.kind}"


def like(term: Term, key: str, graph: Store) -> list[str]:
    """The values of a property that a name or title may have been meant for."""
    return _suggestions(term, [key] if key in NAME_KEYS else [], graph)


def offer(meant: Sequence[str]) -> str:
    """The end of a note that suggests some terms."""
    return f"; did you mean {', '.join(meant)}?" if meant else ""


def occurs(term: Term, graph: Store) -> bool:
    """Whether any statement has it."""
    found = [graph.quads_for_pattern(None, None, term)]
    if isinstance(term, NamedNode):
        found.append(graph.quads_for_pattern(term, None, None))
        found.append(graph.quads_for_pattern(None, term, None))
    return any(next(quads, None) is not None for quads in found)


def _given(text: str) -> Iterator[_Given]:
    """The people, works, venues and organisations that the parameters name."""
    kinds = {
        name: kind
        for name, parameter in declared(text).items()
        for kind in _CLASSES.values()
        if parameter.kind is KINDS[kind]
    }
    for name, start, end in slots_of(text):
        for token in tokens(text[start:end]) if name in kinds else ():
            if (term := read_term(token[0])) is not None and term.value:
                yield _Given(name, kinds[name], term, start + token.start(), start + token.end())


def _is_known(given: _Given, graph: Store) -> bool:
    if isinstance(given.term, Literal) and given.kind in _NAMED_BY:
        pattern = f"?s {'|'.join(_NAMED_BY[given.kind])} {given.term}"
        return bool(graph.query(f"ASK {{ {pattern} }}", prefixes=PREFIXES))
    return occurs(given.term, graph)


def _suggestions(term: Term, keys: Sequence[str], graph: Store) -> list[str]:
    """The graph's names that hold a value's words or their beginnings, then those like it."""
    words = folded_words(term.value)

    def ranked() -> Iterator[tuple[bool, float, str]]:
        for name in _names(term, keys, graph):
            theirs = folded_words(name)
            holds = all(any(each.startswith(word) for each in theirs) for word in words)
            likeness = fuzz.token_sort_ratio(" ".join(words), " ".join(theirs))
            if holds or likeness >= _LEAST_LIKENESS:
                yield not holds, -likeness, name

    best = nsmallest(_MOST_SUGGESTIONS, ranked()) if words else []
    return [str(Literal(name)) for *_, name in best]


def _names(term: Term, keys: Sequence[str], graph: Store) -> Iterator[str]:
    if isinstance(term, Literal) and keys:
        pattern = f"?s {'|'.join(keys)} ?name FILTER isLiteral(?name)"
        rows = graph.query(f"SELECT DISTINCT ?name {{ {pattern} }}", prefixes=PREFIXES)
        assert isinstance(rows, QuerySolutions)
        yield from (row[0].value for row in rows)
