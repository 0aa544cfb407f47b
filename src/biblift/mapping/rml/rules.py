"""The RML front end: triples maps, as rules."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import orjson

from biblift.errors import UsageError
from biblift.mapping.header import FORMAT_VERSION, HEADER_KEYS, read_header
from biblift.mapping.model import (
    Call,
    Constant,
    Document,
    Expression,
    Field,
    Link,
    Origin,
    Rule,
    Statement,
    Term,
    TermKind,
)
from biblift.mapping.outline import Outline
from biblift.mapping.rml.expressions import Expressions
from biblift.mapping.rml.graph import Graph, Resource
from biblift.mapping.rml.views import View, Views
from biblift.mapping.runtime import is_iri
from biblift.mapping.vocabulary import LANG_STRING, RDF_TYPE, local_name
from biblift.reading.yaml_file import check_format_version

_KINDS: dict[str, TermKind] = {
    "IRI": "iri",
    "URI": "uri",
    "UnsafeIRI": "unsafe",
    "UnsafeURI": "unsafe",
    "BlankNode": "blank",
    "Literal": "literal",
}


def read_rml(file: Path, text: str) -> Document:
    graph = Graph(file, text)
    reader = _Reader(graph)
    for view in graph.having("viewOn"):
        reader.views.of(view)
    if not reader.names:
        raise UsageError(f"{file}: has no triples map; check the namespace of rml:")
    about = next(graph.having("biblift:header"), None)
    outline = Outline(about.places["biblift:header"] if about else str(file))
    try:
        written = orjson.loads(about.need("biblift:header", "it").text) if about else None
    except orjson.JSONDecodeError as error:
        raise UsageError(f"{outline.name}: the header is not JSON: {error}") from error
    # Here "version" is the format's; that of the records is the annotation biblift:version.
    check_format_version(written, outline.name, FORMAT_VERSION)
    header = read_header(outline.block(written, "the header", HEADER_KEYS, "include"), outline)
    document = Document(file, str(file), header, graph.prefixes)
    document.rules = [reader.rule(node) for node in reader.names]
    document.mistakes = reader.mistakes
    document.strict = graph.modern and not (about and about.one("biblift:lenient"))
    if about and (source := about.one("biblift:record")):
        expressions = reader.views.of(source).expressions
        document.version, document.type = (
            expressions.need(node) if (node := about.one(name)) else None
            for name in ("biblift:version", "biblift:type")
        )
    graph.refuse_the_rest()
    return document


class _Reader:
    def __init__(self, graph: Graph) -> None:
        self.modern = graph.modern
        self.views = Views()
        self.mistakes: list[str] = []
        executions = {
            value
            for each in graph.having("functionValue")
            for value in each.properties["functionValue"]
        }
        keys = ("logicalSource", "logicalTable", "subjectMap", "subject", "predicateObjectMap")
        maps = [each for each in graph.having(*keys) if each not in executions]
        # The first of two values for a functional fact wins, so the file's order counts.
        maps.sort(key=lambda each: int(each.place.rpartition(":")[2]))
        self.names: dict[Resource, str] = {}
        for each in maps:
            name = local_name(each.text) if each.is_iri else "map"
            self.names[each] = f"{name}~{len(self.names)}" if name in self.names.values() else name

    def rule(self, node: Resource) -> Rule:
        view = self._view(node)
        read = view.expressions
        subjects = list(self._terms(node, "subject", read))
        if len(subjects) > 1:
            raise node.error("a triples map has one subject map, not two", "subjectMap")
        if not subjects:
            raise node.lacks("subjectMap", "a triples map")
        subject = replace(subjects[0], conditions=(*view.conditions, *subjects[0].conditions))
        about = node.one("subjectMap") or Resource(None, node.place)
        if any(each.is_literal for each in about.all("class")):
            raise about.error("a class must be an IRI, without quotes", "class")
        classes = [
            Statement(Term("iri", Constant(RDF_TYPE)), self._constant(each, read), (), about.place)
            for each in about.all("class")
        ]
        pairs = (self._statements(each, read) for each in node.all("predicateObjectMap"))
        base, extras = node.one("baseIRI"), node.one("biblift:extras")
        references = node.one("biblift:references")
        if base and not is_iri(base.text):
            raise node.error(f'"{base.text}" is not an absolute IRI', "baseIRI")
        return Rule(
            self.names[node],
            view.root,
            subject,
            tuple(self._terms(about, "graph", read)),
            (*classes, *(statement for pair in pairs for statement in pair)),
            node.place,
            base=base.text if base else None,
            extras=extras is not None and extras.text == "true",
            references=references is not None and references.text == "true",
        )

    def _view(self, node: Resource) -> View:
        if source := node.one("logicalSource"):
            return self.views.of(source)
        if node.one("logicalTable"):
            raise node.error("rr:logicalTable is not supported, only JSON sources", "logicalTable")
        self.mistakes.append(str(node.lacks("logicalSource", "a triples map")))
        return View(Field("item", node.place, Origin(None)), fielded=False)

    def _statements(self, pair: Resource, read: Expressions) -> list[Statement]:
        predicates = list(self._terms(pair, "predicate", read))
        graphs = tuple(self._terms(pair, "graph", read))
        objects: list[Term | Link] = [self._constant(each, read) for each in pair.all("object")]
        for each in pair.all("objectMap"):
            other = each.one("parentTriplesMap")
            objects.append(
                self._link(each, other, read) if other else self._term(each, "object", read)
            )
        if not predicates or not objects:
            raise pair.lacks("objectMap" if predicates else "predicate", "a predicate-object map")
        return [Statement(p, o, graphs, pair.place) for p in predicates for o in objects]

    def _link(self, node: Resource, other: Resource, read: Expressions) -> Link:
        if other not in self.names:
            raise node.error(f"{other.term} is not a triples map", "parentTriplesMap")
        theirs = self._view(other).expressions
        return Link(self.names[other], read.keys(node, theirs), read.conditions(node))

    def _terms(self, node: Resource, role: str, read: Expressions) -> Iterator[Term]:
        yield from (self._constant(each, read) for each in node.all(role))
        yield from (self._term(each, role, read) for each in node.all(f"{role}Map"))

    def _constant(self, value: Resource, read: Expressions) -> Term:
        datatype, language = (
            None if text is None else Constant(text) for text in (value.datatype, value.language)
        )
        return Term("iri" if value.is_iri else "literal", read.constant(value), datatype, language)

    def _term(self, node: Resource, role: str, read: Expressions) -> Term:
        datatype, language = read.either(node, "datatype", "iri"), read.either(node, "language")
        kind = self._kind(node, role, qualified=bool(datatype or language))
        value = read.read(node, kind)
        if value is None and kind != "blank":
            raise node.lacks("reference", "a term map without a constant, template or function")
        if (datatype or language) and kind != "literal":
            raise node.error("only a literal has a datatype or a language")
        if language and datatype not in (None, Constant(LANG_STRING)):
            raise node.error("a literal has a datatype or a language, not both")
        if (constant := node.one("constant")) and not (datatype or language):
            own = self._constant(constant, read)
            datatype, language = own.datatype, own.language
        conditions = read.conditions(node)
        while (guard := _true_condition(value)) is not None:
            conditions, value = (*conditions, guard[0]), guard[1]
        natural = self.modern and kind == "literal" and not node.one("template")
        return Term(kind, value, None if language else datatype, language, conditions, natural)

    def _kind(self, node: Resource, role: str, *, qualified: bool) -> TermKind:
        stated, constant = node.one("termType"), node.one("constant")
        if stated is None:
            if constant:
                return (
                    "literal"
                    if constant.is_literal and (self.modern or role == "object")
                    else "iri"
                )
            return (
                "literal" if role == "object" and (qualified or not node.one("template")) else "iri"
            )
        if (kind := _KINDS.get(local_name(stated.text))) is None:
            raise node.error(f"the term type {stated.term} is not supported", "termType")
        # Older tools write a constant IRI as a string.
        if (
            constant
            and self.modern
            and (kind == "blank" or constant.is_literal != (kind == "literal"))
        ):
            raise node.error("a constant cannot be made another type of term", "termType")
        return kind


def _true_condition(value: Expression | None) -> tuple[Expression, Expression] | None:
    """The condition and the value, if this is how the older FNML writes a conditional term."""
    if isinstance(value, Call) and local_name(value.function) == "trueCondition":
        arguments = {local_name(label or ""): each for label, each in value.arguments}
        if arguments.keys() == {"strBoolean", "str"}:
            return arguments["strBoolean"], arguments["str"]
    return None
