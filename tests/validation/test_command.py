"""`biblift validate` and `biblift.validate`, as users call them."""

import gzip
import json

import pyshacl
import pytest
import rdflib
from rdflib.namespace import SH

import biblift
from tests.support import DATA, EXAMPLES, SHARED, needs_shared, run, write_lines
from tests.validation import samples

GOOD = {"DOI": "10.5555/good", "type": "journal-article", "title": ["Fine"]}
GOOD |= {"issued": {"date-parts": [[2020]]}, "source": "Crossref"}
UNTITLED = {**GOOD, "DOI": "10.5555/untitled", "title": []}
NEEDS_ISBN = """ex:S sh:targetClass dblp:Publication ;
    sh:property [ sh:path dblp:isbn ; sh:minCount 1 ; sh:message "has no ISBN" ] ."""


@pytest.fixture
def damaged(tmp_path):
    path = tmp_path / "damaged.ttl"
    path.write_text(samples.SAMPLE.read_text().replace('"2022"^^', '"20x2"^^'))
    return path


def messages(result):
    return sorted(finding.message for finding in result.findings)


def test_an_iri_may_hold_a_space_that_is_not_ascii(tmp_path):
    node = "<urn:a\u00a0b\u3000c>"
    (tmp_path / "data.nt").write_text(f"{node} <urn:p> <urn:o> .\n", encoding="utf-8")
    (tmp_path / "shapes.ttl").write_text(
        f"""@prefix sh: <{SH}> . <urn:S> sh:targetSubjectsOf <urn:p> ; sh:nodeKind sh:Literal .
        <urn:O> sh:targetNode <urn:o> ; sh:path [ sh:inversePath <urn:p> ] ; sh:in () ."""
    )
    found = biblift.validate(tmp_path / "data.nt", shapes=tmp_path / "shapes.ttl").findings
    assert {(each.focus, each.value) for each in found} == {(node, node), ("<urn:o>", node)}


def test_a_report_is_compressed_if_its_name_says_so(damaged, tmp_path):
    run("validate", damaged, "-o", tmp_path / "report.json.gz")
    assert (
        json.loads(gzip.decompress((tmp_path / "report.json.gz").read_bytes()))["violations"] == 1
    )


def test_good_data_passes():
    done = run("validate", samples.SAMPLE)
    assert (done.returncode, done.stdout) == (0, "")
    assert done.stderr == "Passed: 10 nodes checked, 0 violations, 0 warnings\n"


def test_text_names_the_cause_the_node_and_the_value(damaged):
    done = run("validate", "-", stdin=damaged.read_bytes())
    assert done.returncode == 1
    assert done.stdout.splitlines() == [
        "Violation: has a year of event that is not one well-formed xsd:gYear"
        " (dblp:yearOfEvent, sh:Pattern): 1 time",
        f'  {samples.PAPER}  "20x2"^^xsd:gYear',
    ]


def test_json_and_turtle_follow_the_extension(damaged, tmp_path):
    for name in ("found.json", "found.ttl"):
        assert run("validate", damaged, "-o", tmp_path / name).returncode == 1
    found = json.loads((tmp_path / "found.json").read_text())
    assert (found["conforms"], found["checked"], found["violations"]) == (False, 10, 1)
    assert found["findings"][0]["focus"] == samples.PAPER
    report = rdflib.Graph().parse(tmp_path / "found.ttl")
    assert [each.toPython() for each in report.objects(None, SH.conforms)] == [False]
    assert [each.n3() for each in report.objects(None, SH.focusNode)] == [samples.PAPER]


def test_the_output_cannot_replace_an_input(damaged):
    before = damaged.read_bytes()
    assert run("validate", samples.SAMPLE, "--shapes", damaged, "-o", damaged).returncode == 2
    assert damaged.read_bytes() == before


def test_a_record_at_fault_is_named_with_its_line(tmp_path):
    done = run("validate", write_lines(tmp_path / "works.jsonl", [GOOD, UNTITLED]))
    assert done.returncode == 1
    assert "Violation: has no title" in done.stdout
    assert "works.jsonl:2: 10.5555/untitled" in done.stderr


def test_warnings_pass_but_do_not_conform():
    result = biblift.validate({key: GOOD[key] for key in GOOD if key != "issued"})
    assert (bool(result), result.conforms, messages(result)) == (True, False, ["has no year"])


def test_given_shapes_replace_the_bundled_ones(damaged, tmp_path):
    shapes = samples.turtle(tmp_path / "mine.ttl", NEEDS_ISBN)
    assert messages(biblift.validate(damaged, shapes=shapes)) == ["has no ISBN"]
    assert messages(biblift.validate([GOOD, UNTITLED], shapes=shapes)) == ["has no ISBN"] * 2


def test_a_fault_on_a_shared_node_counts_once(tmp_path):
    shapes = samples.turtle(tmp_path / "mine.ttl", NEEDS_ISBN.replace("Publication", "Creator"))
    result = biblift.validate(GOOD | {"author": [{"family": "Example"}]}, shapes=shapes)
    assert (result.checked, messages(result)) == (1, ["has no ISBN"])


