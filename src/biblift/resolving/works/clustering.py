"""Which works join: by shared identifiers, then by score, and last as the user says."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import product, starmap
from statistics import fmean

from msgspec.structs import replace

from biblift.matching.clusters import Clusters, cluster, overrule
from biblift.matching.edges import Decision, Edge, Evidence, Ground
from biblift.matching.weights import Features, Weights
from biblift.model.rows import Row, WorkKey
from biblift.resolving.works.comparing import features, has_doi, obstacle
from biblift.resolving.works.objections import objection
from biblift.resolving.works.schemes import schemes
from biblift.resolving.works.sketches import Profile, Sketch

TWO_DOIS = "they have different DOIs"


class Pair(Row):
    """Two works that may be one. A work that a verdict names is paired with itself."""

    one: Sketch
    other: Sketch
    ground: Ground
    cause: str = ""
    score: float = 0.0
    evidence: Evidence = ()

    def edge(self) -> Edge:
        sides = self.one.side(), self.other.side()
        return Edge(*sides, self.ground, self.cause, self.score, self.evidence)

    def connections(self) -> list[str]:
        """The pairs that share one of these are decided together."""
        verdicts = (f"verdict {each.verdict}" for each in self.one.named if each.same)
        return [self.one.key, self.other.key, *verdicts]


def decide(pairs: list[Pair], weights: Weights) -> tuple[list[Decision], dict[WorkKey, WorkKey]]:
    """What becomes of some connected pairs, and the key that each joined work takes."""
    sketches = {each.key: each for pair in pairs for each in (pair.one, pair.other)}
    edges = [pair.edge() for pair in pairs if pair.ground is not Ground.CORRECTION]
    edges.sort(key=lambda edge: edge.turn)
    works = _Works(sketches, int(weights.limits["cluster"]))
    rules = _Rules(edges, works, weights)
    decisions = cluster("works", edges, works, rules.obstacle, rules.doubt)
    clusters: Clusters[str] = works
    if named := {each.side(): each.named for each in sketches.values() if each.named}:
        clusters = Clusters()
        for key in filter(has_doi, sketches):
            clusters.mark(key, TWO_DOIS, key)
        decisions = overrule("works", decisions, named, clusters)
    return decisions, dict(_moves(sketches, clusters))


def _moves(sketches: dict[WorkKey, Sketch], clusters: Clusters[str]) -> Iterator[tuple[str, str]]:
    for head in set(map(clusters.head, sketches)):
        keys = clusters.items(head)
        kept = min(keys, key=lambda key: (sketches[key].precedence, key))
        yield from ((key, kept) for key in keys if key != kept)


class _Works(Clusters[str]):
    """Clusters that know their different descriptions, so that copies cost nothing to compare."""

    def __init__(self, sketches: dict[WorkKey, Sketch], most: int) -> None:
        super().__init__()
        self._most = most
        self.own = {key: _description(sketch) for key, sketch in sketches.items()}
        self._descriptions = {key: [each] for key, each in self.own.items()}

    def descriptions(self, key: WorkKey) -> list[Sketch]:
        """Of its cluster: its own, the first so many, and all that bring an identifier."""
        found = self._descriptions[self.head(key)]
        return found if self.own[key] in found else [*found, self.own[key]]

    def join(self, kept: WorkKey, other: WorkKey) -> None:
        ours = self._descriptions[self.head(kept)]
        known = {name for each in ours for name in (each.key, *each.identifiers)}
        for each in self._descriptions.pop(self.head(other)):
            has_room = len(ours) < self._most and each not in ours
            if has_room or not known.issuperset((each.key, *each.identifiers)):
                ours.append(each)
        super().join(kept, other)


def _description(sketch: Sketch) -> Sketch:
    """The same for all copies of a record."""
    return replace(sketch, key=sketch.key * has_doi(sketch.key), named=(), precedence=(0, 0, ""))


class _Rules:
    """What speaks against joining the clusters at the two ends of an edge."""

    def __init__(self, edges: list[Edge], works: _Works, weights: Weights) -> None:
        self._works, self._weights = works, weights
        self._partners: dict[WorkKey, list[tuple[WorkKey, Edge]]] = {}
        for edge in edges:
            self._partners.setdefault(edge.a.item, []).append((edge.b.item, edge))
            self._partners.setdefault(edge.b.item, []).append((edge.a.item, edge))

    def _pairs(self, one: WorkKey, other: WorkKey) -> Iterator[tuple[Sketch, Sketch]]:
        return product(self._works.descriptions(one), self._works.descriptions(other))

    def obstacle(self, edge: Edge) -> str | None:
        return self._limit(edge.ground, edge.a.item, edge.b.item)

    def _limit(self, ground: Ground, one: WorkKey, other: WorkKey) -> str | None:
        if all(any(each.key for each in self._works.descriptions(key)) for key in (one, other)):
            return TWO_DOIS
        return None if ground is Ground.IDENTIFIER else self._first(_obstacle, one, other)

    def _first(
        self, check: Callable[[Sketch, Sketch], str | None], one: WorkKey, other: WorkKey
    ) -> str | None:
        return next(filter(None, starmap(check, self._pairs(one, other))), None)

    def doubt(self, edge: Edge) -> str | None:
        if edge.ground is Ground.SIMILARITY and (reason := self._too_unlike(edge)):
            return reason
        one, other = edge.a.item, edge.b.item
        for work, partner in ((one, other), (other, one)):
            if rival := self._rival(edge, work, partner):
                return f"{work} may as well be {rival}"
        return None

    def _too_unlike(self, edge: Edge) -> str | None:
        one, other, weights = edge.a.item, edge.b.item, self._weights
        if edge.score < weights.same:
            return weights.shortfall
        if reason := self._first(_objection, one, other):
            return reason
        sizes = [len(self._works.descriptions(key)) for key in (one, other)]
        if sum(sizes) > weights.limits["cluster"] and edge.score < weights.limits["plain"]:
            return "too many records would be one work"
        # Two works that each have their copies already need more than a passing likeness.
        least = weights.same + weights.limits["lead"] * (min(sizes) > 1)
        if max(sizes) > 1 and self._mean(one, other) < least:
            return "the other records of the two are less alike"
        return None

    def _mean(self, one: WorkKey, other: WorkKey) -> float:
        """The score of two clusters."""
        return fmean(self._weights.score(_features(*each)) for each in self._pairs(one, other))

    def _rival(self, edge: Edge, work: WorkKey, partner: WorkKey) -> WorkKey | None:
        """A third work that fits about as well as the partner, and may not be the partner."""
        ground, together = edge.ground, self._works.together
        least = edge.score - self._weights.limits["lead"] if ground is Ground.SIMILARITY else 0
        for third, rival in self._partners[work]:
            if (
                rival.ground is ground
                and rival.score >= least
                and not (together(third, work) or together(third, partner))
                and self._parted(ground, partner, third)
                and not self._parted(ground, work, third)
            ):
                return third
        return None

    def _parted(self, ground: Ground, one: WorkKey, other: WorkKey) -> bool:
        if self._limit(ground, one, other):
            return True
        return ground is Ground.SIMILARITY and bool(self._first(_objection, one, other))


# A cluster's pairs come up again with each record that it gains.
_objection = lru_cache(4096)(objection)


@lru_cache(4096)
def _obstacle(one: Sketch, other: Sketch) -> str | None:
    return _two_identifiers(one, other) or obstacle(one, other)


@lru_cache(4096)
def _features(one: Sketch, other: Sketch) -> Features:
    return features(Profile(one), Profile(other))


def _two_identifiers(one: Sketch, other: Sketch) -> str | None:
    for scheme, (name, _) in schemes().items() if one.identifiers and other.identifiers else ():
        ours, theirs = (
            {each for each in sketch.identifiers if each.startswith(f"{scheme}:")}
            for sketch in (one, other)
        )
        if ours and theirs and not ours & theirs:
            return f"they have different {name}s"
    return None
