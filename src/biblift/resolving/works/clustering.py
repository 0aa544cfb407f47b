"""Which works join: by the user's word, then by shared identifiers, then by score.

The limits hold for whole clusters, so no chain of pairs gets round them.
"""

from collections.abc import Iterator
from enum import Enum, IntEnum
from itertools import product
from statistics import fmean
from typing import NamedTuple

from biblift.model.rows import Row, WorkKey
from biblift.resolving.scores import Weights
from biblift.resolving.works.comparing import features, has_doi, obstacle
from biblift.resolving.works.sketches import Profile, Sketch

SCHEMES = {"pmid": "PMID", "pmcid": "PMCID", "arxiv": "arXiv id", "dblp-record": "dblp key"}
"""The identifiers that join works, and their names."""
TWO_DOIS = "they have different DOIs"
CORRECTED = "a correction says that they are different"

Evidence = tuple[tuple[str, float], ...]


class Ground(IntEnum):
    """The strongest comes first."""

    CORRECTION = 0
    IDENTIFIER = 1
    SCORE = 2


class Pair(Row):
    """Two works that may be one, under the key of the first."""

    one: Sketch
    other: Sketch
    ground: Ground
    identifier: str = ""
    score: float = 0.0
    evidence: Evidence = ()

    @property
    def cause(self) -> str:
        if self.ground == Ground.IDENTIFIER:
            return SCHEMES[self.identifier.partition(":")[0]]
        return "correction" if self.ground == Ground.CORRECTION else "similarity"


class Fate(Enum):
    JOINED = "joined"
    DOUBTFUL = "doubtful"
    APART = "apart"


class Decision(NamedTuple):
    pair: Pair
    fate: Fate
    reason: str = ""
    """Why the pair did not join."""


