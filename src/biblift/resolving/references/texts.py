"""The text of a reference, and the parts of it that are compared.

Most references cite no work of the graph, so the mappings pass them on as they are, and only one
that is shown is cleaned.
"""

import re
import unicodedata
from itertools import pairwise

from msgspec.structs import astuple

from biblift.mapping.functions.markup import without_markup
from biblift.mapping.functions.text import label
from biblift.model.works import Reference

Place = tuple[str, str, str]
"""A volume, a first page and a year. Some journals have no volumes."""

_LONGEST_TEXT = 1000
_ACCENTS = re.compile("[\u0300-\u036f]+")
_TYPOGRAPHY = ("–", "-"), ("’", "'"), ("“", '"'), ("”", '"'), ("‐", "-"), ("\xa0", " ")
_JOINERS = " -'/"
_ASCII_JOINERS = _JOINERS.encode()
_ASCII_MARKS = bytes(code for code in range(128) if not chr(code).isalnum())
_MARKS_TO_SPACES = re.sub(rb"\W", b" ", bytes(range(256)))
_NOT_LETTERS = re.compile(r"[\W_]+")
_SHORTEST_PHRASE = 8
_PHRASE = re.compile(rf"\w{{{_SHORTEST_PHRASE},}}")
NUMBER = re.compile(r"[1-9][0-9]*")
_PLACE_NUMBER = re.compile(
    r"([1-9][0-9]*)"
    r"(?: ?[-—−]+ ?[a-z]?[0-9]+"  # The end of a range,
    r"| ?\((?![0-9]{4}\))[^()]{1,12}\)|, no\. ?[0-9-]+)?"  # or an issue.
)
_YEARS = frozenset(map(str, range(1800, 2100)))
_LIST_NUMBER = len("[12]")
_LONGEST_PLACE = 100
"""It ends a reference, but for a link or a remark."""
_MOST_NUMBERS = 5


def cleaned(reference: Reference) -> Reference:
    """Without markup, placeholders and private data: fit to be shown."""
    return Reference(*[each and label(each) for each in astuple(reference)])


def written_out(reference: Reference) -> str:
    """The reference's text, with those of its fields that the text lacks."""
    text = reference.text or ""
    fields = (
        reference.name,
        reference.title,
        reference.container,
        reference.volume,
        reference.page,
        reference.year,
    )
    lacking = [each for each in fields if each and each not in text]
    return ", ".join([text, *lacking] if text else lacking)


def plain(text: str) -> str:
    """As `spelling.fold`, but rougher and quick enough for every reference of a dump.

    >>> plain("Müller, “Moss &amp; <i>Fern</i>”, 1–9")
    'muller, "moss & fern", 1-9'
    """
    if "<" in text or ("&" in text and ";" in text):
        text = without_markup(text)
    if len(text) > _LONGEST_TEXT:  # The middle is most likely a list of authors.
        text = f"{text[: _LONGEST_TEXT // 2]} {text[-_LONGEST_TEXT // 2 :]}"
    if not text.isascii():
        for mark, simple in _TYPOGRAPHY:
            text = text.replace(mark, simple)
        if not text.isascii():
            text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return text.lower()


def letters_of(text: str) -> str:
    if text.isascii():
        return text.encode().translate(None, _ASCII_MARKS).decode()
    return _NOT_LETTERS.sub("", text)


def phrases_of(text: str) -> list[str]:
    """What stands between punctuation marks. A title starts and ends at one in any style.

    >>> phrases_of("tarnow, i.: moss on north-facing walls. j. moss 3 (2021)")
    ['mossonnorthfacingwalls']
    """
    if text.isascii():
        parts = text.encode().translate(_MARKS_TO_SPACES, _ASCII_JOINERS).decode().split()
        return [each for each in parts if len(each) >= _SHORTEST_PHRASE]
    for joiner in _JOINERS:
        text = text.replace(joiner, "")
    return _PHRASE.findall(text)


def first_number(text: str | None) -> str:
    if text and text.isdecimal():
        return text.lstrip("0")
    return found[0] if text and (found := NUMBER.search(text)) else ""


def places_of(reference: Reference, text: str) -> list[Place]:
    """The places that a reference may name. `text` is plain.

    Styles put the year anywhere, but all put the volume before the page.

    >>> places = lambda text: places_of(Reference(text), text)
    >>> places("(1) tarnow, i. j. moss 2009, 43(2), 336-341.")
    [('43', '336', '2009')]
    >>> places("i. tarnow, moss commun. (2009) 336")
    [('', '336', '2009')]
    """
    if reference.page and reference.year:
        return [(first_number(reference.volume), first_number(reference.page), reference.year[:4])]
    if not reference.text:
        return []
    start = max(_LIST_NUMBER, len(text) - _LONGEST_PLACE)
    numbers = _PLACE_NUMBER.findall(text, start)[-_MOST_NUMBERS:]
    places = []
    for at, year in enumerate(numbers) if len(numbers) > 1 else ():
        if year in _YEARS:
            others = numbers[:at] + numbers[at + 1 :] if len(numbers) > 2 else ["", numbers[1 - at]]
            places += [(volume, page, year) for volume, page in pairwise(others)]
    return places
