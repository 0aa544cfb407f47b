"""Which stream and which volume a venue is."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from biblift.model.venues import StreamLink, VenueLinks, VolumeLink
from biblift.model.works import Work
from biblift.pipeline.run import Run
from biblift.pipeline.stages.admitted import Admitted, Entries, look_up
from biblift.pipeline.tables import Slice, Table
from biblift.pipeline.task import Task
from biblift.resolving import venues
from biblift.resolving.clusters import Lookup, connected
from biblift.resolving.venues import StreamClaim, Venues, VolumeClaim


@dataclass
class Decisions:
    tables: list[Table[Any]] = field(default_factory=list)
    streams: Path | None = None
    volumes: Path | None = None


def give_rows(task: Task, works: list[Work]) -> None:
    task.emit(venues.venue_rows(works, task.setup.base))


def resolve_venues(run: Run, admitted: Admitted) -> Decisions:
    return Decisions(
        streams=look_up(run, "Joining streams", _join_streams, admitted.rows.table(StreamClaim)),
        volumes=look_up(run, "Joining volumes", _join_volumes, admitted.rows.table(VolumeClaim)),
    )


def _join_streams(task: Task, claims: Table[StreamClaim]) -> Entries:
    for cluster in connected(claims, StreamClaim, venues.keys_of, task.setup.folder):
        yield from venues.one_stream(cluster, task.setup.base)


def _join_volumes(task: Task, claims: Table[VolumeClaim]) -> Entries:
    for cluster in connected(claims, VolumeClaim, venues.keys_of, task.setup.folder):
        yield from venues.one_volume(cluster, task.setup.base)


class Linker:
    def __init__(self, decided: Decisions, task: Task) -> None:
        self._streams = Lookup(decided.streams, StreamLink)
        self._volumes = Lookup(decided.volumes, VolumeLink)
        self._venues = Venues(task.setup.base, self._streams, self._volumes)

    def links(self, works: list[Work], decisions: Slice) -> list[VenueLinks]:
        return self._venues.links([work.venue for work in works])

    def close(self) -> None:
        self._streams.close()
        self._volumes.close()
