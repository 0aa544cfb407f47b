"""A run whose data fails replaces nothing, and no run overwrites rejects that are not its own."""

import gzip
import json
import os
import shutil
from pathlib import Path

import pytest

import biblift
from biblift.api.load import load
from biblift.store.snapshot import Snapshot
from tests.invented import author, crossref, work
from tests.reading.notes import fill, lines, tar, zipped
from tests.support import SHARED, needs_shared, run, write_lines

GOOD = [crossref(f"n{number}", author("Ada Alpha", 1)) for number in range(3)]
UNTITLED = [crossref(f"bad{number}", title=[]) for number in range(4)]
PAGE = "<html><title>504 Gateway Time-out</title></html>"
FAILURES = {
    "most are invalid": ("more.jsonl", lines(UNTITLED)),
    "most are of no source": ("more.jsonl", lines({"what": number} for number in range(4))),
    "cut in a line": ("more.jsonl", lines([crossref("x"), crossref("y")])[:-20]),
    "cut in an array": ("more.json", json.dumps([crossref("x"), crossref("y")])[:-20]),
    "cut gzip": ("more.jsonl.gz", gzip.compress(lines([crossref("x")]).encode())[:-9]),
    "empty": ("more.jsonl", ""),
    "blank": ("more.ndjson", "\ufeff\r\n"),
    "empty and compressed": ("part_000.gz", gzip.compress(b"")),
    "an empty archive": ("more.zip", zipped({})),
    "empty in an archive": ("more.tar", tar({"a.jsonl": b""})),
    "an error page": ("more.json", PAGE),
    "a compressed error page": ("part_000.gz", gzip.compress(PAGE.encode())),
    "an error page as wget names it": ("works?filter=x", PAGE),
    "a bucket's error": ("part_000.gz", gzip.compress(b'<?xml version="1.0"?><Error/>')),
    "OpenAlex's error": ("more.json", '{"error": "Forbidden", "message": "No key."}'),
    "ORCID's error": ("more.json", '{"response-code": 404, "developer-message": "Not found"}'),
    "a gateway's error": ("more.json", '{\n "message": "Too Many Requests"\n}'),
    "an unknown API's error": ("more.json", '{"status": 503, "title": "Busy"}'),
    "an error for each try": ("more.jsonl", '{"detail": "Try again"}\n' * 2),
}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fill(tmp_path, {"records/good.jsonl": lines(GOOD)})


def spoil(failure="most are invalid"):
    fill(Path("records"), dict([FAILURES[failure]]))
    write_lines(Path("records/good.jsonl"), GOOD[:2])


def files():
    found = (path for path in Path().rglob("*") if path.is_file() and path.parts[0] != "records")
    return {str(path): path.read_bytes() for path in found}


def rejected(path):
    return [json.loads(line)["record"]["DOI"] for line in Path(path).read_text().splitlines()]


@pytest.mark.parametrize("named", [False, True], ids=["found", "named"])
@pytest.mark.parametrize("failure", FAILURES)
def test_each_failure_leaves_the_earlier_graph(failure, named):
    biblift.export("records", "graph.ttl")
    earlier = Path("graph.ttl").read_bytes()
    spoil(failure)
    with pytest.raises(biblift.DataError, match=r"graph\.ttl is as it was") as raised:
        biblift.export(list(Path("records").iterdir()) if named else "records", "graph.ttl")
    assert FAILURES[failure][0] in str(raised.value)
    assert Path("graph.ttl").read_bytes() == earlier


@needs_shared
def test_the_errors_that_real_apis_sent_are_failures():
    errors = list((SHARED / "data/containers").glob("*/error-*"))
    assert len(errors) > 10
    for error in errors:
        shutil.copy(error, "records/page-2.json")
        with pytest.raises(biblift.DataError, match=r"page-2\.json:1: is "):
            biblift.export("records", "graph.nt")


@pytest.mark.parametrize(
    "harmless",
    [
        {"half.jsonl": lines(UNTITLED[:3])},
        {"none.json": "[]", "no-hits.json": '{"meta": {"count": 0}, "results": []}'},
        {"log.jsonl": lines([{"error": "No such DOI", "message": "10.5555/z"}, crossref("x")])},
        {"notes.txt": "", "_SUCCESS": "", ".gitkeep": "", "a.jsonl.lock": "", "graph.nt": ""},
        {"index.html": PAGE, "rejects.jsonl": "", "settings.json": '{"errors": [], "code": 1}'},
    ],
    ids=lambda files: next(iter(files)),
)
def test_what_is_no_failure(harmless):
    fill(Path("records"), harmless)
    assert biblift.export("records", "graph.ttl").exported >= len(GOOD)


@pytest.mark.parametrize(
    "output", ["a.nt.gz", "a.jsonld", "a.nq", "a.bib", "a.ris", "a.csl.json", "a.csv", "shards/"]
)
def test_no_output_report_rejects_or_identities_file_is_replaced(output):
    options = biblift.Options(report="report.json", identities="identities.jsonl")
    biblift.export(["records", crossref("old", title=[])], output, options=options)
    earlier = files()
    spoil()
    for _ in range(2):
        with pytest.raises(biblift.DataError, match=r"this run's report is report\.failed\.json"):
            biblift.export("records", output, options=options)
    assert files().items() >= earlier.items()
    kept, report = sorted(files().keys() - earlier, key=lambda name: "report" in name)
    assert rejected(kept) == [each["DOI"] for each in UNTITLED]
    assert "(4 of 6)" in json.loads(Path(report).read_text())["failure"]

    os.remove("records/more.jsonl")
    biblift.export("records", output, options=options)
    assert not [name for name in files() if "failed" in name or "rejects" in name]


