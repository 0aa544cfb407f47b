"""How well each institution of the register fits a name in a text."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from biblift.matching.weights import Features, Weights
from biblift.resolving.institutions.affiliations import Name
from biblift.resolving.institutions.register import Bearer, is_head_first
from biblift.resolving.institutions.vocabulary import Words, vocabulary

_MOST_WORDS = 10

Register = Mapping[str, list[Bearer]]


class ScoredBearer(NamedTuple):
    score: float
    length: int
    """How many of the text's words the name covers."""
    bearer: Bearer
    features: Features


def blocks_of(name: Name) -> list[str]:
    """Where in the register its candidates are."""
    return [*_spans(name.words), *map(_block_of, name.wider)]


def _block_of(phrase: str) -> str:
    return vocabulary().key(tuple(phrase.split()))


@lru_cache(1 << 13)
def _spans(words: Words) -> dict[str, tuple[int, int]]:
    """The blocks of all the words, and of each run of them that could be a name."""
    known = vocabulary()
    spans = {known.key(words): (0, len(words))}
    if len(words) <= 2 or known.is_listed(words):
        return spans
    heads = [n for n, word in enumerate(words) if word in known.whole or word in known.hospital]
    heads = heads or [place for place, word in enumerate(words) if word in known.lesser]
    for head in heads[:3]:
        for start in range(max(0, head - 4), head + 1):
            for stop in range(max(head + 1, start + 2), min(len(words), start + _MOST_WORDS) + 1):
                if stop - start < len(words) and not known.needs_place(run := words[start:stop]):
                    spans.setdefault(known.key(run), (start, stop))
    return spans


def ranked(name: Name, register: Register, weights: Weights) -> list[ScoredBearer]:
    """Each institution once, the best first."""
    candidates = [
        ScoredBearer(round(weights.score(features), 2), length, bearer, features)
        for length, bearer, features in _candidates(name, register)
    ]
    if len(candidates) < 2:
        return candidates
    candidates.sort(
        key=lambda each: (-each.score, -each.length, each.bearer.term, each.bearer.name)
    )
    best: dict[str, ScoredBearer] = {}
    for each in candidates:
        best.setdefault(each.bearer.term, each)
    return list(best.values())


def _candidates(name: Name, register: Register) -> Iterator[tuple[int, Bearer, Features]]:
    spans = _spans(name.words)
    # What other texts give as a whole name has no word of a department left in it.
    is_whole = any(not each.was_cut for each in register.get(next(iter(spans)), ()))
    for block, (start, stop) in spans.items():
        for bearer in register.get(block, ()):
            if bearer.phrase or not name.vague:
                features = _of_bearer(name, bearer) | _of_span(name, start, stop, bearer, is_whole)
                yield stop - start, bearer, features
    for phrase in name.wider:
        for bearer in register.get(_block_of(phrase), ()):
            if bearer.phrase == phrase:
                length = phrase.count(" ") + 1
                features = _of_bearer(name, bearer) | _of_whole_name(name, phrase, bearer)
                features["further word of the name in ROR"] = max(0, length - len(name.words))
                yield length, bearer, features


def _of_bearer(name: Name, bearer: Bearer) -> dict[str, float]:
    features = {bearer.standing: 1.0} if bearer.standing else {}
    if name.country and bearer.country:
        features["same country" if name.country == bearer.country else "other country"] = 1
    if bearer.inactive:
        features["inactive in ROR"] = 1
    return features


def _of_whole_name(name: Name, phrase: str, bearer: Bearer) -> dict[str, float]:
    features = {"same words": 1.0}
    if bearer.standing in ("name in ROR", "other name in ROR"):
        features["nothing but the name in ROR"] = 1
    if phrase == bearer.phrase:
        features["word order as in ROR"] = 1
    if name.places and not set(name.places).isdisjoint(bearer.places):
        features["same town"] = 1
    if bearer.town and (town := set(bearer.town) - vocabulary().generic):
        features["town in ROR"] = len(town.intersection(name.places)) / len(town)
    return features


def _of_span(name: Name, start: int, stop: int, bearer: Bearer, is_whole: bool) -> dict[str, float]:
    known, before, after = vocabulary(), name.words[:start], name.words[stop:]
    features: dict[str, float] = {}
    if bearer.head_first is not None and bearer.head_first != is_head_first(name.words[start]):
        features["other word order and town"] = 1
    if not before and not after:
        return features | _of_whole_name(name, " ".join(name.words), bearer)
    if before and not _ends_unit(name, before, name.after_unit and not is_whole):
        features["other words before"] = 1
    if after and known.has_own_body(after):
        features["subject follows"] = 1
    elif after and not _is_unit(after) and not _is_address(after, bearer):
        if known.is_generic(after[:1]) and (known.is_generic(after) or not name.open_end):
            features["subject follows"] = 1
        elif not name.open_end or is_whole or len(after) > 2:
            features["other words follow"] = 1
    features["name amid department or address"] = 1
    return features


def _is_unit(words: Words) -> bool:
    known = vocabulary()
    return known.whole.isdisjoint(words) and not known.units.isdisjoint(words)


def _ends_unit(name: Name, before: Words, after_unit: bool) -> bool:
    known, last = vocabulary(), before[-1]
    if last in known.qualifiers:
        return False
    # Any other word before "University of" may belong to it, as in "Hebrew University of".
    if name.words[len(before)] in known.heads:
        return (after_unit or _is_unit(before)) and (known.is_subject(last) or last in known.units)
    return after_unit or known.is_subject(last) or _is_unit(before)


def _is_address(words: Words, bearer: Bearer) -> bool:
    known = vocabulary()
    if country := known.countries.get(words):
        return country == bearer.country
    first = next((word for word in words if word not in known.qualifiers), words[0])
    return first in bearer.places or not first.isalpha() or words[-1] in known.streets
