"""YARRRML's mappings, as rules."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from biblift.errors import did_you_mean
from biblift.mapping.model import (
    Constant,
    JoinKey,
    Link,
    Rule,
    Statement,
    Term,
    TermKind,
    root_of,
)
from biblift.mapping.outline import several
from biblift.mapping.vocabulary import FUNCTION_PREFIXES, RDF_TYPE, local_name
from biblift.mapping.yarrrml.drafts import PAIR_KEYS, Draft
from biblift.mapping.yarrrml.heads import Head, read_heads
from biblift.mapping.yarrrml.inline import LeftOutError, Scope
from biblift.mapping.yarrrml.sources import SourceReader
from biblift.mapping.yarrrml.values import CALL_KEYS, CONDITION_KEY, TARGETS, Values, is_cases

_TYPE = Term("iri", Constant(RDF_TYPE))


def read_rules(mappings: Mapping[str, Draft], sources: SourceReader) -> list[Rule]:
    heads = read_heads(mappings, sources)
    every = [head for each in heads.values() for head in each]
    rules = [rule for head in every for rule in _RuleReader(head, heads).rules()]
    for head in every:
        head.check_arguments()
    return rules


class _RuleReader:
    def __init__(self, head: Head, heads: Mapping[str, list[Head]]) -> None:
        self.head = head
        self.heads = heads
        self.inverses: list[tuple[Term, Statement]] = []

    def rules(self) -> Iterator[Rule]:
        head = self.head
        subject = replace(head.subject, conditions=(*head.conditions, *head.subject.conditions))
        statements: list[Statement] = []
        for _, pair, values in head.draft.pairs:
            if pair is not None:
                with suppress(LeftOutError):
                    statements += list(_PairReader(self, values).statements(pair, subject))
        rule = Rule(
            head.name,
            root_of(head.scope.field),
            subject,
            head.graphs,
            tuple(statements),
            head.draft.written.values.outline.place(head.draft.written.name),
            extras=head.extras,
            references=head.references,
        )
        yield rule
        for count, (target, statement) in enumerate(self.inverses, 1):
            inverse = (replace(statement, object=subject),)
            name = f"{rule.name}~inverse{count}"
            yield replace(rule, name=name, subject=target, statements=inverse)


class _PairReader:
    def __init__(self, rule: _RuleReader, values: Values) -> None:
        self.head, self.heads, self.inverses = rule.head, rule.heads, rule.inverses
        self.values = values
        self.outline = values.outline

    def statements(self, pair: Any, subject: Term) -> Iterator[Statement]:
        block = self._block_of(pair)
        place = self.outline.place(pair)
        graphs = self._terms(block.get("graphs"), "iri")
        conditions = self.values.conditions(block.get("condition"), self.head.scope)
        for predicate in self._predicates(block["predicates"]):
            kind: TermKind = "iri" if predicate.value == _TYPE.value else "literal"
            objects = block["objects"]
            for written in [objects] if is_cases(objects) else several(objects):
                for found in self._objects(written, kind, block.get("qualifier"), pair):
                    found = replace(found, conditions=(*conditions, *found.conditions))
                    yield Statement(predicate, found, graphs, place)
                    for inverse in self._predicates(block.get("inversepredicates")):
                        if isinstance(found, Link) or found.kind == "literal":
                            raise self.outline.error(pair, "an inverse needs an object with ~iri")
                        if found.value is None or subject.value is None:
                            cause = "an inverse needs a value for each blank node"
                            raise self.outline.error(pair, cause)
                        self.inverses.append((found, Statement(inverse, found, graphs, place)))

    def _block_of(self, pair: Any) -> dict[str, Any]:
        if isinstance(pair, list):
            block = dict(zip(("predicates", "objects", "qualifier"), pair, strict=False))
            if len(pair) > 3 or (len(pair) == 3 and _is_cut_call(pair[1])):
                cause = 'inside "[...]" a comma ends a value; quote a call, or use "p:" and "o:"'
                raise self.outline.error(pair, cause)
        elif isinstance(pair, dict):
            block = self.outline.block(pair, "a predicate-object pair", PAIR_KEYS, TARGETS)
        else:
            block = {}
        if not (several(block.get("predicates")) and several(block.get("objects"))):
            cause = 'each item of "po" needs a predicate and an object, like [ex:name, $(name)]'
            raise self.outline.error(pair, cause)
        return block

    def _predicates(self, value: Any) -> list[Term]:
        return [
            _TYPE if each == "a" else self.values.term(each, self.head.scope, "iri", value)
            for each in several(value)
        ]

    def _terms(self, value: Any, kind: TermKind) -> tuple[Term, ...]:
        scope = self.head.scope
        return tuple(self.values.term(each, scope, kind, value) for each in several(value))

    def _objects(
        self, value: Any, kind: TermKind, qualifier: Any, near: Any
    ) -> Iterator[Term | Link]:
        if isinstance(value, dict) and "mapping" in value:
            if qualifier is not None:
                raise self.outline.error(qualifier, "only a literal has a datatype or language")
            yield from self._links(value)
            return
        if isinstance(value, list) and len(value) in (1, 2) and not is_cases(value):
            value, qualifier = [*value, qualifier][:2]
        if _is_language(value):
            cause = f'"{value}" is no object; a language comes third, like [ex:p, $(a), en~lang]'
            raise self.outline.error(value, cause)
        term = self.values.term(value, self.head.scope, kind, near)
        if _is_language(qualifier):
            yield self.values.qualified(term, None, qualifier, self.head.scope)
        else:
            yield self.values.qualified(term, qualifier, None, self.head.scope)

    def _links(self, value: dict[str, Any]) -> Iterator[Link]:
        block = self.outline.block(value, "a link", f"mapping {CONDITION_KEY}", TARGETS)
        name = self.outline.text(block["mapping"], '"mapping"', value)
        if name not in self.heads:
            hint = did_you_mean(name, self.heads)
            raise self.outline.error(name, f'unknown mapping "{name}"{hint}')
        for other in self.heads[name]:
            keys = (self._key(each, other.scope) for each in several(block.get("condition")))
            yield Link(other.name, tuple(keys))

    def _key(self, condition: Any, other: Scope) -> JoinKey:
        if isinstance(condition, dict):
            block = self.outline.block(condition, "a join condition", CALL_KEYS)
            parameters = self.values.parameters(block.get("parameters"))
            if local_name(str(block.get("function"))) == "equal" and len(parameters) == 2:
                # Unless they say whose they are, the first is ours and the second the other's.
                parameters.sort(key=lambda each: each.name.endswith("2"))
                for (_, ours, side), (_, theirs, other_side) in (parameters, parameters[::-1]):
                    if "o" not in self._sides(ours, side) and "s" not in self._sides(
                        theirs, other_side
                    ):
                        read = self.values.expression
                        return JoinKey(read(ours, self.head.scope), read(theirs, other))
        raise self.outline.error(
            condition,
            'only "function: equal" with one parameter from each side is supported in a join',
        )

    def _sides(self, argument: Any, side: str | None) -> set[str | None]:
        """The sides of a join that an argument, and the calls in it, say that they read."""
        nested = (
            argument.get("parameters", argument.get("pms")) if isinstance(argument, dict) else None
        )
        inner = (self._sides(value, each) for _, value, each in self.values.parameters(nested))
        return {side}.union(*inner)


def _is_language(value: Any) -> bool:
    return isinstance(value, str) and value.endswith("~lang")


def _is_cut_call(value: Any) -> bool:
    called = isinstance(value, str) and value.partition(":")[0] in FUNCTION_PREFIXES
    return called and value.count("(") > value.count(")")
