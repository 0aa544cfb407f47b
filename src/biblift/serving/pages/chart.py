"""The geometry of a bar chart by year, in per cent, so that it fits any width."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

_MOST_YEARS = 50
_FEWEST_YEARS = 8


@dataclass(frozen=True)
class Bar:
    year: int
    count: int
    centre: float
    height: float
    is_labelled: bool


@dataclass(frozen=True)
class Chart:
    bars: list[Bar]
    bar_width: float
    most: int
    outside: int
    """Publications of the years that are not drawn."""


def year_chart(counts: Mapping[str, int]) -> Chart | None:
    """A bar for each of the latest years. A few mistyped years far ahead do not stretch it."""
    by_year = {int(year): n for year, n in counts.items() if year.isascii() and year.isdigit()}
    known = [year for year in by_year if year <= date.today().year + 2]
    if not known:
        return None
    last = max(known)
    first = min(year for year in known if year > last - _MOST_YEARS)
    years = range(min(first, last - _FEWEST_YEARS + 1), last + 1)
    heights = [by_year.get(year, 0) for year in years]
    step = next(step for step in (2, 5, 10) if len(years) <= 5 * step)
    slot, most = 100 / len(years), max(heights)
    bars = [
        Bar(year, n, slot * (index + 0.5), max(1.5, 100 * n / most) if n else 0, year % step == 0)
        for index, (year, n) in enumerate(zip(years, heights, strict=True))
    ]
    return Chart(bars, slot * 0.74, most, sum(by_year.values()) - sum(heights))
