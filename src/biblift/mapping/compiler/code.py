"""A Python function as it is being written. A mapping's text enters it only through `repr`."""

import builtins
import keyword
import re
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

_TAKEN = frozenset(
    (*keyword.kwlist, "type", "str", "list", "dict", "set", "any", "len", "filter", "enumerate")
)


class Value(NamedTuple):
    """Python code for a node's value, or for the list of its values."""

    code: str
    many: bool = False
    certain: bool = False
    """It is not missing."""


class Program(NamedTuple):
    run: Callable[..., Any]
    listing: Callable[[], str]
    """The source text, with what it refers to."""


class Code:
    def __init__(self, name: str, *parameters: str) -> None:
        self.name = name
        self.lines = [f"def {name}({', '.join(parameters)}):"]
        self.depth = 1
        self.known: dict[Hashable, Value] = {}
        """What the code up to here has surely computed."""
        self._names = {*_TAKEN, name, *parameters}
        self._globals: dict[str, Any] = {}
        self._global_names: dict[int, str] = {}

    def line(self, text: str) -> None:
        self.lines.append("    " * self.depth + text)

    def open(self, header: str) -> None:
        """Start a loop or a branch, which lasts until the enclosing `block` ends."""
        self.line(f"{header}:")
        self.depth += 1

    @contextmanager
    def block(self) -> Iterator[None]:
        depth, known = self.depth, self.known
        self.known = dict(known)
        yield
        self.depth, self.known = depth, known

    def fresh(self, hint: str) -> str:
        """A variable name that is not yet in use."""
        words = re.sub(r"(?<=[a-z])(?=[A-Z])|[^A-Za-z0-9]+", "_", hint)
        name = stem = words.lower().lstrip("_0123456789").rstrip("_")[:40] or "value"
        count = 1
        while name in self._names:
            count += 1
            name = f"{stem}_{count}"
        self._names.add(name)
        return name

    def assign(self, hint: str, code: str) -> str:
        """A variable that holds what `code` gives."""
        if code.isidentifier():
            return code
        name = self.fresh(hint)
        self.line(f"{name} = {code}")
        return name

    def refer(self, value: Any, hint: str = "") -> str:
        """The name under which the code finds a function or a table."""
        if id(value) not in self._global_names:
            name = self.fresh(hint or getattr(value, "__name__", "function"))
            self._global_names[id(value)] = name
            self._globals[name] = value
        return self._global_names[id(value)]

    def finish(self, file: str) -> Program:
        source = "\n".join(self.lines) + "\n"
        namespace = {"__builtins__": builtins, **self._globals}
        try:
            exec(compile(source, f"<compiled from {file!a}>", "exec"), namespace)
        except SyntaxError as error:
            # The code is well-formed as we write it, so it is past Python's limits on nesting.
            raise RecursionError from error
        return Program(namespace[self.name], lambda: f"{self._preamble()}\n\n{source}")

    def _preamble(self) -> str:
        from pprint import pformat

        imports, tables = [], []
        used = set(re.findall(r"\w+", "\n".join(self.lines)))
        for name, value in self._globals.items():
            if name not in used:
                continue
            if callable(value):
                own = getattr(value, "__name__", name)
                alias = "" if own == name else f" as {name}"
                imports.append(f"from {value.__module__} import {own}{alias}\n")
            else:
                tables.append(f"\n{name} = {pformat(value, width=100, sort_dicts=False)}\n")
        return "".join((*sorted(imports), *tables))
