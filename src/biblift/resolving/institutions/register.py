"""`--match institutions`: the names in all affiliations make a register, and each text is scored
against it. A name's block is its set of words."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from biblift.matching.weights import Features, Weights
from biblift.model.institutions import Institution
from biblift.model.rows import Row, Value
from biblift.resolving.institutions.affiliations import Name, vocabulary
from biblift.resolving.institutions.stated import InstitutionClaim, text_term

_MOST_PLACES = 12
_MOST_WORDS = 10
_MOST_SPELLINGS = 10


class Spelling(Row, omit_defaults=True):
    """A name, under its block, as one text or one institution with a ROR id has it."""

    text: str
    country: str | None
    places: tuple[str, ...]
    ror: str | None = None
    """The term of that institution."""
    standing: str | None = None
    """The feature that such a name gives."""


class Bearer(Value, frozen=True):
    """An institution that has a name."""

    term: str
    name: str
    country: str | None
    places: tuple[str, ...]
    standing: str | None


class Bearers(Row):
    """Those of the block that is the key."""

    bearers: list[Bearer]


class Candidate(NamedTuple):
    score: float
    length: int
    """How many of the text's words the name covers."""
    bearer: Bearer
    features: Features


def spellings_of(names: Iterable[Name]) -> Iterator[Spelling]:
    for name in names:
        if not name.after_unit:
            yield Spelling(vocabulary().key(name.words), name.text, name.country, name.places)


def ror_spellings(claim: InstitutionClaim) -> Iterator[Spelling]:
    known, institution = vocabulary(), claim.institution
    town = known.words(institution.city or "")
    names = [(name, "other name in ROR") for name in institution.names[1:]]
    names += [(name, "name in ROR") for name in institution.names[:1]]
    names += [(acronym, "acronym in ROR") for acronym in claim.acronyms]
    for text, standing in names:
        # OpenAlex and ROR call a company's branch "Wall Systems (Japan)".
        words = known.words(text.partition(" (")[0])
        if words and known.is_generic(words):
            words += town
        if words:
            yield Spelling(known.key(words), text, institution.country, town, claim.key, standing)


def register(
    spellings: list[Spelling], base: str, largest: int, holder: Callable[[str], str | None]
) -> tuple[Bearers, list[Institution]]:
    """The bearers of one name, and those of them that have no ROR id: one for each country.

    The most used one has the plain term, unless `holder` tells in which country it was given.
    """
    texts = [each for each in spellings if not each.ror]
    registered = sorted({(each.ror, each.text): each for each in spellings if each.ror}.items())
    rors = [each for _, each in registered] if len(registered) <= largest else []
    bearers = [
        Bearer(
            ror.ror or "",
            ror.text,
            ror.country,
            _places(texts, ror.country) + ror.places,
            ror.standing,
        )
        for ror in rors
    ]
    named = {each.country for each in rors if each.standing != "acronym in ROR"}
    ranked = _free_countries(texts, named, {each.country for each in rors})
    names = _by_preference(Counter(each.text for each in texts))
    inferred = []
    held = holder(text_term(base, names[0])) if ranked and ranked[0] else None
    for place, country in enumerate(ranked):
        first = not place and not named
        is_plain = country == held if held else first
        term = text_term(base, names[0] if is_plain else f"{names[0]}, {country}")
        standing = "most used" if first else None
        bearers.append(Bearer(term, names[0], country, _places(texts, country), standing))
        inferred.append(Institution(term, tuple(names[:_MOST_SPELLINGS]), country))
    return Bearers(spellings[0].key, bearers), inferred


def _free_countries(
    texts: list[Spelling], named: set[str | None], taken: set[str | None]
) -> list[str | None]:
    """Those of the texts in which no ROR institution has the name, the most used first."""
    if None in named or not texts:
        return []
    uses = Counter(each.country for each in texts if each.country and each.country not in taken)
    ranked: list[str | None] = [*sorted(uses, key=lambda code: (-uses[code], code))]
    return ranked or ([] if taken else [None])


def _by_preference(uses: Counter[str]) -> list[str]:
    """Written out and not in capitals, then the most used."""
    return sorted(
        uses, key=lambda text: (text.isupper(), "." in text, -uses[text], -len(text), text)
    )


def _places(texts: list[Spelling], country: str | None) -> tuple[str, ...]:
    uses = Counter(
        word for each in texts if each.country in (None, country) for word in each.places
    )
    return tuple(sorted(uses, key=lambda word: (-uses[word], word))[:_MOST_PLACES])


def spans_of(name: Name) -> dict[str, tuple[int, int]]:
    """The blocks of all the name's words, and of each run of them that could be a name."""
    known, words = vocabulary(), name.words
    spans = {known.key(words): (0, len(words))}
    heads = [place for place, word in enumerate(words) if word in known.whole | known.hospital]
    heads = heads or [place for place, word in enumerate(words) if word in known.lesser]
    for head in heads[:3] if len(words) > 2 else ():
        for start in range(max(0, head - 4), head + 1):
            for stop in range(max(head + 1, start + 2), min(len(words), start + _MOST_WORDS) + 1):
                if not known.needs_place(words[start:stop]):
                    spans.setdefault(known.key(words[start:stop]), (start, stop))
    return spans


def ranked(
    name: Name,
    spans: dict[str, tuple[int, int]],
    register: Mapping[str, list[Bearer]],
    weights: Weights,
) -> list[Candidate]:
    """Each institution once, the best first."""
    candidates = []
    for block in spans.keys() & register.keys():
        start, stop = spans[block]
        for bearer in register[block]:
            features = _features(name, name.words[:start], name.words[stop:], bearer)
            score = round(weights.score(features), 2)
            candidates.append(Candidate(score, stop - start, bearer, features))
    candidates.sort(
        key=lambda each: (-each.score, -each.length, each.bearer.term, each.bearer.name)
    )
    best: dict[str, Candidate] = {}
    for each in candidates:
        best.setdefault(each.bearer.term, each)
    return list(best.values())


def _features(
    name: Name, before: tuple[str, ...], after: tuple[str, ...], bearer: Bearer
) -> Features:
    known = vocabulary()
    features = {bearer.standing: 1.0} if bearer.standing else {}
    if name.country and bearer.country:
        features["same country" if name.country == bearer.country else "other country"] = 1
    if not before and not after and not name.after_unit:
        features["same words"] = 1
        if bearer.standing in ("name in ROR", "other name in ROR"):
            features["nothing but the name in ROR"] = 1
        if not set(name.places).isdisjoint(bearer.places):
            features["same town"] = 1
        return features
    if before and not _ends_unit(name, before):
        features["other words before"] = 1
    if after and not _is_unit(after) and not _is_address(after, bearer):
        features["subject follows" if after[0] in known.generic else "other words follow"] = 1
    features["name amid department or address"] = 1
    return features


def _is_unit(words: tuple[str, ...]) -> bool:
    known = vocabulary()
    return known.whole.isdisjoint(words) and not known.units.isdisjoint(words)


def _ends_unit(name: Name, before: tuple[str, ...]) -> bool:
    known = vocabulary()
    if before[-1] in known.qualifiers:
        return False
    # Any other word before "University of" may belong to it, as in "Hebrew University of".
    if name.words[len(before)] in known.heads:
        return (name.after_unit or _is_unit(before)) and before[-1] in known.subjects | known.units
    return name.after_unit or before[-1] in known.subjects or _is_unit(before)


def _is_address(words: tuple[str, ...], bearer: Bearer) -> bool:
    if country := vocabulary().countries.get(words):
        return country == bearer.country
    return words[0] in bearer.places or not words[0].isalpha()
