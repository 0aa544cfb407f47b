"""What the tasks count and remark on, in a form that adds up and stays small."""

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
    is_complete: bool = False


class Tally(Struct):
    counts: dict[str, dict[str, int]] = {}
    """Table -> row -> number."""
    remarks: dict[str, dict[str, Group]] = {}
    """Kind -> cause -> its remarks."""
    matched: set[str] = set()
    """The corrections that took effect, and the paths of users' mappings that gave a value."""
    suspect: set[str] = set()
    """The causes for which a file that was passed over may be a failed download."""
    findings: list[Finding] = []
    """Those of the descriptions that have a violation, if findings are kept."""

    def count(self, table: str, row: str, number: int = 1) -> None:
        rows = self.counts.setdefault(table, {})
        rows[row] = rows.get(row, 0) + number

    def number(self, table: str, row: str) -> int:
        return self.counts.get(table, {}).get(row, 0)

    def remark(
        self, kind: str, cause: str, example: Example, number: int = 1, *, complete: bool = False
    ) -> None:
        """Only some examples of a cause are kept, unless they are to be `complete`."""
        self._add(kind, cause, number, [example], complete)

    def pass_over(self, file: PassedOver) -> None:
        doubt = "perhaps a failed download" if file.suspect else ""
        self.remark("passed over", file.reason, (file.file, doubt, ""))
        if file.suspect:
            self.suspect.add(file.reason)

    def _add(
        self, kind: str, cause: str, number: int, examples: list[Example], complete: bool
    ) -> None:
        groups = self.remarks.setdefault(kind, {})
        if cause not in groups and len(groups) >= MOST_EXAMPLES:
            cause = OTHER_CAUSES
        group = groups.get(cause) or groups.setdefault(cause, Group(is_complete=complete))
        group.count += number
        group.examples += examples
        if len(group.examples) > 2 * MOST_EXAMPLES and not group.is_complete:
            group.examples = shown(group)

    def add(self, other: "Tally") -> None:
        for table, rows in other.counts.items():
            for row, number in rows.items():
                self.count(table, row, number)
        for kind, groups in other.remarks.items():
            for cause, group in groups.items():
                self._add(kind, cause, group.count, group.examples, group.is_complete)
        self.matched |= other.matched
        self.suspect |= other.suspect
        self.findings += other.findings


def shown(group: Group) -> list[Example]:
    """The examples that a report shows: the same ones in whatever order they came."""
    return sorted(set(group.examples))[: None if group.is_complete else MOST_EXAMPLES]
