"""Works are sketched, dblp is asked, each work claims a record, and each record takes one work."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from biblift.matching.best import answered, best
from biblift.matching.edges import Decision, Edge, Fate, Ground, decided
from biblift.matching.verdicts import Member, answer_on
from biblift.matching.weights import Weights
from biblift.merging.dblp.harvest import harvest
from biblift.merging.dblp.index import DblpFiles, DblpIndex, link_entry
from biblift.merging.dblp.search import Search
from biblift.model.rows import Row
from biblift.model.works import Version, Work
from biblift.resolving.dblp.comparing import (
    KIND,
    Record,
    clues,
    compared,
    edge_to,
    record_of,
    sketch_for_dblp,
)
from biblift.resolving.works.sketches import Sketch
from biblift.resolving.works.stage import Records, versions_by_work
from biblift.running.stages import Entries, Stages
from biblift.running.task import Task
from biblift.tables.table import Partition, Table, by_key
from biblift.tables.workfolder import draft_of

_SOURCE, _RECORDS = "dblp/", "<https://dblp.org/rec/"
"""How a record's name starts in a verdict, and how its term does."""
_SEARCHED_NAMES = 3


class _Sought(Row):
    sketch: Sketch
    chosen: list[str]
    """The terms of the records that verdicts call the same."""


class _Claim(Row):
    """A work wants the record whose term is this key."""

    edge: Edge
    stands: bool
    """If a verdict has overruled it, it still keeps the record from others."""


class _Link(Row):
    """The work of this key takes a record, or refuses the one that has its DOI."""

    term: str
    takes: bool = True


def find_in_dblp(run: Stages, records: Records) -> DblpFiles | None:
    """What dblp says of the works, under --link-dblp."""
    if not (run.setup.link_dblp and records.versions):
        return None
    sought = Table(_Sought)
    if KIND in run.setup.match or run.tools.corrections.verdicts(KIND):
        sought = run.book(run.over("Sketching works for dblp", _sketch, *records)).table(_Sought)
    step = partial(_harvest, sought=sought)
    asked = run.book(run.over_each("Asking dblp", step, [records.versions]))
    if not (files := asked.files("dblp")):
        return None
    weighed = run.book(run.over("Comparing with dblp", partial(_compare, file=files[0]), sought))
    settled = run.book(run.over("Linking to dblp", _settle, weighed.table(_Claim)))
    links = weighed.table(_Link) + settled.table(_Link)
    found = DblpFiles(files[0], run.look_up("Listing links to dblp", _entries, links))
    run.discard(sought, weighed.table(_Claim), links)
    return found


def _sketch(task: Task, partition: Partition) -> None:
    verdicts, work_of = task.tools.verdicts(KIND), task.tools.merger.work_of
    for part in partition.slices():
        rows = []
        for versions in versions_by_work(part).values():
            work = work_of(versions, None, lambda *_: None)
            named = verdicts.naming(work.names, task.tally.matched)
            if not work.skipped and (named or KIND in task.setup.match):
                rows.append(
                    _Sought(work.key, sketch_for_dblp(work, named), _chosen(task, work, named))
                )
        task.emit(rows)


def _chosen(task: Task, work: Work, named: tuple[Member, ...]) -> list[str]:
    verdicts = task.tools.corrections.verdicts(KIND)
    names = {other.text for each in named if each.same for other in verdicts[each.verdict].members}
    return [
        f"{_RECORDS}{name.removeprefix(_SOURCE)}>"
        for name in sorted(names.difference(work.names))
        if name.startswith(_SOURCE)
    ]


