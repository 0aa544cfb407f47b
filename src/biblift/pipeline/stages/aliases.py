"""Which former terms of creators, venues and institutions lead to which entity."""

from collections import Counter
from typing import Any

from biblift.describing.entities import Mention
from biblift.model.people import CreatorMention
from biblift.model.rows import Alias, Row
from biblift.pipeline.run import Run
from biblift.pipeline.stages.identities import EarlierAlias, Entry
from biblift.pipeline.tables import Partition, Slice, Table, by_key
from biblift.pipeline.task import Task
from biblift.resolving.identities import Moved


class Former(Row):
    """An alias, under the term that it leads to."""

    term: str


def settle_aliases(
    run: Run, offered: Table[Alias], earlier: Table[EarlierAlias], *mentions: Table[Any]
) -> tuple[Table[Former], Table[Entry]]:
    """The aliases of the graph, and their lines for the identities file."""
    if earlier:
        offered += run.over("Following aliases", _follow, earlier, offered, *mentions).table(Alias)
    if not offered:
        return Table(Former), Table(Entry)
    settled = run.over("Checking aliases", _settle, offered, *mentions)
    return settled.table(Former), settled.table(Entry)


def _follow(task: Task, partition: Partition) -> None:
    """An alias of the last run goes where its entity went."""
    for part in partition.slices():
        if earlier := part.rows(EarlierAlias):
            moved = _moved(part)
            task.emit(
                Alias(row.former, moved.get(row.key, row.key), Alias.EARLIER) for row in earlier
            )


def _settle(task: Task, partition: Partition) -> None:
    for part in partition.slices():
        moved = _moved(part).items()
        task.emit(Former(current, former) for former, current in moved)
        if task.setup.identities:
            task.emit(Entry(former, Moved(former, current)) for former, current in moved)


def _moved(part: Slice) -> dict[str, str]:
    """A term that is still described is no alias, and an alias leads to one entity."""
    offers = by_key(part.rows(Alias))
    for term in part.keys(CreatorMention) + part.keys(Mention) if offers else ():
        offers.pop(term, None)
    moved = {}
    for former, rows in offers.items():
        votes = Counter([(row.cause, row.current) for row in rows])
        cause, current = min(votes, key=lambda vote: (vote[0], -votes[vote], vote[1]))
        if cause != Alias.SOLE or len(votes) == 1:
            moved[former] = current
    return moved
