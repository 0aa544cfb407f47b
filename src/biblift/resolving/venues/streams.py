"""Which accounts are of one stream, and what that stream is called."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, groupby
from operator import attrgetter

from msgspec.structs import replace

from biblift.iris import slug, stream_term
from biblift.merging.venues.conferences import key_of_acronym, side_of
from biblift.merging.venues.journals import title_proper
from biblift.merging.venues.tables import comparable
from biblift.model.rows import Alias
from biblift.model.venues import Stream, StreamLink, VenueKey
from biblift.resolving.venues.claims import StreamClaim
from biblift.resolving.venues.groups import Decided, Groups, Pair, Rulings, free_key, only
from biblift.resolving.venues.subjects import Subject, are_alike, are_related, subject_of

_PLURALS = {"Journal": "journals", "Conference": "conferences", "Series": "series"}
_PLURALS["Repository"] = "repositories"
_MOST_COMPARED = 300
"""Titles of one acronym or one dblp key. Any further ones are compared with the first so many."""
_LONGEST_SUFFIX = 80


@dataclass
class _Account:
    """The claims that no rule tells apart."""

    claims: list[StreamClaim]
    stream: Stream
    rank: int

    @property
    def is_conference(self) -> bool:
        return self.stream.kind == "Conference"

    @cached_property
    def subject(self) -> Subject:
        return subject_of(self.stream.title or "", self.stream.acronym)

    @cached_property
    def titles(self) -> list[str]:
        """Of a journal or series, as keys."""
        title = self.stream.title or ""
        return self._as_keys(title, title_proper(title))

    @cached_property
    def short_names(self) -> list[str]:
        return self._as_keys(self.stream.name, self.stream.short)

    def _as_keys(self, *texts: str | None) -> list[str]:
        kind = self.stream.kind
        found = map(comparable, filter(None, dict.fromkeys(texts)))
        return [f"{kind} {text}" for text in found if text]

    @property
    def is_shortened(self) -> bool:
        return not self.is_conference and "." in (self.stream.title or "")

    @property
    def is_described(self) -> bool:
        """Whether its title is more than an acronym."""
        return self.stream.title != self.stream.acronym

    @property
    def dblp_keys(self) -> list[str]:
        """A conference's own key counts, since dblp's is most often the acronym too."""
        given = self.stream.dblp_key
        if not self.is_conference:
            return [given] if given else []
        stated = [f"conf/{key_of_acronym(given.partition('/')[2])}"] if given else []
        return [*stated, self.stream.keys[0]]

    @property
    def key_of_namesake(self) -> str:
        words = "-".join(self.subject.words) if self.is_conference else self.stream.title or ""
        return f"{self.stream.keys[0]}-{slug(words)[:_LONGEST_SUFFIX].rstrip('-') or 'other'}"

    def handles(self) -> list[str]:
        """The ways in which a correction may name it, the most telling first."""
        stream = self.stream
        texts = (stream.title, (stream.title or "").rpartition(" (")[0], stream.name)
        paths = (self.key_of_namesake, *stream.keys)
        named = [comparable(text) for text in texts if text]
        return [*named, *stream.issns, *(f"streams/{path}" for path in paths)]

    def side(self) -> tuple[str, ...]:
        stream = self.stream
        title = stream.title or ""
        name = stream.issns[0] if stream.issns else title
        lines = [title or name, *(f"ISSN {issn}" for issn in stream.issns)]
        lines += [f"{stream.name}, {stream.year}"] if stream.year else []
        lines += [f"dblp: {stream.dblp_key}"] if stream.dblp_key else []
        return (name, *lines)

    def order(self) -> tuple[object, ...]:
        """The best account first: a main volume's, from the best source, of the latest year."""
        stream = self.stream
        unnamed = self.is_conference and not stream.acronym
        aside = self.is_conference and side_of(stream.name or "")[:1] == " "
        return not stream.title, unnamed, aside, self.rank, -stream.year, self.claims[0].key


def block_keys(claim: StreamClaim, rulings: Rulings) -> list[str]:
    """Accounts that have none of these in common are never one stream."""
    stream = claim.stream
    account = _Account([claim], stream, claim.rank)
    keys: list[str] = [*stream.keys]
    if account.is_conference:
        if len(account.subject.words) > 1:
            keys.append(f"conf/{account.subject.key}")
        if "@" in (stream.name or ""):
            keys.append(f"name {comparable(stream.name or '')}")
    elif stream.kind != "Repository":
        keys += account.titles + account.short_names
    if stream.dblp_key:
        keys += account.dblp_keys
    if rulings:
        keys += rulings.block_keys(account.handles())
    return list(dict.fromkeys(keys))


