"""Versions, and the precedence between sources."""

import pytest

import biblift
from tests.invented import (
    BASE,
    Exported,
    assert_closed,
    author,
    authorship,
    crossref,
    openalex,
    orcid,
    person,
    work,
)


def title(*records):
    return Exported(records)[work("a")]["dblp:title"]


def test_one_doi_in_any_spelling_is_one_publication():
    spellings = ["10.5555/A", "doi:10.5555/a", " http://dx.doi.org/10.5555/a "]
    graph = Exported([*(crossref("a", DOI=doi) for doi in spellings), openalex(1, "A")])
    assert graph.of_type("Publication") == [work("a")]
    assert (graph.report.exported, graph.report.merged) == (1, 3)


def test_the_newest_version_wins_whole():
    old = crossref("a", title=["Old"], page="1-9", indexed="2020-01-01")
    node = Exported([crossref("a", title=["New"]), old])[work("a")]
    assert (node["dblp:title"], node["dblp:pagination"]) == (["New."], [])


def test_an_undated_version_loses_and_a_tie_goes_to_the_fuller():
    assert title(crossref("a", title=["Undated"], page="1", indexed=None), crossref("a")) == [
        "Paper a."
    ]
    assert title(crossref("a", title=["Full"], page="1"), crossref("a")) == ["Full."]


def test_an_untitled_or_cut_version_never_replaces_a_complete_one():
    assert title(crossref("a", title=[], indexed="2025-01-01"), crossref("a")) == ["Paper a."]
    people = [authorship(f"Ada Number{chr(97 + n % 26)}", n + 1) for n in range(101)]
    cut = openalex(1, "a", *people[:100], updated="2025-01-01", is_authors_truncated=True)
    assert Exported([cut, openalex(1, "a", *people)])[work("a")]["dblp:numberOfCreators"] == ["101"]
    assert "the source cut the list of authors short" in Exported([cut]).causes("note")


def test_an_old_version_without_the_doi_is_the_same_work():
    graph = Exported([openalex(1, None, updated="2020-01-01"), openalex(1, "a"), openalex(2, None)])
    assert graph.of_type("Publication") == [work("a"), f"{BASE}rec/openalex/W2"]


def test_each_property_comes_from_the_preferred_source_and_gaps_are_filled():
    other = openalex(1, "a", title="Another", biblio={"first_page": "3", "last_page": "4"})
    graph = Exported([other, crossref("a", year=2019)])
    node = graph[work("a")]
    assert [node[f"dblp:{key}"] for key in ("title", "yearOfPublication", "pagination")] == [
        ["Paper a."],
        ["2019"],
        ["3-4"],
    ]
    assert len(node["prov:wasDerivedFrom"]) == 2
    assert graph.causes("conflict") == {"title": 1, "year": 1}


def test_the_month_of_another_year_is_not_taken():
    other = openalex(1, "a", publication_date="2020-12-05")
    assert Exported([other, crossref("a")])[work("a")]["dblp:monthOfPublication"] == ["--12"]
    assert Exported([other, crossref("a", year=2021)])[work("a")]["dblp:monthOfPublication"] == []


def test_another_record_supplies_a_missing_title():
    assert title(crossref("a", title=[]), openalex(1, "a", title="Found")) == ["Found."]


def test_a_skipped_record_is_counted_alone_whatever_its_source():
    kept = Exported([crossref("a"), openalex(1, "a", type="paratext")]).report
    skipped = Exported([crossref("a", type="component"), openalex(1, "a")]).report
    assert (kept.exported, kept.skipped, skipped.exported, skipped.skipped) == (1, 1, 1, 1)


def test_creators_are_enriched_only_where_position_and_name_agree():
    graph = Exported(
        [
            crossref("a", author("A. Alpha"), author("Bo Beta"), author("Cy Gamma")),
            openalex(
                1,
                "a",
                authorship("Ada Alpha", 1, 1, ("Example University", "04ers2y35")),
                authorship("Cy Gamma", 3, 3),
                authorship("Bo Beta", 2, 2),
            ),
        ]
    )
    assert graph.signed(work("a"), "dblp:signatureDblpName") == ["A. Alpha", "Bo Beta", "Cy Gamma"]
    assert graph.signed(work("a")) == [
        person(1),
        f"{BASE}pid/name/Bo_Beta",
        f"{BASE}pid/name/Cy_Gamma",
    ]
    assert graph.signed(work("a"), "schema:affiliation")[0] == "https://ror.org/04ers2y35"


