"""Which inferred person has which of the terms that were published.

Resolving names each inferred person after their earliest signature. Then each published term goes
to the person who has most of its signatures. Whoever gets several keeps the oldest, and the others
become aliases. Since signatures keep all their terms, the same clusters always get the same ones.
"""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from biblift.identities.file import Borne
from biblift.identities.memory import Memory, bearer_of
from biblift.identities.rows import EarlierAlias, Recalled
from biblift.model.people import CreatorKind
from biblift.model.rows import Alias, Basis, Row, Value
from biblift.resolving.people.persons import Attribution
from biblift.resolving.people.terms import is_inferred, renamed
from biblift.running.stages import Entries, Stages
from biblift.running.task import Task
from biblift.tables.table import Partition, Table, by_key


class Name(Value, frozen=True):
    """Of an inferred person who does not simply keep the term of their earliest signature."""

    term: str
    is_new: bool
    is_joined: bool
    """Whether other published terms lead to them too."""


class _Vote(Row):
    """A signature that has had the term of this key."""

    person: str
    """Whose it is now; empty if it is gone, or in its name's bucket."""
    since: int = 0
    is_weak: bool = False
    is_corrected: bool = False


class _Claim(Row):
    """A term that is published, for the person of this key."""

    term: str
    """Empty if there is none: the person only has a signature that another had."""
    since: int = 0
    votes: int = 0
    """Those that are not weak; -1 if the term is the person's own, and went to another."""
    is_corrected: bool = False


class _Named(Row):
    name: Name


def name_people(
    run: Stages, memory: Memory, recalled: Table[Recalled], signed: Table[Attribution] | None
) -> Path | None:
    """A look-up of each `Name`, by the term that resolving gave."""
    if not (recalled and signed):
        return None
    voted = run.over("Recalling people", _vote, recalled, signed, memory.aliases)
    counted = run.defer(run.over("Counting signatures", _count, voted.table(_Vote)))
    claims = voted.table(_Claim) + counted.table(_Claim)
    step = partial(_choose, generation=memory.generation)
    named = run.defer(run.over("Keeping people's IRIs", step, claims)).table(_Named)
    run.discard(voted.table(_Vote), claims)
    return run.look_up("Indexing people's IRIs", _names, named)


def _vote(task: Task, partition: Partition) -> None:
    inferred = f"<{task.setup.base}pid/match/"
    for part in partition.slices():
        works, rows = by_key(part.rows(Attribution)), list[Row]()
        for key, lines in by_key(part.rows(Recalled)).items():
            signers = sorted(works.get(key, ()), key=lambda each: each.ordinal)
            names, had = [each.name for each in signers], set[tuple[int, str]]()
            borne = lines[0].line.signers
            if len(lines) > 1:
                borne = sorted({x for each in lines for x in each.line.signers}, key=_strong_first)
            for each in borne:
                if each.term.startswith(inferred):
                    ordinal = bearer_of(each, names, borne)
                    if (ordinal, each.term) not in had:
                        had.add((ordinal, each.term))
                        now = signers[ordinal - 1].signature if ordinal else None
                        rows.append(
                            _Vote(each.term, now.creator, each.since, each.is_weak, now.corrected)
                            if now and now.kind is CreatorKind.PERSON
                            else _Vote(each.term, "")
                        )
            for signer in signers:
                term = signer.signature.creator
                if (signer.ordinal, term) not in had and term.startswith(inferred):
                    rows.append(_Claim(term, ""))
        # Such a term is taken, though no signature may remember it.
        formers = (each.former for each in part.rows(EarlierAlias))
        rows += [_Claim(term, term, votes=-1) for term in formers if term.startswith(inferred)]
        task.emit(rows)


def _strong_first(borne: Borne) -> tuple[bool, Borne]:
    return borne.is_weak, borne


def _count(task: Task, partition: Partition) -> None:
    for part in partition.slices():
        rows: list[Row] = []
        for term, votes in by_key(part.rows(_Vote)).items():
            winner = _winner(term, votes)
            if winner:
                own = [each for each in votes if each.person == winner]
                strong, since = sum([not x.is_weak for x in own]), min([x.since for x in own])
                rows.append(_Claim(winner, term, since, strong, own[0].is_corrected))
            else:
                rows.append(Alias(term, "", Basis.MEMORY))
            if winner != term:
                rows.append(_Claim(term, term, votes=-1))
        task.emit(rows)


def _winner(term: str, votes: list[_Vote]) -> str:
    """In a tie, the part with the signature that the term is made of keeps it."""
    if len(votes) == 1:
        return votes[0].person
    strong = Counter([each.person for each in votes if each.person and not each.is_weak])
    counts = strong or Counter([each.person for each in votes if each.person])
    return min(counts, key=lambda each: (-counts[each], each != term, each), default="")


def _choose(task: Task, partition: Partition, generation: int) -> None:
    for part in partition.slices():
        groups = by_key(part.rows(_Claim)).items()
        task.emit(
            row
            for person, claims in groups
            if len(claims) > 1 or claims[0].term != person or claims[0].votes < 0
            for row in _chosen(person, claims, task.setup.base, generation)
        )


def _chosen(person: str, claims: list[_Claim], base: str, generation: int) -> Iterator[Row]:
    won = [each for each in claims if each.term and each.votes >= 0]
    won.sort(key=lambda each: (each.since, -each.votes, each.term))
    term = person
    if is_inferred(base, person):
        if won:
            term = won.pop(0).term
        elif any(each.votes < 0 for each in claims):
            term = renamed(person, generation)
        is_new = not any(each.term == term and each.votes >= 0 for each in claims)
        if term != person or is_new or won:
            yield _Named(person, Name(term, is_new, bool(won)))
    for each in won:
        basis = Basis.CORRECTION if each.is_corrected else Basis.MEMORY
        yield Alias(each.term, term if each.votes else "", basis)


def _names(task: Task, named: Table[_Named]) -> Entries:
    return ((each.key, each.name) for each in named)
