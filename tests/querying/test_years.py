"""Years as people write them. Each work is named by its year; the work "none" has no year."""

import httpx
import pytest
from pyoxigraph import RdfFormat, Store

import biblift
from biblift.errors import UsageError
from biblift.querying.local import Query, evaluated
from biblift.querying.tokens import PREDECLARED, with_prefixes
from tests.querying.answers import answer
from tests.servers import needs_virtuoso, oxigraph_server, virtuoso_server
from tests.support import run

DATA = """
<urn:none> dblp:title "none" ; dblp:publishedInJournalVolume "10" .
<urn:2019> dblp:title "2019" ; dblp:yearOfPublication "2019"^^xsd:gYear ;
    dblp:publishedInJournalVolume "2019" ; <urn:embargo> "2021"^^xsd:gYear .
<urn:2020> dblp:title "2020" ; dblp:yearOfPublication "2020"^^xsd:gYear ; <urn:due> 2020 ;
    dblp:yearOfEvent "2019"^^xsd:gYear ; dblp:publishedAsPartOf <urn:2021> .
<urn:2021> dblp:title "2021" ; dblp:yearOfPublication "2021"^^xsd:gYear ; <urn:due> 2020 ;
    cito:cites <urn:2019>, <urn:2020> .
"""
TURTLE = with_prefixes(DATA, "\n")
YEAR = "?p dblp:yearOfPublication ?y"


def graph_of(turtle):
    graph = Store()
    graph.load(turtle, RdfFormat.TURTLE)
    return graph


GRAPH = graph_of(TURTLE)


def titles(pattern):
    return f"SELECT DISTINCT ?t {{ {pattern} ?p dblp:title ?t }} ORDER BY ?t"


def flat(rows):
    return " ".join(str(cell) for row in rows for cell in row)


@pytest.mark.parametrize(
    ("condition", "found"),
    [
        ("?y > 2020", "2021"),
        ("2020 <= $y", "2020 2021"),
        ("?y = 2021", "2021"),
        ("?y != 2021", "2019 2020"),
        ("!(?y < 2020)", "2020 2021"),
        ("?y >= 2019 && ?y <= 2020", "2019 2020"),
        ("?y<2021&&?y>2019", "2020"),
        ("?y<=2019||?y>=2021", "2019 2021"),
        ("?y > # since\n 2019.5", "2020 2021"),
        ("(?y) > 2.02e3", "2021"),
        ('?y = "2021"', "2021"),
        ("?y >= '2020'^^xsd:string", "2020 2021"),
        ('?y > "2020"^^xsd:int', "2021"),
        ("?y IN (2019, 2021)", "2019 2021"),
        ('?y not in (2019, "2020", "1999"^^xsd:gYear)', "2021"),
        ("2020 IN (?y, 7)", "2020"),
        ("xsd:integer(?y) > 2020", "2021"),
        ("xsd:int(?y) > 2020", "2021"),
        ("xsd:decimal(?y) < 2020", "2019"),
        ("?y -1 = 2019", "2020"),
        ("ABS(2020 - ?y) = 1", "2019 2021"),
        ("?y > YEAR(NOW()) - 500", "2019 2020 2021"),
        ("?y > xsd:gYear(2020)", "2021"),
        ('?y = SUBSTR("2020-05-01", 1, 4)', "2020"),
        ('STRSTARTS(?y, "202")', "2020 2021"),
        ("IF(?y > 2020, ?y, 0) > 5", "2021"),
        ("EXISTS { ?p cito:cites/dblp:yearOfPublication ?z FILTER (?y - ?z = 2) }", "2021"),
    ],
)
def test_a_filter(condition, found):
    assert flat(answer(titles(f"{YEAR} FILTER ({condition})"), GRAPH)) == found


PATTERNS = [
    ("?p dblp:yearOfPublication 2021 .", "2021"),
    ('?p dblp:yearOfPublication "2021".', "2021"),
    (f"{YEAR} FILTER (?y > 2019)", "2020 2021"),
    (f"{YEAR} FILTER (?y NOT IN (2019, 2020))", "2021"),
    (f"{YEAR} FILTER (xsd:integer(?y) + 1 = 2021)", "2020"),
    (f"VALUES ?y {{ 2019 2021 }} {YEAR} .", "2019 2021"),
    (f"VALUES ?since {{ 2020 }} {YEAR} FILTER (?y >= ?since)", "2020 2021"),
]


