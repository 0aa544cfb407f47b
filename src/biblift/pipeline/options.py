"""What a user can say about how a graph is built."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from biblift.progress import Progress

DEFAULT_BASE = "https://example.org/biblift/"

KINDS = ("works", "preprints", "references", "people", "institutions")
"""What `--match` can infer."""

DECIDING_FILES = ("mappings", "shapes", "corrections", "identities", "ror_data", "link_dblp")
DECIDING = (*DECIDING_FILES, "base", "match", "extras", "keep_iris", "refresh_dblp", "dataset")
"""The options on which the graph depends."""

FilePath = str | PathLike[str]
Input = FilePath | Mapping[str, Any]
Inputs = Input | Iterable[Input]
"""Files, folders, "-" for standard input, or records and API answers as dicts."""


@dataclass(frozen=True, kw_only=True)
class Options:
    """How to build a graph from JSON records. Each field is the flag of the same name."""

    base: str = DEFAULT_BASE
    mappings: Sequence[FilePath] = ()
    shapes: Sequence[FilePath] = ()
    corrections: FilePath | Sequence[FilePath] | None = None
    link_dblp: FilePath | None = None
    keep_iris: bool = False
    refresh_dblp: bool = False
    extras: bool = False
    match: str | Sequence[str] = "all"
    """Either "all", "none", or some of `KINDS`: as a list, or joined by commas."""
    identities: FilePath | None = None
    update_identities: bool = True
    """Whether a run that publishes also writes that file."""
    ror_data: FilePath | None = None
    dataset: Mapping[str, str] | None = None
    """Its title, description, publisher and licence, as in biblift.toml."""
    jobs: int | None = 1
    """Worker processes; None is one per core."""
    scheduler: str | None = None
    work_dir: FilePath | None = None
    rejects: FilePath | None = None
    report: FilePath | None = None
    strict: bool = False
    progress: Progress | None = None
    project: FilePath | None = None
    """A biblift.toml, whose kept build is used if the inputs and the options are its own."""


def paths(named: FilePath | Sequence[FilePath] | None) -> list[Path]:
    """No file, one or many, as a list."""
    names = [named] if isinstance(named, str | PathLike) else named or ()
    return [Path(name) for name in names if name]


def rule_files(options: Options) -> list[Path]:
    """The files beside the inputs that a run reads, and so may not write to."""
    named = (
        options.mappings,
        options.shapes,
        options.corrections,
        options.link_dblp,
        options.ror_data,
    )
    return [path for each in named for path in paths(each)]
