"""Titles that differ little and still name two works: an erratum's, or a second part's."""

import re

from biblift.resolving.works.sketches import words_of

_NOTICE = re.compile(
    r"\b(?:errat(?:um|a)|corrigend(?:um|a)|addendum|reply|rejoinder|retraction)\b"
    r"(?! (?:appears )?in\b)"  # PubMed says so of the article, not of the notice.
    r"|^(?:\w+ )?(?:corrections? (?:to|for)|response to|comment(?:s|ary)? on)\b"
    r"|^(?:(?:author|publisher) )?correction\b|\bcorrection$|^re\b|^expression of concern\b"
    r"|\bvol [0-9]+ pg [0-9]"  # Web of Science's mark of an erratum.
)
_FORM = re.compile(
    r"(?i:\b(?:abstract|demo(?:nstration)?|poster|slides|video(?:tape)?|keynote|tutorial)[])])"
    r"|^(?i:(?:extended )?abstract|demo|poster|keynote|tutorial)\b[^:]{0,12}:|^Demonstrating\b"
    r"|^[A-Z]{2,5}-[0-9]{2,3}\. "  # The number of an abstract in a meeting's programme.
)
_PART = re.compile(r"\b(?:part|vol|volume|edition|ii|iii|iv)\b")
_SMALL_NUMBER = re.compile(r" ?v?[0-9]{1,2}\b")
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_SPELT = ("one", "two", "three", "four", "five", "six")
_NUMBERS = {word: str(n) for words in (_ROMAN, _SPELT) for n, word in enumerate(words, 1)}
_NUMBER = re.compile(rf"[0-9]+|\b(?:{'|'.join(_NUMBERS)})\b|(?<=\bpart )[a-h]\b")


def told_apart(title: str, other: str, *, reworded: bool = False) -> str | None:
    """Why two titles are not one work's. If one is known to be reworded, additions do not count."""
    title, other = " ".join(words_of(title)), " ".join(words_of(other))
    if _is_notice(title) != _is_notice(other) and not reworded:
        return "one is a notice or a comment on a work"
    if _numbered_apart(title, other) or (_is_sequel(title, other) and not reworded):
        return "their titles have different numbers"
    return None


def one_is_presentation(title: str, other: str) -> bool:
    """Whether only one title is marked as that of an abstract, a poster or the like.

    >>> one_is_presentation("Moss (Extended Abstract)", "Moss")
    True
    >>> one_is_presentation("Abstract machines for moss", "Moss")
    False
    """
    return (_FORM.search(title) is None) != (_FORM.search(other) is None)


def _numbers(title: str) -> set[str]:
    return {_NUMBERS.get(each, each) for each in _NUMBER.findall(title)}


def _is_notice(title: str) -> bool:
    """Whether a title in plain words is that of an erratum, a reply or the like."""
    return _NOTICE.search(title) is not None


def _numbered_apart(title: str, other: str) -> bool:
    """Whether each of two titles in plain words has a number that the other lacks.

    >>> _numbered_apart("moss part ii", "moss part 2"), _numbered_apart("moss i", "moss ii")
    (False, True)
    """
    numbers, others = _numbers(title), _numbers(other)
    return bool(numbers - others and others - numbers)


def _is_sequel(title: str, other: str) -> bool:
    """Whether only one has the number of a part.

    >>> _is_sequel("moss", "moss 2 on walls"), _is_sequel("moss", "moss in 3 towns")
    (True, False)
    """
    short, long = sorted((title, other), key=len)
    if not _numbers(long) - _numbers(short):
        return False
    continued = long.startswith(short) and _SMALL_NUMBER.match(long, len(short))
    return bool(continued or (_PART.search(long) and not _PART.search(short)))
