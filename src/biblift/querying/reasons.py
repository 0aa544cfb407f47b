"""Why an answer is empty: the terms of a query that the graph lacks, and what it has instead.

Each reason is looked up in the graph before it is given.
"""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cached_property
from itertools import islice
from urllib.parse import unquote

from pyoxigraph import BlankNode, Literal, NamedNode, Store, Triple

from biblift.errors import did_you_mean
from biblift.mapping.vocabulary import local_name
from biblift.ontology import schema_keys
from biblift.querying import names
from biblift.querying.outline import Node, outline
from biblift.querying.preparing import KINDS, declared, slots_of
from biblift.querying.tokens import Term, Token, prologue_of, read_term, tokens
from biblift.rdf.nodes import named
from biblift.rdf.terms import XSD, key_of

_OPEN_CITATIONS = ("dblp:omid", "cito:Citation", "cito:hasCitedEntity", "cito:hasCitingEntity")
_NOT_NEEDED_AFTER = ("OPTIONAL", "MINUS", "EXISTS", "CONSTRUCT", "SERVICE", "VALUES")
_DOI = re.compile(r"10\.[0-9]{4,}/\S+")
_YEAR = re.compile("[0-9]{1,4}")
_MOST_TERMS = 200
_MOST_REASONS = 5
_SAMPLED_STATEMENTS = 20_000


def foreign_terms(text: str, base: str, graph: Store | None) -> Iterator[str]:
    """A query's terms that are misspelt, or that only dblp's own graph has."""
    prologue = prologue_of(text)
    written = dict.fromkeys(
        token[0] for token in tokens(text, len(prologue)) if token.lastgroup in ("name", "iri")
    )
    for source in islice(written, _MOST_TERMS):
        if isinstance(term := read_term(source, prologue, base), NamedNode):
            key = key_of(term.value)
            if graph is not None and names.occurs(term, graph):
                continue  # A graph may have terms that our copy of the schema lacks.
            if key in _OPEN_CITATIONS and graph is not None:
                yield "citations here are `?citing cito:cites ?cited`, without OpenCitations' ids"
            elif key.startswith("dblp:") and key not in schema_keys():
                yield f"{key} is not in dblp's schema{did_you_mean(key, schema_keys())}"


def reasons(text: str, base: str, graph: Store) -> list[str]:
    """What a query asks for in vain."""
    found = [*islice(names.unknown_notes(text, graph), _MOST_REASONS)]
    return [*dict.fromkeys(found or _Inquiry(text, base, graph).notes())][:_MOST_REASONS]


