"""Titles that differ little and still name two works: an erratum's, or a second part's."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, permutations

from rapidfuzz.distance import OSA, Indel

from biblift.resolving.works.sketches import plain_words, without_notes, words_of
from biblift.resolving.works.vocabulary import vocabulary

_DIGITS = re.compile(r"[0-9]+")
_SEQUEL = re.compile(r"\bpart [0-9]|\b(?:ii|iii|iv)\b")
_SMALL_NUMBER = re.compile(r" ?v?[0-9]{1,2}\b")
_ASIDE = re.compile(r" \([^()]*\)(?![\w-])")
_BEFORE_SUBTITLE = re.compile(r"[:.?!;] |:|--|[–—：]| - ")
_SHORTEST_SUBTITLE = 3
_SHORTEST_MISTYPED = 6
_LONG_WORD = 9
_VOWELS = frozenset("aeiouy")
_END_OF_ALPHABETS = "\u0530"
"""Latin, Greek and Cyrillic come before it. In later scripts one sign can be a word."""
_GREEK = {code: unicodedata.name(chr(code)).split()[-1].lower() for code in range(0x3B1, 0x3CA)}


def told_apart(title: str, other: str, *, reworded: bool = False) -> str | None:
    """Why two titles are not one work's. If one is known to be reworded, additions do not count.

    >>> told_apart("Moss, part II", "Moss. Zweiter Teil"), told_apart("Moss I", "Moss II")
    (None, 'their titles have different numbers')
    """
    title, other = _plain(title), _plain(other)
    if title == other:
        return None
    if is_notice(title) != is_notice(other) and not reworded:
        return "one is a notice or a comment on a work"
    numbers, others = _numbers(title), _numbers(other)
    if (numbers - others and others - numbers) or (
        numbers != others and not reworded and _is_sequel(title, other)
    ):
        return "their titles have different numbers"
    return None


def is_notice(title: str) -> bool:
    """Whether a title is that of an erratum, a reply or the like."""
    return vocabulary().notice.search(_plain(title)) is not None


def one_is_presentation(title: str, other: str) -> bool:
    """Whether only one title is marked as that of an abstract, a poster or the like.

    >>> one_is_presentation("Moss (Extended Abstract)", "Moss")
    True
    >>> one_is_presentation("Abstract machines for moss", "Moss")
    False
    """
    marked = vocabulary().presentation.search
    return title != other and (marked(title) is None) != (marked(other) is None)


def one_is_companion(title: str, other: str) -> bool:
    """Whether only one is marked as that of a summary, an appendix or the like."""
    marks = vocabulary().companion.findall
    return set(marks(_plain(title))) != set(marks(_plain(other)))


def worded_alike(title: str, other: str, *, subtitles: bool) -> bool:
    """Whether they differ only in spelling, or in that one has asides or a subtitle.

    >>> worded_alike("Moss on lime-stone", "The moss (Bryum) on limestome", subtitles=False)
    True
    >>> worded_alike("Moss of Austria", "Moss of Australia", subtitles=True)
    False
    """
    titles = [vocabulary().label.sub("", without_notes(each)) for each in (title, other)]
    bare = [_ASIDE.sub("", each) for each in titles]
    # Two asides are compared like any other words.
    readings = [titles, bare] if (titles[0] == bare[0]) != (titles[1] == bare[1]) else [titles]
    return any(
        _spelt_alike(_words(whole), _words(short))
        for reading in readings
        for whole, cut in permutations(reading)
        for short in (cut, *(_main_titles(cut) if subtitles else ()))
    )


def _main_titles(title: str) -> Iterator[str]:
    for found in _BEFORE_SUBTITLE.finditer(title):
        # A word or two, such as a country's name, pick one work of a series.
        if len(words_of(title[found.end() :])) >= _SHORTEST_SUBTITLE:
            yield title[: found.start()]


def _words(title: str) -> list[str]:
    numerals = vocabulary().numerals
    return [numerals.get(word, word) for word in _plain(title).translate(_GREEK).split()]


def _spelt_alike(words: list[str], others: list[str]) -> bool:
    if "".join(words) == "".join(others):
        return True
    for same, run in groupby(Indel.opcodes(words, others), lambda step: step.tag == "equal"):
        steps = list(run)
        ours = words[steps[0].src_start : steps[-1].src_end]
        theirs = others[steps[0].dest_start : steps[-1].dest_end]
        if not (same or _respelt(ours, theirs)):
            return False
    return True


def _respelt(words: list[str], others: list[str]) -> bool:
    if "".join(words) == "".join(others):
        return True
    small = vocabulary().small
    words, others = ([word for word in each if word not in small] for each in (words, others))
    if len(words) != len(others):
        words, others = ["".join(words)], ["".join(others)]
    return all(map(mistyped, words, others))


def mistyped(word: str, other: str) -> bool:
    """Whether two words are one but for a slip of the kind that seldom gives another word.

    >>> mistyped("labour", "labor"), mistyped("analyse", "analyze"), mistyped("wall", "walls")
    (True, True, True)
    >>> mistyped("zambia", "gambia"), mistyped("nitrate", "nitrite"), mistyped("iran", "iraq")
    (False, False, False)
    """
    short, long = sorted((word, other), key=len)
    if short == long or (len(short) > 2 and long in (short + "s", short + "es")):
        return True
    if len(long) < _SHORTEST_MISTYPED or OSA.distance(short, long, score_cutoff=1) > 1:
        return False
    if not long.isalpha() or not short.isalpha() or max(long) >= _END_OF_ALPHABETS:
        return False
    changed = [each for each in zip(short, long, strict=False) if each[0] != each[1]]
    if len(short) == len(long) and len(changed) == 1:
        # Another vowel makes another word of a short one, and of a chemical's ending.
        is_safe = len(long) >= _LONG_WORD and not (long[-3] != short[-3] and long[-1] == "e")
        return short[:2] == long[:2] and (is_safe or not _VOWELS.issuperset(changed[0]))
    return short[0] == long[0]


@lru_cache(1024)
def _plain(title: str) -> str:
    """Its words, with each part named as in "part 2"."""
    known = vocabulary()

    def part(found: re.Match[str]) -> str:
        number = found[1] or found[2]
        return f"part {known.numbers.get(number, number)}"

    return known.part.sub(part, plain_words(title))


def _numbers(title: str) -> set[str]:
    numerals = vocabulary().numerals
    return {*_DIGITS.findall(title), *filter(None, map(numerals.get, title.split()))}


def _is_sequel(title: str, other: str) -> bool:
    """Whether only one of two plain titles has the number of a part.

    >>> _is_sequel("moss", "moss 2 on walls"), _is_sequel("moss", "moss in 3 towns")
    (True, False)
    """
    short, long = sorted((title, other), key=len)
    continued = long.startswith(short) and _SMALL_NUMBER.match(long, len(short))
    return bool(continued or (_SEQUEL.search(long) and not _SEQUEL.search(short)))
