"""What reading gives, and the units of input that a piece of work is made of."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple, Protocol, TypeVar

from msgspec import Struct, msgpack

from biblift.errors import ServiceError
from biblift.reading.streams import Extent, compression_of, zstd

S = TypeVar("S")
S_co = TypeVar("S_co", covariant=True)
Record = tuple[S, dict[str, Any], str, int]
"""The source, the record, its file and its line. Only for this is `type(item) is tuple`."""


_COMPRESSION = re.compile(r"(?i)\.(?:gz|zstd?|xz|bz2)$")
_DATA_SUFFIX = re.compile(
    r"(?i)|\.(?:(?:nd)?json(?:l|ld)?|txt|bib(?:tex)?|ris|n[tq3]|ttl|trig|rdf|zip|tar|t[gx]z)"
)
_RECORDS_SUFFIX = re.compile(r"(?i)\.(?:(?:nd)?jsonl?|zip|tar|t[gx]z)")


class _Unit(Struct, frozen=True, array_like=True, tag=True):
    file: str


class Problem(_Unit, frozen=True):
    """One rejected record or, if `fatal`, a file that could not be read to its end."""

    line: int
    reason: str
    """A clause that follows ``file:line: ``."""
    text: str | None = None
    """The raw text, if it could not be parsed."""
    value: Any = None
    """The parsed value, if it is of no known source."""
    fatal: bool = False


def unreadable(file: str, reason: object, line: int = 1) -> Problem:
    return Problem(file, line, str(reason), fatal=True)


class PassedOver(NamedTuple):
    """A file or folder that plainly holds no records."""

    file: str
    reason: str
    suspect: bool = False
    """It may be what a failed download left of records or RDF, so nothing may be deleted."""

    def suspected(self) -> "PassedOver":
        """This, marked as suspect if the file is named like records or RDF."""
        return PassedOver(self.file, self.reason, True) if may_be_data(self.file) else self


class RdfFile(NamedTuple):
    """An RDF input: where it can be read, and what to call it."""

    path: Path
    name: str


def may_be_data(file: str) -> bool:
    """Whether records or RDF might have this name.

    >>> names = ["a.jsonl", "part_0.gz", "W12.json", "ids.csv.gz", "README.txt", ".gitkeep"]
    >>> list(filter(may_be_data, names))
    ['a.jsonl', 'part_0.gz', 'W12.json']
    """
    path = PurePosixPath(_COMPRESSION.sub("", file))
    is_note = path.name.startswith(".") or (path.stem.isupper() and path.suffix in ("", ".txt"))
    return not is_note and _DATA_SUFFIX.fullmatch(path.suffix) is not None


def is_named_like_records(file: str) -> bool:
    """Whether the name leaves no doubt that the file is to hold records.

    >>> names = ["a.jsonl", "part_0.gz", "all.tar.gz", "notes.txt", "done", "a.jsonl.lock"]
    >>> list(filter(is_named_like_records, names))
    ['a.jsonl', 'part_0.gz', 'all.tar.gz']
    """
    suffix = PurePosixPath(plain := _COMPRESSION.sub("", file)).suffix
    return may_be_data(file) and bool(
        _RECORDS_SUFFIX.fullmatch(suffix) if suffix else plain != file
    )


class Recogniser(Protocol[S_co]):
    """Tells records from other JSON."""

    @property
    def envelopes(self) -> Sequence[tuple[str, ...]]:
        """Key paths to a record or a list of records."""

    @property
    def deletion_lists(self) -> Collection[frozenset[str]]:
        """The columns of each table in which a source lists the records that it has deleted."""

    @property
    def names(self) -> Collection[str]:
        """Those of the sources."""

    def headings(self, columns: list[str], rows: list[list[str]]) -> list[str]:
        """A table's columns as its source spells them; none if it is of no source."""

    def recognise(self, value: Any) -> S_co | None:
        """The source of which `value` is a record."""

    def quick(self, line: bytes) -> tuple[S_co, dict[str, Any]] | None:
        """The source and the used fields, if `line` is exactly one record. Never raises."""

    def inherited(self, source: Any) -> Mapping[str, tuple[str, ...]]:
        """The keys that a source's records get from their envelope, each with its path there."""

    def diagnose(self, value: Any) -> str | None:
        """What a value that is no record is instead, if that is known."""


class WholeFile(_Unit, frozen=True):
    """A file as it is stored, of any kind but an archive."""

    data: Extent | bytes
    found: bool
    """It was found in a folder or archive, so it may be passed over."""


class Block(_Unit, frozen=True):
    """A run of whole JSON values: mostly JSON Lines, or objects out of a large array."""

    line: int
    data: Extent | bytes
    offset: int = 0
    """Where it starts in the text of its file."""
    in_lines: bool = False
    """It is known to be from JSON Lines."""
    failure: str | None = None
    """Why the file could not be read beyond this block."""


class Value(_Unit, frozen=True):
    """One whole JSON value."""

    line: int
    data: bytes
    aside: bool = False
    """It stands beside the records of an envelope, and counts only if it holds records too."""


Unit = WholeFile | Block | Value | Problem
_unpack = msgpack.Decoder(tuple[list[Unit], dict[str, float]]).decode


@dataclass(frozen=True)
class Piece:
    """Some of the input, which any process can read, again and again."""

    size: int
    """The bytes of the input, as it is stored, that this piece accounts for."""
    weight: int
    """About how many bytes of JSON it holds."""
    content: bytes | Path
    """The packed units, or the spooled file that holds them."""
    columns: tuple[str, ...] = ()
    """If it holds no records, but rows from a list of deleted ones: a JSON array to each value."""
    number: int | None = None
    """On a shelf, what origins call it, wherever it stands in the input."""
    home: str | None = None
    """On a shelf, the path that the files of its task start with."""

    def units(self) -> list[Unit]:
        return self._unpacked()[0]

    def times_saved(self) -> dict[str, float]:
        """When each of its files was last written, in seconds since 1970."""
        return self._unpacked()[1]

    def _unpacked(self) -> tuple[list[Unit], dict[str, float]]:
        content = self.content
        try:
            packed = content if isinstance(content, bytes) else content.read_bytes()
        except OSError as error:
            raise ServiceError(f"{error.filename}: cannot be read: {error.strerror}") from error
        return _unpack(zstd.decompress(packed) if compression_of(packed) else packed)
