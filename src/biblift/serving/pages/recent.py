"""What a project's updates added: the page "Recently added", and Atom feeds (RFC 4287)."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from uuid import NAMESPACE_URL, uuid5
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from biblift.serving.dataset import safe_for_xml
from biblift.serving.graph import Resource, about, with_fields
from biblift.serving.messages import NotFoundError, Reply, Request
from biblift.serving.pages.cards import card
from biblift.serving.pages.lists import paged
from biblift.serving.pages.publications import creators, venue_name
from biblift.serving.pages.rendering import Links, graph_page
from biblift.store.additions import FEED_ENTRIES, FEED_LISTS, Addition, Additions
from biblift.store.catalogue import Rows
from biblift.store.snapshot import Snapshot

_TITLE = "Recently added"
_ATOM = "application/atom+xml"
_MOST_AUTHORS = 10


@dataclass(frozen=True)
class Added(Resource):
    """A work, with the time at which it was added."""

    time: str

    @staticmethod
    def of(snapshot: Snapshot, addition: Addition) -> "Added":
        return Added(snapshot, addition.work, addition.time)

    @property
    def day(self) -> date:
        return date.fromisoformat(self.time[:10])


def added_works(snapshot: Snapshot) -> Rows[Added]:
    return _additions(snapshot).all().map(partial(Added.of, snapshot))


def wants_feed(request: Request) -> bool:
    return request.field("format") == "atom"


def has_feed(resource: Resource) -> bool:
    return resource.snapshot.additions is not None and card(resource).works in FEED_LISTS


def recent(request: Request, snapshot: Snapshot) -> Reply:
    """All additions, as a page or as a feed."""
    works = added_works(snapshot)
    if wants_feed(request):
        return _feed(works.read(0, FEED_ENTRIES), None, Links(request, snapshot))
    return graph_page("recent", _TITLE, request, snapshot, {"page": paged(request, "list", works)})


def feed_of(owner: Resource, request: Request) -> Reply:
    """The latest additions to the works of a person, venue or organisation."""
    snapshot = owner.snapshot
    additions = _additions(snapshot)
    if not has_feed(owner):
        raise NotFoundError("only people, venues and organisations have a feed of their own")
    latest = additions.latest(card(owner).works, owner.iri, snapshot.catalogue)
    return _feed([Added.of(snapshot, each) for each in latest], owner, Links(request, snapshot))


def _additions(snapshot: Snapshot) -> Additions:
    if snapshot.additions is None:
        raise NotFoundError(
            "this site does not know when works were added; only the site of a project,"
            ' which `biblift update` keeps, has "Recently added" and feeds'
        )
    return snapshot.additions


def _feed(works: Sequence[Added], owner: Resource | None, links: Links) -> Reply:
    request, snapshot = links.request, links.snapshot
    site = about(snapshot)
    page = links.absolute(owner) if owner else f"{request.origin}{request.root}/recent"
    whose = owner.name if owner else site.title
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    _add(
        feed,
        # Made from IRIs, so that it is the same under each address of the server.
        id=uuid5(NAMESPACE_URL, f"{snapshot.base} {owner.iri if owner else ''}").urn,
        title=f"{whose}: {_TITLE.lower()}" if whose else _TITLE,
        updated=works[0].time if works else snapshot.summary.loaded,
    )
    # Stands in for the authors of a work that has none.
    _add(SubElement(feed, "author"), name=site.publisher or site.title or snapshot.base)
    own = with_fields(page.partition("#")[0], [("format", "atom")])
    SubElement(feed, "link", rel="self", type=_ATOM, href=own)
    SubElement(feed, "link", rel="alternate", type="text/html", href=page)
    feed.extend(_entry(work, links) for work in works)
    indent(feed)
    body = tostring(feed, "utf-8", xml_declaration=True)
    return Reply(safe_for_xml(body, "xml"), f"{_ATOM}; charset=utf-8")


def _entry(work: Added, links: Links) -> Element:
    entry, authors = Element("entry"), creators(work, _MOST_AUTHORS)
    _add(entry, id=work.iri, title=work.name, published=work.time, updated=work.time)
    SubElement(entry, "link", rel="alternate", type="text/html", href=links.absolute(work))
    named = [each for each in authors.shown if each.name]
    for each in named:
        _add(author := SubElement(entry, "author"), name=each.name)
        if each.resource:
            _add(author, uri=links.absolute(each.resource))
    # Many readers show only an entry's first author, so the summary names them again.
    names = ", ".join(each.name for each in named)
    names += f" and {authors.more:,} more" if authors.more else ""
    names += " (eds.)" if authors.are_editors else ""
    source = ", ".join(filter(None, (venue_name(work), work.year)))
    if summary := " · ".join(filter(None, (names, source))):
        _add(entry, summary=summary)
    return entry


def _add(parent: Element, **texts: str) -> None:
    for tag, text in texts.items():
        SubElement(parent, tag).text = text
