"""Notes on a query that is meant for our graph: common mistakes, and why its answer is empty.

A site's visitors read these too, so none names a flag.
"""

import re
from collections.abc import Iterator
from functools import cache

from pyoxigraph import Literal, NamedNode, RdfFormat, Store, parse

from biblift.errors import did_you_mean
from biblift.files import ONTOLOGY
from biblift.querying import names
from biblift.querying.tokens import tokens
from biblift.rdf.terms import PREFIXES

_OPEN_CITATIONS = ("omid", "Citation", "hasCitedEntity", "hasCitingEntity")
_DBLP = PREFIXES["dblp"]
_DBLP_TERM = re.compile(rf"dblp:(\w+)|<{re.escape(_DBLP)}(\w+)>")
_IN_DBLP = '"https://dblp.org/rec/"'


def respelt(text: str, graph: Store) -> tuple[str, list[str]]:
    """A bound query with its parameters' names as the graph spells them, and a note on each."""
    notes = []
    for unknown in reversed(list(names.unknown_values(text, graph))):
        if found := [str(Literal(name)) for name in names.spellings(unknown, graph)]:
            text = f"{text[: unknown.start]}{' '.join(found)}{text[unknown.end :]}"
            notes.append(f"{unknown.parameter} {unknown.term} was read as {' and '.join(found)}")
    return text, list(dict.fromkeys(reversed(notes)))


def notes_on(text: str, graph: Store | None, *, empty: bool) -> list[str]:
    """What a user should know about an answer. `graph` is None for a remote endpoint."""
    notes = hints(text)
    if graph is not None and _IN_DBLP in text and not _is_linked(graph):
        notes.append("no publication of this graph is linked to dblp, so none counts as found")
    if not empty:
        return notes
    unknown = list(dict.fromkeys(_unknown_values(text, graph))) if graph is not None else []
    absent = [term for term in _dblp_terms(text) if graph is None or not _occurs(term, graph)]
    notes += unknown
    notes += [
        f"dblp:{term} is not in dblp's schema{did_you_mean(term, _schema())}"
        for term in absent
        if term not in _schema()
    ]
    if not notes and graph is not None:
        notes += [f"no statement of this graph has dblp:{term}" for term in absent]
    return notes


def hints(text: str) -> list[str]:
    """What is probably wrong with a query, whatever its answer.

    >>> hints("SELECT ?titel { ?p dblp:title ?title }")
    ['nothing in the query gives ?titel a value; did you mean "?title"?']
    """
    local_names = (re.split("[:#/]", token[0].rstrip(">"))[-1] for token in tokens(text))
    found = []
    if any(name in _OPEN_CITATIONS for name in local_names):
        found.append("citations here are `?citing cito:cites ?cited`, without OpenCitations' ids")
    used, bound = _variables(text)
    return found + [
        f"nothing in the query gives {variable} a value{did_you_mean(variable, bound)}"
        for variable in sorted(used - bound)
    ]


def _variables(text: str) -> tuple[set[str], set[str]]:
    """All variables, and those that stand in a pattern, in VALUES or after AS."""
    used, bound = set(), set()
    brackets: list[str] = []
    previous = ""
    for token in tokens(text):
        word = token[0].upper()
        if word in ("{", "("):
            brackets.append("{" if previous == "VALUES" else word)
        elif word in ("}", ")"):
            del brackets[-1:]
        elif token.lastgroup == "variable":
            used.add(variable := f"?{token[0][1:]}")
            if previous in ("AS", "VALUES") or brackets[-1:] == ["{"]:
                bound.add(variable)
        previous = word
    return used, bound


def _unknown_values(text: str, graph: Store) -> Iterator[str]:
    for unknown in names.unknown_values(text, graph):
        like = ", ".join(str(Literal(name)) for name in names.suggestions(unknown, graph))
        hint = f"; did you mean {like}?" if like else ""
        yield f"the graph has no {unknown.kind} {unknown.term}{hint}"


def _dblp_terms(text: str) -> list[str]:
    matches = (_DBLP_TERM.fullmatch(token[0]) for token in tokens(text))
    return list(dict.fromkeys(match[1] or match[2] for match in matches if match))


@cache
def _schema() -> frozenset[str]:
    subjects = (
        triple.subject for triple in parse(path=ONTOLOGY / "dblp.ttl", format=RdfFormat.TURTLE)
    )
    return frozenset(
        each.value.removeprefix(_DBLP) for each in subjects if isinstance(each, NamedNode)
    )


def _occurs(term: str, graph: Store) -> bool:
    pattern = f"{{ ?s <{_DBLP}{term}> ?o }} UNION {{ ?s ?p <{_DBLP}{term}> }}"
    try:
        return bool(graph.query(f"ASK {{ {pattern} }}"))
    except SyntaxError:
        return False


def _is_linked(graph: Store) -> bool:
    pattern = f"?p dblp:title [] ; owl:sameAs? ?same FILTER STRSTARTS(STR(?same), {_IN_DBLP})"
    return bool(graph.query(f"ASK {{ {pattern} }}", prefixes=PREFIXES))