def decide_streams(
    claims: list[StreamClaim], rulings: Rulings, base: str, *, keep_iris: bool, explaining: bool
) -> Decided:
    """The streams of one block."""
    decided = Decided()
    first = claims[0]
    if len(claims) == 1 and not (rulings or first.stream.former or first.dblp or first.dblp_name):
        return decided
    accounts = sorted(_accounts(claims), key=_Account.order)
    groups = Groups(accounts)
    if rulings:
        groups.obey(rulings, _handles(accounts), decided.matched)
    parted, doubtful = _join(groups)
    for found, pairs in ((parted, decided.parted), (doubtful, decided.doubtful)):
        pairs += _reported(groups, found)

    listed, causes = groups.listed(), groups.causes_by_group()
    keys = _keys(listed)
    for group, members in listed.items():
        own = [f"{_PLURALS[members[0].stream.kind]} {cause}" for cause in causes.get(group, ())]
        decided.joins += own
        name = None
        if rulings:
            name = rulings.name(_group_handles(members, keys[group], keys), decided.matched)
        link = _link(members, keys[group], name, base, keep_iris=keep_iris)
        if explaining:
            link = replace(link, why=_explained(members, own, decided))
        decided.links += [(each.claims[0].key, link) for each in members]
        alone = [claim.stream for each in members for claim in each.claims]
        former = {key for stream in alone for key in (stream.keys[0], *stream.former)}
        terms = [stream_term(base, key) for key in former.difference(keys.values())]
        decided.aliases += [Alias(term, link.term) for term in terms]
    return decided


def _accounts(claims: list[StreamClaim]) -> Iterator[_Account]:
    ranked = sorted(claims, key=lambda claim: (claim.key, claim.rank, -claim.stream.year))
    for _, group in groupby(ranked, attrgetter("key")):
        own = list(group)
        yield _Account(own, own[0].stream, own[0].rank)


def _handles(accounts: list[_Account]) -> list[list[str]]:
    """An IRI in a correction means the stream that has it without corrections."""
    groups = Groups(accounts)
    _join(groups)
    keys = _keys(groups.listed())
    return [
        _group_handles([account], keys[groups.first(place)], keys)
        for place, account in enumerate(accounts)
    ]


def _group_handles(members: list[_Account], key: str, keys: dict[int, VenueKey]) -> list[str]:
    others = {f"streams/{each}" for each in keys.values() if each != key}
    handles = [handle for each in members for handle in each.handles() if handle not in others]
    return [*handles, f"streams/{key}"]


_Found = list[tuple[int, int, str, str]]
"""Two members, what they share, and what differs."""


def _join(groups: Groups[_Account]) -> tuple[_Found, _Found]:
    """Apply the rules, and give the pairs that they part and those that they leave open."""
    groups.join_by(lambda each: () if each.is_conference else each.stream.keys[:1], None)
    groups.join_by(lambda each: () if each.is_conference else each.stream.keys, "by ISSN")
    parted = _join_by_acronym(groups)
    doubtful = _join_by_title(groups) + _join_by_subject(groups) + _join_by_dblp_key(groups)
    return parted, parted + doubtful


def _join_by_acronym(groups: Groups[_Account]) -> _Found:
    """Conferences of one key are one, unless their titles share no subject."""
    members, parted = groups.members, []
    for sharing in groups.by(lambda each: each.stream.keys if each.is_conference else ()).values():
        by_subject: dict[object, list[int]] = {}
        by_dblp_key: dict[str, list[int]] = {}
        for place in sharing:
            each = members[place]
            if each.stream.acronym and each.subject.explains:
                by_subject.setdefault((each.subject.words, each.subject.signs), []).append(place)
            if each.stream.dblp_key:
                by_dblp_key.setdefault(each.stream.dblp_key, []).append(place)
        for same in (*by_subject.values(), *by_dblp_key.values()):
            groups.join_all(same, None)
        titled = [same[0] for same in by_subject.values()]
        for number, one in enumerate(titled):
            for other in titled[: min(number, _MOST_COMPARED)]:
                if are_related(members[one].subject, members[other].subject):
                    groups.join(one, other, None)
        heads = {groups.first(place): place for place in reversed(titled)}
        main, *others = sorted(heads.values(), key=lambda place: _seniority(members[place])) or [-1]
        # An acronym that comes alone is taken for the conference that has the plain key.
        alone = [place for place in sharing if groups.first(place) not in heads]
        groups.join_all([main, *alone] if heads else alone, None)
        parted += [(main, other, "the acronym", "the subject") for other in others]
    groups.join_by(_hosted_name, "by their name")
    return parted


