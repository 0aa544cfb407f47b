"""The signatures of one block become people: the likeliest pair of clusters joins first.

Rounds go from sure pairs to likely ones, so that weak evidence is weighed between clusters that
have gathered their co-authors and topics. A block of more than `largest block` clusters is never
compared pair by pair: each cluster meets those few with which it shares most.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from heapq import heapify, heappop, heappush
from itertools import combinations, islice
from operator import attrgetter

from biblift.resolving.people.names import Name, likeness
from biblift.resolving.people.profiles import Profile, broken_limit
from biblift.resolving.people.scoring import Comparison, Scorer, forbidden
from biblift.resolving.people.signers import RARITY, Signer

Pair = tuple[int, int]
Watcher = Callable[[Profile, Profile, Comparison, tuple[str, ...]], None]

_MARGINS = (3.0, 1.5, 0.0, 0.0, 0.0)
"""By how much a pair must pass the threshold in each round."""
_WORTH_FORGETTING = 10_000
_TELLING_WORD = 9
_GROUND = 0.5
"""What a feature must add to a score to be named as a ground for the join."""


def cluster_block(signers: list[Signer], scorer: Scorer, joining: Watcher | None = None) -> "Block":
    """`joining` is told of each join and its grounds before it happens.

    A reviewer's answer names one signature of each cluster. Applied first, it would steer the
    matching to other clusters than the reviewer saw. So it comes last, if the hard limits allow.
    """
    late = {s.identity.anchor for s in signers if s.identity and s.identity.representative}
    while late and (refused := Block(signers, scorer, late).cluster()):
        late -= refused
    block = Block(signers, scorer, late, joining)
    block.cluster()
    return block


class Block:
    def __init__(
        self, signers: list[Signer], scorer: Scorer, late: set[str], joining: Watcher | None = None
    ) -> None:
        self.profiles = dict(enumerate(_anchored(signers, late)))
        self._late = late
        """The anchors whose representatives are matched as mere names."""
        self._scorer, self._weights, self._joining = scorer, scorer.weights, joining
        self.bearers: dict[Name, int] = {}
        """How many signatures each name has."""
        self._successors: dict[int, int] = {}
        self._compared: dict[tuple[int, int, int], Comparison | None] = {}
        self._last: list[Pair] = []
        self._rivals = set(self.profiles)
        """The clusters whose names may be another's."""
        self._marked: dict[str, list[int]] = {}
        """The clusters with hard limits, by their given name and by its initial."""
        for number, profile in self.profiles.items():
            name = profile.names[0]
            self.bearers[name] = self.bearers.get(name, 0) + len(profile.signers)
            for key in {name.first, name.first[:1]} if profile.marks else ():
                self._marked.setdefault(key, []).append(number)

    def cluster(self) -> set[str]:
        """Returns the late anchors that the clusters turn out to contradict."""
        if len(self.profiles) <= self._weights.limits["largest block"]:
            self._rivals = {number for pair in self._all_pairs() for number in pair}
        for margin in _MARGINS if self._rivals else ():
            first = margin == _MARGINS[0]
            self._last = self._candidates(1 if first else int(self._weights.limits["candidates"]))
            joined = self._join_all(self._last, self._weights.same + margin)
            if joined and len(self._compared) > _WORTH_FORGETTING:
                self._forget_outdated()
            if len(self._rivals) == 1 or not (joined or margin):
                break
        return self._apply_late() if self._late else set()

    def doubts(self) -> Iterator[tuple[int, int, Comparison]]:
        """The pairs of the clusters' numbers that stay apart, although they may be one person."""
        pairs = {_pair(self._current(one), self._current(other)) for one, other in self._last}
        for one, other in sorted(pairs):
            if one != other and (found := self._compare(one, other)):
                yield one, other, found

    def larger_first(self, one: int, other: int) -> Pair:
        smaller = len(self.profiles[one].signers) < len(self.profiles[other].signers)
        return (other, one) if smaller else (one, other)

    def _compare(self, one: int, other: int) -> Comparison | None:
        """None below the band of doubt."""
        ours, theirs = self.profiles[one], self.profiles[other]
        key = one, other, len(ours.signers) + len(theirs.signers)
        if key not in self._compared:
            found = self._scorer.compare(ours, theirs, self.bearers)
            least = min(self._weights.doubt, self._weights.same)
            self._compared[key] = found if found and found.score >= least else None
        return self._compared[key]

    def _forget_outdated(self) -> None:
        sizes = {number: len(each.signers) for number, each in self.profiles.items()}
        self._compared = {
            key: found
            for key, found in self._compared.items()
            if sizes.get(key[0], -key[2]) + sizes.get(key[1], -key[2]) == key[2]
        }

    def _current(self, number: int) -> int:
        while number in self._successors:
            number = self._successors[number]
        return number

    def _join_all(self, pairs: list[Pair], least: float) -> bool:
        before = len(self.profiles)
        queue = [
            (-found.score, pair, False)
            for pair in pairs
            if (found := self._compare(*pair)) and found.score >= least
        ]
        heapify(queue)
        while queue:
            _, pair, put_back = heappop(queue)
            pair = _pair(self._current(pair[0]), self._current(pair[1]))
            if pair[0] == pair[1] or not (found := self._compare(*pair)) or found.score < least:
                continue
            # A pair that other joins have weakened waits its turn, but once: the cost stays linear.
            if queue and not put_back and found.score < -queue[0][0]:
                heappush(queue, (-found.score, pair, True))
            elif not self._torn(pair, found):
                self._join(pair, found)
        return len(self.profiles) < before

    def _torn(self, pair: Pair, found: Comparison) -> bool:
        """Whether the one without identifiers fits as well with someone whom the other is not."""
        loose, bound = pair[::-1] if self.profiles[pair[0]].marks else pair
        if self.profiles[loose].marks or not (marks := self.profiles[bound].marks):
            return False
        limits = self._weights.limits
        namesakes = self._marked.get(self.profiles[loose].names[0].first, [])
        others = map(self._current, namesakes[: int(limits["largest block"])])
        rivals = (each for each in others if broken_limit(marks, self.profiles[each].marks))
        compared = (self._compare(*_pair(loose, each)) for each in rivals)
        return any(each and each.score > found.score - limits["lead"] for each in compared)

    def _join(self, pair: Pair, found: Comparison) -> None:
        kept, gone = self.larger_first(*pair)
        reasons = grounds(found, self._scorer)
        if self._joining:
            self._joining(self.profiles[kept], self.profiles[gone], found, reasons)
        self.profiles[kept].grounds.update(reasons)
        self._absorb(kept, gone)

    def _apply_late(self) -> set[str]:
        """Give the clusters their late anchors' hard limits, and join those of one anchor."""
        holders = {
            (signer.identity.anchor, number, signer.identity.marks)
            for number, profile in self.profiles.items()
            for signer in profile.signers
            if signer.identity and signer.identity.anchor in self._late
        }
        first: dict[str, int] = {}
        refused = set()
        for anchor, number, marks in sorted(holders):
            one, other = self._current(number), self._current(first.setdefault(anchor, number))
            ours, theirs = self.profiles[one], self.profiles[other]
            if broken_limit(ours.marks, set(marks)) or (one != other and forbidden(ours, theirs)):
                refused.add(anchor)
                continue
            ours.marks.update(marks)
            if one != other:
                self._absorb(*self.larger_first(one, other))
        return refused

    def _absorb(self, kept: int, gone: int) -> None:
        self.profiles[kept].absorb(self.profiles.pop(gone))
        self._successors[gone] = kept
        self._rivals.discard(gone)

    def _alike(self, pair: Pair) -> object:
        return likeness(self.profiles[pair[0]].names[0], self.profiles[pair[1]].names[0])

    def _all_pairs(self) -> list[Pair]:
        named = [(number, self.profiles[number].names[0]) for number in sorted(self._rivals)]
        return [
            (one, other)
            for (one, a), (other, b) in combinations(named, 2)
            if a is b or likeness(a, b)
        ]

    def _candidates(self, most: int) -> list[Pair]:
        if len(self._rivals) <= (self._weights.limits["largest block"] if most > 1 else 3):
            return self._all_pairs()
        profiles = {number: self.profiles[number] for number in sorted(self._rivals)}
        abbreviated = any(each.names[0].abbreviated for each in profiles.values())
        holders: dict[Hashable, list[int]] = {}
        pairs: list[Pair] = []
        for number in sorted(profiles, key=lambda number: -len(profiles[number].signers)):
            met: list[int] = []
            for trait in traits(profiles[number], abbreviated=abbreviated, weak=most > 1):
                earlier = holders.setdefault(trait, [])
                met += earlier
                if len(earlier) < most:
                    earlier.append(number)
            if met:
                ranked = (_pair(number, other) for other, _ in Counter(met).most_common())
                pairs += islice(filter(self._alike, ranked), most)
        return pairs


