"""Merge: the versions of each key become a work, which is admitted, skipped or rejected."""

from contextlib import closing, nullcontext
from functools import partial

from biblift.describing.publication import describe
from biblift.identities import memory
from biblift.merging.correctable import DROPPED
from biblift.merging.corrections import Correction
from biblift.merging.dblp.index import DblpFiles, DblpIndex
from biblift.model.works import Work
from biblift.pipeline.fates import leave_out
from biblift.pipeline.rejects import reject_work
from biblift.pipeline.run import Run
from biblift.rdf.terms import term_of
from biblift.resolving.resolve import Admitted, give_rows, unlinked
from biblift.resolving.works.stage import Records, versions_by_work
from biblift.running.reuse import reusing
from biblift.running.task import Task
from biblift.tables.table import Partition, Slice

_TITLE = term_of("dblp:title")


def merge(run: Run, records: Records, dblp: DblpFiles | None) -> Admitted:
    merged = run.book(run.over("Merging", partial(_merge, dblp_files=dblp), *records))
    run.discard_unless_explained(*records)
    return Admitted(merged.table(Work), merged)


def _merge(task: Task, partition: Partition, dblp_files: DblpFiles | None) -> None:
    with closing(DblpIndex(dblp_files)) if dblp_files else nullcontext() as dblp:
        for part in partition.slices():
            if dblp:
                _merge_slice(part, dblp, task)
            else:
                reusing(task, "merged", part.encoded(), partial(_merge_slice, part, None))


def _merge_slice(part: Slice, dblp: DblpIndex | None, task: Task) -> None:
    def watch(_: Work, cause: object) -> None:
        if isinstance(cause, Correction):
            task.tally.matched.add(cause.unmatched)

    work_of = task.tools.merger.work_of
    works = (work_of(each, dblp, watch) for each in versions_by_work(part).values())
    admit(task, [work for work in works if _admissible(task, work)])


def admit(task: Task, works: list[Work]) -> None:
    """Keep some works, and take their rows while they are in memory."""
    task.emit(works)
    give_rows(task, works)
    memory.give_rows(task, works)


def _admissible(task: Task, work: Work) -> bool:
    """Whatever else breaks a shape is found later, and costs a second round."""
    if work.skipped:
        count, place = len(work.origins), str(work.origins[0])
        task.tally.count("records", "skipped", count)
        task.tally.remark("skipped", work.skipped, (work.key, "", place), count)
        leave_out(
            task, work.names, DROPPED if work.skipped == DROPPED else f"skipped: {work.skipped}"
        )
        return False
    if "dblp:title" in work.facts:
        return True
    # No link changes a title, so the shapes' word on it is final.
    made = describe(work, unlinked(work, task.setup.base), task.setup.base)
    findings = task.tools.checker.check(made.description, made.types)
    untitled = any(each.is_violation and each.path == _TITLE for each in findings)
    if untitled:
        reject_work(task, work, findings)
    return not untitled
