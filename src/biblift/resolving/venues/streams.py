"""The streams of a block of accounts, with their keys, names and aliases."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter

from msgspec.structs import replace

from biblift.iris import stream_term
from biblift.merging.venues.tables import comparable_title
from biblift.model.rows import Alias
from biblift.model.venues import StreamLink, VenueKey
from biblift.resolving.venues.claims import StreamClaim
from biblift.resolving.venues.groups import Decided, Groups, Pair, Rulings, free_key, only
from biblift.resolving.venues.stream_accounts import Account, seniority
from biblift.resolving.venues.stream_rules import Found, join

_PLURALS = {
    "Journal": "journals",
    "Conference": "conferences",
    "Series": "series",
    "Repository": "repositories",
}


def block_keys(claim: StreamClaim, rulings: Rulings) -> list[str]:
    """Accounts that have none of these in common are never one stream."""
    stream = claim.stream
    account = Account([claim], stream, claim.rank)
    keys: list[str] = [*stream.keys]
    if account.is_conference:
        if len(account.subject.words) > 1:
            keys.append(f"conf/{account.subject.key}")
        if "@" in (stream.name or ""):
            keys.append(f"name {comparable_title(stream.name or '')}")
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
    if len(claims) == 1 and not (rulings or first.dblp or first.dblp_name):
        term, *others = (stream_term(base, key) for key in first.stream.keys)
        decided.aliases += [Alias(other, term) for other in others]
        return decided
    accounts = sorted(_accounts(claims), key=Account.order)
    groups = Groups(accounts)
    if rulings:
        groups.obey(rulings, _handles(accounts), decided.matched)
    parted, doubtful = join(groups)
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
        former = {stream.keys[0] for stream in alone}
        # Any of its ISSNs may have been the smallest that an earlier run knew.
        former.update(key for each in members for key in each.keys)
        terms = [stream_term(base, key) for key in former.difference(keys.values())]
        decided.aliases += [Alias(term, link.term) for term in terms]
    return decided


def _accounts(claims: list[StreamClaim]) -> Iterator[Account]:
    ranked = sorted(claims, key=lambda claim: (claim.key, claim.rank, -claim.stream.year))
    for _, group in groupby(ranked, attrgetter("key")):
        own = list(group)
        yield Account(own, own[0].stream, own[0].rank)


def _handles(accounts: list[Account]) -> list[list[str]]:
    """An IRI in a correction means the stream that has it without corrections."""
    groups = Groups(accounts)
    join(groups)
    keys = _keys(groups.listed())
    return [
        _group_handles([account], keys[groups.first(place)], keys)
        for place, account in enumerate(accounts)
    ]


def _group_handles(members: list[Account], key: str, keys: dict[int, VenueKey]) -> list[str]:
    others = {f"streams/{each}" for each in keys.values() if each != key}
    handles = [handle for each in members for handle in each.handles() if handle not in others]
    return [*handles, f"streams/{key}"]


def _reported(groups: Groups[Account], found: Found) -> Iterator[Pair]:
    """One pair for two groups, unless a later rule or the user has decided on them."""
    seen = set()
    for one, other, shared, differing in found:
        pair = frozenset(groups.distinct((one, other)))
        if groups.is_open(one, other) and pair not in seen:
            seen.add(pair)
            yield Pair(groups.members[one].side(), groups.members[other].side(), shared, differing)


def _keys(listed: dict[int, list[Account]]) -> dict[int, VenueKey]:
    """The smallest ISSN, else the key of the best account."""

    def candidates(members: list[Account]) -> list[str]:
        numbered = {key for each in members if each.stream.issns for key in each.keys}
        best = min(members, key=attrgetter("is_shortened"))
        fallback = min(each.key_of_namesake for each in _explaining(members, best))
        return [*(sorted(numbered) or best.stream.keys), fallback]

    def order(group: int) -> tuple[object, ...]:
        members = listed[group]
        choices = len({issn for each in members for issn in each.stream.issns})
        return choices, min(map(seniority, _explaining(members, members[0])))

    taken: set[str] = set()
    return {
        group: VenueKey(free_key(candidates(listed[group]), taken))
        for group in sorted(listed, key=order)
    }


def _explaining(members: list[Account], best: Account) -> list[Account]:
    """The members whose titles tell a conference from its namesakes."""
    key = best.stream.keys
    found = [m for m in members if m.is_conference and m.stream.keys == key and m.subject.explains]
    return found or [best]


def _link(
    members: list[Account], key: VenueKey, named: str | None, base: str, *, keep_iris: bool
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
        strays=tuple(sorted({key for each in members for key in each.strays})),
    )


def _is_poorly_titled(account: Account) -> tuple[bool, bool]:
    stream = account.stream
    is_bare = account.is_conference and stream.title in (stream.acronym, stream.name)
    return not stream.title, is_bare or account.is_shortened


def _explained(members: list[Account], causes: list[str], decided: Decided) -> tuple[str, ...]:
    titles = ", ".join(sorted({f'"{each.side()[1]}"' for each in members}))
    lines = [f"Joined {cause}: {titles}" for cause in dict.fromkeys(causes)]
    sides = {each.side() for each in members}
    return (*lines, *(pair.sentence() for pair in decided.doubtful if sides & {*pair[:2]}))
