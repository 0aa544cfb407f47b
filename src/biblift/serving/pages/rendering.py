"""Filling a template, and what every template can call on."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from http import HTTPStatus
from pathlib import Path
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from pyoxigraph import BlankNode, Literal, NamedNode

from biblift.errors import counted
from biblift.querying.formats import is_number
from biblift.rdf.terms import XSD, key_of
from biblift.serving.graph import About, Resource, about, bare, local_address
from biblift.serving.messages import Bounded, NotFoundError, Reply, Request, saved_as
from biblift.serving.negotiation import choose
from biblift.serving.pages import cards, publications
from biblift.serving.pages.filters import NO_GENRE, WorksPage
from biblift.serving.pages.lists import DOWNLOAD_SIZE, Page, page_number
from biblift.store.groups import WORK_CLASSES
from biblift.store.snapshot import Snapshot
from biblift.writing.bibliography import FORMATS, write_works

Context = dict[str, object]


@dataclass(frozen=True)
class TermView:
    """A term as a page shows it."""

    text: str
    address: str | None = None
    note: str = ""
    """A literal's language or datatype, or the label of what an IRI names."""
    is_iri: bool = False
    is_number: bool = False


@dataclass(frozen=True)
class Links:
    """The addresses that a page links to."""

    request: Request
    snapshot: Snapshot

    def to(self, resource: Resource) -> str | None:
        """Our own page for a resource if we can say anything about it, else its web address."""
        if isinstance(resource.node, BlankNode):
            return None
        base = self.snapshot.base
        if (
            resource.iri.startswith(base)
            or resource.has()
            or resource.is_mentioned("dblp:listedOnTocPage")
        ):
            return local_address(resource.iri, base, self.request.root)
        return web_address(resource.iri)

    def absolute(self, resource: Resource) -> str:
        return self.request.origin + local_address(
            resource.iri, self.snapshot.base, self.request.root
        )

    def here(self, **changed: object) -> str:
        """This page with some fields changed."""
        fields = [field for field in self.request.fields if field[0] not in changed]
        return f"?{urlencode([*fields, *changed.items()])}"

    def anew(self, *kept: str, **changed: object) -> str:
        """This page with its lists whole and at their start, but for the fields named."""
        return f"?{urlencode([*self.fields(*kept), *changed.items()])}"

    def fields(self, *more: str) -> list[tuple[str, str]]:
        """Those that say which page this is."""
        return [each for each in self.request.fields if each[0] in ("iri", "q", *more) and each[1]]

    def saved(
        self, part: Page[Resource], title: str, extension: str, disposition: str = "attachment"
    ) -> dict[str, str]:
        """The headers of a file with a part of a list. They tell what the file leaves out."""
        remarks = part.filter.words if isinstance(part, WorksPage) else []
        remarks += [f"part {part.number} of {part.last}"] if part.last > 1 else []
        headers = saved_as(title, extension, disposition, remarks)
        if part.number < part.last:
            headers["Link"] = f'<{self.here(part=part.number + 1)}>; rel="next"'
        return headers

    def organisation(self, name: str) -> str | None:
        """The page of the largest institution that has this very name, else of the affiliation."""
        for kind in ("institutions", "affiliations"):
            for found in self.snapshot.catalogue.find(kind, name, exact=True).read(0, 1):
                return self.to(Resource(self.snapshot, found))
        return None

    def term(self, term: object) -> TermView:
        if isinstance(term, NamedNode):
            resource = Resource(self.snapshot, term)
            short = key_of(term.value).strip("<>").removeprefix(self.snapshot.base) or term.value
            return TermView(short, self.to(resource), resource.label, is_iri=True)
        if isinstance(term, Literal):
            typed = "" if term.datatype.value == f"{XSD}string" else key_of(term.datatype.value)
            note = f"@{term.language}" if term.language else typed
            return TermView(term.value, None, note, is_number=is_number(term))
        return TermView("" if term is None else str(term))


def web_address(iri: str) -> str | None:
    """An IRI that is safe to link to: following it fetches a page, and runs nothing."""
    return iri if re.match("https?://", iri, re.IGNORECASE) else None


def render(template: str, root: str, about: About, context: Context, status: int = 200) -> Reply:
    """A page. All text is escaped."""
    page = _environment().get_template(f"{template}.html").render(context, root=root, about=about)
    return Reply(page.encode(), "text/html", status)


def graph_page(
    template: str, title: str, request: Request, snapshot: Snapshot, context: Context
) -> Reply:
    """A page that links to resources in the graph, or one of its lists of works as a file."""
    format = choose(("html", *FORMATS), "*/*", request.field("format"))
    links = Links(request, snapshot)
    if format == "html":
        context = {"links": links, "title": title, **context}
        return render(template, request.root, about(snapshot), context)
    lists = {each.name: each for each in context.values() if isinstance(each, Page)}
    name = request.field("download") or next(iter(lists), "")
    if name not in lists:
        raise NotFoundError("this page has no such list")
    part = lists[name].resized(DOWNLOAD_SIZE, page_number(request, "part"))
    title = " ".join([*title.split()[:6], "" if name == next(iter(lists)) else name])
    iris = (each.iri for each in part.items if isinstance(each, Resource))
    reply = bibliography(iris, format, title, request, snapshot)
    return reply._replace(headers=links.saved(part, title, FORMATS[format].extension))


def bibliography(
    iris: Iterable[str], format: str, title: str, request: Request, snapshot: Snapshot
) -> Reply:
    """A file of the works that have these IRIs."""
    out, form = Bounded(request.limits.max_result), FORMATS[format]
    write_works(snapshot.graph, snapshot.base, iris, format, out.write)
    return Reply(out.getvalue(), form.media_type, headers=saved_as(title, form.extension))


def error_page(root: str, about: About, status: int, message: str) -> Reply:
    heading = HTTPStatus(status).phrase.capitalize()
    return render("error", root, about, {"title": heading, "message": message}, status)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent.parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "bare": bare,
        "card": cards.card,
        "counted": counted,
        "creators": publications.creators,
        "kind": publications.kind,
        "number": "{:,}".format,
        "venue_name": publications.venue_name,
        "web_address": web_address,
    }
    environment.globals |= {
        "formats": FORMATS,
        "no_genre": NO_GENRE,
        "work_classes": WORK_CLASSES,
    }
    return environment
