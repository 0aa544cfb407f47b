"""Describe, validate and write: first the works, then the entities that they mention."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from biblift.describing import entities
from biblift.describing.creators import (
    combined_creators,
    creator_types,
    describe_creator,
    is_signed,
    sign_volume,
)
from biblift.describing.dataset import dataset_mentions
from biblift.describing.entities import Described, Mention, add_aliases
from biblift.describing.publication import describe
from biblift.identities.aliases import ContentsAlias, Former, settle_aliases
from biblift.identities.file import write_identities
from biblift.identities.memory import Memory, write_parts
from biblift.identities.naming import Namer, Names
from biblift.identities.rows import NextLine
from biblift.identities.terms import fits
from biblift.model.people import CreatorMention
from biblift.model.rows import Alias, Holder, Row, Value
from biblift.model.works import Work
from biblift.pipeline.fates import Exported
from biblift.pipeline.rejects import reject_work, remark_on
from biblift.pipeline.run import Run
from biblift.pipeline.stages.merge import admit
from biblift.rdf.terms import Description, key_of, term_of, text_of
from biblift.resolving.people.stage import account_for
from biblift.resolving.resolve import Admitted, Linker, Resolved
from biblift.running.stages import Results
from biblift.running.tally import Tally
from biblift.running.task import Task
from biblift.tables.table import Partition, Slice, Table, by_key, in_order, ordered
from biblift.tables.workfolder import new_file
from biblift.validation.findings import Finding
from biblift.writing.parts import Target, part_writer

T = TypeVar("T")
Write = Callable[[list[Description]], None]

_BATCH = 16
"""Each step runs over so many works at a time, which keeps its code in the processor's caches."""
_ENTITIES_AT_ONCE = 128
_UNTYPED = [term_of("rdfs:Resource")]


class InvalidWork(Row):
    findings: list[Finding]


class DescribedWorks(NamedTuple):
    """They count only if no work is invalid."""

    results: Results
    invalid: Table[InvalidWork]


def describe_works(
    run: Run, works: Table[Work], resolved: Resolved, names: Names
) -> DescribedWorks:
    step = partial(_write_works, resolved=resolved, names=names)
    results = run.over("Writing works", step, works, *resolved.tables, names.recalled)
    run.discard_unless_explained(*resolved.tables, names.recalled)
    return DescribedWorks(results, results.table(InvalidWork))


def _write_works(task: Task, partition: Partition, resolved: Resolved, names: Names) -> None:
    linker, namer = Linker(resolved, task), Namer(names, task)
    with closing(linker), closing(namer), _part(task) as write:
        for part in partition.slices():
            _write_slice(task, part, linker, namer if task.setup.identities else None, write)


def _write_slice(
    task: Task, part: Slice, linker: Linker, namer: Namer | None, write: Write
) -> None:
    base, check = task.setup.base, task.tools.checker.check
    works = in_order(part.rows(Work))
    all_links = linker.links(works, part)
    if namer:
        namer.rename(works, all_links, part)
    account_for(task, works, [each.signatures for each in all_links])
    linked = list(zip(works, all_links, strict=True))
    creators: list[CreatorMention] = []
    mentions: list[Mention] = []
    profiles: list[_Profile] = []
    noted: list[Row] = []
    for batch in _batches(linked, _BATCH):
        described = [describe(work, links, base) for work, links in batch]
        findings = [check(each.description, each.types) for each in described]
        write([each.description for each in described])
        for (work, links), made, found in zip(batch, described, findings, strict=True):
            creators += made.creators
            mentions += made.mentions
            profiles.append(_account_for(task, work, made, found))
            if namer:
                noted += namer.note(work, links, made)
            if task.setup.is_kept:
                file = work.origins[0].file
                noted.append(
                    Exported(work.key, work.former_keys, work.records, file, links.aliases)
                )
        described.clear()
    task.emit(noted)
    task.emit(combined_creators(creators).values())
    task.emit(entities.combined(mentions).values())
    _count_profiles(task.tally, profiles)


class _Profile(Value, frozen=True):
    """What the report counts of a work."""

    year: str
    kind: str
    keys: tuple[str, ...]


def _account_for(task: Task, work: Work, made: Described, findings: list[Finding]) -> _Profile:
    tally, node = task.tally, made.node
    if findings and any(each.is_violation for each in findings):
        task.emit([InvalidWork(work.key, findings)])
    elif findings:
        remark_on(task, findings, work)
    if len(work.origins) > 1:
        tally.count("records", "merged", len(work.origins) - 1)
    if work.dblp:
        tally.count("works", "in dblp")
    notes = work.notes + made.notes
    if "lift:creatorsCut" in work.facts:
        notes.append(("the source cut the list of authors short", ""))
    for cause, detail in dict.fromkeys(notes) if notes else ():
        tally.remark("note", cause, (work.key, detail[:200], str(work.origins[0])))
    for each in work.conflicts:
        example = work.key, each.detail, str(work.origins[0]), each.outcome
        tally.remark("conflict", each.about, example, complete=task.setup.reports)
    return _Profile(made.year or "none", node["rdf:type"][-1], tuple(node))


