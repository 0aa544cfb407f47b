"""Our terms as rdflib's objects, and back."""

from functools import lru_cache

from rdflib.term import BNode, Identifier, Literal, URIRef

from biblift.errors import DataError
from biblift.rdf.terms import literal, text_of, typed


@lru_cache(maxsize=2**16)
def to_rdflib(term: str, normalize: bool | None = None) -> Identifier:
    """rdflib rewrites a literal such as "007"^^xsd:integer, unless it is not to `normalize`.

    >>> to_rdflib('"chat"@fr')
    rdflib.term.Literal('chat', lang='fr')
    """
    if term.startswith("<<"):
        raise DataError(f"rdflib cannot hold the triple term {term}")
    text = text_of(term)
    if term[0] != '"':
        return URIRef(text) if term[0] == "<" else BNode(text)
    suffix = term[term.rindex('"') + 1 :]
    if suffix.startswith("^^"):
        return Literal(text, datatype=suffix[3:-1], normalize=normalize)
    return Literal(text, lang=suffix[1:].partition("--")[0] or None)


def from_rdflib(node: object) -> str:
    """
    >>> from_rdflib(Literal("chat", lang="FR"))
    '"chat"@fr'
    """
    if not isinstance(node, Literal):
        return f"<{node}>" if isinstance(node, URIRef) else f"_:{node}"
    if node.datatype:
        return typed(str(node), str(node.datatype))
    return literal(str(node)) + (f"@{node.language.lower()}" if node.language else "")
