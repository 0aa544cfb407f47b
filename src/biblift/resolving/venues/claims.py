"""What works tell of their streams and volumes, and the links that they get back."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from msgspec.structs import astuple

from biblift.iris import stream_term, toc_term, volume_term, work_path, work_term
from biblift.model.rows import Row
from biblift.model.venues import Stream, StreamLink, Venue, VenueLinks, Volume, VolumeLink
from biblift.model.works import DblpRecord, DblpStream, Work
from biblift.ontology import WHOLES, kind_of, ontology
from biblift.rdf.terms import term_of
from biblift.tables.lookup import Lookup

C = TypeVar("C", bound=Row)

_REMEMBERED = 4096
# dblp files these among the journals.
_REPOSITORIES = {f"<https://dblp.org/streams/journals/{key}>" for key in ("corr", "eccc", "iacr")}


class StreamClaim(Row, omit_defaults=True):
    """One account of a stream, under its `stream_account`."""

    stream: Stream
    rank: int
    dblp: str | None = None
    """The term of the stream that dblp has for a work with this account."""
    dblp_kind: str | None = None
    dblp_name: str | None = None


class VolumeClaim(Row, omit_defaults=True):
    """One account of a volume, under its `volume_account` or the key of its own record."""

    venue: Venue
    record: VolumeLink | None = None
    """The work, if it is that volume."""
    dblp: str | None = None
    dblp_toc: str | None = None


def stream_account(stream: Stream) -> str:
    """Equal for the accounts that no rule tells apart."""
    return f"{' '.join(stream.keys)}\t{stream.title}\t{stream.name}\t{stream.dblp_key}"


def volume_account(venue: Venue, volume: Volume) -> str:
    stream = stream_account(venue.stream) if venue.stream else ""
    return f"{' '.join(volume.keys)}\t{volume.title_key}\t{venue.event_year}\t{stream}"


def accounts_of(venue: Venue) -> list[str]:
    streams = [stream_account(each) for each in (venue.stream, venue.series) if each]
    return [*streams, volume_account(venue, venue.volume)] if venue.volume else streams


def venue_claims(works: list[Work], base: str) -> Iterator[StreamClaim | VolumeClaim]:
    venues = {work.venue for work in works}
    streams = {(each, v.rank) for v in venues for each in (v.stream, v.series) if each}
    yield from (StreamClaim(stream_account(stream), stream, rank) for stream, rank in streams)
    for venue in venues:
        if venue.volume and venue.kind not in WHOLES:
            yield VolumeClaim(volume_account(venue, venue.volume), venue)
    for work in works:
        volume = work.venue.volume
        if volume and work.venue.kind in WHOLES and (volume.keys or volume.title_key):
            yield VolumeClaim(work.key, work.venue, _own_record(work, base))
        if work.dblp:
            yield from _in_dblp(work.dblp, work.venue)


def mostly_distinct(claims: Iterable[C]) -> Iterator[C]:
    """Without most of the repeats, which each slice of works makes anew."""
    seen: set[tuple[object, ...]] = set()
    for claim in claims:
        if (fields := astuple(claim)) not in seen:
            if len(seen) > _REMEMBERED:
                seen.clear()
            seen.add(fields)
            yield claim


def _own_record(work: Work, base: str) -> VolumeLink:
    adopted = work.dblp.statements if work.dblp and not work.dblp.keep_iris else {}
    tocs = adopted.get("dblp:listedOnTocPage") or [toc_term(base, work_path(work))]
    return VolumeLink(work_term(base, work), tocs[0], tuple(kind_of(work).types))


def _in_dblp(record: DblpRecord, venue: Venue) -> Iterator[StreamClaim | VolumeClaim]:
    def first(key: str) -> str | None:
        return next(iter(record.statements.get(key, ())), None)

    name = first("dblp:publishedInJournal")
    own = {each.keys[0]: each for each in (venue.stream, venue.series) if each}
    for theirs in record.streams:
        if theirs.ours:
            ours = own[theirs.ours]
            kind = class_of(theirs)
            yield StreamClaim(stream_account(ours), ours, venue.rank, theirs.term, kind, name)
    if name and venue.stream and not record.streams:
        # Older data of dblp has no streams, and still tells the journal's name.
        yield StreamClaim(stream_account(venue.stream), venue.stream, venue.rank, dblp_name=name)
    if venue.volume and venue.kind not in WHOLES and (volume := first("dblp:publishedAsPartOf")):
        account = volume_account(venue, venue.volume)
        yield VolumeClaim(account, venue, dblp=volume, dblp_toc=first("dblp:listedOnTocPage"))


def class_of(stream: DblpStream) -> str:
    """The class of dblp's stream. Only dblp's data decides it, so all works agree on it."""
    stated = stream.statements.get("rdf:type", ())
    if kinds := [kind for kind in stated if len(ontology().types.get(kind, ())) > 1]:
        return kinds[0]
    return term_of("dblp:Repository" if stream.term in _REPOSITORIES else f"dblp:{stream.kind}")


def stream_alone(stream: Stream, base: str) -> StreamLink:
    """The link of an account that nothing joins."""
    return StreamLink(stream_term(base, stream.keys[0]), stream.keys[0])


def volume_alone(volume: Volume, base: str) -> VolumeLink:
    return VolumeLink(volume_term(base, volume.key), toc_term(base, volume.key))


class Venues:
    """Gives each venue its streams and its volume."""

    def __init__(self, base: str, streams: Lookup[StreamLink], volumes: Lookup[VolumeLink]) -> None:
        self._base, self._streams, self._volumes = base, streams, volumes

    def links(self, venues: list[Venue]) -> list[VenueLinks]:
        """Many at a time, since a query costs more than its answers."""
        base = self._base
        places: dict[Venue, int] = {}
        order = [places.setdefault(venue, len(places)) for venue in venues]
        parts = [
            volume_account(venue, venue.volume) if venue.volume and venue.kind not in WHOLES else ""
            for venue in places
        ]
        volumes = self._volumes.among(list(filter(None, parts)))
        accounts = [stream_account(each) for v in places for each in (v.stream, v.series) if each]
        streams = self._streams.among(accounts)

        def link(stream: Stream | None) -> StreamLink | None:
            if stream is None:
                return None
            return streams.get(stream_account(stream)) or stream_alone(stream, base)

        found = []
        for venue, account in zip(places, parts, strict=True):
            volume = None
            if venue.volume and account:
                volume = volumes.get(account) or volume_alone(venue.volume, base)
            found.append(VenueLinks(venue, link(venue.stream), volume, link(venue.series)))
        return [found[place] for place in order]