def test_a_conflicting_orcid_is_not_taken_and_brings_no_author_id():
    graph = Exported(
        [
            crossref("a", author("Ada Alpha", 1)),
            openalex(1, "a", authorship("Ada Alpha", 7, 2)),
            openalex(2, "b", authorship("Ada Alpha", 7)),
        ]
    )
    assert graph.signed(work("a"), "dblp:signatureOrcid") == [f"https://orcid.org/{orcid(1)}"]
    assert graph.signed(work("b")) == [person(2)]


def test_extras_come_with_their_nodes_and_leave_the_provenance_alone():
    records = [crossref("a", is_referenced_by_count=3), openalex(1, "a", cited_by_count=9)]
    graph = Exported(records, extras=True)
    [counter] = graph[work("a")]["schema:interactionStatistic"]
    assert counter == f"{work('a')}#citations"
    assert graph[counter]["schema:userInteractionCount"] == ["3"]
    assert graph[work("a")]["prov:wasDerivedFrom"] == [
        "https://api.crossref.org/works/10.5555/a",
        "https://openalex.org/W1",
    ]


def test_a_mapping_cannot_describe_another_work_a_second_time(tmp_path):
    (tmp_path / "shelf.yml").write_text(
        """biblift: {source: shelf, recognise: [{has: [mark]}]}
sources: {book: {}}
mappings:
  book:
    sources: book
    s: urn:shelf:$(mark)
    po: [[lift:id, $(mark)], [dblp:title, $(mark)], [dct:relation, $(other)~iri]]
  other:
    sources: book
    s: $(other)
    po: [[a, dblp:Publication]]
"""
    )
    records = [crossref("a"), {"mark": "B", "other": work("a")}]
    graph = Exported(records, mappings=[tmp_path / "shelf.yml"])
    assert_closed(graph.bytes)
    assert graph.causes("note") == {"statements about another work were left out": 1}


def test_a_user_changes_the_precedence(tmp_path):
    policy = tmp_path / "policy.yml"
    policy.write_text("merge:\n  precedence: [openalex, crossref]\n")
    records = [crossref("a"), openalex(1, "a", title="Theirs")]
    assert Exported(records, mappings=[policy])[work("a")]["dblp:title"] == ["Theirs."]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("merge:\n  precedense: [a]\n", r'policy.yml:2: unknown key "precedense"; did you mean'),
        ("merge:\n  precedence: a\n", "policy.yml:2: precedence takes a list"),
        ("version: 2\nmerge: {}\n", "policy.yml:1: format version 2"),
    ],
)
def test_a_faulty_policy_is_refused_by_line(tmp_path, text, message):
    (tmp_path / "policy.yml").write_text(text)
    with pytest.raises(biblift.UsageError, match=message):
        Exported([crossref("a")], mappings=[tmp_path / "policy.yml"])


def test_a_slip_in_the_policy_does_not_pass_in_silence(tmp_path):
    policy = tmp_path / "policy.yml"
    policy.write_text("merge:\n  precedence: [openalx]\n")
    assert Exported([crossref("a")], mappings=[policy]).report.messages == [
        'the merge policy names the unknown source "openalx"; did you mean "openalex"?'
    ]
    policy.write_text("merge:\n  except:\n    title: [openalex]\n")
    with pytest.raises(biblift.UsageError, match=r'policy\.yml:3: "title" is no property'):
        Exported([crossref("a")], mappings=[policy])


def test_the_author_of_something_else_in_the_record_does_not_sign_the_work(tmp_path):
    (tmp_path / "shelf.yml").write_text(
        """
        biblift: {source: shelf, recognise: [{has: [mark]}]}
        sources: {record: {iterator: $}}
        mappings:
          work:
            s: urn:shelf:$(mark)
            po: [[lift:id, $(mark)], [dblp:title, A Review]]
          reviewer:
            s: urn:shelf:reviewer
            po: [[lift:authorOf, "urn:shelf:$(mark)~iri"], [lift:name, Ada Example]]
          reviewed:
            s: urn:shelf:reviewed
            po: [[lift:authorOf, urn:shelf:book~iri], [lift:name, Bo Example]]
        """
    )
    graph = Exported({"mark": "a1"}, mappings=[tmp_path / "shelf.yml"])
    assert graph.signed(f"{BASE}rec/shelf/a1", "dblp:signatureDblpName") == ["Ada Example"]
    assert graph.causes("note") == {"a creator whose lift:authorOf is not the work was left out": 1}
