"""The graph of some records as an rdflib graph."""

import rdflib

from biblift.api.graph import assembled
from biblift.pipeline.options import Inputs, Options
from biblift.rdf.terms import PREFIXES


def to_graph(inputs: Inputs, *, options: Options | None = None) -> rdflib.Graph:
    """The graph of the records and RDF files, in memory. Raises DataError if the data failed."""
    graph = rdflib.Graph(bind_namespaces="core")
    for prefix, namespace in PREFIXES.items():
        graph.bind(prefix, namespace, replace=True)
    with assembled(inputs, options or Options()) as built:
        for file in built.files:
            graph.parse(file, format="nt")
    return graph
