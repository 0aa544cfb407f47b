"""Long lists: a page at a time, and as a bar chart by year."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Generic, Self, TypeVar

from biblift.serving.messages import Request
from biblift.store.catalogue import Rows

T = TypeVar("T")

PAGE_SIZE = 50
DOWNLOAD_SIZE = 5000

_MOST_YEARS = 50
_FEWEST_YEARS = 8


@dataclass(frozen=True)
class Page(Generic[T]):
    """A page of one list. Each list of a web page has its own field in the address."""

    name: str
    """The field that holds the page's number, and the list's anchor."""
    number: int
    size: int
    rows: Rows[T]

    @cached_property
    def items(self) -> Sequence[T]:
        return self.rows.read(self.offset, self.offset + self.size)

    @property
    def has_any(self) -> bool:
        """Whether the list has anything before a filter narrows it."""
        return self.total > 0

    @property
    def total(self) -> int:
        return self.rows.total

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    @property
    def last(self) -> int:
        return max(1, -(-self.total // self.size))

    @property
    def download(self) -> Self:
        """The part of the list that is downloaded from this page."""
        return self.resized(DOWNLOAD_SIZE, self.offset // DOWNLOAD_SIZE + 1)

    def resized(self, size: int, number: int) -> Self:
        """Another page of the same list; the last one, if there are not so many."""
        page = replace(self, size=size)
        return replace(page, number=min(number, page.last))


def page_number(request: Request, name: str) -> int:
    asked = request.field(name) or ""
    return max(1, int(asked)) if re.fullmatch("[0-9]{1,9}", asked) else 1


def paged(request: Request, name: str, rows: Rows[T], size: int = PAGE_SIZE) -> Page[T]:
    """The page of a list that the request asks for."""
    return Page(name, 1, size, rows).resized(size, page_number(request, name))


@dataclass(frozen=True)
class Bar:
    year: int
    count: int
    centre: float
    height: float
    is_labelled: bool


@dataclass(frozen=True)
class Chart:
    """Its measures are in per cent, so that it fits any width."""

    bars: list[Bar]
    slot: float
    """The width that each year has."""
    most: int
    outside: int
    """Publications of the years that are not drawn."""


def year_chart(by_year: Mapping[int, int]) -> Chart | None:
    """A bar for each of the latest years. A few mistyped years far ahead do not stretch it."""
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
    return Chart(bars, slot, most, sum(by_year.values()) - sum(heights))
