"""One of our works against the records that a search found in dblp, by the matcher of works."""

from collections import Counter
from typing import NamedTuple

from msgspec.structs import replace

from biblift.matching.best import best
from biblift.matching.edges import Decision, Edge, Fate, Ground, Side, decided
from biblift.matching.verdicts import Member
from biblift.matching.weights import Weights
from biblift.merging.dblp.adoption import adopt_record
from biblift.merging.dblp.index import DblpIndex, doi_of, without_number
from biblift.model.works import Work
from biblift.ontology import INFORMAL
from biblift.rdf.terms import text_of
from biblift.resolving.works.clustering import TWO_DOIS
from biblift.resolving.works.comparing import block_keys, features, has_doi, obstacle
from biblift.resolving.works.objections import objection
from biblift.resolving.works.sketches import Profile, Sketch, plain_title, sketch_of

KIND = "works"
"""So the weights, the verdicts and the review's cards are those of works."""

_NOUN = "links to dblp"
_BLANK = Sketch("", "")


class Record(NamedTuple):
    """One of dblp's. The key of its sketch is its IRI."""

    term: str
    sketch: Sketch
    dois: frozenset[str]
    withdrawn: bool

    def side(self) -> Side:
        return Side(self.term, self.sketch.key, self.sketch.side().lines, links=(self.sketch.key,))


def clues(title: str) -> set[str]:
    """The blocks of a title alone, since a dump has a record's other fields on other lines."""
    return block_keys(_BLANK, plain_title(title))


def sketch_for_dblp(work: Work, named: tuple[Member, ...]) -> Sketch:
    """With the name that dblp's conventions give its venue, as "STOC"."""
    sketch, stream = sketch_of(work, named), work.venue.stream
    if sketch.venues and stream and stream.name:
        return replace(sketch, venues=(*sketch.venues, stream.name))
    return sketch


def record_of(term: str, index: DblpIndex) -> Record | None:
    node = index.node(term)
    if "dblp:title" not in node:
        return None
    work = Work(text_of(term), [], [], {}, [], False, [])
    adopt_record(work, term, node, index)
    if venue := node.get("dblp:publishedIn"):
        is_informal = work.facts.get("rdf:type") == [INFORMAL]
        work.facts["lift:repository" if is_informal else "lift:container"] = text_of(venue[0])
    sketch = sketch_of(work)
    sketch = replace(sketch, names=tuple(map(without_number, sketch.names)))
    dois = frozenset(map(doi_of, node.get("dblp:doi", ())))
    return Record(term, sketch, dois, "lift:retracted" in work.facts)


def edge_to(record: Record, work: Sketch, ground: Ground, cause: str) -> Edge:
    return Edge(work.side(), record.side(), ground, cause, noun=_NOUN)


def compared(work: Sketch, records: list[Record], weights: Weights) -> list[Decision]:
    """The record that fits best is joined, if it is clearly ahead of the others."""
    ours, ranking, decisions = Profile(work), [], []
    profiles = [Profile(each.sketch) for each in records]
    columns = Counter((each.title, each.sketch.venues) for each in profiles)
    for record, theirs in zip(records, profiles, strict=True):
        found = features(ours, theirs, recurring=columns[theirs.title, theirs.sketch.venues] > 1)
        score = weights.score(found)
        # A record of the work's very title raises the question why it was not taken.
        if score < weights.doubt and ours.title != theirs.title:
            continue
        edge = edge_to(record, work, Ground.SIMILARITY, "similarity")
        edge = replace(edge, score=score, evidence=weights.evidence(found))
        if reason := _obstacle(work, record):
            decisions.append(decided(KIND, edge, Fate.APART, reason))
        else:
            ranking.append(edge)
    ranking.sort(key=lambda edge: edge.turn)
    by_term = {each.term: each for each in records}
    for each in best(KIND, ranking, weights, weights.limits["lead"]) if ranking else ():
        doubt = each.fate is Fate.JOINED and _objection(work, by_term[each.edge.b.item])
        decisions.append(decided(KIND, each.edge, Fate.DOUBTFUL, doubt) if doubt else each)
    return decisions


def _objection(work: Sketch, record: Record) -> str | None:
    return "dblp's record is withdrawn" if record.withdrawn else objection(work, record.sketch)


def _obstacle(work: Sketch, record: Record) -> str | None:
    if has_doi(work.key) and record.dois and work.key not in record.dois:
        return TWO_DOIS
    return obstacle(work, record.sketch)
