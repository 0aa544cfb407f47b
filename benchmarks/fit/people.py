"""Fits the weights of people: `python -m benchmarks.fit.people`.

The labelled sets are clustered with the current weights, and a logistic regression is fitted on the
pairs of clusters that were compared. Since the weights decide which pairs arise, this is repeated.
For a check, weights that are fitted on half of the blocks cluster the other half.
"""

import csv
from dataclasses import replace
from zlib import crc32

import numpy as np

from benchmarks.fit.works_of import works_of
from benchmarks.identity import SETS
from benchmarks.people import b_cubed
from biblift.matching.weights import load_weights
from biblift.resolving.people import signers, visits
from biblift.resolving.people.clustering import Block
from biblift.resolving.people.scoring import Scorer
from biblift.resolving.resolve import unlinked
from biblift.tables.table import by_key

SHARES = {"dblp-hard": 1, "dblp-faculty": 0.5, "arnetminer": 1, "crossref": 3}
"""What a pair of each set counts for: the small sets would drown otherwise."""
SET_BY_HAND = {
    "initials only",
    "nobody else has the name",
    "hyphen or space",
    "order of names",
    "part of the name",
    "decades apart",
    "self-citation",
    "shared references",
    "shared author id",
    "two ids of one source",
}
"""The labelled sets have too few of these."""


class Labelled:
    """The blocks of a set that have labels."""

    def __init__(self, name, most_coauthors):
        self.name, folder = name, SETS / f"people-{name}"
        works = works_of([folder / "records.jsonl.gz"])
        keys = {each.split("/")[1]: work.key for work in works for each in work.records}
        with (folder / "truth.tsv").open() as lines:
            self.truth = {
                (keys.get(row["record"], row["record"]), int(row["position"])): row["person"]
                for row in csv.DictReader(lines, delimiter="\t")
            }
        blocks = by_key(
            row
            for work in works
            for row in signers.signers_of(work, unlinked(work, "urn:").signatures)
        )
        self.circles = {
            int(circle.key): circle.coauthors
            for block in blocks.values()
            for circle in signers.circles(block, most_coauthors)
        }
        self.blocks = {key: rows for key, rows in blocks.items() if any(map(self.label, rows))}

    def label(self, signer):
        return self.truth.get((signer.work, signer.ordinal))


class Recorder(Scorer):
    """Keeps each comparison of two labelled clusters."""

    OPEN = (-8.0, 8.0)

    def __init__(self, weights, labelled):
        super().__init__(weights, lambda token: labelled.circles.get(token, []))
        self.pairs, self._labelled = [], labelled

    def compare(self, one, other, bearers):
        found = super().compare(one, other, bearers)
        if (
            found
            and abs(found.score) < 7
            and (ours := self._person(one))
            and (theirs := self._person(other))
        ):
            stake = (
                min(len(one.signers), len(other.signers), 30) ** 0.7 * SHARES[self._labelled.name]
            )
            self.pairs.append((found.features, ours == theirs, stake, fold_of(one.signers[0].key)))
        return found

    def _person(self, profile):
        sample = profile.signers[:: len(profile.signers) // 9 + 1]
        labels = [self._labelled.label(each) for each in sample]
        return max(labels, key=labels.count)


def fold_of(block):
    return crc32(block.encode()) % 2


def clustered(labelled, scorer_of, works=0):
    """The node of each signature. `scorer_of` gives the scorer for a block."""
    decided = {
        key: [
            each
            for each in Block(rows, scorer_of(key), works).clusters(key)
            if not each.is_undecided
        ]
        for key, rows in labelled.blocks.items()
    }
    everyone = [each for found in decided.values() for each in found]
    visiting = (
        visits.Visit(key, each) for each in everyone for key in visits.blocks_to_visit(each)
    )
    proposals = [
        row
        for key, guests in by_key(visiting).items()
        for row in visits.proposals(
            [each.cluster for each in guests], decided.get(key, []), scorer_of(key)
        )
    ]
    everyone += [cluster for cluster, _ in visits.granted(proposals)]
    nodes = {(row.work, row.ordinal): row.name for rows in labelled.blocks.values() for row in rows}
    return nodes | {
        (row.work, row.ordinal): n for n, each in enumerate(everyone) for row in each.signers
    }


def show(labelled, nodes):
    pairs = [(nodes.get(place, place), person) for place, person in labelled.truth.items()]
    figures = "F1 {:.4f}, precision {:.4f}, recall {:.4f}".format(*b_cubed(pairs))
    at_person = sum(isinstance(node, int) for node, _ in pairs) / len(pairs)
    print(f"  {labelled.name}: {figures}, {at_person:.1%} at a person", flush=True)


def fitted(weights, pairs):
    """Newton's method, with a slight pull toward the current weights for rare features."""
    names = list(weights.weights)
    values = np.array([[features.get(name, 0) for name in names] for features, *_ in pairs])
    same, stakes = (np.array([pair[n] for pair in pairs], dtype=float) for n in (1, 2))
    pull = np.array([1e9 if name in SET_BY_HAND else 2.0 for name in names])
    start = now = np.array(list(weights.weights.values()))
    for _ in range(8):
        likely = 1 / (1 + np.exp(-values @ now))
        curvature = (values.T * (stakes * likely * (1 - likely))) @ values + np.diag(pull)
        slope = values.T @ (stakes * (same - likely)) - pull * (now - start)
        now = now + np.linalg.solve(curvature, slope)
    return replace(weights, weights=dict(zip(names, now.round(2).tolist(), strict=True)))


def recorded(sets, weights):
    pairs = []
    for labelled in sets:
        recorder = Recorder(weights, labelled)
        show(labelled, clustered(labelled, lambda _, recorder=recorder: recorder))
        pairs += recorder.pairs
    return pairs


def cross_validate(sets, weights, pairs):
    halves = [fitted(weights, [each for each in pairs if each[3] != fold]) for fold in (0, 1)]
    for labelled in sets:
        scorers = [Recorder(each, labelled) for each in halves]
        show(labelled, clustered(labelled, lambda key, scorers=scorers: scorers[fold_of(key)]))


def main():
    weights = load_weights([])["people"]
    sets = [Labelled(name, int(weights.limits["largest circle"])) for name in SHARES]
    for title in ("With the current weights", "After one fit"):
        print(title)
        pairs = recorded(sets, weights)
        weights = fitted(weights, pairs)
    print("Each half, with weights from the other")
    cross_validate(sets, weights, pairs)
    for name, weight in weights.weights.items():
        print(f"      {name}: {weight:g}")


if __name__ == "__main__":
    main()
