"""Pages as dblp writes them."""

import re

from biblift.mapping.functions.text import clean_text
from biblift.mapping.registry import function

_RANGE = re.compile(r"([0-9]+)-([0-9]+)").fullmatch
_MOST_PAGES = 500
_DASH = r" ?[\u2010-\u2015\u2212-]+ ?"


@function
def pages(text: str, last: str | None = None) -> str | None:
    """Pages from a range, or from a first and a last page.

    >>> pages("4-4"), pages("pp. 3 – 7"), pages("e4375", "e4375"), pages("n/a-n/a")
    ('4', '3-7', 'e4375', None)
    >>> pages("512-8"), pages("S12-5")
    ('512-518', 'S12-S15')
    """
    if match := _RANGE(text):
        text, last = match.groups()
    elif text.isalnum() and last is None:
        return _page(text) or None
    elif not (text.isdigit() and (last is None or last.isdigit())):
        text = re.sub(r"^pp?\.? ?(?=\d)(?<!^p)", "", re.sub(_DASH, "-", clean_text(text)))
        if "-" in text.rstrip("-"):
            text, _, last = text.partition("-")
        text, last = _page(text.rstrip("-")), _page(last or "")
    if last and len(last) < len(text):
        last = _in_full(text, last)
    return f"{text}-{last}" if text and last and last != text else text or None


@function
def article_pages(pages: str | None, number: str | None) -> str | None:
    """The pages, with the article's number if they are counted from 1; without pages, the number.

    >>> article_pages("1-11", "36"), article_pages("52-58", "36"), article_pages(None, "36")
    ('36:1-36:11', '52-58', '36')
    """
    if number and pages and pages.startswith("1-") and pages[2:].isdigit() and number.isalnum():
        return f"{number}:1-{number}:{pages[2:]}"
    return pages or number


def _page(text: str) -> str:
    """A page has a digit, or is a Roman numeral or a lone letter."""
    text = clean_text(text)
    return text if text[-1:].isdigit() or re.search(r"(?i)\d|^[ivxlc]+\b|^[a-z]$", text) else ""


def _in_full(first: str, last: str) -> str:
    """The last page with the start that it shares with the first. Six digits number an article."""
    start = re.fullmatch(r"([A-Za-z]{0,2})([1-9][0-9]{0,4})", first)
    end = start and re.fullmatch(rf"(?:{start[1]})?([0-9]+)", last)
    if not start or not end:
        return last
    number = start[2][: -len(end[1])] + end[1]
    return start[1] + number if 0 <= int(number) - int(start[2]) < _MOST_PAGES else last
