"""References with an identifier meet the works by key; the others look them up in an index."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from biblift.iris import work_term
from biblift.matching.best import answered, best
from biblift.matching.edges import Decision, Edge, Fate, Ground, Side, decided, side_of_work
from biblift.matching.verdicts import Member, Verdicts, answer_on
from biblift.merging.corrections import Named
from biblift.model.rows import Row, WorkKey
from biblift.model.works import Reference, Work
from biblift.resolving.references import citations, comparing
from biblift.resolving.references.citations import Citable, Citation, CitedWork
from biblift.resolving.references.index import Index, write_index
from biblift.resolving.references.targets import Target, blocks_of_reference, lookalikes, target_of
from biblift.resolving.references.texts import cleaned, written_out
from biblift.running.stages import Results, Stages
from biblift.running.task import Task
from biblift.spelling import comparable
from biblift.tables.table import Partition, Slice, Table
from biblift.tables.workfolder import draft_of

_KIND = "references"


class Bibliography(Row):
    """The references without a DOI of the work whose key this has."""

    references: tuple[Reference, ...]
    named: dict[int, list[Member]]
    """By the user's verdicts, and by their places."""


class MatchedWorks(Row):
    """The works that the references without a DOI lead to, in the order of the references."""

    terms: tuple[str, ...]


class _NamedWork(Row):
    """A work that a verdict on a reference names."""

    term: str
    named: tuple[Member, ...]


def give_rows(task: Task, works: list[Work]) -> None:
    base, matching = task.setup.base, _KIND in task.setup.match
    verdicts = task.tools.verdicts(_KIND, _citing_or_cited)
    task.emit(citations.citables(works, base))
    task.emit(citations.citations(works))
    if matching:
        task.emit([target_of(work, base) for work in works])
    for work in works if matching or verdicts else ():
        if work.references:
            named = _named_references(work, verdicts, task.tally.matched) if verdicts else {}
            task.emit([Bibliography(work.key, work.references, named)])
        if verdicts and (cited := verdicts.naming(work.names, task.tally.matched)):
            task.emit([_NamedWork(work.key, work_term(base, work), cited)])


def _citing_or_cited(named: Named) -> str:
    return f"in {named.work}" if named.work else named.text


def _named_references(work: Work, verdicts: Verdicts, matched: set[str]) -> dict[int, list[Member]]:
    """By their places. A verdict means the references of its very words, else the one with them."""
    members = [each for name in work.names for each in verdicts.members.get(f"in {name}", ())]
    texts = [comparable(written_out(cleaned(each))) for each in work.references] if members else []
    named: dict[int, list[Member]] = {}
    for member in set(members):
        words = comparable(str(verdicts.named(member).signer))
        having = [place for place, text in enumerate(texts) if words in text]
        exact = [place for place in having if texts[place] == words]
        for place in exact or (having if len({texts[each] for each in having}) == 1 else ()):
            named.setdefault(place, []).append(member)
            matched.add(verdicts.named(member).unmatched)
    return named


def resolve(run: Stages, rows: Results) -> list[Table[Any]]:
    identified = rows.table(Citable), rows.table(Citation)
    tables: list[Table[Any]] = [
        run.over("Resolving citations", _resolve_citations, *identified).table(CitedWork)
    ]
    bibliographies, targets = rows.table(Bibliography), rows.table(Target)
    if bibliographies:
        # References far outnumber works, so they stay where they are and look the works up.
        indexed = run.over_each("Indexing cited works", _index, [targets])
        files = indexed.files("index")[0], indexed.files("filter")[0]
        step = partial(_match, files=files, named=rows.table(_NamedWork))
        matched = run.defer(run.over("Matching references", step, bibliographies))
        tables.append(matched.table(MatchedWorks))
    run.discard(*identified, bibliographies, targets)
    return tables


def _resolve_citations(task: Task, partition: Partition) -> None:
    for part in partition.slices():
        task.emit(citations.cited_works(part.rows(Citable), part.rows(Citation)))


def _index(task: Task, targets: Table[Target]) -> None:
    largest = task.tools.weights[_KIND].limits["largest block"]
    parts = Partition([targets]).slices()
    groups = (group for part in parts for group in lookalikes(part.rows(Target)))
    with draft_of(task.path("index")) as index, draft_of(task.path("filter")) as filter_:
        write_index(index, filter_, groups, largest)


def _match(
    task: Task, partition: Partition, files: tuple[Path, Path], named: Table[_NamedWork]
) -> None:
    by_verdict = {member.verdict: work for work in named for member in work.named}
    with closing(Index(*files)) as index:
        for part in partition.slices():
            rows: list[Row] = []
            for bibliography in part.rows(Bibliography):
                if decisions := list(_decisions(task, bibliography, index, by_verdict)):
                    rows += decisions
                    terms = [each.edge.b.item for each in decisions if each.fate is Fate.JOINED]
                    rows += [MatchedWorks(bibliography.key, tuple(terms))] if terms else ()
            task.emit(rows)


def _decisions(
    task: Task, row: Bibliography, index: Index, by_verdict: dict[int, _NamedWork]
) -> Iterator[Decision]:
    """The item of a cited work is its term."""
    weights = task.tools.weights[_KIND]
    for place, reference in enumerate(row.references):
        decisions = []
        entries = index.entries(blocks_of_reference(reference))
        if entries and (ranking := comparing.ranked(reference, row.key, entries, weights)):
            a = _side_of_reference(row.key, reference)
            edges = [
                Edge(
                    *(a, side_of_work(each.target.work, each.target.term), Ground.SIMILARITY),
                    "author, volume and page" if "no title" in each.features else "title",
                    *(each.score, weights.evidence(each.features)),
                )
                for each in ranking
            ]
            decisions = best(_KIND, edges, weights, weights.limits["lead"])
        if members := row.named.get(place):
            works = [by_verdict[each.verdict] for each in members if each.verdict in by_verdict]
            a = _side_of_reference(row.key, reference)
            answers = {side_of_work(x.key, x.term): answer_on(members, x.named) for x in works}
            chosen = [Edge(a, b, Ground.CORRECTION, "correction") for b in answers if answers[b]]
            decisions += [decided(_KIND, edge, Fate.JOINED) for edge in sorted(chosen)]
            decisions = answered(decisions, {x.edge: answers.get(x.edge.b) for x in decisions}.get)
        yield from decisions


def _side_of_reference(citing: WorkKey, reference: Reference) -> Side:
    text = written_out(cleaned(reference))
    name = f"{citing}#{text.replace('#', ' ')}"
    return Side(citing, name, (text, "a reference in this work:"), (citing,), 1)


def cited_works(part: Slice) -> dict[str, dict[str, str]]:
    """By the key of a work: its references, each with the term of the work that it leads to."""
    cited: dict[str, dict[str, str]] = {}
    for row in part.rows(CitedWork):
        cited.setdefault(row.key, {})[row.reference] = row.term
    return cited


def matched_works(part: Slice) -> dict[str, tuple[str, ...]]:
    """By the key of a work: the terms of the works that its references without a DOI lead to."""
    return {row.key: row.terms for row in part.rows(MatchedWorks)}
