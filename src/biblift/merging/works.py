"""The records of one work become one set of facts."""

from collections.abc import Iterator
from typing import Any

from biblift.merging.creators import enrich, tidy, with_owners
from biblift.merging.policy import CREATORS, Policy
from biblift.merging.versions import LONGEST_SHOWN, MOST_SHOWN, newest, shown
from biblift.model.people import Creator
from biblift.model.rows import WorkKey
from biblift.model.works import Conflict, Facts, Note, Version, Work
from biblift.ontology import ARTICLE, INFORMAL, PARTS, WHOLES
from biblift.rdf.terms import Description
from biblift.spelling import comparable

NOTICE = "lift:notice"

_CUT = "lift:creatorsCut"
_CITES = "lift:cites"
_OF_PUBLICATION = frozenset(
    {"rdf:type", "lift:container", "lift:volume", "dblp:pagination", "dblp:yearOfPublication"}
)


def preferred(versions: list[Version], policy: Policy) -> list[Version]:
    """The newest version of each of a work's records, that of the preferred source first."""
    if len(versions) == 1:
        return versions
    # Within a source, the record that gives the work its key speaks before those that joined it.
    return policy.ordered(sorted(newest(versions), key=lambda each: each.alone is not None))


def joined(version: Version, key: WorkKey) -> Version:
    """A version as one of another work's. A DOI of its own becomes a further identifier."""
    version.alone, version.key = version.key, key
    if doi := version.facts.pop("lift:doi", None):
        version.facts.setdefault("lift:identifier", []).append(f"doi:{doi.upper()}")
    return version


def merge(versions: list[Version], policy: Policy) -> Work:
    """One work from its `preferred` versions."""
    notes: list[Note] = []
    for version in versions:
        notes += version.notes
        if len(version.creators) > 1:
            version.creators = tidy(version.creators, notes)
    first = versions[0]
    work = Work(
        first.key,
        [first.record],
        first.origins,
        first.facts,
        first.creators,
        first.edited,
        notes,
        nodes=first.nodes,
        skipped=first.skipped,
        references=first.references,
    )
    if len(versions) > 1:
        _add_other_records(work, versions, policy)
    if NOTICE in work.facts:
        _follow_notices(work, versions)
    if "lift:owner" in work.facts:
        work.creators = with_owners(work.creators, versions, notes, cut=_CUT in work.facts)
    return work


def _notices(version: Version) -> Iterator[tuple[str, str, str]]:
    """Each one's verdict, date and DOI."""
    for notice in version.facts.get(NOTICE, ()):
        verdict, _, rest = notice.partition(" ")
        date, _, doi = rest.partition(" ")
        yield verdict, date, doi


def notices_on_others(version: Version) -> Iterator[tuple[str, str]]:
    """The DOI of each other work that a record retracts or reinstates, with the notice."""
    return ((each[2], " ".join(each)) for each in _notices(version) if each[2] != version.key)


def _follow_notices(work: Work, versions: list[Version]) -> None:
    """A reinstatement overrules every source, unless a retraction is known to be later."""
    dates: dict[str, list[str]] = {}
    for version in versions:
        for verdict, date, doi in _notices(version):
            if doi == (version.alone or version.key):
                dates.setdefault(verdict, []).append(date)
    # As texts, the "undated" of a reinstatement sorts after every date.
    retracted = max((x for x in dates.get("retracted", ()) if x[:1].isdigit()), default="")
    if "reinstated" in dates and max(dates["reinstated"]) >= retracted:
        work.facts.pop("lift:retracted", None)
    elif "retracted" in dates:
        work.facts["lift:retracted"] = "true"


def _add_other_records(work: Work, versions: list[Version], policy: Policy) -> None:
    work.records = [version.record for version in versions]
    work.origins = [origin for version in versions for origin in version.origins]
    keys = dict.fromkeys(name for version in versions for name in version.facts)
    work.facts = {name: value for name in keys if (value := _merged(name, versions, policy))}
    lister, *others = creator_lists(versions, policy)
    if _CUT not in lister.facts:
        work.facts.pop(_CUT, None)
    work.creators = enrich(lister.creators, (other.creators for other in others), work.notes)
    work.edited = lister.edited
    work.nodes = _nodes(work.facts, versions)
    if _CITES in work.facts:
        work.spare_cites = _spare_cites(winners(_CITES, versions, policy))
    work.references = max((each.references for each in versions), key=len)
    work.former_keys = tuple(sorted({each.alone for each in versions if each.alone}))
    work.conflicts = tuple(_conflicts(versions, policy))
    work.unlisted = tuple(
        Creator(each.name, each.orcid, each.ids)
        for version in versions
        for each in version.creators
        if each.orcid and each.ids
    )


