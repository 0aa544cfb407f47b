"""The relations between works that records state."""

from enum import IntEnum

from biblift.matching.edges import Edge, Ground, side_of_work
from biblift.matching.verdicts import Member, answer_on
from biblift.model.rows import Row, Value, WorkKey
from biblift.model.works import Work
from biblift.ontology import ARTICLE, INCOLLECTION, INFORMAL, INPROCEEDINGS
from biblift.resolving.works.schemes import scheme_of
from biblift.resolving.works.sketches import PREPRINT

PUBLISHED = (ARTICLE, INPROCEEDINGS, INCOLLECTION)
_INFORMAL = (PREPRINT, INFORMAL)


class Reason(IntEnum):
    """Why a work is linked. Of the reasons for a preprint, only the strongest counts."""

    CORRECTION = 0
    RELATION = 1
    IDENTIFIER = 2
    SCORE = 3
    VERSION = 4


_WORDED = {
    Reason.CORRECTION: (Ground.CORRECTION, "correction", ""),
    Reason.RELATION: (Ground.IDENTIFIER, "stated relation", ""),
    Reason.IDENTIFIER: (Ground.IDENTIFIER, "", ""),
    Reason.VERSION: (Ground.IDENTIFIER, "stated relation", "versions"),
}
_RELATIONS = {
    "lift:preprintOf": (Reason.RELATION, True),
    "lift:hasPreprint": (Reason.RELATION, False),
    "lift:versionOf": (Reason.VERSION, True),
    "lift:hasVersion": (Reason.VERSION, False),
}


class End(Value, frozen=True, order=True):
    """A work at one end of a link."""

    key: WorkKey
    term: str
    kind: str
    named: tuple[Member, ...]


class Known(Row):
    """A work under a name by which another may claim it."""

    work: End


class Claim(Row):
    """A work says that it is related to the one of this name."""

    by: End
    reason: Reason
    forward: bool
    """Whether the claiming work is the preprint or the version."""


class Link(Row):
    """The work of this key may be a preprint or a version of the one of this term."""

    term: str
    reason: Reason
    edge: Edge
    answer: bool | None
    """The user's."""
    years: tuple[int, ...] = ()
    """Between equal scores, the earlier work is preferred."""


def stated_rows(work: Work, end: End) -> list[Row]:
    """The names of a work, and the relations that its records and the corrections state."""
    facts = work.facts
    rows: list[Row] = [Known(key, end) for key in (work.key, *work.former_keys)]
    if not facts.keys().isdisjoint(_RELATIONS):
        for key, relation in _RELATIONS.items():
            rows += (Claim(doi, end, *relation) for doi in facts.get(key, ()))
    for identifier in facts.get("lift:identifier", ()):
        if (scheme := scheme_of(identifier)) and scheme.of_preprint:
            own = end.kind in _INFORMAL
            rows.append(
                Known(identifier, end) if own else Claim(identifier, end, Reason.IDENTIFIER, False)
            )
    for verdict, place, same in end.named:
        if same:
            key = f"verdict {verdict}"
            rows.append(Known(key, end) if place else Claim(key, end, Reason.CORRECTION, True))
    return rows


def stated_link(claim: Claim, other: End) -> Link | None:
    """A record cannot make a preprint of an article, though a correction can."""
    early, late = (claim.by, other) if claim.forward else (other, claim.by)
    reason = claim.reason
    kinds = early.kind, late.kind
    # Repositories call a preprint and its article versions of each other, either way round.
    if reason is Reason.VERSION and PREPRINT in kinds and any(x in PUBLISHED for x in kinds):
        early, late = (early, late) if early.kind == PREPRINT else (late, early)
        reason = Reason.RELATION
    fits = early.kind in _INFORMAL and late.kind not in _INFORMAL
    if early.key == late.key or not (fits or reason in (Reason.CORRECTION, Reason.VERSION)):
        return None
    a, b = (side_of_work(each.key, each.key) for each in (early, late))
    ground, cause, noun = _WORDED[reason]
    scheme = scheme_of(claim.key) if reason is Reason.IDENTIFIER else None
    edge = Edge(a, b, ground, scheme.name if scheme else cause, noun=noun)
    return Link(early.key, late.term, reason, edge, answer_on(early.named, late.named))
