"""Matching in words: a person's comment, and the edge between two clusters."""

from functools import lru_cache

from biblift.matching.edges import Edge, Ground, Side
from biblift.matching.weights import Weights
from biblift.resolving.people.scoring import Comparison
from biblift.resolving.people.signers import Signer, decode_paper

_GROUNDS = {
    "shared author id": "an author id",
    "co-authors": "co-authors",
    "share of co-authors": "co-authors",
    "rare co-authors": "co-authors",
    "co-authors with small circles": "co-authors",
    "co-authors' co-authors": "co-authors' co-authors",
    "self-citation": "self-citation",
    "affiliations": "affiliations",
    "shared references": "references",
    "venues": "venues",
    "venue words": "venues",
    "title words": "title words",
    "title words of many papers": "title words",
    "owner of the list": "the name on nearly all papers",
    "rare name": "a rare name",
}
"""The features that speak for a join, the strongest first, as a reader would call them."""
_LIMITS = {
    "paper": "both sign one paper",
    "ORCID": "they have different ORCIDs",
    "dblp": "they are two people in dblp",
    "IRI": "corrections give them different IRIs",
}
_MOST_CONCERNED = 20
_MOST_TRIED = 6


@lru_cache(maxsize=1024)
def cause(grounds: tuple[str, ...]) -> str:
    """The strongest ground, for the report's counts."""
    return next((words for name, words in _GROUNDS.items() if name in grounds), "name")


@lru_cache(maxsize=1024)
def comment(signatures: int, stated: int, grounds: tuple[str, ...]) -> str:
    """On what evidence a person rests. `stated` signatures have the person's own identifier.

    >>> comment(5, 2, ("rare name",))
    'An identifier or correction gives 2 of 5 signatures; the rest is inferred from a rare name.'
    """
    if signatures == stated:
        return ""
    if signatures == 1:
        return "Inferred from one signature, which matches no other."
    if not (stated or grounds):
        return f"Made of {signatures} signatures that share a name, or that a correction joins."
    *others, last = dict.fromkeys(w for name, w in _GROUNDS.items() if name in grounds) or [
        "the name"
    ]
    evidence = f"{', '.join(others)} and {last}" if others else last
    if stated:
        identified = f"An identifier or correction gives {stated} of {signatures} signatures"
        return f"{identified}; the rest is inferred from {evidence}."
    return f"Inferred for {signatures} signatures from {evidence}."


def limit(name: str) -> str:
    """Why a hard limit keeps two clusters apart."""
    return _LIMITS[name]


def edge(
    larger: list[Signer],
    smaller: list[Signer],
    found: Comparison,
    grounds: tuple[str, ...],
    weights: Weights,
) -> Edge:
    """It ends at the two closest signatures, so undoing another join leaves them together."""
    theirs = smaller[0]
    ours = larger[0] if len(larger) == 1 else _closest(larger, theirs)
    sides = side(ours, larger), side(theirs, smaller)
    evidence = weights.evidence(found.features)
    return Edge(*sides, Ground.SIMILARITY, cause(grounds), found.score, evidence)


def _closest(signers: list[Signer], other: Signer) -> Signer:
    paper = decode_paper(other.paper)
    tokens = {*paper.initialled, *paper.words, paper.venue}

    def shared(signer: Signer) -> int:
        own = decode_paper(signer.paper)
        return len(tokens.intersection(own.initialled + own.words)) + (own.venue in tokens)

    return max(signers[:: -(-len(signers) // _MOST_TRIED)], key=shared)


def side(end: Signer, signers: list[Signer]) -> Side:
    """Named by its identifier, else by the signature at the edge's end."""
    name, lines, links = _signature(end), (end.name, *end.affiliations[:1]), tuple[str, ...]()
    if end.stated.orcids:
        name = end.stated.orcids[0]
        lines, links = (*lines, f"ORCID {name}"), (f"https://orcid.org/{name}",)
    elif end.identity:
        name = end.identity.anchor[1:-1]
    works: tuple[str, ...] = (end.work,)
    if len(signers) > 1:
        works += tuple([each.work for each in signers[:_MOST_CONCERNED] if each is not end])
    return Side(end.item, name, lines, works, len(signers), links)


def side_of_signature(signer: Signer, item: str) -> Side:
    return Side(item, _signature(signer), (signer.name,), (signer.work,), 1)


def _signature(signer: Signer) -> str:
    """By name if that is enough, since a newer record may insert an author."""
    is_plain = "#" not in signer.name and any(map(str.isalpha, signer.name))
    alone = is_plain and decode_paper(signer.paper).authors.count(signer.tokens.full) == 1
    return f"{signer.work}#{signer.name if alone else signer.ordinal}"
