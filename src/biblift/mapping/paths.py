"""JSONPath (RFC 9535) as steps that the compiler can write out.

Keys, indexes, wildcards and filters on one key are ours; the rest is the library's. As in most
published mappings, the leading ``$.`` and the quotes around an unusual key may be left out.
"""

import json
import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, Literal, NamedTuple

from biblift.mapping.runtime import note


class Step(NamedTuple):
    kind: Literal["key", "index", "all", "where", "query", "items"]
    """The kind "items" is no JSONPath: the items of a list, or any other value itself."""
    text: str = ""
    """The key, the index, the text that a filter compares with, or a query for the library."""
    key: str = ""
    """The key that a filter looks at."""


JsonPath = tuple[Step, ...]

ALL = Step("all")
ITEMS = Step("items")

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_BRACKET_TOKEN = re.compile(rf"{_QUOTED}|[][]")
_KEY = re.compile(r"[^.[\]]+")
_PLAIN_KEY = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_INDEX = re.compile(r"0|-?[1-9][0-9]{0,14}")
_SIMPLE_TEXT = r"""'[^'\\\x00-\x1f]*'|"[^"\\\x00-\x1f]*\""""
_HAS_KEY = re.compile(r"\?@\.[A-Za-z_][A-Za-z0-9_]*")
_WHERE = re.compile(
    rf"\?\s*(\()?\s*@(?:\.([\w-]+)|\[({_SIMPLE_TEXT})\])\s*==\s*({_SIMPLE_TEXT})\s*(?(1)\))"
)


@cache
def parse_path(text: str) -> JsonPath:
    """The steps of a path; ValueError says what is wrong with it.

    >>> spell(parse_path("issued.date-parts[0]")), spell(parse_path("$.[*].First name"))
    ("$.issued['date-parts'][0]", "$[*]['First name']")
    """
    text = text.strip()
    if not text:
        raise ValueError("it is empty")
    if re.match(r"[$@]($|[.[])", text):
        text = text[1:]
    elif text[0] != "[":
        text = f".{text}"
    steps: list[Step] = []
    while text:
        step, text = _next_step(text)
        steps.append(step)
    if any(step.kind == "query" and "$" in re.sub(_QUOTED, "", step.text[1:]) for step in steps):
        return (_query(spell(steps)),)  # a filter that looks at the root needs the whole path
    return tuple(steps)


def _next_step(text: str) -> tuple[Step, str]:
    if text.startswith(".."):
        step, rest = _next_step(text[1:]) if text[2:3] != "." else _next_step(".")
        return _query("$.." + spell([step])[1:].removeprefix(".")), rest
    if text.startswith(("[", ".[")):
        return _bracket(text.removeprefix("."))
    key = _KEY.match(text, 1) if text[0] == "." else None
    if key is None:
        raise ValueError(f'a key or "[" should come at "{text}"')
    return ALL if key[0] == "*" else Step("key", key[0]), text[key.end() :]


def _bracket(text: str) -> tuple[Step, str]:
    depth = 0
    for token in _BRACKET_TOKEN.finditer(text):
        depth += {"[": 1, "]": -1}.get(token[0], 0)
        if depth == 0:
            return _selector(text[1 : token.start()].strip()), text[token.end() :]
    raise ValueError('a "[" is not closed')


def _selector(text: str) -> Step:
    if text == "*":
        return ALL
    if _INDEX.fullmatch(text):
        return Step("index", text)
    if re.fullmatch(_SIMPLE_TEXT, text):
        return Step("key", text[1:-1])
    if where := _WHERE.fullmatch(text):
        return Step("where", where[4][1:-1], where[2] or where[3][1:-1])
    if _HAS_KEY.fullmatch(text):
        # This needs no check, so the library is not imported for a rule that never runs.
        return Step("query", f"$[{text}]")
    query = _query(f"$[{text}]")
    return Step("key", _unquote(text)) if re.fullmatch(_QUOTED, text) else query


def _unquote(valid: str) -> str:
    r"""A quoted key. Its escapes are JSON's, but for the quotes.

    >>> _unquote(r"'O\'N\u00e9il'")
    "O'Néil"
    """
    as_json = {"\\'": "'", '"': '\\"'}
    inside = re.sub(r'\\.|"', lambda found: as_json.get(found[0], found[0]), valid[1:-1])
    return str(json.loads(f'"{inside}"'))


def _query(text: str) -> Step:
    _compiled(text)
    return Step("query", text)


@cache
def _compiled(query: str) -> Any:
    import jsonpath_rfc9535

    try:
        return jsonpath_rfc9535.compile(query)
    except jsonpath_rfc9535.JSONPathError as error:
        # str(error) adds a column in our part of the path, which would mislead.
        raise ValueError(*error.args) from error


def spell(path: Iterable[Step]) -> str:
    """A path in the syntax of RFC 9535."""
    return "$" + "".join(map(_spell_step, path))


def _spell_step(step: Step) -> str:
    match step.kind:
        case "key":
            return f".{step.text}" if _PLAIN_KEY.fullmatch(step.text) else f"[{_quote(step.text)}]"
        case "index":
            return f"[{step.text}]"
        case "where":
            return f"[?@{_spell_step(Step('key', step.key))} == {_quote(step.text)}]"
        case "query":
            return step.text[1:]
    return "[*]"


def _quote(text: str) -> str:
    quoted = json.dumps(text, ensure_ascii=False)
    return quoted if "'" in text or '"' in text else f"'{quoted[1:-1]}'"


def is_singular(path: JsonPath) -> bool:
    """Whether a path can select one value at most."""
    return all(step.kind in ("key", "index") for step in path)


def children(value: Any) -> Iterable[Any]:
    """What ``[*]`` selects."""
    return value if type(value) is list else value.values() if type(value) is dict else ()


def members(value: Any) -> Iterable[Any]:
    """The same, where a lone text or number stands for a list of one."""
    return children(value) if value is None or type(value) in (list, dict) else (value,)


def items(value: Any) -> Iterable[Any]:
    """The items of a list, or any other value itself."""
    return value if type(value) is list else () if value is None else (value,)


def item(value: Any, index: int) -> Any:
    """What ``[index]`` selects, or None."""
    return value[index] if type(value) is list and -len(value) <= index < len(value) else None


def member(value: Any, index: int) -> Any:
    """The same, where a lone text or number stands for a list of one."""
    return item(value if type(value) in (list, dict) else [value], index)


def query(text: str, value: Any) -> list[Any]:
    """What the library selects."""
    from jsonpath_rfc9535 import JSONPathError

    try:
        return [found.value for found in _compiled(text).finditer(value)]
    except (JSONPathError, RecursionError) as error:
        note("a path could not be followed", f"{text}: {error}")
        return []


def select(path: JsonPath, value: Any) -> list[Any]:
    """The values at a path, without compiling it. Nulls are left out."""
    found = [value]
    for step in path:
        follow = _follower(step)
        found = [child for parent in found for child in follow(parent) if child is not None]
    return found


def _follower(step: Step) -> Callable[[Any], Iterable[Any]]:
    match step.kind:
        case "key":
            return lambda value: (value.get(step.text),) if type(value) is dict else ()
        case "index":
            return lambda value: (member(value, int(step.text)),)
        case "where":
            return lambda value: [
                child
                for child in children(value)
                if type(child) is dict and child.get(step.key) == step.text
            ]
        case "query":
            return lambda value: query(step.text, value)
    return members if step == ALL else items
