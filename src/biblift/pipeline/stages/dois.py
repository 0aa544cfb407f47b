"""Records meet under their DOIs: different works part, and notices reach the works they retract."""

from collections.abc import Iterable, Iterator

from biblift.merging.sharing import works_among
from biblift.merging.works import NOTICE, notices_on_others
from biblift.model.rows import Row
from biblift.model.works import Version
from biblift.pipeline.run import Run
from biblift.running.task import Task
from biblift.tables.table import Partition, Table, by_key


class DoiUse(Row):
    """A record has this DOI, or has a notice on it."""

    notice: str | None = None


def doi_uses(versions: Iterable[Version]) -> Iterator[DoiUse]:
    for version in versions:
        if "lift:doi" in version.facts:
            yield DoiUse(version.key)
        if NOTICE in version.facts:
            yield from (DoiUse(*each) for each in notices_on_others(version))


def settle_dois(run: Run, versions: Table[Version], uses: Table[DoiUse]) -> Table[Version]:
    """The uses are small, and spare most inputs of one source a pass over their versions."""
    repeated = run.over("Counting DOIs", _repeated, uses).table(DoiUse)
    run.discard(uses)
    if not repeated:
        return versions
    settled = run.book(run.over("Settling DOIs", _settle, versions, repeated))
    run.discard(versions, repeated)
    return settled.table(Version)


def _repeated(task: Task, partition: Partition) -> None:
    for part in partition.slices():
        groups = by_key(part.rows(DoiUse)).values()
        task.emit(use for group in groups if len(group) > 1 for use in group)


def _settle(task: Task, partition: Partition) -> None:
    for part in partition.slices():
        uses = by_key(part.rows(DoiUse))
        settled: list[Version] = []
        for key, versions in by_key(part.rows(Version)).items():
            notices = sorted({each.notice for each in uses.get(key, ()) if each.notice})
            for version in (x for work in works_among(versions, task.tools.policy) for x in work):
                if version.key != key:
                    task.tally.count("versions", "without a DOI")
                elif notices:
                    version.facts.setdefault(NOTICE, []).extend(notices)
                settled.append(version)
        task.emit(settled)
