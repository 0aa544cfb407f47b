"""Whom the user's corrections name.

Each member of an entry has a handle: the term of an identifier, a name or an inferred person, or
"WORK#SIGNER" for one signature. A signer that is named gets the handles that mean it.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping

from biblift.matching.verdicts import Verdicts
from biblift.merging.corrections import Corrections, Named, Verdict, ordinal_of
from biblift.model.people import Creator, CreatorKind, Signature
from biblift.model.works import Work
from biblift.resolving.people.signers import Signer
from biblift.resolving.people.terms import inferred_term, is_inferred

Bearers = Mapping[str, list[tuple[str, str]]]
"""By an inferred term: the works, by id, and the names of the signatures that have had it."""


def people_named(corrections: Corrections) -> Iterator[Named]:
    yield from (each for verdict in corrections.verdicts("people") for each in verdict.members)
    yield from (naming.subject for naming in corrections.namings("people"))


def author_ids_named(corrections: Corrections) -> list[str]:
    return sorted({each for named in people_named(corrections) for each in named.who.ids})


class Answers:
    def __init__(
        self,
        corrections: Corrections,
        base: str,
        meant: Callable[[Creator], Signature],
        parted: set[str],
        bearers: Bearers,
    ) -> None:
        """`meant` tells whom identifiers mean; it heeds the ids that this adds to `parted`."""
        self._base, self.parted = base, parted
        verdicts = list(corrections.verdicts("people"))
        for verdict in verdicts:
            identified = [each.who for each in verdict.members if not (verdict.same or each.work)]
            terms = Counter(meant(who).creator for who in identified)
            parted.update(
                [x for who in identified if terms[meant(who).creator] > 1 for x in who.ids]
            )
        self.names: dict[int, str] = {}
        """By the number of the verdict that stands for a naming."""
        self.pinned: set[str] = set()
        for subject, name, iri in corrections.namings("people"):
            if name:
                self.names[len(verdicts)] = name
            if iri:
                self.pinned.add(iri)
            own = [Named("", subject.unmatched, Creator("", dblp=iri))] if iri else []
            verdicts.append(Verdict(bool(iri), [subject, *own]))

        self.people: dict[str, Signature] = {}
        """Those whom entries name by an identifier, whether or not anyone signs with it."""
        self._signers: dict[str, list[tuple[int | str, str]]] = {}
        """By a name of a work: its signers that are named, each with its handle."""
        self._unborne: set[str] = set()
        """Inferred terms that the identities file does not know."""

        def handle(named: Named) -> str:
            if named.work:
                own = f"{named.work}#{named.signer}"
                self._signers.setdefault(named.work, []).append((named.signer, own))
                return own
            person = meant(named.who)
            term = person.creator
            if is_inferred(base, term) and term not in self.pinned:
                for work, name in bearers.get(term, ()):
                    self._signers.setdefault(work, []).append((name, term))
                self._unborne.update(() if term in bearers else (term,))
            elif person.kind is CreatorKind.PERSON:
                self.people[term] = person
            return term

        self.verdicts = Verdicts(verdicts, handle)
        self.moved = {f"{x.members[0].work}#{x.members[0].signer}" for x in verdicts if x.moves}
        """The handles of the signatures that move alone."""

    def __bool__(self) -> bool:
        return bool(self.verdicts)

    def mark(self, work: Work, signers: list[Signer], matched: set[str]) -> None:
        """Give the signers of a work their handles, the most particular first."""
        for name in work.names:
            for named, handle in self._signers.get(name, ()):
                if ordinal := ordinal_of(named, work.creators):
                    signers[ordinal - 1].handles += (handle,)
        for signer in signers:
            # An inferred term is made from one signature, and so tells which.
            for key in work.names if self._unborne else ():
                term = inferred_term(self._base, key, signer.ordinal, signer.name)
                signer.handles += (term,) * (term in self._unborne)
            for own in (signer.stated.creator, signer.stated.in_dblp):
                signer.handles += (own,) if own and own in self.verdicts.members else ()
            self.verdicts.naming(signer.handles, matched)
