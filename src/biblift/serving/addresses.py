"""Between the graph's IRIs and the server's addresses."""

import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import quote, unquote, urlencode, urlsplit

from pyoxigraph import NamedNode

from biblift.rdf.terms import encode_path

DBLP = "https://dblp.org/"

_DBLP_THING = re.compile(rf"{re.escape(DBLP)}(?:rec|pid|streams|db)/")
_OWN_PATHS = {"browse", "describe", "graph.ttl", "query", "search", "sparql", "void"}
# A browser would rewrite these before it asks.
_FRAGILE = re.compile(r"^/|\?|(?:^|/)(?:\.|%2e){1,2}(?:/|#|$)", re.IGNORECASE)


def root_of(base: str) -> str:
    """The path of the base IRI, under which the whole site answers as well.

    >>> root_of("https://example.org/biblift/"), root_of("https://example.org/"), root_of("urn:a:")
    ('/biblift', '', '')
    """
    path = urlsplit(base).path
    return quote(path.rstrip("/"), "%/:@!$&'()*+,;=") if re.match("/[^/]", path) else ""


def local_address(iri: str, base: str, root: str) -> str:
    """Where the server describes an IRI.

    >>> local_address("https://a.example/g/pid/1#x", "https://a.example/g/", "")
    '/pid/1#x'
    >>> local_address("https://ror.org/0", "https://a.example/g/", "/g")
    '/g/describe?iri=https%3A%2F%2Fror.org%2F0'
    """
    stem = base if iri.startswith(base) else DBLP if _DBLP_THING.match(iri) else None
    if stem is not None:
        rest = iri.removeprefix(stem)
        if rest not in _OWN_PATHS and not _FRAGILE.search(rest):
            return f"{root}/{rest}"
    return f"{root}/describe?{urlencode({'iri': iri})}"


def iris_at(path: str, base: str, root: str) -> Iterator[NamedNode]:
    """The IRIs that a path may stand for, the likeliest first. Clients encode differently."""
    for rest in dict.fromkeys([path.removeprefix(root)[1:], path[1:]]):
        decoded = unquote(rest)
        spellings = dict.fromkeys(
            [rest, encode_path(decoded), decoded, encode_path(decoded.lower())]
        )
        for iri in (stem + spelling for stem in (base, DBLP) for spelling in spellings):
            with suppress(ValueError):
                yield NamedNode(iri)
