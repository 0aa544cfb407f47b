"""The graph as a whole: its service description, its VoID description and its download."""

import io
from typing import TYPE_CHECKING

from pyoxigraph import DefaultGraph, Literal, NamedNode, RdfFormat, parse, serialize

from biblift import workers
from biblift.errors import UsageError
from biblift.querying.formats import GRAPH_FORMATS, ROW_FORMATS
from biblift.rdf.terms import PREFIXES
from biblift.serving.negotiation import MEDIA_TYPES, choose
from biblift.serving.replies import Reply
from biblift.serving.visit import Visit
from biblift.store.snapshot import Snapshot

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


def service_description(visit: Visit, snapshot: Snapshot) -> Reply:
    """What the endpoint supports."""
    formats = ", ".join(f"<{each.iri}>" for each in (ROW_FORMATS | GRAPH_FORMATS).values())
    federation = "sd:feature sd:BasicFederatedQuery ;" if visit.limits.allow_service else ""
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
    return _reply(turtle, visit)


def void(visit: Visit, snapshot: Snapshot) -> Reply:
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
    return _reply(turtle, visit)


def _reply(turtle: str, visit: Visit) -> Reply:
    format = choose(tuple(GRAPH_FORMATS), visit.accept, visit.field("format"))
    prologue = "".join(f"PREFIX {name}: <{iri}> " for name, iri in _PREFIXES.items())
    try:
        triples = parse(
            prologue + turtle, RdfFormat.TURTLE, base_iri=f"{visit.origin}{visit.root}/"
        )
    except ValueError:
        raise UsageError("the Host header does not name a host") from None
    body = serialize(triples, format=GRAPH_FORMATS[format], prefixes=_PREFIXES)
    return Reply(body or b"", MEDIA_TYPES[format][0])


class _Steps(io.RawIOBase):
    def writable(self) -> bool:
        return True

    def write(self, data: "ReadableBuffer", /) -> int:
        workers.report_step(block := bytes(data))
        return len(block)


def download(_visit: Visit, snapshot: Snapshot) -> Reply:
    """Send the graph as Turtle, in steps. The reply itself only says that there are no more."""
    with io.BufferedWriter(_Steps(), _DOWNLOAD_BLOCK) as out:
        snapshot.graph.dump(out, RdfFormat.TURTLE, from_graph=DefaultGraph(), prefixes=PREFIXES)
    return Reply(b"")
