"""The SPARQL protocol, and which library carries a request.

SPARQLWrapper carries `query --endpoint`. It sends through urllib's opener, of which a process has
only one. The usual opener turns a redirected POST into an empty GET and passes a Basic login on to
any host, and after a 400 or 500 the server's explanation is left only inside an exception's text.
A query runs in a worker process of ours, where we may install an opener that does none of that.

httpx carries the rest:
- push and `--link-dblp`. They run in the caller's process, whose opener is not ours to replace,
  and their many requests should share a connection.
- a query with a login. SPARQLWrapper must be told the scheme and realm beforehand; it sends Basic
  unasked, and for Digest it installs an opener of its own.
- a query through a proxy, since urllib ignores ALL_PROXY.
"""

import urllib.request
from functools import partial
from http.client import HTTPException, IncompleteRead
from typing import NamedTuple
from urllib.parse import quote_plus, urlencode

import httpx

from biblift.web.session import USER_AGENT, Session

_JSON = "application/sparql-results+json,application/json,text/javascript,application/javascript"
# Some servers garble text unless the content type names UTF-8.
_FORM = "application/x-www-form-urlencoded; charset=utf-8"
_UPDATE = "application/sparql-update; charset=utf-8"
_GRAPH_FIELD = "default-graph-uri"


class Post(NamedTuple):
    """What `Session.send` takes after the URL."""

    body: bytes
    headers: dict[str, str]


def query_post(url: httpx.URL, text: bytes, accept: str = _JSON) -> Post:
    if _has_access_token(url):
        return Post(text, {"Content-Type": "application/sparql-query", "Accept": accept})
    return _form("query", text, accept)


def _has_access_token(url: httpx.URL) -> bool:
    """Such a URL is QLever's, which refuses a form if the URL has parameters."""
    return "access-token" in url.params


def update_post(text: bytes, *, as_form: bool) -> Post:
    if as_form:
        return _form("update", text, _JSON)
    return Post(text, {"Content-Type": _UPDATE, "Accept": _JSON})


def _form(field: str, text: bytes, accept: str) -> Post:
    body = f"{field}={quote_plus(text, safe='/')}".encode()
    return Post(body, {"Content-Type": _FORM, "Accept": accept})


def query_from_worker(session: Session, url: httpx.URL, text: str, accept: str) -> httpx.Response:
    """Send a query once. Only for a worker process, since it may replace urllib's opener."""
    uses_proxy = bool(urllib.request.getproxies().keys() - {"no"})
    body, headers = query_post(url, text.encode(), accept)
    if _has_access_token(url):
        return session.send(url, body, headers, retries=0)
    # The protocol wants a form's dataset in the form, and QLever insists on that.
    if graphs := url.params.get_list(_GRAPH_FIELD):
        url = url.copy_remove_param(_GRAPH_FIELD)
        body += f"&{urlencode({_GRAPH_FIELD: graphs}, doseq=True)}".encode()
    if url.password or uses_proxy:
        return session.send(url, body, headers, retries=0)
    return session.follow(url, partial(_through_sparqlwrapper, text, graphs, accept), has_body=True)


def _through_sparqlwrapper(
    text: str, graphs: list[str], accept: str, url: httpx.URL
) -> httpx.Response:
    from SPARQLWrapper import POST, SPARQLWrapper

    _install_plain_opener(url)
    client = SPARQLWrapper(str(url), agent=USER_AGENT)
    client.setMethod(POST)
    client.setOnlyConneg(True)
    for graph in graphs:
        client.addParameter(_GRAPH_FIELD, graph)
    client.addCustomHttpHeader("Content-Type", _FORM)
    client.addCustomHttpHeader("Accept", accept)
    client.addCustomHttpHeader("Accept-Encoding", "gzip")
    # setQuery guesses the kind of request, and can take a word like "address" for the update ADD.
    client.queryString = text
    try:
        with client.query().response as answer:
            content = answer.read()
    except IncompleteRead:
        raise httpx.ReadError("the server hung up without sending complete data") from None
    except (OSError, HTTPException) as error:
        raise httpx.TransportError(str(getattr(error, "reason", error))) from None
    response = httpx.Response(
        answer.status,
        headers=httpx.Headers(answer.getheaders(), encoding="latin-1"),
        stream=httpx.ByteStream(content),
        request=httpx.Request("POST", url),
        extensions={"reason_phrase": answer.reason.encode("latin-1")},
    )
    response.read()  # Unpacks gzip.
    if response.has_redirect_location:
        response.next_request = httpx.Request("POST", url.join(response.headers["location"]))
    return response


def _install_plain_opener(url: httpx.URL) -> None:
    """One that hands back every answer as it is, and trusts the certificates that httpx does."""
    opener = urllib.request.OpenerDirector()
    if url.scheme == "https":
        opener.add_handler(urllib.request.HTTPSHandler(context=httpx.create_ssl_context()))
    else:
        opener.add_handler(urllib.request.HTTPHandler())
    urllib.request.install_opener(opener)
