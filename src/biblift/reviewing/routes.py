"""What the review's page may ask, and the guard that lets nobody else ask it."""

from pathlib import Path
from secrets import compare_digest
from typing import Any

import msgspec
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from biblift.errors import BibliftError, UsageError
from biblift.pipeline.report_page import with_state
from biblift.reviewing.answers import Answer, entries_in, save, text_of
from biblift.reviewing.builds import Builds, Status
from biblift.serving.access import host_name, is_loopback

ANSWER_BYTES = 64 * 1024

_HEADERS = [
    (b"cache-control", b"no-store"),
    (b"content-security-policy", b"frame-ancestors 'none'"),
    (b"cross-origin-opener-policy", b"same-origin"),
    (b"referrer-policy", b"no-referrer"),
    (b"x-content-type-options", b"nosniff"),
]


def application(builds: Builds, token: str) -> ASGIApp:
    """No handler waits while it uses the answers file, so answers are saved one at a time."""

    async def page(_request: Request) -> Response:
        status = builds.status
        return HTMLResponse(with_state(status.build.page, _state(status, builds.answers)))

    async def state(_request: Request) -> Response:
        return JSONResponse(_state(builds.status, builds.answers))

    async def answer(request: Request) -> Response:
        try:
            save(await _posted(request), builds.answers, builds.status.build.base)
        except (BibliftError, OSError) as error:
            return PlainTextResponse(str(error), 400 if isinstance(error, UsageError) else 500)
        return await state(request)

    async def rebuild(request: Request) -> Response:
        builds.request()
        return await state(request)

    routes = [
        Route(f"/{token}/", page),
        Route(f"/{token}/state", state),
        Route(f"/{token}/answer", answer, methods=["POST"]),
        Route(f"/{token}/rebuild", rebuild, methods=["POST"]),
    ]
    return _guarded(Starlette(routes=routes), token)


def _state(status: Status, answers: Path) -> dict[str, Any]:
    build, step, failure = status
    state = {"build": build.number, "step": step, "failure": failure}
    try:
        return state | {"entries": entries_in(text_of(answers), answers, build.base)}
    except BibliftError as error:
        return state | {"fault": str(error)}


async def _posted(request: Request) -> Answer:
    body = b""
    try:
        async for chunk in request.stream():
            if len(body := body + chunk) > ANSWER_BYTES:
                raise UsageError(f"an answer has at most {ANSWER_BYTES:,} bytes")
        return msgspec.json.decode(body, type=Answer)
    except (msgspec.DecodeError, UnicodeError, ClientDisconnect) as error:
        raise UsageError(f"this is no answer: {error}") from None


def _guarded(inner: ASGIApp, token: str) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        refusal = _refusal(Request(scope), token)
        chosen = PlainTextResponse(f"{refusal}\n", 403) if refusal else inner
        await chosen(scope, receive, send_with_headers)

    return guarded


def _refusal(request: Request, token: str) -> str | None:
    """The token is in the path and not in a cookie, which every port of this machine would get."""
    headers = request.headers
    host = headers.get("host", "")
    if not is_loopback(host_name(host)):
        return "this server does not answer under this name"
    is_own = headers.get("origin", f"http://{host}") == f"http://{host}"
    if not is_own or headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
        return "this server does not answer other sites' pages; paste its address into the browser"
    given = request.scope["path"].removeprefix("/").partition("/")[0]
    if not compare_digest(given.encode(), token.encode()):
        return "open the address that `biblift review` printed; it is a new one at each start"
    return None
