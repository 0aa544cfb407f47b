"""Which institutions an affiliation names."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from biblift.model.institutions import Affiliation, Institution, InstitutionLinks
from biblift.model.rows import Alias, Explanation
from biblift.model.works import Work
from biblift.pipeline.run import Run
from biblift.pipeline.stages.admitted import Admitted, Entries, look_up
from biblift.pipeline.tables import Partition, Slice, Table, by_key
from biblift.pipeline.task import Task
from biblift.rdf.terms import text_of
from biblift.resolving import institutions
from biblift.resolving.clusters import Lookup
from biblift.resolving.institution_corrections import InstitutionCorrections
from biblift.resolving.institutions import (
    ROR,
    AffiliationText,
    ExactName,
    Placed,
    RorClaim,
    as_stated,
    name_slug,
    ror_term,
    text_term,
)
from biblift.resolving.ror_data import ror_claims


@dataclass
class Decisions:
    tables: list[Table[Any]] = field(default_factory=list)
    by_term: Path | None = None
    by_exact_name: Path | None = None


def give_rows(task: Task, works: list[Work]) -> None:
    task.emit(institutions.institution_rows(works))


def resolve_institutions(run: Run, admitted: Admitted) -> Decisions:
    claims, texts = admitted.rows.table(RorClaim), admitted.rows.table(AffiliationText)
    if run.setup.ror_data:
        claims += run.over_each("Reading ROR", _read_ror, [run.setup.ror_data]).table(RorClaim)
    known = run.over("Joining institutions", _join_claims, claims)
    decided = Decisions(
        by_term=look_up(run, "Indexing institutions", _by_term, known.table(RorClaim)),
        by_exact_name=look_up(run, "Indexing their names", _by_name, known.table(ExactName)),
    )
    if decided.by_term or run.tools.corrections.by_kind.get("institutions"):
        placed = run.over("Placing affiliations", partial(_place, decided=decided), texts)
        decided.tables = [run.defer(placed).table(Placed)]
    run.discard(claims, texts)
    return decided


def _read_ror(task: Task, path: Path) -> None:
    task.emit(ror_claims(path, parents=task.setup.extras))


def _join_claims(task: Task, partition: Partition) -> None:
    for part in partition.slices():
        claims = list(map(institutions.one_claim, by_key(part.rows(RorClaim)).values()))
        task.emit(claims)
        task.emit(name for claim in claims for name in institutions.exact_names(claim))


def _by_term(task: Task, claims: Table[RorClaim]) -> Entries:
    for claim in claims:
        yield claim.key, claim.institution
        for alias in claim.aliases:
            yield f"<{alias}>", Institution(claim.key)


def _by_name(task: Task, names: Table[ExactName]) -> Entries:
    for part in Partition([names]).slices():
        for name, bearers in by_key(part.rows(ExactName)).items():
            if bearer := institutions.only_bearer(bearers):
                yield name, bearer


class _Directory:
    """The look-ups, as the corrections change them."""

    def __init__(self, decided: Decisions, task: Task) -> None:
        self._base = task.setup.base
        self.by_term = Lookup(decided.by_term, Institution)
        self._by_exact_name = Lookup(decided.by_exact_name, ExactName)
        self.corrections = InstitutionCorrections(
            task.tools.corrections, self._base, lambda text: self._named(text, None, set())[0]
        )

    def _named(
        self, text: str, country: str | None, parted: set[str]
    ) -> tuple[tuple[str, ...], str]:
        own = text_term(self._base, text)
        bearer = None if own in parted else self._by_exact_name.get(name_slug(text))
        if bearer and (not country or bearer.country in (None, country)):
            return (bearer.term,), "exact name"
        return (own,), ""

    def named(self, text: str, country: str | None) -> tuple[tuple[str, ...], str]:
        return self._named(text, country, self.corrections.parted)

    def close(self) -> None:
        self.by_term.close()
        self._by_exact_name.close()


def _place(task: Task, partition: Partition, decided: Decisions) -> None:
    with closing(_Directory(decided, task)) as directory:
        for part in partition.slices():
            users: dict[tuple[str, str | None], list[str]] = {}
            for row in part.rows(AffiliationText):
                users.setdefault((row.key, row.country), []).extend(row.works)
            task.emit(
                row
                for (text, country), works in users.items()
                for row in _placed(task, directory, text, country, works)
            )


def _placed(
    task: Task, directory: _Directory, text: str, country: str | None, works: list[str]
) -> Iterator[Alias | Explanation | Placed]:
    own = text_term(task.setup.base, text)
    terms, cause = directory.named(text, country)
    moved = directory.corrections.moved
    if terms != (own,) or own in moved:
        task.tally.count("joins", f"affiliations by {cause or 'a correction'}")
        yield Alias(own, moved.get(terms[0], terms[0]))
        yield from (Placed(work, text, country, terms) for work in works)
        if task.setup.explaining:
            reason = f'"{text}" is {text_of(terms[0])}, by {cause or "a correction"}'
            yield from (Explanation(work, reason) for work in works)


class Linker:
    def __init__(self, decided: Decisions, task: Task) -> None:
        self._task = task
        self._directory = _Directory(decided, task)

    def links(self, works: list[Work], decisions: Slice) -> list[InstitutionLinks]:
        base, corrections = self._task.setup.base, self._directory.corrections
        placed = {(row.text, row.country): row.terms for row in decisions.rows(Placed)}
        terms: dict[Affiliation, tuple[str, ...]] = {}
        for each in {a for work in works for c in work.creators for a in c.affiliations}:
            own = ror_term(each.ror) if each.ror else text_term(base, each.name)
            found = (own,) if each.ror else placed.get((each.name, each.country), (own,))
            if corrections:
                self._task.tally.matched.update(corrections.entries_on([own, *found]))
                found = tuple(dict.fromkeys(corrections.moved.get(term, term) for term in found))
            terms[each] = found
        known = self._directory.by_term.among([term for each in terms.values() for term in each])
        links = {
            each: tuple([self._final(known.get(t) or as_stated(each, t), each) for t in found])
            for each, found in terms.items()
        }
        return [links] * len(works)

    def _final(self, institution: Institution, affiliation: Affiliation) -> Institution:
        if institution.parents:
            known = self._directory.by_term.among(institution.parents)
            parents = {p for p in institution.parents if p.startswith(ROR)}
            parents |= {each.term for each in known.values()}
            institution = replace(institution, parents=tuple(sorted(parents - {institution.term})))
        if self._directory.corrections:
            institution = self._directory.corrections.corrected(institution)
        if affiliation.dblp:
            keep_ours = self._task.setup.keep_iris
            return institutions.as_in_dblp(institution, affiliation.dblp, keep_ours=keep_ours)
        return institution

    def close(self) -> None:
        self._directory.close()
