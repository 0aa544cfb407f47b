"""Fits the weights of people: `python -m benchmarks.fit.people`.

The labelled sets are clustered with the current weights, and a logistic regression is fitted on the
decisions: each join, and each cluster's likeliest rivals that stayed apart. Since the weights
decide which pairs arise, this is repeated. For a check, each set is clustered with weights that
are fitted on the others.
"""

import csv
from collections import Counter
from dataclasses import replace

import numpy as np

from benchmarks.fit.works_of import works_of
from benchmarks.identity import SETS
from benchmarks.people import SOURCES, b_cubed
from biblift.matching.weights import load_weights
from biblift.resolving.people import signers, visits
from biblift.resolving.people.clustering import Block
from biblift.resolving.people.scoring import Scorer
from biblift.resolving.resolve import unlinked
from biblift.tables.table import by_key
from tests.support import SHARED

HIDDEN_ORCIDS = "hidden ORCIDs"
SHARES = {
    "acl": 1,
    "pubmed": 1.5,
    "pubmed-initials": 0.7,
    "arnetminer": 1,
    "crossref": 0.3,
    "dblp-hard": 1.2,
    "dblp-faculty": 1,
    HIDDEN_ORCIDS: 1,
}
"""What each set counts for, whatever its size."""
SET_BY_HAND = {
    "owner of the list",
    "hyphen or space",
    "other spelling",
    "nickname",
    "one letter",
    "order of names",
    "part of the name",
    "decades apart",
    "self-citation",
    "shared references",
    "shared author id",
    "two ids of one source",
}
"""The labelled sets have too few of these."""
_PAIRS_OF_A_SET = 3000
_RIVALS = 2


class Labelled:
    """The blocks of some works that have labels."""

    def __init__(self, name, works, truth, weights):
        self.name, self.works, self.truth = name, len(works), truth
        blocks = by_key(
            row
            for work in works
            for row in signers.signers_of(work, unlinked(work, "urn:").signatures)
        )
        self.circles = {
            int(circle.key): circle.coauthors
            for block in blocks.values()
            for circle in signers.circles(block, int(weights.limits["largest circle"]))
        }
        self.blocks = {key: rows for key, rows in blocks.items() if any(map(self.label, rows))}

    def label(self, signer):
        return self.truth.get((signer.work, signer.ordinal))


def with_labels(name):
    """The works of a set, and the person at each labelled place in them."""
    if name == HIDDEN_ORCIDS:
        return _without_orcids()
    folder = SETS / f"people-{name}"
    works = works_of([folder / "records.jsonl.gz"])
    keys = {each.split("/")[1]: work.key for work in works for each in work.records}
    with (folder / "truth.tsv").open() as lines:
        return works, {
            (keys.get(row["record"], row["record"]), int(row["position"])): row["person"]
            for row in csv.DictReader(lines, delimiter="\t")
        }


def _without_orcids():
    """Real records of all fields. Their ORCIDs are the labels."""
    works, truth = works_of([SHARED / f"data/records/{each}.jsonl.gz" for each in SOURCES]), {}
    for work in works:
        for ordinal, creator in enumerate(work.creators, 1):
            if creator.orcid:
                truth[work.key, ordinal] = creator.orcid
            creator.orcid, creator.ids = None, ()
    return works, truth


class Recorded(Block):
    """Adds its decisions on labelled clusters to `pairs`."""

    def __init__(self, rows, scorer, labelled, pairs):
        super().__init__(rows, scorer, labelled.works)
        self._labelled, self._pairs = labelled, pairs

    def _join(self, pair, found):
        self._note(*pair, found)
        super()._join(pair, found)

    def _decide_on_the_rest(self):
        rest, noted = super()._decide_on_the_rest(), Counter()
        for large, small, found in sorted(rest, key=lambda each: -each[2].score):
            noted[small] += 1
            if noted[small] <= _RIVALS:
                self._note(large, small, found)
        return rest

    def _note(self, one, other, found):
        if not -5 < found.score < 7:
            return
        ours, theirs = (
            Counter(filter(None, map(self._labelled.label, self.profiles[each].signers)))
            for each in (one, other)
        )
        if (a := ours.total()) and (b := theirs.total()):
            same = sum(count * theirs[person] for person, count in ours.items()) / a / b
            # About what the decision can change in B-cubed.
            self._pairs.append((found.features, same, min(2 * a * b / (a + b), 30) ** 0.8))


