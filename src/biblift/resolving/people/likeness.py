"""How two names differ, if they can be one person's."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA

from biblift.resolving.people.frequencies import rarities
from biblift.resolving.people.names import INITIAL_RARITY, Name
from biblift.resolving.people.variants import are_pinyin, formal_names, sound, sound_alike

_SYLLABLE = 3
_LONG_NAME = 7
_RARE_NAME = 26
_FAR = ("initial", "nickname", "short form", "one letter")
"""The differences that count for more than a family name's spelling."""


class Likeness(NamedTuple):
    difference: str | None
    """The weight that tells how two names differ, if they do."""
    rarity: int
    """Of what they share."""


@lru_cache(maxsize=1 << 15)
def likeness(one: Name, other: Name) -> Likeness | None:
    """How two names differ, or None if they cannot be one person's.

    >>> from biblift.resolving.people.names import parse
    >>> def differ(one, other):
    ...     return (found := likeness(parse(one), parse(other))) and found.difference
    >>> differ("A. Alpha", "Ada Alpha"), differ("Ada Alpha", "Ada B. Alpha")
    ('initial', 'middle name')
    >>> differ("Ravi Alpha", "Ravishankar Alpha"), differ("Alpha Ada", "Ada Alpha")
    ('short form', 'order of names')
    """
    if _contradict(one.suffix, other.suffix) or _contradict(one.characters, other.characters):
        return None
    if (len(one.words), one) > (len(other.words), other):
        one, other = other, one
    rarity = min(one.rarity, other.rarity)
    if one.words == other.words:
        return Likeness(None, max(one.rarity, other.rarity) + _middle_rarity(one))
    if "".join(one.words) == "".join(other.words):
        return Likeness("hyphen or space", max(one.rarity, other.rarity))
    family, other_family = one.words[-1], other.words[-1]
    one_family = sound_alike(family, other_family) or (
        one.block == other.block and min(len(family), len(other_family)) == 1
    )
    if one_family and (found := _by_given_names(one, other, rarity)):
        is_respelt = family != other_family and found.difference not in _FAR
        return Likeness("other spelling", found.rarity) if is_respelt else found
    if _reordered(one, other) or _reordered(other, one):
        return Likeness("order of names", rarity + _middle_rarity(one))
    written = [word for word in one.words if len(word) > 1]
    if len(written) > 1 and _within(one.words, other.words) and {*written} <= {*other.words}:
        return Likeness("part of the name", one.rarity)
    return None


def are_strangers(one: Name, other: Name) -> bool:
    """A quick no for most pairs of a block: two given names that start differently."""
    a, b = one.first, other.first
    return (
        a[:2] != b[:2]
        and len(a) > 1 < len(b)
        and one.words[0] not in other.words
        and other.words[0] not in one.words
        and sound(a) != sound(b)
        and formal_names(a).isdisjoint(formal_names(b))
    )


def _contradict(one: str, other: str) -> bool:
    return one != other and bool(one and other)


def _by_given_names(one: Name, other: Name, rarity: int) -> Likeness | None:
    """For names of one family. `one` has no more words than `other`."""
    is_nickname = not formal_names(one.first).isdisjoint(formal_names(other.first))
    if not (one.first and other.first) or (one.first[0] != other.first[0] and not is_nickname):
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
    if sound_alike(short, long):
        return Likeness("other spelling", rarity)
    if is_nickname:
        return Likeness("nickname", rarity)
    if are_pinyin(short, long):
        return None
    given = rarities("given")
    # Chris is short for Christopher, but Jae is not for Jaehyun.
    rest = long.removeprefix(short)
    is_compound = len(short) == _SYLLABLE and rest in given
    if rest != long and min(len(short), len(rest)) >= _SYLLABLE and not is_compound:
        return Likeness("short form", rarity)
    # Likewise Marainne is a slip, but Daniela and Daniele are two names.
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
    if not middle:
        return 0
    if name.abbreviated:
        return INITIAL_RARITY // 2  # often the second syllable of a given name
    return INITIAL_RARITY if len(middle[0]) == 1 else 2 * INITIAL_RARITY


def _reordered(one: Name, other: Name) -> bool:
    turned = one.words[1:] + one.words[:1]
    return "".join(turned) == "".join(other.words) or sorted(one.words) == sorted(other.words)


def _within(some: tuple[str, ...], words: tuple[str, ...]) -> bool:
    """Whether the words have these in their order, an initial standing for any word that has it."""
    remaining: Iterator[str] = iter(words)
    return all(
        any(word in (full, full[0]) or full == word[0] for full in remaining) for word in some
    )
