"""What a user's shapes say to no effect, though SHACL allows it."""

from collections.abc import Collection, Iterator

from biblift.errors import did_you_mean
from biblift.ontology import schema_keys
from biblift.rdf.terms import PREFIXES
from biblift.validation.model import Shape
from biblift.validation.shape_graph import ShapeGraph, brief

_DBLP = f"<{PREFIXES['dblp']}"
_QUALIFIED = ("sh:qualifiedMinCount", "sh:qualifiedMaxCount")


def lint(graph: ShapeGraph, shapes: Collection[Shape]) -> Iterator[str]:
    """A remark on each file, shape, constraint and term that checks nothing."""
    objects = {value for _, _, value in graph.triples()}
    yield from _untargeted(graph, shapes, objects)
    for term, node in graph.nodes.items():
        if node.keys() == {"sh:deactivated"} and term not in objects:
            named = [brief(shape.term) for shape in shapes if shape.term[0] == "<"]
            cause = "is switched off, but there is no such shape"
            yield graph.remark(term, cause + did_you_mean(brief(term), named))
        for key in _QUALIFIED:
            if key in node and "sh:qualifiedValueShape" not in node:
                cause = f"has {key} without sh:qualifiedValueShape, so it has no effect"
                yield graph.remark(term, cause, key)
    yield from _unknown_terms(graph)


def _untargeted(graph: ShapeGraph, shapes: Collection[Shape], objects: set[str]) -> Iterator[str]:
    """A file that checks nothing, else its first shape that checks nothing."""
    used = {each for shape in shapes if shape.targets for each in (shape, *shape.descendants)}
    terms = [term for shape in used for term in (shape.term, *shape.queries)]
    terms += [term for term, node in graph.nodes.items() if "sh:deactivated" in node]
    effective = {graph.files.get(term) for term in terms}
    unused = [s for s in shapes if s not in used and s.term not in objects and _says_something(s)]
    for path in graph.user_files:
        if path not in effective:
            yield f"{path}: no shape in it has a target, so it checks nothing"
        elif first := next((s.term for s in unused if graph.files.get(s.term) == path), None):
            yield graph.remark(first, "has no target and no shape uses it, so it checks nothing")


def _says_something(shape: Shape) -> bool:
    return bool(shape.constraints or shape.properties or shape.queries)


def _unknown_terms(graph: ShapeGraph) -> Iterator[str]:
    """A mistyped target or path matches nothing, and most constraints then pass."""
    users = {
        value: subject
        for subject, _, value in graph.triples()
        if value.startswith(_DBLP) and value != f"{_DBLP}>"
    }
    known = schema_keys()
    for value, subject in users.items():
        if (name := brief(value)) not in known:
            cause = f"uses {name}, which dblp's schema lacks{did_you_mean(name, known)}"
            yield graph.remark(subject, cause, name)
