"""The things that many works mention: creators, streams, volumes and organisations.

Mentions combine in any order and grouping to the same result, and the result has a bounded size,
so a journal with a million papers costs no more room than one with ten.
"""

from collections.abc import Iterable

from msgspec import Struct

from biblift.completion.ontology import add_superproperties, ontology
from biblift.rdf.terms import Node, literal

MOST_VALUES = 100
"""Of the names, affiliations, ISSNs or ISBNs of one thing."""

GROUP, PERSON, AMBIGUOUS = range(3)
_CLASSES = ("dblp:Group", "dblp:Person", "dblp:AmbiguousCreator")
_COLLECTED = ("dblp:streamTitle", "dblp:issn", "dblp:isbn")


class Someone(Struct, array_like=True, omit_defaults=True, gc=False, tag=0):
    """What signatures say of a creator."""

    kind: int
    name: str
    other_names: tuple[str, ...] = ()
    orcids: tuple[str, ...] = ()
    affiliations: tuple[tuple[int, int, str], ...] = ()
    """The negated year, the place in the signature's list, and the name: the latest comes first."""
    named_by_dblp: bool = False


class Thing(Struct, array_like=True, gc=False, tag=1):
    """One work's account of a thing; the account of the smallest standing wins whole."""

    standing: tuple[int, int]
    node: Node


Mention = Someone | Thing

OWN_RECORD = Thing((-9, 0), {})
"""Says that a term is a work with a description of its own."""


def creator_types() -> list[list[str]]:
    """The types of each kind of creator."""
    return [ontology().types_of(name) for name in _CLASSES]


def combine(one: Mention, other: Mention) -> Mention:
    if one is other or one == other:
        return one
    if isinstance(one, Someone):
        return _one_creator(one, other) if isinstance(other, Someone) else one
    return _one_thing(one, other) if isinstance(other, Thing) else other


def gather(things: dict[str, Mention], mentions: Iterable[tuple[str, Mention]]) -> None:
    """Add mentions, each with its term, to those that are known."""
    for term, new in mentions:
        known = things.setdefault(term, new)
        if known is not new:
            things[term] = combine(known, new)


def _one_creator(one: Someone, other: Someone) -> Someone:
    primary = min(one, other, key=_name_standing)
    names = {one.name, other.name, *one.other_names, *other.other_names}
    latest: dict[str, tuple[int, int, str]] = {}
    for affiliation in sorted(one.affiliations + other.affiliations):
        latest.setdefault(affiliation[2], affiliation)
    return Someone(
        min(one.kind, other.kind),
        primary.name,
        tuple(sorted(names)[:MOST_VALUES]),
        tuple(sorted({*one.orcids, *other.orcids})[:MOST_VALUES]),
        tuple(latest.values())[:MOST_VALUES],
        primary.named_by_dblp,
    )


def _name_standing(someone: Someone) -> tuple[bool, bool, int, int, bool, str]:
    """dblp's name, else the one that is most written out, with its accents and not in capitals."""
    name = someone.name
    words = name.replace(".", " ").replace("-", " ").split()
    written_out = sum(len(word) for word in words if len(word) > 1)
    return (
        not someone.named_by_dblp,
        name.isupper(),
        -written_out,
        -len(words),
        name.isascii(),
        name,
    )


def _one_thing(one: Thing, other: Thing) -> Thing:
    winner = min(one, other, key=_thing_standing)
    if not winner.node:
        return winner
    node = {key: terms for key, terms in winner.node.items() if key not in _COLLECTED}
    for key in _COLLECTED:
        if values := {*one.node.get(key, ()), *other.node.get(key, ())}:
            node[key] = sorted(values)[:MOST_VALUES]
    return Thing(winner.standing, node)


def _thing_standing(thing: Thing) -> tuple[tuple[int, int], int, list[tuple[str, list[str]]]]:
    own = [each for each in thing.node.items() if each[0] not in _COLLECTED]
    return thing.standing, -len(own), own


def describe_thing(thing: Thing) -> Node:
    node = thing.node
    # The order of the keys and values must not tell how many mentions there were.
    for key in _COLLECTED:
        if key in node:
            node[key] = sorted(node.pop(key))[:MOST_VALUES]
    add_superproperties(node)
    return node


def describe_creator(someone: Someone, types: list[list[str]]) -> Node:
    name = [literal(someone.name)]
    node = {"rdf:type": types[someone.kind], "rdfs:label": name, "dblp:primaryCreatorName": name}
    names = name
    if someone.other_names:
        names = name + [literal(each) for each in someone.other_names if each != someone.name]
    node["dblp:creatorName"] = names
    if someone.kind == PERSON:
        if someone.orcids:
            node["dblp:orcid"] = [f"<https://orcid.org/{orcid}>" for orcid in someone.orcids]
        if affiliations := [literal(each[2]) for each in someone.affiliations]:
            node["dblp:primaryAffiliation"] = affiliations[:1]
            node["dblp:affiliation"] = affiliations
    return node
