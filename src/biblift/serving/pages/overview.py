"""The pages that lead into the graph: home, search, and the lists by class and year."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from urllib.parse import parse_qsl, urlsplit

from pyoxigraph import NamedNode

from biblift.querying.preparing import KINDS as PARAMETER_KINDS
from biblift.serving.graph import Resource, iris_at, local_address, named, root_of
from biblift.serving.messages import NotFoundError, Reply, Request, redirect
from biblift.serving.pages import metadata
from biblift.serving.pages.lists import paged, year_chart
from biblift.serving.pages.publications import KINDS, number_order
from biblift.serving.pages.rendering import Context, Links, graph_page
from biblift.store.catalogue import Rows
from biblift.store.search import MOST_HITS
from biblift.store.snapshot import Snapshot

_KINDS = {
    "dblp:Creator": "people",
    "dblp:Stream": "venues",
    "dblp:Institution": "institutions",
    "schema:Organization": "organisations",
    "schema:funder": "funders",
}
"""What `/browse?type=` takes beside the classes of works, and the catalogue's names for those."""

_RESULTS = {
    "publications": 25,
    "people": 12,
    "venues": 6,
    "institutions": 6,
    "funders": 3,
    "affiliations": 3,
}
_IDENTIFIERS = {"work": "dblp:doi", "person": "dblp:orcid", "venue": "dblp:issn"}
_TOP_VENUES = 10


def home(request: Request, snapshot: Snapshot) -> Reply:
    catalogue = snapshot.catalogue
    works, others, years = map(catalogue.counts, ("class", "kind", "year"))
    totals = [("dblp:Publication", "publications", works.get("dblp:Publication", 0))]
    if "institutions" in others:  # Organisations count each spelling of an affiliation too.
        del others["organisations"]
    totals += [(key, name, others[name]) for key, name in _KINDS.items() if name in others]
    kinds = [(f"dblp:{kind}", name, works.get(f"dblp:{kind}")) for kind, name in KINDS.items()]
    context: Context = {
        "summary": snapshot.summary,
        "base": snapshot.base,
        "endpoint": f"{request.origin}{request.root}/sparql",
        "totals": totals,
        "by_name": snapshot.summary.classes.get(named("dblp:AmbiguousCreator").value, 0),
        "kinds": sorted((kind for kind in kinds if kind[2]), key=lambda kind: -(kind[2] or 0)),
        "venues": _listed("kind", "venues", snapshot).read(0, _TOP_VENUES),
        "years": sorted(years.items(), key=lambda pair: number_order(pair[0]), reverse=True),
        "chart": year_chart(years),
        "json_ld": metadata.of_dataset(Links(request, snapshot)),
    }
    return graph_page("home", "Bibliography", request, snapshot, context)


def search(request: Request, snapshot: Snapshot) -> Reply:
    """Search the words of titles and names. An identifier or an address leads to its page."""
    text = (request.field("q") or "").strip()
    # A full stop may end a DOI, or the sentence that it was copied from.
    for spelling in (text, text.removesuffix("."), text.strip(".,;()[]<>")):
        for found in _identified(spelling, request, snapshot):
            if isinstance(found.node, NamedNode):
                return redirect(local_address(found.iri, snapshot.base, request.root))
    context: Context = {"text": text, "most_hits": MOST_HITS}
    for kind, size in _RESULTS.items():
        hits = snapshot.catalogue.find(kind, text).map(partial(Resource, snapshot))
        context[kind] = paged(request, kind, hits, size)
    return graph_page("search", text or "Search", request, snapshot, context)


def browse(request: Request, snapshot: Snapshot) -> Reply:
    """All of a class or of a year."""
    year, key = request.field("year"), request.field("type") or "dblp:Publication"
    works = {"dblp:Publication": "Publications"} | {f"dblp:{k}": name for k, name in KINDS.items()}
    if year is not None:
        title, rows = f"Publications of {year}", _listed("year", year, snapshot)
    elif key in works:
        title, rows = works[key], _listed("class", key, snapshot)
    elif key in _KINDS:
        title, rows = _KINDS[key].capitalize(), _listed("kind", _KINDS[key], snapshot)
    else:
        raise NotFoundError("there is no such list")
    context = {"page": paged(request, "list", rows), "of_works": year is not None or key in works}
    return graph_page("browse", title, request, snapshot, context)


def _listed(name: str, owner: str, snapshot: Snapshot) -> Rows[Resource]:
    return snapshot.catalogue.list_of(name, owner).map(partial(Resource, snapshot))


def _identified(text: str, request: Request, snapshot: Snapshot) -> Iterator[Resource]:
    for kind, key in _IDENTIFIERS.items() if any(map(str.isdigit, text)) else ():
        if isinstance(term := PARAMETER_KINDS[kind].read(text), NamedNode):
            yield from Resource(snapshot, term).referrers(key)
    for iri in _addressed(text, request, snapshot.base):
        resource = Resource(snapshot, iri)
        if resource.has() or resource.is_mentioned("dblp:listedOnTocPage"):
            yield resource
        elif resource.successor:
            yield resource.successor


def _addressed(text: str, request: Request, base: str) -> Iterator[NamedNode]:
    """What a ROR id, an IRI or the address of one of our pages may name."""
    if isinstance(term := PARAMETER_KINDS["organisation"].read(text), NamedNode):
        yield term
        with suppress(ValueError):
            address = urlsplit(text)
            if address.netloc == urlsplit(request.origin).netloc:
                yield from iris_at(address.path, base, root_of(base))
                yield NamedNode(dict(parse_qsl(address.query)).get("iri", ""))
