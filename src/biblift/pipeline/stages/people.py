"""Who is behind each signature."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from biblift.merging.corrections import Named
from biblift.model.people import Signature
from biblift.model.works import Work
from biblift.pipeline.run import Run
from biblift.pipeline.stages.admitted import Admitted, Entries, look_up
from biblift.pipeline.tables import Partition, Slice, Table, slice_with
from biblift.pipeline.task import Task
from biblift.resolving import people
from biblift.resolving.clusters import Lookup, connected
from biblift.resolving.people import (
    GroupName,
    IdentifiedAuthor,
    People,
    PersonInDblp,
    RevealedOrcid,
    UnidentifiedAuthor,
)


@dataclass
class Decisions:
    tables: list[Table[Any]] = field(default_factory=list)
    groups: Path | None = None
    in_dblp: Path | None = None
    declared_orcids: dict[str, str] = field(default_factory=dict)


def give_rows(task: Task, works: list[Work]) -> None:
    task.emit(people.person_rows(works, task.setup.base))


def resolve_people(run: Run, admitted: Admitted) -> Decisions:
    given = admitted.rows
    same = [each.members for each in run.tools.corrections.verdicts("people") if each.same]
    named = run.over_each("Reading declarations", _declare, [same] if same else [])
    author_ids = (
        given.table(IdentifiedAuthor),
        given.table(UnidentifiedAuthor) + named.table(UnidentifiedAuthor),
    )
    revealed = run.over("Resolving people", _resolve_author_ids, *author_ids)
    run.discard(*author_ids)
    orcids = revealed.table(RevealedOrcid)
    declared = slice_with(people.DECLARED, orcids).rows(RevealedOrcid)
    in_dblp = given.table(PersonInDblp) + revealed.table(PersonInDblp)
    return Decisions(
        [orcids],
        look_up(run, "Listing groups", _list_groups, given.table(GroupName)),
        look_up(run, "Joining dblp's people", _join_dblp_people, in_dblp),
        {row.author_id: row.orcid for row in declared if row.key == people.DECLARED},
    )


def _declare(task: Task, declared: list[list[Named]]) -> None:
    task.emit(people.declared_rows(declared))


def _resolve_author_ids(task: Task, partition: Partition) -> None:
    for part in partition.slices():
        known, asked = part.rows(IdentifiedAuthor), part.rows(UnidentifiedAuthor)
        task.emit(people.author_ids(known, asked, task.setup.base))


def _list_groups(task: Task, names: Table[GroupName]) -> Entries:
    return ((each.key, True) for each in names)


def _join_dblp_people(task: Task, rows: Table[PersonInDblp]) -> Entries:
    for cluster in connected(
        rows, PersonInDblp, lambda row: (row.key, row.dblp), task.setup.folder
    ):
        yield from people.dblp_people(cluster)


class Linker:
    def __init__(self, decided: Decisions, task: Task) -> None:
        self._task = task
        self._in_dblp, self._groups = Lookup(decided.in_dblp, str), Lookup(decided.groups, bool)
        same = [each.members for each in task.tools.corrections.verdicts("people") if each.same]
        self._people = People(task.setup.base, self._in_dblp, same, decided.declared_orcids)

    def links(self, works: list[Work], decisions: Slice) -> list[list[Signature]]:
        orcids: dict[str, dict[str, str]] = {}
        for row in decisions.rows(RevealedOrcid):
            orcids.setdefault(row.key, {})[row.author_id] = row.orcid
        groups = self._groups.among([each.name for work in works for each in work.creators])
        signatures = self._people.signatures
        return [signatures(work.creators, orcids.get(work.key, {}), groups) for work in works]

    def close(self) -> None:
        self._task.tally.matched |= self._people.matched
        self._in_dblp.close()
        self._groups.close()
