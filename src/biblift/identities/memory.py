"""Recalling what each work was published with, and writing the next file."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from biblift.identities.file import Borne, Held, Moved, Published, read_identities
from biblift.identities.renamed import Orphan, follow_orphans
from biblift.identities.rows import EarlierAlias, NextLine, Recalled, next_line
from biblift.iris import author_term, key_term
from biblift.model.rows import Holder, Row, WorkAlias, WorkKey
from biblift.model.works import Work
from biblift.resolving.people.answers import people_named
from biblift.resolving.resolve import Admitted, Meanings
from biblift.resolving.works.comparing import has_doi
from biblift.running.stages import Entries, Stages
from biblift.running.task import Task
from biblift.spelling import compatible
from biblift.tables.table import Partition, Table, grouped
from biblift.tables.workfolder import new_file

_BATCH = 1024
_NEARBY = 5


class _KnownAs(Row):
    """An id of a work of this run."""

    work: WorkKey


class _Bearer(Row):
    """A signature that has had the inferred term of this key."""

    work: str
    name: str


class Memory(NamedTuple):
    works: Table[Recalled]
    aliases: Table[EarlierAlias]
    holders: Table[NextLine]
    meanings: Meanings
    generation: int
    """The `Borne.since` of what this run adds."""


def ids_of(work: Work) -> list[str]:
    """A later run may know the work from another source, or with a DOI that it lacked."""
    records = [each for each in work.records if each.partition("/")[2] != work.key]
    return list(dict.fromkeys([work.key, *work.former_keys, *records]))


def give_rows(task: Task, works: list[Work]) -> None:
    if task.setup.identities:
        task.emit([_KnownAs(each, work.key) for work in works for each in ids_of(work)])


def read_memory(run: Stages) -> Memory:
    files = [run.setup.identities] if run.setup.identities else []
    read = run.over_each("Reading identities", _read, files)
    bearers: dict[str, list[tuple[str, str]]] = {}
    for row in read.table(_Bearer):
        bearers.setdefault(row.key, []).append((row.work, row.name))
    holders = run.look_up("Indexing namesakes", _holders, read.table(Holder))
    return Memory(
        *(read.table(Recalled), read.table(EarlierAlias), read.table(NextLine)),
        Meanings(bearers, holders),
        read.tally.number("identities", "generation") + 1,
    )


def _read(task: Task, file: Path) -> None:
    base, latest = task.setup.base, 0
    named = {
        author_term(base, x) for each in people_named(task.tools.corrections) for x in each.who.ids
    }
    lines = read_identities(file, base)
    while batch := list(islice(lines, _BATCH)):
        rows: list[Row] = []
        for line in batch:
            if isinstance(line, Published):
                rows.append(Recalled(line.id, line))
                for each in line.signers:
                    latest = each.since if each.since > latest else latest
                    if each.term in named and not each.is_weak:
                        rows.append(_Bearer(each.term, line.id, each.name))
            elif isinstance(line, Moved):
                rows.append(EarlierAlias(line.current, line.former))
            else:
                rows += Holder(line.term, line.by), next_line(f"holder {line.term}", line)
        task.emit(rows)
    task.tally.count("identities", "generation", latest)


def _holders(task: Task, holders: Table[Holder]) -> Entries:
    return ((each.key, each.by) for each in holders)


def recall(run: Stages, admitted: Admitted, memory: Memory) -> Table[Recalled]:
    """The lines of this run's works, under their keys."""
    if not memory.works:
        return Table(Recalled)
    ids = admitted.rows.table(_KnownAs)
    found = run.defer(run.over("Finding earlier works", _find, memory.works, ids))
    recalled = found.table(Recalled)
    return recalled + follow_orphans(run, found.table(Orphan), admitted.works, recalled)


def _find(task: Task, partition: Partition) -> None:
    """The line of a record that is missing this time stays in the file, since it may return."""
    base, folder = task.setup.base, f"<{task.setup.base}rec/"
    for part in partition.slices():
        works, rows = {row.key: row.work for row in part.rows(_KnownAs)}, list[Row]()
        for row in part.rows(Recalled):
            line = row.line
            if row.key in works:
                rows.append(Recalled(works[row.key], line))
                continue
            may_be_renamed = line.own and line.outline
            rows.append(Orphan(line.outline, line) if may_be_renamed else next_line(row.key, line))
            # Its work may be there from another source.
            if line.own and not has_doi(line.id) and line.work.startswith(folder):
                key = unquote(line.work[len(folder) : -1].removeprefix("doi/"))
                rows.append(WorkAlias(key, key_term(base, line.id)))
        task.emit(rows)


def bearer_of(borne: Borne, names: list[str], all_borne: list[Borne]) -> int:
    """Where a signature of an earlier run stands now, from 1; 0 if nobody has its name.

    A newer record may have inserted an author, or spelt a name out.
    """
    place = borne.ordinal - 1
    if place < len(names) and names[place] == borne.name:
        return borne.ordinal
    # Whoever signed beside it then is somebody else.
    others = {x.name for x in all_borne if x.since <= borne.since and x.name != borne.name}
    nearest = sorted(range(len(names)), key=lambda at: abs(at - place))
    same = (at for at in nearest if names[at] == borne.name)
    alike = (
        at
        for at in nearest[: 2 * _NEARBY + 1]
        if (at == place or names[at] not in others) and compatible(names[at], borne.name)
    )
    return next(same, next(alike, -1)) + 1


def write_parts(run: Stages, lines: Table[NextLine], holders: Table[Holder]) -> list[Path]:
    """The body of the next file, in an order that later lines do not change."""
    lines += run.over("Noting namesakes", _note_holders, holders).table(NextLine)
    return run.over("Writing identities", _write, lines).files("identities")


def _note_holders(task: Task, partition: Partition) -> None:
    def lines() -> Iterator[NextLine]:
        for part in partition.slices():
            for row in part.rows(Holder):
                yield next_line(f"holder {row.key}", Held(row.key, row.by), is_new=True)

    task.emit(lines())


def _write(task: Task, partition: Partition) -> None:
    with new_file(task.path("identities")) as file:
        for part in partition.slices():
            groups = (rows for _, rows in grouped(part.rows(NextLine)))
            file.writelines(min((x.is_new, x.text) for x in rows)[1] + b"\n" for rows in groups)
