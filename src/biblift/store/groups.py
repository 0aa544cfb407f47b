"""Counting and narrowing a list of works without reading its works.

The catalogue numbers works by year, class and genre, so each group of them has consecutive numbers.
In an ascending list a group is then one run, whose ends a binary search finds.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

WORK_CLASSES = {
    "Article": "Journal article",
    "Inproceedings": "Conference paper",
    "Incollection": "Book chapter",
    "Book": "Book or thesis",
    "Editorship": "Edited volume",
    "Reference": "Reference entry",
    "Data": "Data or software",
    "Informal": "Preprint or other",
    "Withdrawn": "Withdrawn",
}
"""dblp's classes in the order of a year's list, and what a reader calls them.

A work with several counts under the last in the alphabet, so `Withdrawn` overrules the others.
"""


class Group(NamedTuple):
    """What its works have in common. What is unknown is 0 or empty."""

    year: int
    kind: str
    """One of `WORK_CLASSES`."""
    genre: str


class Groups(NamedTuple):
    """All groups of a catalogue, in the order of their works."""

    groups: Sequence[Group]
    lasts: Sequence[int]
    """The number of each one's last work."""

    def of(self, number: int) -> Group:
        return self.groups[bisect_left(self.lasts, number)]


class Works:
    """The numbers of a list's works, `ascending`, and as they are `shown` if that differs."""

    def __init__(
        self, groups: Groups, ascending: Sequence[int], shown: Sequence[int] | None = None
    ) -> None:
        self._groups = groups
        self._ascending = ascending
        self.shown = shown or ascending

    @cached_property
    def runs(self) -> dict[Group, range]:
        """Where each group's works are in the ascending list."""
        runs, start = {}, 0
        groups, lasts = self._groups
        while start < len(self._ascending):
            index = bisect_left(lasts, self._ascending[start])
            stop = bisect_right(self._ascending, lasts[index], start)
            runs[groups[index]], start = range(start, stop), stop
        return runs

    def read(self, admits: Callable[[Group], bool], start: int, stop: int) -> Sequence[int]:
        """From one position up to another, among the works of the groups that are admitted."""
        runs = {group: run for group, run in self.runs.items() if admits(group)}
        if len(runs) == len(self.runs):
            return self.shown[start:stop]
        if self.shown is not self._ascending:
            admitted = (number for number in self.shown if self._groups.of(number) in runs)
            return [*islice(admitted, start, stop)]
        numbers: list[int] = []
        for run in runs.values():
            numbers += (self._ascending[at] for at in run[max(start, 0) : max(stop, 0)])
            start, stop = start - len(run), stop - len(run)
        return numbers
