"""Matching in words: a person's comment, a doubtful pair for review, and lines for `explain`."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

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
    "title words": "title words",
    "rare name": "a rare name",
}
"""The features that speak for a join, the strongest first, as a reader would call them."""
_LIMITS = {
    "paper": "both sign one paper",
    "ORCID": "they have different ORCIDs",
    "dblp": "they are two people in dblp",
    "IRI": "corrections give them different IRIs",
}
_SHOWN_PAPERS = 3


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


def named(signers: list[Signer]) -> str:
    """A cluster as a corrections file names it: by its identifier, else by one signature."""
    for identity in (each.identity for each in signers if each.identity and each.identity.lasting):
        if identity.orcids:
            return identity.orcids[0]
        if identity.ids and "pid/" in identity.anchor and not identity.recalled:
            return identity.anchor[1:-1]
    signer = signers[0]
    alone = decode_paper(signer.paper).authors.count(signer.tokens.full) == 1
    return f"{signer.work}#{signer.name if alone else signer.ordinal}"


def shown(signers: list[Signer]) -> tuple[str, ...]:
    """A heading, then the identifiers, the main affiliation and some papers."""
    names = Counter([each.name for each in signers]).most_common(3)
    count = f"{len(signers)} paper{'s' * (len(signers) > 1)}"
    lines = [f"{' / '.join(name for name, _ in names)} ({count})"]
    lines += sorted(
        {f"ORCID {o}" for each in signers if each.identity for o in each.identity.orcids}
    )
    places = Counter([place for each in signers for place in each.affiliations])
    lines += [place[:200] for place, _ in places.most_common(1)]
    step = -(-len(signers) // _SHOWN_PAPERS)
    return (*lines, *filter(None, (decode_paper(each.paper).line for each in signers[::step])))


def weighed(score: float, evidence: Iterable[tuple[str, float]]) -> str:
    weights = ", ".join(f"{name} {weight:+g}" for name, weight in evidence)
    return f"with the score {score:.1f}: {weights}"


def limit(name: str | None) -> str:
    """Why a hard limit keeps two clusters apart."""
    return _LIMITS.get(name or "", "a correction says so")


def mentioned(signers: list[Signer]) -> str:
    more = f" and {len(signers) - 1} more" if len(signers) > 1 else ""
    return f"{signers[0].name} of {signers[0].work}{more}"
