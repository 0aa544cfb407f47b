"""From the expressions of the intermediate form to nodes."""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

from biblift.errors import UsageError, did_you_mean
from biblift.mapping import embedded, runtime
from biblift.mapping.compiler.arguments import arrange, function_of, try_constants
from biblift.mapping.compiler.nodes import (
    TESTS,
    Callee,
    Kind,
    Node,
    Nodes,
    Operation,
    Passing,
    PythonObject,
    Selection,
)
from biblift.mapping.functions import control
from biblift.mapping.model import (
    Call,
    Constant,
    Document,
    Expression,
    Field,
    Join,
    JoinKey,
    Parsed,
    Position,
    Reference,
    Template,
    root_of,
)
from biblift.mapping.paths import ITEMS, JsonPath, is_singular, spell
from biblift.mapping.signatures import Function, Parameter
from biblift.mapping.vocabulary import function_name, local_name

ENCODERS = {"iri": runtime.iri_safe, "uri": runtime.uri_safe}
_KINDS: dict[str, Kind] = {"number": "number", "boolean": "boolean"}


class Index(NamedTuple):
    """The parent's side of a join: its entries by their keys."""

    table: Node
    source: Field
    keys: tuple[Node, ...]
    entry: Node


class Binder(Nodes):
    """The nodes of one document.

    Few references ever meet a list, so unless `general` is set, the code takes each for one value
    and raises SeveralValuesError where that is wrong.
    """

    def __init__(self, document: Document, *, strict: bool, general: bool) -> None:
        super().__init__()
        self.document = document
        self.strict = strict
        self.general = general
        self.indexes: dict[tuple[Field, tuple[Node, ...], Node], Index] = {}
        self.places: dict[Node, str] = {}
        self._fields: dict[Field, Node] = {}
        self._calls: dict[int, Node] = {}
        self._tables: dict[str, Node] = {}
        self._guards: dict[Function, Callable[..., Any]] = {}

    def value(self, expression: Expression) -> Node:
        match expression:
            case Constant(text):
                return self.constant(text)
            case Reference(field, path, place):
                return self._reference(field, path, place)
            case Position(field) if self.iterates(field):
                node = self.make("position", detail=field, kind="number")
                node.scopes = self.scopes_of(field)
                return node
            case Position():
                return self.constant("0")
            case Template(parts, encoding):
                return self.concat(*(self._part(part, encoding) for part in parts))
            case Call():
                # RML can share one execution among many maps; hashing it would unfold them all.
                if id(expression) not in self._calls:
                    self._calls[id(expression)] = self._call(expression)
                return self._calls[id(expression)]
            case Parsed(text, formulation):
                parse = embedded.rows if formulation == "csv" else embedded.json_value
                callee = Callee(parse, ("required",), listing=True)
                return self.call(callee, [self.text(text)], "json")
            case Join(source, keys, values):
                inputs = [self._joined(each) for each in values]
                callee = Callee(runtime.row, tuple("optional" for _ in inputs), certain=True)
                return self.matches(source, keys, self.call(callee, inputs, "json"))

    def text(self, expression: Expression) -> Node:
        return self.as_text(self.value(expression))

    def as_text(self, node: Node, *, spread: bool = False) -> Node:
        if node.kind == "text":
            return node
        if node.kind == "number":
            return self.concat(node)
        if node.operation in TESTS:
            return self.make("if", node, self.constant("true"), self.constant("false"))
        if node.kind == "json" and (spread or self.general) and not (self.strict and not spread):
            text = self.make("texts", node, many=True)
        else:
            text = self.make("text", node, detail=self._error_place(node), many=node.many)
        return self._without_nulls(runtime.unless, text, node)

    def as_natural(self, node: Node) -> Node:
        """The literals of JSON values, with the datatypes that their kinds imply."""
        if self.general and not self.strict:
            terms = self.call(Callee(runtime.naturals, ("required",), listing=True), [node], "text")
        else:
            terms = self.make("natural", node, detail=self._error_place(node), many=node.many)
        return self._without_nulls(runtime.unless_literal, terms, node)

    def _error_place(self, node: Node) -> str | None:
        strict = self.strict and node.operation == "path"
        return f"{self.places[node]}: {spell(node.detail.path)}" if strict else None

    def _without_nulls(self, unless: Callable[..., Any], made: Node, node: Node) -> Node:
        """What is `made` of a node's values, but for those that its source calls null."""
        origin = root_of(node.scopes[0]).origin if node.scopes else None
        if origin and origin.nulls and node.operation == "path":
            return self.helper(unless, made, *map(self.constant, origin.nulls), kind=made.kind)
        return made

    def _joined(self, value: Expression) -> Node:
        node = self.value(value)
        if node.kind != "json":
            return self.as_text(node)
        return self._without_nulls(runtime.unless, node, node)

    def condition(self, expression: Expression) -> Node:
        node = self.value(expression)
        return node if node.kind == "boolean" else self.as_text(node)

    def matches(self, source: Field, keys: tuple[JoinKey, ...], entry: Node) -> Node:
        """The entries of the rows of another source whose keys equal ours."""
        theirs = tuple(self.text(key.theirs) for key in keys)
        if (source, theirs, entry) not in self.indexes:
            table = self._python(f"{source.name}_index", {})
            self.indexes[source, theirs, entry] = Index(table, source, theirs, entry)
        ours = (self.text(key.ours) for key in keys)
        table = self.indexes[source, theirs, entry].table
        return self.make("matches", table, *ours, kind=entry.kind, many=True)

    def field(self, field: Field) -> Node:
        """What a field names or loops over."""
        if field not in self._fields:
            if field.value is not None:
                node = self.value(field.value)
                if field.iterates and node.operation in TESTS:
                    node = self.as_text(node)
            else:
                node = self._path(None, field.origin.iterator if field.origin else (), field.place)
            if field.iterates is False or (field.iterates is None and not node.many):
                node.name = node.name or field.name
            self._fields[field] = node
        return self._fields[field]

    def iterates(self, field: Field) -> bool:
        return self.field(field).many if field.iterates is None else field.iterates

    def uses_position(self, field: Field) -> bool:
        return ("position", (), field) in self.made

    def scopes_of(self, field: Field) -> tuple[Field, ...]:
        outer = self.scopes_of(field.parent) if field.parent else ()
        own = (*self.field(field).scopes, field) if self.iterates(field) else ()
        return tuple(dict.fromkeys((*outer, *own)))

    def _reference(self, field: Field, path: JsonPath, place: str) -> Node:
        node = self.field(field)
        if path and node.kind != "json":
            raise UsageError(
                f'{place}: the field "{field.name}" holds text, which has no {spell(path)[1:]};'
                ' "$." at the start of a reference means the record\'s own key'
            )
        if self.iterates(field):
            return self._path(field, path, place, node.kind)
        return self._path(node.detail.field, node.detail.path + path, place) if path else node

    def _path(self, field: Field | None, path: JsonPath, place: str, kind: Kind = "json") -> Node:
        selection = Selection(field, path)
        node = self.make("path", detail=selection, kind=kind, many=not is_singular(path))
        node.scopes = self.scopes_of(field) if field else ()
        self.places.setdefault(node, place)
        return node

    def _part(self, part: Expression, encoding: str | None) -> Node:
        node = self.value(part)
        if node.kind == "number":
            return node
        if encoding is None or isinstance(part, Constant):
            return self.as_text(node)
        return self.helper(ENCODERS[encoding], self.as_text(node), certain=True)

    def _call(self, call: Call) -> Node:
        function = function_of(call, bundled_only=self.document.bundled)
        arranged = arrange(call, function)
        if function.python.__module__ == control.__name__:
            arguments = [each for bound in arranged for each in bound.arguments]
            fewest = 2 if function.python is control.equal else 1
            if not fewest <= len(arguments) <= len(arranged):
                name = function_name(function.iri)
                raise UsageError(f"{call.place}: {name} has too few arguments, or one twice")
            return self._control(local_name(function.iri), arguments, call.place)
        inputs = [self._argument(*each, call.place) for each in arranged]
        if function.bundled and not (self.document.bundled or self.general):
            try_constants(call, function, inputs)
        python = function.python
        if not function.bundled or function.gives == "anything":
            python = self._guards.setdefault(function, runtime.guarded(function))
        passing = tuple(_passing(*each) for each in arranged)
        callee = Callee(python, passing, listing=function.gives in ("list", "anything"))
        return self.call(callee, inputs, _KINDS.get(function.gives, "text"))

    def _argument(self, parameter: Parameter, arguments: list[Expression], place: str) -> Node:
        if not arguments:
            return self._python(parameter.name, parameter.default)
        if parameter.takes == "table":
            return self._table(arguments[0], place)
        nodes = [self.value(each) for each in arguments]
        if parameter.takes == "list":
            return self._all(nodes)
        node = nodes[0]
        if (parameter.takes, node.kind) in (("json", "json"), ("number", "number")):
            return node
        if parameter.takes != "number":
            return self.as_text(node)
        if node.operation != "constant":
            return self.helper(runtime.integer, self.as_text(node), kind="number")
        if (number := runtime.integer(node.detail)) is None:
            raise UsageError(f'{place}: "{parameter.name}" must be a whole number')
        return self.make("constant", detail=number, kind="number")

    def _all(self, nodes: list[Node]) -> Node:
        lists = [self.as_text(node, spread=True) for node in nodes]
        return lists[0] if len(lists) == 1 else self.make("all", *lists, many=True)

    def _table(self, name: Expression, place: str) -> Node:
        tables = self.document.header.tables
        if not isinstance(name, Constant):
            raise UsageError(f'{place}: a table is given by its name in quotes, like "kinds"')
        if name.text not in tables:
            hint = did_you_mean(name.text, tables) or '; declare it under "tables" in the header'
            raise UsageError(f'{place}: unknown table "{name.text}"{hint}')
        if name.text not in self._tables:
            self._tables[name.text] = self._python(name.text, tables[name.text])
        return self._tables[name.text]

    def _python(self, name: str, value: Any) -> Node:
        return self.make("python", detail=PythonObject(name, value))

    def _control(self, name: str, arguments: list[Expression], place: str) -> Node:
        if name == "lookup":
            table, key = self._table(arguments[0], place), self.text(arguments[1])
            return self.make("lookup", table, key, many=key.many)
        if name == "concat":
            return self.concat(*(self._part(each, None) for each in arguments))
        if name == "iriSafe":
            return self.helper(runtime.iri_safe, self.text(arguments[0]), certain=True)
        if name == "part":
            names = [self._name_of_part(each) for each in arguments[1:]]
            joined = [each for name in names for each in (self.constant("-"), name)][1:]
            whole = self.helper(runtime.stem, self.text(arguments[0]), certain=True)
            return self.concat(whole, "#", *joined)
        if name in ("not", "and", "or"):
            return self.make(cast(Operation, name), *map(self.condition, arguments), kind="boolean")
        if name == "if":
            branches = [self.text(each) for each in arguments[1:]]
            many = any(each.many for each in branches)
            return self.make("if", self.condition(arguments[0]), *branches, many=many)
        nodes = [self.value(each) for each in arguments]
        if name == "items" and nodes[0].operation == "path" and nodes[0].kind == "json":
            return self._path(nodes[0].detail.field, (*nodes[0].detail.path, ITEMS), place)
        if name in ("all", "items"):
            return self._all(nodes)
        if name in ("head", "present"):
            kind: Kind = "text" if name == "head" else "boolean"
            return self.make(cast(Operation, name), self._all(nodes), kind=kind)
        nodes = [self.as_text(node) for node in nodes]
        if name == "equal":
            return self.make("equal", *nodes, kind="boolean")
        return self.make("first", *nodes, many=any(node.many for node in nodes))

    def _name_of_part(self, name: Expression) -> Node:
        node = self.value(name)
        if node.kind == "number":
            return node
        return self.helper(runtime.uri_safe, self.as_text(node), certain=True)


def _passing(parameter: Parameter, arguments: list[Expression]) -> Passing:
    if parameter.takes in ("list", "table") or not arguments:
        return "whole"
    return "optional" if parameter.optional else "required"
