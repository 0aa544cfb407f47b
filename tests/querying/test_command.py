import csv
import json
import os
import pty
import signal
import subprocess

import pytest
import rdflib

import biblift
from tests.store.library import ADA, NOTES, RUNAWAY, busy_child, eventually, is_gone, records
from tests.support import BIBLIFT, DATA, EXAMPLES, run

TITLE = "SELECT ?title { ?p dblp:doi <https://doi.org/10.5555/ROOTS> ; dblp:title ?title }"
GRAPH = 'CONSTRUCT WHERE { ?p dblp:title "Leaves at Scale." }'
LEAVES = "https://example.org/biblift/rec/doi/10.5555/leaves"


def test_one_command_answers_over_json_and_rdf_files():
    query = "SELECT ?t { ?p a dblp:Inproceedings ; dblp:title ?t FILTER STRSTARTS(?t, 'Libra') }"
    done = run("query", query, EXAMPLES, DATA / "dblp-infocom-2023.ttl")
    header, *rows = csv.reader(done.stdout.splitlines())
    assert (header, len(rows)) == (["t"], 2)


@pytest.mark.parametrize(
    ("query", "format", "expected"),
    [
        (TITLE, None, "title\r\nRoots of Database Gardens.\r\n"),
        (TITLE, "tsv", '?title\n"Roots of Database Gardens."\n'),
        ("ASK { ?p a dblp:Book }", None, "false\n"),
        ("ASK { ?p a dblp:Article }", "table", "true\n"),
        (GRAPH, "csv", f"{LEAVES},https://dblp.org/rdf/schema#title,Leaves at Scale.\r\n"),
        (GRAPH, "table", "\n1 row\n"),
        ("SELECT ?p { ?p a dblp:Book }", "table", "\n0 rows\n"),
    ],
)
def test_formats(library, query, format, expected):
    done = run("query", query, "--store", library, *(["--format", format] if format else []))
    assert done.stdout.endswith(expected)


def test_json_is_sparql_results_or_json_ld(library):
    rows = json.loads(run("query", TITLE, "--store", library, "--format", "json").stdout)
    assert rows["results"]["bindings"][0]["title"]["value"] == "Roots of Database Gardens."
    graph = run("query", GRAPH, "--store", library, "--format", "json").stdout
    assert len(rdflib.Graph().parse(data=graph, format="json-ld")) == 1


def test_a_graph_is_turtle_by_default(library):
    turtle = run("query", f"DESCRIBE <{ADA}>", "--store", library).stdout
    graph = rdflib.Graph().parse(data=turtle, format="turtle")
    assert str(graph.value(rdflib.URIRef(ADA), rdflib.RDFS.label)) == "Ada Example"


def test_a_terminal_gets_a_table_that_no_value_can_steer(library):
    ours, theirs = pty.openpty()
    query = r'SELECT ?text { VALUES ?text { "[bold]a\u001B[2Jb" } }'
    subprocess.run([*BIBLIFT, "query", query, "--store", library], stdout=theirs, check=True)
    os.close(theirs)
    with open(ours, "rb", buffering=0) as terminal:
        shown = terminal.read(4096).decode()
    assert "[bold]a\ufffd[2Jb" in shown
    assert "1 row" in shown


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_query_files_as_editors_save_them(library, tmp_path, encoding):
    text = '# Names\r\nASK {\r\n\t?p dblp:creatorName ?n FILTER STRENDS(?n, "Prøve")\r\n} # end'
    (tmp_path / "my query.rq").write_bytes(text.encode(encoding))
    assert biblift.query(tmp_path / "my query.rq", store=library).askAnswer is True


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["papers-off"], 'did you mean "papers-of"'),
        (["missing.rq"], "is not a query, a file or the name"),
        (["papers-of"], "needs --param person="),
        (["papers-of", "--param", "person"], "NAME=VALUE"),
        (["DROP ALL"], "only queries"),
        (["ASK {}", "--format", "turtle"], "is for CONSTRUCT"),
        (["ASK {}", EXAMPLES], "either input files, or --store"),
        (["ASK {}", "--timeout", "0"], "above 0"),
        (["ASK { FILTER <urn:f>(1) }"], "<urn:f> is not supported"),
    ],
)
def test_a_wrong_call_exits_2(library, arguments, message):
    done = run("query", *arguments, "--store", library)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_a_syntax_error_names_the_file_before_any_input_is_read(tmp_path):
    (tmp_path / "q.rq").write_text("SELECT * {\n  ?s dblp:title\n}\n")
    done = run("query", "q.rq", "no-such-input.json", cwd=tmp_path)
    assert done.returncode == 2
    assert done.stderr == 'q.rq:3:1: syntax error: unexpected "}"\n  }\n  ^\n'


def test_an_idle_flag_gets_a_note(library):
    done = run("query", "ASK {}", "--store", library, "--extras")
    assert "no effect without INPUT" in done.stderr
    assert done.stdout == "true\n"


def test_list_and_show():
    assert "--param person=" in run("query", "--list").stdout
    shown = run("query", "papers-of", "--param", "person=Ada Example", "--show").stdout
    assert 'VALUES ?person { "Ada Example" }' in shown
    assert len(rdflib.Graph().query(shown, initNs={"x": "urn:x"})) == 0


def test_a_timeout_prints_no_part_of_the_answer(library):
    query = f"SELECT * {{ {{ ?s ?p ?o }} UNION {{ {RUNAWAY} }} }}"
    done = run("query", query, "--store", library, "--timeout", "1")
    assert (done.returncode, done.stdout) == (3, "")
    assert "stopped after 1 s" in done.stderr


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_ending_the_command_ends_its_query(library, number, status):
    command = [*BIBLIFT, "query", RUNAWAY, "--store", library, "--timeout", "120"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as query:
        worker = busy_child(query)
        query.send_signal(number)
        assert b"Traceback" not in query.communicate()[1]
    assert query.returncode == status
    eventually(lambda: is_gone(worker))


@pytest.mark.parametrize("format", ["csv", "table"])
def test_a_closed_pipe_ends_quietly(library, format):
    command = [*BIBLIFT, "query", "SELECT * {?s ?p ?o}", "--store", library, "--format", format]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as query:
        assert query.stdout.readline().startswith(b"o")
        query.stdout.close()
        assert query.stderr.read() == b""


def test_a_query_that_crashes_the_engine_gets_a_message(library):
    with pytest.raises(biblift.ServiceError, match="nested too deeply"):
        biblift.query("ASK " + "{" * 100_000 + "}" * 100_000, store=library)


def test_python_gets_rdflib_results_from_dicts(capfd):
    rows = biblift.query("papers-of", records(), parameters={"person": rdflib.URIRef(ADA)})
    assert len(rows) == NOTES + 3
    assert (str(list(rows)[-1].title), str(list(rows)[-1].year)) == (
        "Roots of Database Gardens.",
        "2019",
    )
    assert [str(s) for s, _, _ in biblift.query(GRAPH, records()).graph] == [LEAVES]
    assert capfd.readouterr() == ("", "")
