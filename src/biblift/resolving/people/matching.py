"""Block the signatures, cluster each block, join across blocks, and apply the user's answers.

Without `--match people` only the answers join, and everything else runs as it does with it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import lru_cache, partial
from pathlib import Path

from biblift.model.people import Signature
from biblift.model.rows import Row
from biblift.model.works import Work
from biblift.resolving.people import persons, signers, visits
from biblift.resolving.people.answers import Answers
from biblift.resolving.people.clustering import Block
from biblift.resolving.people.overruling import overruled
from biblift.resolving.people.persons import Attribution, Cluster
from biblift.resolving.people.scoring import Scorer
from biblift.resolving.people.signers import Circle, Signer
from biblift.resolving.people.strangers import detach_strangers
from biblift.resolving.people.visits import Absorbed, Proposal, Visit, Visited
from biblift.running.stages import Entries, Results, Stages
from biblift.running.task import Task
from biblift.tables.components import connected
from biblift.tables.key_filter import KeyFilter
from biblift.tables.lookup import Lookup
from biblift.tables.table import Partition, Table, by_key

_KIND = "people"


class _Anchored(Row):
    """A signature, under its anchor."""

    signer: Signer


class _Counted(Row):
    """How many works one slice has."""

    works: int


class _Answered(Row):
    """A cluster with a signature that a correction names."""

    cluster: Cluster


def list_signers(
    task: Task, works: list[Work], stated: Iterable[list[Signature]], answers: Answers
) -> None:
    matching = _KIND in task.setup.match
    loose: list[Signer] = []
    others: list[Row] = []
    for work, signatures in zip(works, stated, strict=True):
        listed = signers.signers_of(work, signatures)
        if answers:
            answers.mark(work, listed, task.tally.matched)
        for signer, creator in zip(listed, work.creators, strict=True):
            if signer.identity:
                others.append(_Anchored(signer.identity.anchor, signer))
            elif matching and signers.may_be_matched(creator, signer.stated):
                loose.append(signer)
            else:
                others += _finished(task, Cluster(signer.key, [signer], is_undecided=True))
    task.emit(loose)
    others.append(_Counted("", len(works)))
    task.emit(others)
    anchored = (each.signer for each in others if isinstance(each, _Anchored))
    task.emit(map(Visited, {key for each in (*loose, *anchored) for key in each.other_blocks}))


def attribute(run: Stages, listed: Results, answers: Answers) -> Table[Attribution]:
    """`listed` has the rows of `list_signers`."""
    gathered = run.defer(run.over("Gathering identified people", _gather, listed.table(_Anchored)))
    run.discard(listed.table(_Anchored))
    stages = [listed, gathered]
    if blocks := listed.table(Signer) + gathered.table(Signer):
        works = sum(each.works for each in listed.table(_Counted))
        stages += _match(run, blocks, listed.table(Visited) + gathered.table(Visited), works)
    named = sum((each.table(_Answered) for each in stages), Table(_Answered))
    step = partial(_overrule, answers=answers)
    stages.append(run.defer(run.over_all("Applying answers", step, named)))
    return sum((each.table(Attribution) for each in stages), Table(Attribution))


def _match(run: Stages, blocks: Table[Signer], wanted: Table[Visited], works: int) -> list[Results]:
    surveyed = run.over("Listing co-authors", _survey, blocks, wanted)
    circles, visited = surveyed.table(Circle), surveyed.table(Visited)
    file = run.look_up("Indexing co-authors", _index_circles, circles)
    hosts = run.key_filter("Listing other names", visited)
    step = partial(_cluster, circles=file, visited=hosts, works=works)
    found = run.defer(run.over("Matching people", step, blocks))
    run.discard(blocks, wanted, circles, visited)
    clusters, guests = found.table(Cluster), found.table(Visit)
    proposed = run.over("Matching other names", partial(_visit, circles=file), clusters, guests)
    joined = run.defer(run.over_all("Joining names", _grant, proposed.table(Proposal)))
    rest = run.defer(run.over("Finishing people", _finish, clusters, joined.table(Absorbed)))
    run.discard(clusters, guests, proposed.table(Proposal))
    return [found, joined, rest]


def _gather(task: Task, partition: Partition) -> None:
    """All signatures of an anchor go to one block, so that its hard limits are known there."""
    for part in partition.slices():
        rows: list[Row] = []
        for anchor, several in by_key(part.rows(_Anchored)).items():
            own = [row.signer for row in several]
            if _KIND not in task.setup.match:
                rows += _finished(task, Cluster(anchor, signers.in_order(own)))
                continue
            if len({each.name for each in own}) > 1:
                detach_strangers(own, task.setup.base)
                rows += _into_one_block([each for each in own if not each.doubt])
            rows += own
        task.emit(rows)


def _into_one_block(signers: list[Signer]) -> Iterator[Visited]:
    blocks = Counter([each.key for each in signers])
    block = min(blocks, key=lambda each: (-blocks[each], each))
    for signer in (each for each in signers if each.key != block):
        yield Visited(signer.key)
        signer.other_blocks += (signer.key,)
        signer.key = block


def _survey(task: Task, partition: Partition) -> None:
    """List the circles of co-authors, and of the blocks to be visited those that exist."""
    most = int(task.tools.weights[_KIND].limits["largest circle"])
    for part in partition.slices():
        blocks = by_key(part.rows(Signer))
        shared = (each for each in blocks.values() if len(each) > 1)
        task.emit(circle for block in shared for circle in signers.circles(block, most))
        task.emit(map(Visited, blocks.keys() & part.keys(Visited)))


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

        yield Scorer(task.tools.weights[_KIND], circle_of)


def _cluster(
    task: Task, partition: Partition, circles: Path | None, visited: Path | None, works: int
) -> None:
    """A cluster that neither visits nor is visited is a whole person, and is finished at once."""
    with _scorer(task, circles) as scorer, closing(KeyFilter(visited)) as hosts:
        for part in partition.slices():
            blocks, rows = by_key(part.rows(Signer)), list[Row]()
            hosting = set(hosts.passing(blocks))
            for key, block in blocks.items():
                is_alone = len(block) == 1
                found = (
                    [Cluster(key, block)] if is_alone else Block(block, scorer, works).clusters(key)
                )
                for cluster in found:
                    others = visits.blocks_to_visit(cluster)
                    others = others and hosts.passing(others)
                    if (others or key in hosting) and not cluster.is_undecided:
                        rows += (cluster, *[Visit(other, cluster) for other in others])
                    else:
                        rows += _finished(task, cluster)
            task.emit(rows)


def _visit(task: Task, partition: Partition, circles: Path | None) -> None:
    with _scorer(task, circles) as scorer:
        for part in partition.slices():
            guests = by_key(part.rows(Visit))
            for key, residents in by_key(part.among(Cluster, guests)).items():
                visitors = [each.cluster for each in guests[key]]
                task.emit(visits.proposals(visitors, residents, scorer))


def _grant(task: Task, proposals: Table[Proposal]) -> None:
    def rows() -> Iterator[Row]:
        for group in connected(proposals, Proposal, lambda each: each.ids, task.setup.folder):
            for cluster, parts in visits.granted(group):
                yield from _finished(task, cluster)
                yield from (Absorbed(each.key, each.id) for each in parts)

    task.emit(rows())


def _finish(task: Task, partition: Partition) -> None:
    for part in partition.slices():
        absorbed = {(row.key, row.id) for row in part.rows(Absorbed)}
        clusters = (each for each in part.rows(Cluster) if (each.key, each.id) not in absorbed)
        task.emit(row for cluster in clusters for row in _finished(task, cluster))


def _finished(task: Task, cluster: Cluster) -> list[Row]:
    is_answered = False
    for signer in cluster.signers:
        is_answered = is_answered or bool(signer.handles)
        if signer.doubt:
            cluster.decisions += (signer.doubt,)
    if is_answered:
        return [_Answered(cluster.key, cluster)]
    return [*persons.attributions(cluster, task.setup.base), *cluster.decisions]


def _overrule(task: Task, rows: Table[_Answered], answers: Answers) -> None:
    clusters = sorted((row.cluster for row in rows), key=lambda each: each.id)
    is_matched = _KIND in task.setup.match
    task.emit(overruled(clusters, answers, task.setup.base, is_matched=is_matched))
