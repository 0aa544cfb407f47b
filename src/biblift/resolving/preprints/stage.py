"""Links are stated or scored, and each preprint takes its best."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import product, starmap
from pathlib import Path
from typing import Any

from biblift.iris import work_term
from biblift.matching.best import answered, best
from biblift.matching.edges import Decision, Fate, decided
from biblift.matching.weights import Weights
from biblift.model.rows import Row, WorkKey
from biblift.model.works import Work
from biblift.rdf.terms import Node
from biblift.resolving.preprints import comparing, stated
from biblift.resolving.preprints.comparing import InBlock, Published
from biblift.resolving.preprints.stated import Claim, End, Known, Link, Reason
from biblift.resolving.works.sketches import kind_to_compare
from biblift.running.stages import Results, Stages
from biblift.running.task import Task
from biblift.tables.components import connected
from biblift.tables.key_filter import KeyFilter
from biblift.tables.table import Partition, Slice, Table, by_key

_KIND = "preprints"


class Related(Row):
    """A statement about the work of this key."""

    property: str
    term: str


def give_rows(task: Task, works: list[Work]) -> None:
    base, matching = task.setup.base, _KIND in task.setup.match
    verdicts = task.tools.verdicts(_KIND)
    rows: list[Row] = []
    for work in works:
        named = verdicts.naming(work.names, task.tally.matched) if verdicts else ()
        end = End(work.key, work_term(base, work), kind_to_compare(work), named)
        rows += stated.stated_rows(work, end)
        if matching:
            rows += comparing.sketched(work, end)
    task.emit(rows)


def resolve(run: Stages, rows: Results) -> list[Table[Any]]:
    known, claims = rows.table(Known), rows.table(Claim)
    blocks, published = rows.table(InBlock), rows.table(Published)
    if wanted := run.key_filter("Listing preprints", blocks):
        step = partial(_block_published, wanted=wanted)
        blocks += run.over("Blocking published works", step, published).table(InBlock)
    tables = (known, claims, blocks) if claims else (blocks,)
    links = run.defer(run.over("Relating works", _relate, *tables)).table(Link)
    linked = run.defer(run.over_all("Linking preprints", _link, links))
    run.discard(known, claims, blocks, published, links)
    return [linked.table(Related)]


def _block_published(task: Task, partition: Partition, wanted: Path) -> None:
    with closing(KeyFilter(wanted)) as with_preprints:
        for part in partition.slices():
            task.emit(
                InBlock(block, row.term, row.sketch)
                for row in part.rows(Published)
                for block in with_preprints.passing(comparing.blocks(row.sketch))
            )


def _relate(task: Task, partition: Partition) -> None:
    for part in partition.slices():
        rows = list(_stated(part))
        for block in by_key(part.rows(InBlock)).values():
            rows += _scored(task, block) if len(block) > 1 else ()
        task.emit(rows)


def _stated(part: Slice) -> Iterator[Row]:
    claims = by_key(part.rows(Claim))
    known = by_key(part.among(Known, claims))
    for name, own in claims.items():
        claimed = [row.work for row in known.get(name, ())]
        yield from filter(None, starmap(stated.stated_link, product(own, claimed)))


def _scored(task: Task, block: list[InBlock]) -> Iterator[Link]:
    weights = task.tools.weights[_KIND]
    for preprint, published, features in comparing.candidates(block, weights):
        task.tally.count("comparisons", _KIND)
        if weights.score(features) >= weights.doubt:
            yield comparing.scored_link(preprint, published, features, weights)


def _link(task: Task, links: Table[Link]) -> None:
    components = connected(links, Link, _ends, task.setup.folder)
    task.emit(row for each in components for row in _linked(each, task.tools.weights[_KIND]))


def _ends(link: Link) -> tuple[WorkKey, WorkKey]:
    return link.key, link.edge.b.item


def _linked(links: list[Link], weights: Weights) -> Iterator[Row]:
    """What becomes of some connected links. Of several between two works, the firmest counts."""
    firmest: dict[frozenset[WorkKey], Link] = {}
    for link in sorted(links, key=lambda x: (x.reason, -x.edge.score, x.years, _ends(x))):
        firmest.setdefault(frozenset(_ends(link)), link)
    fittest: dict[WorkKey, Link] = {}
    for link in firmest.values():
        if link.reason is Reason.SCORE:
            fittest.setdefault(link.edge.b.item, link)
    for own in by_key(firmest.values()).values():
        by_edge = {link.edge: link for link in own}
        versions = [decided(_KIND, x.edge, Fate.JOINED) for x in own if x.reason is Reason.VERSION]
        chosen = list(_chosen([x for x in own if x.reason is not Reason.VERSION], fittest, weights))
        answer = {link.edge: link.answer for link in own}.get
        for decision in answered(versions, answer) + answered(chosen, answer):
            yield decision
            if decision.fate is Fate.JOINED:
                link = by_edge[decision.edge]
                name = "dblp:isVersionOf" if link.reason is Reason.VERSION else "dct:isVersionOf"
                yield Related(link.key, name, link.term)


def _chosen(
    links: list[Link], fittest: dict[WorkKey, Link], weights: Weights
) -> Iterator[Decision]:
    """Of one preprint: the links that are most firmly stated, else the best-scoring one."""
    ranking = []
    for link in links:
        first, rival = links[0], fittest.get(link.edge.b.item, link)
        if first.reason < link.reason:
            yield decided(_KIND, link.edge, Fate.APART, f"it is a preprint of {first.edge.b.name}")
        elif link.reason is not Reason.SCORE:
            yield decided(_KIND, link.edge, Fate.JOINED)
        elif link.edge.score < rival.edge.score - weights.limits["lead"]:
            yield decided(_KIND, link.edge, Fate.APART, f"{rival.key} fits far better")
        else:
            ranking.append(link.edge)
    if ranking:
        yield from best(_KIND, ranking, weights, lead=0)


def related_works(part: Slice) -> dict[str, Node]:
    """By the key of a work: its statements on the works that it is a version of."""
    related: dict[str, Node] = {}
    for row in sorted(part.rows(Related), key=lambda row: (row.property, row.term)):
        related.setdefault(row.key, {}).setdefault(row.property, []).append(row.term)
    return related