def _hosted_name(account: _Account) -> list[str]:
    name = account.stream.name or ""
    return [name.lower()] if account.is_conference and "@" in name else []


def _has_issn(groups: Groups[_Account], member: int) -> bool:
    return groups.any_with(member, attrgetter("stream.issns"))


def _join_by_title(groups: Groups[_Account]) -> _Found:
    """A journal without an ISSN is the one journal that has its title, else its short name."""
    members, doubtful = groups.members, []
    titles = groups.by(lambda each: () if each.is_conference else each.titles)
    names = groups.by(lambda each: () if each.is_conference else each.short_names)
    loose = [n for n, each in enumerate(members) if not (each.is_conference or each.stream.issns)]
    # Full titles go first, so that a short name finds all their spellings in one group.
    for place in sorted(loose, key=lambda place: members[place].is_shortened):
        own = members[place]
        spelled = own.titles + (own.short_names if own.is_shortened else [])
        for index, keys, cause in ((titles, own.titles, "title"), (names, spelled, "short name")):
            if _has_issn(groups, place):
                break
            sharing = groups.distinct(other for key in keys for other in index.get(key, ()))
            others = [other for other in sharing if groups.is_open(place, other)]
            found = [other for other in others if _has_issn(groups, other)]
            if len(found or others) == 1 or (not found and index is titles):
                groups.join_all([place, *(found or others)], f"by {cause}")
            elif others:
                doubtful += [(place, each, f"the {cause}", "") for each in found or others]
                break
    for sharing in titles.values():
        first, *others = groups.distinct(n for n in sharing if members[n].stream.issns) or [0]
        doubtful += [(first, other, "the title", "the ISSN") for other in others]
    return doubtful


def _join_by_subject(groups: Groups[_Account]) -> _Found:
    """A conference without an acronym is the one conference that has its title."""
    members, doubtful = groups.members, []

    def titles(each: _Account) -> list[str]:
        return [each.subject.key] if each.is_conference and len(each.subject.words) > 1 else []

    def may_be_one(one: int, other: int) -> bool:
        ours, theirs = members[one].subject.sponsors, members[other].subject.sponsors
        return groups.is_open(one, other) and (not ours or not theirs or bool(ours & theirs))

    for sharing in groups.by(titles).values():
        named = [place for place in sharing if members[place].stream.acronym]
        unnamed = [place for place in sharing if not members[groups.first(place)].stream.acronym]
        found = groups.distinct(n for n in named if all(may_be_one(n, each) for each in unnamed))
        if unnamed and len(found) == 1:
            groups.join(unnamed[0], found[0], "by title")
        elif unnamed:
            doubtful += [(unnamed[0], each, "the title", "") for each in found]
        distinct = {groups.first(place): place for place in reversed(named[:_MOST_COMPARED])}
        for one, other in combinations(sorted(distinct.values()), 2):
            if may_be_one(one, other):
                doubtful.append((one, other, "the title", "the acronym"))
    return doubtful


def _join_by_dblp_key(groups: Groups[_Account]) -> _Found:
    """dblp files workshops under their host, and sources err, so the titles must be alike too."""
    members, doubtful = groups.members, []
    for sharing in groups.by(attrgetter("dblp_keys")).values():
        for one, other in combinations(sharing[:_MOST_COMPARED], 2):
            left, right = members[one], members[other]
            if not _are_filed_together(left, right) or not groups.is_open(one, other):
                continue
            if left.stream.kind != right.stream.kind or _hosted_name(left) != _hosted_name(right):
                continue
            if _has_issn(groups, one) and _has_issn(groups, other):
                doubtful.append((one, other, "dblp's key", "the ISSN"))
            elif left.subject.is_workshop != right.subject.is_workshop:
                continue
            elif (
                left.is_described
                and right.is_described
                and are_alike(left.subject.words, right.subject.words)
            ):
                groups.join(one, other, "by dblp's key")
            elif not left.is_conference and left.subject.words[:1] == right.subject.words[:1]:
                doubtful.append((one, other, "dblp's key", "the title"))
    return doubtful


