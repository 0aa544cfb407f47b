"""Filling a template, and what every template can call on."""

import re
from dataclasses import dataclass
from functools import cache
from http import HTTPStatus
from pathlib import Path
from urllib.parse import unquote, urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from pyoxigraph import BlankNode, Literal, NamedNode

from biblift.errors import counted
from biblift.querying.formats import is_number
from biblift.rdf.terms import XSD, key_of
from biblift.serving.graph import Resource, local_address
from biblift.serving.messages import Reply, Request
from biblift.serving.pages import publications
from biblift.store.snapshot import Snapshot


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

    def here(self, name: str, value: object) -> str:
        """This page with one field changed."""
        fields = [field for field in self.request.fields if field[0] != name]
        return f"?{urlencode([*fields, (name, str(value))])}"

    def term(self, term: object) -> TermView:
        if isinstance(term, NamedNode):
            resource = Resource(self.snapshot.graph, term)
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


def render(template: str, root: str, context: dict[str, object], status: int = 200) -> Reply:
    """A page. All text is escaped."""
    page = _environment().get_template(f"{template}.html").render(context, root=root)
    return Reply(page.encode(), "text/html", status)


def graph_page(
    template: str, request: Request, snapshot: Snapshot, context: dict[str, object]
) -> Reply:
    """A page that links to resources in the graph."""
    return render(template, request.root, {"links": Links(request, snapshot), **context})


def error_page(root: str, status: int, message: str) -> Reply:
    heading = HTTPStatus(status).phrase.capitalize()
    return render("error", root, {"heading": heading, "message": message}, status)


def _bare(iri: str) -> str:
    """An identifier without the address of its resolver."""
    return unquote(re.sub(r"^(?:urn:is[bs]n:|https?://(?:(?:doi|orcid|ror)\.org/)?)", "", iri))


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
        "bare": _bare,
        "counted": counted,
        "creators": publications.creators,
        "kind": publications.kind,
        "number": "{:,}".format,
        "web_address": web_address,
    }
    return environment
