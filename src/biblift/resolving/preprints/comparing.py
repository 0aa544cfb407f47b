"""Whether a work is the published version of a preprint, by title, creators and year."""

from collections.abc import Iterator
from math import log

from rapidfuzz.distance import Indel

from biblift.matching.edges import Edge, Ground
from biblift.matching.verdicts import answer_on
from biblift.matching.weights import Features, Weights
from biblift.model.rows import Row
from biblift.model.works import Work
from biblift.resolving.preprints.stated import PUBLISHED, End, Link, Reason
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

_MANY_CREATORS = 8
_LONGEST_LEAD = 2
_SHORT_TITLE = 3


class InBlock(Row):
    """A work under the key of a block, in which preprints meet published works."""

    term: str
    sketch: Sketch


class Published(Row):
    """A work that may have a preprint. It enters only the blocks in which there is one."""

    term: str
    sketch: Sketch


def sketched(work: Work, end: End) -> list[Row]:
    """What a work brings to matching."""
    if not work.creators or (end.kind != PREPRINT and end.kind not in PUBLISHED):
        return []
    sketch = sketch_of(work, end.named)
    if end.kind == PREPRINT:
        return [InBlock(block, end.term, sketch) for block in blocks(sketch)]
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
    block: list[InBlock], weights: Weights
) -> Iterator[tuple[Sketch, InBlock, Features]]:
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
        and _hosts(preprint.sketch).isdisjoint(_hosts(published.sketch))
        and not told_apart(preprint.sketch.title, published.sketch.title)
    )


def _hosts(sketch: Sketch) -> set[str]:
    return {*sketch.venues, sketch.repository} - {""}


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


def scored_link(preprint: Sketch, published: InBlock, found: Features, weights: Weights) -> Link:
    target, weighed = published.sketch, (weights.score(found), weights.evidence(found))
    edge = Edge(preprint.side(), target.side(), Ground.SIMILARITY, "similarity", *weighed)
    answer, years = answer_on(preprint.named, target.named), (preprint.year, target.year)
    return Link(preprint.key, published.term, Reason.SCORE, edge, answer, years)
