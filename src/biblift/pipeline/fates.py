"""What became of each work, noted in a kept build so that an update can tell what has changed."""

from collections.abc import Iterable

from biblift.model.rows import Row, WorkKey
from biblift.running.task import Task


class Exported(Row):
    """A work of the graph. In the tables' order, these stand as their descriptions do."""

    former_keys: tuple[WorkKey, ...]
    records: list[str]
    file: str
    """That of its preferred record."""
    aliases: tuple[str, ...]
    """The terms that the identities file has for it."""


class LeftOut(Row):
    """A key or a record of a work that was skipped or rejected."""

    why: str


def leave_out(task: Task, names: Iterable[str], why: str) -> None:
    if task.setup.is_kept:
        task.emit([LeftOut(name, why) for name in names])
