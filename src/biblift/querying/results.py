"""An answer as rdflib's `Graph.query` would give it."""

from pathlib import Path

from pyoxigraph import QueryBoolean, QueryResultsFormat, parse_query_results
from rdflib import Variable
from rdflib.query import Result

from biblift.querying.tokens import GRAPH_FORMS
from biblift.rdf.ntriples import triples
from biblift.rdf.rdflib_graph import graph_of
from biblift.rdf.rdflib_terms import to_rdflib


def read_result(path: Path, form: str | None) -> Result:
    """From a file of N-Triples if the query's form gives a graph, else of TSV."""
    if form in GRAPH_FORMS:
        result = Result(form)
        result.graph = graph_of(triples([path]))
        return result
    answer = parse_query_results(path=path, format=QueryResultsFormat.TSV)
    if isinstance(answer, QueryBoolean):
        result = Result("ASK")
        result.askAnswer = bool(answer)
        return result
    result = Result("SELECT")
    result.vars = names = [Variable(each.value) for each in answer.variables]
    result.bindings = [
        {n: to_rdflib(str(term)) for n, term in zip(names, row, strict=True) if term is not None}
        for row in answer
    ]
    return result
