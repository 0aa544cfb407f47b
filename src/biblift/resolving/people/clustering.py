"""The signatures of one block become people: the likeliest pair of clusters joins first.

Rounds go from sure pairs to likely ones, so that weak evidence is weighed between clusters that
have gathered their co-authors and topics. A block of more than `largest block` clusters is never
compared pair by pair: each cluster meets those few with which it shares most.
"""

from collections import Counter
from collections.abc import Hashable, Iterable
from heapq import heapify, heappop, heappush
from itertools import combinations, islice
from math import inf

from biblift.matching.clusters import Clusters
from biblift.matching.edges import Decision, Fate, decided
from biblift.matching.weights import Weights
from biblift.resolving.people import review
from biblift.resolving.people.crowds import Crowd
from biblift.resolving.people.likeness import are_strangers, likeness
from biblift.resolving.people.names import Name
from biblift.resolving.people.persons import Cluster
from biblift.resolving.people.profiles import Profile, broken_limit
from biblift.resolving.people.scoring import Comparison, Scorer, forbidden
from biblift.resolving.people.signers import RARITY, Signer, in_order

Pair = tuple[int, int]

MOST_BUCKETS = 100
_MARGINS = (3.0, 1.5, 0.0, 0.0, 0.0)
"""By how much a pair must pass the threshold in each round."""
_UNSCORED = Comparison(0.0, {})
_WORTH_FORGETTING = 10_000
_TELLING_WORD = 9
_GROUND = 0.5
"""What a feature must add to a score to be named as a ground for the join."""


