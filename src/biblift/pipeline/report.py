"""What became of a run's records."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from biblift.errors import counted
from biblift.pipeline.review import Review
from biblift.running.tally import EXAMPLE_KEYS, Tally, shown

if TYPE_CHECKING:
    from biblift.validation.findings import Finding

FORMAT_VERSION = 1
FATES = ("read", "exported", "merged", "skipped", "rejected")


@dataclass(kw_only=True)
class Report:
    """The counts of a run: read = exported + merged + skipped + rejected."""

    read: int = 0
    exported: int = 0
    merged: int = 0
    """Further records of exported works."""
    skipped: int = 0
    """Records of things that are no publications, and of works that a correction drops."""
    rejected: int = 0
    triples: int = 0
    unparsable: int = 0
    """The rejected records whose work cannot be named."""
    checked: int = 0
    violations: int = 0
    failure: str | None = None
    """Why the data failed, if it did."""
    messages: list[str] = field(default_factory=list)
    """The first rejects, unreadable files and idle rules, each as "file:line: cause"."""
    findings: "list[Finding]" = field(default_factory=list, repr=False)
    _tally: Tally = field(default_factory=Tally, repr=False, compare=False)
    _review: Review = field(default_factory=Review, repr=False, compare=False)
    _base: str = field(default="", repr=False, compare=False)
    _match: frozenset[str] = field(default=frozenset(), repr=False, compare=False)
    _listed_by: str = field(default="--report FILE.html", repr=False, compare=False)
    _changes: dict[str, Any] | None = field(default=None, repr=False, compare=False)

    def summary(self) -> str:
        """A few lines for people."""
        lines = list(self.messages)
        if self.read:
            fates = [f"{getattr(self, fate):,} {fate}" for fate in FATES[1:] if getattr(self, fate)]
            triples = f"; {counted(self.triples, 'triple')}" if self.triples else ""
            lines.append(f"{counted(self.read, 'record')} read: {', '.join(fates)}{triples}")
        if sources := self._table("sources"):
            lines.append(f"sources: {', '.join(f'{n:,} {name}' for name, n in sources.items())}")
        totals = [
            counted(number, noun)
            for kind, noun in _REMARKS.items()
            if (number := sum(each.count for each in self._tally.remarks.get(kind, {}).values()))
        ]
        if joins := sum(self._table("joins").values()):
            totals.append(counted(joins, "join"))
        if doubts := sum(self._review.counts.values()):
            totals.append(counted(doubts, "doubtful pair"))
        if totals:
            lines.append(f"{', '.join(totals)}; {self._listed_by} lists them")
        if resumed := self._tally.number("tasks", "resumed"):
            lines.append(f"resumed: {counted(resumed, 'task')} had been done before")
        if last := self.failure or (self.exported and not self._match and self._unidentified()):
            lines.append(last)
        return "\n".join(lines)

    def _unidentified(self) -> str:
        by_name = self._tally.number("signatures", "by name only")
        without_doi = self.exported - self._tally.number("coverage", "dblp:doi")
        if not (by_name or without_doi):
            return ""
        return (
            f"{counted(by_name, 'signature')} known by name only, {counted(without_doi, 'work')} "
            "without a DOI; --match all, the default, looks for the same people and works"
        )

    def _table(self, name: str) -> dict[str, int]:
        return dict(sorted(self._tally.counts.get(name, {}).items()))

    def to_json(self) -> dict[str, Any]:
        """What `--report x.json` holds."""
        return {
            "format": "biblift-report",
            "version": FORMAT_VERSION,
            "records": {fate: getattr(self, fate) for fate in FATES},
            "triples": self.triples,
            "failure": self.failure,
            "messages": self.messages,
            "in_dblp": self._tally.number("works", "in dblp"),
            **{
                table: self._table(table)
                for table in ("sources", "types", "years", "coverage", "things", "joins")
            },
            "base": self._base,
            **({"changes": self._changes} if self._changes else {}),
            "doubts": self._review.doubts_json(),
            "joined": self._review.joins_json(),
            "findings": [
                {
                    "kind": kind,
                    "cause": cause,
                    "count": group.count,
                    "examples": [
                        dict(zip(EXAMPLE_KEYS, each, strict=False)) for each in shown(group)
                    ],
                }
                for kind, groups in sorted(self._tally.remarks.items())
                for cause, group in sorted(groups.items(), key=lambda g: (-g[1].count, g[0]))
            ],
        }


_REMARKS = {
    "violation": "violation(s) outside the works",
    "warning": "warning",
    "note": "note",
    "conflict": "conflict(s) between sources",
    "passed over": "file(s) passed over",
}
