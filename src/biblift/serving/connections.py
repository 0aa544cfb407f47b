"""Dropping clients that hold a connection but neither ask nor read. uvicorn would wait for ever."""

import asyncio
import socket
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

_SWEEP_SECONDS = 0.5


@dataclass(eq=False)
class _Connection:
    transport: asyncio.Transport | None = None
    requests: int = 0
    """Those that the application is answering."""
    unsent: int = 0
    """The bytes that waited in its buffer at the last sweep."""
    active_at: float = field(default_factory=time.monotonic)


class Connections:
    """Wraps the application, to tell a client that waits for us from one that we wait for."""

    def __init__(self, application: ASGIApp, idle_timeout: float) -> None:
        self._application = application
        self._idle_timeout = idle_timeout
        self._open: set[_Connection] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        connection: _Connection = scope["state"]["connection"]
        connection.requests += 1
        try:
            await self._application(scope, receive, send)
        finally:
            connection.requests -= 1
            connection.active_at = time.monotonic()

    def protocol(self) -> type[asyncio.Protocol]:
        """uvicorn's protocol, which also tells us of its connections."""
        connections = self._open

        class Watched(HttpToolsProtocol):
            def __init__(self, *, app_state: dict[str, Any], **others: Any) -> None:
                self.watched = _Connection()
                super().__init__(app_state={**app_state, "connection": self.watched}, **others)

            def connection_made(self, transport: Any) -> None:
                super().connection_made(transport)
                self.watched.transport = transport
                connections.add(self.watched)

            def connection_lost(self, exc: Exception | None) -> None:
                connections.discard(self.watched)
                super().connection_lost(exc)

        return Watched

    async def drop_stalled(self) -> None:
        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            now = time.monotonic()
            for each in self._open:
                assert each.transport is not None
                unsent = each.transport.get_write_buffer_size()
                waits_for_us = each.requests and not unsent
                if waits_for_us or unsent != each.unsent:
                    each.unsent, each.active_at = unsent, now
                elif now - each.active_at > self._idle_timeout:
                    _drop(each.transport)


def _drop(transport: asyncio.Transport) -> None:
    # uvloop ignores abort() once a transport is closing, and waits for its buffer to empty.
    if transport.is_closing() and (held := transport.get_extra_info("socket")):
        with suppress(OSError), held.dup() as copy:
            copy.shutdown(socket.SHUT_RDWR)
    transport.abort()
