"""pySHACL checks the shapes that are not compiled: those with SPARQL, and recursive ones."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, cast

import rdflib
from pyshacl.errors import ReportableRuntimeError
from pyshacl.graph_abstraction import DataGraph
from pyshacl.helper.sparql_query_helper import SPARQLQueryHelper
from pyshacl.pytypes import SHACLExecutor
from pyshacl.shapes_graph import ShapesGraph
from pyshacl.target import apply_target_types, gather_target_types

from biblift.rdf.terms import term_of, text_of
from biblift.validation import queries
from biblift.validation.findings import SEVERITIES, SH, Finding
from biblift.validation.messages import preferred_message
from biblift.validation.model import Shape
from biblift.validation.paths import as_sparql, read_path
from biblift.validation.peer_graphs import (
    SHAPES_VARIABLE,
    Queried,
    Triple,
    filled,
    quietly,
    to_node,
    to_term,
)
from biblift.validation.reach import OWNED, TYPED
from biblift.validation.shape_graph import ShapeGraph, sh
from biblift.validation.view import INVERSE, View

_DEEPEST = 60
_PATH_VARIABLE = re.compile(r"[$?]PATH\b")
_SLOT = re.compile(r"\{[?$](this|path|value)\}")
_LOG = logging.Logger(__name__, logging.CRITICAL)


class Delegate:
    def __init__(self, graph: ShapeGraph) -> None:
        self._graph = graph
        self._executor = SHACLExecutor(max_validation_depth=_DEEPEST)
        self._local: dict[Shape, bool] = {}
        with self._guarded(next(iter(graph.nodes))):
            self._by_term = _peers(_for_pyshacl(graph))

    def prepare(self, shape: Shape) -> None:
        """Refuse now what would fail only when the first focus node comes."""
        for each in (shape, *shape.descendants):
            parsed = [query for holder in each.queries for query in self._queries(each, holder)]
            self._local[each] = all(map(queries.is_local, parsed))
        for holder in shape.targets.get("SPARQL", ()):
            self._queries(shape, holder)
        with self._guarded(shape.term):
            peer, nothing = self._by_term[shape.term], self._data(())
            peer.set_advanced("SPARQL" in shape.targets)
            peer.focus_nodes(nothing)
            peer.validate(self._executor, nothing, focus=[rdflib.BNode()])

    def is_local(self, shape: Shape) -> bool:
        """Whether a prepared shape's own queries stay within a description."""
        return self._local[shape]

    def check_node(self, shape: Shape, focus: str, view: View) -> list[Finding]:
        """Check a shape that stays within the description of the focus node."""
        with self._guarded(shape.term):
            data = self._data(_description(focus, view))
            return self._findings(shape, data, [to_node(focus)])

    def check_graph(
        self, shapes: Sequence[Shape], triples: Iterable[Triple]
    ) -> tuple[list[Finding], set[str]]:
        """The findings on a whole graph, held in memory, and the focus nodes."""
        with quietly():
            data = self._data(triples)
        found: list[Finding] = []
        checked: set[str] = set()
        for shape in shapes:
            with self._guarded(shape.term):
                focus = self._by_term[shape.term].focus_nodes(data)
                checked.update(map(to_term, focus))
                found += self._findings(shape, data, list(focus))
        return found, checked

    @cached_property
    def _without_messages(self) -> dict[str, Any]:
        return _peers(each for each in _for_pyshacl(self._graph) if each[1] != sh("message"))

    def _data(self, triples: Iterable[Triple]) -> DataGraph:
        return DataGraph.from_rdflib(filled(Queried(self._graph.triples), triples))

    def _queries(self, shape: Shape, holder: str) -> list[Any]:
        graph = self._graph
        texts = [*graph.values(holder, "sh:select"), *graph.values(holder, "sh:ask")]
        if not texts:
            return []
        with self._guarded(shape.term):
            helper: Any = cast(Any, SPARQLQueryHelper)(
                self._by_term[shape.term], to_node(holder), ""
            )
            helper.collect_prefixes()
            path = as_sparql(shape.path or "rdf:nil")
            bound = [_PATH_VARIABLE.sub(lambda _: path, text_of(text)) for text in texts]
            parsed = [queries.parsed(helper.apply_prefixes(text)) for text in bound]
            for text in bound:
                helper.check_invalid_sparql(text)
            return parsed

    def _findings(self, shape: Shape, data: DataGraph, focus: list[Any]) -> list[Finding]:
        try:
            _, results = self._by_term[shape.term].validate(self._executor, data, focus=focus)
            found = [self._finding(node, triples) for _, node, triples in results]
        except re.error:
            # pySHACL fills values into messages with re.sub, which a backslash in one can break.
            _, results = self._without_messages[shape.term].validate(self._executor, data, focus)
            found = [self._with_message(self._finding(*result[1:])) for result in results]
        return sorted(found, key=lambda finding: [part or "" for part in finding])

    def _finding(self, result: Any, triples: Iterable[Any]) -> Finding:
        said: dict[str, list[str]] = {}
        for subject, predicate, value in triples:
            if subject == result:
                node = value[1] if isinstance(value, tuple) else value
                said.setdefault(str(predicate).removeprefix(SH), []).append(to_term(node))
        first = {name: values[0] for name, values in said.items()}
        path = first.get("resultPath")
        if path in self._graph.nodes and path[0] == "_":
            path = as_sparql(read_path(self._graph, path))
        return Finding(
            first["focusNode"],
            path,
            first["sourceConstraintComponent"],
            SEVERITIES.get(first["resultSeverity"], first["resultSeverity"]),
            preferred_message(said.get("resultMessage", ()))
            or f"breaks the SPARQL constraint of {self._graph.name(first['sourceShape'])}",
            first.get("value"),
            first["sourceShape"],
            first.get("sourceConstraint"),
        )

    def _with_message(self, finding: Finding) -> Finding:
        values = self._graph.values
        messages = values(finding.constraint or "", "sh:message")
        message = preferred_message(messages or values(finding.shape, "sh:message"))
        known = {"this": finding.focus, "path": finding.path, "value": finding.value}
        filled = _SLOT.sub(lambda slot: text_of(known[slot[1]] or '""'), message or "")
        return finding._replace(message=filled or finding.message)

    @contextmanager
    def _guarded(self, term: str) -> Iterator[None]:
        try:
            with quietly():
                yield
        except (ReportableRuntimeError, NotImplementedError) as error:
            cause = str(getattr(error, "message", error)).partition("\n")[0]
            raise self._graph.error(term, f"cannot be run by pySHACL: {cause}") from error
        except queries.QueryError as error:
            raise self._graph.error(term, f"has a query that {error}") from error
        except re.error as error:
            raise self._graph.error(term, f"has a pattern that pySHACL refuses: {error}") from error


