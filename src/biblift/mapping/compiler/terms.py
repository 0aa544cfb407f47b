"""From terms to the nodes that spell them, with every check that could fail and no other."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from biblift.errors import UsageError
from biblift.mapping import runtime
from biblift.mapping.compiler.binding import ENCODERS, Binder
from biblift.mapping.compiler.nodes import Node
from biblift.mapping.functions import dates, identifiers
from biblift.mapping.model import (
    Constant,
    Expression,
    Field,
    Link,
    Position,
    Rule,
    Statement,
    Template,
    Term,
)
from biblift.rdf.terms import XSD, literal

# Once an IRI's path has begun, encoded text cannot make it ill-formed.
_UP_TO_PATH = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:(//[^/?#]*[/?#]|[^/])")
# What these give needs no escaping in a literal.
_GIVE_DIGITS = (dates.date, dates.year, dates.month)
_NATURAL = {"number": f"{XSD}integer", "boolean": f"{XSD}boolean"}


class Quad(NamedTuple):
    """One statement of a rule. Its predicate and graphs are bare IRIs."""

    rule: Rule
    statement: Statement
    subject: Node
    predicate: Node
    object: Node
    graphs: tuple[Node, ...]


class TermCompiler:
    """The terms of one document."""

    def __init__(self, binder: Binder, base: str) -> None:
        self.binder = binder
        self.base = base
        self.rules = {rule.name: rule for rule in binder.document.rules}

    def quads(self, rule: Rule) -> Iterator[Quad]:
        subject = self.subject(rule)
        for number, statement in enumerate(rule.statements):
            place = statement.place
            predicate, *graphs = (
                self._only_iri(term, rule, place, "a predicate" if count == 0 else "a graph")
                for count, term in enumerate((statement.predicate, *rule.graphs, *statement.graphs))
            )
            target = statement.object
            if isinstance(target, Term) and target.value is None:
                target = replace(target, value=self._fresh(rule, f".{number}", subject.scopes))
            spelled = self._spelled(target, rule, place)
            yield Quad(rule, statement, subject, predicate, spelled, tuple(dict.fromkeys(graphs)))

    def subject(self, rule: Rule) -> Node:
        if rule.subject.kind == "literal":
            raise UsageError(f"{rule.place}: a subject cannot be a literal")
        return self._spelled(rule.subject, rule, rule.place)

    def bare(self, term: Term | Link, rule: Rule, place: str) -> Node:
        """An IRI without its brackets, or a literal's text."""
        if isinstance(term, Link):
            other = self.rules[term.rule]
            node = self._linked(term, rule, self.bare(other.subject, other, other.place))
        else:
            node = self._text(term, rule, place)
        return self._guarded(node, term.conditions)

    def _text(self, term: Term, rule: Rule, place: str) -> Node:
        text = self.binder.text(term.value or self._fresh(rule, "", self._scopes_of_objects(rule)))
        return (
            text if term.kind in ("literal", "blank") else self._iri(text, term.kind, rule, place)
        )

    def _only_iri(self, term: Term, rule: Rule, place: str, what: str) -> Node:
        if term.kind in ("literal", "blank"):
            raise UsageError(f"{place}: {what} must be an IRI")
        return self.bare(term, rule, place)

    def _spelled(self, term: Term | Link, rule: Rule, place: str) -> Node:
        if isinstance(term, Link):
            node = self._linked(term, rule, self.subject(self.rules[term.rule]))
        elif term.kind == "literal" and term.value is not None:
            node = self._literal(term, self.binder.value(term.value), rule, place)
        elif term.kind == "blank":
            node = self.binder.helper(runtime.label, self._text(term, rule, place), certain=True)
        else:
            node = self.binder.concat("<", self._text(term, rule, place), ">")
        return self._guarded(node, term.conditions)

    def _guarded(self, node: Node, conditions: tuple[Expression, ...]) -> Node:
        for condition in reversed(conditions):
            node = self.binder.make("if", self.binder.condition(condition), node, many=node.many)
        return node

    def _linked(self, link: Link, rule: Rule, subject: Node) -> Node:
        source = self.rules[link.rule].source
        if source is rule.source and not link.keys:
            return subject
        return self.binder.matches(source, link.keys, subject)

    def _fresh(self, rule: Rule, role: str, scopes: Iterable[Field]) -> Expression:
        """A new blank node's label for each item of the rule's source and of some fields."""
        parts: list[Expression] = [Constant(f"#{list(self.rules).index(rule.name)}{role}")]
        for scope in dict.fromkeys((rule.source, *scopes)):
            parts += [Constant("-"), Position(scope)]
        return Template(tuple(parts))

    def _scopes_of_objects(self, rule: Rule) -> Iterator[Field]:
        for statement in rule.statements:
            if isinstance(statement.object, Term) and statement.object.value is not None:
                yield from self.binder.value(statement.object.value).scopes

    def _literal(self, term: Term, value: Node, rule: Rule, place: str) -> Node:
        binder = self.binder
        if value.kind == "number" or _calls(value, *_GIVE_DIGITS):
            quoted = binder.concat('"', value, '"')
        else:
            quoted = binder.helper(literal, binder.as_text(value), certain=True)
        if term.language is not None:
            return binder.concat(quoted, "@", self._language(binder.text(term.language), place))
        if term.datatype is not None:
            datatype = self._iri(binder.text(term.datatype), "iri", rule, place)
            return self._typed(quoted, datatype, place)
        if term.natural and value.kind in _NATURAL:
            return binder.concat(quoted, f"^^<{_NATURAL[value.kind]}>")
        return binder.as_natural(value) if term.natural and value.kind == "json" else quoted

    def _typed(self, quoted: Node, datatype: Node, place: str) -> Node:
        if datatype.operation != "constant":
            return self.binder.helper(runtime.typed, quoted, datatype, self._error_place(place))
        if (suffix := runtime.typed("", datatype.detail, None)) is None:
            raise UsageError(f"{place}: rdf:langString needs a language; give that instead")
        return self.binder.concat(quoted, suffix)

    def _language(self, tag: Node, place: str) -> Node:
        if tag.operation != "constant":
            return self.binder.helper(runtime.language, tag, self._error_place(place))
        if not runtime.is_language(tag.detail):
            raise UsageError(f'{place}: "{tag.detail}" is not a language tag like "en" or "pt-BR"')
        return tag

    def _error_place(self, place: str) -> Node:
        return self.binder.make(
            "constant", detail=f"{place}: the rule" if self.binder.strict else None
        )

    def _iri(self, text: Node, kind: str, rule: Rule, place: str) -> Node:
        binder, base = self.binder, self.binder.constant(rule.base or self.base)
        if kind == "unsafe" and binder.strict:
            return binder.helper(runtime.unsafe_iri, text, base, certain=True)
        if _is_surely_iri(text):
            return text
        if text.operation == "constant":
            if (whole := runtime.iri(text.detail, base.detail, None)) is None:
                raise UsageError(f'{place}: "{text.detail}" is not a well-formed IRI')
            return binder.constant(whole)
        if text.operation == "concat" and _is_part(text):
            whole_iri = self._iri(text.inputs[0].inputs[0], kind, rule, place)
            stem = binder.helper(runtime.stem, whole_iri, certain=True)
            return binder.concat(stem, *text.inputs[1:])
        return binder.helper(runtime.iri, text, base, self._error_place(place))


