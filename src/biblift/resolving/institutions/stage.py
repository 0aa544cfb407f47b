"""Institutions are registered by their names, and then each text is looked up once."""

from contextlib import closing
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from biblift.matching.edges import Usage
from biblift.model.institutions import Affiliation, Institution, InstitutionLinks
from biblift.model.rows import Alias, Basis, Holder, Row
from biblift.model.works import Work
from biblift.resolving.institutions import register, stated
from biblift.resolving.institutions.affiliations import Reading, read
from biblift.resolving.institutions.directory import Directory, Resolved
from biblift.resolving.institutions.register import Bearers, Spelling
from biblift.resolving.institutions.ror_data import ror_claims
from biblift.resolving.institutions.stated import (
    ROR,
    AffiliationText,
    ExactName,
    InstitutionClaim,
    Placed,
    as_stated,
    text_term,
)
from biblift.running.stages import Entries, Results, Stages
from biblift.running.task import Task
from biblift.tables.lookup import Lookup
from biblift.tables.table import Partition, Slice, Table, by_key

__all__ = ["Linker", "Resolved", "give_rows", "resolve"]

_KIND = "institutions"


class _Reading(Row):
    """A text with the names in it."""

    text: AffiliationText
    reading: Reading


def give_rows(task: Task, works: list[Work]) -> None:
    task.emit(stated.institution_rows(works))


def resolve(run: Stages, rows: Results, holders: Path | None) -> Resolved:
    claims, texts = rows.table(InstitutionClaim), rows.table(AffiliationText)
    if ror_data := run.setup.ror_data:
        claims += run.over_each("Reading ROR", _read_ror, [ror_data]).table(InstitutionClaim)
    joined = run.over("Joining institutions", _join_claims, claims)
    known, resolved = joined.table(InstitutionClaim), Resolved()
    resolved.by_exact_name = run.look_up("Indexing exact names", _by_name, joined.table(ExactName))
    readings = Table(_Reading)
    if _KIND in run.setup.match:
        done = run.over("Reading affiliations", _read, texts)
        readings, spellings = done.table(_Reading), done.table(Spelling) + joined.table(Spelling)
        step = partial(_register, holders=holders)
        registered = run.defer(run.over("Registering names", step, spellings))
        resolved.by_words = run.look_up("Indexing all names", _by_words, registered.table(Bearers))
        known += registered.table(InstitutionClaim)
    resolved.by_term = run.look_up("Indexing institutions", _by_term, known)
    if readings or resolved.by_term or run.tools.corrections.verdicts(_KIND):
        place = partial(_place, resolved=resolved)
        placed = run.defer(run.over("Placing affiliations", place, readings or texts))
        resolved.tables = [placed.table(Placed)]
    run.discard(claims, texts, readings)
    return resolved


def _read_ror(task: Task, path: Path) -> None:
    task.emit(ror_claims(path))


def _join_claims(task: Task, partition: Partition) -> None:
    for part in partition.slices():
        claims = list(map(stated.one_claim, by_key(part.rows(InstitutionClaim)).values()))
        task.emit(claims)
        task.emit(name for claim in claims for name in stated.exact_names(claim))
        if _KIND in task.setup.match:
            task.emit(each for claim in claims for each in register.ror_spellings(claim))


def _texts(part: Slice) -> list[AffiliationText]:
    """Each text once for each country."""
    texts: dict[tuple[str, str | None], AffiliationText] = {}
    for row in part.rows(AffiliationText):
        if (first := texts.setdefault((row.key, row.country), row)) is not row:
            first.works += row.works
    for text in texts.values():
        text.works.sort()
    return list(texts.values())


def _read(task: Task, partition: Partition) -> None:
    for part in partition.slices():
        readings = [_Reading(x.key, x, read(x.key, x.country)) for x in _texts(part)]
        task.emit(readings)
        task.emit(register.spellings_of(name for x in readings for name in x.reading.names))


def _register(task: Task, partition: Partition, holders: Path | None) -> None:
    largest = int(task.tools.weights[_KIND].limits["largest block"])
    with closing(Lookup(holders, str)) as held:
        for part in partition.slices():
            rows: list[Row] = []
            for spellings in by_key(part.rows(Spelling)).values():
                bearers, inferred = register.register(spellings, task.setup.base, largest, held.get)
                rows += [bearers, *(InstitutionClaim(each.term, each) for each in inferred)]
                rows += [Holder(each.term, each.country) for each in inferred if each.country]
            task.emit(rows)


