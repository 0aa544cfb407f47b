"""A list that is kept through changes and answers, and the laws that each of its exports obeys.

It uses only what the manual shows, so the same history can be played on real records.
"""

import json
import re
import shutil
from collections import defaultdict

from biblift.spelling import compatible
from tests.invented import BASE, Exported

LEVELS = ["all", "all", "all", "none", "people,works", "institutions,references,preprints"]
SAME_AS, TYPE = "owl:sameAs", "rdf:type"
OF_AN_IDENTIFIER = re.compile(
    r"pid/(?!name/|match/)|rec/doi/|streams/journals/\d{4}-\d{3}[\dX]$|rec/\w+/isbn/"
)
ROLES = {
    "dblp:signatureCreator": "people",
    "dblp:signatureInstitution": "institutions",
    "dblp:publishedInStream": "venues",
    "dblp:publishedAsPartOf": "venues",
    "dblp:listedOnTocPage": "venues",
    "dct:isVersionOf": "preprints",
    "cito:cites": "references",
}


class Graph(Exported):
    """`things` has the IRIs in each role of each record; `aliases` leads to the current IRIs."""

    def __init__(self, records, folder, answers, match, identities=None, **options):
        corrections = folder / "answers.yml"
        corrections.write_text(json.dumps(answers), encoding="utf-8")
        options |= {"corrections": corrections, "report": folder / "report.json"}
        super().__init__(records, match=match, identities=identities, **options)
        self.json = self.report.to_json()
        self.aliases, self.things = {}, {}
        for subject, node in list(self.items()):
            for former in node[SAME_AS]:
                if former.startswith(BASE):
                    assert self.aliases.setdefault(former, subject) == subject
            for record in node["prov:wasDerivedFrom"]:
                self.things[record, "works"] = (subject,)
                for place, name in enumerate([subject, *node["dblp:hasSignature"]]):
                    for key in ROLES.keys() & self[name].keys():
                        self.things[record, ROLES[key], key, place] = tuple(self[name][key])

    def clusters(self):
        """Which mentions are of one thing, whatever its IRI."""
        mentions = defaultdict(set)
        for role, iris in self.things.items():
            for iri in iris:
                mentions[iri].add(role)
        return set(map(frozenset, mentions.values()))

    def pairs(self, key):
        return [
            (group["kind"], *(side["name"] for side in pair["sides"]))
            for group in self.json.get(key, ())
            for pair in group["pairs"]
        ]

    def names(self, iri):
        node = self[iri]
        return node["dblp:creatorName"] + node["dblp:institutionName"] + node["dblp:streamTitle"]


def entry(pair, same):
    kind, a, b = pair
    if kind == "preprints" and same:
        return {"preprint": a, "of": b}
    return {"same" if same else "different": [a, b], "kind": kind}


def unordered(pair):
    return pair[0], frozenset(pair[1:])


class History:
    """Each step changes the records, the answers or the matching, exports, and checks the laws."""

    def __init__(self, records, folder, dice, change):
        self.folder, self.dice, self._change = folder, dice, change
        self.file = folder / "identities.jsonl"
        self.records = dice.sample(records, len(records) * 3 // 4)
        self.spare = [each for each in records if each not in self.records]
        self.answers, self.match = {}, "all"
        self.seen, self.meant, self.answered_kinds = {}, {}, set()
        self.graph = self.export()

    def build(self, identities=None, records=None, **options):
        answers = [entry(*each) for each in self.answers.items()]
        records = records or self.records
        return Graph(records, self.folder, answers, self.match, identities, **options)

    def export(self):
        before = self.folder / "before.jsonl"
        before.unlink(missing_ok=True)
        if self.file.exists():
            shutil.copy(self.file, before)
        graph, alone = self.build(self.file), self.build()
        self._aliases_are_true(graph, alone)
        assert graph.clusters() == alone.clusters(), "law 2: memory only names"
        state = json.dumps([sorted(map(json.dumps, self.records)), [*self.answers.items()]])
        earlier = self.seen.setdefault((state, self.match), graph.things)
        assert graph.things == earlier, "law 3: everything can be undone"
        listed = list(map(unordered, graph.pairs("doubts") + graph.pairs("joined")))
        assert len(listed) == len(set(listed)), "each pair is listed once"
        assert set(listed).isdisjoint(map(unordered, self.answers)), "law 4: asked once"
        if self.dice.random() < 0.3:
            again = self.build(before, self.dice.sample(self.records, len(self.records)))
            assert again.bytes == graph.bytes, "law 6: the same bytes"
            assert before.read_bytes() == self.file.read_bytes()
        fates = graph.json["records"]
        assert 2 * fates["read"] == sum(fates.values()) == 2 * len(self.records), "law 7"
        return graph

    def _aliases_are_true(self, graph, alone):
        """Law 1. An export without memory has only the aliases that decisions give."""
        for former, current in graph.aliases.items():
            assert former not in graph, f"{former} is described, and an alias"
            if OF_AN_IDENTIFIER.match(former, len(BASE)):
                assert former in alone.aliases, f"no decision makes {former} an alias of {current}"
        for iri in (*graph, *graph.aliases):
            if "/pid/match/" in iri or ("/pid/name/" in iri and iri in graph.aliases):
                names = graph.names(graph.aliases.get(iri, iri))
                meant = self.meant.setdefault(iri, set(names))
                is_kept = any(compatible(one, other) for one in meant for other in names)
                assert is_kept, f"{iri} was {meant}, and is {names}"
                meant.update(names)

    def step(self):
        steps = [self.add, self.remove, self.change, self.withdraw, self.rematch, self.detour]
        self.dice.choice([*steps, self.answer, self.answer, self.answer])()

    def _some(self, records):
        return self.dice.sample(records, min(len(records), 1 + len(self.records) // 12))

    def add(self):
        added = self._some(self.spare)
        self.spare = [each for each in self.spare if each not in added]
        self.records += added
        self.graph = self.export()

    def remove(self):
        removed = self._some(self.records)
        self.records = [each for each in self.records if each not in removed]
        self.spare += removed
        self.graph = self.export()

    def change(self):
        changed = self._some(self.records)
        self.records = [self._change(x, self.dice) if x in changed else x for x in self.records]
        self.graph = self.export()

    def rematch(self):
        self.match = self.dice.choice(LEVELS)
        self.graph = self.export()

    def withdraw(self):
        if self.answers:
            del self.answers[self.dice.choice(list(self.answers))]
            self.graph = self.export()

    def answer(self):
        """On a doubtful pair or a join, of the kind that has been answered least."""
        doubts, joins = self.graph.pairs("doubts"), self.graph.pairs("joined")
        if not (pairs := doubts + joins):
            return
        kinds = sorted({pair[0] for pair in pairs})
        kind = self.dice.choice([x for x in kinds if x not in self.answered_kinds] or kinds)
        pair = self.dice.choice([each for each in pairs if each[0] == kind])
        self.answered_kinds.add(kind)
        before, same = self.graph, pair in doubts and self.dice.random() < 0.5
        self.answers[pair] = same
        self.graph = self.export()
        if pair in doubts and not same:
            assert self.graph.things == before.things, f"law 4: {pair} were apart already"
        elif len(self.answers) == 1:
            assert self.graph.clusters() != before.clusters(), f"law 4: {pair} had no effect"

    def detour(self):
        """Some steps, and back."""
        state = list(self.records), list(self.spare), dict(self.answers), self.match
        for _ in range(self.dice.randint(1, 3)):
            self.dice.choice([self.remove, self.change, self.answer, self.rematch, self.add])()
        self.records, self.spare, self.answers, self.match = state
        self.graph = self.export()
