"""The export command and function: formats, rejects, reports and exit codes."""

import gzip
import json
import os
import pty
import subprocess

import pyoxigraph
import pytest
import rdflib

import biblift
from tests.invented import Exported, author, crossref, work
from tests.support import BIBLIFT, EXAMPLES, run, write_lines

AWKWARD = crossref('q"<>#%', author('Ä "B" \\ C'), title=['"""a\\n</script> ; . ^^<x> @en'])
FORMATS = {".ttl": "turtle", ".nt": "nt", ".nq": "nquads", ".jsonld": "json-ld"}


def triples(data, extension):
    format = pyoxigraph.RdfFormat.from_extension(extension[1:])
    return {quad.triple for quad in pyoxigraph.parse(data, format)}


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("extension", FORMATS)
def test_every_format_holds_the_same_graph_plain_compressed_and_in_shards(tmp_path, extension):
    inputs = [EXAMPLES, AWKWARD]
    options = biblift.Options(extras=True)
    expected = triples(Exported(inputs, extras=True, match="all").bytes, ".nt")
    report = biblift.export(inputs, tmp_path / f"graph{extension}", options=options)
    data = (tmp_path / f"graph{extension}").read_bytes()
    assert triples(data, extension) == expected
    assert len(rdflib.Dataset().parse(data=data, format=FORMATS[extension])) == report.triples

    biblift.export(inputs, tmp_path / f"graph{extension}.gz", options=options)
    assert gzip.decompress((tmp_path / f"graph{extension}.gz").read_bytes()) == data

    format = {".nt": "ntriples", ".jsonld": "jsonld"}.get(extension, FORMATS[extension])
    biblift.export(inputs, f"{tmp_path}/shards/", format=format, options=options)
    shards = [gzip.decompress(shard.read_bytes()) for shard in (tmp_path / "shards").iterdir()]
    assert len(shards) > 1
    assert set().union(*(triples(shard, extension) for shard in shards)) == expected


def test_turtle_on_standard_output_is_made_for_people():
    done = run("export", "-", stdin=json.dumps(crossref("a")).encode())
    assert f"\n<{work('a')}>\n    a dblp:Publication, dblp:Article ;\n" in done.stdout
    assert '    dblp:yearOfPublication "2020"^^xsd:gYear' in done.stdout
    assert done.stderr.startswith("1 record read: 1 exported; ")


def test_nquads_go_in_the_named_graph():
    done = run("export", EXAMPLES, "--format", "nquads", "--graph", "urn:g")
    assert {line.rsplit(" ", 2)[1] for line in done.stdout.splitlines()} == {"<urn:g>"}


def test_to_graph_takes_dicts_paths_and_a_base(tmp_path):
    for name in ("one.ttl", "two.ttl"):
        (tmp_path / name).write_text("_:a <urn:p> 1 .")
    options = biblift.Options(base="https://library.example/graph")
    graph = biblift.to_graph([crossref("a"), tmp_path], options=options)
    assert (rdflib.URIRef("https://library.example/graph/rec/doi/10.5555/a"), None, None) in graph
    assert len(set(graph.subjects(rdflib.URIRef("urn:p")))) == 2


@pytest.fixture
def mixed(tmp_path):
    untitled = crossref("bad", title=[], unused={"kept": [1, None]})
    write_lines(tmp_path / "works.jsonl", [crossref("a"), untitled, {"what": "else"}])
    with (tmp_path / "works.jsonl").open("a") as file:
        file.write('{"DOI": "10.5555/cut\n' + (json.dumps(crossref("a")) + "\n") * 2)
    return untitled


def test_bad_records_are_named_counted_and_kept_whole(tmp_path, mixed):
    done = run("export", "works.jsonl", "-o", "graph.ttl", "--report", "r.json", cwd=tmp_path)
    assert done.returncode == 0
    message = "10.5555/bad has no title, so it was left out"
    assert f"works.jsonl:2: {message} (kept in graph.rejects.jsonl)\n" in done.stderr
    kept = list(map(json.loads, (tmp_path / "graph.rejects.jsonl").read_text().splitlines()))
    assert kept[0] == {"file": "works.jsonl", "line": 2, "reason": message, "record": mixed}
    assert [each["record"] for each in kept[1:]] == [{"what": "else"}, '{"DOI": "10.5555/cut']
    report = json.loads((tmp_path / "r.json").read_text())
    assert report["records"] == {"read": 6, "exported": 1, "merged": 2, "skipped": 0, "rejected": 3}


def test_a_corrected_rejects_file_is_read_and_not_overwritten(tmp_path, mixed):
    run("export", "works.jsonl", "-o", "graph.ttl", cwd=tmp_path)
    rejects = tmp_path / "graph.rejects.jsonl"
    rejects.write_text(fixed := rejects.read_text().replace('"title":[]', '"title":["Found"]'))
    done = run("export", "works.jsonl", rejects.name, "-o", "graph.ttl", cwd=tmp_path)
    assert "2 exported" in done.stderr
    assert "graph.2.rejects.jsonl" in done.stderr
    assert rejects.read_text() == fixed


def test_the_rejects_of_a_replaced_graph_go_with_it(tmp_path, mixed):
    run("export", "works.jsonl", "-o", "graph.ttl", cwd=tmp_path)
    run("export", EXAMPLES, "-o", "graph.ttl", cwd=tmp_path)
    assert sorted(os.listdir(tmp_path)) == ["graph.ttl", "works.jsonl"]


