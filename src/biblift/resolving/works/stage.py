"""Which records are of one work, beyond those that have one key. This comes before the merge."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

from biblift.matching.edges import Fate, Ground, decided
from biblift.merging.works import joined, merge, preferred
from biblift.model.rows import Row, WorkKey
from biblift.model.works import Version, Work
from biblift.resolving.works import stated
from biblift.resolving.works.clustering import Pair, decide
from biblift.resolving.works.comparing import Blocked, block_keys, blocks, candidates, has_doi
from biblift.resolving.works.sketches import Sketch, plain_title
from biblift.resolving.works.stated import Identified
from biblift.running.stages import Stages
from biblift.running.task import Task
from biblift.tables.components import connected
from biblift.tables.key_filter import KeyFilter
from biblift.tables.table import Partition, Slice, Table, by_key


class Move(Row):
    """The work of this key joins another."""

    into: WorkKey


class Registered(Row):
    """A work with a DOI. It enters only the blocks in which there is one without."""

    sketch: Sketch


class Records(NamedTuple):
    """A record that joins another work is copied to that key, and the others stay in place."""

    versions: Table[Version]
    moves: Table[Move]


def versions_by_work(part: Slice) -> dict[WorkKey, list[Version]]:
    """From a slice of `Records`."""
    works = by_key(part.rows(Version))
    for key in part.keys(Move):
        del works[key]
    return works


def same_works(run: Stages, versions: Table[Version]) -> Records:
    verdicts = run.tools.corrections.verdicts("works")
    # A skipped record joins nothing, unless a correction brings it back.
    tables = ["versions", "skipped versions"] if run.tools.corrections.by_work else ["versions"]
    if not (verdicts or any(run.tally.number(each, "without a DOI") for each in tables)):
        return Records(versions, Table(Move))
    if any(not has_doi(named.text) for each in verdicts if not each.same for named in each.members):
        split = run.over("Splitting works", _split, versions)
        run.discard(versions)
        versions = split.table(Version)
    sketched = run.book(run.over("Sketching works", _sketch, versions))
    blocked, registered = sketched.table(Blocked), sketched.table(Registered)
    if registered and (wanted := run.key_filter("Listing works without a DOI", blocked)):
        step = partial(_block_registered, wanted=wanted)
        blocked += run.over("Blocking works with a DOI", step, registered).table(Blocked)
    rows = sketched.table(Identified), blocked
    pairs = run.book(run.over("Comparing works", _compare, *rows)).table(Pair)
    pairs += sketched.table(Pair)
    moves = run.book(run.over_all("Joining works", _cluster, pairs)).table(Move)
    run.discard(*rows, registered, pairs)
    if moves:
        versions += run.over("Moving records", _move, versions, moves).table(Version)
    return Records(versions, moves)


def _split(task: Task, partition: Partition) -> None:
    verdicts = task.tools.verdicts("works")
    for part in partition.slices():
        rows = part.rows(Version)
        for versions in by_key(rows).values():
            for stray in list(stated.strays(versions, verdicts)):
                stray.key = stray.record
                stray.facts.pop("lift:doi", None)
        task.emit(rows)


def _sketch(task: Task, partition: Partition) -> None:
    verdicts = task.tools.verdicts("works")
    matching = "works" in task.setup.match
    for part in partition.slices():
        rows: list[Row] = []
        for versions in by_key(part.rows(Version)).values():
            work = _alone(task, versions)
            # Dropping a second copy must not drop the work that it would have joined.
            if work.skipped:
                continue
            named = verdicts.naming(work.names, task.tally.matched)
            if matching or named or stated.identifiers_of(work):
                sketch = stated.full_sketch(work, named, verdicts, task.tools.policy)
                rows += stated.stated_rows(sketch)
                if matching:
                    rows += [Registered(work.key, sketch)] if has_doi(work.key) else blocks(sketch)
        task.emit(rows)


def _block_registered(task: Task, partition: Partition, wanted: Path) -> None:
    def blocked(sketch: Sketch) -> Iterator[Blocked]:
        title = plain_title(sketch.title)
        return (Blocked(key, sketch, title) for key in keys.passing(block_keys(sketch, title)))

    with closing(KeyFilter(wanted)) as keys:
        for part in partition.slices():
            task.emit(each for row in part.rows(Registered) for each in blocked(row.sketch))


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
            rows += stated.stated_pairs(named) if len(named) > 1 else ()
        for block in by_key(part.rows(Blocked)).values():
            rows += _scored(task, block) if len(block) > 1 else ()
        task.emit(rows)


def _scored(task: Task, block: list[Blocked]) -> Iterator[Row]:
    weights = task.tools.weights["works"]
    for one, other, features in candidates(block, weights):
        task.tally.count("comparisons", "works")
        score = weights.score(features)
        # Two works of one title raise the question why they are apart.
        if score >= weights.doubt or one.title == other.title:
            both, evidence = (one.sketch, other.sketch), weights.evidence(features)
            pair = Pair(one.sketch.key, *both, Ground.SIMILARITY, "similarity", score, evidence)
            is_open = score >= weights.doubt
            yield pair if is_open else decided("works", pair.edge(), Fate.APART, weights.shortfall)


def _cluster(task: Task, pairs: Table[Pair]) -> None:
    def rows() -> Iterator[Row]:
        for component in connected(pairs, Pair, Pair.connections, task.setup.folder):
            decisions, moves = decide(component, task.tools.weights["works"])
            yield from decisions
            yield from (Move(*move) for move in moves.items())

    task.emit(rows())


def _move(task: Task, partition: Partition) -> None:
    for part in partition.slices():
        if moves := {move.key: move.into for move in part.rows(Move)}:
            task.emit(joined(each, moves[each.key]) for each in part.among(Version, moves))
