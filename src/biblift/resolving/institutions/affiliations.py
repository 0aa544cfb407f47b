"""Reading an affiliation: which parts of its text name institutions, and where those are."""

from functools import lru_cache
from typing import NamedTuple

from biblift.resolving.institutions.parts import Part, parts_of
from biblift.resolving.institutions.vocabulary import Kind, Words, vocabulary

_MOST_PARTS = 4
"""Of one name with commas."""


class Name(NamedTuple):
    """A part of a text that names an institution, perhaps with more words around the name."""

    text: str
    words: Words
    country: str | None
    places: Words
    """The words of the address that follows."""
    after_unit: bool = False
    """Whether a department stood right before it, so that its first words may be that one's."""
    open_end: bool = False
    """Whether its last words may be those of a department or an address that followed."""
    wider: tuple[str, ...] = ()
    """Its words with those of the next parts, as ROR may have them: a campus, or a list."""
    vague: bool = False
    """Whether it is an institution only if ROR knows it, as "School of Medicine" is."""


class Reading(NamedTuple):
    names: list[Name]
    is_nowhere: bool = False
    """Whether the text plainly names no institution. Others without a name stand for themselves."""


def read(text: str, country: str | None = None) -> Reading:
    """The institutions that an affiliation names. `country` is for those without an address.

    >>> [(x.text, x.country) for x in read("2Dept. of Moss, Univ. of Tartu, Estonia").names]
    [('Univ. of Tartu', 'EE')]
    >>> [name.text for name in read("Mossland University and Wall Inc., Berlin").names]
    ['Mossland University', 'Wall Inc']
    >>> read("Department of Physics").is_nowhere
    True
    """
    parts = parts_of(text, country)
    if not parts:
        return Reading([], is_nowhere=True)
    unattached = _is_nobody(parts[0])
    chosen = _chosen(parts, unattached=unattached)
    names = [_located(parts, place, country) for place in chosen or [0]]
    if not chosen:
        names = [names[0]._replace(vague=True)]
    elif len(names) > 1:
        names = list({name.words: name for name in names}.values())
    is_vague = all(name.vague for name in names)
    return Reading(names, is_vague and (unattached or all(map(_is_bare, parts))))


def _is_nobody(part: Part) -> bool:
    """As "Independent Researcher" and "Freelance" are."""
    known = vocabulary()
    if known.nobody.isdisjoint(part.words) or not known.heads.isdisjoint(part.words):
        return False
    return known.is_generic([word for word in part.words if word not in known.nobody])


def _is_bare(part: Part) -> bool:
    known = vocabulary()
    if part.kind == Kind.ADDRESS:
        town = tuple(filter(str.isalpha, part.words))
        has_postcode = any(word.isdigit() and len(word) > 3 for word in part.words)
        return town in known.countries or (has_postcode and len(town) <= 1)
    unknown = sum(not known.is_generic([word]) for word in part.words)
    if part.kind == Kind.UNIT:
        return unknown <= (not known.departments.isdisjoint(part.words))
    return not unknown and part.words[0] in known.lesser


def _chosen(parts: list[Part], *, unattached: bool) -> list[int]:
    """Every whole institution; else the hospitals; else the likeliest of the other parts."""
    known = vocabulary()
    named = [place for place, part in enumerate(parts) if part.kind >= Kind.LESSER]
    if len(named) == 1 and parts[named[0]].kind is Kind.WHOLE:
        return named
    for kind in sorted({parts[place].kind for place in named}, reverse=True):
        found = [place for place in named if parts[place].kind == kind]
        proper = [place for place in found if _is_proper(parts[place].words)]
        if kind == Kind.WHOLE:
            return _with_institute(parts, _without_their_units(parts, proper) or found[:1])
        if proper and kind == Kind.LESSER:
            # "Mossland Space Centre" is above "Institute of Lichens", wherever it stands.
            return ([x for x in proper if parts[x].words[0] not in known.heads] or proper)[-1:]
        if proper:
            return _with_institute(parts, proper[:1]) if kind == Kind.LISTED else proper
    for place, part in enumerate(parts):
        if part.kind == Kind.PLAIN and not unattached:
            # A part near the end is a town.
            is_early = place == 0 or (not named and place < len(parts) - 3)
            if is_early or _has_acronym(part):
                return [place]
    return named[-1:]


