"""What passes between the server and a worker: a request, its reply, and each failure's status."""

import io
import string
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote

from biblift.errors import BibliftError, ServiceError, UsageError
from biblift.querying.tokens import RefusedError
from biblift.serving import MEBIBYTE, Limits
from biblift.store.snapshot import Snapshot, current
from biblift.workers import TimedOutError, limit_memory

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


class Request(NamedTuple):
    """What a worker needs to know of an HTTP request."""

    store: str
    limits: Limits
    origin: str
    """The server's scheme and host, as the client knows them."""
    root: str
    """What precedes our own paths: nothing, or the base IRI's path."""
    path: str
    """The whole path, still percent-encoded."""
    fields: list[tuple[str, str]]
    """The query string's and the form's."""
    accept: str

    def field(self, name: str) -> str | None:
        return next((value for each, value in self.fields if each == name), None)

    def values(self, name: str) -> list[str]:
        return [value for each, value in self.fields if each == name]


class Reply(NamedTuple):
    body: bytes
    media_type: str = "text/plain"
    status: int = 200
    headers: dict[str, str] | None = None


Handler = Callable[[Request, Snapshot], Reply]


def handle(handler: Handler, request: Request) -> Reply:
    """In a worker: answer from the store's newest snapshot."""
    limit_memory(request.limits.max_memory * MEBIBYTE)
    try:
        snapshot = current(_path(request.store))
    except BibliftError as error:
        cause = str(error).removeprefix(f"{request.store}: ")
        raise UnavailableError(f"the graph cannot be read: {cause}") from None
    return handler(request, snapshot)


_path = cache(Path)


class NotFoundError(UsageError):
    """The graph has nothing at an address."""


class NotAcceptableError(UsageError):
    """None of the formats that a client accepts is on offer."""


class QueryTooLongError(UsageError):
    """A request's body is over the limit."""


class MediaTypeError(UsageError):
    """A request's body is of a type that the protocol does not know."""


class UnavailableError(ServiceError):
    """Trying again later may help."""


class TooLargeError(ServiceError):
    """An answer, or the work on it, outgrew its limit."""


_STATUS = {
    RefusedError: 403,
    NotFoundError: 404,
    NotAcceptableError: 406,
    QueryTooLongError: 413,
    MediaTypeError: 415,
    UnavailableError: 503,
    TimedOutError: 504,
    TooLargeError: 507,
    UsageError: 400,
}


def status_of(error: BibliftError) -> int:
    """The HTTP status that tells of an error."""
    return next((status for kind, status in _STATUS.items() if isinstance(error, kind)), 500)


def redirect(address: str) -> Reply:
    """A reply that sends the client on."""
    return Reply(b"", status=303, headers={"Location": quote(address, safe=string.punctuation)})


class Bounded(io.BytesIO):
    """Holds an answer until it is whole, so that a failure can still change the status."""

    def __init__(self, mebibytes: int) -> None:
        super().__init__()
        self._mebibytes = mebibytes

    def write(self, data: "ReadableBuffer", /) -> int:
        written = super().write(data)
        if self.tell() > self._mebibytes * MEBIBYTE:
            raise TooLargeError(
                f"the answer is larger than {self._mebibytes} MiB, the limit that --max-result"
                " sets; ask for less with LIMIT"
            )
        return written
