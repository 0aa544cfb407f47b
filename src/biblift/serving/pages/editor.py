"""The query page: an editor, the bundled queries with their forms, and the answer as a table."""

import time
from collections.abc import Iterable
from itertools import islice

from pyoxigraph import QueryBoolean, QuerySolutions

from biblift.errors import BibliftError
from biblift.querying.formats import TRIPLE_COLUMNS
from biblift.querying.hints import hints
from biblift.querying.local import Query, evaluated
from biblift.querying.preparing import Bundled, bind, bundled
from biblift.querying.tokens import GRAPH_FORMS, form_of
from biblift.serving.messages import Bounded, Reply, Request, status_of
from biblift.serving.pages.lists import page_number
from biblift.serving.pages.rendering import Links, render
from biblift.store.snapshot import Snapshot

_ROWS = 100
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


def query_page(request: Request, snapshot: Snapshot) -> Reply:
    """The page, with the answer if the request holds a query that is ready to run."""
    context = _form(request)
    text = request.field("query")
    if text is None and (chosen := bundled().get(request.field("name") or "")):
        values = {name: [*filter(None, request.values(name))] for name in chosen.parameters}
        if all(values[each.name] for each in chosen.parameters.values() if each.required):
            text = bind(chosen.text, chosen.name, {k: v for k, v in values.items() if v})
    if text is not None:
        context |= {"text": text, "answer": _answer(text, request, snapshot), "hints": hints(text)}
    reply = render("query", request.root, context)
    Bounded(request.limits.max_result).write(reply.body)
    return reply


def failed_page(request: Request, error: BibliftError) -> Reply:
    """The page with the reason why the query has no answer. It does not touch the graph."""
    return render("query", request.root, _form(request) | {"error": str(error)}, status_of(error))


def _form(request: Request) -> dict[str, object]:
    chosen = bundled().get(request.field("name") or "")
    topics: dict[str, list[Bundled]] = {topic: [] for topic in _TOPICS.values()}
    for query in bundled().values():
        subject = next((each.name for each in query.parameters.values() if each.required), None)
        topics[_TOPICS[subject]].append(query)
    return {
        "topics": topics,
        "chosen": chosen,
        "given": dict(request.fields),
        "text": request.field("query") or (chosen.text if chosen else _FIRST_QUERY),
        "answer": None,
        "error": None,
        "hints": [],
    }


def _answer(text: str, request: Request, snapshot: Snapshot) -> dict[str, object]:
    is_graph = form_of(text) in GRAPH_FORMS
    number, started = page_number(request, "page"), time.perf_counter()
    query = Query(text, allow_service=request.limits.allow_service)
    rows: Iterable[Iterable[object]]
    with evaluated(snapshot.graph, snapshot.base, query) as result:
        if isinstance(result, QueryBoolean):
            return {"boolean": bool(result)}
        if isinstance(result, QuerySolutions):
            columns, rows = [variable.value for variable in result.variables], result
        else:
            columns, rows = [*TRIPLE_COLUMNS], result
        found = list(islice(rows, (number - 1) * _ROWS, number * _ROWS + 1))
    links = Links(request, snapshot)
    return {
        "milliseconds": round(1000 * (time.perf_counter() - started)),
        "columns": columns,
        "rows": [[links.term(term) for term in row] for row in found[:_ROWS]],
        "number": number,
        "offset": (number - 1) * _ROWS,
        "has_more": len(found) > _ROWS,
        "is_graph": is_graph,
    }