class _Inquiry:
    def __init__(self, text: str, base: str, graph: Store) -> None:
        self._text, self._base, self._graph = text, base, graph
        self._prologue = prologue_of(text)
        self._needed = {token.start() for token in _needed_iris(text)}

    def notes(self) -> Iterator[str]:
        paired = set()
        for predicate, value in islice(self._pairs(), _MOST_TERMS):
            paired.add(value.start)
            yield from self._on_pair(self._term_at(predicate), self._term_at(value))
        given = [(a, b) for name, a, b in slots_of(self._text) if name in declared(self._text)]
        constants = (
            token
            for token in tokens(self._text, len(self._prologue))
            if token.lastgroup in ("iri", "name", "string")
            and token.start() not in paired
            and not any(start <= token.start() < end for start, end in given)
        )
        for token in islice(constants, _MOST_TERMS):
            if (term := read_term(token[0], self._prologue, self._base)) is not None:
                yield from self._on_term(term, token.start() in self._needed)

    def _term_at(self, node: Node) -> Term | None:
        return read_term(self._text[node.start : node.end], self._prologue, self._base)

    def _pairs(self) -> Iterator[tuple[Node, Node]]:
        """Each needed predicate with the constants that the query wants as its object."""
        calls, bindings = outline(self._text)
        wanted = [(each.target, each.value) for each in bindings if each.value]
        for call in calls:
            if call.name in ("=", "IN"):
                first, *others = call.operands
                wanted += [pair for other in others for pair in ((first, other), (other, first))]
        for target, predicates, _, _ in bindings:
            if len(predicates) == 1 and predicates[0].start in self._needed:
                values = [target] + [
                    value
                    for name, value in wanted
                    if name.kind == target.kind == "variable" and name.variable == target.variable
                ]
                yield from ((predicates[0], v) for v in values if v.kind in ("iri", "literal"))

    def _on_pair(self, predicate: Term | None, value: Term | None) -> Iterator[str]:
        if not isinstance(predicate, NamedNode) or value is None or self._has(predicate, value):
            return
        example = next(self._graph.quads_for_pattern(None, predicate, None), None)
        if example is None or _may_equal_another(value):
            return
        asked = f"{_shown(predicate)} {_shown(value)}"
        meant = [_shown(each) for each in self._spellings(value) if self._has(predicate, each)]
        if isinstance(value, Literal) and isinstance(example.object, NamedNode) and not meant:
            paths = [f"{_shown(predicate)}/{key} {value}" for key in self._names(predicate, value)]
            note = f"{_shown(predicate)} leads to an IRI, not to a text such as {value}"
            yield note + names.offer(paths[:1])
        else:
            meant = meant or names.like(value, key_of(predicate.value), self._graph)
            yield f"no statement of this graph has {asked}{names.offer(meant[:_MOST_REASONS])}"

    def _on_term(self, term: Term, is_needed: bool) -> Iterator[str]:
        doi = _doi_in(term)
        if doi and (works := self._works_with(doi)):
            if term not in works:
                yield f"the graph has {term} as the work {works[0]}, whose dblp:doi is {doi}"
        elif is_needed and isinstance(term, NamedNode) and not names.occurs(term, self._graph):
            meant = "" if _shown(term) in schema_keys() else self._closest(term)
            yield f"no statement of this graph has {_shown(term)}{meant}"

    def _spellings(self, value: Term) -> Iterator[Term]:
        """What else an identifier or a title may be in the graph."""
        if doi := _doi_in(value):
            yield doi
            yield from self._works_with(doi)
        for kind in ("person", "venue", "organisation"):
            if isinstance(iri := KINDS[kind].read(value.value), NamedNode):
                yield iri
        yield Literal(f"{value.value}.")

    def _names(self, predicate: NamedNode, name: Literal) -> Iterator[str]:
        """The properties by which an object of the predicate has this name."""
        for quad in islice(self._graph.quads_for_pattern(None, None, name), _SAMPLED_STATEMENTS):
            key = key_of(quad.predicate.value)
            if key in names.NAME_KEYS and self._has(predicate, quad.subject):
                yield key

    def _works_with(self, doi: NamedNode) -> list[NamedNode]:
        quads = self._graph.quads_for_pattern(None, named("dblp:doi"), doi)
        return [quad.subject for quad in quads if isinstance(quad.subject, NamedNode)]

    def _has(self, predicate: NamedNode, value: Term | BlankNode | Triple) -> bool:
        return next(self._graph.quads_for_pattern(None, predicate, value), None) is not None

    def _closest(self, term: NamedNode) -> str:
        """The property or class with a like name, in whichever namespace."""
        closest = get_close_matches(_local_name(term), self._vocabulary, n=1, cutoff=0.8)
        return names.offer([_shown(self._vocabulary[name]) for name in closest])

    @cached_property
    def _vocabulary(self) -> dict[str, NamedNode]:
        """From a sample of the graph, as reading all of it may take minutes."""
        a = named("rdf:type")
        quads = islice(self._graph, _SAMPLED_STATEMENTS)
        terms = {quad.object if quad.predicate == a else quad.predicate for quad in quads}
        return {_local_name(t): t for t in sorted(terms, key=str) if isinstance(t, NamedNode)}


def _needed_iris(text: str) -> Iterator[Token]:
    """Those without which a pattern has no solution: none that is optional, or one of several."""
    is_needed = [False]  # For each open bracket.
    every = list(tokens(text))
    clause = ""
    for previous, token, following in zip(every, every[1:], every[2:], strict=False):
        if previous[0].upper() in (*_NOT_NEEDED_AFTER, "WHERE"):
            clause = previous[0].upper()
        if token[0] in ("{", "("):
            is_group = token[0] == "{" and clause not in _NOT_NEEDED_AFTER
            is_needed.append(is_group and all(is_needed[1:]))
            clause = clause if token[0] == "(" else ""
        elif token[0] in ("}", ")") and is_needed[1:]:
            is_needed.pop()
        elif token.lastgroup in ("iri", "name") and is_needed[-1]:
            is_one_of_several = previous[0] in ("|", "!") or following[0] in "|?*"
            if not is_one_of_several and previous[0] != "^^" and following[0] != "(":
                yield token


def _may_equal_another(value: Term) -> bool:
    """Numbers and years are compared by their values."""
    if isinstance(value, NamedNode) or value.language:
        return False
    return value.datatype.value != f"{XSD}string" or bool(_YEAR.fullmatch(value.value))


def _doi_in(term: Term) -> NamedNode | None:
    """As the object of dblp:doi."""
    match = _DOI.search(unquote(term.value) if isinstance(term, NamedNode) else term.value)
    doi = KINDS["work"].read(match[0]) if match else None
    return doi if isinstance(doi, NamedNode) else None


def _local_name(term: NamedNode) -> str:
    return local_name(term.value).lower()


def _shown(term: Term) -> str:
    return key_of(term.value) if isinstance(term, NamedNode) else str(term)
