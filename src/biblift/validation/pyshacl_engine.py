"""pySHACL checks the shapes that are not compiled: those with SPARQL, and recursive ones.

No other module imports pySHACL. Its `validate` reads the shapes anew on each call and takes only
IRIs as focus nodes, so checking node by node needs its `Shape` objects and what they take.
"""

import logging
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, cast

import rdflib
from pyshacl import ShapesGraph
from pyshacl.errors import ReportableRuntimeError
from pyshacl.graph_abstraction import DataGraph
from pyshacl.helper.sparql_query_helper import SPARQLQueryHelper
from pyshacl.pytypes import SHACLExecutor
from pyshacl.target import apply_target_types, gather_target_types
from rdflib.graph import DATASET_DEFAULT_GRAPH_ID

from biblift.errors import DataError
from biblift.rdf.ntriples import Triple
from biblift.rdf.rdflib_terms import from_rdflib, to_rdflib
from biblift.rdf.terms import term_of, text_of
from biblift.validation import queries
from biblift.validation.findings import SEVERITIES, SH, Finding
from biblift.validation.literals import is_triple_term
from biblift.validation.locality import OWNED, TYPED
from biblift.validation.messages import preferred_message
from biblift.validation.model import Shape
from biblift.validation.paths import INVERSE, View, as_sparql, read_path
from biblift.validation.shape_graph import ShapeGraph, closure, sh

_SHAPES_VARIABLE = "_shapesGraph"
"""pySHACL refuses $shapesGraph, so it gets the variable under this name and we bind it."""
_SHAPES_NAME = rdflib.URIRef("urn:biblift:shapes")
_DEEPEST = 60
_PATH_VARIABLE = re.compile(r"[$?]PATH\b")
_SLOT = re.compile(r"\{[?$](this|path|value)\}")
_LOG = logging.Logger(__name__, logging.CRITICAL)


