"""Asking a remote endpoint, through SPARQLWrapper. An answer that may be cut is an error."""

from contextlib import closing
from functools import partial
from pathlib import Path
from xml.parsers import expat

import httpx
import orjson
from pyoxigraph import QueryResultsFormat, QuerySolutions, RdfFormat, parse, parse_query_results
from SPARQLWrapper import SELECT, URLENCODED

from biblift.errors import ServiceError, UsageError
from biblift.querying.formats import Answer, write_answer
from biblift.querying.tokens import GRAPH_FORMS, form_of, with_prefixes
from biblift.store import worker
from biblift.web.addresses import parse_url, shown
from biblift.web.login import Password
from biblift.web.session import Session
from biblift.web.sparql import SparqlRequest

_ROWS = "application/sparql-results+json, application/sparql-results+xml;q=0.9"
_GRAPH = "text/turtle, application/n-triples;q=0.9, application/rdf+xml;q=0.8"
_SELF_DELIMITING = (RdfFormat.RDF_XML, RdfFormat.JSON_LD)
_SILENT_SECONDS = 24 * 3600


def answer_to_file(
    endpoint: str, text: str, format: str, output: Path, timeout: float | None
) -> None:
    """Write an endpoint's whole answer, in a format of `querying.formats`.

    The request is made by a worker, since a socket's timeout does not bound a slow answer.
    """
    worker.call(partial(_answer, endpoint, text, format, output), timeout=timeout)


def _answer(endpoint: str, text: str, format: str, output: Path) -> None:
    url, form = parse_url(endpoint, "--endpoint"), form_of(text)
    is_graph = form in GRAPH_FORMS
    response = _request(url, text, _GRAPH if is_graph else _ROWS)
    if is_graph and not _shows_its_end(response):
        response = _request(url, text, RdfFormat.RDF_XML.media_type)
    try:
        if _media_type(response) == "text/html":
            raise ValueError("it is a web page; is this the endpoint's own address?")
        if "xml" in _media_type(response):
            expat.ParserCreate().Parse(response.content, True)  # Oxigraph takes unclosed elements.
        answer = _graph(response) if is_graph else _rows(response)
        if form == "ASK" and isinstance(answer, QuerySolutions):
            answer = _truth(answer)
        with output.open("wb") as out:
            write_answer(answer, format, out)
    except (ValueError, SyntaxError, expat.ExpatError) as error:
        message = f"{shown(url)}: the answer is cut short or is no SPARQL answer: {error}"
        raise ServiceError(message) from None
    except OSError as error:
        raise ServiceError(f"{output.parent.parent}: cannot write here: {error}") from error


def _request(url: httpx.URL, text: str, accept: str) -> httpx.Response:
    request = SparqlRequest(SELECT, with_prefixes(text).encode(), URLENCODED)
    # The login in the environment is for the endpoint that the user pushes to, not for any.
    login = Password(url.username, url.password) if url.password else None
    with closing(Session({url: login}, retries=0, timeout=_SILENT_SECONDS)) as session:
        response = session.send(url, request.body, request.headers | {"Accept": accept})
        if response.status_code == 400:
            raise UsageError(str(session.failure(response)))
        if not response.is_success:
            raise session.failure(response)
    # Virtuoso cuts an answer at a number of rows or of seconds, and still says 200.
    if rows := response.headers.get("x-sparql-maxrows"):
        raise ServiceError(
            f"{shown(url)}: the server cut the answer at its limit of {rows} rows;"
            " ask for fewer, with ORDER BY, LIMIT and OFFSET"
        )
    if response.status_code == 206 or response.headers.get("x-sql-state") == "S1TAT":
        raise ServiceError(f"{shown(url)}: the server ran out of time and cut the answer")
    return response


def _media_type(response: httpx.Response) -> str:
    return str(response.headers.get("content-type", "")).partition(";")[0].strip().lower()


def _shows_its_end(response: httpx.Response) -> bool:
    """Turtle that is cut between two statements is still Turtle, so there HTTP has to tell."""
    framed = "content-length" in response.headers or "transfer-encoding" in response.headers
    return framed or RdfFormat.from_media_type(_media_type(response)) in _SELF_DELIMITING


def _graph(response: httpx.Response) -> Answer:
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