def test_records_and_rdf_are_one_graph(tmp_path):
    extra = f'<{samples.BASE}rec/doi/10.5555/good> dblp:title "Another." .'
    result = biblift.validate([GOOD, samples.turtle(tmp_path / "more.ttl", extra)])
    assert messages(result) == ["has a title that is not one plain text"]


def test_blank_nodes_of_two_files_stay_apart(tmp_path):
    files = [samples.turtle(tmp_path / f"{n}.ttl", f"_:a a ex:C ; ex:p {n} .") for n in (1, 2)]
    one = "ex:S sh:targetClass ex:C ; sh:property [ sh:path ex:p ; sh:maxCount 1 ] ."
    result = biblift.validate(files, shapes=samples.turtle(tmp_path / "mine.ttl", one))
    assert (result.checked, result.findings) == (2, [])


@pytest.mark.parametrize("constraint", ["sh:nodeKind sh:IRI", 'sh:pattern "a"', "sh:minLength 1"])
def test_a_triple_term_is_no_iri_and_has_no_text(constraint, tmp_path):
    triples = "".join(f"ex:n{n} ex:p <<( ex:a ex:b 'c' )>>, ex:a .\n" for n in range(20))
    data = samples.turtle(tmp_path / "data.ttl", triples)
    shape = f"ex:S sh:targetSubjectsOf ex:p ; sh:property [ sh:path ex:p ; {constraint} ] ."
    result = biblift.validate(data, shapes=samples.turtle(tmp_path / "mine.ttl", shape))
    assert [finding.value[:3] for finding in result.findings] == ["<<("] * 20


def test_a_triple_term_is_not_given_to_pyshacl(tmp_path):
    data = samples.turtle(tmp_path / "data.ttl", "ex:a a ex:C ; ex:p <<( ex:a ex:b ex:c )>> .")
    shape = 'ex:S sh:targetClass ex:C ; sh:sparql [ sh:select "SELECT $this { $this ?p 1 }" ] .'
    with pytest.raises(biblift.DataError, match="cannot check the triple term"):
        biblift.validate(data, shapes=samples.turtle(tmp_path / "mine.ttl", shape))


def test_an_rdflib_graph_is_data(damaged):
    assert biblift.validate(rdflib.Graph().parse(damaged)).violations == 1


@pytest.mark.parametrize("fault", ["shapes", "namespace", "empty"])
def test_nothing_to_check_is_said(tmp_path, fault):
    data = tmp_path / "data.ttl"
    text = samples.turtle(data, "ex:a a dblp:Publication ; dblp:title 1 .").read_text()
    data.write_text(
        samples.HEAD if fault == "empty" else text.replace("https://dblp", "http://dblp")
    )
    untargeted = samples.turtle(tmp_path / "mine.ttl", "ex:S a sh:NodeShape ; sh:minLength 1 .")
    flags = ["--shapes", untargeted] if fault == "shapes" else []
    done = run("validate", data, *flags)
    assert done.returncode == 0
    assert done.stderr.endswith("Nothing to check: no node was checked\n")
    assert {"shapes": "has a target", "empty": "no statements"}.get(
        fault, "mistyped"
    ) in done.stderr
    assert not biblift.validate(data, shapes=flags[1:], options=biblift.Options(strict=True))


def test_a_broken_file_never_passes(tmp_path):
    cut = tmp_path / "cut.ttl"
    cut.write_text(samples.SAMPLE.read_text() + "<urn:a> <urn:b> ")
    done = run("validate", cut, "--format", "json")
    assert (done.returncode, done.stdout) == (1, "")
    assert f"{cut}:" in done.stderr
    lines = tmp_path / "works.jsonl"
    lines.write_text(f"{json.dumps(GOOD)}\n{{oops\n{json.dumps(GOOD)}\n")
    assert not biblift.validate(lines)


def test_a_bad_shape_is_exit_2(tmp_path):
    shapes = samples.turtle(tmp_path / "mine.ttl", NEEDS_ISBN.replace("minCount", "mincount"))
    done = run("validate", samples.SAMPLE, "--shapes", shapes)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith(f"{shapes}:")


def test_control_characters_do_not_reach_the_terminal(tmp_path):
    shapes = samples.turtle(tmp_path / "mine.ttl", NEEDS_ISBN.replace("has no", r"\u001b[2J"))
    assert r"Violation: \x1b[2J ISBN" in run("validate", samples.SAMPLE, "--shapes", shapes).stdout


def test_dblps_own_listing_passes():
    result = biblift.validate(DATA / "dblp-infocom-2023.ttl")
    assert (result.passed, result.checked) == (True, 7)


@needs_shared
def test_dblps_own_files_pass():
    result = biblift.validate(sorted((SHARED / "data" / "dblp").glob("*.ttl")))
    assert result.passed, messages(result)
    assert result.checked > 100


def test_an_export_conforms_under_plain_pyshacl():
    graph = biblift.to_graph(EXAMPLES, options=biblift.Options(extras=True))
    conforms, _, text = pyshacl.validate(graph, shacl_graph=samples.bundled_shapes())
    assert conforms, text
