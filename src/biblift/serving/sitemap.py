"""What search engines ask for: the sitemap, and robots.txt, which leads to it."""

from xml.sax.saxutils import escape

from pyoxigraph import NamedNode

from biblift.serving.graph import local_address
from biblift.serving.messages import Reply, Request
from biblift.serving.pages.lists import paged
from biblift.store.snapshot import Snapshot

_ADDRESSES = 10_000
_ENDLESS = ("/query?", "/search?", "/sparql?", "/*format=", "/*year=")


def sitemap(request: Request, snapshot: Snapshot) -> Reply:
    """The index of the sitemap's parts, or with `part=` the addresses of one."""
    part = paged(request, "part", snapshot.catalogue.everything(), _ADDRESSES)
    if request.field("part") is None:
        whole, entry = "sitemapindex", "sitemap"
        paths = [f"{request.root}/sitemap.xml?part={n}" for n in range(1, part.last + 1)]
    else:
        whole, entry = "urlset", "url"
        iris = [each.value for each in part.items if isinstance(each, NamedNode)]
        paths = [f"{request.root}/"] if part.number == 1 else []
        paths += [local_address(iri, snapshot.base, request.root) for iri in iris]
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<{whole} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">',
        *(f"<{entry}><loc>{escape(request.origin + path)}</loc></{entry}>" for path in paths),
        f"</{whole}>\n",
    ]
    return Reply("\n".join(lines).encode(), "application/xml")


def robots(request: Request, _snapshot: Snapshot) -> Reply:
    lines = [
        "User-agent: *",
        *(f"Disallow: {request.root}{path}" for path in _ENDLESS),
        f"Sitemap: {request.origin}{request.root}/sitemap.xml\n",
    ]
    return Reply("\n".join(lines).encode())
