"""The graph of some records as an rdflib graph."""

import rdflib

from biblift.api.graph import assembled
from biblift.pipeline.options import Inputs, Options
from biblift.rdf.ntriples import triples
from biblift.rdf.rdflib_graph import graph_of


def to_graph(inputs: Inputs, *, options: Options | None = None) -> rdflib.Graph:
    """The graph of the records and RDF files, in memory. Raises DataError if the data failed."""
    with assembled(inputs, options or Options()) as built:
        return graph_of(triples(built.files))
