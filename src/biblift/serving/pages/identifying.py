"""What a pasted text names: an identifier, an IRI in full or as a page shows it, or an address."""

from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import parse_qsl, urlsplit

from pyoxigraph import Literal, NamedNode, Quad

from biblift.querying.preparing import KINDS
from biblift.rdf.nodes import named
from biblift.serving.graph import Resource, iris_at, root_of
from biblift.serving.messages import Request
from biblift.serving.pages.cards import card
from biblift.store.snapshot import Snapshot

_IDENTIFIERS = {"work": "dblp:doi", "person": "dblp:orcid", "venue": "dblp:issn"}


def identified(text: str, request: Request, snapshot: Snapshot) -> Iterator[Resource]:
    """The likeliest first."""
    yield from _with_identifier(text, snapshot)
    yield from addressed(text, request, snapshot)


def addressed(text: str, request: Request, snapshot: Snapshot) -> Iterator[Resource]:
    """The resources that have a page, by a ROR id, an IRI or that page's address."""
    return _with_iri(text, snapshot, urlsplit(request.origin).netloc)


def one_of_ours(name: str, snapshot: Snapshot) -> Resource | None:
    """What an entry of the setting `ours` names, if that has publications."""
    found = (*_with_identifier(name, snapshot), *_with_iri(name, snapshot))
    return next((each for each in found if each.count(card(each).works)), None)


def _with_identifier(text: str, snapshot: Snapshot) -> Iterator[Resource]:
    if any(map(str.isdigit, text)):
        for kind, key in _IDENTIFIERS.items():
            if isinstance(term := KINDS[kind].read(text), NamedNode):
                yield from Resource(snapshot, term).referrers(key)
        yield from _with_arxiv_id(text, snapshot)


def _with_iri(text: str, snapshot: Snapshot, host: str = "") -> Iterator[Resource]:
    for iri in _iris(text, host, snapshot.base):
        resource = Resource(snapshot, iri)
        if resource.has() or resource.is_mentioned("dblp:listedOnTocPage"):
            yield resource
        elif resource.successor:
            yield resource.successor


def _with_arxiv_id(text: str, snapshot: Snapshot) -> Iterator[Resource]:
    """A published paper has its preprint's id, but not that one's DOI."""
    from biblift.mapping.functions.identifiers import arxiv

    graph = snapshot.graph
    has_scheme, scheme = named("datacite:usesIdentifierScheme"), named("datacite:arxiv")
    if found := arxiv(text):
        for quad in graph.quads_for_pattern(None, named("litre:hasLiteralValue"), Literal(found)):
            identifier = quad.subject
            if isinstance(identifier, NamedNode) and Quad(identifier, has_scheme, scheme) in graph:
                yield from Resource(snapshot, identifier).referrers("datacite:hasIdentifier")


def _iris(text: str, host: str, base: str) -> Iterator[NamedNode]:
    if isinstance(term := KINDS["organisation"].read(text), NamedNode):
        yield term
    text = text.removeprefix("<").removesuffix(">")
    if "/" not in text:
        return
    with suppress(ValueError):
        yield NamedNode(base + text)
    with suppress(ValueError):
        # A browser's address bar hides the scheme.
        address = urlsplit(f"//{text}" if text.startswith(f"{host}/") else text)
        if address.netloc in (host, "") and address.path.startswith("/"):
            yield from iris_at(address.path, base, root_of(base))
            yield NamedNode(dict(parse_qsl(address.query)).get("iri", ""))
