"""Asking a remote endpoint. An answer that may be cut is an error."""

from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple
from xml.parsers import expat

import httpx
import orjson
from pyoxigraph import (
    NamedNode,
    QuadParser,
    QueryResultsFormat,
    QuerySolutions,
    RdfFormat,
    Store,
    parse,
    parse_query_results,
)

from biblift import workers
from biblift.errors import ServiceError, UsageError
from biblift.querying.formats import Answer
from biblift.querying.hints import hints, left_out
from biblift.querying.reasons import foreign_terms
from biblift.querying.saved import SavedAnswer
from biblift.querying.tokens import GRAPH_FORMS, form_of, with_prefixes
from biblift.querying.years import with_years_as_numbers
from biblift.web.addresses import parse_url, shown
from biblift.web.login import login_in
from biblift.web.session import Session
from biblift.web.sparql import query_from_worker
from biblift.writing.entries import READ

_ROWS = "application/sparql-results+json, application/sparql-results+xml;q=0.9"
_GRAPH = "text/turtle, application/n-triples;q=0.9, application/rdf+xml;q=0.8"
_SELF_DELIMITING = (RdfFormat.RDF_XML, RdfFormat.JSON_LD)
_ROW_LIMIT = "x-sparql-maxrows"
_SILENT_SECONDS = 24 * 3600
_WORKS_AT_ONCE = 50
_PARTS = (
    "?work ?p ?o BIND (?work AS ?s)",
    "?work dblp:hasSignature|dblp:createdBy|dblp:publishedInStream ?s . ?s ?p ?o",
    "?work dblp:publishedAsPartOf ?s . ?s ?p ?o",
    "?work dblp:publishedAsPartOf/(dblp:hasSignature|dblp:createdBy) ?s . ?s ?p ?o",
)


class Remote(NamedTuple):
    endpoint: str
    graph: str | None
    """The named graph that is asked in place of the default one."""
    base: str


def answer_to_file(
    remote: Remote, text: str, format: str, output: Path, timeout: float | None
) -> list[str]:
    """Write an endpoint's whole answer, and give what may have made it empty.

    The request is made by a worker, since a socket's timeout does not bound a slow answer.
    """
    return workers.call(partial(_answer, remote, text, format, output), timeout=timeout)


def _answer(remote: Remote, text: str, format: str, output: Path) -> list[str]:
    url = parse_url(remote.endpoint, "--endpoint")
    if remote.graph is not None:
        url = url.copy_add_param("default-graph-uri", remote.graph)
    # The login in the environment is for the endpoint that the user pushes to, not for any.
    with closing(Session({url: login_in(url)}, retries=0, timeout=_SILENT_SECONDS)) as session:
        try:
            saved = SavedAnswer(_as_meant(session, url, text), text, format, output)
            saved.write(remote.base, partial(_works, session, url))
            notes = list(left_out(text, partial(_ask, session, url)))
            if saved.is_empty():
                notes += [*hints(text), *foreign_terms(text, remote.base, None)]
            return notes
        except (ValueError, SyntaxError, expat.ExpatError) as error:
            message = f"{shown(url)}: the answer is cut short or is no SPARQL answer: {error}"
            raise ServiceError(message) from None
        except OSError as error:
            raise ServiceError(f"{output.parent.parent}: cannot write here: {error}") from error


def _as_meant(session: Session, url: httpx.URL, text: str) -> Answer:
    ask = partial(_ask, session, url)
    meant = with_years_as_numbers(text, lambda asked: bool(ask(asked)), only_dblp=True)
    try:
        return ask(meant)
    except UsageError:
        if meant != text:  # A mistake is told of in the user's own text.
            ask(text)
        raise


def _ask(session: Session, url: httpx.URL, text: str) -> Answer:
    if (form := form_of(text)) in GRAPH_FORMS:
        return _whole_graph(session, url, text)
    answer = _rows(_whole(session, _send(session, url, text, _ROWS)))
    return _truth(answer) if form == "ASK" and isinstance(answer, QuerySolutions) else answer


def _works(session: Session, url: httpx.URL, iris: list[str]) -> Store:
    """The statements that a list of these works is made of."""
    graph = Store()
    for start in range(0, len(iris), _WORKS_AT_ONCE):
        works = " ".join(str(NamedNode(iri)) for iri in iris[start : start + _WORKS_AT_ONCE])
        parts = " UNION ".join(f"{{ VALUES ?work {{ {works} }} {part} }}" for part in _PARTS)
        text = f"CONSTRUCT {{ ?s ?p ?o }} WHERE {{ {parts} FILTER (?p IN ({', '.join(READ)})) }}"
        graph.extend(_whole_graph(session, url, text))
    return graph


