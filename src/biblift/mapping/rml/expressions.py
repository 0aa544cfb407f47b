"""RML's expression maps: constants, references, templates and function executions."""

import re
from collections.abc import Callable
from typing import Literal

from biblift.errors import UsageError
from biblift.mapping.model import (
    Argument,
    Call,
    Constant,
    Expression,
    JoinKey,
    Template,
    leaves,
    positional_call,
    template_of,
)
from biblift.mapping.rml.graph import Resource, shown
from biblift.mapping.vocabulary import local_name

KEYS = ("constant", "reference", "template", "functionExecution", "functionValue")
ENCODINGS: dict[str, Literal["iri", "uri"]] = {"iri": "iri", "uri": "uri"}

_TOKEN = re.compile(r"\\[\\{}]|[\\{}]|[^\\{}]+")


class Expressions:
    """A reader of the expression maps over one source, whose references `resolve` understands."""

    def __init__(self, resolve: Callable[[str, str], Expression]) -> None:
        self.resolve = resolve
        self._calls: dict[tuple[Resource, str | None], Call | None] = {}

    def read(self, node: Resource, kind: str = "literal") -> Expression | None:
        """The expression of a map, if it has one; a template is encoded for the kind of term."""
        given = [(key, value) for key in KEYS if (value := node.one(key))]
        if len(given) > 1:
            raise node.error(f"{shown(given[0][0])} and {shown(given[1][0])} exclude each other")
        if not given:
            return None
        key, value = given[0]
        if key == "constant":
            return self.constant(value)
        if key == "reference":
            return self.resolve(value.text, value.place)
        if key == "template":
            return self._template(value, ENCODINGS.get(kind))
        output = self._named(node, "return")
        if (value, output) not in self._calls:
            self._calls[value, output] = None
            read = self._execution if key == "functionExecution" else self._old_execution
            function, arguments = read(value)
            self._calls[value, output] = Call(function, tuple(arguments), value.place, output)
        if (call := self._calls[value, output]) is None:
            raise value.error("a function execution takes its own result")
        return call

    def need(self, node: Resource, kind: str = "literal") -> Expression:
        """The same for a map that must have one. Its conditions become part of it."""
        found = self.read(node, kind)
        if found is None:
            raise node.lacks("reference", "a map without a constant, template or function")
        for condition in self.conditions(node):
            found = positional_call("if", condition, found, place=node.place)
        return found

    def conditions(self, node: Resource) -> tuple[Expression, ...]:
        return tuple(self.argument(each) for each in node.all("condition"))

    def argument(self, node: Resource) -> Expression:
        kind = node.one("termType")
        # Whatever its datatype or language, a function sees only the text.
        node.asked |= {"datatype", "language"}
        return self.need(node, local_name(kind.text).lower() if kind else "literal")

    def either(self, node: Resource, name: str, kind: str = "literal") -> Expression | None:
        """What is given by a shortcut such as rml:language, or by its map."""
        shortcut, full = node.one(name), node.one(f"{name}Map")
        if shortcut and full:
            raise node.error(f"{shown(name)} and {shown(name)}Map exclude each other", name)
        if full:
            full.one("termType")
            return self.need(full, kind)
        if shortcut and name in ("child", "parent"):
            return self.resolve(shortcut.text, shortcut.place)
        return self.constant(shortcut) if shortcut else None

    def keys(self, node: Resource, other: "Expressions") -> tuple[JoinKey, ...]:
        """The join conditions on a node."""
        pairs = []
        for each in node.all("joinCondition"):
            if execution := each.one("functionValue"):
                pairs.append(_OldJoin(self, other).key(execution))
                continue
            child, parent = self.either(each, "child"), other.either(each, "parent")
            if child is None or parent is None:
                raise each.lacks("parent" if child else "child", "a join condition")
            pairs.append(JoinKey(child, parent))
        return tuple(pairs)

    def constant(self, value: Resource) -> Constant:
        if not (value.is_iri or value.is_literal):
            raise value.error("a constant must be an IRI or a literal")
        return Constant(value.text)

    def _named(self, node: Resource, name: str) -> str | None:
        found = self.either(node, name)
        if found is not None and not isinstance(found, Constant):
            raise node.error(f"{shown(name)}Map is supported only with a constant", f"{name}Map")
        return found.text if found else None

    def _execution(self, node: Resource) -> tuple[str, list[Argument]]:
        arguments: list[Argument] = []
        for each in node.all("input"):
            parameter, full = self._named(each, "parameter"), each.one("inputValueMap")
            if parameter is None:
                raise each.lacks("parameter", "an input")
            value = (
                self.argument(full) if full else self.constant(each.need("inputValue", "an input"))
            )
            arguments.append(Argument(parameter, value))
        if (function := self._named(node, "function")) is None:
            raise node.lacks("function", "a function execution")
        return function, arguments

    def _old_execution(self, node: Resource) -> tuple[str, list[Argument]]:
        """In the older FNML an execution is a triples map whose predicates are parameters."""
        node.asked |= {"logicalSource", "subjectMap"}
        function = None
        arguments: list[Argument] = []
        for pair in node.all("predicateObjectMap"):
            if (parameter := self._named(pair, "predicate")) is None:
                raise pair.lacks("predicate", "a function's parameter")
            if local_name(parameter) == "executes":
                function = self._named(pair, "object")
            else:
                arguments += [
                    Argument(parameter, self.constant(each)) for each in pair.all("object")
                ]
                arguments += [
                    Argument(parameter, self.argument(each)) for each in pair.all("objectMap")
                ]
        if function is None:
            raise node.error("a function value needs fno:executes")
        return function, arguments

    def _template(self, value: Resource, encoding: Literal["iri", "uri"] | None) -> Expression:
        parts: list[Expression] = []
        text, inside = "", False
        for token in _TOKEN.findall(value.text):
            if token == "}" if inside else token == "{":
                parts.append(self.resolve(text, value.place) if inside else Constant(text))
                text, inside = "", not inside
            elif token in ("{", "}", "\\"):
                raise _malformed(value, f'has a "{token}" that needs a backslash before it')
            else:
                text += token.removeprefix("\\")
        if inside:
            raise _malformed(value, 'has a "{" that is not closed')
        whole = template_of([*parts, Constant(text)], encoding)
        bare = isinstance(whole, Template) and len(whole.parts) == 1 and encoding is None
        return whole.parts[0] if bare and isinstance(whole, Template) else whole


class _OldJoin(Expressions):
    """The older FNML can join by a function, marking the parent's side with rml:parentTermMap."""

    def __init__(self, child: Expressions, parent: Expressions) -> None:
        super().__init__(child.resolve)
        self.parent = parent
        self.theirs: set[int] = set()

    def argument(self, node: Resource) -> Expression:
        if (term := node.one("parentTermMap")) is None:
            return super().argument(node)
        found = self.parent.argument(term)
        self.theirs |= set(map(id, leaves(found)))
        return found

    def key(self, execution: Resource) -> JoinKey:
        function, arguments = self._old_execution(execution)
        if local_name(function) == "equal" and len(arguments) == 2:
            for (_, ours), (_, theirs) in (arguments, arguments[::-1]):
                if self.theirs.isdisjoint(map(id, leaves(ours))) and self.theirs.issuperset(
                    map(id, leaves(theirs))
                ):
                    return JoinKey(ours, theirs)
        raise execution.error("only equal with one parameter from each side is supported in a join")


def _malformed(template: Resource, fault: str) -> UsageError:
    return template.error(f'the template "{template.text}" {fault}')
