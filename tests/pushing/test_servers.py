"""Other servers' URLs, limits and failures, played by a proxy in front of Oxigraph."""

from dataclasses import replace

import pytest

from biblift import ServiceError, UsageError, push
from tests.pushing.targets import changes_data, content, triples_in
from tests.servers import Answer, free_port, needs_virtuoso

LAYOUTS = {
    "Fuseki": {"/ds/update": "/update", "/ds/sparql": "/query", "/ds/data": "/store"},
    "no Graph Store": {"/db/update": "/update", "/db/query": "/query"},
}


def lay_out(target, paths):
    def route(request, forward):
        if request.path not in paths:
            return Answer(404, b"nothing here")
        query = request.target.partition("?")[2]
        return forward(replace(request, target=f"{paths[request.path]}?{query}"))

    target.meddle = route
    target.to = target.proxy + next(iter(paths))


@pytest.mark.parametrize("server", LAYOUTS)
def test_services_are_found_by_convention(oxigraph, graph_file, server):
    lay_out(oxigraph, LAYOUTS[server])
    oxigraph.push(graph_file(range(50)))
    assert oxigraph.updates[-1].body.startswith(b"INSERT") == (server == "no Graph Store")
    oxigraph.push(path := graph_file(range(10, 60)))
    assert oxigraph.held() == content(path)


def lay_out_as_rdf4j(target):
    """Its default graph is all graphs, to a query and to DELETE DATA, unless the URL says not."""
    services = {"/statements": "/update", "": "/query", "/rdf-graphs/service": "/store"}
    lay_out(target, {f"/repositories/r{path}": service for path, service in services.items()})
    route = target.meddle

    def rdf4j(request, forward):
        fields, body = request.parameters, request.body
        if request.path == "/repositories/r":
            if "default-graph-uri" not in fields:
                request = replace(request, target=f"{request.target}&union-default-graph")
            elif fields["default-graph-uri"].endswith("sesame#nil"):
                # Any dataset hides the named graphs.
                hidden = body.replace(b"GRAPH+", b"FILTER(false)GRAPH+")
                request = replace(request, target=request.path, body=hidden)
        elif fields.get("remove-graph-uri") == "null":
            request = replace(request, target=request.path)
        elif body.startswith(b"DELETE DATA { \n"):
            everywhere = (f"DELETE WHERE {{ GRAPH ?g {{ {t} }} }};" for t in triples_in(request))
            request = replace(request, body="".join(everywhere).encode() + body)
        return route(request, forward)

    target.meddle = rdf4j


@pytest.mark.parametrize("graph", ["urn:ours", None])
def test_rdf4j_is_told_which_graph_is_meant(oxigraph, graph_file, graph):
    first = graph_file(range(50))
    oxigraph.update(f"INSERT DATA {{ GRAPH <urn:theirs> {{ {first.read_text()} }} }}")
    oxigraph.graph = graph
    lay_out_as_rdf4j(oxigraph)
    assert not oxigraph.push(first).messages
    assert oxigraph.updates[-1].path.endswith("/rdf-graphs/service")
    for lines, swap in [(range(10, 60), False), (range(30, 70), True)]:
        oxigraph.push(path := graph_file(lines), replace=swap)
        assert oxigraph.held() == content(path)
    oxigraph.graph = "urn:theirs"
    assert oxigraph.held() == content(first)


def to_its_service(request):
    service = "/update" if changes_data(request) else "/query"
    return replace(request, target=f"{service}?{request.target.partition('?')[2]}")


def test_qlever_gets_its_token_and_no_form(oxigraph, graph_file, tmp_path):
    def qlever(request, forward):
        if request.body.startswith((b"query=", b"update=")):
            return Answer(400, b"a form must have no parameters in the URL")
        if request.target != "/?access-token=s3cret":
            return Answer(403, f"{request.target} is not allowed".encode())
        return forward(to_its_service(request))

    oxigraph.meddle, oxigraph.to = qlever, f"{oxigraph.proxy}/?access-token=s3cret"
    oxigraph.push(path := graph_file(range(50)))
    assert oxigraph.held() == content(path)
    (state,) = tmp_path.rglob("*.sqlite")
    assert b"s3cret" not in state.read_bytes()
    oxigraph.to = f"{oxigraph.proxy}/?access-token=wr0ng"
    with pytest.raises(ServiceError, match=r"token=\*\*\* is not allowed") as failure:
        oxigraph.push(path)
    assert "wr0ng" not in str(failure.value)


