"""Whether two works appeared in one place. An answer is None where the records do not tell."""

import re
from functools import lru_cache

from biblift.ontology import ARTICLE
from biblift.resolving.works.sketches import Sketch, words_of
from biblift.resolving.works.titles import mistyped
from biblift.resolving.works.vocabulary import vocabulary

_DIGITS = re.compile(r"[0-9]{1,9}")
_PAGES = re.compile(r"\D*([0-9]{1,9})(?:[^-0-9]?-\D?([0-9]{1,9}))?")
_ASIDE = re.compile(r"\([^()]*\)|\[[^][]*\]")
_BETWEEN_LANGUAGES = re.compile(r"[=/]|(?<=[a-z]{7})\. (?=[^.]+ [^.]+\.?$)")
_BEFORE_SUBTITLE = re.compile(r":| [-–—] ")
_ACRONYM = re.compile(r"\b[A-Z]{3,}(?![a-zA-Z])")
_LONG_NAME = 4
"""A journal is known by so many words, whatever follows them."""
_MOST_ISSUES = 53
"""A higher number counts on through the volumes, or is none of an issue."""
LONGEST_WAIT = 3
"""In years, from a paper's first day online to its issue."""


@lru_cache(4096)
def number_in(text: str) -> int:
    """Of a volume, an issue or an edition; 0 if it has none.

    >>> number_in("Vol. 12"), number_in("IV"), number_in("Zweite Auflage"), number_in("Spring")
    (12, 4, 2, 0)
    """
    if found := _DIGITS.search(text):
        return int(found[0])
    numbers = vocabulary().numbers
    return next((int(numbers[word]) for word in words_of(text) if word in numbers), 0)


@lru_cache(4096)
def page_range(pages: str) -> range:
    """Empty if no page is known.

    >>> page_range("742-8; discussion 748-9"), page_range("S10-S11"), page_range("e4375")
    (range(742, 749), range(10, 12), range(4375, 4376))
    """
    if not (found := _PAGES.match(pages)):
        return range(0)
    first, last = found[1], found[2] or found[1]
    return range(int(first), max(int(first), int(first[: -len(last)] + last)) + 1)


def same_number(one: str, other: str) -> bool | None:
    numbers = number_in(one), number_in(other)
    return numbers[0] == numbers[1] if all(numbers) else None


def other_issue(one: Sketch, other: Sketch) -> bool:
    """Whether the volumes differ, or the issues of one."""
    return same_number(one.volume, other.volume) is False or (
        same_number(one.issue, other.issue) is False
        and max(number_in(one.issue), number_in(other.issue)) <= _MOST_ISSUES
    )


def same_pages(one: Sketch, other: Sketch) -> bool | None:
    """They tell nothing if the ranges overlap, or an article number meets pages from 1."""
    pages, others = page_range(one.pages), page_range(other.pages)
    if not pages or not others:
        return None
    if pages[0] == others[0]:
        return pages[0] > 1 or pages == others or None
    if pages[-1] == others[-1] and min(len(pages), len(others)) > 2:
        return True
    if min(pages[-1], others[-1]) - max(pages[0], others[0]) > 1 and min(pages[0], others[0]) > 1:
        return None
    # Until it has a volume, an article's pages are counted from 1.
    first = one if pages[0] < others[0] else other
    is_final = (first.volume or first.kind != ARTICLE) and min(len(pages), len(others)) > 1
    if min(pages[0], others[0]) <= 1 and not is_final:
        return None
    return False


def years_between(one: Sketch, other: Sketch) -> int:
    return abs(one.year - other.year) if one.year and other.year else 0


def online_first(one: Sketch, other: Sketch) -> bool:
    """Whether the earlier of two years may be that in which the paper came online."""
    early, late = (one, other) if one.year < other.year else (other, one)
    if not 0 < years_between(one, other) <= LONGEST_WAIT or not (late.volume or late.pages):
        return False
    if same_number(early.volume, late.volume) or same_pages(early, late):
        return not other_issue(early, late)
    return bool(early.venues) and not early.volume and page_range(early.pages).start <= 1


