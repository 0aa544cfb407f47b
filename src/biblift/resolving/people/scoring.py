"""The features of two clusters of signatures, whose weighted sum says if they are one person."""

from collections.abc import Callable, Sequence
from itertools import islice
from math import log, log1p, sqrt
from typing import NamedTuple

from biblift.matching.weights import Weights
from biblift.resolving.people.crowds import Crowd
from biblift.resolving.people.likeness import Likeness, likeness
from biblift.resolving.people.profiles import Evidence, Profile, broken_limit
from biblift.resolving.people.signers import RARITY, TELLING_NAME

_USUAL_NAME = 16
_RAREST_NAME = 26
_WRITTEN_ALIKE = 6
"""What it is worth, in rarity, that two clusters share a spelling."""
_MOST_CIRCLES = 16
_LONG_SILENCE = 10


class Comparison(NamedTuple):
    score: float
    features: dict[str, float]


class Scorer:
    OPEN = (-5.0, 3.0)
    """Around the threshold, where the co-authors' own circles can still change the outcome."""

    def __init__(self, weights: Weights, circle_of: Callable[[int], Sequence[int]]) -> None:
        self.weights = weights
        self._circle_of = circle_of

    def compare(self, one: Profile, other: Profile, crowd: Crowd) -> Comparison | None:
        """None if names or a hard limit forbid a join."""
        if not (alike := names_alike(one, other)) or forbidden(one, other):
            return None
        if len(one.signers) > len(other.signers):
            one, other = other, one
        features = _of_names(one, other, alike, crowd)
        ours, theirs = one.evidence, other.evidence
        abbreviated = one.names[0].abbreviated or other.names[0].abbreviated
        _add_coauthors(features, ours, theirs, abbreviated)
        _add_papers(features, ours, theirs)
        if one.ids and other.ids:
            _add_ids(features, one.ids, other.ids)
        score = self.weights.score(features)
        is_open = self.OPEN[0] < score - self.weights.same < self.OPEN[1]
        if is_open and (near := self._near(ours, theirs)):
            features |= near
            score += self.weights.score(near)
        return Comparison(score, features)

    def _near(self, ours: Evidence, theirs: Evidence) -> dict[str, float]:
        """Whether the co-authors of one have written with those of the other."""
        known = theirs.coauthors.weights.keys()
        telling = (each for each in ours.coauthors.weights if each & RARITY >= TELLING_NAME)
        closeness = shared = 0.0
        for coauthor in islice(telling, _MOST_CIRCLES):
            circle = self._circle_of(coauthor)
            if coauthor in known:
                shared += 1 / log(3 + len(circle))
            elif circle and not known.isdisjoint(circle):
                both = len((known & circle).difference(ours.coauthors.weights))
                closeness += both / sqrt(len(circle) * len(known))
        features = {"co-authors with small circles": sqrt(shared)} if shared else {}
        if closeness:
            features["co-authors' co-authors"] = closeness**0.75
        return features


def names_alike(one: Profile, other: Profile) -> Likeness | None:
    """The fullest names must agree, so that "Y. Li" does not join Yi Li and Yu Li."""
    alike = likeness(one.names[0], other.names[0])
    if alike and len(one.names) + len(other.names) > 2:
        pairs = (likeness(ours, theirs) for ours in one.names for theirs in other.names)
        return max(
            filter(None, pairs), key=lambda p: p.rarity + _WRITTEN_ALIKE * (not p.difference)
        )
    return alike


def forbidden(one: Profile, other: Profile) -> str | None:
    """The hard limit that a join would break."""
    return broken_limit(one.marks, other.marks) if one.works.isdisjoint(other.works) else "paper"


def _of_names(one: Profile, other: Profile, alike: Likeness, crowd: Crowd) -> dict[str, float]:
    """`one` is the smaller."""
    small, large, a, b = len(one.signers), len(other.signers), one.names[0], other.names[0]
    rarity = min(alike.rarity, _RAREST_NAME) - _USUAL_NAME
    features = {"any pair": 1.0, "rare name": rarity, **crowd.features(a, b)}
    if crowd.owner in (one, other):
        features["owner of the list"] = crowd.ownership * min(large / crowd.works, 1)
    if alike.difference:
        features[alike.difference] = 1.0
    if a.abbreviated and b.abbreviated:
        features["no given name in either"] = 1.0
    everyone = max(crowd.bearers.get(a, 0), crowd.bearers.get(b, 0))
    if everyone <= small + large:
        features["nobody else has the name"] = sqrt(2 / (small + large))
    else:
        features["others have the name"] = log(everyone / (small + large))
    if large > 1:
        features["papers of the larger"] = log(large)
    if small > 1:
        features["papers of the smaller"] = log(small)
        features["rare name on many papers"] = log(small) * rarity
    return features


def _add_coauthors(
    features: dict[str, float], ours: Evidence, theirs: Evidence, abbreviated: bool
) -> None:
    """A record that abbreviates one name abbreviates them all."""
    one, other = (
        (ours.initialled, theirs.initialled) if abbreviated else (ours.coauthors, theirs.coauthors)
    )
    fewer = min(len(one.weights), len(other.weights))
    if abbreviated:
        features["initials only"] = 1.0
    if shared := one.weights.keys() & other.weights.keys():
        features["co-authors"] = sqrt(one.cosine(other))
        features["share of co-authors"] = len(shared) / fewer
        chance = log(len(one.weights) * len(other.weights), 4)
        surprise = sum([max((each & RARITY) - chance, 0) for each in shared])
        features["rare co-authors"] = log1p(surprise)
    elif not fewer:
        features["no co-authors"] = 1.0
    else:
        features["no shared co-author"] = log1p(fewer)


def _add_papers(features: dict[str, float], ours: Evidence, theirs: Evidence) -> None:
    if words := ours.words.cosine(theirs.words):
        features["title words"] = sqrt(words)
        features["title words of many papers"] = sqrt(words) * log(len(ours.papers))
    if words := ours.venue_words.cosine(theirs.venue_words):
        features["venue words"] = sqrt(words) / (1 + log(len(theirs.papers)) / 2)
    if venues := ours.venues.cosine(theirs.venues):
        features["venues"] = sqrt(venues)
    if ours.affiliations.square and theirs.affiliations.square:
        alike = ours.affiliations.cosine(theirs.affiliations)
        # People move, so a few affiliations say little against a long career.
        known = sqrt(ours.placed * theirs.placed / len(ours.papers) / len(theirs.papers))
        features["affiliations"], features["other affiliations"] = alike, (1 - sqrt(alike)) * known
    if not (ours.cited.isdisjoint(theirs.papers) and theirs.cited.isdisjoint(ours.papers)):
        features["self-citation"] = 1.0
    if ours.cited and (references := len(ours.cited & theirs.cited)):
        features["shared references"] = log1p(references)
    if ours.last_year and theirs.last_year:
        gap = max(ours.first_year - theirs.last_year, theirs.first_year - ours.last_year)
        if gap > 0:
            features["years apart"] = log1p(min(gap, _LONG_SILENCE))
        if gap > _LONG_SILENCE:
            features["decades apart"] = (gap - _LONG_SILENCE) / 10


def _add_ids(features: dict[str, float], ours: set[str], theirs: set[str]) -> None:
    if not ours.isdisjoint(theirs):
        features["shared author id"] = 1.0
    elif {each.partition("/")[0] for each in ours} & {each.partition("/")[0] for each in theirs}:
        features["two ids of one source"] = 1.0
