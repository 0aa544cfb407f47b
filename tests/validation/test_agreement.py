"""On damaged data, the compiled checks give the same results as pySHACL."""

import copy

import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st

from biblift.rdf.terms import XSD, term_of
from biblift.validation.checker import Checker, GraphCheck
from biblift.validation.engine import GENERATE_AFTER
from tests.validation import samples

NODES = samples.sample_nodes()
KEYS = sorted({key for node in NODES.values() for key in node})
UNKNOWN_KEYS = ["dblp:titel", "dblp:editedBy", "dblp:wikidata", "dblp:publicationNote"]
CLASSES = ["dblp:Artikel", "dblp:Article", "dblp:Person", "dblp:EditorSignature", "<urn:ex:Own>"]
WRONG_VALUES = [
    '""',
    '"text"',
    '"text"@en',
    '"2023"',
    '"https://doi.org/10.5555/A"',
    "<urn:ex:elsewhere>",
    "<https://orcid.org/0000>",
    *(f'"{text}"^^<{XSD}gYear>' for text in ("20x3", "23", "0999", "12023", "2020")),
    *(f'"{text}"^^<{XSD}gMonth>' for text in ("--13", "4", "--12")),
    *(f'"{text}"^^<{XSD}integer>' for text in ("-1", "0", "3", "2023", "one")),
    f'"1.5"^^<{XSD}decimal>',
    f'"false"^^<{XSD}boolean>',
    *map(term_of, CLASSES),
    *NODES,
]


def damaged(random, values=WRONG_VALUES):
    nodes = copy.deepcopy(NODES)
    for _ in range(random.randint(1, 12)):
        subject, key = random.choice([(s, key) for s, node in nodes.items() for key in node])
        node, value = nodes[subject], random.choice(values)
        match random.choice(["replace"] * 4 + ["add", "add", "drop", "key", "class"]):
            case "replace":
                node[key] = list(dict.fromkeys([*node[key][1:], value]))
            case "add":
                node[key] = list(dict.fromkeys([*node[key], value]))
            case "drop":
                del node[key]
            case "key":
                node[random.choice(KEYS + UNKNOWN_KEYS * 4)] = [value]
            case "class":
                classes = [*node.get("rdf:type", []), term_of(random.choice(CLASSES))]
                node["rdf:type"] = list(dict.fromkeys(classes))
    return nodes


def by_description(checker, nodes):
    """The findings, which must not change once the layouts have generated functions."""
    runs = [
        [finding for each in samples.descriptions(nodes) for finding in checker.check(*each)]
        for _ in range(GENERATE_AFTER + 2)
    ]
    assert all(run == runs[0] for run in runs)
    return runs[0]


def written(nodes, folder, random):
    lines = samples.ntriples(nodes).splitlines(keepends=True)
    lines += random.sample(lines, 5)
    random.shuffle(lines)
    path = folder / "data.nt"
    path.write_text("".join(lines), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("agreement")


@pytest.fixture(scope="module")
def bundled():
    return Checker([]), samples.bundled_shapes()


@pytest.mark.filterwarnings("ignore")
@settings(max_examples=120)
@given(random=st.randoms(use_true_random=True))
def test_the_bundled_shapes_find_what_pyshacl_finds(bundled, folder, random):
    checker, shapes = bundled
    nodes = damaged(random)
    expected = samples.reference(nodes, shapes)
    assert samples.gist(by_description(checker, nodes)) == expected
    whole = GraphCheck(checker.shapes, checker.shapes.targeted, [written(nodes, folder, random)])
    assert samples.gist(finding for batch in whole.batches() for finding in batch) == expected


TARGETS = [
    "sh:targetClass dblp:Publication",
    "sh:targetClass dblp:Inproceedings",
    "sh:targetSubjectsOf rdfs:label",
    "sh:targetSubjectsOf dblp:signatureOrdinal",
    "sh:targetObjectsOf dblp:authoredBy",
    f"sh:targetNode {samples.PAPER}",
]
PATHS = [
    *("rdf:type", "rdfs:label", "dblp:title", "dblp:doi", "owl:sameAs", "dblp:authoredBy"),
    *("dblp:hasSignature", "dblp:numberOfCreators", "dblp:signatureOrdinal", "dblp:pagination"),
    "( dblp:hasSignature dblp:signatureOrdinal )",
    "( dblp:authoredBy dblp:creatorName )",
    "[ sh:inversePath dblp:authoredBy ]",
    "[ sh:alternativePath ( dblp:title rdfs:label ) ]",
    "[ sh:zeroOrMorePath cito:cites ]",
    "[ sh:oneOrMorePath dblp:publishedAsPartOf ]",
]
CONSTRAINTS = {
    "minCount": ["1", "2"],
    "maxCount": ["0", "1", "2"],
    "datatype": ["xsd:string", "xsd:integer", "rdf:langString"],
    "nodeKind": ["sh:IRI", "sh:Literal", "sh:BlankNodeOrIRI"],
    "class": ["dblp:Person", "dblp:Creator", "dblp:Signature"],
    "minLength": ["1", "12"],
    "maxLength": ["4", "17"],
    "pattern": ['"^https://doi"', '"^A"', '"r\\\\.$"', '"[0-9]"'],
    "in": ['( 1 2 "1-10" dblp:Publication )'],
    "hasValue": ["2", "dblp:Publication"],
    "minInclusive": ["2"],
    "maxExclusive": ["1.5"],
    "languageIn": ['( "en" )'],
    "uniqueLang": ["true"],
    "equals": ["dblp:createdBy"],
    "disjoint": ["dblp:doi"],
    "not": ["[ sh:datatype xsd:string ]", "[ sh:class dblp:Person ]"],
    "or": ["( [ sh:class dblp:Person ] [ sh:nodeKind sh:Literal ] )"],
    "and": ["( [ sh:nodeKind sh:IRI ] [ sh:minLength 30 ] )"],
    "xone": ["( [ sh:nodeKind sh:IRI ] [ sh:class dblp:Creator ] )"],
    "node": ["[ sh:class dblp:Creator ]", "[ sh:property [ sh:path dblp:orcid ; sh:minCount 1 ] ]"],
    "qualifiedMinCount": ["1 ; sh:qualifiedValueShape [ sh:class dblp:Person ]"],
    "closed": ["true ; sh:ignoredProperties ( rdf:type rdfs:label dblp:creatorName )"],
}


def random_shapes(random):
    def property_shape():
        names = random.sample(sorted(CONSTRAINTS), random.randint(1, 3))
        said = "".join(f" ; sh:{name} {random.choice(CONSTRAINTS[name])}" for name in names)
        return f"[ sh:path {random.choice(PATHS)}{said} ]"

    return "\n".join(
        f"ex:S{number} {random.choice(TARGETS)} ; sh:property {property_shape()} ."
        for number in range(12)
    )


@pytest.mark.filterwarnings("ignore")
@settings(max_examples=60)
@given(random=st.randoms(use_true_random=True))
def test_any_core_shapes_find_what_pyshacl_finds(folder, random):
    path = samples.turtle(folder / "shapes.ttl", random_shapes(random))
    # pySHACL orders ill-formed numbers, and those of other kinds, in a way of its own.
    nodes = damaged(random, ['""', '"A text."', '"text"@en', f'"3"^^<{XSD}integer>', *NODES])
    checker = Checker([path], bundled=False)
    found = by_description(checker, nodes) + checker.check_graph([written(nodes, folder, random)])
    expected = samples.reference(nodes, rdflib.Graph().parse(path))
    assert set(samples.gist(found)) == set(expected)
