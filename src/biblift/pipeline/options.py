"""What a user can say about how a graph is built."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any

DEFAULT_BASE = "https://example.org/biblift/"

FilePath = str | PathLike[str]
Input = FilePath | Mapping[str, Any]
Inputs = Input | Iterable[Input]
"""Files, folders, "-" for standard input, or records and API answers as dicts."""

Progress = Callable[[str, float, float | None], None]
"""Told the current step's name, how much of it is done, and of how much if that is known."""


@dataclass(frozen=True, kw_only=True)
class Options:
    """How to build a graph from JSON records. Each field is the flag of the same name."""

    base: str = DEFAULT_BASE
    mappings: Sequence[FilePath] = ()
    shapes: Sequence[FilePath] = ()
    corrections: FilePath | None = None
    link_dblp: FilePath | None = None
    extras: bool = False
    jobs: int | None = 1
    """Worker processes; None is one per core."""
    scheduler: str | None = None
    work_dir: FilePath | None = None
    rejects: FilePath | None = None
    report: FilePath | None = None
    strict: bool = False
    progress: Progress | None = None
