"""The graph as N-Triples files, for the verbs that load, query, serve, push or validate it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from biblift.errors import DataError
from biblift.iris import key_term
from biblift.merging.correctable import DROPPED
from biblift.pipeline.accounts import Accounts, suspect_files
from biblift.pipeline.build import build
from biblift.pipeline.options import Inputs, Options
from biblift.pipeline.rejects import by_piece
from biblift.pipeline.report import Report
from biblift.pipeline.run import Run, listed, started
from biblift.pipeline.setup import setup_of
from biblift.reading.rdf import write_ntriples
from biblift.reading.records import whole_records
from biblift.running.setup import Target
from biblift.tables.workfolder import new_file


@dataclass
class Assembled:
    files: list[Path]
    rdf_files: list[Path]
    """Those of the files that came from RDF inputs."""
    base: str
    report: Report
    suspect_files: list[str]
    """A sentence about each file that may be a failed download."""
    _run: Run

    def rejected_records(self) -> Iterator[tuple[str, object]]:
        """Each one's work's term, or "" for none, with the record or its unreadable text."""
        for piece, rejects in by_piece(self._run.rejects, self._run.planned):
            places = {each.origin.ordinal: (each.origin.file, each.origin.line) for each in rejects}
            whole = whole_records(piece, self._run.tools.sources, places)
            yield from ((each.term, whole[each.origin.ordinal]) for each in rejects)

    def dropped_works(self) -> set[str]:
        """The terms of the works that the corrections drop."""
        entries = chain.from_iterable(self._run.tools.corrections.by_work.values())
        keys = {each.work for each in entries if each.drop and each.creator is None}
        keys.update(self._skipped().get(DROPPED, ()))
        return {key_term(self.base, key) for key in keys}

    def skipped_works(self) -> set[str]:
        """The terms of the skipped works, as far as the report names them."""
        return {key_term(self.base, key) for keys in self._skipped().values() for key in keys}

    def _skipped(self) -> dict[str, list[str]]:
        groups = self._run.tally.remarks.get("skipped", {})
        return {cause: [each[0] for each in group.examples] for cause, group in groups.items()}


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
        yield Assembled(built + converted, converted, setup.base, report, suspect, run)
        run.published()


def _converted(run: Run) -> Iterator[Path]:
    for number, rdf in enumerate(run.rdf_files):
        path = run.setup.folder / f"rdf-{number}.nt"
        with new_file(path) as file:
            # The same label in two files names two blank nodes.
            write_ntriples(rdf.path, rdf.name, file, f"input-{number}-" if number else "")
        yield path
