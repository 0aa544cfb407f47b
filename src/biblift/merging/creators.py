"""A work's list of creators: tidied, then enriched from the lists of other sources."""

from collections.abc import Iterable

from msgspec.structs import replace

from biblift.model.institutions import Affiliation
from biblift.model.people import Creator
from biblift.model.works import Note
from biblift.spelling import compatible, one_person


def tidy(creators: list[Creator], notes: list[Note]) -> list[Creator]:
    """Fold repeats of one ORCID, and take an id away where it stands for different names."""
    holders: dict[str, list[Creator]] = {}
    repeated = False
    for creator in creators:
        if creator.orcid or creator.ids:
            for identifier in _identifiers(creator):
                repeated = repeated or identifier in holders
                holders.setdefault(identifier, []).append(creator)
    if not repeated:
        return creators

    doubtful = {
        identifier
        for identifier, held in holders.items()
        if not one_person(each.name for each in held)
    }
    notes += [
        ("one id stands for two names, so it identifies neither", i) for i in sorted(doubtful)
    ]
    tidied: list[Creator] = []
    by_orcid: dict[str, Creator] = {}
    for creator in creators:
        creator = replace(
            creator,
            orcid=None if creator.orcid in doubtful else creator.orcid,
            ids=tuple(each for each in creator.ids if each not in doubtful),
        )
        first = by_orcid.setdefault(creator.orcid, creator) if creator.orcid else creator
        if first is creator:
            tidied.append(creator)
        else:
            first.ids = tuple(dict.fromkeys(first.ids + creator.ids))
            first.affiliations = tuple(dict.fromkeys(first.affiliations + creator.affiliations))
            notes.append(("a creator who is listed twice signs once", creator.name))
    return tidied


def _identifiers(creator: Creator) -> tuple[str, ...]:
    return (creator.orcid, *creator.ids) if creator.orcid else creator.ids


def enrich(
    creators: list[Creator], others: Iterable[list[Creator]], notes: list[Note]
) -> list[Creator]:
    """Add the ids and affiliations of other lists, where position and name agree."""
    enriched = [replace(creator) for creator in creators]
    for other in others:
        taken = {identifier for creator in enriched for identifier in _identifiers(creator)}
        for creator, twin in zip(enriched, other, strict=False):
            if not compatible(creator.name, twin.name):
                continue
            creator.affiliations = _better(creator.affiliations, twin.affiliations)
            if creator.group:
                continue
            if creator.orcid and twin.orcid and creator.orcid != twin.orcid:
                notes.append(("the sources give a creator different ORCIDs", creator.name))
                continue
            if twin.orcid and not creator.orcid:
                if twin.orcid in taken:
                    continue
                creator.orcid = twin.orcid
            creator.ids += tuple(each for each in twin.ids if each not in taken)
    return enriched


def _better(
    own: tuple[Affiliation, ...], other: tuple[Affiliation, ...]
) -> tuple[Affiliation, ...]:
    """Own affiliations and the identified ones that they lack: "our papers" needs ROR ids."""
    if not own:
        return other
    known = {each.ror for each in own}
    added = {each.name: each for each in other if each.ror and each.ror not in known}
    return (*(each for each in own if each.ror or each.name not in added), *added.values())
