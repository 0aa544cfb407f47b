"""`--match institutions`: register the names in all affiliations, then look each name up."""

from collections.abc import Sequence, Set
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from biblift.model.institutions import Institution
from biblift.model.rows import Row
from biblift.pipeline.run import Results, Run
from biblift.pipeline.stages.admitted import Entries, look_up
from biblift.pipeline.tables import Partition, Slice, Table, by_key
from biblift.pipeline.tally import Doubt, Side
from biblift.pipeline.task import Task
from biblift.rdf.terms import text_of
from biblift.resolving import institution_matching as matching
from biblift.resolving.affiliations import Name, names_in
from biblift.resolving.clusters import Lookup
from biblift.resolving.institution_corrections import InstitutionCorrections
from biblift.resolving.institution_matching import Bearer, Bearers, Candidate, Spelling
from biblift.resolving.institutions import (
    ROR,
    AffiliationText,
    InstitutionClaim,
    text_term,
)


class Reading(Row):
    """The names in the text that is the key, kept so that each text is parsed once."""

    country: str | None
    names: list[Name]


class Register(NamedTuple):
    claims: Table[InstitutionClaim]
    """The institutions that have no ROR id."""
    readings: Table[Reading]
    by_words: Path | None


class Found(NamedTuple):
    institution: Institution
    cause: str
    ranking: Sequence[Candidate] = ()


def give_spellings(task: Task, claims: list[InstitutionClaim]) -> None:
    if "institutions" in task.setup.match:
        task.emit(each for claim in claims for each in matching.ror_spellings(claim))


def register_names(run: Run, texts: Table[AffiliationText], joined: Results) -> Register:
    """`joined` has the rows of `give_spellings`."""
    if "institutions" not in run.setup.match:
        return Register(Table(InstitutionClaim), Table(Reading), None)
    read = run.over("Reading affiliations", _read, texts)
    spellings = read.table(Spelling) + joined.table(Spelling)
    registered = run.over("Registering names", _register, spellings)
    by_words = look_up(run, "Indexing all names", _by_words, registered.table(Bearers))
    return Register(registered.table(InstitutionClaim), read.table(Reading), by_words)


def _read(task: Task, partition: Partition) -> None:
    for part in partition.slices():
        texts = {(row.key, row.country) for row in part.rows(AffiliationText)}
        readings = [Reading(text, country, names_in(text, country)) for text, country in texts]
        task.emit(readings)
        task.emit(matching.spellings_of(name for each in readings for name in each.names))


def _register(task: Task, partition: Partition) -> None:
    largest = int(task.tools.weights["institutions"].limits["largest block"])
    for part in partition.slices():
        rows: list[Row] = []
        for spellings in by_key(part.rows(Spelling)).values():
            bearers, inferred = matching.register(spellings, task.setup.base, largest)
            rows += [bearers, *(InstitutionClaim(each.term, each) for each in inferred)]
        task.emit(rows)


def _by_words(task: Task, blocks: Table[Bearers]) -> Entries:
    return ((block.key, block.bearers) for block in blocks)


class Matcher:
    """Scores the names in a text against the register."""

    def __init__(self, by_words: Path | None, task: Task) -> None:
        self._by_words = Lookup(by_words, list[Bearer])
        self._base = task.setup.base
        self._task = task
        self._names: dict[tuple[str, str | None], list[Name]] = {}

    def prepare(self, part: Slice) -> None:
        """Take the readings of the texts that are asked for next."""
        self._names = {(row.key, row.country): row.names for row in part.rows(Reading)}

    def found(self, text: str, country: str | None, parted: Set[str]) -> list[Found]:
        """`parted` has the terms that corrections keep from any other institution."""
        names = self._names.get((text, country))
        if names is None:
            names = names_in(text, country)
        return [self._matched(name, parted) for name in names]

    def _matched(self, name: Name, parted: Set[str]) -> Found:
        weights, ranking = self._task.tools.weights["institutions"], []
        own = Institution(text_term(self._base, name.text), (name.text,), name.country)
        if own.term not in parted:
            spans = matching.spans_of(name)
            ranking = matching.ranked(name, spans, self._by_words.among(list(spans)), weights)
        if best := matching.chosen(ranking, weights):
            own = replace(own, term=best.bearer.term)
        return Found(own, "a name in the text", ranking)

    def close(self) -> None:
        self._by_words.close()


def doubt(
    task: Task, corrections: InstitutionCorrections, text: AffiliationText, found: Found
) -> None:
    """A name that stays its own institution, though it holds another's."""
    term = found.institution.term
    other = next((each for each in found.ranking if each.bearer.term != term), None)
    if not other or term.startswith(ROR) or corrections.decide(term, other.bearer.term):
        return
    weights = task.tools.weights["institutions"]
    if other.score >= weights.doubt and term == text_term(
        task.setup.base, found.institution.names[0]
    ):
        left = Side(text_of(term), (found.institution.names[0], text.key))
        right = Side(text_of(other.bearer.term), (other.bearer.name, other.bearer.country or ""))
        evidence = weights.evidence(other.features)
        task.tally.doubt(Doubt("institutions", left, right, other.score, evidence, len(text.works)))


def reasons(task: Task, text: str, found: Found) -> str:
    lines = [f'"{text}" names {text_of(found.institution.term)}, by {found.cause}']
    for each in found.ranking:
        evidence = task.tools.weights["institutions"].evidence(each.features)
        parts = ", ".join(f"{name} {part:+}" for name, part in evidence)
        lines.append(f"  {text_of(each.bearer.term)}: score {each.score:g} ({parts})")
    return "\n".join(lines)
