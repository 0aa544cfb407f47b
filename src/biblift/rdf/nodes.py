"""Our keys as Oxigraph's objects."""

from functools import cache

from pyoxigraph import NamedNode

from biblift.errors import UsageError
from biblift.rdf.terms import term_of, text_of


@cache
def named(key: str) -> NamedNode:
    """The node of a name such as `dblp:title`."""
    return NamedNode(text_of(term_of(key)))


def graph_named(iri: str) -> NamedNode:
    """What the user has given as --graph."""
    try:
        return NamedNode(iri)
    except ValueError as error:
        raise UsageError(f'--graph: "{iri}" is not an absolute IRI: {error}') from None
