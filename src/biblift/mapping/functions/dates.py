"""Dates, to the month."""

import re
from functools import lru_cache
from typing import Any

from biblift.mapping.notes import note
from biblift.mapping.registry import function

_NAMES = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTHS: dict[Any, str] = {
    spelling: f"-{number:02}"
    for number, name in enumerate(_NAMES, 1)
    for spelling in (number, str(number), f"{number:02}", name)
}
_DATE = re.compile(r"(?<![0-9])((?:1[0-9]|2[01])[0-9]{2})(?:[-/]([0-9]{1,2}))?(?![0-9])").search


@function
def date(value: Any) -> str | None:
    """A date as 2020-03 or 2020, from a text that holds a year, or from a list of its parts.

    >>> date([[2020, 3, 17]]), date("2020-03-17T12:00"), date("Spring 2020"), date([[None]])
    ('2020-03', '2020-03', '2020', None)
    >>> date("17 March 2020"), date("17.03.2020"), date("03/17/2020"), date("03/04/2020")
    ('2020-03', '2020-03', '2020-03', '2020')
    """
    if not value:
        return None
    month = None
    if type(value) is list:
        parts = value[0] if type(value[0]) is list else value
        value = parts[0] if parts else None
        month = parts[1] if len(parts) > 1 else None
    if type(value) is float and value.is_integer():
        value = int(value)
    if type(value) is int and 1000 <= value < 2200:
        text = str(value)
    elif type(value) is str and (match := _DATE(value)):
        text, month = match[1], month or match[2] or _month_before(value[: match.start()])
    else:
        return None
    if type(month) is str:
        month = month[:3].lower()
    return text + _MONTHS.get(month, "") if type(month) in (int, str) else text


def _month_before(text: str) -> str | None:
    """The month in what precedes the year, as in "19 March ", "19.03." or "03/19/"."""
    if named := re.search(rf"(?i)\b(?:{'|'.join(_NAMES)})", text):
        return named[0]
    numbers = re.fullmatch(r"\s*([0-9]{1,2})([./-])([0-9]{1,2})\2", text)
    if numbers is None:
        return None
    first, separator, second = int(numbers[1]), numbers[2], int(numbers[3])
    if first > 12 or separator == "." or first == second:
        return str(second)
    if second > 12:
        return str(first)
    note("left out the month of a date that can be read in two ways", text.strip())
    return None


@function
def later_year(first: str | None, second: str | None) -> str | None:
    """The first date, unless it is missing or the second is in a later year.

    >>> later_year("2019-11", "2020-01"), later_year("2019-11", "2019-12")
    ('2020-01', '2019-11')
    """
    return second if first is None or (second is not None and second[:4] > first[:4]) else first


@function
@lru_cache(1024)
def year(text: str) -> str | None:
    """The year in a date, for an xsd:gYear.

    >>> year("2020-03")
    '2020'
    """
    match = _DATE(text)
    return match[1] if match else None


@function
@lru_cache(2048)
def month(text: str) -> str | None:
    """The month in a date that starts with its year, for an xsd:gMonth.

    >>> month("2020-03-17"), month("2020")
    ('--03', None)
    """
    number = _MONTHS.get(text[5:7])
    return f"-{number}" if number and text[4] == "-" else None
