"""Long lists, a page at a time. Each list of a page has its own field in the address."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Generic, TypeVar

from biblift.serving.visit import Visit

T = TypeVar("T")

PAGE_SIZE = 50


@dataclass(frozen=True)
class Page(Generic[T]):
    name: str
    """The field that holds the page's number, and the list's anchor."""
    number: int
    size: int
    items: Sequence[T]
    total: int

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    @property
    def last(self) -> int:
        return max(1, -(-self.total // self.size))


def page_number(visit: Visit, name: str) -> int:
    asked = visit.field(name) or ""
    return max(1, int(asked)) if re.fullmatch("[0-9]{1,9}", asked) else 1


def paged(visit: Visit, name: str, items: Sequence[T], size: int = PAGE_SIZE) -> Page[T]:
    """The page of a list that the request asks for."""
    return paged_stream(visit, name, items, len(items), size)


def paged_stream(
    visit: Visit, name: str, items: Iterable[T], total: int, size: int = PAGE_SIZE
) -> Page[T]:
    """The same for a list of known length that is too long to hold."""
    number = min(page_number(visit, name), max(1, -(-total // size)))
    return Page(name, number, size, list(islice(items, (number - 1) * size, number * size)), total)
