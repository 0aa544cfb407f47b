"""The user's answers, applied to the clusters that they name once matching is done.

The items are signatures and anchors. An edge ties each identified signature to its anchor, so an
answer can undo an identifier as it undoes a similarity.
"""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from biblift.matching.clusters import Clusters, overrule
from biblift.matching.edges import Decision, Edge, Fate, Ground, Side, decided
from biblift.matching.verdicts import Member
from biblift.model.people import CreatorKind, Signature
from biblift.model.rows import Alias, Basis, Row
from biblift.resolving.people import review
from biblift.resolving.people.answers import Answers
from biblift.resolving.people.clustering import MOST_BUCKETS
from biblift.resolving.people.persons import Attribution, Cluster, attributed, fresh_term
from biblift.resolving.people.signers import Signer
from biblift.resolving.people.terms import is_inferred, preference

_KIND = "people"
_PERSON = CreatorKind.PERSON


def overruled(found: list[Cluster], answers: Answers, base: str, *, is_matched: bool) -> list[Row]:
    """The attributions, decisions and aliases of all clusters that corrections name."""
    _narrow_inferred_terms(found, base)
    graph = _Graph(answers)
    for cluster in found:
        graph.add(cluster)
    rows: list[Row] = [*graph.overrule()]
    groups: dict[str, list[str]] = {}
    for item in graph.signers:
        groups.setdefault(graph.clusters.head(item), []).append(item)
    for items in groups.values():
        rows += graph.person(items, base, is_matched=is_matched)
    return rows


def _narrow_inferred_terms(found: list[Cluster], base: str) -> None:
    """Such a term means the cluster with most of its signatures, and one of them stands for it."""
    chosen: dict[str, tuple[int, Signer]] = {}
    for cluster in found:
        terms = [(x, s) for s in cluster.signers for x in s.handles if is_inferred(base, x)]
        counts = Counter(term for term, _ in terms)
        for term, signer in terms:
            signer.handles = tuple(each for each in signer.handles if each != term)
            if term not in chosen or counts[term] > chosen[term][0]:
                chosen[term] = counts[term], signer
    for term, (_, signer) in chosen.items():
        signer.handles = (term, *signer.handles)