class Clusters:
    """The clusters that some connected pairs make, and what became of each pair."""

    def __init__(self, pairs: list[Pair], weights: Weights) -> None:
        self._weights = weights
        self._members = {each.key: [each] for pair in pairs for each in (pair.one, pair.other)}
        self._partners: dict[WorkKey, list[tuple[Sketch, Pair]]] = {}
        for pair in pairs:
            self._partners.setdefault(pair.one.key, []).append((pair.other, pair))
            self._partners.setdefault(pair.other.key, []).append((pair.one, pair))
        decisions = [self._decide(pair) for pair in sorted(pairs, key=_turn) if self._apart(pair)]
        self.decisions = list(self._final(decisions))

    def moves(self) -> Iterator[tuple[WorkKey, WorkKey]]:
        """Each work that joins another, and the key that it takes."""
        for key, members in self._members.items():
            if members[0].key == key:
                head = min(members, key=lambda each: (each.precedence, each.key))
                yield from ((each.key, head.key) for each in members if each is not head)

    def _apart(self, pair: Pair) -> bool:
        return self._members[pair.one.key] is not self._members[pair.other.key]

    def _final(self, decisions: list[Decision]) -> Iterator[Decision]:
        """The joins, and for two clusters that stayed apart the decision on their best pair."""
        seen = set()
        for decision in decisions:
            pair = decision.pair
            ends = frozenset(self._members[each.key][0].key for each in (pair.one, pair.other))
            if decision.fate is Fate.JOINED:
                yield decision
            elif len(ends) > 1 and ends not in seen:
                seen.add(ends)
                limit = self._limit(pair, pair.one, pair.other)
                yield Decision(pair, Fate.APART, limit) if limit else decision

    def _decide(self, pair: Pair) -> Decision:
        if limit := self._limit(pair, pair.one, pair.other):
            return Decision(pair, Fate.APART, limit)
        if doubt := self._doubt(pair):
            return Decision(pair, Fate.DOUBTFUL, doubt)
        small, large = sorted((self._members[pair.one.key], self._members[pair.other.key]), key=len)
        large += small
        self._members.update((each.key, large) for each in small)
        return Decision(pair, Fate.JOINED)

    def _limit(self, pair: Pair, one: Sketch, other: Sketch) -> str | None:
        """What forbids joining the clusters of two works on the ground of a pair."""
        ours, theirs = self._members[one.key], self._members[other.key]
        if _verdicts(ours) & _verdicts(theirs):
            return CORRECTED
        if pair.ground == Ground.CORRECTION:
            return None
        if _with_doi(ours) and _with_doi(theirs):
            return TWO_DOIS
        if pair.ground == Ground.IDENTIFIER:
            return None
        if len(ours) + len(theirs) > self._weights.limits["cluster"]:
            return "too many records would be one work"
        found = (_two_identifiers(*each) or obstacle(*each) for each in product(ours, theirs))
        return next(filter(None, found), None)

    def _doubt(self, pair: Pair) -> str | None:
        if pair.ground == Ground.CORRECTION:
            return None
        if pair.ground == Ground.SCORE:
            if pair.score < self._weights.same:
                return f"a join takes {self._weights.same:g}"
            ours, theirs = self._members[pair.one.key], self._members[pair.other.key]
            # Two works that each have their copies already need more than a passing likeness.
            lead = self._weights.limits["lead"] * (min(len(ours), len(theirs)) > 1)
            if len(ours + theirs) > 2 and self._mean(ours, theirs) < self._weights.same + lead:
                return "the other records of the two are less alike"
        for work, partner in ((pair.one, pair.other), (pair.other, pair.one)):
            if rival := self._rival(pair, work, partner):
                return f"{work.key} may as well be {rival.key}"
        return None

    def _mean(self, ours: list[Sketch], theirs: list[Sketch]) -> float:
        """The score of two clusters."""
        profiles = product(map(Profile, ours), map(Profile, theirs))
        return fmean(self._weights.score(features(*each)) for each in profiles)

    def _rival(self, pair: Pair, work: Sketch, partner: Sketch) -> Sketch | None:
        """A third work that fits about as well as the partner, and cannot be the partner."""
        least = pair.score - self._weights.limits["lead"] if pair.ground == Ground.SCORE else 0
        taken = self._members[work.key], self._members[partner.key]
        for third, rival in sorted(self._partners[work.key], key=lambda each: _turn(each[1])):
            if (
                rival.ground == pair.ground
                and rival.score >= least
                and not any(self._members[third.key] is each for each in taken)
                and self._limit(pair, partner, third) not in (None, CORRECTED)
                and not self._limit(pair, work, third)
            ):
                return third
        return None


def _turn(pair: Pair) -> tuple[int, float, WorkKey, WorkKey, str]:
    return pair.ground, -pair.score, pair.one.key, pair.other.key, pair.identifier


def _verdicts(members: list[Sketch]) -> set[int]:
    return {number for each in members for number in each.different}


def _with_doi(members: list[Sketch]) -> bool:
    return any(has_doi(each.key) for each in members)


def _two_identifiers(one: Sketch, other: Sketch) -> str | None:
    for scheme, name in SCHEMES.items() if one.identifiers and other.identifiers else ():
        ours, theirs = (
            {each for each in sketch.identifiers if each.startswith(f"{scheme}:")}
            for sketch in (one, other)
        )
        if ours and theirs and not ours & theirs:
            return f"they have different {name}s"
    return None


def shown_score(score: float, evidence: Evidence) -> str:
    """
    >>> shown_score(1.5, (("same title", 4.0), ("other pages", -2.5)))
    'a score of 1.5 (same title +4.0, other pages -2.5)'
    """
    parts = ", ".join(f"{name} {weight:+.1f}" for name, weight in evidence)
    return f"a score of {score:.1f} ({parts})"


def explained(decision: Decision) -> str:
    pair = decision.pair
    if pair.ground == Ground.SCORE:
        ground = shown_score(pair.score, pair.evidence)
    elif pair.ground == Ground.IDENTIFIER:
        ground = f"the shared {pair.cause} {pair.identifier.partition(':')[2]}"
    else:
        ground = "a correction"
    both = f"{pair.one.key} and {pair.other.key}"
    if decision.fate is Fate.JOINED:
        return f"{both} are one work, by {ground}"
    return f"{both} stay apart with {ground}: {decision.reason}"