def _description(focus: str, view: View) -> Iterator[Triple]:
    owned = [focus]
    linked: dict[str, None] = {}
    for subject in owned:
        for key, values in view.node(subject).items():
            if key[0] != INVERSE:
                yield from ((subject, term_of(key), value) for value in values)
            if key in OWNED:
                owned += set(values).difference(owned)
            elif key in TYPED:
                linked |= dict.fromkeys(values)
    for subject in (*owned, *linked):
        for kind in view.values(subject, "rdf:type"):
            yield subject, term_of("rdf:type"), kind
            for superclass in view.superclasses.get(kind, ()):
                yield kind, term_of("rdfs:subClassOf"), superclass


def _for_pyshacl(graph: ShapeGraph) -> Iterator[Triple]:
    for subject, predicate, value in graph.triples():
        if predicate in (sh("select"), sh("ask")):
            value = re.sub(r"(?<=[$?])shapesGraph\b", SHAPES_VARIABLE, value)
        elif predicate == sh("prefixes"):
            # pySHACL does not look for declarations along owl:imports.
            for imported in graph.reachable([value], "owl:imports"):
                yield subject, predicate, imported
        elif predicate == sh("target"):
            # pySHACL does not take sh:target alone as the mark of a shape.
            kind = "PropertyShape" if graph.values(subject, "sh:path") else "NodeShape"
            yield subject, term_of("rdf:type"), sh(kind)
        yield subject, predicate, value


def _peers(triples: Iterable[Triple]) -> dict[str, Any]:
    """pySHACL's shapes, by their terms."""
    shapes = ShapesGraph(filled(rdflib.Graph(), triples), logger=_LOG)
    apply_target_types(gather_target_types(shapes))
    return {to_term(shape.node): shape for shape in shapes.shapes}
