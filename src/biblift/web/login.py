"""Who we are to a SPARQL server: a bearer token, or a name and password for Basic or Digest."""

import netrc
import os
from base64 import b64encode
from collections.abc import Generator
from pathlib import Path

import httpx

from biblift.errors import UsageError

HOW_TO_LOG_IN = "set BIBLIFT_USER and BIBLIFT_PASSWORD, or BIBLIFT_TOKEN, or use ~/.netrc"


class Login(httpx.Auth):
    """A login, with the texts that would give it away."""

    secrets: tuple[str, ...] = ()


class Token(Login):
    def __init__(self, token: str, header: str = "Authorization") -> None:
        self.secrets = (token,)
        self._header = {header: f"Bearer {token}"}

    def auth_flow(self, request: httpx.Request) -> Generator[httpx.Request, httpx.Response, None]:
        request.headers.update(self._header)
        yield request


class Password(Login):
    """Waits for the server's challenge, so a Digest server never sees the password itself."""

    def __init__(self, user: str, password: str) -> None:
        self.secrets = (password, b64encode(f"{user}:{password}".encode()).decode())
        self._user, self._password = user, password
        self._scheme: httpx.Auth | None = None

    def auth_flow(self, request: httpx.Request) -> Generator[httpx.Request, httpx.Response, None]:
        if self._scheme is None:
            response = yield request
            if response.status_code not in (401, 403):
                return
            challenges = response.headers.get_list("www-authenticate")
            digest = any(each.lower().startswith("digest ") for each in challenges)
            scheme = httpx.DigestAuth if digest else httpx.BasicAuth
            self._scheme = scheme(self._user, self._password)
        yield from self._scheme.auth_flow(request)


def header_variable(name: str) -> str | None:
    """An environment variable whose value is to be sent in a header."""
    value = os.environ.get(name, "").strip()
    if not (value.isascii() and value.isprintable()):
        raise UsageError(f"{name}: holds a character that cannot be sent in an HTTP header")
    return value or None


def login_in(url: httpx.URL) -> Password | None:
    return Password(url.username, url.password) if url.password else None


def find_login(url: httpx.URL) -> Login | None:
    """The login for a server: from its URL, else the environment, else .netrc."""
    if login := login_in(url):
        return login
    if token := header_variable("BIBLIFT_TOKEN"):
        return Token(token)
    user = url.username or os.environ.get("BIBLIFT_USER")
    password = os.environ.get("BIBLIFT_PASSWORD")
    if password and not user:
        raise UsageError("BIBLIFT_PASSWORD is set, but BIBLIFT_USER is not")
    if user and password is not None:
        return Password(user, password)
    return _from_netrc(url.host)


def _from_netrc(host: str) -> Password | None:
    path = Path(os.environ.get("NETRC") or os.path.expanduser("~/.netrc"))
    try:
        entry = netrc.netrc(path).authenticators(host)
    except OSError:
        return None
    except netrc.NetrcParseError as error:
        # The parser's own message quotes the word at fault, which may be the password.
        raise UsageError(f"{path}:{error.lineno}: is not in the .netrc format") from None
    return Password(entry[0], entry[2]) if entry else None
