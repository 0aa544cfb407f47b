"""A work's creators: as its records list them, and who they turn out to be."""

from enum import IntEnum

from msgspec import Struct

from biblift.model.institutions import Affiliation
from biblift.model.rows import Row, Value
from biblift.rdf.terms import Node


class Creator(Struct, array_like=True, omit_defaults=True, gc=False):
    """One entry in a work's list of authors or editors."""

    name: str
    orcid: str | None = None
    ids: tuple[str, ...] = ()
    """Author ids as "source/id", the preferred source first."""
    affiliations: tuple[Affiliation, ...] = ()
    group: bool = False
    statements: Node | None = None
    """What a mapping says of the signature in other vocabularies."""
    dblp: str | None = None
    """dblp's term for the creator."""
    ambiguous: bool = False
    """Whether that term is dblp's bucket for everyone of the name."""


class CreatorKind(IntEnum):
    """A creator who is of several kinds is of the first."""

    GROUP = 0
    PERSON = 1
    AMBIGUOUS = 2


class Signature(Struct, gc=False):
    """Who is behind one entry of a work's list of creators."""

    creator: str
    kind: CreatorKind
    orcids: tuple[str, ...] = ()


class Employment(Value, frozen=True, order=True):
    """An affiliation of a person. The latest sorts first."""

    negated_year: int
    place: int
    """In the signature's list."""
    name: str


class CreatorMention(Row, omit_defaults=True):
    """What signatures say of the creator whose term is the key."""

    kind: CreatorKind
    name: str
    orcids: tuple[str, ...] = ()
    affiliations: tuple[Employment, ...] = ()
    named_by_dblp: bool = False
    other_names: tuple[str, ...] = ()
