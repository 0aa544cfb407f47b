"""Joining edge by edge, the surest first. Limits hold for clusters, so no chain evades one."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import Generic, TypeVar

from biblift.matching.edges import CORRECTED, Decision, Edge, Fate, Ground, Side, decided
from biblift.matching.verdicts import Member

T = TypeVar("T", bound=Hashable)

Limit = str | int
"""A cluster has one value for each: the reason why, or the number of a `different` verdict."""


class _Cluster(Generic[T]):
    __slots__ = ("head", "items", "marks")

    def __init__(self, item: T) -> None:
        self.head, self.items = item, [item]
        self.marks: dict[Limit, set[Hashable]] = {}


class Clusters(Generic[T]):
    """Items that are taken for one thing. An item is alone until it is joined."""

    def __init__(self) -> None:
        self._of: dict[T, _Cluster[T]] = {}

    def _cluster(self, item: T) -> _Cluster[T]:
        return self._of.get(item) or self._of.setdefault(item, _Cluster(item))

    def head(self, item: T) -> T:
        """The item that stands for its cluster."""
        return self._of[item].head if item in self._of else item

    def items(self, item: T) -> list[T]:
        return self._cluster(item).items

    def together(self, one: T, other: T) -> bool:
        return self.head(one) == self.head(other)

    def mark(self, item: T, limit: Limit, value: Hashable) -> None:
        self._cluster(item).marks.setdefault(limit, set()).add(value)

    def broken(self, one: T, other: T) -> list[Limit]:
        """The limits for which both clusters have values, and none in common."""
        ours, theirs = self._cluster(one).marks, self._cluster(other).marks
        return [key for key in ours.keys() & theirs.keys() if ours[key].isdisjoint(theirs[key])]

    def join(self, kept: T, other: T) -> None:
        """The head of `kept` goes on standing for both."""
        ours, theirs = self._cluster(kept), self._cluster(other)
        if ours is theirs:
            return
        small, large = (theirs, ours) if len(theirs.items) < len(ours.items) else (ours, theirs)
        large.head = ours.head
        large.items += small.items
        for limit, values in small.marks.items():
            large.marks.setdefault(limit, set()).update(values)
        self._of.update(dict.fromkeys(small.items, large))


Objection = Callable[[Edge], str | None]


def cluster(
    kind: str,
    edges: Iterable[Edge],
    clusters: Clusters[str],
    obstacle: Objection,
    doubt: Objection = lambda _: None,
) -> list[Decision]:
    """Join the ends of each edge, unless their clusters have an obstacle or a doubt by then."""
    decisions = []
    for edge in edges:
        if clusters.together(edge.a.item, edge.b.item):
            continue
        if reason := obstacle(edge):
            decisions.append(decided(kind, edge, Fate.APART, reason))
        elif reason := doubt(edge):
            decisions.append(decided(kind, edge, Fate.DOUBTFUL, reason))
        else:
            clusters.join(edge.a.item, edge.b.item)
            decisions.append(decided(kind, edge, Fate.JOINED))
    return list(_standing(decisions, clusters, obstacle))


def _standing(
    decisions: list[Decision], clusters: Clusters[str], obstacle: Objection
) -> Iterator[Decision]:
    """The joins, and for two clusters that stay apart the decision on their first edge."""
    seen = set()
    for decision in decisions:
        edge = decision.edge
        ends = frozenset((clusters.head(edge.a.item), clusters.head(edge.b.item)))
        if decision.fate is Fate.JOINED:
            yield decision
        elif len(ends) > 1 and ends not in seen:
            seen.add(ends)
            reason = obstacle(edge)
            yield decided(decision.kind, edge, Fate.APART, reason) if reason else decision


def overrule(
    kind: str,
    decisions: Sequence[Decision],
    named: Mapping[Side, Iterable[Member]],
    clusters: Clusters[str],
) -> list[Decision]:
    """The decisions under the user's verdicts; `clusters` gets the joins that remain.

    The joins are made again, those of `same` first. So `different` undoes only the weakest join
    between its two, and nothing if they were apart. Marks that `clusters` comes with are limits:
    where `same` would take similar things past one, the weakest of their joins is undone too.
    """
    members: dict[Member, list[Side]] = {}
    for side in sorted(named):
        for member in named[side]:
            members.setdefault(member, []).append(side)
            if not member.same:
                clusters.mark(side.item, member.verdict, member.place)
    joins = sorted(
        (each.edge for each in decisions if each.fate is Fate.JOINED), key=attrgetter("turn")
    )

    def obstacle(edge: Edge) -> str | None:
        broken = clusters.broken(edge.a.item, edge.b.item)
        if any(isinstance(limit, int) for limit in broken):
            return CORRECTED
        return str(min(broken)) if broken and edge.ground is Ground.SIMILARITY else None

    made = cluster(kind, [*_stated(members, joins), *joins], clusters, obstacle)
    others = [each for each in decisions if each.fate is not Fate.JOINED]
    return [each for each in _standing(made + others, clusters, obstacle) if each.edge.cause]


def _stated(members: dict[Member, list[Side]], joins: list[Edge]) -> Iterator[Edge]:
    """The edges of `same`. What one name in `different` means stays as much one as it was."""
    before = Clusters[str]()
    for edge in joins:
        before.join(edge.a.item, edge.b.item)
    first: dict[object, Side] = {}
    for member, sides in sorted(members.items()):
        for side in sides:
            group = member.verdict if member.same else (member, before.head(side.item))
            if (other := first.setdefault(group, side)) is not side:
                yield Edge(other, side, Ground.CORRECTION, "correction" if member.same else "")
