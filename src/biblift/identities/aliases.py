"""Which former terms of creators, venues and institutions lead to which entity."""

from collections.abc import Iterator
from typing import Any

from biblift.describing.creators import is_signed
from biblift.describing.entities import Mention
from biblift.identities.file import Moved
from biblift.identities.rows import EarlierAlias, NextLine, next_line
from biblift.identities.terms import is_made_of_a_name
from biblift.model.people import CreatorMention
from biblift.model.rows import Alias, Basis, Row
from biblift.running.stages import Stages
from biblift.running.task import Task
from biblift.tables.table import Partition, Slice, Table, by_key


class ContentsAlias(Row):
    """A table of contents goes where the journal or volume of this key goes."""

    successor: str
    former: str
    current: str


class Former(Row):
    """An alias, under the term that it leads to."""

    term: str
    is_earlier: bool = False
    """Whether it holds only if the entity still has the name that it was made of."""


def settle_aliases(
    run: Stages, offered: Table[Alias], earlier: Table[EarlierAlias], *others: Table[Any]
) -> tuple[Table[Former], Table[NextLine]]:
    """The aliases of the graph, and those for the file. `others` are mentions and contents."""
    if earlier:
        offered += run.over("Following aliases", _follow, earlier, offered, *others).table(Alias)
    if not offered:
        return Table(Former), Table(NextLine)
    settled = run.over("Checking aliases", _settle, offered, *others)
    return settled.table(Former), settled.table(NextLine)


def _follow(task: Task, partition: Partition) -> None:
    """An earlier alias goes where its entity went, unless only a correction takes it there."""
    for part in partition.slices():
        if earlier := part.rows(EarlierAlias):
            moved = {x: to for x, to, bases in _moved(part) if Basis.CORRECTION not in bases}
            task.emit(Alias(x.former, moved.get(x.key, x.key), Basis.EARLIER) for x in earlier)


def _settle(task: Task, partition: Partition) -> None:
    for part in partition.slices():
        rows: list[Row] = []
        contents = by_key(part.rows(ContentsAlias))
        for former, current, bases in _moved(part):
            rows.append(Former(current, former, bases == {Basis.EARLIER}))
            tables = {
                (x.current, x.former) for x in contents.get(former, ()) if x.successor == current
            }
            rows += [Former(*each) for each in tables]
            is_lasting = Basis.CORRECTION not in bases and max(bases) >= Basis.MEMORY
            if is_lasting and is_made_of_a_name(task.setup.base, former):
                rows.append(next_line(former, Moved(former, current)))
        task.emit(rows)


def _moved(part: Slice) -> Iterator[tuple[str, str, set[Basis]]]:
    """A term that is still described is no alias, and neither is one whose offers disagree."""
    if not (offers := by_key(part.rows(Alias))):
        return
    described = {each.key for each in part.among(CreatorMention, offers) if is_signed(each)}
    for former in offers.keys() - described - set(part.keys(Mention)):
        rows = [each for each in offers[former] if each.basis is not Basis.EARLIER] or offers[
            former
        ]
        current = rows[0].current
        if current and all(each.current == current for each in rows):
            yield (
                former,
                current,
                {each.basis for each in offers[former] if each.current == current},
            )
