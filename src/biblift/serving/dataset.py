"""The graph as a whole: queries over it, its service description and VoID, and its download."""

import io
import re
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING
from xml.parsers import expat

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
from biblift.querying.formats import GRAPH_FORMATS, ROW_FORMATS, Answer, write_answer
from biblift.querying.local import Query, evaluated
from biblift.querying.tokens import RefusedError
from biblift.rdf.terms import PREFIXES
from biblift.serving.graph import DEFAULT_TITLE, dataset_of
from biblift.serving.messages import Bounded, NotAcceptableError, Reply, Request, saved_as
from biblift.serving.negotiation import EXTENSIONS, MEDIA_TYPES, choose
from biblift.store.snapshot import Snapshot

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_FOR_ROWS = tuple(ROW_FORMATS)
_FOR_GRAPHS = (*GRAPH_FORMATS, "csv", "tsv")
# SPARQLWrapper and its like send these whatever the query's form, beside a fitting Accept header.
_CLIENTS_NAMES = {*_FOR_ROWS, *_FOR_GRAPHS, "json-ld", "n3", "rdf", "rdf+xml"}.union(
    *(MEDIA_TYPES[name] for name in (*_FOR_ROWS, *_FOR_GRAPHS))
)
_W3C_FORMATS = (
    *(f"SPARQL_Results_{name}" for name in ("JSON", "XML", "CSV", "TSV")),
    *("Turtle", "N-Triples", "JSON-LD", "RDF_XML"),
)
_NOT_IN_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]")

_PREFIXES = {
    **PREFIXES,
    "formats": "http://www.w3.org/ns/formats/",
    "sd": "http://www.w3.org/ns/sparql-service-description#",
    "void": "http://rdfs.org/ns/void#",
}
_ENTITIES = [PREFIXES["dblp"] + name for name in ("Publication", "Creator", "Stream")]
_ABOUT = ("dct:title", "dct:description", "dct:publisher", "dct:license")
_DOWNLOAD_BLOCK = 2**18


def answer(request: Request, snapshot: Snapshot) -> Reply:
    """The whole answer to the request's query."""
    texts = request.values("query")
    if request.values("update"):
        raise RefusedError("this endpoint is read-only")
    if len(texts) != 1:
        raise UsageError(f"a request needs exactly one query, and this has {len(texts)}")
    with answered(texts[0], request, snapshot) as result:
        format, body = document(result, request)
    is_download = request.field("download") is not None
    headers = saved_as("answer", EXTENSIONS[format]) if is_download else None
    return Reply(body, MEDIA_TYPES[format][0], headers=headers)


def answered(text: str, request: Request, snapshot: Snapshot) -> AbstractContextManager[Answer]:
    """The lazy answer to a visitor's query."""
    query = Query(
        text,
        allow_service=request.limits.allow_service,
        flags=False,
        default_graphs=[iri for iri in request.values("default-graph-uri") if iri],
        named_graphs=[iri for iri in request.values("named-graph-uri") if iri],
    )
    return evaluated(snapshot.graph, snapshot.base, query)


def document(result: Answer, request: Request) -> tuple[str, bytes]:
    """The format that suits the request, and the answer in it."""
    offered = _FOR_ROWS if isinstance(result, QuerySolutions | QueryBoolean) else _FOR_GRAPHS
    asked = request.field("format")
    if asked in _CLIENTS_NAMES and asked not in offered:
        asked = next((name for name in offered if asked == MEDIA_TYPES[name][0]), None)
    format = choose(offered, request.accept, asked)
    out = Bounded(request.limits.max_result)
    write_answer(result, format, out)
    return format, safe_for_xml(out.getvalue(), format)


def safe_for_xml(body: bytes, format: str) -> bytes:
    """XML cannot hold most control characters, even escaped; U+FFFD takes their place."""
    if format not in ("xml", "rdfxml"):
        return body
    body = _NOT_IN_XML.sub("\ufffd".encode(), body).replace(b"\r", b"&#13;")
    if format == "rdfxml":
        try:
            expat.ParserCreate(namespace_separator=" ").Parse(body, True)
        except expat.ExpatError:
            raise NotAcceptableError(
                "RDF/XML has no way to write one of these properties; ask for Turtle"
            ) from None
    return body


def service_description(request: Request, snapshot: Snapshot) -> Reply:
    """What the endpoint supports."""
    formats = ", ".join(f"formats:{name}" for name in _W3C_FORMATS)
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
    dataset = dataset_of(snapshot)
    stated = [quad for key in _ABOUT for quad in dataset.statements(key)]
    publishers = [q for each in dataset.objects("dct:publisher") for q in each.statements()]
    turtle = f"""
        {"".join(f"{quad} ." for quad in publishers)}
        {NamedNode(snapshot.base)} a void:Dataset ;
            {f"owl:sameAs {dataset.node} ;" if dataset.has() else ""}
            {"".join(f"{quad.predicate} {quad.object} ;" for quad in stated)}
            {"" if dataset.has("dct:title") else f"dct:title {Literal(DEFAULT_TITLE)} ;"}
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
    return Reply(safe_for_xml(body or b"", format), MEDIA_TYPES[format][0])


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