def test_strict_writes_nothing_and_keeps_the_earlier_output(tmp_path, mixed):
    (tmp_path / "graph.ttl").write_text("earlier")
    done = run("export", "works.jsonl", "-o", "graph.ttl", "--strict", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "graph.ttl").read_text()) == (1, "earlier")
    assert run("export", "works.jsonl", "--strict", cwd=tmp_path).stdout == ""


def test_a_cut_file_gives_what_came_before_and_fails(tmp_path):
    lines = write_lines(tmp_path / "a.jsonl", [crossref(f"n{n}") for n in range(3000)]).read_bytes()
    (tmp_path / "cut.gz").write_bytes(gzip.compress(lines)[:-2000])
    with pytest.raises(biblift.DataError, match="could not be read to the end"):
        biblift.export(tmp_path / "cut.gz", tmp_path / "graph.nt")
    assert work("n0") in (tmp_path / "graph.nt").read_text()


def test_a_users_shape_rejects_one_record_and_a_warning_none(tmp_path):
    (tmp_path / "house.ttl").write_text(
        """@prefix sh: <http://www.w3.org/ns/shacl#> .
        @prefix dblp: <https://dblp.org/rdf/schema#> .
        [] sh:targetClass dblp:Article ;
           sh:property [ sh:path dblp:pagination ; sh:minCount 1 ; sh:message "has no pages" ],
             [ sh:path dblp:publishedIn ; sh:minCount 1 ; sh:severity sh:Warning ;
               sh:message "has no venue" ] .
        [] sh:targetClass dblp:Creator ;
           sh:property [ sh:path dblp:orcid ; sh:minCount 1 ; sh:message "has no ORCID" ] ."""
    )
    records = [crossref("a", author("Ada Alpha"), page="1"), crossref("b", author("Bo Beta"))]
    graph = Exported(records, shapes=[tmp_path / "house.ttl"])
    assert graph.causes("rejected") == {"has no pages": 1}
    assert "has no venue" in graph.causes("warning")
    assert graph.causes("violation") == {"has no ORCID": 1}
    assert [graph[each]["rdfs:label"] for each in graph.of_type("Creator")] == [["Ada Alpha"]]


def test_a_shape_that_applies_to_nothing_is_named(tmp_path):
    (tmp_path / "house.ttl").write_text(
        """
        @prefix sh: <http://www.w3.org/ns/shacl#> .
        <urn:paged> a sh:NodeShape ;
            sh:property [ sh:path <https://dblp.org/rdf/schema#pagination> ; sh:minCount 1 ] .
        """
    )
    report = Exported([crossref("a")], shapes=[tmp_path / "house.ttl"]).report
    assert report.exported == 1
    assert any("house.ttl" in message and "target" in message for message in report.messages)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.json"], "missing.json"),
        (["a.json", "-o", "a.json"], "both input and output"),
        (["a.json", "--rejects", "a.json"], "both input and output"),
        (["a.json", "-o", "x.json", "--report", "x.json"], "a file of their own"),
        (["a.json", "-o", "nowhere/graph.ttl"], "does not exist"),
        (["a.json", "-o", "full"], "holds notes.txt"),
        (["a.json", "-o", "graph.rdf"], "biblift writes .ttl"),
        (["a.json", "--format", "turtel"], 'did you mean "turtle"'),
        (["a.json", "--base", "no iri"], "not an absolute IRI"),
        (["a.json", "--base", "https://dblp.org/mine/"], "may not lie under dblp.org"),
        (["a.json", "--report", "r.txt"], ".json or .html"),
        (["a.json", "--graph", "urn:g"], "needs --format nquads"),
        (["a.json", "--scheduler", "tcp://127.0.0.1:1"], "needs --work-dir"),
    ],
)
def test_a_wrong_call_changes_nothing(tmp_path, arguments, message):
    write_lines(tmp_path / "a.json", [crossref("a")])
    (tmp_path / "full").mkdir()
    (tmp_path / "full" / "notes.txt").touch()
    done = run("export", *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.json", "full", "notes.txt"]


def test_a_terminal_gets_a_progress_bar(tmp_path):
    works = write_lines(tmp_path / "works.jsonl", [crossref(f"n{n}") for n in range(12_000)])
    screen, terminal = pty.openpty()
    command = [*BIBLIFT, "export", works, "-o", tmp_path / "graph.nt"]
    with subprocess.Popen(command, stderr=terminal, env=os.environ | {"TERM": "xterm"}):
        os.close(terminal)
        shown = b""
        while b"triples" not in shown:
            shown += os.read(screen, 65536)
    os.close(screen)
    assert "━".encode() in shown


def test_rejects_inside_the_folder_of_shards_are_refused_before_the_run(tmp_path):
    options = biblift.Options(rejects=tmp_path / "rejects.jsonl")
    with pytest.raises(biblift.UsageError, match="is for shards alone"):
        biblift.export([crossref("a")], tmp_path, options=options)


def test_a_volume_that_a_data_frame_made_a_float_is_whole_again():
    record = crossref("a", volume=12.0, issue="3.0", page=5.0) | {"container-title": ["J"]}
    node = Exported([record])[work("a")]
    assert node["dblp:publishedInJournalVolume"] == ["12"]
    assert node["dblp:publishedInJournalVolumeIssue"] == ["3.0"]
    assert node["dblp:pagination"] == ["5"]
