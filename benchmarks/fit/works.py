"""Fit the weights of works and preprints: `python -m benchmarks.fit.works`.

The labelled sets have few books, chapters and columns, and no pair that lacks a year. So the
logistic regression starts from `PRIORS`, which say what a librarian would expect of each feature,
and a weight leaves its prior only as far as the labels push it.

Each set of works is then exported with the weights that the other sets give. Preprints have one
set, so their pairs are cross-validated in folds.
"""

import csv
import tempfile
from itertools import compress
from pathlib import Path
from zlib import crc32

import numpy as np
import yaml
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.identity import SETS, scored
from biblift.matching.weights import Weights
from biblift.merging.versions import version_of
from biblift.merging.works import merge
from biblift.model.works import Origin
from biblift.pipeline.options import Options
from biblift.pipeline.setup import setup_of
from biblift.resolving.preprints import comparing as preprints
from biblift.resolving.works import comparing
from biblift.resolving.works.sketches import sketch_of
from biblift.running.setup import Tools
from biblift.tables.table import by_key
from biblift.writing.parts import Target
from tests.support import shared_records

PRIORS = {
    "works": {
        "any pair": -7,
        "same title": 1,
        "alike titles": 6,
        "one title extends the other": 4,
        "shared title words": 2,
        "replaced title words": -3,
        "short title": -2,
        "one is an abstract or a talk": -7,
        "recurring title": -3,
        "shared creators": 3,
        "further creators": -1,
        "many shared creators": 1,
        "no shared creator": -4,
        "same year": 1,
        "a year apart": -3,
        "years apart": -8,
        "online first": -1,
        "same address or ISBN": 3,
        "same journal": 1,
        "other journal": -3,
        "same venue": 1,
        "other venue": -2,
        "same volume": 1,
        "other volume": -4,
        "other issue": -3,
        "other issue of a column": -6,
        "same pages": 3,
        "same range of pages": 3,
        "other pages": -5,
    },
    "preprints": {
        "any pair": -12,
        "same title": 2,
        "alike titles": 4,
        "shared title words": 5,
        "same name before a colon": 2,
        "short title": -2,
        "one is an abstract or a talk": -3,
        "shared creators": 4,
        "many shared creators": 2,
        "same first creator": 2,
        "published earlier": -2,
        "published years later": -1,
    },
}
STIFFNESS = 2.0
LENIENCE = 0.5
"""Evidence against may weaken by no more than this: some labels call an erratum a duplicate."""
FOLDS = 5


def sketches(name, tools):
    """Those of a set's records, by their names in its labels."""
    source = tools.sources["csl"]
    found = {}
    for record in shared_records(f"identity/{name}/records.jsonl.gz"):
        version = version_of(source.name, source.lift(record), Origin(0, 0, name, 0))
        found[record.get("DOI", "").lower() or record["id"]] = sketch_of(
            merge([version], tools.policy)
        )
    return found


def labels(name, column):
    with (SETS / name / "truth.tsv").open(encoding="utf-8") as lines:
        return {row["record"]: row[column] for row in csv.DictReader(lines, delimiter="\t")}


def work_pairs(name, tools):
    """Each labelled candidate pair that no obstacle decides: features, label, and its group."""
    known = sketches(name, tools)
    cluster = {known[record].key: label for record, label in labels(name, "cluster").items()}
    rows = [row for sketch in known.values() for row in comparing.blocks(sketch)]
    found = {}
    for block in by_key(rows).values():
        for one, other, features in comparing.candidates(block, tools.weights["works"]):
            ours, theirs = cluster.get(one.sketch.key), cluster.get(other.sketch.key)
            if (ours or theirs) and not comparing.obstacle(one.sketch, other.sketch):
                found[one.sketch, other.sketch] = features, ours == theirs, ours or theirs
    return found


def preprint_pairs(name, tools):
    published = labels(name, "published")
    rows = [
        preprints.InBlock(key, "", each)
        for each in sketches(name, tools).values()
        if each.names
        for key in preprints.blocks(each)
    ]
    found = {}
    for block in by_key(rows).values():
        for early, late, features in preprints.candidates(block, tools.weights["preprints"]):
            if early.key in published:
                right = published[early.key] == late.sketch.key
                found[early, late.sketch] = features, right, early.key
    return found


def fitted(kind, pairs):
    """The weights by name, rounded as in match.yml."""
    names, priors = list(PRIORS[kind]), np.array(list(PRIORS[kind].values()), float)
    features = np.array([[each.get(name, 0) for name in names] for each, _, _ in pairs], float)
    right = np.array([label for _, label, _ in pairs])

    def loss(weights):
        scores, away = features @ weights, weights - priors
        value = np.logaddexp(0, scores).sum() - scores[right].sum() + STIFFNESS * away @ away / 2
        return value, features.T @ (expit(scores) - right) + STIFFNESS * away

    bounds = [(None, prior + LENIENCE if prior < 0 else None) for prior in priors]
    weights = minimize(loss, priors, jac=True, bounds=bounds).x
    return dict(zip(names, weights.round(1).tolist(), strict=True))


def by_sets(pairs, folder):
    for name in pairs:
        others = [pair for each in pairs if each != name for pair in pairs[each]]
        numbers = {"works": {"weights": fitted("works", others)}}
        (file := folder / "weights.yml").write_text(
            yaml.safe_dump({"version": 1, "match": numbers})
        )
        score, _ = scored(name, folder, "--match", "works", "--mapping", file)
        print(f"# {name}, fitted without it: F1 {score['f1']:.3f} ({score['precision']:.3f})")


def by_folds(kind, pairs, threshold):
    said = []
    for fold in range(FOLDS):
        held = [crc32(group.encode()) % FOLDS == fold for _, _, group in pairs]
        weights = Weights(fitted(kind, [x for x, out in zip(pairs, held, strict=True) if not out]))
        said += [right for x, right, _ in compress(pairs, held) if weights.score(x) >= threshold]
    precision, recall = sum(said) / len(said), sum(said) / sum(right for _, right, _ in pairs)
    print(f"# {kind}, pairs in {FOLDS} folds: precision {precision:.3f}, recall {recall:.3f}")


def main():
    tools = Tools(setup_of(Options(match="works,preprints"), Target()))
    for kind, pairs_of in (("works", work_pairs), ("preprints", preprint_pairs)):
        sets = sorted(path.name for path in SETS.glob(f"{kind}-*"))
        pairs = {name: list(pairs_of(name, tools).values()) for name in sets}
        together = [pair for name in sets for pair in pairs[name]]
        for name, weight in fitted(kind, together).items():
            print(f"      {name}: {weight}")
        if len(sets) > 1:
            with tempfile.TemporaryDirectory() as scratch:
                by_sets(pairs, Path(scratch))
        else:
            by_folds(kind, together, tools.weights[kind].same)


if __name__ == "__main__":
    main()
