"""The pipeline's sink: a record's statements, as a dict of subjects."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import pyoxigraph

from biblift.errors import UsageError, did_you_mean
from biblift.files import ONTOLOGY
from biblift.mapping.compiler.binding import Binder
from biblift.mapping.compiler.code import Code, Program, Value
from biblift.mapping.compiler.loops import RECORD, Action, Loops, action
from biblift.mapping.compiler.nodes import Node
from biblift.mapping.compiler.terms import Quad, TermCompiler
from biblift.mapping.compiler.usage import Usage
from biblift.mapping.model import Document, Expression, Term
from biblift.mapping.runtime import record_text, record_texts
from biblift.rdf.terms import LIFT, PREFIXES, key_of, text_of

Subjects = dict[str, dict[str, Any]]
"""Subject term -> key -> distinct terms; a ``lift:`` key has bare texts, or one if functional."""


_FUNCTIONAL = PREFIXES["owl"] + "FunctionalProperty"
_PROPERTY = PREFIXES["rdf"] + "Property"


class TracedFact(NamedTuple):
    subject: str
    key: str
    value: str
    place: str
    """Of the rule that states it."""


Trace = list[TracedFact]


_IGNORED_KEYS = ("lift:formerIri",)
"""A stored mapping may state these. Nothing reads them."""


@cache
def core_keys() -> dict[str, bool]:
    """The ``lift:`` keys, and whether each is functional."""
    triples = pyoxigraph.parse(path=ONTOLOGY / "core.ttl", format=pyoxigraph.RdfFormat.TURTLE)
    return {
        key_of(name.value): kind.value == _FUNCTIONAL
        for name, _, kind, _ in triples
        if name.value.startswith(LIFT) and kind.value in (_FUNCTIONAL, _PROPERTY)
    }


def state(node: dict[str, Any], key: str, value: str) -> bool:
    """Add any statement to a node; false if that changes nothing."""
    if core_keys().get(key):
        return key not in node and node.setdefault(key, value) is value
    values = node.setdefault(key, [])
    if value in values and not key.startswith("lift:"):
        return False
    values.append(value)
    return True


def add_node(facts: Subjects, subject: str, node: dict[str, Any]) -> None:
    """Add what a rule says about a subject that already has a node."""
    known = facts[subject]
    for key, value in node.items():
        for each in value if isinstance(value, list) else [value]:
            state(known, key, each)


def value_for(key: str, term: str) -> str:
    return text_of(term) if key.startswith("lift:") else term


class FactsCompiler(Loops):
    """Makes ``lift(record) -> (facts, version, type)``, or with `tracing` the record's Trace."""

    def __init__(
        self,
        document: Document,
        base: str,
        *,
        extras: bool,
        references: bool = False,
        general: bool,
        tracing: bool = False,
    ) -> None:
        binder = Binder(document, strict=False, general=general)
        super().__init__(Code("lift", "record"), binder, streaming=False)
        self.evaluator.to_text, self.evaluator.to_texts = record_text, record_texts
        self.tracing = tracing
        self.terms = TermCompiler(binder, base)
        self.facts, self.trace, self.node = map(self.code.fresh, ("facts", "trace", "node"))
        self._certain: set[Action] = set()
        self._subjects: set[Node] = set()
        self._keys: set[str | None] = set()
        """The keys that the current node may have by now; None is any key."""
        rules = [rule for rule in document.rules if extras or not rule.extras]
        rules = [rule for rule in rules if references or not rule.references]
        self.actions = [self._action(quad) for rule in rules for quad in self.terms.quads(rule)]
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
            code.known[index.table] = Value(
                code.assign(index.table.detail.name, "{}"), certain=True
            )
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
        return code.finish(self.binder.document.name)

    def usage(self) -> Usage:
        return Usage(self.binder, self.actions, *self.results)

    def begin_subject(self, actions: Sequence[Action]) -> None:
        """Most subjects get a new node, in which the first value of each key needs no test."""
        subject = next(step for step in actions[0].steps if isinstance(step, Node))
        while subject.operation == "if" and len(subject.inputs) == 2:
            subject = subject.inputs[1]
        if self.tracing or subject in self._subjects:
            self._keys = {None}
            self.code.line(f"{self.node} = {self.facts}.get({self.subject}, {{}})")
        else:
            self._keys = set()
            self.code.line(f"{self.node} = {{}}")
        self._subjects.add(subject)

    def end_subject(self, actions: Sequence[Action]) -> None:
        code, facts, subject, node = self.code, self.facts, self.subject, self.node
        if self._certain.isdisjoint(actions):
            code.open(f"if {node}")
        code.open(f"if {facts}.setdefault({subject}, {node}) is not {node}")
        code.line(f"{code.refer(add_node)}({facts}, {subject}, {node})")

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
            if key not in core_keys() and key not in _IGNORED_KEYS:
                hint = did_you_mean(key, core_keys()) or "; docs/terms.md lists them"
                raise UsageError(f'{statement.place}: unknown core fact "{key}"{hint}')
            value = self.terms.bare(statement.object, rule, statement.place)

        def write() -> None:
            depth = self.code.depth
            if key is None or self.tracing:
                self._write_any(key, predicate, value, statement.place)
            else:
                self._write_fixed(key, value, once=made.steps[-1] is subject)
            self._keys.add(key)
            if self.code.depth == depth and made.steps[-1] is subject and not value.many:
                self._certain.add(made)

        made = action(rule.source, subject, [predicate, value], write)
        return made

    def _write_fixed(self, key: str, value: Node, *, once: bool) -> None:
        """A statement with a constant predicate; `once` if no field is looped over for it."""
        code, node, evaluator = self.code, self.node, self.evaluator
        is_new = once and self._keys.isdisjoint((key, None))
        functional, is_core = core_keys().get(key), key.startswith("lift:")
        if is_core and not functional and value.many:
            values = evaluator.listed(value)
            code.open(f"if {values}")
            if is_new:
                code.line(f"{node}[{key!r}] = {values}.copy()")
            else:
                code.line(f"{node}.setdefault({key!r}, []).extend({values})")
            return
        found = evaluator.each(value)
        if is_new and not value.many:
            code.line(f"{node}[{key!r}] = {found if functional else f'[{found}]'}")
        elif functional:
            code.line(f"{node}.setdefault({key!r}, {found})")
        elif is_core:
            code.line(f"{node}.setdefault({key!r}, []).append({found})")
        else:
            code.line(f"{code.refer(state)}({node}, {key!r}, {found})")

    def _write_any(self, fixed: str | None, predicate: Node, value: Node, place: str) -> None:
        code, each = self.code, self.evaluator.each
        key = code.assign("key", f"{code.refer(key_of)}({each(predicate)})")
        found = each(value) if fixed else f"{code.refer(value_for)}({key}, {each(value)})"
        found = code.assign("value", found)
        stating = f"{code.refer(state)}({self.node}, {key}, {found})"
        if self.tracing:
            code.open(f"if {stating}")
            fact = f"{code.refer(TracedFact)}({self.subject}, {key}, {found}, {place!r})"
            stating = f"{self.trace}.append({fact})"
        code.line(stating)
