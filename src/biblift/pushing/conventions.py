"""Where servers keep their query and Graph Store services, given the update URL."""

from dataclasses import dataclass

import httpx

from biblift.web.addresses import parse_url

# RDF4J and GraphDB would otherwise answer with inferred triples, and with all graphs as default.
_ONLY_WHAT_WAS_SENT = {
    "infer": "false",
    "default-graph-uri": "http://www.openrdf.org/schema/sesame#nil",
}

_SIBLINGS = {
    # Last segment of the update URL: those of the query and Graph Store URLs; "" is the parent.
    "update": (("query", "sparql", ""), ("store", "data")),  # Oxigraph, Fuseki
    "sparql-auth": (("sparql-auth",), ("sparql-graph-crud-auth",)),  # Virtuoso
    "sparql": (("sparql",), ("sparql-graph-crud", "store")),  # Virtuoso without login, Oxigraph
    "statements": (("",), ("rdf-graphs/service",)),  # GraphDB, RDF4J
}


@dataclass(frozen=True)
class Addresses:
    """An endpoint's update URL, and the URLs to try, in order, for its other two services."""

    update: httpx.URL
    queries: list[httpx.URL]
    stores: list[httpx.URL]
    store_is_guessed: bool


def addresses(to: str, query_url: str | None = None, store_url: str | None = None) -> Addresses:
    """Fill in by convention what the user has not named. A `store_url` of "none" means none.

    >>> found = addresses("http://localhost:7200/repositories/papers/statements")
    >>> found.queries[0].path, found.stores[0].path
    ('/repositories/papers', '/repositories/papers/rdf-graphs/service')
    """
    update = parse_url(to, "--to")
    parent, _, last = update.raw_path.partition(b"?")[0].decode().rstrip("/").rpartition("/")

    def sibling(name: str) -> httpx.URL:
        return update.copy_with(path=f"{parent}/{name}" if name else parent or "/")

    queries, stores = ([sibling(name) for name in names] for names in _SIBLINGS.get(last, ((), ())))
    if last == "statements":
        queries = [url.copy_merge_params(_ONLY_WHAT_WAS_SENT) for url in queries]
    elif update not in queries:
        queries.append(update)
    if query_url is not None:
        queries = [parse_url(query_url, "--query-url")]
    if store_url is not None:
        stores = [] if store_url == "none" else [parse_url(store_url, "--store-url")]
    return Addresses(update, queries, stores, store_url is None)
