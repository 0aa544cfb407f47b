"""Which work of the graph a reference without a DOI means: the features, and the ranking.

A reference in fields is written out as a text, so that both kinds are compared in one way.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq

from biblift.matching.weights import Features, Weights
from biblift.model.rows import WorkKey
from biblift.model.works import Reference
from biblift.resolving.references.targets import WORD, IndexEntry, Target, decode_targets
from biblift.resolving.references.texts import (
    NUMBER,
    letters_of,
    phrases_of,
    places_of,
    plain,
    written_out,
)

_YEAR = re.compile(r"(?<![0-9])(?:1[89]|20)[0-9]{2}(?![0-9])")
_PAGES = re.compile(r"[0-9] ?[-—]+ ?[0-9]")
_PREPRINT = ("rxiv", " corr ", "preprint", "ssrn")
_MEETING = re.compile(r" (?:proc |proceedings|conf |conference|symp|workshop)")
_PERIODICAL = re.compile(r" (?:journal|trans |transactions|letters|magazine)")
_PART_OF = re.compile(r"""[.,")] ?in(?:\b|proc)""")
_UNTELLING = frozenset({"the", "and", "for", "journal"})
_RUN_OF_WORDS = re.compile(r"[\w '-]+")
_MAIN_TITLE = re.compile(r"[^,]*[:.?!(—]")
_SHORT_TITLE = 25
_WORDS_OF_A_NAME = 3
_WORDS_OF_A_TITLE = 4


class ScoredTarget(NamedTuple):
    score: float
    target: Target
    features: Features


def candidates(
    reference: Reference, entries: Iterable[IndexEntry]
) -> Iterator[tuple[Target, Features]]:
    """The targets that have their title, or their first author and their place, in the text."""
    text = plain(written_out(reference))
    letters, signed = letters_of(text), bool(reference.text or reference.name)
    for entry in entries:
        # Most entries share only some common words, and a name rules them out at little cost.
        named = any(map(text.__contains__, entry.families))
        may_be = named or not (signed and entry.families)
        if not (may_be or (entry.phrases and entry.phrases[0] in letters)):
            continue
        # A chapter's reference names the book too.
        if entry.kind == "whole" and (reference.page or _PART_OF.search(text)):
            continue
        title = _title_features(text, letters, entry)
        if not named and ("title runs on" in title or "main title only" in title):
            continue
        if not (title or (may_be and _has_place(reference, text, entry))):
            continue
        rest = _Rest(reference, text, entry)
        for target in decode_targets(entry.targets):
            features = rest.features(target)
            if found := title or _place_only(reference, text, target, features):
                yield target, found | features


def _has_place(reference: Reference, text: str, entry: IndexEntry) -> bool:
    return entry.page in text and not set(entry.places()).isdisjoint(places_of(reference, text))


def _place_only(
    reference: Reference, text: str, target: Target, features: Features
) -> dict[str, float]:
    """Many journals have this volume in this year, and a Wang on this page of it."""
    share = features.get("share of the venue's words", 0)
    is_titled = bool(reference.title) or _has_title(text, target)
    if "work without authors" in features:
        return {"no title": 1} if share == 1 and not is_titled else {}
    leading = [word for word in WORD.findall(text) if len(word) > 1][:_WORDS_OF_A_NAME]
    if target.families[0] not in leading:
        return {}
    if is_titled:
        return {"no title": 1, "another title": 1} if share > 1 / 2 else {}
    return {"no title": 1} if share > 1 / 2 else {"no title": 1, "no title, and another venue": 1}


def _has_title(text: str, target: Target) -> bool:
    """Whether several words stand together that are not the venue's."""
    venue = {start for name in target.containers for start in _container(name).starts}
    return any(
        sum(word[:3] not in venue for word in run.split() if len(word) > 3) >= _WORDS_OF_A_TITLE
        for run in _RUN_OF_WORDS.findall(text)
    )


def _title_features(text: str, letters: str, entry: IndexEntry) -> dict[str, float]:
    title, own = letters_of(entry.title), entry.phrases
    if not own:
        return {}
    likeness = _likeness(title, letters)
    if not (likeness or own[0] in letters):
        return {}
    phrases = phrases_of(text)
    features: dict[str, float] = {}
    if likeness:
        features["title"] = 1
        if likeness < 97:
            features["title differs a little"] = 1
    elif own[0] in phrases and _MAIN_TITLE.match(entry.title):
        features["main title only"] = 1
    else:
        return {}
    start, end = own[0][:8], (own[-1] if likeness else own[0])[-8:]
    if not (any(p.startswith(start) for p in phrases) and any(p.endswith(end) for p in phrases)):
        features["title runs on"] = 1
    if len(title if likeness else own[0]) < _SHORT_TITLE:
        features["short title"] = 1
    return features


