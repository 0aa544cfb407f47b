"""Users' shapes during a build: each runs on the description or on the graph, and none is lost."""

import pickle
import socket

import pytest

from biblift import UsageError
from biblift.validation import generating, stored
from biblift.validation.checker import Checker
from tests.validation import samples

ON_PAPERS = "ex:S sh:targetClass dblp:Inproceedings ;"
PREFIX = "PREFIX dblp: <https://dblp.org/rdf/schema#>"


def select(pattern):
    return f'{ON_PAPERS} sh:sparql [ sh:select """{PREFIX} SELECT $this WHERE {{ {pattern} }}""" ]'


def on(path, said):
    return f"{ON_PAPERS} sh:property [ sh:path {path} ; {said} ]"


def checked(tmp_path, shapes, *, bundled=False):
    """The findings on the sample's descriptions, and those on its graph."""
    checker = Checker([samples.turtle(tmp_path / "mine.ttl", f"{shapes} .")], bundled=bundled)
    nodes = samples.sample_nodes()
    local = [found for each in samples.descriptions(nodes) for found in checker.check(*each)]
    graph = tmp_path / "graph.nt"
    graph.write_text(samples.ntriples(nodes), encoding="utf-8")
    return local, checker.check_graph([graph]) if checker.needs_graph else []


@pytest.mark.parametrize(
    "shapes",
    [
        on("dblp:isbn", "sh:minCount 1"),
        on("dblp:yearOfPublication", 'sh:minInclusive "2024"^^xsd:gYear'),
        on("dblp:authoredBy", "sh:class dblp:Person"),
        on("dblp:hasSignature", "sh:property [ sh:path dblp:signatureOrcid ; sh:minCount 1 ]"),
        on("( dblp:authoredBy rdf:type )", "sh:in ( dblp:Creator dblp:Person )"),
        "ex:S sh:targetObjectsOf dblp:pagination ; sh:maxLength 2",
        select("$this dblp:title ?title FILTER(CONTAINS(?title, 'small'))"),
        select("$this dblp:hasSignature ?s FILTER NOT EXISTS { ?s dblp:signatureOrcid ?id }"),
        select("$this dblp:authoredBy ?who . ?who a dblp:AmbiguousCreator"),
        select("OPTIONAL { $this dblp:isbn ?isbn } FILTER(!BOUND(?isbn))"),
        "ex:Longer a sh:ConstraintComponent ; sh:parameter [ sh:path schema:size ] ; sh:validator"
        ' [ a sh:SPARQLAskValidator ; sh:ask "ASK { FILTER(STRLEN($value) > $size) }" ] .'
        + on("dblp:pagination", "schema:size 9"),
    ],
)
def test_a_shape_within_a_description_can_reject_it(tmp_path, shapes):
    local, further = checked(tmp_path, shapes)
    assert (len(local), further) == (1, [])
    assert local[0].is_violation
    assert pickle.loads(pickle.dumps(local)) == local


@pytest.mark.parametrize(
    "shapes",
    [
        on("dblp:authoredBy", "sh:property [ sh:path dblp:orcid ; sh:minCount 1 ]"),
        on("cito:cites", "sh:class dblp:Publication"),
        on("( dblp:publishedInStream rdfs:label )", "sh:maxLength 3"),
        on("[ sh:inversePath cito:cites ]", "sh:minCount 1"),
        on("cito:cites", "sh:node ex:R") + ". ex:R sh:class dblp:Publication ;"
        " sh:property [ sh:path cito:cites ; sh:node ex:R ]",
        "ex:S sh:targetNode ex:absent ; sh:property [ sh:path rdfs:label ; sh:minCount 1 ]",
        select("$this dblp:authoredBy ?who FILTER NOT EXISTS { ?who dblp:orcid ?id }"),
        select("$this dblp:authoredBy/dblp:orcid ?id"),
        select("$this dblp:yearOfPublication ?y . ?volume dblp:isbn ?isbn"),
        # The last group has a ?s of its own, so it asks whether anything has an ISBN.
        select("{$this dblp:hasSignature ?s} {$this a ?t} { FILTER EXISTS { ?s dblp:isbn ?i } }"),
        select("{ $this dblp:hasSignature ?s FILTER(false) } UNION { ?s dblp:isbn ?isbn }"),
        'ex:S sh:target [ a sh:SPARQLTarget ; sh:select "SELECT ?this { ?this ?p 7 }" ] ;'
        " sh:nodeKind sh:Literal",
    ],
)
def test_a_shape_that_looks_further_sees_the_graph(tmp_path, shapes):
    local, further = checked(tmp_path, shapes)
    assert (local, len(further)) == ([], 1)