class _Graph:
    def __init__(self, answers: Answers) -> None:
        self._answers = answers
        self.clusters = Clusters[str]()
        self.signers: dict[str, tuple[Signer, Cluster]] = {}
        """By their items, each with the cluster that matching gave it."""
        self._people = dict(answers.people)
        """The anchors that are terms, with what their identifiers state."""
        self._members: dict[str, tuple[Member, ...]] = {}
        self._sides: dict[str, Side] = {}
        self._decisions: list[Decision] = []
        self._buckets: dict[tuple[int, str], set[int]] = {}
        """By a verdict and a bucket: the places of the members that it has there."""
        for term, person in answers.people.items():
            self._name(Side(term, term[1:-1], (term[1:-1],)), [term])
            for orcid in person.orcids:
                self.clusters.mark(term, review.limit("ORCID"), orcid)
            if term in answers.pinned:
                self.clusters.mark(term, review.limit("IRI"), term)

    def _name(self, side: Side, handles: list[str]) -> None:
        self._sides[side.item] = side
        self._members[side.item] = self._answers.verdicts.naming(handles, set())

    def add(self, cluster: Cluster) -> None:
        self._decisions += cluster.decisions
        for signer in cluster.signers:
            # The joins of a signature that moves alone go on holding the others together.
            moves = not self._answers.moved.isdisjoint(signer.handles)
            item = f"moved {signer.place}" if moves else signer.place
            self.signers[item] = signer, cluster
            own = [each for each in signer.handles if each not in self._answers.people]
            if own:
                self._name(review.side_of_signature(signer, item), own)
            self.clusters.mark(item, f"both sign {signer.work}", signer.ordinal)
            if signer.identity:
                self._anchor(signer, signer.identity.anchor, self._members.get(item, ()))
            for member in self._members.get(item, ()) if cluster.is_undecided else ():
                key = member.verdict, signer.stated.creator
                self._buckets.setdefault(key, set()).add(member.place)

    def _anchor(self, signer: Signer, anchor: str, members: tuple[Member, ...]) -> None:
        if signer.stated.kind is _PERSON:
            self._people.setdefault(anchor, replace(signer.stated))
        for limit, value in signer.identity.marks if signer.identity else ():
            self.clusters.mark(anchor, review.limit(limit), value)
        # Of two signatures that `different` parts, the first named keeps the identifier.
        score = -max((each.place + 1 for each in members if not each.same), default=0)
        for term in {anchor, *(each for each in signer.handles if each in self._answers.people)}:
            edge = Edge(Side(term), Side(signer.place), Ground.IDENTIFIER, score=score)
            self._decisions.append(decided(_KIND, edge, Fate.JOINED))

    def overrule(self) -> list[Decision]:
        named = {self._sides[item]: members for item, members in self._members.items()}
        return overrule(_KIND, self._decisions, named, self.clusters)

    def person(self, items: list[str], base: str, *, is_matched: bool) -> Iterator[Row]:
        """The rows of the signatures that are one person's now."""
        everything = self.clusters.items(items[0])
        members = [each for item in everything for each in self._members.get(item, ())]
        names = sorted((x.verdict, self._answers.names.get(x.verdict)) for x in members)
        name = next((name for _, name in reversed(names) if name), None)
        is_joined = any(each.same for each in members)
        anchors = [self._people[item] for item in everything if item in self._people]
        signers = [self.signers[item][0] for item in items]
        for item, signer in zip(items, signers, strict=True):
            if signer.identity and not self.clusters.together(item, signer.identity.anchor):
                signer.stated = Signature("", _PERSON, detached=True)
            signer.stated.name, signer.stated.corrected = name, is_joined
        if not anchors and self._stay_in_bucket(items, is_matched=is_matched):
            yield from _in_one_bucket(signers, base)
            return
        pinned, leader = self._answers.pinned, None
        if anchors:
            leader = min(
                anchors, key=lambda x: (x.creator not in pinned, preference(base, x.creator))
            )
        term = leader.creator if leader else fresh_term(signers, base)
        if leader and is_joined:
            for signer in signers:
                signer.stated.orcids = tuple(sorted({*signer.stated.orcids, *leader.orcids}))
            # Whoever has no identifier would have an inferred term.
            stated = {x.stated.creator for x in signers if x.stated.kind is _PERSON} - {""}
            if not stated and term in pinned:
                stated = {fresh_term(signers, base)}
            yield from (Alias(each, term, Basis.CORRECTION) for each in stated - {term})
        given = sum(
            signer.stated.creator == term
            or (is_joined and signer.stated.kind is _PERSON)
            or (bool(leader) and any(each.same for each in self._members.get(item, ())))
            for item, signer in zip(items, signers, strict=True)
        )
        parts = {id(cluster): cluster for _, cluster in map(self.signers.__getitem__, items)}
        grounds = sorted({each for part in parts.values() for each in part.grounds})
        buckets = sorted({each for part in parts.values() for each in part.buckets})[:MOST_BUCKETS]
        yield from attributed(Cluster("", signers, tuple(grounds), tuple(buckets)), term, given)

    def _stay_in_bucket(self, items: list[str], *, is_matched: bool) -> bool:
        """Undecided signatures become a person only if an answer singles one of them out."""
        for item in items:
            signer, cluster = self.signers[item]
            is_group = signer.stated.kind is CreatorKind.GROUP
            if not cluster.is_undecided or (is_matched and len(items) > 1 and not is_group):
                return False
            own = [each for each in signer.handles if each != signer.stated.creator]
            for member in self._answers.verdicts.naming(own, set()):
                is_parted = len(self._buckets[member.verdict, signer.stated.creator]) > 1
                if member.same or is_parted or member.verdict in self._answers.names:
                    return False
        return True


def _in_one_bucket(signers: list[Signer], base: str) -> Iterator[Row]:
    terms = {each.stated.creator for each in signers}
    term = min(preference(base, each) for each in terms)[1]
    yield from (Alias(each, term, Basis.CORRECTION) for each in terms - {term})
    for signer in signers:
        signer.stated.creator = term
        yield Attribution(signer.work, signer.ordinal, signer.name, signer.stated)
