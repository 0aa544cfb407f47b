"""Serve: a SPARQL endpoint, linked data and web pages over a store.

The server's own process only speaks HTTP. Whatever touches the graph is a task for a worker
process, which can be stopped; those modules import nothing of the web framework.
"""

from typing import NamedTuple

MEBIBYTE = 2**20

QUERY_BYTES = MEBIBYTE
WAITING = 64
"""Queries that may wait for a worker, and as many page requests."""
DOWNLOADS = 2


class Limits(NamedTuple):
    """Each field is the flag of the same name."""

    timeout: float = 30
    allow_service: bool = False
    workers: int | None = None
    """None is one per core, but at least four."""
    max_result: int = 64
    max_memory: int = 4096
    allow_hosts: tuple[str, ...] = ()
    allow_origins: tuple[str, ...] = ()

    @property
    def idle_timeout(self) -> float:
        """The seconds after which a client that neither asks nor reads is dropped."""
        return min(max(self.timeout, 5), 30)


DEFAULTS = Limits()
