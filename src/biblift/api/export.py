"""Export: from JSON records to RDF text or a list of works."""

import os
from pathlib import Path

from biblift.api.building import Build, building, used_once
from biblift.errors import DataError
from biblift.files.places import is_within
from biblift.pipeline.accounts import Accounts
from biblift.pipeline.options import FilePath, Inputs, Options
from biblift.pipeline.report import Report
from biblift.pipeline.run import listed
from biblift.pipeline.setup import setup_of
from biblift.project.folder import read_project
from biblift.writing.output import Output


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
    out = Output.named(os.fspath(output), format, graph)
    accounts = Accounts(items, options, out.path)
    out.check(accounts.read)
    setup = setup_of(options, out.target)
    with building(items, setup, options, rdf=False, outputs=accounts.outputs) as build:
        run = build.run
        accounts.gather_rejects(run)
        failure = accounts.failure(run)
        if build.kept and not (failure or allow_deletes):
            _guard(build, out, options)
        replace = not failure or (allow_deletes and accounts.is_usable(run))
        if failure and not accounts.is_usable(run):
            failure += "; nothing was written"
        elif not replace and out.has_content():
            failure = f"{failure}; {out.path} is as it was. Mend the input, or add --allow-deletes"
        else:
            parts = build.parts(out.target)
            used = parts if options.work_dir else used_once(parts)
            out.write(used, setup.base, options.jobs, run.setup.folder)
            run.drafts.publish()
            if failure:
                failure += "; the rest was written"
        report = accounts.close(run, failure, replace=replace)
    if failure:
        raise DataError(report.summary())
    return report


def _guard(build: Build, out: Output, options: Options) -> None:
    """What an update has published has the update's guard."""
    project = read_project(Path(options.project or ""))
    is_published = any(out.path and is_within(out.path, each) for each in project.outputs)
    if is_published and project.register.exists() and (fault := build.proposal(project).objection):
        raise fault
