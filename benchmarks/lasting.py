"""Whether IRIs last when a collection is added year by year under --identities."""

from collections import Counter, defaultdict

import orjson
import pyoxigraph

import biblift
from benchmarks.measuring import Figure
from biblift.rdf.terms import key_of
from tests.invented import BASE
from tests.support import shared_records

SET = "identity/people-dblp-faculty/records.jsonl.gz"
STEPS = 5
"""The last so many years come one at a time."""


class Graph:
    def __init__(self, path):
        self.subjects, self.aliases, self.people = set(), set(), set()
        self.creator_of = {}
        for subject, predicate, value, _ in pyoxigraph.parse(path=path):
            self.subjects.add(subject.value)
            key = key_of(predicate.value)
            if key == "owl:sameAs":
                self.aliases.add(value.value)
            elif key == "dblp:signatureCreator":
                self.creator_of[subject.value] = value.value
            elif key == "rdf:type" and value.value.endswith("#Person"):
                self.people.add(subject.value)

    def kept_in(self, later):
        """The share of the people whose IRI still has most of their signatures."""
        went_to = defaultdict(Counter)
        for signature, creator in self.creator_of.items():
            went_to[creator][later.creator_of.get(signature)] += 1
        kept = [went_to[each][each] == max(went_to[each].values()) for each in self.people]
        return sum(kept) / len(kept)


def figures(folder):
    records = shared_records(SET)
    years = sorted(set(map(_year, records)))[-STEPS - 1 :]
    options = biblift.Options(identities=folder / "identities.jsonl", jobs=None)

    def export(year):
        lines = [orjson.dumps(each) for each in records if _year(each) <= year]
        (folder / "works.jsonl").write_bytes(b"\n".join(lines))
        biblift.export(folder / "works.jsonl", folder / "graph.nt", options=options)
        return folder / "graph.nt"

    published, dead, shares, before = set(), set(), [], None
    for year in years:
        graph = Graph(export(year))
        alive = graph.subjects | graph.aliases
        dead |= published - alive
        published |= {iri for iri in alive if iri.startswith(BASE) and "#" not in iri}
        shares += [before.kept_in(graph)] if before else []
        before = graph
    files = folder / "graph.nt", options.identities
    written = [file.read_bytes() for file in files]
    export(years[-1])
    changed = sum(file.read_bytes() != old for file, old in zip(files, written, strict=True))

    detail = f"{len(records):,} records, added from {years[1]} to {years[-1]}"
    yield Figure("IRIs that died", len(dead), f"of {len(published):,}; {detail}", "")
    detail = (
        f"{len(before.people):,} people at the end; the mean step has {sum(shares) / STEPS:.1%}"
    )
    yield Figure("People who keep their IRI, at the worst step", 100 * min(shares), detail, "%")
    yield Figure("Files that a repeat changes", changed, "of the graph and the identities file", "")


def _year(record):
    return record.get("issued", {}).get("date-parts", [[0]])[0][0] or 0
