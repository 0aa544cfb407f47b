"""Literals by XML Schema's rules: which are well-formed, and which of two is the greater.

elementpath orders only the durations. It takes "1_0" for a number, misses leap days after 9999, and
orders a moment without a time zone as if it had one, against SHACL's test suite.
"""

import re
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import Any

from biblift.rdf.terms import PREFIXES, XSD, text_of

STRING = f"<{XSD}string>"
LANG_STRING = f"<{PREFIXES['rdf']}langString>"

_YEAR = r"(?P<year>-?(?:[1-9][0-9]{4,17}|[0-9]{4}))"
_MONTH = r"(?P<month>0[1-9]|1[0-2])"
_DAY = r"(?P<day>0[1-9]|[12][0-9]|3[01])"
_TIME = r"(?P<time>(?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:\.[0-9]+)?|24:00:00(?:\.0+)?)"
_ZONE = r"(?P<zone>Z|[+-](?:(?:0[0-9]|1[0-3]):[0-5][0-9]|14:00))"
_MOMENTS = {
    "dateTime": f"{_YEAR}-{_MONTH}-{_DAY}T{_TIME}{_ZONE}?",
    "dateTimeStamp": f"{_YEAR}-{_MONTH}-{_DAY}T{_TIME}{_ZONE}",
    "date": f"{_YEAR}-{_MONTH}-{_DAY}{_ZONE}?",
    "time": f"{_TIME}{_ZONE}?",
    "gYear": f"{_YEAR}{_ZONE}?",
    "gYearMonth": f"{_YEAR}-{_MONTH}{_ZONE}?",
    "gMonth": f"--{_MONTH}{_ZONE}?",
    "gMonthDay": f"--{_MONTH}-{_DAY}{_ZONE}?",
    "gDay": f"---{_DAY}{_ZONE}?",
}

_WIDTHS = {"Byte": 8, "Short": 16, "Int": 32, "Long": 64}
_ENDLESS = float("inf")
_INTEGERS: dict[str, tuple[float, float]] = {
    "integer": (-_ENDLESS, _ENDLESS),
    "positiveInteger": (1, _ENDLESS),
    "nonNegativeInteger": (0, _ENDLESS),
    "nonPositiveInteger": (-_ENDLESS, 0),
    "negativeInteger": (-_ENDLESS, -1),
    **{name.lower(): (-(2 ** (n - 1)), 2 ** (n - 1) - 1) for name, n in _WIDTHS.items()},
    **{f"unsigned{name}": (0, 2**n - 1) for name, n in _WIDTHS.items()},
}

_DECIMAL = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)"
_FLOAT = rf"{_DECIMAL}(?:[eE][+-]?[0-9]+)?|[+-]?INF|NaN"
_MONTHS = r"(?:[0-9]+Y)?(?:[0-9]+M)?"
_SECONDS = r"(?:[0-9]+D)?(?:T(?=.)(?:[0-9]+H)?(?:[0-9]+M)?(?:[0-9]+(?:\.[0-9]+)?S)?)?"
_DURATIONS = {
    "duration": f"-?P(?=.){_MONTHS}{_SECONDS}",
    "yearMonthDuration": f"-?P(?=.){_MONTHS}",
    "dayTimeDuration": f"-?P(?=.){_SECONDS}",
}
_FORMS = {
    **_MOMENTS,
    **_DURATIONS,
    **dict.fromkeys(_INTEGERS, r"[+-]?[0-9]+"),
    "decimal": _DECIMAL,
    "float": _FLOAT,
    "double": _FLOAT,
    "boolean": "true|false|1|0",
    "hexBinary": "(?:[0-9A-Fa-f]{2})*",
    "language": "[A-Za-z]{1,8}(?:-[A-Za-z0-9]{1,8})*",
}

_DAYS_IN_400_YEARS = 146_097
_SECONDS_IN_DAY = 86_400
_WIDEST_ZONE = 14 * 3600


def is_triple_term(term: str) -> bool:
    """Whether a term is one of RDF 1.2's triples, which start like an IRI but are none."""
    return term.startswith("<<")


