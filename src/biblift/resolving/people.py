"""Who signed: one ORCID is one person, and so are the author ids that occur with it alone."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from biblift.iris import author_term, creator_term, name_term, orcid_term
from biblift.merging.corrections import Named
from biblift.model.people import Creator, CreatorKind, Signature
from biblift.model.rows import Row, WorkKey
from biblift.model.works import Work
from biblift.resolving.clusters import Lookup
from biblift.spelling import one_person

_GROUP, _PERSON, _AMBIGUOUS = CreatorKind


class IdentifiedAuthor(Row):
    """An author id, and the ORCID or dblp's person that a signature has beside it."""

    orcid: str | None
    dblp: str | None


class UnidentifiedAuthor(Row):
    """An author id, and a work in which it has neither."""

    work: WorkKey


class RevealedOrcid(Row):
    """Goes back to that work."""

    author_id: str
    orcid: str


class PersonInDblp(Row):
    """Our term for a person, and dblp's."""

    dblp: str
    by_orcid: bool


class GroupName(Row):
    """A name that some work gives a group; under it, others sign as that group too."""


DECLARED: WorkKey = ""
"""Stands for the work where the user's corrections name an author id."""


def creator_kind(creator: Creator) -> CreatorKind:
    """As far as this one signature tells."""
    if creator.group:
        return _GROUP
    identified = creator.orcid or creator.ids or creator.dblp
    return _PERSON if identified and not creator.ambiguous else _AMBIGUOUS


def person_rows(works: Iterable[Work], base: str) -> Iterator[Row]:
    """What the works' signatures know, and what they lack."""
    for work in works:
        for creator in work.creators:
            if creator.ids or creator.dblp:
                yield from _identifier_rows(creator, work.key, base)
            if creator.group and not creator.dblp:
                yield GroupName(creator.name)
        if work.unlisted:
            placed = {author_id for creator in work.creators for author_id in creator.ids}
            for creator in work.unlisted:
                for author_id in set(creator.ids) - placed:
                    yield IdentifiedAuthor(author_id, creator.orcid, None)


def _identifier_rows(creator: Creator, work: WorkKey, base: str) -> Iterator[Row]:
    dblp = None if creator.ambiguous else creator.dblp
    if dblp and creator.orcid:
        yield PersonInDblp(orcid_term(base, creator.orcid), dblp, by_orcid=True)
    for author_id in creator.ids:
        if dblp or creator.orcid:
            yield IdentifiedAuthor(author_id, creator.orcid, dblp)
        elif not creator.dblp:
            yield UnidentifiedAuthor(author_id, work)


def declared_rows(declared: list[list[Named]]) -> Iterator[UnidentifiedAuthor]:
    """A declaration follows an author id to its ORCID, as a signature does."""
    ids = (author_id for people in declared for each in people for author_id in each.who.ids)
    return (UnidentifiedAuthor(author_id, DECLARED) for author_id in ids)


def author_ids(
    known: list[IdentifiedAuthor], asked: Iterable[UnidentifiedAuthor], base: str
) -> Iterator[RevealedOrcid | PersonInDblp]:
    """An author id that occurs with two ORCIDs stands for neither."""
    orcids: dict[str, str | None] = {}
    for each in known:
        if each.orcid and orcids.setdefault(each.key, each.orcid) != each.orcid:
            orcids[each.key] = None
    for question in asked:
        if orcid := orcids.get(question.key):
            yield RevealedOrcid(question.work, question.key, orcid)
    for each in known:
        if each.dblp and each.key not in orcids:
            yield PersonInDblp(author_term(base, each.key), each.dblp, by_orcid=False)
        elif each.dblp and (orcid := orcids[each.key]):
            yield PersonInDblp(orcid_term(base, orcid), each.dblp, by_orcid=True)


def dblp_people(cluster: list[PersonInDblp]) -> Iterator[tuple[str, str]]:
    """dblp's term carries over if it is the only one, and never makes two ORCIDs one person."""
    orcids = Counter(each.dblp for each in cluster if each.by_orcid)
    kept = [each for each in cluster if not each.by_orcid or orcids[each.dblp] == 1]
    offers = Counter(each.key for each in kept)
    return ((each.key, each.dblp) for each in kept if offers[each.key] == 1)


