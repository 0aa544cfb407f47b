"""A record's version, the merged work, and the work's links."""

from typing import Any

from msgspec import Struct

from biblift.model.institutions import InstitutionLinks
from biblift.model.people import Creator, Signature
from biblift.model.rows import Row, Value, WorkKey
from biblift.model.venues import Venue, VenueKey, VenueLinks
from biblift.rdf.terms import Description, Node, text_of

Facts = dict[str, Any]
"""Key -> bare text (one string or a list) for `lift:` keys, and a list of terms for all others."""

Note = tuple[str, str]
"""A cause, which groups notes, and a detail."""

OWN = "<#"
"""Starts the term of a node that a work owns, until the work's IRI is known."""

SELF = "<>"
"""Stands for the work itself until then."""

VOLUME_EDITORS = "lift:volumeEditors"
"""The key of their names among a part's facts. A mapping states them with lift:editorOf."""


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


class Reference(Value, frozen=True, omit_defaults=True):
    """A cited work without a DOI: in fields, as plain text, or both."""

    text: str | None = None
    title: str | None = None
    name: str | None = None
    """Of its first author."""
    year: str | None = None
    container: str | None = None
    volume: str | None = None
    page: str | None = None


class Conflict(Value, frozen=True):
    """Something that the records of a work disagree on."""

    about: str
    detail: str
    """What each source says."""
    outcome: str
    """A line for each record: whether its value was used, and where it is."""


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
    references: tuple[Reference, ...] = ()
    alone: WorkKey | None = None
    """The key that it had before it joined another work."""
    saved: float = 0
    """Without a stamp: when its file was last written."""
    conflict: Conflict | None = None
    """With the undated versions that it replaced."""

    @property
    def record(self) -> str:
        """What all versions of this record have in common."""
        return f"{self.source}/{self.id}"


# Merge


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
    keep_iris: bool = False
    """Whether ours stay, and dblp's are given by owl:sameAs."""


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
    conflicts: tuple[Conflict, ...] = ()
    unlisted: tuple[Creator, ...] = ()
    """From lists that lost the merge: they still show which ORCID an author id has."""
    skipped: str | None = None
    """Why it is left out, if it is: its type in the preferred source, or a correction."""
    dblp: DblpRecord | None = None
    stated: Node | None = None
    """Statements that replace derived ones; an empty list removes the property."""
    references: tuple[Reference, ...] = ()
    former_keys: tuple[WorkKey, ...] = ()
    """Those of the works that joined it."""
    spare_cites: tuple[str, ...] = ()
    """Those of its lift:cites that may be another source's names for the rest."""

    @property
    def names(self) -> list[str]:
        """All that a correction may call it."""
        return [self.key, *self.former_keys, *self.records]


# Resolve


class Links(Struct, gc=False):
    """All that other works decide about one work."""

    signatures: list[Signature]
    venue: VenueLinks
    cited: dict[str, str]
    """A reference -> the term of its work, for those that the graph describes."""
    matched: tuple[str, ...]
    """The terms of the works that its references without a DOI lead to."""
    related: Node
    """The works of which it is a preprint or a version."""
    institutions: InstitutionLinks
    aliases: tuple[str, ...]


def first_text(facts: Facts, key: str) -> str:
    """The text of a key's first term, or none. Not for `lift:` keys, which have bare text."""
    return text_of(terms[0]) if (terms := facts.get(key)) else ""
