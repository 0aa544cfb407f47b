"""The entities that many works mention: creators, streams, volumes and organisations.

Mentions combine in any order and grouping to the same result, and the result has a bounded size,
so a journal with a million papers costs no more room than one with ten.
"""

from collections.abc import Iterable

from msgspec import Struct

from biblift.model.people import CreatorKind, CreatorMention
from biblift.model.rows import Row, Value
from biblift.model.works import Note
from biblift.ontology import add_superproperties
from biblift.rdf.terms import Description, Node

MOST_VALUES = 100
"""Of the names, affiliations, ISSNs or ISBNs of one entity."""

_COLLECTED = ("dblp:streamTitle", "dblp:issn", "dblp:isbn")


class Editor(Value, frozen=True, order=True):
    """Of a volume that is known only from its parts."""

    name: str
    term: str
    kind: CreatorKind


class Mention(Row):
    """One work's account of any other entity. The account of the lowest rank wins whole."""

    rank: tuple[int, int]
    node: Node
    types: dict[str, list[str]] | None = None
    """Of the streams that a volume's node points to."""
    editors: tuple[Editor, ...] = ()
    """Few parts name them, so the longest list counts, whichever account wins."""


class Described(Struct, gc=False):
    subject: str
    year: str | None
    description: Description
    types: dict[str, list[str]]
    """The types of the entities that the description points to."""
    creators: list[CreatorMention]
    mentions: list[Mention]
    notes: list[Note]

    @property
    def node(self) -> Node:
        return self.description[self.subject]


def own_record(term: str) -> Mention:
    """Says that a term is a work with a description of its own."""
    return Mention(term, (-9, 0), {})


def combined(mentions: Iterable[Mention]) -> dict[str, Mention]:
    """One mention for each entity."""
    combined: dict[str, Mention] = {}
    for mention in mentions:
        known = combined.setdefault(mention.key, mention)
        if known is not mention and known != mention:
            combined[mention.key] = _one_entity(known, mention)
    return combined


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
    editors = max(one.editors, other.editors, key=lambda each: (len(each), each))
    return Mention(winner.key, winner.rank, node, winner.types, editors)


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


def add_aliases(node: Node, former: Iterable[str]) -> None:
    known = node.get("owl:sameAs", [])
    node["owl:sameAs"] = known + sorted(set(former).difference(known))
