"""Which work of the graph a reference without a DOI means: its blocks, and its features.

A reference in fields is written out as a text, so that both kinds are compared in one way.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz

from biblift.iris import work_term
from biblift.model.rows import Row, WorkKey
from biblift.model.works import Reference, Work
from biblift.ontology import INFORMAL, WHOLES
from biblift.rdf.terms import text_of
from biblift.resolving.scores import Features, Weights

_ACCENTS = re.compile("[\u0300-\u036f]+")
_JOINERS = (" ", "-", "‐", "'", "’", "/", "–")
_WORD = re.compile(r"[^\W\d_]+")
_NUMBER = re.compile(r"[0-9]+")
_NOT_LETTERS = re.compile(r"[\W_]+")
_ASCII_MARKS = bytes(code for code in range(128) if not chr(code).isalnum())
_PHRASE = re.compile(r"\w{8,}")
_YEAR = re.compile(r"(?<![0-9])(?:1[89]|20)[0-9]{2}(?![0-9])")
_PAGES = re.compile(r"[0-9] ?(?:-+|[–—‐]) ?[0-9]")
_VOLUME_AND_PAGE = re.compile(r"\b([0-9]+)(?: ?\([0-9–-]+\))?[,:] ?(?:pp?\. ?)?[a-z]?([0-9]+)")
_PREPRINT = re.compile(r"rxiv|\bcorr\b|preprint|ssrn")
_MEETING = re.compile(r"\b(?:proc\b|proceedings|conf\b|conference|symp|workshop)")
_PERIODICAL = re.compile(r"\b(?:journal|trans\b|transactions|letters|magazine)")
_PART_OF = re.compile(r"""[.,"”)] ?in(?:\b|proc)""")
_BLOCK_LETTERS = 20
_SHORT_TITLE = 25
_LONGEST_TEXT = 1000
_MOST_NAMES = 6


class Bibliography(Row):
    """The references without a DOI of the work whose key this has."""

    references: tuple[Reference, ...]


class Target(Row):
    """What a reference may say of the work whose key this has, in lower case and unaccented."""

    term: str
    title: str
    families: list[str]
    year: int
    container: str
    volume: str
    page: str
    preprint: bool
    whole: bool
    """Whether it is a book or proceedings."""


class TargetBlock(Row):
    """A block, and a work in it."""

    work: WorkKey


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
        work.key,
        work_term(base, work),
        plain(title),
        [words[-1] for name in names.split("\n") if (words := _WORD.findall(name))],
        int(year) if len(year) == 4 and year.isdecimal() else 0,
        plain(get("lift:container") or get("lift:containerShort") or ""),
        _first_number(get("lift:volume")),
        _first_number(pages),
        work.venue.kind == INFORMAL,
        work.venue.kind in WHOLES,
    )


def _first_number(text: str | None) -> str:
    return found[0].lstrip("0") if text and (found := _NUMBER.search(text)) else ""


def _phrases(text: str) -> list[str]:
    """What stands between punctuation marks. A title starts and ends at one in any style.

    >>> _phrases("tarnow, i.: moss on north-facing walls. j. moss 3 (2021)")
    ['mossonnorthfacingwalls']
    """
    for joiner in _JOINERS:
        text = text.replace(joiner, "")
    return _PHRASE.findall(text)


def blocks_of_target(target: Target) -> set[str]:
    """The start and the end of the title, the end of a main title, and the place in a volume."""
    blocks = set()
    if phrases := _phrases(target.title):
        first, last = phrases[0], phrases[-1]
        blocks = {first[:_BLOCK_LETTERS], first[-_BLOCK_LETTERS:], last[-_BLOCK_LETTERS:]}
        blocks.add(last[:_BLOCK_LETTERS])
    if target.volume and target.page:
        blocks.add(f"{target.volume} {target.page} {target.year}")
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
        blocks.add(phrase[-_BLOCK_LETTERS:])
    if reference.volume and reference.page and reference.year:
        volume, page = _first_number(reference.volume), _first_number(reference.page)
        blocks.add(f"{volume} {page} {reference.year[:4]}")
    elif len(blocks) < 5 and (place := _VOLUME_AND_PAGE.search(text)):
        # So few phrases suggest a style without titles, as in physics.
        blocks.update(f"{place[1]} {place[2]} {year}" for year in _YEAR.findall(text))
    return blocks


