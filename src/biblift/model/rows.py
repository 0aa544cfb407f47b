"""Rows of tables on disk, and those that any stage may give."""

from enum import IntEnum

from msgspec import Struct

WorkKey = str
"""A work's DOI in lower case, else "source/id" of its record."""


class Row(Struct, array_like=True, gc=False):
    """An item of a table on disk. The rows of one key meet in one task."""

    key: str


class Value(Struct, array_like=True, gc=False, frozen=True):
    """A part of a row that can be compared and hashed."""


class Basis(IntEnum):
    """What an alias rests on."""

    CORRECTION = 0
    """It is not remembered, so it ends when the correction is withdrawn."""
    DECISION = 1
    MEMORY = 2
    """The works that had the term have another now, whose name agrees."""
    EARLIER = 3
    """An earlier run stated it, for works that are gone."""


class Alias(Row):
    """The key is a term that a creator, venue or institution had, or would have had alone."""

    current: str
    """Empty if a mention of it has gone to nothing of its name."""
    basis: Basis = Basis.DECISION


class Holder(Row):
    """The key is a term that namesakes could claim. It stays with the first that had it."""

    by: str
    """What tells that one from the others: a conference's title, an institution's country."""


class WorkAlias(Row):
    """A former term of the work whose key this has."""

    former: str
