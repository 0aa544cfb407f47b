"""The bundled shapes: standard, in step with the schema, and strict in the right places."""

import csv

import pyshacl
import pytest
import rdflib
from rdflib.namespace import RDF, RDFS, SH

from biblift.files import ONTOLOGY
from biblift.rdf.terms import PREFIXES, XSD, term_of
from biblift.validation.checker import Checker
from tests.support import SHARED, needs_shared
from tests.validation import samples

DBLP = PREFIXES["dblp"]


@pytest.fixture(scope="module")
def ontology():
    return rdflib.Graph().parse(ONTOLOGY / "dblp.ttl")


def test_they_are_well_formed_shacl_core_and_all_compiled():
    shapes = samples.bundled_shapes()
    assert pyshacl.validate(rdflib.Graph(), shacl_graph=shapes, meta_shacl=True)[0]
    checker = Checker([])
    assert all(shape.is_compiled for shape in checker.shapes.targeted)
    assert not checker.needs_graph
    assert not checker.notes


def test_they_allow_the_terms_of_the_ontology_and_no_others(ontology):
    shapes = samples.bundled_shapes()
    terms = {*ontology.subjects(RDF.type, RDFS.Class), *ontology.subjects(RDF.type, RDF.Property)}
    listed = {term for term in shapes.objects(None, RDF.first) if term.startswith(DBLP)}
    paths = {term for term in shapes.objects(None, SH.path) if term.startswith(DBLP)}
    assert listed == terms
    assert paths == set(ontology.subjects(RDF.type, RDF.Property))


@needs_shared
def test_the_ontology_has_dblps_terms_and_hierarchy(ontology):
    with open(SHARED / "data" / "dblp" / "terms.tsv", encoding="utf-8") as table:
        expected = {row["term"]: row["super"] for row in csv.DictReader(table, delimiter="\t")}
    expected |= {
        "dblp:Institution": "dblp:Entity",
        "dblp:primaryInstitutionName": "dblp:institutionName",
        **dict.fromkeys(["dblp:signatureInstitution", "dblp:institutionName"], ""),
        **dict.fromkeys(["dblp:hasLocation", "dblp:countryName"], ""),
        **dict.fromkeys(["dblp:stateName", "dblp:cityName"], ""),
    }
    wider = RDFS.subClassOf | RDFS.subPropertyOf
    assert expected == {
        term.replace(DBLP, "dblp:"): "".join(ontology.objects(term, wider)).replace(DBLP, "dblp:")
        for term in ontology.subjects()
        if term.startswith(DBLP)
    }


@pytest.mark.parametrize(
    ("key", "values", "message"),
    [
        ("dblp:title", [], "has no title"),
        ("dblp:title", ['""'], "has a title that is not one plain text"),
        ("dblp:numberOfCreators", ['"2"'], "xsd:integer"),
        ("dblp:yearOfPublication", ['"2023"'], "well-formed xsd:gYear"),
        ("dblp:yearOfPublication", [f'"20x3"^^<{XSD}gYear>'], "well-formed xsd:gYear"),
        ("dblp:doi", ['"https://doi.org/10.5555/A"'], "has a DOI that is not a doi.org IRI"),
        ("dblp:authoredBy", ['"Ada Example"'], "has an author that is not the IRI of a creator"),
        ("dblp:authoredBy", [f"<{samples.BASE}org/example>"], "not the IRI of a creator"),
        ("dblp:titel", ['"A."'], "has a property that dblp's schema lacks: dblp:titel"),
        (f"<{DBLP}a.b>", ['"A."'], "has a property that dblp's schema lacks"),
        (
            "rdf:type",
            [*map(term_of, ("dblp:Publication", "dblp:Article", "dblp:Paper"))],
            "has a class that dblp's schema lacks",
        ),
    ],
)
def test_damage_is_a_violation_for_us_and_for_pyshacl(key, values, message):
    nodes = samples.sample_nodes()
    nodes[samples.PAPER] = {k: v for k, v in (nodes[samples.PAPER] | {key: values}).items() if v}
    found = Checker([]).check(nodes, {})
    (said,) = {finding.message for finding in found if finding.is_violation}
    assert message in said
    assert samples.gist(found) == samples.reference(nodes, samples.bundled_shapes())


@pytest.mark.parametrize(
    ("node", "message"),
    [
        ({"rdf:type": [term_of("dblp:Article")]}, "has no title"),
        ({"rdf:type": [term_of("dblp:Withdrawn")]}, "has no title"),
        ({"dblp:yearOfPublication": ['"20x3"']}, "well-formed xsd:gYear"),
        ({"dblp:authoredBy": ['"Ada Example"']}, "not the IRI of a creator"),
        ({"dblp:signatureCreator": ['"Ada Example"']}, "does not point to one creator"),
        ({"dblp:creatorName": ["<urn:ex:Ada>"]}, "one that is not plain text"),
        ({"dblp:streamTitle": ['"J"'], "datacite:hasIdentifier": ['"1"']}, "identifier node"),
    ],
)
def test_a_node_is_checked_though_it_lacks_its_class_or_title(node, message):
    nodes = {"<urn:ex:node>": node}
    found = Checker([]).check(nodes, {})
    assert any(message in finding.message for finding in found if finding.is_violation)
    assert samples.gist(found) == samples.reference(nodes, samples.bundled_shapes())


def test_terms_of_other_vocabularies_pass():
    nodes = samples.sample_nodes()
    nodes[samples.PAPER]["rdf:type"].append("<urn:ex:Treasure>")
    nodes[samples.PAPER] |= {"<urn:ex:shelf>": ['"B12"'], "schema:version": ['"2"']}
    assert Checker([]).check(nodes, {}) == []


@pytest.mark.parametrize(
    ("term", "severity"),
    [("<https://dblp.org/x/1>", "Warning"), ("_:b1", "Warning"), ("<urn:ex:ours>", "Violation")],
)
def test_a_newer_term_is_a_warning_on_dblps_own_nodes(term, severity):
    node = {"rdf:type": [term_of("dblp:Grant")], "dblp:grantNumber": ['"7"']}
    assert [each.severity for each in Checker([]).check({term: node}, {})] == [severity] * 2
