"""What is served, and within which limits."""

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


DEFAULTS = Limits()
