import io
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
import rdflib
import SPARQLWrapper
from rdflib.plugins.stores.sparqlstore import SPARQLStore

from biblift.store.snapshot import Snapshot
from tests.servers import Answer, scripted_server
from tests.serving.running import serving
from tests.store.library import ADA, BASE, NOTES

NAME = 'SELECT ?name { ?p dblp:creatorName ?name FILTER STRENDS(?name, "Prøve") }'
GRAPH = f"CONSTRUCT WHERE {{ <{ADA}> rdfs:label ?label }}"
LABEL = (rdflib.URIRef(ADA), rdflib.RDFS.label, rdflib.Literal("Ada Example"))
SD = rdflib.Namespace("http://www.w3.org/ns/sparql-service-description#")


@pytest.mark.parametrize(
    ("method", "body"), [("GET", "urlencoded"), ("POST", "urlencoded"), ("POST", "postdirectly")]
)
def test_sparqlwrapper(server, method, body):
    client = SPARQLWrapper.SPARQLWrapper(f"{server.url}/sparql")
    client.setMethod(method)
    client.setRequestMethod(body)

    def ask(query, format):
        client.setQuery(query)
        client.setReturnFormat(format)
        return client.queryAndConvert()

    assert ask(NAME, "json")["results"]["bindings"][0]["name"]["value"] == "Łukasz Prøve"
    assert ask(NAME, "xml").getElementsByTagName("literal")[0].firstChild.data == "Łukasz Prøve"
    assert ask(NAME, "csv").decode() == "name\r\nŁukasz Prøve\r\n"
    assert ask("ASK { ?p a dblp:Book }", "json")["boolean"] is False
    assert b'"Ada Example"' in ask(GRAPH, "turtle")
    with pytest.warns(DeprecationWarning, match="ConjunctiveGraph"):
        assert set(ask(GRAPH, "xml")) == {LABEL}


@pytest.mark.parametrize("method", ["GET", "POST", "POST_FORM"])
def test_rdflib_sparqlstore(server, method):
    store = SPARQLStore(f"{server.url}/sparql", method=method, context_aware=False)
    graph = rdflib.Graph(store)
    authored = rdflib.URIRef("https://dblp.org/rdf/schema#authoredBy")
    assert len(set(graph.subjects(authored, rdflib.URIRef(ADA)))) == NOTES + 3
    assert LABEL in graph
    assert [str(row.name) for row in graph.query(NAME)] == ["Łukasz Prøve"]
    assert set(graph.query(GRAPH)) == {LABEL}


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
@pytest.mark.parametrize(
    "flags",
    [
        ["-G", "--data-urlencode", f"query={NAME}"],
        ["--data-urlencode", f"query={NAME}"],
        ["-H", "Content-Type: application/sparql-query; charset=UTF-8", "--data-binary", NAME],
    ],
)
def test_curl(server, flags):
    command = ["curl", "-sf", "--noproxy", "*", "-H", "Accept: text/tab-separated-values", *flags]
    answer = subprocess.check_output([*command, f"{server.url}/sparql"])
    assert answer.decode() == '?name\n"Łukasz Prøve"\n'


@pytest.mark.parametrize(
    ("query", "accept", "media_type", "parser"),
    [
        (NAME, "*/*", "application/sparql-results+json", "json"),
        (NAME, "application/json", "application/sparql-results+json", "json"),
        (NAME, "text/csv;q=0.5, application/xml", "application/sparql-results+xml", "xml"),
        (NAME, "text/*, text/csv;q=0", "text/tab-separated-values", "tsv"),
        (GRAPH, "", "text/turtle", "turtle"),
        (GRAPH, "application/n-triples", "application/n-triples", "nt"),
        (GRAPH, "application/ld+json", "application/ld+json", "json-ld"),
        (f"DESCRIBE <{ADA}>", "application/rdf+xml", "application/rdf+xml", "xml"),
    ],
)
def test_the_format_follows_accept(server, query, accept, media_type, parser):
    reply = server.client.get("/sparql", params={"query": query}, headers={"accept": accept})
    assert reply.headers["content-type"].partition(";")[0] == media_type
    if query == NAME:
        (row,) = rdflib.query.Result.parse(io.BytesIO(reply.content), format=parser)
        assert str(row.name) == "Łukasz Prøve"
    else:
        assert LABEL in rdflib.Graph().parse(data=reply.content, format=parser)


@pytest.mark.parametrize(
    ("fields", "found"),
    [
        ({"default-graph-uri": ""}, True),
        ({"default-graph-uri": ["urn:a", "urn:b"]}, False),
        ({"named-graph-uri": "urn:a"}, False),
    ],
)
def test_dataset_parameters(server, fields, found):
    reply = server.client.get("/sparql", params={"query": "ASK { ?s ?p ?o }", **fields})
    assert reply.json()["boolean"] is found


def typed(media_type, content):
    return {"content": content, "headers": {"content-type": media_type}}


