"""An rdflib graph that is quick to fill, and small.

rdflib's own store makes an object for each term and three index entries for each triple. This one
keeps the triples that it starts with as strings, and makes the objects when they are asked for.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from rdflib import BNode, Graph
from rdflib.plugins.stores.memory import Memory

from biblift.rdf.ntriples import Triple
from biblift.rdf.rdflib_terms import from_rdflib, to_rdflib
from biblift.rdf.terms import PREFIXES


def graph_of(triples: Iterable[Triple]) -> Graph:
    """A graph of these triples, with our prefixes. Its blank nodes are its own."""
    store = CompactStore(triples)
    graph = Graph(store, store.filled.identifier, bind_namespaces="core")
    for prefix, namespace in PREFIXES.items():
        graph.bind(prefix, namespace, replace=True)
    return graph


class _Index(dict[str, str | dict[str, None]]):
    """A term -> others. Most have only one, which then needs no container."""

    def link(self, term: str, other: str) -> None:
        known = self.setdefault(term, other)
        if isinstance(known, dict):
            known[other] = None
        elif known != other:
            self[term] = {known: None, other: None}

    def unlink(self, term: str, other: str) -> None:
        known = self[term]
        if isinstance(known, dict) and len(known) > 1:
            del known[other]
        else:
            del self[term]

    def linked(self, term: str) -> Collection[str]:
        known = self.get(term, ())
        return (known,) if isinstance(known, str) else known


class _Shared(dict[str, str]):
    """One string for each term, as `from_rdflib` spells it once rdflib has read it."""

    def __missing__(self, term: str) -> str:
        if term[0] == "_":
            shared = from_rdflib(BNode())
        elif term[0] + term[-1] in ("<>", '""') and term[1] != "<":
            shared = term
        else:
            shared = from_rdflib(to_rdflib(term))
        self[term] = shared
        return shared


class CompactStore(Memory):
    """What is added later goes into rdflib's own store, so that all its features remain."""

    def __init__(self, triples: Iterable[Triple]) -> None:
        super().__init__()
        self.filled = Graph(self, bind_namespaces="none")
        """The context of the triples that it starts with."""
        self.add_graph(self.filled)
        self._objects: dict[str, _Index] = defaultdict(_Index)
        """Predicate -> subject -> objects."""
        self._subjects: dict[str, _Index] = {}
        """Predicate -> object -> subjects, from the first time that they are asked for."""
        shared = _Shared()
        for subject, predicate, value in triples:
            self._objects[predicate].link(shared[subject], shared[value])
        self._size = sum(len(i.linked(subject)) for i in self._objects.values() for subject in i)

    def triples(self, triple_pattern: Any, context: Any = None) -> Iterator[Any]:  # type: ignore[override]
        for subject, predicate, value in self._matches(triple_pattern, context):
            nodes = to_rdflib(subject), to_rdflib(predicate), to_rdflib(value)
            yield nodes, self.contexts(nodes)
        for triple, contexts in super().triples(triple_pattern, context):
            if not self._has(triple, context):
                yield triple, contexts

    def add(self, triple: Any, context: Any, quoted: bool = False) -> None:
        if not self._has(triple, context):
            super().add(triple, context, quoted)

    def remove(self, triple_pattern: Any, context: Any = None) -> None:
        for subject, predicate, value in self._matches(triple_pattern, context):
            self._objects[predicate].unlink(subject, value)
            if predicate in self._subjects:
                self._subjects[predicate].unlink(value, subject)
            self._size -= 1
        super().remove(triple_pattern, context)

    def contexts(self, triple: Any = None) -> Iterator[Any]:  # type: ignore[override]
        if triple and None not in triple and self._has(triple, None):
            yield self.filled
        yield from super().contexts(triple)

    def __len__(self, context: Any = None) -> int:
        if context is None:  # Another context may have some of the same triples.
            added = super().triples((None, None, None))
            return self._size + sum(not self._has(triple, None) for triple, _ in added)
        return super().__len__(context) + (self._size if context == self.filled else 0)

    def _has(self, triple: Any, context: Any) -> bool:
        return any(self._matches(triple, context))

    def _matches(self, pattern: Any, context: Any) -> Iterator[Triple]:
        """Among the triples that it started with. Callers may remove some as they go."""
        if context is not None and context != self.filled:
            return
        subject, predicate, value = (None if n is None else from_rdflib(n) for n in pattern)
        for each in [predicate] if predicate else self._objects:
            if not (index := self._objects.get(each)):
                continue
            if subject and value:
                if value in index.linked(subject):
                    yield subject, each, value
            elif value:
                for found in [*self._inverse(each).linked(value)]:
                    yield found, each, value
            elif not subject or subject in index:
                for start in [subject] if subject else [*index]:
                    for found in [*index.linked(start)]:
                        yield start, each, found

    def _inverse(self, predicate: str) -> _Index:
        if predicate not in self._subjects:
            index, inverse = self._objects[predicate], _Index()
            for subject in index:
                for value in index.linked(subject):
                    inverse.link(value, subject)
            self._subjects[predicate] = inverse
        return self._subjects[predicate]
