"""The page of a thing: a publication, a creator, a stream, a table of contents or any other."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from pyoxigraph import NamedNode

from biblift.querying.formats import plain
from biblift.rdf.terms import key_of
from biblift.serving.pages.chart import year_chart
from biblift.serving.pages.paging import paged, paged_stream
from biblift.serving.pages.publications import as_printed, creators, natural, newest_first
from biblift.serving.pages.rendering import graph_page
from biblift.serving.replies import Reply
from biblift.serving.things import Thing
from biblift.serving.visit import Visit
from biblift.store.snapshot import Snapshot
from biblift.store.summary import BARE_VOLUME

Context = dict[str, object]

_MANY_VALUES = 15
_LISTED_WITH_VOLUMES = 1000
_CREATED = ("dblp:createdBy", "dblp:authoredBy", "dblp:editedBy")


@dataclass
class Volume:
    """A table of contents. The graph does not describe one, so its papers must tell."""

    thing: Thing
    sample: Thing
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
    def book(self) -> Thing | None:
        is_book = self.sample.is_a("dblp:Editorship")
        return self.sample if is_book else self.sample.thing("dblp:publishedAsPartOf")


def resource_page(thing: Thing, visit: Visit, snapshot: Snapshot) -> Reply:
    """The page that suits the thing, above the listing of its properties."""
    template, gather = _page_for(thing)
    statements = sorted(
        ((key_of(quad.predicate.value), quad.object) for quad in thing.statements()),
        key=lambda pair: (pair[0], len(str(pair[1])), str(pair[1])),
    )
    # Thousands of references or authors should not push the other properties off the first page.
    sizes = Counter(key for key, _ in statements)
    statements.sort(key=lambda pair: sizes[pair[0]] > _MANY_VALUES)
    context = {"thing": thing, "statements": paged(visit, "properties", statements, 200)}
    return graph_page(template, visit, snapshot, context | gather(thing, visit))


def _page_for(thing: Thing) -> tuple[str, Callable[[Thing, Visit], Context]]:
    if thing.is_a("dblp:Publication") or thing.has("dblp:title"):
        return "publication", _publication
    if thing.is_a("dblp:Creator") or any(map(thing.is_mentioned, _CREATED)):
        return "creator", _creator
    if thing.is_a("dblp:Stream") or thing.is_mentioned("dblp:publishedInStream"):
        return "stream", _stream
    if thing.is_mentioned("dblp:listedOnTocPage"):
        return "contents", _contents
    return "other", _other


def _publication(thing: Thing, visit: Visit) -> Context:
    everyone = creators(thing)
    authors = paged(visit, "authors", everyone.shown, 200)
    affiliations = [
        each.signature.things("schema:affiliation") if each.signature else []
        for each in authors.items
    ]
    organisations = dict.fromkeys(each for own in affiliations for each in own)
    marks = {organisation: mark for mark, organisation in enumerate(organisations, 1)}
    cited = thing.things("cito:cites")
    cited.sort(key=lambda each: (not each.has("dblp:title"), -natural(each.year)[0], each.iri))
    return {
        "authors": authors,
        "are_editors": everyone.are_editors,
        "organisations": list(organisations),
        "marks": [sorted(marks[each] for each in own) for own in affiliations],
        "parts": paged(visit, "parts", as_printed(thing.referrers("dblp:publishedAsPartOf"))),
        "references": paged(visit, "references", cited),
        "citing": paged(visit, "citing", newest_first(thing.referrers("cito:cites"))),
    }


def _creator(thing: Thing, visit: Visit) -> Context:
    works = thing.referrers(*_CREATED)
    together = Counter(other for work in works for other in work.things("dblp:authoredBy"))
    del together[thing]
    ranked = sorted(together.items(), key=lambda pair: (-pair[1], pair[0].iri))
    return {
        "papers": paged(visit, "papers", newest_first(works)),
        "coauthors": paged(visit, "coauthors", ranked, 25),
        "chart": year_chart(Counter(work.year for work in works)),
    }


def _stream(thing: Thing, visit: Visit) -> Context:
    """Counted by the store, since a journal can have a million papers."""
    in_stream = f"?s dblp:publishedInStream {thing.node}"
    if not thing.is_a("dblp:Series"):  # A series has nothing but volumes.
        in_stream += f" MINUS {{ {in_stream} . {BARE_VOLUME} }}"
    volumes: dict[NamedNode, Volume] = {}
    years: Counter[str] = Counter()
    for contents, year, sample, count in thing.select(
        f"""SELECT ?contents ?year (SAMPLE(?s) AS ?sample) (COUNT(*) AS ?count) {{
            {in_stream}
            OPTIONAL {{ ?s dblp:listedOnTocPage ?contents }}
            OPTIONAL {{ ?s dblp:yearOfPublication ?year }}
        }} GROUP BY ?contents ?year ORDER BY (!BOUND(?year)) ?year"""
    ):
        years[plain(year)] += int(count.value)
        if isinstance(contents, NamedNode):
            first = Volume(thing.other(contents), thing.other(sample), plain(year), 0)
            volumes.setdefault(contents, first).size += int(count.value)
    if years.total() > _LISTED_WITH_VOLUMES:
        in_stream += " OPTIONAL { ?s dblp:listedOnTocPage ?c } FILTER (!BOUND(?c))"
    works = [thing.other(paper) for (paper,) in thing.select(f"SELECT ?s {{ {in_stream} }}")]
    latest = sorted(volumes.values(), key=lambda v: (natural(v.year), natural(v.name), v.thing.iri))
    return {
        "total": years.total(),
        "volumes": paged(visit, "volumes", latest[::-1], 48),
        "papers": paged(visit, "papers", newest_first(works)),
        "chart": year_chart(years),
    }


def _contents(thing: Thing, visit: Visit) -> Context:
    works = as_printed(thing.referrers("dblp:listedOnTocPage"))
    works = [work for work in works if not work.is_bare_volume] or works
    year = min(filter(None, (work.year for work in works)), default="")
    volume = Volume(thing, works[-1], year, len(works))
    return {"volume": volume, "papers": paged(visit, "papers", works)}


def _other(thing: Thing, visit: Visit) -> Context:
    signatures = thing.referrers("schema:affiliation")
    works = {work for each in signatures for work in each.things("dblp:signaturePublication")}
    works.update(thing.referrers("schema:funder", "schema:about", "cito:cites"))
    # The papers say more than the statements that lead to them.
    total = 0 if works else thing.count()
    mentions = ((key_of(quad.predicate.value), quad.subject) for quad in thing.mentions())
    return {
        "papers": paged(visit, "papers", newest_first(works)),
        "chart": year_chart(Counter(work.year for work in works)),
        "mentions": paged_stream(visit, "mentions", mentions, total),
    }
