"""A source and the expressions over it, as RML.

A term map on a logical view can refer only to fields, and a field only to paths from its parent.
So each path that a term map reads becomes a field, and a field that joins several levels is written
out where it is used.
"""

import re
from collections.abc import Callable, Mapping
from functools import cache

from biblift.errors import UsageError
from biblift.mapping.compiler.arguments import arrange, function_of
from biblift.mapping.compiler.selection import hint_of
from biblift.mapping.model import (
    Call,
    Constant,
    Expression,
    Field,
    Position,
    Reference,
    Template,
    json_origin,
    leaves,
    positional_call,
)
from biblift.mapping.paths import JsonPath, is_singular, spell
from biblift.mapping.runtime import unsafe_iri
from biblift.mapping.vocabulary import PARAMETER
from biblift.rdf.terms import literal

Block = list[tuple[str, "str | Block"]]
"""Predicates with their objects; an object that is a block is a blank node."""

_LOCAL_NAME = re.compile(r"[A-Za-z]([\w.-]*\w)?", re.ASCII)
_PREFIX = re.compile(r"[A-Za-z][\w-]*", re.ASCII)
_WIDTH = 96
_IN_TEMPLATE = re.compile(r"[\\{}]")


class Turtle:
    """Nested Turtle, as people write mappings."""

    def __init__(self, prefixes: Mapping[str, str], always: tuple[str, ...]) -> None:
        self._prefixes = {key: each for key, each in prefixes.items() if _PREFIX.fullmatch(key)}
        self._used = set(always)
        self._subjects: list[tuple[str, Block]] = []

    def iri(self, iri: str) -> str:
        for prefix, namespace in self._prefixes.items():
            if iri.startswith(namespace) and _LOCAL_NAME.fullmatch(iri, len(namespace)):
                self._used.add(prefix)
                return f"{prefix}:{iri[len(namespace) :]}"
        return f"<{unsafe_iri(iri, '')}>"

    def describe(self, subject: str, block: Block) -> str:
        """Add a subject. Its block may still grow."""
        self._subjects.append((subject, block))
        return subject

    def text(self) -> str:
        head = "".join(
            f"@prefix {prefix}: <{unsafe_iri(self._prefixes[prefix], '')}> .\n"
            for prefix in sorted(self._used)
        )
        return head + "".join(f"\n{name}\n{_lines(block, 1)} .\n" for name, block in self._subjects)


def _lines(block: Block, depth: int) -> str:
    indent = "    " * depth
    return " ;\n".join(f"{indent}{key} {_object(value, depth, key)}" for key, value in block)


def _object(value: "str | Block", depth: int, key: str) -> str:
    if isinstance(value, str):
        return value
    if all(isinstance(each, str) for _, each in value):
        flat = "[ " + " ; ".join(f"{name} {each}" for name, each in value) + " ]"
        if 4 * depth + len(key) + len(flat) < _WIDTH:
            return flat
    return f"[\n{_lines(value, depth + 1)}\n{'    ' * depth}]"


