"""From a cluster of signatures to a person: the term, and what each signature gets."""

from functools import lru_cache

from biblift.matching.edges import Decision
from biblift.model.people import CreatorKind, Inference, Signature
from biblift.model.rows import Row
from biblift.resolving.people.review import comment
from biblift.resolving.people.signers import Signer, earliest_first
from biblift.resolving.people.terms import inferred_term, preference

_PERSON = CreatorKind.PERSON
_INFERRED = Inference()


class Cluster(Row, omit_defaults=True):
    """The signatures of one person, under their block."""

    signers: list[Signer]
    grounds: tuple[str, ...] = ()
    buckets: tuple[str, ...] = ()
    """The names whose undecided signatures may be this person's."""
    decisions: tuple[Decision, ...] = ()
    """Its joins, and what keeps it from the one that it most resembles."""
    is_undecided: bool = False
    """Whether it is one signature that stays with the creator that it states."""

    @property
    def id(self) -> str:
        return self.signers[0].place


class Attribution(Row):
    """Who is behind one signature of the work whose key this has."""

    ordinal: int
    name: str
    signature: Signature


def attributions(cluster: Cluster, base: str) -> list[Attribution]:
    signers = cluster.signers
    if cluster.is_undecided:
        return [Attribution(x.work, x.ordinal, x.name, x.stated) for x in signers]
    anchors = [x.stated.creator for x in signers if x.stated.kind is _PERSON]
    if not anchors:
        return attributed(cluster, fresh_term(signers, base), 0)
    term = anchors[0] if len(anchors) == 1 else min(preference(base, x) for x in set(anchors))[1]
    return attributed(cluster, term, anchors.count(term))


def attributed(cluster: Cluster, term: str, given: int) -> list[Attribution]:
    """`given` signatures are the person's without matching. One signature describes the person."""
    rows, inference = [], _inference(len(cluster.signers), given, cluster.grounds, cluster.buckets)
    for signer in cluster.signers:
        signature = signer.stated
        if signature.creator != term or (inference and given == len(cluster.signers)):
            signature.creator, signature.kind = term, _PERSON
            signature.inference, inference = inference or _INFERRED, None
        rows.append(Attribution(signer.work, signer.ordinal, signer.name, signature))
    return rows


@lru_cache(1024)
def _inference(
    signatures: int, given: int, grounds: tuple[str, ...], buckets: tuple[str, ...]
) -> Inference | None:
    text = comment(signatures, given, grounds)
    return Inference(text, buckets) if text or buckets else None


def fresh_term(signers: list[Signer], base: str) -> str:
    """Named after the earliest signature, so that later papers leave it as it is."""
    first = signers[0] if len(signers) == 1 else min(signers, key=earliest_first)
    return inferred_term(base, first.work, first.ordinal, first.name)
