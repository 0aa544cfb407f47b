"""A person's name in words, and the blocks in which its bearer may be."""

import re
from functools import lru_cache

from msgspec import Struct

from biblift.resolving.people import variants
from biblift.resolving.people.frequencies import RAREST, rarities
from biblift.resolving.people.variants import formal_names, sound
from biblift.spelling import fold

INITIAL_RARITY = 4

_PLAIN = re.compile(r"[A-Z](?:[a-z]++ |\. ?| )(?:[A-Z](?:[a-z]{2,}+ |\. ?| )){0,4}[A-Z][a-z]++")
"""Most names are so, and need no more than splitting."""
_ASIDE = re.compile(r'\([^()]*\)|"[^"]*"')
_WORD = re.compile(r"[^\W\d_]+")
_MOST_WORDS = 12


class Name(Struct, frozen=True, gc=False, order=True, cache_hash=True):
    """In Latin letters, without case, accents, particles and punctuation."""

    words: tuple[str, ...]
    """A hyphen parts words too. The last one is taken for the family name."""
    first: str
    """The first given name, joined if it has hyphens; empty if there is none."""
    block: str
    rarity: int
    family_rarity: int
    suffix: str = ""
    abbreviated: bool = False
    """Whether no given name is written out."""
    characters: str = ""
    """Its Chinese or Korean characters, which tell apart names that sound the same."""


@lru_cache(maxsize=1 << 15)
def parse(text: str) -> Name:
    """The name of a text, however it is written.

    >>> parse("Jan-Åke van der Berg Jr.").words, parse("Berg JA").words, parse("Ян Берг").words
    (('jan', 'ake', 'berg'), ('j', 'a', 'berg'), ('yan', 'berg'))
    """
    table = variants.words()
    if _PLAIN.fullmatch(text) and text.rpartition(" ")[2] not in table.suffixes:
        plain = text.lower().replace(".", " ").split()
        first, family = plain[0], plain[-1]
        short = len(first) == 1 and len("".join(plain)) == len(family) + len(plain) - 1
        return Name(tuple(plain), first, *_filing(first, family), "", short)
    latin, characters = (text, "") if variants.is_latin(text) else variants.romanised(text)
    latin = table.long_initial.sub(lambda initial: f"{initial[0][0]}.", latin)
    parts = _ASIDE.sub(" ", latin).replace(".", " ").replace(",", " ").replace(" -", "-").split()
    suffix = table.suffixes[parts.pop()] if len(parts) > 2 and parts[-1] in table.suffixes else ""
    groups = _groups(parts, is_shouted=latin.isupper())
    if groups and len(groups[0][0]) > 1 and all(len(each[0]) == 1 for each in groups[1:]):
        groups.append(groups.pop(0))
    words = tuple([word for group in groups for word in group][-_MOST_WORDS:]) or (text,)
    if len(words) > 2 and words[-2] in table.articles:
        words = (*words[:-2], words[-1])
    first = "".join(groups[0]) if len(groups) > 1 else ""
    if first and len(groups[0]) == len(first):
        first = first[0]
    # In South India an initial may come last, as in "Anand Kumar M".
    family = words[-2] if len(words) > 2 and len(words[-1]) == 1 < len(words[-2]) else words[-1]
    short = all(len(word) == 1 for word in words[:-1])
    return Name(words, first, *_filing(first, family), suffix, short, characters)


def _groups(parts: list[str], *, is_shouted: bool) -> list[list[str]]:
    """The words, with those together that a hyphen joins."""
    groups: list[list[str]] = []
    particles = variants.words().particles
    for part in parts:
        if len(part) <= 3 and part.isupper() and part.isalpha() and not is_shouted:
            groups += [[letter] for letter in fold(part)]
        elif not (groups and part in particles and part is not parts[-1]):
            groups += filter(None, [_WORD.findall(fold(part))])
    return groups


def _block(given: str, family: str) -> str:
    return f"{given[:1]} {sound(family)}"


def _filing(first: str, family: str) -> tuple[str, int, int]:
    """A name's block, its rarity and that of its family name."""
    given = rarities("given").get(first, RAREST) if len(first) > 1 else INITIAL_RARITY * len(first)
    rarity = rarities("family").get(family, RAREST)
    return _block(first, family), given + rarity, rarity


def other_blocks(name: Name) -> tuple[str, ...]:
    """Where the person would be under another given name, family name or order.

    >>> [other_blocks(parse(each)) for each in ("Ada Lund Berg", "Wang Wei", "Bill Lund")]
    [('a lund', 'l berg'), ('w wang',), ('w lund',)]
    """
    words = name.words
    if len(words) < 2:
        return ()
    first, *middle, family = words
    blocks = []
    for formal in formal_names(first):
        if formal[0] != first[0]:
            blocks.append(_block(formal, family))
    # Of two orders, the less usual one visits.
    if len(first) > 1 and (_familial(first), first) > (_familial(family), family):
        blocks += (_block(words[1], first), _block(family, first))
    for word in middle:
        if word in variants.words().prefixes:
            blocks.append(_block(first, word + family))
        elif len(word) > 1 and word not in name.first:
            blocks.append(_block(word, family))
            if _familial(word) >= 0:
                blocks.append(_block(first, word))
            if len(first) > 1 and (_familial(word), word) > (_familial(family), family):
                blocks.append(_block(family, word))
    return tuple(sorted({*blocks} - {name.block})) if blocks else ()


def _familial(word: str) -> int:
    """Above 0 if the word is more often a family name than a given name."""
    return rarities("given").get(word, RAREST) - rarities("family").get(word, RAREST)
