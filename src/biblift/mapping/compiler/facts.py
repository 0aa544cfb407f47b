"""The pipeline's sink: a record's statements, as a dict of subjects."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import pyoxigraph

from biblift.errors import UsageError, did_you_mean
from biblift.files.bundled import ONTOLOGY
from biblift.mapping.compiler.binding import Binder
from biblift.mapping.compiler.code import Code, Program, Value
from biblift.mapping.compiler.loops import RECORD, Action, Loops, action
from biblift.mapping.compiler.nodes import Node
from biblift.mapping.compiler.terms import Quad, Speller
from biblift.mapping.model import Document, Expression, Term
from biblift.mapping.runtime import record_text, record_texts
from biblift.rdf.terms import LIFT, PREFIXES, key_of, text_of

Facts = dict[str, dict[str, Any]]
"""Subject term -> key -> distinct terms; a ``lift:`` key has bare texts, or one if functional."""

Trace = list[tuple[str, str, str, str]]
"""Subject, key, value and the place of the rule."""

_FUNCTIONAL = PREFIXES["owl"] + "FunctionalProperty"
_PROPERTY = re.compile(r"#(Functional)?Property$")


@cache
def core_keys() -> dict[str, bool]:
    """The ``lift:`` keys, and whether each is functional."""
    triples = pyoxigraph.parse(path=ONTOLOGY / "core.ttl", format=pyoxigraph.RdfFormat.TURTLE)
    typed = ((str(each.subject)[1:-1], str(each.object)[1:-1]) for each in triples)
    return {
        key_of(name): kind == _FUNCTIONAL
        for name, kind in typed
        if name.startswith(LIFT) and _PROPERTY.search(kind)
    }


def add_term(node: dict[str, Any], key: str, term: str) -> None:
    if term not in node[key]:
        node[key].append(term)


def state(node: dict[str, Any], key: str, value: str) -> bool:
    """Add any statement to a node; false if that changes nothing."""
    if core_keys().get(key):
        return key not in node and node.setdefault(key, value) is value
    values = node.setdefault(key, [])
    if value in values and not key.startswith("lift:"):
        return False
    values.append(value)
    return True


def value_for(key: str, term: str) -> str:
    return text_of(term) if key.startswith("lift:") else term


class FactsCompiler(Loops):
    """Makes ``lift(record) -> (facts, version, type)``, or with `tracing` the record's Trace."""

    def __init__(
        self, document: Document, base: str, *, extras: bool, general: bool, tracing: bool = False
    ) -> None:
        binder = Binder(document, strict=False, general=general)
        super().__init__(Code("lift", "record"), binder, streaming=False)
        self.evaluator.to_text, self.evaluator.to_texts = record_text, record_texts
        self.document = document
        self.tracing = tracing
        self.speller = Speller(binder, base)
        self.facts, self.trace, self.node = map(self.code.fresh, ("facts", "trace", "node"))
        self._certain: set[Action] = set()
        rules = [rule for rule in document.rules if extras or not rule.extras]
        self.actions = [self._action(quad) for rule in rules for quad in self.speller.quads(rule)]
        self.results = [self._result(each) for each in (document.version, document.type)]
        fills = [self.indexing(index) for index in binder.indexes.values()]
        self.actions = [*fills, *self.actions]

    def program(self) -> Program:
        code = self.code
        code.known[RECORD, dict] = Value("record")
        code.line(f"{self.facts} = {{}}")
        if self.tracing:
            code.line(f"{self.trace} = []")
        for index in self.binder.indexes.values():
            table = self.binder.make("python", detail=index.table)
            code.known[table] = Value(code.assign(index.table.name, "{}"), certain=True)
        names = [code.fresh(name) for name in ("version", "kind")]
        code.line(f"{' = '.join(names)} = None")
        results = [
            action(node.scopes[0], None, [node], self._assignment(name, node))
            for name, node in zip(names, self.results, strict=True)
            if node.scopes
        ]
        self.write([*self.actions, *results])
        names = [
            name if node.scopes else self.evaluator.value(node).code
            for name, node in zip(names, self.results, strict=True)
        ]
        code.line(f"return {self.trace if self.tracing else ', '.join((self.facts, *names))}")
        return code.finish(self.document.name)

    def begin_subject(self, actions: Sequence[Action]) -> None:
        self.code.line(f"{self.node} = {self.facts}.setdefault({self.subject}, {{}})")

    def end_subject(self, actions: Sequence[Action]) -> None:
        if self._certain.isdisjoint(actions):
            self.code.line(f"if not {self.node}:")
            self.code.line(f"    del {self.facts}[{self.subject}]")

    def _result(self, expression: Expression | None) -> Node:
        node = self.binder.constant("") if expression is None else self.binder.text(expression)
        return self.binder.make("head", node) if node.many else node

    def _assignment(self, name: str, node: Node) -> Callable[[], None]:
        return lambda: self.code.line(f"{name} = {self.evaluator.value(node).code}")

    def _action(self, quad: Quad) -> Action:
        rule, statement, subject, predicate, value, graphs = quad
        terms = (rule.subject, statement.object)
        if graphs or any(isinstance(term, Term) and term.kind == "blank" for term in terms):
            what = (
                "named graphs" if graphs else 'blank nodes; give each mapping an "s" with fn:part'
            )
            raise UsageError(f"{statement.place}: the mapping of a source makes no {what}")
        key = key_of(predicate.detail) if predicate.operation == "constant" else None
        if key and key.startswith("lift:"):
            if key not in core_keys():
                hint = did_you_mean(key, core_keys()) or "; see ontology/core.ttl"
                raise UsageError(f'{statement.place}: unknown core fact "{key}"{hint}')
            value = self.speller.bare(statement.object, rule, statement.place)

        def write() -> None:
            depth = self.code.depth
            if key is None or self.tracing:
                self._write_any(key, predicate, value, statement.place)
            else:
                self._write_fixed(key, value)
            if self.code.depth == depth and made.steps[-1] is subject and not value.many:
                self._certain.add(made)

        made = action(rule.source, subject, [predicate, value], write)
        return made

    def _write_fixed(self, key: str, value: Node) -> None:
        code, node = self.code, self.node
        if core_keys().get(key):
            code.line(f"{node}.setdefault({key!r}, {self.evaluator.each(value)})")
        elif key.startswith("lift:") and value.many:
            values = self.evaluator.listed(value)
            code.open(f"if {values}")
            code.line(f"{node}.setdefault({key!r}, []).extend({values})")
        elif key.startswith("lift:"):
            code.line(f"{node}.setdefault({key!r}, []).append({self.evaluator.each(value)})")
        else:
            term = code.assign("term", self.evaluator.each(value))
            code.line(f"if {key!r} in {node}:")
            code.line(f"    {code.refer(add_term)}({node}, {key!r}, {term})")
            code.line("else:")
            code.line(f"    {node}[{key!r}] = [{term}]")

    def _write_any(self, fixed: str | None, predicate: Node, value: Node, place: str) -> None:
        code, each = self.code, self.evaluator.each
        key = code.assign("key", f"{code.refer(key_of)}({each(predicate)})")
        found = each(value) if fixed else f"{code.refer(value_for)}({key}, {each(value)})"
        found = code.assign("value", found)
        stating = f"{code.refer(state)}({self.node}, {key}, {found})"
        if self.tracing:
            code.open(f"if {stating}")
            stating = f"{self.trace}.append(({self.subject}, {key}, {found}, {place!r}))"
        code.line(stating)