class ViewWriter:
    def __init__(self, root: Field, turtle: Turtle, label: Callable[[str], str], *, fielded: bool):
        self.turtle = turtle
        self.label = label
        self.place = root.place
        origin = json_origin(root)
        file: Block = [("a", "rml:Source")]
        if origin.access is not None:
            file = [("a", "rml:RelativePathSource"), ("rml:root", "rml:MappingDirectory")]
            file.append(("rml:path", literal(origin.access)))
        source: Block = [
            ("a", "rml:LogicalSource"),
            ("rml:source", file + [("rml:null", literal(each)) for each in origin.nulls]),
            ("rml:referenceFormulation", "rml:CSV" if root.has_rows else "rml:JSONPath"),
        ]
        if not root.has_rows:
            source.append(("rml:iterator", literal(spell(origin.iterator))))
        block: Block = [("a", "rml:LogicalView"), ("rml:viewOn", source)] if fielded else source
        self.subject = turtle.describe(label(f"{root.name}-source"), block)
        self._level = None if fielded else root
        self._blocks: dict[Field, tuple[str, Block]] = {root: ("", block)}
        self._names: dict[tuple[Field, JsonPath | Field], str] = {}
        self._executions: dict[tuple[Field, Field | None], Block] = {}
        self._is_local = cache(self._local)

    def term(self, expression: Expression, encoding: str | None = None) -> Block:
        """The expression of a term map, whose type implies `encoding` for a template."""
        return self._write(expression, self._level, encoding)

    def _write(self, expression: Expression, level: Field | None, encoding: str | None) -> Block:
        """`level` is the field whose paths can be read; None can read only fields."""
        if (name := self._name(expression, level)) is not None:
            return [("rml:reference", literal(name))]
        match expression:
            case Constant(text):
                return [("rml:constant", literal(text))]
            case Reference(field) if field.value is not None:
                if (field, level) not in self._executions:
                    block = self._write(field.value, level, None)
                    if isinstance(block[0][1], list):
                        shared = self.turtle.describe(self.label(field.name), block[0][1])
                        block = [(block[0][0], shared), *block[1:]]
                    self._executions[field, level] = block
                block = self._executions[field, level]
                # As a template it would be encoded, which the field's value is not.
                as_is = encoding and block[0][0] == "rml:template"
                return self._call(_call("first", expression), level) if as_is else block
            case Template():
                return self._template(expression, level, encoding)
            case Call():
                return self._call(expression, level)
        raise UsageError(
            f"{self.place}: --to-rml does not write joins between views, or data in a text"
        )

    def _template(self, template: Template, level: Field | None, encoding: str | None) -> Block:
        names = [
            each.text if isinstance(each, Constant) else self._name(each, level)
            for each in template.parts
        ]
        if None not in names and template.encoding == encoding:
            pieces = [in_template(name or "") for name in names]
            text = "".join(
                piece if isinstance(part, Constant) else f"{{{piece}}}"
                for piece, part in zip(pieces, template.parts, strict=True)
            )
            return [("rml:template", literal(text))]
        parts = [
            _call("iriSafe", each) if template.encoding and not isinstance(each, Constant) else each
            for each in template.parts
        ]
        return self._call(_call("concat", *parts), level)

    def _call(self, call: Call, level: Field | None) -> Block:
        block: Block = [("rml:function", self.turtle.iri(call.function))]
        for parameter, argument in _labelled(call):
            value: tuple[str, str | Block]
            if isinstance(argument, Constant):
                value = "rml:inputValue", literal(argument.text)
            else:
                encoding = argument.encoding if isinstance(argument, Template) else None
                typed: Block = [("rml:termType", f"rml:{encoding.upper()}")] if encoding else []
                value = "rml:inputValueMap", self._write(argument, level, encoding) + typed
            block.append(("rml:input", [("rml:parameter", self.turtle.iri(parameter)), value]))
        output: Block = [("rml:return", self.turtle.iri(call.output))] if call.output else []
        return [("rml:functionExecution", block), *output]

    def _name(self, expression: Expression, level: Field | None) -> str | None:
        """What an rml:reference to an expression would say, if there can be one."""
        if isinstance(expression, Position):
            return self._declared(expression.field)[0] + "#"
        if not isinstance(expression, Reference):
            return None
        field, path = expression.field, expression.path
        if field.iterates is False and isinstance(field.value, Reference) and (path or level):
            inner = Reference(field.value.field, field.value.path + path, expression.place)
            return self._name(inner, level)
        if field.iterates is False and not path:
            declarable = level is None and field.parent and self._is_local(field, field.parent)
            return self._declared(field)[0][:-1] if declarable else None
        if level is not None:
            return _spelled(field, path)
        if not path and not isinstance(field.value, Reference | None):
            return self._declared(field)[0][:-1]
        if (field, path) not in self._names:
            block: Block = [("rml:reference", literal(_spelled(field, path)))]
            block += [] if is_singular(path) else [("biblift:iterates", "false")]
            self._add(field, path, hint_of(path), "rml:ExpressionField", block)
        return self._names[field, path]

    def _local(self, field: Field, level: Field) -> bool:
        """Whether a field's value can be written with paths from `level` alone."""
        return all(
            isinstance(leaf, Reference)
            and (
                leaf.field is level
                or (leaf.field.iterates is False and self._is_local(leaf.field, level))
            )
            for leaf in leaves(field.value)
        )

    def _declared(self, field: Field) -> tuple[str, Block]:
        """The start of the names of a field's fields, and its block."""
        if field not in self._blocks:
            parent, value = field.parent, field.value
            assert parent is not None
            assert value is not None
            if not self._is_local(field, parent):
                raise UsageError(
                    f'{field.place}: "{field.name}" iterates over something outside its parent,'
                    " which an RML view cannot say"
                )
            if field.iterates and isinstance(value, Reference):
                kind = "rml:IterableField"
                block: Block = [("rml:iterator", literal(self._name(value, parent) or "$"))]
            else:
                kind = "rml:ExpressionField"
                whole = Reference(field, (), field.place) if field.iterates is False else value
                block = list(self._write(whole, parent, None))
                one = (
                    isinstance(value, Reference)
                    and value.field is parent
                    and is_singular(value.path)
                )
                if field.iterates is not None and not one and not isinstance(value, Constant):
                    block.append(("biblift:iterates", str(field.iterates).lower()))
            block = self._add(parent, field, field.name, kind, block)
            self._blocks[field] = f"{self._names[parent, field]}.", block
        return self._blocks[field]

    def _add(
        self, parent: Field, key: JsonPath | Field, hint: str, kind: str, body: Block
    ) -> Block:
        prefix, around = self._declared(parent)
        name = stem = re.sub(r"[^\w-]", "_", hint)
        count = 1
        while prefix + name in self._names.values():
            count += 1
            name = f"{stem}{count}"
        self._names[parent, key] = prefix + name
        block: Block = [("a", kind), ("rml:fieldName", literal(name)), *body]
        around.append(("rml:field", block))
        return block


def in_template(text: str) -> str:
    """With a backslash before each character that means something in a template."""
    return _IN_TEMPLATE.sub(r"\\\g<0>", text)


def _spelled(field: Field, path: JsonPath) -> str:
    return path[0].text if field.has_rows and len(path) == 1 else spell(path)


def _call(name: str, *arguments: Expression) -> Call:
    return positional_call(name, *arguments, place="")


def _labelled(call: Call) -> list[tuple[str, Expression]]:
    """A call's arguments, each with its parameter's IRI."""
    if all(label and ":" in label for label, _ in call.arguments):
        return [(label or "", argument) for label, argument in call.arguments]
    return [
        (PARAMETER + parameter.name + f".{at}" * parameter.variadic, argument)
        for at, (parameter, arguments) in enumerate(arrange(call, function_of(call)), 1)
        for argument in arguments
    ]
