"""Generate, for nodes of one layout, a Python function that says quickly that a node passes.

A *layout* is a node's keys, in order, and its classes. It settles which shapes apply, and every
constraint on absent properties, on the classes and on closedness. What is left is a few string
tests on the values. The function may say no, or raise KeyError or ValueError, for a node that
passes, since the node is then checked in full. It never says yes for one that fails.
"""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from biblift.rdf.terms import Node, text_of
from biblift.validation.constraints import LOGIC, PAIRS, TERM_TESTS, allows, faults
from biblift.validation.literals import STRING
from biblift.validation.model import Constraint, Shape
from biblift.validation.paths import Nodes, Types, View

FastCheck = Callable[[str, Node, Nodes, Types], bool]

_MOST_REMEMBERED = 4096
_LONGEST_REMEMBERED = 200
_NOTHING = View({}, {}, {})
_AT_LEAST_ONE = [Constraint("minCount", 1)]
_COUNTING = ("minCount", "maxCount", "hasValue", "uniqueLang")
_PLAIN_PREFIX = re.compile(r"\^((?:[A-Za-z0-9:/#_@=-]|\\\.)+)")
_VALUE = "\0"
"""Stands for the value's variable in a test. No repr() of a shape's text contains it."""


class Tests(NamedTuple):
    """What must hold for the values of one key; under None, for the focus node."""

    key: str | None
    single: bool
    of_each: list[str]
    of_all: list[str]


class _Verdicts(dict[str, bool]):
    """A bounded memo of a test, for values that recur: years, ordinals, classes."""

    def __init__(self, constraints: Sequence[Constraint]) -> None:
        self.constraints = constraints

    def __missing__(self, term: str) -> bool:
        verdict = not any(faults(each, term, (term,), _NOTHING) for each in self.constraints)
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        if len(term) <= _LONGEST_REMEMBERED:
            self[term] = verdict
        return verdict


