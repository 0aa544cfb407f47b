"""The pages that lead into the graph: home, search, and the lists by class and year."""

from collections.abc import Iterable

from pyoxigraph import BlankNode, Literal, NamedNode

from biblift.querying.preparing import KINDS as PARAMETER_KINDS
from biblift.serving.graph import Resource, local_address, named
from biblift.serving.messages import NotFoundError, Reply, Request, redirect
from biblift.serving.pages.lists import Page, page_number, paged_stream, year_chart
from biblift.serving.pages.publications import KINDS, natural
from biblift.serving.pages.rendering import graph_page
from biblift.store.search import fold
from biblift.store.snapshot import Snapshot

_TOTALS = {
    "dblp:Publication": "publications",
    "dblp:Creator": "people",
    "dblp:Stream": "venues",
    "schema:Organization": "organisations",
}
_RESULTS = {"people": 12, "venues": 6, "organisations": 6, "publications": 25}
_RANKED = 100 * _RESULTS["people"]
_SORTED = 10_000
_IDENTIFIERS = {"work": "dblp:doi", "person": "dblp:orcid", "venue": "dblp:issn"}


def home(request: Request, snapshot: Snapshot) -> Reply:
    summary = snapshot.summary
    kinds = [
        (f"dblp:{kind}", name, _count(snapshot, f"dblp:{kind}")) for kind, name in KINDS.items()
    ]
    context = {
        "summary": summary,
        "base": snapshot.base,
        "endpoint": f"{request.origin}{request.root}/sparql",
        "totals": [(key, name, _count(snapshot, key)) for key, name in _TOTALS.items()],
        "kinds": sorted((kind for kind in kinds if kind[2]), key=lambda kind: -kind[2]),
        "venues": [
            (Resource(snapshot.graph, NamedNode(iri)), n) for iri, n in summary.venues.items()
        ],
        "years": sorted(summary.years.items(), key=lambda pair: natural(pair[0]), reverse=True),
        "chart": year_chart(summary.years),
    }
    return graph_page("home", request, snapshot, context)


def search(request: Request, snapshot: Snapshot) -> Reply:
    """Search the words of titles and names. A DOI, ORCID iD or ISSN leads straight to its page."""
    text = (request.field("q") or "").strip()
    if iri := _identified(text, snapshot):
        return redirect(local_address(iri, snapshot.base, request.root))
    results = [_found(kind, text, request, snapshot) for kind in _RESULTS]
    return graph_page("search", request, snapshot, {"text": text, "results": results})


def _found(kind: str, text: str, request: Request, snapshot: Snapshot) -> Page[Resource]:
    size, number = _RESULTS[kind], page_number(request, kind)
    offset = (number - 1) * size
    # Among the best matches of a name, whoever has published most is likeliest meant.
    ranked = kind == "people" and offset < _RANKED
    iris, total = snapshot.search.find(kind, text, *((0, _RANKED) if ranked else (offset, size)))
    resources = [Resource(snapshot.graph, NamedNode(iri)) for iri in iris]
    if ranked:
        resources = sorted(resources, key=lambda each: -each.count("dblp:createdBy"))[offset:][
            :size
        ]
    return Page(kind, number, size, resources, total)


def browse(request: Request, snapshot: Snapshot) -> Reply:
    """All of a class or of a year, sorted unless there are too many: then in the store's order."""
    year, key = request.field("year"), request.field("type") or "dblp:Publication"
    value: Literal | NamedNode
    if year is not None:
        heading, total = f"Publications of {year}", snapshot.summary.years.get(year, 0)
        predicate, value = "dblp:yearOfPublication", Literal(year, datatype=named("xsd:gYear"))
    elif name := _TOTALS.get(key) or KINDS.get(key.removeprefix("dblp:") if ":" in key else ""):
        heading, total = name.capitalize(), _count(snapshot, key)
        predicate, value = "rdf:type", named(key)
    else:
        raise NotFoundError("there is no such list")
    subjects = (q.subject for q in snapshot.graph.quads_for_pattern(None, named(predicate), value))
    resources: Iterable[Resource] = (
        Resource(snapshot.graph, s) for s in subjects if isinstance(s, NamedNode | BlankNode)
    )
    resources = (each for each in resources if not each.is_bare_volume)
    if total <= _SORTED:
        resources = sorted(resources, key=lambda each: (-natural(each.year)[0], fold(each.label)))
    context = {
        "heading": heading,
        "shows": _TOTALS.get(key, "publications") if year is None else "publications",
        "page": paged_stream(request, "list", resources, total),
    }
    return graph_page("browse", request, snapshot, context)


def _count(snapshot: Snapshot, key: str) -> int:
    summary, iri = snapshot.summary, named(key).value
    return summary.classes.get(iri, 0) - summary.bare_volumes.get(iri, 0)


def _identified(text: str, snapshot: Snapshot) -> str | None:
    for kind, key in _IDENTIFIERS.items() if any(map(str.isdigit, text)) else ():
        if isinstance(term := PARAMETER_KINDS[kind].read(text), NamedNode):
            for resource in Resource(snapshot.graph, term).referrers(key):
                if isinstance(resource.node, NamedNode):
                    return resource.iri
    return None
