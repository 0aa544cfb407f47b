"""What the name in a ``$(reference)`` means: a field, or a path from the current item."""

import re

from biblift.errors import UsageError
from biblift.mapping.model import Expression, Field, Position, reference

_NAME = re.compile(r"[^.[]*")


class Names:
    """A source or field, with the fields that have been declared in it so far."""

    def __init__(self, field: Field, around: "Names | None" = None) -> None:
        self.field = field
        self.around = around
        self.fields: dict[str, Names] = {}

    def resolve(self, text: str, place: str) -> Expression:
        level: Names | None = self
        while level is not None and _first_name(text) not in level.fields:
            level = level.around
        if level is None:
            return self._from_item(text, place)
        rest = text
        while (name := _first_name(rest)) in level.fields:
            level = level.fields[name]
            rest = rest[len(name) :]
            if not rest.startswith(".") or rest.startswith(".."):
                return level._from_item(f"${rest}", place)
            rest = rest[1:]
        return level._from_item(rest if rest == "#" else f"$.{rest}", place)

    def _from_item(self, text: str, place: str) -> Expression:
        if text == "#":
            if not self.field.iterates:
                raise UsageError(
                    f'{place}: the field "{self.field.name}" has no position; give it an "iterator"'
                )
            return Position(self.field)
        if text.endswith(".#"):
            raise UsageError(
                f'{place}: "{text[:-2]}" has no position here; only a field with an "iterator"'
                " has one, and among its own fields that is $(#)"
            )
        return reference(self.field, text, place)


def _first_name(text: str) -> str:
    return text[: _NAME.match(text).end()]  # type: ignore[union-attr]
