"""URLs as users give them, and keeping their secrets out of messages."""

import html
import json
import re
from collections.abc import Iterable
from urllib.parse import quote, quote_plus

import httpx

from biblift.errors import UsageError

Origin = tuple[str, str, int | None]

_SECRET_PARAMETER = re.compile(r"token|key|secret|pass|auth|sig", re.IGNORECASE)


def parse_url(text: str, flag: str) -> httpx.URL:
    """An HTTP URL. The error does not repeat the text, which may hold a password."""
    try:
        url = httpx.URL(text.strip())
        if url.scheme in ("http", "https") and url.host and (url.port or 0) < 65536:
            return url
    except (httpx.InvalidURL, UnicodeError):
        pass
    raise UsageError(f"{flag}: is not a URL of the form http://HOST/PATH or https://HOST/PATH")


def origin(url: httpx.URL) -> Origin:
    return url.scheme, url.host, url.port


def shown(url: httpx.URL) -> str:
    """A URL without its login and its secret parameters.

    >>> shown(httpx.URL("https://me:pw@a.example/update?db=1&access-token=x"))
    'https://a.example/update?db=1'
    """
    for name in _secret_parameters(url):
        url = url.copy_remove_param(name)
    return str(url.copy_with(userinfo=b"", fragment=None, query=url.query or None))


def secrets_in(url: httpx.URL) -> list[str]:
    values = [value for name in _secret_parameters(url) for value in url.params.get_list(name)]
    return [url.password, *values]


def _secret_parameters(url: httpx.URL) -> list[str]:
    return [name for name in url.params if _SECRET_PARAMETER.search(name)]


def redact(text: str, secrets: Iterable[str]) -> str:
    """Blot out secrets, also as a URL, JSON or HTML would spell them.

    >>> redact("bad key a%2Fb (a/b)", ["a/b", ""])
    'bad key *** (***)'
    """
    spellings = {
        spelling
        for each in filter(None, secrets)
        for spelling in (each, quote(each), quote_plus(each), json.dumps(each)[1:-1])
    }
    for spelling in sorted(spellings, key=len, reverse=True):
        text = text.replace(spelling, "***").replace(html.escape(spelling), "***")
    return text
