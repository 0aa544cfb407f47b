"""Every command, flag, bundled query and route of the release is still there."""

import json
import re

import pytest
import rdflib

from tests.compatibility.files import GRAPH, MADE, RECORDS, STORE_BASE, STORES, unpacked
from tests.serving.running import BROWSER, serving
from tests.support import run

FLAGS = json.loads((MADE / "flags.json").read_text())
"""Command -> flag -> its choices; ["VALUE"] if it takes any value, and [] if it takes none."""
TITLE = "Ferns of Zürich"
FERN = "/rec/doi/10.5555/fern"


@pytest.mark.parametrize("command", FLAGS)
def test_a_command_takes_its_flags(command):
    """All flags are parsed before --help is obeyed, and none is acted on."""
    flags = FLAGS[command]
    given = [f"{flag}={values[0]}" if values else flag for flag, values in flags.items()]
    done = run(command, "-h", *given)
    assert done.returncode == 0, done.stderr
    choices = {value for values in flags.values() for value in values} - {"VALUE"}
    assert choices <= set(re.findall(r"\w+", done.stdout))


def test_help_does_not_hide_an_unknown_flag():
    assert run("export", "-h", "--no-such-flag").returncode == 2


def test_the_version_is_shown():
    assert re.fullmatch(r"biblift \d\S+\n", run("--version").stdout)


def test_the_bundled_queries_keep_their_names_and_parameters():
    def parameters(listing):
        entries = re.split(r"\n(?=\S)", listing)
        return {entry.split()[0]: set(re.findall(r"\[?--param \w+", entry)) for entry in entries}

    now = parameters(run("query", "--list").stdout)
    for name, released in parameters((MADE / "queries.txt").read_text()).items():
        assert released <= now[name]
        assert all(added.startswith("[") for added in now[name] - released), "must be optional"


def test_validate_push_and_map_need_no_new_flag(oxigraph, tmp_path):
    """The other commands run in the tests of the stored files."""
    verdict = json.loads(run("validate", MADE / "store.ttl", "--format", "json").stdout)
    assert verdict.items() >= {"version": 1, "passed": True, "conforms": False}.items()
    assert verdict.keys() >= {"findings", "checked", "violations", "warnings", "failure", "notes"}

    flags = ["--to", f"{oxigraph}/update", "--graph", GRAPH, "--state", tmp_path, "--dry-run"]
    assert re.search(rf'^\+ .* "{TITLE}\."', run("push", RECORDS, *flags).stdout, re.MULTILINE)

    (tmp_path / "a.json").write_text('{"name": "Ada"}')
    (tmp_path / "a.yml").write_text(
        "mappings: {a: {sources: [[a.json~jsonpath, $]], s: 'urn:a', po: [['urn:b', $(name)]]}}"
    )
    mapped = run("map", "a.yml", "--format", "ntriples", cwd=tmp_path)
    assert mapped.stdout == '<urn:a> <urn:b> "Ada" .\n', mapped.stderr


@pytest.fixture(scope="module", params=STORES)
def client(request, tmp_path_factory):
    """Of a server on the release's store, whose search index and counts the pages need."""
    store = unpacked(request.param, tmp_path_factory.mktemp("served"))
    with serving("--store", store, "--workers", 1) as server:
        yield server.client


@pytest.mark.parametrize("root", ["", "/graph"])
@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("/", "2020"),
        ("/search?q=zurich", TITLE),
        ("/search?q=zuerich", TITLE),
        ("/search?q=10.5555/fern", TITLE),
        ("/browse?year=2020", TITLE),
        ("/browse?type=dblp:Inproceedings", "Paper moss"),
        ("/browse?year=2019-2020&type=dblp:Inproceedings", "Paper moss"),
        ("/query", "papers-of"),
        (FERN, TITLE),
        ("/pid/orcid/0000-0002-1825-0097", TITLE),
        ("/streams/journals/1234-5679", "Journal of Ferns"),
        ("/db/conf/2020/gathering-on-mosses", "Paper moss"),
        ("/org/example-university", "Example University"),
        ("/describe?iri=https://ror.org/04ers2y35", "Example University"),
    ],
)
def test_a_page_answers(client, root, path, text):
    page = client.get(root + path, headers=BROWSER, follow_redirects=True).raise_for_status()
    assert page.headers["content-type"].startswith("text/html")
    assert text in page.text


@pytest.mark.parametrize(
    ("path", "syntax", "term"),
    [
        ("/sparql", "turtle", "http://www.w3.org/ns/sparql-service-description#Service"),
        ("/void", "turtle", "http://rdfs.org/ns/void#Dataset"),
        ("/.well-known/void", "turtle", "http://rdfs.org/ns/void#Dataset"),
        ("/graph.ttl", "turtle", f"{STORE_BASE}rec/openalex/W2"),
        (FERN, "turtle", f"{TITLE}."),
        (f"{FERN}?format=turtle", "turtle", f"{TITLE}."),
        (f"{FERN}?format=ntriples", "nt", f"{TITLE}."),
        (f"{FERN}?format=jsonld", "json-ld", f"{TITLE}."),
        (f"{FERN}?format=rdfxml", "xml", f"{TITLE}."),
    ],
)
def test_rdf_is_served(client, path, syntax, term):
    graph = rdflib.Graph().parse(data=client.get(path).raise_for_status().text, format=syntax)
    assert term in map(str, graph.all_nodes())


@pytest.mark.parametrize(
    ("name", "media_type"),
    [
        ("json", "application/sparql-results+json"),
        ("xml", "application/sparql-results+xml"),
        ("csv", "text/csv"),
        ("tsv", "text/tab-separated-values"),
    ],
)
def test_the_endpoint_answers(client, name, media_type):
    query, accept = "SELECT ?title { ?work dblp:title ?title }", {"accept": media_type}
    direct = accept | {"content-type": "application/sparql-query"}
    for answer in (
        client.get("/sparql", params={"query": query, "format": name}),
        client.post("/sparql", data={"query": query}, headers=accept),
        client.post("/sparql", content=query, headers=direct),
    ):
        assert answer.raise_for_status().headers["content-type"].startswith(media_type)
        assert "Paper moss." in answer.text


def test_the_query_page_takes_a_form(client):
    query = "SELECT ?title { ?work dblp:title ?title }"
    assert TITLE in client.post("/query", data={"query": query}, headers=BROWSER).text
