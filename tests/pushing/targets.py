"""A graph on a real server, as a test sees it: directly, and through a proxy that can misbehave."""

import re
from collections import defaultdict
from contextlib import contextmanager
from urllib.parse import parse_qsl
from uuid import uuid4

import httpx
import pyoxigraph as ox

import biblift
from tests.servers import VIRTUOSO_LOGIN, Answer, scripted_server
from tests.support import run

_STAGING = re.compile(r"staging(?::|%3A)([0-9a-f-]{36})")
_PAGE = 10_000
_OWN_HEADERS = ("host", "connection", "content-length", "transfer-encoding", "accept-encoding")


def triples(text):
    return {str(quad.triple) for quad in ox.parse(text, ox.RdfFormat.N_TRIPLES)}


def exported(*inputs):
    done = run("export", *inputs, "--format", "ntriples", "--jobs", "1")
    assert done.returncode == 0, done.stderr
    return triples(done.stdout)


def graph_of(inputs, folder, **options):
    """What `export` writes."""
    path = folder / "expected.nt"
    path.unlink(missing_ok=True)
    biblift.export(inputs, path, options=biblift.Options(**options))
    return content(path)


def with_held_back(export, before, works):
    """The export, and as they were `before`, these works and what they need that it lacks."""
    described, old = {triple.split()[0] for triple in export}, defaultdict(set)
    for triple in before:
        old[triple.split()[0]].add(triple)
    graph, waiting = set(export), list(works)
    while waiting:
        if (term := waiting.pop()) not in described:
            described.add(term)
            graph |= old[term]
            waiting += [each.split()[2] for each in old[term] if "/cites> " not in each]
    return graph


def changes_data(request):
    if request.method == "GET" or request.headers.get("content-type") == "application/sparql-query":
        return False
    return not request.body.startswith(b"query=")


def triples_in(request):
    """The triples that an update or upload carries."""
    text = request.body.decode()
    text = dict(parse_qsl(text))["update"] if text.startswith("update=") else text
    return triples("\n".join(re.findall(r"^<.*", text, re.MULTILINE)))


class Target:
    """`meddle(request, forward)` stands between push and the server, and gives the answer."""

    def __init__(self, server, software, folder):
        self.server = server
        self.is_virtuoso = software == "virtuoso"
        self.graph = f"urn:test:{uuid4()}"
        self.state = folder / "state"
        self.requests = []
        self._staging = set()
        self.meddle = lambda request, forward: forward(request)
        self._paths = ("/sparql-auth",) * 2 if self.is_virtuoso else ("/query", "/update")

    @contextmanager
    def proxied(self):
        with (
            httpx.Client(base_url=self.server, timeout=300, verify=False) as self._client,
            scripted_server(self._answer) as self.proxy,
        ):
            self.to = self.proxy + self._paths[1]
            yield self

    @property
    def flags(self):
        graph = ["--graph", self.graph] if self.graph else []
        return ["--to", self.to, *graph, "--state", str(self.state), "--jobs", "1"]

    @property
    def updates(self):
        return list(filter(changes_data, self.requests))

    def push(self, inputs, **arguments):
        self.requests.clear()
        return biblift.push(inputs, self.to, graph=self.graph, state=self.state, **arguments)

    def command(self, *arguments, **keywords):
        self.requests.clear()
        return run("push", *arguments, *self.flags, **keywords)

    def within(self, pattern):
        return f"GRAPH <{self.graph}> {{ {pattern} }}" if self.graph else pattern

    def update(self, text):
        self._ask(self._paths[1], {"update": text})

    def insert(self, *triples):
        self.update(f"INSERT DATA {{ {self.within(' . '.join(triples))} }}")

    def select(self, query):
        return self._ask(self._paths[0], {"query": query}).json()["results"]["bindings"]

    def held(self):
        """Every triple in the graph, read without any of the code under test."""
        where = f"WHERE {{ {self.within('?s ?p ?o')} }}"
        if not self.is_virtuoso:
            form = {"query": f"CONSTRUCT {{ ?s ?p ?o }} {where}"}
            return triples(self._ask(self._paths[0], form, "application/n-triples").content)
        query = f"SELECT ?s ?p ?o {where}"
        rows = []
        while page := self.select(f"{query} LIMIT {_PAGE} OFFSET {len(rows)}"):
            rows += page
        found = {" ".join(str(_term(row[name])) for name in "spo") for row in rows}
        assert len(found) == len(rows)
        return found

    def staging_graphs(self):
        """Those that a push has used and that still hold something."""
        query = "SELECT ?s {{ GRAPH <urn:biblift:staging:{}> {{ ?s ?p ?o }} }} LIMIT 1"
        return [name for name in self._staging if self.select(query.format(name))]

    def _ask(self, path, form, media_type="application/sparql-results+json"):
        login = httpx.DigestAuth(*VIRTUOSO_LOGIN) if self.is_virtuoso else None
        accept = {"accept": media_type}
        return self._client.post(path, data=form, headers=accept, auth=login).raise_for_status()

    def _answer(self, request):
        self.requests.append(request)
        self._staging.update(_STAGING.findall(f"{request.target} {request.body[:200]}"))
        return self.meddle(request, self._forward)

    def _forward(self, request):
        headers = {key: text for key, text in request.headers.items() if key not in _OWN_HEADERS}
        # Virtuoso keeps a thread for each idle connection, and has few.
        headers["connection"] = "close"
        answer = self._client.request(
            request.method, request.target, content=request.body, headers=headers
        )
        kept = {key: text for key, text in answer.headers.items() if key not in _OWN_HEADERS}
        kept.pop("content-encoding", None)
        return Answer(answer.status_code, answer.content, kept)


def _term(value):
    if value["type"] == "uri":
        return ox.NamedNode(value["value"])
    datatype = ox.NamedNode(value["datatype"]) if "datatype" in value else None
    return ox.Literal(value["value"], datatype=datatype, language=value.get("xml:lang"))


def content(path):
    return triples(path.read_bytes())
