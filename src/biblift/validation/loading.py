"""Read the shapes in a shapes graph, refusing any that is ill-formed or not supported."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from biblift.errors import did_you_mean
from biblift.rdf.terms import XSD, key_of, term_of, text_of
from biblift.validation import literals, locality
from biblift.validation.constraints import LOGIC, PAIRS
from biblift.validation.findings import SEVERITIES
from biblift.validation.locality import Known
from biblift.validation.messages import preferred_message
from biblift.validation.model import Closed, Constraint, Shape
from biblift.validation.paths import read_path
from biblift.validation.patterns import compile_pattern
from biblift.validation.shape_graph import ShapeGraph, brief, sh

if TYPE_CHECKING:
    from biblift.validation.pyshacl_engine import PyshaclEngine

_TRUE = f'"true"^^<{XSD}boolean>'
_KIND_STARTS = {"BlankNode": "_", "IRI": "<", "Literal": '"'}
_NODE_KINDS = {
    sh(kind): "".join(_KIND_STARTS[part] for part in kind.split("Or"))
    for kind in (*_KIND_STARTS, "BlankNodeOrIRI", "BlankNodeOrLiteral", "IRIOrLiteral")
}
_TARGETS = {f"sh:target{kind}": kind for kind in ("Class", "Node", "SubjectsOf", "ObjectsOf")}
_TARGETS["sh:target"] = "SPARQL"
_REPEATABLE = frozenset({"class", "hasValue", *PAIRS, *LOGIC})
_NEEDS_PATH = ("minCount", "maxCount", "lessThan", "lessThanOrEquals", "uniqueLang")
_REFUSED = {
    "sh:entailment": "validation draws no inferences",
    "sh:rule": "validation draws no inferences",
    "sh:expression": "use sh:sparql",
    "sh:js": "use sh:sparql",
    "sh:jsFunctionName": "use sh:sparql",
    "sh:returnType": "SHACL functions are not run",
}
_OTHER_TERMS = (
    *("path", "property", "severity", "message", "deactivated", "sparql", "flags"),
    *("ignoredProperties", "qualifiedValueShape", "qualifiedValueShapesDisjoint"),
    *("name", "description", "order", "group", "defaultValue", "optional", "declare"),
    *("parameter", "validator", "nodeValidator", "propertyValidator", "labelTemplate", "prefixes"),
)


class Shapes:
    """The shapes of some files."""

    def __init__(self, user_files: Sequence[Path], *, bundled: bool) -> None:
        self.graph = graph = ShapeGraph(user_files, bundled=bundled)
        self.by_term: dict[str, Shape] = {}
        self.notes: list[str] = []
        """What the files say that has no effect."""
        self._readers = self._argument_readers()
        self._known = {f"sh:{name}" for name in (*self._readers, *_OTHER_TERMS)} | set(_TARGETS)
        self._components = self._own_components()
        kinds = {sh("NodeShape"), sh("PropertyShape")}
        for term, node in graph.nodes.items():
            self._check_support(term)
            typed = not kinds.isdisjoint(node.get("rdf:type", ()))
            if typed or "sh:property" in node or not _TARGETS.keys().isdisjoint(node):
                try:
                    self._shape(term)
                except RecursionError:
                    raise graph.error(term, "is nested too deeply") from None
        self.targeted = [shape for shape in self.by_term.values() if shape.targets]
        """The active shapes that have targets: where validation starts."""
        for shape in self.targeted:
            if not shape.is_compiled:
                self.pyshacl.prepare(shape)
        if user_files:
            from biblift.validation.lint import lint

            self.notes += lint(graph, self.by_term.values())

    @cached_property
    def pyshacl(self) -> "PyshaclEngine":
        from biblift.validation.pyshacl_engine import PyshaclEngine

        return PyshaclEngine(self.graph)

    def is_local(self, shape: Shape, start: Known = Known.ALL) -> bool:
        """Whether the shape looks no further than the description of its focus node."""
        return "SPARQL" not in shape.targets and locality.is_local(
            shape, start, lambda each: self.pyshacl.is_local(each)
        )

    def _check_support(self, term: str) -> None:
        graph = self.graph
        for key in _REFUSED.keys() & graph.nodes[term].keys():
            raise graph.error(term, f"uses {key}, which is not supported: {_REFUSED[key]}", key)
        for imported in graph.values(term, "owl:imports"):
            if imported not in graph.nodes:
                cause = f"imports {imported}, which is not fetched; give its file with --shapes"
                self.notes.append(graph.remark(term, cause, text_of(imported)))

    def _own_components(self) -> list[tuple[list[str], list[str]]]:
        """The mandatory parameters and the validators of each SPARQL-based component."""
        graph = self.graph
        components = []
        for node in graph.nodes.values():
            keys = ("sh:validator", "sh:nodeValidator", "sh:propertyValidator")
            if "sh:parameter" in node and (held := [v for k in keys for v in node.get(k, ())]):
                mandatory = [
                    brief(path)
                    for parameter in node["sh:parameter"]
                    if _TRUE not in graph.values(parameter, "sh:optional")
                    for path in graph.values(parameter, "sh:path")
                ]
                components.append((mandatory, held))
        return components

    def _shape(self, term: str) -> Shape:
        if term[0] == '"':
            raise ValueError("must be a shape, not a literal")
        if term in self.by_term:
            return self.by_term[term]
        shape = self.by_term[term] = Shape(term)
        node = self.graph.nodes.get(term, {})
        shape.path = self._one(term, "sh:path", lambda path: read_path(self.graph, path))
        if self._one(term, "sh:deactivated", _boolean):
            return shape
        if severity := self._one(term, "sh:severity", _severity):
            shape.severity = SEVERITIES.get(severity, severity)
        if namespaces := self._all(term, "lift:warningOn", _iri):
            shape.lenient_on = ("_:", *(iri[:-1] for iri in namespaces))
        shape.message = preferred_message(self._all(term, "sh:message", _literal))
        shape.properties = self._all(term, "sh:property", self._property_shape)
        shape.queries = [*node.get("sh:sparql", ())]
        for mandatory, validators in self._components:
            if all(key in node for key in mandatory):
                shape.queries += validators
        for key in node:
            if key in _TARGETS:
                read = _key if key.endswith("Of") else _iri if key == "sh:targetClass" else str
                shape.targets[_TARGETS[key]] = self._all(term, key, read)
            elif key.startswith("sh:") and key[3:] in self._readers:
                shape.constraints += self._constraints(shape, key)
            elif key.startswith("sh:") and key not in self._known:
                self._unknown(term, key)
        if self.graph.is_a(term, term_of("rdfs:Class")):
            shape.targets.setdefault("Class", []).append(term)
        return shape

    def _unknown(self, term: str, key: str) -> None:
        """Refuse what looks like a misspelling; SHACL says to pass over anything else."""
        from difflib import get_close_matches

        cause = f"uses {key}, which SHACL does not define"
        if get_close_matches(key.lower(), [known.lower() for known in self._known], cutoff=0.85):
            raise self.graph.error(term, cause + did_you_mean(key, self._known), key)
        self.notes.append(self.graph.remark(term, f"{cause}, so it has no effect", key))

    def _all(self, term: str, key: str, read: Callable[[str], Any]) -> list[Any]:
        results = []
        for value in self.graph.values(term, key):
            try:
                results.append(read(value))
            except ValueError as error:
                shown = key if value[0] == "_" else f"{key} {brief(value)}"
                raise self.graph.error(term, f"is ill-formed: {shown} {error}", key) from None
        return results

    def _one(self, term: str, key: str, read: Callable[[str], Any]) -> Any:
        return None if self.graph.value(term, key) is None else self._all(term, key, read)[0]

    def _property_shape(self, term: str) -> Shape:
        if not self.graph.values(term, "sh:path"):
            raise ValueError("must be a shape with an sh:path")
        return self._shape(term)

    def _argument_readers(self) -> dict[str, Callable[[str], Any]]:
        members = self.graph.members
        counts = ("minCount", "maxCount", "minLength", "maxLength")
        bounds = ("minExclusive", "minInclusive", "maxExclusive", "maxInclusive")
        return {
            **dict.fromkeys((*counts, "qualifiedMinCount", "qualifiedMaxCount"), _count),
            **dict.fromkeys(bounds, _literal),
            **dict.fromkeys(PAIRS, _key),
            **dict.fromkeys(("class", "datatype"), _iri),
            **dict.fromkeys(("closed", "uniqueLang"), _boolean),
            **dict.fromkeys(("node", "not"), lambda term: (self._shape(term),)),
            **dict.fromkeys(("and", "or", "xone"), lambda t: tuple(map(self._shape, members(t)))),
            "nodeKind": _node_kind,
            "hasValue": str,
            "pattern": _text,
            "in": lambda head: frozenset(members(head)),
            "languageIn": lambda head: tuple(_text(tag).lower() for tag in members(head)),
        }

    def _constraints(self, shape: Shape, key: str) -> list[Constraint]:
        term, name = shape.term, key[3:]
        if name in _NEEDS_PATH and shape.path is None:
            raise self.graph.error(term, f"is ill-formed: {key} needs an sh:path beside it", key)
        if name == "pattern":
            flags = self._one(term, "sh:flags", _text) or ""
            patterns = self._all(term, key, lambda text: compile_pattern(_text(text), flags))
            return [Constraint(name, pattern) for pattern in patterns]
        if name in _REPEATABLE:
            arguments = self._all(term, key, self._readers[name])
            if name in LOGIC:
                return [Constraint(name, None, shapes) for shapes in arguments]
            return [Constraint(name, argument) for argument in arguments]
        argument = self._one(term, key, self._readers[name])
        if argument is False:
            return []
        if name == "closed":
            return [Constraint(name, self._closed(shape))]
        if name.startswith("qualified"):
            shapes = self._qualified(term)
            return [Constraint(name, argument, shapes)] if shapes else []
        return [Constraint(name, argument)]

    def _closed(self, shape: Shape) -> Closed:
        ignored = self._all(
            shape.term, "sh:ignoredProperties", lambda head: [*map(_key, self.graph.members(head))]
        )
        paths = [child.path for child in shape.properties if isinstance(child.path, str)]
        namespaces = self._all(shape.term, "lift:closedFor", _iri)
        return Closed(frozenset(paths).union(*ignored), tuple(iri[:-1] for iri in namespaces))

    def _qualified(self, term: str) -> tuple[Shape, ...]:
        """The shape that counted values must have, then those that they must not have."""
        graph, key = self.graph, "sh:qualifiedValueShape"
        wanted = self._one(term, key, self._shape)
        if wanted is None or not self._one(term, "sh:qualifiedValueShapesDisjoint", _boolean):
            return (wanted,) if wanted else ()
        families = [node.get("sh:property", ()) for node in graph.nodes.values()]
        siblings = [sibling for family in families if term in family for sibling in family]
        others = [shape for sibling in siblings for shape in self._all(sibling, key, self._shape)]
        return (wanted, *(other for other in others if other is not wanted))


def _iri(term: str) -> str:
    if term[0] != "<":
        raise ValueError("must be an IRI")
    return term


def _key(term: str) -> str:
    return key_of(_iri(term)[1:-1])


def _severity(term: str) -> str:
    """Any IRI may be one, but a misspelt sh:Warning would reject records."""
    if _iri(term) not in SEVERITIES and brief(term).startswith("sh:"):
        raise ValueError(f"must be {', '.join(map(brief, SEVERITIES))} or an IRI of your own")
    return term


def _literal(term: str) -> str:
    if not literals.is_well_formed(term):
        raise ValueError("must be a well-formed literal")
    return term


def _text(term: str) -> str:
    if term[-1] != '"':
        raise ValueError("must be a plain string")
    return text_of(term)


def _count(term: str) -> int:
    if not re.fullmatch(rf'"\+?[0-9]{{1,18}}"\^\^<{re.escape(XSD)}\w*[iI]nt(eger)?>', term):
        raise ValueError("must be a whole number without quotes, and not negative")
    return int(text_of(term))


def _boolean(term: str) -> bool:
    if literals.datatype_of(term) != f"<{XSD}boolean>" or not literals.is_well_formed(term):
        raise ValueError("must be true or false, without quotes")
    return term == _TRUE  # To SHACL, "1"^^xsd:boolean is not true.


def _node_kind(term: str) -> str:
    """The characters that a term of this kind can start with."""
    if term not in _NODE_KINDS:
        raise ValueError(f"must be one of {', '.join(map(brief, _NODE_KINDS))}")
    return _NODE_KINDS[term]
