"""Which records are of one work, beyond those that have one key."""

from collections.abc import Iterator

from biblift.merging.works import joined, merge, preferred
from biblift.model.rows import Explanation, Row, WorkKey
from biblift.model.works import Version, Work
from biblift.pipeline.run import Run
from biblift.pipeline.tables import Partition, Table, by_key
from biblift.pipeline.tally import Doubt, Side
from biblift.pipeline.task import Task
from biblift.resolving.clusters import connected
from biblift.resolving.scores import Weights
from biblift.resolving.works.clustering import Clusters, Decision, Fate, Ground, Pair, explained
from biblift.resolving.works.comparing import Blocked, blocks, candidates, has_doi
from biblift.resolving.works.stated import (
    Identified,
    Verdicts,
    identified,
    identifiers_of,
    stated_pairs,
)


class Move(Row):
    """The work of this key joins another."""

    into: WorkKey


def same_works(run: Run, versions: Table[Version]) -> Table[Version]:
    """The versions, with those of joined works under one key."""
    verdicts = run.tools.corrections.verdicts("works")
    if not (verdicts or run.setup.explaining or run.tally.number("versions", "without a DOI")):
        return versions
    if any(not has_doi(named.text) for each in verdicts if not each.same for named in each.members):
        split = run.over("Splitting works", _split, versions)
        run.discard(versions)
        versions = split.table(Version)
    sketched = run.book(run.over("Sketching works", _sketch, versions))
    rows = sketched.table(Identified), sketched.table(Blocked)
    pairs = run.book(run.over("Comparing works", _compare, *rows)).table(Pair)
    decided = run.book(run.over_each("Joining works", _cluster, [pairs] if pairs else []))
    run.discard(*rows, pairs)
    if not (moves := decided.table(Move)):
        return versions
    moved = run.over("Moving records", _move, versions, moves)
    run.discard(versions, moves)
    return moved.table(Version)


def _split(task: Task, partition: Partition) -> None:
    verdicts = Verdicts(task.tools.corrections, task.tally.matched)
    for part in partition.slices():
        rows = part.rows(Version)
        for versions in by_key(rows).values():
            for stray in list(verdicts.strays(versions)):
                stray.key = stray.record
                stray.facts.pop("lift:doi", None)
        task.emit(rows)


def _sketch(task: Task, partition: Partition) -> None:
    verdicts = Verdicts(task.tools.corrections, task.tally.matched)
    matching = "works" in task.setup.match
    for part in partition.slices():
        rows: list[Row] = []
        for versions in by_key(part.rows(Version)).values():
            work = _alone(task, versions)
            # Dropping a second copy must not drop the work that it would have joined.
            if work.skipped:
                continue
            if matching or task.tools.corrections.by_kind or identifiers_of(work):
                sketch, stated = identified(work, verdicts, task.tools.policy)
                rows += stated
                rows += blocks(sketch) if matching else ()
        task.emit(rows)


def _alone(task: Task, versions: list[Version]) -> Work:
    """The work as its own records and the corrections have it."""
    policy, corrections = task.tools.policy, task.tools.corrections
    work = merge(preferred(versions, policy), policy)
    if corrections.by_work:
        list(corrections.apply(work))
    return work


def _compare(task: Task, partition: Partition) -> None:
    for part in partition.slices():
        rows: list[Row] = []
        for named in by_key(part.rows(Identified)).values():
            rows += stated_pairs(named, two_dois=task.setup.explaining) if len(named) > 1 else ()
        for block in by_key(part.rows(Blocked)).values():
            rows += _scored(task, block) if len(block) > 1 else ()
        task.emit(rows)


def _scored(task: Task, block: list[Blocked]) -> Iterator[Row]:
    weights, explaining = task.tools.weights["works"], task.setup.explaining
    for one, other, features in candidates(block, weights, two_dois=explaining):
        task.tally.count("comparisons", "works")
        score = weights.score(features)
        if score < weights.doubt and not explaining:
            continue
        evidence = weights.evidence(features)
        pair = Pair(one.sketch.key, one.sketch, other.sketch, Ground.SCORE, "", score, evidence)
        if score >= weights.doubt:
            yield pair
        elif one.title == other.title:
            yield from _explanations(Decision(pair, Fate.APART, f"a join takes {weights.same:g}"))


def _cluster(task: Task, pairs: Table[Pair]) -> None:
    components = connected(pairs, Pair, _ends, task.setup.folder)
    task.emit(row for component in components for row in _clustered(task, component))


def _clustered(task: Task, component: list[Pair]) -> Iterator[Row]:
    clusters = Clusters(component, task.tools.weights.get("works", Weights()))
    yield from (Move(*move) for move in clusters.moves())
    for decision in clusters.decisions:
        _account(task, decision)
        if task.setup.explaining:
            yield from _explanations(decision)


def _ends(pair: Pair) -> tuple[WorkKey, WorkKey]:
    return pair.one.key, pair.other.key


def _account(task: Task, decision: Decision) -> None:
    pair = decision.pair
    if decision.fate is Fate.JOINED:
        task.tally.count("joins", f"works by {pair.cause}")
    elif pair.ground != Ground.SCORE:
        cause = f"works stay apart despite their {pair.cause}"
        task.tally.remark("note", cause, (pair.one.key, explained(decision), ""))
    elif decision.fate is Fate.DOUBTFUL:
        left, right = (Side(each.key, each.lines()) for each in (pair.one, pair.other))
        task.tally.doubt(Doubt("works", left, right, round(pair.score, 2), pair.evidence))


def _explanations(decision: Decision) -> list[Explanation]:
    return [Explanation(key, explained(decision)) for key in _ends(decision.pair)]


def _move(task: Task, partition: Partition) -> None:
    for part in partition.slices():
        moves = {move.key: move.into for move in part.rows(Move)}
        versions = part.rows(Version)
        task.emit(joined(v, moves[v.key]) if v.key in moves else v for v in versions)
