"""Which institutions an affiliation names."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from biblift.model.institutions import Affiliation, Institution, InstitutionLinks
from biblift.model.rows import Alias, Explanation, Row, WorkKey
from biblift.model.works import Work
from biblift.pipeline.run import Run
from biblift.pipeline.stages import institutions_matching as matching
from biblift.pipeline.stages.admitted import Admitted, Entries, look_up
from biblift.pipeline.stages.institutions_matching import Found
from biblift.pipeline.tables import Partition, Slice, Table, by_key
from biblift.pipeline.task import Task
from biblift.resolving import institutions
from biblift.resolving.clusters import Lookup
from biblift.resolving.institution_corrections import InstitutionCorrections
from biblift.resolving.institutions import (
    ROR,
    AffiliationText,
    ExactName,
    InstitutionClaim,
    Placed,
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
    by_words: Path | None = None


def give_rows(task: Task, works: list[Work]) -> None:
    task.emit(institutions.institution_rows(works))


def resolve_institutions(run: Run, admitted: Admitted) -> Decisions:
    claims, texts = admitted.rows.table(InstitutionClaim), admitted.rows.table(AffiliationText)
    if run.setup.ror_data:
        claims += run.over_each("Reading ROR", _read_ror, [run.setup.ror_data]).table(
            InstitutionClaim
        )
    joined = run.over("Joining institutions", _join_claims, claims)
    register = matching.register_names(run, texts, joined)
    known = joined.table(InstitutionClaim) + register.claims
    decided = Decisions(
        by_term=look_up(run, "Indexing institutions", _by_term, known),
        by_exact_name=look_up(run, "Indexing exact names", _by_name, joined.table(ExactName)),
        by_words=register.by_words,
    )
    if decided.by_term or run.tools.corrections.verdicts("institutions"):
        placed = run.over(
            "Placing affiliations", partial(_place, decided=decided), texts, register.readings
        )
        decided.tables = [run.defer(placed).table(Placed)]
    run.discard(claims, texts, register.readings)
    return decided


def _read_ror(task: Task, path: Path) -> None:
    task.emit(ror_claims(path, parents=task.setup.extras))


def _join_claims(task: Task, partition: Partition) -> None:
    for part in partition.slices():
        claims = list(map(institutions.one_claim, by_key(part.rows(InstitutionClaim)).values()))
        task.emit(claims)
        task.emit(name for claim in claims for name in institutions.exact_names(claim))
        matching.give_spellings(task, claims)


def _by_term(task: Task, claims: Table[InstitutionClaim]) -> Entries:
    for part in Partition([claims]).slices():
        # Two names can give one term, and the order of the rows must not choose between them.
        for claim in sorted(
            part.rows(InstitutionClaim), key=lambda each: (each.key, each.institution.names)
        ):
            yield claim.key, claim.institution
            for alias in claim.aliases:
                yield f"<{alias}>", Institution(claim.key)


def _by_name(task: Task, names: Table[ExactName]) -> Entries:
    for part in Partition([names]).slices():
        for name, bearers in by_key(part.rows(ExactName)).items():
            if bearer := institutions.only_bearer(bearers):
                yield name, bearer


class _Directory:
    """Which institutions a text names, by the look-ups and the corrections."""

    def __init__(self, decided: Decisions, task: Task) -> None:
        self._task = task
        self._base = task.setup.base
        self._matching = decided.by_words is not None
        self.by_term = Lookup(decided.by_term, Institution)
        self._by_exact_name = Lookup(decided.by_exact_name, ExactName)
        self.matcher = matching.Matcher(decided.by_words, task)
        self._parted: set[str] = set()
        self.corrections = InstitutionCorrections(
            task.tools.corrections,
            self._base,
            lambda text: tuple(each.institution.term for each in self.found(text, None)),
        )
        self._parted = self.corrections.parted

    def worth_placing(self, texts: list[AffiliationText]) -> list[AffiliationText]:
        """A plain export joins few texts, and one query tells which."""
        if self._matching or self.corrections:
            return texts
        slugs = [name_slug(text.key) for text in texts]
        known = self._by_exact_name.among(slugs)
        return [text for text, slug in zip(texts, slugs, strict=True) if slug in known]

    def found(self, text: str, country: str | None) -> list[Found]:
        """Nothing, if the text stands for itself."""
        if text_term(self._base, text) in self._parted:
            return []
        bearer = self._by_exact_name.get(name_slug(text))
        if bearer and (not country or bearer.country in (None, country)):
            return [Found(Institution(bearer.term), "exact name")]
        return self.matcher.found(text, country, self._parted) if self._matching else []

    def close(self) -> None:
        for lookup in (self.by_term, self._by_exact_name, self.matcher):
            lookup.close()


def _place(task: Task, partition: Partition, decided: Decisions) -> None:
    with closing(_Directory(decided, task)) as directory:
        for part in partition.slices():
            directory.matcher.prepare(part)
            users: dict[tuple[str, str | None], list[WorkKey]] = {}
            for row in directory.worth_placing(part.rows(AffiliationText)):
                users.setdefault((row.key, row.country), []).extend(row.works)
            task.emit(
                row
                for (text, country), works in users.items()
                for row in _placed(task, directory, AffiliationText(text, country, works))
            )


def _placed(task: Task, directory: _Directory, text: AffiliationText) -> Iterator[Row]:
    own, moved = text_term(task.setup.base, text.key), directory.corrections.moved
    found = directory.found(text.key, text.country)
    named = tuple({each.institution.term: each.institution for each in found}.values())
    first = named[0].term if named else own
    if (current := moved.get(first, first)) != own:
        cause = "a correction" if first in moved else found[0].cause
        task.tally.count("joins", f"affiliations by {cause}")
        yield Alias(own, current)
    if found:
        yield from (Placed(work, text.key, text.country, named) for work in text.works)
    for each in found:
        matching.doubt(task, directory.corrections, text, each)
        if task.setup.explaining:
            yield from (
                Explanation(work, matching.reasons(task, text.key, each)) for work in text.works
            )


class Linker:
    def __init__(self, decided: Decisions, task: Task) -> None:
        self._task = task
        self._directory = _Directory(decided, task)

    def links(self, works: list[Work], decisions: Slice) -> list[InstitutionLinks]:
        base, corrections = self._task.setup.base, self._directory.corrections
        placed = {(row.text, row.country): row.institutions for row in decisions.rows(Placed)}
        named: InstitutionLinks = {}
        for each in {a for work in works for c in work.creators for a in c.affiliations}:
            own = ror_term(each.ror) if each.ror else text_term(base, each.name)
            found = None if each.ror else placed.get((each.name, each.country))
            found = found or (as_stated(each, own),)
            if corrections:
                terms = [own, *(institution.term for institution in found)]
                self._task.tally.matched.update(corrections.entries_on(terms))
                found = tuple(replace(i, term=corrections.moved.get(i.term, i.term)) for i in found)
            named[each] = found
        known = self._directory.by_term.among([i.term for each in named.values() for i in each])
        links = {
            each: tuple([self._final(known.get(i.term, i), each) for i in found])
            for each, found in named.items()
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
