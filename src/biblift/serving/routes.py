"""Which address is answered by what."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from urllib.parse import unquote

from starlette.applications import Starlette
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from biblift.errors import BibliftError
from biblift.serving import dataset, linked_data, sparql
from biblift.serving.downloads import Download
from biblift.serving.negotiation import choose, wants_page
from biblift.serving.pages import editor, overview
from biblift.serving.pages.rendering import error_page
from biblift.serving.replies import Reply, redirect, status_of
from biblift.serving.site import Site, response
from biblift.serving.visit import Handler

_HOME_FORMATS = ("html", "turtle", "ntriples", "jsonld", "rdfxml")


def application(site: Site) -> ASGIApp:
    """The site, at `/` and again under the path of the base IRI."""

    def page(handler: Handler) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            return await site.reply(site.pages, handler, await site.visit(request), request)

        return endpoint

    async def home(request: Request) -> Response:
        visit = await site.visit(request)
        is_page = choose(_HOME_FORMATS, visit.accept, visit.field("format")) == "html"
        return await site.reply(
            site.pages, overview.home if is_page else dataset.void, visit, request
        )

    async def protocol(request: Request) -> Response:
        visit = await site.visit(request)
        if request.method == "POST" or visit.values("query") or visit.values("update"):
            return await site.reply(site.queries, sparql.answer, visit, request)
        if wants_page(visit.accept) and not visit.field("format"):
            return response(redirect(f"{visit.root}/query"))
        return await site.reply(site.pages, dataset.service_description, visit, request)

    async def query_page(request: Request) -> Response:
        visit = await site.visit(request)
        try:
            pool = site.queries if visit.fields else site.pages
            return await site.reply(pool, editor.query_page, visit, request)
        except BibliftError as error:  # Shown on the same page, so that the query is not lost.
            return response(editor.failed_page(visit, error))

    async def download(request: Request) -> Response:
        return Download(site.downloads, await site.visit(request), head=request.method == "HEAD")

    routes = Starlette(
        routes=[
            Route("/sparql", protocol, methods=["GET", "POST"]),
            Route("/", home),
            Route("/query", query_page, methods=["GET", "POST"]),
            Route("/search", page(overview.search)),
            Route("/browse", page(overview.browse)),
            Route("/describe", page(linked_data.describe)),
            Route("/void", page(dataset.void)),
            Route("/.well-known/void", page(dataset.void)),
            Route("/graph.ttl", download),
            Mount("/_static", StaticFiles(directory=Path(__file__).parent / "static")),
            Route("/{path:path}", page(linked_data.at_path)),
        ],
        exception_handlers={BibliftError: _failure, ClientDisconnect: _failure},
    )

    async def rooted(scope: Scope, receive: Receive, send: Send) -> None:
        if site.root and scope["path"].startswith(f"{unquote(site.root)}/"):
            scope["root_path"] = site.root
            scope["path"] = site.root + scope["path"].removeprefix(unquote(site.root))
        if scope["path"] == f"{scope['root_path']}/sparql" and scope["method"] in ("GET", "POST"):
            # Past the router and its layers, which would cost as much as a small query does.
            request = Request(scope, receive)
            try:
                answer = await protocol(request)
            except (BibliftError, ClientDisconnect) as error:
                answer = await _failure(request, error)
            await answer(scope, receive, send)
        else:
            await routes(scope, receive, send)

    return CORSMiddleware(
        rooted, allow_origins=["*"], allow_methods=["GET", "HEAD", "POST"], allow_headers=["*"]
    )


async def _failure(request: Request, error: Exception) -> Response:
    if not isinstance(error, BibliftError):  # The client has left.
        return Response(status_code=400)
    status = status_of(error)
    if wants_page(request.headers.get("accept", "")):
        failure = response(error_page(request.scope["root_path"], status, str(error)))
    else:
        failure = response(Reply(f"{error}\n".encode(), status=status))
    if status == 503:
        failure.headers["Retry-After"] = "1"
    return failure
