"""Plain text."""

import re
import unicodedata
from decimal import Decimal
from typing import Any

from biblift.mapping.functions.characters import repair_characters
from biblift.mapping.functions.markup import without_markup
from biblift.mapping.functions.tex import without_tex
from biblift.mapping.privacy import LEFT_OUT, may_be_private, publishable
from biblift.mapping.registry import function
from biblift.mapping.runtime import note

_DECIMAL = re.compile(r"[+-]?[0-9]+(\.[0-9]+)?")
_PLACEHOLDERS = {"", "-", "--", "?", ".", "&na;", "n/a", "n.a.", "null", "none", "not available"}
_LANGUAGE = r"([A-Za-z]{2,3})(?:[-_]([A-Za-z0-9]{2,8}))?"
_THREE_LETTERS = {"eng": "en", "ger": "de", "deu": "de", "fre": "fr", "fra": "fr", "spa": "es"}
_THREE_LETTERS |= {"por": "pt", "ita": "it", "rus": "ru", "chi": "zh", "zho": "zh", "jpn": "ja"}

# Venues, publishers and affiliations recur. Only what causes no note may be remembered.
_clean_labels: set[str] = set()


@function
def clean_text(text: str) -> str:
    r"""Plain text in NFC with single spaces: no markup, entities, control characters or secrets.

    >>> clean_text("Waves in<mml:math><mml:mi>K</mml:mi></mml:math>-layer\tMedia")
    'Waves in K-layer Media'
    >>> clean_text("Soil &amp; Water"), clean_text("0 < x and y > 1")
    ('Soil & Water', '0 < x and y > 1')
    """
    text = plain_text(text)
    if may_be_private(text) and (public := publishable(text)) != text:
        note(LEFT_OUT)
        return public
    return text


def plain_text(text: str) -> str:
    if "<" in text or "&" in text:
        text = without_markup(text)
    if not text.isascii() or not text.isprintable():
        text = repair_characters(text)
    elif "  " not in text:
        return text.strip()
    return " ".join(text.split())


@function
def label(text: str) -> str | None:
    """Clean text, or nothing if it only stands for a missing value.

    >>> label(" 12 "), label("N/A"), label("(:unav)")
    ('12', None, None)
    """
    if text in _clean_labels:
        return text
    clean = clean_text(text)
    if len(clean) < 14 and (clean.lower() in _PLACEHOLDERS or clean.startswith(("(:", ":("))):
        return None
    if clean == text and len(text) < 200 and "\ufffd" not in text:
        if len(_clean_labels) > 10_000:
            _clean_labels.clear()
        _clean_labels.add(text)
    return clean


@function
def starts_with(text: str, start: str) -> bool:
    """Whether the text starts so.

    >>> starts_with("10.5555/a", "10.5555/")
    True
    """
    return text.startswith(start)


@function
def less(left: str, right: str) -> bool:
    """Whether the first comes before the second: as numbers if both are, else as texts.

    >>> less("9", "10"), less("2019-12", "2020"), less("b", "a")
    (True, True, False)
    """
    if _DECIMAL.fullmatch(left) and _DECIMAL.fullmatch(right):
        return Decimal(left) < Decimal(right)
    return left < right


@function
def at_most(left: str, right: str) -> bool:
    """Whether the first does not come after the second."""
    return not less(right, left)


@function
def lower_case(text: str) -> str:
    """The text in lower case.

    >>> lower_case("Journal-Article")
    'journal-article'
    """
    return text.lower()


@function
def join(separator: str, values: list[str]) -> str:
    """The values that are there, with the separator between them.

    >>> join(" ", ["van", "Example"])
    'van Example'
    """
    return separator.join(values)


@function
def other_than(values: list[str], unwanted: str | None) -> str | None:
    """The first value that is not the unwanted one.

    >>> other_than(["Lecture Notes", "Graph Drawing"], "Lecture Notes")
    'Graph Drawing'
    """
    for value in values:
        if value != unwanted:
            return value
    return None


@function
def without(values: list[str], unwanted: str | None) -> list[str]:
    """All the values but the unwanted one.

    >>> without(["I1", "I2"], "I1")
    ['I2']
    """
    return [value for value in values if value != unwanted]


@function
def slug(text: str) -> str:
    """The words of the first 1,000 characters, plain and in lower case, joined by hyphens.

    >>> slug("Fundação para a Ciência & Tecnologia")
    'fundacao-para-a-ciencia-tecnologia'
    """
    text = publishable(text[:1000]) if may_be_private(text) else text[:1000]
    if not text.isascii():
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
        text = unicodedata.normalize("NFC", text)
    return "-".join(re.findall(r"[^\W_]+", text.lower()))


@function
def abstract(text: str) -> str:
    """Clean text without TeX, and without a heading that only says "Abstract".

    >>> abstract("<jats:title>Abstract</jats:title><jats:p>We show this.</jats:p>")
    'We show this.'
    """
    plain = without_tex(clean_text(text))
    return re.sub(r"^(?:Abstract|ABSTRACT|Summary)(?:[:.] ?| (?=[A-Z])|$)", "", plain)


@function
def from_inverted_index(index: Any) -> str | None:
    """The text of an object that gives the positions of each word.

    >>> from_inverted_index({"be": [1, 5], "To": [0], "or": [2], "not": [3], "to": [4]})
    'To be or not to be'
    """
    if not isinstance(index, dict):
        return None
    words = [
        (place, word)
        for word, places in index.items()
        if isinstance(places, list)
        for place in places
        if type(place) in (int, float)
    ]
    return " ".join([word for _, word in sorted(words)])


@function
def language(text: str) -> str | None:
    """A language code as a BCP 47 tag.

    >>> language("EN_us"), language("eng"), language("English")
    ('en-US', 'en', None)
    """
    match = re.fullmatch(_LANGUAGE, text.strip())
    if match is None:
        return None
    tag, rest = _THREE_LETTERS.get(match[1].lower(), match[1].lower()), match[2]
    return f"{tag}-{rest.upper() if len(rest) == 2 else rest}" if rest else tag


@function
def count(text: str) -> str | None:
    """The text if it is a whole number that is not negative.

    >>> count("12"), count("-1"), count("many")
    ('12', None, None)
    """
    return text if len(text) < 19 and text.isascii() and text.isdigit() else None