def _by_words(task: Task, blocks: Table[Bearers]) -> Entries:
    return ((block.key, block.bearers) for block in blocks)


def _by_term(task: Task, claims: Table[InstitutionClaim]) -> Entries:
    for part in Partition([claims]).slices():
        # Two names can give one term, and the order of the rows must not choose between them.
        for claim in sorted(
            part.rows(InstitutionClaim), key=lambda each: (each.key, each.institution.names)
        ):
            yield claim.key, claim.institution
            for alias in claim.aliases:
                yield f"<{alias}>", Institution(claim.institution.term)


def _by_name(task: Task, names: Table[ExactName]) -> Entries:
    for part in Partition([names]).slices():
        for name, bearers in by_key(part.rows(ExactName)).items():
            if bearer := stated.only_bearer(bearers):
                yield name, bearer


def _place(task: Task, partition: Partition, resolved: Resolved) -> None:
    with closing(Directory(resolved, task)) as directory:
        for part in partition.slices():
            readings = part.rows(_Reading) or [
                _Reading(x.key, x, Reading([])) for x in _texts(part)
            ]
            names = [name for each in readings for name in each.reading.names]
            directory.prepare([each.key for each in readings], names)
            rows: list[Row] = []
            for each in readings:
                rows += _placed(task, directory, each.text, each.reading)
            task.emit(rows)


def _placed(task: Task, directory: Directory, text: AffiliationText, reading: Reading) -> list[Row]:
    own, moved = text_term(task.setup.base, text.key), directory.answers.moved
    institutions, decisions, is_nowhere = directory.placement(text, reading)
    named = tuple({each.term: each for each in institutions}.values())
    rows: list[Row] = [*decisions, *(Usage(each.term, text.works) for each in named)]
    if named or is_nowhere:
        rows += [Placed(work, text.key, text.country, named) for work in set(text.works)]
    for term in [each.term for each in named] or [own]:
        # A text that names two institutions offers both, and so is the alias of neither.
        if term in moved:
            rows += [Alias(each, moved[term], Basis.CORRECTION) for each in (own, term)]
        elif term != own:
            rows.append(Alias(own, term))
    return rows


class Linker:
    def __init__(self, resolved: Resolved, task: Task) -> None:
        self._task = task
        self._directory = Directory(resolved, task)

    def links(self, works: list[Work], part: Slice) -> InstitutionLinks:
        base, answers = self._task.setup.base, self._directory.answers
        placed = {(row.text, row.country): row.institutions for row in part.rows(Placed)}
        named: InstitutionLinks = {}
        for each in {a for work in works for c in work.creators for a in c.affiliations}:
            own = stated.own_term(base, each)
            found = None if each.ror else placed.get((each.name, each.country))
            found = (as_stated(each, own),) if found is None else found
            if answers:
                terms = [own, *(institution.term for institution in found)]
                self._task.tally.matched.update(answers.entries_on(terms))
                found = tuple(replace(i, term=answers.moved.get(i.term, i.term)) for i in found)
            named[each] = found
        known = self._directory.by_term.among([i.term for each in named.values() for i in each])
        return {
            each: tuple([self._final(known.get(i.term, i), each) for i in found])
            for each, found in named.items()
        }

    def _final(self, institution: Institution, affiliation: Affiliation) -> Institution:
        institution = self._settled(institution)
        if institution.parents and self._task.setup.ror_data:
            institution = replace(institution, above=self._above(institution))
        if affiliation.dblp:
            keep_ours = self._task.setup.keep_iris
            return stated.as_in_dblp(institution, affiliation.dblp, keep_ours=keep_ours)
        return institution

    def _settled(self, institution: Institution) -> Institution:
        """With its parents' own terms, and the user's corrections."""
        answers = self._directory.answers
        if institution.parents:
            known = self._directory.by_term.among(institution.parents)
            parents = {p for p in institution.parents if p.startswith(ROR) and p not in known}
            parents |= {each.term for each in known.values()}
            parents = {answers.moved.get(each, each) for each in parents}
            institution = replace(institution, parents=tuple(sorted(parents - {institution.term})))
        return answers.corrected(institution) if answers else institution

    def _above(self, institution: Institution) -> tuple[Institution, ...]:
        chain, seen = [institution], {institution.term}
        for each in chain:
            new = [parent for parent in each.parents if parent not in seen]
            seen.update(new)
            known = self._directory.by_term.among(new)
            chain += [self._settled(known[parent]) for parent in new if parent in known]
        return tuple(chain[1:])

    def close(self) -> None:
        self._directory.close()
