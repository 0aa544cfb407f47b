"""Which works join: by shared identifiers, then by score, and last as the user says."""

from collections.abc import Iterator
from itertools import product
from statistics import fmean

from biblift.matching.clusters import Clusters, cluster, overrule
from biblift.matching.edges import Decision, Edge, Evidence, Ground
from biblift.matching.weights import Weights
from biblift.model.rows import Row, WorkKey
from biblift.resolving.works.comparing import features, has_doi, obstacle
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
    clusters = Clusters[str]()
    rules = _Rules(sketches, edges, clusters, weights)
    decisions = cluster("works", edges, clusters, rules.obstacle, rules.doubt)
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


class _Rules:
    """What speaks against joining the clusters at the two ends of an edge."""

    def __init__(
        self,
        sketches: dict[WorkKey, Sketch],
        edges: list[Edge],
        clusters: Clusters[str],
        weights: Weights,
    ) -> None:
        self._sketches, self._clusters, self._weights = sketches, clusters, weights
        self._partners: dict[WorkKey, list[tuple[WorkKey, Edge]]] = {}
        for edge in edges:
            self._partners.setdefault(edge.a.item, []).append((edge.b.item, edge))
            self._partners.setdefault(edge.b.item, []).append((edge.a.item, edge))

    def _with(self, key: WorkKey) -> list[Sketch]:
        return [self._sketches[each] for each in self._clusters.items(key)]

    def obstacle(self, edge: Edge) -> str | None:
        return self._limit(edge.ground, edge.a.item, edge.b.item)

    def _limit(self, ground: Ground, one: WorkKey, other: WorkKey) -> str | None:
        if all(any(map(has_doi, self._clusters.items(key))) for key in (one, other)):
            return TWO_DOIS
        if ground is Ground.IDENTIFIER:
            return None
        ours, theirs = self._with(one), self._with(other)
        if len(ours) + len(theirs) > self._weights.limits["cluster"]:
            return "too many records would be one work"
        found = (_two_identifiers(*each) or obstacle(*each) for each in product(ours, theirs))
        return next(filter(None, found), None)

    def doubt(self, edge: Edge) -> str | None:
        one, other, weights = edge.a.item, edge.b.item, self._weights
        if edge.ground is Ground.SIMILARITY:
            if edge.score < weights.same:
                return weights.shortfall
            ours, theirs = self._with(one), self._with(other)
            # Two works that each have their copies already need more than a passing likeness.
            lead = weights.limits["lead"] * (min(len(ours), len(theirs)) > 1)
            if len(ours + theirs) > 2 and self._mean(ours, theirs) < weights.same + lead:
                return "the other records of the two are less alike"
        for work, partner in ((one, other), (other, one)):
            if rival := self._rival(edge, work, partner):
                return f"{work} may as well be {rival}"
        return None

    def _mean(self, ours: list[Sketch], theirs: list[Sketch]) -> float:
        """The score of two clusters."""
        profiles = product(map(Profile, ours), map(Profile, theirs))
        return fmean(self._weights.score(features(*each)) for each in profiles)

    def _rival(self, edge: Edge, work: WorkKey, partner: WorkKey) -> WorkKey | None:
        """A third work that fits about as well as the partner, and cannot be the partner."""
        ground, together = edge.ground, self._clusters.together
        least = edge.score - self._weights.limits["lead"] if ground is Ground.SIMILARITY else 0
        for third, rival in self._partners[work]:
            if (
                rival.ground is ground
                and rival.score >= least
                and not (together(third, work) or together(third, partner))
                and self._limit(ground, partner, third)
                and not self._limit(ground, work, third)
            ):
                return third
        return None


def _two_identifiers(one: Sketch, other: Sketch) -> str | None:
    for scheme, (name, _) in schemes().items() if one.identifiers and other.identifiers else ():
        ours, theirs = (
            {each for each in sketch.identifiers if each.startswith(f"{scheme}:")}
            for sketch in (one, other)
        )
        if ours and theirs and not ours & theirs:
            return f"they have different {name}s"
    return None
