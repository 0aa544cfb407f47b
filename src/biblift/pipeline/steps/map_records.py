"""Read and map a piece of the input; choose among versions whose work is not yet known."""

from collections.abc import Iterator
from zlib import crc32

from msgspec import msgpack

from biblift.mapping.lifting import Source
from biblift.merging.model import Origin, Version
from biblift.merging.versions import newest, version_of
from biblift.pipeline.rejects import reject
from biblift.pipeline.shuffle import Partition, slices
from biblift.pipeline.task import Task
from biblift.pipeline.workfolder import new_file
from biblift.reading.items import PassedOver, Problem
from biblift.reading.pieces import Piece
from biblift.reading.records import records

Keyed = tuple[int, str, Version]
VERSIONS = msgpack.Decoder(list[Keyed])

_BATCH = 32


def map_piece(task: Task, share: tuple[int, Piece]) -> None:
    """Send each record to its work. An old version may lack the DOI, so versions meet first."""
    works, versions = task.spill("works"), task.spill("versions")
    dois: list[str] | None = [] if task.setup.link_dblp else None
    by_doi: list[Keyed] = []
    by_id: list[Keyed] = []
    for version in _versions(task, *share):
        doi = version.facts.get("lift:doi")
        if doi == version.id:
            by_doi.append((crc32(doi.encode()), doi, version))
        else:
            key = f"{version.source}/{version.id}"
            by_id.append((crc32(key.encode()), key, version))
        if doi and dois is not None:
            dois.append(doi)
        if len(by_doi) + len(by_id) >= _BATCH:
            works.extend(by_doi)
            versions.extend(by_id)
            by_doi, by_id = [], []
    works.extend(by_doi)
    versions.extend(by_id)
    if dois:
        with new_file(task.path("dois")) as file:
            file.write(msgpack.encode(dois))


def _versions(task: Task, number: int, piece: Piece) -> Iterator[Version]:
    tally = task.tally
    counts: dict[Source, int] = {}
    unmatched: dict[Source, set[str]] = {}
    for ordinal, item in enumerate(records(piece, task.tools.sources)):
        if isinstance(item, PassedOver):
            tally.remark("passed over", item.reason, (item.file, "", ""))
            continue
        if isinstance(item, Problem):
            _refuse(task, item, (number, ordinal, item.file, item.line))
            continue
        source, record, file, line = item
        counts[source] = counts.get(source, 0) + 1
        if not source.bundled and unmatched.setdefault(source, set(source.paths)):
            unmatched[source] -= source.matched(record, unmatched[source])
        origin = (number, ordinal, file, line)
        version = version_of(source.name, source.lift(record), origin)
        if version is None:
            reject(task, [origin], f"this {source.name} record", "has no id and no usable DOI")
            tally.count("rejected", "nameless")
        else:
            yield version
    for source, count in counts.items():
        tally.count("sources", source.name, count)
        tally.count("records", "read", count)
    for source, paths in unmatched.items():
        tally.matched.update(f"{source.name} {path}" for path in source.paths - paths)


def _refuse(task: Task, problem: Problem, origin: Origin) -> None:
    if problem.fatal:
        place = f"{problem.file}:{problem.line}" if problem.line else problem.file
        task.tally.remark("unreadable", "could not be read to its end", (place, problem.reason, ""))
    else:
        task.tally.count("records", "read")
        task.tally.count("rejected", "nameless")
        reject(task, [origin], "", problem.reason)


def choose_versions(task: Task, partition: Partition) -> None:
    """Send the newest version of each record to its work."""
    for items in slices(partition, VERSIONS):
        chosen = (version for _, versions in grouped(items) for version in newest(versions))
        task.spill("works").extend(
            (crc32(version.work_key.encode()), version.work_key, version) for version in chosen
        )


def grouped(items: list[Keyed]) -> Iterator[tuple[str, list[Version]]]:
    """The versions of each key, in the order of the keys' hashes."""
    groups: dict[tuple[int, str], list[Version]] = {}
    for hashed, key, version in items:
        groups.setdefault((hashed, key), []).append(version)
    items.clear()
    for place in sorted(groups):
        yield place[1], groups.pop(place)
