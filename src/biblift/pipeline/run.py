"""One run: hands each stage's shares to the executor, and adds up what comes back."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from biblift.errors import UsageError
from biblift.pipeline import executors
from biblift.pipeline.fingerprint import fingerprint
from biblift.pipeline.options import Inputs, Options
from biblift.pipeline.setup import Setup, tools_of
from biblift.pipeline.shuffle import Shuffle
from biblift.pipeline.tally import Tally
from biblift.pipeline.task import Outcome, Step
from biblift.pipeline.workfolder import work_folder
from biblift.reading.items import PassedOver, RdfFile
from biblift.reading.pieces import Piece, plan, total_size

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


class Run:
    def __init__(self, setup: Setup, inputs: Listed, options: Options, stack: ExitStack) -> None:
        self.setup = setup
        self.tools = tools_of(setup)
        self.tally = Tally()
        self.planned: list[Piece] = []
        self.rdf_files: list[RdfFile] = []
        self._inputs = inputs
        self._options = options
        self._stack = stack
        self._execute = executors.inline(setup)
        self._has_workers = False
        self._plan: Iterator[Piece] = iter(())
        self._shuffles: dict[str, Shuffle] = {}
        self._files: dict[str, list[Path]] = {}

    def start(self, *, rdf: bool, ignore: Sequence[Path]) -> None:
        """Look at the start of the input, and engage as many workers as it is worth."""
        spool = self.setup.folder / "spool"
        spool.mkdir(exist_ok=True)
        found = plan(self._inputs, spool, sources=self.tools.sources, rdf=rdf, ignore=ignore)
        self._plan = pieces = self._only_pieces(found)
        jobs = self._options.jobs or executors.cores()
        if address := self._options.scheduler:
            self._engage(executors.cluster(self.setup, address))
        elif jobs > 1:
            first: list[Piece] = []
            for piece in pieces:
                first.append(piece)
                if sum(each.weight for each in first) >= _BYTES_WORTH_A_POOL:
                    self._engage(executors.process_pool(self.setup, jobs))
                    break
            self._plan = chain(first, pieces)

    def _engage(self, workers: AbstractContextManager[executors.Executor]) -> None:
        self._execute = self._stack.enter_context(workers)
        self._has_workers = True

    def offer_output(self, write: Callable[[bytes], object]) -> None:
        """Let the tasks write the graph themselves if they can, which saves copying the parts."""
        if not self._has_workers and not self._options.work_dir:
            self._execute = executors.inline(replace(self.setup, output=write))

    def dismiss_workers(self) -> None:
        """End the pool early, for a caller who goes on to use the files."""
        self._stack.close()

    def _only_pieces(self, found: Iterable[Piece | RdfFile | PassedOver]) -> Iterator[Piece]:
        for item in found:
            if isinstance(item, RdfFile):
                self.rdf_files.append(item)
            elif isinstance(item, PassedOver):
                self.tally.remark("passed over", item.reason, (item.file, "", ""))
            else:
                self.planned.append(item)
                yield item

    def pieces(self) -> Iterator[tuple[int, Piece]]:
        return enumerate(self._plan)

    def shuffle(self, name: str) -> Shuffle:
        return self._shuffles.setdefault(name, Shuffle())

    def files(self, kind: str) -> list[Path]:
        """The files of a kind that the tasks so far wrote, in the tasks' order."""
        return self._files.get(kind, [])

    def stage(self, title: str, step: Step, shares: Iterable[object]) -> None:
        for _ in self._outcomes(title, step, shares):
            pass

    def parts(self, title: str, step: Step, shares: Iterable[object], kind: str) -> Iterator[Path]:
        """Run a stage, and give each task's file of a kind as soon as it is its turn."""
        return (Path(outcome.files[kind]) for outcome in self._outcomes(title, step, shares))

    def _outcomes(self, title: str, step: Step, shares: Iterable[object]) -> Iterator[Outcome]:
        progress = self._options.progress
        reading = not self._shuffles and not isinstance(shares, Sized)
        total = len(shares) if isinstance(shares, Sized) else None
        if reading and progress:
            total = total_size(self._inputs)
        if progress and total != 0:
            progress(title, 0, total)
        done = 0
        calls = ((step, f"{step.__name__}-{number}", each) for number, each in enumerate(shares))
        for number, outcome in enumerate(self._execute(calls)):
            self._add(outcome)
            done += self.planned[number].size if reading else 1
            if progress:
                progress(title, done, total)
            yield outcome
        if progress and done != total:
            progress(title, done, done)

    def _add(self, outcome: Outcome) -> None:
        self.tally.add(outcome.tally)
        self.tally.count("tasks", "resumed" if outcome.resumed else "run")
        for name, spilled in outcome.spilled.items():
            self.shuffle(name).add(spilled)
        for kind, path in outcome.files.items():
            self._files.setdefault(kind, []).append(Path(path))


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
