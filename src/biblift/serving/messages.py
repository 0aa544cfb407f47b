"""What passes between the server and a worker: a request, its reply, and each failure's status."""

import io
import re
import secrets
import string
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote

from biblift.errors import BibliftError, ServiceError, UsageError
from biblift.querying.tokens import RefusedError
from biblift.serving import MEBIBYTE, Limits
from biblift.spelling import fold
from biblift.store.snapshot import Snapshot, current
from biblift.workers import TimedOutError, limit_memory

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_WORDS_IN_NAME = 8


class Request(NamedTuple):
    """What a worker needs to know of an HTTP request."""

    store: str
    scratch: str
    """The server's temporary folder."""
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
    file: Path | None = None
    """Holds a large body instead, so that a slow client costs the server no memory."""

    @property
    def size(self) -> int:
        return self.file.stat().st_size if self.file else len(self.body)


Handler = Callable[[Request, Snapshot], Reply]


def handle(handler: Handler, request: Request) -> Reply:
    """In a worker: answer from the store's newest snapshot."""
    limit_memory(request.limits.max_memory * MEBIBYTE)
    try:
        snapshot = current(_path(request.store), _path(request.scratch))
    except BibliftError:
        raise UnavailableError("the graph cannot be read at present") from None
    reply = handler(request, snapshot)
    return _spooled(reply, _path(request.scratch)) if reply.size > MEBIBYTE else reply


def _spooled(reply: Reply, folder: Path) -> Reply:
    file = folder / f"reply-{secrets.token_hex(8)}"
    try:
        file.write_bytes(reply.body)
    except OSError:
        file.unlink(missing_ok=True)
        raise UnavailableError("there is no room for this answer at present") from None
    return reply._replace(body=b"", file=file)


_path = cache(Path)


class NotFoundError(UsageError):
    """The graph has nothing at an address."""


class NotAcceptableError(UsageError):
    """None of the formats that a client accepts is on offer."""


class QueryTooLongError(UsageError):
    """A request's body is over the limit."""


class SlowClientError(UsageError):
    """A request's body did not arrive in time."""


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
    SlowClientError: 408,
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


def redirect(address: str, status: int = 303) -> Reply:
    """A reply that sends the client on."""
    return Reply(b"", status=status, headers={"Location": quote(address, safe=string.punctuation)})


def saved_as(
    title: str, extension: str, disposition: str = "attachment", remarks: Sequence[str] = ()
) -> dict[str, str]:
    """The header that names a file after the start of a title, and remarks on what it holds.

    >>> saved_as('Łukasz "Prøve"', ".bib", remarks=["2020–2024"])
    {'Content-Disposition': 'attachment; filename="lukasz-prove-2020-2024.bib"'}
    """
    stem = "-".join(filter(None, map(_in_file_name, (title, *remarks)))) or "download"
    return {"Content-Disposition": f'{disposition}; filename="{stem}{extension}"'}


def _in_file_name(text: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", fold(text))[:_WORDS_IN_NAME])[:80]


class Bounded(io.BytesIO):
    """Holds an answer until it is whole, so that a failure can still change the status."""

    def __init__(self, mebibytes: int) -> None:
        super().__init__()
        self._mebibytes = mebibytes

    def write(self, data: "ReadableBuffer", /) -> int:
        written = super().write(data)
        if self.tell() > self._mebibytes * MEBIBYTE:
            raise TooLargeError(
                f"the answer is larger than this server's limit of {self._mebibytes} MiB;"
                " ask for less with LIMIT"
            )
        return written
