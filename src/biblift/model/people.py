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


Mark = tuple[str, str]
"""A hard limit and a value, such as ("ORCID", "0000-…"): one person has one value for each."""


class Signature(Struct, array_like=True, omit_defaults=True, gc=False):
    """Who is behind one entry of a work's list of creators."""

    creator: str
    kind: CreatorKind
    orcids: tuple[str, ...] = ()
    name: str | None = None
    """The creator's, if a correction sets it."""
    in_dblp: str | None = None
    """dblp's term for a creator who keeps ours."""
    inference: "Inference | None" = None
    corrected: bool = False
    """Whether a correction has joined the creator."""
    detached: bool = False
    """Whether its identifiers are someone else's, by a correction or by their other signatures."""


class Inference(Value, frozen=True, omit_defaults=True):
    """What matching adds to a person's description. One of the person's signatures has it."""

    comment: str = ""
    buckets: tuple[str, ...] = ()
    """The names whose undecided signatures may be this person's."""


class Employment(Value, frozen=True, order=True):
    """An affiliation of a person. The latest sorts first."""

    negated_year: int
    place: int
    """In the signature's list."""
    name: str


class Authority(IntEnum):
    """Who spells a name so. The first of these that does decides a creator's name."""

    USER = 0
    DBLP = 1
    RECORD = 2


class Spelling(Value, frozen=True):
    authority: Authority
    name: str
    uses: int
    since: int = 0
    until: int = 0
    """The first and last year of its use with an identifier; 0 if there is none."""


class CreatorMention(Row, omit_defaults=True):
    """What signatures say of the creator whose term is the key."""

    kind: CreatorKind
    name: str
    orcids: tuple[str, ...] = ()
    affiliations: tuple[Employment, ...] = ()
    uses: int = 1
    spellings: tuple[Spelling, ...] = ()
    """If there are any, they stand in for `name` and `uses`."""
    comment: str = ""
    in_dblp: tuple[str, ...] = ()
    """Whom dblp takes its signatures for, if it keeps our term; "" for one that dblp lacks."""
    candidates: tuple[str, ...] = ()
    """Of a bucket: the people who may be behind it."""
    year: int = 0
    """Of the one signature that this stands for, if that has an identifier."""
