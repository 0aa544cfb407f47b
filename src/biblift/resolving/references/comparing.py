"""Which work of the graph a reference without a DOI means: its blocks, and its features.

A reference in fields is written out as a text, so that both kinds are compared in one way.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from msgspec import Raw, Struct, msgpack
from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq

from biblift.iris import work_term
from biblift.matching.verdicts import Member
from biblift.matching.weights import Features, Weights
from biblift.model.rows import Row, WorkKey
from biblift.model.works import Reference, Work
from biblift.ontology import INFORMAL, WHOLES
from biblift.rdf.terms import text_of

_ACCENTS = re.compile("[\u0300-\u036f]+")
_JOINERS = (" ", "-", "‐", "'", "’", "/", "–")
_WORD = re.compile(r"[^\W\d_]+")
_NUMBER = re.compile(r"[0-9]+")
_NOT_LETTERS = re.compile(r"[\W_]+")
_ASCII_MARKS = bytes(code for code in range(128) if not chr(code).isalnum())
_ASCII_JOINERS = "".join(filter(str.isascii, _JOINERS)).encode()
_MARKS_TO_SPACES = re.sub(rb"\W", b" ", bytes(range(256)))
_SHORTEST_PHRASE = 8
_PHRASE = re.compile(rf"\w{{{_SHORTEST_PHRASE},}}")
_YEAR = re.compile(r"(?<![0-9])(?:1[89]|20)[0-9]{2}(?![0-9])")
_PAGES = re.compile(r"[0-9] ?(?:-+|[–—‐]) ?[0-9]")
_VOLUME_AND_PAGE = re.compile(r"\b([0-9]+)(?: ?\([0-9–-]+\))?[,:] ?(?:pp?\. ?)?[a-z]?([0-9]+)")
_PREPRINT = ("rxiv", " corr ", "preprint", "ssrn")
_MEETING = re.compile(r" (?:proc |proceedings|conf |conference|symp|workshop)")
_PERIODICAL = re.compile(r" (?:journal|trans |transactions|letters|magazine)")
_PART_OF = re.compile(r"""[.,"”)] ?in(?:\b|proc)""")
_BLOCK_LETTERS = 20
_SHORT_TITLE = 25
_LONGEST_TEXT = 1000
_MOST_NAMES = 6


class Bibliography(Row):
    """The references without a DOI of the work whose key this has."""

    references: tuple[Reference, ...]
    named: dict[int, list[Member]]
    """By the user's verdicts, and by their places."""


class Target(Row):
    """What a reference may say of a work, in lower case and unaccented. The key is its title."""

    work: WorkKey
    term: str
    families: list[str]
    year: int
    container: str
    volume: str
    page: str
    preprint: bool
    whole: bool
    """Whether it is a book or proceedings."""


class Entry(Struct, array_like=True, gc=False):
    """The targets that share title and place, and so are compared with a reference as one."""

    title: str
    year: int
    volume: str
    page: str
    whole: bool
    targets: Raw
    """Decoded only if the reference has the title or the place."""


_decode_targets = msgpack.Decoder(list[Target]).decode
_encode = msgpack.Encoder().encode


class Candidate(NamedTuple):
    score: float
    target: Target
    features: Features


def plain(text: str) -> str:
    """As `spelling.fold`, but rougher and quick enough for every reference of a dump."""
    text = text[:_LONGEST_TEXT].lower()
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text))


def target_of(work: Work, base: str) -> Target:
    get = work.facts.get
    title, year, pages = (
        text_of(terms[0]) if (terms := get(key)) else ""
        for key in ("dblp:title", "dblp:yearOfPublication", "dblp:pagination")
    )
    names = plain("\n".join([each.name.rpartition(" ")[2] for each in work.creators[:_MOST_NAMES]]))
    return Target(
        plain(title),
        work.key,
        work_term(base, work),
        [words[-1] for name in names.split("\n") if (words := _WORD.findall(name))],
        int(year) if len(year) == 4 and year.isdecimal() else 0,
        plain(get("lift:container") or get("lift:containerShort") or ""),
        _first_number(get("lift:volume")),
        _first_number(pages),
        work.venue.kind == INFORMAL,
        work.venue.kind in WHOLES,
    )


