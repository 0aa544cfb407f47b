"""What a graph is written to: a file in the format that its name gives, a list, or shards."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from biblift.errors import UsageError, did_you_mean
from biblift.files.scratch import check_output, scratch_folder
from biblift.rdf.nodes import graph_named
from biblift.tables.workfolder import copy_files
from biblift.writing import bibliography
from biblift.writing.formats import FORMATS, choose_format
from biblift.writing.listing import write_all_works
from biblift.writing.parts import Target
from biblift.writing.shards import check_shard_folder, write_shards
from biblift.writing.streams import document, output_stream


@dataclass(frozen=True)
class Output:
    path: Path | None
    """None is standard output."""
    target: Target
    """The form of the parts that it is made of."""
    listing: str | None = None
    """The format of a list of works."""

    @classmethod
    def named(cls, name: str, format: str | None = None, graph: str | None = None) -> "Output":
        path = None if name == "-" else Path(name)
        shards = path is not None and (name.endswith(("/", os.sep)) or path.is_dir())
        listing = _list_format(None if shards else path, format)
        if listing and shards:
            raise UsageError(f"{name}: a list of works is one file; name a file, not a folder")
        syntax = "ntriples" if listing else choose_format(None if shards else path, format)
        target = Target(syntax, None if graph is None else str(graph_named(graph)), shards)
        if target.graph and target.format != "nquads":
            raise UsageError("--graph needs --format nquads")
        return cls(path, target, listing)

    def check(self, read: Iterable[Path]) -> None:
        """Refuse it if it cannot be written, or would replace what the run reads."""
        if self.path:
            check_output(self.path, read, folder=self.target.shards)
            if self.target.shards:
                check_shard_folder(self.path)

    def has_content(self) -> bool:
        """A new temporary file, an empty folder or a device holds no earlier output."""
        if self.path and self.path.is_dir():
            return any(self.path.iterdir())
        return self.path is not None and self.path.is_file() and self.path.stat().st_size > 0

    def write(self, parts: Iterable[Path], base: str, jobs: int | None, scratch: Path) -> None:
        """Whole or not at all."""
        if self.path and self.target.shards:
            write_shards(parts, self.path, self.target.format)
            return
        with output_stream(self.path, jobs) as stream:
            if self.listing:
                with scratch_folder(scratch) as folder:
                    write_all_works(parts, base, self.listing, stream, folder / "works.sqlite")
            else:
                with document(self.target.syntax(), stream) as write:
                    copy_files(parts, write)


def _list_format(output: Path | None, asked: str | None) -> str | None:
    """The format of a list of works, if it was asked for or the extension names it."""
    formats = bibliography.FORMATS
    if asked is None:
        name = output.name.lower().removesuffix(".gz") if output else ""
        return next((each for each in formats if name.endswith(formats[each].extension)), None)
    if asked not in (known := (*FORMATS, *formats, "csv")):
        hint = did_you_mean(asked, known) or f"; choose one of {', '.join(known)}"
        raise UsageError(f'unknown format "{asked}"{hint}')
    return "works-csv" if asked == "csv" else asked if asked in formats else None
