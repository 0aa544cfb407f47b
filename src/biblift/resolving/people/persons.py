"""From the clusters of blocks to people: joins across blocks, undecided signatures, and terms.

A cluster whose name could stand in another block visits that block. Visits give proposals, which
are granted best first while the hard limits hold for all that they join.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from biblift.model.rows import Row, Value, WorkKey
from biblift.resolving.people.clustering import Block, grounds
from biblift.resolving.people.names import Name, likeness, parse
from biblift.resolving.people.profiles import Profile, broken_limit
from biblift.resolving.people.review import comment
from biblift.resolving.people.scoring import Comparison, Scorer, forbidden
from biblift.resolving.people.signers import Signer, decode_paper
from biblift.resolving.people.terms import inferred_term, preference
from biblift.resolving.scores import Weights

_MOST_BUCKETS = 100
_MOST_VISITS = 12


class Cluster(Row, omit_defaults=True):
    """The signatures of one person, under their block."""

    signers: list[Signer]
    grounds: tuple[str, ...] = ()
    buckets: tuple[str, ...] = ()
    """The names whose undecided signatures may be this person's."""

    @property
    def id(self) -> str:
        return f"{self.signers[0].ordinal} {self.signers[0].work}"


class Visited(Row):
    """A block in which the person of another block's signature may be."""


class Visit(Row):
    """A cluster, under another block."""

    cluster: Cluster


class Proposal(Value, frozen=True):
    """That two clusters are one; or, with `cluster`, what one of them holds."""

    ids: tuple[str, ...]
    score: float = 0.0
    evidence: tuple[tuple[str, float], ...] = ()
    grounds: tuple[str, ...] = ()
    cluster: Cluster | None = None


class Proposed(Row):
    proposal: Proposal


class Absorbed(Row):
    """A cluster of this block is part of a larger one now."""

    id: str


class Claim(Row):
    """A cluster would take this term."""

    cluster: Cluster
    signatures: int
    """How many of its signatures had the term in the last run."""


class Decision(Row, omit_defaults=True):
    """Who is behind one signature of the work whose key this has."""

    ordinal: int
    term: str
    comment: str = ""
    buckets: tuple[str, ...] = ()


def clusters_of(
    key: str, block: Block, doubts: list[tuple[int, int, Comparison]], weights: Weights
) -> list[Cluster]:
    """The people of a block. A lone signature that may be another's stays in its bucket."""
    profiles, least = block.profiles, weights.same - weights.limits["undecided"]
    rivals: dict[int, list[int]] = {}
    for one, other, found in doubts:
        if found.score >= least:
            rivals.setdefault(one, []).append(other)
            rivals.setdefault(other, []).append(one)
    shared = _shared_names(profiles.values()) if len(profiles) > 2 else ()
    undecided = {
        number: each.signers[0].name
        for number, each in profiles.items()
        if (number in rivals or each.names[0] in shared) and _is_loose(each.signers)
    }
    if not undecided:
        return [Cluster(key, p.signers, tuple(sorted(p.grounds))) for p in profiles.values()]
    names = set(undecided.values())
    clusters = []
    for number, profile in profiles.items():
        if number not in undecided:
            buckets = {undecided[each] for each in rivals.get(number, ()) if each in undecided}
            buckets.update(each.name for each in profile.signers if each.name in names)
            clusters.append(
                Cluster(
                    key,
                    profile.signers,
                    tuple(sorted(profile.grounds)),
                    tuple(sorted(buckets)[:_MOST_BUCKETS]),
                )
            )
    return clusters


def _shared_names(profiles: Iterable[Profile]) -> set[Name]:
    """Those that identifiers show to be the names of several people."""
    bearers = Counter([name for each in profiles if each.marks for name in each.names])
    return {name for name, count in bearers.items() if count > 1}


def _is_loose(signers: list[Signer]) -> bool:
    return len(signers) == 1 and not (signers[0].identity or signers[0].remembered)


def blocks_to_visit(cluster: Cluster) -> list[str]:
    blocks: set[str] = set()
    for signer in cluster.signers:
        blocks.update(signer.other_blocks)
    blocks.discard(cluster.key)
    return sorted(blocks)[:_MOST_VISITS]


