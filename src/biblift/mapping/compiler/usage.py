"""Which parts of a record the compiled rules read, so that no other part need be parsed."""

import sys
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple, TypedDict

import msgspec

from biblift.mapping.compiler.binding import Binder
from biblift.mapping.compiler.loops import Action
from biblift.mapping.compiler.nodes import Node, Selection
from biblift.mapping.model import Field
from biblift.mapping.paths import JsonPath, Step, select, spell
from biblift.mapping.runtime import texts

_SCALARS: Any = str | int | float | bool | None


class UsedPath(NamedTuple):
    """A path that a mapping reads."""

    path: JsonPath
    place: str
    only_text: bool
    """An object there is of no use."""

    def matches(self, record: Any) -> bool:
        found = select(self.path, record)
        return bool(texts(found) if self.only_text else found)


class Usage:
    """The paths, from the record, that some actions read."""

    def __init__(self, binder: Binder, actions: Iterable[Action], *more: Node) -> None:
        self.binder = binder
        self.values: dict[JsonPath, str] = {}
        """The paths whose values are used, each with the place of a use."""
        self.loops: dict[JsonPath, str] = {}
        """The paths that are looped over."""
        self._raw: dict[JsonPath, str] = {}
        roots = dict.fromkeys(more)
        for each in actions:
            roots |= dict.fromkeys(step for step in each.steps if isinstance(step, Node))
            roots |= dict.fromkeys(each.nodes)
        fields = [step for each in actions for step in each.steps if isinstance(step, Field)]
        for field in dict.fromkeys([*fields, *(scope for node in more for scope in node.scopes)]):
            over = binder.field(field)
            if over.operation == "path":
                self._add(self.loops, over)
            else:
                roots[over] = None
        for node in dict.fromkeys(node for root in roots for node in root.below):
            if node.operation == "path":
                self._add(self.values, node)
            for part in node.inputs if node.operation == "call" else ():
                if part.operation == "path":
                    self._add(self._raw, part)

    def used_paths(self) -> dict[str, UsedPath]:
        """All the paths, by how a user would write them."""
        return {
            spell(path): UsedPath(path, place, path not in self.loops and path not in self._raw)
            for path, place in (self.loops | self.values).items()
            if path
        }

    def _add(self, paths: dict[JsonPath, str], node: Node) -> None:
        if (path := self._from_record(node.detail)) is not None:
            paths.setdefault(path, self.binder.places[node])

    def _from_record(self, selection: Selection) -> JsonPath | None:
        field, path = selection
        if field is None:
            return path
        over = self.binder.field(field)
        start = self._from_record(over.detail) if over.operation == "path" else None
        return None if start is None else start + path


class _Wanted(NamedTuple):
    path: JsonPath
    whole: bool
    """All that is there is kept, and not only what kind of JSON it is."""


def decoder(values: Iterable[JsonPath], shapes: Iterable[JsonPath]) -> Callable[[bytes], Any]:
    """A JSON parser that keeps all that is at `values`, and of `shapes` only what kind it is.

    Every key can hold any kind of JSON, so it fails only on what is not JSON.
    """
    wanted = {_Wanted(path, whole=True) for path in values}
    wanted |= {_Wanted(path, whole=False) for path in shapes}
    return msgspec.json.Decoder(_type_of(frozenset(wanted))).decode


@cache
def _type_of(paths: frozenset[_Wanted]) -> Any:
    wanted = set(paths)
    keys: dict[str, set[_Wanted]] = {}
    items: set[_Wanted] = set()
    every_key = False
    while wanted:
        path, whole = wanted.pop()
        if (whole and not path) or (path and path[0].kind == "query"):
            return Any
        if not path:
            continue
        step, rest = path[0], _Wanted(path[1:], whole)
        if step.kind == "key":
            keys.setdefault(step.text, set()).add(rest)
            continue
        items.add(rest)
        every_key |= step.kind in ("all", "where")
        if step.kind == "where":
            items.add(_Wanted((Step("key", step.key),), whole=True))
        elif step.kind == "items":
            wanted.add(rest)
    if every_key:
        item = _type_of(frozenset(items.union(*keys.values())))
        return dict[str, item] | list[item] | _SCALARS  # type: ignore[valid-type]
    item = _type_of(frozenset(items)) if items else Any
    # The generated code's keys are interned too, so a look-up need not compare characters.
    fields = {
        sys.intern(key): _type_of(frozenset(each)) for key, each in keys.items() if _is_plain(key)
    }
    if len(fields) < len(keys):
        return Any
    kept = TypedDict("Kept", fields, total=False)  # type: ignore[misc]
    return kept | list[item] | _SCALARS  # type: ignore[valid-type]


def _is_plain(key: str) -> bool:
    return key.isprintable() and '"' not in key and "\\" not in key
