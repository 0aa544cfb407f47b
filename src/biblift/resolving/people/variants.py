"""The ways to write one name, by mappings/name-words.yml: scripts, spellings and nicknames."""

import re
from functools import cache, lru_cache
from itertools import product

from biblift.files import MAPPINGS
from biblift.reading.yaml_file import load_yaml

_SYLLABIC = re.compile("[\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff]+")
"""Chinese and Korean characters, of which many have one sound."""
_OTHER_SCRIPT = re.compile("[\u0370-\u1dff\u2c00-\ud7ff\uf900-\ufaff]")
_LATIN_WORD = re.compile("[A-Za-z]{2}")
_LONE_LETTER = re.compile(r"\b[\u0370-\u052f]\b")
_SHORTEST_RESPELT = 4
_SHORTEST_STEM = 4
_NONE = frozenset[str]()


class Words:
    def __init__(self) -> None:
        table = load_yaml(MAPPINGS / "name-words.yml")
        self.particles = frozenset(table["particles"].split())
        self.articles = tuple(table["articles"].split())
        self.prefixes = frozenset(table["prefixes"].split())
        self.suffixes = {str(written): str(meant) for written, meant in table["suffixes"].items()}
        self.long_initial = re.compile(rf"\b(?:{'|'.join(table['long initials'].split())})\.(?=.)")
        self.sounds = [(str(letters), str(sound)) for letters, sound in table["sounds"].items()]
        self.respelt = re.compile("|".join(table["sounds"]))
        initials, finals = (table["pinyin"][part].split() for part in ("initials", "finals"))
        self.syllables = frozenset(map("".join, product(initials, finals)))
        self.digraphs: dict[str, str] = table["digraphs"]
        self.family_characters: dict[str, str] = table["family characters"]
        self.formal: dict[str, frozenset[str]] = {}
        """By a given name: the formal names that it is a form of."""
        for forms in map(str.split, table["given names"].splitlines()):
            for form in forms:
                self.formal[form] = self.formal.get(form, frozenset()) | {forms[0]}


words = cache(Words)


def is_latin(text: str) -> bool:
    return text.isascii() or not _OTHER_SCRIPT.search(text)


def romanised(text: str) -> tuple[str, str]:
    """A name in Latin letters, and its Chinese or Korean characters in a fixed order.

    >>> romanised("Ю. Мохова"), romanised("王小明"), romanised("민수 김")[0]
    (('Y. Mokhova', ''), ('Xiaoming Wang', '小明王'), 'Minsu Kim')
    """
    from anyascii import anyascii

    parts = _SYLLABIC.findall(text)
    if not parts:
        for letters, latin in words().digraphs.items():
            text = text.replace(letters, latin)
        return anyascii(_LONE_LETTER.sub(lambda letter: anyascii(letter[0])[:1], text)), ""
    characters, rest = "".join(sorted("".join(parts))), _SYLLABIC.sub(" ", text)
    if _LATIN_WORD.search(rest):
        return anyascii(rest).strip(), characters
    if rest.strip(" ,"):
        return anyascii(text), characters
    *given, family = parts if len(parts) > 1 else (parts[0][1:], parts[0][0])
    family = words().family_characters.get(family) or anyascii(family)
    return f"{anyascii(''.join(given)).capitalize()} {family.capitalize()}".strip(), characters


@lru_cache(maxsize=1 << 16)
def sound(word: str) -> str:
    """What the spellings of a word have in common.

    >>> sound("lishaynikov") == sound("lishainikow"), sound("kjaerboel") == sound("kjaerbol")
    (True, True)
    """
    table = words()
    if len(word) < _SHORTEST_RESPELT or word in table.syllables:
        return word
    if word.startswith(table.articles) and len(word) >= 2 + _SHORTEST_STEM:
        word = word[2:]
    for letters, plain in table.sounds if table.respelt.search(word) else ():
        if letters in word:
            word = word.replace(letters, plain)
    return word


def sound_alike(one: str, other: str) -> bool:
    return one == other or (sound(one) == sound(other) and not are_pinyin(one, other))


@lru_cache(maxsize=1 << 12)
def are_pinyin(*names: str) -> bool:
    """Whether each has one or two syllables of pinyin."""
    syllables = words().syllables
    return all(
        name in syllables
        or any(name[:at] in syllables and name[at:] in syllables for at in range(2, len(name) - 1))
        for name in names
    )


def formal_names(given: str) -> frozenset[str]:
    """
    >>> formal_names("bill")
    frozenset({'william'})
    """
    return words().formal.get(given, _NONE)
