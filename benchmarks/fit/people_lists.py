"""What the rule for own lists gains and costs: `python -m benchmarks.fit.people_lists`.

Two kinds of input are cut from each labelled set and clustered alone: the papers of one person, and
the papers of a name that several people bear, as a search for it would give them.
"""

from collections import Counter, defaultdict
from dataclasses import replace

from benchmarks.fit.people import Labelled, clustered, with_labels
from benchmarks.people import b_cubed
from biblift.matching.weights import load_weights

NAMES = ("dblp-hard", "dblp-faculty", "acl", "arnetminer", "pubmed", "pubmed-initials")
SHORTEST_OWN_LIST = 20
SHORTEST_SEARCH = 10


def cut(name, weights):
    """The own lists and the searches of a set."""
    works, truth = with_labels(name)
    by_key = {work.key: work for work in works}
    by_person, by_name = defaultdict(list), defaultdict(list)
    for place, person in truth.items():
        by_person[person].append(place)
    for work in works:
        for ordinal, creator in enumerate(work.creators, 1):
            by_name[creator.name].append((work.key, ordinal))

    def alone(places):
        own = [by_key[key] for key in dict(places) if key in by_key]
        labels = {place: truth[place] for place in places if place in truth}
        return Labelled(name, own, labels, weights)

    def is_shared(places):
        return len({truth[place] for place in places if place in truth}) > 1

    return (
        [alone(each) for each in by_person.values() if len(each) >= SHORTEST_OWN_LIST],
        [alone(x) for x in by_name.values() if len(x) >= SHORTEST_SEARCH and is_shared(x)],
    )


def _nodes(labelled, weights):
    nodes = clustered(labelled, weights)
    return [nodes.get(place, place) for place in labelled.truth]


def astray(own_lists, weights):
    """The share of the papers that are not at their owner's main node."""
    sizes = [Counter(_nodes(each, weights)) for each in own_lists]
    return 1 - sum(max(each.values()) for each in sizes) / sum(each.total() for each in sizes)


def precision(searches, weights):
    pairs = [
        ((number, node), (number, person))
        for number, each in enumerate(searches)
        for node, person in zip(_nodes(each, weights), each.truth.values(), strict=True)
    ]
    return b_cubed(pairs)[1]


def main():
    bundled = load_weights([])["people"]
    without = replace(bundled, weights=bundled.weights | {"owner of the list": 0})
    for name in NAMES:
        own_lists, searches = cut(name, bundled)
        print(f"{name}: {len(own_lists)} own lists, {len(searches)} searches")
        for title, weights in ("with the rule", bundled), ("without it", without):
            lost, right = astray(own_lists, weights), precision(searches, weights)
            print(f"  {title}: {lost:.1%} astray; precision {right:.3f}", flush=True)


if __name__ == "__main__":
    main()
