"""Asking a remote endpoint, through SPARQLWrapper. An answer that may be cut is an error."""

import html
import re
from ast import literal_eval
from dataclasses import dataclass
from functools import partial
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.parse import parse_qsl, quote, urlsplit
from xml.parsers import expat

import orjson
from pyoxigraph import QueryResultsFormat, RdfFormat, parse, parse_query_results
from SPARQLWrapper import GET, POST, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import SPARQLWrapperException

from biblift import __version__
from biblift.errors import ServiceError, UsageError
from biblift.querying.formats import Answer, write_answer
from biblift.querying.tokens import GRAPH_FORMS, form_of, with_prefixes
from biblift.store import worker

_ROWS = "application/sparql-results+json, application/sparql-results+xml;q=0.9"
_GRAPH = "text/turtle, application/n-triples;q=0.9, application/rdf+xml;q=0.8"
_RDF_XML = "application/rdf+xml"
_LONGEST_GET = 1500
_LONGEST_MESSAGE = 1000


@dataclass(frozen=True)
class _Reply:
    media_type: str
    body: bytes
    framed: bool
    """Whether HTTP itself would have shown a cut."""


class _Client(SPARQLWrapper):
    """Told the query's form, as SPARQLWrapper's own guess can take a query for an update."""

    def _parseQueryType(self, query: str) -> str:  # noqa: N802
        return "SELECT"


def answer_to_file(
    endpoint: str, text: str, format: str, output: Path, timeout: float | None
) -> None:
    """Write an endpoint's whole answer, in a format of `querying.formats`.

    The request is made by a worker, since a socket's timeout does not bound a slow answer.
    """
    worker.call(partial(_answer, endpoint, text, format, output), timeout=timeout)


def _answer(endpoint: str, text: str, format: str, output: Path) -> None:
    is_graph = form_of(text) in GRAPH_FORMS
    text = with_prefixes(text)
    reply = _request(endpoint, text, _GRAPH if is_graph else _ROWS)
    if is_graph and not reply.framed and "xml" not in reply.media_type:
        # Turtle that is cut between two statements is still Turtle; XML shows its end.
        reply = _request(endpoint, text, _RDF_XML)
    try:
        if reply.media_type == "text/html":
            raise ValueError("it is a web page; is this the endpoint's own address?")
        if "xml" in reply.media_type:
            expat.ParserCreate().Parse(reply.body, True)  # Oxigraph accepts unclosed elements.
        with output.open("wb") as out:
            write_answer(_graph(reply, endpoint) if is_graph else _rows(reply), format, out)
    except (ValueError, SyntaxError, expat.ExpatError) as error:
        message = f"{endpoint}: the answer is cut short or is no SPARQL answer: {error}"
        raise ServiceError(message) from None
    except OSError as error:
        raise ServiceError(f"{output.parent.parent}: cannot write here: {error}") from error


def _rows(reply: _Reply) -> Answer:
    if "xml" in reply.media_type:
        return parse_query_results(reply.body, QueryResultsFormat.XML)
    document = orjson.loads(reply.body)
    try:
        rows = document["results"]["bindings"] if "boolean" not in document else []
        for term in (term for row in rows for term in row.values() if term["type"] == "bnode"):
            term["value"] = "b" + term["value"].encode().hex()  # Virtuoso's are no valid labels.
    except (KeyError, TypeError, AttributeError):
        raise ValueError("it is JSON of another shape") from None
    return parse_query_results(orjson.dumps(document), QueryResultsFormat.JSON)


def _graph(reply: _Reply, endpoint: str) -> Answer:
    format = RdfFormat.from_media_type(reply.media_type)
    if format is None:
        raise ValueError(f"its type is {reply.media_type}")
    if not reply.framed and format not in (RdfFormat.RDF_XML, RdfFormat.JSON_LD):
        raise ValueError("the server does not say where it ends")
    return parse(
        reply.body, format, base_iri=quote(endpoint, "%/:?=&[]"), without_named_graphs=True
    )


def _request(endpoint: str, text: str, accept: str) -> _Reply:
    client = _client(endpoint)
    client.setQuery(text)
    client.setMethod(GET if len(quote(text)) <= _LONGEST_GET else POST)
    client.addCustomHttpHeader("Accept", accept)
    try:
        with client.query().response as response:
            headers = response.headers
            framed = response.length is not None or bool(response.chunked)
            body = response.read()
    except SPARQLWrapperException as error:
        status = error.__context__
        assert isinstance(status, HTTPError)
        raise _refusal(endpoint, status, _body_of(error)) from None
    except HTTPError as error:
        raise _refusal(endpoint, error, error.read().decode(errors="replace")) from None
    except URLError as error:
        raise ServiceError(f"{endpoint}: cannot be reached: {error.reason}") from None
    except (HTTPException, OSError) as error:
        raise ServiceError(f"{endpoint}: the answer was cut short: {error!r}") from None
    # Virtuoso cuts an answer at a number of rows or of seconds, and still says 200.
    if rows := headers.get("X-SPARQL-MaxRows"):
        raise ServiceError(
            f"{endpoint}: the server cut the answer at its limit of {rows} rows;"
            " ask for fewer, with ORDER BY, LIMIT and OFFSET"
        )
    if headers.get("X-SQL-State") == "S1TAT":
        raise ServiceError(f"{endpoint}: the server ran out of time and cut the answer")
    return _Reply(headers.get_content_type(), body, framed)


def _client(endpoint: str) -> _Client:
    try:
        url = urlsplit(endpoint)
        valid = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        valid = False
    if "@" in endpoint.partition("//")[2].partition("/")[0]:
        raise UsageError("--endpoint: an address with a login in it is not supported")
    if not valid:
        raise UsageError(f"{endpoint}: --endpoint takes an http or https address")
    address = f"{url.scheme}://{url.netloc}{quote(url.path, '%/:@')}"
    client = _Client(address, agent=f"biblift/{__version__}")
    client.setOnlyConneg(True)
    for name, value in parse_qsl(url.query):
        client.addParameter(name, value)
    return client


def _body_of(error: SPARQLWrapperException) -> str:
    """SPARQLWrapper keeps the server's message only as the repr of its bytes."""
    shown = str(error).partition("Response:\n")[2]
    return str(literal_eval(shown).decode(errors="replace")) if shown else ""


def _refusal(endpoint: str, status: HTTPError, body: str) -> UsageError | ServiceError:
    if status.headers.get_content_type() == "text/html":
        body = " ".join(html.unescape(re.sub(r"<[^<>]*>", " ", body)).split())
    body = re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", body.strip()[:_LONGEST_MESSAGE])
    message = f"{endpoint}: answered {status.code} {status.reason}" + (f": {body}" if body else "")
    return UsageError(message) if status.code == 400 else ServiceError(message)
