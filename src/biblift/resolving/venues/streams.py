"""The streams of a block of accounts, with their keys, names and aliases."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby
from operator import attrgetter

from biblift.iris import stream_term
from biblift.merging.venues.tables import comparable_title
from biblift.model.rows import Alias, Basis, Holder
from biblift.model.venues import StreamLink, VenueKey
from biblift.resolving.venues.claims import StreamClaim
from biblift.resolving.venues.groups import Answers, Groups, Keys, Outcome, free_key, only, settle
from biblift.resolving.venues.stream_accounts import Account, seniority
from biblift.resolving.venues.stream_rules import join
from biblift.resolving.venues.subjects import are_related, subject_of
from biblift.tables.lookup import Lookup


def block_keys(claim: StreamClaim, answers: Answers) -> list[str]:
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
    if answers:
        keys += answers.block_keys(account.handles())
    return list(dict.fromkeys(keys))


def decide_streams(
    claims: list[StreamClaim], answers: Answers, held: Lookup[str], base: str, *, keep_iris: bool
) -> Outcome:
    """The streams of one block. `held` has the titles that conferences' terms were given to."""
    first = claims[0]
    is_alone = len(claims) == 1 and not (answers or first.dblp or first.dblp_name)
    if is_alone and first.stream.kind != "Conference":
        term, *others = (stream_term(base, key) for key in first.stream.keys)
        return Outcome([], [Alias(other, term) for other in others])
    groups = Groups(sorted(_accounts(claims), key=Account.order))
    doubts = [] if is_alone else join(groups)
    groups, keys, outcome = settle(groups, doubts, answers, partial(_keys, held=held, base=base))

    for group, members in groups.listed().items():
        key = keys.of[group]
        name = answers.name(keys.handles(group, members)) if answers else None
        link = _link(members, key, name, base, keep_iris=keep_iris)
        if not is_alone or key != first.stream.keys[0]:
            outcome.links += [(each.claims[0].key, link) for each in members]
        if titled := [each for each in members if _tells(each, key)]:
            outcome.rows.append(Holder(stream_term(base, key), titled[0].stream.title or ""))
        # Any of its ISSNs may have been the smallest that an earlier run knew.
        former = {own for each in members for own in each.keys}.difference(keys.of.values())
        basis = Basis.CORRECTION if groups.is_corrected(group) else Basis.DECISION
        outcome.rows += [
            Alias(stream_term(base, own), link.term, basis)
            for own in former
            if not _is_anothers(own, members, held, base)
        ]
    return outcome


def _accounts(claims: list[StreamClaim]) -> Iterator[Account]:
    ranked = sorted(claims, key=lambda claim: (claim.key, claim.rank, -claim.stream.year))
    for _, group in groupby(ranked, attrgetter("key")):
        own = list(group)
        yield Account(own, own[0].stream, own[0].rank)


def _keys(listed: dict[int, list[Account]], held: Lookup[str], base: str) -> Keys:
    """The smallest ISSN, else the key of the best account."""

    def candidates(members: list[Account]) -> list[str]:
        numbered = {key for each in members if each.stream.issns for key in each.keys}
        best = min(members, key=attrgetter("is_shortened"))
        fallback = min(each.key_of_namesake for each in _explaining(members, best))
        plain = [key for key in best.stream.keys if not _is_anothers(key, members, held, base)]
        return [*(sorted(numbered) or plain), fallback]

    def order(group: int) -> tuple[object, ...]:
        members = listed[group]
        choices = len({issn for each in members for issn in each.stream.issns})
        return choices, min(map(seniority, _explaining(members, members[0])))

    taken: set[str] = set()
    groups = sorted(listed, key=order)
    return Keys("streams", {x: VenueKey(free_key(candidates(listed[x]), taken)) for x in groups})


def _explaining(members: list[Account], best: Account) -> list[Account]:
    """The members whose titles tell a conference from its namesakes."""
    return [each for each in members if _tells(each, best.stream.keys[0])] or [best]


def _tells(account: Account, key: str) -> bool:
    """Whether its title says which conference has the key."""
    return account.is_conference and account.stream.keys[0] == key and account.subject.explains


def _is_anothers(key: VenueKey, members: list[Account], held: Lookup[str], base: str) -> bool:
    """Whether a namesake was published under the key first."""
    titled = [each for each in members if _tells(each, key)]
    if not titled or not (title := held.get(stream_term(base, key))):
        return False
    return not any(are_related(x.subject, subject_of(title, x.stream.acronym)) for x in titled)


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
