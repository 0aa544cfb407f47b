"""The works give their rows, the rows meet by key, and each work gets its links."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from biblift.model.institutions import InstitutionLinks
from biblift.model.rows import WorkAlias
from biblift.model.venues import StreamLink, VolumeLink
from biblift.model.works import Links, Work
from biblift.resolving.institutions import stage as institutions
from biblift.resolving.institutions.stated import as_stated, own_term
from biblift.resolving.people import stage as people
from biblift.resolving.people.answers import Bearers
from biblift.resolving.people.stated import People
from biblift.resolving.preprints import stage as preprints
from biblift.resolving.references import stage as references
from biblift.resolving.venues import stage as venues
from biblift.resolving.venues.claims import Venues
from biblift.running.stages import Results, Stages
from biblift.running.task import Task
from biblift.tables.lookup import Lookup
from biblift.tables.table import Slice, Table, by_key


class Admitted(NamedTuple):
    """The works of the graph, and the rows that they gave to resolving."""

    works: Table[Work]
    rows: Results


class Meanings(NamedTuple):
    """What some published IRIs stand for. It settles names, and joins nothing."""

    people: Bearers
    """Of the inferred people whom corrections name by IRI."""
    holders: Path | None
    """A look-up of `Holder.by`."""


@dataclass
class Resolved:
    """What is about one work is in tables under its key, and the rest in look-ups."""

    tables: list[Table[Any]] = field(default_factory=list)
    on_people: people.Resolved = field(default_factory=people.Resolved)
    on_venues: venues.Resolved = field(default_factory=venues.Resolved)
    on_institutions: institutions.Resolved = field(default_factory=institutions.Resolved)


def give_rows(task: Task, works: list[Work]) -> None:
    for kind in (references, preprints, people, venues, institutions):
        kind.give_rows(task, works)


def resolve(run: Stages, admitted: Admitted, meanings: Meanings) -> Resolved:
    works, rows = admitted
    tables = [*references.resolve(run, rows), *preprints.resolve(run, rows)]
    on_people = people.resolve(run, works, rows, meanings.people)
    on_venues = venues.resolve(run, rows, meanings.holders)
    on_institutions = institutions.resolve(run, rows, meanings.holders)
    tables += [*on_people.tables, *on_institutions.tables, run.deferred_rows(WorkAlias)]
    return Resolved(tables, on_people, on_venues, on_institutions)


def unlinked(work: Work, base: str) -> Links:
    """What a work says by itself."""
    signatures = People(base, Lookup(None, str)).signatures(work.creators, {}, {})
    [venue] = Venues(base, Lookup(None, StreamLink), Lookup(None, VolumeLink)).links([work.venue])
    affiliations = (each for creator in work.creators for each in creator.affiliations)
    named: InstitutionLinks = {
        each: (as_stated(each, own_term(base, each)),) for each in affiliations
    }
    return Links(signatures, venue, {}, (), {}, named, ())


class Linker:
    """Gives each work its share of what was resolved."""

    def __init__(self, resolved: Resolved, task: Task) -> None:
        self._people = people.Linker(resolved.on_people, task)
        self._venues = venues.Linker(resolved.on_venues, task)
        self._institutions = institutions.Linker(resolved.on_institutions, task)

    def links(self, works: list[Work], part: Slice) -> list[Links]:
        """`part` is the slice of `Resolved.tables` that has the works' keys."""
        cited, matched = references.cited_works(part), references.matched_works(part)
        related, places = preprints.related_works(part), self._institutions.links(works, part)
        aliases = {
            key: tuple(row.former for row in rows)
            for key, rows in by_key(part.rows(WorkAlias)).items()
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
            for key, signatures, venue in zip(
                [work.key for work in works],
                self._people.links(works, part),
                self._venues.links(works),
                strict=True,
            )
        ]

    def close(self) -> None:
        self._people.close()
        self._venues.close()
        self._institutions.close()