def _count_profiles(tally: Tally, profiles: list[_Profile]) -> None:
    tally.count("records", "exported", len(profiles))
    for year, count in Counter([each.year for each in profiles]).items():
        tally.count("years", year, count)
    for kind, count in Counter([each.kind for each in profiles]).items():
        tally.count("types", key_of(text_of(kind)).removeprefix("dblp:"), count)
    coverage = tally.counts.setdefault("coverage", {})
    for keys, count in Counter([each.keys for each in profiles]).items():
        for key in keys:
            coverage[key] = coverage.get(key, 0) + count


def withdraw(run: Run, works: Table[Work], described: DescribedWorks) -> Admitted:
    """Reject the invalid works, and forget all that was written with them."""
    results = described.results
    for file in (*results.files("part"), *results.files("triples")):
        file.unlink(missing_ok=True)
    run.discard(results.table(CreatorMention), results.table(Mention))
    kept = run.book(run.over("Withdrawing invalid works", _withdraw, works, described.invalid))
    run.discard(works)
    run.deferred.clear()
    return Admitted(kept.table(Work), kept)


def _withdraw(task: Task, partition: Partition) -> None:
    for part in partition.slices():
        works = {work.key: work for work in part.rows(Work)}
        for invalid in part.rows(InvalidWork):
            reject_work(task, works.pop(invalid.key), invalid.findings)
        admit(task, list(works.values()))


def describe_entities(run: Run, described: DescribedWorks, memory: Memory) -> list[Path]:
    """All parts of the graph. A violation here is about no one record, so it rejects none."""
    works = run.book(described.results)
    dataset = run.over_each(
        "Describing the dataset", _mention_dataset, [run.setup.dataset] if run.setup.dataset else []
    )
    mentions = works.table(CreatorMention), works.table(Mention) + dataset.table(Mention)
    offered = run.deferred_rows(Alias) + works.table(Alias)
    contents = works.table(ContentsAlias)
    aliases, moved = settle_aliases(run, offered, memory.aliases, contents, *mentions)
    if draft := run.next_identities:
        lines = works.table(NextLine) + run.deferred_rows(NextLine) + moved + memory.holders
        write_identities(draft, run.setup.base, write_parts(run, lines, run.deferred_rows(Holder)))
    others = run.book(run.over("Writing creators and venues", _write_entities, aliases, *mentions))
    run.discard(*mentions)
    # Whoever keeps the findings checks the whole graph anyway.
    if works.files("triples") and not run.setup.keep_findings:
        triples = works.files("triples") + others.files("triples")
        run.book(run.over_each("Checking the graph", _check_graph, [triples]))
    return works.files("part") + others.files("part")


def _mention_dataset(task: Task, fields: dict[str, str]) -> None:
    task.emit(dataset_mentions(fields, task.setup.base))


def _write_entities(task: Task, partition: Partition) -> None:
    base, kinds = task.setup.base, Counter[str]()
    with _part(task) as write:
        for part in partition.slices():
            creators = combined_creators(part.rows(CreatorMention))
            others = entities.combined(part.rows(Mention))
            aliases = by_key(part.rows(Former))
            # A table of contents is described by nothing but its aliases.
            tables = {term for term in aliases if aliases[term][0].term.startswith(f"<{base}db/")}
            everything = ordered(creators.keys() | others.keys() | tables)
            for terms in _batches(everything, _ENTITIES_AT_ONCE):
                nodes: Description = {}
                types: dict[str, list[str]] = {}
                for term in terms:
                    if term in creators:
                        if is_signed(creators[term]):
                            nodes[term] = describe_creator(creators[term])
                    elif term in tables:
                        nodes[term] = {}
                    elif (mention := others[term]).node:
                        nodes[term] = entities.describe_entity(mention)
                        types.update(mention.types or ())
                        if mention.editors:
                            nodes |= sign_volume(term, nodes[term], mention.editors)
                            types |= {x.term: creator_types()[x.kind] for x in mention.editors}
                for term in aliases.keys() & nodes.keys():
                    node = nodes[term]
                    if former := [
                        each.term
                        for each in aliases[term]
                        if not each.is_earlier or fits(base, each.term, term, node)
                    ]:
                        add_aliases(node, former)
                if findings := task.tools.checker.check(nodes, types):
                    remark_on(task, findings)
                write([{term: node} for term, node in nodes.items()])
                kinds.update(
                    [
                        node.get("rdf:type", _UNTYPED)[-1]
                        for x, node in nodes.items()
                        if x not in tables
                    ]
                )
    for kind, count in kinds.items():
        task.tally.count("things", key_of(text_of(kind)), count)


def _check_graph(task: Task, files: list[Path]) -> None:
    """Run those of the user's shapes that look beyond one description."""
    remark_on(task, task.tools.checker.check_graph(files))


@contextmanager
def _part(task: Task) -> Iterator[Write]:
    """Writes the task's part, and a copy as N-Triples if shapes will check the whole graph."""
    with ExitStack() as stack:

        def opened(kind: str, target: Target) -> Callable[[list[Description]], int]:
            file = stack.enter_context(new_file(task.path(kind)))
            return stack.enter_context(part_writer(file, target))

        part = opened("part", task.setup.target)
        copy = opened("triples", Target()) if task.tools.checker.needs_graph else None

        def write(descriptions: list[Description]) -> None:
            task.tally.count("graph", "triples", part(descriptions))
            if copy:
                copy(descriptions)

        yield write


def _batches(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))
