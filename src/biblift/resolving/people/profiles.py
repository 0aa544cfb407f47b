"""What the signatures of a cluster have together."""

from collections.abc import Iterable
from functools import cached_property
from math import sqrt
from zlib import crc32

from biblift.model.people import Mark
from biblift.resolving.people.names import Name, parse
from biblift.resolving.people.signers import (
    RARITY,
    STOP_WORD,
    Signer,
    author_tokens,
    decode_paper,
    word_tokens,
)

_MOST_NAMES = 4
_NO_YEAR = 9999


class Bag:
    """Tokens with weights that add up, compared by their cosine."""

    __slots__ = ("square", "weights")

    def __init__(self, weights: dict[int, int]) -> None:
        self.weights = weights
        self.square = sum([each * each for each in weights.values()])

    def add(self, other: "Bag") -> None:
        weights, growth = self.weights, 0
        for token, weight in other.weights.items():
            before = weights.get(token, 0)
            weights[token] = before + weight
            growth += before * weight
        self.square += other.square + 2 * growth

    def cosine(self, other: "Bag") -> float:
        ours, theirs = self.weights, other.weights
        if not (shared := ours.keys() & theirs.keys()):
            return 0.0
        product = sum([ours[each] * theirs[each] for each in shared])
        return product / sqrt(self.square * other.square)


def _words(tokens: Iterable[int]) -> Bag:
    return Bag({each: (each & RARITY) - STOP_WORD for each in tokens})


class Evidence:
    """What the papers of a cluster say."""

    def __init__(self, signer: Signer) -> None:
        paper = decode_paper(signer.paper)
        own, own_initialled = author_tokens(signer.name)
        self.own = {own}
        self.coauthors = Bag({each: each & RARITY for each in paper.authors if each != own})
        self.initialled = Bag({t: t & RARITY for t in paper.initialled if t != own_initialled})
        self.words = _words(paper.words)
        self.venues = Bag({paper.venue: 1} if paper.venue else {})
        self.affiliations = _words(
            word_tokens(" ".join(signer.affiliations), "affiliation") if signer.affiliations else ()
        )
        self.papers = {crc32(signer.work.encode())}
        self.cited = set(paper.cited)
        self.first_year, self.last_year = paper.year or _NO_YEAR, paper.year

    def add(self, other: "Evidence") -> None:
        self.own |= other.own
        self.coauthors.add(other.coauthors)
        self.initialled.add(other.initialled)
        self.words.add(other.words)
        self.venues.add(other.venues)
        self.affiliations.add(other.affiliations)
        self.papers |= other.papers
        self.cited |= other.cited
        self.first_year = min(self.first_year, other.first_year)
        self.last_year = max(self.last_year, other.last_year)


class Profile:
    """Some signatures that are taken for one person's."""

    def __init__(self, signers: list[Signer]) -> None:
        self.signers = signers
        self.works = {each.work for each in signers}
        self.names = _fullest({parse(each.name) for each in signers})
        """The fullest first."""
        identities = [each.identity for each in signers if each.identity]
        self.ids = {author_id for each in identities for author_id in each.ids}
        self.marks = {mark for each in identities for mark in each.marks}
        self.grounds: set[str] = set()
        """The features on which its joins rest."""

    @cached_property
    def evidence(self) -> Evidence:
        evidence = Evidence(self.signers[0])
        for signer in self.signers[1:]:
            evidence.add(Evidence(signer))
        return evidence

    def absorb(self, other: "Profile") -> None:
        self.evidence.add(other.evidence)
        del other.evidence
        self.signers += other.signers
        self.works |= other.works
        if self.names != other.names:
            self.names = _fullest({*self.names, *other.names})
        self.ids |= other.ids
        self.marks |= other.marks
        self.grounds |= other.grounds


def _fullest(names: set[Name]) -> list[Name]:
    if len(names) == 1:
        return list(names)
    return sorted(names, key=lambda name: (-len("".join(name.words)), name))[:_MOST_NAMES]


def broken_limit(one: set[Mark], other: set[Mark]) -> str | None:
    """The hard limit for which two clusters have values, and none in common."""
    if not (one and other):
        return None
    limits = {limit for limit, _ in one} & {limit for limit, _ in other}
    return min(limits - {limit for limit, _ in one & other}, default=None)