@pytest.mark.parametrize(
    ("pattern", "found"),
    [
        *PATTERNS,
        ("?p dblp:title [] ;; dblp:yearOfEvent 2019, '2019' ; .", "2020"),
        ("?p cito:cites [ <https://dblp.org/rdf/schema#yearOfPublication> 2019 ] .", "2021"),
        ("?p dblp:publishedAsPartOf/dblp:yearOfPublication 2021 .", "2020"),
        ("?p (dblp:yearOfEvent|dblp:yearOfPublication) 2019 .", "2019 2020"),
        ("?p dblp:title [] MINUS { ?p dblp:yearOfPublication 2020 }", "2019 2021 none"),
        (f'{YEAR} VALUES (?y ?label) {{ (2019 "a"@en-GB) ("2020" UNDEF) }}', "2019 2020"),
        (f"BIND (2021 AS ?y) {YEAR} .", "2021"),
        (f"<urn:2019> dblp:yearOfPublication ?x BIND (?x + 1 AS ?y) {YEAR} .", "2020"),
        (f"{YEAR} BIND (?y AS ?when) FILTER (?when < 2020)", "2019"),
        (f"{YEAR} ; <urn:due> ?due FILTER (?y > ?due)", "2021"),
        (f"?p dblp:title [] OPTIONAL {{ {YEAR} }} FILTER (COALESCE(?y, 0) < 2020)", "2019 none"),
        (f"{{ SELECT (MAX(?y) AS ?last) {{ {YEAR} }} }} {YEAR} FILTER (?y = ?last - 1)", "2020"),
        (f"{{ SELECT (AVG(?y) AS ?mean) {{ {YEAR} }} }} {YEAR} FILTER (?y > ?mean)", "2021"),
        (f"{{ SELECT (MIN(YEAR(?y)) AS ?z) {{ {YEAR} }} }} ?p dblp:yearOfEvent ?z .", "2020"),
        (f"{{ SELECT * {{ {YEAR} }} }} FILTER (?y > 2020)", "2021"),
        ("?p <urn:embargo> ?until FILTER (?until > 2020)", "2019"),
        ("?p <urn:embargo> 2021 .", "2019"),
        ("?p ?any ?value FILTER (?value > 2020)", "2019 2021"),
    ],
)
def test_a_pattern(pattern, found):
    assert flat(answer(titles(pattern), GRAPH)) == found


@pytest.mark.parametrize(
    ("query", "found"),
    [
        (f"SELECT (COUNT(*) AS ?n) {{ {YEAR} FILTER (?y > 2019) }}", "2"),
        (f"SELECT (MAX(?y) - MIN(?y) AS ?span) (SUM(DISTINCT ?y) AS ?s) {{ {YEAR} }}", "2 6060"),
        (f"SELECT ?y {{ {YEAR} }} GROUP BY ?y HAVING (?y < 2020)", "2019"),
        (f"SELECT ?p {{ {YEAR} }} GROUP BY ?p HAVING (MIN(?y) > 2020)", "urn:2021"),
        (f"SELECT ?y {{ {YEAR} }} ORDER BY DESC(ABS(?y - 2019.9)) LIMIT 2", "2021 2019"),
        (f"SELECT ?y {{ {YEAR} }} ORDER BY (-?y)", "2021 2020 2019"),
        (f"SELECT ?y {{ {YEAR} }} VALUES ?y {{ 2020 }}", "2020"),
        (
            f"SELECT ?d (COUNT(*) AS ?n) {{ {YEAR} }} GROUP BY (FLOOR(?y / 10) * 10 AS ?d)"
            " ORDER BY ?d",
            "2010 1 2020 2",
        ),
        (f"SELECT ?y {{ VALUES ?y {{ 2018 2019 }} FILTER NOT EXISTS {{ {YEAR} }} }}", "2018"),
        ('SELECT (GROUP_CONCAT(?y; SEPARATOR=",") AS ?all) { ?p dblp:yearOfEvent ?y }', "2019"),
        (
            "PREFIX d: <https://dblp.org/rdf/schema#> SELECT ?p { ?p d:yearOfEvent 2019 }",
            "urn:2020",
        ),
    ],
)
def test_a_whole_query(query, found):
    assert flat(answer(query, GRAPH)) == found


OTHERS = graph_of(
    with_prefixes('<urn:a> dblp:yearOfPublication 2021 . <urn:b> dblp:yearOfPublication "2020" .')
)


