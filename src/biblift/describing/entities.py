"""The entities that many works mention: creators, streams, volumes and organisations.

Mentions combine in any order and grouping to the same result, and the result has a bounded size,
so a journal with a million papers costs no more room than one with ten.
"""

from collections.abc import Iterable
from functools import cache

from biblift.model import CreatorKind, Row, Value
from biblift.ontology import add_superproperties, ontology, with_wider
from biblift.rdf.terms import Node, literal

MOST_VALUES = 100
"""Of the names, affiliations, ISSNs or ISBNs of one entity."""

_CLASSES = ("dblp:Group", "dblp:Person", "dblp:AmbiguousCreator")
_COLLECTED = ("dblp:streamTitle", "dblp:issn", "dblp:isbn")


class Employment(Value, frozen=True, order=True):
    """An affiliation of a person. The latest sorts first."""

    negated_year: int
    place: int
    """In the signature's list."""
    name: str


class CreatorMention(Row, omit_defaults=True):
    """What signatures say of the creator whose term is the key."""

    kind: CreatorKind
    name: str
    orcids: tuple[str, ...] = ()
    affiliations: tuple[Employment, ...] = ()
    named_by_dblp: bool = False
    other_names: tuple[str, ...] = ()


class Mention(Row):
    """One work's account of any other entity. The account of the lowest rank wins whole."""

    rank: tuple[int, int]
    node: Node
    types: dict[str, list[str]] | None = None
    """Of the streams that a volume's node points to."""


def own_record(term: str) -> Mention:
    """Says that a term is a work with a description of its own."""
    return Mention(term, (-9, 0), {})


@cache
def creator_types() -> list[list[str]]:
    """The types of each kind of creator."""
    return [ontology().types_of(name) for name in _CLASSES]


def combined_creators(mentions: Iterable[CreatorMention]) -> dict[str, CreatorMention]:
    """One mention for each creator."""
    combined: dict[str, CreatorMention] = {}
    for mention in mentions:
        known = combined.setdefault(mention.key, mention)
        if known is not mention and known != mention:
            combined[mention.key] = _one_creator(known, mention)
    return combined


def combined(mentions: Iterable[Mention]) -> dict[str, Mention]:
    """One mention for each entity."""
    combined: dict[str, Mention] = {}
    for mention in mentions:
        known = combined.setdefault(mention.key, mention)
        if known is not mention and known != mention:
            combined[mention.key] = _one_entity(known, mention)
    return combined


def _one_creator(one: CreatorMention, other: CreatorMention) -> CreatorMention:
    primary = min(one, other, key=_name_rank)
    names = {one.name, other.name, *one.other_names, *other.other_names}
    latest: dict[str, Employment] = {}
    for affiliation in sorted(one.affiliations + other.affiliations):
        latest.setdefault(affiliation.name, affiliation)
    return CreatorMention(
        one.key,
        min(one.kind, other.kind),
        primary.name,
        tuple(sorted({*one.orcids, *other.orcids})[:MOST_VALUES]),
        tuple(latest.values())[:MOST_VALUES],
        primary.named_by_dblp,
        tuple(sorted(names)[:MOST_VALUES]),
    )


def _name_rank(mention: CreatorMention) -> tuple[bool, bool, int, int, bool, str]:
    """dblp's name, else the one that is most written out, with its accents and not in capitals."""
    name = mention.name
    words = name.replace(".", " ").replace("-", " ").split()
    written_out = sum(len(word) for word in words if len(word) > 1)
    return (
        not mention.named_by_dblp,
        name.isupper(),
        -written_out,
        -len(words),
        name.isascii(),
        name,
    )


def _one_entity(one: Mention, other: Mention) -> Mention:
    if one.rank != other.rank:
        winner = one if one.rank < other.rank else other
    else:
        winner = min(one, other, key=_fullness)
    if not winner.node:
        return winner
    node = {key: terms for key, terms in winner.node.items() if key not in _COLLECTED}
    for key in _COLLECTED:
        if values := {*one.node.get(key, ()), *other.node.get(key, ())}:
            node[key] = sorted(values)[:MOST_VALUES]
    return Mention(winner.key, winner.rank, node, winner.types)


def _fullness(mention: Mention) -> tuple[int, list[tuple[str, list[str]]]]:
    own = [each for each in mention.node.items() if each[0] not in _COLLECTED]
    return -len(own), own


def describe_entity(mention: Mention) -> Node:
    node = mention.node.copy()
    # The order of the keys and values must not tell how many mentions there were.
    for key in _COLLECTED:
        if key in node:
            node[key] = sorted(node.pop(key))[:MOST_VALUES]
    add_superproperties(node)
    return node


def describe_creator(mention: CreatorMention) -> Node:
    names = [literal(mention.name)]
    node = {"rdf:type": creator_types()[mention.kind], "rdfs:label": names}
    if mention.other_names:
        names = names + [literal(each) for each in mention.other_names if each != mention.name]
    _state_primary(node, "dblp:primaryCreatorName", names)
    if mention.kind is CreatorKind.PERSON:
        if mention.orcids:
            node["dblp:orcid"] = [f"<https://orcid.org/{orcid}>" for orcid in mention.orcids]
        if mention.affiliations:
            affiliations = [literal(each.name) for each in mention.affiliations]
            _state_primary(node, "dblp:primaryAffiliation", affiliations)
    return node


def _state_primary(node: Node, primary: str, terms: list[str]) -> None:
    """The first term is the primary one, and the wider properties have them all."""
    for key in with_wider(primary):
        node[key] = terms
    if len(terms) > 1:
        node[primary] = terms[:1]
