"""Streaming the whole graph, such that a download that breaks off does not look finished."""

import asyncio
from contextlib import suppress
from functools import partial

from starlette.responses import StreamingResponse
from starlette.types import Send

from biblift.errors import BibliftError
from biblift.serving import dataset
from biblift.serving.pool import Pool, Worker
from biblift.serving.site import HEADERS
from biblift.serving.visit import Visit, handle
from biblift.workers import Step

_STALLED_SECONDS = 120


class Download(StreamingResponse):
    def __init__(self, pool: Pool, visit: Visit, *, head: bool) -> None:
        disposition = {"Content-Disposition": 'attachment; filename="graph.ttl"'}
        super().__init__((), headers=HEADERS | disposition, media_type="text/turtle")
        self._pool = pool
        self._visit = visit
        self._head = head

    async def stream_response(self, send: Send) -> None:
        if self._head:
            await super().stream_response(send)
            return
        async with self._pool.lend() as lent:
            lent.reusable = False
            lent.send(partial(handle, dataset.download, self._visit))
            first = await lent.receive()  # Until here, a failure still gets its own status.
            await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
            with suppress(TimeoutError):
                await _relay(first, lent, send)


async def _relay(message: object, lent: Worker, send: Send) -> None:
    async def emit(body: bytes, *, more: bool = True) -> None:
        async with asyncio.timeout(_STALLED_SECONDS):
            await send({"type": "http.response.body", "body": body, "more_body": more})

    try:
        while isinstance(message, Step):
            await emit(message.value)
            message = await lent.receive()
    except (BibliftError, RuntimeError):
        # The response stays unfinished, and for a client that misses that, no Turtle either.
        await emit(b"\n!!! The download broke off here.\n")
    else:
        await emit(b"", more=False)
