"""Years that compare and count as numbers, though the graph has them as xsd:gYear.

By the standard that is a type error, which a FILTER takes for false; section 17.3.1 lets an engine
give a result in its place. Oxigraph's operators cannot be extended, so the query is rewritten, to
plain SPARQL. What is added asks each value for its datatype, so other values fare as they did.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from enum import Flag, auto
from functools import reduce
from operator import or_

from biblift.querying.outline import ARITHMETIC, COMPARISONS, Binding, Node, Variable, outline
from biblift.rdf.terms import PREFIXES, XSD

Ask = Callable[[str], bool]
"""Answers an ASK query over the graph."""

_DBLP = PREFIXES["dblp"]
_YEAR_PROPERTIES = (f"{_DBLP}yearOfPublication", f"{_DBLP}yearOfEvent")
_G_YEAR = f"{XSD}gYear"
# Oxigraph has no casts to these.
_SMALL_INTEGERS = {XSD + name for name in ("int", "long", "short", "nonNegativeInteger")}
_NUMBERS = {XSD + name for name in ("integer", "decimal", "float", "double")} | _SMALL_INTEGERS
_TAKE_NUMBERS = {*ARITHMETIC, *_NUMBERS, "ABS", "AVG", "CEIL", "FLOOR", "ROUND", "SUM"}
_GIVE_NUMBERS = {*_TAKE_NUMBERS, "COUNT", "STRLEN", "YEAR"}
_TAKE_TEXT = {
    *("CONCAT", "CONTAINS", "GROUP_CONCAT", "REGEX", "REPLACE"),
    *("STRENDS", "STRLEN", "STRSTARTS", "SUBSTR"),
}
_GIVE_AN_OPERAND = {"(", "COALESCE", "IF", "MAX", "MIN", "SAMPLE"}
_EXPRESSION_OR_NUMBER = re.compile(r"""\(|(?<![\w/#:%.-])[0-9]""")
_LONGEST_REPEATED = 2**16


class _Holds(Flag):
    """What an expression's values may be."""

    YEAR = auto()
    NUMBER = auto()
    DIGITS = auto()
    """A string such as "2021"."""
    ANYTHING = auto()
    """The object of a variable predicate."""
    UNKNOWN = auto()
    OTHER = auto()
    """Known to be none of these."""


_NOTHING = _Holds(0)
_COUNTABLE = _Holds.NUMBER | _Holds.DIGITS


def with_years_as_numbers(text: str, ask: Ask, *, only_dblp: bool = False) -> str:
    """The query as its author meant it. `only_dblp` looks for years in no other properties."""
    if not _EXPRESSION_OR_NUMBER.search(text):
        return text
    try:
        return _Rewriting(text, ask, only_dblp).result()
    except RecursionError:
        return text


class _Rewriting:
    def __init__(self, text: str, ask: Ask, only_dblp: bool) -> None:
        self._pieces = list(text)
        self._ask, self._only_dblp = ask, only_dblp
        self._calls, self._bindings = outline(text)
        self._sources: dict[Variable, list[Binding]] = defaultdict(list)
        for binding in self._bindings:
            if binding.target.kind == "variable":
                self._sources[binding.target.variable].append(binding)
        self._variables: dict[Variable, _Holds] = {}
        self._sampled: dict[str, bool] = {}

    def result(self) -> str:
        matched = list(self._matched_with_years())
        written = {node: iris for node, iris in matched if node.kind == "literal"}
        if written and not self._are_stated(written):
            for node in written:
                self._put(node, f'"{int(node.name):04}"^^<{_G_YEAR}>')
        computed = {
            node
            for node, iris in matched
            if node.kind != "literal" and all(map(self._has_years, iris))
        }
        for node in computed.difference(self._calls):
            self._as_year(node)
        for call in self._calls:
            self._rewrite(call)
            if call in computed:
                self._as_year(call)
        return "".join(self._pieces)

    def _text(self, node: Node) -> str:
        return "".join(self._pieces[node.start : node.end])

    def _put(self, node: Node, text: str) -> None:
        self._pieces[node.start : node.end] = [f" {text} ", *[""] * (node.end - node.start - 1)]

    def _matched_with_years(self) -> Iterator[tuple[Node, set[str]]]:
        """The numbers that patterns want as a year, each with the patterns' properties."""
        for binding in self._bindings:
            if _is_year_in_digits(binding.target) and (iris := self._year_properties([binding])):
                yield binding.target, iris
        for sources in self._sources.values():
            patterns = [each for each in sources if each.value is None]
            for given in sources if patterns else ():
                if (value := given.value) is None:
                    continue
                is_computed = value.kind != "literal" and self._holds(value) & _COUNTABLE
                if (is_computed or _is_year_in_digits(value)) and (
                    iris := self._year_properties(list(filter(given.meets, patterns)))
                ):
                    yield value, iris

    def _year_properties(self, patterns: list[Binding]) -> set[str]:
        """The patterns' predicates, if all of them have years."""
        predicates = [each for pattern in patterns for each in pattern.predicates]
        if all(self._objects_of(each) == _Holds.YEAR for each in predicates):
            return {each.name for each in predicates}
        return set()

    def _are_stated(self, written: dict[Node, set[str]]) -> bool:
        """Whether the graph has such years as they are written, as other people's graphs may."""
        values = " ".join(sorted(set(map(_spelt, written))))
        return any(
            self._ask(f"ASK {{ VALUES ?o {{ {values} }} FILTER EXISTS {{ ?s <{iri}> ?o }} }}")
            for iri in sorted(set().union(*written.values()))
        )

    def _has_years(self, iri: str) -> bool:
        if iri not in self._sampled:
            first = f"SELECT ?o {{ ?s <{iri}> ?o }} LIMIT 1"
            self._sampled[iri] = self._ask(f"ASK {{ {{ {first} }} FILTER ({_is_year('?o')}) }}")
        return self._sampled[iri]

    def _objects_of(self, predicate: Node) -> _Holds:
        if predicate.kind == "variable" and not self._only_dblp:
            return _Holds.ANYTHING
        if predicate.kind != "iri":
            return _Holds.UNKNOWN
        if self._only_dblp or predicate.name.startswith(_DBLP):
            return _Holds.YEAR if predicate.name in _YEAR_PROPERTIES else _Holds.UNKNOWN
        return _Holds.YEAR if self._has_years(predicate.name) else _Holds.UNKNOWN

    def _holds(self, node: Node) -> _Holds:
        if node.kind == "variable":
            return self._variable_holds(node.variable)
        if node.kind == "call" and node.name in _GIVE_AN_OPERAND:
            return reduce(or_, map(self._holds, node.operands[node.name == "IF" :]), _NOTHING)
        made = node.operands[-1].name if node.name == "STRDT" and node.operands else node.name
        datatype = made if node.kind == "call" else node.datatype
        if datatype == _G_YEAR:
            return _Holds.YEAR
        if datatype in _GIVE_NUMBERS:
            return _Holds.NUMBER
        if node.kind == "call":
            return _Holds.UNKNOWN
        return _Holds.DIGITS if _is_year_in_digits(node) else _Holds.OTHER

    def _variable_holds(self, variable: Variable) -> _Holds:
        if variable not in self._variables:
            self._variables[variable] = found = _NOTHING  # It may be defined by itself.
            for source in self._sources.get(variable, ()):
                if source.value:
                    found |= self._holds(source.value)
                found = reduce(or_, map(self._objects_of, source.predicates), found)
            self._variables[variable] = found or _Holds.UNKNOWN
        return self._variables[variable]

    def _rewrite(self, call: Node) -> None:
        if call.name in COMPARISONS:
            self._compare(call)
        elif call.name in _TAKE_NUMBERS or call.name in _TAKE_TEXT:
            function = "YEAR" if call.name in _TAKE_NUMBERS else "STR"
            for operand in call.operands:
                if _Holds.YEAR in self._holds(operand) and (text := self._repeatable(operand)):
                    self._put(operand, f"IF({_is_year(text)}, {function}({text}), {text})")
                    if call.name in _SMALL_INTEGERS:
                        self._put(call, f"<{XSD}integer>({self._text(operand)})")
        elif call.name == _G_YEAR and call.operands:
            self._as_year(call.operands[0])

    def _compare(self, call: Node) -> None:
        held = [self._holds(each) for each in call.operands]
        left, right = held[0], reduce(or_, held[1:], _NOTHING)
        if not (_may_clash(left, right) or _may_clash(right, left)):
            return
        if not (plain := self._repeatable(call)):
            return
        tests, numbers = [], []
        for operand, holds in zip(call.operands, held, strict=True):
            text = self._text(operand)
            if holds & (_Holds.YEAR | _Holds.ANYTHING):
                tests.append(_is_year(text))
            if holds == _Holds.YEAR:
                text = f"YEAR({text})"
            elif holds != _Holds.NUMBER:
                text = f"<{XSD}decimal>(STR({text}))"
            numbers.append(text)
        as_numbers = f"{numbers[0]} {call.name} ({', '.join(numbers[1:])})"
        self._put(call, f"COALESCE(IF({' || '.join(tests)}, {as_numbers}, {plain}), {plain})")

    def _as_year(self, node: Node) -> None:
        if self._holds(node) & _COUNTABLE and (text := self._repeatable(node)):
            self._put(node, f"STRDT(STR({text}), <{_G_YEAR}>)")

    def _repeatable(self, node: Node) -> str:
        """Its text, unless nesting has let that grow beyond reason."""
        text = self._text(node)
        return text if len(text) <= _LONGEST_REPEATED else ""


def _may_clash(one: _Holds, other: _Holds) -> bool:
    """Whether a year on one side of a comparison may meet a number on the other."""
    if _Holds.YEAR in one:
        return bool(other & (_COUNTABLE | _Holds.UNKNOWN | _Holds.ANYTHING))
    return _Holds.ANYTHING in one and _Holds.NUMBER in other


def _is_year(expression: str) -> str:
    return f"DATATYPE({expression}) = <{_G_YEAR}>"


def _is_year_in_digits(node: Node) -> bool:
    """Whether it is a number or a string that can stand for a year."""
    is_plain = node.datatype in _NUMBERS or node.datatype in ("", f"{XSD}string")
    return node.kind == "literal" and is_plain and bool(re.fullmatch("[0-9]{1,4}", node.name))


def _spelt(literal: Node) -> str:
    return literal.name if literal.datatype in _NUMBERS else f'"{literal.name}"'