class PyshaclEngine:
    def __init__(self, graph: ShapeGraph) -> None:
        self._graph = graph
        self._executor = SHACLExecutor(max_validation_depth=_DEEPEST)
        self._local: dict[Shape, bool] = {}
        with self._guarded(next(iter(graph.nodes))):
            self._by_term = _pyshacl_shapes(_for_pyshacl(graph))

    def prepare(self, shape: Shape) -> None:
        """Refuse now what would fail only when the first focus node comes."""
        for each in (shape, *shape.descendants):
            parsed = [query for holder in each.queries for query in self._queries(each, holder)]
            self._local[each] = all(map(queries.is_local, parsed))
        for holder in shape.targets.get("SPARQL", ()):
            self._queries(shape, holder)
        with self._guarded(shape.term):
            theirs, nothing = self._by_term[shape.term], self._data(())
            theirs.set_advanced("SPARQL" in shape.targets)
            theirs.focus_nodes(nothing)
            theirs.validate(self._executor, nothing, focus=[rdflib.BNode()])

    def is_local(self, shape: Shape) -> bool:
        """Whether a prepared shape's own queries stay within a description."""
        return self._local[shape]

    def check_node(self, shape: Shape, focus: str, view: View) -> list[Finding]:
        """Check a shape that stays within the description of the focus node."""
        with self._guarded(shape.term):
            data = self._data(_description(focus, view))
            return self._findings(shape, data, [_to_node(focus)])

    def check_graph(
        self, shapes: Sequence[Shape], triples: Iterable[Triple]
    ) -> tuple[list[Finding], set[str]]:
        """The findings on a whole graph, held in memory, and the focus nodes."""
        with _quietly():
            data = self._data(triples)
        found: list[Finding] = []
        checked: set[str] = set()
        for shape in shapes:
            with self._guarded(shape.term):
                focus = self._by_term[shape.term].focus_nodes(data)
                checked.update(map(from_rdflib, focus))
                found += self._findings(shape, data, list(focus))
        return found, checked

    @cached_property
    def _without_messages(self) -> dict[str, Any]:
        return _pyshacl_shapes(
            each for each in _for_pyshacl(self._graph) if each[1] != sh("message")
        )

    def _data(self, triples: Iterable[Triple]) -> DataGraph:
        return DataGraph.from_rdflib(_filled(_DataGraph(self._graph.triples), triples))

    def _queries(self, shape: Shape, holder: str) -> list[Any]:
        graph = self._graph
        texts = [*graph.values(holder, "sh:select"), *graph.values(holder, "sh:ask")]
        if not texts:
            return []
        with self._guarded(shape.term):
            helper: Any = cast(Any, SPARQLQueryHelper)(
                self._by_term[shape.term], _to_node(holder), ""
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
        report: dict[str, list[str]] = {}
        for subject, predicate, value in triples:
            if subject == result:
                node = value[1] if isinstance(value, tuple) else value
                report.setdefault(str(predicate).removeprefix(SH), []).append(from_rdflib(node))
        first = {name: values[0] for name, values in report.items()}
        path = first.get("resultPath")
        if path in self._graph.nodes and path[0] == "_":
            path = as_sparql(read_path(self._graph, path))
        return Finding(
            first["focusNode"],
            path,
            first["sourceConstraintComponent"],
            SEVERITIES.get(first["resultSeverity"], first["resultSeverity"]),
            preferred_message(report.get("resultMessage", ()))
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
        text = _SLOT.sub(lambda slot: text_of(known[slot[1]] or '""'), message or "")
        return finding._replace(message=text or finding.message)

    @contextmanager
    def _guarded(self, term: str) -> Iterator[None]:
        try:
            with _quietly():
                yield
        except (ReportableRuntimeError, NotImplementedError) as error:
            cause = " ".join(str(getattr(error, "message", error)).split())
            raise self._graph.error(term, f"cannot be run by pySHACL: {cause}") from error
        except queries.QueryError as error:
            raise self._graph.error(term, f"has a query that {error}") from error
        except re.error as error:
            raise self._graph.error(term, f"has a pattern that pySHACL refuses: {error}") from error


def _description(focus: str, view: View) -> Iterator[Triple]:
    owned = closure([focus], lambda term: (v for key in OWNED for v in view.values(term, key)))
    linked: dict[str, None] = {}
    for subject in owned:
        for key, values in view.node(subject).items():
            if key[0] != INVERSE:
                yield from ((subject, term_of(key), value) for value in values)
            if key in TYPED:
                linked |= dict.fromkeys(values)
    for subject in (*owned, *linked):
        for kind in view.values(subject, "rdf:type"):
            yield subject, term_of("rdf:type"), kind
            for superclass in view.superclasses.get(kind, ()):
                yield kind, term_of("rdfs:subClassOf"), superclass


def _for_pyshacl(graph: ShapeGraph) -> Iterator[Triple]:
    for subject, predicate, value in graph.triples():
        if predicate in (sh("select"), sh("ask")):
            value = re.sub(r"(?<=[$?])shapesGraph\b", _SHAPES_VARIABLE, value)
        elif predicate == sh("prefixes"):
            # pySHACL does not look for declarations along owl:imports.
            for imported in graph.reachable([value], "owl:imports"):
                yield subject, predicate, imported
        elif predicate == sh("target"):
            # pySHACL does not take sh:target alone as the mark of a shape.
            kind = "PropertyShape" if graph.values(subject, "sh:path") else "NodeShape"
            yield subject, term_of("rdf:type"), sh(kind)
        yield subject, predicate, value


def _pyshacl_shapes(triples: Iterable[Triple]) -> dict[str, Any]:
    """pySHACL's shapes, by their terms."""
    shapes = ShapesGraph(_filled(rdflib.Graph(), triples), logger=_LOG)
    apply_target_types(gather_target_types(shapes))
    return {from_rdflib(shape.node): shape for shape in shapes.shapes}


class _DataGraph(rdflib.Graph):
    """A data graph that parses each query once, and runs none that would fetch."""

    def __init__(self, shapes: Callable[[], Iterable[Triple]]) -> None:
        super().__init__(identifier=DATASET_DEFAULT_GRAPH_ID, bind_namespaces="none")
        self._shapes = shapes

    def query(  # type: ignore[override]
        self, text: str, _processor: Any, _result: Any, _prefixes: Any, bindings: Any, _native: Any
    ) -> Any:
        query = queries.parsed(text)
        graph: Any = super()
        if _SHAPES_VARIABLE in text:
            graph = rdflib.Dataset(self.store)
            if not (named := graph.graph(_SHAPES_NAME)):
                _filled(named, self._shapes())
            bindings = {**(bindings or {}), _SHAPES_VARIABLE: _SHAPES_NAME}
        try:
            result = graph.query(query, initBindings=bindings)
            len(result)  # The rows are made lazily, and making them can fail.
        except MemoryError:
            raise
        except Exception as error:  # rdflib lets out what Python raises on unfit values.
            raise queries.QueryError(f"failed on the data: {error}") from error
        return result


@contextmanager
def _quietly() -> Iterator[None]:
    """rdflib logs a traceback for each ill-formed literal, and pySHACL warns of recursion."""

    def drop(_: logging.LogRecord) -> bool:
        return False

    log = logging.getLogger("rdflib.term")
    log.addFilter(drop)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        log.removeFilter(drop)


def _filled(graph: rdflib.Graph, triples: Iterable[Triple]) -> rdflib.Graph:
    for subject, predicate, value in triples:
        graph.add((_to_node(subject), _to_node(predicate), _to_node(value)))
    return graph


def _to_node(term: str) -> Any:
    if is_triple_term(term):
        raise DataError(f"a SPARQL-based or recursive shape cannot check the triple term {term}")
    return to_rdflib(term, False)