@pytest.mark.parametrize(
    ("request_", "status", "message"),
    [
        ({"data": {"query": "ASK {\n?s }"}}, 400, "query:2:4: syntax error"),
        ({"data": {"query": ["ASK {}", "ASK {}"]}}, 400, "exactly one query"),
        ({"data": {"other": "ASK {}"}}, 400, "exactly one query"),
        ({"data": {"query": "ASK {}", "default-graph-uri": "a b"}}, 400, "absolute IRI"),
        (typed("application/sparql-query", b"ASK {} #\xff"), 400, "not UTF-8"),
        (typed("application/x-www-form-urlencoded", b"query=%FF"), 400, "must be UTF-8"),
        ({"data": {"query": "ASK {}", "format": "cvs"}}, 400, "format=cvs is unknown"),
        ({"data": {"update": "CLEAR ALL"}}, 403, "read-only"),
        ({"data": {"query": "CLEAR ALL"}}, 403, "only queries"),
        (typed("application/sparql-update", "CLEAR ALL"), 403, "read-only"),
        ({"data": {"query": "ASK {}"}, "headers": {"accept": "image/png"}}, 406, "text/csv"),
        ({"data": {"query": "ASK {}" + " " * 2**20}}, 413, "at most 1 MiB"),
        (typed("text/plain", "ASK {}"), 415, "application/sparql-query"),
        ({"data": {"query": "ASK " + "{" * 10**5 + "}" * 10**5}}, 507, "nested too deeply"),
    ],
)
def test_a_wrong_request_gets_its_status_and_cause(server, request_, status, message):
    reply = server.client.post("/sparql", **request_)
    assert reply.status_code == status
    assert message in reply.text
    assert server.ask("ASK { ?s ?p ?o }").text == "true"


def test_years_compare_with_numbers_at_the_endpoint_and_on_the_query_page(server):
    query = "SELECT ?t { ?p dblp:title ?t ; dblp:yearOfPublication ?y FILTER (?y > 2022) }"
    assert server.ask(query).text == "t\r\nSeeds in the Open.\r\n"
    for format in ("html", "csv"):
        page = server.client.get("/query", params={"query": query, "format": format})
        assert "Seeds in the Open." in page.text


def test_service_needs_the_flag(server, library):
    requests = []
    rows = Answer(200, b'?x\n"remote"\n', {"content-type": "text/tab-separated-values"})
    with scripted_server(lambda request: requests.append(request) or rows) as peer:
        query = f"SELECT ?x {{ SERVICE <{peer}/> {{ ?s ?p ?x }} }}"
        assert server.ask(query).status_code == 403
        assert server.client.get("/query", params={"query": query}).status_code == 403
        assert not requests
        with serving("--store", library, "--allow-service") as allowing:
            assert allowing.ask(query).text == "x\r\nremote\r\n"


def test_the_descriptions_lead_to_the_endpoint_and_the_whole_graph(server, library):
    stored = Snapshot(library).graph
    service = rdflib.Graph().parse(data=server.client.get("/sparql").text)
    assert str(next(service.objects(None, SD.endpoint))) == f"{server.url}/sparql"
    formats = {str(each) for each in service.objects(None, SD.resultFormat)}
    assert len(formats) == 8
    assert all(each.startswith("http://www.w3.org/ns/formats/") for each in formats)
    void, dataset = rdflib.Graph().parse(f"{server.url}/.well-known/void"), rdflib.URIRef(BASE)
    assert void.value(dataset, rdflib.VOID.triples).value == len(stored)
    turtle = server.client.get(str(void.value(dataset, rdflib.VOID.dataDump))).text
    expected = rdflib.Graph().parse(data="".join(f"{quad} .\n" for quad in stored), format="nt")
    assert set(rdflib.Graph().parse(data=turtle)) == set(expected)
    assert server.client.head("/graph.ttl").headers["content-type"].startswith("text/turtle")


@pytest.mark.parametrize("path", ["/", "/void", "/browse", "/graph.ttl", ADA.removeprefix(BASE)])
def test_an_unknown_format_is_refused_everywhere(server, path):
    assert server.client.get(path, params={"format": "pdf"}).status_code == 400


def test_a_format_may_be_named_by_its_media_type(server):
    reply = server.client.get("/sparql", params={"query": NAME, "format": "text/csv"})
    assert reply.text == "name\r\nŁukasz Prøve\r\n"


def test_xml_is_well_formed_or_refused(curated):
    def ask(query, format):
        return curated.client.get("/sparql", params={"query": query, "format": format})

    pattern = "WHERE { ?s <urn:example:text> ?text }"
    for query, format in ((f"SELECT ?text {pattern}", "xml"), (f"CONSTRUCT {pattern}", "rdfxml")):
        assert "bell\ufffd\r" in ElementTree.XML(ask(query, format).content).itertext()
    assert ask("DESCRIBE <urn:example:odd>", "rdfxml").status_code == 406