def _harvest(task: Task, versions: Table[Version], sought: Table[_Sought]) -> None:
    def dois() -> Iterator[str]:
        return (each.key for each in versions if "lift:doi" in each.facts)

    def searches() -> Iterator[tuple[str, Search | str]]:
        for each in sought:
            sketch = each.sketch
            if sketch.title and KIND in task.setup.match:
                yield each.key, Search(sketch.title, sketch.year, sketch.names[:_SEARCHED_NAMES])
            yield from ((each.key, term) for term in each.chosen)

    if next(dois(), None) or next(searches(), None):
        with draft_of(task.path("dblp")) as draft:
            place, refresh = task.setup.link_dblp or "", task.setup.refresh_dblp
            outage = harvest(place, dois(), searches(), clues, draft, refresh=refresh)
        if outage:
            cause = "dblp could not be asked again, so its earlier answers were used"
            task.tally.remark("warning", cause, ("", outage, ""))


def _compare(task: Task, partition: Partition, file: Path) -> None:
    with closing(DblpIndex(DblpFiles(file))) as index:
        for part in partition.slices():
            task.emit([row for each in part.rows(_Sought) for row in _claims(task, each, index)])


def _claims(task: Task, sought: _Sought, index: DblpIndex) -> Iterator[Row]:
    """A work's decisions. Those that would join wait for the other claims on their records."""

    def records(terms: list[str]) -> list[Record]:
        return [record for term in terms if (record := record_of(term, index))]

    def answer(edge: Edge) -> bool | None:
        name = _SOURCE + edge.b.item.removeprefix(_RECORDS)[:-1]
        return answer_on(work.named, task.tools.verdicts(KIND).naming([name], task.tally.matched))

    work = sought.sketch
    by_doi = index.records(work.key)
    for record in records(by_doi) if work.named else ():
        if answer(edge := edge_to(record, work, Ground.IDENTIFIER, "DOI")) is False:
            yield from answered([decided(KIND, edge, Fate.JOINED)], answer)
            yield _Link(work.key, record.term, takes=False)
    decisions = compared(work, records(index.candidates(work.key)), task.tools.weights[KIND])
    for record in records([term for term in sought.chosen if term not in by_doi])[:1]:
        edge = edge_to(record, work, Ground.CORRECTION, "correction")
        decisions.append(decided(KIND, edge, Fate.JOINED))
    decisions = [_unless_taken(each, index) for each in decisions]
    final = answered(decisions, answer) if work.named else decisions
    yield from (each for each in final if each.fate is not Fate.JOINED)
    for each in decisions:
        if each.fate is Fate.JOINED:
            yield _Claim(each.edge.b.item, each.edge, each in final)


def _unless_taken(decision: Decision, index: DblpIndex) -> Decision:
    if decision.fate is not Fate.APART and (doi := index.holder(decision.edge.b.item)):
        return decided(KIND, decision.edge, Fate.APART, f"{doi} has the record, by its DOI")
    return decision


def _settle(task: Task, partition: Partition) -> None:
    for part in partition.slices():
        rows: list[Row] = []
        for term, claims in by_key(part.rows(_Claim)).items():
            claims.sort(key=lambda each: each.edge.turn)
            fates = _fates([each.edge for each in claims], task.tools.weights[KIND])
            for claim, (fate, reason) in zip(claims, fates, strict=True):
                if claim.stands:
                    rows.append(decided(KIND, claim.edge, fate, reason))
                    rows += [_Link(claim.edge.a.item, term)] if fate is Fate.JOINED else ()
        task.emit(rows)


def _fates(edges: list[Edge], weights: Weights) -> list[tuple[Fate, str]]:
    """Of the edges to one record, the surest first."""
    if edges[0].ground is Ground.CORRECTION:
        taken = Fate.APART, f"a correction gives the record to {edges[0].a.name}"
        return [(Fate.JOINED, ""), *[taken] * (len(edges) - 1)]
    turned = [replace(edge, a=edge.b, b=edge.a) for edge in edges]
    return [(x.fate, x.reason) for x in best(KIND, turned, weights, weights.limits["lead"])]


def _entries(_: Task, links: Table[_Link]) -> Entries:
    return (link_entry(each.key, each.term, takes=each.takes) for each in links)
