"""What reading gives, and what it needs to be told about the sources."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar

from biblift.reading.names import may_be_data

S = TypeVar("S")
S_co = TypeVar("S_co", covariant=True)

Record = tuple[S, dict[str, Any], str, int]
"""The source, the record, its file and its line. Always an exact tuple, unlike the others."""


class Problem(NamedTuple):
    """One rejected record or, if `fatal`, a file that could not be read to its end."""

    file: str
    line: int
    reason: str
    """A clause that follows ``file:line: ``."""
    text: str | None = None
    """The raw text, if it could not be parsed."""
    value: Any = None
    """The parsed value, if it is of no known source."""
    fatal: bool = False


SUSPECT = "; perhaps a failed download"
"""Tells the user, at the end of its reason, that a file is `PassedOver.suspect`."""


class PassedOver(NamedTuple):
    """A file or folder that plainly holds no records."""

    file: str
    reason: str
    suspect: bool = False
    """It may be what a failed download left of records or RDF, so nothing may be deleted."""

    def suspected(self) -> "PassedOver":
        """The same, for content that a failed download can leave in the place of data."""
        return (
            PassedOver(self.file, self.reason + SUSPECT, True) if may_be_data(self.file) else self
        )


class RdfFile(NamedTuple):
    """An RDF input: where it can be read, and what to call it."""

    path: Path
    name: str


class Recogniser(Protocol[S_co]):
    """Tells records from other JSON."""

    @property
    def envelopes(self) -> Sequence[tuple[str, ...]]:
        """Key paths to a record or a list of records."""

    def recognise(self, value: Any) -> S_co | None:
        """The source of which `value` is a record."""

    def quick(self, line: bytes) -> tuple[S_co, dict[str, Any]] | None:
        """The source and the used fields, if `line` is exactly one record. Never raises."""

    def diagnose(self, value: Any) -> str | None:
        """What a value that is no record is instead, if that is known."""
