"""`--match references`: which works of the graph the references without a DOI mean."""

from contextlib import closing
from functools import partial
from pathlib import Path

from biblift.model.rows import Explanation, Row, WorkKey
from biblift.model.works import Reference, Work
from biblift.pipeline.run import Run
from biblift.pipeline.stages.admitted import Admitted, Entries, look_up
from biblift.pipeline.tables import Partition, Slice, Table, by_key
from biblift.pipeline.task import Task
from biblift.resolving import references
from biblift.resolving.clusters import Lookup
from biblift.resolving.references import Bibliography, Candidate, Target, TargetBlock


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
    members = run.over("Blocking cited works", _block_targets, targets).table(TargetBlock)
    step = partial(
        _match,
        blocks=look_up(run, "Indexing blocks", _small_blocks, members),
        targets=look_up(run, "Indexing cited works", _by_work, targets),
    )
    matched = run.defer(run.over("Matching references", step, bibliographies))
    run.discard(bibliographies, targets, members)
    return matched.table(MatchedWorks)


def _block_targets(task: Task, partition: Partition) -> None:
    for part in partition.slices():
        task.emit(
            TargetBlock(block, target.key)
            for target in part.rows(Target)
            for block in references.blocks_of_target(target)
        )


def _small_blocks(task: Task, members: Table[TargetBlock]) -> Entries:
    largest = task.tools.weights["references"].limits["largest block"]
    for part in Partition([members]).slices():
        for block, rows in by_key(part.rows(TargetBlock)).items():
            if len(rows) <= largest:
                yield block, [row.work for row in rows]


def _by_work(task: Task, targets: Table[Target]) -> Entries:
    return ((target.key, target) for target in targets)


def _match(task: Task, partition: Partition, blocks: Path | None, targets: Path | None) -> None:
    weights = task.tools.weights["references"]
    with (
        closing(Lookup(blocks, list[WorkKey])) as by_block,
        closing(Lookup(targets, Target)) as by_work,
    ):
        for part in partition.slices():
            asked = [
                (row.key, reference, references.blocks_of_reference(reference))
                for row in part.rows(Bibliography)
                for reference in row.references
            ]
            members = by_block.among([block for _, _, own in asked for block in own])
            known = by_work.among({key for keys in members.values() for key in keys})
            matched: dict[WorkKey, list[str]] = {}
            for citing, reference, own in asked:
                keys = {key for block in own & members.keys() for key in members[block]} - {citing}
                if not keys:
                    continue
                ranking = references.ranked(reference, [known[key] for key in keys], weights)
                if best := references.chosen(ranking, weights):
                    matched.setdefault(citing, []).append(best.target.term)
                _account_for(task, citing, reference, ranking, best)
            task.emit(MatchedWorks(key, tuple(terms)) for key, terms in matched.items())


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
    elif ranking and ranking[0].score >= weights.same:
        works = " and ".join(each.target.key for each in ranking[:2])
        cause = "a reference fits two works equally well, so it leads to neither"
        task.tally.remark("note", cause, (citing, works, ""))
    for each in ranking if task.setup.explaining else ():
        if each.score >= weights.doubt:
            evidence = ", ".join(
                f"{name} {part:+}" for name, part in weights.evidence(each.features)
            )
            text = (
                f'the reference "{references.written_out(reference)}" of {citing}\n'
                f"  {'is' if each is best else 'is not taken for'} {each.target.key}: "
                f"score {each.score:.2f}, of {weights.same:g} needed ({evidence})"
            )
            task.emit([Explanation(citing, text), Explanation(each.target.key, text)])


def matched_works(decisions: Slice) -> dict[str, tuple[str, ...]]:
    """By the key of a work: the terms of the works that its references without a DOI lead to."""
    return {row.key: row.terms for row in decisions.rows(MatchedWorks)}
