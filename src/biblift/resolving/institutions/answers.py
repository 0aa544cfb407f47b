"""What a user says of institutions: which are the same, which differ, and their names."""

from collections.abc import Callable, Iterable
from itertools import chain, combinations

from msgspec.structs import replace

from biblift.mapping.functions.identifiers import ror as ror_id
from biblift.matching.clusters import Clusters, overrule
from biblift.matching.edges import Side
from biblift.matching.verdicts import Member, Verdicts, answer_on
from biblift.merging.corrections import Corrections, Named
from biblift.model.institutions import Institution
from biblift.resolving.institutions.stated import ROR, ror_term, text_term

LeadsTo = Callable[[str], tuple[str, ...]]
"""Gives the institutions that a text names, under the answers that are known so far."""


class Answers:
    """The corrections, by the terms of texts and institutions. `settle` must come first."""

    def __init__(self, corrections: Corrections, base: str) -> None:
        self._corrections, self._base = corrections, base
        self._verdicts = Verdicts([], self._term)
        self._written: dict[str, list[str]] = {}
        """By a term: the earlier IRIs by which entries name it."""
        self._entries: dict[str, list[str]] = {}
        self._names: dict[str, str] = {}
        self._rors: dict[str, tuple[str, ...]] = {}
        self.parted: set[str] = set()
        """The texts and names, as their terms, that stay what they are alone."""
        self.moved: dict[str, str] = {}
        """A term -> that of the institution which it joins."""

    def __bool__(self) -> bool:
        return bool(self._entries)

    def _term(self, named: Named) -> str:
        if ror := ror_id(named.text):
            return ror_term(ror)
        path = self._path(named)
        return f"<{self._base}inst/{path}>" if path else text_term(self._base, named.text)

    def _path(self, named: Named) -> str | None:
        is_iri = named.text.startswith((f"{self._base}inst/", f"{self._base}org/"))
        return named.text.removeprefix(self._base).partition("/")[2] if is_iri else None

    def settle(self, leads_to: LeadsTo, is_known: Callable[[str], object]) -> None:
        """Find what each entry means. `is_known` tells whether a term is an institution's."""

        def found(named: Named) -> tuple[str, ...]:
            term, path = self._term(named), self._path(named)
            if term.startswith(ROR) or (path and is_known(term)):
                return (term,)
            return leads_to(path.replace("-", " ") if path else named.text)

        verdicts = self._corrections.verdicts("institutions")
        namings = self._corrections.namings("institutions")
        everyone = [*chain(*(x.members for x in verdicts)), *(x.subject for x in namings)]
        for named in filter(self._path, everyone):
            if len(terms := found(named)) == 1:
                self._written.setdefault(terms[0], []).append(self._term(named))
        self._verdicts = Verdicts(verdicts, self._term)
        for verdict in verdicts:
            if not verdict.same:
                self._part({self._term(each): set(found(each)) for each in verdict.members})
        meant: dict[str, str] = {}
        for named in everyone:
            term, terms = self._term(named), found(named)
            if len(terms) > 1:  # An entry may confirm one of the institutions that a text names.
                terms = tuple(x for x in terms if self.answer_on([term], x, set())) or terms
            meant[term] = terms[0] if len(terms) == 1 else term
            if len(terms) > 1 and not self._path(named):
                self.parted.add(term)
            for each in {term, meant[term]}:
                self._entries.setdefault(each, []).append(named.unmatched)
        self._join(meant, everyone)
        for naming in namings:
            term = meant[self._term(naming.subject)]
            self._names[self.moved.get(term, term)] = naming.name or ""

    def _part(self, found: dict[str, set[str]]) -> None:
        """Of two texts that lead to a third institution, the one further from it leaves."""
        for pair in combinations(found, 2):
            if (found[pair[0]] & found[pair[1]]).difference(pair):
                self.parted.add(max(pair, key=len))

    def _join(self, meant: dict[str, str], everyone: list[Named]) -> None:
        """A ROR id goes before the first that is listed."""
        named: dict[Side, list[Member]] = {}
        for term, members in self._verdicts.members.items():
            for each in {term, meant[term]}:
                own = [member for member in members if member.same or each == meant[term]]
                named.setdefault(Side(each), []).extend(own)
        clusters = Clusters[str]()
        overrule("institutions", [], named, clusters)
        heads: dict[str, str] = {}
        for term in sorted(meant.values(), key=lambda term: not term.startswith(ROR)):
            heads.setdefault(clusters.head(term), term)
        for head, joined in heads.items():
            others = sorted(set(clusters.items(head)) - {joined})
            self.moved |= dict.fromkeys(others, joined)
            self._rors[joined] = tuple(each for each in others if each.startswith(ROR))
        targets = set(self.moved.values())
        for written in everyone:
            term = self._term(written)
            if term in targets and not (term.startswith(ROR) or self._path(written)):
                self._names.setdefault(term, written.text)

    def answer_on(self, ours: Iterable[str], theirs: str, matched: set[str]) -> bool | None:
        """Whether the user calls a text or name, given by its terms, and an institution one."""
        if not self._verdicts:
            return None
        handles = [theirs, *self._written.get(theirs, ())]
        members = self._verdicts.naming(ours, matched), self._verdicts.naming(handles, matched)
        return answer_on(*members)

    def entries_on(self, terms: Iterable[str]) -> list[str]:
        """For each entry about one of the terms, its message for when it takes no effect."""
        return [entry for term in terms for entry in self._entries.get(term, ())]

    def corrected(self, institution: Institution) -> Institution:
        """With the user's name first, and the ROR ids that joined it."""
        name, names = self._names.get(institution.term), institution.names
        names = tuple(dict.fromkeys([name, *names])) if name else names
        return replace(institution, names=names, same_as=self._rors.get(institution.term, ()))
