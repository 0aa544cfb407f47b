"""Our keys as Oxigraph's objects."""

from functools import cache

from pyoxigraph import NamedNode

from biblift.rdf.terms import term_of, text_of


@cache
def named(key: str) -> NamedNode:
    """The node of a name such as `dblp:title`."""
    return NamedNode(text_of(term_of(key)))
