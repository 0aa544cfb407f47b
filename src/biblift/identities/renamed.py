"""Works whose only record has a new id, as an entry of a list has with a DOI or another key.

Nothing else ties the two together, so a work that is gone and one that is new count as one if
they alone have that title, first creator, year and type.
"""

from hashlib import sha256

from msgspec.structs import replace

from biblift.identities.file import Published
from biblift.identities.rows import Recalled, next_line
from biblift.iris import key_term
from biblift.model.rows import Row, WorkKey
from biblift.model.works import Work, first_text
from biblift.running.stages import Stages
from biblift.running.task import Task
from biblift.spelling import comparable
from biblift.tables.table import Partition, Table, by_key

_OUTLINED = ("dblp:title", "dblp:yearOfPublication", "rdf:type", "dblp:pagination")
_TELLING_WORDS = 5


class Orphan(Row):
    """Under its outline, the line of a record that this run lacks."""

    line: Published


class _Newcomer(Row):
    """Under its outline, a work of which the memory has no line."""

    work: WorkKey


def outline_of(work: Work) -> str:
    """Empty if there is too little to go by."""
    title, year, kind, pages = (first_text(work.facts, key) for key in _OUTLINED)
    if not (work.creators and year):
        return ""
    parts = [title, work.creators[0].name.rpartition(" ")[2], year, kind]
    if len(title.split()) < _TELLING_WORDS:  # One editor writes many an "Editorial" in a year.
        parts += work.facts.get("lift:volume", ""), work.facts.get("lift:issue", ""), pages
    return sha256("|".join(map(comparable, parts)).encode()).hexdigest()[:16]


def follow_orphans(
    run: Stages, orphans: Table[Orphan], works: Table[Work], recalled: Table[Recalled]
) -> Table[Recalled]:
    """Their lines, under the keys of the works that have taken their place."""
    if not orphans:
        return Table(Recalled)
    newcomers = run.over("Listing new works", _list_newcomers, works, recalled).table(_Newcomer)
    return run.defer(run.over("Finding renamed works", _follow, orphans, newcomers)).table(Recalled)


def _list_newcomers(task: Task, partition: Partition) -> None:
    for part in partition.slices():
        new = part.among(Work, set(part.keys(Work)).difference(part.keys(Recalled)))
        task.emit([_Newcomer(outline, work.key) for work in new if (outline := outline_of(work))])


def _follow(task: Task, partition: Partition) -> None:
    base = task.setup.base
    for part in partition.slices():
        newcomers = by_key(part.rows(_Newcomer))
        for outline, orphans in by_key(part.rows(Orphan)).items():
            lines, heirs = [each.line for each in orphans], newcomers.get(outline, [])
            gone = [each.work for each in lines if each.work == key_term(base, each.id)]
            for line in lines:
                if len(heirs) == 1 and gone == [line.work]:
                    line = replace(line, work=key_term(base, heirs[0].work))
                    task.emit([Recalled(heirs[0].work, line)])
                task.emit([next_line(line.id, line)])
