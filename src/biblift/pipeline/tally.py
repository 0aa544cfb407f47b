"""What the tasks count and remark on, in a form that adds up and stays small."""

from typing import Literal

from msgspec import Struct

from biblift.reading.items import PassedOver
from biblift.validation.findings import Finding

MOST_EXAMPLES = 200
OTHER_CAUSES = "other causes"

Example = tuple[str, ...]
EXAMPLE_KEYS = ("about", "detail", "place", "outcome")
"""The work or node, a detail, the file and line, and for a conflict which value won."""


class Group(Struct, array_like=True):
    """The remarks of one cause."""

    count: int = 0
    examples: list[Example] = []


class Side(Struct, array_like=True, frozen=True, order=True):
    """One of a doubtful pair."""

    name: str
    """As a corrections file names it."""
    lines: tuple[str, ...]
    """What a reviewer is shown; the first is its heading."""


class Doubt(Struct, array_like=True, frozen=True, order=True):
    """A pair that may be the same, and stays apart until the user says so."""

    kind: Literal["works", "preprints", "people", "venues", "institutions"]
    left: Side
    right: Side
    score: float
    evidence: tuple[tuple[str, float], ...]
    """Each feature with what it added to the score."""
    importance: float = 1.0
    """How much depends on the answer, such as the number of papers."""


class Tally(Struct):
    counts: dict[str, dict[str, int]] = {}
    """Table -> row -> number."""
    remarks: dict[str, dict[str, Group]] = {}
    """Kind -> cause -> its remarks."""
    matched: set[str] = set()
    """The corrections that took effect, and the paths of users' mappings that gave a value."""
    doubts: dict[str, list[Doubt]] = {}
    """By kind: at least those that matter most."""
    suspect: set[str] = set()
    """The causes for which a file that was passed over may be a failed download."""
    findings: list[Finding] = []
    """Those of the descriptions that have a violation, if findings are kept."""

    def count(self, table: str, row: str, number: int = 1) -> None:
        rows = self.counts.setdefault(table, {})
        rows[row] = rows.get(row, 0) + number

    def number(self, table: str, row: str) -> int:
        return self.counts.get(table, {}).get(row, 0)

    def remark(self, kind: str, cause: str, example: Example, number: int = 1) -> None:
        self._add(kind, cause, number, [example])

    def doubt(self, doubt: Doubt) -> None:
        self.count("doubts", doubt.kind)
        self._add_doubts(doubt.kind, [doubt])

    def _add_doubts(self, kind: str, doubts: list[Doubt]) -> None:
        held = self.doubts.setdefault(kind, [])
        held += doubts
        if len(held) > 2 * MOST_EXAMPLES:
            held[:] = most_important(held)

    def pass_over(self, file: PassedOver) -> None:
        self.remark("passed over", file.reason, (file.file, "", ""))
        if file.suspect:
            self.suspect.add(file.reason)

    def _add(self, kind: str, cause: str, number: int, examples: list[Example]) -> None:
        groups = self.remarks.setdefault(kind, {})
        if cause not in groups and len(groups) >= MOST_EXAMPLES:
            cause = OTHER_CAUSES
        group = groups.get(cause) or groups.setdefault(cause, Group())
        group.count += number
        group.examples += examples
        if len(group.examples) > 2 * MOST_EXAMPLES:
            group.examples = shown(group)

    def add(self, other: "Tally") -> None:
        for table, rows in other.counts.items():
            for row, number in rows.items():
                self.count(table, row, number)
        for kind, groups in other.remarks.items():
            for cause, group in groups.items():
                self._add(kind, cause, group.count, group.examples)
        for kind, doubts in other.doubts.items():
            self._add_doubts(kind, doubts)
        self.matched |= other.matched
        self.suspect |= other.suspect
        self.findings += other.findings


def most_important(doubts: list[Doubt]) -> list[Doubt]:
    """The doubts that a report shows: the same ones in whatever order they came."""
    ranked = sorted(set(doubts), key=lambda each: (-each.importance, -each.score, each))
    return ranked[:MOST_EXAMPLES]


def shown(group: Group) -> list[Example]:
    """The examples that a report shows: the same ones in whatever order they came."""
    return sorted(set(group.examples))[:MOST_EXAMPLES]
