"""What every kind of resolving starts from, and how it makes a look-up."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from biblift.model.rows import RememberedSigner
from biblift.model.works import Work
from biblift.pipeline.run import Results, Run
from biblift.pipeline.tables import R, Table
from biblift.pipeline.task import Task
from biblift.pipeline.workfolder import draft_of
from biblift.resolving.clusters import write_lookup
from biblift.resolving.key_filter import write_key_filter


@dataclass
class Admitted:
    """The works of the graph, and the rows that they gave to resolving."""

    works: Table[Work]
    rows: Results
    remembered: Table[RememberedSigner] = field(default_factory=lambda: Table(RememberedSigner))


Entries = Iterator[tuple[str, object]]


def look_up(
    run: Run, title: str, entries: Callable[[Task, Table[R]], Entries], rows: Table[R]
) -> Path | None:
    """The file of a `Lookup`, which one task makes from all the rows; None if there are none."""
    if not rows:
        return None
    results = run.over_each(title, partial(_write_lookup, entries), [rows])
    return run.defer(results).files("lookup")[0]


def _write_lookup(entries: Callable[[Task, Table[R]], Entries], task: Task, rows: Table[R]) -> None:
    with draft_of(task.path("lookup")) as draft:
        write_lookup(draft, entries(task, rows))


def key_filter(run: Run, title: str, rows: Table[R]) -> Path | None:
    """The file of a `KeyFilter` that lets the rows' keys pass; None if there are no rows."""
    return run.over_each(title, _write_key_filter, [rows]).files("filter")[0] if rows else None


def _write_key_filter(task: Task, rows: Table[R]) -> None:
    with draft_of(task.path("filter")) as draft:
        write_key_filter(draft, (row.key for row in rows), count=sum(1 for _ in rows))
