"""The query page: one form for a query and its parameters, and the answer as a table or a file."""

import time
from dataclasses import replace
from itertools import islice
from urllib.parse import urlencode

from pyoxigraph import NamedNode, QueryBoolean

from biblift.errors import BibliftError, UsageError
from biblift.querying.formats import publications_of, table_of, write_answer
from biblift.querying.hints import notes_on, says_none
from biblift.querying.names import respelt
from biblift.querying.preparing import Bundled, Parameter, Value, bind, bundled, declared
from biblift.querying.tokens import GRAPH_FORMS, form_of
from biblift.serving.dataset import answered, document
from biblift.serving.graph import About, about
from biblift.serving.messages import Bounded, Reply, Request, saved_as, status_of
from biblift.serving.negotiation import EXTENSIONS, MEDIA_TYPES
from biblift.serving.pages.identifying import addressed
from biblift.serving.pages.lists import page_number
from biblift.serving.pages.rendering import Context, Links, TermView, bibliography, render
from biblift.store.snapshot import Snapshot
from biblift.writing.bibliography import FORMATS

_ROWS = 100
_LONGEST_ADDRESS = 6000
_OWN_FIELDS = ("name", "query", "page", "format")
_TOPICS = {
    "person": "A person",
    "work": "A work",
    "venue": "A venue",
    "organisation": "An organisation",
    None: "The whole graph",
}
_FIRST_QUERY = """\
SELECT ?title ?year ?publication WHERE {
  ?publication dblp:title ?title ;
    dblp:yearOfPublication ?year .
}
LIMIT 20
"""


class _Form:
    """What the visitor has filled in. The parameters are bound for each run, not in the editor."""

    def __init__(self, request: Request) -> None:
        self.request = request
        named = bundled().get(request.field("name") or "")
        default = named.text if named else _FIRST_QUERY
        self.text = (request.field("query") or default).replace("\r\n", "\n")
        self.chosen = named if self.text.split() == default.split() else None
        """The bundled query, unless it has been edited and so asks another question."""
        self.parameters: dict[str, Parameter] = {
            f"parameter-{name}" if name in _OWN_FIELDS else name: parameter
            for name, parameter in declared(self.text).items()
        }
        """By the names of their fields."""
        self.values = {
            parameter.name: given
            for field, parameter in self.parameters.items()
            if (given := [*filter(str.strip, request.values(field))])
        }
        self.missing = [
            each
            for each in self.parameters.values()
            if each.required and each.name not in self.values
        ]

    def bound(self, snapshot: Snapshot) -> str:
        """The query with its values. The address of a page stands for what that describes."""
        things = {each.name for each in self.parameters.values() if each.kind.names_a_thing}

        def read(name: str, value: str) -> Value:
            found = addressed(value.strip(), self.request, snapshot) if name in things else ()
            return next((each.node for each in found if isinstance(each.node, NamedNode)), value)

        values = {name: [read(name, each) for each in given] for name, given in self.values.items()}
        return bind(self.text, "query", values)

    def context(self) -> Context:
        topics: dict[str, list[Bundled]] = {topic: [] for topic in _TOPICS.values()}
        for query in bundled().values():
            subject = next((each.name for each in query.parameters.values() if each.required), None)
            topics[_TOPICS.get(subject, _TOPICS[None])].append(query)
        return {
            "title": self.chosen.question if self.chosen else "Query the graph",
            "form": self,
            "topics": topics,
            "longest_address": _LONGEST_ADDRESS,
            "is_too_long": len(urlencode(self.request.fields)) >= _LONGEST_ADDRESS,
            "answer": None,
            "error": None,
            "hints": [],
        }


def query_page(request: Request, snapshot: Snapshot) -> Reply:
    """The page, with the answer if the request holds a query that is ready to run."""
    form = _Form(request)
    context, format = form.context(), request.field("format")
    if request.field("query") is not None and form.missing:
        raise UsageError(f"fill in {form.missing[0].name}: {form.missing[0].kind.takes}")
    if request.field("query") is not None or (form.chosen and not form.missing):
        text, notes = respelt(form.bound(snapshot), snapshot.graph)
        if format and format != "html":
            return _file(text, form.chosen.name if form.chosen else "answer", request, snapshot)
        answer = _answer(text, request, snapshot)
        notes += notes_on(text, snapshot.graph, snapshot.base, empty=bool(answer["says_none"]))
        context |= {"answer": answer, "hints": notes}
    reply = render("query", request.root, about(snapshot), context)
    Bounded(request.limits.max_result).write(reply.body)  # Raises if the page is over the limit.
    return reply


def failed_page(request: Request, about: About, error: BibliftError) -> Reply:
    """The page with the reason why the query has no answer. It does not touch the graph."""
    context = _Form(request).context() | {"error": str(error)}
    return render("query", request.root, about, context, status_of(error))


def _answer(text: str, request: Request, snapshot: Snapshot) -> Context:
    number, started = page_number(request, "page"), time.perf_counter()
    with answered(text, request, snapshot) as result:
        if isinstance(result, QueryBoolean):
            return {"boolean": bool(result), "says_none": not result}
        columns, rows = table_of(result)
        found = list(islice(rows, (number - 1) * _ROWS, number * _ROWS + 1))
    links = Links(request, snapshot)
    return {
        "milliseconds": round(1000 * (time.perf_counter() - started)),
        "columns": columns,
        "rows": [_linked([links.term(term) for term in row]) for row in found[:_ROWS]],
        "says_none": number == 1 and says_none(found),
        "number": number,
        "offset": (number - 1) * _ROWS,
        "has_more": len(found) > _ROWS,
        "is_graph": form_of(text) in GRAPH_FORMS,
    }


def _linked(row: list[TermView]) -> list[TermView]:
    """A text that is the title or name of a resource in its row leads to that resource's page."""
    pages = {cell.note: cell.address for cell in row if cell.is_iri and cell.note}
    return [cell if cell.is_iri else replace(cell, address=pages.get(cell.text)) for cell in row]


def _file(text: str, name: str, request: Request, snapshot: Snapshot) -> Reply:
    """The whole answer. Its CSV is meant for a spreadsheet, unlike the endpoint's."""
    format, out = request.field("format") or "", Bounded(request.limits.max_result)
    with answered(text, request, snapshot) as result:
        if format in FORMATS:
            return bibliography(publications_of(result), format, name, request, snapshot)
        if format == "csv":
            write_answer(result, "spreadsheet", out)
            body = out.getvalue()
        else:
            format, body = document(result, request)
    headers = saved_as(name, EXTENSIONS[format])
    return Reply(body, MEDIA_TYPES[format][0], headers=headers)
