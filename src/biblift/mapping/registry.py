"""The functions that a mapping may call. It can call no others, so it can never run code."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, TypeVar, overload

from biblift.errors import UsageError
from biblift.mapping.signatures import Function
from biblift.mapping.vocabulary import FN

ENTRY_POINTS = "biblift.functions"

_F = TypeVar("_F", bound=Callable[..., Any])
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_IRI = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:[^\s<>\"]+")

_bundled: dict[str, Function] = {}
_users: dict[str, Function] = {}


@overload
def function(target: _F, /) -> _F: ...
@overload
def function(target: str, /) -> Callable[[_F], _F]: ...
def function(target: _F | str, /) -> _F | Callable[[_F], _F]:
    """Let mappings call a Python function: ``@function`` on ``shelf_mark`` gives ``fn:shelfMark``.

    ``@function("name")`` chooses the name, which may also be a whole IRI. A parameter's
    annotation says what it takes: ``str`` or ``int`` one value, without which there is no call;
    ``str | None`` one value or none; ``list[str]`` all values; ``Any`` the JSON as it is;
    ``Mapping[str, str]`` a look-up table. The result is text, a number, a boolean, None or a list.
    """
    if isinstance(target, str):
        return lambda python: _register(target, python)
    return _register(camel_case(target.__name__), target)


def camel_case(name: str) -> str:
    """
    >>> camel_case("clean_text"), camel_case("if_")
    ('cleanText', 'if')
    """
    first, *rest = name.strip("_").split("_")
    return first + "".join(word.capitalize() for word in rest)


def _register(name: str, python: _F) -> _F:
    name = name.removeprefix("fn:")
    if not _NAME.fullmatch(name) and not _IRI.fullmatch(name):
        raise UsageError(f'"{name}" cannot name a function; use letters and digits, or an IRI')
    iri = name if ":" in name else FN + name
    bundled = getattr(python, "__module__", "").startswith("biblift.")
    entry = Function(iri, python, bundled=bundled)
    if not bundled:
        entry.check()
    (_bundled if bundled else _users)[iri] = entry
    return python


def user_functions() -> dict[str, Callable[..., Any]]:
    """The users' functions by IRI, to be pickled for a worker process, which calls `adopt`."""
    return {iri: entry.python for iri, entry in _users.items()}


def adopt(functions: Mapping[str, Callable[..., Any]]) -> None:
    """Register what `user_functions` gave in another process."""
    for iri, python in functions.items():
        _register(iri, python)


def find(iri: str, *, bundled_only: bool = False) -> Function | None:
    """The function of an IRI. A user's hides a bundled one, but not from the bundled mappings."""
    if not bundled_only and iri in _users:
        return _users[iri]
    if iri in _bundled or bundled_only:
        return _bundled.get(iri)
    _load_entry_points()
    return _users.get(iri)


def bundled_functions() -> dict[str, Function]:
    """By IRI, the functions of `biblift.mapping.functions`, once that package is imported."""
    return dict(_bundled)


@cache
def _load_entry_points() -> None:
    from importlib.metadata import entry_points

    for point in entry_points(group=ENTRY_POINTS):
        try:
            loaded = point.load()
        except Exception as error:
            raise UsageError(
                f'the entry point "{point.name}" ({point.value}) cannot be loaded: {error}'
            ) from error
        # A module registers its functions as it is imported.
        if callable(loaded) and loaded not in user_functions().values():
            _register(point.name if ":" in point.name else camel_case(point.name), loaded)
