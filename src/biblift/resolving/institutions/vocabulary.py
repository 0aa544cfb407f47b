"""What the words of an affiliation mean: mappings/institution-words.yml."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import cache, cached_property, lru_cache

from biblift.files import MAPPINGS
from biblift.reading.yaml_file import load_yaml
from biblift.spelling import fold

Words = tuple[str, ...]

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
_SPELT_OUT_UMLAUT = re.compile(r"(?<=[aou])(?<!qu)e(?=\w\w)")
_LONGEST_CASED = 4
"""A longer acronym counts in any case: "Inserm" does, "Mit" does not."""


class Kind(IntEnum):
    ADDRESS = 0
    UNIT = 1
    PLAIN = 2
    """A town, or a name without a telling word, such as a company's."""
    LESSER = 3
    LISTED = 4
    """A well-known body that is no university."""
    HOSPITAL = 5
    WHOLE = 6


class Vocabulary:
    def __init__(self) -> None:
        self._table = table = load_yaml(MAPPINGS / "institution-words.yml")

        def listed(name: str) -> frozenset[str]:
            return frozenset(table[name].split())

        self.whole, self.hospital, self.lesser = map(listed, ("whole", "hospital", "lesser"))
        self.unit, self.legal, self.streets = map(listed, ("unit", "legal forms", "streets"))
        self.heads = self.whole | self.hospital | self.lesser
        self.units = self.unit | self.lesser
        self.compass, self.nobody = listed("compass"), listed("no institution")
        self.qualifiers = listed("qualifiers") | self.compass
        self.street_endings = tuple(listed("endings of streets"))
        self.numbered, self.leading = listed("numbered"), listed("begins a name")
        self.departments, self.schools = listed("departments"), listed("schools")
        self.subjects = listed("subjects")
        self.written_subjects = listed("subjects as written")
        self.generic = self.subjects | self.qualifiers | self.heads | self.unit | self.legal
        self._endings = tuple(listed("endings of subjects"))
        self._ignored, self._ordered = listed("ignored"), listed("order matters")
        self._elided = re.compile(rf"(?i)^(?:{'|'.join(listed('elided'))})['’]")
        self._same = {
            x: str(word) for word, others in table["same"].items() for x in others.split()
        }
        self._spelt = self.generic | self.streets | self.nobody | self._same.keys()
        self._meaning = lru_cache(1 << 14)(self._meaning_of)
        self.key = lru_cache(1 << 14)(self._key_of)
        """The same for the words of "Univ. of Tartu" and "Tartu University"."""
        self._is_generic_word = lru_cache(1 << 14)(
            lambda x: x in self.generic or self.is_subject(x)
        )
        self._home = lru_cache(1 << 14)(self._home_of)
        self._acronyms = {str(short): str(full) for short, full in table["acronyms"].items()}
        self._homes: dict[str, str] = {}
        self._other_keys: dict[str, str] = {}
        self._listed: dict[str, Kind] = {}
        self._read_names()
        self.campuses = {self.key(each) for each in self._phrases("campuses")}
        self.umbrellas = {self.key(each) for each in self._phrases("umbrellas")}
        self._own_bodies = [" ".join(each) for each in self._phrases("own bodies")]
        self.towns = set(self._phrases("towns"))
        self.short_names = {self.words(x): str(full) for x, full in table["short names"].items()}
        self.country_names = {str(code): str(x) for code, x in table["country names"].items()}

    def _phrases(self, name: str) -> list[Words]:
        return list(map(self.words, self._table[name].split(",")))

    def _read_names(self) -> None:
        entries = [
            (str(home), [name.strip() for name in entry.split(" = ")])
            for home, own in self._table["well known"].items()
            for entry in own
        ]
        for home, (name, *others) in entries:
            for short in (each.upper() for each in others if " " not in each):
                self._acronyms[short], self._homes[short] = name, home
        for _, names in entries:
            spellings = list(map(self.words, names))
            key = self._key_of(spellings[0])
            self._listed[key] = max(Kind.LISTED, *map(self._kind_by_words, spellings))
            self._other_keys |= {self._key_of(each): key for each in spellings[1:]}

    @cached_property
    def countries(self) -> dict[Words, str]:
        import pycountry  # Slow to load, and many inputs have no affiliations.

        names = [
            (getattr(country, field, ""), country.alpha_2)
            for country in pycountry.countries
            for field in ("name", "common_name")
        ]
        names += [(name, code) for code, name in self.country_names.items()]
        others = self._table["countries"].items()
        names += [(name, str(code)) for code, own in others for name in own.split(",")]
        # In an address, Georgia is more often the state.
        return {self.words(n): code for n, code in names if n not in ("", "Georgia")}

    @cached_property
    def ends_of_countries(self) -> set[str]:
        return {words[-1] for words in self.countries}

    def without_elision(self, written: str) -> str:
        return written if written.isalpha() else self._elided.sub("", written)

    def _meaning_of(self, written: str) -> Words:
        if full := self._acronyms.get(_as_acronym(written)):
            return self.words(full)
        word = fold(self.without_elision(written))
        if word in self._ignored:
            return ()
        if word not in self._spelt and len(word) > 5:
            word = _SPELT_OUT_UMLAUT.sub("", word)
        return (self._same.get(word, word),)

    def words(self, text: str) -> Words:
        """
        >>> vocabulary().words("Istituto dell'Università, TU Goettingen")
        ('institute', 'university', 'technology', 'university', 'gottingen')
        """
        meaning = self._meaning
        return tuple([word for written in _WORD.findall(text) for word in meaning(written)])

    def literal_words(self, text: str) -> Words:
        """With the acronyms of well-known institutions left as they are."""
        return tuple(
            word
            for each in _WORD.findall(text)
            for word in ((fold(each),) if _as_acronym(each) in self._homes else self._meaning(each))
        )

    def home_of(self, text: str) -> str | None:
        """The country of the institution whose acronym the text has."""
        homes = map(self._home, text.split())
        return next(filter(None, homes), None)

    def _home_of(self, written: str) -> str | None:
        return next(
            filter(None, map(self._homes.get, map(_as_acronym, _WORD.findall(written)))), None
        )

    def _key_of(self, words: Words) -> str:
        if len(words) == 2 and not self._ordered.isdisjoint(words):
            key = " ".join(words)
        else:
            key = " ".join(sorted(set(words) - self.legal))
        return self._other_keys.get(key, key)

    def is_subject(self, word: str) -> bool:
        return word in self.subjects or word.endswith(self._endings)

    def is_generic(self, words: Sequence[str]) -> bool:
        return all(map(self._is_generic_word, words))

    def has_own_body(self, words: Words) -> bool:
        phrase = " ".join(words)
        return any(each in phrase for each in self._own_bodies)

    def is_listed(self, words: Words) -> bool:
        return self.key(words) in self._listed

    def needs_place(self, words: Words) -> bool:
        key = self.key(words)
        return key in self.campuses or (key not in self._listed and self.is_generic(words))

    def kind(self, words: Words) -> Kind:
        if words in self.towns:
            return Kind.PLAIN
        return self._listed.get(self.key(words)) or self._kind_by_words(words)

    def _kind_by_words(self, words: Words) -> Kind:
        if words[-1] in self.streets or (len(words) > 1 and self._is_street(words)):
            return Kind.ADDRESS
        if not self.whole.isdisjoint(words) or (words[-1] in self.legal and len(words) > 1):
            return Kind.WHOLE
        if words[0] in self.unit or words[-1] in self.unit:
            return Kind.UNIT
        if not self.hospital.isdisjoint(words):
            return Kind.HOSPITAL
        if not self.streets.isdisjoint(words):
            return Kind.ADDRESS
        if not self.lesser.isdisjoint(words):
            return Kind.WHOLE if "institute technology" in " ".join(words[1:]) else Kind.LESSER
        if not all(map(str.isalpha, words)):
            return Kind.ADDRESS
        return Kind.UNIT if self.is_generic(words) else Kind.PLAIN

    def _is_street(self, words: Words) -> bool:
        """As "University Avenue West" is."""
        return words[0] in self.whole and words[1] in self.streets


def _as_acronym(written: str) -> str:
    return written if len(written) <= _LONGEST_CASED else written.upper()


vocabulary = cache(Vocabulary)
