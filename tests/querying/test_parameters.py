import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import Store

from biblift.errors import UsageError
from biblift.querying.preparing import bind
from tests.querying.answers import answer

XSD = "http://www.w3.org/2001/XMLSchema#"


@given(st.text() | st.text('"\\}{#u0\n ?VALUES'), st.text('"\\} '))
def test_any_text_stays_one_value(first, second):
    query = "# ?a: text\n# ?b: text\nSELECT ?a ?b { VALUES ?a { UNDEF } VALUES ?b { UNDEF } }"
    assert answer(bind(query, "q", {"a": [first], "b": [second]})) == [(first, second)]


@pytest.mark.parametrize(
    ("value", "text", "datatype"),
    [
        ("2020", "2020", f"{XSD}integer"),
        ("007", "007", f"{XSD}string"),
        ('"2020"', "2020", f"{XSD}string"),
        (f'"2020"^^<{XSD}gYear>', "2020", f"{XSD}gYear"),
        ('"Quoted" title', '"Quoted" title', f"{XSD}string"),
        ("https://a.example/b", "https://a.example/b", ""),
        ("<urn:a> } UNION { <urn:b>", "<urn:a> } UNION { <urn:b>", f"{XSD}string"),
        (1.5, "1.5", f"{XSD}double"),
    ],
)
def test_an_undeclared_value_is_read_by_its_look(value, text, datatype):
    query = bind("SELECT ?v (DATATYPE(?v) AS ?type) {}", "q", {"v": [value]})
    assert answer(query) == [(text, datatype)]


@pytest.mark.parametrize(
    "query",
    [
        "SELECT ?o { <urn:s> ?p ?o FILTER (?o = ?v) }",
        "SELECT $v (EXISTS { } AS ?e) WHERE { <urn:s> ?p $v } # }",
        "SELECT ?v { SELECT ?v { <urn:s> ?p ?v } }",
        "SELECT ?v { <urn:s> ?p ?v } VALUES ?v { 1 }",
        "CONSTRUCT { <urn:s> ?p ?o } WHERE { <urn:s> ?p ?o FILTER (?o = ?v) }",
        "CONSTRUCT WHERE { <urn:s> ?p ?v }",
        "SELECT ?o { { <urn:s> ?p ?o FILTER (?o = ?v) } UNION { <urn:none> ?p ?o } }",
        "SELECT ?o { <urn:s> ?p ?o { SELECT ?o { <urn:s> ?p ?o FILTER (?o = ?v) } } }",
        "SELECT ?o { { SELECT ?o { <urn:s> ?p ?v BIND (?v AS ?o) } } }",
        "SELECT ?o { <urn:s> ?p ?o FILTER EXISTS { FILTER (?o = ?v) } }",
    ],
)
def test_a_variable_of_any_query_can_be_bound(query):
    graph = Store()
    graph.update("INSERT DATA { <urn:s> <urn:p> 1, 2, 3 }")
    rows = answer(bind(query, "q", {"v": [2, 3]}), graph)
    assert sorted(cell for row in rows for cell in row if cell.isdigit()) == ["2", "3"]


def test_a_subquerys_own_variable_of_the_same_name_stays_free():
    graph = Store()
    graph.update("INSERT DATA { <urn:s> <urn:p> 1, 2, 3 }")
    query = "SELECT ?v ?all { ?s ?p ?v { SELECT (COUNT(*) AS ?all) { ?s ?p ?v } } }"
    assert answer(bind(query, "q", {"v": [2]}), graph) == [("2", "3")]


def test_a_threshold_in_having_can_be_bound():
    query = "SELECT ?a { VALUES (?a) { (1) (1) (2) } } GROUP BY ?a HAVING (COUNT(*) >= ?least)"
    assert answer(bind(query, "q", {"least": [2]})) == [("1",)]
    with pytest.raises(UsageError, match="least stands in HAVING, so it takes one value"):
        bind(query, "q", {"least": [1, 2]})


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"sinse": ["1"]}, 'no parameter "sinse"; did you mean "since"'),
        ({"since": ["last year"]}, "since takes a year"),
        ({"since": ["\udcff"]}, "since takes a year"),
    ],
)
def test_a_wrong_parameter_is_named(values, message):
    with pytest.raises(UsageError, match=message):
        bind("# ?since: year\nASK { VALUES ?since { 0 } }", "q", values)
