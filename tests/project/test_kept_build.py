"""The kept build saves time, and changes no byte."""

import json
import os
import random
import shutil
import subprocess
import sys
from contextlib import chdir
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest

import biblift
from biblift.api.explain import explain
from biblift.api.update import Updater
from biblift.merging.merger import Merger
from biblift.pipeline.stages import map as mapping
from biblift.project import history
from biblift.project.folder import read_project
from biblift.store.layout import lease
from biblift.store.snapshot import Snapshot
from biblift.tables import table
from tests.invented import author, openalex
from tests.project.keeping import BASE, Folder, paper, title, triples
from tests.serving.running import serving

NAMES = ["Wei Wang", "W. Wang", "Ada Example", "A. Example", "Ben Brook", "Cora Dale"]
PLACES = ["University of Bremen", "Univ. of Bremen, Germany", "Example Institute"]
EVERYTHING = "CONSTRUCT WHERE { ?s ?p ?o }"


class Twins:
    """Two projects that get the same edits. One never has a kept build."""

    def __init__(self, tmp_path, seed, monkeypatch):
        self.kept, self.fresh = self.both = [Folder(tmp_path / x).init() for x in ("one", "other")]
        self.random, self.monkeypatch = random.Random(seed), monkeypatch
        self.files, self.clock, self.keys = {}, 1.7e9, {}
        self.write("shapes.ttl", "")
        self.write("common.yml", self._mapping("schema:alternateName"))
        self.write("rules.yml", "extends: common.yml\n")
        self.set(mappings=["rules.yml"], outputs=["graph.ttl", "graph.nt.gz", "works.bib"])
        self.new_file()

    def write(self, name, text, *, keep_time=False):
        self.clock += 10
        for folder in self.both:
            time = (folder / name).stat().st_mtime if keep_time else self.clock
            (folder / name).write_text(text)
            os.utime(folder / name, (time, time))

    def set(self, **keys):
        self.keys |= keys
        lines = [f"{key} = {json.dumps(value)}" for key, value in self.keys.items()]
        self.write("biblift.toml", "\n".join(['inputs = ["records"]', f'base = "{BASE}"', *lines]))

    @staticmethod
    def _mapping(predicate):
        return f"extends: crossref\nmappings:\n  work:\n    po:\n      {predicate}: $(DOI)\n"

    def record(self):
        pick, number = self.random.choice, self.random.randrange(14)
        authors = [author(pick(NAMES), None, pick(PLACES)) for _ in range(pick([1, 2]))]
        fields = {
            "container_title": [pick(["Journal of Moss", "Fern Letters"])],
            "reference": [{"DOI": f"10.5555/p{pick(range(14))}"}, {"unstructured": title(3)}],
            "indexed": pick([None, "2024-01-01", "2025-01-01"]),
            "year": pick([2020, 2021]),
        }
        return pick(
            [
                *[paper(number, *authors, **fields)] * 4,
                paper(number + 20, *authors, title=[]),
                openalex(number, None, title=title(number)),
            ]
        )

    def save(self, name, **how):
        text = "".join(json.dumps(each) + "\n" for each in self.files[name])
        self.write(f"records/{name}", text, **how)

    def new_file(self):
        name = f"{self.random.choice('amz')}{len(self.files)}-{self.clock:.0f}.jsonl"
        self.files[name] = [paper(14), paper(15), paper(16), *(self.record() for _ in range(3))]
        self.save(name)

    def new_record(self):
        name = self.random.choice(list(self.files))
        self.files[name][-1] = self.record()
        self.save(name)

    def edit_that_keeps_size_and_time(self):
        for name, records in self.files.items():
            records[0]["issued"]["date-parts"] = [[int(self.clock / 10) % 100 + 1900]]
            self.save(name, keep_time=True)

    def file_removed(self):
        self.new_file()
        del self.files[name := next(iter(self.files))]
        for folder in self.both:
            (folder / "records" / name).unlink()

    def correction(self):
        self.write("corrections.yml", f"- {{work: 10.5555/p15, set: {{title: T{self.clock}}}}}\n")

    def answer(self):
        pair = self.random.choice(["10.5555/p15, 10.5555/p16", "Wei Wang, Ben Brook"])
        self.write("answers.yml", f"- {self.random.choice(['same', 'different'])}: [{pair}]\n")

    def extended_mapping(self):
        self.write("common.yml", self._mapping(f"schema:p{self.clock:.0f}"))

    def shapes(self):
        year = self.random.choice([2021, 2022])
        self.write(
            "shapes.ttl",
            "@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix : <https://dblp.org/rdf/schema#> ."
            "<urn:s> sh:targetClass :Publication ; sh:property [ sh:path :yearOfPublication ;"
            f' sh:not [ sh:pattern "{year}" ] ] .',
        )
        self.set(shapes=["shapes.ttl"])

    def setting(self):
        is_on = not self.keys.get("extras")
        self.set(extras=is_on, match=self.random.choice(["all", "none", "people"]))

    def matching(self):
        self.set(match="all" if self.keys.get("match", "all") != "all" else "works")

    def outputs(self):
        self.set(outputs=[*self.keys["outputs"][:3], f"{self.clock:.0f}.jsonld"])

    def output_lost(self):
        for folder in self.both:
            (folder / "graph.ttl").unlink(missing_ok=True)

    def identities_lost(self):
        for folder in self.both:
            (folder / "identities.jsonl").unlink(missing_ok=True)

    def version(self):
        """One that reads records differently."""
        release, version_of = f"{self.clock:.0f}", mapping.version_of

        def marked(*arguments):
            version = version_of(*arguments)
            version.facts["schema:version"] = [f'"{release}"']
            return version

        self.monkeypatch.setattr(biblift, "__version__", release)
        self.monkeypatch.setattr(mapping, "version_of", marked)

    def kept_file_damaged(self):
        files = sorted(x for x in (self.kept / ".biblift").glob("[bs][uh]*/**/*") if x.is_file())
        for file in self.random.sample(files, min(len(files), 3)):
            file.unlink()  # The site may share it.
            file.write_bytes(b"x")

    def nothing(self):
        pass

    EDITS = (
        *(new_file, new_record, edit_that_keeps_size_and_time, file_removed, correction, answer),
        *(extended_mapping, shapes, setting, matching, outputs, output_lost, identities_lost),
        *(version, kept_file_damaged, nothing),
    )


