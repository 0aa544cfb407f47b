"""A decision in words."""

from biblift.matching.edges import Decision, Edge, Fate, Ground
from biblift.matching.weights import Weights

_CERTAINTY = (
    (6, "almost certain"),
    (2, "very likely"),
    (0, "likely"),
    (-1, "about as likely as not"),
)
"""From which lead over the threshold on."""


def grounds(edge: Edge) -> str:
    """What speaks for a pair.

    >>> from biblift.matching.edges import Side
    >>> evidence = ("same title", 4.0), ("other pages", -2.5)
    >>> grounds(Edge(Side("a"), Side("b"), Ground.SIMILARITY, "similarity", 1.5, evidence))
    'a score of 1.5 (same title +4.0, other pages -2.5)'
    """
    if edge.evidence:
        parts = ", ".join(f"{name} {weight:+.1f}" for name, weight in edge.evidence)
        return f"a score of {edge.score:.1f} ({parts})"
    return "a correction" if edge.ground is Ground.CORRECTION else f"their {edge.cause}"


def certainty(edge: Edge, weights: Weights) -> str:
    if not edge.evidence:
        return f"they share their {edge.cause}"
    lead = edge.score - weights.same
    return next((words for least, words in _CERTAINTY if lead >= least), "less likely than not")


def sentence(decision: Decision, a: str, b: str, relation: str) -> str:
    """`relation` says what a join means, as in "{} and {} are one work"."""
    if decision.fate is Fate.JOINED:
        return f"{relation.format(a, b)}, by {grounds(decision.edge)}"
    return f"{a} and {b} stay apart with {grounds(decision.edge)}: {decision.reason}"