def test_a_message_is_the_shapes_own_or_a_plain_one(tmp_path):
    shapes = [
        on("dblp:isbn", 'sh:minCount 1 ; sh:message "hat keine ISBN"@de, "has no ISBN"@en'),
        on("dblp:authoredBy", "sh:maxCount 1"),
        on("dblp:title", "sh:nodeKind sh:BlankNodeOrIRI"),
    ]
    assert [finding.message for finding in checked(tmp_path, " . ".join(shapes))[0]] == [
        "has no ISBN",
        "has more than one dblp:authoredBy",
        "has a value of dblp:title that is not a blank node or an IRI",
    ]


def test_a_backslash_in_the_data_cannot_break_a_message(tmp_path):
    query = f"{PREFIX} SELECT $this ?value {{ $this dblp:title ?value }}"
    shapes = f'{ON_PAPERS} sh:sparql [ sh:select "{query}" ; sh:message "is {{?value}}" ] .'
    checker = Checker([samples.turtle(tmp_path / "mine.ttl", shapes)], bundled=False)
    paper = samples.sample_nodes()[samples.PAPER]
    for title, message in {'"Pi."': "is Pi.", r'"\\pi."': r"is \pi."}.items():
        (finding,) = checker.check({samples.PAPER: paper | {"dblp:title": [title]}}, {})
        assert (finding.value, finding.message) == (title, message)


def test_a_query_that_fails_on_the_data_is_named(tmp_path):
    query = "SELECT $this (SUM(?any) AS ?value) { $this ?p ?any } GROUP BY $this"
    with pytest.raises(UsageError, match=r"mine\.ttl: <urn:ex:S> has a query that failed"):
        checked(tmp_path, f'{ON_PAPERS} sh:sparql [ sh:select "{query}" ]')


def test_a_bundled_shape_can_be_switched_off(tmp_path):
    nodes = samples.sample_nodes()
    del nodes[samples.PAPER]["dblp:yearOfPublication"]
    off = samples.turtle(tmp_path / "off.ttl", "<urn:biblift:shape:HasYear> sh:deactivated true .")
    assert [finding.message for finding in Checker([]).check(nodes, {})] == ["has no year"]
    assert Checker([off]).check(nodes, {}) == Checker([off]).notes == []


def test_a_shapes_text_stays_text_in_generated_code(tmp_path, monkeypatch):
    monkeypatch.setattr("biblift.validation.engine.GENERATE_AFTER", 0)
    shapes = on("dblp:publishedInStream", "sh:class <urn:it's> ; sh:pattern \"^'\"")
    assert len(checked(tmp_path, shapes)[0]) == 2


def test_memos_stay_bounded_and_right(tmp_path, monkeypatch):
    monkeypatch.setattr(generating, "_MOST_REMEMBERED", 3)
    monkeypatch.setattr("biblift.validation.engine._MOST_LAYOUTS", 2)
    checker = Checker([])
    nodes = samples.sample_nodes()
    for year in range(900, 1100):
        nodes[samples.PAPER]["dblp:yearOfEvent"] = [
            f'"{year}"^^<http://www.w3.org/2001/XMLSchema#gYear>'
        ]
        assert len(checker.check({samples.PAPER: nodes[samples.PAPER]}, _types(nodes))) == (
            year < 1000
        )


def _types(nodes):
    return {term: node["rdf:type"] for term, node in nodes.items()}


def test_a_graph_larger_than_every_buffer(tmp_path, monkeypatch):
    for name, size in {"_BATCH_NODES": 2, "_MOST_CACHED": 3}.items():
        monkeypatch.setattr(stored, name, size)
    monkeypatch.setattr("biblift.rdf.ntriples._CHUNK_CHARACTERS", 50)
    shapes = on("( dblp:authoredBy [ sh:inversePath dblp:signatureCreator ] )", "sh:maxLength 1")
    values = {finding.value for finding in checked(tmp_path, shapes)[1]}
    assert values == {f"{samples.PAPER[:-1]}#a{ordinal}>" for ordinal in (1, 2)}


@pytest.mark.parametrize(
    "shapes",
    [
        select("SERVICE <URL> { $this ?p ?o }"),
        select("?s ?p ?o FILTER EXISTS { SERVICE SILENT<URL>{ $this ?p ?o } }"),
        f'{ON_PAPERS} sh:sparql [ sh:select "SELECT $this FROM <URL> {{ $this ?p ?o }}" ]',
        'ex:S sh:target [ sh:select "SELECT ?this { SERVICE <URL> { ?this ?p ?o } }" ]',
        "ex:O owl:imports <URL>",
    ],
)
def test_shapes_fetch_nothing(tmp_path, shapes):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        shapes = shapes.replace("URL", f"http://127.0.0.1:{server.getsockname()[1]}/")
        if "imports" in shapes:
            assert checked(tmp_path, shapes) == ([], [])
        else:
            with pytest.raises(UsageError, match="may not fetch"):
                checked(tmp_path, shapes)
        with pytest.raises(BlockingIOError):
            server.accept()
