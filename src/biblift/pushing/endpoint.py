"""The SPARQL and Graph Store protocols, spoken to one server, and where it keeps each service."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

import httpx
import msgspec

from biblift.errors import ServiceError
from biblift.web.addresses import parse_url
from biblift.web.login import HOW_TO_LOG_IN, find_login
from biblift.web.session import NoAnswerError, Session, is_transient
from biblift.web.sparql import query_post, update_post

# RDF4J and GraphDB would otherwise answer with inferred triples.
_NO_INFERENCE = {"infer": "false"}
# Unless they are told so, their default graph is the union of all graphs, also in DELETE DATA.
_QUERY_DEFAULT_ONLY = {"default-graph-uri": "http://www.openrdf.org/schema/sesame#nil"}
_DELETE_DEFAULT_ONLY = {"remove-graph-uri": "null"}

_SIBLINGS = {
    # Last segment of the update URL: those of the query and Graph Store URLs; "" is the parent.
    "update": (("query", "sparql", ""), ("store", "data")),  # Oxigraph, Fuseki
    "sparql-auth": (("sparql-auth",), ("sparql-graph-crud-auth",)),  # Virtuoso
    "sparql": (("sparql",), ("sparql-graph-crud", "store")),  # Virtuoso without login, Oxigraph
    "statements": (("",), ("rdf-graphs/service",)),  # GraphDB, RDF4J
}

Row = dict[str, dict[str, str]]
"""A variable's name -> its term, as the JSON results format has it."""