def proposals(
    visitors: list[Cluster], residents: list[Cluster], scorer: Scorer
) -> Iterator[Proposed]:
    """Each visitor proposes itself to the best of the largest residents whose names allow it."""
    most = int(scorer.weights.limits["candidates"])
    hosts = sorted(residents, key=lambda each: (-len(each.signers), each.id))
    profiles = [Profile(each.signers) for each in hosts]
    bearers = Counter([parse(each.name) for host in hosts for each in host.signers])
    by_word: dict[str, list[int]] = {}
    for number, profile in enumerate(profiles):
        name = profile.names[0]
        for word in {name.first[:1], name.first, *name.words[:-1]}:
            by_word.setdefault(word, []).append(number)
    involved: dict[str, Cluster] = {}
    for visitor in visitors:
        profile = Profile(visitor.signers)
        name = profile.names[0]
        words = {name.first[:1], name.first, *name.words, "".join(name.words[1:])}
        numbers = sorted({number for word in words for number in by_word.get(word, ())[: 4 * most]})
        numbers = [each for each in numbers if likeness(name, profiles[each].names[0])][:most]
        found = [(scorer.compare(profile, profiles[each], bearers), each) for each in numbers]
        passed = [(each, n) for each, n in found if each and each.score >= scorer.weights.same]
        if not passed:
            continue
        best, number = max(passed, key=lambda each: each[0].score)
        close = (n for each, n in passed if each.score > best.score - scorer.weights.limits["lead"])
        if not any(broken_limit(profiles[number].marks, profiles[n].marks) for n in close):
            host, evidence = hosts[number], scorer.weights.evidence(best.features)
            involved |= {visitor.id: visitor, host.id: host}
            ids = visitor.id, host.id
            yield Proposed(host.id, Proposal(ids, best.score, evidence, grounds(best, scorer)))
    yield from (Proposed(key, Proposal((key,), cluster=each)) for key, each in involved.items())


def granted(
    group: list[Proposal],
) -> tuple[list[Row], list[tuple[Proposal, list[Signer], list[Signer]]]]:
    """The clusters that connected proposals make and absorb, and what each granted one joined."""
    rows: list[Row] = []
    joins = []
    clusters = {each.ids[0]: each.cluster for each in group if each.cluster}
    parts = {key: [cluster] for key, cluster in clusters.items()}
    profiles = {key: Profile(list(cluster.signers)) for key, cluster in clusters.items()}
    leaders = {key: key for key in clusters}
    for proposal in sorted(group, key=lambda each: (-each.score, each.ids)):
        if proposal.cluster:
            continue
        kept, gone = sorted(
            (leaders[key] for key in proposal.ids), key=lambda k: -len(profiles[k].signers)
        )
        larger, smaller = profiles[kept], profiles[gone]
        if (
            kept != gone
            and likeness(larger.names[0], smaller.names[0])
            and not forbidden(larger, smaller)
        ):
            joins.append((proposal, smaller.signers, larger.signers[:1]))
            larger.absorb(smaller)
            larger.grounds.update(proposal.grounds)
            leaders |= {each.id: kept for each in parts[gone]}
            parts[kept] += parts.pop(gone)
    for key, joined in parts.items():
        if len(joined) > 1:
            rows += [Absorbed(each.key, each.id) for each in joined]
            reasons = profiles[key].grounds.union(*[each.grounds for each in joined])
            buckets = sorted({name for each in joined for name in each.buckets})[:_MOST_BUCKETS]
            rows.append(Cluster(key, profiles[key].signers, tuple(sorted(reasons)), tuple(buckets)))
    return rows, joins


def anchor_of(cluster: Cluster, base: str) -> str | None:
    """The term that an identifier or a correction gives a cluster; the user's own comes first."""
    if not (identities := {each.identity for each in cluster.signers if each.identity}):
        return None
    ranked = [
        (("IRI", each.anchor) not in each.marks, preference(base, each.anchor))
        for each in identities
        if each.lasting
    ]
    return min(ranked)[1][1] if ranked else None


def fresh_term(cluster: Cluster, base: str, salt: str = "") -> str:
    """Named after the earliest signature, so that later papers leave it as it is."""
    first = cluster.signers[0] if len(cluster.signers) == 1 else min(cluster.signers, key=_age)
    return inferred_term(base, first.work, first.ordinal, first.name, salt)


def _age(signer: Signer) -> tuple[bool, int, WorkKey, int]:
    year = decode_paper(signer.paper).year
    return not year, year, signer.work, signer.ordinal


def claim(cluster: Cluster, base: str) -> Claim:
    """On the term that most of its signatures had, else on a fresh one."""
    had = Counter([each.remembered for each in cluster.signers if each.remembered])
    term = min(had, key=lambda each: (-had[each], each)) if had else fresh_term(cluster, base)
    return Claim(term, cluster, had[term])


def awarded(claims: Iterable[Claim], base: str) -> Iterator[tuple[Cluster, str]]:
    """Where a person has been parted, the part with most of the old signatures keeps the term."""
    winner, *others = sorted(claims, key=lambda each: (-each.signatures, each.cluster.id))
    yield winner.cluster, winner.key
    for each in others:
        yield each.cluster, fresh_term(each.cluster, base, salt=each.key)


def decisions(cluster: Cluster, term: str) -> list[Decision]:
    """For each signature that does not have the term already. The first describes the person."""
    signers = cluster.signers
    moved = [each for each in signers if not (each.identity and each.identity.states(term))]
    if not (moved or cluster.buckets):
        return []
    text = comment(len(signers), len(signers) - len(moved), cluster.grounds)
    first = (moved or signers)[0]
    rows = [Decision(first.work, first.ordinal, term, text, cluster.buckets)]
    for each in moved[1:]:
        rows.append(Decision(each.work, each.ordinal, term))
    return rows
