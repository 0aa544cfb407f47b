"""What macOS and Windows do differently, played on whatever system runs the tests."""

import os

import pytest

import biblift
from tests.invented import crossref
from tests.serving.running import serving
from tests.support import EXAMPLES, run, write_lines

AS_ON_MACOS = """
import resource

def setrlimit(kind, limits, real=resource.setrlimit):
    if kind == resource.RLIMIT_DATA:
        raise ValueError("current limit exceeds maximum limit")
    real(kind, limits)

resource.setrlimit = setrlimit
"""
# It needs about 1 GiB, so it ends even where nothing limits it.
GREEDY = "SELECT * {{ {} }} ORDER BY ?a0 OFFSET 2999999".format(
    " ".join(f"VALUES ?a{n} {{ {' '.join(map(str, range(12)))} }}" for n in range(6))
)


def test_a_server_answers_and_bounds_memory_where_the_system_sets_no_limit(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(AS_ON_MACOS)
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    with serving(EXAMPLES, "--max-memory", 256, env=environment) as server:
        assert server.client.get("/").status_code == 200
        reply = server.ask(GREEDY)
        assert (reply.status_code, "too much memory" in reply.text) == (507, True)
        assert server.ask("ASK { ?s ?p ?o }").text == "true"


@pytest.mark.parametrize("flags", [("--show",), ("--format", "table")])
def test_a_pipe_gets_utf_8_whatever_the_code_page(flags):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = run("query", 'SELECT ("Łukasz" AS ?name) {}', EXAMPLES, *flags, env=environment)
    assert (done.returncode, "Łukasz" in done.stdout) == (0, True)


@pytest.mark.parametrize("command", [("load", "--store"), ("export", "-o")])
def test_a_folder_that_a_file_manager_has_shown_is_still_empty(tmp_path, command):
    for litter in (".DS_Store", "._graph-00000.ttl.gz", "Thumbs.db", "desktop.ini"):
        (tmp_path / litter).write_bytes(b"\0\5\26\7")
    done = run(command[0], EXAMPLES, command[1], f"{tmp_path}/")
    assert done.returncode == 0, done.stderr


def test_the_attributes_that_macos_keeps_beside_a_file_are_no_shapes(tmp_path):
    (tmp_path / "mine.ttl").write_text("<urn:shape> a <http://www.w3.org/ns/shacl#NodeShape> .")
    (tmp_path / "._mine.ttl").write_bytes(b"\0\5\26\7")
    done = run("validate", EXAMPLES, "--shapes", tmp_path)
    assert done.returncode == 0, done.stderr


def test_records_are_not_overwritten_through_another_case_of_their_folder(tmp_path, monkeypatch):
    (tmp_path / "data").mkdir()
    works = write_lines(tmp_path / "data" / "works.jsonl", [crossref("a")])
    before = works.read_bytes()
    # As where case is ignored: two names for one folder, neither of which resolves to the other.
    if not (tmp_path / "Data").exists():
        (tmp_path / "Data").symlink_to("data")
    monkeypatch.setattr(os.path, "realpath", lambda path, **_: os.path.abspath(path))
    options = biblift.Options(rejects=works)
    with pytest.raises(biblift.UsageError, match="input"):
        biblift.export(tmp_path / "Data", tmp_path / "graph.ttl", options=options)
    assert works.read_bytes() == before


def test_outputs_must_differ_in_more_than_case(tmp_path):
    done = run("export", EXAMPLES, "--identities", "a.jsonl", "--rejects", "A.jsonl", cwd=tmp_path)
    assert (done.returncode, "a file of their own" in done.stderr) == (2, True)
