"""Who signed: one ORCID is one person, and so are the author ids that occur with it alone."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from biblift.iris import author_term, creator_term, name_term, orcid_term
from biblift.merging.dblp.index import without_number
from biblift.model.people import Creator, CreatorKind, Signature
from biblift.model.rows import Row, WorkKey
from biblift.model.works import Work
from biblift.spelling import one_person
from biblift.tables.lookup import Lookup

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


def without_dblp(creator: Creator) -> Creator:
    """As under --keep-iris. dblp's numbers for namesakes are no part of our terms."""
    if not creator.dblp:
        return creator
    return replace(creator, name=without_number(creator.name), dblp=None, ambiguous=False)


def person_rows(works: Iterable[Work], base: str, *, keep_iris: bool) -> Iterator[Row]:
    """What the works' signatures know, and what they lack."""
    for work in works:
        for creator in map(without_dblp, work.creators) if keep_iris else work.creators:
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
    """Gives each signature the creator that identifiers state."""

    def __init__(self, base: str, in_dblp: Lookup[str], parted: Iterable[str] = ()) -> None:
        self._base = base
        self._in_dblp = in_dblp
        self.parted = set(parted)
        """The author ids that the user keeps from joining anyone."""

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
        return self._without_doubtful(signatures, creators) if moved else signatures

    def _alone(self, creator: Creator) -> Signature:
        kind = creator_kind(creator)
        orcids = (creator.orcid,) if creator.orcid and kind is _PERSON else ()
        return Signature(creator_term(self._base, creator), kind, orcids)

    def _identified(
        self, creator: Creator, alone: Signature, orcids: Mapping[str, str]
    ) -> Signature:
        if creator.dblp or (not creator.orcid and creator.ids[0] in self.parted):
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


def terms_of(creator: Creator, base: str) -> set[str]:
    """Those that a creator's identifiers would give alone."""
    terms = {author_term(base, each) for each in creator.ids}
    return terms | {orcid_term(base, creator.orcid)} if creator.orcid else terms
