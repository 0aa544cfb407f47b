"""What passes between the stages: a record's version, the merged work, and the work's links."""

from enum import IntEnum
from typing import Any, Literal, NewType

from msgspec import Struct

from biblift.rdf.terms import Description, Node

WorkKey = str
"""A work's DOI in lower case, else "source/id" of its record."""

VenueKey = NewType("VenueKey", str)
"""Names a stream or volume as one record knows it: "journals/1234-5678", "conf/isbn/978…"."""

Facts = dict[str, Any]
"""Key -> bare text (one string or a list) for `lift:` keys, and a list of terms for all others."""

Note = tuple[str, str]
"""A cause, which groups notes, and a detail."""

OWN = "<#"
"""Starts the term of a node that a work owns, until the work's IRI is known."""

SELF = "<>"
"""Stands for the work itself until then."""


class Row(Struct, array_like=True, gc=False):
    """An item of a table on disk. The rows of one key meet in one task."""

    key: str


class Value(Struct, array_like=True, gc=False, frozen=True):
    """A part of a row that can be compared and hashed."""


# Map


class Origin(Value, frozen=True, order=True):
    """Where a record was read."""

    piece: int
    ordinal: int
    """Its place in that piece of the input."""
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Affiliation(Value, frozen=True):
    name: str
    ror: str | None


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


class Version(Row, omit_defaults=True):
    """One record, mapped, under the key of its work."""

    source: str
    id: str
    stamp: str
    """When the source last changed the record; sorts as text, and is empty if unknown."""
    facts: Facts
    creators: list[Creator]
    origins: list[Origin]
    """This record's, then those of the older versions that it replaced."""
    edited: bool = False
    """Whether the creators are editors."""
    skipped: str | None = None
    notes: tuple[Note, ...] = ()
    nodes: Description | None = None
    """Further subjects: those that the work owns, and shared ones such as funders."""

    @property
    def record(self) -> str:
        """What all versions of this record have in common."""
        return f"{self.source}/{self.id}"


# Merge


class Stream(Value, frozen=True):
    """A journal, conference, series or repository, as one work knows it."""

    kind: Literal["Journal", "Conference", "Series", "Repository"]
    keys: tuple[VenueKey, ...]
    """One for each ISSN, else one by its name."""
    title: str | None
    name: str | None
    """What dblp has in publishedIn."""
    issns: tuple[str, ...] = ()
    year: int = 0
    """Of a conference, whose latest year gives the stream its title."""


class Volume(Value, frozen=True):
    """The book or proceedings that a work is, or is in."""

    keys: tuple[VenueKey, ...]
    """One for each ISBN."""
    title_key: VenueKey | None
    """By year and title, if those tell it from other volumes."""
    title: str
    year: str | None
    isbns: tuple[str, ...]
    publisher: str | None
    series_volume: str | None

    @property
    def key(self) -> VenueKey:
        """The one under which a part mentions it."""
        return self.keys[0] if self.keys else VenueKey(self.title_key or "")


class Venue(Value, frozen=True):
    """Where a work appeared, by dblp's conventions. It is equal for the works of one place."""

    kind: str = ""
    """The term of the kind of work that appeared there."""
    rank: int = 0
    """Of the work's source in the precedence: the best source's account of a venue wins."""
    stream: Stream | None = None
    volume: Volume | None = None
    series: Stream | None = None
    """That of the volume."""
    event_year: str | None = None


class DblpStream(Struct, array_like=True, gc=False):
    term: str
    kind: str
    statements: Node
    ours: VenueKey | None
    """The stream of the work's own venue that it corresponds to."""


class DblpRecord(Struct, array_like=True, gc=False):
    """A work's record in dblp, and the venue that it names."""

    term: str
    statements: Node
    streams: list[DblpStream] = []
    volume: Node = {}
    """What dblp says of the volume that the work is part of."""


class Work(Row, omit_defaults=True):
    """The merged facts of one work."""

    records: list[str]
    """Each as "source/id", the preferred one first."""
    origins: list[Origin]
    """Of all versions of those."""
    facts: Facts
    creators: list[Creator]
    edited: bool
    notes: list[Note]
    venue: Venue = Venue()
    nodes: Description | None = None
    conflicts: tuple[Note, ...] = ()
    """What the records disagree on, and what each of them says."""
    unlisted: tuple[Creator, ...] = ()
    """From lists that lost the merge: they still show which ORCID an author id has."""
    skipped: str | None = None
    """Why it is left out, if it is: its type in the preferred source, or a correction."""
    dblp: DblpRecord | None = None
    stated: Node | None = None
    """Statements that replace derived ones; an empty list removes the property."""


# Resolve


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


class StreamLink(Value, frozen=True):
    """The one stream that a key stands for."""

    term: str
    key: VenueKey
    """Ours for it, whoever names it: its tables of contents are named after this."""
    dblp_name: str | None = None


class VolumeLink(Value, frozen=True):
    """The one book or proceedings that a key stands for."""

    term: str
    toc: str
    types: tuple[str, ...] = ()
    """Of its own record, if the graph has that."""


class VenueLinks(Struct, eq=False):
    """One object serves all works of a venue."""

    venue: Venue
    stream: StreamLink | None
    volume: VolumeLink | None
    series: StreamLink | None


class Links(Struct, gc=False):
    """All that other works decide about one work."""

    signatures: list[Signature]
    venue: VenueLinks
    cited: dict[str, str]
    """A reference -> the term of its work, for those that the graph describes."""
