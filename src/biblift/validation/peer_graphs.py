"""Our terms and triples as the rdflib graphs that pySHACL works on."""

import logging
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import rdflib
from rdflib.graph import DATASET_DEFAULT_GRAPH_ID

from biblift.errors import DataError
from biblift.rdf.terms import literal, text_of, typed
from biblift.validation.literals import STRING, datatype_of, is_triple_term, language_of
from biblift.validation.queries import QueryError, parsed

Triple = tuple[str, str, str]

SHAPES_VARIABLE = "_shapesGraph"
"""pySHACL refuses $shapesGraph, so it gets the variable under this name and we bind it."""
_SHAPES_NAME = rdflib.URIRef("urn:biblift:shapes")


class Queried(rdflib.Graph):
    """A data graph that parses each query once, and runs none that would fetch."""

    def __init__(self, shapes: Callable[[], Iterable[Triple]]) -> None:
        super().__init__(identifier=DATASET_DEFAULT_GRAPH_ID, bind_namespaces="none")
        self._shapes = shapes

    def query(  # type: ignore[override]
        self, text: str, _processor: Any, _result: Any, _prefixes: Any, bindings: Any, _native: Any
    ) -> Any:
        query = parsed(text)
        graph: Any = super()
        if SHAPES_VARIABLE in text:
            graph = rdflib.Dataset(self.store)
            if not (named := graph.graph(_SHAPES_NAME)):
                filled(named, self._shapes())
            bindings = {**(bindings or {}), SHAPES_VARIABLE: _SHAPES_NAME}
        try:
            result = graph.query(query, initBindings=bindings)
            len(result)  # The rows are made lazily, and making them can fail.
        except MemoryError:
            raise
        except Exception as error:  # rdflib lets out what Python raises on unfit values.
            raise QueryError(f"failed on the data: {error}") from error
        return result


@contextmanager
def quietly() -> Iterator[None]:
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


def filled(graph: rdflib.Graph, triples: Iterable[Triple]) -> rdflib.Graph:
    for subject, predicate, value in triples:
        graph.add((to_node(subject), to_node(predicate), to_node(value)))
    return graph


@lru_cache(maxsize=4096)
def to_node(term: str) -> Any:
    if is_triple_term(term):
        raise DataError(f"a SPARQL-based or recursive shape cannot check the triple term {term}")
    text, datatype = text_of(term), datatype_of(term)
    if datatype is None:
        return rdflib.URIRef(text) if term[0] == "<" else rdflib.BNode(text)
    if datatype == STRING or language_of(term):
        return rdflib.Literal(text, lang=language_of(term).partition("--")[0] or None)
    return rdflib.Literal(text, datatype=datatype[1:-1], normalize=False)


def to_term(node: Any) -> str:
    if not isinstance(node, rdflib.Literal):
        return f"_:{node}" if isinstance(node, rdflib.BNode) else f"<{node}>"
    if node.datatype:
        return typed(str(node), str(node.datatype))
    return literal(str(node)) + (f"@{node.language}" if node.language else "")
