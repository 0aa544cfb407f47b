"""Which address is answered by what."""

from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from starlette.applications import Starlette
from starlette.requests import ClientDisconnect
from starlette.requests import Request as HttpRequest
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from biblift.errors import BibliftError
from biblift.querying.formats import GRAPH_FORMATS
from biblift.serving import dataset, linked_data, sitemap
from biblift.serving.graph import OWN_PATHS
from biblift.serving.messages import Handler, Reply, Request, redirect, status_of
from biblift.serving.negotiation import choose, wants_page
from biblift.serving.pages import editor, overview, recent
from biblift.serving.pages.rendering import error_page
from biblift.serving.site import Download, Site, response

_HOME_FORMATS = ("html", *GRAPH_FORMATS)


def application(site: Site) -> ASGIApp:
    """The site, at `/` and again under the path of the base IRI."""

    def page(handler: Handler) -> Callable[[HttpRequest], Awaitable[Response]]:
        async def endpoint(http: HttpRequest) -> Response:
            request = await site.read(http)
            pool = site.pages if _is_for_a_page(request) else site.documents
            return await site.reply(pool, handler, request, http)

        return endpoint

    async def home(http: HttpRequest) -> Response:
        request = await site.read(http)
        is_page = choose(_HOME_FORMATS, request.accept, request.field("format")) == "html"
        handler = partial(overview.home, ours=site.ours) if is_page else dataset.void
        return await site.reply(site.pages, handler, request, http)

    async def protocol(http: HttpRequest) -> Response:
        request = await site.read(http)
        if http.method == "POST" or request.values("query") or request.values("update"):
            return await site.reply(site.queries, dataset.answer, request, http)
        if _is_for_a_page(request):
            return response(redirect(f"{request.root}/query"))
        return await site.reply(site.pages, dataset.service_description, request, http)

    async def query_page(http: HttpRequest) -> Response:
        request = await site.read(http)
        try:
            pool = site.queries if request.fields else site.pages
            return await site.reply(pool, editor.query_page, request, http)
        except BibliftError as error:  # Shown on the same page, so that the query is not lost.
            return response(editor.failed_page(request, site.about, error))

    async def download(http: HttpRequest) -> Response:
        request = await site.read(http)
        choose(["turtle"], "*/*", request.field("format"))  # Refuses any other format.
        return Download(site.downloads, request, head=http.method == "HEAD")

    failure = partial(_failure, site)
    routes = Starlette(
        routes=[
            Route("/sparql", protocol, methods=["GET", "POST"]),
            Route("/", home),
            Route("/query", query_page, methods=["GET", "POST"]),
            Route("/search", page(overview.search)),
            Route("/browse", page(overview.browse)),
            Route("/recent", page(recent.recent)),
            Route("/describe", page(linked_data.describe)),
            Route("/void", page(dataset.void)),
            Route("/.well-known/void", page(dataset.void)),
            Route("/sitemap.xml", page(sitemap.sitemap)),
            Route("/robots.txt", page(sitemap.robots)),
            Route("/graph.ttl", download),
            Mount("/_static", StaticFiles(directory=Path(__file__).parent / "static")),
            Route("/{path:path}", page(linked_data.at_path)),
        ],
        exception_handlers={BibliftError: failure, ClientDisconnect: failure},
    )

    async def rooted(scope: Scope, receive: Receive, send: Send) -> None:
        if site.root and scope["path"].startswith(f"{unquote(site.root)}/"):
            scope["root_path"] = site.root
            scope["path"] = site.root + scope["path"].removeprefix(unquote(site.root))
        if scope["path"].removeprefix(scope["root_path"])[1:].rstrip("/") in OWN_PATHS:
            scope["path"] = scope["path"].rstrip("/")
        if scope["path"] == f"{scope['root_path']}/sparql" and scope["method"] in ("GET", "POST"):
            # Skips Starlette's router and middleware, which cost as much as a small query does.
            http = HttpRequest(scope, receive)
            try:
                answer = await protocol(http)
            except (BibliftError, ClientDisconnect) as error:
                answer = await failure(http, error)
            await answer(scope, receive, send)
        else:
            await routes(scope, receive, send)

    return rooted


def _is_for_a_page(request: Request) -> bool:
    return wants_page(request.accept) and not request.field("format")


async def _failure(site: Site, http: HttpRequest, error: Exception) -> Response:
    if not isinstance(error, BibliftError):  # The client has left.
        return Response(status_code=400)
    status = status_of(error)
    if wants_page(http.headers.get("accept", "")):
        failure = response(error_page(http.scope["root_path"], site.about, status, str(error)))
    else:
        failure = response(Reply(f"{error}\n".encode(), status=status))
    if status == 503:
        failure.headers["Retry-After"] = "1"
    return failure
