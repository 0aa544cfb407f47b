"""A preprint stays a work of its own, and points to its published version."""

import pytest

from tests.invented import BASE, Exported, work
from tests.resolving.test_works import TITLE, article, corrections, doubts, item, joins, papers
from tests.support import run, write_lines

ARXIV = f"{BASE}rec/doi/10.48550/arxiv.2101.99001"
CONFERENCE = {"type": "paper-conference", "URL": "https://arxiv.org/abs/2101.99001"}


def preprint(title=TITLE, suffix="p", **fields):
    fields |= {
        "type": "posted-content",
        "container_title": [],
        "institution": [{"name": "bioRxiv"}],
    }
    return article(suffix, title, **fields)


def relation(name, suffix):
    return {name: [{"id-type": "doi", "id": f"10.5555/{suffix}"}]}


def links(graph):
    return {key: node["dct:isVersionOf"] for key, node in graph.items() if node["dct:isVersionOf"]}


@pytest.mark.parametrize(("forward", "back"), [(True, False), (False, True), (True, True)])
def test_either_side_may_state_the_link(forward, back):
    early = preprint("Moss", relation=relation("is-preprint-of", "a") if forward else {})
    late = article("a", relation=relation("has-preprint", "p") if back else {})
    graph = Exported([early, late])
    assert links(graph) == {work("p"): [work("a")]}
    assert joins(graph) == {"preprints by stated relation": 1}


def test_a_link_leads_only_to_a_published_work_of_the_graph():
    absent = preprint(relation=relation("is-preprint-of", "absent"))
    inverted = article("a", relation=relation("is-preprint-of", "p"))
    assert not links(Exported([absent, inverted]))


def test_an_arxiv_id_links_and_does_not_join():
    graph = Exported([item("c", **CONFERENCE), item("p", type="article", URL=CONFERENCE["URL"])])
    [published] = links(graph)[ARXIV]
    assert sorted(papers(graph)) == sorted([ARXIV, published])
    assert ARXIV not in graph[published]["owl:sameAs"]


def test_a_paper_is_not_its_absent_preprint():
    graph = Exported([item("a", URL="https://arxiv.org/abs/2101.99001")])
    assert ARXIV not in graph[papers(graph)[0]]["owl:sameAs"]


def test_a_link_follows_a_join(tmp_path):
    records = [preprint(relation=relation("is-preprint-of", "a")), article("a"), article("b")]
    files = corrections(tmp_path, {"same": ["10.5555/b", "10.5555/a"]})
    assert links(Exported(records, corrections=files)) == {work("p"): [work("b")]}


def test_corrections_beat_records_and_scores(tmp_path):
    records = [preprint(relation=relation("is-preprint-of", "a")), article("a"), article("b", "X")]
    files = corrections(tmp_path, {"preprint": "10.5555/p", "of": "10.5555/b"})
    graph = Exported(records, corrections=files, match="preprints")
    assert links(graph) == {work("p"): [work("b")]}
    assert not graph.report.messages
    files = corrections(tmp_path, {"different": ["10.5555/p", "10.5555/a"]})
    graph = Exported(records, corrections=files, match="preprints")
    assert not links(graph)
    assert not doubts(graph)


@pytest.mark.parametrize(
    ("title", "linked"),
    [
        (TITLE, True),
        ("How moss grows on shaded walls of limestone", True),
        ("A field guide to the ferns and moss of Iceland", False),
        (f"Correction to: {TITLE}", False),
        ("Poster: How moss grows on shaded walls of limestone", False),
        (f"{TITLE} II", False),
    ],
)
def test_matching_finds_the_published_version(title, linked):
    graph = Exported([preprint(year=2020), article("a", title)], match="preprints")
    assert links(graph) == ({work("p"): [work("a")]} if linked else {})


def test_a_preprint_gets_the_best_of_its_authors_papers(tmp_path):
    records = [preprint(), article("a"), article("b", "Growth of moss on sunny limestone walls")]
    assert not links(Exported(records))
    assert links(Exported(records, match="preprints")) == {work("p"): [work("a")]}
    path = write_lines(tmp_path / "a.jsonl", records)
    text = run("explain", "10.5555/p", path, "--match", "preprints").stdout
    assert "10.5555/p is a preprint of 10.5555/a, by a score of" in text
    assert "10.5555/p and 10.5555/b stay apart with a score of" in text
