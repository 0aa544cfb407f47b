"""A person's name in words: which block it belongs to, and how it can differ from another."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct
from rapidfuzz.distance import OSA

from biblift.resolving.people.frequencies import RAREST, rarities
from biblift.spelling import fold, spelt_out

_PLAIN = re.compile(r"(?:[A-Z](?:[a-z]++ |\. ?| )){1,5}(?!Junior)[A-Z][a-z]{2,}")
"""Most names are so, and need no more than splitting."""
_ASIDE = re.compile(r'\([^()]*\)|"[^"]*"')
_WORD = re.compile(r"[^\W\d_]+")
_SUFFIXES = {"Junior": "Jr", "Júnior": "Jr"} | {
    each: each for each in ("Jr", "Sr", "II", "III", "IV")
}
_PARTICLES = frozenset(
    {"da", "das", "de", "del", "della", "den", "der", "di", "do", "dos", "du", "e", "la", "le"}
    | {"ten", "ter", "van", "von", "y", "zu"}
)
_INITIAL_RARITY = 4
_MOST_WORDS = 12
_SYLLABLE = 3
_LONG_NAME = 7
_RARE_NAME = 26


class Name(Struct, frozen=True, gc=False, order=True, cache_hash=True):
    """Without case, accents, particles and punctuation."""

    words: tuple[str, ...]
    """A hyphen parts words too. The last one is taken for the family name."""
    first: str
    """The first given name, joined if it has hyphens; empty if there is none."""
    block: str
    rarity: int
    suffix: str = ""
    abbreviated: bool = False
    """Whether no given name is written out."""


class Likeness(NamedTuple):
    difference: str | None
    """The weight that tells how two names differ, if they do."""
    rarity: int
    """Of what they share."""


@lru_cache(maxsize=1 << 15)
def parse(text: str) -> Name:
    """The name of a text, however it is written.

    >>> parse("Jan-Åke van der Berg Jr.").words, parse("Berg JA").words
    (('jan', 'ake', 'berg'), ('j', 'a', 'berg'))
    """
    if _PLAIN.fullmatch(text):
        plain = text.lower().replace(".", " ").split()
        first, family = plain[0], plain[-1]
        short = len(first) == 1 and all(len(word) == 1 for word in plain[1:-1])
        return Name(tuple(plain), first, f"{first[0]} {family}", _rarity(first, family), "", short)
    parts = _ASIDE.sub(" ", text).replace(".", " ").replace(",", " ").replace(" -", "-").split()
    suffix = _SUFFIXES[parts.pop()] if len(parts) > 2 and parts[-1] in _SUFFIXES else ""
    groups: list[list[str]] = []
    for part in parts:
        if len(part) <= 3 and part.isupper() and part.isalpha() and not text.isupper():
            groups += [[letter] for letter in fold(part)]
        elif not (groups and part in _PARTICLES and part is not parts[-1]):
            groups += filter(None, [_WORD.findall(fold(part))])
    if groups and len(groups[0][0]) > 1 and all(len(each[0]) == 1 for each in groups[1:]):
        groups.append(groups.pop(0))
    words = tuple([word for group in groups for word in group][-_MOST_WORDS:]) or (text,)
    first = "".join(groups[0]) if len(groups) > 1 else ""
    if first and len(groups[0]) == len(first):
        first = first[0]
    rarity, abbreviated = _rarity(first, words[-1]), all(len(word) == 1 for word in words[:-1])
    return Name(words, first, f"{first[:1]} {words[-1]}", rarity, suffix, abbreviated)


def _rarity(first: str, family: str) -> int:
    given = rarities("given").get(first, RAREST) if len(first) > 1 else _INITIAL_RARITY * len(first)
    return given + rarities("family").get(family, RAREST)


def other_blocks(name: Name, text: str) -> tuple[str, ...]:
    """Where the person would be under a middle name, another family name or another order.

    >>> [other_blocks(parse(each), each) for each in ("Ada Smith Jones", "Wang Wei", "Wei Wang")]
    [('a smith', 's jones'), ('w wang',), ()]
    """
    words = name.words
    if len(words) < 2:
        return ()
    blocks = set()
    first, *middle, family = words
    if len(first) > 1 and (_familial(first), first) > (_familial(family), family):
        blocks.add(f"{words[1][0]} {first}")
    for word in middle:
        if len(word) > 1 and word not in name.first:
            blocks.add(f"{word[0]} {family}")
            if _familial(word) >= 0:
                blocks.add(f"{first[0]} {word}")
    if not text.isascii() and (spelt := spelt_out(text)) != text:
        blocks.add(parse(spelt).block)
    blocks.discard(name.block)
    return tuple(sorted(blocks)) if blocks else ()


def _familial(word: str) -> int:
    """Above 0 if the word is more often a family name than a given name."""
    return rarities("given").get(word, RAREST) - rarities("family").get(word, RAREST)


@lru_cache(maxsize=1 << 15)
def likeness(one: Name, other: Name) -> Likeness | None:
    """How two names differ, or None if they cannot be one person's.

    >>> def differ(one, other):
    ...     return (found := likeness(parse(one), parse(other))) and found.difference
    >>> differ("A. Alpha", "Ada Alpha"), differ("Ada Alpha", "Ada B. Alpha")
    ('initial', 'middle name')
    >>> differ("Chris Alpha", "Christopher Alpha"), differ("Alpha Ada", "Ada Alpha")
    ('short form', 'order of names')
    """
    if (one.suffix != other.suffix and one.suffix and other.suffix) or _strangers(one, other):
        return None
    if (len(one.words), one) > (len(other.words), other):
        one, other = other, one
    rarity = min(one.rarity, other.rarity)
    if one.words == other.words:
        return Likeness(None, max(one.rarity, other.rarity) + _middle_rarity(one))
    if _letters(one.words) == _letters(other.words):
        return Likeness("hyphen or space", max(one.rarity, other.rarity))
    one_family = one.block == other.block or _letters(one.words[-1:]) == _letters(other.words[-1:])
    if one_family and (found := _by_given_names(one, other, rarity)):
        return found
    if _reordered(one, other) or _reordered(other, one):
        return Likeness("order of names", rarity + _middle_rarity(one))
    written = [word for word in one.words if len(word) > 1]
    if len(written) > 1 and _within(one.words, other.words) and {*written} <= {*other.words}:
        return Likeness("part of the name", one.rarity)
    return None


def _strangers(one: Name, other: Name) -> bool:
    """Most pairs of a block have two given names that start differently, and nothing else."""
    written_out = len(one.first) > 1 and len(other.first) > 1
    if not (written_out and one.block == other.block and one.first[1] != other.first[1]):
        return False
    return set(one.words[:-1]).isdisjoint(other.words[:-1])


def _by_given_names(one: Name, other: Name, rarity: int) -> Likeness | None:
    """For names of one family. `one` has no more words than `other`."""
    if not (one.first and other.first) or one.first[0] != other.first[0]:
        return None
    middle, other_middle = _middle(one), _middle(other)
    if len(one.first) == 1 or len(other.first) == 1:
        middle, other_middle = one.words[1:-1], other.words[1:-1]
    if not (_within(middle, other_middle) or _within(other_middle, middle)):
        return None
    if middle and other_middle:
        rarity += min(_middle_rarity(one), _middle_rarity(other))
    if one.first == other.first:
        return Likeness("middle initial" if middle and other_middle else "middle name", rarity)
    short, long = sorted((one.first, other.first), key=len)
    if len(short) == 1:
        return Likeness("initial", rarity)
    given = rarities("given")
    # Chris is short for Christopher, but Yan is not for Yang, nor Wei for Weiming.
    rest = long.removeprefix(short)
    if rest != long and min(len(short), len(rest)) >= _SYLLABLE and rest not in given:
        return Likeness("short form", rarity)
    # Likewise Marainne is a slip, but Yanping and Yanling are two names.
    rare = max(one.rarity, other.rarity) >= _RARE_NAME and not (short in given and long in given)
    if rare and len(long) >= _LONG_NAME and OSA.distance(short, long) == 1:
        return Likeness("one letter", rarity)
    return None


def _middle(name: Name) -> tuple[str, ...]:
    """The words between the first given name and the family name."""
    start, left = 0, len(name.first)
    while left > 0 and start < len(name.words):
        start, left = start + 1, left - len(name.words[start])
    return name.words[start:-1]


def _middle_rarity(name: Name) -> int:
    middle = _middle(name)
    return (_INITIAL_RARITY if len(middle[0]) == 1 else 2 * _INITIAL_RARITY) if middle else 0


def _letters(words: tuple[str, ...]) -> str:
    """Müller is Mueller, and Muller too."""
    letters = "".join(words)
    return (
        letters.replace("ue", "u").replace("oe", "o").replace("ae", "a")
        if len(words[-1]) > 4
        else letters
    )


def _reordered(one: Name, other: Name) -> bool:
    turned = one.words[1:] + one.words[:1]
    return "".join(turned) == "".join(other.words) or sorted(one.words) == sorted(other.words)


def _within(some: tuple[str, ...], words: tuple[str, ...]) -> bool:
    """Whether the words have these in their order, an initial standing for any word that has it."""
    remaining: Iterator[str] = iter(words)
    return all(
        any(word in (full, full[0]) or full == word[0] for full in remaining) for word in some
    )
