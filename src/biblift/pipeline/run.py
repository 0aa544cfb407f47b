"""One run: hands each stage's shares to the executor, and adds up what comes back."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import Any, TypeVar

from msgspec.structs import replace as replace_fields

from biblift.errors import UsageError
from biblift.iris import slug
from biblift.model.rows import Explanation
from biblift.pipeline import executors
from biblift.pipeline.fingerprint import fingerprint
from biblift.pipeline.options import Inputs, Options
from biblift.pipeline.rejects import Reject
from biblift.pipeline.setup import Setup, tools_of
from biblift.pipeline.tables import Partition, R, Table, partitions
from biblift.pipeline.tally import Tally
from biblift.pipeline.task import Outcome, Step, Task
from biblift.pipeline.workfolder import copy_files, work_folder
from biblift.reading.items import PassedOver, RdfFile
from biblift.reading.pieces import Piece, plan, total_size
from biblift.resolving.identities import header_of
from biblift.workers import cores
from biblift.writing.streams import output_stream

S = TypeVar("S")
Listed = list[str | Path | Mapping[str, Any]]

_BYTES_WORTH_A_POOL = 4 << 20


def listed(inputs: Inputs, *, absolute: bool = False) -> Listed:
    """One input or many, as a list."""
    one = isinstance(inputs, str | bytes | os.PathLike | Mapping) or not isinstance(
        inputs, Iterable
    )
    items: Listed = []
    for item in [inputs] if one else inputs:  # type: ignore[union-attr]
        if isinstance(item, Mapping) or item == "-":
            items.append(item)
        elif isinstance(item, str | os.PathLike):
            items.append(Path(item).absolute() if absolute else Path(item))
        else:
            raise UsageError(f"an input is a path or a dict, not {type(item).__name__}")
    return items


@dataclass
class Results:
    """What the tasks of one stage gave, in their order."""

    tally: Tally = field(default_factory=Tally)
    _outcomes: list[Outcome] = field(default_factory=list)

    def add(self, outcome: Outcome) -> None:
        self.tally.add(outcome.tally)
        self._outcomes.append(replace_fields(outcome, tally=Tally()))

    def table(self, row: type[R]) -> Table[R]:
        table = Table(row)
        for outcome in self._outcomes:
            if spilled := outcome.spilled.get(row.__name__):
                table.add(spilled)
        return table

    def files(self, kind: str) -> list[Path]:
        return [Path(each.files[kind]) for each in self._outcomes if kind in each.files]


class Run:
    def __init__(self, setup: Setup, inputs: Listed, options: Options, stack: ExitStack) -> None:
        self.setup = setup
        self.tools = tools_of(setup)
        self.tally = Tally()
        self.planned: list[Piece] = []
        self.rdf_files: list[RdfFile] = []
        self.rejects = Table(Reject)
        self.explanations = Table(Explanation)
        self.deferred: list[Results] = []
        self.identities: list[Path] | None = None
        """The parts of the next identities file, unless the last one is to stay."""
        self._inputs = inputs
        self._options = options
        self._stack = stack
        self._execute = executors.inline(setup)
        self._plan: Iterator[Piece] = iter(())
        self._stages = count()

    def start(self, *, rdf: bool, ignore: Sequence[Path]) -> None:
        """Look at the start of the input, and engage as many workers as it is worth."""
        spool = self.setup.folder / "spool"
        spool.mkdir(exist_ok=True)
        found = plan(self._inputs, spool, sources=self.tools.sources, rdf=rdf, ignore=ignore)
        self._plan = pieces = self._only_pieces(found)
        jobs = self._options.jobs or cores()
        if address := self._options.scheduler:
            self._execute = self._stack.enter_context(executors.cluster(self.setup, address))
        elif jobs > 1:
            first: list[Piece] = []
            for piece in pieces:
                first.append(piece)
                if sum(each.weight for each in first) >= _BYTES_WORTH_A_POOL:
                    pool = executors.process_pool(self.setup, jobs)
                    self._execute = self._stack.enter_context(pool)
                    break
            self._plan = chain(first, pieces)

    def dismiss_workers(self) -> None:
        """End the pool early, for a caller who goes on to use the files."""
        self._stack.close()

    def _only_pieces(self, found: Iterable[Piece | RdfFile | PassedOver]) -> Iterator[Piece]:
        for item in found:
            if isinstance(item, RdfFile):
                self.rdf_files.append(item)
            elif isinstance(item, PassedOver):
                self.tally.pass_over(item)
            else:
                self.planned.append(item)
                yield item

    def over_input(self, title: str, step: Callable[[Task, tuple[int, Piece]], None]) -> Results:
        """A task for each piece of the input, with the piece's number."""
        total = total_size(self._inputs) if self._options.progress else None
        shares = enumerate(self._plan)
        return self._stage(title, step, shares, total, lambda number: self.planned[number].size)

    def over(
        self, title: str, step: Callable[[Task, Partition], None], *tables: Table[Any]
    ) -> Results:
        """A task for each partition of the tables."""
        return self.over_each(title, step, partitions(*tables))

    def over_each(
        self, title: str, step: Callable[[Task, S], None], shares: Iterable[S]
    ) -> Results:
        total = len(shares) if isinstance(shares, Sized) else None
        return self._stage(title, step, shares, total, lambda _: 1)

    def _stage(
        self,
        title: str,
        step: Step,
        shares: Iterable[object],
        total: int | None,
        weight: Callable[[int], int],
    ) -> Results:
        progress = (total != 0 and self._options.progress) or (lambda *_: None)
        progress(title, done := 0, total)
        name, results = f"{next(self._stages)}-{slug(title)}", Results()
        calls = ((step, f"{name}-{number}", each) for number, each in enumerate(shares))
        for number, outcome in enumerate(self._execute(calls)):
            results.add(outcome)
            self.tally.count("tasks", "resumed" if outcome.resumed else "run")
            progress(title, done := done + weight(number), total)
        if done != total:
            progress(title, done, done)
        return results

    def book(self, results: Results) -> Results:
        """Enter a stage's counts, remarks and rejects in the run's accounts."""
        self.tally.add(results.tally)
        self.rejects += results.table(Reject)
        self.explanations += results.table(Explanation)
        return results

    def defer(self, results: Results) -> Results:
        """Keep a stage's results to be booked, unless the round is repeated."""
        self.deferred.append(results)
        return results

    def deferred_rows(self, row: type[R]) -> Table[R]:
        return sum((results.table(row) for results in self.deferred), Table(row))

    def discard(self, *tables: Table[Any]) -> None:
        """Free the disk of tables that no later stage reads."""
        for table in () if self.setup.explaining else tables:
            table.discard()


@contextmanager
def started(
    inputs: Listed, setup: Setup, options: Options, *, rdf: bool, outputs: Sequence[Path]
) -> Iterator[Run]:
    """A run with its folder and its workers. Faults in the rules show before anything is read."""
    tools_of(setup)
    parent = Path(options.work_dir) if options.work_dir else None
    marks = partial(fingerprint, inputs, setup, outputs, rdf=rdf)
    with work_folder(parent, marks) as folder, ExitStack() as stack:
        run = Run(replace(setup, folder=folder), inputs, options, stack)
        run.start(rdf=rdf, ignore=[*outputs, folder.parent] if parent else outputs)
        yield run
        if run.identities is not None:
            with output_stream(setup.identities) as write:
                write(header_of(setup.base))
                copy_files(run.identities, write)
