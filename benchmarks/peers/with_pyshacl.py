"""rdflib builds a given graph, pySHACL checks it, and rdflib writes it. Only that is timed."""

import sys
import time
from pathlib import Path

import pyoxigraph
import pyshacl
from rdflib import XSD, Graph, Literal, URIRef


def plain(term):
    """The text of a term, and a literal's datatype."""
    return term.value, term.datatype.value if isinstance(term, pyoxigraph.Literal) else None


def node(text, datatype):
    if datatype is None:
        return URIRef(text)
    return Literal(text, datatype=None if datatype == STRING else datatype, normalize=False)


STRING = str(XSD.string)
given, shapes_folder, output, seconds = map(Path, sys.argv[1:])
triples = [[plain(term) for term in quad.triple] for quad in pyoxigraph.parse(path=given)]
shapes = Graph()
for file in shapes_folder.glob("*.ttl"):
    shapes.parse(file)

began = time.process_time()
graph = Graph()
for subject, predicate, value in triples:
    graph.add((node(*subject), node(*predicate), node(*value)))
conforms, _, text = pyshacl.validate(graph, shacl_graph=shapes, allow_warnings=True, inplace=True)
graph.serialize(output, format="nt", encoding="utf-8")
seconds.write_text(str(time.process_time() - began))
assert conforms, text
