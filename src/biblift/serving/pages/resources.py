"""The page of a resource: a publication, a creator, a stream, a table of contents or any other.

A page's first list is the one that it gives as a file unless another is asked for.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, islice

from biblift.rdf.terms import key_of
from biblift.serving.graph import Resource
from biblift.serving.messages import Reply, Request
from biblift.serving.pages import metadata
from biblift.serving.pages.cards import card
from biblift.serving.pages.filters import works_of
from biblift.serving.pages.lists import PAGE_SIZE, paged
from biblift.serving.pages.publications import creators, references
from biblift.serving.pages.recent import has_feed
from biblift.serving.pages.rendering import Context, Links, graph_page
from biblift.store.catalogue import MOST_AUTHORS, Node, Rows

_MANY_VALUES = 15
_MOST_MENTIONS = 1000
_PAGES = {"created": "creator", "stream": "stream"}


@dataclass
class Volume:
    """A table of contents. The graph does not describe one, so its facts come from its papers."""

    resource: Resource

    @cached_property
    def sample(self) -> Resource:
        papers = self.resource.listed("contents")
        if not papers.total:  # Its proceedings are known only from papers that are elsewhere.
            return self.resource.referrers("dblp:listedOnTocPage")[0]
        return papers.read(papers.total - 1, papers.total)[0]

    @cached_property
    def years(self) -> str:
        groups = self.resource.snapshot.catalogue.works("contents", self.resource.iri).runs
        return _spans(sorted({group.year for group in groups} - {0})) or self.sample.year

    @property
    def name(self) -> str:
        for key in ("dblp:publishedInJournalVolume", "dblp:publishedInSeriesVolume"):
            if (number := self.sample.text(key)) and not self.book:
                return f"Volume {number}"
        year = self.sample.text("dblp:yearOfEvent") or self.years
        return f"{self.sample.text('dblp:publishedIn')} {year}".strip() or "Contents"

    @property
    def book(self) -> Resource | None:
        is_book = self.sample.is_a("dblp:Editorship")
        return self.sample if is_book else self.sample.first_object("dblp:publishedAsPartOf")


def _spans(years: list[int]) -> str:
    """
    >>> _spans([2018, 2019, 2020, 2023])
    '2018–2020, 2023'
    """
    runs = (
        [year for _, year in run] for _, run in groupby(enumerate(years), lambda p: p[1] - p[0])
    )
    return ", ".join(f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def resource_page(resource: Resource, request: Request) -> Reply:
    """The page that suits the resource, above the listing of its properties."""
    template = _template_for(resource)
    statements = sorted(
        ((key_of(quad.predicate.value), quad.object) for quad in resource.statements()),
        key=lambda pair: (pair[0], len(str(pair[1])), str(pair[1])),
    )
    # Thousands of references or authors should not push the other properties off the first page.
    sizes = Counter(key for key, _ in statements)
    statements.sort(key=lambda pair: sizes[pair[0]] > _MANY_VALUES)
    context = _GATHER[template](resource, request)
    context |= {
        "resource": resource,
        "has_feed": "card" in context and has_feed(resource),
        "statements": paged(request, "properties", Rows.of(statements), 200),
    }
    title = str(context.pop("title", resource.name))
    return graph_page(template, title, request, resource.snapshot, context)


def _template_for(resource: Resource) -> str:
    if resource.is_a("dblp:Publication") or resource.has("dblp:title"):
        return "publication"
    if resource.is_mentioned("dblp:listedOnTocPage"):
        return "contents"
    return _PAGES.get(card(resource).works, "other")


def _publication(resource: Resource, request: Request) -> Context:
    everyone = creators(resource)
    authors = paged(request, "authors", Rows.of(everyone.shown), 200)
    signatures = [each.signature for each in authors.items if each.signature]
    affiliations = [
        each.signature.objects("schema:affiliation") if each.signature else []
        for each in authors.items
    ]
    organisations = dict.fromkeys(each for own in affiliations for each in own)
    marks = {organisation: mark for mark, organisation in enumerate(organisations, 1)}
    institutions = (i for each in signatures for i in each.objects("dblp:signatureInstitution"))
    cited, links = references(resource), Links(request, resource.snapshot)
    entry = metadata.entry_for(resource)
    return {
        "work": paged(request, "work", Rows.of([resource])),
        "authors": authors,
        "are_editors": everyone.are_editors,
        "organisations": list(organisations),
        "marks": [sorted(marks[each] for each in own) for own in affiliations],
        "institutions": list(dict.fromkeys(institutions)),
        "parts": works_of(resource, "parts", request),
        "cited": cited,
        "references": works_of(resource, "references", request),
        "by_doi": paged(request, "dois", Rows.of(cited.by_doi), 200),
        "by_other_id": paged(request, "ids", Rows.of(cited.by_other_id), 200),
        "citing": works_of(resource, "citing", request),
        "tags": metadata.citation_tags(entry) if entry else [],
        "json_ld": entry and metadata.of_work(resource, entry, [*authors.items], links),
    }


def _with_works(resource: Resource, request: Request) -> Context:
    """What the pages of people, venues and organisations share."""
    described = card(resource)
    return {
        "papers": works_of(resource, described.works, request, "papers"),
        "card": described,
        "json_ld": metadata.of_other(resource, Links(request, resource.snapshot)),
    }


def _creator(resource: Resource, request: Request) -> Context:
    catalogue = resource.snapshot.catalogue
    coauthors = catalogue.coauthors(resource.iri).map(lambda row: (resource.other(row[0]), row[1]))
    same_name = catalogue.find("people", resource.label, exact=True).map(resource.other)
    namesakes = dict.fromkeys(
        [
            *same_name.read(0, same_name.total),
            *resource.objects("dblp:possibleActualCreator"),
            *resource.referrers("dblp:possibleActualCreator"),
        ]
    )
    namesakes.pop(resource, None)
    return _with_works(resource, request) | {
        "coauthors": paged(request, "coauthors", coauthors, 25),
        "most_authors": MOST_AUTHORS,
        "namesakes": paged(request, "namesakes", Rows.of([*namesakes]), 10),
    }


def _stream(resource: Resource, request: Request) -> Context:
    return _with_works(resource, request) | {
        "title": resource.text("dblp:primaryStreamTitle") or resource.name,
        "volumes": paged(request, "volumes", resource.listed("volumes").map(Volume), 24),
    }


def _contents(resource: Resource, request: Request) -> Context:
    volume = Volume(resource)
    venue = volume.sample.text("dblp:publishedIn")
    return {
        "papers": works_of(resource, "contents", request, "papers"),
        "title": volume.name if venue in volume.name else f"{venue}, {volume.name}",
        "volume": volume,
    }


def _other(resource: Resource, request: Request) -> Context:
    described = card(resource)
    # Only a resource without papers lists the statements that mention it.
    quads = [] if resource.count(described.works) else islice(resource.mentions(), _MOST_MENTIONS)
    mentions = sorted(((key_of(quad.predicate.value), quad.subject) for quad in quads), key=str)
    return _with_works(resource, request) | {
        "funded": described.works != "funded" and works_of(resource, "funded", request),
        "units": paged(request, "sub-units", resource.listed("units"), 25),
        "mentions": paged(request, "mentions", Rows.of(mentions)),
        "institutions": _institutions_of(resource) if described.kind == "Affiliation" else [],
        "is_cut": len(mentions) == _MOST_MENTIONS,
    }


def _institutions_of(affiliation: Resource) -> list[Resource]:
    """The institutions of a signature that has this affiliation and no other."""
    for quad in islice(affiliation.mentions("schema:affiliation"), PAGE_SIZE):
        if isinstance(quad.subject, Node):
            signature = affiliation.other(quad.subject)
            if signature.objects("schema:affiliation") == [affiliation]:
                return signature.objects("dblp:signatureInstitution")
    return []


_GATHER: dict[str, Callable[[Resource, Request], Context]] = {
    "publication": _publication,
    "creator": _creator,
    "stream": _stream,
    "contents": _contents,
    "other": _other,
}
