"""The data as a constraint sees it, and SHACL's property paths through it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from biblift.rdf.terms import Node, key_of, term_of
from biblift.validation.shape_graph import ShapeGraph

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


class Compound(NamedTuple):
    operator: str
    """As in SPARQL: one of / | ^ * + ?"""
    parts: tuple["PropertyPath", ...]


PropertyPath: TypeAlias = str | Compound
"""A plain path is its predicate's key."""

_OPERATORS = {
    "sh:alternativePath": "|",
    "sh:inversePath": "^",
    "sh:zeroOrMorePath": "*",
    "sh:oneOrMorePath": "+",
    "sh:zeroOrOnePath": "?",
}


def read_path(graph: ShapeGraph, term: str, within: tuple[str, ...] = ()) -> PropertyPath:
    """The path that a term of the shapes stands for. A ValueError if it is ill-formed."""
    if term[0] == "<" and term != term_of("rdf:nil"):
        return key_of(term[1:-1])
    if term in within:
        raise ValueError("must not contain itself")
    node = graph.nodes.get(term, {})
    forms = [(_OPERATORS[key], value) for key in _OPERATORS for value in node.get(key, ())]
    if "rdf:first" in node:
        forms = [("/", term)]
    if len(forms) != 1:
        raise ValueError("must be a property's IRI, a list of paths or one path expression")
    operator, operand = forms[0]
    parts = graph.members(operand) if operator in "/|" else [operand]
    if not parts:
        raise ValueError("must not be an empty list")
    return Compound(operator, tuple(read_path(graph, part, (*within, term)) for part in parts))


def follow(
    path: PropertyPath, starts: Sequence[str], view: View, *, back: bool = False
) -> Sequence[str]:
    """The distinct terms that a path leads to, or with `back` comes from."""
    if isinstance(path, str):
        key = INVERSE + path if back else path
        return list({value: None for start in starts for value in view.values(start, key)})
    operator, parts = path
    if operator == "^":
        return follow(parts[0], starts, view, back=not back)
    if operator == "/":
        for part in reversed(parts) if back else parts:
            starts = follow(part, starts, view, back=back)
        return starts
    reached = dict.fromkeys(starts if operator in "*?" else ())
    while starts:
        step = {value: None for part in parts for value in follow(part, starts, view, back=back)}
        starts = [value for value in step if value not in reached] if operator in "*+" else ()
        reached |= step
    return list(reached)


def followed_back(path: PropertyPath, *, back: bool = False) -> Iterator[str]:
    """The keys that the path follows from object to subject."""
    if not isinstance(path, str):
        for part in path.parts:
            yield from followed_back(part, back=back != (path.operator == "^"))
    elif back:
        yield path


def as_sparql(path: PropertyPath) -> str:
    """
    >>> as_sparql(Compound("/", ("<urn:a>", Compound("*", ("<urn:b>",)))))
    '<urn:a>/(<urn:b>*)'
    """
    if isinstance(path, str):
        return term_of(path)
    parts = [term_of(p) if isinstance(p, str) else f"({as_sparql(p)})" for p in path.parts]
    if path.operator in "/|":
        return path.operator.join(parts)
    return f"^{parts[0]}" if path.operator == "^" else parts[0] + path.operator


def as_turtle(path: PropertyPath) -> str:
    """
    >>> as_turtle(Compound("/", ("<urn:a>", Compound("*", ("<urn:b>",)))))
    '( <urn:a> [ sh:zeroOrMorePath <urn:b> ] )'
    """
    if isinstance(path, str):
        return term_of(path)
    operand = " ".join(map(as_turtle, path.parts))
    if path.operator in "/|":
        operand = f"( {operand} )"
    keys = [key for key, operator in _OPERATORS.items() if operator == path.operator]
    return f"[ {keys[0]} {operand} ]" if keys else operand
