"""Resolve: the works give their rows, the rows meet by key, and each work gets its links."""

from dataclasses import dataclass, field
from typing import Any

from biblift.model.rows import WorkAlias
from biblift.model.works import Links, Work
from biblift.pipeline.run import Run
from biblift.pipeline.stages import citations, institutions, people, preprints, references, venues
from biblift.pipeline.stages.admitted import Admitted
from biblift.pipeline.tables import Slice, Table, by_key
from biblift.pipeline.task import Task


@dataclass
class Resolved:
    """All decisions. Those about one work are in tables under its key, the others in look-ups."""

    tables: list[Table[Any]] = field(default_factory=list)
    on_people: people.Decisions = field(default_factory=people.Decisions)
    on_venues: venues.Decisions = field(default_factory=venues.Decisions)
    on_institutions: institutions.Decisions = field(default_factory=institutions.Decisions)


def admit(task: Task, works: list[Work]) -> None:
    """Keep some works, and take their rows while they are in memory."""
    task.emit(works)
    for kind in (citations, references, preprints, people, venues, institutions):
        kind.give_rows(task, works)


def resolve(run: Run, admitted: Admitted) -> Resolved:
    tables = citations.resolve_citations(run, admitted)
    tables.append(references.match_references(run, admitted))
    tables += preprints.resolve_preprints(run, admitted)
    on_people = people.resolve_people(run, admitted)
    on_venues = venues.resolve_venues(run, admitted)
    on_institutions = institutions.resolve_institutions(run, admitted)
    tables += [*on_people.tables, *on_venues.tables, *on_institutions.tables]
    return Resolved([*tables, run.deferred_rows(WorkAlias)], on_people, on_venues, on_institutions)


class Linker:
    """Gives each work its share of the decisions."""

    def __init__(self, resolved: Resolved, task: Task) -> None:
        self._people = people.Linker(resolved.on_people, task)
        self._venues = venues.Linker(resolved.on_venues, task)
        self._institutions = institutions.Linker(resolved.on_institutions, task)

    def links(self, works: list[Work], decisions: Slice) -> list[Links]:
        """`decisions` is the slice of `Resolved.tables` that has the works' keys."""
        cited, matched = citations.cited_works(decisions), references.matched_works(decisions)
        related = preprints.related_works(decisions)
        aliases = {
            key: tuple(row.former for row in rows)
            for key, rows in by_key(decisions.rows(WorkAlias)).items()
        }
        return [
            Links(
                signatures,
                venue,
                cited.get(key, {}),
                matched.get(key, ()),
                related.get(key, {}),
                places,
                aliases.get(key, ()),
            )
            for key, signatures, venue, places in zip(
                [work.key for work in works],
                self._people.links(works, decisions),
                self._venues.links(works, decisions),
                self._institutions.links(works, decisions),
                strict=True,
            )
        ]

    def close(self) -> None:
        self._people.close()
        self._venues.close()
        self._institutions.close()