def asked(folder, *, kept):
    """What `explain`, `query` and `export` give, with the kept build or as outside a project."""
    with chdir(folder.path):
        project = read_project(Path("biblift.toml"))
        options = replace(project.options, jobs=1, update_identities=False)
        options = replace(options, project=project.file if kept else None)
        biblift.export(project.inputs, "../asked.ttl", options=options)
        return (
            explain("10.5555/p15", project.inputs, options),
            set(biblift.query(EVERYTHING, project.inputs, options=options)),
            Path("../asked.ttl").read_bytes(),
        )


def updated(folder):
    said = []
    (update := Updater(allow_deletes=True, jobs=1, tell=said.append)).run(folder / "biblift.toml")
    store = Snapshot(folder / ".biblift" / "site").graph
    assert {str(quad.triple) for quad in store} == triples((folder / "graph.ttl").read_bytes())
    return said, update.changes, folder.files()


@pytest.mark.parametrize("seed", range(2))
def test_an_update_with_the_kept_build_gives_the_bytes_of_one_without(seed, tmp_path, monkeypatch):
    monkeypatch.setattr(history, "now", lambda: datetime(2027, 1, 1, tzinfo=UTC))
    monkeypatch.setattr(table, "_CACHED_BYTES", 1)  # As many slices as a large list has.
    twins = Twins(tmp_path, seed, monkeypatch)
    for edit in (Twins.nothing, *twins.random.sample(Twins.EDITS, len(Twins.EDITS))):
        edit(twins)
        if twins.random.random() < 0.3:
            assert asked(twins.kept, kept=True) == asked(twins.fresh, kept=False), edit.__name__
        shutil.rmtree(twins.fresh / ".biblift", ignore_errors=True)
        assert updated(twins.kept) == updated(twins.fresh), edit.__name__


WATCHED = """
import sys
from biblift.cli import main

def watch(event, arguments):
    if event == "open" and "records" in str(arguments[0]):
        print("opened", arguments[0], file=sys.stderr)

sys.addaudithook(watch)
main()
"""


def opened(project, *arguments):
    command = [sys.executable, "-c", WATCHED, *arguments, "--jobs", "1"]
    done = subprocess.run(command, cwd=project.path, capture_output=True, text=True, check=True)
    lines = [each for each in done.stderr.splitlines() if each.startswith("opened")]
    return {name for name in ("a.jsonl", "b.jsonl", "0.jsonl") if any(name in x for x in lines)}


