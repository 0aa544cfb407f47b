"""Load: records and RDF files become a store."""

import os
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from biblift.errors import DataError
from biblift.files.scratch import check_output
from biblift.pipeline.options import DEFAULT_BASE, FilePath, Options
from biblift.store.building import build_store
from biblift.store.layout import check_target

_MOST_SUSPECT_FILES = 10


@dataclass(frozen=True)
class Loaded:
    triples: int
    records: str = ""
    """What became of the records, and which files gave none."""

    def summary(self) -> str:
        return f"{self.records}\nLoaded {self.triples:,} triples.".lstrip("\n")


def load(
    inputs: list[str],
    store: FilePath,
    options: Options | None = None,
    *,
    allow_deletes: bool = False,
) -> Loaded:
    """Replace the store by the graph of the inputs. If that fails, the store stays as it was.

    With `allow_deletes`, what could be read is loaded all the same, before DataError is raised.
    """
    options = options or Options()
    folder = Path(store)
    check_target(folder)
    check_output(folder, map(Path, inputs), folder=True)
    if _is_plain_ntriples(inputs, options):
        # If it is not what its name says, the reader below finds out what it is.
        with suppress(DataError):
            files = [Path(inputs[0])]
            built = build_store(
                files,
                folder,
                DEFAULT_BASE,
                guess_base=True,
                checked=False,
                progress=options.progress,
            )
            return Loaded(built.triples)

    from biblift.api.graph import assembled

    with assembled(inputs, options, allow_deletes=allow_deletes) as graph:
        summary = graph.build.load(folder, progress=options.progress)
        records = [graph.report.summary()] if graph.report.read else graph.report.messages
        suspect = graph.suspect_files[:_MOST_SUSPECT_FILES]
        loaded = Loaded(summary.triples, "\n".join([*suspect, *records]))
    if graph.report.failure:
        raise DataError(loaded.summary())
    return loaded


def are_default(options: Options) -> bool:
    """Whether the options say nothing about the graph that is built."""
    match = "all" if list(options.match) == ["all"] else options.match
    given = replace(options, corrections=options.corrections or None, match=match)
    return given == Options(jobs=options.jobs, progress=options.progress, project=options.project)


def _is_plain_ntriples(inputs: list[str], options: Options) -> bool:
    """Whether the input is one N-Triples file, and no option asks for anything to be done to it."""
    (path, *others) = map(Path, inputs)
    readable = path.is_file() and os.access(path, os.R_OK) and path.stat().st_size > 0
    return are_default(options) and not others and path.suffix == ".nt" and readable
