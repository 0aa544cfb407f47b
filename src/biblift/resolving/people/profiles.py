"""What the signatures of a cluster have together."""

from collections.abc import Iterable
from functools import lru_cache
from math import sqrt
from operator import mul
from zlib import crc32

from biblift.model.people import Mark
from biblift.model.rows import WorkKey
from biblift.resolving.people.names import Name, parse
from biblift.resolving.people.signers import (
    RARITY,
    STOP_WORD,
    Signer,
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
        values = weights.values()
        self.square: int = sum(map(mul, values, values))

    def add(self, other: "Bag") -> None:
        weights, growth = self.weights, 0
        for token, weight in other.weights.items():
            before = weights.get(token, 0)
            weights[token] = before + weight
            growth += before * weight
        self.square += other.square + 2 * growth

    def cosine(self, other: "Bag") -> float:
        ours, theirs = self.weights, other.weights
        product = 0
        for token in ours.keys() & theirs.keys():
            product += ours[token] * theirs[token]
        return product and product / sqrt(self.square * other.square)


def _words(tokens: Iterable[int]) -> Bag:
    return Bag({each: (each & RARITY) - STOP_WORD for each in tokens})


@lru_cache(maxsize=1 << 12)
def _places(affiliations: tuple[str, ...]) -> list[int]:
    return word_tokens(" ".join(affiliations), "affiliation")


class Evidence:
    """What the papers of a cluster say."""

    def __init__(self, signer: Signer) -> None:
        paper = decode_paper(signer.paper)
        own, own_initialled = signer.tokens.full, signer.tokens.initialled
        self.coauthors = Bag({each: each & RARITY for each in paper.authors if each != own})
        self.initialled = Bag({t: t & RARITY for t in paper.initialled if t != own_initialled})
        self.words = _words(paper.words)
        self.venues = Bag({paper.venue: 1} if paper.venue else {})
        self.affiliations = _words(_places(signer.affiliations))
        self.venue_words = _words(paper.venue_words)
        self.placed = int(bool(signer.affiliations))
        self.papers = {crc32(signer.work.encode())}
        self.cited = set(paper.cited)
        self.first_year, self.last_year = signer.year or _NO_YEAR, signer.year

    def add(self, other: "Evidence") -> None:
        self.coauthors.add(other.coauthors)
        self.initialled.add(other.initialled)
        self.words.add(other.words)
        self.venues.add(other.venues)
        self.affiliations.add(other.affiliations)
        self.venue_words.add(other.venue_words)
        self.placed += other.placed
        self.papers |= other.papers
        self.cited |= other.cited
        self.first_year = min(self.first_year, other.first_year)
        self.last_year = max(self.last_year, other.last_year)


class Profile:
    """Some signatures that are taken for one person's."""

    def __init__(self, signers: list[Signer]) -> None:
        self.signers = signers
        self.works: set[WorkKey] = set()
        self.ids: set[str] = set()
        self.marks: set[Mark] = set()
        self.grounds: set[str] = set()
        """The features on which its joins rest."""
        self._evidence: Evidence | None = None
        self._absorbed: list[Evidence] = []
        """To be added to it, if the profile is compared again."""
        names = set()
        for signer in signers:
            self.works.add(signer.work)
            names.add(parse(signer.name))
            if signer.identity:
                self.ids.update(signer.identity.ids)
                self.marks.update(signer.identity.marks)
        self.names = _fullest(names)
        """The fullest first."""

    @property
    def evidence(self) -> Evidence:
        """Gathered when it is first needed: most names have nobody to be compared with."""
        if not self._evidence:
            self._evidence = Evidence(self.signers[0])
            for signer in self.signers[1:]:
                self._evidence.add(Evidence(signer))
        while self._absorbed:
            self._evidence.add(self._absorbed.pop())
        return self._evidence

    def absorb(self, other: "Profile") -> None:
        if self._evidence:
            self._absorbed.append(other.evidence)
        other._evidence = None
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
    return sorted(names, key=lambda x: (not x.characters, -len("".join(x.words)), x))[:_MOST_NAMES]


def broken_limit(one: set[Mark], other: set[Mark]) -> str | None:
    """The hard limit for which two clusters have values, and none in common."""
    if not (one and other):
        return None
    limits = {limit for limit, _ in one} & {limit for limit, _ in other}
    return min(limits - {limit for limit, _ in one & other}, default=None)
