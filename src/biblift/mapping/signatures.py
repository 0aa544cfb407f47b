"""What a function takes and gives, read from its annotations."""

import inspect
import types
import typing
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple

from biblift.errors import UsageError

Takes = Literal["text", "number", "list", "json", "table"]
Gives = Literal["text", "number", "boolean", "list", "anything"]

_TAKES: dict[object, Takes] = {
    str: "text",
    int: "number",
    list: "list",
    Sequence: "list",
    Any: "json",
    object: "json",
    Mapping: "table",
    dict: "table",
}
_GIVES: dict[object, Gives] = {str: "text", int: "number", bool: "boolean", list: "list"}


class Parameter(NamedTuple):
    name: str
    takes: Takes
    optional: bool
    """The function is called even if the argument has no value."""
    default: object
    variadic: bool

    @property
    def omissible(self) -> bool:
        return self.variadic or self.default is not inspect.Parameter.empty


class Function:
    """A registered function. Its annotations are read only when a mapping uses it."""

    def __init__(self, iri: str, python: Callable[..., Any], *, bundled: bool) -> None:
        self.iri = iri
        self.python = python
        self.bundled = bundled

    def __repr__(self) -> str:
        return f"<{self.iri}>"

    @cached_property
    def _signature(self) -> inspect.Signature:
        try:
            return inspect.signature(self.python, eval_str=True)
        except (NameError, TypeError, ValueError) as error:
            raise UsageError(f"{self.iri}: its signature cannot be read: {error}") from error

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        return tuple(map(self._parameter, self._signature.parameters.values()))

    @cached_property
    def gives(self) -> Gives:
        kind, optional = _unwrap(self._signature.return_annotation)
        gives = _GIVES.get(kind, "anything")
        return "anything" if optional and gives == "boolean" else gives

    def parameter_at(self, position: int) -> Parameter:
        """The parameter that takes the argument at a position."""
        return self.parameters[min(position, len(self.parameters) - 1)]

    def check(self) -> None:
        """Refuse a function that a mapping could not call."""
        _ = self.parameters

    def _parameter(self, found: inspect.Parameter) -> Parameter:
        kind, optional = _unwrap(str if found.annotation is found.empty else found.annotation)
        if kind not in _TAKES or found.kind in (found.KEYWORD_ONLY, found.VAR_KEYWORD):
            raise UsageError(
                f'{self.iri}: a mapping cannot pass "{found}"; make it a positional parameter'
                " of type str, int, str | None, list[str], Mapping[str, str] or Any"
            )
        takes = _TAKES[kind]
        optional = optional or takes in ("list", "json")
        variadic = found.kind is found.VAR_POSITIONAL
        return Parameter(found.name, takes, optional, found.default, variadic)


def _unwrap(annotation: object) -> tuple[object, bool]:
    """The bare class of an annotation, and whether it allows None."""
    members: tuple[object, ...] = (annotation,)
    if typing.get_origin(annotation) in (typing.Union, types.UnionType):
        members = typing.get_args(annotation)
    kinds = [typing.get_origin(each) or each for each in members if each is not types.NoneType]
    return (kinds[0] if len(kinds) == 1 else None), len(kinds) < len(members)
