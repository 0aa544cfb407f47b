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
from tests.support import run, write_lines


@pytest.fixture
def corrected(tmp_path):
    def export(text, *records):
        (tmp_path / "fix.yml").write_text(text, encoding="utf-8")
        graph = Exported(records, corrections=tmp_path / "fix.yml")
        assert_closed(graph.bytes)
        return graph

    return export


def test_a_set_value_survives_a_newer_record_and_what_follows_from_it_changes(corrected):
    text = "- work: doi:10.5555/A\n  set: {title: 'No: \"yes\"', year: 1999, pages: 007}\n"
    node = corrected(text, crossref("a"), crossref("a", year=2024, indexed="2026-01-01"))[work("a")]
    assert node["rdfs:label"] == ['No: "yes". (1999)']
    assert node["dblp:pagination"] == ["007"]


def test_a_title_rescues_a_rejected_work_and_a_type_a_skipped_one(corrected):
    text = "- {work: 10.5555/a, set: {title: Found}}\n- {work: 10.5555/b, set: {type: data}}"
    graph = corrected(text, crossref("a", title=[]), crossref("b", type="component"))
    assert (graph.report.exported, graph.of_type("Data")) == (2, [work("b")])


def test_a_property_or_one_of_its_values_is_removed(corrected):
    text = """
    - {work: 10.5555/a, remove: [pages]}
    - {work: 10.5555/a, remove: {cites: 10.5555/X, authors: Bo Beta}}
    """
    references = [{"DOI": "10.5555/x"}, {"DOI": "10.5555/y"}]
    record = crossref("a", author("Bo Beta"), author("Ada Alpha"), page="1", reference=references)
    graph = corrected(text, record)
    assert graph[work("a")]["dblp:pagination"] == []
    assert graph[work("a")]["cito:cites"] == ["https://doi.org/10.5555/Y"]
    assert graph.signed(work("a"), "dblp:signatureDblpName") == ["Ada Alpha"]


def test_a_dropped_work_is_skipped_and_leaves_nothing_behind(corrected):
    text = "- {work: 10.5555/a, drop: true}\n- {work: 'openalex:W2', drop: yes}"
    citing = crossref("b", reference=[{"DOI": "10.5555/a"}])
    graph = corrected(text, crossref("a", author("Ada Alpha")), citing, openalex(2, None))
    assert (graph.report.skipped, graph.of_type("Creator")) == (2, [])
    assert graph[work("b")]["cito:cites"] == ["https://doi.org/10.5555/A"]


def test_a_creator_is_corrected_by_the_ordinal_that_the_user_saw(corrected):
    text = f"""
    - {{work: 10.5555/a, creator: 1, drop: true}}
    - {{work: 10.5555/a, creator: 2, set: {{orcid: {orcid(5)}, name: Bob Beta}}}}
    - {{work: 10.5555/a, creator: 3, remove: orcid}}
    """
    graph = corrected(text, crossref("a", author("A Z"), author("Bo Beta"), author("Cy Gamma", 3)))
    assert graph.signed(work("a")) == [person(5), f"{BASE}pid/name/Cy_Gamma"]
    assert graph[person(5)]["rdfs:label"] == ["Bob Beta"]


def test_people_are_declared_the_same_by_any_of_their_names(corrected):
    text = f"""
    - same: [https://openalex.org/A7, A. Alpha]
    - same: ["openalex:A8", "{BASE}pid/openalex/A7"]
    """
    graph = corrected(
        text,
        openalex(1, "a", authorship("Ada Alpha", 7)),
        openalex(2, "b", authorship("Ada Omega", 8, 1)),
        crossref("c", author("A. Alpha")),
    )
    assert graph.of_type("Creator") == graph.of_type("Person") == [person(1)]
    assert [graph[work(suffix)]["dblp:authoredBy"] for suffix in "abc"] == [[person(1)]] * 3
    assert graph.report.messages == []


