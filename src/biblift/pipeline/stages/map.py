"""Read and map: the input becomes versions, each under the key of its work."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from biblift.mapping.lifting import Source
from biblift.merging.versions import newest, version_of
from biblift.model.rows import Row
from biblift.model.works import Origin, Version
from biblift.pipeline.rejects import reject
from biblift.pipeline.run import Run
from biblift.pipeline.tables import Partition, Table, by_key
from biblift.pipeline.task import Task
from biblift.reading.items import PassedOver, Problem
from biblift.reading.pieces import Piece
from biblift.reading.records import records

_BATCH = 32


class Revision(Row):
    """A version under its record's id. An old one may lack the DOI, so they meet there first."""

    version: Version


def read_and_map(run: Run) -> Table[Version]:
    mapped = run.book(run.over_input("Reading", _map_piece))
    revisions = mapped.table(Revision)
    chosen = run.over("Choosing versions", _choose_versions, revisions)
    run.discard(revisions)
    return mapped.table(Version) + chosen.table(Version)


def _map_piece(task: Task, share: tuple[int, Piece]) -> None:
    """Each step runs over a batch of records, which keeps its code in the processor's caches."""
    found = _records(task, *share)
    while batch := list(islice(found, _BATCH)):
        lifted = [source.lift(record) for source, record, _ in batch]
        rows: list[Row] = []
        for (source, _, origin), facts in zip(batch, lifted, strict=True):
            if version := version_of(source.name, facts, origin):
                rows.append(
                    version if version.key == version.id else Revision(version.record, version)
                )
                if "lift:doi" not in version.facts:
                    task.tally.count("versions", "without a DOI")
            else:
                reject(task, [origin], f"this {source.name} record", "has no id and no usable DOI")
                task.tally.count("rejected", "nameless")
        task.emit(rows)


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
        groups = by_key(part.rows(Revision)).values()
        task.emit(newest([each.version for each in group])[0] for group in groups)
