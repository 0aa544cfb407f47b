"""The graph's resources: walking from one to the next, and where the server describes each."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple
from urllib.parse import quote, unquote, urlencode, urlsplit

from pyoxigraph import BlankNode, Literal, NamedNode, Quad

from biblift.rdf.nodes import named
from biblift.rdf.terms import encode_path
from biblift.store.catalogue import Rows
from biblift.store.snapshot import Snapshot

_LABELS = (
    *("dblp:title", "dblp:primaryCreatorName", "dblp:primaryInstitutionName"),
    *("schema:name", "rdfs:label", "dct:title"),
)

DBLP = "https://dblp.org/"
ROR = "https://ror.org/"
DEFAULT_TITLE = "A bibliography in the dblp schema"

OWN_PATHS = {
    *("browse", "describe", "query", "recent", "search", "sparql", "void"),
    *("graph.ttl", "robots.txt", "sitemap.xml", ".well-known/void"),
}
"""Those of the site's own pages."""

_DBLP_RESOURCE = re.compile(rf"{re.escape(DBLP)}(?:rec|pid|streams|db)/")
# A browser would rewrite these before it asks.
_FRAGILE = re.compile(r"^/|\?|(?:^|/)(?:\.|%2e){1,2}(?:/|#|$)", re.IGNORECASE)


@dataclass(frozen=True)
class Resource:
    """A node of a graph. Properties are named by keys such as `dblp:title`."""

    snapshot: Snapshot = field(compare=False, repr=False)
    node: NamedNode | BlankNode

    @property
    def iri(self) -> str:
        return self.node.value

    @cached_property
    def label(self) -> str:
        return next(filter(None, map(self.text, _LABELS)), "")

    @property
    def name(self) -> str:
        """What a page calls it, even if it has no label."""
        if not self.label and self.iri.startswith(ROR):
            return f"Unnamed institution (ROR {self.iri.removeprefix(ROR)})"
        return self.label or bare(self.iri)

    @cached_property
    def year(self) -> str:
        return self.text("dblp:yearOfPublication")

    def statements(self, key: str | None = None) -> Iterator[Quad]:
        return self.snapshot.graph.quads_for_pattern(self.node, named(key) if key else None, None)

    def mentions(self, key: str | None = None) -> Iterator[Quad]:
        """The statements that have it as their object."""
        return self.snapshot.graph.quads_for_pattern(None, named(key) if key else None, self.node)

    def has(self, key: str | None = None) -> bool:
        return next(self.statements(key), None) is not None

    def is_mentioned(self, key: str | None = None) -> bool:
        return next(self.mentions(key), None) is not None

    def listed(self, name: str) -> Rows["Resource"]:
        """Its list of this name in the catalogue."""
        return self.snapshot.catalogue.list_of(name, self.iri).map(self.other)

    def count(self, name: str) -> int:
        """The length of that list."""
        return self.snapshot.catalogue.count(name, self.iri)

    def is_a(self, key: str) -> bool:
        return Quad(self.node, named("rdf:type"), named(key)) in self.snapshot.graph

    @property
    def successor(self) -> "Resource | None":
        """Of an alias: the one resource that took its place."""
        same = [] if self.has() else self.referrers("owl:sameAs")
        return same[0] if len(same) == 1 and isinstance(same[0].node, NamedNode) else None

    def texts(self, key: str) -> list[str]:
        """A property's literals and IRIs, in order."""
        objects = (quad.object for quad in self.statements(key))
        return sorted(each.value for each in objects if isinstance(each, Literal | NamedNode))

    def text(self, key: str) -> str:
        return next(iter(self.texts(key)), "")

    def objects(self, key: str) -> list["Resource"]:
        return self._wrap(quad.object for quad in self.statements(key))

    def first_object(self, key: str) -> "Resource | None":
        return next(iter(self.objects(key)), None)

    def referrers(self, *keys: str) -> list["Resource"]:
        """The resources that have it as the object of any of these properties, each once."""
        return self._wrap(quad.subject for key in keys for quad in self.mentions(key))

    def other(self, node: NamedNode | BlankNode) -> "Resource":
        return Resource(self.snapshot, node)

    def _wrap(self, terms: Iterator[object]) -> list["Resource"]:
        nodes = (term for term in dict.fromkeys(terms) if isinstance(term, NamedNode | BlankNode))
        return [Resource(self.snapshot, node) for node in nodes]


class About(NamedTuple):
    """What the graph says about itself; what it does not say is empty."""

    title: str = ""
    description: str = ""
    publisher: str = ""
    licence: str = ""


def dataset_of(snapshot: Snapshot) -> Resource:
    return Resource(snapshot, NamedNode(f"{snapshot.base}dataset"))


def about(snapshot: Snapshot) -> About:
    dataset = dataset_of(snapshot)
    publisher = dataset.first_object("dct:publisher")
    return About(
        dataset.text("dct:title"),
        dataset.text("dct:description"),
        publisher.label if publisher else dataset.text("dct:publisher"),
        dataset.text("dct:license"),
    )


def bare(iri: str) -> str:
    """An identifier without the address of its resolver."""
    return unquote(re.sub(r"^(?:urn:is[bs]n:|https?://(?:(?:doi|orcid|ror)\.org/)?)", "", iri))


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
    stem = base if iri.startswith(base) else DBLP if _DBLP_RESOURCE.match(iri) else None
    if stem is not None:
        rest = iri.removeprefix(stem)
        if rest.rstrip("/") not in OWN_PATHS and not _FRAGILE.search(rest):
            return f"{root}/{rest}"
    return f"{root}/describe?{urlencode({'iri': iri})}"


def with_fields(address: str, fields: list[tuple[str, str]]) -> str:
    """
    >>> with_fields("/describe?iri=a#b", [("format", "atom")]), with_fields("/a", [])
    ('/describe?iri=a&format=atom#b', '/a')
    """
    path, mark, fragment = address.partition("#")
    joint = "&" if "?" in path else "?"
    return f"{path}{joint}{urlencode(fields)}{mark}{fragment}" if fields else address


def iris_at(path: str, base: str, root: str) -> Iterator[NamedNode]:
    """The IRIs that a path may stand for, the likeliest first. Clients encode differently."""
    rests = [path.removeprefix(root)[1:], path[1:]]
    for rest in dict.fromkeys([*rests, *(each.rstrip("/") for each in rests)]):
        decoded = unquote(rest)
        spellings = dict.fromkeys(
            [rest, encode_path(decoded), decoded, encode_path(decoded.lower())]
        )
        for iri in (stem + spelling for stem in (base, DBLP) for spelling in spellings):
            with suppress(ValueError):
                yield NamedNode(iri)