def _spare_cites(versions: list[Version]) -> tuple[str, ...]:
    """The references outside the longest list. Lists with DOIs can be compared, and are one."""
    lists: dict[str, set[str]] = {"": set()}
    for version in versions:
        cited = version.facts[_CITES]
        has_dois = any(each.startswith("10.") for each in cited)
        lists.setdefault("" if has_dois else version.source, set()).update(cited)
    return tuple(sorted(set().union(*lists.values()) - max(lists.values(), key=len)))


def winners(key: str, versions: list[Version], policy: Policy) -> list[Version]:
    """The versions whose values of one property the work takes."""
    having = _stating(key, versions, policy)
    if key in policy.union:
        return having
    if basis := policy.depends.get(key):
        stated = [each.facts[basis] for each in _stating(basis, versions, policy)]
        having = [each for each in having if each.facts.get(basis) in (None, *stated[:1])]
    return having[:1]


def _stating(key: str, versions: list[Version], policy: Policy) -> list[Version]:
    """The versions that have a property, the preferred first."""
    having = [each for each in policy.ordered(versions, key) if key in each.facts]
    if len(having) > 1 and key in _OF_PUBLICATION and any(map(_is_informal, having)):
        having.sort(key=lambda each: _is_outdated(each, versions))
    return having


def _is_informal(version: Version) -> bool:
    return INFORMAL in version.facts.get("rdf:type", ())


def _is_outdated(version: Version, versions: list[Version]) -> bool:
    """Whether it describes a preprint of what another record knows as published.

    A repository's DOI is the preprint's own, though a reference manager may call it an article.
    """
    is_deposit = "lift:doi" in version.facts and "lift:repository" in version.facts
    return _is_informal(version) and not is_deposit and any(map(_is_published, versions))


def _is_published(version: Version) -> bool:
    return any(kind in (ARTICLE, *PARTS, *WHOLES) for kind in version.facts.get("rdf:type", ()))


def creator_lists(versions: list[Version], policy: Policy) -> list[Version]:
    """The versions, first the one whose list is taken whole: a full list beats a cut one."""
    return sorted(
        policy.ordered(versions, CREATORS),
        key=lambda version: (not version.creators, _CUT in version.facts),
    )


def _merged(key: str, versions: list[Version], policy: Policy) -> Any:
    values = [version.facts[key] for version in winners(key, versions, policy)]
    if len(values) > 1 and isinstance(values[0], list):
        return list(dict.fromkeys(value for each in values for value in each))
    return values[0] if values else None


def _nodes(facts: Facts, versions: list[Version]) -> Description | None:
    """The further nodes that the winning values lead to, each from the preferred source."""
    offered: Description = {}
    for version in reversed(versions):
        offered |= version.nodes or {}
    reached: Description = {}
    pending = [facts] if offered else []
    while pending:
        for terms in pending.pop().values():
            for term in terms if isinstance(terms, list) else ():
                if term in offered and term not in reached:
                    reached[term] = offered[term]
                    pending.append(offered[term])
    return reached or None


def _conflicts(versions: list[Version], policy: Policy) -> Iterator[Conflict]:
    """What the records of a work disagree on, and what each of them says, the winner first."""
    for key, name in policy.compare.items():
        having = [each for each in policy.ordered(versions, key) if key in each.facts]
        if len(having) > 1 and any(each.facts[key] != having[0].facts[key] for each in having):
            said = [(each, shown(key, each.facts[key])) for each in having]
            yield from _conflict(name, said, next(iter(winners(key, versions, policy)), None))
    lists = creator_lists(versions, policy)
    whole = [each for each in lists if each.creators and _CUT not in each.facts]
    yield from _conflict("number of creators", [(x, str(len(x.creators))) for x in whole], lists[0])


def _conflict(
    name: str, said: list[tuple[Version, str]], winner: Version | None
) -> Iterator[Conflict]:
    if len({comparable(value) for _, value in said}) < 2:
        return
    used = next((comparable(value) for version, value in said if version is winner), None)
    parts = []
    for version, value in sorted(said, key=lambda each: each[0] is not winner)[:MOST_SHOWN]:
        fate = "used" if version is winner else "same" if comparable(value) == used else "lost"
        parts.append(f"{fate}: {value[:LONGEST_SHOWN]} ({version.source}, {version.origins[0]})")
    detail = "; ".join(f"{version.source}: {value}" for version, value in said)
    yield Conflict(name, detail[:1000], "\n".join(parts))
