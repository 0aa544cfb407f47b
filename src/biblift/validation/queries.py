"""The SPARQL queries in shapes: parsed once, kept off the network, and tested for locality."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from rdflib import BNode, URIRef, Variable
from rdflib.paths import SequencePath
from rdflib.plugins.sparql import prepareQuery
from rdflib.plugins.sparql.parserutils import CompValue
from rdflib.plugins.sparql.sparql import Query

from biblift.rdf.terms import key_of
from biblift.validation.locality import Known, known_after

_Scope = dict[Any, Known]
_FORBIDDEN = {"ServiceGraphPattern": "SERVICE", "DatasetClause": "FROM"}
_NEGATIONS = ("LeftJoin", "Builtin_EXISTS", "Builtin_NOTEXISTS")
_NO_FETCHING = "uses {}, but shapes may not fetch data"


class QueryError(Exception):
    """Completes the sentence "The query …"."""


class _BeyondError(Exception):
    """The query looks outside the description."""


@lru_cache(maxsize=256)
def parsed(text: str) -> Query:
    """A QueryError if the query is wrong or would fetch anything."""
    try:
        query = prepareQuery(text)
    except Exception as error:  # rdflib raises a bare Exception for an undeclared prefix.
        # It also fails on a SERVICE that follows a "#" in its line.
        if re.search(r"(?i)[\s{.]SERVICE[\s<]", text):
            raise QueryError(_NO_FETCHING.format("SERVICE")) from error
        raise QueryError(f"is not valid SPARQL: {error}") from error
    for node in _nodes(query.algebra):
        if node.name in _FORBIDDEN:
            raise QueryError(_NO_FETCHING.format(_FORBIDDEN[node.name]))
    return query


def is_local(query: Query) -> bool:
    """Whether every triple pattern starts from $this or from a node that $this owns."""
    try:
        _scope_after(query.algebra, {Variable("this"): Known.ALL})
    except _BeyondError:
        return False
    return True


def _children(value: Any) -> Iterator[CompValue]:
    if isinstance(value, CompValue):
        # rdflib keeps the translated pattern of an EXISTS in an attribute that hides the item.
        value = [getattr(value, key) for key in value]
    for item in value if isinstance(value, list) else ():
        if isinstance(item, CompValue):
            yield item
        else:
            yield from _children(item)


def _nodes(node: CompValue) -> Iterator[CompValue]:
    yield node
    for child in _children(node):
        yield from _nodes(child)


def _scope_after(node: CompValue, scope: _Scope) -> _Scope:
    """What is known about the variables that the pattern certainly binds."""
    if node.name == "BGP":
        return _after_triples(list(node.triples), dict(scope))
    if node.name in ("Graph", "TriplesBlock"):
        raise _BeyondError
    if node.name == "Join":
        joined = _scope_after(node.p1, scope)
        if any(each.name in _NEGATIONS for each in _nodes(node.p2)):
            # A group is evaluated alone, so what it finds absent is not narrowed by the other.
            return joined | _scope_after(node.p2, scope)
        return _scope_after(node.p2, joined)
    if node.name == "Project":
        _scope_after(node.p, {Variable("this"): Known.ALL})
        return scope
    main = {"Union": None, "LeftJoin": node.p1}.get(node.name, node.p)
    if main is not None:
        scope = _scope_after(main, scope)
    for child in _children(node):
        if child is not main:
            _scope_after(child, scope)
    return scope


def _after_triples(triples: list[Any], scope: _Scope) -> _Scope:
    while triples:
        ready = [triple for triple in triples if _step(triple, scope) is not Known.BEYOND]
        if not ready:
            raise _BeyondError
        for triple in ready:
            triples.remove(triple)
            if isinstance(triple[2], Variable | BNode):
                scope[triple[2]] = max(_step(triple, scope), scope.get(triple[2], Known.TERM))
    return scope


def _step(triple: Any, scope: _Scope) -> Known:
    subject, predicate, _ = triple
    known = scope.get(subject, Known.TERM)
    if isinstance(predicate, Variable):
        return Known.TERM if known is Known.ALL else Known.BEYOND
    for step in predicate.args if isinstance(predicate, SequencePath) else [predicate]:
        known = known_after(key_of(str(step)), known) if isinstance(step, URIRef) else Known.BEYOND
    return known
