"""One task of a stage: what it is given, what it gives back, and running it at most once."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import Any

from msgspec import DecodeError, Struct, msgpack

from biblift.model.rows import Row
from biblift.running.setup import Setup, tools_of
from biblift.running.tally import Tally
from biblift.tables.table import Buckets, Spill, Spilled
from biblift.tables.workfolder import new_file

_ROWS_AT_ONCE = 1024


class Outcome(Struct):
    tally: Tally
    spilled: dict[str, Spilled]
    """By the name of the rows' type."""
    files: dict[str, str]
    resumed: bool = False


class Task:
    """Writes only files that have its name, and reads only what earlier stages wrote."""

    def __init__(self, setup: Setup, name: str | None) -> None:
        """Without a name, it keeps its rows in memory."""
        self.setup = setup
        self.tools = tools_of(setup)
        self.tally = Tally()
        self._name = name
        self._spills: dict[str, Spill] = {}
        self._files: dict[str, str] = {}

    def emit(self, rows: Iterable[Row]) -> None:
        """Add each row to the stage's table of its type."""
        rest = iter(rows)
        while batch := list(islice(rest, _ROWS_AT_ONCE)):
            kinds = set(map(type, batch))
            for kind in kinds:
                own = batch if len(kinds) == 1 else [row for row in batch if type(row) is kind]
                self._spill(kind.__name__).extend(own, map(attrgetter("key"), own))

    def rows(self) -> dict[str, Buckets]:
        return {name: spill.held() for name, spill in self._spills.items()}

    def add_rows(self, rows: dict[str, Buckets]) -> None:
        for name, buckets in rows.items():
            self._spill(name).add(buckets)

    def _spill(self, name: str) -> Spill:
        if name not in self._spills:
            self._spills[name] = Spill(
                self.setup.folder / f"{self._name}.{name}" if self._name else None
            )
        return self._spills[name]

    def path(self, kind: str) -> Path:
        """Where this task's file of a kind goes."""
        path = self.setup.folder / f"{self._name}.{kind}"
        self._files[kind] = str(path)
        return path

    def outcome(self) -> Outcome:
        spilled = {name: spill.close() for name, spill in self._spills.items()}
        return Outcome(self.tally, spilled, self._files)


# Once glibc has freed so large a block, it keeps smaller ones and need not fault them in anew.
bytes(24 << 20)

Step = Callable[[Task, Any], None]


def run_task(setup: Setup, step: Step, name: str, share: object) -> Outcome:
    """Do a step on its share of the input, unless an earlier run has done so."""
    if outcome := recorded(setup, name):
        outcome.resumed = True
        return outcome
    task = Task(setup, name)
    with rare_collections():
        step(task, share)
        outcome = task.outcome()
    with new_file(setup.folder / f"{name}.done") as file:
        file.write(msgpack.encode(outcome))
    return outcome


def recorded(setup: Setup, name: str) -> Outcome | None:
    try:
        return msgpack.decode((setup.folder / f"{name}.done").read_bytes(), type=Outcome)
    except (FileNotFoundError, DecodeError):
        return None


_ALLOCATIONS_BETWEEN_COLLECTIONS = 3_000_000


@contextmanager
def rare_collections() -> Iterator[None]:
    """Rows and descriptions hold no cycles, so searching them for cycles is time lost."""
    before = gc.get_threshold()
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS, *before[1:])
    try:
        yield
    finally:
        if before[0] != _ALLOCATIONS_BETWEEN_COLLECTIONS:
            gc.set_threshold(*before)
