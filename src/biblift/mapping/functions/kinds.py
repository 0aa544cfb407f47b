"""A source's types, as classes."""

from collections.abc import Mapping

from biblift.mapping.functions.characters import excerpt
from biblift.mapping.registry import function
from biblift.mapping.runtime import note


@function
def kind(table: Mapping[str, str], name: str) -> str | None:
    """Like fn:lookup, but a type that the table lacks is noted."""
    if name not in table:
        note("a record's type is not in its source's table", excerpt(name))
    return table.get(name)