@pytest.mark.parametrize("there", [0, 20])
@pytest.mark.parametrize("graph", ["urn:ours", None])
@pytest.mark.parametrize("leads_to", ["?default", "?graph=urn:another-dataset"])
def test_no_triple_goes_to_a_guessed_store_that_misses_the_graph(
    oxigraph, graph_file, there, graph, leads_to
):
    """Blazegraph takes RDF at any path, and puts it into its default graph."""
    oxigraph.graph = graph
    oxigraph.insert(*content(graph_file(range(there))))

    def elsewhere(request, forward):
        is_store = request.path in ("/store", "/data")
        return forward(replace(request, target=f"/store{leads_to}") if is_store else request)

    oxigraph.meddle = elsewhere
    oxigraph.push(path := graph_file(range(50)))
    assert oxigraph.held() == content(path)
    assert len(oxigraph.select("SELECT * { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }")) == 50


def test_a_first_push_goes_through_the_graph_store(target, graph_file):
    target.push(graph_file(range(50)))
    assert target.updates[-1].path in ("/store", "/sparql-graph-crud-auth")


def test_a_graph_is_read_in_the_pages_that_the_server_allows(oxigraph, graph_file):
    oxigraph.push(graph_file(range(100)))
    oxigraph.meddle = lambda request, forward: forward(
        replace(request, body=request.body.replace(b"LIMIT+100000", b"LIMIT+7"))
    )
    pushed = oxigraph.push(path := graph_file(range(10, 105)))
    assert (pushed.added, pushed.deleted, oxigraph.held()) == (5, 10, content(path))

    oxigraph.meddle = lambda request, forward: forward(
        replace(request, body=request.body.replace(b"LIMIT+100000+OFFSET+", b"LIMIT+7+OFFSET+1"))
    )
    with pytest.raises(ServiceError, match="changed while it was read"):
        oxigraph.push(graph_file(range(20, 105)))
    assert not oxigraph.updates


def test_one_url_for_queries_and_updates(oxigraph, graph_file):
    oxigraph.to = f"{oxigraph.proxy}/endpoint"
    oxigraph.meddle = lambda request, forward: forward(to_its_service(request))
    oxigraph.push(path := graph_file(range(50)))
    assert oxigraph.held() == content(path)


def test_flags_name_the_services(oxigraph, graph_file):
    lay_out(oxigraph, {"/u": "/update", "/q": "/query", "/g": "/store"})
    with pytest.raises(ServiceError, match=r"no SPARQL query service.*--query-url"):
        oxigraph.push(path := graph_file(range(50)))
    urls = ["--query-url", f"{oxigraph.proxy}/q", "--store-url", f"{oxigraph.proxy}/g"]
    with pytest.raises(ServiceError, match="404 Not Found: nothing here; check --store-url"):
        oxigraph.push(path, query_url=urls[1], store_url=f"{oxigraph.proxy}/wrong")
    assert oxigraph.command(path, *urls).returncode == 0
    assert {each.path for each in oxigraph.updates} == {"/g"}
    assert oxigraph.held() == content(path)


def test_a_server_that_takes_updates_only_as_forms(oxigraph, graph_file):
    oxigraph.meddle = lambda request, forward: (
        forward(request) if "form" in request.headers.get("content-type", "form") else Answer(415)
    )
    oxigraph.push(graph_file(range(50)))
    oxigraph.push(path := graph_file(range(10, 60)))
    assert oxigraph.held() == content(path)


