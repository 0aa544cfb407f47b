"""Pairs of records that look alike: copies of one work join, and two works stay two."""

import pytest

from tests.invented import Exported, openalex, work
from tests.resolving.test_works import PLACE, TITLE, article, doubts, item, papers

BOOK = {"type": "book", "container_title": ""}
REPORT = {"type": "report", "container_title": ""}
PAPER = {"type": "paper-conference"}
UNDATED = {"issued": {}}
THREE = {"names": ["Ilka Tarnow", "Oren Vale", "Pia Lund"]}


def titled(one, other, **fields):
    return {"title": one} | fields, {"title": other} | fields


def ending(one, other=""):
    return titled(TITLE + one, TITLE + other)


def both(field, one, other, **fields):
    return {field: one} | fields, {field: other} | fields


TWO_WORKS = {
    "another first letter": ending(" in Zambia", " in Gambia"),
    "another second letter": ending(" in Iceland", " in Ireland"),
    "a short word": ending(" in Iran", " in Iraq"),
    "a chemical": ending(" with cyclohexane", " with cyclohexene"),
    "a letter": ending(" with vitamin A", " with vitamin D"),
    "a negation": ending(" with lime", " without lime"),
    "a prefix": ending(" with organic feed", " with inorganic feed"),
    "words in another order": ending(" from north to south", " from south to north"),
    "a word more": ending(" in winter"),
    "a word within": titled(TITLE, TITLE.replace("moss", "dead moss")),
    "a country for a subtitle": ending(": Austria"),
    "two asides": ending(" (Austria)", " (Australia)"),
    "two subtitles": ending(": the role of rain", ": the role of frost"),
    "a Chinese sign": titled(
        "石灰岩墙面苔藓生长规律的初步研究", "石灰岩墙面地衣生长规律的初步研究"
    ),
    "a summary": ending(" (Zusammenfassung)"),
    "a long mark of a summary": ending(": summary for policy makers"),
    "an appendix": ending(" [Appendix]"),
    "a French part": ending(" (première partie)", " (deuxième partie)"),
    "a Spanish part": ending(". Segunda parte: el efecto de la lluvia"),
    "a Dutch part": ending(" (deel twee)"),
    "an Italian erratum": titled(TITLE, f"Errata corrige: {TITLE}"),
    "a French reply": titled(TITLE, f"Réponse à « {TITLE} »"),
    "an erratum with the article's pages": titled(TITLE, f"Erratum to: {TITLE}", **PLACE),
    "a journal's offshoot": both("container_title", "Moss", "Moss Genetics"),
    "a journal's sections": both("container_title", "Moss Review A", "Moss Review B"),
    "two workshops": both("container_title", "WALLS 2021", "MOSS 2021", page="1-6", **PAPER),
    "a conference, then a journal": (
        PAPER | {"container_title": "ICMW", "year": 2020} | THREE,
        PAPER | {"container_title": "Wall Letters"} | THREE,
    ),
    "two volumes": both("volume", "4", "5", **THREE),
    "two issues": both("issue", "4", "5", volume="2", **THREE),
    "Roman volumes": both("volume", "I", "II", **BOOK),
    "editions in words": both("edition", "First edition", "Zweite Auflage", **BOOK),
    "a later edition, and no year": (BOOK | {"edition": "3"}, BOOK | UNDATED),
    "two ISBNs": both("ISBN", "9780000000019", "9780000000026", **BOOK),
    "two numbers": both("number", "TR-7", "TR-8", **REPORT),
    "two years of a report": both("year", 2020, 2021, URL="https://example.org/r", **REPORT),
    "two addresses": both("URL", "https://example.org/a", "https://example.com/a", **REPORT),
    "a column": both("URL", "https://example.org/a", "https://example.org/b"),
    "two editorials": titled("Editorial", "Editorial"),
    "a reprint": ({"year": 1952} | PLACE, PLACE),
    "a report and an article": ({}, REPORT),
    "a thesis and a book": (BOOK, BOOK | {"type": "thesis"}),
    "a broadcast": ({}, {"type": "broadcast"}),
    "a talk": ({}, {"type": "speech", "container_title": ""}),
}
ONE_WORK = {
    "British spelling": ending(" and its colour", " and its color"),
    "a hyphen": titled(TITLE, TITLE.replace("limestone", "lime-stone")),
    "a Greek letter": ending(" with α-pinene", " with alpha-pinene"),
    "an acronym": titled(TITLE, TITLE.replace("moss", "moss (GOM)")),
    "a part in two spellings": ending(". Part II", ", part 2"),
    "a journal with its subtitle": both("container_title", "J Moss", "Journal of Moss : JOM"),
    "a renamed journal": both("container_title", "Moss Plus", "Wall Letters", **PLACE),
    "no year": (PLACE, UNDATED),
    "no year, and another type": (PAPER, UNDATED),
    "no year, and a subtitle": (
        {"title": "Moss on walls"},
        {"title": "Moss on walls: a field survey"} | UNDATED,
    ),
    "online two years earlier": (PLACE, {"year": 2019}),
    "online first, with a short title": (
        {"title": "Wall mosses"} | PLACE,
        {"title": "Wall mosses", "year": 2020, "page": "1-8"},
    ),
    "one edition in two spellings": both("edition", "2", "Second edition", **BOOK),
    "one ISBN, a year apart": both("year", 2020, 2021, ISBN="9780000000019", **BOOK),
    "one number in two spellings": both("number", "TR-7", "7", **REPORT),
    "a page saved twice": both(
        "URL", "http://www.example.org/a/", "https://example.org/a#top", type="webpage", names=[]
    ),
    "a paper on two sites": both("URL", "https://example.org/a", "https://example.com/b"),
}


