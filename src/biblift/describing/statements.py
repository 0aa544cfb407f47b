"""dblp's conventions for single values."""

from collections.abc import Sequence

from biblift.merging.dblp.index import without_number
from biblift.model.people import Creator
from biblift.rdf.terms import XSD, literal, typed

_INTEGER = f"{XSD}integer"
# Those of Latin, Chinese and Japanese, Arabic and Urdu, Devanagari, Armenian, Ethiopic and Burmese.
_STOPS = ".?!。．｡？！؟۔।॥։።፧။"
_SMALL_NUMBERS = [[typed(str(value), _INTEGER)] for value in range(200)]


def with_stop(title: str) -> str:
    """A title's term with dblp's final full stop.

    >>> with_stop('"Go To"'), with_stop('"Why?"'), with_stop('"Titel"@de')
    ('"Go To."', '"Why?"', '"Titel."@de')
    """
    end = title.rfind('"')
    return title if end <= 0 or title[end - 1] in _STOPS else f"{title[:end]}.{title[end:]}"


def label(creators: Sequence[Creator], title: str, year: str | None) -> str:
    """The term of a publication's label, from that of its title."""
    # A literal's escapes hold in any other literal, so the title needs no unescaping.
    text = title[1 : title.rfind('"')]
    after = f" ({year})" if year else ""
    if not creators:
        return f'"{text}{literal(after)[1:]}'
    names = _plain_name(creators[0])
    if len(creators) == 2:
        names = f"{names} and {_plain_name(creators[1])}"
    elif len(creators) > 2:
        names = f"{names} et al."
    return f"{literal(names)[:-1]}: {text}{literal(after)[1:]}"


def _plain_name(creator: Creator) -> str:
    return without_number(creator.name) if creator.dblp else creator.name


def year_term(year: str) -> str:
    return typed(year, f"{XSD}gYear")


def number(value: int) -> list[str]:
    """The terms of a count or an ordinal."""
    return _SMALL_NUMBERS[value] if value < len(_SMALL_NUMBERS) else [typed(str(value), _INTEGER)]
