"""Fit the weights of `--match references`: `python -m benchmarks.fit.references`."""

import csv
from collections import defaultdict
from zlib import crc32

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.fit.works_of import works_of
from benchmarks.identity import SETS
from biblift.matching.weights import Weights, load_weights
from biblift.resolving.references import comparing as references
from biblift.resolving.references import targets

REAL = "references-crossref"
# The other set is artificial, and so only a test of the bundled weights.
NAMES = (REAL, "references-styles")
FOLDS = 5
# Few works in the sets merely resemble a cited one, so they underrate the signs of that.
LEAST = {
    "title runs on": 2.5,
    "no author in common": 2.5,
    "main title only": 1,
    "no title, and another venue": 4.5,
    "another title": 6,
    "other pages": 2,
}
LEAST_OTHERWISE = 0.5
# A wrong link costs more than a missing one.
CAUTION = 0.5


def labelled_links(folder):
    """By citing work, the works of the set that it cites."""
    links = defaultdict(set)
    with open(folder / "truth.tsv", encoding="utf-8") as table:
        for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE):
            links[row["record"]].update(filter(None, [row["cited"]]))
    return links


def blocked_references(works, links):
    """Each reference of a labelled work, with the entries that share a block with it."""
    blocks = defaultdict(list)
    for group in targets.lookalikes(targets.target_of(work, "urn:") for work in works):
        entry = targets.entry_of(group)
        for block in targets.blocks_of_entry(entry):
            blocks[block].append(entry)
    for work in works:
        for reference in work.references if work.key in links else ():
            own = targets.blocks_of_reference(reference)
            entries = {id(each): each for block in own for each in blocks.get(block, ())}
            yield work.key, reference, list(entries.values())


def fitted(cases, links, bundled):
    """Log-odds. Each weight keeps its sign, so that no quirk of the set turns it round."""
    pairs = [
        (features, target.work in links[citing])
        for citing, reference, entries in cases
        for target, features in references.candidates(reference, entries)
        if target.work != citing
    ]
    names = list(bundled.weights)
    rows = np.array([[features.get(name, 0) for name in names] + [-1] for features, _ in pairs])
    labels = np.array([label for _, label in pairs])

    def loss(weights):
        scores = rows @ weights
        value = (np.logaddexp(0, scores) - labels * scores).sum() + weights @ weights / 2
        return value, rows.T @ (expit(scores) - labels) + weights

    least = {name: LEAST.get(name, LEAST_OTHERWISE) for name in names}
    signs = [(least[n], None) if bundled.weights[n] > 0 else (None, -least[n]) for n in names]
    best = minimize(loss, np.zeros(len(names) + 1), jac=True, bounds=[*signs, (None, None)])
    *weights, same = best.x.round(1).tolist()
    by_name = dict(zip(names, weights, strict=True))
    return Weights(by_name, round(same + CAUTION, 1), bundled.doubt, bundled.limits)


def found_links(cases, weights):
    rankings = (
        (citing, references.ranked(reference, citing, entries, weights))
        for citing, reference, entries in cases
    )
    return {
        (citing, ranking[0].target.work)
        for citing, ranking in rankings
        if ranking
        and ranking[0].score >= weights.same
        and all(ranking[0].score - each.score >= weights.limits["lead"] for each in ranking[1:])
    }


def figures(found, links):
    true = {(citing, cited) for citing, works in links.items() for cited in works}
    right = len(found & true)
    return f"F1 {2 * right / (len(found) + len(true)):.3f}, precision {right / len(found):.3f}"


def labelled_set(name):
    links = labelled_links(SETS / name)
    works = works_of(sorted((SETS / name).glob("*.jsonl.gz")), "references")
    return list(blocked_references(works, links)), links


def main():
    bundled, sets = load_weights([])["references"], {name: labelled_set(name) for name in NAMES}
    everything = [case for cases, _ in sets.values() for case in cases]
    all_links = {citing: cited for _, links in sets.values() for citing, cited in links.items()}

    def fold_of(case):
        return crc32(case[0].encode()) % FOLDS

    def fitted_without(is_held_out):
        return fitted([case for case in everything if not is_held_out(case)], all_links, bundled)

    by_fold = [fitted_without(lambda case, n=n: fold_of(case) == n) for n in range(FOLDS)]
    for name, (cases, links) in sets.items():
        unseen = fitted_without(lambda case, links=links: case[0] in links)
        folded = {link for case in cases for link in found_links([case], by_fold[fold_of(case)])}
        print(f"{name}, bundled: {figures(found_links(cases, bundled), links)}")
        print(f"{name}, fitted without the set: {figures(found_links(cases, unseen), links)}")
        print(f"{name}, by folds: {figures(folded, links)}")
    weights = fitted(*sets[REAL], bundled)
    print(f"same: {weights.same}")
    print(*(f"{name}: {weight}" for name, weight in weights.weights.items()), sep="\n")


if __name__ == "__main__":
    main()
