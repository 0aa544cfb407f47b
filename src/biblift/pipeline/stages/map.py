"""Read and map: the input becomes versions, each under the key of its work."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any

from msgspec import json

from biblift.mapping.lifting import Source
from biblift.merging.sharing import told_apart
from biblift.merging.versions import newest, version_of
from biblift.model.rows import Row
from biblift.model.works import Origin, Version
from biblift.pipeline.fates import leave_out
from biblift.pipeline.rejects import reject
from biblift.pipeline.run import Run
from biblift.pipeline.stages.dois import DoiUse, doi_uses, settle_dois
from biblift.reading.items import PassedOver, Problem, Value, unreadable
from biblift.reading.pieces import Piece
from biblift.reading.records import records
from biblift.running.task import Task
from biblift.tables.table import Partition, Table, by_key

_BATCH = 32
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


class Revision(Row):
    """A version under its record's id. An old one may lack the DOI, so they meet there first."""

    version: Version


class Deletion(Row):
    """The source has deleted the record whose id this has."""

    date: str


def read_and_map(run: Run) -> Table[Version]:
    mapped = run.book(run.over_input("Reading", _map_piece))
    tables = mapped.table(Revision), mapped.table(Deletion)
    chosen = run.book(run.over("Choosing versions", _choose_versions, *tables))
    run.discard(*tables)
    uses = mapped.table(DoiUse) + chosen.table(DoiUse)
    return settle_dois(run, mapped.table(Version) + chosen.table(Version), uses)


def _map_piece(task: Task, share: tuple[int, Piece]) -> None:
    """Each step runs over a batch of records, which keeps its code in the processor's caches."""
    number, piece = share
    if piece.columns:
        task.emit(_deletions(task, number, piece))
        return
    found, times_saved = _records(task, number, piece), cache(piece.times_saved)
    while batch := list(islice(found, _BATCH)):
        lifted = [source.lift(record) for source, record, _ in batch]
        rows: list[Row] = []
        for (source, _, origin), facts in zip(batch, lifted, strict=True):
            if version := version_of(source.name, facts, origin):
                if not version.stamp:
                    version.saved = times_saved()[origin.file]
                    if task.setup.is_kept:
                        task.tally.count("undated", origin.file)
                is_placed = version.key == version.id and not source.header.deleted
                rows.append(version if is_placed else Revision(version.record, version))
                if "lift:doi" not in version.facts:
                    task.tally.count(
                        "skipped versions" if version.skipped else "versions", "without a DOI"
                    )
            else:
                reject(task, [origin], f"this {source.name} record", "has no id and no usable DOI")
                task.tally.count("rejected", "nameless")
        task.emit(rows)
        task.emit(doi_uses(row for row in rows if isinstance(row, Version)))


def _records(
    task: Task, number: int, piece: Piece
) -> Iterator[tuple[Source, dict[str, Any], Origin]]:
    """The records of a piece. Whatever else it holds is accounted for."""
    tally = task.tally
    counts: dict[Source, int] = {}
    unmatched: dict[Source, set[str]] = {}
    for ordinal, item in enumerate(records(piece, task.tools.sources)):
        if isinstance(item, PassedOver):
            tally.pass_over(item)
        elif isinstance(item, Problem):
            _refuse(task, item, Origin(number, ordinal, item.file, item.line))
        else:
            source, record, file, line = item
            counts[source] = counts.get(source, 0) + 1
            if not source.bundled and unmatched.setdefault(source, set(source.paths)):
                unmatched[source] -= source.matched(record, unmatched[source])
            yield source, record, Origin(number, ordinal, file, line)
    for source, count in counts.items():
        tally.count("sources", source.name, count)
        tally.count("records", "read", count)
    for source, paths in unmatched.items():
        tally.matched.update(f"{source.name} {path}" for path in source.paths - paths)


def _deletions(task: Task, number: int, piece: Piece) -> Iterator[Deletion]:
    source, deleted = task.tools.sources.deletion_lists[frozenset(piece.columns)]
    id, date = piece.columns.index(deleted.id), piece.columns.index(deleted.date)
    for unit in piece.units():
        for line, cells in json.decode(unit.data) if isinstance(unit, Value) else ():
            if not _DAY.match(cells[date]):
                # An id that is cut short is that of another record.
                unit = unreadable(unit.file, "is not an id and a date, as 2026-08-14", line)
                break
            yield Deletion(f"{source}/{cells[id].removeprefix(deleted.prefix)}", cells[date])
        if isinstance(unit, Problem):
            _refuse(task, unit, Origin(number, 0, unit.file, unit.line))
            return


def _refuse(task: Task, problem: Problem, origin: Origin) -> None:
    if problem.fatal:
        place = str(origin) if problem.line else problem.file
        task.tally.remark("unreadable", "could not be read to its end", (place, problem.reason, ""))
    else:
        task.tally.count("records", "read")
        task.tally.count("rejected", "nameless")
        reject(task, [origin], "", problem.reason)


def _choose_versions(task: Task, partition: Partition) -> None:
    for part in partition.slices():
        chosen = {
            version.record: version
            for own in by_key(part.rows(Revision)).values()
            for version in newest(told_apart([each.version for each in own]))
        }
        for deletion in part.rows(Deletion) if chosen else ():
            version = chosen.get(deletion.key)
            # A record that was changed after that day has been restored.
            if version and version.stamp[: len(deletion.date)] <= deletion.date:
                _skip_deleted(task, chosen.pop(deletion.key), deletion.date)
        task.emit(chosen.values())
        task.emit(doi_uses(chosen.values()))


def _skip_deleted(task: Task, version: Version, date: str) -> None:
    """Only this record goes: the work stays if another one describes it."""
    count, example = len(version.origins), (version.key, date, str(version.origins[0]))
    task.tally.count("records", "skipped", count)
    task.tally.remark("skipped", f"deleted by {version.source}", example, count)
    leave_out(task, [version.record], f"skipped: deleted by {version.source}")
