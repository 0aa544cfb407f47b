"""A pair of things that may be one, and what became of it."""

from enum import IntEnum

from biblift.model.rows import Row, Value

Evidence = tuple[tuple[str, float], ...]
"""Each feature with what it adds to a score, the weightiest first."""

CORRECTED = "a correction says that they are different"


class Ground(IntEnum):
    """The strongest comes first."""

    CORRECTION = 0
    IDENTIFIER = 1
    SIMILARITY = 2


class Fate(IntEnum):
    JOINED = 0
    DOUBTFUL = 1
    """Apart until the user says otherwise."""
    APART = 2


class Side(Value, frozen=True, order=True, omit_defaults=True):
    """The thing at one end of an edge."""

    item: str
    """What is clustered."""
    name: str = ""
    """As a corrections file names it."""
    lines: tuple[str, ...] = ()
    """What a reviewer is shown; the first is its heading."""
    concerns: tuple[str, ...] = ()
    """The keys of the works, or the accounts of the venues, that `explain` shows it for."""
    papers: int = 0
    """How many works have it; a reviewer sees the first few. 0 if `lines` tell all."""
    links: tuple[str, ...] = ()


class Edge(Value, frozen=True, order=True, omit_defaults=True):
    a: Side
    b: Side
    ground: Ground
    cause: str = ""
    """Such as "PMID" or "co-authors". Without one, the two are plainly one and nobody is told."""
    score: float = 0.0
    evidence: Evidence = ()
    noun: str = ""
    """What the two are, in the plural, if their kind has several sorts."""

    @property
    def turn(self) -> tuple[int, float, str, str, str]:
        """The surest edge is decided first."""
        return self.ground, -self.score, self.a.item, self.b.item, self.cause


class Decision(Row, omit_defaults=True):
    """The summary, the review and `explain` all read these. The key is the same for one pair."""

    kind: str
    edge: Edge
    fate: Fate
    reason: str = ""
    """Why the two did not join."""


class Usage(Row):
    """Works that have the item of this key, where a side cannot know them."""

    works: list[str]


def side_of_work(key: str, item: str) -> Side:
    """A work that is known here by its key alone. The review looks its caption up."""
    return Side(item, key, (key,), (key,), 1)


def decided(kind: str, edge: Edge, fate: Fate, reason: str = "") -> Decision:
    a, b = edge.a.name, edge.b.name
    return Decision(f"{a} {b}" if a < b else f"{b} {a}", kind, edge, fate, reason)
