"""Who is behind each signature."""

from biblift.iris import name_term
from biblift.model.people import CreatorKind, Inference, Signature
from biblift.model.rows import Alias
from biblift.model.works import Work
from biblift.pipeline.run import Run
from biblift.pipeline.stages.admitted import Admitted, Entries, look_up
from biblift.pipeline.stages.people_matching import match_people
from biblift.pipeline.stages.people_stated import Decisions, Stated
from biblift.pipeline.tables import Partition, Slice, Table, by_key, slice_with
from biblift.pipeline.task import Task
from biblift.resolving.clusters import connected
from biblift.resolving.people import stated
from biblift.resolving.people.declared import NamedSignature, named_signatures, people_named
from biblift.resolving.people.persons import Decision
from biblift.resolving.people.stated import (
    DECLARED,
    GroupName,
    IdentifiedAuthor,
    PersonInDblp,
    RevealedOrcid,
    UnidentifiedAuthor,
)

__all__ = ["Decisions", "Linker", "give_rows", "resolve_people"]

_INFERRED = Inference()


def give_rows(task: Task, works: list[Work]) -> None:
    task.emit(stated.person_rows(works, task.setup.base, keep_iris=task.setup.keep_iris))
    task.emit(named_signatures(people_named(task.tools.corrections), works))


def resolve_people(run: Run, admitted: Admitted) -> Decisions:
    given = admitted.rows
    ids = [author_id for each in people_named(run.tools.corrections) for author_id in each.who.ids]
    named = run.over_each("Reading declarations", _ask_for_orcids, [ids] if ids else [])
    author_ids = (
        given.table(IdentifiedAuthor),
        given.table(UnidentifiedAuthor) + named.table(UnidentifiedAuthor),
    )
    revealed = run.over("Resolving people", _resolve_author_ids, *author_ids)
    run.discard(*author_ids)
    orcids = revealed.table(RevealedOrcid)
    declared = slice_with(DECLARED, orcids).rows(RevealedOrcid)
    in_dblp = given.table(PersonInDblp) + revealed.table(PersonInDblp)
    decided = Decisions(
        [orcids],
        look_up(run, "Listing groups", _list_groups, given.table(GroupName)),
        look_up(run, "Joining dblp's people", _join_dblp_people, in_dblp),
        {row.author_id: row.orcid for row in declared if row.key == DECLARED},
        list(given.table(NamedSignature)),
    )
    if "people" in run.setup.match:
        decided.tables = [orcids, match_people(run, admitted, decided)]
    return decided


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
    for cluster in connected(
        rows, PersonInDblp, lambda row: (row.key, row.dblp), task.setup.folder
    ):
        yield from stated.dblp_people(cluster)


class Linker:
    """Gives each signature its creator, and offers the terms that it leaves behind as aliases."""

    def __init__(self, decided: Decisions, task: Task) -> None:
        self._task = task
        self._stated = Stated(decided, task)
        self._final = bool(decided.tables)

    def links(self, works: list[Work], decisions: Slice) -> list[list[Signature]]:
        linked = self._stated.signatures(works, decisions)
        inferred = by_key(decisions.rows(Decision))
        aliases: list[Alias] = []
        for work, signatures in zip(works, linked, strict=True):
            for row in inferred.get(work.key, ()):
                aliases += self._infer(signatures, row)
        if self._final:
            self._account_for(works, linked, aliases)
        return linked

    def _infer(self, signatures: list[Signature], row: Decision) -> list[Alias]:
        signature, declared = signatures[row.ordinal - 1], self._stated.declared
        former = signature.creator if signature.kind is CreatorKind.PERSON else row.term
        signature.creator, signature.kind = row.term, CreatorKind.PERSON
        signature.inference = (
            Inference(row.comment, row.buckets) if row.comment or row.buckets else _INFERRED
        )
        if declared and not declared.is_made_up(row.term):
            signature = signatures[row.ordinal - 1] = declared.applied(signature)
        terms = {former, row.term} - {signature.creator}
        return [Alias(term, signature.creator, Alias.SOLE) for term in terms]

    def _account_for(
        self, works: list[Work], linked: list[list[Signature]], aliases: list[Alias]
    ) -> None:
        base, former_terms = self._task.setup.base, self._stated.people.former_terms
        declared = self._stated.declared
        for work, signatures in zip(works, linked, strict=True):
            for ordinal, creator in enumerate(work.creators, 1):
                if (creator.ids or creator.orcid) and not creator.ambiguous:
                    term = signatures[ordinal - 1].creator
                    if (work.key, ordinal) not in declared.detached:
                        aliases += [
                            Alias(each, term, Alias.SOLE) for each in former_terms(creator, term)
                        ]
                    # Without the other record, this signature may have been in its name's bucket.
                    if creator.ids and len(work.records) > 1:
                        aliases.append(Alias(name_term(base, creator.name), term, Alias.SOLE))
        self._task.emit(aliases)
        kinds = [each.kind for signatures in linked for each in signatures]
        self._task.tally.count("signatures", "all", len(kinds))
        self._task.tally.count("signatures", "by name only", kinds.count(CreatorKind.AMBIGUOUS))

    def close(self) -> None:
        self._task.tally.matched |= self._stated.declared.matched
        self._stated.close()
