"""Under --identities: recall what the last run published, and note what this one does."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from msgspec import json

from biblift.describing.entities import Described
from biblift.iris import work_term
from biblift.mapping.privacy import LEFT_OUT
from biblift.model.rows import Alias, RememberedSigner, Row, WorkAlias, WorkKey
from biblift.model.works import Work
from biblift.pipeline.run import Run
from biblift.pipeline.stages.admitted import Admitted
from biblift.pipeline.tables import Partition, Slice, Table, by_key, grouped
from biblift.pipeline.task import Task
from biblift.pipeline.workfolder import new_file
from biblift.resolving import identities
from biblift.resolving.identities import Moved, Published, Signer

_BATCH = 1024


class Entry(Row):
    """A line of the file, under its work's id or its former term."""

    line: Published | Moved


class Recalled(Row):
    """What the work of this key was published with."""

    published: Published


class EarlierAlias(Row):
    """Under the term that it led to in the last run."""

    former: str


class _KnownAs(Row):
    """An id of a work of this run."""

    work: WorkKey


class _Term(Row):
    """That a work of this run has."""


class _FormerTerm(Row):
    work: WorkKey


class Memory(NamedTuple):
    """The file of the last run."""

    works: Table[Entry]
    aliases: Table[EarlierAlias]


def read_memory(run: Run) -> Memory:
    files = [run.setup.identities] if run.setup.identities else []
    read = run.over_each("Reading identities", _read, files)
    return Memory(read.table(Entry), read.table(EarlierAlias))


def _read(task: Task, file: Path) -> None:
    lines = identities.read_identities(file, task.setup.base)
    while batch := list(islice(lines, _BATCH)):
        task.emit(
            EarlierAlias(each.current, each.former)
            if isinstance(each, Moved)
            else Entry(each.id, each)
            for each in batch
        )


def recall(run: Run, admitted: Admitted, memory: Memory) -> None:
    """Give the works what they were published with, and their former terms."""
    if not memory.works:
        return
    named = run.over("Listing works", _list_ids, admitted.works)
    found = run.defer(run.over("Finding earlier works", _find, memory.works, named.table(_KnownAs)))
    recalled = run.over("Recalling identities", _recall, admitted.works, found.table(Recalled))
    admitted.remembered = recalled.table(RememberedSigner)
    terms = recalled.table(_FormerTerm), named.table(_Term)
    run.defer(run.over("Checking former IRIs", _keep_former_terms, *terms))


def _list_ids(task: Task, partition: Partition) -> None:
    for part in partition.slices():
        works = part.rows(Work)
        task.emit(_KnownAs(each, work.key) for work in works for each in identities.ids_of(work))
        task.emit(_Term(work_term(task.setup.base, work)) for work in works)


def _find(task: Task, partition: Partition) -> None:
    """The line of a work that is missing this time stays in the file, since the work may return."""
    for part in partition.slices():
        works = {row.key: row.work for row in part.rows(_KnownAs)}
        task.emit(
            Recalled(works[row.key], row.line)
            if row.key in works and isinstance(row.line, Published)
            else row
            for row in part.rows(Entry)
        )


def earlier(part: Slice) -> dict[WorkKey, list[Published]]:
    """What each work was published with: more than once, if works have joined since."""
    return {
        key: list(
            {
                row.published.work: row.published
                for row in sorted(rows, key=lambda row: row.published.id)
            }.values()
        )
        for key, rows in by_key(part.rows(Recalled)).items()
    }


def _recall(task: Task, partition: Partition) -> None:
    for part in partition.slices():
        published, rows = earlier(part), list[Row]()
        for work in part.rows(Work):
            for before in published.get(work.key, ()):
                former = [t for t in (before.work, *before.former) if is_ours(t, task)]
                rows += [_FormerTerm(term, work.key) for term in former]
                for signer, place in identities.places(before.signers, work.creators):
                    rows.append(RememberedSigner(work.key, place + 1, signer.creator))
        task.emit(rows)


def is_ours(term: str, task: Task) -> bool:
    return term.startswith(task.setup.base, 1)


def _keep_former_terms(task: Task, partition: Partition) -> None:
    for part in partition.slices():
        in_use = {row.key for row in part.rows(_Term)}
        former = by_key(row for row in part.rows(_FormerTerm) if row.key not in in_use)
        task.emit(WorkAlias(min(row.work for row in rows), term) for term, rows in former.items())


def note(task: Task, work: Work, made: Described, before: list[Published]) -> Iterator[Row]:
    """A work's lines in the next file, and an alias for each term that it no longer mentions."""
    node = made.node
    signatures = [made.description[name] for name in node.get("dblp:hasSignature", ())]
    signers = [
        Signer(
            creator.name,
            signature["dblp:signatureCreator"][0],
            signature.get("dblp:signatureInstitution", []),
            signature.get("schema:affiliation", []),
        )
        for creator, signature in zip(work.creators, signatures, strict=False)
    ]
    # A series is mentioned by the volume, not by its parts.
    venues = [
        each.node for each in made.mentions if each.key in node.get("dblp:publishedAsPartOf", ())
    ]
    streams = [term for each in (node, *venues) for term in each.get("dblp:publishedInStream", ())]
    for name in identities.ids_of(work):
        now = Published(
            name,
            made.subject,
            [term for term in node.get("owl:sameAs", ()) if is_ours(term, task)],
            signers,
            list(dict.fromkeys(streams)),
            node.get("dblp:publishedAsPartOf", []),
        )
        yield Entry(name, now)
    # An institution's IRI of an earlier release may spell the e-mail address that was left out.
    private = ("inst/", "org/") if any(cause == LEFT_OUT for cause, _ in work.notes) else ()
    for each in before:
        for former, current in identities.replaced(each, now, work.creators):
            if is_ours(former, task) and not former.startswith(private, len(task.setup.base) + 1):
                yield Alias(former, current, Alias.REPLACED)


def draft_file(run: Run, entries: Table[Entry]) -> None:
    """Write the parts of the next file, which takes the last one's place if the run succeeds."""
    if run.setup.identities and run.setup.publishes:
        run.identities = run.over("Writing identities", _write, entries).files("identities")


def _write(task: Task, partition: Partition) -> None:
    encoder = json.Encoder()
    with new_file(task.path("identities")) as file:
        for part in partition.slices():
            for _, rows in grouped(part.rows(Entry)):
                file.write(min(encoder.encode(row.line) for row in rows) + b"\n")
