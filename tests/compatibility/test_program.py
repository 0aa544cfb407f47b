"""A program written against the release: each public name, with each argument and field."""

import dataclasses
import json
from collections.abc import Mapping
from typing import Any

import pytest
import rdflib
from distributed import LocalCluster

import biblift
from biblift import (
    BibliftError,
    DataError,
    Options,
    Pushed,
    Report,
    ServiceError,
    UsageError,
    export,
    function,
    push,
    query,
    to_graph,
    validate,
)
from tests.compatibility.files import BASE, GRAPH, MADE, RECORDS, STORE_BASE, WRITTEN, unpacked
from tests.invented import crossref
from tests.servers import Answer, scripted_server

DBLP = rdflib.Namespace("https://dblp.org/rdf/schema#")


def titles(graph):
    return set(map(str, graph.objects(None, DBLP.title)))


def test_the_names_are_public():
    errors = {"BibliftError", "DataError", "ServiceError", "UsageError"}
    functions = {"export", "function", "push", "query", "to_graph", "validate"}
    assert errors | functions | {"Options", "Pushed", "Report"} <= set(biblift.__all__)
    assert biblift.__version__[0].isdigit()


def test_export_with_every_option(tmp_path):
    steps = []
    options = Options(
        base=STORE_BASE,
        mappings=[WRITTEN / "venues.yml"],
        shapes=[str(WRITTEN / "shapes.ttl")],
        corrections=tmp_path / "corrections.yml",
        link_dblp=WRITTEN / "dblp.ttl",
        extras=True,
        jobs=None,
        scheduler=None,
        work_dir=tmp_path / "work",
        rejects=tmp_path / "rejects.jsonl",
        report=tmp_path / "report.json",
        strict=False,
        progress=lambda step, done, total: steps.append(step),
    )
    options.corrections.write_text("[{work: 10.5555/spore, set: {title: Spores}}]")
    output = tmp_path / "graph"

    report = export(inputs=RECORDS, output=output, format="nquads", graph=GRAPH, options=options)

    quads = output.read_text()
    assert f'"Spores." <{GRAPH}> .' in quads
    for text in (f"<{STORE_BASE}rec/", '"Ferns J."', '"Weeds, as Listed."', '"All about weeds."'):
        assert text in quads
    assert steps
    assert options.work_dir.is_dir()
    rejects = [json.loads(line) for line in options.rejects.read_text().splitlines()]
    assert {each["record"]["DOI"] for each in rejects} == {"10.5555/moss", "10.5555/untitled"}
    assert all(each.keys() >= {"file", "line", "reason"} for each in rejects)

    assert isinstance(report, Report)
    fates = (report.read, report.exported, report.merged, report.skipped, report.rejected)
    assert fates == (10, 5, 2, 1, 2)
    assert (report.triples, report.unparsable, report.failure) == (quads.count("\n"), 0, None)
    assert any("10.5555/untitled" in message for message in report.messages)
    assert "10 records read" in report.summary()
    assert report.to_json() == json.loads(options.report.read_text())


def test_export_to_each_kind_of_output(tmp_path, capfd):
    export(crossref("a"), "-")
    assert '"Paper a."' in capfd.readouterr().out
    for name, syntax in {"turtle": "turtle", "ntriples": "nt", "jsonld": "json-ld"}.items():
        export(iter([crossref("a")]), str(tmp_path / name), format=name)
        assert titles(rdflib.Graph().parse(tmp_path / name, format=syntax)) == {"Paper a."}
    export([crossref("a")], f"{tmp_path}/shards/")
    assert titles(to_graph(tmp_path / "shards")) == {"Paper a."}


