"""`--match references`: which works of the graph the references without a DOI mean."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from biblift.model.rows import Explanation, Row, WorkKey
from biblift.model.works import Reference, Work
from biblift.pipeline.run import Run
from biblift.pipeline.stages.admitted import Admitted
from biblift.pipeline.tables import Partition, Slice, Table
from biblift.pipeline.task import Task
from biblift.pipeline.workfolder import draft_of
from biblift.resolving import references
from biblift.resolving.reference_index import Index, write_index
from biblift.resolving.references import Bibliography, Candidate, Target


class MatchedWorks(Row):
    """The works that the references without a DOI lead to, in the order of the references."""

    terms: tuple[str, ...]


def give_rows(task: Task, works: list[Work]) -> None:
    if "references" in task.setup.match:
        task.emit(Bibliography(work.key, work.references) for work in works if work.references)
        task.emit(references.target_of(work, task.setup.base) for work in works)


def match_references(run: Run, admitted: Admitted) -> Table[MatchedWorks]:
    """References far outnumber works, so they stay where they are and look the works up."""
    bibliographies, targets = admitted.rows.table(Bibliography), admitted.rows.table(Target)
    if not bibliographies:
        return Table(MatchedWorks)
    indexed = run.over_each("Indexing cited works", _index, [targets])
    step = partial(_match, files=(indexed.files("index")[0], indexed.files("filter")[0]))
    matched = run.defer(run.over("Matching references", step, bibliographies))
    run.discard(bibliographies, targets)
    return matched.table(MatchedWorks)


def _index(task: Task, targets: Table[Target]) -> None:
    largest = task.tools.weights["references"].limits["largest block"]
    parts = Partition([targets]).slices()
    groups = (group for part in parts for group in references.lookalikes(part.rows(Target)))
    with draft_of(task.path("index")) as index, draft_of(task.path("filter")) as filter_:
        write_index(index, filter_, groups, largest)


def _match(task: Task, partition: Partition, files: tuple[Path, Path]) -> None:
    with closing(Index(*files)) as index:
        for part in partition.slices():
            task.emit(
                MatchedWorks(row.key, terms)
                for row in part.rows(Bibliography)
                if (terms := tuple(_cited_terms(task, row, index)))
            )


def _cited_terms(task: Task, row: Bibliography, index: Index) -> Iterator[str]:
    weights = task.tools.weights["references"]
    for reference in row.references:
        entries = index.entries(references.blocks_of_reference(reference))
        if entries and (ranking := references.ranked(reference, row.key, entries, weights)):
            if best := references.chosen(ranking, weights):
                yield best.target.term
            _account_for(task, row.key, reference, ranking, best)


def _account_for(
    task: Task,
    citing: WorkKey,
    reference: Reference,
    ranking: list[Candidate],
    best: Candidate | None,
) -> None:
    weights = task.tools.weights["references"]
    if best:
        cause = "author, volume and page" if "no title" in best.features else "title"
        task.tally.count("joins", f"references by {cause}")
    elif ranking[0].score >= weights.same:
        works = " and ".join(each.target.work for each in ranking[:2])
        cause = "a reference fits two works equally well, so it leads to neither"
        task.tally.remark("note", cause, (citing, works, ""))
    for each in ranking if task.setup.explaining else ():
        if each.score >= weights.doubt:
            evidence = ", ".join(
                f"{name} {part:+}" for name, part in weights.evidence(each.features)
            )
            text = (
                f'the reference "{references.written_out(reference)}" of {citing}\n'
                f"  {'is' if each is best else 'is not taken for'} {each.target.work}: "
                f"score {each.score:.2f}, of {weights.same:g} needed ({evidence})"
            )
            task.emit([Explanation(citing, text), Explanation(each.target.work, text)])


def matched_works(decisions: Slice) -> dict[str, tuple[str, ...]]:
    """By the key of a work: the terms of the works that its references without a DOI lead to."""
    return {row.key: row.terms for row in decisions.rows(MatchedWorks)}
