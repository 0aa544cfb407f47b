"""The rules by which accounts are of one stream."""

from itertools import combinations
from operator import attrgetter

from biblift.resolving.venues.groups import Doubt, Groups
from biblift.resolving.venues.stream_accounts import Account, seniority
from biblift.resolving.venues.subjects import are_alike, are_related, share_a_word

_MOST_COMPARED = 300
"""Titles of one acronym or one dblp key. Any further ones are compared with the first so many."""


def join(groups: Groups[Account]) -> list[Doubt]:
    """Apply the rules, and give the pairs that they leave open."""
    doubts = _join_by_issn(groups) + _join_by_acronym(groups)
    return doubts + _join_by_title(groups) + _join_by_subject(groups) + _join_by_dblp_key(groups)


def _join_by_issn(groups: Groups[Account]) -> list[Doubt]:
    """A record that gives the ISSNs of two unrelated journals is of the one that has its title."""
    members, parted = groups.members, []
    owners = groups.by(lambda each: each.stream.keys if _has_one_issn(each) else ())
    for place, each in enumerate(members):
        owned = [key for key in each.stream.keys if key in owners] if each.stream.title else []
        strays = [
            key
            for key in (owned if len(owned) > 1 else ())
            if not any(share_a_word(each.subject, members[n].subject) for n in owners[key])
        ]
        if len(strays) < len(owned):
            each.strays = tuple(strays)
            parted += [Doubt(place, owners[key][0], "ISSN", "the title") for key in strays]
    groups.join_by(lambda each: () if each.is_conference else each.keys[:1])
    groups.join_by(lambda each: () if each.is_conference else each.keys, "ISSN")
    return parted


def _has_one_issn(account: Account) -> bool:
    return len(account.stream.issns) == 1 and bool(account.stream.title)


def _join_by_acronym(groups: Groups[Account]) -> list[Doubt]:
    """Conferences of one key are one, unless their titles share no subject."""
    members, parted = groups.members, []
    for sharing in groups.by(lambda each: each.stream.keys if each.is_conference else ()).values():
        by_subject: dict[object, list[int]] = {}
        by_dblp_key: dict[str, list[int]] = {}
        by_title: dict[str | None, list[int]] = {}
        for place in sharing:
            each = members[place]
            if each.stream.acronym and each.subject.explains:
                by_subject.setdefault((each.subject.words, each.subject.signs), []).append(place)
            if each.stream.dblp_key:
                by_dblp_key.setdefault(each.stream.dblp_key, []).append(place)
            by_title.setdefault(each.stream.title, []).append(place)
        for same in (*by_title.values(), *by_subject.values(), *by_dblp_key.values()):
            groups.join_all(same)
        titled = [same[0] for same in by_subject.values()]
        for number, one in enumerate(titled):
            for other in titled[: min(number, _MOST_COMPARED)]:
                if are_related(members[one].subject, members[other].subject):
                    groups.join(one, other, "acronym")
        heads = {groups.first(place): place for place in reversed(titled)}
        main, *others = sorted(heads.values(), key=lambda place: seniority(members[place])) or [-1]
        # An acronym that comes alone is taken for the conference that has the plain key.
        alone = [place for place in sharing if groups.first(place) not in heads]
        groups.join_all([main, *alone] if heads else alone, "acronym")
        parted += [Doubt(main, other, "acronym", "the subject") for other in others]
    groups.join_by(_hosted_name, "name")
    return parted


def _hosted_name(account: Account) -> list[str]:
    name = account.stream.name or ""
    return [name.lower()] if account.is_conference and "@" in name else []


def _has_issn(groups: Groups[Account], member: int) -> bool:
    return groups.any_with(member, attrgetter("stream.issns"))


def _join_by_title(groups: Groups[Account]) -> list[Doubt]:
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
            others = [other for other in sharing if groups.are_apart(place, other)]
            found = [other for other in others if _has_issn(groups, other)]
            if len(found or others) == 1 or (not found and index is titles):
                groups.join_all([place, *(found or others)], cause)
            elif others:
                doubtful += [Doubt(place, each, cause) for each in found or others]
                break
    for sharing in titles.values():
        first, *others = groups.distinct(n for n in sharing if members[n].stream.issns) or [0]
        doubtful += [Doubt(first, other, "title", "the ISSN") for other in others]
    return doubtful


def _join_by_subject(groups: Groups[Account]) -> list[Doubt]:
    """A conference without an acronym is the one conference that has its title."""
    members, doubtful = groups.members, []

    def titles(each: Account) -> list[str]:
        return [each.subject.key] if each.is_conference and len(each.subject.words) > 1 else []

    def may_be_one(one: int, other: int) -> bool:
        ours, theirs = members[one].subject.sponsors, members[other].subject.sponsors
        return groups.are_apart(one, other) and (not ours or not theirs or bool(ours & theirs))

    for sharing in groups.by(titles).values():
        named = [place for place in sharing if members[place].stream.acronym]
        unnamed = [place for place in sharing if not members[groups.first(place)].stream.acronym]
        found = groups.distinct(n for n in named if all(may_be_one(n, each) for each in unnamed))
        if unnamed and len(found) == 1:
            groups.join(unnamed[0], found[0], "title")
        elif unnamed:
            doubtful += [Doubt(unnamed[0], each, "title") for each in found]
        distinct = {groups.first(place): place for place in reversed(named[:_MOST_COMPARED])}
        for one, other in combinations(sorted(distinct.values()), 2):
            if may_be_one(one, other):
                doubtful.append(Doubt(one, other, "title", "the acronym"))
    return doubtful


def _join_by_dblp_key(groups: Groups[Account]) -> list[Doubt]:
    """dblp files workshops under their host, and sources err, so the titles must be alike too."""
    members, doubtful = groups.members, []
    for sharing in groups.by(attrgetter("dblp_keys")).values():
        for one, other in combinations(sharing[:_MOST_COMPARED], 2):
            left, right = members[one], members[other]
            if not _are_filed_together(left, right) or not groups.are_apart(one, other):
                continue
            if left.stream.kind != right.stream.kind or _hosted_name(left) != _hosted_name(right):
                continue
            if _has_issn(groups, one) and _has_issn(groups, other):
                doubtful.append(Doubt(one, other, "dblp key", "the ISSN"))
            elif left.subject.is_workshop != right.subject.is_workshop:
                continue
            elif (
                left.is_described
                and right.is_described
                and are_alike(left.subject.words, right.subject.words)
            ):
                groups.join(one, other, "dblp key")
            elif not left.is_conference and left.subject.words[:1] == right.subject.words[:1]:
                doubtful.append(Doubt(one, other, "dblp key", "the title"))
    return doubtful


def _are_filed_together(one: Account, other: Account) -> bool:
    """A conference without an acronym may have another's acronym as its key in dblp."""
    filed = [each for each in (one, other) if each.stream.dblp_key]
    if len(filed) == 2 and one.stream.dblp_key == other.stream.dblp_key:
        return True
    return any(
        not each.stream.acronym and each.dblp_keys[0] != each.stream.keys[0] for each in filed
    )
