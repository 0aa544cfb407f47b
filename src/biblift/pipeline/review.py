"""A run's decisions as people read them: counted, as cards to review, and in sentences."""

from collections.abc import Callable, Container, Iterator
from functools import cache, partial
from heapq import nsmallest
from typing import Any

from msgspec import Struct, msgpack
from msgspec.structs import replace

from biblift.iris import doi_term
from biblift.matching import wording
from biblift.matching.edges import CORRECTED, Decision, Fate, Ground, Side, Usage
from biblift.matching.weights import Weights
from biblift.model.works import Work
from biblift.resolving.works.comparing import has_doi
from biblift.resolving.works.sketches import sketch_of
from biblift.running.stages import Stages
from biblift.running.task import Task
from biblift.tables.table import Partition, Table
from biblift.tables.workfolder import new_file

_RELATIONS = {
    "works": "{} and {} are one work",
    "links to dblp": "{} is dblp's record {}",
    "preprints": "{} is a preprint of {}",
    "versions": "{} is a version of {}",
    "references": "the reference {} means {}",
    "people": "{} and {} are one person",
    "venues": "{} and {} are one venue",
    "institutions": "{} names {}",
}
_GROUNDS = {ground: ground.name.lower() for ground in Ground}
_MOST_UNREPORTED = 5000
"""Of the doubts that are kept in memory if no report is written."""
_SHOWN_PAPERS = 3
_SHOWN_NAMES = 6


class Review(Struct):
    doubts: list[Decision] = []
    counts: dict[str, int] = {}
    """Of all doubts, by kind."""
    joins: list[Decision] = []
    """Only if a report is written: there are about as many as works."""
    captions: dict[str, tuple[str, ...]] = {}
    """Title, creators and venue of the works on the cards."""
    weights: dict[str, Weights] = {}

    def doubts_json(self) -> list[dict[str, Any]]:
        """Those on which the most papers depend come first."""
        groups = self._by_kind(sorted(self.doubts, key=_importance))
        return [each | {"count": self.counts[each["kind"]]} for each in groups]

    def joins_json(self) -> list[dict[str, Any]]:
        """The least certain come first."""
        return self._by_kind(sorted(self.joins, key=_certainty))

    def _by_kind(self, decisions: list[Decision]) -> list[dict[str, Any]]:
        pairs: dict[str, list[dict[str, Any]]] = {}
        paper = cache(self._paper)  # One paper is shown for many people.
        unweighted = Weights()
        for each in decisions:
            edge = each.edge
            pairs.setdefault(each.kind, []).append(
                {
                    "sides": [self._card(edge.a, paper), self._card(edge.b, paper)],
                    "ground": _GROUNDS[edge.ground],
                    "cause": edge.cause,
                    "score": round(edge.score, 2),
                    "evidence": dict(edge.evidence),
                    "certainty": wording.certainty(edge, self.weights.get(each.kind, unweighted)),
                    "reason": each.reason,
                }
            )
        return [{"kind": kind, "count": len(x), "pairs": x} for kind, x in sorted(pairs.items())]

    def _paper(self, key: str) -> dict[str, str]:
        return {"text": " – ".join(self.captions[key]), "link": doi_link(key)}

    def _card(self, side: Side, paper: Callable[[str], dict[str, str]]) -> dict[str, Any]:
        lines, shown, links = side.lines, _shown(side), [*side.links]
        if side.concerns == (side.name,):  # It is a work itself.
            lines, shown = self.captions.get(side.name, lines) if side.papers else lines, ()
            links += filter(None, [doi_link(side.name)])
        papers = [paper(key) for key in shown if key in self.captions]
        return {
            "name": side.name,
            "lines": list(lines),
            "links": links,
            "papers": papers,
            "paper_count": side.papers if papers else 0,
        }


def _importance(decision: Decision) -> tuple[int, int, float, str]:
    """The papers of the smaller side would move. Among equals, a larger other side comes first."""
    fewer, more = sorted((decision.edge.a.papers, decision.edge.b.papers))
    return -fewer, -more, -decision.edge.score, decision.key


def _certainty(decision: Decision) -> tuple[int, bool, float, str]:
    edge = decision.edge
    return -edge.ground, not edge.evidence, edge.score, decision.key


def _shown(side: Side) -> tuple[str, ...]:
    return side.concerns[: min(side.papers, _SHOWN_PAPERS)]


def doi_link(key: str) -> str:
    return doi_term(key)[1:-1] if has_doi(key) else ""


