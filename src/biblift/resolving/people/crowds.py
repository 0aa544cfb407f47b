"""How many people seem to bear a name, which its rarity in the world does not tell.

The papers of one person are mostly linked by co-authors. So a name whose papers fall into many
such teams has many bearers, and a join of two of its clusters takes more evidence.
"""

from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from math import log, sqrt

from biblift.matching.clusters import Clusters
from biblift.resolving.people.likeness import likeness
from biblift.resolving.people.names import Name
from biblift.resolving.people.profiles import Evidence, Profile
from biblift.resolving.people.signers import RARITY, TELLING_NAME

_NEARLY_ALL = 0.8
_LEAST_SHARE = 0.2
"""Of an own list, what evidence alone must give to one person."""
_MOST_PARTS = 1.5
"""Times the root of its length: a list that falls into more parts is a search for a name."""
_OWN_LIST, _PER_LIKE_TITLE, _PER_SCATTER = 2.8, 90, -0.8
"""From a logistic regression on own lists and searches; the first is raised to favour the owner."""
_LASTING_TEAM = 3
"""From so many papers on."""


class Crowd:
    """The signatures of a block, before any are joined."""

    def __init__(self, profiles: Iterable[Profile], works: int = 0) -> None:
        self.works = works
        """How many the whole input has."""
        self.owner: Profile | None = None
        """The person whose own list of papers the input may be."""
        self.ownership = 0.0
        """From 0 if it looks like a search for the owner's name, to 1 if like their own list."""
        self.bearers: dict[Name, int] = {}
        """How many signatures each name has."""
        by_given_name: dict[str, list[Profile]] = {}
        for profile in profiles:
            name = profile.names[0]
            self.bearers[name] = self.bearers.get(name, 0) + len(profile.signers)
            by_given_name.setdefault(name.first, []).append(profile)
        self._signatures = sum(self.bearers.values())
        self._features = {first: _of_teams(each) for first, each in by_given_name.items()}

    def features(self, one: Name, other: Name) -> dict[str, float]:
        """Of those who have the fuller of two given names."""
        first = one.first if len(one.first) > len(other.first) else other.first
        return self._features.get(first, {})

    def find_owner(self, clusters: Collection[Profile], limits: Mapping[str, float]) -> None:
        """A name that signs nearly all papers is the owner's, unless it seems to have several."""
        if not limits["shortest own list"] <= self.works <= self._signatures / _NEARLY_ALL:
            return
        largest, *others = sorted(clusters, key=lambda each: -len(each.signers))
        alike = [each for each in others if likeness(largest.names[0], each.names[0])]
        marks = {mark for each in (largest, *alike) for mark in each.marks}
        signed = sum(len(each.signers) for each in (largest, *alike))
        if (
            alike
            and signed >= _NEARLY_ALL * self.works
            and len(largest.signers) >= _LEAST_SHARE * self.works
            and len(alike) < _MOST_PARTS * sqrt(self.works)
            and all(len(each.signers) < limits["prolific namesake"] for each in alike)
            and len(marks) == len(dict(marks))
        ):
            self.owner, self.ownership = largest, _ownership(largest, alike)


def _ownership(largest: Profile, rest: list[Profile]) -> float:
    """A person's stray papers are few, or on their usual subjects. Namesakes' papers are neither.

    One title says little, so those of the whole rest are judged together.
    """
    words = largest.evidence.words
    cosines = [Evidence(signer).words.cosine(words) for each in rest for signer in each.signers]
    like_titles, scatter = sum(cosines) / len(cosines), log(len(rest) * len(cosines))
    return min(max(_OWN_LIST + _PER_LIKE_TITLE * like_titles + _PER_SCATTER * scatter, 0), 1)


def _of_teams(profiles: list[Profile]) -> dict[str, float]:
    if len(profiles) == 1:
        return _of_sizes((len(profiles[0].signers),))
    teams, first_met = Clusters[int](), dict[int, int]()
    for number, profile in enumerate(profiles):
        telling = [x for x in profile.evidence.coauthors.weights if x & RARITY >= TELLING_NAME]
        for other in {first_met.setdefault(each, number) for each in telling} - {number}:
            teams.join(other, number)
    sizes: dict[int, int] = {}
    for number, profile in enumerate(profiles):
        head = teams.head(number)
        sizes[head] = sizes.get(head, 0) + len(profile.signers)
    return _of_sizes(tuple(sizes.values()))


@lru_cache(maxsize=256)
def _of_sizes(sizes: tuple[int, ...]) -> dict[str, float]:
    total, lasting = sum(sizes), sum(size >= _LASTING_TEAM for size in sizes)
    features = {
        "teams with the name": log(len(sizes)),
        "lasting teams with the name": log(lasting or 1),
        "one team has most papers": max(sizes) / total * (1 - 1 / sqrt(total)),
    }
    return {name: value for name, value in features.items() if value}
