"""One run: its input, its workers, and what it leaves behind."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from biblift.errors import UsageError
from biblift.files.drafts import Drafts, exclusively
from biblift.matching.edges import Usage
from biblift.pipeline.fates import LeftOut
from biblift.pipeline.fingerprint import fingerprint
from biblift.pipeline.options import Inputs, Options
from biblift.pipeline.rejects import Reject
from biblift.pipeline.review import Review, review_of
from biblift.reading.items import PassedOver, RdfFile
from biblift.reading.pieces import Piece, plan, total_size
from biblift.reading.shelf import Shelf
from biblift.resolving.resolve import Admitted
from biblift.running import executors
from biblift.running.setup import Setup, tools_of
from biblift.running.stages import Results, Stages
from biblift.running.task import Task
from biblift.tables.table import Table
from biblift.tables.workfolder import work_folder
from biblift.workers import cores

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


class Run(Stages):
    def __init__(self, setup: Setup, inputs: Listed, options: Options, files: ExitStack) -> None:
        """The workers end, and the drafts go, when `files` ends."""
        super().__init__(setup, options.progress)
        self.planned: dict[int, Piece] = {}
        """By their numbers, in the order of the input."""
        self.rdf_files: list[RdfFile] = []
        self.rejects = Table(Reject)
        self.left_out = Table(LeftOut)
        self.review = Review()
        self.next_identities: Path | None = None
        """Where to write the next identities file."""
        self.drafts = Drafts(files)
        """What goes out together with the graph."""
        self._inputs = inputs
        self._options = options
        self._workers = files.enter_context(ExitStack())
        self._plan: Iterator[tuple[int, Piece]] = iter(())

    def start(self, *, rdf: bool, ignore: Sequence[Path], shelf: Shelf | None = None) -> None:
        """Look at the start of the input, and engage as many workers as it is worth."""
        spool = self.setup.folder / "spool"
        spool.mkdir(exist_ok=True)
        sources = self.tools.sources
        found = plan(self._inputs, spool, sources=sources, rdf=rdf, ignore=ignore, shelf=shelf)
        self._plan = pieces = self._only_pieces(found)
        jobs = self._options.jobs or cores()
        if address := self._options.scheduler:
            self._execute = self._workers.enter_context(executors.cluster(self.setup, address))
        elif jobs > 1:
            first: list[tuple[int, Piece]] = []
            for piece in pieces:
                first.append(piece)
                if sum(each.weight for _, each in first) >= _BYTES_WORTH_A_POOL:
                    pool = executors.process_pool(self.setup, jobs)
                    self._execute = self._workers.enter_context(pool)
                    break
            self._plan = chain(first, pieces)

    def dismiss_workers(self) -> None:
        """End the pool early, for a caller who goes on to use the files."""
        self._workers.close()

    def _only_pieces(
        self, found: Iterable[Piece | RdfFile | PassedOver]
    ) -> Iterator[tuple[int, Piece]]:
        for item in found:
            if isinstance(item, RdfFile):
                self.rdf_files.append(item)
            elif isinstance(item, PassedOver):
                self.tally.pass_over(item)
            else:
                number = len(self.planned) if item.number is None else item.number
                self.planned[number] = item
                yield number, item

    def over_input(self, title: str, step: Callable[[Task, tuple[int, Piece]], None]) -> Results:
        """A task for each piece of the input, with the piece's number."""
        total = total_size(self._inputs) if self._options.progress else None
        sizes: list[int] = []

        def shares() -> Iterator[tuple[str | None, tuple[int, Piece]]]:
            for number, piece in self._plan:
                sizes.append(piece.size)
                yield piece.home, (number, piece)

        return self._stage(title, step, shares(), total, sizes.__getitem__)

    def book(self, results: Results) -> Results:
        self.rejects += results.table(Reject)
        self.left_out += results.table(LeftOut)
        return super().book(results)

    def review_decisions(self, admitted: Admitted) -> None:
        """The round stands: book what its stages decided, and read that while the works last."""
        for results in self.deferred:
            self.book(results)
        usages = admitted.rows.table(Usage) + self.deferred_rows(Usage)
        self.review = review_of(self, admitted.works, usages)
        self.discard(admitted.works)
        self.discard_unless_explained(self.decisions)


@contextmanager
def started(
    inputs: Listed, setup: Setup, options: Options, *, rdf: bool, outputs: Sequence[Path]
) -> Iterator[Run]:
    """A run with its folder and its workers. Faults in the rules show before anything is read."""
    tools_of(setup)
    parent = Path(options.work_dir) if options.work_dir else None
    marks = partial(fingerprint, inputs, setup, outputs, rdf=rdf)
    remembered = setup.identities if setup.publishes and options.update_identities else None
    with ExitStack() as files:
        if remembered:
            files.enter_context(exclusively(remembered))
        folder = files.enter_context(work_folder(parent, marks))
        run = Run(replace(setup, folder=folder), inputs, options, files)
        run.next_identities = run.drafts.of(remembered) if remembered else None
        run.start(rdf=rdf, ignore=[*outputs, folder.parent] if parent else outputs)
        yield run
