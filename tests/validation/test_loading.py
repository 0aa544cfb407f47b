"""Bad shapes are refused when they are loaded, with the file and the cause."""

import re

import pytest

from biblift import UsageError
from biblift.files import SHAPES
from biblift.validation.checker import Checker
from biblift.validation.loading import Shapes
from tests.validation.samples import HEAD, turtle

LINE = HEAD.count("\n") + 1


def on_title(said):
    return f"sh:property [ sh:path dblp:title ; {said} ]"


def select(query):
    return f'sh:sparql [ sh:select """{query}""" ]'


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        (on_title('sh:minCount "1"'), "for dblp:title in <urn:ex:S> is ill-formed: sh:minCount"),
        (on_title("sh:maxCount -1"), "not negative"),
        (on_title("sh:maxCount 1, 2"), "has 2 values of sh:maxCount"),
        (on_title("sh:mincount 1"), 'did you mean "sh:minCount"?'),
        ("sh:targetclass ex:C", 'did you mean "sh:targetClass"?'),
        ("sh:minCount 1", "needs an sh:path"),
        ("sh:property [ sh:minCount 1 ]", "must be a shape with an sh:path"),
        ('sh:property [ sh:path "title" ]', "must be a property's IRI"),
        ("sh:property [ sh:path () ]", "must be a property's IRI"),
        ("sh:property [ sh:path _:p ] . _:p sh:inversePath _:p", "must not contain itself"),
        (on_title("sh:in ex:a"), "must be a list"),
        ("sh:in _:l . _:l rdf:first 1 ; rdf:rest _:l", "must be a list"),
        (on_title('sh:datatype "xsd:string"'), "must be an IRI"),
        (on_title("sh:nodeKind sh:Iri"), "must be one of sh:BlankNode, sh:IRI"),
        (on_title('sh:pattern "("'), "is not a regular expression"),
        (on_title('sh:pattern "a" ; sh:flags "g"'), 'unknown flag "g"'),
        (on_title(r'sh:pattern "\\p{IsElvish}"'), "doesn't match any Unicode block"),
        (on_title("sh:minInclusive ex:a"), "must be a well-formed literal"),
        ("sh:severity sh:warning", "must be sh:Violation, sh:Warning, sh:Info or"),
        ('sh:closed "true"', "must be true or false"),
        ('sh:node "ex:Other"', "must be a shape"),
        ("sh:rule [ a sh:TripleRule ]", "sh:rule, which is not supported"),
        ("sh:js [ ]", "sh:js, which is not supported"),
        ("sh:sparql [ ]", "sh:select"),
        (select("SELECT $this WHERE {"), "is not valid SPARQL"),
        (select("SELECT $this WHERE { $this no:prefix ?x }"), "prefix"),
        (select("SELECT $this WHERE { $this ?p ?o MINUS { $this ?p 1 } }"), "MINUS"),
        ("sh:target [ a ex:UnknownKind ]", "TargetType"),
    ],
)
def test_a_bad_shape_is_refused(tmp_path, said, cause):
    path = turtle(tmp_path / "mine.ttl", f"ex:S sh:targetClass ex:C ; {said} .")
    with pytest.raises(UsageError, match=rf"^{re.escape(str(path))}(:\d+)?: .*{re.escape(cause)}"):
        Checker([path])


def test_an_error_has_the_line_if_that_is_certain(tmp_path):
    path = turtle(tmp_path / "mine.ttl", 'ex:S a sh:NodeShape ;\n sh:minLength "x" .')
    with pytest.raises(UsageError, match=rf"mine.ttl:{LINE + 1}: <urn:ex:S> is ill-formed"):
        Checker([path])


def test_a_syntax_error_is_the_callers_fault(tmp_path):
    with pytest.raises(UsageError, match=rf"mine.ttl:{LINE}: is not valid RDF"):
        Checker([turtle(tmp_path / "mine.ttl", "ex:S a ; .")])
    with pytest.raises(UsageError, match=r"absent\.ttl: there is no such file"):
        Checker([tmp_path / "absent.ttl"])


def test_what_has_no_effect_is_noted(tmp_path):
    said = "ex:S a sh:NodeShape ; sh:colour 1 ; owl:imports ex:more ."
    notes = "\n".join(Checker([turtle(tmp_path / "mine.ttl", said)]).notes)
    assert "sh:colour, which SHACL does not define" in notes
    assert "imports <urn:ex:more>, which is not fetched" in notes
    assert "mine.ttl: no shape in it has a target" in notes


@pytest.mark.parametrize(
    ("said", "note"),
    [
        ("ex:S sh:targetClass dblp:Artikel", 'schema lacks; did you mean "dblp:Article"?'),
        ("ex:S sh:property [ sh:path dblp:titel ]", 'schema lacks; did you mean "dblp:title"?'),
        (f"ex:T {on_title('sh:minCount 1')}", "<urn:ex:T> has no target and no shape uses it"),
        (f"ex:S {on_title('sh:qualifiedMinCount 1')}", "without sh:qualifiedValueShape"),
        ("<urn:biblift:shape:HasYaer> sh:deactivated true", 'mean "<urn:biblift:shape:HasYear>"'),
        ("<urn:biblift:shape:HasYear> sh:deactivated true", None),
        (f"ex:S sh:node ex:T . ex:T {on_title('sh:minCount 1')}", None),
    ],
)
def test_an_idle_part_is_noted_beside_a_shape_that_works(tmp_path, said, note):
    path = turtle(tmp_path / "mine.ttl", f"ex:S sh:targetClass dblp:Book . {said} .")
    assert [note in each for each in Checker([path]).notes] == ([True] if note else [])


def test_a_folder_stands_for_its_files_and_no_file_counts_twice():
    def size(files, bundled):
        return len(Shapes(files, bundled=bundled).by_term)

    assert size([SHAPES], False) == size([SHAPES / "stream.ttl"], True) == size([], True)