def distinct(decisions: Table[Decision]) -> Iterator[Decision]:
    """One for each pair: its join if there is one, else the decision that comes closest."""
    for part in Partition([decisions]).slices():
        firsts: dict[tuple[str, str, str], Decision] = {}
        for each in part.rows(Decision):
            a, b = each.edge.a, each.edge.b
            pair = each.kind, each.key, a.item if a.name == b.name else ""
            first = firsts.setdefault(pair, each)
            if first is not each and _rank(each) < _rank(first):
                firsts[pair] = each
        yield from firsts.values()


def _rank(decision: Decision) -> tuple[object, ...]:
    return decision.fate, decision.edge.turn, decision.edge, decision.reason


def review_of(run: Stages, works: Table[Work], usages: Table[Usage]) -> Review:
    """Count the decisions into the run's tally, and keep those that the user can answer."""
    step = partial(_review, works=works, usages=usages)
    files = run.book(run.over_all("Reviewing decisions", step, run.decisions)).files("review")
    return msgpack.decode(files[0].read_bytes(), type=Review) if files else Review()


def _review(
    task: Task, decisions: Table[Decision], works: Table[Work], usages: Table[Usage]
) -> None:
    review, tally = Review(weights=task.tools.weights), task.tally
    reports = task.setup.reports
    for each in distinct(decisions):
        edge = each.edge
        is_open = edge.ground is not Ground.CORRECTION and edge.a.name != edge.b.name
        if each.fate is Fate.JOINED:
            tally.count("joins", f"{edge.noun or each.kind} by {edge.cause}")
            review.joins += [each] if reports and is_open else ()
            continue
        if each.fate is Fate.DOUBTFUL and is_open:
            review.doubts.append(each)
            review.counts[each.kind] = review.counts.get(each.kind, 0) + 1
            if not reports and len(review.doubts) > 2 * _MOST_UNREPORTED:
                review.doubts = nsmallest(_MOST_UNREPORTED, review.doubts, key=_importance)
        if edge.ground is not Ground.SIMILARITY and each.reason != CORRECTED:
            cause = f"{edge.noun or each.kind} stay apart despite their {edge.cause}"
            tally.remark("note", cause, (edge.a.name, sentence(each), ""))
    if not reports:
        review.doubts = nsmallest(_MOST_UNREPORTED, review.doubts, key=_importance)
    listed = review.doubts + review.joins
    _add_papers(listed, usages)
    keys = {key for each in listed for side in (each.edge.a, each.edge.b) for key in _shown(side)}
    for part in Partition([works]).slices() if keys else ():
        review.captions |= {work.key: _caption(work) for work in part.among(Work, keys)}
    with new_file(task.path("review")) as file:
        file.write(msgpack.encode(review))


def _add_papers(decisions: list[Decision], usages: Table[Usage]) -> None:
    items = {side.item for x in decisions for side in (x.edge.a, x.edge.b) if not side.papers}
    used: dict[str, set[str]] = {}
    for part in Partition([usages]).slices() if items else ():
        for row in part.among(Usage, items):
            used.setdefault(row.key, set()).update(row.works)
    shown = {item: (tuple(sorted(keys)[:_SHOWN_PAPERS]), len(keys)) for item, keys in used.items()}

    def with_papers(side: Side) -> Side:
        keys, count = shown.get(side.item, (side.concerns, side.papers))
        return replace(side, concerns=keys, papers=count)

    for each in decisions if shown else ():
        each.edge = replace(each.edge, a=with_papers(each.edge.a), b=with_papers(each.edge.b))


def _caption(work: Work) -> tuple[str, ...]:
    sketch = sketch_of(work)
    more = ("…",) if len(sketch.names) > _SHOWN_NAMES else ()
    return replace(sketch, names=sketch.names[:_SHOWN_NAMES] + more).side().lines


def sentence(decision: Decision) -> str:
    edge = decision.edge
    a, b = (_label(decision.kind, side) for side in (edge.a, edge.b))
    return wording.sentence(decision, a, b, _RELATIONS.get(edge.noun) or _RELATIONS[decision.kind])


def _label(kind: str, side: Side) -> str:
    """Its name, and its heading too where the name is an identifier that says little."""
    if kind in ("works", "preprints", "references") or side.lines[0] in side.name:
        return side.name
    return f"{side.lines[0]} ({side.name})"


def sentences_on(keys: Container[str], decisions: Table[Decision]) -> list[str]:
    """The decisions that concern a work, by its keys and the accounts of its venues."""

    def concerns(decision: Decision) -> bool:
        # A person's join is told for the two signatures that it ties together.
        most = 1 if decision.kind == "people" and decision.fate is Fate.JOINED else None
        sides = decision.edge.a, decision.edge.b
        return any(key in keys for side in sides for key in side.concerns[:most])

    return sorted(map(sentence, filter(concerns, distinct(decisions))))