@pytest.mark.parametrize("name", [*TWO_WORKS, *ONE_WORK])
def test_only_copies_join(name):
    one, other = (TWO_WORKS | ONE_WORK)[name]
    graph = Exported([item("a", **one), item("b", **other)], match="works")
    assert len(papers(graph)) == (1 if name in ONE_WORK else 2)


def test_evidence_against_a_good_score_is_left_to_the_user():
    records = [item("a"), item("b", container_title="Wall Letters")]
    [group] = Exported(records, match="works").report.to_json()["doubts"]
    [pair] = group["pairs"]
    assert pair["score"] > 0
    assert pair["reason"] == "they name different journals"


def test_a_record_that_fits_two_works_joins_neither():
    places = {"a": "Wall Letters", "b": "Moss Today", "c": ""}
    graph = Exported([item(x, container_title=place) for x, place in places.items()], match="works")
    assert len(papers(graph)) == 3
    assert ["csl/urn:a", "csl/urn:c"] in doubts(graph)


def test_any_number_of_plain_copies_are_one_work():
    copies = [item(n, URL=f"https://site{n}.example/", **PLACE) for n in range(80)]
    copies += [item(f"bare{n}") for n in range(80)]
    assert papers(Exported([article("a", **PLACE), *copies], match="works")) == [work("a")]


@pytest.mark.parametrize("doi", [None, "a"])
def test_a_preprints_record_does_not_make_an_article_informal(doi):
    early = openalex(1, doi, type="preprint", publication_year=2020, ids={"pmid": "7"})
    graph = Exported([early, item("a", DOI="10.5555/a", PMID="7")], match="none")
    node = graph[work("a")]
    assert any(kind.endswith("#Article") for kind in node["rdf:type"])
    assert node["dblp:yearOfPublication"] == ["2021"]


def test_a_preprint_stays_one_though_a_list_calls_it_an_article():
    server = {"type": "posted-content", "institution": [{"name": "bioRxiv"}]}
    graph = Exported([article("a", **server), item("a", DOI="10.5555/a")], match="none")
    assert any(kind.endswith("#Informal") for kind in graph[work("a")]["rdf:type"])