def _are_filed_together(one: _Account, other: _Account) -> bool:
    """A conference without an acronym may have another's acronym as its key in dblp."""
    filed = [each for each in (one, other) if each.stream.dblp_key]
    if len(filed) == 2 and one.stream.dblp_key == other.stream.dblp_key:
        return True
    return any(
        not each.stream.acronym and each.dblp_keys[0] != each.stream.keys[0] for each in filed
    )


def _reported(groups: Groups[_Account], found: _Found) -> Iterator[Pair]:
    """One pair for two groups, unless a later rule or the user has decided on them."""
    seen = set()
    for one, other, shared, differing in found:
        pair = frozenset(groups.distinct((one, other)))
        if groups.is_open(one, other) and pair not in seen:
            seen.add(pair)
            yield Pair(groups.members[one].side(), groups.members[other].side(), shared, differing)


def _seniority(account: _Account) -> tuple[object, ...]:
    """Of the groups that share a key, the one that its IRI has always described keeps it."""
    stream = account.stream
    has_moved = any(key.startswith("conf/") for key in stream.former)
    return has_moved, account.rank, -stream.year, stream.title or ""


def _keys(listed: dict[int, list[_Account]]) -> dict[int, VenueKey]:
    """The smallest ISSN, else the key of the best account."""

    def candidates(members: list[_Account]) -> list[str]:
        numbered = {key for each in members if each.stream.issns for key in each.stream.keys}
        best = min(members, key=attrgetter("is_shortened"))
        fallback = min(each.key_of_namesake for each in _explaining(members, best))
        return [*(sorted(numbered) or best.stream.keys), fallback]

    def order(group: int) -> tuple[object, ...]:
        members = listed[group]
        choices = len({issn for each in members for issn in each.stream.issns})
        return choices, min(map(_seniority, _explaining(members, members[0])))

    taken: set[str] = set()
    return {
        group: VenueKey(free_key(candidates(listed[group]), taken))
        for group in sorted(listed, key=order)
    }


def _explaining(members: list[_Account], best: _Account) -> list[_Account]:
    """The members whose titles tell a conference from its namesakes."""
    key = best.stream.keys
    found = [m for m in members if m.is_conference and m.stream.keys == key and m.subject.explains]
    return found or [best]


def _link(
    members: list[_Account], key: VenueKey, named: str | None, base: str, *, keep_iris: bool
) -> StreamLink:
    """The stream is dblp's if all its works in dblp agree on one."""
    claims = [claim for each in members for claim in each.claims]
    terms = {claim.dblp for claim in claims if claim.dblp}
    theirs, best = only(terms), members[0]
    if best.is_conference:
        spelled = next((each for each in members if not each.stream.settled), best).stream
        name = spelled.acronym or (best.stream.name if best.stream.acronym else None)
    else:
        name = best.stream.name

    title = min(members, key=_is_poorly_titled).stream.title
    adopted = None if keep_iris else theirs
    return StreamLink(
        adopted or stream_term(base, key),
        key,
        only(claim.dblp_name for claim in claims) if len(terms) < 2 and not named else None,
        named or name,
        named or title,
        adopted and only(claim.dblp_kind for claim in claims),
        theirs if keep_iris else None,
        is_corrected=named is not None,
    )


def _is_poorly_titled(account: _Account) -> tuple[bool, bool]:
    stream = account.stream
    is_bare = account.is_conference and stream.title in (stream.acronym, stream.name)
    return not stream.title, is_bare or account.is_shortened


def _explained(members: list[_Account], causes: list[str], decided: Decided) -> tuple[str, ...]:
    titles = ", ".join(sorted({f'"{each.side()[1]}"' for each in members}))
    lines = [f"Joined {cause}: {titles}" for cause in dict.fromkeys(causes)]
    sides = {each.side() for each in members}
    return (*lines, *(pair.sentence() for pair in decided.doubtful if sides & {*pair[:2]}))
