"""The query operation of the SPARQL 1.1 Protocol."""

from pyoxigraph import QueryBoolean, QuerySolutions

from biblift.errors import UsageError
from biblift.querying.formats import GRAPH_FORMATS, ROW_FORMATS, write_answer
from biblift.querying.local import Query, evaluated
from biblift.querying.tokens import RefusedError
from biblift.serving.negotiation import MEDIA_TYPES, choose
from biblift.serving.replies import Bounded, Reply
from biblift.serving.visit import Visit
from biblift.store.snapshot import Snapshot

_FOR_ROWS = tuple(ROW_FORMATS)
_FOR_GRAPHS = (*GRAPH_FORMATS, "csv", "tsv")
_EXTENSIONS = {"turtle": "ttl", "ntriples": "nt", "rdfxml": "rdf"}


def answer(visit: Visit, snapshot: Snapshot) -> Reply:
    """The whole answer to the request's query."""
    texts = visit.values("query")
    if visit.values("update"):
        raise RefusedError("this endpoint is read-only")
    if len(texts) != 1:
        raise UsageError(f"a request needs exactly one query, and this has {len(texts)}")
    query = Query(
        texts[0],
        allow_service=visit.limits.allow_service,
        default_graphs=[iri for iri in visit.values("default-graph-uri") if iri],
        named_graphs=[iri for iri in visit.values("named-graph-uri") if iri],
    )
    out = Bounded(visit.limits.max_result)
    with evaluated(snapshot.graph, snapshot.base, query) as result:
        offered = _FOR_ROWS if isinstance(result, QuerySolutions | QueryBoolean) else _FOR_GRAPHS
        format = choose(offered, visit.accept, visit.field("format"))
        write_answer(result, format, out)
    headers = {}
    if visit.field("download") is not None:
        name = f"answer.{_EXTENSIONS.get(format, format)}"
        headers["Content-Disposition"] = f'attachment; filename="{name}"'
    return Reply(out.getvalue(), MEDIA_TYPES[format][0], headers=headers)
