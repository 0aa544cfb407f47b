"""`--match institutions`: the names in all affiliations make a register, in which a name's block
is its set of words."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from biblift.model.institutions import Institution
from biblift.model.rows import Row, Value
from biblift.resolving.institutions.affiliations import Name
from biblift.resolving.institutions.stated import InstitutionClaim, text_term
from biblift.resolving.institutions.vocabulary import Words, vocabulary

_MOST_PLACES = 12
_MOST_SPELLINGS = 10


class Spelling(Row, omit_defaults=True):
    """A name, under its block, as one text or one institution with a ROR id has it."""

    text: str
    country: str | None
    places: tuple[str, ...]
    phrase: str
    """Its words in their order."""
    was_cut: bool = False
    """Whether a department was cut from it, so that it may not be the whole name."""
    ror: str | None = None
    """The term of that institution."""
    standing: str | None = None
    """The feature that such a name gives."""
    inactive: bool = False


class Bearer(Value, frozen=True):
    """An institution that has a name."""

    term: str
    name: str
    country: str | None
    places: tuple[str, ...]
    standing: str | None
    was_cut: bool = False
    """Whether every text ran the name together with a department."""
    head_first: bool | None = None
    """Set if "University of X" and "X University" are in different towns: which this is."""
    phrase: str = ""
    """This and the rest are ROR's."""
    town: Words = ()
    inactive: bool = False


class Bearers(Row):
    """Those of the block that is the key."""

    bearers: list[Bearer]


def spellings_of(names: Iterable[Name]) -> Iterator[Spelling]:
    for name in names:
        if not name.vague:
            key, phrase = vocabulary().key(name.words), " ".join(name.words)
            was_cut = name.after_unit or name.open_end
            yield Spelling(key, name.text, name.country, name.places, phrase, was_cut)


def ror_spellings(claim: InstitutionClaim) -> Iterator[Spelling]:
    known, institution = vocabulary(), claim.institution
    term, country, town = institution.term, institution.country, known.words(institution.city or "")
    own = claim.withdrawn_names or institution.names
    names = [(name, "other name in ROR") for name in own[1:]]
    names += [(name, "name in ROR") for name in own[:1]]
    names += [(acronym, "acronym in ROR") for acronym in claim.acronyms]
    inactive = claim.inactive or bool(claim.withdrawn_names)
    for text, standing in names:
        # OpenAlex and ROR call a company's branch "Wall Systems (Japan)".
        words = known.words(text.partition(" (")[0])
        if known.home_of(text) not in (None, country) and country:
            words = known.literal_words(text.partition(" (")[0])
        forms = [words + town] if known.is_generic(words) and town else []
        if not forms or known.is_listed(words):
            forms.append(words)
        for form in forms if words else ():
            key, phrase = known.key(form), " ".join(form)
            yield Spelling(key, text, country, town, phrase, False, term, standing, inactive)


def register(
    spellings: list[Spelling], base: str, largest: int, holder: Callable[[str], str | None]
) -> tuple[Bearers, list[Institution]]:
    """The bearers of one name, and those of them that have no ROR id."""
    bearers, inferred = [], []
    for head_first, group in _by_word_order(spellings).items():
        rors = sorted({(each.ror, each.text): each for each in group if each.ror}.items())
        registered = [each for _, each in rors] if len(rors) <= largest else []
        texts = [each for each in group if not each.ror]
        bearers += [_ror_bearer(each, texts, head_first) for each in registered]
        for institution, standing in _unregistered(texts, registered, base, holder):
            term, name, country = institution.term, institution.names[0], institution.country
            places, was_cut = _places(texts, country), all(each.was_cut for each in texts)
            bearers.append(Bearer(term, name, country, places, standing, was_cut, head_first))
            inferred.append(institution)
    return Bearers(spellings[0].key, bearers), inferred


def _by_word_order(spellings: list[Spelling]) -> dict[bool | None, list[Spelling]]:
    """Two groups if "University of X" and "X University" have no town in common; else one."""
    if len(spellings) == 1:
        return {None: spellings}
    groups: dict[bool | None, list[Spelling]] = {}
    for each in spellings:
        groups.setdefault(is_head_first(each.phrase.partition(" ")[0]), []).append(each)
    if len(groups) > 1 and not vocabulary().is_listed(tuple(spellings[0].phrase.split())):
        one, other = ({word for x in group for word in x.places} for group in groups.values())
        rors, other_rors = ({x.ror for x in group if x.ror} for group in groups.values())
        if one and other and one.isdisjoint(other) and rors.isdisjoint(other_rors):
            return {head_first: groups[head_first] for head_first in (True, False)}
    return {None: spellings}


def is_head_first(first_word: str) -> bool:
    return first_word in vocabulary().heads


def _ror_bearer(ror: Spelling, texts: list[Spelling], head_first: bool | None) -> Bearer:
    places = _places(texts, ror.country) + ror.places
    named = ror.ror or "", ror.text, ror.country, places, ror.standing
    return Bearer(*named, False, head_first, ror.phrase, ror.places, ror.inactive)


def _unregistered(
    texts: list[Spelling], rors: list[Spelling], base: str, holder: Callable[[str], str | None]
) -> Iterator[tuple[Institution, str | None]]:
    """One institution for each country, with its standing.

    The most used one has the plain term, unless `holder` tells in which country it was given.
    """
    named = {each.country for each in rors if each.standing != "acronym in ROR"}
    if not (ranked := _free_countries(texts, named, {each.country for each in rors})):
        return
    names = _by_preference(texts)
    held = holder(text_term(base, names[0])) if ranked[0] else None
    for place, country in enumerate(ranked):
        first = not place and not named
        is_plain = country == held if held else first
        term = text_term(base, names[0] if is_plain else f"{names[0]}, {country}")
        institution = Institution(term, tuple(names[:_MOST_SPELLINGS]), country)
        yield institution, "most used" if first else None


def _free_countries(
    texts: list[Spelling], named: set[str | None], taken: set[str | None]
) -> list[str | None]:
    """Those of the texts in which no ROR institution has the name, the most used first."""
    if None in named or not texts:
        return []
    uses = Counter(each.country for each in texts if each.country and each.country not in taken)
    ranked: list[str | None] = [*sorted(uses, key=lambda code: (-uses[code], code))]
    return ranked or ([] if taken else [None])


def _by_preference(texts: list[Spelling]) -> list[str]:
    """Written out and not in capitals, then the most used."""
    if len(texts) == 1:
        return [texts[0].text]
    uses = Counter(each.text for each in texts)
    return sorted(
        uses, key=lambda text: (text.isupper(), "." in text, -uses[text], -len(text), text)
    )


def _places(texts: list[Spelling], country: str | None) -> tuple[str, ...]:
    if len(texts) == 1 and texts[0].country in (None, country):
        return texts[0].places[:_MOST_PLACES]
    uses = Counter(
        word for each in texts if each.country in (None, country) for word in each.places
    )
    return tuple(sorted(uses, key=lambda word: (-uses[word], word))[:_MOST_PLACES])
