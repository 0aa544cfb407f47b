import gzip
import os
import socket
import threading
from contextlib import contextmanager
from urllib.parse import parse_qs, unquote_plus

import httpx
import pytest

import biblift
from tests.servers import (
    Answer,
    needs_virtuoso,
    oxigraph_server,
    scripted_server,
    virtuoso_server,
)
from tests.store.library import records
from tests.support import run, write_lines

ROWS = "SELECT * { ?s ?p ?o }"
GRAPH = "CONSTRUCT WHERE { ?s ?p ?o }"
JSON = {"content-type": "application/sparql-results+json"}
XML = {"content-type": "application/sparql-results+xml"}
TURTLE = {"content-type": "text/turtle"}
NO_ROWS = b'{"head": {"vars": ["s"]}, "results": {"bindings": []}}'
OPEN_XML = (
    b'<sparql xmlns="http://www.w3.org/2005/sparql-results#">'
    b'<head><variable name="s"/></head><results><result></result>'
)
TRIPLE = b"<urn:s> <urn:p> <urn:o> .\n"


def test_oxigraph_answers_as_the_files_do(tmp_path):
    works = write_lines(tmp_path / "works.jsonl", records()[:4])
    with oxigraph_server(None) as url:
        turtle = run("export", works).stdout.encode()
        httpx.put(f"{url}/store?default", content=turtle, headers=TURTLE, trust_env=False)
        endpoint = f"{url}/query"
        query = ("query", "papers-of", "--param", "person=Łukasz Prøve")
        assert run(*query, "--endpoint", endpoint).stdout == run(*query, works).stdout
        assert "知识图谱" in run(*query, "--endpoint", endpoint).stdout
        long = f"ASK {{ ?p a dblp:Article }} # {'a load of text ' * 500}"
        assert biblift.query(long, endpoint=endpoint).askAnswer is True
        assert set(biblift.query(GRAPH, endpoint=endpoint)) == set(biblift.query(GRAPH, works))
        network = run("query", "coauthor-network", "--param=most_authors=2", "--endpoint", endpoint)
        assert "left out 1 publication with more than 2 authors" in network.stderr
        wrong = run("query", "SELECT ?s { ?s }", "--endpoint", endpoint)
    assert wrong.returncode == 2
    assert "400 Bad Request: error at 1:" in wrong.stderr


@needs_virtuoso
def test_virtuoso_answers_and_its_cut_is_noticed(tmp_path):
    many = "{ VALUES ?a { NUMBERS } VALUES ?b { NUMBERS } }"
    many = many.replace("NUMBERS", " ".join(f"<urn:{n}>" for n in range(101)))
    pairs = f"CONSTRUCT {{ ?a <urn:p> ?b }} WHERE {many}"
    with virtuoso_server(tmp_path) as url:
        endpoint = f"{url}/sparql"
        assert len(biblift.query(f"SELECT * {many} LIMIT 9999", endpoint=endpoint)) == 9999
        assert biblift.query("ASK { ?s ?p ?o }", endpoint=endpoint).askAnswer is True
        assert biblift.query("ASK { ?s a dblp:Book }", endpoint=endpoint).askAnswer is False
        assert len(biblift.query(f"{GRAPH} LIMIT 1", endpoint=endpoint)) == 1
        assert len(biblift.query(f"{pairs} LIMIT 10000", endpoint=endpoint)) == 10000
        for query in (f"SELECT * {many}", pairs):
            done = run("query", query, "--endpoint", endpoint)
            assert (done.returncode, done.stdout) == (3, "")
            assert "limit of 10000 rows" in done.stderr


@pytest.mark.parametrize(
    ("query", "reply", "message"),
    [
        (ROWS, Answer(200, NO_ROWS[:-3], JSON), "cut short"),
        (ROWS, Answer(200, OPEN_XML, XML), "cut short"),
        (ROWS, Answer(200, NO_ROWS, JSON | {"X-SQL-State": "S1TAT"}), "ran out of time"),
        (
            GRAPH,
            Answer(200, TRIPLE * 2, TURTLE, hang_up_after=len(TRIPLE)),
            "without sending complete",
        ),
        (GRAPH, Answer(200, TRIPLE + b"Error: out of memory", TURTLE), "cut short"),
        (ROWS, Answer(200, b"<p>Welcome", {"content-type": "text/html"}), "a web page"),
        (ROWS, Answer(200, b'["error"]', JSON), "another shape"),
        (ROWS, Answer(500, "Speicher überfüllt".encode()), "500 .*: Speicher überfüllt"),
        (
            ROWS,
            Answer(504, b"<h1>Too late</h1>", {"content-type": "text/html"}),
            "504 .*: Too late",
        ),
    ],
)
def test_a_bad_answer_never_looks_complete(query, reply, message):
    with (
        scripted_server(lambda _: reply) as url,
        pytest.raises(biblift.ServiceError, match=message),
    ):
        biblift.query(query, endpoint=url)


@contextmanager
def unframed_server(replies):
    """A server that ends each answer only by hanging up."""

    def serve():
        for media_type, body in replies:
            connection, _ = listener.accept()
            with connection:
                received = b""
                while not received.endswith(b"%7D"):  # The brace that ends the query.
                    received += connection.recv(65536)
                connection.sendall(
                    b"HTTP/1.0 200 OK\r\nContent-Type: %b\r\n\r\n%b" % (media_type, body)
                )

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"