def traits(profile: Profile, *, abbreviated: bool, weak: bool) -> list[Hashable]:
    """What makes a cluster a candidate for those that have it too."""
    evidence, first = profile.evidence, profile.names[0].first
    coauthors = evidence.initialled if abbreviated else evidence.coauthors
    found: list[Hashable] = [*sorted(profile.ids), *coauthors.weights, first]
    if weak:
        words = (*evidence.words.weights, *evidence.affiliations.weights)
        tokens = [*evidence.venues.weights, *[t for t in words if t & RARITY >= _TELLING_WORD]]
        found += [(first, each) for each in tokens]
        found += [*sorted(evidence.papers), *sorted(evidence.cited), first[:3], None]
    return found


def grounds(found: Comparison, scorer: Scorer) -> tuple[str, ...]:
    weights = scorer.weights.weights
    return tuple(
        [name for name, value in found.features.items() if weights[name] * value >= _GROUND]
    )


def _anchored(signers: list[Signer], late: set[str]) -> list[Profile]:
    """A profile for each anchor and for each other signature, whatever the order of the rows."""
    units: dict[object, list[Signer]] = {}
    waiting = []
    for signer in sorted(signers, key=attrgetter("work", "ordinal")):
        unit: object = signer.work, signer.ordinal
        if (identity := signer.identity) and identity.representative and identity.anchor in late:
            waiting.append(unit)
        elif identity:
            unit = identity.anchor
        units.setdefault(unit, []).append(signer)
    profiles = {unit: Profile(rows) for unit, rows in units.items()}
    for unit in waiting:
        profiles[unit].marks.clear()
    return list(profiles.values())


def _pair(one: int, other: int) -> Pair:
    return (one, other) if one < other else (other, one)