def datatype_of(term: str) -> str | None:
    """The term of a literal's datatype; None for any other term."""
    if term[0] != '"':
        return None
    if term[-1] == '"':
        return STRING
    return term[term.rindex('"') + 3 :] if term[-1] == ">" else LANG_STRING


def language_of(term: str) -> str:
    """A literal's language tag in lower case, or nothing."""
    return term[term.rindex('"') + 2 :].lower() if datatype_of(term) == LANG_STRING else ""


def is_well_formed(term: str) -> bool:
    """Whether a literal's text is one that its datatype allows, as far as we know the datatype."""
    return _value(term) is not None


def compare(left: str, right: str) -> int | None:
    """-1, 0 or 1 as `left` is less, equal or greater; None if they have no order.

    >>> compare('"9"^^<http://www.w3.org/2001/XMLSchema#int>', '"9"') is None
    True
    """
    first, second = _value(left), _value(right)
    if first is None or second is None or first[0] != second[0] or not first[0]:
        return None
    a, b = first[1], second[1]
    if first[0] in _MOMENTS:
        # A moment without a time zone could be in any of them.
        if a[1] != b[1] and abs(a[0] - b[0]) <= _WIDEST_ZONE:
            return None
        a, b = a[0], b[0]
    elif first[0] == "duration":
        return _compare_durations(a, b)
    elif isinstance(a, float) or isinstance(b, float):
        a, b = float(a), float(b)
    return _order(a, b)


def _order(a: Any, b: Any) -> int | None:
    return 0 if a == b else -1 if a < b else 1 if a > b else None


def _compare_durations(a: str, b: str) -> int | None:
    from elementpath.datatypes import Duration  # Slow to import, and few shapes need it.

    try:
        return _order(Duration.fromstring(a), Duration.fromstring(b))
    except (ArithmeticError, ValueError):  # Millions of years.
        return 0 if a == b else None


def _value(term: str) -> tuple[str, Any] | None:
    """What a literal can be ordered with ("" is nothing), and its value. None if ill-formed."""
    datatype = datatype_of(term)
    if datatype is None:
        return None
    text = text_of(term)
    if datatype in (STRING, LANG_STRING):
        return f"string@{language_of(term)}", text
    name = datatype[1:-1].removeprefix(XSD)
    if name not in _FORMS:
        return "", text
    return (_remembered if len(text) < 50 else _parse)(name, text)


def _parse(name: str, text: str) -> tuple[str, Any] | None:
    match = re.fullmatch(_FORMS[name], text)
    if match is None:
        return None
    if name in _MOMENTS:
        moment = _moment(match.groupdict())
        return moment and (name.removesuffix("Stamp"), moment)
    if name in _DURATIONS:
        return "duration", text
    if name in _INTEGERS or name == "decimal":
        least, most = _INTEGERS.get(name, _INTEGERS["integer"])
        return ("number", Decimal(text)) if least <= Decimal(text) <= most else None
    if name in ("float", "double"):
        return "number", float(text)
    return ("boolean", text in ("true", "1")) if name == "boolean" else ("", text)


_remembered = lru_cache(maxsize=4096)(_parse)


def _moment(parts: dict[str, str | None]) -> tuple[Decimal, bool] | None:
    """Seconds on the time line, and whether a time zone was given. None if no such day exists."""
    # The calendar repeats every 400 years, which brings any year into the range of `date`.
    cycles, year = divmod(int(parts.get("year") or 1972), 400)
    try:
        day = date(400 + year, int(parts.get("month") or 1), int(parts.get("day") or 1))
    except ValueError:
        return None
    hours, minutes, seconds = map(Decimal, (parts.get("time") or "0:0:0").split(":"))
    if "day" not in parts:  # Alone, 24:00:00 is the midnight with which a day starts.
        hours %= 24
    zone = parts["zone"]
    if zone and zone != "Z":
        minutes -= int(zone[:3]) * 60 + int(zone[0] + zone[4:])
    days = day.toordinal() + cycles * _DAYS_IN_400_YEARS
    return days * _SECONDS_IN_DAY + hours * 3600 + minutes * 60 + seconds, bool(zone)
