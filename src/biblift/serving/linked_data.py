"""The document at a thing's address: its statements as RDF, or its page."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from pyoxigraph import BlankNode, NamedNode, Quad, serialize

from biblift.errors import UsageError
from biblift.querying.formats import GRAPH_FORMATS
from biblift.rdf.terms import PREFIXES
from biblift.serving.addresses import iris_at, root_of
from biblift.serving.negotiation import MEDIA_TYPES, choose
from biblift.serving.pages.resources import resource_page
from biblift.serving.replies import Bounded, NotFoundError, Reply, redirect
from biblift.serving.things import Thing, named
from biblift.serving.visit import Visit
from biblift.store.snapshot import Snapshot

_PARTS = {named(key) for key in ("dblp:hasSignature", "datacite:hasIdentifier")}
_FIRST_FRAGMENTS = ("#doi", "#a1", "#e1")


def at_path(visit: Visit, snapshot: Snapshot) -> Reply:
    """The thing whose IRI has the request's path."""
    if visit.path == root_of(snapshot.base):
        return redirect(f"{visit.path}/")
    return _document(iris_at(visit.path, snapshot.base, visit.root), visit, snapshot)


def describe(visit: Visit, snapshot: Snapshot) -> Reply:
    """The thing that the field `iri` names, wherever that IRI lies."""
    try:
        iri = NamedNode(visit.field("iri") or "")
    except ValueError:
        raise UsageError("describe?iri= takes an absolute IRI") from None
    return _document([iri], visit, snapshot)


def _document(iris: Iterable[NamedNode], visit: Visit, snapshot: Snapshot) -> Reply:
    thing = next(filter(None, (_known(Thing(snapshot.graph, iri)) for iri in iris)), None)
    if thing is None:
        raise NotFoundError("the graph has nothing at this address")
    format = choose((*GRAPH_FORMATS, "html"), visit.accept, visit.field("format"))
    if format == "html":
        return resource_page(thing, visit, snapshot)
    out = Bounded(visit.limits.max_result)
    serialize(_description(thing), out, GRAPH_FORMATS[format], prefixes=PREFIXES)
    return Reply(out.getvalue(), MEDIA_TYPES[format][0])


def _known(thing: Thing) -> Thing | None:
    if thing.has() or thing.is_mentioned():
        return thing
    # A publication that took dblp's IRI has left its parts at its old address.
    for fragment in _FIRST_FRAGMENTS:
        with suppress(ValueError):
            for quad in thing.other(NamedNode(thing.iri + fragment)).mentions():
                if quad.predicate in _PARTS and isinstance(quad.subject, NamedNode):
                    return thing.other(quad.subject)
    return None


def _description(thing: Thing) -> Iterator[Quad]:
    """Its statements and those of its parts; and for a creator or a bare name, what leads on."""
    waiting, seen = [thing], {thing.node}
    for each in waiting:
        for quad in each.statements():
            yield quad
            part = quad.object
            if isinstance(part, NamedNode | BlankNode) and part not in seen:
                is_fragment = part.value.startswith(f"{thing.iri}#")
                if is_fragment or isinstance(part, BlankNode) or quad.predicate in _PARTS:
                    seen.add(part)
                    waiting.append(thing.other(part))
    if not thing.has():
        yield from thing.mentions()
    else:
        yield from thing.mentions("dblp:authoredBy")
        yield from thing.mentions("dblp:editedBy")