def lookalikes(targets: Iterable[Target]) -> Iterable[list[Target]]:
    """The groups that each make an entry."""
    groups: dict[object, list[Target]] = {}
    for each in targets:
        shared = each.key, each.year, each.volume, each.page, each.whole
        groups.setdefault(shared, []).append(each)
    return groups.values()


def entry_of(group: list[Target]) -> Entry:
    one = group[0]
    return Entry(one.key, one.year, one.volume, one.page, one.whole, Raw(_encode(group)))


def _first_number(text: str | None) -> str:
    return found[0].lstrip("0") if text and (found := _NUMBER.search(text)) else ""


def _phrases(text: str) -> list[str]:
    """What stands between punctuation marks. A title starts and ends at one in any style.

    >>> _phrases("tarnow, i.: moss on north-facing walls. j. moss 3 (2021)")
    ['mossonnorthfacingwalls']
    """
    if text.isascii():
        parts = text.encode().translate(_MARKS_TO_SPACES, _ASCII_JOINERS).decode().split()
        return [each for each in parts if len(each) >= _SHORTEST_PHRASE]
    for joiner in _JOINERS:
        text = text.replace(joiner, "")
    return _PHRASE.findall(text)


def blocks_of_entry(entry: Entry) -> set[str]:
    """The start and the end of the title, the end of a main title, and the place in a volume."""
    blocks = set()
    if phrases := _phrases(entry.title):
        first, last = phrases[0], phrases[-1]
        blocks = {first[:_BLOCK_LETTERS], first[-_BLOCK_LETTERS:], last[-_BLOCK_LETTERS:]}
        blocks.add(last[:_BLOCK_LETTERS])
    if entry.volume and entry.page:
        blocks.add(f"{entry.volume} {entry.page} {entry.year}")
    return blocks


def written_out(reference: Reference) -> str:
    """The reference's text, with those of its fields that the text lacks."""
    text = reference.text or ""
    fields = (
        reference.name,
        reference.title,
        reference.container,
        reference.volume,
        reference.page,
        reference.year,
    )
    lacking = [each for each in fields if each and each not in text]
    return ", ".join([text, *lacking] if text else lacking)


def blocks_of_reference(reference: Reference) -> set[str]:
    blocks = set()
    # A title in a field of its own may be that of the proceedings.
    text = plain(f"{reference.title or ''}.{reference.text or ''}")
    for phrase in _phrases(text):
        blocks.add(phrase[:_BLOCK_LETTERS])
        if len(phrase) > _BLOCK_LETTERS:
            blocks.add(phrase[-_BLOCK_LETTERS:])
    if reference.volume and reference.page and reference.year:
        volume, page = _first_number(reference.volume), _first_number(reference.page)
        blocks.add(f"{volume} {page} {reference.year[:4]}")
    elif len(blocks) < 5 and (place := _VOLUME_AND_PAGE.search(text)):
        # So few phrases suggest a style without titles, as in physics.
        blocks.update(f"{place[1]} {place[2]} {year}" for year in _YEAR.findall(text))
    return blocks


def candidates(reference: Reference, entries: Iterable[Entry]) -> Iterator[tuple[Target, Features]]:
    """The targets that have their title, or their first author, volume and page, in the text."""
    text = plain(written_out(reference))
    letters, phrases = _letters(text), _phrases(text)
    titles: dict[str, dict[str, float]] = {}
    for entry in entries:
        # A chapter's reference names the book too.
        if entry.whole and (reference.page or _PART_OF.search(text)):
            continue
        if (title := titles.get(entry.title)) is None:
            title = titles[entry.title] = _title_features(letters, phrases, entry.title)
        if not (title or _names_place_of(entry, text)):
            continue
        rest = _Rest(text, entry)
        for target in _decode_targets(entry.targets):
            if title or (target.families and target.families[0] in text):
                yield target, (title or {"no title": 1}) | rest.features(target)


def _title_features(letters: str, phrases: list[str], written: str) -> dict[str, float]:
    title, own = _compared(written)
    if not own:
        return {}
    likeness = _likeness(title, letters)
    features: dict[str, float] = {}
    if likeness:
        features["title"] = 1
        if likeness < 97:
            features["title differs a little"] = 1
    elif own[0] in phrases:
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


