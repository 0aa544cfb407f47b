"""Reports, web pages, theses and parts of books keep what a reference to them needs."""

import json

import pytest

import biblift
from tests.invented import assert_closed
from tests.sources.invented import Exported, Work, orcid, zotero
from tests.sources.test_kinds_of_work import ADA, BO, LNCS, crossref, csl, datacite, openalex

OFFICE = "Road Office"
REPORT = {"type": "Informal", "bibtexType": "Techreport", "publishedBy": OFFICE}
PAGE = {"bibtexType": "Misc", "publishedIn": "Fern Blog", "publishedInStream": None}
CHAPTER = csl("chapter", container_title="Small Plants", author=[ADA], editor=[BO, ADA])


def item(kind, **fields):
    return {"itemType": kind, "title": "On Ferns"} | fields


def from_orcid(kind, venue):
    return orcid(Work(journal=venue)) | {"type": kind}


def listed(records, folder, format):
    biblift.export(records, folder / "list", format=format)
    return " ".join((folder / "list").read_text("utf-8").split())


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        (crossref("report", publisher="Archive", institution=[{"name": OFFICE}]), REPORT),
        (datacite("Report", publisher=OFFICE), REPORT | {"publishedIn": None}),
        (datacite("Report", doi="10.5281/zenodo.1"), {"publishedIn": "Zenodo"}),
        (from_orcid("working-paper", OFFICE), REPORT),
        (item("report", institution=OFFICE, reportNumber="7"), REPORT | {"reportNumber": "7"}),
        (item("standard", organization=OFFICE, place="Mosston"), REPORT),
        (
            csl("report", publisher=OFFICE, collection_title="Notes", collection_number="7"),
            REPORT | {"publishedInSeries": "Notes", "publishedInSeriesVolume": "7"},
        ),
        (csl("report", DOI="10.2139/ssrn.1"), {"bibtexType": "Article", "publishedIn": "SSRN"}),
        (csl("webpage", container_title="Fern Blog"), PAGE),
        (item("blogPost", blogTitle="Fern Blog", accessDate="2020"), PAGE),
        (item("webpage", publicationTitle="Fern Blog", itemID=1), PAGE),
        (from_orcid("website", "Fern Blog"), PAGE),
        (item("computerProgram", company=OFFICE), {"publishedBy": OFFICE}),
        (item("dataset", publisher="Fernbank"), {"publishedIn": "Fernbank"}),
        (
            item("thesis", publisher="Moss University", type="Master's thesis"),
            {"bibtexType": "Mastersthesis", "thesisAcceptedBySchool": "Moss University"},
        ),
        (item("book", edition="2nd", numPages="90"), {"bookEdition": "2nd"}),
        (crossref("book", edition_number="2"), {"bookEdition": "2"}),
        (crossref("book", edition_number="0"), {"bookEdition": None}),
        (
            csl("book", collection_title=LNCS, collection_number="1234", volume="2"),
            {"publishedInSeriesVolume": "1234"},
        ),
        (
            openalex("book-chapter", {"display_name": LNCS, "type": "book series"}),
            {"publishedIn": LNCS, "publishedInSeries": LNCS, "publishedAsPartOf": None},
        ),
        (csl("book", publisher_place="Mosston", number_of_pages="90"), {"type": "Book"}),
    ],
)
def test_what_a_work_keeps(record, expected, tmp_path):
    Exported([record], tmp_path).check(expected)


@pytest.mark.parametrize(
    "chapter",
    [
        CHAPTER,
        crossref("book-chapter", container_title=["Small Plants"], author=[ADA], editor=[BO, ADA]),
        zotero(
            Work(journal="Small Plants"),
            itemType="bookSection",
            creators=[
                {"creatorType": "editor", "name": "Bo Sample"},
                {"creatorType": "author", "name": "Ada Example"},
                {"creatorType": "editor", "name": "Ada Example"},
            ],
        ),
    ],
)
def test_the_editors_of_a_chapter_are_its_books(chapter, tmp_path):
    graph = Exported([chapter], tmp_path)
    graph.check({"names": ["Ada Example"], "editedBy": None, "volume.numberOfCreators": "2"})
    assert_closed((tmp_path / "graph.nt").read_bytes())
    assert not graph.findings("violation")
    entries = listed([chapter], tmp_path, "bibtex")
    assert "editor = {Bo Sample and Ada Example}" in entries
    assert entries.count("@") == 1


def test_a_book_has_its_editors_if_one_chapter_names_them(tmp_path):
    better = crossref("book-chapter", container_title=["Small Plants"])
    for records in ([better, CHAPTER], [CHAPTER, better]):
        assert listed(records, tmp_path, "ris").count("A2 - Sample, Bo A2 - Example, Ada") == 2


def test_the_books_own_record_overrules_its_chapters(tmp_path):
    isbn = "9780000000026"
    book = crossref("edited-book", ISBN=[isbn], editor=[ADA])
    graph = Exported([book, CHAPTER | {"ISBN": isbn}], tmp_path)
    assert graph.works["rec/doi/10.5555/fern"]["editedBy"] == ["pid/name/Ada_Example"]
    assert "pid/name/Bo_Sample" not in graph.nodes


@pytest.mark.parametrize(
    ("record", "format", "parts"),
    [
        (
            csl("report", publisher=OFFICE, number="7"),
            "bibtex",
            ["@techreport", "number = {7}", "institution = {Road Office}"],
        ),
        (csl("report", number="7"), "ris", ["TY - RPRT", "SN - 7"]),
        (csl("webpage", container_title="Ferns"), "bibtex", ["@misc", "howpublished = {Ferns}"]),
        (csl("webpage", container_title="Ferns"), "ris", ["TY - ELEC", "T2 - Ferns"]),
        (csl("manuscript"), "bibtex", ["@misc"]),
        (csl("thesis", genre="MSc"), "ris", ["TY - THES", "M3 - Master's thesis"]),
        (csl("book", author=[{"literal": "Moss Society, Orvania"}]), "ris", ["Society,, Orvania"]),
        (csl("book", author=[{"family": "林", "given": "岚溪"}]), "ris", ["AU - 林, 岚溪"]),
        (csl("book", author=[{"family": "林", "given": "岚溪"}]), "works-csv", ["林 岚溪"]),
        (csl("book", title="The “wet” wall"), "bibtex", ["The {``}wet{''} wall"]),
        (csl("book", title="Ann's 'wet' wall of '19"), "bibtex", ["Ann's {`}wet' wall of '19"]),
        (csl("book", title="Der „nasse“ Stein"), "bibtex", ["Der {``}nasse{''} {Stein}"]),
        (csl("book", title="Moosgesellschaften Europas"), "bibtex", ["{Europas}"]),
        (csl("book", title="Strong van der Waals Force"), "bibtex", ["der Waals Force}"]),
    ],
)
def test_an_entry_in_a_list(record, format, parts, tmp_path):
    entry = listed([record], tmp_path, format)
    assert [part for part in parts if part not in entry] == [], entry


@pytest.mark.parametrize(
    "record",
    [
        csl("report", publisher=OFFICE, number="7"),
        csl("webpage", container_title="Fern Blog"),
        csl("thesis", genre="MSc", publisher="Moss University"),
        CHAPTER | {"edition": "2"},
    ],
)
def test_our_own_csl_gives_the_same_entry_again(record, tmp_path):
    (first,) = json.loads(listed([record], tmp_path, "csl-json"))
    (second,) = json.loads(listed([first], tmp_path, "csl-json"))
    assert first | {"id": ""} == second | {"id": ""}
    assert first.keys() >= record.keys()
