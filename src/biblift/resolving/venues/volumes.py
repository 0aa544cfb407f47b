"""Which accounts are of one book or proceedings."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, groupby
from operator import attrgetter

from msgspec.structs import replace

from biblift.iris import slug, toc_term, volume_term
from biblift.matching.edges import Side
from biblift.merging.venues import wording
from biblift.merging.venues.conferences import side_of
from biblift.merging.venues.tables import comparable_title
from biblift.model.rows import Alias, Basis, WorkAlias
from biblift.model.venues import StreamLink, Venue, VenueKey, Volume, VolumeLink
from biblift.resolving.venues.claims import VolumeClaim, stream_account
from biblift.resolving.venues.groups import (
    Answers,
    Doubt,
    Groups,
    Keys,
    Outcome,
    free_key,
    only,
    settle,
)
from biblift.tables.lookup import Lookup

_PART = re.compile(r"(?i)\b(?:vol(?:ume)?|part|band|tome)\b\.? ?([0-9]+|[IVX]+|[A-Z])\b")
_TRACKS = {"short", "poster", "posters", "demo", "demos", "demonstrations", "student", "tutorial"}
_TRACKS |= {"tutorials", "industry", "doctoral", "findings", "papers", "abstracts", "workshops"}
_MOST_COMPARED = 100
"""Volumes of one ISBN. Any further ones stay apart."""


class Editions:
    """Tells which year of which conference a volume is from, once the streams are decided."""

    def __init__(self, streams: Lookup[StreamLink]) -> None:
        self._streams = streams

    def of(self, venue: Venue) -> str | None:
        year = venue.event_year or (venue.volume and venue.volume.year)
        if not venue.stream or not year:
            return None
        link = self._streams.get(stream_account(venue.stream))
        side = side_of(venue.stream.name or "") if venue.stream.acronym else ""
        track = "" if side.startswith("@") else slug(side) if side else ""
        return f"{link.key if link else venue.stream.keys[0]} {year} {track}"


@dataclass
class _Account:
    """The claims that no rule tells apart."""

    claims: list[VolumeClaim]
    volume: Volume
    edition: str | None

    @property
    def venue(self) -> Venue:
        return self.claims[0].venue

    @property
    def record(self) -> VolumeLink | None:
        return self.claims[0].record

    @property
    def year(self) -> str | None:
        return self.venue.event_year or self.volume.year

    @property
    def is_identified(self) -> bool:
        return bool(self.volume.keys or self.record)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(
            () if self.volume.is_untitled else comparable_title(self.volume.title).split()
        )

    @cached_property
    def part(self) -> frozenset[str]:
        """What tells it from other volumes of its edition: a number or a track."""
        return (self.words & _TRACKS).union(_PART.findall(self.volume.title.lower()))

    @cached_property
    def contents(self) -> frozenset[str]:
        """The words that every source's title of the volume has."""
        stream = self.venue.stream
        own = comparable_title(stream.acronym or "").split() if stream else []
        words = wording.subject(wording.recurring_title(self.volume.title)) if self.words else []
        return self.part.union(words).difference(wording.MEETINGS, own)

    @property
    def is_vague(self) -> bool:
        """Whether it only names the conference, and so may be any volume of the year."""
        return not self.part and not any(map(str.isdigit, "".join(self.words)))

    def handles(self) -> list[str]:
        volume = self.volume
        dated = [f"{volume.key}/{self.year}"] if volume.keys else []
        paths = [f"rec/{key}" for key in (volume.title_key, *dated, *volume.keys) if key]
        # A conference's volumes of all years may have one title.
        return [
            *([comparable_title(self.claims[0].key)] if self.record else []),
            *paths,
            *volume.isbns,
            *([] if self.venue.stream else [comparable_title(volume.title)]),
        ]

    @property
    def noun(self) -> str:
        return "volumes"

    def side(self) -> Side:
        volume, account = self.volume, self.claims[0].key
        name = f"rec/{volume.key}/{self.year}" if volume.keys else f"rec/{volume.key}"
        lines = volume.title, self.year or "undated", *(f"ISBN {isbn}" for isbn in volume.isbns)
        return Side(
            account, account if self.record else name, lines, (account,), int(bool(self.record))
        )

    def order(self) -> tuple[object, ...]:
        volume, key = self.volume, self.claims[0].key
        return not self.record, volume.is_untitled, self.venue.rank, volume.title, key


def _account(claims: list[VolumeClaim], editions: Editions) -> _Account:
    venue = claims[0].venue
    assert venue.volume
    return _Account(claims, venue.volume, editions.of(venue))


def block_keys(claim: VolumeClaim, answers: Answers, editions: Editions) -> list[str]:
    """Accounts that have none of these in common are never one volume."""
    account = _account([claim], editions)
    keys = [*account.volume.keys, account.volume.title_key, account.edition]
    return [*filter(None, keys), *(answers.block_keys(account.handles()) if answers else ())]


