"""Whether two spellings can be the same title, or the same person's name."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import combinations

_NOT_LETTERS = re.compile(r"[\W_]+")
_WORD = re.compile(r"[^\W\d_]+")
_OTHER_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "'": "", "’": ""}
)
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue"})
_SUFFIXES = frozenset({"Jr", "Sr", "II", "III", "IV"})
_SUFFIX = re.compile(rf" ({'|'.join(sorted(_SUFFIXES))})\.?$")


class _PlainLetters(dict[int, str]):
    """Filled letter by letter: normalising a whole text is quadratic in a run of accents."""

    def __missing__(self, code: int) -> str:
        letters = unicodedata.normalize("NFKD", chr(code)).translate(_OTHER_LETTERS)
        self[code] = "".join(char for char in letters if not unicodedata.combining(char))
        return self[code]


_PLAIN_LETTERS = _PlainLetters()


def fold(text: str) -> str:
    """Text in lower case, without accents.

    >>> fold("Łukasz Østergård")
    'lukasz ostergard'
    """
    if text.isascii():
        return text.lower().replace("'", "")
    return text.casefold().translate(_PLAIN_LETTERS)


def comparable(text: str) -> str:
    """A text without case, accents, spaces and punctuation."""
    return _NOT_LETTERS.sub("", fold(text))


def folded_words(text: str) -> list[str]:
    """A text's words and numbers, without case and accents."""
    return _NOT_LETTERS.sub(" ", fold(text)).split()


def spelt_out(name: str) -> str:
    """A name with each umlaut as two letters."""
    return name.translate(_SPELT_OUT)


def one_person(names: Iterable[str]) -> bool:
    """Whether the names can all be one person's."""
    # Each with each: "Y. Li" agrees with both "Yi Li" and "Yu Li".
    return all(compatible(*pair) for pair in combinations(dict.fromkeys(names), 2))


def compatible(one: str, other: str) -> bool:
    """Initials, middle names, accents, hyphens and the order of the names may differ.

    >>> compatible("J. R. Müller", "Jan Mueller"), compatible("Wang Xiao-Ming", "Xiaoming Wang")
    (True, True)
    >>> compatible("Yi Li", "Ying Li"), compatible("John A. Doe", "John B. Doe")
    (False, False)
    """
    if one == other:
        return True
    suffix, other_suffix = _SUFFIX.search(one), _SUFFIX.search(other)
    if suffix and other_suffix and suffix[1] != other_suffix[1]:
        return False
    if _agree(_words(one), _words(other)):
        return True
    spelt = spelt_out(one), spelt_out(other)
    return spelt != (one, other) and _agree(_words(spelt[0]), _words(spelt[1]))


def _words(name: str) -> list[str]:
    words: list[str] = []
    shouted = name.isupper()
    for word in name.replace(".", " ").replace(",", " ").split():
        if word in _SUFFIXES and words:
            continue
        initials = not shouted and len(word) <= 3 and word.isupper() and word.isalpha()
        words += list(fold(word)) if initials else _WORD.findall(fold(word))
    return words


def _agree(one: list[str], other: list[str]) -> bool:
    if not one or not other:
        return False
    if "".join(one) == "".join(other) or sorted(one) == sorted(other):
        return True
    return _share_family_name(one, other) or _share_family_name(other, one)


def _share_family_name(one: list[str], other: list[str]) -> bool:
    family = one[-1]
    if len(family) < 2 or family not in other:
        return False
    rest = other.copy()
    rest.remove(family)
    return _given_names_agree(one[:-1], rest)


def _given_names_agree(one: list[str], other: list[str]) -> bool:
    short, long = sorted((one, other), key=len)
    if "".join(short) == "".join(long):
        return True
    # The first names agree, unless the person goes by a middle name that is written out.
    if short and not _same_or_initial(short[0], long[0]) and len(short[0]) == 1:
        return False
    remaining = iter(long)
    return all(any(_same_or_initial(word, full) for full in remaining) for word in short) and (
        not short or _same_or_initial(short[0], long[0]) or short[0] in long
    )


def _same_or_initial(one: str, other: str) -> bool:
    return one == other or (one[0] == other[0] and min(len(one), len(other)) == 1)


def any_of(words: Iterable[str]) -> str:
    """A regular expression for one of the words."""
    return f"(?:{'|'.join(map(re.escape, words))})"
