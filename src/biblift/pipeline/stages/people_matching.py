"""Under --match people: block the signatures, cluster each block, join across blocks, and name."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import lru_cache, partial
from pathlib import Path

from biblift.model.rows import Explanation, RememberedSigner, Row
from biblift.model.works import Work
from biblift.pipeline.run import Run
from biblift.pipeline.stages.admitted import Admitted, Entries, look_up
from biblift.pipeline.stages.people_stated import Decisions, Stated
from biblift.pipeline.tables import Partition, Table, by_key
from biblift.pipeline.tally import Doubt, Side
from biblift.pipeline.task import Task
from biblift.resolving.clusters import Lookup, connected
from biblift.resolving.people import persons, review, signers
from biblift.resolving.people.anchors import signers_of
from biblift.resolving.people.clustering import Block, grounds
from biblift.resolving.people.names import likeness
from biblift.resolving.people.persons import (
    Absorbed,
    Claim,
    Cluster,
    Decision,
    Proposal,
    Proposed,
    Visit,
)
from biblift.resolving.people.profiles import Profile
from biblift.resolving.people.scoring import Comparison, Scorer, forbidden
from biblift.resolving.people.signers import Circle, Signer
from biblift.resolving.people.terms import is_inferred


class _Anchored(Row):
    """A signature, under its anchor."""

    signer: Signer


def match_people(run: Run, admitted: Admitted, decided: Decisions) -> Table[Decision]:
    step = partial(_list_signers, decided=decided)
    listed = run.over(
        "Listing signatures", step, admitted.works, admitted.remembered, *decided.tables
    )
    run.defer(listed)
    anchored = run.over("Gathering identified people", _gather, listed.table(_Anchored))
    blocks = listed.table(Signer) + anchored.table(Signer)
    circles = run.over("Listing co-authors", _list_circles, blocks).table(Circle)
    file = look_up(run, "Indexing co-authors", _index_circles, circles)
    found = run.defer(run.over("Matching people", partial(_cluster, circles=file), blocks))
    run.discard(listed.table(_Anchored), blocks, circles)

    clusters, visits = found.table(Cluster), found.table(Visit)
    proposed = run.over("Matching other names", partial(_visit, circles=file), clusters, visits)
    proposals = proposed.table(Proposed)
    joined = run.defer(run.over_each("Joining names", _grant, [proposals] if proposals else []))
    clusters += joined.table(Cluster)
    named = run.over("Naming people", _name, clusters, joined.table(Absorbed))
    kept = run.over("Keeping people's IRIs", _award, named.table(Claim))
    run.discard(clusters, visits, proposals, named.table(Claim))
    return named.table(Decision) + kept.table(Decision)


def _list_signers(task: Task, partition: Partition, decided: Decisions) -> None:
    base = task.setup.base
    with closing(Stated(decided, task)) as stated:
        declared = stated.declared
        for part in partition.slices():
            earlier = {
                (row.key, row.ordinal): row.term
                for row in sorted(part.rows(RememberedSigner), key=lambda row: row.term)
                if is_inferred(base, row.term) or row.term in declared.pinned
            }
            works = part.rows(Work)
            task.emit(
                _Anchored(signer.identity.anchor, signer) if signer.identity else signer
                for work, signatures in zip(works, stated.signatures(works, part), strict=True)
                for signer in signers_of(work, signatures, earlier, declared)
            )
        task.tally.matched |= declared.matched


def _gather(task: Task, partition: Partition) -> None:
    """All signatures of an anchor go to one block, so that its hard limits are known there."""
    for part in partition.slices():
        rows = part.rows(_Anchored)
        for several in by_key(rows).values():
            if len(several) > 1:
                blocks = Counter([row.signer.key for row in several])
                block = min(blocks, key=lambda each: (-blocks[each], each))
                for row in several:
                    row.signer.key = block
        task.emit([row.signer for row in rows])


def _list_circles(task: Task, partition: Partition) -> None:
    most = int(task.tools.weights["people"].limits["largest circle"])
    for part in partition.slices():
        blocks = (each for each in by_key(part.rows(Signer)).values() if len(each) > 1)
        task.emit(circle for block in blocks for circle in signers.circles(block, most))


def _index_circles(task: Task, circles: Table[Circle]) -> Entries:
    """A token may come from two blocks, and the first value stays: so they come in order."""
    for part in Partition([circles]).slices():
        yield from sorted((each.key, each.coauthors) for each in part.rows(Circle))


@contextmanager
def _scorer(task: Task, circles: Path | None) -> Iterator[Scorer]:
    with closing(Lookup(circles, list[int])) as lookup:

        @lru_cache(maxsize=1 << 14)
        def circle_of(token: int) -> list[int]:
            return lookup.get(str(token)) or []

        yield Scorer(task.tools.weights["people"], circle_of)


def _cluster(task: Task, partition: Partition, circles: Path | None) -> None:
    with _scorer(task, circles) as scorer:

        def joining(larger: Profile, smaller: Profile, found: Comparison) -> None:
            task.tally.count("joins", f"people by {review.cause(grounds(found, scorer))}")
            if task.setup.explaining:
                _explain(task, "is", smaller.signers, larger.signers, found)
                if len(larger.signers) == len(smaller.signers):
                    _explain(task, "is", larger.signers, smaller.signers, found)

        for part in partition.slices():
            clusters: list[Cluster] = []
            for key, rows in by_key(part.rows(Signer)).items():
                if len(rows) == 1:
                    clusters.append(Cluster(key, rows))
                    continue
                block = Block(rows, scorer, joining)
                block.cluster()
                doubts = list(block.doubts())
                _report(task, block, doubts, scorer)
                clusters += persons.clusters_of(key, block, doubts, scorer.weights)
            task.emit(clusters)
            task.emit([visit for cluster in clusters for visit in persons.visits(cluster)])


def _report(
    task: Task, block: Block, doubts: list[tuple[int, int, Comparison]], scorer: Scorer
) -> None:
    """Each cluster is put to the user once, beside the larger one that it most resembles."""
    asked: set[int] = set()
    sides: dict[int, Side] = {}
    for *pair, found in sorted(doubts, key=lambda doubt: -doubt[2].score):
        large, small = sorted(pair, key=lambda number: -len(block.profiles[number].signers))
        larger, smaller = block.profiles[large].signers, block.profiles[small].signers
        if small not in asked:
            asked.add(small)
            for number, rows in ((large, larger), (small, smaller)):
                if number not in sides:
                    sides[number] = Side(review.named(rows), review.shown(rows))
            evidence = scorer.weights.evidence(found.features)
            # The papers of the smaller one would move. Among equals, a larger person comes first.
            papers = len(smaller) + len(larger) / (len(larger) + 100)
            task.tally.doubt(
                Doubt(
                    "people",
                    sides[large],
                    sides[small],
                    round(found.score, 2),
                    evidence,
                    round(papers, 3),
                )
            )
    if task.setup.explaining:
        _explain_apart(task, block, scorer)


def _explain_apart(task: Task, block: Block, scorer: Scorer) -> None:
    """Why each cluster is none of the largest others whose name it could have."""
    profiles = sorted(block.profiles.values(), key=lambda each: -len(each.signers))
    for one in profiles:
        alike = [p for p in profiles[:20] if p is not one and likeness(one.names[0], p.names[0])]
        for other in alike[:3]:
            if found := scorer.compare(one, other, block.bearers):
                _explain(task, "is kept apart from", one.signers, other.signers, found)
            else:
                limit = review.limit(forbidden(one, other))
                text = f"is kept apart from {review.mentioned(other.signers)}: {limit}"
                task.emit(Explanation(each.work, f"{each.name} {text}") for each in one.signers)


def _explain(
    task: Task, verb: str, ours: list[Signer], theirs: list[Signer], found: Comparison
) -> None:
    evidence = task.tools.weights["people"].evidence(found.features)
    text = f"{verb} {review.mentioned(theirs)}, {review.weighed(found.score, evidence)}"
    task.emit(Explanation(each.work, f"{each.name} {text}") for each in ours)


def _visit(task: Task, partition: Partition, circles: Path | None) -> None:
    with _scorer(task, circles) as scorer:
        for part in partition.slices():
            visits, residents = by_key(part.rows(Visit)), by_key(part.rows(Cluster))
            for key in visits.keys() & residents.keys():
                visitors = [each.cluster for each in visits[key]]
                task.emit(persons.proposals(visitors, residents[key], scorer))


def _grant(task: Task, rows: Table[Proposed]) -> None:
    proposals = (row.proposal for row in rows)
    for group in connected(proposals, Proposal, lambda each: each.ids, task.setup.folder):
        made, joins = persons.granted(group)
        task.emit(made)
        for proposal, ours, theirs in joins:
            task.tally.count("joins", f"people by {review.cause(proposal.grounds)}")
            if task.setup.explaining:
                weighed = review.weighed(proposal.score, proposal.evidence)
                text = f"is {review.mentioned(theirs)}, {weighed}"
                task.emit(Explanation(each.work, f"{each.name} {text}") for each in ours)


def _name(task: Task, partition: Partition) -> None:
    base = task.setup.base
    for part in partition.slices():
        absorbed, rows = {(row.key, row.id) for row in part.rows(Absorbed)}, list[Row]()
        for cluster in part.rows(Cluster):
            if absorbed and (cluster.key, cluster.id) in absorbed:
                continue
            if anchor := persons.anchor_of(cluster, base):
                rows += persons.decisions(cluster, anchor)
            elif task.setup.identities:
                rows.append(persons.claim(cluster, base))
            else:
                rows += persons.decisions(cluster, persons.fresh_term(cluster, base))
        task.emit(rows)


def _award(task: Task, partition: Partition) -> None:
    for part in partition.slices():
        task.emit(
            decision
            for claims in by_key(part.rows(Claim)).values()
            for cluster, term in persons.awarded(claims, task.setup.base)
            for decision in persons.decisions(cluster, term)
        )
