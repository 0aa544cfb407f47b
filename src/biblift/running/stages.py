"""Handing a stage's shares to the executor, and adding up what comes back."""

from collections.abc import Callable, Iterable, Iterator, Sized
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from msgspec.structs import replace

from biblift.iris import slug
from biblift.matching.edges import Decision
from biblift.progress import Progress, untold
from biblift.running import executors
from biblift.running.setup import Setup, tools_of
from biblift.running.tally import Tally
from biblift.running.task import Outcome, Step, Task
from biblift.tables.key_filter import write_key_filter
from biblift.tables.lookup import write_lookup
from biblift.tables.table import Partition, R, Table, partitions
from biblift.tables.workfolder import draft_of

S = TypeVar("S")
Entries = Iterator[tuple[str, object]]

_STEPS = 100


@dataclass
class Results:
    """What the tasks of one stage gave, in their order."""

    tally: Tally = field(default_factory=Tally)
    _outcomes: list[Outcome] = field(default_factory=list)

    def add(self, outcome: Outcome) -> None:
        self.tally.add(outcome.tally)
        self._outcomes.append(replace(outcome, tally=Tally()))

    def table(self, row: type[R]) -> Table[R]:
        table = Table(row)
        for outcome in self._outcomes:
            if spilled := outcome.spilled.get(row.__name__):
                table.add(spilled)
        return table

    def files(self, kind: str) -> list[Path]:
        return [Path(each.files[kind]) for each in self._outcomes if kind in each.files]


class Stages:
    """Runs one stage after the other."""

    def __init__(self, setup: Setup, progress: Progress | None):
        self.setup = setup
        self.tools = tools_of(setup)
        self.tally = Tally()
        self.decisions = Table(Decision)
        self.deferred: list[Results] = []
        self._progress = progress
        self._execute = executors.inline(setup)
        self._stages = count()

    def over(
        self, title: str, step: Callable[[Task, Partition], None], *tables: Table[Any]
    ) -> Results:
        """A task for each partition of the tables."""
        return self.over_each(title, step, partitions(*tables))

    def over_each(
        self, title: str, step: Callable[[Task, S], None], shares: Iterable[S]
    ) -> Results:
        total = len(shares) if isinstance(shares, Sized) else None
        return self._stage(title, step, ((None, each) for each in shares), total, lambda _: 1)

    def over_all(
        self, title: str, step: Callable[[Task, Table[R]], None], rows: Table[R]
    ) -> Results:
        """One task for all the rows, if there are any."""
        return self.over_each(title, step, [rows] if rows else [])

    def look_up(
        self, title: str, entries: Callable[[Task, Table[R]], Entries], rows: Table[R]
    ) -> Path | None:
        """The file of a `Lookup`, which one task makes from all the rows."""
        results = self.defer(self.over_all(title, partial(_write_lookup, entries), rows))
        return next(iter(results.files("lookup")), None)

    def key_filter(self, title: str, rows: Table[R]) -> Path | None:
        """The file of a `KeyFilter` that lets the rows' keys pass."""
        return next(iter(self.over_all(title, _write_key_filter, rows).files("filter")), None)

    def _stage(
        self,
        title: str,
        step: Step,
        shares: Iterable[tuple[str | None, object]],
        total: int | None,
        weight: Callable[[int], int],
    ) -> Results:
        """A share may come with the name of its task."""
        progress = (total != 0 and self._progress) or untold
        progress(title, done := 0, total)
        name, results = f"{next(self._stages)}-{slug(title)}", Results()
        calls = ((step, own or f"{name}-{n}", each) for n, (own, each) in enumerate(shares))
        for number, outcome in enumerate(self._execute(calls)):
            results.add(outcome)
            self.tally.count("tasks", "resumed" if outcome.resumed else "run")
            progress(title, done := done + weight(number), total)
        if done != total:
            progress(title, done, done)
        return results

    def stepping(self, title: str, items: Iterable[S], total: int) -> Iterator[S]:
        """The items, with the progress of whoever goes through them."""
        for done, item in enumerate(items):
            if self._progress and done % (total // _STEPS + 1) == 0:
                self._progress(title, done, total)
            yield item
        if self._progress:
            self._progress(title, total, total)

    def book(self, results: Results) -> Results:
        """Enter a stage's counts, remarks and decisions in the run's accounts."""
        self.tally.add(results.tally)
        self.decisions += results.table(Decision)
        return results

    def defer(self, results: Results) -> Results:
        """Keep a stage's results to be booked, unless the round is repeated."""
        self.deferred.append(results)
        return results

    def deferred_rows(self, row: type[R]) -> Table[R]:
        return sum((results.table(row) for results in self.deferred), Table(row))

    def discard(self, *tables: Table[Any]) -> None:
        """Free the disk of tables that no later stage reads. Those on a shelf stay."""
        for table in tables:
            table.discard(self.setup.folder)

    def discard_unless_explained(self, *tables: Table[Any]) -> None:
        """The same for tables that an explanation reads after the build."""
        if not self.setup.explains:
            self.discard(*tables)


def _write_lookup(entries: Callable[[Task, Table[R]], Entries], task: Task, rows: Table[R]) -> None:
    with draft_of(task.path("lookup")) as draft:
        write_lookup(draft, entries(task, rows))


def _write_key_filter(task: Task, rows: Table[R]) -> None:
    keys = (row.key for row in rows)
    with draft_of(task.path("filter")) as draft:
        write_key_filter(draft, keys, count=sum(1 for _ in rows))