def test_only_the_files_that_have_changed_are_read(project):
    assert opened(project, "update") == set()
    assert opened(project, "query", "papers-per-year") == set()
    assert opened(project, "export") == set()
    assert opened(project, "explain", "10.5555/p12") == {"b.jsonl"}  # To trace its rules.
    project.save("0.jsonl", [paper(30)])
    assert opened(project, "update") == {"0.jsonl"}
    (project / "answers.yml").write_text("- same: [10.5555/p1, 10.5555/p2]\n")
    (project / "corrections.yml").write_text("- {work: 10.5555/p12, set: {year: 2001}}\n")
    project.save("a.jsonl", map(paper, range(9)))
    assert opened(project, "update") == {"a.jsonl"}


def test_a_few_among_many_small_files_are_read_again(tmp_path):
    project = Folder(tmp_path / "project").init()
    for number in range(600):
        project.save(f"{number}.json", [paper(number, title=[f"On {number}"])])
    project.update()
    shelf = set((project / ".biblift" / "shelf").iterdir())
    project.save("300a.json", [paper(600)])
    project.update()
    assert 30 < len(shelf) < 200
    assert 1 <= len(set((project / ".biblift" / "shelf").iterdir()) - shelf) <= 2
    assert list(project.changed()) == ["added"]


def test_only_the_slices_that_have_changed_are_merged(project, monkeypatch):
    merged, work_of = [], Merger.work_of
    monkeypatch.setattr(table, "_CACHED_BYTES", 1)
    monkeypatch.setattr(Merger, "work_of", lambda *x: merged.append(x[1][0].key) or work_of(*x))
    for number in (30, 31):
        merged.clear()
        project.save(f"{number}.jsonl", [paper(number)])
        Updater(jobs=1).run(project / "biblift.toml")
    assert merged == ["10.5555/p31"]


def test_the_store_is_changed_by_the_difference(project):
    def tables():
        return {each.stat().st_ino for each in (project / ".biblift" / "site").rglob("*.sst")}

    before = tables()
    with lease(
        Snapshot(project / ".biblift" / "site").path
    ):  # So that no inode is given out again.
        project.save("c.jsonl", [paper(30)])
        project.update()
        current = Snapshot(project / ".biblift" / "site")
        assert before & {each.stat().st_ino for each in current.path.rglob("*.sst")}
    assert len(current.graph) == len(project.graph())


def test_other_flags_and_inputs_are_not_answered_from_it(project):
    count = "SELECT (COUNT(*) AS ?n) { ?work dblp:title ?title FILTER CONTAINS(STR(?work), '%s') }"

    def works(word, *arguments):
        return int(project.run("query", count % word, *arguments).stdout.split()[1])

    (project / "drop.yml").write_text("- {work: 10.5555/p1, drop: true}\n")
    before = project.files()
    assert works("library") == 20
    assert works("library", "records/a.jsonl") == 10
    assert works("library", "--corrections", "drop.yml") == 19
    assert works("urn:x", "--base", "urn:x:") == 20
    assert project.files() == before


def test_it_does_not_grow_over_the_updates(project):
    for number in range(3):
        project.save("a.jsonl", map(paper, range(8 + number)))
        project.run("explain", "10.5555/p1")
        project.update()
    counts = [len(list((project / ".biblift" / each).iterdir())) for each in ("builds", "shelf")]
    assert counts == [1, 2]


def test_a_graph_alone_is_served_under_its_own_base(project, tmp_path):
    other = Folder(tmp_path / "other")
    (other / "biblift.toml").write_text('inputs = "../project/graph.ttl"')
    with serving(cwd=other.path) as site:
        assert site.client.get("/rec/doi/10.5555/p1?format=turtle").status_code == 200


def test_rdf_among_the_inputs_is_in_the_outputs_and_the_store(project):
    for name in ("Ferns", "Moss"):
        (project / "records" / "notes.ttl").write_text(f'<urn:a> <urn:b> "{name}" .')
        project.update()
        answer = project.run("query", EVERYTHING).stdout
        assert triples(answer) == project.graph() > {f'<urn:a> <urn:b> "{name}"'}
    assert "Moss" not in project.run("export").stdout.replace("Moss ", "")
