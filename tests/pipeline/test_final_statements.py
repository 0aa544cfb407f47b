"""What is validated is what is written."""

import pytest

import biblift
from tests.invented import Exported, author, authorship, crossref, openalex, person, work

PREFIXES = """
@prefix cito: <http://purl.org/spar/cito/> .
@prefix dblp: <https://dblp.org/rdf/schema#> .
@prefix sh: <http://www.w3.org/ns/shacl#> .
"""


def shape(folder, target, path, constraint):
    file = folder / "house.ttl"
    file.write_text(
        f"{PREFIXES} <urn:house> sh:targetClass {target} ; "
        f'sh:property [ sh:path {path} ; {constraint} ; sh:message "breaks the house rule" ] .'
    )
    return [file]


def cites(suffix, *cited):
    return crossref(suffix, reference=[{"DOI": f"10.5555/{each}"} for each in cited])


def test_a_citation_is_checked_as_the_publication_that_it_leads_to(tmp_path):
    shapes = shape(tmp_path, "dblp:Publication", "cito:cites", 'sh:pattern "^https://doi.org/"')
    with pytest.raises(biblift.DataError, match=r"10\.5555/a breaks the house rule"):
        Exported([cites("a", "b"), cites("b", "elsewhere")], shapes=shapes, strict=True)


def test_an_author_is_checked_with_the_orcid_that_another_work_reveals(tmp_path):
    shapes = shape(tmp_path, "dblp:Publication", "dblp:authoredBy", 'sh:pattern "/pid/orcid/"')
    records = [
        openalex(1, "a", authorship("Ada Alpha", 7, 1)),
        openalex(2, "b", authorship("Ada Alpha", 7)),
    ]
    assert Exported(records, shapes=shapes, strict=True).signed(work("b")) == [person(1)]


def test_a_withdrawn_work_is_no_evidence_and_may_take_others_with_it(tmp_path):
    shapes = shape(tmp_path, "dblp:Publication", "cito:cites", 'sh:pattern "/rec/"')
    records = [
        cites("a", "b"),
        cites("b", "c"),
        cites("c", "elsewhere"),
        cites("d", "e"),
        cites("e"),
        cites("f"),
    ]
    graph = Exported(records, shapes=shapes)
    assert graph.of_type("Publication") == [work("d"), work("e"), work("f")]
    assert (graph.report.read, graph.report.exported, graph.report.rejected) == (6, 3, 3)
    assert graph.bytes == Exported(records[3:]).bytes
    assert graph.report.triples == graph.bytes.count(b"\n")


def test_a_violation_on_a_derived_volume_is_counted_and_fails_strict(tmp_path):
    shapes = shape(tmp_path, "dblp:Editorship", "dblp:isbn", "sh:minCount 1")
    paper = crossref("a", type="proceedings-article", container_title=["Workshop on Knots"])
    report = Exported([paper], shapes=shapes).report
    assert (report.exported, report.violations) == (1, 1)
    assert "1 violation outside the works" in report.summary()
    options = biblift.Options(shapes=shapes, strict=True)
    with pytest.raises(biblift.DataError, match="workshop-on-knots breaks the house rule"):
        biblift.export([paper], tmp_path / "graph.nt", options=options)
    assert not (tmp_path / "graph.nt").exists()


def test_a_name_that_one_work_gives_a_group_is_checked_as_a_group_everywhere(tmp_path):
    shapes = shape(tmp_path, "dblp:Publication", "dblp:authoredBy", "sh:class dblp:Group")
    records = [crossref("a", {"name": "Ada Alpha"}), crossref("b", author("Ada Alpha"))]
    assert Exported(records, shapes=shapes, strict=True).report.exported == 2


def test_the_summary_counts_what_is_known_by_name_only_among_the_exported_works():
    untitled = crossref("b", author("Cy Gamma"), title=[])
    records = [openalex(1, None, authorship("Ada Alpha"), authorship("Bo Beta", 7)), untitled]
    last = Exported(records).report.summary().splitlines()[-1]
    assert last.startswith("1 signature known by name only, 1 work without a DOI; --match all")
    assert "--match" not in Exported(records, match="people").report.summary()
