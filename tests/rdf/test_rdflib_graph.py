"""The graph that `to_graph` gives behaves as one that rdflib has parsed."""

import copy
import pickle
from itertools import product

import pyshacl
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib import Literal, URIRef
from rdflib.compare import isomorphic

import biblift
from biblift.rdf.rdflib_graph import graph_of
from tests.store.library import records

IRIS = [URIRef("urn:a"), URIRef("urn:b")]
VALUES = [*IRIS, Literal(""), Literal("urn:a"), Literal("a", lang="en"), Literal(0)]
TRIPLES = st.tuples(*map(st.sampled_from, (IRIS, IRIS, VALUES)))
PATTERNS = list(product([None, *IRIS], [None, *IRIS], [None, *VALUES]))


def of_text(text):
    return graph_of(tuple(line[:-2].split(" ", 2)) for line in text.splitlines() if line)


@settings(max_examples=40)
@given(st.lists(TRIPLES), st.lists(TRIPLES | st.sampled_from(PATTERNS).map(list), max_size=6))
def test_every_pattern_agrees_after_any_changes(start, changes):
    theirs = rdflib.Graph()
    theirs += start
    ours = of_text(theirs.serialize(format="nt") * 2)
    for change in [[URIRef("urn:none"), None, None], *changes]:
        for graph in (ours, theirs):
            (graph.add if isinstance(change, tuple) else graph.remove)(tuple(change))
        assert len(ours) == len(ours.store) == len(theirs)
        for pattern in PATTERNS:
            assert sorted(ours.triples(pattern)) == sorted(theirs.triples(pattern))


def test_odd_terms_are_found_as_rdflib_reads_them(tmp_path):
    values = f'"007"^^<{rdflib.XSD.integer}>, "a\\t\\"\\u0007\u2028é", "b"@en-GB, [ <urn:b> 1 ]'
    (tmp_path / "odd.ttl").write_text(f"<urn:a> <urn:b> {values} .", encoding="utf-8")
    ours, theirs = biblift.to_graph(tmp_path), rdflib.Graph().parse(tmp_path / "odd.ttl")
    assert all(each in ours for each in theirs if isinstance(each[2], Literal) and each[0] in IRIS)
    assert len(ours) == len(theirs)
    assert len(ours + biblift.to_graph(tmp_path)) == len(ours) + 2  # Each has its own blank node.


def test_it_is_queried_changed_copied_and_validated_as_any_graph(tmp_path):
    graph = biblift.to_graph(records()[:3])
    biblift.export(records()[:3], tmp_path / "graph.nt")
    parsed = rdflib.Graph().parse(tmp_path / "graph.nt")
    assert type(graph) is rdflib.Graph
    for each in (graph, parsed):
        each.update(
            "DELETE { ?s ?p ?o } INSERT { ?s <urn:was> ?o } WHERE { ?s ?p ?o FILTER isLiteral(?o) }"
        )
        each.parse(data='{"@id": "urn:a", "urn:b": 1}', format="json-ld")
    turtle = graph.serialize()
    assert "dblp:Publication" in turtle
    for same in (pickle.loads(pickle.dumps(graph)), copy.deepcopy(graph)):
        assert set(same) == set(parsed)
    assert isomorphic(rdflib.Graph().parse(data=turtle), parsed)
    shapes = """@prefix sh: <http://www.w3.org/ns/shacl#> .
        [] sh:targetClass <https://dblp.org/rdf/schema#Publication> ; sh:nodeKind sh:Literal ."""
    assert not pyshacl.validate(graph, shacl_graph=rdflib.Graph().parse(data=shapes))[0]
