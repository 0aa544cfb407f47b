import csv
import io

import httpx
import networkx
import pytest

import biblift
from tests.servers import oxigraph_server
from tests.store.library import ADA, records
from tests.support import run, write_lines


def test_a_query_and_an_endpoints_graph_list_works_as_export_does(tmp_path):
    works = write_lines(tmp_path / "works.jsonl", records()[:3])
    exported = run("export", works, "--format", "bibtex").stdout
    query = ("query", "papers-of", "--param", "person=Ada Example", "--format", "bibtex")
    assert exported.count("@") == 3
    assert run(*query, works).stdout == exported
    with oxigraph_server(None) as url:
        turtle, headers = run("export", works).stdout.encode(), {"content-type": "text/turtle"}
        httpx.put(f"{url}/store?graph=urn:ours", content=turtle, headers=headers, trust_env=False)
        assert run(*query, "--endpoint", f"{url}/query", "--graph", "urn:ours").stdout == exported
        assert run(*query, "--endpoint", f"{url}/query").stdout == ""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["top-authors", "--format", "ris"], "selects ?publication"),
        (["top-authors", "--format", "graphml"], "selects ?source and ?target"),
        (["top-authors", "--graph", "urn:a"], "--graph needs --endpoint"),
    ],
)
def test_what_a_query_cannot_give_is_refused(library, arguments, message):
    done = run("query", *arguments, "--store", library)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_a_spreadsheet_keeps_formulas_as_text_and_csv_stays_exact(library):
    query = 'SELECT ?v { VALUES ?v { "=1+1" "+a" "-b" " @c" -5 "=2"^^xsd:integer "d" } }'

    def cells(format):
        text = run("query", query, "--store", library, "--format", format).stdout
        return [cell for (cell,) in csv.reader(io.StringIO(text))]

    assert cells("csv") == ["v", "=1+1", "+a", "-b", " @c", "-5", "=2", "d"]
    assert cells("spreadsheet") == ["\ufeffv", "'=1+1", "'+a", "'-b", "' @c", "-5", "'=2", "d"]


def test_graphml_has_labels_weights_and_direction(library):
    def network(*query):
        done = run("query", *query, "--store", library, "--format", "graphml")
        return networkx.parse_graphml(done.stdout)

    people = network("coauthor-network", "--param", "most_authors=10")
    assert not people.is_directed()
    assert people.nodes[ADA] == {"label": "Ada Example", "name_only": False}
    assert sorted(weight for *_, weight in people.edges(data="weight")) == [1, 1, 3]
    years = (works := network("citation-network")).nodes(data="year")
    assert works.is_directed()
    assert {(years[a], years[b]) for a, b in works.edges} == {
        (2020, 2019),
        (2021, 2019),
        (2021, 2020),
    }


def test_a_frame_has_plain_names_and_native_values(library):
    query = """SELECT ?year ?share ?flag ?iri ?mixed ?none {
        VALUES (?year ?share ?flag ?iri ?mixed) {
            ("2021"^^xsd:gYear 0.5 true <urn:a> 1) (UNDEF 1 false UNDEF "b"@en) } }"""
    frame = biblift.to_frame(biblift.query(query, store=library))
    assert [type(name) for name in frame.columns] == [str] * 6
    assert [str(kind) for kind in frame.dtypes[:4]] == ["Int64", "Float64", "boolean", "string"]
    assert frame.iloc[0].tolist()[:5] == [2021, 0.5, True, "urn:a", 1]
    assert frame.isna().sum().tolist() == [1, 0, 0, 1, 0, 2]
    empty = biblift.to_frame(biblift.query("SELECT ?p { ?p a dblp:Book }", store=library))
    assert (list(empty.columns), len(empty)) == (["p"], 0)


def test_graphml_keeps_text_as_text_and_finds_a_type_for_mixed_values(library):
    query = r"""SELECT * { VALUES (?source ?target ?source_label ?size ?mixed) {
        ("a\"<" "b" "</data>&\u0001" 1 1) ("b" "c" UNDEF 0.5 "x") ("d" UNDEF "e" 2 2) } }"""
    done = run("query", query, "--store", library, "--format", "graphml")
    network = networkx.parse_graphml(done.stdout)
    assert dict(network.nodes(data="label")) == {'a"<': "</data>&\ufffd", "b": None, "c": None}
    values = [(each["size"], each["mixed"]) for *_, each in network.edges(data=True)]
    assert values == [(1.0, "1"), (0.5, "x")]
