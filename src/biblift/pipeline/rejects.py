"""Rejected records: noted by their place, then read again whole for the rejects file."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec import json

from biblift.iris import work_stem
from biblift.model.rows import Row
from biblift.model.works import Origin, Work
from biblift.pipeline.fates import leave_out
from biblift.rdf.terms import text_of
from biblift.reading.pieces import Piece
from biblift.reading.records import whole_records
from biblift.running.task import Task
from biblift.tables.table import Partition, Table, grouped
from biblift.tables.workfolder import new_file
from biblift.validation.findings import Finding

_PARTICULARS = re.compile(r' \(.*|"[^"]*"|\b10\.\d{4,}/\S+|\d+')


class Reject(Row):
    """A record, under the number of its piece of the input."""

    origin: Origin
    name: str
    cause: str
    term: str
    """That its work would have had, if it has one."""

    @property
    def reason(self) -> str:
        """Without a name, the cause is a sentence of its own."""
        return f"{self.name} {self.cause}, so it was left out" if self.name else self.cause


class RejectedLines(Row):
    """A part of the rejects file, under the number of its piece."""

    path: str


def reject(task: Task, origins: list[Origin], name: str, cause: str, term: str = "") -> None:
    task.emit(Reject(str(origin.piece), origin, name, cause, term) for origin in origins)
    task.tally.count("records", "rejected", len(origins))
    for place in map(str, origins):
        if name:
            task.tally.remark("rejected", cause, (name, "", place))
        else:
            task.tally.remark("rejected", _PARTICULARS.sub("…", cause)[:80], ("", cause, place))


def reject_work(task: Task, work: Work, findings: list[Finding]) -> None:
    """Leave out a work that breaks a shape."""
    _count(task, findings)
    causes = sorted({each.message for each in findings if each.is_violation})
    term = f"{work_stem(task.setup.base, work)}>"
    reject(task, work.origins, work.key, " and ".join(causes), term)
    task.tally.count("descriptions", "rejected")
    leave_out(task, work.names, f"rejected: it {' and '.join(causes)}")


def remark_on(task: Task, findings: list[Finding], work: Work | None = None) -> None:
    """Enter findings that reject nothing: warnings, and violations outside the works."""
    _count(task, findings)
    for finding in findings:
        kind = "violation" if finding.is_violation else "warning"
        detail = text_of(finding.value)[:200] if finding.value else ""
        about, place = (work.key, str(work.origins[0])) if work else (text_of(finding.focus), "")
        task.tally.remark(kind, finding.message, (about, detail, place))


def _count(task: Task, findings: list[Finding]) -> None:
    violations = sum(finding.is_violation for finding in findings)
    task.tally.count("findings", "violation", violations)
    if violations and task.setup.keep_findings:
        task.tally.findings += findings


def by_piece(
    rejects: Table[Reject], pieces: Mapping[int, Piece]
) -> Iterator[tuple[Piece, list[Reject]]]:
    for part in Partition([rejects]).slices():
        for number, group in grouped(part.rows(Reject)):
            yield pieces[int(number)], sorted(group, key=lambda each: each.origin)


def write_rejects(task: Task, share: tuple[Piece, list[Reject]]) -> None:
    """Mapping reads only some fields, and keeping every record whole would double the disk."""
    piece, rejects = share
    places = {each.origin.ordinal: (each.origin.file, each.origin.line) for each in rejects}
    whole = whole_records(piece, task.tools.sources, places)
    with new_file(path := task.path("rejected")) as lines:
        for each in rejects:
            entry = {"file": each.origin.file, "line": each.origin.line, "reason": each.reason}
            lines.write(json.encode(entry | {"record": whole[each.origin.ordinal]}) + b"\n")
    task.emit([RejectedLines(rejects[0].key, str(path))])


def in_order(parts: Table[RejectedLines], pieces: Mapping[int, Piece]) -> list[Path]:
    """The parts of the rejects file, in the order of the input."""
    paths = {int(each.key): Path(each.path) for each in parts}
    return [paths[number] for number in pieces if number in paths]
