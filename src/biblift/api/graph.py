"""The graph as N-Triples files, for the verbs that load, query, serve, push or validate it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from biblift.errors import DataError
from biblift.pipeline.accounts import Accounts, suspect_files
from biblift.pipeline.build import build
from biblift.pipeline.options import Inputs, Options
from biblift.pipeline.rejects import Reject
from biblift.pipeline.report import Report
from biblift.pipeline.run import Run, listed, started
from biblift.pipeline.setup import Target, setup_of
from biblift.pipeline.tables import Table
from biblift.pipeline.workfolder import new_file
from biblift.reading.rdf import write_ntriples


@dataclass
class Assembled:
    files: list[Path]
    rdf_files: list[Path]
    """Those of the files that came from RDF inputs."""
    base: str
    report: Report
    suspect_files: list[str]
    """A sentence about each file that may be a failed download."""
    _rejects: Table[Reject]

    def rejected_works(self) -> Iterator[str]:
        """The terms that the rejected works would have had."""
        return (each.term for each in self._rejects if each.term)


@contextmanager
def assembled(
    inputs: Inputs,
    options: Options,
    *,
    publishes: bool = True,
    tolerant: bool = False,
    allow_deletes: bool = False,
    keep_findings: bool = False,
    bundled_shapes: bool = True,
) -> Iterator[Assembled]:
    """Build the graph of JSON and RDF inputs.

    Data that failed is an error, unless the caller is `tolerant` and deals with `report.failure`.
    With `allow_deletes` it is dealt with in the same way, but only if there is a graph to be had.
    """
    items = listed(inputs, absolute=bool(options.scheduler))
    accounts = Accounts(items, options)
    setup = replace(
        setup_of(options, Target()),
        publishes=publishes,
        keep_findings=keep_findings,
        bundled_shapes=bundled_shapes,
    )
    with started(items, setup, options, rdf=True, outputs=accounts.outputs) as run:
        built = build(run).parts
        accounts.gather_rejects(run)
        failure = accounts.failure(run)
        if failure and not tolerant and not (allow_deletes and accounts.is_usable(run)):
            report = accounts.close(run, f"{failure}; nothing was changed", replace=False)
            raise DataError(report.summary())
        converted = list(_converted(run))
        run.dismiss_workers()
        report = accounts.close(run, failure, replace=True)
        suspect = list(suspect_files(run))
        yield Assembled(built + converted, converted, setup.base, report, suspect, run.rejects)


def _converted(run: Run) -> Iterator[Path]:
    for number, rdf in enumerate(run.rdf_files):
        path = run.setup.folder / f"rdf-{number}.nt"
        with new_file(path) as file:
            # The same label in two files names two blank nodes.
            write_ntriples(rdf.path, rdf.name, file, f"input-{number}-" if number else "")
        yield path
