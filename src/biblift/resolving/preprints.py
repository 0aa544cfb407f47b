"""Which works are preprints of published ones, or versions of a dataset."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from math import log
from typing import NamedTuple

from rapidfuzz.distance import Indel

from biblift.iris import key_term
from biblift.model.rows import Row, Value, WorkAlias, WorkKey
from biblift.model.works import Work
from biblift.ontology import ARTICLE, INFORMAL, INPROCEEDINGS
from biblift.rdf.terms import term_of
from biblift.resolving.scores import Features, Weights
from biblift.resolving.works.clustering import CORRECTED, Evidence, Fate, shown_score
from biblift.resolving.works.comparing import has_doi
from biblift.resolving.works.sketches import (
    PREPRINT,
    Profile,
    Sketch,
    pairs,
    plain_title,
    short_name,
    sketch_of,
    words_of,
)
from biblift.resolving.works.titles import one_is_presentation, told_apart

_PUBLISHED = (ARTICLE, INPROCEEDINGS, term_of("dblp:Incollection"))
_INFORMAL = (PREPRINT, INFORMAL)
_MANY_CREATORS = 8
_LONGEST_LEAD = 2
_SHORT_TITLE = 3


class Ground(IntEnum):
    """Why a work is linked. Of the grounds for a preprint, only the strongest counts."""

    CORRECTION = 0
    RELATION = 1
    ARXIV = 2
    SCORE = 3
    VERSION = 4


CAUSES = {
    Ground.CORRECTION: "preprints by correction",
    Ground.RELATION: "preprints by stated relation",
    Ground.ARXIV: "preprints by arXiv id",
    Ground.SCORE: "preprints by similarity",
    Ground.VERSION: "versions by stated relation",
}
_REASONS = {
    Ground.CORRECTION: "a correction",
    Ground.RELATION: "a relation that a record states",
    Ground.ARXIV: "their arXiv id",
    Ground.VERSION: "a relation that a record states",
}
_RELATIONS = {
    "lift:preprintOf": (Ground.RELATION, True),
    "lift:hasPreprint": (Ground.RELATION, False),
    "lift:versionOf": (Ground.VERSION, True),
    "lift:hasVersion": (Ground.VERSION, False),
}


class End(Value, frozen=True, order=True):
    """A work at one end of a link."""

    key: WorkKey
    term: str
    kind: str
    different: tuple[int, ...]


class Known(Row):
    """A work under a name by which another may claim it."""

    work: End


class Claim(Row):
    """A work says that it is related to the one of this name."""

    by: End
    ground: Ground
    forward: bool
    """Whether the claiming work is the preprint or the version."""


class Candidate(Row):
    """A work under the key of a block, in which preprints meet published works."""

    term: str
    sketch: Sketch


class Published(Row):
    """A work that may have a preprint. It enters only the blocks in which there is one."""

    term: str
    sketch: Sketch


class Link(Row):
    """The work of this key may be a preprint or a version of another."""

    target: WorkKey
    term: str
    ground: Ground
    forbidden: bool
    score: float = 0.0
    evidence: Evidence = ()
    sketches: tuple[Sketch, ...] = ()


class Decision(NamedTuple):
    link: Link
    fate: Fate
    reason: str = ""


def stated_rows(work: Work, end: End) -> list[Row]:
    """The names of a work, and the relations that its records state."""
    facts = work.facts
    rows: list[Row] = [Known(key, end) for key in (work.key, *work.former_keys)]
    if not facts.keys().isdisjoint(_RELATIONS):
        for key, relation in _RELATIONS.items():
            rows += (Claim(doi, end, *relation) for doi in facts.get(key, ()))
    for identifier in facts.get("lift:identifier", ()):
        if identifier.startswith("arxiv:"):
            own = end.kind in _INFORMAL
            rows.append(
                Known(identifier, end) if own else Claim(identifier, end, Ground.ARXIV, False)
            )
    return rows


def claimed_works(known: Iterable[Known], claims: list[Claim]) -> dict[str, list[End]]:
    """The works of the graph that have each claimed name."""
    claimed: dict[str, list[End]] = {claim.key: [] for claim in claims}
    for row in known:
        if row.key in claimed:
            claimed[row.key].append(row.work)
    return claimed


def stated_link(claim: Claim, other: End) -> Link | None:
    """A record cannot make a preprint of an article, though a correction can."""
    early, late = (claim.by, other) if claim.forward else (other, claim.by)
    ground = claim.ground
    kinds = early.kind, late.kind
    # Repositories call a preprint and its article versions of each other, either way round.
    if ground == Ground.VERSION and PREPRINT in kinds and any(x in _PUBLISHED for x in kinds):
        early, late = (early, late) if early.kind == PREPRINT else (late, early)
        ground = Ground.RELATION
    fits = early.kind in _INFORMAL and late.kind not in _INFORMAL
    if early.key == late.key or not (fits or ground in (Ground.CORRECTION, Ground.VERSION)):
        return None
    forbidden = ground != Ground.CORRECTION and _forbidden(early, late)
    return Link(early.key, late.key, late.term, ground, forbidden)


def arxiv_alias(claims: list[Claim], base: str) -> Iterator[WorkAlias]:
    """A paper without a DOI also answers to the IRI of its preprint, if the graph lacks that."""
    claim, *others = claims
    if claim.ground == Ground.ARXIV and not others and not has_doi(claim.by.key):
        doi = f"10.48550/arxiv.{claim.key.removeprefix('arxiv:').lower()}"
        yield WorkAlias(claim.by.key, key_term(base, doi))


def _forbidden(one: End | Sketch, other: End | Sketch) -> bool:
    return not set(one.different).isdisjoint(other.different)


def sketched(work: Work, end: End) -> list[Row]:
    """What a work brings to matching."""
    if not work.creators or (end.kind != PREPRINT and end.kind not in _PUBLISHED):
        return []
    sketch = sketch_of(work, end.different)
    if end.kind == PREPRINT:
        return [Candidate(block, end.term, sketch) for block in blocks(sketch)]
    return [Published(work.key, end.term, sketch)]


def blocks(sketch: Sketch) -> set[str]:
    """The title may change, and so may the creators, but two of the foremost stay."""
    keys = {f"={plain_title(sketch.title).replace(' ', '')}"}
    first, *others = map(short_name, sketch.names[:3] + sketch.names[3:][-1:])
    partners = [(first, each) for each in others or [""]]
    if len(others) > 1:
        partners.append((others[0], others[-1]))
    for one, other in partners:
        keys.add(f"{one},{other}" if one < other else f"{other},{one}")
    return keys


def candidates(
    block: list[Candidate], weights: Weights
) -> Iterator[tuple[Sketch, Candidate, Features]]:
    """The preprints of a block, each with the published works that are worth a score."""
    if len({row.sketch.kind == PREPRINT for row in block}) < 2:
        return
    profiles = [(Profile(row.sketch), row) for row in block]
    profiles.sort(key=lambda each: (each[0].title, each[0].sketch.names[:1], each[0].sketch))
    for one, other in pairs(profiles, weights.limits["block"], weights.limits["neighbours"]):
        (early, _), (late, row) = (one, other) if one[0].sketch.kind == PREPRINT else (other, one)
        if early.sketch.kind == PREPRINT != late.sketch.kind and _possible(early, late):
            yield early.sketch, row, features(early, late)


def _possible(preprint: Profile, published: Profile) -> bool:
    return (
        not preprint.words.isdisjoint(published.words)
        and preprint.shared_names(published) > 0
        and set(preprint.sketch.venues).isdisjoint(published.sketch.venues)
        and not told_apart(preprint.sketch.title, published.sketch.title)
    )


def features(preprint: Profile, published: Profile) -> Features:
    shared, sizes = preprint.shared_names(published), (len(preprint.names), len(published.names))
    words = len(preprint.words & published.words)
    lengths = len(preprint.words), len(published.words)
    titles = preprint.sketch.title, published.sketch.title
    found = {
        "any pair": 1.0,
        "same title": preprint.title.replace(" ", "") == published.title.replace(" ", ""),
        "alike titles": Indel.normalized_similarity(preprint.title, published.title),
        "shared title words": words / min(lengths),
        "short title": min(lengths) < _SHORT_TITLE,
        "one is an abstract or a talk": one_is_presentation(*titles),
        "shared creators": shared / max(sizes),
        "many shared creators": log(min(shared, _MANY_CREATORS), _MANY_CREATORS),
        "same first creator": preprint.names[0] == published.names[0],
    }
    if (lead := _lead(titles[0])) and lead == _lead(titles[1]):
        found["same name before a colon"] = 1
    if preprint.sketch.year and published.sketch.year:
        wait = published.sketch.year - preprint.sketch.year
        found["published earlier"] = min(max(-wait, 0), 2)
        found["published years later"] = min(max(wait - 1, 0), 3)
    return found


def _lead(title: str) -> list[str]:
    """A method's or system's name, which outlasts the rest of a title."""
    lead, colon, _ = title.partition(":")
    return words if colon and len(words := words_of(lead)) <= _LONGEST_LEAD else []


def scored_link(preprint: Sketch, published: Candidate, found: Features, weights: Weights) -> Link:
    target = published.sketch
    return Link(
        *(preprint.key, target.key, published.term, Ground.SCORE, _forbidden(preprint, target)),
        *(weights.score(found), weights.evidence(found), (preprint, target)),
    )


def decide(links: list[Link], weights: Weights) -> Iterator[Decision]:
    """What becomes of some connected links. A score gives a preprint one published version."""
    taken: dict[WorkKey, Link] = {}
    best: dict[WorkKey, Link] = {}
    seen = set()
    for link in sorted(links, key=_turn):
        pair = frozenset((link.key, link.target))
        if pair in seen:
            continue
        seen.add(pair)
        own, rival = taken.get(link.key), best.get(link.target)
        if link.forbidden:
            yield Decision(link, Fate.APART, CORRECTED)
        elif link.ground == Ground.VERSION:
            yield Decision(link, Fate.JOINED)
        elif own and (own.ground < link.ground or link.ground == Ground.SCORE):
            yield Decision(link, Fate.APART, f"it is a preprint of {own.target}")
        elif link.ground != Ground.SCORE:
            taken[link.key] = link
            yield Decision(link, Fate.JOINED)
        elif rival and link.score < rival.score - weights.limits["lead"]:
            yield Decision(link, Fate.APART, f"{rival.key} fits far better")
        elif link.score < weights.same:
            yield Decision(link, Fate.DOUBTFUL, f"a link takes {weights.same:g}")
        else:
            taken[link.key] = link
            yield Decision(link, Fate.JOINED)
        if link.ground == Ground.SCORE and not link.forbidden:
            best.setdefault(link.target, link)


def _turn(link: Link) -> tuple[int, float, list[int], WorkKey, WorkKey]:
    return link.ground, -link.score, [each.year for each in link.sketches], link.key, link.target


def explained(decision: Decision) -> str:
    link = decision.link
    role = "a version" if link.ground == Ground.VERSION else "a preprint"
    ground = _REASONS.get(link.ground) or shown_score(link.score, link.evidence)
    if decision.fate is Fate.JOINED:
        return f"{link.key} is {role} of {link.target}, by {ground}"
    return f"{link.key} is not taken as {role} of {link.target}, with {ground}: {decision.reason}"