class Generator:
    def __init__(self) -> None:
        self._globals: dict[str, Any] = {"text_of": text_of}
        self._tests: dict[Shape, Tests | None] = {}
        self._functions: dict[str, FastCheck] = {}
        self._verdicts: dict[tuple[Constraint, ...], _Verdicts] = {}

    def is_settled(self, part: Shape, node: Node) -> bool:
        """Whether every node of this one's layout passes."""
        key = part.path
        if not part.is_compiled:
            return False
        if key is None:
            return not part.properties and all(
                (name == "closed" and all(allows(closed, each) for each in node))
                or (name == "or" and any(self.is_settled(each, node) for each in choices))
                for name, closed, choices in part.constraints
            )
        if key in node and not part.properties and part.constraints == _AT_LEAST_ONE:
            return True
        if not isinstance(key, str) or (key in node and (key != "rdf:type" or part.properties)):
            return False
        values = node.get(key, ())
        for constraint in part.constraints:
            if constraint.name in (*PAIRS, "closed") or (
                values and not _needs_only_terms(constraint)
            ):
                return False
            if faults(constraint, "", values, _NOTHING):
                return False
        return True

    def can_test(self, part: Shape, node: Node) -> bool:
        """Whether a generated function can vouch for this part."""
        if part not in self._tests:
            self._tests[part] = self._tests_of(part)
        return self._tests[part] is not None and (part.path is None or part.path in node)

    def function(self, parts: Sequence[Shape], node: Node) -> FastCheck:
        source = self.source(parts, node)
        if source not in self._functions:
            exec(compile(source, "<shapes>", "exec"), self._globals)
            self._functions[source] = self._globals.pop("fast_check")
        return self._functions[source]

    def source(self, parts: Sequence[Shape], node: Node) -> str:
        """The function's text, for parts that passed `can_test`."""
        by_key: dict[str | None, list[Tests]] = {}
        for part in parts:
            if tests := self._tests[part]:
                by_key.setdefault(tests.key, []).append(tests)
        names: list[str] = []
        conditions = [t.replace(_VALUE, "focus") for ts in by_key.get(None, ()) for t in ts.of_each]
        loops = []
        for position, key in enumerate(node):
            group = by_key.get(key, ())
            name = f"{re.sub('[^A-Za-z]+', '_', key)[-30:]}_{position}" if group else "_"
            of_each = dict.fromkeys(test for tests in group for test in tests.of_each)
            if any(tests.single for tests in group):
                names.append(f"({name},)")
                conditions += [test.replace(_VALUE, name) for test in of_each]
                name = f"({name},)"
            else:
                names.append(name)
                if of_each:
                    loops += [
                        f"    for value in {name}:",
                        f"        if not ({' and '.join(of_each).replace(_VALUE, 'value')}):",
                        "            return False",
                    ]
            conditions += [test.replace(_VALUE, name) for tests in group for test in tests.of_all]
        return "\n".join(
            [
                "def fast_check(focus, node, nodes, types):",
                f"    [{', '.join(names)}] = node.values()",
                *loops,
                "    return (",
                "        " + ("\n        and ".join(conditions) or "True"),
                "    )",
            ]
        )

    def _tests_of(self, part: Shape) -> Tests | None:
        key = part.path
        if part.properties or not part.is_compiled or not (key is None or isinstance(key, str)):
            return None
        counts = {c.name: c.argument for c in part.constraints if c.name.endswith("Count")}
        least, most = counts.get("minCount", 0), counts.get("maxCount")
        of_all = [f"len({_VALUE}) >= {least}"] if least > 1 else []
        of_all += [f"len({_VALUE}) <= {most}"] if most not in (None, 1) else []
        others = [c for c in part.constraints if c.name not in ("minCount", "maxCount")]
        of_each = self._value_tests(others)
        return None if of_each is None else Tests(key, most == 1, of_each, of_all)

    def _value_tests(self, constraints: Sequence[Constraint]) -> list[str] | None:
        """Expressions that together show a value to pass; None if we have none."""
        given = {c.name: c.argument for c in constraints}
        kind = "string" if given.get("datatype") == STRING else given.get("nodeKind")
        # A typed literal is dear to test and recurs, so all its tests share one memo.
        is_typed = given.get("datatype", STRING) != STRING
        tests, remembered = [], []
        for constraint in constraints:
            test = None if is_typed else self._direct_test(constraint, kind)
            if test is not None:
                tests.append(test)
            elif constraint.name in (*TERM_TESTS, *LOGIC) and _needs_only_terms(constraint):
                remembered.append(constraint)
            else:
                return None
        if remembered:
            same = tuple(remembered)
            verdicts = self._verdicts.setdefault(same, _Verdicts(same))
            tests.append(f"{self._name('verdicts', verdicts)}[{_VALUE}]")
        return tests

    def _direct_test(self, constraint: Constraint, kind: str | None) -> str | None:
        name, argument, shapes = constraint
        if name == "nodeKind":
            return f"{_VALUE}[0] {'==' if len(argument) == 1 else 'in'} {argument!r}"
        if name == "datatype" and argument == STRING:
            return f"{_VALUE}[-1] == '\"'"
        if name == "in":
            return f"{_VALUE} in {self._name('allowed', argument)}"
        if name == "class":
            return f"{argument!r} in (types.get({_VALUE}) or nodes[{_VALUE}]['rdf:type'])"
        if name == "minLength" and kind == "string":
            return (
                f"{_VALUE} != '\"\"'" if argument == 1 else f"len(text_of({_VALUE})) >= {argument}"
            )
        if name == "maxLength" and kind == "string":
            return f"len({_VALUE}) <= {argument + 2}"
        if name == "pattern" and kind in ("string", "<"):
            prefix = _PLAIN_PREFIX.fullmatch(argument.pattern)
            if prefix and kind == "<":
                start = "<" + prefix[1].replace("\\", "")
                return f"{_VALUE}.startswith({start!r})"
            text = f"{_VALUE}[1:-1]" if kind == "<" else f"text_of({_VALUE})"
            return f"{self._name('pattern', argument)}.search({text})"
        if name in ("or", "node") and shapes and not _needs_only_terms(constraint):
            # Passing the first of the alternatives is enough, and is the usual case.
            first = shapes[0]
            if first.path is None and not first.properties:
                tests = self._value_tests(first.constraints)
                return None if tests is None else " and ".join(tests) or "True"
        return None

    def _name(self, stem: str, value: object) -> str:
        """The name under which generated code finds an object."""
        for name, known in self._globals.items():
            if known is value:
                return name
        name = f"{stem}_{len(self._globals)}"
        self._globals[name] = value
        return name


def _needs_only_terms(constraint: Constraint) -> bool:
    """Whether a constraint looks at the values alone, and not at what is said about them."""
    if constraint.name in TERM_TESTS or constraint.name in _COUNTING:
        return True
    return bool(constraint.shapes) and all(
        shape.path is None
        and not shape.properties
        and all(map(_needs_only_terms, shape.constraints))
        for shape in constraint.shapes
    )