class People:
    """Gives each signature its creator."""

    def __init__(
        self,
        base: str,
        in_dblp: Lookup[str],
        declared: list[list[Named]],
        declared_orcids: Mapping[str, str],
    ) -> None:
        self.matched: set[str] = set()
        """The declarations that some signature has met."""
        self._base = base
        self._in_dblp = in_dblp
        self._entries: dict[str, list[str]] = {}
        self._leaders: dict[str, Creator] = {}
        for people in declared:
            self._declare(people, declared_orcids)

    def signatures(
        self, creators: list[Creator], orcids: Mapping[str, str], groups: Mapping[str, object]
    ) -> list[Signature]:
        """`orcids` are those of the work's author ids, and `groups` has the names of groups."""
        base = self._base
        signatures = []
        moved = False
        for creator in creators:
            if creator.orcid or creator.ids or creator.dblp:
                alone = self._alone(creator)
                signature = self._identified(creator, alone, orcids)
                moved = moved or signature.creator != alone.creator
            else:
                kind = _GROUP if creator.name in groups or creator.group else _AMBIGUOUS
                signature = Signature(name_term(base, creator.name), kind)
            signatures.append(signature)
        if moved:
            signatures = self._without_doubtful(signatures, creators)
        return list(map(self._as_declared, signatures)) if self._leaders else signatures

    def _alone(self, creator: Creator) -> Signature:
        kind = creator_kind(creator)
        orcids = (creator.orcid,) if creator.orcid and kind is _PERSON else ()
        return Signature(creator_term(self._base, creator), kind, orcids)

    def _identified(
        self, creator: Creator, alone: Signature, orcids: Mapping[str, str]
    ) -> Signature:
        if creator.dblp:
            return alone
        term, known = alone.creator, alone.orcids
        if orcids and not creator.orcid:
            revealed = {orcids[each] for each in creator.ids if each in orcids}
            if len(revealed) == 1:
                known = tuple(revealed)
                term = orcid_term(self._base, known[0])
        return Signature(self._in_dblp.get(term) or term, alone.kind, known)

    def _without_doubtful(self, found: list[Signature], creators: list[Creator]) -> list[Signature]:
        """Evidence from elsewhere does not make two names on one paper one person."""
        pairs = list(zip(found, creators, strict=True))
        names: dict[str, list[str]] = {}
        for signature, creator in pairs:
            names.setdefault(signature.creator, []).append(creator.name)
        doubtful = {term for term, held in names.items() if len(held) > 1 and not one_person(held)}
        return [self._alone(who) if each.creator in doubtful else each for each, who in pairs]

    def _declare(self, people: list[Named], orcids: Mapping[str, str]) -> None:
        members: dict[str, Creator] = {}
        for named in people:
            who = named.who
            if who.ids and who.ids[0] in orcids:
                who = Creator("", orcid=orcids[who.ids[0]])
            if term := self._in_dblp.get(creator_term(self._base, who)):
                who = Creator("", dblp=term)
            members[term := creator_term(self._base, who)] = who
            self._entries.setdefault(term, []).append(named.unmatched)
        earlier = [self._leaders[term] for term in members if term in self._leaders]
        joined = [term for term, leader in self._leaders.items() if leader in earlier]
        leader = min([*members.values(), *earlier], key=self._preference)
        self._leaders |= dict.fromkeys([*members, *joined], leader)

    def _preference(self, who: Creator) -> tuple[bool, bool, bool, str]:
        return not who.dblp, not who.orcid, not who.ids, creator_term(self._base, who)

    def _as_declared(self, signature: Signature) -> Signature:
        if not (leader := self._leaders.get(signature.creator)):
            return signature
        self.matched.update(self._entries[signature.creator])
        kind = _PERSON if creator_kind(leader) is _PERSON else signature.kind
        orcids = sorted({*signature.orcids, leader.orcid}) if leader.orcid else signature.orcids
        return Signature(creator_term(self._base, leader), kind, tuple(orcids))
