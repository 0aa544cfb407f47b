"""What is merged: one record's core facts, and the work that several records make."""

from typing import Any

from msgspec import Struct

from biblift.rdf.terms import Description, Node

Facts = dict[str, Any]
"""Key -> bare text (one string or a list) for `lift:` keys, and a list of terms for all others."""

Note = tuple[str, str]
"""A cause, which groups notes, and a detail."""

Origin = tuple[int, int, str, int]
"""A record's piece of the input, its place in that piece, its file and its line."""

OWN = "<#"
"""Starts the term of a node that a work owns, until the work's IRI is known."""

SELF = "<>"
"""Stands for the work itself until then."""


class Creator(Struct, array_like=True, omit_defaults=True, gc=False):
    """One entry in a work's list of authors or editors."""

    name: str
    orcid: str | None = None
    ids: tuple[str, ...] = ()
    """Author ids as "source/id", the preferred source first."""
    affiliations: tuple[tuple[str, str | None], ...] = ()
    """Names, each with its ROR id."""
    group: bool = False
    statements: Node | None = None
    """What a mapping says of the signature in other vocabularies."""
    dblp: str | None = None
    """dblp's term for the creator."""
    ambiguous: bool = False
    """Whether that term is dblp's bucket for everyone of the name."""


class Version(Struct, array_like=True, omit_defaults=True, gc=False):
    """One record, mapped."""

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
    def work_key(self) -> str:
        """What the records of one work have in common."""
        return self.facts.get("lift:doi") or f"{self.source}/{self.id}"


class Work(Struct, gc=False):
    """The merged facts of one work."""

    key: str
    versions: list[Version]
    """The newest version of each of its records, the preferred one first."""
    facts: Facts
    creators: list[Creator]
    edited: bool
    notes: list[Note]
    nodes: Description | None = None
    skipped: str | None = None
    """Why it is left out, if it is: its type in the preferred source, or a correction."""
    term: str | None = None
    """Its name in dblp."""
    stated: Node | None = None
    """Statements that replace derived ones; an empty list removes the property."""
    corrected: bool = False
