"""Export: from JSON records to RDF text or a list of works."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from pyoxigraph import NamedNode

from biblift.errors import DataError, UsageError, did_you_mean
from biblift.files.scratch import check_output, scratch_folder
from biblift.pipeline.accounts import Accounts
from biblift.pipeline.build import build
from biblift.pipeline.options import FilePath, Inputs, Options
from biblift.pipeline.report import Report
from biblift.pipeline.run import listed, started
from biblift.pipeline.setup import setup_of
from biblift.running.setup import Target
from biblift.tables.workfolder import copy_files
from biblift.writing import bibliography
from biblift.writing.formats import FORMATS, choose_format
from biblift.writing.listing import write_all_works
from biblift.writing.shards import check_shard_folder, write_shards
from biblift.writing.streams import document, output_stream


def export(
    inputs: Inputs,
    output: FilePath,
    *,
    format: str | None = None,
    graph: str | None = None,
    allow_deletes: bool = False,
    options: Options | None = None,
) -> Report:
    """Write the records' graph to `output`, whole or not at all, and report on the records.

    `output` is a file, whose extension gives the format; a folder, or a name that ends in a slash,
    for compressed shards; or "-" for standard output. `graph` names the graph of N-Quads.
    The formats "bibtex", "ris", "csl-json" and "csv" give a list of the works instead.

    Raises DataError if the data failed. What could be read is written all the same, unless
    `options.strict` is set, or it would replace an earlier output and `allow_deletes` is not set.
    """
    options = options or Options()
    items = listed(inputs, absolute=bool(options.scheduler))
    name = os.fspath(output)
    path = None if name == "-" else Path(name)
    shards = path is not None and (name.endswith(("/", os.sep)) or path.is_dir())
    listing = _list_format(None if shards else path, format)
    if listing and shards:
        raise UsageError(f"{name}: a list of works is one file; name a file, not a folder")
    syntax = "ntriples" if listing else choose_format(None if shards else path, format)
    target = Target(syntax, _graph_term(graph), shards)
    if target.graph and target.format != "nquads":
        raise UsageError("--graph needs --format nquads")
    accounts = Accounts(items, options, path)
    if path:
        check_output(path, accounts.read, folder=shards)
        if shards:
            check_shard_folder(path)

    setup = setup_of(options, target)
    with started(items, setup, options, rdf=False, outputs=accounts.outputs) as run:
        parts = build(run).parts
        accounts.gather_rejects(run)
        failure = accounts.failure(run)
        replace = not failure or (allow_deletes and accounts.is_usable(run))
        if failure and not accounts.is_usable(run):
            failure += "; nothing was written"
        elif not replace and path and _has_content(path):
            failure = f"{failure}; {path} is as it was. Mend the input, or add --allow-deletes"
        else:
            used = parts if options.work_dir else _used_once(parts)
            if path and shards:
                write_shards(parts, path, target.format, keep_parts=bool(options.work_dir))
            elif listing:
                with (
                    scratch_folder(run.setup.folder) as scratch,
                    output_stream(path, options.jobs) as stream,
                ):
                    write_all_works(used, setup.base, listing, stream, scratch / "works.sqlite")
            else:
                with (
                    output_stream(path, options.jobs) as stream,
                    document(run.tools.syntax, stream) as write,
                ):
                    copy_files(used, write)
            run.published()
            if failure:
                failure += "; the rest was written"
        report = accounts.close(run, failure, replace=replace)
    if failure:
        raise DataError(report.summary())
    return report


def _has_content(output: Path) -> bool:
    """A new temporary file, an empty folder or a device holds no earlier output."""
    if output.is_dir():
        return any(output.iterdir())
    return output.is_file() and output.stat().st_size > 0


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


def _graph_term(graph: str | None) -> str | None:
    try:
        return None if graph is None else str(NamedNode(graph))
    except ValueError as error:
        raise UsageError(f'--graph "{graph}" is not an absolute IRI: {error}') from error


def _used_once(parts: Iterable[Path]) -> Iterator[Path]:
    """Without a run to resume, the disk need not hold the graph twice."""
    for part in parts:
        yield part
        part.unlink()
