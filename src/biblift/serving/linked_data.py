"""The document at a resource's address: its statements as RDF, or its page."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from pyoxigraph import BlankNode, NamedNode, Quad, serialize

from biblift.errors import UsageError
from biblift.querying.formats import GRAPH_FORMATS
from biblift.rdf.terms import PREFIXES
from biblift.serving.graph import Resource, iris_at, named, root_of
from biblift.serving.messages import Bounded, NotFoundError, Reply, Request, redirect
from biblift.serving.negotiation import MEDIA_TYPES, choose
from biblift.serving.pages.resources import resource_page
from biblift.store.snapshot import Snapshot

_PARTS = {named(key) for key in ("dblp:hasSignature", "datacite:hasIdentifier")}
_FIRST_FRAGMENTS = ("#doi", "#a1", "#e1")


def at_path(request: Request, snapshot: Snapshot) -> Reply:
    """The resource whose IRI has the request's path."""
    if request.path == root_of(snapshot.base):
        return redirect(f"{request.path}/")
    return _document(iris_at(request.path, snapshot.base, request.root), request, snapshot)


def describe(request: Request, snapshot: Snapshot) -> Reply:
    """The resource that the field `iri` names, wherever that IRI lies."""
    try:
        iri = NamedNode(request.field("iri") or "")
    except ValueError:
        raise UsageError("describe?iri= takes an absolute IRI") from None
    return _document([iri], request, snapshot)


def _document(iris: Iterable[NamedNode], request: Request, snapshot: Snapshot) -> Reply:
    resource = next(filter(None, (_known(Resource(snapshot.graph, iri)) for iri in iris)), None)
    if resource is None:
        raise NotFoundError("the graph has nothing at this address")
    format = choose((*GRAPH_FORMATS, "html"), request.accept, request.field("format"))
    if format == "html":
        return resource_page(resource, request, snapshot)
    out = Bounded(request.limits.max_result)
    serialize(_description(resource), out, GRAPH_FORMATS[format], prefixes=PREFIXES)
    return Reply(out.getvalue(), MEDIA_TYPES[format][0])


def _known(resource: Resource) -> Resource | None:
    if resource.has() or resource.is_mentioned():
        return resource
    # A publication that took dblp's IRI has left its parts at its old address.
    for fragment in _FIRST_FRAGMENTS:
        with suppress(ValueError):
            for quad in resource.other(NamedNode(resource.iri + fragment)).mentions():
                if quad.predicate in _PARTS and isinstance(quad.subject, NamedNode):
                    return resource.other(quad.subject)
    return None


def _description(resource: Resource) -> Iterator[Quad]:
    """Its statements and those of its parts; and for a creator or a bare name, what leads on."""
    waiting, seen = [resource], {resource.node}
    for each in waiting:
        for quad in each.statements():
            yield quad
            part = quad.object
            if isinstance(part, NamedNode | BlankNode) and part not in seen:
                is_fragment = part.value.startswith(f"{resource.iri}#")
                if is_fragment or isinstance(part, BlankNode) or quad.predicate in _PARTS:
                    seen.add(part)
                    waiting.append(resource.other(part))
    if not resource.has():
        yield from resource.mentions()
    else:
        yield from resource.mentions("dblp:authoredBy")
        yield from resource.mentions("dblp:editedBy")
