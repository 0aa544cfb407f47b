"""Nested Turtle, as people write mappings."""

import re
from collections.abc import Mapping

from biblift.mapping.runtime import unsafe_iri

Block = list[tuple[str, "str | Block"]]
"""Predicates with their objects; an object that is a block is a blank node."""

_LOCAL_NAME = re.compile(r"[A-Za-z]([\w.-]*\w)?", re.ASCII)
_PREFIX = re.compile(r"[A-Za-z][\w-]*", re.ASCII)
_WIDTH = 96


class Turtle:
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
