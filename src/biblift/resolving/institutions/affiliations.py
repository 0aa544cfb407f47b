"""Reading an affiliation: which parts of its text name institutions, and where those are."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache, cached_property, lru_cache
from itertools import dropwhile
from typing import NamedTuple

from biblift.files import MAPPINGS
from biblift.reading.yaml_file import load_yaml
from biblift.spelling import fold

_LONGEST_TEXT = 1000
_NOISE = re.compile(r"#(?:TAB|[RN])#|(?:[Ee]-?mail:? ?)?(?<!\S)\S+@\S+|https?://\S+")
_FOOTNOTE = re.compile(r"^[\W\d_]*(?:[a-z] ?(?=[A-Z][a-z]{2}))?(?:(?:From|and) )?")
_BREAK = re.compile(r"[,;:()\[\]|/，；]| [-–—]+ |(?<=[a-z]{7})\. ")
_GLUED = re.compile(r"(?<=[a-z]{4})(?=[A-Z][a-z]{2})")
_DIGIT = re.compile(r"\d")
_AND = re.compile(r" (?:and|&) ")
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")


_Token = tuple[str, tuple[str, ...]]
"""What stands between spaces, and its words."""


class Kind(IntEnum):
    ADDRESS = 0
    UNIT = 1
    PLAIN = 2
    """A town, or a name without a telling word, such as a company's."""
    LESSER = 3
    HOSPITAL = 4
    WHOLE = 5


class Name(NamedTuple):
    """A part of a text that names an institution, perhaps with more words around the name."""

    text: str
    words: tuple[str, ...]
    country: str | None
    places: tuple[str, ...]
    """The words of the address that follows."""
    after_unit: bool
    """Whether a department stood right before it, so that its first words may be that one's."""


class _Part(NamedTuple):
    text: str
    words: tuple[str, ...]
    kind: Kind
    country: str | None = None
    after_unit: bool = False


class Vocabulary:
    """mappings/institution-words.yml"""

    def __init__(self) -> None:
        table = load_yaml(MAPPINGS / "institution-words.yml")

        def listed(name: str) -> frozenset[str]:
            return frozenset(table[name].split())

        self.whole, self.hospital, self.lesser = map(listed, ("whole", "hospital", "lesser"))
        self.unit, self.legal, self.streets = map(listed, ("unit", "legal forms", "streets"))
        self.heads = self.whole | self.hospital | self.lesser
        self.units = self.unit | self.lesser
        self.subjects, self.qualifiers = listed("subjects"), listed("qualifiers")
        self.generic = self.qualifiers | self.subjects | self.heads | self.unit | self.legal
        self._ignored, self._ordered = listed("ignored"), listed("order matters")
        self._same = {
            each: str(w) for w, others in table["same"].items() for each in others.split()
        }
        self._acronyms = {str(short): str(full) for short, full in table["acronyms"].items()}
        self._meaning = lru_cache(1 << 14)(self._meaning_of)
        self.campuses = {self.key(self.words(each)) for each in table["campuses"].split(",")}
        self._other_countries = table["countries"]

    @cached_property
    def countries(self) -> dict[tuple[str, ...], str]:
        import pycountry  # Slow to load, and most runs do not match institutions.

        names = [
            (getattr(country, field, ""), country.alpha_2)
            for country in pycountry.countries
            for field in ("name", "common_name")
        ]
        names += [
            (n, str(code)) for code, own in self._other_countries.items() for n in own.split(",")
        ]
        # In an address, Georgia is more often the state.
        return {self.words(n): code for n, code in names if n not in ("", "Georgia")}

    def _meaning_of(self, written: str) -> tuple[str, ...]:
        if full := self._acronyms.get(written if len(written) < 5 else written.upper()):
            return self.words(full)
        word = fold(written)
        return () if word in self._ignored else (self._same.get(word, word),)

    def words(self, text: str) -> tuple[str, ...]:
        meaning = self._meaning
        return tuple([word for written in _WORD.findall(text) for word in meaning(written)])

    def key(self, words: Sequence[str]) -> str:
        """The same for "Univ. of Tartu" and "Tartu University"."""
        if len(words) == 2 and not self._ordered.isdisjoint(words):
            return " ".join(words)
        return " ".join(sorted(set(words) - self.legal))

    def is_generic(self, words: Sequence[str]) -> bool:
        return self.generic.issuperset(words)

    def needs_place(self, words: Sequence[str]) -> bool:
        return self.is_generic(words) or self.key(words) in self.campuses

    def kind(self, words: Sequence[str]) -> Kind:
        if words[-1] in self.streets:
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
            return Kind.WHOLE if _is_college_of_technology(words) else Kind.LESSER
        if not all(map(str.isalpha, words)):
            return Kind.ADDRESS
        return Kind.UNIT if self.is_generic(words) else Kind.PLAIN


