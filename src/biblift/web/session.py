"""Requests that are paced, repeated after a transient failure, and redirected with care."""

import html
import re
import ssl
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import partial

import httpx

from biblift import __version__
from biblift.errors import ServiceError
from biblift.web.addresses import origin, redact, secrets_in, shown
from biblift.web.login import Login

USER_AGENT = f"biblift/{__version__}"
FIRST_PAUSE = 0.25
"""Seconds before the first retry; each further one waits twice as long, up to a minute."""

Carrier = Callable[[httpx.URL], httpx.Response]
"""Takes one request to a URL. Gives the answer whatever its status, and follows no redirect."""

_LONGEST_WAIT = 900
_MOST_REDIRECTS = 5

_LONGEST_QUOTE = 600
_MARKUP = re.compile(r"<(head|script|style)\b.*?</\1>|<[^<>]*>", re.DOTALL | re.IGNORECASE)


class NoAnswerError(ServiceError):
    """No answer came, so the server may or may not have acted."""

    connected = True


def is_transient(response: httpx.Response) -> bool:
    """Whether the same request might succeed a little later."""
    return response.status_code in (408, 429, 500, 502, 503, 504)


class Session:
    """One run's connections. A login goes only to the origin of the URL that it is given for."""

    def __init__(
        self,
        logins: Mapping[httpx.URL, Login | None],
        *,
        retries: int,
        timeout: float,
        spacing: Callable[[httpx.Response], float] = lambda _response: 0,
    ) -> None:
        """`spacing` tells from an answer how many seconds must lie between two requests."""
        self.retries = retries
        self.repeated = 0
        """How many requests were sent again."""
        self._logins = {origin(url): login for url, login in reversed(list(logins.items()))}
        self._secrets = [each for url in logins for each in secrets_in(url)]
        self._secrets += [each for login in logins.values() if login for each in login.secrets]
        self._spacing = spacing
        self._gap = 0.0
        self._last_ended = 0.0
        self._timeout = httpx.Timeout(timeout, connect=20)
        self._clients: dict[str, httpx.Client] = {}

    def close(self) -> None:
        for client in self._clients.values():
            client.close()

    def send(
        self,
        url: httpx.URL,
        body: bytes | None = None,
        headers: Mapping[str, str] | None = None,
        *,
        again: Callable[[httpx.Response], bool] = is_transient,
        retries: int | None = None,
    ) -> httpx.Response:
        """GET, or POST a body. Gives the last answer whatever its status, or NoAnswerError."""
        left = self.retries if retries is None else retries
        pause, carrier = FIRST_PAUSE, partial(self._request, body, headers)
        while True:
            try:
                response = self.follow(url, carrier, has_body=body is not None)
            except NoAnswerError:
                if left <= 0:
                    raise
                time.sleep(pause)
            else:
                if left <= 0 or not again(response):
                    return response
                self.wait_as_asked(response, pause)
            left, pause = left - 1, min(2 * pause, 60)
            self.repeated += 1

    def wait_as_asked(self, response: httpx.Response, at_least: float = 0) -> None:
        """Obey an answer's Retry-After, unless that is too long to wait."""
        asked = _retry_after(response)
        if asked > _LONGEST_WAIT:
            raise self.failure(response, f"it asks to wait {asked / 60:.0f} minutes")
        time.sleep(max(at_least, asked))

    def failure(self, response: httpx.Response, advice: str = "") -> ServiceError:
        """The error for an answer that is of no use, in the server's own words."""
        message = f"{self._place(response.url)}: {_quoted(response, self._secrets)}"
        return ServiceError(f"{message}; {advice}" if advice else message)

    def follow(self, url: httpx.URL, carrier: Carrier, *, has_body: bool) -> httpx.Response:
        """Make a request once, and again at each redirect. A body never leaves its origin."""
        for _ in range(_MOST_REDIRECTS):
            response = self._exchange(url, carrier)
            if response.next_request is None:
                return response
            target = response.next_request.url
            if has_body and (origin(target) != origin(url) or response.status_code == 303):
                raise ServiceError(
                    f"{self._place(url)}: redirects to {self._place(target)}, where neither data"
                    " nor login is sent unasked; if that is the right address, name it instead"
                )
            url = target
        raise ServiceError(f"{self._place(url)}: redirects without end")

    def _exchange(self, url: httpx.URL, carrier: Carrier) -> httpx.Response:
        time.sleep(max(0, self._last_ended + self._gap - time.monotonic()))
        try:
            response = carrier(url.copy_with(userinfo=b""))
        except (httpx.RequestError, httpx.InvalidURL) as error:
            cause = redact(str(error) or type(error).__name__, self._secrets)
            failure = NoAnswerError(f"{self._place(url)}: no answer: {cause}")
            failure.connected = not isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)
            raise failure from None
        finally:
            self._last_ended = time.monotonic()
        self._gap = self._spacing(response)
        return response

    def _request(
        self, body: bytes | None, headers: Mapping[str, str] | None, url: httpx.URL
    ) -> httpx.Response:
        method, login = "GET" if body is None else "POST", self._logins.get(origin(url))
        client = self._client(url.scheme)
        return client.request(method, url, content=body, headers=headers, auth=login)

    def _client(self, scheme: str) -> httpx.Client:
        if scheme not in self._clients:
            # Loading the trusted certificates is slow, and plain HTTP needs none.
            trust = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if scheme == "http" else True
            self._clients[scheme] = httpx.Client(
                headers={"User-Agent": USER_AGENT}, timeout=self._timeout, verify=trust
            )
        return self._clients[scheme]

    def _place(self, url: httpx.URL) -> str:
        return redact(shown(url.copy_with(query=None)), self._secrets)


def _retry_after(response: httpx.Response) -> float:
    asked = response.headers.get("retry-after", "0")
    with suppress(ValueError):
        return float(asked)
    with suppress(ValueError):
        # The server's own clock, where it tells it, since ours may differ.
        date = response.headers.get("date")
        now = parsedate_to_datetime(date).timestamp() if date else time.time()
        return float(parsedate_to_datetime(asked).timestamp() - now)
    return 0


def _quoted(response: httpx.Response, secrets: Iterable[str]) -> str:
    """The status and the start of an answer's text, on one line."""
    status = f"{response.status_code} {response.reason_phrase}".strip()
    text = response.text[: 100 * _LONGEST_QUOTE]
    if "html" in response.headers.get("content-type", ""):
        text = html.unescape(_MARKUP.sub(" ", text))
    # Virtuoso goes on to repeat the whole request.
    text = text.partition("\nSPARQL query:")[0]
    words = " ".join(redact(f"{status}: {text}" if text.strip() else status, secrets).split())
    words = "".join(char if char.isprintable() else "\ufffd" for char in words)
    return words if len(words) <= _LONGEST_QUOTE else f"{words[:_LONGEST_QUOTE]}…"
