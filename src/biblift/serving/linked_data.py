"""The document at a resource's address: its statements as RDF, or its page."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

from pyoxigraph import BlankNode, NamedNode, Quad, serialize

from biblift.errors import UsageError
from biblift.querying.formats import GRAPH_FORMATS
from biblift.rdf.nodes import named
from biblift.rdf.terms import PREFIXES
from biblift.serving.dataset import safe_for_xml
from biblift.serving.graph import DBLP, Resource, iris_at, local_address, root_of, with_fields
from biblift.serving.messages import Bounded, NotFoundError, Reply, Request, redirect
from biblift.serving.negotiation import EXTENSIONS, MEDIA_TYPES, choose
from biblift.serving.pages.filters import works_of
from biblift.serving.pages.recent import feed_of, wants_feed
from biblift.serving.pages.rendering import Links
from biblift.serving.pages.resources import resource_page
from biblift.store.snapshot import Snapshot
from biblift.writing.bibliography import FORMATS

PAPERS_IN_RDF = 1000

_LISTS = ("created", "stream", "contents", "affiliated", "funded")
_PARTS = {named(key) for key in ("dblp:hasSignature", "datacite:hasIdentifier", "dblp:hasLocation")}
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
    resource = next(filter(None, (_known(Resource(snapshot, iri)) for iri in iris)), None)
    if resource is None:
        raise NotFoundError("the graph has nothing at this address")
    if resource.iri.startswith((snapshot.base, DBLP)) and (successor := resource.successor):
        address = local_address(successor.iri, snapshot.base, request.root)
        fields = [field for field in request.fields if field[0] != "iri"]
        return redirect(with_fields(address, fields), 301)
    if wants_feed(request):
        return feed_of(resource, request)
    format = choose((*GRAPH_FORMATS, "html", *FORMATS), request.accept, request.field("format"))
    if format in GRAPH_FORMATS:
        return _rdf(resource, format, request)
    if format != "html":
        request = request._replace(fields=[("format", format), *request.fields])
    return resource_page(resource, request)


def _rdf(resource: Resource, format: str, request: Request) -> Reply:
    """Its description, and those of its papers. A long list of them goes on in further parts."""
    name = next(filter(resource.count, _LISTS), _LISTS[0])
    papers = works_of(resource, name, request, "part", PAPERS_IN_RDF)
    works = [each for work in papers.items for each in (work, *work.referrers("dct:isVersionOf"))]
    quads = dict.fromkeys(chain(_description(resource), *map(_description, works)))
    if papers.number == 1 and not papers.filter.words:
        keys = ("dblp:authoredBy", "dblp:editedBy") if resource.has() else (None,)
        quads |= dict.fromkeys(chain(*map(resource.mentions, keys)))
    links = Links(request, resource.snapshot)
    headers = links.saved(papers, resource.name, EXTENSIONS[format], "inline")
    if papers.number < papers.last:
        query = links.here(part=papers.number + 1)
        with suppress(ValueError):  # The address may be no IRI.
            following = NamedNode(f"{request.origin}{request.path}{query}")
            quads[Quad(resource.node, named("rdfs:seeAlso"), following)] = None
    out = Bounded(request.limits.max_result)
    serialize(quads, out, GRAPH_FORMATS[format], prefixes=PREFIXES)
    return Reply(safe_for_xml(out.getvalue(), format), MEDIA_TYPES[format][0], headers=headers)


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
    """Its statements, and those of its parts."""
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
