"""What a user says of institutions: which are the same, which differ, and their names."""

from collections.abc import Callable, Iterable
from itertools import combinations
from typing import NamedTuple

from msgspec.structs import replace

from biblift.mapping.functions.identifiers import ror as ror_id
from biblift.merging.corrections import Corrections, Named
from biblift.model.institutions import Institution
from biblift.resolving.institutions import ROR, ror_term, text_term


class _Member(NamedTuple):
    term: str
    text: str | None
    """What an affiliation that names it could say; None for a ROR id."""


class InstitutionCorrections:
    """`leads_to` tells which institutions a text would name without the corrections."""

    def __init__(
        self, corrections: Corrections, base: str, leads_to: Callable[[str], tuple[str, ...]]
    ) -> None:
        self._base = base
        self._leads_to = leads_to
        self._entries: dict[str, list[str]] = {}
        self._different: list[set[str]] = []
        self._names: dict[str, str] = {}
        self._texts: dict[str, str] = {}
        self.parted: set[str] = set()
        """The texts and names, as their terms, that stay what they are alone."""
        self.moved: dict[str, str] = {}
        """A term -> that of the institution which it joins."""
        verdicts = corrections.verdicts("institutions")
        for verdict in verdicts:
            if not verdict.same:
                self._part([self._member(each) for each in verdict.members])
        for verdict in verdicts:
            if verdict.same:
                self._join([self._meant(each) for each in verdict.members])
        for naming in corrections.namings("institutions"):
            term = self._meant(naming.subject)
            if naming.name:
                self._names[self.moved.get(term, term)] = naming.name

    def __bool__(self) -> bool:
        return bool(self._entries)

    def _member(self, named: Named) -> _Member:
        text, base = named.text, self._base
        if ror := ror_id(text):
            member = _Member(ror_term(ror), None)
        elif text.startswith((f"{base}inst/", f"{base}org/")):
            path = text.removeprefix(base).partition("/")[2]
            member = _Member(f"<{base}inst/{path}>", path.replace("-", " "))
        else:
            member = _Member(text_term(base, text), text)
            self._texts.setdefault(member.term, text)
        self._entries.setdefault(member.term, []).append(named.unmatched)
        return member

    def _meant(self, named: Named) -> str:
        """A text means the institution that it leads to, if that is one."""
        member = self._member(named)
        found = self._leads_to(member.text) if member.text else ()
        if len(found) != 1 or member.term in self.parted:
            self.parted.add(member.term)
            return member.term
        self._entries.setdefault(found[0], []).append(named.unmatched)
        return found[0]

    def _part(self, members: list[_Member]) -> None:
        """Of two that would meet, the one that is further from the common institution leaves."""
        self._different.append({each.term for each in members})
        found = {
            each: {each.term, *(self._leads_to(each.text) if each.text else ())} for each in members
        }
        for pair in combinations(found, 2):
            if common := found[pair[0]] & found[pair[1]]:
                movable = [each for each in pair if each.term not in common]
                if movable:
                    self.parted.add(max(movable, key=lambda each: len(each.term)).term)

    def _join(self, terms: list[str]) -> None:
        """A ROR id goes before the first that is listed."""
        terms = [self.moved.get(term, term) for term in terms]
        joined = next((term for term in terms if term.startswith(ROR)), terms[0])
        earlier = [former for former, term in self.moved.items() if term in terms]
        self.moved |= {term: joined for term in (*terms, *earlier) if term != joined}

    def decide(self, one: str, other: str) -> bool:
        """Whether the user has said that the two are the same, or that they are not."""
        same = self.moved.get(one, one) == self.moved.get(other, other)
        return same or any({one, other} <= group for group in self._different)

    def entries_on(self, terms: Iterable[str]) -> list[str]:
        """For each entry about one of the terms, its message for when it takes no effect."""
        return [entry for term in terms for entry in self._entries.get(term, ())]

    def corrected(self, institution: Institution) -> Institution:
        """With the user's name first, and the ROR ids that joined it."""
        term, names = institution.term, institution.names
        name = self._names.get(term) or (term in self.moved.values() and self._texts.get(term))
        if name:
            names = tuple(dict.fromkeys([name, *names]))
        rors = sorted(
            each for each, to in self.moved.items() if to == term and each.startswith(ROR)
        )
        return replace(institution, names=names, same_as=tuple(rors))
