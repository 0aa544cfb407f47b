"""The streams are decided first, since a volume is one year of one of them."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from biblift.matching.edges import Usage
from biblift.model.venues import StreamLink, VenueLinks, VolumeLink
from biblift.model.works import Work
from biblift.resolving.venues import streams, volumes
from biblift.resolving.venues.claims import (
    StreamClaim,
    Venues,
    VolumeClaim,
    mostly_distinct,
    stream_account,
    venue_claims,
)
from biblift.resolving.venues.groups import Answers, Outcome
from biblift.running.stages import Entries, Results, Stages
from biblift.running.task import Task
from biblift.tables.components import connected
from biblift.tables.lookup import Lookup
from biblift.tables.table import Table


@dataclass
class Resolved:
    streams: Path | None = None
    volumes: Path | None = None


def give_rows(task: Task, works: list[Work]) -> None:
    task.emit(venue_claims(works, task.setup.base))
    # A reviewer can look an ISSN up, but knows any other stream only by its papers.
    streams = ((work.venue.stream, work.key) for work in works)
    task.emit([Usage(stream_account(x), [key]) for x, key in streams if x and not x.issns])


def resolve(run: Stages, rows: Results, holders: Path | None) -> Resolved:
    step = partial(_join_streams, holders=holders)
    joined = run.look_up("Joining streams", step, rows.table(StreamClaim))
    then = partial(_join_volumes, joined_streams=joined)
    return Resolved(joined, run.look_up("Joining volumes", then, rows.table(VolumeClaim)))


def _join_streams(task: Task, claims: Table[StreamClaim], holders: Path | None) -> Entries:
    setup = task.setup
    answers = Answers(task.tools.corrections, setup.base, task.tally.matched)
    keys = partial(streams.block_keys, answers=answers)
    blocks = connected(mostly_distinct(claims), StreamClaim, keys, setup.folder)
    with closing(Lookup(holders, str)) as held:
        decide = partial(streams.decide_streams, keep_iris=setup.keep_iris)
        yield from _links(task, (decide(block, answers, held, setup.base) for block in blocks))


def _join_volumes(task: Task, claims: Table[VolumeClaim], joined_streams: Path | None) -> Entries:
    setup = task.setup
    answers = Answers(task.tools.corrections, setup.base, task.tally.matched)
    decide = partial(volumes.decide_volumes, keep_iris=setup.keep_iris)
    with closing(Lookup(joined_streams, StreamLink)) as lookup:
        editions = volumes.Editions(lookup)
        keys = partial(volumes.block_keys, answers=answers, editions=editions)
        blocks = connected(mostly_distinct(claims), VolumeClaim, keys, setup.folder)
        yield from _links(task, (decide(block, answers, editions, setup.base) for block in blocks))


def _links(task: Task, outcomes: Iterable[Outcome]) -> Entries:
    for outcome in outcomes:
        yield from outcome.links
        task.emit(outcome.rows)


class Linker:
    def __init__(self, resolved: Resolved, task: Task) -> None:
        self._streams = Lookup(resolved.streams, StreamLink)
        self._volumes = Lookup(resolved.volumes, VolumeLink)
        self._venues = Venues(task.setup.base, self._streams, self._volumes)

    def links(self, works: list[Work]) -> list[VenueLinks]:
        return self._venues.links([work.venue for work in works])

    def close(self) -> None:
        self._streams.close()
        self._volumes.close()