def _likeness(title: str, letters: str) -> float:
    """In percent, of the title and its best place among the letters; 0 below 90."""
    if title in letters:
        return 100
    # 90% anywhere takes 9 of 11 letters in their order, and that is far quicker to rule out.
    if len(title) >= len(letters) or 11 * LCSseq.similarity(title, letters) < 9 * len(title):
        return 0
    return fuzz.partial_ratio(title, letters, score_cutoff=90)


class _Rest:
    """A reference without an entry's title, whose words and numbers are no further evidence."""

    def __init__(self, reference: Reference, text: str, entry: IndexEntry) -> None:
        self._text = text = text.replace(entry.title.rstrip("."), " ", 1)
        self._signed = bool(reference.text or reference.name)
        words = WORD.findall(text)
        self._spaced = f" {' '.join(words)} "
        self._venue = _venue_of(words)
        self._preprint = any(map(self._spaced.__contains__, _PREPRINT))
        self._of_place = _place_features(reference, text, entry)

    def features(self, target: Target) -> dict[str, float]:
        text, spaced = self._text, self._spaced
        features: dict[str, float] = {}
        named = [
            name in text and (len(name) > 3 or f" {name} " in spaced) for name in target.families
        ]
        if not (named and self._signed):
            features["work without authors"] = 1
        elif not any(named):
            features["no author in common"] = 1
        elif named[0]:
            features["first author"] = 1
        features |= self._of_place
        if (target.kind == "preprint") != self._preprint:
            features["only one is a preprint"] = 1
        elif names := list(map(_container, target.containers)):
            ours, theirs = self._venue, names[0]
            features["share of the venue's words"] = max(map(self._share_of, names))
            if ours.meeting != ours.periodical and (
                theirs.periodical if ours.meeting else theirs.meeting
            ):
                features["journal against conference"] = 1
        return features

    def _share_of(self, venue: "_Venue") -> float:
        if len(venue.acronym) > 2 and f" {venue.acronym} " in self._spaced:
            return 1
        shared = len(venue.starts & self._venue.starts)
        return shared and shared / len(venue.starts)


def _place_features(reference: Reference, text: str, entry: IndexEntry) -> dict[str, float]:
    numbers = set(NUMBER.findall(text))
    features: dict[str, float] = {}
    if entry.year and (years := _YEAR.findall(text)):
        gap = min(abs(int(year) - entry.year) for year in years)
        features[("same year", "a year apart", "years apart")[min(gap, 2)]] = 1
    if entry.volume:
        features["same volume" if entry.volume in numbers else "volume not named"] = 1
    if entry.page and entry.page in numbers:
        features["same first page"] = 1
    elif entry.page and (
        _PAGES.search(text) or any(x[0] == entry.volume != "" for x in places_of(reference, text))
    ):
        features["other pages"] = 1
    return features


class _Venue(NamedTuple):
    starts: set[str]
    """Words are compared by their start, since either side may abbreviate them."""
    meeting: bool
    periodical: bool
    acronym: str = ""


def _venue_of(words: list[str]) -> _Venue:
    starts = {word[:3] for word in words if len(word) > 2 and word not in _UNTELLING}
    spaced = f" {' '.join(words)} "
    return _Venue(starts, bool(_MEETING.search(spaced)), bool(_PERIODICAL.search(spaced)))


@lru_cache(4096)
def _container(name: str) -> _Venue:
    words = WORD.findall(plain(name))
    acronym = "".join(word[0] for word in words if len(word) > 3)
    return _venue_of(words)._replace(acronym=acronym)


def ranked(
    reference: Reference, citing: WorkKey, entries: Iterable[IndexEntry], weights: Weights
) -> list[ScoredTarget]:
    """Those worth a decision, the best first. No work cites itself.

    A reference that fits a preprint and a published work means the published one.
    """
    scored = [
        ScoredTarget(round(weights.score(features), 2), target, features)
        for target, features in candidates(reference, entries)
        if target.work != citing
    ]
    ranking = sorted(scored, key=lambda each: (-each.score, each.target.work))
    if ranking and ranking[0].target.kind == "preprint" and ranking[0].score >= weights.same:
        enough = weights.same + weights.weights["only one is a preprint"]
        if published := [c for c in ranking if c.score >= enough and c.target.kind != "preprint"]:
            return [_beside_its_preprint(each, weights) for each in published]
    return [each for each in ranking if each.score >= weights.doubt]


def _beside_its_preprint(published: ScoredTarget, weights: Weights) -> ScoredTarget:
    """The preprint's fit vouches for it."""
    features = {k: v for k, v in published.features.items() if k != "only one is a preprint"}
    return ScoredTarget(
        max(round(weights.score(features), 2), weights.same), published.target, features
    )