def _calls(node: Node, *helpers: object) -> bool:
    return node.operation == "call" and node.detail.python in helpers


def _is_part(node: Node) -> bool:
    return _calls(node.inputs[0], runtime.stem)


def _reaches_path(start: Node) -> bool:
    return start.operation == "constant" and _UP_TO_PATH.match(start.detail) is not None


def _is_surely_iri(node: Node) -> bool:
    match node.operation:
        case "constant":
            return runtime.is_iri(node.detail)
        case "lookup":
            return all(map(runtime.is_iri, set(node.inputs[0].detail.value.values())))
        case "first" | "head" | "all":
            return all(map(_is_surely_iri, node.inputs))
        case "if":
            return all(map(_is_surely_iri, node.inputs[1:]))
        case "call" if node.detail.python is identifiers.iri:
            return _reaches_path(node.inputs[0]) and runtime.is_iri(node.inputs[0].detail)
        case "concat":
            start, *rest = node.inputs
            if not _reaches_path(start):
                return False
            holes = [each for each in rest if each.operation != "constant"]
            outline = "".join("_" if each in holes else each.detail for each in node.inputs)
            encoders = ENCODERS.values()
            encoded = all(each.kind == "number" or _calls(each, *encoders) for each in holes)
            return encoded and runtime.is_iri(outline)
    return False
