"""A mapping as standard RML. What RML has no word for becomes an annotation."""

from collections.abc import Iterator
from urllib.parse import quote

import orjson

from biblift.mapping.header import FORMAT_VERSION
from biblift.mapping.model import (
    Constant,
    Document,
    Expression,
    Field,
    Link,
    Position,
    Rule,
    Term,
    leaves,
    root_of,
    within_depth,
)
from biblift.mapping.rml.expressions import ENCODINGS
from biblift.mapping.rml.view_writer import Block, Turtle, ViewWriter, in_template
from biblift.mapping.runtime import is_iri
from biblift.mapping.vocabulary import ANNOTATION, PARAMETER, RML, YARRRML_PREFIXES
from biblift.rdf.terms import PREFIXES, literal, text_of
from biblift.reading.yaml_file import plain

_TYPES = {"iri": "IRI", "uri": "URI", "unsafe": "UnsafeIRI", "blank": "BlankNode"}
_IN_HEADER = (
    "source",
    "recognise",
    "unused",
    "envelopes",
    "inherits",
    "skip",
    "deleted",
    "diagnose",
)


def to_rml(document: Document) -> str:
    with within_depth(document.name):
        return _Writer(document.checked()).text()


class _Writer:
    def __init__(self, document: Document) -> None:
        self.document = document
        ours = {"rml": RML, "biblift": ANNOTATION, "parameter": PARAMETER}
        self.turtle = Turtle(
            PREFIXES | YARRRML_PREFIXES | document.prefixes | ours, ("rml", "biblift")
        )
        self.rules = {rule.name: rule for rule in document.rules}
        self.labels = {_subject(name) for name in self.rules}
        self.views: dict[Field, ViewWriter] = {}
        used = [document.version, document.type, *(e for r in document.rules for e in _used(r))]
        self.fielded = {
            root_of(leaf.field)
            for expression in used
            for leaf in leaves(expression)
            if leaf.field.parent or isinstance(leaf, Position)
        }

    def text(self) -> str:
        about: Block = []
        self.turtle.describe("<>", about)
        blocks: list[Block] = [[] for _ in self.rules]
        for name, block in zip(self.rules, blocks, strict=True):
            self.turtle.describe(_subject(name), block)
        for rule, block in zip(self.rules.values(), blocks, strict=True):
            block += self._rule(rule)
        about += self._annotations()
        return self.turtle.text()

    def _annotations(self) -> Block:
        document, written = self.document, self.document.header.written
        header: dict[str, object] = {"version": FORMAT_VERSION}
        header |= {key: plain(written[key]) for key in _IN_HEADER if key in written}
        header |= {"tables": document.header.tables} if document.header.tables else {}
        lines = orjson.dumps(header, option=orjson.OPT_INDENT_2).decode().split("\n")
        text = "\n".join(literal(line)[1:-1].replace('\\"', '"') for line in lines)
        json = self.turtle.iri(PREFIXES["rdf"] + "JSON")
        block: Block = [("biblift:header", f'"""{text}"""^^{json}')]
        block += [] if document.strict else [("biblift:lenient", "true")]
        stated = {"biblift:version": document.version, "biblift:type": document.type}
        roots = [root_of(leaf.field) for each in stated.values() for leaf in leaves(each)]
        if any(stated.values()):
            view = self._view(roots[0] if roots else document.rules[0].source)
            block.append(("biblift:record", view.subject))
            block += [(key, view.term(each)) for key, each in stated.items() if each]
        return block

    def _view(self, root: Field) -> ViewWriter:
        if root not in self.views:
            fielded = root in self.fielded
            self.views[root] = ViewWriter(root, self.turtle, self._label, fielded=fielded)
        return self.views[root]

    def _label(self, hint: str) -> str:
        label, count = _subject(hint), 1
        while label in self.labels:
            count += 1
            label = _subject(f"{hint}-{count}")
        self.labels.add(label)
        return label

    def _rule(self, rule: Rule) -> Block:
        view = self._view(rule.source)
        graphs = [self._role("graph", each, view) for each in rule.graphs]
        block: Block = [("a", "rml:TriplesMap"), ("rml:logicalSource", view.subject)]
        block += [("rml:baseIRI", self.turtle.iri(rule.base))] if rule.base else []
        block += [("biblift:extras", "true")] if rule.extras else []
        block += [("biblift:references", "true")] if rule.references else []
        block.append(("rml:subjectMap", self._term(rule.subject, view) + graphs))
        for statement in rule.statements:
            pair = [self._role("predicate", statement.predicate, view)]
            pair.append(self._role("object", statement.object, view))
            pair += [self._role("graph", each, view) for each in statement.graphs]
            block.append(("rml:predicateObjectMap", pair))
        return block

    def _role(self, role: str, term: Term | Link, view: ViewWriter) -> tuple[str, str | Block]:
        block = self._link(term, view) if isinstance(term, Link) else self._term(term, view)
        if [key for key, _ in block] == ["rml:constant"]:
            return f"rml:{role}", block[0][1]
        return f"rml:{role}Map", block

    def _link(self, link: Link, view: ViewWriter) -> Block:
        other = self._view(self.rules[link.rule].source)
        block: Block = [("rml:parentTriplesMap", _subject(link.rule))]
        for ours, theirs in link.keys:
            sides: Block = [
                ("rml:childMap", view.term(ours)),
                ("rml:parentMap", other.term(theirs)),
            ]
            block.append(("rml:joinCondition", sides))
        return block + [("rml:condition", view.term(each)) for each in link.conditions]

    def _term(self, term: Term, view: ViewWriter) -> Block:
        block = [] if term.value is None else self._value(term.value, term.kind, view)
        constant = bool(block) and block[0][0] == "rml:constant"
        if not constant:
            block.append(("rml:termType", f"rml:{_TYPES.get(term.kind, 'Literal')}"))
        # Without a datatype RML would type JSON's numbers and booleans.
        untyped = term.kind == "literal" and not (constant or term.natural or term.language)
        datatype = term.datatype or (Constant(PREFIXES["xsd"] + "string") if untyped else None)
        for name, value, kind in (
            ("datatype", datatype, "iri"),
            ("language", term.language, "literal"),
        ):
            if value is not None:
                inner = self._value(value, kind, view)
                short = inner[0][0] == "rml:constant"
                block.append((f"rml:{name}", inner[0][1]) if short else (f"rml:{name}Map", inner))
        return block + [("rml:condition", view.term(each)) for each in term.conditions]

    def _value(self, value: Expression, kind: str, view: ViewWriter) -> Block:
        block = list(view.term(value, ENCODINGS.get(kind)))
        if kind == "literal" or block[0][0] != "rml:constant":
            return block
        text = text_of(str(block[0][1]))
        if kind != "blank" and is_iri(text):
            return [("rml:constant", self.turtle.iri(text))]
        # Only a template can be relative to the base, or label a blank node.
        return [("rml:template", literal(in_template(text)))]


def _subject(name: str) -> str:
    return f"<#{quote(name, safe='~')}>"


def _used(rule: Rule) -> Iterator[Expression | None]:
    terms: list[Term | Link] = [rule.subject, *rule.graphs]
    for statement in rule.statements:
        terms += [statement.predicate, statement.object, *statement.graphs]
    for term in terms:
        yield from term.conditions
        if isinstance(term, Link):
            yield from (side for pair in term.keys for side in pair)
        else:
            yield from (term.value, term.datatype, term.language)
