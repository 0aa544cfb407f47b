"""Who is behind each signature: first by identifiers, then by matching and the user's answers."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Any

from msgspec import msgpack

from biblift.iris import name_term
from biblift.model.people import Creator, CreatorKind, Signature
from biblift.model.rows import Alias
from biblift.model.works import Work
from biblift.resolving.people import matching, stated
from biblift.resolving.people.answers import Answers, Bearers, author_ids_named
from biblift.resolving.people.persons import Attribution
from biblift.resolving.people.stated import (
    DECLARED,
    GroupName,
    IdentifiedAuthor,
    People,
    PersonInDblp,
    RevealedOrcid,
    UnidentifiedAuthor,
    without_dblp,
)
from biblift.running.reuse import reusing
from biblift.running.stages import Entries, Results, Stages
from biblift.running.task import Task
from biblift.tables.components import connected
from biblift.tables.lookup import Lookup
from biblift.tables.table import Partition, Slice, Table, by_key, slice_with


@dataclass
class Resolved:
    orcids: Table[RevealedOrcid] = field(default_factory=lambda: Table(RevealedOrcid))
    groups: Path | None = None
    in_dblp: Path | None = None
    attributions: Table[Attribution] | None = None
    """One for each signature, if matching or corrections have a say."""

    @property
    def tables(self) -> list[Table[Any]]:
        return [self.orcids if self.attributions is None else self.attributions]


def give_rows(task: Task, works: list[Work]) -> None:
    task.emit(stated.person_rows(works, task.setup.base, keep_iris=task.setup.keep_iris))


def resolve(run: Stages, works: Table[Work], rows: Results, bearers: Bearers) -> Resolved:
    corrections = run.tools.corrections
    ids = author_ids_named(corrections)
    named = run.over_each("Reading author ids", _ask_for_orcids, [ids] if ids else [])
    author_ids = (
        rows.table(IdentifiedAuthor),
        rows.table(UnidentifiedAuthor) + named.table(UnidentifiedAuthor),
    )
    revealed = run.over("Resolving people", _resolve_author_ids, *author_ids)
    run.discard(*author_ids)
    in_dblp = rows.table(PersonInDblp) + revealed.table(PersonInDblp)
    resolved = Resolved(
        revealed.table(RevealedOrcid),
        run.look_up("Listing groups", _list_groups, rows.table(GroupName)),
        run.look_up("Joining dblp's people", _join_dblp_people, in_dblp),
    )
    if (
        "people" in run.setup.match
        or corrections.verdicts("people")
        or corrections.namings("people")
    ):
        answers = _answers(run, resolved, bearers)
        step = partial(_list_signers, resolved=resolved, answers=answers)
        listed = run.defer(run.over("Listing signatures", step, works, resolved.orcids))
        resolved.attributions = matching.attribute(run, listed, answers)
    return resolved


def _ask_for_orcids(task: Task, author_ids: list[str]) -> None:
    """A correction follows an author id to its ORCID, as a signature does."""
    task.emit(UnidentifiedAuthor(each, DECLARED) for each in author_ids)


def _resolve_author_ids(task: Task, partition: Partition) -> None:
    for part in partition.slices():
        known, asked = part.rows(IdentifiedAuthor), part.rows(UnidentifiedAuthor)
        task.emit(stated.author_ids(known, asked, task.setup.base))


def _list_groups(task: Task, names: Table[GroupName]) -> Entries:
    return ((each.key, True) for each in names)


def _join_dblp_people(task: Task, rows: Table[PersonInDblp]) -> Entries:
    for cluster in connected(rows, PersonInDblp, lambda x: (x.key, x.dblp), task.setup.folder):
        yield from stated.dblp_people(cluster)


def _answers(run: Stages, resolved: Resolved, bearers: Bearers) -> Answers:
    revealed = slice_with(DECLARED, resolved.orcids).among(RevealedOrcid, {DECLARED})
    orcids = {row.author_id: row.orcid for row in revealed}
    with closing(Lookup(resolved.in_dblp, str)) as in_dblp:
        people = People(run.setup.base, in_dblp)

        def meant(who: Creator) -> Signature:
            return people.signatures([who], orcids, {})[0]

        return Answers(run.tools.corrections, run.setup.base, meant, people.parted, bearers)


class _Stated:
    """The creators that identifiers state, before anything is inferred."""

    def __init__(self, resolved: Resolved, task: Task, parted: set[str]) -> None:
        self._keep_iris = task.setup.keep_iris
        self._in_dblp, self._groups = Lookup(resolved.in_dblp, str), Lookup(resolved.groups, bool)
        self._people = People(task.setup.base, self._in_dblp, parted)

    def signatures(self, works: list[Work], part: Slice) -> Iterator[list[Signature]]:
        orcids: dict[str, dict[str, str]] = {}
        for row in part.rows(RevealedOrcid):
            orcids.setdefault(row.key, {})[row.author_id] = row.orcid
        groups = self._groups.among([each.name for work in works for each in work.creators])
        for work in works:
            creators = list(map(without_dblp, work.creators)) if self._keep_iris else work.creators
            signatures = self._people.signatures(creators, orcids.get(work.key, {}), groups)
            if self._keep_iris:
                for signature, creator in zip(signatures, work.creators, strict=True):
                    signature.in_dblp = (not creator.ambiguous and creator.dblp) or ""
            yield signatures

    def close(self) -> None:
        self._in_dblp.close()
        self._groups.close()


def _list_signers(task: Task, partition: Partition, resolved: Resolved, answers: Answers) -> None:
    with closing(_Stated(resolved, task, answers.parted)) as people:
        for part in partition.slices():
            works = part.rows(Work)
            signed = list(people.signatures(works, part))
            step = partial(matching.list_signers, works=works, stated=signed, answers=answers)
            if answers:  # They depend on other works, and on the identities file.
                step(task)
            else:
                reusing(task, "signers", [*part.encoded(), msgpack.encode(signed)], step)


class Linker:
    """Gives each signature its creator."""

    def __init__(self, resolved: Resolved, task: Task) -> None:
        self._task = task
        self._stated = _Stated(resolved, task, set()) if resolved.attributions is None else None

    def links(self, works: list[Work], part: Slice) -> list[list[Signature]]:
        if self._stated:
            return list(self._stated.signatures(works, part))
        signed = by_key(sorted(part.rows(Attribution), key=attrgetter("ordinal")))
        return [[each.signature for each in signed.get(work.key, ())] for work in works]

    def close(self) -> None:
        if self._stated:
            self._stated.close()


def account_for(task: Task, works: list[Work], linked: list[list[Signature]]) -> None:
    """Count the signatures, and offer the terms that their identifiers give alone as aliases."""
    base, aliases, by_name = task.setup.base, [], 0
    for work, signatures in zip(works, linked, strict=True):
        for creator, signature in zip(work.creators, signatures, strict=True):
            by_name += signature.kind is CreatorKind.AMBIGUOUS
            if (creator.ids or creator.orcid) and not (creator.ambiguous or signature.detached):
                term = signature.creator
                aliases += [Alias(each, term) for each in stated.terms_of(creator, base) - {term}]
                # Without the other record, this signature would be in its name's bucket.
                if creator.ids and len(work.records) > 1 and "people" not in task.setup.match:
                    aliases.append(Alias(name_term(base, creator.name), term))
    task.emit(aliases)
    task.tally.count("signatures", "by name only", by_name)
