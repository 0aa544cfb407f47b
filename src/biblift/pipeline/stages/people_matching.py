"""Under --match people: block the signatures, cluster each block, join across blocks, and name."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache, partial
from pathlib import Path

from biblift.model.rows import Explanation, RememberedSigner, Row
from biblift.model.works import Work
from biblift.pipeline.run import Run
from biblift.pipeline.stages.admitted import Admitted, Entries, key_filter, look_up
from biblift.pipeline.stages.people_stated import Decisions, Stated
from biblift.pipeline.tables import Partition, Table, by_key
from biblift.pipeline.tally import Doubt, Side
from biblift.pipeline.task import Task
from biblift.resolving.clusters import Lookup, connected
from biblift.resolving.key_filter import KeyFilter
from biblift.resolving.people import persons, review, signers
from biblift.resolving.people.anchors import anchored_signers
from biblift.resolving.people.clustering import Block, cluster_block
from biblift.resolving.people.names import likeness
from biblift.resolving.people.persons import (
    Absorbed,
    Claim,
    Cluster,
    Decision,
    Proposal,
    Proposed,
    Visit,
    Visited,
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
    wanted = listed.table(Visited) + anchored.table(Visited)
    surveyed = run.over("Listing co-authors", _survey, blocks, wanted)
    circles, visited = surveyed.table(Circle), surveyed.table(Visited)
    file = look_up(run, "Indexing co-authors", _index_circles, circles)
    step = partial(_cluster, circles=file, visited=key_filter(run, "Listing other names", visited))
    found = run.defer(run.over("Matching people", step, blocks))
    run.discard(listed.table(_Anchored), blocks, wanted, circles, visited)

    clusters, visits = found.table(Cluster), found.table(Visit)
    proposed = run.over("Matching other names", partial(_visit, circles=file), clusters, visits)
    proposals = proposed.table(Proposed)
    joined = run.defer(run.over_each("Joining names", _grant, [proposals] if proposals else []))
    clusters += joined.table(Cluster)
    named = run.over("Naming people", _name, clusters, joined.table(Absorbed))
    claims = found.table(Claim) + named.table(Claim)
    kept = run.over("Keeping people's IRIs", _award, claims)
    run.discard(clusters, visits, proposals, claims)
    return found.table(Decision) + named.table(Decision) + kept.table(Decision)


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
            rows = [
                signer
                for work, signatures in zip(works, stated.signatures(works, part), strict=True)
                for signer in anchored_signers(work, signatures, earlier, declared)
            ]
            task.emit([row for row in rows if not row.identity])
            task.emit([_Anchored(row.identity.anchor, row) for row in rows if row.identity])
            task.emit(map(Visited, {block for row in rows for block in row.other_blocks}))
        task.tally.matched |= declared.matched


def _gather(task: Task, partition: Partition) -> None:
    """All signatures of an anchor go to one block, so that its hard limits are known there."""
    for part in partition.slices():
        rows, left = part.rows(_Anchored), set()
        for several in by_key(rows).values():
            if len(several) > 1:
                blocks = Counter([row.signer.key for row in several])
                block = min(blocks, key=lambda each: (-blocks[each], each))
                for signer in (row.signer for row in several if row.signer.key != block):
                    left.add(signer.key)
                    signer.other_blocks += (signer.key,)
                    signer.key = block
        task.emit([row.signer for row in rows])
        task.emit(map(Visited, left))


def _survey(task: Task, partition: Partition) -> None:
    """List the circles of co-authors, and of the blocks to be visited those that exist."""
    most = int(task.tools.weights["people"].limits["largest circle"])
    for part in partition.slices():
        blocks = by_key(part.rows(Signer))
        shared = (each for each in blocks.values() if len(each) > 1)
        task.emit(circle for block in shared for circle in signers.circles(block, most))
        task.emit(map(Visited, {row.key for row in part.rows(Visited) if row.key in blocks}))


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


def _cluster(task: Task, partition: Partition, circles: Path | None, visited: Path | None) -> None:
    """A cluster that neither visits nor is visited is a whole person, and is named at once."""
    with _scorer(task, circles) as scorer, closing(KeyFilter(visited)) as hosts:
        for part in partition.slices():
            blocks, rows = by_key(part.rows(Signer)), list[Row]()
            hosting = set(hosts.passing(blocks))
            for key, block in blocks.items():
                for cluster in _clusters(task, key, block, scorer):
                    others = persons.blocks_to_visit(cluster)
                    if (others and (others := hosts.passing(others))) or key in hosting:
                        rows += (cluster, *[Visit(other, cluster) for other in others])
                    else:
                        rows += _named(task, cluster)
            task.emit(rows)


def _clusters(task: Task, key: str, rows: list[Signer], scorer: Scorer) -> list[Cluster]:
    if len(rows) == 1:
        return [Cluster(key, rows)]
    block = cluster_block(rows, scorer, partial(_joining, task))
    if doubts := list(block.doubts()):
        _report(task, block, doubts, scorer)
    if task.setup.explaining:
        _explain_apart(task, block, scorer)
    return persons.clusters_of(key, block, doubts, scorer.weights)


def _joining(
    task: Task, larger: Profile, smaller: Profile, found: Comparison, grounds: tuple[str, ...]
) -> None:
    task.tally.count("joins", f"people by {review.cause(grounds)}")
    if task.setup.explaining:
        _explain(task, "is", smaller.signers, larger.signers, found)
        if len(larger.signers) == len(smaller.signers):
            _explain(task, "is", larger.signers, smaller.signers, found)


def _report(
    task: Task, block: Block, doubts: list[tuple[int, int, Comparison]], scorer: Scorer
) -> None:
    """Each cluster is put to the user once, beside the larger one that it most resembles."""
    asked: set[int] = set()
    sides: dict[int, Side] = {}
    for one, other, found in sorted(doubts, key=lambda doubt: -doubt[2].score):
        large, small = block.larger_first(one, other)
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
    for part in partition.slices():
        absorbed = {(row.key, row.id) for row in part.rows(Absorbed)}
        clusters = (each for each in part.rows(Cluster) if (each.key, each.id) not in absorbed)
        task.emit(row for cluster in clusters for row in _named(task, cluster))


def _named(task: Task, cluster: Cluster) -> Sequence[Row]:
    base = task.setup.base
    if anchor := persons.anchor_of(cluster, base):
        return persons.decisions(cluster, anchor)
    if task.setup.identities:
        return [persons.claim(cluster, base)]
    return persons.decisions(cluster, persons.fresh_term(cluster, base))


def _award(task: Task, partition: Partition) -> None:
    for part in partition.slices():
        task.emit(
            decision
            for claims in by_key(part.rows(Claim)).values()
            for cluster, term in persons.awarded(claims, task.setup.base)
            for decision in persons.decisions(cluster, term)
        )