def test_without_an_earlier_output_what_was_read_is_written():
    spoil()
    Path("empty.nt").touch()
    for output in ("new.nt", "empty.nt"):
        with pytest.raises(biblift.DataError, match="more than half"):
            biblift.export("records", output)
        assert work("n1") in Path(output).read_text()
    done = run("export", "records")
    assert (done.returncode, work("n1") in done.stdout) == (1, True)


def test_allow_deletes_replaces_the_graph_and_the_run_still_fails():
    biblift.export("records", "graph.nt")
    spoil()
    assert run("export", "records", "-o", "graph.nt", "--allow-deletes").returncode == 1
    graph = Path("graph.nt").read_text()
    assert (work("n1") in graph, work("n2") in graph) == (True, False)
    for inputs, strict in [("records", True), (UNTITLED, False)]:
        options = biblift.Options(strict=strict)
        with pytest.raises(biblift.DataError, match="nothing was written"):
            biblift.export(inputs, "graph.nt", allow_deletes=True, options=options)
    assert Path("graph.nt").read_text() == graph


def test_empty_standard_input_is_a_failure():
    done = run("export", "records", "-")
    assert (done.returncode, "<stdin>:1: is empty" in done.stderr) == (1, True)


def test_a_store_is_replaced_only_with_allow_deletes():
    triples = load(["records"], "store").triples
    for failure in ("most are invalid", "empty"):
        spoil(failure)
        with pytest.raises(biblift.DataError, match="nothing was changed"):
            load(["records"], "store")
    assert len(Snapshot(Path("store")).graph) == triples
    assert run("load", "records", "--store", "store", "--allow-deletes").returncode == 1
    assert 0 < len(Snapshot(Path("store")).graph) < triples


@pytest.mark.parametrize("content", ["", PAGE])
def test_a_failed_download_of_rdf_fails_where_rdf_is_read(content):
    Path("records/more.ttl").write_text(content)
    with pytest.raises(biblift.DataError, match=r"more\.ttl:1: is "):
        biblift.to_graph("records")


def test_shards_are_read_back_whole():
    report = biblift.export("records", "shards/", format="ntriples")
    assert len(biblift.to_graph("shards")) == report.triples


EDITS = {
    "a value": lambda text: text.replace('"title":[]', '"title":["Found"]', 1),
    "the first line": lambda text: text.partition("\n")[2],
    "the last line": lambda text: text.partition("\n")[0] + "\n",
    "a further line": lambda text: text + lines([crossref("z")]),
}


@pytest.mark.parametrize("asked", [None, "graph.rejects.jsonl", "graph.jsonl"])
@pytest.mark.parametrize("edit", EDITS)
def test_edited_rejects_are_neither_overwritten_nor_deleted(edit, asked):
    options, path = biblift.Options(rejects=asked), Path(asked or "graph.rejects.jsonl")
    biblift.export([*GOOD, *UNTITLED[:2]], "graph.ttl", options=options)
    path.write_text(edited := EDITS[edit](path.read_text()))
    for record in UNTITLED[2:]:
        report = biblift.export([*GOOD, record], "graph.ttl", options=options)
        assert "(kept in graph.2.rejects.jsonl)" in report.summary()
        assert rejected("graph.2.rejects.jsonl") == [record["DOI"]]
    biblift.export(GOOD, "graph.ttl", options=options)
    assert files().keys() == {"graph.ttl", path.name}
    assert path.read_text() == edited


@pytest.mark.parametrize("other", ["graph.nt", "graph.ttl.gz", "graph.bib", "graph/"])
def test_the_rejects_of_another_output_stay(other):
    biblift.export([*GOOD, UNTITLED[0]], "graph.ttl")
    biblift.export([*GOOD, UNTITLED[1]], other)
    biblift.export([*GOOD, UNTITLED[2]], "graph.ttl")
    assert rejected("graph.2.rejects.jsonl") == ["10.5555/bad1"]
    biblift.export(GOOD, other)
    assert rejected("graph.rejects.jsonl") == ["10.5555/bad2"]
    assert not Path("graph.2.rejects.jsonl").exists()


@pytest.mark.parametrize("asked", [None, "kept.jsonl", "kept.jsonl.gz"])
def test_untouched_rejects_are_replaced_in_a_copy_of_the_folder_too(asked, monkeypatch):
    options = biblift.Options(rejects=asked)
    monkeypatch.chdir("records")
    biblift.export([*GOOD, UNTITLED[0]], "graph.ttl", options=options)
    monkeypatch.chdir(shutil.copytree(".", "../copy", copy_function=shutil.copy))
    earlier = files()
    biblift.export([*GOOD, UNTITLED[1]], "graph.ttl", options=options)
    assert files().keys() == earlier.keys()
    assert files() != earlier
