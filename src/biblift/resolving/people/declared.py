"""What the user's corrections say of people: who is one, who is not, and their names and IRIs."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from biblift.merging.corrections import Corrections, Named, ordinal_of
from biblift.model.people import Creator, CreatorKind, Mark, Signature
from biblift.model.rows import Row, WorkKey
from biblift.model.works import Work
from biblift.resolving.people.stated import DECLARED, UnidentifiedAuthor
from biblift.resolving.people.terms import inferred_term, is_inferred, preference

Place = tuple[WorkKey, int]
"""A work, and an ordinal in its list of creators."""


class NamedSignature(Row):
    """A signature that a correction names, under the key `DECLARED`."""

    named_work: str
    signer: int | str
    place: Place
    creator: Creator


def people_named(corrections: Corrections) -> list[Named]:
    named = [each for verdict in corrections.verdicts("people") for each in verdict.members]
    return named + [naming.subject for naming in corrections.namings("people")]


def named_signatures(named: list[Named], works: Iterable[Work]) -> Iterator[Row]:
    """The signatures of these works that corrections name, and a question for each author id."""
    signers: dict[str, set[int | str]] = {}
    for each in named:
        if each.work:
            signers.setdefault(each.work, set()).add(each.signer)
    for work in works if signers else ():
        for key in signers.keys() & {work.key, *work.former_keys, *work.records}:
            for signer in signers[key]:
                if ordinal := ordinal_of(signer, work.creators):
                    creator = work.creators[ordinal - 1]
                    yield NamedSignature(DECLARED, key, signer, (work.key, ordinal), creator)
                    yield from (UnidentifiedAuthor(each, DECLARED) for each in creator.ids)


class Declarations:
    """The corrections, in terms of the graph.

    A signature stands for its person. If it is known by name only, is moved, or is parted from
    another that has the same identifier, it is detached: it gets a term of its own to be joined.
    """

    def __init__(
        self,
        corrections: Corrections,
        base: str,
        signatures: Iterable[NamedSignature],
        stated: Callable[[Creator], Signature],
        parted: set[str],
    ) -> None:
        """`stated` tells whom identifiers mean; it heeds the ids that this adds to `parted`."""
        self.matched: set[str] = set()
        """The entries that some signature has met."""
        self.detached: dict[Place, str] = {}
        self.moved: set[Place] = set()
        self.pinned: set[str] = set()
        self._base, self._stated = base, stated
        self._signatures = {(each.named_work, each.signer): each for each in signatures}
        self._people: dict[str, Signature] = {}
        self._entries: dict[str, list[str]] = {}
        self._leaders: dict[str, str] = {}
        self._marks: dict[str, list[Mark]] = {}

        verdicts, namings = corrections.verdicts("people"), corrections.namings("people")
        for verdict in verdicts:
            if not verdict.same:
                self._part(verdict.members, parted)
            elif verdict.moves and (signature := self._signature(verdict.members[0])):
                self._detach(signature)
                self.moved.add(signature.place)
        groups = [self._terms(verdict.members) for verdict in verdicts if verdict.same]
        for naming in namings:
            if naming.iri:
                self.pinned.add(naming.iri)
                self._people[naming.iri] = Signature(naming.iri, CreatorKind.PERSON)
                groups.append([naming.iri, *self._terms([naming.subject])])
        named = [(self._terms([each.subject]), each.name) for each in namings if each.name]
        apart = [self._terms(verdict.members) for verdict in verdicts if not verdict.same]
        self._made_up = set(self.detached.values())
        self._join(groups)
        self._names = {self._leader(term): name for terms, name in named for term in terms}
        self._joined_entries: dict[str, list[str]] = {}
        for term, entries in self._entries.items():
            if is_inferred(base, term):
                self._joined_entries.setdefault(self._leader(term), []).extend(entries)
        for number, terms in enumerate(apart):
            for member, term in enumerate(terms):
                mark = (f"correction {number}", str(member))
                self._marks.setdefault(self._leader(term), []).append(mark)

    def __bool__(self) -> bool:
        return bool(self._people)

    def applied(self, signature: Signature, place: Place | None = None) -> Signature:
        """A signature as the corrections have it."""
        if place in self.detached:
            signature = self._people[self.detached[place]]
        if signature.creator not in self._people:
            return signature
        self.matched.update(self._entries.get(signature.creator, ()))
        leader = self._people[self._leader(signature.creator)]
        moved = place in self.moved
        return replace(
            signature,
            creator=leader.creator,
            kind=leader.kind if moved or leader.kind is CreatorKind.PERSON else signature.kind,
            orcids=tuple(sorted({*signature.orcids, *leader.orcids})),
            name=self._names.get(leader.creator, signature.name),
        )

    def recalled(self, term: str) -> Signature:
        """Who a term of the last run is now. The entries that led to that term have been met."""
        self.matched.update(self._joined_entries.get(term, ()))
        return self.applied(Signature(term, CreatorKind.PERSON))

    def mentions(self, term: str) -> bool:
        return term in self._people

    def joins(self, term: str) -> bool:
        """Whether others were declared the same as this creator."""
        return term in self._leaders

    def is_made_up(self, term: str) -> bool:
        return term in self._made_up

    def marks(self, term: str) -> list[Mark]:
        return self._marks.get(term, []) + [("IRI", term)] * (term in self.pinned)

    def _signature(self, named: Named) -> NamedSignature | None:
        return self._signatures.get((named.work or "", named.signer))

    def _detach(self, signature: NamedSignature) -> None:
        term = inferred_term(self._base, *signature.place, signature.creator.name)
        self.detached[signature.place] = term
        self._people[term] = Signature(term, CreatorKind.PERSON)

    def _part(self, members: list[Named], parted: set[str]) -> None:
        """Undo what identifiers have joined."""
        signatures = [self._signature(each) for each in members]
        creators = [s.creator if s else m.who for m, s in zip(members, signatures, strict=True)]
        terms = [self._stated(each).creator for each in creators]
        counts = Counter(terms)
        for signature, creator, term in zip(signatures, creators, terms, strict=True):
            if counts[term] > 1 and signature:
                self._detach(signature)
            elif counts[term] > 1:
                parted.update(creator.ids)

    def _terms(self, members: list[Named]) -> list[str]:
        terms = []
        for named in members:
            if signature := self._signature(named):
                person = self._stated(signature.creator)
                if person.kind is CreatorKind.AMBIGUOUS:
                    self._detach(signature)
                if signature.place in self.detached:
                    person = self._people[self.detached[signature.place]]
            elif named.work:
                continue
            else:
                person = self._stated(named.who)
            self._people.setdefault(person.creator, person)
            self._entries.setdefault(person.creator, []).append(named.unmatched)
            terms.append(person.creator)
        return terms

    def _leader(self, term: str) -> str:
        while (leader := self._leaders.get(term, term)) != term:
            term = leader
        return term

    def _join(self, groups: list[list[str]]) -> None:
        def rank(term: str) -> tuple[bool, bool, tuple[int, str]]:
            return term not in self.pinned, term in self._made_up, preference(self._base, term)

        for terms in groups:
            if len(leaders := set(map(self._leader, terms))) > 1:
                self._leaders |= dict.fromkeys(leaders, min(leaders, key=rank))
