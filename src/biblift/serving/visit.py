"""A request as a worker gets it."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from biblift.errors import BibliftError
from biblift.serving.replies import Reply, UnavailableError
from biblift.serving.settings import MEBIBYTE, Limits
from biblift.store.snapshot import Snapshot, current
from biblift.workers import limit_memory


class Visit(NamedTuple):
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


Handler = Callable[[Visit, Snapshot], Reply]


def handle(handler: Handler, visit: Visit) -> Reply:
    """In a worker: answer from the store's newest snapshot."""
    limit_memory(visit.limits.max_memory * MEBIBYTE)
    try:
        snapshot = current(_path(visit.store))
    except BibliftError as error:
        cause = str(error).removeprefix(f"{visit.store}: ")
        raise UnavailableError(f"the graph cannot be read: {cause}") from None
    return handler(visit, snapshot)


_path = cache(Path)
