"""The functions that steer a mapping.

The compiler writes them out in place, so that an argument is computed only when it is needed.
The definitions here say what they mean, and the tests hold the compiler to them.
"""

from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from biblift.mapping import paths, runtime
from biblift.mapping.registry import function


def holds(values: list[str]) -> bool:
    """Whether a condition is met: it has a value other than "false"."""
    return any(value != "false" for value in values)


@function
def first(*choices: list[str]) -> list[str]:
    """The values of the first argument that has any."""
    return next((values for values in choices if values), [])


@function
def head(values: list[str]) -> str | None:
    """The first of the values."""
    return values[0] if values else None


@function
def items(value: Any) -> list[Any]:
    """The items of a list, or any other value itself."""
    return list(paths.items(value))


@function("all")
def all_(*lists: list[str]) -> list[str]:
    """The values of all the arguments, in order."""
    return [value for values in lists for value in values]


@function("if")
def if_(condition: list[str], then: list[str], otherwise: list[str] | None = None) -> list[str]:
    """`then` if the condition holds, else `otherwise` or nothing."""
    return then if holds(condition) else otherwise or []


@function
def present(values: list[str]) -> bool:
    """Whether there is a value."""
    return bool(values)


@function
def equal(values: list[str], *others: list[str]) -> bool:
    """Whether a value of the first argument is a value of any other."""
    return any(value in other for value in values for other in others)


@function("not")
def not_(condition: list[str]) -> bool:
    """Whether the condition does not hold."""
    return not holds(condition)


@function("and")
def and_(*conditions: list[str]) -> bool:
    """Whether all the conditions hold."""
    return all(map(holds, conditions))


@function("or")
def or_(*conditions: list[str]) -> bool:
    """Whether one of the conditions holds."""
    return any(map(holds, conditions))


@function
def lookup(table: Mapping[str, str], key: str) -> str | None:
    """What the named table has for the key."""
    return table.get(key)


@function
def concat(*parts: str) -> str:
    """The parts joined as they are, or nothing if one is missing."""
    return "".join(parts)


@function
def iri_safe(text: str) -> str:
    """The text percent-encoded, as in an IRI template."""
    return runtime.iri_safe(text)


@function
def part(whole: str, *names: str) -> str:
    """The IRI of a part of something: its IRI with the names as the fragment.

    >>> part("https://a.example/work", "author", "0")
    'https://a.example/work#author-0'
    """
    return whole.partition("#")[0] + "#" + "-".join(quote(name, safe="") for name in names)
