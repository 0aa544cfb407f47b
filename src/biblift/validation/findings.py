"""What a shape found."""

from typing import NamedTuple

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
