"""Merge: the versions of each key become a work, which is admitted, skipped or rejected."""

from collections.abc import Iterator
from contextlib import closing, nullcontext
from functools import partial
from pathlib import Path

from biblift.describing.publication import describe
from biblift.merging.corrections import Correction
from biblift.merging.dblp.harvest import harvest
from biblift.merging.dblp.index import DblpIndex
from biblift.model.works import Version, Work
from biblift.pipeline.rejects import reject_work
from biblift.pipeline.run import Run
from biblift.pipeline.stages.admitted import Admitted
from biblift.pipeline.stages.resolve import Linker, Resolved, admit
from biblift.pipeline.tables import Partition, Table, by_key, slice_with
from biblift.pipeline.task import Task
from biblift.pipeline.workfolder import draft_of
from biblift.rdf.terms import term_of

_TITLE = term_of("dblp:title")


def harvest_dblp(run: Run, versions: Table[Version]) -> Path | None:
    """An index of what dblp says of the works, under --link-dblp."""
    if not (run.setup.link_dblp and versions):
        return None
    asked = run.book(run.over_each("Asking dblp", _harvest, [versions]))
    return next(iter(asked.files("dblp")), None)


def _harvest(task: Task, versions: Table[Version]) -> None:
    def dois() -> Iterator[str]:
        return (each.key for each in versions if "lift:doi" in each.facts)

    if next(dois(), None):
        with draft_of(task.path("dblp")) as draft:
            place, refresh = task.setup.link_dblp or "", task.setup.refresh_dblp
            outage = harvest(place, dois(), draft, refresh=refresh)
        if outage:
            cause = "dblp could not be asked again, so its earlier answers were used"
            task.tally.remark("warning", cause, ("", outage, ""))


def merge(run: Run, versions: Table[Version], dblp: Path | None) -> Admitted:
    merged = run.book(run.over("Merging", partial(_merge, dblp_file=dblp), versions))
    run.discard(versions)
    return Admitted(merged.table(Work), merged)


def _merge(task: Task, partition: Partition, dblp_file: Path | None) -> None:
    def watch(_: Work, cause: object) -> None:
        if isinstance(cause, Correction):
            task.tally.matched.add(cause.unmatched)

    work_of = task.tools.merger.work_of
    with closing(DblpIndex(dblp_file)) if dblp_file else nullcontext() as dblp:
        # Its own task, so that what it counts of a work that is not admitted is lost.
        alone = Linker(Resolved(), Task(task.setup, "unlinked"))
        for part in partition.slices():
            works = (work_of(each, dblp, watch) for each in by_key(part.rows(Version)).values())
            admit(task, [work for work in works if _admissible(task, work, alone)])


def _admissible(task: Task, work: Work, alone: Linker) -> bool:
    """Whatever else breaks a shape is found later, and costs a second round."""
    if work.skipped:
        count, place = len(work.origins), str(work.origins[0])
        task.tally.count("records", "skipped", count)
        task.tally.remark("skipped", work.skipped, (work.key, "", place), count)
        return False
    if "dblp:title" in work.facts:
        return True
    # No link changes a title, so the shapes' word on it is final.
    made = describe(work, alone.links([work], slice_with(work.key))[0], task.setup.base)
    findings = task.tools.checker.check(made.description, made.types)
    untitled = any(each.is_violation and each.path == _TITLE for each in findings)
    if untitled:
        reject_work(task, work, findings)
    return not untitled
