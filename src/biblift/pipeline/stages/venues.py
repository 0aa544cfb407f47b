"""Which stream and which volume a venue is."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from biblift.model.rows import Explanation
from biblift.model.venues import StreamLink, VenueLinks, VolumeLink
from biblift.model.works import Work
from biblift.pipeline.run import Run
from biblift.pipeline.stages.admitted import Admitted, Entries, look_up
from biblift.pipeline.tables import Slice, Table
from biblift.pipeline.tally import Doubt, Side
from biblift.pipeline.task import Task
from biblift.resolving.clusters import Lookup, connected
from biblift.resolving.venues import streams, volumes
from biblift.resolving.venues.claims import (
    StreamClaim,
    Venues,
    VolumeClaim,
    mostly_distinct,
    venue_claims,
)
from biblift.resolving.venues.groups import Decided, Pair, Rulings


@dataclass
class Decisions:
    tables: list[Table[Any]] = field(default_factory=list)
    streams: Path | None = None
    volumes: Path | None = None


def give_rows(task: Task, works: list[Work]) -> None:
    task.emit(venue_claims(works, task.setup.base))


def resolve_venues(run: Run, admitted: Admitted) -> Decisions:
    rows = admitted.rows
    joined = look_up(run, "Joining streams", _join_streams, rows.table(StreamClaim))
    step = partial(_join_volumes, joined_streams=joined)
    return Decisions([], joined, look_up(run, "Joining volumes", step, rows.table(VolumeClaim)))


def _join_streams(task: Task, claims: Table[StreamClaim]) -> Entries:
    setup = task.setup
    rulings = Rulings(task.tools.corrections, setup.base)
    keys = partial(streams.block_keys, rulings=rulings)
    decide = partial(streams.decide_streams, keep_iris=setup.keep_iris, explaining=_explains(task))
    blocks = connected(mostly_distinct(claims), StreamClaim, keys, setup.folder)
    yield from _links(task, (decide(block, rulings, setup.base) for block in blocks))


def _join_volumes(task: Task, claims: Table[VolumeClaim], joined_streams: Path | None) -> Entries:
    setup = task.setup
    rulings = Rulings(task.tools.corrections, setup.base)
    decide = partial(volumes.decide_volumes, keep_iris=setup.keep_iris, explaining=_explains(task))
    with closing(Lookup(joined_streams, StreamLink)) as lookup:
        editions = volumes.Editions(lookup)
        keys = partial(volumes.block_keys, rulings=rulings, editions=editions)
        blocks = connected(mostly_distinct(claims), VolumeClaim, keys, setup.folder)
        yield from _links(task, (decide(block, rulings, editions, setup.base) for block in blocks))


def _explains(task: Task) -> bool:
    return bool(task.setup.explaining)


def _links(task: Task, blocks: Iterable[Decided]) -> Entries:
    """The blocks' links. All else that was decided goes to the task on the way."""
    tally = task.tally
    for decided in blocks:
        yield from decided.links
        for cause in decided.joins:
            tally.count("joins", cause)
        for pair in decided.parted:
            cause = f"venues share {pair.shared} but not {pair.differing}, so they stay apart"
            tally.remark("note", cause, (pair.left[1], pair.right[1], ""))
        for pair in decided.doubtful:
            tally.doubt(_doubt(pair))
        tally.matched |= decided.matched
        task.emit(decided.aliases)


def _doubt(pair: Pair) -> Doubt:
    left, right = (Side(name, tuple(lines)) for name, *lines in (pair.left, pair.right))
    against = f"not {pair.differing}" if pair.differing else "so does another venue"
    return Doubt("venues", left, right, 0.0, ((f"they share {pair.shared}", 1.0), (against, -1.0)))


class Linker:
    def __init__(self, decided: Decisions, task: Task) -> None:
        self._task = task
        self._streams = Lookup(decided.streams, StreamLink)
        self._volumes = Lookup(decided.volumes, VolumeLink)
        self._venues = Venues(task.setup.base, self._streams, self._volumes)

    def links(self, works: list[Work], decisions: Slice) -> list[VenueLinks]:
        found = self._venues.links([work.venue for work in works])
        if _explains(self._task):
            self._task.emit(
                Explanation(work.key, text)
                for work, links in zip(works, found, strict=True)
                for link in (links.stream, links.series, links.volume)
                for text in (link.why if link else ())
            )
        return found

    def close(self) -> None:
        self._streams.close()
        self._volumes.close()
