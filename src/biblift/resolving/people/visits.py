"""Joins across blocks.

A cluster whose name could stand in another block visits that block. Visits give proposals, which
are granted best first while the hard limits hold for all that they join.
"""

from collections.abc import Iterator

from biblift.matching.clusters import Clusters
from biblift.matching.edges import Decision, Edge, Fate, decided
from biblift.model.rows import Row
from biblift.resolving.people import review
from biblift.resolving.people.clustering import MOST_BUCKETS, grounds
from biblift.resolving.people.crowds import Crowd
from biblift.resolving.people.likeness import likeness
from biblift.resolving.people.persons import Cluster
from biblift.resolving.people.profiles import Profile, broken_limit
from biblift.resolving.people.scoring import Scorer, forbidden
from biblift.resolving.people.variants import formal_names

_MOST_VISITS = 12


class Visited(Row):
    """A block in which the person of another block's signature may be."""


class Visit(Row):
    """A cluster, under another block."""

    cluster: Cluster


class Proposal(Row):
    """That two clusters are one; or, with `cluster`, what one of them holds."""

    ids: tuple[str, ...]
    edge: Edge | None = None
    grounds: tuple[str, ...] = ()
    cluster: Cluster | None = None


class Absorbed(Row):
    """A cluster of this block is part of a larger one now."""

    id: str


def blocks_to_visit(cluster: Cluster) -> list[str]:
    blocks = [block for signer in cluster.signers for block in signer.other_blocks]
    return blocks and sorted({*blocks} - {cluster.key})[:_MOST_VISITS]


def proposals(
    visitors: list[Cluster], residents: list[Cluster], scorer: Scorer
) -> Iterator[Proposal]:
    """Each visitor proposes itself to the best of the largest residents whose names allow it."""
    weights = scorer.weights
    most = int(weights.limits["candidates"])
    hosts = sorted(residents, key=lambda each: (-len(each.signers), each.id))
    profiles = [Profile(each.signers) for each in hosts]
    crowd = Crowd(profiles)
    by_word: dict[str, list[int]] = {}
    for number, profile in enumerate(profiles):
        name = profile.names[0]
        for word in {name.first[:1], name.first, *name.words[:-1], *formal_names(name.first)}:
            by_word.setdefault(word, []).append(number)
    involved: dict[str, Cluster] = {}
    for visitor in visitors:
        profile = Profile(visitor.signers)
        name = profile.names[0]
        words = {name.first[:1], name.first, *name.words, "".join(name.words[1:])}
        words |= formal_names(name.first)
        numbers = sorted({number for word in words for number in by_word.get(word, ())[: 4 * most]})
        numbers = [each for each in numbers if likeness(name, profiles[each].names[0])][:most]
        found = [(scorer.compare(profile, profiles[each], crowd), each) for each in numbers]
        passed = [(each, n) for each, n in found if each and each.score >= weights.same]
        if not passed:
            continue
        best, number = max(passed, key=lambda each: each[0].score)
        close = (n for each, n in passed if each.score > best.score - weights.limits["lead"])
        if not any(broken_limit(profiles[number].marks, profiles[n].marks) for n in close):
            host, reasons = hosts[number], grounds(best, weights)
            involved |= {visitor.id: visitor, host.id: host}
            edge = review.edge(host.signers, visitor.signers, best, reasons, weights)
            yield Proposal(host.id, (visitor.id, host.id), edge, reasons)
    yield from (Proposal(key, (key,), cluster=each) for key, each in involved.items())


def granted(group: list[Proposal]) -> Iterator[tuple[Cluster, list[Cluster]]]:
    """The clusters that connected proposals make, each with its parts."""
    parts = {each.key: each.cluster for each in group if each.cluster}
    profiles = {key: Profile(list(cluster.signers)) for key, cluster in parts.items()}
    clusters, joins = Clusters[str](), dict[str, list[Decision]]()
    offers = [(-x.edge.score, x.ids, x.edge, x.grounds) for x in group if x.edge]
    for _, ids, edge, reasons in sorted(offers):
        kept, gone = sorted(map(clusters.head, ids), key=lambda key: -len(profiles[key].signers))
        larger, smaller = profiles[kept], profiles[gone]
        if (
            kept != gone
            and likeness(larger.names[0], smaller.names[0])
            and not forbidden(larger, smaller)
        ):
            larger.absorb(smaller)
            larger.grounds.update(reasons)
            clusters.join(kept, gone)
            joins.setdefault(kept, []).append(decided("people", edge, Fate.JOINED))
    for head in {clusters.head(key) for key in joins}:
        keys, profile = clusters.items(head), profiles[head]
        joined = [parts[key] for key in keys]
        reasons = tuple(sorted(profile.grounds.union(*[each.grounds for each in joined])))
        buckets = sorted({name for each in joined for name in each.buckets})[:MOST_BUCKETS]
        own = {each.item for each in profile.signers}
        decisions = [each for key in keys for each in joins.get(key, ())]
        decisions += [
            each
            for part in joined
            for each in part.decisions
            if each.fate is Fate.JOINED or not {each.edge.a.item, each.edge.b.item} <= own
        ]
        yield Cluster(head, profile.signers, reasons, tuple(buckets), tuple(decisions)), joined
