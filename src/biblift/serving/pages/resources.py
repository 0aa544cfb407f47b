"""The page of a resource: a publication, a creator, a stream, a table of contents or any other."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from pyoxigraph import NamedNode

from biblift.querying.formats import plain
from biblift.rdf.terms import key_of
from biblift.serving.graph import Resource
from biblift.serving.messages import Reply, Request
from biblift.serving.pages.lists import paged, paged_stream, year_chart
from biblift.serving.pages.publications import as_printed, creators, natural, newest_first
from biblift.serving.pages.rendering import graph_page
from biblift.store.snapshot import BARE_VOLUME, Snapshot

Context = dict[str, object]

_MANY_VALUES = 15
_LISTED_WITH_VOLUMES = 1000
_CREATED = ("dblp:createdBy", "dblp:authoredBy", "dblp:editedBy")


@dataclass
class Volume:
    """A table of contents. The graph does not describe one, so its papers must tell."""

    resource: Resource
    sample: Resource
    year: str
    size: int

    @property
    def name(self) -> str:
        for key in ("dblp:publishedInJournalVolume", "dblp:publishedInSeriesVolume"):
            if (number := self.sample.text(key)) and not self.book:
                return f"Volume {number}"
        year = self.sample.text("dblp:yearOfEvent") or self.year
        return f"{self.sample.text('dblp:publishedIn')} {year}".strip() or "Contents"

    @property
    def book(self) -> Resource | None:
        is_book = self.sample.is_a("dblp:Editorship")
        return self.sample if is_book else self.sample.first_object("dblp:publishedAsPartOf")


def resource_page(resource: Resource, request: Request, snapshot: Snapshot) -> Reply:
    """The page that suits the resource, above the listing of its properties."""
    template, gather = _page_for(resource)
    statements = sorted(
        ((key_of(quad.predicate.value), quad.object) for quad in resource.statements()),
        key=lambda pair: (pair[0], len(str(pair[1])), str(pair[1])),
    )
    # Thousands of references or authors should not push the other properties off the first page.
    sizes = Counter(key for key, _ in statements)
    statements.sort(key=lambda pair: sizes[pair[0]] > _MANY_VALUES)
    context = {"resource": resource, "statements": paged(request, "properties", statements, 200)}
    return graph_page(template, request, snapshot, context | gather(resource, request))


def _page_for(resource: Resource) -> tuple[str, Callable[[Resource, Request], Context]]:
    if resource.is_a("dblp:Publication") or resource.has("dblp:title"):
        return "publication", _publication
    if resource.is_a("dblp:Creator") or any(map(resource.is_mentioned, _CREATED)):
        return "creator", _creator
    if resource.is_a("dblp:Stream") or resource.is_mentioned("dblp:publishedInStream"):
        return "stream", _stream
    if resource.is_mentioned("dblp:listedOnTocPage"):
        return "contents", _contents
    return "other", _other


def _publication(resource: Resource, request: Request) -> Context:
    everyone = creators(resource)
    authors = paged(request, "authors", everyone.shown, 200)
    affiliations = [
        each.signature.objects("schema:affiliation") if each.signature else []
        for each in authors.items
    ]
    organisations = dict.fromkeys(each for own in affiliations for each in own)
    marks = {organisation: mark for mark, organisation in enumerate(organisations, 1)}
    cited = resource.objects("cito:cites")
    cited.sort(key=lambda each: (not each.has("dblp:title"), -natural(each.year)[0], each.iri))
    return {
        "authors": authors,
        "are_editors": everyone.are_editors,
        "organisations": list(organisations),
        "marks": [sorted(marks[each] for each in own) for own in affiliations],
        "parts": paged(request, "parts", as_printed(resource.referrers("dblp:publishedAsPartOf"))),
        "references": paged(request, "references", cited),
        "citing": paged(request, "citing", newest_first(resource.referrers("cito:cites"))),
    }


def _creator(resource: Resource, request: Request) -> Context:
    works = resource.referrers(*_CREATED)
    together = Counter(other for work in works for other in work.objects("dblp:authoredBy"))
    del together[resource]
    ranked = sorted(together.items(), key=lambda pair: (-pair[1], pair[0].iri))
    return {
        "papers": paged(request, "papers", newest_first(works)),
        "coauthors": paged(request, "coauthors", ranked, 25),
        "chart": year_chart(Counter(work.year for work in works)),
    }


def _stream(resource: Resource, request: Request) -> Context:
    """Counted by the store, since a journal can have a million papers."""
    in_stream = f"?s dblp:publishedInStream {resource.node}"
    if not resource.is_a("dblp:Series"):  # A series has nothing but volumes.
        in_stream += f" MINUS {{ {in_stream} . {BARE_VOLUME} }}"
    volumes: dict[NamedNode, Volume] = {}
    years: Counter[str] = Counter()
    for contents, year, sample, count in resource.select(
        f"""SELECT ?contents ?year (SAMPLE(?s) AS ?sample) (COUNT(*) AS ?count) {{
            {in_stream}
            OPTIONAL {{ ?s dblp:listedOnTocPage ?contents }}
            OPTIONAL {{ ?s dblp:yearOfPublication ?year }}
        }} GROUP BY ?contents ?year ORDER BY (!BOUND(?year)) ?year"""
    ):
        years[plain(year)] += int(count.value)
        if isinstance(contents, NamedNode):
            first = Volume(resource.other(contents), resource.other(sample), plain(year), 0)
            volumes.setdefault(contents, first).size += int(count.value)
    if years.total() > _LISTED_WITH_VOLUMES:
        in_stream += " OPTIONAL { ?s dblp:listedOnTocPage ?c } FILTER (!BOUND(?c))"
    works = [resource.other(paper) for (paper,) in resource.select(f"SELECT ?s {{ {in_stream} }}")]
    latest = sorted(
        volumes.values(), key=lambda v: (natural(v.year), natural(v.name), v.resource.iri)
    )
    return {
        "total": years.total(),
        "volumes": paged(request, "volumes", latest[::-1], 48),
        "papers": paged(request, "papers", newest_first(works)),
        "chart": year_chart(years),
    }


def _contents(resource: Resource, request: Request) -> Context:
    works = as_printed(resource.referrers("dblp:listedOnTocPage"))
    works = [work for work in works if not work.is_bare_volume] or works
    year = min(filter(None, (work.year for work in works)), default="")
    volume = Volume(resource, works[-1], year, len(works))
    return {"volume": volume, "papers": paged(request, "papers", works)}


def _other(resource: Resource, request: Request) -> Context:
    signatures = resource.referrers("schema:affiliation")
    works = {work for each in signatures for work in each.objects("dblp:signaturePublication")}
    works.update(resource.referrers("schema:funder", "schema:about", "cito:cites"))
    # The papers say more than the statements that lead to them.
    total = 0 if works else resource.count()
    mentions = ((key_of(quad.predicate.value), quad.subject) for quad in resource.mentions())
    return {
        "papers": paged(request, "papers", newest_first(works)),
        "chart": year_chart(Counter(work.year for work in works)),
        "mentions": paged_stream(request, "mentions", mentions, total),
    }