def _is_proper(words: Words) -> bool:
    known = vocabulary()
    return not known.is_generic(words) or known.is_listed(words)


def _has_acronym(part: Part) -> bool:
    first = part.text.split()[0]
    return len(first) > 2 and first.isupper() and (first == part.text or not part.text.isupper())


def _without_their_units(parts: list[Part], places: list[int]) -> list[int]:
    """Beside a university, "Sahlgrenska Academy" and "University Centre for Ferns" are its own."""
    if len(places) < 2:
        return places
    known = vocabulary()

    def is_unit(words: Words) -> bool:
        if "university" in words:
            return words[0] == "university" and len(words) > 1 and words[1] in known.units
        return "academy" in words and (words[0] == "academy" or words[-1] == "academy")

    return [place for place in places if not is_unit(parts[place].words)] or places


def _with_institute(parts: list[Part], places: list[int]) -> list[int]:
    """In "Mossland Institute of Zoology, Chinese Academy of Sciences" both count."""
    known = vocabulary()
    if any(known.key(parts[place].words) not in known.umbrellas for place in places):
        return places
    institutes = [
        place
        for place, part in enumerate(parts[: places[0]])
        if part.kind == Kind.LESSER and "institute" in part.words and _is_proper(part.words)
    ]
    return [*institutes[-1:], *places]


def _located(parts: list[Part], place: int, country: str | None) -> Name:
    known, part = vocabulary(), parts[place]
    text, words, vague = part.text, part.words, False
    following = parts[place + 1 :]
    address = [x for x in following if x.kind in (Kind.PLAIN, Kind.ADDRESS) and not x.country]
    country = _country_of(parts[place:]) or country
    is_abroad = part.home and country and part.home != country and part.kind == Kind.LESSER
    is_abroad = is_abroad and len(text.split()) == 1
    if is_abroad or known.needs_place(words):
        town = _campus(following[0]) if following and known.key(words) in known.campuses else None
        town = town or next(filter(None, map(_town, address)), None)
        if town := town or (country if is_abroad else None):
            text, words = f"{text}, {town}", words + known.words(town)
        else:
            vague = not country
    places = tuple(sorted({word for each in address for word in _place_words(each.words)}))
    cuts = part.after_unit, part.open_end
    return Name(text, words, country, places, *cuts, _wider(parts, place), vague)


@lru_cache(1 << 12)
def _place_words(words: Words) -> Words:
    known = vocabulary()
    return tuple(
        x for x in words if x.isalpha() and x not in known.generic and x not in known.streets
    )


def _town(part: Part) -> str | None:
    known = vocabulary()
    if any(word in known.streets or word.endswith(known.street_endings) for word in part.words):
        return None
    return " ".join(x for x in part.text.split() if not any(map(str.isdigit, x)))


def _campus(part: Part) -> str | None:
    """The town in "San Diego School of Medicine"."""
    known = vocabulary()
    if part.kind != Kind.LESSER:
        return None
    written = part.text.split()
    stop = next((n for n in (1, 2) if known.is_generic(known.words(" ".join(written[n:])))), 0)
    return None if known.is_generic(part.words[:stop]) else " ".join(written[:stop])


def _wider(parts: list[Part], place: int) -> tuple[str, ...]:
    """The runs of parts around a name that could be one name."""
    known, first = vocabulary(), place
    while first and place - first < _MOST_PARTS - 1:
        if parts[first - 1].words[0] in known.departments:
            break
        first -= 1
    runs = []
    for start in range(first, place + 1):
        words: Words = ()
        for stop, part in enumerate(parts[start : start + _MOST_PARTS], start):
            # A name does not go on to a state's code or a house number.
            is_code = len(part.text) == 2 and part.text.isupper()
            if stop > place + 1 and (is_code or part.kind == Kind.ADDRESS):
                break
            words += part.all_words
            if stop >= place and words != parts[place].words:
                runs.append(" ".join(words))
    return tuple(runs)


def _country_of(parts: list[Part]) -> str | None:
    """The last before the next institution: "St Lucia, Australia" is in Australia."""
    country = None
    for part in parts:
        if country and part.kind >= Kind.LESSER:
            break
        country = part.country or country
    return country
