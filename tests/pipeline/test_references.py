"""`--match references`: references without a DOI lead to works in the graph."""

import pytest

from tests.invented import Exported, assert_closed, author, crossref, work
from tests.support import run, write_lines

TITLE = "Growth of moss on north-facing walls"
TEXT = f"Tarnow, I., Müller, J.: {TITLE}. J. Moss Res. 12(3), 45–67 (2020)"
FIELDS = {"author": "Tarnow", "journal-title": "J Moss Res", "volume": "12", "year": "2020"}
AUTHORS = author("Ilka Tarnow"), author("Jan Müller")


def article(suffix="moss", title=TITLE, **fields):
    place = {"container_title": ["Journal of Moss Research"], "volume": "12", "page": "45-67"}
    return crossref(suffix, *AUTHORS, title=[title], **place | fields)


def citing(*references):
    listed = [{"unstructured": each} if isinstance(each, str) else each for each in references]
    return crossref("citing", author("Ada Alpha"), year=2023, reference=listed)


def cited(*records, match="references"):
    graph = Exported(list(records), match=match)
    assert_closed(graph.bytes)
    return graph[work("citing")]["cito:cites"]


@pytest.mark.parametrize(
    "reference",
    [
        TEXT,
        f'I. Tarnow et al., "{TITLE.upper()}," Journal of Moss Research, vol. 12, 2020.',
        TEXT.replace("Growth", "Grwoth"),
        "I. Tarnow and J. Muller, J. Moss Res. 12, 45 (2020)",
        FIELDS | {"article-title": TITLE},
        FIELDS | {"first-page": "45"},
    ],
)
def test_a_reference_finds_its_work(reference):
    assert cited(article(), citing(reference)) == [work("moss")]


@pytest.mark.parametrize(
    "reference",
    [
        f"Beta, B.: {TITLE}. Wall Letters 3, 1–9 (1998)",
        f"Tarnow, I.: {TITLE} in the far south of Chile. In: Proc. Lichen Conf., pp. 7–9 (2020)",
        FIELDS | {"author": "Beta", "first-page": "45"},
    ],
)
def test_a_lookalike_finds_none(reference):
    assert cited(article(), citing(reference)) == []


def test_nothing_is_matched_without_the_flag():
    assert cited(article(), citing(TEXT), match="") == []


def test_a_conference_paper_and_its_journal_version_are_told_apart():
    paper = crossref(
        "paper",
        *AUTHORS,
        year=2018,
        title=[TITLE],
        type="proceedings-article",
        container_title=["Proceedings of the Conference on Walls"],
    )
    early = f"Tarnow, I.: {TITLE}. In: Proc. Conf. on Walls (2018)"
    assert cited(article(), paper, citing(early)) == [work("paper")]
    assert cited(article(), paper, citing(TEXT)) == [work("moss")]


def test_a_chapter_does_not_cite_its_book():
    book = crossref("book", *AUTHORS, title=[TITLE], type="book")
    assert cited(book, citing(f"Tarnow, I.: {TITLE}. Moss Press (2020)")) == [work("book")]
    assert cited(book, citing(f"Tarnow, I.: Spores. In: {TITLE}. Moss Press (2020)")) == []


def test_twins_get_no_link_and_go_to_the_review():
    graph = Exported([article("a"), article("b"), citing(TEXT)], match="references")
    assert graph[work("citing")]["cito:cites"] == []
    [doubts] = graph.report.to_json()["doubts"]
    assert (doubts["kind"], doubts["count"]) == ("references", 2)


def test_a_work_cited_by_doi_and_by_text_counts_once():
    assert cited(article(), citing(TEXT, {"DOI": "10.5555/moss"})) == [work("moss")]


def test_an_oversized_block_is_passed_over_and_the_page_still_finds_the_work():
    columns = [article(f"c{n}", "From the editors", page=f"{n}-{n}") for n in range(1, 61)]
    reference = FIELDS | {"article-title": "From the editors", "first-page": "33"}
    assert cited(*columns, citing(reference)) == [work("c33")]


def test_explain_gives_the_evidence(tmp_path):
    records = write_lines(tmp_path / "works.jsonl", [article(), citing(TEXT)])
    done = run("explain", "10.5555/citing", records, "--match", "references")
    assert "means 10.5555/moss, by a score of" in done.stdout
    assert "same first page +" in done.stdout
