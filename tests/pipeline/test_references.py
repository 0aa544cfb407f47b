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


@pytest.mark.parametrize(
    "reference",
    [
        "(1) Tarnow, I.; Müller, J. J. Moss Res. 2020, 12, 45–67.",
        "Tarnow, I. J. Moss Res. 2020, 12 (3), 45.",
        "[7] I. Tarnow, J. Müller, J. Moss Res. 12 (2020) 45.",
        "1 I. Tarnow and J. Müller, Journal of Moss Research 12, 045 (2020).",
        "Tarnow I, Müller J. J Moss Res. 2020;12(3):45-67.",
        "Tarnow I (2020) J Moss Res 12:45",
        "I. Tarnow et al., JMR, vol. 12, no. 3, pp. 45-67, 2020.",
        "I. Tarnow, <i>J. Moss Res.</i> <b>12</b>, 45&ndash;67 (2020)",
        f"Tarnow, I.; {'Beta, B.; ' * 150} J. Moss Res. 2020, 12, 45.",
        "Tarnow, I. J. Moss Res. 2021, 12, 45.",  # The work's year is that of its first day online.
        {"journal-title": "J Moss Res", "volume": 12, "first-page": 45, "year": 2020},
    ],
    ids=lambda reference: str(reference)[:40],
)
def test_a_reference_without_a_title_finds_its_work(reference):
    assert cited(article(), citing(reference)) == [work("moss")]


def test_a_journal_may_have_no_volumes_or_number_them_by_year():
    assert cited(article(volume=""), citing("Tarnow, I. J. Moss Res. 2020, 45.")) == [work("moss")]
    by_year = citing("I. Tarnow, J. Moss Res. 2020, 45 (2020).")
    assert cited(article(volume="2020"), by_year) == [work("moss")]


@pytest.mark.parametrize(
    "reference",
    [
        "Tarnow, I. Wall Lett. 2020, 12, 45.",
        "Tarnow, I. J. Moss Res. 2020, 45, 12.",
        "Tarnow, I. J. Moss Res. 2020, 12, 30–45.",
        "Tarnow, I. J. Moss Res. 2020, 12(45), 7.",
        "Tarnow, I. J. Moss Res. 2015, 12, 45.",
        "Beta, B.; Gamma, G.; Delta, D.; Tarnow, I. J. Moss Res. 2020, 12, 45.",
        "Tarnow, I. Lichens upon slate roofs near harbours. J. Moss Res. 2020, 12, 45.",
    ],
)
def test_a_place_alone_does_not_make_a_link(reference):
    assert cited(article(), citing(reference)) == []


def test_two_works_of_one_author_on_one_page_are_not_guessed_between():
    both = article(), article("fern", "Ferns in the shade of bridges")
    assert cited(*both, citing("Tarnow, I. J. Moss Res. 2020, 12, 45.")) == []


@pytest.mark.parametrize("field", ["unstructured", "article-title", "journal-title", "author"])
def test_the_report_shows_a_reference_without_markup_and_private_data(field, tmp_path):
    reference = FIELDS | {"unstructured": TEXT, "article-title": TITLE}
    reference[field] += " <i>ilka@moss.example</i> https://moss.example/?token=s3cret"
    report = tmp_path / "report.json"
    Exported([article(), citing(reference)], match="references", report=report)
    written = report.read_text()
    assert "moss.example" in written
    assert not any(each in written for each in ("ilka@", "s3cret", "<i>"))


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
