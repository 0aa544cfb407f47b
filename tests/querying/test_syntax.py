import json

import pytest

from biblift.errors import ServiceError, UsageError
from biblift.querying.tokens import RefusedError
from tests.querying.answers import answer
from tests.servers import Answer, scripted_server


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("SELCT * { ?s ?p ?o }", 'query:1:1: syntax error: unexpected "SELCT"'),
        ('SELECT * {\n ?s ?p "é€" .\n ?a ?b ?c ?d }', 'query:3:11: syntax error: unexpected "?d"'),
        ("ASK { ?s dbpl:title ?o }", 'query:1:10: unknown prefix "dbpl:"; did you mean "dblp"?'),
        ('ASK { ?s ?p "open }', "query:1:13: syntax error: this string is not closed"),
        ("ASK { ?s ?p ?o\n", "query:1:15: syntax error: the query ends too early"),
        ("ASK { FILTER(LENGTH(?x) > 1) }", 'query:1:14: syntax error: unexpected "LENGTH"'),
        ("SELECT ?s (COUNT(*) AS ?n) { ?s ?p ?o }", "neither in GROUP BY"),
        ('ASK { ?service ?p "service" ?o }', 'query:1:29: syntax error: unexpected "?o"'),
        ("ASK { SELECT ?s { ?s ?p ?o } GROUP BY ?p ORDER BY ?s }", "neither in GROUP BY"),
        ("SELECT * { ?s ?p ?o } GROUP BY ?s", "SELECT * cannot go with GROUP BY"),
        ("SELECT (1 AS ?s) { ?s ?p ?o }", "?s already has a value"),
        ("SELECT (?o + COUNT(?s) AS ?n) { ?s ?p ?o }", "neither in GROUP BY"),
        ("SELECT ?s (COUNT(*) AS ?n) { ?s ?p ?o } GROUP BY", "ends too early"),
        ("", "the query is empty"),
    ],
)
def test_a_syntax_error_shows_its_place(query, message):
    with pytest.raises(UsageError) as raised:
        answer(query)
    assert message in str(raised.value)


def test_a_long_line_is_shown_around_the_place():
    with pytest.raises(UsageError) as raised:
        answer("ASK { " + "?s ?p ?o . " * 50 + "oops }")
    _, line, mark = str(raised.value).splitlines()
    assert line[mark.index("^") :] == "oops }"
    assert len(line) < 110


def test_a_query_may_redeclare_a_usual_prefix():
    assert answer("PREFIX dblp: <urn:x:> SELECT (dblp:a AS ?a) {}") == [("urn:x:a",)]


@pytest.fixture(scope="module")
def peer():
    """An endpoint of the test's own, and the requests that reached it."""
    requests = []
    row = {"x": {"type": "literal", "value": "remote"}}
    body = json.dumps({"head": {"vars": ["x"]}, "results": {"bindings": [row]}}).encode()

    def reply(request):
        requests.append(request)
        return Answer(200, body, {"content-type": "application/sparql-results+json"})

    with scripted_server(reply) as url:
        yield url, requests


@pytest.mark.parametrize(
    "query",
    [
        "SELECT ?x { SERVICE <URL/> { ?s ?p ?x } }",
        "SELECT ?x { sErViCeSILENT<URL/>{?s ?p ?x} }",
        "PREFIX p: <URL/> SELECT ?x {SERVICEp:s{?s ?p ?x}}",
        "PREFIX p: <URL/> PREFIX SERVIQEp: <urn:a> SELECT ?x {SERVICEp:s{?s ?p ?x}}",
        "SELECT ?x { # '''\n SERVICE#\n<URL/> { ?s ?p ?x } } # '''",
        "SELECT ?x { FILTER EXISTS { SERVICE <URL/> { ?s ?p ?x } } }",
    ],
)
def test_service_is_refused_unless_allowed(peer, query):
    url, requests = peer
    requests.clear()
    with pytest.raises(RefusedError, match="--allow-service"):
        answer(query.replace("URL", url))
    assert not requests
    assert len(answer(query.replace("URL", url), allow_service=True)) == 1
    assert requests


def test_an_escaped_keyword_is_no_keyword(peer):
    url, requests = peer
    requests.clear()
    with pytest.raises(UsageError):
        answer(rf"ASK {{ S\u0045RVICE <{url}/> {{ ?s ?p ?o }} }}")
    assert not requests


def test_the_word_service_is_not_refused():
    query = """PREFIX service: <urn:service:> # SERVICE
        SELECT ?service ?Service ?serviqe {
            VALUES (?service ?Service ?serviqe) { ("SERVICE <urn:a> {}" service:SERVICE 1) } }"""
    assert answer(query) == [("SERVICE <urn:a> {}", "urn:service:SERVICE", "1")]


def test_a_failure_is_blamed_on_the_query_only_if_it_is_at_fault():
    for query in ("ASK { FILTER(<urn:f>(1)) }", "SELECT * { SERVICE SILENT ?x {} SERVICE ?y {} }"):
        with pytest.raises(UsageError):
            answer(query, allow_service=True)
    requests = []
    page = Answer(200, b"<p>Welcome", {"content-type": "text/html"})
    with scripted_server(lambda r: requests.append(r) or page) as url, pytest.raises(ServiceError):
        answer(f"ASK {{ SERVICE <{url}/> {{ ?s ?p ?o }} }}", allow_service=True)
    assert len(requests) == 1
