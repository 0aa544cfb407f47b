"""Which institutions a text names: by its exact name, else by the names in it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from biblift.matching.best import best
from biblift.matching.edges import CORRECTED, Decision, Edge, Evidence, Fate, Ground, Side, decided
from biblift.model.institutions import Institution
from biblift.rdf.terms import text_of
from biblift.resolving.institutions import scoring
from biblift.resolving.institutions.affiliations import Name, Reading, read
from biblift.resolving.institutions.answers import Answers
from biblift.resolving.institutions.register import Bearer
from biblift.resolving.institutions.scoring import ScoredBearer
from biblift.resolving.institutions.stated import (
    ROR,
    AffiliationText,
    ExactName,
    name_slug,
    text_term,
)
from biblift.running.task import Task
from biblift.tables.lookup import Lookup
from biblift.tables.table import Table

_KIND = "institutions"
_TIE = 0.005
"""Scores have two decimals."""


@dataclass
class Resolved:
    tables: list[Table[Any]] = field(default_factory=list)
    by_term: Path | None = None
    by_exact_name: Path | None = None
    by_words: Path | None = None


class Placement(NamedTuple):
    institutions: list[Institution]
    """None, if the text stands for itself."""
    decisions: list[Decision]
    is_nowhere: bool = False
    """Whether it is no institution, not even one of its own."""


class Directory:
    def __init__(self, resolved: Resolved, task: Task) -> None:
        self._base, self._weights = task.setup.base, task.tools.weights[_KIND]
        self._matched = task.tally.matched
        self._matching = resolved.by_words is not None
        self.by_term = Lookup(resolved.by_term, Institution)
        self._by_exact_name = Lookup(resolved.by_exact_name, ExactName)
        self._by_words = Lookup(resolved.by_words, list[Bearer])
        self._exact: dict[str, ExactName] = {}
        self._evidence: dict[tuple[tuple[str, float], ...], Evidence] = {}
        """By features, of which there are few combinations."""
        self._rankings: dict[Name, list[ScoredBearer]] = {}
        # Finding what thousands of entries mean takes longer than a task's own work.
        key = _KIND, resolved.by_term, resolved.by_exact_name, resolved.by_words
        if key not in task.tools.memo:
            self.answers = task.tools.memo[key] = Answers(task.tools.corrections, self._base)
            self.answers.settle(self._leads_to, self.by_term.get)
        self.answers = task.tools.memo[key]

    def _leads_to(self, text: str) -> tuple[str, ...]:
        reading = read(text) if self._matching else Reading([])
        self.prepare([text], reading.names)
        placement = self.placement(AffiliationText(text, None, []), reading)
        return tuple(each.term for each in placement.institutions)

    def _answer_on(self, ours: list[str], theirs: str) -> bool | None:
        return self.answers.answer_on(ours, theirs, self._matched)

    def prepare(self, texts: list[str], names: list[Name]) -> None:
        """Look up at once what the next texts, and the names in them, may lead to."""
        self._exact = self._by_exact_name.among(list(map(name_slug, texts)))
        distinct = set(names)
        bearers = self._by_words.among(list(set().union(*map(scoring.blocks_of, distinct))))
        self._rankings = {name: scoring.ranked(name, bearers, self._weights) for name in distinct}

    def placement(self, text: AffiliationText, reading: Reading) -> Placement:
        own = text_term(self._base, text.key)
        found = self._placement(text, own, reading.names)
        if reading.is_nowhere and not found.institutions and not self.answers.entries_on([own]):
            return found._replace(is_nowhere=True)
        for each in found.decisions if self.answers else ():
            if self._answer_on([own], each.edge.b.item):
                each.edge = replace(each.edge, ground=Ground.CORRECTION, cause="correction")
        return found

    def _placement(self, text: AffiliationText, own: str, names: list[Name]) -> Placement:
        if own in self.answers.parted:
            return Placement([], [])
        exact = self._exact.get(name_slug(text.key))
        if exact and (not text.country or exact.country in (None, text.country)):
            b = _side_of(exact.term, text.key, exact.country)
            edge = Edge(
                _side_of_text(text), b, Ground.IDENTIFIER, "exact name", noun="affiliations"
            )
            if self._answer_on([own], exact.term) is False:
                return Placement([], [decided(_KIND, edge, Fate.APART, CORRECTED)])
            return Placement([Institution(exact.term)], [decided(_KIND, edge, Fate.JOINED)])
        found = Placement([], [])
        for name in names:
            self._place(name, text, own, found)
        return found

    def _place(self, name: Name, text: AffiliationText, own: str, found: Placement) -> None:
        """A name that is no other institution's is one of its own."""
        weights, term = self._weights, text_term(self._base, name.text)
        institution = Institution(term, (name.text,), name.country)
        ranking = [] if term in self.answers.parted else self._rankings[name]
        if len(ranking) == 1 and ranking[0].bearer.term == own == term:
            found.institutions.append(institution)
            return
        a = _side_of_text(text)
        # A shorter run of the words is no rival to the whole name.
        rivals = [self._edge(a, each) for each in ranking if each.length == ranking[0].length]
        decisions = best(_KIND, rivals, weights, _TIE) if rivals else []
        if decisions and decisions[0].fate is Fate.JOINED:
            edge = decisions[0].edge
            if self._answer_on([own, term], edge.b.item) is False:
                decisions[0] = decided(_KIND, edge, Fate.APART, CORRECTED)
            else:
                institution = replace(institution, term=edge.b.item)
        elif name.vague:
            return
        elif term != own:
            b = _side_of(term, name.text, name.country)
            edge = Edge(a, b, Ground.SIMILARITY, "a name in the text", noun="affiliations")
            decisions = [decided(_KIND, edge, Fate.JOINED)]
        if institution.term == own or self._answer_on([own], institution.term) is not False:
            found.institutions.append(institution)
            found.decisions.extend(
                each
                for each in decisions
                if each.fate is not Fate.DOUBTFUL and each.edge.b.item != own
            )
            if institution.term == term:
                found.decisions.extend(self._doubts(institution, own, text, ranking))

    def _doubts(
        self, institution: Institution, own: str, text: AffiliationText, ranking: list[ScoredBearer]
    ) -> Iterator[Decision]:
        """On a name that stays its own institution, though it holds another's."""
        term, moved = institution.term, self.answers.moved
        other = next((each for each in ranking if each.bearer.term != term), None)
        if other and other.score >= self._weights.doubt:
            theirs = other.bearer.term
            is_open = self._answer_on([own, term], theirs) is None
            if is_open and moved.get(term, term) != moved.get(theirs, theirs):
                a = _side_of(term, institution.names[0], institution.country)
                a = replace(a, lines=(*a.lines, text.key), concerns=tuple(text.works))
                reason = "another name fits as well, or better"
                low = other.score < self._weights.same
                edge = self._edge(a, other)
                yield decided(
                    _KIND, edge, Fate.DOUBTFUL, self._weights.shortfall if low else reason
                )

    def _edge(self, a: Side, candidate: ScoredBearer) -> Edge:
        score, _, bearer, features = candidate
        b = _side_of(bearer.term, bearer.name, bearer.country)
        if not (evidence := self._evidence.get(listed := tuple(features.items()))):
            evidence = self._evidence[listed] = self._weights.evidence(features)
        return Edge(a, b, Ground.SIMILARITY, "a name in the text", score, evidence, "affiliations")

    def close(self) -> None:
        for lookup in (self.by_term, self._by_exact_name, self._by_words):
            lookup.close()


def _side_of_text(text: AffiliationText) -> Side:
    return Side("", text.key, (text.key,), tuple(text.works), len(text.works))


@lru_cache(1 << 12)
def _side_of(term: str, name: str, country: str | None) -> Side:
    iri = text_of(term)
    lines = (name, country) if country else (name,)
    if term.startswith(ROR):
        return Side(term, iri, (*lines, f"ROR {iri.rpartition('/')[2]}"), links=(iri,))
    return Side(term, iri, lines)
