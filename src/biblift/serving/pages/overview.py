"""The pages that lead into the graph: home, search, and the lists of everything."""

from collections.abc import Sequence
from functools import partial

from pyoxigraph import NamedNode

from biblift.errors import UsageError
from biblift.rdf.nodes import named
from biblift.serving.graph import Resource, local_address
from biblift.serving.messages import Reply, Request, redirect
from biblift.serving.pages import metadata
from biblift.serving.pages.cards import card
from biblift.serving.pages.filters import narrowed, works_of
from biblift.serving.pages.identifying import identified, one_of_ours
from biblift.serving.pages.lists import paged
from biblift.serving.pages.recent import added_works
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
    "people": 12,
    "venues": 6,
    "institutions": 6,
    "funders": 3,
    "affiliations": 3,
}
_LARGEST = 10
_LATEST = 3


def home(request: Request, snapshot: Snapshot, ours: Sequence[str] = ()) -> Reply:
    catalogue, plain = snapshot.catalogue, request._replace(fields=[])
    works = narrowed(plain, "list", catalogue.works("all", ""), snapshot)
    others = catalogue.counts("kind")
    totals = [("dblp:Publication", "publications", works.total)]
    if "institutions" in others:  # Organisations count each spelling of an affiliation too.
        del others["organisations"]
    totals += [(key, name, others[name]) for key, name in _KINDS.items() if name in others]
    context: Context = {
        "summary": snapshot.summary,
        "base": snapshot.base,
        "endpoint": f"{request.origin}{request.root}/sparql",
        "totals": totals,
        "by_name": snapshot.summary.classes.get(named("dblp:AmbiguousCreator").value, 0),
        "ours": [
            (each, works_of(each, card(each).works, plain))
            for each in dict.fromkeys(filter(None, (one_of_ours(o, snapshot) for o in ours)))
        ],
        "added": added_works(snapshot).read(0, _LATEST) if snapshot.additions else None,
        "works": works,
        "venues": _listed("venues", snapshot).read(0, _LARGEST),
        "institutions": _listed("institutions", snapshot).read(0, _LARGEST),
        "json_ld": metadata.of_dataset(Links(request, snapshot)),
    }
    return graph_page("home", "Bibliography", request, snapshot, context)


def search(request: Request, snapshot: Snapshot) -> Reply:
    """Search the words of titles and names. An identifier or an address leads to its page."""
    text = (request.field("q") or "").strip()
    # A full stop may end a DOI, or the sentence that it was copied from.
    for spelling in (text, text.removesuffix("."), text.strip(".,;()[]<>")):
        for found in identified(spelling, request, snapshot):
            if isinstance(found.node, NamedNode):
                return redirect(local_address(found.iri, snapshot.base, request.root))
    works = narrowed(request, "publications", snapshot.catalogue.works_found(text), snapshot, 25)
    context: Context = {"publications": works, "text": text, "most_hits": MOST_HITS}
    for kind, size in _RESULTS.items():
        hits = snapshot.catalogue.find(kind, text).map(partial(Resource, snapshot))
        context[kind] = paged(request, kind, hits, size)
    context["sections"] = [context[kind] for kind in snapshot.catalogue.kinds_in_order(text)]
    file_title = f"first hits {text}" if works.whole > MOST_HITS else text
    return graph_page(
        "search", file_title, request, snapshot, context | {"title": text or "Search"}
    )


def browse(request: Request, snapshot: Snapshot) -> Reply:
    """All works, or all people, venues or organisations."""
    if kind := _KINDS.get(request.field("type") or ""):
        if any(map(request.field, ("year", "to", "genre"))):
            raise UsageError(f"only publications have a year and a genre, and {kind} do not")
        context: Context = {"page": paged(request, "list", _listed(kind, snapshot))}
        return graph_page("ranking", kind.capitalize(), request, snapshot, context)
    page = narrowed(request, "list", snapshot.catalogue.works("all", ""), snapshot)
    return graph_page("browse", "Publications", request, snapshot, {"page": page})


def _listed(kind: str, snapshot: Snapshot) -> Rows[Resource]:
    return snapshot.catalogue.list_of("kind", kind).map(partial(Resource, snapshot))
