"""A query's outline: its expressions, and the places where its variables get their values.

Oxigraph's parser gives no tree. This one checks little, and keeps each part's place in the text.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from biblift.querying.tokens import PREDECLARED, Token, tokens

COMPARISONS = {"=", "!=", "<", ">", "<=", ">=", "IN", "NOT IN"}
ARITHMETIC = {"+", "-", "*", "/"}

_STRENGTH = {"||": 1, "&&": 2, **dict.fromkeys([*COMPARISONS, "NOT"], 3)}
_STRENGTH |= {"+": 4, "-": 4, "*": 5, "/": 5}
_STRONGEST = 6


@dataclass(eq=False)
class Scope:
    """A SELECT, whose variables are its own unless it hands them to the query around it."""

    outer: "Scope | None"
    selected: set[str] = field(default_factory=set)


Variable = tuple[Scope, str]


class Node(NamedTuple):
    """A term, or an operator or function with its operands."""

    kind: str
    """variable, literal, iri, call, or other"""
    name: str
    """A variable's name, a literal's text, an IRI, an operator, or a function in capitals."""
    start: int
    end: int
    scope: Scope
    operands: tuple["Node", ...] = ()
    datatype: str = ""

    @property
    def variable(self) -> Variable:
        scope = self.scope
        while scope.outer and not scope.selected.isdisjoint((self.name, "*")):
            scope = scope.outer
        return scope, self.name


class Binding(NamedTuple):
    """A triple pattern's object with its predicates, or a variable with a value given to it."""

    target: Node
    predicates: tuple[Node, ...]
    """The last steps of a path's alternatives."""
    value: Node | None
    """From VALUES or AS."""
    branches: dict[int, int]
    """For each UNION around it, by where that starts, the branch that it is in."""

    def meets(self, other: "Binding") -> bool:
        """Whether one solution can come from both."""
        return all(other.branches.get(union, own) == own for union, own in self.branches.items())


class Outline(NamedTuple):
    calls: list[Node]
    """Each after its operands."""
    bindings: list[Binding]


def outline(text: str) -> Outline:
    """It is empty if the query is wrong, or in a dialect."""
    with suppress(SyntaxError, RecursionError):
        reader = _Reader(text)
        reader.clauses()
        return reader.found
    return Outline([], [])


