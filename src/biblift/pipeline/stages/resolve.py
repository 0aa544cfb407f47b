"""Resolve: the works give their rows, the rows meet by key, and each work gets its links."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from biblift.merging.corrections import NamedPerson
from biblift.model import Links, StreamLink, VolumeLink, Work
from biblift.pipeline.run import Results, Run
from biblift.pipeline.tables import Partition, R, Slice, Table, slice_with
from biblift.pipeline.task import Task
from biblift.pipeline.workfolder import draft_of
from biblift.resolving import citations, people, venues
from biblift.resolving.citations import Citable, Citation, CitedWork
from biblift.resolving.clusters import Lookup, connected, write_lookup
from biblift.resolving.people import (
    GroupName,
    IdentifiedAuthor,
    People,
    PersonInDblp,
    RevealedOrcid,
    UnidentifiedAuthor,
)
from biblift.resolving.venues import StreamClaim, Venues, VolumeClaim


@dataclass
class Resolved:
    """All decisions. Those about one work are in tables under its key, the others in look-ups."""

    tables: Sequence[Table[Any]] = ()
    streams: Path | None = None
    volumes: Path | None = None
    groups: Path | None = None
    dblp_people: Path | None = None
    declared_orcids: dict[str, str] = field(default_factory=dict)


class Admitted(NamedTuple):
    """The works of the graph, and the rows that they give to resolving."""

    works: Table[Work]
    rows: Results


def admit(task: Task, works: list[Work]) -> None:
    """Keep some works, and take their rows while they are in memory."""
    base = task.setup.base
    task.emit(works)
    task.emit(citations.citables(works, base))
    task.emit(citations.citations(works))
    task.emit(people.person_rows(works, base))
    task.emit(venues.venue_rows(works, base))


def resolve(run: Run, admitted: Admitted) -> Resolved:
    given = admitted.rows
    references = given.table(Citable), given.table(Citation)
    cited = run.over("Resolving citations", _resolve_citations, *references)
    same = run.tools.corrections.same
    named = run.over_each("Reading declarations", _declare, [same] if same else [])
    author_ids = (
        given.table(IdentifiedAuthor),
        given.table(UnidentifiedAuthor) + named.table(UnidentifiedAuthor),
    )
    revealed = run.over("Resolving people", _resolve_author_ids, *author_ids)
    run.discard(*references, *author_ids)
    orcids = revealed.table(RevealedOrcid)
    declared = slice_with(people.DECLARED, orcids).rows(RevealedOrcid)
    in_dblp = given.table(PersonInDblp) + revealed.table(PersonInDblp)
    return Resolved(
        tables=(cited.table(CitedWork), orcids),
        streams=look_up(run, "Joining streams", _join_streams, given.table(StreamClaim)),
        volumes=look_up(run, "Joining volumes", _join_volumes, given.table(VolumeClaim)),
        groups=look_up(run, "Listing groups", _list_groups, given.table(GroupName)),
        dblp_people=look_up(run, "Joining dblp's people", _join_dblp_people, in_dblp),
        declared_orcids={
            row.author_id: row.orcid for row in declared if row.key == people.DECLARED
        },
    )


def _resolve_citations(task: Task, partition: Partition) -> None:
    for part in partition.slices():
        task.emit(citations.cited_works(part.rows(Citable), part.rows(Citation)))


def _declare(task: Task, declared: list[list[NamedPerson]]) -> None:
    task.emit(people.declared_rows(declared))


def _resolve_author_ids(task: Task, partition: Partition) -> None:
    for part in partition.slices():
        known, asked = part.rows(IdentifiedAuthor), part.rows(UnidentifiedAuthor)
        task.emit(people.author_ids(known, asked, task.setup.base))


Entries = Iterator[tuple[str, object]]


def look_up(
    run: Run, title: str, entries: Callable[[Task, Table[R]], Entries], rows: Table[R]
) -> Path | None:
    """The file of a `Lookup`, which one task makes from all the rows; None if there are none."""
    if not rows:
        return None
    return run.over_each(title, partial(_write_lookup, entries), [rows]).files("lookup")[0]


def _write_lookup(entries: Callable[[Task, Table[R]], Entries], task: Task, rows: Table[R]) -> None:
    with draft_of(task.path("lookup")) as draft:
        write_lookup(draft, entries(task, rows))


def _join_streams(task: Task, claims: Table[StreamClaim]) -> Entries:
    for cluster in connected(claims, StreamClaim, venues.keys_of, task.setup.folder):
        yield from venues.one_stream(cluster, task.setup.base)


def _join_volumes(task: Task, claims: Table[VolumeClaim]) -> Entries:
    for cluster in connected(claims, VolumeClaim, venues.keys_of, task.setup.folder):
        yield from venues.one_volume(cluster, task.setup.base)


def _list_groups(task: Task, names: Table[GroupName]) -> Entries:
    return ((each.key, True) for each in names)


def _join_dblp_people(task: Task, rows: Table[PersonInDblp]) -> Entries:
    for cluster in connected(
        rows, PersonInDblp, lambda row: (row.key, row.dblp), task.setup.folder
    ):
        yield from people.dblp_people(cluster)


class Linker:
    """Gives each work its share of the decisions."""

    def __init__(self, resolved: Resolved, base: str, declared: list[list[NamedPerson]]) -> None:
        streams, volumes = (
            Lookup(resolved.streams, StreamLink),
            Lookup(resolved.volumes, VolumeLink),
        )
        in_dblp, self._groups = Lookup(resolved.dblp_people, str), Lookup(resolved.groups, bool)
        self._lookups: Iterable[Lookup[Any]] = (streams, volumes, in_dblp, self._groups)
        self._venues = Venues(base, streams, volumes)
        self.people = People(base, in_dblp, declared, resolved.declared_orcids)

    def links(self, works: list[Work], decisions: Slice | None = None) -> list[Links]:
        """`decisions` is the slice of `Resolved.tables` that has the works' keys."""
        cited: dict[str, dict[str, str]] = {}
        orcids: dict[str, dict[str, str]] = {}
        for citation in decisions.rows(CitedWork) if decisions else ():
            cited.setdefault(citation.key, {})[citation.reference] = citation.term
        for revealed in decisions.rows(RevealedOrcid) if decisions else ():
            orcids.setdefault(revealed.key, {})[revealed.author_id] = revealed.orcid
        groups = self._groups.among([each.name for work in works for each in work.creators])
        places = self._venues.links([work.venue for work in works])
        signatures = self.people.signatures
        return [
            Links(
                signatures(work.creators, orcids.get(work.key, {}), groups),
                place,
                cited.get(work.key, {}),
            )
            for work, place in zip(works, places, strict=True)
        ]

    def close(self) -> None:
        for lookup in self._lookups:
            lookup.close()
