"""Who may read: other sites' pages must not reach a private server through a visitor's browser.

A page has two ways in. It can ask across origins, or have its own host name resolve to this
machine, which only the Host header gives away.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.middleware.cors import CORSMiddleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from biblift.errors import UsageError
from biblift.serving import Limits

ANY = "*"

_DEFAULT_PORTS = {"http": 80, "https": 443}
_HOST = re.compile(r"(?:([\w.-]+)|\[([0-9a-fA-F:.]+)\])(?::[0-9]*)?")


@lru_cache(maxsize=64)
def host_name(authority: str) -> str:
    """A host as browsers spell it, without its port. Empty if it is no host.

    >>> host_name("Bücher.example.:8000"), host_name("[::1]:80"), host_name("a@localhost")
    ('xn--bcher-kva.example', '::1', '')
    """
    if match := _HOST.fullmatch(authority):
        with suppress(UnicodeError):
            return (match[1] or match[2]).lower().removesuffix(".").encode("idna").decode()
    return ""


@lru_cache(maxsize=64)
def is_loopback(host: str) -> bool:
    """Whether a name or an address can only mean this machine."""
    with suppress(ValueError):
        address = ip_address(host)
        return (getattr(address, "ipv4_mapped", None) or address).is_loopback
    return host == "localhost" or host.endswith(".localhost")


def checked(limits: Limits) -> Limits:
    """The limits, with their hosts and origins as browsers send them."""
    return limits._replace(
        allow_hosts=tuple(map(_allowed_host, limits.allow_hosts)),
        allow_origins=tuple(map(_allowed_origin, limits.allow_origins)),
    )


def _allowed_host(given: str) -> str:
    if name := (ANY if given == ANY else host_name(given)):
        return name
    raise UsageError(f'--allow-host takes a name such as graph.example.org, or *; not "{given}"')


def _allowed_origin(given: str) -> str:
    if given == ANY:
        return ANY
    with suppress(ValueError):
        url = urlsplit(given)
        if url.scheme and (name := host_name(url.netloc)) and url.path in ("", "/"):
            port = "" if url.port in (None, _DEFAULT_PORTS.get(url.scheme)) else f":{url.port}"
            return f"{url.scheme}://{f'[{name}]' if ':' in name else name}{port}"
    raise UsageError(
        "--allow-origin takes a site without a path, such as https://app.example.org, or *;"
        f' not "{given}"'
    )


class Gate:
    """Opens an application to all origins where it is published, and else only to those named."""

    def __init__(
        self, application: ASGIApp, limits: Limits, address: str, base: Callable[[], str]
    ) -> None:
        """`address` is listened on. `base` gives the graph's base, which a load may change."""
        cors = partial(
            CORSMiddleware, application, allow_methods=["GET", "HEAD", "POST"], allow_headers=["*"]
        )
        self._to_all = cors(allow_origins=[ANY])
        self._to_named = cors(allow_origins=limits.allow_origins, allow_private_network=True)
        self._limits = limits
        self._is_private = is_loopback(address)
        self._base = base

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._choose(scope)(scope, receive, send)

    def _choose(self, scope: Scope) -> ASGIApp:
        if not self._is_private:
            return self._to_all
        headers = {
            name.decode("latin-1"): text.decode("latin-1") for name, text in scope["headers"]
        }
        host = host_name(headers.get("host", "localhost"))
        if not is_loopback(host):
            if host and host == host_name(urlsplit(self._base()).netloc):
                return self._to_all
            if {host, ANY}.isdisjoint(self._limits.allow_hosts):
                return _refusal("this server does not answer under this name", "--allow-host")
        is_named = not {headers.get("origin"), ANY}.isdisjoint(self._limits.allow_origins)
        if is_named or not _is_from_another_site(headers) or self._is_a_link(scope, headers):
            return self._to_named
        # To withhold the answer is not enough: a query's duration tells something too.
        return _refusal("this server does not answer other sites' pages", "--allow-origin")

    def _is_a_link(self, scope: Scope, headers: dict[str, str]) -> bool:
        """Whether the visitor goes to a page, and no SERVICE can carry the graph off on the way."""
        opens_page = scope["method"] == "GET" and headers.get("sec-fetch-dest") == "document"
        return opens_page and not (self._limits.allow_service and scope["query_string"])


def _is_from_another_site(headers: dict[str, str]) -> bool:
    if "sec-fetch-site" in headers:
        return headers["sec-fetch-site"] not in ("same-origin", "none")
    return "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host")


def _refusal(reason: str, flag: str) -> ASGIApp:
    return PlainTextResponse(f"{reason}; `biblift serve {flag}` permits it\n", 403)