class Block:
    def __init__(self, signers: list[Signer], scorer: Scorer, works: int = 0) -> None:
        """`works` is how many the whole input has."""
        self.profiles = dict(enumerate(_anchored(signers)))
        self._scorer, self._weights = scorer, scorer.weights
        self._decisions: list[tuple[int, Decision]] = []
        """Each with one of the profiles that it is about."""
        self.crowd = Crowd(self.profiles.values(), works)
        self._clusters = Clusters[int]()
        self._current = self._clusters.head
        self._compared: dict[tuple[int, int, int], Comparison | None] = {}
        self._last: list[Pair] = []
        self._possible: list[Pair] = []
        """In a small block, all pairs whose names allow a join."""
        self._rivals = set(self.profiles)
        """The clusters whose names may be another's."""
        self._marked: dict[str, list[int]] = {}
        """The clusters with hard limits, by their given name and by its initial."""
        for number, profile in self.profiles.items():
            name = profile.names[0]
            for key in {name.first, name.first[:1]} if profile.marks else ():
                self._marked.setdefault(key, []).append(number)

    def clusters(self, key: str) -> list[Cluster]:
        """The people of the block. A lone signature that fits several of them stays undecided."""
        self._cluster()
        if not self._rivals and len(self.profiles) < 3:
            return [Cluster(key, each.signers) for each in self.profiles.values()]
        if len(self._rivals) > 1:
            self._join_the_owner()
        profiles, weights = self.profiles, self._weights
        rivals: dict[int, list[int]] = {}
        for one, other, found in self._decide_on_the_rest() if len(profiles) > 1 else ():
            if found.score >= max(weights.same - weights.limits["undecided"], weights.doubt):
                rivals.setdefault(one, []).append(other)
                rivals.setdefault(other, []).append(one)
        identified = _identified_since(profiles.values()) if len(profiles) > 2 else {}
        undecided = {}
        for number, profile in profiles.items():
            if _is_loose(profile.signers):
                # Later papers must not take a person's IRI away, so their people do not count.
                year = profile.signers[0].year or inf
                alike = [_first_year(profiles[each].signers) for each in rivals.get(number, ())]
                for years in (alike, identified.get(profile.names[0], [])):
                    if sum(each <= year for each in years) > 1:
                        undecided[number] = profile.signers[0].name
        decisions: dict[int, list[Decision]] = {}
        for number, decision in self._decisions:
            decisions.setdefault(self._current(number), []).append(decision)
        clusters, names = [], set(undecided.values())
        for number, profile in profiles.items():
            cluster = Cluster(key, profile.signers, tuple(sorted(profile.grounds)))
            cluster.decisions = tuple(decisions.get(number, ()))
            cluster.is_undecided = number in undecided
            if undecided and number not in undecided:
                buckets = {undecided[each] for each in rivals.get(number, ()) if each in undecided}
                buckets.update(each.name for each in profile.signers if each.name in names)
                cluster.buckets = tuple(sorted(buckets)[:MOST_BUCKETS])
            clusters.append(cluster)
        return clusters

    def _decide_on_the_rest(self) -> list[tuple[int, int, Comparison]]:
        """The last candidates that stay apart. Each cluster gets a decision on the likeliest.

        In what may be an own list, the user is asked about all that could be the owner's.
        """
        compared = [
            (*self._larger_first(*x), self._compare(*x)) for x in self._standing(self._last)
        ]
        weights, owner, seen = self._weights, self.crowd.owner, set[int]()
        ranked = sorted(compared, key=lambda x: -x[2].score if x[2] else inf)
        if owner:
            ranked.sort(key=lambda x: not (x[2] and self.profiles[x[0]] is owner))
        for large, small, found in ranked:
            larger, smaller = self.profiles[large], self.profiles[small]
            limit = None if found else forbidden(larger, smaller)
            if small not in seen and (found or limit):
                seen.add(small)
                edge = review.edge(larger.signers, smaller.signers, found or _UNSCORED, (), weights)
                reason = weights.shortfall if edge.score < weights.same else "others fit as well"
                is_asked = found and (found.score >= weights.doubt or larger is owner)
                fate = Fate.DOUBTFUL if is_asked else Fate.APART
                reason = review.limit(limit) if limit else reason
                self._decisions.append((small, decided("people", edge, fate, reason)))
        return [(large, small, found) for large, small, found in compared if found]

    def _cluster(self) -> None:
        if len(self.profiles) <= self._weights.limits["largest block"]:
            self._possible = self._all_pairs()
            self._rivals = {number for pair in self._possible for number in pair}
        for margin in _MARGINS if self._rivals else ():
            first = margin == _MARGINS[0]
            self._last = self._candidates(1 if first else int(self._weights.limits["candidates"]))
            joined = self._join_all(self._last, self._weights.same + margin)
            if joined and len(self._compared) > _WORTH_FORGETTING:
                self._forget_outdated()
            if len(self._rivals) == 1 or not (joined or margin):
                break

    def _join_the_owner(self) -> None:
        """In a person's own list, the rest of the name's signatures are likely the owner's too."""
        self.crowd.find_owner(self.profiles.values(), self._weights.limits)
        if not (owner := self.crowd.owner):
            return
        number = next(number for number, each in self.profiles.items() if each is owner)
        self._compared.clear()
        while True:
            pairs = [_pair(number, other) for other in self.profiles if other != number]
            if not self._join_all(pairs, self._weights.same):
                break
            self._compared.clear()
        self._last += pairs

    def _larger_first(self, one: int, other: int) -> Pair:
        smaller = len(self.profiles[one].signers) < len(self.profiles[other].signers)
        return (other, one) if smaller else (one, other)

    def _compare(self, one: int, other: int) -> Comparison | None:
        """None if names or a hard limit forbid a join."""
        ours, theirs = self.profiles[one], self.profiles[other]
        key = one, other, len(ours.signers) + len(theirs.signers)
        if key not in self._compared:
            self._compared[key] = self._scorer.compare(ours, theirs, self.crowd)
        return self._compared[key]

    def _forget_outdated(self) -> None:
        sizes = {number: len(each.signers) for number, each in self.profiles.items()}
        self._compared = {
            key: found
            for key, found in self._compared.items()
            if sizes.get(key[0], -key[2]) + sizes.get(key[1], -key[2]) == key[2]
        }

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
        least = found.score - limits["lead"]
        return any(x and x.score > least and x.score >= self._weights.doubt for x in compared)

    def _join(self, pair: Pair, found: Comparison) -> None:
        kept, gone = self._larger_first(*pair)
        larger, smaller = self.profiles[kept], self.profiles.pop(gone)
        reasons = grounds(found, self._weights)
        edge = review.edge(larger.signers, smaller.signers, found, reasons, self._weights)
        self._decisions.append((kept, decided("people", edge, Fate.JOINED)))
        larger.grounds.update(reasons)
        larger.absorb(smaller)
        self._clusters.join(kept, gone)
        self._rivals.discard(gone)

    def _alike(self, pair: Pair) -> object:
        a, b = self.profiles[pair[0]].names[0], self.profiles[pair[1]].names[0]
        return not are_strangers(a, b) and likeness(a, b)

    def _standing(self, pairs: list[Pair]) -> list[Pair]:
        """What joins have left of some pairs."""
        if not self._decisions:
            return sorted(set(pairs))
        now = {_pair(self._current(one), self._current(other)) for one, other in pairs}
        return sorted([pair for pair in now if pair[0] != pair[1]])

    def _all_pairs(self) -> list[Pair]:
        named = [(number, self.profiles[number].names[0]) for number in sorted(self._rivals)]
        return [
            (one, other)
            for (one, a), (other, b) in combinations(named, 2)
            if a is b or (not are_strangers(a, b) and likeness(a, b))
        ]

    def _candidates(self, most: int) -> list[Pair]:
        if len(self._rivals) <= (self._weights.limits["largest block"] if most > 1 else 3):
            return self._standing(self._possible) if self._possible else self._all_pairs()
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


def grounds(found: Comparison, weights: Weights) -> tuple[str, ...]:
    of = weights.weights
    return tuple([name for name, value in found.features.items() if of[name] * value >= _GROUND])


def _anchored(signers: list[Signer]) -> list[Profile]:
    """A profile for each anchor and for each other signature."""
    units: dict[object, list[Signer]] = {}
    for number, signer in enumerate(in_order(signers)):
        units.setdefault(signer.identity.anchor if signer.identity else number, []).append(signer)
    return list(map(Profile, units.values()))


def _identified_since(profiles: Iterable[Profile]) -> dict[Name, list[int]]:
    """By name: the years in which its two earliest bearers first sign with an identifier."""
    years: dict[Name, list[int]] = {}
    for profile in profiles:
        for name in profile.names if profile.marks else ():
            identified = [each for each in profile.signers if each.identity]
            years.setdefault(name, []).append(_first_year(identified))
    return {name: sorted(each)[:2] for name, each in years.items()}


def _first_year(signers: list[Signer]) -> int:
    return min(each.year for each in signers)


def _is_loose(signers: list[Signer]) -> bool:
    return len(signers) == 1 and not signers[0].identity


def _pair(one: int, other: int) -> Pair:
    return (one, other) if one < other else (other, one)