_TIMEOUT = 900
_LARGE_BODY = 1 << 16
_TOO_LARGE = re.compile(
    r"too (large|long|big|many)|memory exhausted|out ?of ?memory|stack ?overflow"
    r"|(size|length)\b.{0,40}\b(exceed|limit)|exceed.{0,40}\b(size|length|limit)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Addresses:
    """An endpoint's update URL, and the URLs to try, in order, for its other two services."""

    update: httpx.URL
    queries: list[httpx.URL]
    stores: list[httpx.URL]
    store_is_guessed: bool
    default_graph_query: dict[str, str]
    """The parameters of a query about the default graph. They hide the named graphs."""
    default_graph_update: dict[str, str]
    """The parameters of an update that deletes from the default graph."""


def addresses(to: str, query_url: str | None = None, store_url: str | None = None) -> Addresses:
    """An endpoint's URLs, by convention where the user names none. `store_url` may be "none".

    >>> found = addresses("http://localhost:7200/repositories/papers/statements")
    >>> found.queries[0].path, found.stores[0].path
    ('/repositories/papers', '/repositories/papers/rdf-graphs/service')
    """
    update = parse_url(to, "--to")
    parent, _, last = update.raw_path.partition(b"?")[0].decode().rstrip("/").rpartition("/")

    def sibling(name: str) -> httpx.URL:
        return update.copy_with(path=f"{parent}/{name}" if name else parent or "/")

    queries, stores = ([sibling(name) for name in names] for names in _SIBLINGS.get(last, ((), ())))
    is_rdf4j = last == "statements"
    if is_rdf4j:
        queries = [url.copy_merge_params(_NO_INFERENCE) for url in queries]
    elif update not in queries:
        queries.append(update)
    if query_url is not None:
        queries = [parse_url(query_url, "--query-url")]
    if store_url is not None:
        stores = [] if store_url == "none" else [parse_url(store_url, "--store-url")]
    return Addresses(
        update,
        queries,
        stores,
        store_is_guessed=store_url is None,
        default_graph_query=_QUERY_DEFAULT_ONLY if is_rdf4j and query_url is None else {},
        default_graph_update=_DELETE_DEFAULT_ONLY if is_rdf4j else {},
    )


class TooLargeError(ServiceError):
    """The server refused a request, or gave up on it, in a way that a smaller one may avoid."""


class ReadOnlyStoreError(ServiceError):
    """A guessed Graph Store service gives triples, but takes none from us."""


class Endpoint:
    def __init__(self, addresses: Addresses, retries: int) -> None:
        self._addresses = addresses
        self._query_urls = list(addresses.queries)
        self._store_urls = list(addresses.stores)
        self._updates_as_form = False
        urls = [addresses.update, *addresses.queries, *addresses.stores]
        logins = {
            url: find_login(url if url.userinfo else _with_user(url, urls[0])) for url in urls
        }
        self._session = Session(logins, retries=retries, timeout=_TIMEOUT)
        self.bytes_sent = 0
        self.software: str | None = None
        """The Server header, once connected."""

    def close(self) -> None:
        self._session.close()

    def connect(self, *, insist: bool) -> None:
        """Find the query service. Unless we `insist`, a transient failure is left for later."""
        if self.software is not None:
            return
        probe = b"SELECT ?n { VALUES ?n { 1 } }"
        answers = []
        for url in self._query_urls:
            try:
                retries = None if insist else 0
                response = self._session.send(url, *query_post(url, probe), retries=retries)
            except NoAnswerError:
                if insist:
                    raise
                return
            if _rows(response):
                self._query_urls = [url]
                self.software = response.headers.get("server", "")
                return
            if is_transient(response) and not insist:
                return
            if response.status_code == 401 or is_transient(response):
                raise self._failure(response)
            answers.append(response)
        advice = "no SPARQL query service is there; check --to, or give --query-url"
        raise self._failure(answers[0], advice)

    def select(self, query: bytes, *, of_default_graph: bool) -> list[Row]:
        """The rows of a SELECT query."""
        url = self._query_urls[0]
        if of_default_graph and (parameters := self._addresses.default_graph_query):
            url = url.copy_merge_params(parameters)
        response = self._post(url, *query_post(url, query))
        rows = _rows(response)
        # Virtuoso answers a query that ran out of time with status 200 and some of the rows.
        if rows is None or "x-sql-state" in response.headers:
            raise self._failure(response, "that is no whole answer to a query")
        return rows

    def update(self, text: bytes, *, deletes_from_default: bool = False) -> None:
        url = self._addresses.update
        if deletes_from_default and (parameters := self._addresses.default_graph_update):
            url = url.copy_merge_params(parameters)
        response = self._post(url, *update_post(text, as_form=self._updates_as_form))
        if response.status_code == 415 and not self._updates_as_form:
            self._updates_as_form = True
            self.update(text, deletes_from_default=deletes_from_default)
        elif not response.is_success:
            raise self._failure(response)

    @property
    def has_store(self) -> bool:
        return bool(self._store_urls)

    @property
    def guesses_store(self) -> bool:
        """Whether there are Graph Store URLs to try that the user did not name."""
        return self._addresses.store_is_guessed and self.has_store

    def find_store(self, graph: str | None, is_right: Callable[[bytes], bool]) -> bool:
        """Whether a Graph Store service gives the right triples; if so, `upload` will use it."""
        while self._store_urls:
            accept = {"Accept": "application/n-triples, text/turtle;q=0.9"}
            with suppress(ServiceError):
                response = self._session.send(self._store_url(graph), headers=accept, retries=0)
                if response.is_success and is_right(response.content):
                    return True
            del self._store_urls[0]
        return False

    def upload(self, triples: bytes, graph: str | None) -> None:
        kind = {"Content-Type": "application/n-triples; charset=utf-8"}
        response = self._post(self._store_url(graph), triples, kind)
        if self.guesses_store and response.status_code in (401, 403, 404, 405, 415, 501):
            raise ReadOnlyStoreError(str(self._failure(response)))
        if not response.is_success:
            raise self._failure(response, "" if self.guesses_store else "check --store-url")

    def _store_url(self, graph: str | None) -> httpx.URL:
        url = self._store_urls[0]
        target = urlencode({"graph": graph}) if graph else "default"
        return url.copy_with(query=b"&".join(filter(None, [url.query, target.encode()])))

    def _post(self, url: httpx.URL, body: bytes, headers: dict[str, str]) -> httpx.Response:
        """Raises TooLargeError where sending less is the better way to try again."""
        self.bytes_sent += len(body)
        if len(body) > _LARGE_BODY and self._session.retries:
            # Proxies turn a large body down by hanging up, or by running out of time.
            try:
                response = self._session.send(url, body, headers, again=_worth_repeating, retries=1)
            except NoAnswerError as error:
                if error.connected:
                    raise TooLargeError(str(error)) from None
            else:
                if response.status_code in (502, 504):
                    raise TooLargeError(str(self._failure(response)))
                if not _worth_repeating(response):
                    return response
                self._session.wait_as_asked(response)
        return self._session.send(url, body, headers, again=_worth_repeating)

    def _failure(self, response: httpx.Response, advice: str = "") -> ServiceError:
        if response.status_code in (401, 403):
            advice = f"to log in, {HOW_TO_LOG_IN}"
        if _is_too_large(response):
            return TooLargeError(str(self._session.failure(response)))
        return self._session.failure(response, advice if response.status_code < 500 else "")


def _with_user(url: httpx.URL, update_url: httpx.URL) -> httpx.URL:
    """A login in the update URL also goes for the other services of its host."""
    return url.copy_with(userinfo=update_url.userinfo) if url.host == update_url.host else url


def _is_too_large(response: httpx.Response) -> bool:
    if response.status_code in (400, 500):
        return _TOO_LARGE.search(response.text[:2000].partition("\nSPARQL query:")[0]) is not None
    return response.status_code == 413


def _worth_repeating(response: httpx.Response) -> bool:
    return is_transient(response) and not _is_too_large(response)


class _Results(msgspec.Struct):
    bindings: list[dict[str, dict[str, Any]]]


class _Answer(msgspec.Struct):
    results: _Results


def _rows(response: httpx.Response) -> list[Row] | None:
    try:
        rows = msgspec.json.decode(response.text, type=_Answer).results.bindings
    except (msgspec.DecodeError, ValueError):
        return None
    return rows if response.is_success else None