@pytest.mark.parametrize("graph", [GRAPH, OTHERS], ids=["ours", "others"])
@pytest.mark.parametrize(
    "query",
    [
        f'SELECT * {{ {YEAR} FILTER (?y > "2019"^^xsd:gYear || YEAR(?y) = 2019) }}',
        f'SELECT * {{ {YEAR} FILTER (STR(?y) = "2020") }}',
        f"SELECT * {{ {YEAR} FILTER (sameTerm(?y, 2021) || isNumeric(?y)) }}",
        f"SELECT (MAX(?y) AS ?last) {{ {YEAR} }}",
        f"SELECT * {{ {YEAR} ; <urn:embargo> ?until FILTER (?y < ?until) }}",
        f'SELECT * {{ {YEAR} BIND ("?y > 2020" AS ?text) }} # FILTER (?y > 2020)',
        f"SELECT * {{ {{ {YEAR} }} UNION {{ VALUES ?y {{ 2020 }} }} }}",
        f"SELECT * {{ VALUES ?y {{ 2020 }} {{ SELECT ?p {{ {YEAR} }} }} }}",
        "SELECT * { VALUES ?y { 2020 } ?p <urn:due> ?y OPTIONAL { ?q dblp:yearOfEvent ?y } }",
        "SELECT * { ?p dblp:yearOfEvent|dblp:publishedInJournalVolume ?v"
        ' FILTER (?v < "9" && DATATYPE(?v) = xsd:string) }',
        "SELECT * { ?p dblp:publishedInJournalVolume ?v FILTER (?v > 5) }",
        "SELECT * { ?p <urn:due> 2020 }",
        'CONSTRUCT { ?p dblp:yearOfEvent 2000 } { ?p dblp:yearOfEvent "2019"^^xsd:gYear }',
    ],
)
def test_a_query_that_is_right_by_the_standard_keeps_its_terms(query, graph):
    with evaluated(graph, "urn:base:", Query(query)) as ours:
        rows = sorted(str(list(row)) for row in ours)
    assert rows == sorted(str(list(row)) for row in graph.query(query, prefixes=PREDECLARED))


@pytest.mark.parametrize(
    ("pattern", "found"),
    [
        ("?p dblp:yearOfPublication 2021", "urn:a"),
        (f'VALUES ?y {{ "2020" }} {YEAR}', "urn:b"),
        (f"BIND (2020 + 1 AS ?y) {YEAR}", "urn:a"),
        (f"{YEAR} FILTER (?y > 2020)", "urn:a"),
        (f'{YEAR} FILTER (?y < "999")', "urn:b"),
    ],
)
def test_years_that_a_graph_has_as_numbers_or_strings_are_found_as_such(pattern, found):
    assert flat(answer(f"SELECT ?p {{ {pattern} }}", OTHERS)) == found


def test_a_long_list_of_years():
    pattern = f"VALUES ?y {{ {' '.join(map(str, range(2020, 9999)))} }} {YEAR} ."
    assert flat(answer(titles(pattern), GRAPH)) == "2020 2021"


@pytest.mark.parametrize("condition", ["?y >= 1 = 2019", "xsd:int(?p ?y) > 2020"])
def test_a_wrong_query_stays_wrong(condition):
    with pytest.raises(UsageError, match="syntax error"):
        answer(titles(f"{YEAR} FILTER ({condition})"), GRAPH)


def test_a_mistake_is_shown_in_the_query_as_it_was_written():
    query = f"SELECT * {{ {YEAR} FILTER (?y > 2020) }} LIMIT x"
    with pytest.raises(UsageError, match=f'^query:1:{len(query)}: syntax error: unexpected "x"'):
        answer(query, GRAPH)


def test_the_command_the_api_and_parameters(tmp_path):
    (file := tmp_path / "graph.ttl").write_text(TURTLE)
    done = run("query", f"SELECT ?p ?y {{ {YEAR} }}", file, "--param", "y=2020", "--format", "tsv")
    assert done.stdout.splitlines()[1:] == [f'<urn:2020>\t"2020"^^<{PREDECLARED["xsd"]}gYear>']
    query = f"# ?since: year\nSELECT ?p {{ VALUES ?since {{ UNDEF }} {YEAR} FILTER (?y > ?since) }}"
    assert flat(biblift.query(query, file, parameters={"since": 2020})) == "urn:2021"


def test_at_a_remote_oxigraph():
    with oxigraph_server(None) as url:
        headers = {"content-type": "text/turtle"}
        httpx.put(f"{url}/store?default", content=TURTLE, headers=headers, trust_env=False)
        for pattern, found in PATTERNS[::3]:
            assert flat(biblift.query(titles(pattern), endpoint=f"{url}/query")) == found


@needs_virtuoso
def test_at_a_remote_virtuoso(tmp_path):
    with virtuoso_server(tmp_path) as url:
        httpx.put(
            f"{url}/sparql-graph-crud-auth?graph=urn:g",
            content=TURTLE,
            headers={"content-type": "text/turtle"},
            auth=httpx.DigestAuth("dba", "dba"),
            trust_env=False,
        ).raise_for_status()
        asked = {"endpoint": f"{url}/sparql", "graph": "urn:g"}
        found = [(each, flat(biblift.query(titles(each), **asked))) for each, _ in PATTERNS]
    assert found == PATTERNS
