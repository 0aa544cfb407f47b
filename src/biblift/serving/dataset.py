"""The graph as a whole: queries over it, its service description and VoID, and its download."""

import io
from typing import TYPE_CHECKING

from pyoxigraph import (
    DefaultGraph,
    Literal,
    NamedNode,
    QueryBoolean,
    QuerySolutions,
    RdfFormat,
    parse,
    serialize,
)

from biblift import workers
from biblift.errors import UsageError
from biblift.querying.formats import GRAPH_FORMATS, ROW_FORMATS, write_answer
from biblift.querying.local import Query, evaluated
from biblift.querying.tokens import RefusedError
from biblift.rdf.terms import PREFIXES
from biblift.serving.messages import Bounded, Reply, Request
from biblift.serving.negotiation import MEDIA_TYPES, choose
from biblift.store.snapshot import Snapshot

_FOR_ROWS = tuple(ROW_FORMATS)
_FOR_GRAPHS = (*GRAPH_FORMATS, "csv", "tsv")
_EXTENSIONS = {"turtle": "ttl", "ntriples": "nt", "rdfxml": "rdf"}

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_PREFIXES = {
    **PREFIXES,
    "formats": "http://www.w3.org/ns/formats/",
    "sd": "http://www.w3.org/ns/sparql-service-description#",
    "void": "http://rdfs.org/ns/void#",
}
_ENTITIES = [PREFIXES["dblp"] + name for name in ("Publication", "Creator", "Stream")]
_DOWNLOAD_BLOCK = 2**18


def answer(request: Request, snapshot: Snapshot) -> Reply:
    """The whole answer to the request's query."""
    texts = request.values("query")
    if request.values("update"):
        raise RefusedError("this endpoint is read-only")
    if len(texts) != 1:
        raise UsageError(f"a request needs exactly one query, and this has {len(texts)}")
    query = Query(
        texts[0],
        allow_service=request.limits.allow_service,
        default_graphs=[iri for iri in request.values("default-graph-uri") if iri],
        named_graphs=[iri for iri in request.values("named-graph-uri") if iri],
    )
    out = Bounded(request.limits.max_result)
    with evaluated(snapshot.graph, snapshot.base, query) as result:
        offered = _FOR_ROWS if isinstance(result, QuerySolutions | QueryBoolean) else _FOR_GRAPHS
        format = choose(offered, request.accept, request.field("format"))
        write_answer(result, format, out)
    headers = {}
    if request.field("download") is not None:
        name = f"answer.{_EXTENSIONS.get(format, format)}"
        headers["Content-Disposition"] = f'attachment; filename="{name}"'
    return Reply(out.getvalue(), MEDIA_TYPES[format][0], headers=headers)


def service_description(request: Request, snapshot: Snapshot) -> Reply:
    """What the endpoint supports."""
    formats = ", ".join(f"<{each.iri}>" for each in (ROW_FORMATS | GRAPH_FORMATS).values())
    federation = "sd:feature sd:BasicFederatedQuery ;" if request.limits.allow_service else ""
    turtle = f"""
        <sparql#service> a sd:Service ;
            sd:endpoint <sparql> ;
            sd:supportedLanguage sd:SPARQL11Query ;
            sd:resultFormat {formats} ;
            {federation}
            sd:defaultDataset <sparql#dataset> .
        <sparql#dataset> a sd:Dataset ; sd:defaultGraph {NamedNode(snapshot.base)} .
        {NamedNode(snapshot.base)} a sd:Graph ; void:triples {snapshot.summary.triples} .
    """
    return _reply(turtle, request)


def void(request: Request, snapshot: Snapshot) -> Reply:
    """What the graph holds, and how to get it."""
    summary = snapshot.summary
    partitions = "".join(
        f"void:classPartition [ void:class {NamedNode(iri)} ; void:entities {count} ] ;"
        for iri, count in summary.classes.items()
    )
    turtle = f"""
        {NamedNode(snapshot.base)} a void:Dataset ;
            dct:title "A bibliography in the dblp schema" ;
            dct:modified "{summary.loaded}"^^xsd:dateTime ;
            void:sparqlEndpoint <sparql> ;
            void:dataDump <graph.ttl> ;
            void:feature formats:Turtle ;
            void:uriSpace {Literal(snapshot.base)} ;
            void:vocabulary dblp: ;
            void:triples {summary.triples} ;
            void:entities {sum(summary.classes.get(iri, 0) for iri in _ENTITIES)} ;
            {partitions}
            void:classes {len(summary.classes)} .
    """
    return _reply(turtle, request)


def _reply(turtle: str, request: Request) -> Reply:
    format = choose(tuple(GRAPH_FORMATS), request.accept, request.field("format"))
    prologue = "".join(f"PREFIX {name}: <{iri}> " for name, iri in _PREFIXES.items())
    try:
        triples = parse(
            prologue + turtle, RdfFormat.TURTLE, base_iri=f"{request.origin}{request.root}/"
        )
    except ValueError:
        raise UsageError("the Host header does not name a host") from None
    body = serialize(triples, format=GRAPH_FORMATS[format], prefixes=_PREFIXES)
    return Reply(body or b"", MEDIA_TYPES[format][0])


class _StepWriter(io.RawIOBase):
    def writable(self) -> bool:
        return True

    def write(self, data: "ReadableBuffer", /) -> int:
        workers.report_step(block := bytes(data))
        return len(block)


def download(_request: Request, snapshot: Snapshot) -> Reply:
    """Send the graph as Turtle, in steps. The reply itself only says that there are no more."""
    with io.BufferedWriter(_StepWriter(), _DOWNLOAD_BLOCK) as out:
        snapshot.graph.dump(out, RdfFormat.TURTLE, from_graph=DefaultGraph(), prefixes=PREFIXES)
    return Reply(b"")
