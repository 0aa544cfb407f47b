"""Walking the graph from node to node."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, QuerySolutions, Store

from biblift.rdf.terms import PREFIXES, term_of, text_of

_LABELS = ("dblp:title", "dblp:primaryCreatorName", "schema:name", "rdfs:label")


@cache
def named(key: str) -> NamedNode:
    """The term of a name such as `dblp:title`."""
    return NamedNode(text_of(term_of(key)))


@dataclass(frozen=True)
class Thing:
    """A node of a graph. Properties are named by keys such as `dblp:title`."""

    graph: Store = field(compare=False, repr=False)
    node: NamedNode | BlankNode

    @property
    def iri(self) -> str:
        return self.node.value

    @property
    def label(self) -> str:
        return next(filter(None, map(self.text, _LABELS)), "")

    @cached_property
    def year(self) -> str:
        return self.text("dblp:yearOfPublication")

    def statements(self, key: str | None = None) -> Iterator[Quad]:
        return self.graph.quads_for_pattern(self.node, named(key) if key else None, None)

    def mentions(self, key: str | None = None) -> Iterator[Quad]:
        """The statements that have it as their object."""
        return self.graph.quads_for_pattern(None, named(key) if key else None, self.node)

    def has(self, key: str | None = None) -> bool:
        return next(self.statements(key), None) is not None

    def is_mentioned(self, key: str | None = None) -> bool:
        return next(self.mentions(key), None) is not None

    def count(self, key: str | None = None) -> int:
        """How many statements have it as their object."""
        return sum(1 for _ in self.mentions(key))

    def is_a(self, key: str) -> bool:
        return Quad(self.node, named("rdf:type"), named(key)) in self.graph

    @property
    def is_bare_volume(self) -> bool:
        """Whether it matches `store.summary.BARE_VOLUME`."""
        return (
            self.is_a("dblp:Editorship")
            and self.text("dblp:numberOfCreators") == "0"
            and not self.has("prov:wasDerivedFrom")
        )

    def texts(self, key: str) -> list[str]:
        """A property's literals and IRIs, in order."""
        objects = (quad.object for quad in self.statements(key))
        return sorted(each.value for each in objects if isinstance(each, Literal | NamedNode))

    def text(self, key: str) -> str:
        return next(iter(self.texts(key)), "")

    def things(self, key: str) -> list["Thing"]:
        return self._wrap(quad.object for quad in self.statements(key))

    def thing(self, key: str) -> "Thing | None":
        return next(iter(self.things(key)), None)

    def referrers(self, *keys: str) -> list["Thing"]:
        """The things that have it as the object of any of these properties, each once."""
        return self._wrap(quad.subject for key in keys for quad in self.mentions(key))

    def select(self, query: str) -> QuerySolutions:
        """The rows of a query of ours over the same graph."""
        rows = self.graph.query(query, prefixes=PREFIXES)
        assert isinstance(rows, QuerySolutions)
        return rows

    def other(self, node: NamedNode | BlankNode) -> "Thing":
        return Thing(self.graph, node)

    def _wrap(self, terms: Iterator[object]) -> list["Thing"]:
        nodes = (term for term in dict.fromkeys(terms) if isinstance(term, NamedNode | BlankNode))
        return [Thing(self.graph, node) for node in nodes]
