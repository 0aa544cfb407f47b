"""The code that computes a node."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from biblift.mapping import runtime
from biblift.mapping.compiler.code import Code, Value
from biblift.mapping.compiler.nodes import TESTS, Node
from biblift.mapping.compiler.selection import Selector, hint_of
from biblift.mapping.functions import control
from biblift.mapping.functions.text import lower_case, starts_with
from biblift.rdf.terms import literal

_STREAMED = ("call", "concat", "lookup", "matches", "natural", "path", "text", "texts")
# A call costs more than these functions' work, so their bodies are written in its place.
_INLINED: dict[Callable[..., Any], str] = {
    starts_with: "{}.startswith({})",
    lower_case: "{}.lower()",
    runtime.stem: "{}.partition('#')[0]",
}


class Evaluator:
    """Three ways to ask for a node: `each` of its values, its whole `value`, or as a `test`."""

    def __init__(self, code: Code, *, strict: bool) -> None:
        self.code = code
        self.strict = strict
        self.to_text: Callable[[Any], str | None] = runtime.text
        self.to_texts: Callable[[Any], list[str]] = runtime.texts
        self.selector = Selector(code, strict=strict)

    def each(self, node: Node) -> str:
        """Open what loops and tests it takes, and give an expression for each value in turn."""
        found = self._stream(node)
        if found.certain:
            return found.code
        name = self.code.assign(hint(node), found.code)
        self.code.open(f"if {self._present(name, node)}")
        if not node.many:
            self.code.known[node] = Value(name, certain=True)
        return name

    def value(self, node: Node) -> Value:
        """A variable or a constant: the node's value if it has one, or a list if it has many."""
        if node not in self.code.known:
            self.code.known[node] = self._compute(node)
        return self.code.known[node]

    def listed(self, node: Node) -> str:
        """An expression for the list of a node's values."""
        found = self.value(node)
        if found.many:
            return found.code
        if found.certain:
            return f"[{found.code}]"
        return f"([{found.code}] if {self._present(found.code, node)} else [])"

    def test(self, node: Node) -> str:
        """An expression that is true if the node holds as a condition."""
        if node.operation not in TESTS or node in self.code.known:
            found = self.value(node)
            if node.kind == "boolean":
                return f"any({found.code})" if found.many else found.code
            if found.many:
                return f"{self.code.refer(control.holds)}({found.code})"
            return f"({self._present(found.code, node)} and {found.code} != 'false')"
        first, *others = node.inputs
        match node.operation:
            case "present":
                found = self.value(first)
                return found.code if found.many else self._present(found.code, first)
            case "not":
                return f"(not {self.test(first)})"
            case "equal":
                return self._equal(first, others)
        result = self.test(first)
        for other in others:
            result = self._connected(result, node.operation, other)
        return result

    def joined(self, node: Node, start: str | None = None) -> str:
        """Like `each`, as one f-string, which may begin with a variable."""
        pieces = [
            each.detail.replace("{", "{{").replace("}", "}}")
            if each.operation == "constant" and each.kind == "text"
            else "{" + self.code.assign(hint(each), self.each(each)) + "}"
            for each in self._flattened(node)
        ]
        return "f" + repr("".join([f"{{{start}}}", *pieces] if start else pieces))

    def key(self, nodes: Sequence[Node]) -> str:
        """Like `each`, for the tuple under which an index has an entry."""
        return "(" + "".join(f"{self.each(node)}, " for node in nodes) + ")"

    def _present(self, code: str, node: Node) -> str:
        if not code.isidentifier():
            return "True"
        return code if node.kind == "text" and not self.strict else f"{code} is not None"

    def _stream(self, node: Node) -> Value:
        """Like `each`, but a value that is missing may get through."""
        if node not in self.code.known:
            if node.operation in _STREAMED:
                return self._direct(node)
            if node.operation == "if" and len(node.inputs) == 2:
                self._require(node.inputs[0])
                return self._stream(node.inputs[1])
        found = self.value(node)
        return Value(self._loop(node, found.code), certain=True) if found.many else found

    def _require(self, condition: Node) -> None:
        """Open the tests of a condition."""
        unknown = condition not in self.code.known
        if condition.operation == "and" and unknown:
            for each in condition.inputs:
                self._require(each)
        elif condition.operation == "present" and not condition.inputs[0].many:
            self.each(condition.inputs[0])
        else:
            self.code.open(f"if {self.test(condition)}")

    def _loop(self, node: Node, iterable: str) -> str:
        name = self.code.fresh(hint(node))
        self.code.open(f"for {name} in {iterable}")
        return name

    def _direct(self, node: Node) -> Value:
        inputs, refer = node.inputs, self.code.refer
        match node.operation:
            case "path":
                return Value(self.selector.each(node.detail))
            case "concat":
                return Value(self.joined(node), certain=True)
            case "call" if node.detail.listing:
                return Value(
                    self._loop(node, f"filter(None, {self._call(node)} or ())"), certain=True
                )
            case "call":
                return Value(self._call(node), certain=node.detail.certain)
            case "lookup":
                return Value(f"{self.value(inputs[0]).code}.get({self.each(inputs[1])})")
            case "matches":
                key = self.key(inputs[1:])
                entries = f"{self.value(inputs[0]).code}.get({key}, ())"
                return Value(self._loop(node, entries), certain=True)
            case "texts":
                texts = f"{refer(self.to_texts)}({self._stream(inputs[0]).code})"
                return Value(self._loop(node, texts), certain=True)
            case "text":
                return Value(self._as_text(node, self._stream(inputs[0]).code))
        raw = self.code.assign(f"raw_{hint(node)}", self._stream(inputs[0]).code)
        text = self._as_text(node, raw)
        self.code.open(f"if {self._present(text, node)}")
        typed = f"{refer(runtime.natural)}({raw}, {text})"
        return Value(f"{refer(literal)}({text}) if {text} is {raw} else {typed}", certain=True)

    def _as_text(self, node: Node, json: str) -> str:
        """A new variable that holds a JSON value as text, or None."""
        code, name = self.code, self.code.fresh(hint(node))
        if node.detail is None:
            converted = f"{code.refer(self.to_text)}({name})"
        else:
            converted = f"{code.refer(runtime.scalar)}({name}, {node.detail!r})"
        code.line(f"{name} = {json}")
        code.line(f"if {name} is not None and type({name}) is not str:")
        code.line(f"    {name} = {converted}")
        return name

    def _flattened(self, node: Node) -> Iterator[Node]:
        if node.operation == "concat" and node not in self.code.known:
            for each in node.inputs:
                yield from self._flattened(each)
        else:
            yield node

    def _call(self, node: Node) -> str:
        callee = node.detail
        arguments = {}
        # The required ones come first, so that a missing one saves computing the others.
        for at in sorted(range(len(node.inputs)), key=lambda at: callee.passing[at] != "required"):
            arguments[at] = self._argument(node.inputs[at], callee.passing[at])
        listed = [arguments[at] for at in sorted(arguments)]
        if callee.python in _INLINED:
            return _INLINED[callee.python].format(*listed)
        return f"{self.code.refer(callee.python)}({', '.join(listed)})"

    def _argument(self, node: Node, passing: str) -> str:
        if passing == "required":
            return self.each(node)
        if passing == "whole" and node.operation != "python":
            return self.listed(node)
        found = self.value(node)
        if found.many:
            return self._loop(node, f"{found.code} or [None]")
        empty = node.kind == "text" and not self.strict and not found.certain
        return f"{found.code} or None" if empty else found.code

    def _compute(self, node: Node) -> Value:
        code = self.code
        match node.operation:
            case "constant":
                return Value(repr(node.detail), certain=True)
            case "python":
                return Value(code.refer(node.detail.value, node.detail.name), certain=True)
            case "position":
                return code.known[node.detail, "position"]
            case "path" if not node.many:
                return Value(self.selector.variable(node.detail))
            case "text" if not node.many and node.inputs[0].operation == "path":
                return self._direct(node)
            case "texts" if not node.inputs[0].many:
                raw = self.value(node.inputs[0]).code
                usual = f"[] if {raw} is None else [{raw}] if type({raw}) is str and {raw}"
                texts = f"{usual} else {code.refer(self.to_texts)}({raw})"
                return Value(code.assign(hint(node), texts), many=True)
            case "texts":
                return self._texts(node)
            case "head" if (found := self.value(node.inputs[0])).many:
                return Value(code.assign(hint(node), f"{found.code}[0] if {found.code} else None"))
            case "head":
                return self.value(node.inputs[0])
            case "all":
                lists = " + ".join([self.listed(each) for each in node.inputs])
                return Value(code.assign(hint(node), lists), many=True)
            case "first":
                return self._first(node)
            case "if" if len(node.inputs) == 3:
                return self._either(node)
            case operation if operation in TESTS:
                return Value(code.assign(hint(node), self.test(node)), certain=True)
        return self._collect(node)

    def _collect(self, node: Node) -> Value:
        code = self.code
        name, start, depth = code.fresh(hint(node)), len(code.lines), code.depth
        code.line(f"{name} = {'[]' if node.many else 'None'}")
        with code.block():
            if node.operation == "call" and node.detail.listing:
                results = code.assign(hint(node), self._call(node))
                code.open(f"if {results}")
                code.line(f"{name} += filter(None, {results})")
            elif node.many:
                code.line(f"{name}.append({self.each(node)})")
            if node.many:
                return Value(name, many=True)
            found = self._stream(node)
            code.line(f"{name} = {found.code}")
            branched, learned = code.depth > depth, code.known
        if branched:
            return Value(name)
        del code.lines[start]
        code.known = learned
        return Value(name, certain=found.certain)

    def _texts(self, node: Node) -> Value:
        code, name = self.code, self.code.fresh(hint(node))
        code.line(f"{name} = []")
        with code.block():
            raw = code.assign(f"raw_{hint(node)}", self._stream(node.inputs[0]).code)
            code.open(f"if {raw} is not None")
            code.line(f"if type({raw}) is str and {raw}:")
            code.line(f"    {name}.append({raw})")
            code.line("else:")
            code.line(f"    {name} += {code.refer(self.to_texts)}({raw})")
        return Value(name, many=True)

    def _store(self, name: str, node: Node, *, many: bool) -> None:
        """Assign a node's value to a variable that so far holds none."""
        self.code.line(f"{name} = {self.listed(node) if many else self._stream(node).code}")

    def _first(self, node: Node) -> Value:
        code, name = self.code, self.code.fresh(hint(node))
        first, *others = node.inputs
        code.line(f"{name} = {self.listed(first) if node.many else self.value(first).code}")
        for other in others:
            with code.block():
                code.open(
                    f"if {name} is None" if self.strict and not node.many else f"if not {name}"
                )
                self._store(name, other, many=node.many)
        return Value(name, many=node.many)

    def _either(self, node: Node) -> Value:
        code, name = self.code, self.code.fresh(hint(node))
        test = self.test(node.inputs[0])
        code.line(f"{name} = None")
        for header, branch in zip((f"if {test}", "else"), node.inputs[1:], strict=True):
            with code.block():
                code.open(header)
                self._store(name, branch, many=node.many)
        return Value(name, many=node.many)

    def _equal(self, first: Node, others: list[Node]) -> str:
        left = self.value(first)
        if all(each.operation == "constant" and each.detail for each in others):
            right = ", ".join(repr(each.detail) for each in others)
            if left.many:
                return f"({left.code} and not {{{right}}}.isdisjoint({left.code}))"
            return f"{left.code} == {right}" if len(others) == 1 else f"{left.code} in [{right}]"
        if not left.many and len(others) == 1 and not others[0].many:
            right = self.value(others[0]).code
            return f"({self._present(left.code, first)} and {left.code} == {right})"
        right = " + ".join([self.listed(each) for each in others])
        return f"(not set({self.listed(first)}).isdisjoint({right}))"

    def _connected(self, left: str, word: str, right: Node) -> str:
        """`left and right` or `left or right`, where `right` may need statements of its own."""
        code, name, start = self.code, self.code.fresh("holds"), len(self.code.lines)
        code.line(f"{name} = {left}")
        with code.block():
            code.open(f"if {name}" if word == "and" else f"if not {name}")
            test = self.test(right)
            if len(code.lines) > start + 2:
                code.line(f"{name} = {test}")
                return name
        del code.lines[start:]
        return f"({left} {word} {test})"


def hint(node: Node) -> str:
    """A name for a variable that holds a node's value."""
    if node.name:
        return node.name
    if node.operation == "path":
        field, path = node.detail
        return hint_of(path) if path or field is None else str(field.name)
    if node.operation == "position":
        return "position"
    if node.kind == "boolean":
        return "holds"
    named = [each for each in node.inputs if each.operation not in ("constant", "python")]
    return hint(named[node.operation == "if" and len(named) > 1]) if named else "value"