@lru_cache(4096)
def _compared(title: str) -> tuple[str, list[str]]:
    return _letters(title), _phrases(title)


def _letters(text: str) -> str:
    if text.isascii():
        return text.encode().translate(None, _ASCII_MARKS).decode()
    return _NOT_LETTERS.sub("", text)


def _names_place_of(entry: Entry, text: str) -> bool:
    if not (entry.volume and entry.page and entry.volume in text and entry.page in text):
        return False
    return {entry.volume, entry.page} <= set(_NUMBER.findall(text))


class _Rest:
    """A reference without an entry's title, whose words and numbers are no further evidence."""

    def __init__(self, text: str, entry: Entry) -> None:
        self._text = text = text.replace(entry.title.rstrip("."), " ", 1)
        words = _WORD.findall(text)
        self._spaced = f" {' '.join(words)} "
        self._venue = _venue_of(words)
        self._preprint = any(map(self._spaced.__contains__, _PREPRINT))
        self._of_place = _place_features(text, entry)

    def features(self, target: Target) -> dict[str, float]:
        text, spaced = self._text, self._spaced
        features: dict[str, float] = {}
        named = [
            name in text and (len(name) > 3 or f" {name} " in spaced) for name in target.families
        ]
        if not named:
            features["work without authors"] = 1
        elif not any(named):
            features["no author in common"] = 1
        elif named[0]:
            features["first author"] = 1
        features |= self._of_place
        if target.preprint != self._preprint:
            features["only one is a preprint"] = 1
        elif target.container:
            ours, theirs = self._venue, _container(target.container)
            shared = len(theirs.starts & ours.starts)
            features["share of the venue's words"] = shared and shared / len(theirs.starts)
            if ours.meeting != ours.periodical and (
                theirs.periodical if ours.meeting else theirs.meeting
            ):
                features["journal against conference"] = 1
        return features


def _place_features(text: str, entry: Entry) -> dict[str, float]:
    numbers = {each.lstrip("0") for each in _NUMBER.findall(text)}
    features: dict[str, float] = {}
    if entry.year and (years := _YEAR.findall(text)):
        gap = min(abs(int(year) - entry.year) for year in years)
        features[("same year", "a year apart", "years apart")[min(gap, 2)]] = 1
    if entry.volume:
        features["same volume" if entry.volume in numbers else "volume not named"] = 1
    if entry.page and entry.page in numbers:
        features["same first page"] = 1
    elif entry.page and _PAGES.search(text):
        features["other pages"] = 1
    return features


class _Venue(NamedTuple):
    starts: set[str]
    """Words are compared by their start, since either side may abbreviate them."""
    meeting: bool
    periodical: bool


def _venue_of(words: list[str]) -> _Venue:
    starts, spaced = {word[:3] for word in words if len(word) > 2}, f" {' '.join(words)} "
    return _Venue(
        starts - {"the", "and"}, bool(_MEETING.search(spaced)), bool(_PERIODICAL.search(spaced))
    )


@lru_cache(4096)
def _container(text: str) -> _Venue:
    return _venue_of(_WORD.findall(text))


def ranked(
    reference: Reference, citing: WorkKey, entries: Iterable[Entry], weights: Weights
) -> list[Candidate]:
    """Those worth a decision, the best first. No work cites itself.

    A reference that fits a preprint and a published work means the published one.
    """
    scored = [
        Candidate(round(weights.score(features), 2), target, features)
        for target, features in candidates(reference, entries)
        if target.work != citing
    ]
    ranking = sorted(scored, key=lambda each: (-each.score, each.target.work))
    if ranking and ranking[0].target.preprint and ranking[0].score >= weights.same:
        enough = weights.same + weights.weights["only one is a preprint"]
        if published := [c for c in ranking if c.score >= enough and not c.target.preprint]:
            return [_beside_its_preprint(each, weights) for each in published]
    return [each for each in ranking if each.score >= weights.doubt]


def _beside_its_preprint(published: Candidate, weights: Weights) -> Candidate:
    """The preprint's fit vouches for it."""
    features = {k: v for k, v in published.features.items() if k != "only one is a preprint"}
    return Candidate(
        max(round(weights.score(features), 2), weights.same), published.target, features
    )
