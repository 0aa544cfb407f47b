"""Seeded histories of a list, its state and its endpoint.

After each step the endpoint equals the export, held-back works and a stranger's triples aside, or
the push has failed and said so.
"""

import json
import random
import shutil

import pytest

from biblift import DataError, Options, ServiceError, UsageError
from tests.pushing.corpus import work, works
from tests.pushing.targets import changes_data, graph_of, with_held_back
from tests.pushing.test_recovery import interrupted_push, pass_on
from tests.servers import needs_virtuoso

BASE = "https://example.org/biblift/"
NOTES = [
    '<urn:test:note> "read it"',
    '<http://www.w3.org/2000/01/rdf-schema#comment> "good"',
    '<http://www.w3.org/2000/01/rdf-schema#label> "Farne"@de',
    "<http://www.w3.org/2002/07/owl#sameAs> <http://www.wikidata.org/entity/Q1>",
]


class History:
    def __init__(self, target, folder, seed):
        self.target, self.folder, self.chance = target, folder, random.Random(seed)
        self.records = {each["DOI"]: each for each in works(14)}
        self.numbers = iter(range(14, 1000))
        self.dropped, self.theirs = set(), set()
        self.path, self.corrections = folder / "works.jsonl", folder / "corrections.yml"
        self.state_is_behind = False
        self.push()
        self.keep_a_copy_of_the_state()

    def some(self, count=1):
        return self.chance.sample(sorted(self.records.keys() - self.dropped), count)

    def add(self):
        record = work(next(self.numbers))
        self.records[record["DOI"]] = record

    def edit(self):
        """A week's changes."""
        for doi in self.some(3):
            record, other = self.records[doi], work(self.chance.randrange(100))
            key = self.chance.choice(["title", "author", "page", "volume", "reference", "issue"])
            if key in record and key != "title" and self.chance.random() < 0.4:
                del record[key]
            else:
                record[key] = other.get(key, other["volume"])
        self.add()
        if self.chance.random() < 0.3:
            self.dropped.update(self.some())
        elif self.chance.random() < 0.7:
            del self.records[self.some()[0]]

    def write(self, damaged=None):
        lines = {doi: json.dumps(record) for doi, record in self.records.items()} | (damaged or {})
        self.path.write_text("".join(f"{line}\n" for line in lines.values()))
        entries = [{"work": doi, "drop": True} for doi in sorted(self.dropped)]
        self.corrections.write_text(json.dumps({"corrections": entries}))

    def send(self, **flags):
        return self.target.push(self.path, options=Options(corrections=self.corrections), **flags)

    def push(self, damaged=None, **flags):
        """Push as a user does who follows the advice, and check the endpoint."""
        self.write(damaged)
        before = self.target.held()
        try:
            pushed = self.send(**flags)
        except UsageError as refusal:
            if self.target.held() != before:
                raise
            if "--unknown delete" in str(refusal) and self.state_is_behind:
                return self.push(damaged, unknown="delete")
            raise
        expected = graph_of(self.path, self.folder, corrections=self.corrections)
        held = self.target.held()
        assert held >= expected | self.theirs
        more = held - expected - self.theirs
        assert len(more) == pushed.held_back
        if damaged:
            self.check_held_back(before, more, expected, damaged)
        else:
            assert not more
        assert not self.target.staging_graphs()
        self.state_is_behind = False
        return None

    def check_held_back(self, before, more, expected, damaged):
        subjects = {triple.split()[0] for triple in more}
        assert more <= before
        assert subjects.isdisjoint(triple.split()[0] for triple in expected)
        assert subjects.isdisjoint(f"<{BASE}rec/doi/{doi}>" for doi in self.dropped)
        terms = [f"<{BASE}rec/doi/{doi}>" for doi in damaged]
        assert with_held_back(expected, before - self.theirs, terms) <= expected | more

    def keep_a_copy_of_the_state(self):
        shutil.rmtree(self.folder / "copy", ignore_errors=True)
        shutil.copytree(self.target.state, self.folder / "copy")

    def a_line_is_damaged(self):
        (doi,) = self.some()
        line = json.dumps(self.records[doi])
        untitled = json.dumps(self.records[doi] | {"title": []})
        self.push({doi: self.chance.choice([line[:50], line[:12], line[50:], untitled])})

    def the_file_is_cut(self):
        self.write()
        self.path.write_bytes(self.path.read_bytes()[:-50])
        with pytest.raises(DataError, match="nothing was changed"):
            self.send()
        assert not self.target.updates

    def many_works_go(self):
        self.push()
        for doi in self.some(6):
            del self.records[doi]
            self.add()
        self.write()
        with pytest.raises(UsageError, match=r"6 of the \d+ works would go"):
            self.send()
        assert not self.target.updates
        self.push(allow_deletes=True)

    def the_push_is_killed(self):
        self.write()
        fault = self.chance.choice(["kill before", "kill after", "kill halfway"])
        flags = ["--corrections", str(self.corrections)]
        flags += ["--unknown", "delete"] * self.state_is_behind
        assert interrupted_push(self.target, self.path, flags, fault, self.chance.randint(1, 3))

    def the_server_fails(self):
        self.write()
        good = self.chance.randrange(3)
        self.target.meddle = lambda request, forward: (
            None if changes_data(request) and len(self.target.updates) > good else forward(request)
        )
        with pytest.raises((ServiceError, UsageError) if self.state_is_behind else ServiceError):
            self.send(retries=0)
        self.target.meddle = pass_on

    def the_state_is_lost(self):
        shutil.rmtree(self.target.state)
        self.state_is_behind = True
        self.push()

    def an_old_state_is_restored(self):
        shutil.rmtree(self.target.state)
        shutil.copytree(self.folder / "copy", self.target.state)
        self.state_is_behind = True
        self.push()

    def a_colleague_pushes(self):
        own, self.target.state = self.target.state, self.folder / "colleague"
        self.state_is_behind = True
        self.push()
        self.target.state, self.state_is_behind = own, True

    def the_host_is_spelt_otherwise(self):
        names = ["127.0.0.1", "localhost"]
        self.target.to = self.target.to.replace(*names[:: 1 if names[0] in self.target.to else -1])
        self.push()

    def a_stranger_writes(self):
        added = {f"<{BASE}rec/doi/{doi}> {self.chance.choice(NOTES)}" for doi in self.some(2)}
        self.target.insert(*added)
        self.theirs |= added
        self.push()


STEPS = [
    History.push,
    History.keep_a_copy_of_the_state,
    History.a_line_is_damaged,
    History.a_line_is_damaged,
    History.the_file_is_cut,
    History.many_works_go,
    History.the_push_is_killed,
    History.the_server_fails,
    History.the_state_is_lost,
    History.an_old_state_is_restored,
    History.a_colleague_pushes,
    History.the_host_is_spelt_otherwise,
    History.a_stranger_writes,
]


@pytest.mark.parametrize(
    ("server", "seed"),
    [*(("oxigraph", seed) for seed in range(3)), pytest.param("virtuoso", 3, marks=needs_virtuoso)],
)
def test_a_history(request, tmp_path, server, seed):
    history = History(request.getfixturevalue(server), tmp_path, seed)
    for step in history.chance.sample(STEPS, len(STEPS)):
        history.edit()
        step(history)
    history.push()