def candidates(reference: Reference, targets: Iterable[Target]) -> list[tuple[Target, Features]]:
    """The targets that have their title, or their first author, volume and page, in the text."""
    text = plain(written_out(reference))
    letters, phrases = _letters(text), _phrases(text)
    found: list[tuple[Target, Features]] = []
    for target in targets:
        if target.whole and (reference.page or _PART_OF.search(text)):
            continue  # A chapter's reference names the book too.
        if title := _title_features(letters, phrases, target):
            found.append((target, title | _other_features(text, target)))
        elif _names_place_of(target, text):
            found.append((target, {"no title": 1} | _other_features(text, target)))
    return found


def _title_features(letters: str, phrases: list[str], target: Target) -> dict[str, float]:
    title, own = _compared(target.title)
    if not own:
        return {}
    likeness = 100.0 if title in letters else 0.0
    if not likeness and len(title) < len(letters):
        likeness = fuzz.partial_ratio(title, letters, score_cutoff=90)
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


@lru_cache(1024)
def _compared(title: str) -> tuple[str, list[str]]:
    return _letters(title), _phrases(title)


def _letters(text: str) -> str:
    if text.isascii():
        return text.encode().translate(None, _ASCII_MARKS).decode()
    return _NOT_LETTERS.sub("", text)


def _names_place_of(target: Target, text: str) -> bool:
    if not (target.volume and target.page and target.families and target.families[0] in text):
        return False
    return {target.volume, target.page} <= set(_NUMBER.findall(text))


def _other_features(text: str, target: Target) -> dict[str, float]:
    # Words and numbers of the title are no evidence of anything else.
    text = text.replace(target.title.rstrip("."), " ", 1)
    words, numbers = _WORD.findall(text), {each.lstrip("0") for each in _NUMBER.findall(text)}
    features: dict[str, float] = {}
    named = [name in words or (len(name) > 3 and name in text) for name in target.families]
    if not named:
        features["work without authors"] = 1
    elif not any(named):
        features["no author in common"] = 1
    elif named[0]:
        features["first author"] = 1
    if target.year and (years := _YEAR.findall(text)):
        gap = min(abs(int(year) - target.year) for year in years)
        features[("same year", "a year apart", "years apart")[min(gap, 2)]] = 1
    if target.volume:
        features["same volume" if target.volume in numbers else "volume not named"] = 1
    if target.page and target.page in numbers:
        features["same first page"] = 1
    elif target.page and _PAGES.search(text):
        features["other pages"] = 1
    if target.preprint != bool(_PREPRINT.search(text)):
        features["only one is a preprint"] = 1
    elif target.container:
        features["share of the venue's words"] = _share_of(target.container, words)
        meeting, periodical = _MEETING.search(text), _PERIODICAL.search(text)
        if (meeting and not periodical and _PERIODICAL.search(target.container)) or (
            periodical and not meeting and _MEETING.search(target.container)
        ):
            features["journal against conference"] = 1
    return features


def _share_of(container: str, words: list[str]) -> float:
    """Words are compared by their start, since either side may abbreviate them."""
    wanted = {word[:3] for word in _WORD.findall(container) if len(word) > 2} - {"the", "and"}
    return len(wanted & {word[:3] for word in words}) / len(wanted) if wanted else 0


def ranked(reference: Reference, targets: Iterable[Target], weights: Weights) -> list[Candidate]:
    scored = [
        Candidate(round(weights.score(features), 2), target, features)
        for target, features in candidates(reference, targets)
    ]
    return sorted(scored, key=lambda each: (-each.score, each.target.key))


def chosen(ranking: list[Candidate], weights: Weights) -> Candidate | None:
    """The best candidate, if it is good enough and clearly better than the next.

    A reference that fits a preprint and a published work leads to the published one.
    """
    if not ranking or ranking[0].score < weights.same:
        return None
    if ranking[0].target.preprint:
        enough = weights.same + weights.weights["only one is a preprint"]
        ranking = [c for c in ranking if c.score >= enough and not c.target.preprint] or ranking
    if len(ranking) > 1 and ranking[0].score - ranking[1].score < weights.limits["lead"]:
        return None
    return ranking[0]
