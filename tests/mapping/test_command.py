"""biblift map, as a user runs it."""

import gzip
import json
import re
import shutil
import tracemalloc

import pytest
import rdflib

from biblift.mapping import running
from biblift.mapping.loading import read_mapping
from tests.mapping.helpers import BASE, lines_of, short, write, yarrrml
from tests.support import ROOT, run

RECORDS = [{"id": 1, "name": "Zoë"}, {"id": 2, "name": "Al"}]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\r\n\r\n" for record in RECORDS)
NAME = "- [foaf:name, $(name)]"


@pytest.mark.parametrize("extension", ["ttl", "nt", "jsonld"])
def test_formats(extension, tmp_path):
    mapping = yarrrml(tmp_path, RECORDS, NAME, subject="people/$(id)")
    done = run("map", mapping, "--base", "urn:my:", "-o", tmp_path / f"out.{extension}")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    graph = rdflib.Graph().parse(tmp_path / f"out.{extension}")
    assert {(str(s), str(o)) for s, o in graph.subject_objects(rdflib.FOAF.name)} == {
        ("urn:my:people/1", "Zoë"),
        ("urn:my:people/2", "Al"),
    }


def test_unmatched_paths_and_dropped_values_are_reported(tmp_path):
    rules = f"{NAME}\n- [ex:p, $(nmae)]\n- [ex:q, 'a b $(id)~iri']"
    done = run("map", (mapping := yarrrml(tmp_path, RECORDS, rules)))
    assert done.returncode == 0
    assert 'foaf:name "Zoë"' in done.stdout
    assert done.stderr.splitlines() == [
        f'{mapping}:10: the path "$.nmae" matched no value in {tmp_path / "data.jsonl"}',
        "2 × an ill-formed IRI was dropped, first: https://example.org/biblift/a b 1",
    ]


def test_named_graphs_need_a_format_that_holds_them(tmp_path):
    mapping = yarrrml(tmp_path, RECORDS[:1], "- {p: ex:p, o: $(name), g: ex:g$(id)}")
    assert run("map", mapping).stdout == '<x:1> <x:p> "Zoë" <x:g1> .\n'
    done = run("map", mapping, "-o", tmp_path / "out.nt")
    assert (done.returncode, "use --format nquads" in done.stderr) == (2, True)


def test_damaged_input_leaves_the_old_output(tmp_path):
    mapping, output = yarrrml(tmp_path, [], NAME), write(tmp_path, "out.nt", "old")
    write(tmp_path, "data.jsonl", '{"id": 1}\n{"id": 2}\n{"id" 3}\n')
    done = run("map", mapping, "-o", output)
    assert (done.returncode, output.read_text()) == (1, "old")
    assert "data.jsonl:3: " in done.stderr
    assert run("map", mapping, "-o", tmp_path / "data.jsonl").returncode == 2


def test_rml_and_python_are_written_on_request(tmp_path):
    mapping = yarrrml(tmp_path, RECORDS, NAME)
    run("map", mapping, "--to-rml", "-o", tmp_path / "again.ttl")
    assert (None, rdflib.URIRef("http://w3id.org/rml/reference"), rdflib.Literal("$.name")) in (
        rdflib.Graph().parse(tmp_path / "again.ttl")
    )
    shown, lines = {}, []
    exec(run("map", mapping, "--show-python").stdout, shown)
    shown["map_record"](RECORDS[0], lines.append)
    assert lines == lines_of(tmp_path / "again.ttl")[:1]
    assert "def lift(" in run("map", ROOT / "mappings" / "crossref.yml", "--show-python").stdout


def test_a_base_that_would_be_lost_is_refused(tmp_path):
    done = run("map", yarrrml(tmp_path, RECORDS, NAME), "--to-rml", "--base", "urn:mine:")
    assert (done.returncode, done.stdout) == (2, "")
    assert "--base is not written into RML" in done.stderr


@pytest.mark.parametrize(
    "data",
    [
        LINES.encode("utf-8-sig"),
        LINES.encode("utf-16"),
        LINES.encode("cp1252"),
        gzip.compress(LINES.encode()),
        (json.dumps(RECORDS[0]) + "\n" + json.dumps(RECORDS[1], indent=2)).encode(),
    ],
    ids=["BOM", "UTF-16", "Windows-1252", "gzip", "indented"],
)
def test_files_as_editors_save_them(data, tmp_path):
    mapping = yarrrml(tmp_path, [], "- [ex:name, $(name)]")
    (tmp_path / "data.jsonl").write_bytes(data)
    rml = write(tmp_path, "mapping.ttl", run("map", mapping, "--to-rml").stdout)
    for file in (mapping, rml):
        file.write_bytes(file.read_text().replace("\n", "\r\n").encode("utf-16"))
        assert short(lines_of(file)) == ['1 name "Zoë"', '2 name "Al"']


def test_json_lines_are_streamed(tmp_path, monkeypatch):
    monkeypatch.setattr(running, "REMEMBERED_LINES", 100)
    records = [{"id": at, "name": "n" * 4000} for at in range(3000)]
    mapped = running.Run(read_mapping(yarrrml(tmp_path, records, NAME)), BASE)
    tracemalloc.start()
    count = sum(map(len, mapped.lines()))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == len(records)
    assert peak < (tmp_path / "data.jsonl").stat().st_size / 4


def test_the_tutorial_adds_a_source_and_a_house_rule_in_under_60_lines(tmp_path):
    page = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    files = dict(re.findall(r'```\w+ title="(.+?)"\n(.*?)```', page, re.DOTALL))
    for name, text in files.items():
        write(tmp_path, name, text)
    assert sum(text.count("\n") for text in files.values()) < 60
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    dated, first, second = (
        run(*command.split(), cwd=tmp_path)
        for command in re.findall(r"\nbiblift (export .*)", page)
    )
    assert files["dated.yml"].count("\n") < 10
    assert 'schema:datePublished "2017-' in dated.stdout
    assert (first.returncode, second.returncode) == (0, 0)
    shown = re.findall(r"```text\n(.*?)```", page, re.DOTALL)
    assert len(shown) == 2
    for block, printed in zip(shown, (first.stdout, second.stderr), strict=True):
        for line in block.splitlines():
            assert line.strip() in printed
