"""A work's list of creators: tidied, then enriched from the lists of other sources."""

from collections.abc import Iterable
from itertools import combinations

from msgspec.structs import replace

from biblift.merging.model import Creator, Note
from biblift.merging.names import compatible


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

    doubtful = {identifier for identifier, held in holders.items() if not one_person(held)}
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


def one_person(held: list[Creator]) -> bool:
    """Whether the names can all be one person's."""
    # Each with each: "Y. Li" agrees with both "Yi Li" and "Yu Li".
    names = dict.fromkeys(creator.name for creator in held)
    return all(compatible(*pair) for pair in combinations(names, 2))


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
    own: tuple[tuple[str, str | None], ...], other: tuple[tuple[str, str | None], ...]
) -> tuple[tuple[str, str | None], ...]:
    """Own affiliations and the identified ones that they lack: "our papers" needs ROR ids."""
    if not own:
        return other
    known = {ror for _, ror in own}
    added = {name: ror for name, ror in other if ror and ror not in known}
    return (*(each for each in own if each[1] or each[0] not in added), *added.items())
