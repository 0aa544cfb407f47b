"""Rows of tables on disk, and those that any stage may give."""

from typing import ClassVar

from msgspec import Struct

WorkKey = str
"""A work's DOI in lower case, else "source/id" of its record."""


class Row(Struct, array_like=True, gc=False):
    """An item of a table on disk. The rows of one key meet in one task."""

    key: str


class Value(Struct, array_like=True, gc=False, frozen=True):
    """A part of a row that can be compared and hashed."""


class Alias(Row):
    """The key is a term that a creator, venue or institution had, or would have had alone."""

    STATED: ClassVar = 0
    REPLACED: ClassVar = 1
    EARLIER: ClassVar = 2
    SOLE: ClassVar = 3
    """Holds only if all offers for the term agree."""

    current: str
    cause: int = STATED
    """Where two aliases disagree, the smaller cause wins, and then the more frequent one."""


class WorkAlias(Row):
    """A former term of the work whose key this has."""

    former: str


class Explanation(Row):
    """A decision about the work whose key this has, for `explain`."""

    text: str


class RememberedSigner(Row):
    """Who signed the work at this place, from 1, when the identities file was written."""

    ordinal: int
    term: str
