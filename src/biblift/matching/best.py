"""Choosing the one thing that an item refers to, as a reference does to a work."""

from collections.abc import Callable, Iterator, Sequence

from biblift.matching.edges import CORRECTED, Decision, Edge, Fate, Ground, decided
from biblift.matching.weights import Weights


def best(kind: str, ranking: Sequence[Edge], weights: Weights, lead: float) -> list[Decision]:
    """The first edge is joined if it is good enough, and `lead` ahead of the next.

    Otherwise it is doubtful, and so are those that come as close.
    """
    return list(_decisions(kind, ranking, weights, lead))


def _decisions(
    kind: str, ranking: Sequence[Edge], weights: Weights, lead: float
) -> Iterator[Decision]:
    first = ranking[0]
    close = [edge for edge in ranking[1:] if first.score - edge.score < lead]
    for edge in ranking:
        if edge is not first and edge not in close:
            yield decided(kind, edge, Fate.APART, f"{first.b.name} fits better")
        elif edge.score < weights.same:
            fate = Fate.DOUBTFUL if edge.score >= weights.doubt else Fate.APART
            yield decided(kind, edge, fate, weights.shortfall)
        elif close:
            rival = close[0] if edge is first else first
            yield decided(kind, edge, Fate.DOUBTFUL, f"{rival.b.name} fits as well")
        else:
            yield decided(kind, edge, Fate.JOINED)


def answered(
    decisions: Sequence[Decision], answer: Callable[[Edge], bool | None]
) -> list[Decision]:
    """One item's decisions under the user's verdicts. No other edge moves up for a refused one."""
    chosen = [each.edge for each in decisions if each.edge.ground is Ground.CORRECTION]
    chosen = [edge for edge in chosen if answer(edge) is not False]
    kept = []
    for each in decisions:
        edge = each.edge
        if answer(edge) is False:
            kept.append(decided(each.kind, edge, Fate.APART, CORRECTED))
        elif not chosen or edge in chosen:
            kept.append(each)
        elif all(edge.b.item != other.b.item for other in chosen):
            reason = f"a correction chooses {chosen[0].b.name}"
            kept.append(decided(each.kind, edge, Fate.APART, reason))
    return kept