def clustered(labelled, weights, pairs=None):
    """The node of each signature. `pairs` gets the decisions, with all their features."""
    scorer = Scorer(weights, lambda token: labelled.circles.get(token, []))
    if pairs is not None:
        scorer.OPEN = (-6.0, 6.0)
    decided = {}
    for key, rows in labelled.blocks.items():
        if pairs is None:
            block = Block(rows, scorer, labelled.works)
        else:
            block = Recorded(rows, scorer, labelled, pairs)
        decided[key] = [each for each in block.clusters(key) if not each.is_undecided]
    everyone = [each for found in decided.values() for each in found]
    visiting = (
        visits.Visit(key, each) for each in everyone for key in visits.blocks_to_visit(each)
    )
    proposals = [
        row
        for key, guests in by_key(visiting).items()
        if key in decided
        for row in visits.proposals([each.cluster for each in guests], decided[key], scorer)
    ]
    everyone += [cluster for cluster, _ in visits.granted(proposals)]
    nodes = {(row.work, row.ordinal): row.name for rows in labelled.blocks.values() for row in rows}
    return nodes | {
        (row.work, row.ordinal): n for n, each in enumerate(everyone) for row in each.signers
    }


def show(labelled, nodes):
    pairs = [(nodes.get(place, place), person) for place, person in labelled.truth.items()]
    figures = "F1 {:.4f}, precision {:.4f}, recall {:.4f}".format(*b_cubed(pairs))
    print(f"  {labelled.name}: {figures}", flush=True)


def fitted(weights, pairs_by_set):
    """Newton's method, with a slight pull toward the current weights for rare features."""
    names = list(weights.weights)
    pairs = [pair for own in pairs_by_set.values() for pair in own]
    values = np.array([[features.get(name, 0) for name in names] for features, *_ in pairs])
    same = np.array([pair[1] for pair in pairs])
    stakes = {name: np.array([pair[2] for pair in own]) for name, own in pairs_by_set.items()}
    stakes = np.concatenate([x / x.sum() * SHARES[n] * _PAIRS_OF_A_SET for n, x in stakes.items()])
    pull = np.array([1e9 if name in SET_BY_HAND else 3.0 for name in names])
    start = now = np.array(list(weights.weights.values()))
    for _ in range(6):
        likely = 1 / (1 + np.exp(-values @ now))
        curvature = (values.T * (stakes * likely * (1 - likely))) @ values + np.diag(pull)
        slope = values.T @ (stakes * (same - likely)) - pull * (now - start)
        now = now + np.linalg.solve(curvature, slope)
    return replace(weights, weights=dict(zip(names, now.round(2).tolist(), strict=True)))


def cross_validate(sets, weights, pairs):
    """The two PubMed sets have the same papers, so they are left out together."""
    for labelled in sets:
        left_out = labelled.name.removesuffix("-initials")
        others = {name: own for name, own in pairs.items() if not name.startswith(left_out)}
        show(labelled, clustered(labelled, fitted(weights, others)))


def main():
    weights = load_weights([])["people"]
    sets = [Labelled(name, *with_labels(name), weights) for name in SHARES]
    pairs = {name: [] for name in SHARES}
    for title in ("With the current weights", "After one fit"):
        print(title)
        for labelled in sets:
            show(labelled, clustered(labelled, weights, pairs[labelled.name]))
        weights = fitted(weights, pairs)
    print("Each set, with weights from the others")
    cross_validate(sets, weights, pairs)
    for name, weight in weights.weights.items():
        print(f"      {name}: {weight:g}")


if __name__ == "__main__":
    main()