def test_jobs_and_a_scheduler_give_the_same_graph(tmp_path):
    expected = set(to_graph(RECORDS))
    assert set(to_graph(RECORDS, options=Options(jobs=2))) == expected
    with LocalCluster(
        n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        options = Options(scheduler=cluster.scheduler_address, work_dir=tmp_path)
        assert set(to_graph(RECORDS, options=options)) == expected


def test_the_classes_keep_their_fields_and_defaults():
    nothing = dict.fromkeys(
        ["corrections", "link_dblp", "scheduler", "work_dir", "rejects", "report", "progress"]
    )
    defaults = {"base": BASE, "mappings": (), "shapes": (), "extras": False, "jobs": 1}
    assert Options(**nothing, **defaults, strict=False) == Options()
    assert dataclasses.replace(Options(), extras=True).extras

    counts = "read exported merged skipped rejected triples unparsable checked violations"
    empty = Report(**dict.fromkeys(counts.split(), 0), failure=None, messages=[], findings=[])
    assert empty == Report()
    assert Pushed(triples=0, added=0, deleted=0, held_back=0, bytes_sent=0, messages=[]) == Pushed()


def test_to_graph():
    inputs = [str(MADE / "store.ttl"), crossref("a")]
    graph = to_graph(inputs=inputs, options=Options(base="https://a.example/"))
    assert isinstance(graph, rdflib.Graph)
    assert {"Paper a.", "Paper moss."} <= titles(graph)
    assert (rdflib.URIRef("https://a.example/rec/doi/10.5555/a"), None, None) in graph


def test_validate():
    fine = validate(inputs=crossref("a", year=None), options=Options(base=STORE_BASE))
    assert (bool(fine), fine.passed, fine.conforms, fine.warnings) == (True, True, False, 1)
    assert fine.findings[0].focus == f"<{STORE_BASE}rec/doi/10.5555/a>"

    shapes = WRITTEN / "shapes.ttl"
    result = validate(rdflib.Graph().parse(MADE / "store.ttl"), shapes=shapes)
    assert (bool(result), result.checked, result.violations) == (False, 1, 1)
    assert (result.failure, result.notes) == (None, [])
    assert "1 violation" in result.summary()
    [finding] = result.findings
    expected = {
        "focus": f"<{STORE_BASE}rec/doi/10.5555/moss>",
        "path": f"<{DBLP.pagination}>",
        "component": "<http://www.w3.org/ns/shacl#PatternConstraintComponent>",
        "severity": "Violation",
        "message": "does not start on page 1",
        "value": '"10-19"',
        "shape": "<urn:example:pages>",
        "constraint": None,
    }
    assert {name: getattr(finding, name) for name in expected} == expected
    assert tuple(finding) == tuple(expected.values())
    assert finding.is_violation
    assert validate(MADE / "store.ttl", shapes=[shapes]).findings == [finding]


def test_query(tmp_path):
    rows = query(
        query="papers-of",
        inputs=RECORDS,
        parameters={"person": "0000-0002-1825-0097"},
        timeout=60,
        allow_service=False,
        options=Options(corrections=WRITTEN / "corrections.yml"),
    )
    assert isinstance(rows, rdflib.query.Result)
    assert ("2019", "Ferns, Corrected.") in {(str(row.year), str(row.title)) for row in rows}

    file = tmp_path / "mine.rq"
    file.write_text("SELECT ?title { ?work dblp:title ?title ; dblp:numberOfCreators ?count }")
    parameters = {"count": 2, "title": [rdflib.Literal("Paper moss."), "Paper spore."]}
    rows = query(file, store=unpacked("store", tmp_path), parameters=parameters)
    assert [str(row.title) for row in rows] == ["Paper moss."]


def test_query_reaches_other_endpoints(oxigraph):
    assert query("ASK {}", endpoint=f"{oxigraph}/query").askAnswer
    federated = f"ASK {{ SERVICE <{oxigraph}/query> {{ BIND (1 AS ?one) }} }}"
    assert query(federated, crossref("a"), allow_service=True).askAnswer
    with pytest.raises(UsageError):
        query(federated, crossref("a"))


def test_push(oxigraph, tmp_path):
    lines = []
    arguments = {
        "to": f"{oxigraph}/update",
        "graph": GRAPH,
        "state": tmp_path,
        "query_url": f"{oxigraph}/query",
        "store_url": f"{oxigraph}/store",
        "retries": 0,
        "options": Options(base=STORE_BASE),
    }
    planned = push(inputs=RECORDS, dry_run=True, on_change=lines.append, **arguments)
    assert sum(line.startswith("+ <") for line in lines) == planned.added > 0
    assert any(line.startswith(f"+ <{STORE_BASE}") for line in lines)

    first = push(RECORDS, verify=True, **arguments)
    assert isinstance(first, Pushed)
    assert (first.triples, first.added) == (planned.added, planned.added)
    assert (first.deleted, first.held_back) == (0, 0)
    assert first.bytes_sent > 0
    assert "10 records read" in "\n".join(first.messages)

    with pytest.raises(UsageError):
        push(crossref("a"), **arguments)
    assert push(crossref("a"), allow_deletes=True, **arguments).deleted == first.triples
    push(crossref("b"), replace=True, allow_deletes=True, **arguments)
    held = query("SELECT ?t { GRAPH ?g { ?work dblp:title ?t } }", endpoint=f"{oxigraph}/query")
    assert [str(row.t) for row in held] == ["Paper b."]


def test_function(tmp_path):
    @function
    def released_heading(
        text: str, number: int, absent: str | None, words: list[str], raw: Any
    ) -> str:
        return f"{text} {number + 1} {absent} {'+'.join(words)} {raw['depth']}"

    @function("releasedKind")
    def kind(table: Mapping[str, str], form: str) -> str | None:
        return table.get(form)

    @function("https://functions.example/released")
    def year() -> int:
        return 1999

    (tmp_path / "shelf.yml").write_text("""
        prefixes: {own: "https://functions.example/"}
        biblift:
          source: shelf
          recognise: [{has: [shelfmark]}]
          tables: {kinds: {book: "dblp:Book"}}
        sources: {work: {fields: {pub: "https://shelf.example/$(shelfmark)~iri"}}}
        mappings:
          work:
            sources: work
            s: $(pub)
            po:
              - [lift:id, $(shelfmark)]
              - p: dblp:title
                o: fn:releasedHeading($(shelfmark), $(copy), $(absent), $(words[*]), $(size))
              - p: a
                o: fn:releasedKind("kinds", $(form))
              - p: dblp:yearOfPublication
                o: {value: "own:released()", datatype: "xsd:gYear"}
    """)
    record = {
        "shelfmark": "X",
        "copy": 1,
        "words": ["A", "B"],
        "size": {"depth": 3},
        "form": "book",
    }
    graph = to_graph(record, options=Options(mappings=[tmp_path / "shelf.yml"]))
    assert titles(graph) == {"X 2 None A+B 3."}
    assert (None, rdflib.RDF.type, DBLP.Book) in graph
    assert list(map(str, graph.objects(None, DBLP.yearOfPublication))) == ["1999"]
    assert kind({"a": "b"}, "a") == "b"


def test_errors(tmp_path):
    with pytest.raises(DataError) as data:
        export(RECORDS, tmp_path / "graph.nt", options=Options(strict=True))
    with pytest.raises(UsageError) as usage:
        export(RECORDS, tmp_path / "graph", format="no such format")
    with scripted_server(lambda _: Answer(500)) as url, pytest.raises(ServiceError) as service:
        push(RECORDS, f"{url}/update", state=tmp_path, retries=0)
    errors = [each.value for each in (data, usage, service)]
    assert all(isinstance(error, BibliftError) for error in errors)
    assert [error.exit_code for error in errors] == [1, 2, 3]