class _Reader:
    def __init__(self, text: str) -> None:
        self.found = Outline([], [])
        self._text = text
        self._prefixes = dict(PREDECLARED)
        self._scope = Scope(None)
        self._branches: dict[int, int] = {}
        self._go_to(0)

    def _go_to(self, position: int) -> None:
        self._rest: Iterator[Token] = tokens(self._text, position)
        self._end = position
        self._look()

    def _look(self) -> None:
        self._next = token = next(self._rest, None)
        self._word = token[0].upper() if token else ""
        self._kind = token.lastgroup if token else None
        self._start = token.start() if token else len(self._text)

    def _take(self) -> str:
        if (token := self._next) is None:
            raise SyntaxError
        self._end = token.end()
        self._look()
        return token[0]

    def _accept(self, *words: str) -> bool:
        return self._word in words and bool(self._take())

    def _expect(self, word: str) -> None:
        if not self._accept(word):
            raise SyntaxError

    def _node(self, kind: str, name: str, start: int, *operands: Node, datatype: str = "") -> Node:
        node = Node(kind, name, start, self._end, self._scope, operands, datatype)
        if kind == "call":
            self.found.calls.append(node)
        return node

    def _bind(self, target: Node, *predicates: Node, value: Node | None = None) -> None:
        self.found.bindings.append(Binding(target, predicates, value, self._branches))

    def clauses(self) -> None:
        """A query or a subquery, up to its end."""
        selecting = True
        while self._word not in ("", "}"):
            if self._accept("PREFIX"):
                prefix = self._take().removesuffix(":")
                self._prefixes[prefix] = self._take()[1:-1]
            elif self._accept("CONSTRUCT") and self._word == "{":
                while self._take() != "}":  # What the template states stays as it is written.
                    pass
            elif self._word == "{":
                selecting = False
                self._groups()
            elif self._accept("VALUES"):
                self._values()
            elif self._kind == "variable" or self._word == "*":
                name = self._take().lstrip("?$")
                if selecting:
                    self._scope.selected.add(name)
            else:
                known = len(self.found.bindings)
                self._operand()
                if selecting:
                    named = self.found.bindings[known:]
                    self._scope.selected.update(each.target.name for each in named if each.value)

    def _groups(self) -> None:
        """A group, with those that UNION adds to it."""
        outer, union = self._branches, self._start
        while True:
            self._branches = {**outer, union: self._start}
            self._expect("{")
            if self._word == "SELECT":
                scope, self._scope = self._scope, Scope(self._scope)
                self.clauses()
                self._scope = scope
            while not self._accept("}"):
                self._pattern()
            if not self._accept("UNION"):
                break
        self._branches = outer

    def _pattern(self) -> None:
        if self._word == "{":
            self._groups()
        elif self._accept("FILTER", "BIND"):
            self._operand()
        elif self._accept("VALUES"):
            self._values()
        elif self._accept("GRAPH", "SERVICE"):
            self._accept("SILENT")
            self._take()
        elif not self._accept(".", "OPTIONAL", "MINUS", "LATERAL"):
            self._graph_node()
            self._properties()

    def _values(self) -> None:
        variables = self._row()
        self._expect("{")
        while not self._accept("}"):
            for variable, value in zip(variables, self._row(), strict=False):
                if value.name != "UNDEF":
                    self._bind(variable, value=value)

    def _row(self) -> list[Node]:
        if not self._accept("("):
            return [self._term()]
        terms = []
        while not self._accept(")"):
            terms.append(self._graph_node())
        return terms

    def _graph_node(self) -> Node:
        start = self._start
        if self._word == "(":
            self._row()
        elif self._accept("["):
            self._properties()
            self._expect("]")
        else:
            return self._term()
        return self._node("other", "", start)

    def _properties(self) -> None:
        while self._kind in ("variable", "iri", "name") or self._word in ("A", "^", "!", "("):
            predicates = self._path()
            self._bind(self._graph_node(), *predicates)
            while self._accept(","):
                self._bind(self._graph_node(), *predicates)
            if self._word != ";":
                break
            while self._accept(";"):
                pass

    def _path(self) -> list[Node]:
        """The last step of each of its alternatives."""
        ends: list[Node] = []
        while True:
            start, is_plain = self._start, True
            while self._accept("^", "!"):
                is_plain = False
            if self._accept("("):
                last = self._path()
                self._expect(")")
            else:
                last = [self._term()]
            self._accept("?", "*", "+")
            if not self._accept("/"):
                ends += last if is_plain else [self._node("other", "", start)]
                if not self._accept("|"):
                    return ends

    def _term(self) -> Node:
        start, kind, text = self._start, self._kind, self._take()
        if text in ("+", "-", ".") and self._kind == "number":
            kind, text = "number", text + self._take()
        match kind:
            case "variable":
                return self._node("variable", text[1:], start)
            case "iri":
                return self._node("iri", text[1:-1], start)
            case "name":
                prefix, _, local = text.partition(":")
                return self._node("iri", self._prefixes.get(prefix, f"{prefix}:") + local, start)
            case "number":
                return self._node("literal", text, start, datatype=f"{PREDECLARED['xsd']}decimal")
            case "string":
                datatype = self._term().name if self._accept("^^") else ""
                if self._word.startswith("@"):
                    datatype = self._take()
                    while self._word == "-" and self._start == self._end:
                        datatype += self._take() + self._take()
                return self._node("literal", text.strip(text[0]), start, datatype=datatype)
            case "word":
                return self._node("other", text.upper(), start)
        raise SyntaxError

    def _expression(self, least: int = 1) -> Node:
        start, left = self._start, self._operand()
        while True:
            # What looks like an IRI in `?a<1&&?b>2` is none, as no term can follow an operand.
            unspaced = self._kind == "iri"
            operator = self._word[: 2 if self._word[1] == "=" else 1] if unspaced else self._word
            if (strength := _STRENGTH.get(operator, 0)) < least:
                return left
            if left.kind == "call" and left.name in COMPARISONS and strength == _STRENGTH["="]:
                raise SyntaxError
            if unspaced:
                self._go_to(self._start + len(operator))
            elif self._take().upper() == "NOT":
                operator += f" {self._take().upper()}"
            right = self._arguments() if "IN" in operator else [self._expression(strength + 1)]
            left = self._node("call", operator, start, left, *right)

    def _operand(self) -> Node:
        start, word = self._start, self._word
        if self._accept("!", "+", "-"):
            return self._node("call", word, start, self._expression(_STRONGEST))
        if self._accept("NOT", "EXISTS"):
            self._accept("EXISTS")
            self._groups()
            return self._node("other", "EXISTS", start)
        term = None if word == "(" else self._term()
        if term and (self._word != "(" or term.kind in ("variable", "literal")):
            return term
        return self._node("call", term.name if term else "(", start, *self._arguments())

    def _arguments(self) -> list[Node]:
        self._expect("(")
        self._accept("DISTINCT")
        self._accept("*")
        arguments: list[Node] = []
        while not self._accept(")"):
            if self._accept(";"):  # GROUP_CONCAT's separator
                self._expression()
                continue
            arguments.append(self._expression())
            if self._accept("AS"):
                self._bind(self._term(), value=arguments[-1])
            if self._word not in (")", ";"):
                self._expect(",")
        return arguments