def test_entries_that_match_nothing_are_reported_by_line(corrected):
    text = f"""- {{work: 10.5555/gone, drop: true}}
- {{work: 10.5555/a, remove: pages}}
- {{work: 10.5555/a, creator: 9, drop: true}}
- same: [{orcid(1)}, {orcid(2)}]
"""
    messages = corrected(text, crossref("a", author("Ada Alpha", 1))).report.messages
    assert sorted(message.rpartition("fix.yml:")[2] for message in messages) == [
        "1: the correction of 10.5555/gone matches nothing",
        "2: the correction of 10.5555/a matches nothing",
        "3: the correction of 10.5555/a matches nothing",
        f"4: {orcid(2)} matches nobody",
    ]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("{work: 10.5555/a, set: {titel: x}}", 'cannot be corrected; did you mean "title"'),
        ("{work: 10.5555/a, set: {year: 20x3}}", '"20x3" is not a year'),
        ("{work: 10.5555/a, set: {year: [1, 2]}}", "takes one value"),
        ("{work: 10.5555/a, set: {title: }}", 'use "remove: title"'),
        ("{work: 10.5555/a, set: {title: {a: b}}}", "quote a text"),
        ("{work: nonsense, drop: true}", "is not a DOI"),
        ("{work: 10.5555/a}", "changes nothing"),
        ("{work: 10.5555/a, dorp: true}", 'did you mean "drop"'),
        ("{work: 10.5555/a, creator: 0, drop: true}", "from 1"),
        ("{same: [0000-0002-1825-0098, x]}", "check digit"),
        ("{same: [x]}", "two or more"),
        ("{same: [dblp.org/pid/1, x]}", "is not a person's whole IRI"),
        ("{work: 10.5555/a, remove: {venue: x}}", 'write "remove: venue"'),
        ("just text", "an entry starts with"),
    ],
)
def test_a_faulty_entry_is_refused_with_its_line(corrected, entry, message):
    with pytest.raises(biblift.UsageError, match=rf"fix\.yml:3: .*{message}"):
        corrected(f"version: 1\ncorrections:\n  - {entry}\n", crossref("a"))


def test_a_newer_format_is_refused(corrected):
    with pytest.raises(biblift.UsageError, match="format version 2"):
        corrected("version: 2\ncorrections: []\n", crossref("a"))


def test_explain_shows_each_values_file_line_and_rule_and_the_values_that_lost(tmp_path):
    records = [
        crossref("other"),
        crossref("a", author("Ada Alpha"), title=["Winner"]),
        crossref("a", title=["Outdated"], indexed="2020-01-01"),
        openalex(1, "a", authorship("Ada Alpha", 7, 1), title="Loser"),
        openalex(1, None, title="Before the DOI", updated="2019-01-01"),
    ]
    write_lines(tmp_path / "works.jsonl", records)
    (tmp_path / "fix.yml").write_text("- work: 10.5555/a\n  set: {year: 1999}\n")
    done = run("explain", "doi:10.5555/A", "works.jsonl", "--corrections", "fix.yml", cwd=tmp_path)
    text = " ".join(done.stdout.split())
    assert done.returncode == 0
    for expected in (
        "used Winner <- works.jsonl:2, rule mappings/crossref.yml:",
        "lost Outdated <- works.jsonl:3,",
        "lost Loser <- works.jsonl:4, rule mappings/openalex.yml:",
        "lost Before the DOI <- works.jsonl:5,",
        "used 1999 <- fix.yml:1 lost 2020",
        f"ORCID {orcid(1)} <- works.jsonl:4,",
        "rdfs:label: Ada Alpha: Winner. (1999)",
    ):
        assert expected in text
    assert run("explain", "openalex:W1", "works.jsonl", cwd=tmp_path).stdout.startswith(
        "10.5555/a "
    )
    missing = run("explain", "10.5555/none", "works.jsonl", cwd=tmp_path)
    assert (missing.returncode, missing.stdout) == (1, "")


@pytest.mark.parametrize(
    "text",
    [
        "- {work: 10.5555/a, set: {venue: Mine, container: Other}}",
        "- {work: 10.5555/a, set: {venue: Mine}}\n- {work: 10.5555/a, set: {container: Other}}",
    ],
)
def test_a_corrected_venue_outlasts_a_corrected_container(corrected, text):
    assert corrected(text, crossref("a"))[work("a")]["dblp:publishedIn"] == ["Mine"]


def test_a_value_that_is_set_twice_is_written_once(corrected):
    graph = corrected("- {work: 10.5555/a, set: {note: [x, x]}}", crossref("a"))
    assert graph[work("a")]["dblp:publicationNote"] == ["x"]


def test_a_removal_that_matches_nothing_changes_nothing(corrected):
    record = crossref("a", type="proceedings-article", event={"name": "Examples", "acronym": "XQ"})
    graph = corrected("- {work: 10.5555/a, remove: {container: Other}}", record)
    assert graph.bytes == Exported([record]).bytes


def test_a_name_that_holds_the_letters_of_orcid_is_a_name(corrected):
    record = crossref("a", author("Ada Torcida"))
    assert corrected(f"- same: [Ada Torcida, {orcid(1)}]", record).signed(work("a")) == [person(1)]


def test_explain_applies_corrections_as_export_does(tmp_path):
    write_lines(tmp_path / "works.jsonl", [crossref("a", *map(author, ("A Z", "B Y", "C X")))])
    (tmp_path / "fix.yml").write_text(
        "- {work: 10.5555/a, creator: 1, drop: true}\n"
        "- {work: 10.5555/a, creator: 2, set: {name: Bo Y}}\n"
        "- {work: 10.5555/a, set: {venue: Mine}}\n"
    )
    done = run("explain", "10.5555/a", "works.jsonl", "--corrections", "fix.yml", cwd=tmp_path)
    text = " ".join(done.stdout.split())
    assert "1. Bo Y 2. C X" in text
    assert "used Mine <- fix.yml:3" in text