def _is_college_of_technology(words: Sequence[str]) -> bool:
    return "institute technology" in " ".join(words[1:])


vocabulary = cache(Vocabulary)


def names_in(text: str, country: str | None = None) -> list[Name]:
    """The institutions that an affiliation names. `country` is for those without an address.

    >>> [(name.text, name.country) for name in names_in("2Dept. of Moss, Univ. of Tartu, Estonia")]
    [('Univ. of Tartu', 'EE')]
    >>> [name.text for name in names_in("Mossland University and Wall Inc., Berlin")]
    ['Mossland University', 'Wall Inc']
    """
    parts = list(_parts(text))
    names = [_located(parts, place) for place in _chosen(parts)]
    if country:
        names = [name._replace(country=name.country or country) for name in names]
    return list({name.words: name for name in names}.values())


def _parts(text: str) -> Iterator[_Part]:
    known = vocabulary()
    previous = None
    for piece in _pieces(_NOISE.sub(" ", text[:_LONGEST_TEXT])):
        words = known.words(piece)
        if not words:
            continue
        if previous and len(words) <= 2 and known.legal.issuperset(words) and piece != "CO":
            previous = previous._replace(kind=Kind.WHOLE)
            continue
        if previous:
            yield previous
        if country := known.countries.get(tuple(filter(str.isalpha, words))):
            previous = _Part(piece, words, Kind.ADDRESS, country)
        else:
            previous = _trimmed(piece, words)
    if previous:
        yield previous


def _pieces(text: str) -> Iterator[str]:
    """The text between punctuation marks, cut also between two names that "and" joins."""
    for piece in _BREAK.split(text):
        piece = _FOOTNOTE.sub("", piece, 1).rstrip(" .*†‡")
        if len(piece) > 30:
            piece = _GLUED.sub(" ", piece)
        start = 0
        for joint in _AND.finditer(piece):
            if _are_two_names(piece[start : joint.start()], piece[joint.end() :]):
                yield piece[start : joint.start()]
                start = joint.end()
        yield piece[start:]


def _are_two_names(one: str, other: str) -> bool:
    """Not so in "Institute of Food and Health Research" or "X Institute and State University"."""
    known = vocabulary()
    left = known.words(one)
    if len(one) > 2 and one.isalpha() and one.isupper() and other.startswith("Univ"):
        return True
    if not _is_name(left) or not _is_name(right := known.words(other)):
        return False
    left_is_complete = known.kind(left) > Kind.LESSER or left[-1] in known.heads
    return left_is_complete and right[0] not in known.subjects | known.qualifiers


def _is_name(words: tuple[str, ...]) -> bool:
    known = vocabulary()
    return bool(words) and known.kind(words) >= Kind.LESSER and not known.is_generic(words)


def _trimmed(text: str, words: tuple[str, ...]) -> _Part:
    """A part without the department or the country that no comma sets off from the name."""
    known = vocabulary()
    if len(words) < 3 or known.heads.isdisjoint(words):
        return _Part(text, words, known.kind(words))
    tokens, country = _without_country([(token, known.words(token)) for token in text.split()])
    tokens = _without_postcode(tokens)
    rest = _without_leading_unit(tokens)
    name = _without_trailing_unit(rest)
    words = _words_of(name)
    text = " ".join(token for token, _ in name)
    return _Part(text, words, known.kind(words), country, after_unit=rest is not tokens)