@pytest.mark.parametrize("store_url", [None, "none"])
@pytest.mark.parametrize(
    ("limit", "refusal"),
    [
        (3_000, Answer(413)),
        (20_000, Answer(400, b"SP030: SPARQL compiler, line 4992: memory exhausted")),
        (20_000, Answer(500, b"Form too large")),
        (70_000, Answer(504)),
        (70_000, None),
    ],
)
def test_a_batch_that_is_too_large_shrinks(oxigraph, graph_file, limit, refusal, store_url):
    oxigraph.meddle = lambda request, forward: (
        refusal if len(request.body) > limit else forward(request)
    )
    oxigraph.push(graph_file(range(4000)), store_url=store_url)
    assert 0 < sum(len(each.body) > limit for each in oxigraph.requests) < 12
    oxigraph.push(path := graph_file(range(1900, 4000)))
    assert oxigraph.held() == content(path)


def test_a_single_triple_that_is_too_large_fails(oxigraph, graph_file):
    oxigraph.meddle = lambda request, forward: (
        Answer(413) if len(request.body) > 900 else forward(request)
    )
    with pytest.raises(ServiceError, match="413"):
        oxigraph.push(graph_file([f'<urn:s> <urn:p> "{"x" * 1000}"']))


@pytest.mark.parametrize(
    ("target", "fault"),
    [
        *(("oxigraph", fault) for fault in (Answer(429), Answer(500), Answer(503), None)),
        pytest.param("virtuoso", None, marks=needs_virtuoso),
    ],
    indirect=["target"],
)
@pytest.mark.parametrize("replace", [False, True])
def test_passing_faults_are_retried(target, graph_file, fault, replace):
    target.push(graph_file(range(300)))

    def every_third(request, forward):
        answer = forward(request)
        return answer if len(target.requests) % 3 else fault

    target.meddle = every_third
    target.push(path := graph_file(range(100, 600)), replace=replace)
    assert target.held() == content(path)


def test_a_lasting_refusal_shows_the_servers_words(oxigraph, graph_file):
    page = b"<html><head><title>x</title></head><h1>The store is \x1b[31mread&#45;only</h1></html>"
    oxigraph.meddle = lambda request, forward: (
        Answer(400, page, {"content-type": "text/html"})
        if changes_data(request)
        else forward(request)
    )
    done = oxigraph.command(graph_file(range(5)), "--store-url", "none")
    assert done.returncode == 3
    assert done.stderr == f"{oxigraph.to}: 400 Bad Request: The store is \ufffd[31mread-only\n"
    assert len(oxigraph.updates) == 1


@pytest.mark.parametrize("verb", ["INSERT", "DELETE"])
def test_an_update_that_is_acknowledged_but_not_made_fails(oxigraph, graph_file, verb):
    oxigraph.push(graph_file(range(400)))
    victim = (
        '<urn:s:100> <urn:p:3> "välue 403"' if verb == "INSERT" else '<urn:s:1> <urn:p:3> "välue 7"'
    )

    def lose_one(request, forward):
        if changes_data(request) and victim in triples_in(request):
            request = replace(request, body=request.body.replace(f"{victim} .".encode(), b""))
        return forward(request)

    oxigraph.meddle = lose_one
    with pytest.raises(ServiceError, match=f"(lacks|still has) 1 of the triples.*{victim}"):
        oxigraph.push(path := graph_file(range(100, 500)))
    oxigraph.meddle = lambda request, forward: forward(request)
    oxigraph.push(path)
    assert oxigraph.held() == content(path)


def test_no_server_is_a_failure_of_the_server(graph_file, tmp_path):
    to = f"http://127.0.0.1:{free_port()}/update"
    with pytest.raises(ServiceError, match=f"{to[:-6]}query: no answer"):
        push(graph_file(range(5)), to, state=tmp_path / "state")


@pytest.mark.parametrize("graph", ["papers", "", "urn:a> { ?s ?p ?o } } ; DROP ALL #"])
def test_the_graph_must_be_an_iri(oxigraph, graph_file, graph):
    oxigraph.graph = graph
    with pytest.raises(UsageError, match="--graph"):
        oxigraph.push(graph_file(range(5)))
    assert not oxigraph.requests


@pytest.mark.parametrize("to", ["", "127.0.0.1/update", "file:///update", "http://me:s3cret@:x/"])
def test_the_endpoint_must_be_an_http_url(graph_file, tmp_path, to):
    with pytest.raises(UsageError, match=r"^--to: is not a URL") as refusal:
        push(graph_file(range(5)), to, state=tmp_path / "state")
    assert "s3cret" not in str(refusal.value)
