"""The graph as N-Triples files, for the verbs that load, query, serve, push or validate it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from biblift.api.building import Build, building
from biblift.errors import DataError
from biblift.iris import key_term
from biblift.merging.correctable import DROPPED
from biblift.pipeline.accounts import Accounts, suspect_files
from biblift.pipeline.options import Inputs, Options
from biblift.pipeline.rejects import by_piece
from biblift.pipeline.report import Report
from biblift.pipeline.run import Run, listed
from biblift.pipeline.setup import setup_of
from biblift.reading.records import whole_records
from biblift.writing.parts import Target


@dataclass
class Assembled:
    build: Build
    report: Report

    @property
    def files(self) -> list[Path]:
        return self.build.files

    @property
    def base(self) -> str:
        return self._run.setup.base

    @property
    def suspect_files(self) -> list[str]:
        """A sentence about each file that may be a failed download."""
        return list(suspect_files(self._run))

    @property
    def _run(self) -> Run:
        return self.build.run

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
    keeps: bool = False,
) -> Iterator[Assembled]:
    """Build the graph of JSON and RDF inputs.

    Data that failed is an error, unless the caller is `tolerant` and deals with `report.failure`.
    With `allow_deletes` it is dealt with in the same way, but only if there is a graph to be had.
    For `keeps`, see `kept_project`.
    """
    items = listed(inputs, absolute=bool(options.scheduler))
    accounts = Accounts(items, options)
    setup = replace(
        setup_of(options, Target()),
        publishes=publishes,
        keep_findings=keep_findings,
        bundled_shapes=bundled_shapes,
    )
    with building(items, setup, options, rdf=True, outputs=accounts.outputs, keeps=keeps) as build:
        run = build.run
        accounts.gather_rejects(run)
        failure = accounts.failure(run)
        if failure and not tolerant and not (allow_deletes and accounts.is_usable(run)):
            report = accounts.close(run, f"{failure}; nothing was changed", replace=False)
            raise DataError(report.summary())
        run.dismiss_workers()
        build.convert_rdf()
        yield Assembled(build, accounts.close(run, failure, replace=True))
        run.drafts.publish()
