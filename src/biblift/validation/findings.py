"""What shapes found, and how a validation came out."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from biblift.errors import counted

SH = "http://www.w3.org/ns/shacl#"
SEVERITIES = {f"<{SH}{name}>": name for name in ("Violation", "Warning", "Info")}


class Finding(NamedTuple):
    """One SHACL validation result. Nodes are terms in their N-Triples spelling."""

    focus: str
    """The node that was checked."""
    path: str | None
    """The property's term, or a longer path in SPARQL's syntax; None for the node itself."""
    component: str
    """The term of the kind of constraint, such as that of sh:MinCountConstraintComponent."""
    severity: str
    """``Violation``, ``Warning`` or ``Info``; the term of any other severity."""
    message: str
    """Short and plain, and the same for every finding of one cause: "has no title"."""
    value: str | None
    """The value at fault, if one value is."""
    shape: str
    """The shape that has the constraint."""
    constraint: str | None = None
    """The value of sh:sparql that found it, if one did."""

    @property
    def is_violation(self) -> bool:
        """Whether the finding is more than a warning or a remark."""
        return self.severity not in ("Warning", "Info")


@dataclass(kw_only=True)
class Validation:
    """The outcome of `biblift.validate`. It is true if the data passed."""

    findings: list[Finding] = field(default_factory=list)
    checked: int = 0
    """How many nodes were the target of a shape."""
    violations: int = 0
    warnings: int = 0
    """Findings of the severities sh:Warning and sh:Info."""
    failure: str | None = None
    """Why the data fails, apart from violations: an unreadable file, a rejected record."""
    notes: list[str] = field(default_factory=list)
    """What else to know: the places of rejected records, and parts of shapes without effect."""

    @property
    def passed(self) -> bool:
        """Whether everything was read and nothing worse than a warning was found."""
        return not self.violations and self.failure is None

    @property
    def conforms(self) -> bool:
        """SHACL's verdict, which even a warning makes false."""
        return self.passed and not self.warnings

    def __bool__(self) -> bool:
        return self.passed

    def summary(self) -> str:
        """A few lines for people, ending with the verdict."""
        counts = f"{counted(self.violations, 'violation')}, {counted(self.warnings, 'warning')}"
        if not self.checked:
            verdict = "no node was checked"
        else:
            verdict = f"{counted(self.checked, 'node')} checked, {counts}"
        if not self.passed:
            verdict = f"Failed: {verdict}" + (f"; {self.failure}" if self.failure else "")
        else:
            verdict = f"{'Passed' if self.checked else 'Nothing to check'}: {verdict}"
        return "\n".join([*self.notes, verdict])


def tallied(batches: Iterable[list[Finding]], outcome: Validation) -> Iterator[Finding]:
    """The findings one by one, counted into `outcome` but not kept."""
    for batch in batches:
        counts = Counter(finding.is_violation for finding in batch)
        outcome.violations += counts[True]
        outcome.warnings += counts[False]
        yield from batch
