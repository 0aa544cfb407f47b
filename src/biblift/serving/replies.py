"""What a worker hands back for a request, and the status of each kind of failure."""

import io
import string
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote

from biblift.errors import BibliftError, ServiceError, UsageError
from biblift.querying.tokens import RefusedError
from biblift.serving.settings import MEBIBYTE
from biblift.workers import TimedOutError

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


class Reply(NamedTuple):
    body: bytes
    media_type: str = "text/plain"
    status: int = 200
    headers: dict[str, str] | None = None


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
