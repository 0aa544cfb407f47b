"""SHACL findings, entered in a task's tally."""

from biblift.pipeline.task import Task
from biblift.rdf.terms import text_of
from biblift.validation.findings import Finding


def record_findings(
    task: Task,
    findings: list[Finding],
    name: str | None = None,
    place: str = "",
    *,
    rejected: bool = False,
) -> None:
    """`name` is the work's, if they are about one. A rejected work is told of as a reject alone."""
    tally = task.tally
    violations = sum(finding.is_violation for finding in findings)
    tally.count("findings", "violation", violations)
    if violations and task.setup.keep_findings:
        tally.findings += findings
    for finding in () if rejected else findings:
        kind = "violation" if finding.is_violation else "warning"
        detail = text_of(finding.value)[:200] if finding.value else ""
        tally.remark(kind, finding.message, (name or text_of(finding.focus), detail, place))