def _send(session: Session, url: httpx.URL, text: str, accept: str) -> httpx.Response:
    return query_from_worker(session, url, with_prefixes(text), accept)


def _whole(session: Session, response: httpx.Response) -> httpx.Response:
    """The response, unless it is a refusal or bears a sign of being cut."""
    if response.status_code == 400:
        raise UsageError(str(session.failure(response)))
    if not response.is_success:
        raise session.failure(response)
    # Virtuoso cuts an answer at a number of rows or of seconds, and still says 200.
    if limit := response.headers.get(_ROW_LIMIT):
        raise _cut_at(limit, response.url)
    if response.status_code == 206 or response.headers.get("x-sql-state") == "S1TAT":
        raise ServiceError(f"{shown(response.url)}: the server ran out of time and cut the answer")
    if _media_type(response) == "text/html":
        raise ValueError("it is a web page; is this the endpoint's own address?")
    if "xml" in _media_type(response):
        expat.ParserCreate().Parse(response.content, True)  # Oxigraph takes unclosed elements.
    return response


def _cut_at(limit: str, url: httpx.URL) -> ServiceError:
    return ServiceError(
        f"{shown(url)}: the server cut the answer at its limit of {limit} rows;"
        " ask for fewer, with ORDER BY, LIMIT and OFFSET"
    )


def _whole_graph(session: Session, url: httpx.URL, text: str) -> QuadParser:
    response = _whole(session, _send(session, url, text, _GRAPH))
    if not _shows_its_end(response):
        response = _whole(session, _send(session, url, text, RdfFormat.RDF_XML.media_type))
    # Virtuoso cuts a graph one triple past its row limit, with no sign at all; but it names that
    # limit when asked for as many rows. Behind a proxy, only a round number gives it away.
    limit = sum(1 for _ in _graph(response)) - 1
    if limit > 0 and ("Virtuoso" in response.headers.get("server", "") or limit % 100 == 0):
        digits = (f"VALUES ?d{n} {{ 0 1 2 3 4 5 6 7 8 9 }}" for n in range(len(str(limit))))
        probe = _send(session, url, f"SELECT ?d0 {{ {' '.join(digits)} }} LIMIT {limit}", _ROWS)
        if probe.headers.get(_ROW_LIMIT) == str(limit):
            raise _cut_at(str(limit), url)
    return _graph(response)


def _media_type(response: httpx.Response) -> str:
    return str(response.headers.get("content-type", "")).partition(";")[0].strip().lower()


def _shows_its_end(response: httpx.Response) -> bool:
    """Turtle that is cut between two statements is still Turtle, so there HTTP has to tell."""
    framed = "content-length" in response.headers or "transfer-encoding" in response.headers
    return framed or RdfFormat.from_media_type(_media_type(response)) in _SELF_DELIMITING


def _graph(response: httpx.Response) -> QuadParser:
    format = RdfFormat.from_media_type(_media_type(response))
    if format is None:
        raise ValueError(f"its type is {_media_type(response)!r}")
    if not _shows_its_end(response):
        raise ValueError("the server does not say where it ends")
    return parse(response.content, format, base_iri=shown(response.url), without_named_graphs=True)


def _rows(response: httpx.Response) -> Answer:
    if "xml" in _media_type(response):
        return parse_query_results(response.content, QueryResultsFormat.XML)
    document = orjson.loads(response.content)
    try:
        rows = document["results"]["bindings"] if "boolean" not in document else []
        for term in (term for row in rows for term in row.values() if term["type"] == "bnode"):
            term["value"] = "b" + term["value"].encode().hex()  # Virtuoso's are no valid labels.
    except (KeyError, TypeError, AttributeError):
        raise ValueError("it is JSON of another shape") from None
    return parse_query_results(orjson.dumps(document), QueryResultsFormat.JSON)


def _truth(rows: QuerySolutions) -> Answer:
    """Virtuoso answers ASK with a table: one row that holds 1, or none."""
    holds = any(getattr(row[0], "value", None) in ("1", "true") for row in rows)
    return parse_query_results(orjson.dumps({"boolean": holds}), QueryResultsFormat.JSON)
