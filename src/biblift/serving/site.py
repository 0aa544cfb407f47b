"""The running site: its workers, and the way from an HTTP request to one of them."""

import asyncio
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from urllib.parse import parse_qsl

from starlette.background import BackgroundTask
from starlette.requests import Request as HttpRequest
from starlette.responses import Response, StreamingResponse
from starlette.types import Send

from biblift.errors import BibliftError, UsageError
from biblift.serving import DEFAULTS, DOWNLOADS, MEBIBYTE, QUERY_BYTES, WAITING, Limits, dataset
from biblift.serving.graph import about, root_of
from biblift.serving.messages import (
    Handler,
    MediaTypeError,
    QueryTooLongError,
    Reply,
    Request,
    SlowClientError,
    handle,
)
from biblift.serving.pages.identifying import one_of_ours
from biblift.serving.pool import Pool, Worker
from biblift.store import layout
from biblift.store.building import make_missing_catalogue
from biblift.store.snapshot import Snapshot
from biblift.workers import Step, call, cores

HEADERS = {
    "Vary": "Accept",
    "X-Content-Type-Options": "nosniff",
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'",
}

_POLL_SECONDS = 1
_BLOCK_BYTES = 2**18
_MOST_FIELDS = 1000
_BODY_FIELDS = {"application/sparql-query": "query", "application/sparql-update": "update"}


class Site:
    """Each kind of work has workers of its own, so that none starves the others."""

    def __init__(self, store: Path, scratch: Path, limits: Limits, ours: Sequence[str]) -> None:
        self.store = store
        self.limits = limits
        self.ours = ours
        self._scratch = scratch
        self._version = layout.version_of(store)
        self._open()
        workers = limits.workers or max(4, cores())
        self.queries = Pool(workers, WAITING, limits.timeout)
        # A short timeout is meant for users' queries, and should not take the pages down.
        readers = partial(
            Pool, max(2, workers // 2), WAITING, max(limits.timeout, DEFAULTS.timeout)
        )
        self.pages, self.documents = readers(), readers()
        self.downloads = Pool(DOWNLOADS, 0, limits.timeout)
        self._pools = (self.queries, self.pages, self.documents, self.downloads)

    def _open(self) -> None:
        """A damaged store fails here, and not at the first request."""
        snapshot = Snapshot(self.store, self._scratch)
        if snapshot.catalogue_file.parent == self._scratch:
            call(partial(make_missing_catalogue, self.store, self._scratch))
        self.base, self.root, self.about = snapshot.base, root_of(snapshot.base), about(snapshot)
        self.absent = [name for name in self.ours if not one_of_ours(name, snapshot)]
        """Those of `ours` who have no publication in the graph."""

    async def follow_loads(self) -> None:
        """After a load, let go of the old snapshot and remove it.

        While the store is gone, the workers are kept: they still have its files open.
        """
        clean = True
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            if (version := layout.version_of(self.store)) not in (self._version, None):
                self._version, clean = version, False
                with suppress(BibliftError):
                    await asyncio.to_thread(self._open)
                for pool in self._pools:
                    await pool.renew()
            clean = clean or await asyncio.to_thread(layout.prune, self.store)

    async def close(self) -> None:
        for pool in self._pools:
            await pool.close()

    async def read(self, http: HttpRequest) -> Request:
        scope = http.scope
        fields = _fields(scope["query_string"])
        if http.method == "POST":
            try:
                async with asyncio.timeout(self.limits.idle_timeout):
                    fields += await _posted(http)
            except TimeoutError:
                raise SlowClientError("the request's body did not arrive in time") from None
        headers = scope["headers"]
        host = next((value for name, value in headers if name == b"host"), b"localhost")
        accept = b",".join(value for name, value in headers if name == b"accept")
        return Request(
            store=str(self.store),
            scratch=str(self._scratch),
            limits=self.limits,
            origin=f"{scope['scheme']}://{host.decode('latin-1')}",
            root=scope["root_path"],
            path=scope["raw_path"].decode(errors="replace"),
            fields=fields,
            accept=accept.decode("latin-1"),
        )

    async def reply(
        self, pool: Pool, handler: Handler, request: Request, http: HttpRequest
    ) -> Response:
        """Have a worker of the pool answer."""
        return response(
            await pool.run(partial(handle, handler, request), partial(_disconnected, http))
        )


def response(reply: Reply) -> Response:
    headers = HEADERS | (reply.headers or {})
    if reply.file is None:
        return Response(reply.body, reply.status, headers, reply.media_type)
    headers["Content-Length"] = str(reply.size)
    cleanup = ExitStack()
    cleanup.callback(reply.file.unlink)
    blocks = iter(partial(cleanup.enter_context(reply.file.open("rb")).read, _BLOCK_BYTES), b"")
    afterwards = BackgroundTask(cleanup.close)
    return StreamingResponse(blocks, reply.status, headers, reply.media_type, afterwards)


async def _disconnected(http: HttpRequest) -> None:
    while (await http.receive())["type"] != "http.disconnect":
        pass


async def _posted(http: HttpRequest) -> list[tuple[str, str]]:
    media_type = http.headers.get("content-type", "").partition(";")[0].strip().lower()
    body = b""
    async for chunk in http.stream():
        body += chunk
        if len(body) > QUERY_BYTES:
            raise QueryTooLongError(f"a request may have at most {QUERY_BYTES // MEBIBYTE} MiB")
    if media_type == "application/x-www-form-urlencoded":
        return _fields(body)
    if media_type not in _BODY_FIELDS:
        raise MediaTypeError(
            "POST a query as application/sparql-query or application/x-www-form-urlencoded"
        )
    try:
        return [(_BODY_FIELDS[media_type], body.decode("utf-8-sig"))]
    except UnicodeError:
        raise UsageError("the query is not UTF-8") from None


def _fields(encoded: bytes) -> list[tuple[str, str]]:
    try:
        return parse_qsl(
            encoded.decode(), keep_blank_values=True, errors="strict", max_num_fields=_MOST_FIELDS
        )
    except ValueError:
        raise UsageError(f"the request must be UTF-8, with at most {_MOST_FIELDS} fields") from None


class Download(StreamingResponse):
    """The whole graph, streamed such that a download that breaks off does not look finished."""

    def __init__(self, pool: Pool, request: Request, *, head: bool) -> None:
        disposition = {"Content-Disposition": 'attachment; filename="graph.ttl"'}
        super().__init__((), headers=HEADERS | disposition, media_type="text/turtle")
        self._pool = pool
        self._request = request
        self._head = head

    async def stream_response(self, send: Send) -> None:
        if self._head:
            await super().stream_response(send)
            return
        async with self._pool.acquire() as worker:
            worker.reusable = False
            worker.send(partial(handle, dataset.download, self._request))
            first = await worker.receive()  # Until here, a failure still gets its own status.
            await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
            await _relay(first, worker, send)


async def _relay(message: object, worker: Worker, send: Send) -> None:
    async def emit(body: bytes, *, more: bool = True) -> None:
        await send({"type": "http.response.body", "body": body, "more_body": more})

    try:
        while isinstance(message, Step):
            await emit(message.value)
            message = await worker.receive()
    except (BibliftError, RuntimeError):
        # The response stays unfinished, and for a client that misses that, no Turtle either.
        await emit(b"\n!!! The download broke off here.\n")
    else:
        await emit(b"", more=False)
