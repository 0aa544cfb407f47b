"""SHACL findings, entered in a task's tally."""

from biblift.pipeline.task import Task
from biblift.rdf.terms import text_of
from biblift.validation.findings import Finding


def record_findings(
    task: Task, findings: list[Finding], name: str | None, place: str = "", *, rejecting: bool
) -> None:
    """`name` is the work's, if they are about one. A violation that rejects is told as a reject."""
    tally = task.tally
    if task.setup.keep_findings:
        tally.findings += findings
    for finding in findings:
        kind = "violation" if finding.is_violation else "warning"
        tally.count("findings", kind)
        if not (rejecting and finding.is_violation):
            detail = text_of(finding.value)[:200] if finding.value else ""
            tally.remark(kind, finding.message, (name or text_of(finding.focus), detail, place))
