"""Dates, to the month."""

import re
from functools import lru_cache
from typing import Any

from biblift.mapping.functions.characters import excerpt
from biblift.mapping.registry import function
from biblift.mapping.runtime import note

_NAMES = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTHS: dict[Any, str] = {
    spelling: f"-{number:02}"
    for number, name in enumerate(_NAMES, 1)
    for spelling in (number, str(number), f"{number:02}", name)
}
_NAMED_MONTH = rf"\b((?i:{'|'.join(_NAMES)}))"
_DATE = re.compile(r"(?<![0-9])((?:1[0-9]|2[01])[0-9]{2})(?:[-/]([0-9]{1,2}))?(?![0-9])").search


@function
def date(value: Any) -> str | None:
    """A date as 2020-03 or 2020, from a text that holds a year, or from a list of its parts.

    >>> date([[2020, 3, 17]]), date("2020-03-17T12:00"), date("Spring 2020"), date([[None]])
    ('2020-03', '2020-03', '2020', None)
    >>> date("17 March 2020"), date("17.03.2020"), date("03/17/2020"), date("03/04/2020")
    ('2020-03', '2020-03', '2020-03', '2020')
    >>> date([[2020.0, 3.0]])
    '2020-03'
    """
    if not value:
        return None
    month = None
    if type(value) is list:
        parts = value[0] if type(value[0]) is list else value
        value = parts[0] if parts else None
        month = parts[1] if len(parts) > 1 else None
        if type(value) is int and type(month) is int and 1000 <= value < 2200:
            return f"{value}{_MONTHS.get(month, '')}"
    if type(value) is float and value.is_integer():
        value = int(value)
    if type(value) is int and 1000 <= value < 2200:
        text = str(value)
    elif type(value) is str and (match := _DATE(value)):
        text, month = match[1], month or match[2]
        if month is None or (month == match[2] and month not in _MONTHS):
            month = _month_beside(value, *match.span(1))
    else:
        return _compact(value) if type(value) in (int, str) else None
    if type(month) is str:
        month = month[:3].lower()
    return text + _MONTHS.get(month, "") if type(month) in (int, float, str) else text


def _compact(value: int | str) -> str | None:
    """A date such as 20200317. Any other number is lost, and that is noted."""
    text = str(value).strip()
    if match := re.fullmatch(r"((?:1[0-9]|2[01])[0-9]{2})(0[1-9]|1[0-2])[0-3][0-9](?:T.*)?", text):
        return f"{match[1]}-{match[2]}"
    if re.search("[1-9]", text):
        note("left out a date that cannot be read", excerpt(text))
    return None


def _month_beside(text: str, start: int, end: int) -> str | None:
    """The month of a date whose year is at text[start:end], unless it follows as in ISO 8601."""
    before, after = text[:start], text[end:]
    if named := re.search(_NAMED_MONTH, before) or re.match(rf"\W*+{_NAMED_MONTH}", after):
        return named[1]
    month = None
    if numbers := re.fullmatch(r"\s*([0-9]{1,2})([./-]) ?([0-9]{1,2})\2 ?", before):
        first, separator, second = int(numbers[1]), numbers[2], int(numbers[3])
        if first > 12 or separator == "." or first == second:
            month = str(second)
        elif second > 12:
            month = str(first)
        else:
            note("left out the month of a date that can be read in two ways", excerpt(text))
            return None
    elif lone := re.fullmatch(r"\s*([0-9]{1,2})[./-]", before) or re.match(
        r"[.年년] ?([0-9]{1,2})(?![0-9])", after
    ):
        month = lone[1]
    if month in _MONTHS:
        return month
    # A season, a range of years or "2020-00-00" has no month to lose.
    if re.search(r"(?<![0-9])(?!00)[0-9]{1,2}(?![0-9])", text):
        note("left out the month of a date that cannot be read", excerpt(text))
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
