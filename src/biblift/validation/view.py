"""The data as a constraint sees it."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from biblift.rdf.terms import Node

Nodes = Mapping[str, Node]
Types = Mapping[str, Sequence[str]]

INVERSE = "^"
"""Starts the key under which a node lists the subjects that point to it."""
TARGET = "^^"
"""With a shape's term, the key that marks a node as the shape's sh:targetNode."""

_UNDESCRIBED: Node = {}


class View(NamedTuple):
    nodes: Nodes
    types: Types
    """The classes of nodes that `nodes` does not hold."""
    superclasses: Mapping[str, Collection[str]]
    """All that the data's rdfs:subClassOf statements lead to."""

    def node(self, term: str) -> Node:
        return self.nodes.get(term, _UNDESCRIBED)

    def values(self, term: str, key: str) -> Sequence[str]:
        own = self.nodes.get(term, _UNDESCRIBED).get(key, ())
        if key == "rdf:type" and term in self.types:
            return list(dict.fromkeys((*own, *self.types[term])))
        return own

    def is_a(self, term: str, kind: str) -> bool:
        classes = self.values(term, "rdf:type")
        return kind in classes or any(kind in self.superclasses.get(c, ()) for c in classes)
