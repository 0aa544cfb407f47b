"""A work's list of creators: tidied, then enriched from the lists of other sources."""

from collections.abc import Iterable

from msgspec.structs import replace

from biblift.model.institutions import Affiliation
from biblift.model.people import Creator
from biblift.model.works import Note, Version
from biblift.rdf.terms import Node, text_of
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
            if twin.statements:
                creator.statements = _with_statements(creator, twin.statements)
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


def _with_statements(creator: Creator, offered: Node) -> Node | None:
    """A creator's statements and those that it lacks. A family name must fit its own name."""
    fitting = {
        key: terms
        for key, terms in offered.items()
        if key != "schema:familyName" or f" {text_of(terms[0])} " in f" {creator.name} "
    }
    return fitting | (creator.statements or {}) or None


def with_owners(
    creators: list[Creator], versions: list[Version], notes: list[Note], *, cut: bool
) -> list[Creator]:
    """Give those who have the work on their own lists their places among its creators.

    An owner is the one creator whose name fits. A list that is `cut` gains one that it lacks.
    """
    names: dict[str, set[str]] = {}
    for facts in (each.facts for each in versions if "lift:owner" in each.facts):
        known = names.setdefault(facts["lift:owner"], set())
        known.update(filter(None, [facts.get("lift:ownerName")]))
    for orcid in sorted(names.keys() - {each.orcid for each in creators}):
        spellings = sorted(names[orcid])
        fitting = [
            at
            for at, creator in enumerate(creators)
            if not creator.group
            and (
                any(compatible(creator.name, name) for name in spellings)
                if spellings
                else len(creators) == 1 and not cut
            )
        ]
        if len(fitting) == 1 and creators[fitting[0]].orcid is None:
            creators = creators.copy()
            creators[fitting[0]] = replace(creators[fitting[0]], orcid=orcid)
        elif spellings and not fitting and cut:
            creators = [*creators, Creator(spellings[0], orcid)]
        elif spellings:
            notes.append(("the owner of a list is not plainly one of the work's creators", orcid))
        else:
            notes.append(("the record does not name the owner of the list that it is on", orcid))
    return creators


def _better(
    own: tuple[Affiliation, ...], other: tuple[Affiliation, ...]
) -> tuple[Affiliation, ...]:
    """Own affiliations and the identified ones that they lack: "our papers" needs ROR ids."""
    if not own:
        return other
    known = {each.ror for each in own}
    added = {each.name: each for each in other if each.ror and each.ror not in known}
    return (*(each for each in own if each.ror or each.name not in added), *added.values())
