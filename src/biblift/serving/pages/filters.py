"""Narrowing the lists of works on a page: `year=`, `to=`, `type=`, `genre=` and `units=`."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TypeVar

from biblift.errors import UsageError
from biblift.serving.graph import Resource
from biblift.serving.messages import NotFoundError, Request
from biblift.serving.pages.lists import PAGE_SIZE, Chart, Page, page_number, year_chart
from biblift.store.catalogue import Rows
from biblift.store.groups import WORK_CLASSES, Group, Works
from biblift.store.snapshot import Snapshot

T = TypeVar("T")

NO_GENRE = "none"
"""What `genre=` calls the ordinary works."""

_YEAR = "([1-9][0-9]{0,8})"
_YEARS = re.compile(f"(?:{_YEAR}(?:[-–]{_YEAR})?)?")


@dataclass(frozen=True)
class Filter:
    """What is 0 or empty admits everything."""

    first: int = 0
    last: int = 0
    kind: str = ""
    genre: str = ""
    without_units: bool = False
    """Leaves out the works that only an institution's units signed."""

    def admits(self, group: Group) -> bool:
        return (
            (not self.last or max(self.first, 1) <= group.year <= self.last)
            and self.kind in ("", group.kind)
            and self.genre in ("", group.genre or NO_GENRE)
        )

    @property
    def years(self) -> str:
        if self.first == self.last:
            return str(self.first or "")
        return f"{self.first}–{self.last}" if self.first else f"up to {self.last}"

    @property
    def words(self) -> list[str]:
        """What it asks for, as a reader says it."""
        genre = "no genre" if self.genre == NO_GENRE else self.genre
        units = "without units" if self.without_units else ""
        return [*filter(None, (self.years, WORK_CLASSES.get(self.kind), genre, units))]


def filter_of(request: Request) -> Filter:
    """The filter in a request's fields. `year=2020-2024` is `year=2020&to=2024`."""
    year, to, key, genre = (
        (request.field(name) or "").strip() for name in ("year", "to", "type", "genre")
    )
    years = _YEARS.fullmatch(year)
    if not years or not re.fullmatch(f"{_YEAR}?", to):
        raise UsageError("year= takes a year or a range such as 2020-2024, and to= the last year")
    first = int(years[1] or 0)
    first, last = sorted((first, int(to or years[2] or first)))
    kind = key.removeprefix("dblp:")
    if kind not in ("", "Publication", *WORK_CLASSES):
        classes = ", ".join(f"dblp:{each}" for each in WORK_CLASSES)
        raise NotFoundError(f"there is no such list; type= takes one of {classes}")
    kind = kind.removeprefix("Publication")
    return Filter(first, last, kind, genre, request.field("units") == "no")


@dataclass(frozen=True)
class WorksPage(Page[Resource]):
    """A page of the works that a filter admits.

    Each choice has the count that it would give, so it is counted under the other two.
    """

    filter: Filter
    sizes: dict[Group, int]
    """Of the whole list."""

    @property
    def whole(self) -> int:
        return sum(self.sizes.values())

    @property
    def has_any(self) -> bool:
        return self.whole > 0

    @cached_property
    def years(self) -> dict[int, int]:
        """From the newest to the oldest."""
        counts = self._counts(lambda group: group.year, replace(self.filter, first=0, last=0))
        years = {*counts, self.filter.first, self.filter.last} - {0}
        return {year: counts[year] for year in sorted(years, reverse=True)}

    @cached_property
    def kinds(self) -> dict[str, int]:
        counts = self._counts(lambda group: group.kind, replace(self.filter, kind=""))
        return {k: counts[k] for k in WORK_CLASSES if counts[k] or k == self.filter.kind}

    @cached_property
    def genres(self) -> dict[str, int]:
        """Empty if there are only ordinary works, and no genre was asked for."""
        counts = self._counts(lambda group: group.genre or NO_GENRE, replace(self.filter, genre=""))
        if self.filter.genre:
            counts.setdefault(self.filter.genre, 0)
        elif counts.keys() == {NO_GENRE}:
            return {}
        return dict(counts.most_common())

    @cached_property
    def chart(self) -> Chart | None:
        return year_chart({year: count for year, count in self.years.items() if count})

    def _counts(self, choice: Callable[[Group], T], others: Filter) -> Counter[T]:
        counts: Counter[T] = Counter()
        for group in filter(others.admits, self.sizes):
            counts[choice(group)] += self.sizes[group]
        return counts


def narrowed(
    request: Request, name: str, works: Works, snapshot: Snapshot, size: int = PAGE_SIZE
) -> WorksPage:
    """The page of a list of works that the request asks for."""
    asked = filter_of(request)
    sizes = {group: len(run) for group, run in works.runs.items()}
    rows = Rows(
        sum(size for group, size in sizes.items() if asked.admits(group)),
        lambda start, stop: snapshot.catalogue.nodes(works.read(asked.admits, start, stop)),
    )
    page = WorksPage(name, 1, size, rows.map(partial(Resource, snapshot)), asked, sizes)
    return page.resized(size, page_number(request, name))


def works_of(
    owner: Resource, name: str, request: Request, field: str = "", size: int = PAGE_SIZE
) -> WorksPage:
    """A page of a resource's list of this name. `field` holds its number, if not `name`."""
    is_own = name == "affiliated" and filter_of(request).without_units and owner.count("units")
    works = owner.snapshot.catalogue.works("without_units" if is_own else name, owner.iri)
    return narrowed(request, field or name, works, owner.snapshot, size)
