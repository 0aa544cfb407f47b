"""Which works are preprints or versions of others."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import product, starmap
from pathlib import Path
from typing import Any

from biblift.iris import work_term
from biblift.model.rows import Explanation, Row, WorkKey
from biblift.model.works import Work
from biblift.pipeline.run import Run
from biblift.pipeline.stages.admitted import Admitted, key_filter
from biblift.pipeline.tables import Partition, Slice, Table, by_key
from biblift.pipeline.tally import Doubt, Side
from biblift.pipeline.task import Task
from biblift.rdf.terms import Node
from biblift.resolving import preprints
from biblift.resolving.clusters import connected
from biblift.resolving.key_filter import KeyFilter
from biblift.resolving.preprints import (
    Candidate,
    Claim,
    Decision,
    End,
    Ground,
    Known,
    Link,
    Published,
)
from biblift.resolving.scores import Weights
from biblift.resolving.works.clustering import Fate
from biblift.resolving.works.sketches import kind_to_compare
from biblift.resolving.works.stated import Verdicts, names_of


class Related(Row):
    """A statement about the work of this key."""

    property: str
    term: str


def give_rows(task: Task, works: list[Work]) -> None:
    corrections, base = task.tools.corrections, task.setup.base
    matching = "preprints" in task.setup.match
    verdicts = Verdicts(corrections, task.tally.matched) if corrections.by_kind else None
    rows: list[Row] = []
    for work in works:
        different = verdicts.different(work) if verdicts else ()
        end = End(work.key, work_term(base, work), kind_to_compare(work), different)
        rows += preprints.stated_rows(work, end)
        if corrections.preprints:
            rows += _corrected(task, set(names_of(work)), end)
        if matching:
            rows += preprints.sketched(work, end)
    task.emit(rows)


def _corrected(task: Task, names: set[str], end: End) -> Iterator[Row]:
    """The two works of a correction meet under its number."""
    for number, (preprint, published) in enumerate(task.tools.corrections.preprints):
        if preprint.text in names:
            task.tally.matched.add(preprint.unmatched)
            yield Claim(f"correction {number}", end, Ground.CORRECTION, True)
        if published.text in names:
            task.tally.matched.add(published.unmatched)
            yield Known(f"correction {number}", end)


def resolve_preprints(run: Run, admitted: Admitted) -> list[Table[Any]]:
    known, claims = admitted.rows.table(Known), admitted.rows.table(Claim)
    blocks, published = admitted.rows.table(Candidate), admitted.rows.table(Published)
    if wanted := key_filter(run, "Listing preprints", blocks):
        step = partial(_block_published, wanted=wanted)
        blocks += run.over("Blocking published works", step, published).table(Candidate)
    tables = (known, claims, blocks) if claims else (blocks,)
    links = run.defer(run.over("Relating works", _relate, *tables)).table(Link)
    decided = run.defer(run.over_each("Linking preprints", _decide, [links] if links else []))
    run.discard(known, claims, blocks, published, links)
    return [decided.table(Related)]


def _block_published(task: Task, partition: Partition, wanted: Path) -> None:
    with closing(KeyFilter(wanted)) as with_preprints:
        for part in partition.slices():
            task.emit(
                Candidate(block, row.term, row.sketch)
                for row in part.rows(Published)
                for block in with_preprints.passing(preprints.blocks(row.sketch))
            )


def _relate(task: Task, partition: Partition) -> None:
    for part in partition.slices():
        rows = list(_stated(task, part))
        for block in by_key(part.rows(Candidate)).values():
            rows += _scored(task, block) if len(block) > 1 else ()
        task.emit(rows)


def _stated(task: Task, part: Slice) -> Iterator[Row]:
    claims = part.rows(Claim)
    claimed = preprints.claimed_works(part.rows(Known), claims) if claims else {}
    for name, own in by_key(claims).items():
        yield from filter(None, starmap(preprints.stated_link, product(own, claimed[name])))
        if not claimed[name]:
            yield from preprints.arxiv_alias(own, task.setup.base)


def _scored(task: Task, block: list[Candidate]) -> Iterator[Link]:
    weights = task.tools.weights["preprints"]
    for preprint, published, features in preprints.candidates(block, weights):
        task.tally.count("comparisons", "preprints")
        if weights.score(features) >= weights.doubt:
            yield preprints.scored_link(preprint, published, features, weights)


def _decide(task: Task, links: Table[Link]) -> None:
    weights = task.tools.weights.get("preprints", Weights())
    task.emit(
        row
        for component in connected(links, Link, _ends, task.setup.folder)
        for decision in preprints.decide(component, weights)
        for row in _outcome(task, decision)
    )


def _ends(link: Link) -> tuple[WorkKey, WorkKey]:
    return link.key, link.target


def _outcome(task: Task, decision: Decision) -> Iterator[Row]:
    link = decision.link
    if decision.fate is Fate.JOINED:
        task.tally.count("joins", preprints.CAUSES[link.ground])
        name = "dblp:isVersionOf" if link.ground == Ground.VERSION else "dct:isVersionOf"
        yield Related(link.key, name, link.term)
    elif decision.fate is Fate.DOUBTFUL:
        left, right = (Side(each.key, each.lines()) for each in link.sketches)
        task.tally.doubt(Doubt("preprints", left, right, round(link.score, 2), link.evidence))
    if task.setup.explaining:
        yield from (Explanation(key, preprints.explained(decision)) for key in _ends(link))


def related_works(decisions: Slice) -> dict[str, Node]:
    """By the key of a work: its statements on the works that it is a version of."""
    related: dict[str, Node] = {}
    for row in sorted(decisions.rows(Related), key=lambda row: (row.property, row.term)):
        related.setdefault(row.key, {}).setdefault(row.property, []).append(row.term)
    return related