def decide_volumes(
    claims: list[VolumeClaim], answers: Answers, editions: Editions, base: str, *, keep_iris: bool
) -> Outcome:
    """The volumes of one block."""
    if len(claims) == 1 and not (answers or claims[0].dblp):
        return Outcome()
    ranked = sorted(claims, key=lambda claim: (claim.key, claim.venue.rank))
    accounts = [_account(list(own), editions) for _, own in groupby(ranked, attrgetter("key"))]
    groups = Groups(sorted(accounts, key=_Account.order))
    groups, keys, outcome = settle(groups, _join(groups), answers, _keys)

    listed = groups.listed()
    for group, key in keys.of.items():
        members = listed[group]
        link, work = _link(members, key, base, keep_iris=keep_iris)
        if answers:
            link = replace(link, title=answers.name(keys.handles(group, members)))
        parts = [each for each in members if not each.record]
        outcome.links += [(each.claims[0].key, link) for each in parts]
        taken = {each for each in keys.of.values() if each != key or not work}
        basis = Basis.CORRECTION if groups.is_corrected(group) else Basis.DECISION
        for former in {each.volume.key for each in parts} - taken:
            term = volume_term(base, former)
            outcome.rows.append(Alias(term, link.term, basis))
            outcome.rows += [WorkAlias(work, term)] if work else ()
    return outcome


def _join(groups: Groups[_Account]) -> list[Doubt]:
    """Apply the rules, and give the pairs that stay apart in spite of their ISBN."""
    parted = list(_join_by_isbn(groups))
    groups.join_by(lambda each: () if each.is_identified else [each.volume.title_key])
    _join_loose(groups, lambda each: each.volume.title_key, "title and year")
    edition = "conference and year"
    _join_loose(groups, lambda each: each.edition and (each.edition, each.contents), edition)
    for sharing in groups.by(lambda each: filter(None, [each.edition])).values():
        found = groups.distinct(sharing)
        vague = [each for each in found if not groups.any_with(each, _is_particular)]
        main = [e for e in found if e not in vague and not groups.any_with(e, attrgetter("part"))]
        _join_unless_in_dblp(groups, vague + main if len(main) == 1 else vague, edition)
    return [Doubt(*pair, "ISBN", "the title and the year") for pair in parted]


def _is_particular(account: _Account) -> bool:
    return account.is_identified or not account.is_vague


def _join_by_isbn(groups: Groups[_Account]) -> Iterator[tuple[int, int]]:
    """Publishers reuse ISBNs, so the title or the year must agree as well."""
    members = groups.members
    groups.join_by(lambda each: [(each.volume.key, each.year)] if each.volume.keys else [])
    groups.join_by(lambda each: [(key, each.year) for key in each.volume.keys], "ISBN")
    for sharing in groups.by(lambda each: each.volume.keys).values():
        unsure = [place for place in sharing if not (members[place].year and members[place].words)]
        sure = [place for place in sharing if place not in unsure][:_MOST_COMPARED]
        for one, other in combinations(sure, 2):
            ours, theirs = members[one].words, members[other].words
            if ours <= theirs or theirs <= ours:
                groups.join(one, other, "ISBN")
        alone = [place for place in unsure if groups.first(place) not in groups.distinct(sure)]
        groups.join_all([*sure[:1], *alone], "ISBN")
        yield from ((first, other) for first, *rest in [groups.distinct(sharing)] for other in rest)


def _join_loose(groups: Groups[_Account], key: Callable[[_Account], object], cause: str) -> None:
    """Those without ISBN or record join each other, and the one such volume that has their key."""
    for sharing in groups.by(lambda each: filter(None, [key(each)])).values():
        found = groups.distinct(sharing)
        identified = [each for each in found if groups.any_with(each, attrgetter("is_identified"))]
        recorded = [group for group in identified if groups.members[group].record]
        loose = [group for group in found if group not in identified]
        known = recorded or identified
        _join_unless_in_dblp(groups, loose + known if len(known) == 1 else loose, cause)


def _join_unless_in_dblp(groups: Groups[_Account], found: list[int], cause: str) -> None:
    """A likeness does not join what dblp has as two volumes."""
    claims = (claim for group in found for each in groups.group(group) for claim in each.claims)
    if len(found) > 1 and len({claim.dblp for claim in claims} - {None}) < 2:
        groups.join_all(found, cause)


def _keys(listed: dict[int, list[_Account]]) -> Keys:
    """For each group that has parts: its smallest ISBN, else the key of its best title."""
    keys, taken = {}, set[str]()
    for group, members in sorted(listed.items(), key=lambda each: bool(each[1][0].record)):
        if parts := [each for each in members if not each.record]:
            isbns = [key for each in parts for key in each.volume.keys]
            key = min(isbns) if isbns else min(parts, key=attrgetter("is_vague")).volume.key
            keys[group] = VenueKey(free_key([key, f"{key}/{slug(parts[0].year or '')}"], taken))
    return Keys("rec", keys)


def _link(
    members: list[_Account], key: VenueKey, base: str, *, keep_iris: bool
) -> tuple[VolumeLink, str | None]:
    """The volume is its own record, else dblp's, else of our making; with the record's work."""
    claims = [claim for each in members for claim in each.claims]
    if records := [(claim.record, claim.key) for claim in claims if claim.record]:
        return min(records, key=lambda each: (each[0].term, each[1]))
    theirs, toc = only(claim.dblp for claim in claims), toc_term(base, key)
    if theirs and not keep_iris:
        return VolumeLink(theirs, only(claim.dblp_toc for claim in claims) or toc), None
    return VolumeLink(volume_term(base, key), toc, same_as=theirs), None