def _without_country(tokens: list[_Token]) -> tuple[list[_Token], str | None]:
    known = vocabulary()
    for length in (2, 1):
        before = tokens[-length - 1][1] if len(tokens) > length else ()
        # As in "University of Ghana" and "University of South Australia".
        belongs = not before or before[-1] in known.qualifiers
        if not belongs and (country := known.countries.get(_words_of(tokens[-length:]))):
            return tokens[:-length], country
    return tokens, None


def _without_postcode(tokens: list[_Token]) -> list[_Token]:
    for place, (token, _) in enumerate(tokens):
        if len(token) > 2 and _DIGIT.search(token) and _is_name(_words_of(tokens[:place])):
            return tokens[:place]
    return tokens


def _without_leading_unit(tokens: list[_Token]) -> list[_Token]:
    """As in "School of Physics Mossland University"."""
    known, first = vocabulary(), tokens[0][1]
    if known.units.isdisjoint(first):
        return tokens
    of_unit = known.units | known.subjects
    rest = list(dropwhile(lambda token: of_unit.issuperset(token[1]), tokens))
    words = _words_of(rest)
    if len(tokens) - len(rest) < 2:
        return tokens  # As in "Instituto Politécnico de Mossland".
    above = known.whole if known.unit.isdisjoint(first) else known.heads
    return rest if _is_name(words) and not above.isdisjoint(words) else tokens


def _without_trailing_unit(tokens: list[_Token]) -> list[_Token]:
    """As in "Mossland University School of Law" and "University of Mossland School of Law"."""
    known = vocabulary()
    for place in range(2, len(tokens)):
        if known.units.isdisjoint(tokens[place][1]) or not tokens[place - 1][1]:
            continue
        name, rest = _words_of(tokens[:place]), _words_of(tokens[place:])
        ends = name[-1] in known.whole or (name[0] in known.whole and name[-1] not in known.generic)
        if ends and not known.is_generic(name) and known.whole.isdisjoint(rest):
            return tokens[:place]
    return tokens


def _words_of(tokens: list[_Token]) -> tuple[str, ...]:
    return tuple([word for _, words in tokens for word in words])


def _chosen(parts: list[_Part]) -> list[int]:
    """Every whole institution; else the hospitals; else the likeliest of the other parts."""
    known = vocabulary()
    for kind in (Kind.WHOLE, Kind.HOSPITAL, Kind.LESSER):
        found = [place for place, part in enumerate(parts) if part.kind == kind]
        if proper := [place for place in found if not known.is_generic(parts[place].words)]:
            return proper[-1:] if kind == Kind.LESSER else proper
        if found and kind == Kind.WHOLE:
            return found[:1]
    plain = [place for place, part in enumerate(parts) if part.kind == Kind.PLAIN]
    lesser = [place for place, part in enumerate(parts) if part.kind >= Kind.LESSER]
    for place in plain:
        is_acronym = parts[place].text.isupper() and len(parts[place].text) > 2
        # A part near the end is a town.
        if place == 0 or is_acronym or (not lesser and place < len(parts) - 3):
            return [place]
    return lesser[-1:]


def _located(parts: list[_Part], place: int) -> Name:
    known = vocabulary()
    text, words, _, _, after_unit = parts[place]
    country = _country_of(parts[place:])
    address = [
        part
        for part in parts[place + 1 :]
        if part.kind in (Kind.PLAIN, Kind.ADDRESS) and part.words not in known.countries
    ]
    if known.needs_place(words):
        towns = (each for each in address if known.streets.isdisjoint(each.words))
        for town in towns:
            if name := " ".join(each for each in town.text.split() if not _DIGIT.search(each)):
                text, words = f"{text}, {name}", words + known.words(name)
                break
    places = {word for part in address for word in part.words if word.isalpha()} - known.generic
    return Name(" ".join(text.split()), words, country, tuple(sorted(places)), after_unit)


def _country_of(parts: list[_Part]) -> str | None:
    """The last before the next institution: "St Lucia, Australia" is in Australia."""
    country = None
    for part in parts:
        if country and part.kind >= Kind.LESSER:
            break
        country = part.country or country
    return country