def same_journal(one: Sketch, other: Sketch) -> bool | None:
    if not one.venues or not other.venues:
        return None
    return any(_one_journal(name, each) for name in one.venues for each in other.venues)


@lru_cache(4096)
def _one_journal(name: str, other: str) -> bool:
    """Whether one name is the other abbreviated, or without its subtitle or translation.

    >>> _one_journal("J Am Soc Nephrol", "Journal of the American Society of Nephrology : JASN")
    True
    >>> _one_journal("Nature", "Nature Genetics"), _one_journal("Phys Rev A", "Phys Rev B")
    (False, False)
    """
    return name == other or any(
        _one_name(ours, theirs)
        for ours in {name, *_BETWEEN_LANGUAGES.split(name)}
        for theirs in {other, *_BETWEEN_LANGUAGES.split(other)}
    )


def _one_name(name: str, other: str) -> bool:
    ours, theirs = _journal_words(name), _journal_words(other)
    main, others = (_journal_words(_BEFORE_SUBTITLE.split(each)[0]) for each in (name, other))
    # After a short main title, a subtitle may be the name of a section.
    both = [(main, others)] if len(main) > 2 else []
    readings = [(ours, theirs), (main, theirs), (ours, others), *both]
    return any(_abbreviated(*sorted(each, key=len)) for each in readings)


def _journal_words(name: str) -> list[str]:
    words = _venue_words(name)
    return words[:-1] if len(words) > 1 and words[-1] in vocabulary().journal else words


def _abbreviated(short: list[str], long: list[str]) -> bool:
    if _initials(short, long):
        return True
    is_whole = len(short) == len(long) or len(short) >= _LONG_NAME
    return bool(short) and is_whole and all(map(_one_word, short, long))


def _one_word(word: str, other: str) -> bool:
    """The shorter may be cut off or contracted, as in "Natl"."""
    short, long = sorted((word, other), key=len)
    return long.startswith(short[:-1] if short[-1] == long[-1] and short[2:] else short) or (
        mistyped(short, long)
    )


def _initials(short: list[str], long: list[str]) -> bool:
    return len(short) == 1 and len(short[0]) > 2 and short[0] in "".join(x[0] for x in long)


def same_venue(one: Sketch, other: Sketch) -> bool | None:
    """For conferences and books, whose names sources shorten freely."""
    if not one.venues or not other.venues:
        return None
    answers = {_one_venue(name, each) for name in one.venues for each in other.venues}
    return True if True in answers else False if False in answers else None


@lru_cache(4096)
def _one_venue(name: str, other: str) -> bool | None:
    """An acronym and a name in full may be one venue's without any likeness.

    >>> _one_venue("VLDB", "Very Large Data Bases"), _one_venue("VLDB", "SIGMOD Conference")
    (True, False)
    >>> _one_venue("SIGMOD Conference", "International Conference on Management of Data")
    """
    general = vocabulary().venue
    ours, theirs = ([x for x in _venue_words(each) if x not in general] for each in (name, other))
    short, long = sorted((ours, theirs), key=len)
    rest = iter(long)
    if not short:
        return None
    if _initials(short, _venue_words(other if short is ours else name)) or all(
        any(_one_word(word, each) for each in rest) for word in short
    ):
        return True
    acronyms, others = (
        {*map(str.lower, _ACRONYM.findall(each))} - general for each in (name, other)
    )
    if acronyms.intersection(theirs) or others.intersection(ours) or acronyms & others:
        return True
    return False if bool(acronyms) == bool(others) else None


def _venue_words(name: str) -> list[str]:
    words, small = words_of(_ASIDE.sub(" ", name)), vocabulary().small
    # A last letter names a section.
    kept = [word for word in words[:-1] if word not in small] + words[-1:]
    return [word for word in kept if not word[0].isdigit() and word not in vocabulary().owner]
