"""Listening on a port, and stopping cleanly."""

import asyncio
import os
import socket
import threading
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import uvicorn

from biblift.errors import ServiceError, UsageError
from biblift.files.scratch import scratch_folder
from biblift.serving import Limits
from biblift.serving.access import Gate, is_loopback
from biblift.serving.connections import Connections
from biblift.serving.routes import application
from biblift.serving.site import Site
from biblift.store.layout import FORMAT, read_manifest, version_of

_POLL_SECONDS = 0.5


def listen(host: str, port: int, flags: str = "--host or --port") -> socket.socket:
    """A listening socket; port 0 takes a free one. `flags` are those that choose another."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, _, _, _, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        listener = socket.create_server(address[:2], family=family)
    except (socket.gaierror, UnicodeError):
        raise UsageError(f"--host {host}: no such host") from None
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise ServiceError(f"{host}:{port}: {cause}; choose another with {flags}") from None
    # asyncio sets this only on sockets that it made itself; without it a reply waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


quiet_config = partial(
    uvicorn.Config,
    interface="asgi3",
    lifespan="off",
    ws="none",
    log_level="error",
    access_log=False,
    server_header=False,
)
"""That of a server which speaks plain HTTP, and logs only its errors."""


class _Server(uvicorn.Server):
    def __init__(self, site: Site, address: str, ready: Callable[[], None]) -> None:
        gate = Gate(application(site), site.limits, address, lambda: site.base)
        self._connections = Connections(gate, site.limits.idle_timeout)
        protocol = self._connections.protocol()
        config = quiet_config(self._connections, http=protocol, timeout_graceful_shutdown=2)
        super().__init__(config)
        self._site = site
        self._ready = ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        background = self._site.follow_loads(), self._connections.drop_stalled()
        self._background = [asyncio.create_task(task) for task in background]
        self._ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for task in self._background:
            task.cancel()
        await self._site.close()  # First, or running queries would be waited for.
        await super().shutdown(sockets)


def run(
    store: Path,
    listener: socket.socket,
    limits: Limits,
    ours: Sequence[str],
    tell: Callable[[str], None],
    restore: Callable[[], None] | None = None,
) -> None:
    """Serve a store until a signal comes. If it disappears, `restore` is asked to make it again."""
    if read_manifest(store).format < FORMAT:
        tell(f"Indexing {store}, which has an older format; `biblift load` saves this wait.")
    with scratch_folder() as scratch:
        site = Site(store.absolute(), scratch, limits, ours)
        for name in site.absent:
            tell(f'ours: "{name}" is no ORCID iD, ROR id or IRI with a publication in the graph.')
        host, port = listener.getsockname()[:2]
        ended = threading.Event()
        if restore:
            keeping = site.store, restore, tell, ended
            threading.Thread(target=_keep, args=keeping, daemon=True).start()
        try:
            _Server(site, host, lambda: tell(_greeting(host, port))).run([listener])
        finally:
            ended.set()


def _keep(
    store: Path, restore: Callable[[], None], tell: Callable[[str], None], ended: threading.Event
) -> None:
    """Restore the store, once for each time that it is lost."""
    was_there = True
    while not ended.wait(_POLL_SECONDS):
        if version_of(store):
            was_there = True
        elif was_there:
            tell(f"{store} is gone, and is being built again.")
            try:
                restore()
                read_manifest(store)
            except Exception as error:  # The server goes on, and shows the store when it is back.
                tell(f"{store} could not be built again: {error}")
                was_there = False


def _greeting(host: str, port: int) -> str:
    url = f"http://{f'[{host}]' if ':' in host else host}:{port}/"
    reach = "" if is_loopback(host) else " Other machines and web pages can read it all."
    return f"Serving at {url} with SPARQL at {url}sparql (Ctrl-C stops it).{reach}"
