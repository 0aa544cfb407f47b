"""Where a work appeared: streams join by any shared ISSN, and volumes by any shared ISBN."""

from collections.abc import Iterable, Iterator

from biblift.iris import stream_term, toc_term, volume_term, work_path, work_term
from biblift.model.rows import Row
from biblift.model.venues import Stream, StreamLink, Venue, VenueKey, VenueLinks, VolumeLink
from biblift.model.works import DblpRecord, Work
from biblift.ontology import WHOLES, kind_of
from biblift.resolving.clusters import Lookup

_REMEMBERED = 4096


class StreamClaim(Row, omit_defaults=True):
    """What a work tells of the stream of a key."""

    same: tuple[VenueKey, ...] = ()
    dblp: str | None = None
    dblp_name: str | None = None


class VolumeClaim(Row, omit_defaults=True):
    """What a work tells of the volume of a key."""

    same: tuple[VenueKey, ...] = ()
    record: VolumeLink | None = None
    """The work, if it is that volume."""
    by_title: bool = False
    dblp: str | None = None
    dblp_toc: str | None = None


def keys_of(claim: StreamClaim | VolumeClaim) -> tuple[str, ...]:
    return (claim.key, *claim.same)


def venue_rows(works: list[Work], base: str) -> Iterator[StreamClaim | VolumeClaim]:
    venues = {work.venue for work in works}
    streams = {each.keys for venue in venues for each in (venue.stream, venue.series) if each}
    yield from (StreamClaim(first, tuple(others)) for first, *others in streams if others)
    volumes = {each.volume.keys for each in venues if each.volume and each.kind not in WHOLES}
    yield from (VolumeClaim(keys[0], keys[1:]) for keys in volumes if len(keys) > 1)
    for work in works:
        if work.venue.kind in WHOLES:
            yield from _own_record(work, base)
        if work.dblp:
            yield from _in_dblp(work.dblp, work.venue)


def _own_record(work: Work, base: str) -> Iterator[VolumeClaim]:
    if volume := work.venue.volume:
        tocs = work.dblp.statements.get("dblp:listedOnTocPage") if work.dblp else None
        toc = tocs[0] if tocs else toc_term(base, work_path(work))
        record = VolumeLink(work_term(base, work), toc, tuple(kind_of(work).types))
        yield from (VolumeClaim(key, record=record) for key in volume.keys)
        if volume.title_key:
            yield VolumeClaim(volume.title_key, record=record, by_title=True)


def _in_dblp(record: DblpRecord, venue: Venue) -> Iterator[StreamClaim | VolumeClaim]:
    def first(key: str) -> str | None:
        return next(iter(record.statements.get(key, ())), None)

    name = first("dblp:publishedInJournal")
    for stream in record.streams:
        if stream.ours:
            yield StreamClaim(stream.ours, dblp=stream.term, dblp_name=name)
    if name and venue.stream and not record.streams:
        # Older data of dblp has no streams, and still tells the journal's name.
        yield StreamClaim(venue.stream.keys[0], dblp_name=name)
    if venue.volume and venue.kind not in WHOLES and (volume := first("dblp:publishedAsPartOf")):
        yield VolumeClaim(venue.volume.key, dblp=volume, dblp_toc=first("dblp:listedOnTocPage"))


def one_stream(claims: list[StreamClaim], base: str) -> Iterator[tuple[str, StreamLink]]:
    """The stream of a cluster's keys. It is dblp's if all works in dblp agree on one."""
    keys = {key for claim in claims for key in keys_of(claim)}
    root = VenueKey(min(keys))
    terms = {claim.dblp for claim in claims if claim.dblp}
    name = _only({claim.dblp_name for claim in claims}) if len(terms) < 2 else None
    link = StreamLink(_only(terms) or stream_term(base, root), root, name)
    return ((key, link) for key in keys)


def one_volume(claims: list[VolumeClaim], base: str) -> Iterator[tuple[str, VolumeLink]]:
    """The volume of a cluster's keys: its own record, else dblp's, else one of our making."""
    keys = {key for claim in claims for key in keys_of(claim)}
    root = VenueKey(min(keys))
    records = {claim.record for claim in claims if claim.record}
    # Records with one ISBN are one book, but volumes may share a title and a year.
    if len(records) == 1 or (records and not any(claim.by_title for claim in claims)):
        link = min(records, key=lambda record: record.term)
    elif term := _only({claim.dblp for claim in claims}):
        link = VolumeLink(term, _only({claim.dblp_toc for claim in claims}) or toc_term(base, root))
    else:
        link = VolumeLink(volume_term(base, root), toc_term(base, root))
    return ((key, link) for key in keys)


def _only(values: Iterable[str | None]) -> str | None:
    given = [value for value in values if value]
    return given[0] if len(given) == 1 else None


class Venues:
    """Gives each venue its streams and its volume."""

    def __init__(self, base: str, streams: Lookup[StreamLink], volumes: Lookup[VolumeLink]) -> None:
        self._base, self._streams, self._volumes = base, streams, volumes
        self._known: dict[Venue, VenueLinks] = {}

    def links(self, venues: list[Venue]) -> list[VenueLinks]:
        """Many at a time, since a query costs more than its answers."""
        base, known = self._base, self._known
        if len(known) > _REMEMBERED:
            known.clear()
        found = list(map(known.get, venues))
        new = {venue for venue, links in zip(venues, found, strict=True) if not links}
        parts = {each: each.volume.key for each in new if each.volume and each.kind not in WHOLES}
        volumes = self._volumes.among(list(parts.values()))
        streams = self._streams.among([s.keys[0] for v in new for s in (v.stream, v.series) if s])

        def link(stream: Stream | None) -> StreamLink | None:
            if stream is None:
                return None
            key = stream.keys[0]
            return streams.get(key) or StreamLink(stream_term(base, key), key)

        for venue in new:
            volume = None
            if key := parts.get(venue):
                volume = volumes.get(key) or VolumeLink(volume_term(base, key), toc_term(base, key))
            known[venue] = VenueLinks(venue, link(venue.stream), volume, link(venue.series))
        return [links or known[venue] for venue, links in zip(venues, found, strict=True)]