def test_turtle_without_a_known_end_is_asked_for_again_as_xml():
    turtle = (b"text/turtle", TRIPLE)
    xml = b"""<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
        <rdf:Bag rdf:about="urn:s" rdf:value="o"/></rdf:RDF>"""
    with unframed_server([turtle, (b"application/rdf+xml", xml)]) as url:
        assert len(biblift.query(GRAPH, endpoint=url)) == 2
    with unframed_server([turtle] * 2) as url, pytest.raises(biblift.ServiceError, match="it ends"):
        biblift.query(GRAPH, endpoint=url)


def test_the_address_keeps_its_fields_and_an_update_is_never_sent():
    requests = []
    with scripted_server(lambda r: requests.append(r) or Answer(200, NO_ROWS, JSON)) as url:
        biblift.query("SELECT ?s { ?s a dblp:Book }", endpoint=f"{url}/q?database=g")
        with pytest.raises(biblift.UsageError, match="only queries"):
            biblift.query("DELETE WHERE { ?s ?p ?o }", endpoint=url)
    (request,) = requests
    assert request.parameters == {"database": "g"}
    assert unquote_plus(request.body.decode()).startswith("query=PREFIX dblp: <https://dblp.org/")


@pytest.mark.parametrize("login", ["", "me:secret@"])
def test_a_graph_is_named_in_the_form_since_qlever_refuses_it_in_the_address(login):
    requests = []
    with scripted_server(lambda r: requests.append(r) or Answer(200, NO_ROWS, JSON)) as url:
        biblift.query(ROWS, endpoint=url.replace("//", f"//{login}") + "/q", graph="urn:g#a&b")
        biblift.query(ROWS, endpoint=f"{url}/?access-token=x", graph="urn:g")
    form, direct = requests
    assert form.target == "/q"
    assert parse_qs(form.body.decode()) == {"query": [ROWS], "default-graph-uri": ["urn:g#a&b"]}
    assert direct.parameters == {"access-token": "x", "default-graph-uri": "urn:g"}


@pytest.fixture
def without_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


def test_sparqlwrapper_keeps_the_query_across_a_redirect_and_gzip_is_unpacked(without_proxy):
    requests = []

    def reply(request):
        requests.append(request)
        if request.path == "/old":
            return Answer(302, headers={"location": "/new"})
        return Answer(200, gzip.compress(NO_ROWS), JSON | {"content-encoding": "gzip"})

    # SPARQLWrapper alone would take this for the update ADD.
    query = "PREFIX a: <urn:a> SELECT ?s { ?s a: <urn:b> ; a:address 'ü' }"
    with scripted_server(reply) as url:
        assert len(biblift.query(query, endpoint=f"{url}/old")) == 0
    sent = [(each.path, unquote_plus(each.body.decode())) for each in requests]
    assert sent == [("/old", f"query={query}"), ("/new", f"query={query}")]
    assert requests[0].headers["connection"] == "close"  # As urllib says, and httpx does not.


@pytest.mark.parametrize("login", ["", "me:secret@"])
def test_a_query_is_not_redirected_to_another_server(login, without_proxy):
    strays = []
    with (
        scripted_server(strays.append) as other,
        scripted_server(lambda _: Answer(302, headers={"location": other})) as url,
        pytest.raises(biblift.ServiceError, match="redirects to"),
    ):
        biblift.query(ROWS, endpoint=url.replace("//", f"//{login}"))
    assert not strays


def test_a_query_goes_through_the_users_proxy(without_proxy, monkeypatch):
    requests = []
    with (
        scripted_server(lambda _: Answer(500)) as url,
        scripted_server(lambda r: requests.append(r) or Answer(200, NO_ROWS, JSON)) as proxy,
    ):
        monkeypatch.setenv("ALL_PROXY", proxy)
        biblift.query(ROWS, endpoint=f"{url}/q")
    assert [each.target for each in requests] == [f"{url}/q"]


def test_a_silent_endpoint_meets_the_timeout():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(biblift.ServiceError, match=r"stopped after 0\.5 s"):
            biblift.query(ROWS, endpoint=url, timeout=0.5)


def test_a_login_in_the_address_is_used_and_never_shown():
    def reply(request):
        welcome = request.headers.get("authorization") == "Basic bWU6c2VjcmV0"
        return Answer(200, NO_ROWS, JSON) if welcome else Answer(401)

    with scripted_server(reply) as url:
        assert len(biblift.query(ROWS, endpoint=url.replace("//", "//me:secret@"))) == 0
        with pytest.raises(biblift.ServiceError, match="401") as raised:
            biblift.query(ROWS, endpoint=url.replace("//", "//you:secret@"))
    assert "secret" not in str(raised.value)


def test_an_endpoint_that_is_down():
    with socket.socket() as closed:  # Bound, so that no other test takes the port.
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(biblift.ServiceError, match="no answer"):
            biblift.query(ROWS, endpoint=f"http://127.0.0.1:{closed.getsockname()[1]}")
