"""Expressions with their functions found and their kinds known. Equal ones are one node."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from itertools import compress
from typing import Any, Literal, NamedTuple

from biblift.mapping.model import Field
from biblift.mapping.paths import JsonPath

Operation = Literal[
    "constant",  # detail: the text
    "python",  # a table, a default or an index; detail: its `PythonObject`
    "path",  # detail: `Selection`
    "position",  # detail: the field
    "text",  # of one JSON value; detail: the place to blame for a list, if that is an error
    "texts",  # of all the values in a JSON value
    "natural",  # the literal of one JSON value; detail: as for "text"
    "concat",
    "call",  # detail: `Callee`
    "lookup",
    "matches",  # the entries of an index (the first input) for keys (the others)
    "first",
    "head",
    "all",
    "if",
    "present",
    "equal",
    "not",
    "and",
    "or",
]
Kind = Literal["text", "json", "number", "boolean"]
Passing = Literal["required", "optional", "whole"]
"""How an input is passed: each of its values, each or else None, or all at once."""

TESTS = ("present", "equal", "not", "and", "or")
_LAZY_AFTER_FIRST = ("first", "if", "and", "or")


class Selection(NamedTuple):
    field: Field | None
    """None is the whole record."""
    path: JsonPath


class Callee(NamedTuple):
    python: Callable[..., Any]
    passing: tuple[Passing, ...]
    certain: bool = False
    """The result is always a value."""
    listing: bool = False
    """The result is a list of values."""


class PythonObject:
    """A Python object that the generated code refers to by name."""

    def __init__(self, name: str, value: Any) -> None:
        self.name = name
        self.value = value


class Node:
    def __init__(
        self, operation: Operation, inputs: "tuple[Node, ...]", detail: Any, kind: Kind, many: bool
    ) -> None:
        self.operation = operation
        self.inputs = inputs
        self.detail = detail
        self.kind = kind
        self.many = many
        """There can be several values."""
        self.scopes: tuple[Field, ...] = tuple(
            dict.fromkeys(scope for each in inputs for scope in each.scopes)
        )
        """The fields that must be looped over first, outermost first."""
        self.name: str | None = None
        """The field that names it."""

    @cached_property
    def below(self) -> "dict[Node, bool]":
        """It and all that it is made of, parts first; true for those that it always computes."""
        always = self.inputs[:1] if self.operation in _LAZY_AFTER_FIRST else self.inputs
        found: dict[Node, bool] = {}
        for each in self.inputs:
            found |= dict.fromkeys(each.below, False)
        for each in always:
            found |= dict.fromkeys(compress(each.below, each.below.values()), True)
        found[self] = True
        return found


class Nodes:
    """Makes nodes, each once."""

    def __init__(self) -> None:
        self.made: dict[Hashable, Node] = {}

    def make(
        self,
        operation: Operation,
        *inputs: Node,
        detail: Hashable = None,
        kind: Kind = "text",
        many: bool = False,
    ) -> Node:
        key = operation, inputs, detail
        if key not in self.made:
            self.made[key] = Node(operation, inputs, detail, kind, many)
        return self.made[key]

    def constant(self, text: str) -> Node:
        return self.make("constant", detail=str(text))

    def concat(self, *parts: Node | str) -> Node:
        inputs = [self.constant(part) if isinstance(part, str) else part for part in parts]
        if all(each.operation == "constant" for each in inputs):
            return self.constant("".join(each.detail for each in inputs))
        return self.make("concat", *inputs, many=any(each.many for each in inputs))

    def helper(
        self,
        python: Callable[..., Any],
        *inputs: Node,
        kind: Kind = "text",
        certain: bool = False,
    ) -> Node:
        """A call of our own runtime. One that cannot fail is made at once if it can be."""
        if certain and all(each.operation == "constant" for each in inputs):
            return self.constant(python(*(each.detail for each in inputs)))
        return self.call(Callee(python, tuple("required" for _ in inputs), certain), inputs, kind)

    def call(self, callee: Callee, inputs: Sequence[Node], kind: Kind) -> Node:
        passed = zip(inputs, callee.passing, strict=True)
        many = callee.listing or any(node.many and how != "whole" for node, how in passed)
        return self.make("call", *inputs, detail=callee, kind=kind, many=many)
