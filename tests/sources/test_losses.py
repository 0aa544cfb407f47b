"""No record takes another's place, and what one says of another arrives."""

import pytest

from tests.sources.invented import (
    ORCID,
    SOURCES,
    Exported,
    Person,
    Work,
    crossref,
    csl,
    openalex,
    orcid,
    semanticscholar,
    zotero,
)

ALL_SOURCES = [*SOURCES.values(), zotero, orcid]
BO = Person("Bo", "Sample")
DELETED = "CrossRef Listing of Deleted DOIs"
DATED = {"indexed": {"date-time": "2020-01-01T00:00:00Z"}}
LATER = {"indexed": {"date-time": "2024-01-01T00:00:00Z"}}


def titles(graph):
    return {work["title"][0]: work.get("doi") for work in graph.works.values()}


@pytest.mark.parametrize("source", [openalex, semanticscholar, csl, zotero, orcid])
def test_a_work_with_anothers_doi_stays_and_the_registered_one_keeps_it(source, tmp_path):
    stray = source(Work(title="Lichens of slate roofs", authors=[BO], number=2))
    graph = Exported([stray, crossref(Work()) | DATED, csl(Work())], tmp_path)
    assert titles(graph) == {
        "On Ferns.": ["https://doi.org/10.5555/FERN"],
        "Lichens of slate roofs.": None,
    }
    assert graph.report.merged == 1
    assert any("one DOI" in cause for cause in graph.findings("note"))


def test_chapters_by_one_author_part_from_each_other_and_from_their_book(tmp_path):
    def chapter(title, pages):
        return csl(Work(title=title, pages=pages)) | {"type": "chapter"}

    book = csl(Work(title="Small plants")) | {"type": "book"}
    chapters = [chapter("Moss on walls", "1-20"), chapter("Moss on roofs", "21-40")]
    again = zotero(Work(title="Moss on Walls", pages="1-20"))
    graph = Exported([*chapters, book, again], tmp_path)
    assert titles(graph) == {
        "Small plants.": ["https://doi.org/10.5555/FERN"],
        "Moss on walls.": None,
        "Moss on roofs.": None,
    }
    assert {work["primaryDocumentPage"][0] for work in graph.works.values()} == {
        "https://doi.org/10.5555/FERN"
    }
    assert graph.nodes == Exported([again, book, *chapters[::-1]], tmp_path).nodes


@pytest.mark.parametrize(
    "other",
    [
        Work(title="Über Farne"),
        Work(title="О папоротниках", authors=[Person("Ада", "Экзампл")]),
        Work(title="Über Farne", authors=[BO], pages="3-9"),
        Work(title="On ferns: a survey", authors=[BO]),
        Work(pages="11-17"),
        Work(title="Über Farne", pages="1-7"),
    ],
)
def test_one_sign_does_not_part_the_records_of_a_doi(other, tmp_path):
    assert len(Exported([crossref(Work(pages="3-9")), openalex(other)], tmp_path).works) == 1


@pytest.mark.parametrize(
    "skipped",
    [
        zotero(Work(title="Full Text PDF", number=2), itemType="attachment", dateModified="2024"),
        zotero(Work(number=2), deleted=1, dateModified="2024"),
        csl(Work(title="Figure 1")) | {"type": "figure"},
        crossref(Work()) | {"type": "component"},
        openalex(Work()) | {"is_paratext": True},
    ],
)
def test_a_skipped_record_takes_no_other_with_it(skipped, tmp_path):
    graph = Exported([skipped, zotero(Work())], tmp_path)
    assert titles(graph) == {"On Ferns.": ["https://doi.org/10.5555/FERN"]}
    assert (graph.report.skipped, graph.report.merged) == (1, 0)


@pytest.mark.parametrize("source", [crossref, openalex, csl, zotero])
def test_the_placeholder_of_a_deleted_doi_replaces_nothing(source, tmp_path):
    placeholder = source(Work(title="10.5555/FERN", authors=[], journal=DELETED, number=2))
    placeholder |= LATER if source in (crossref, csl) else {}
    real = source(Work()) | (DATED if source in (crossref, csl) else {})
    graph = Exported([real, placeholder], tmp_path)
    graph.check({"title": "On Ferns.", "publishedIn": "Fernology"})
    assert graph.report.skipped == 1


def test_orcids_api_2_gives_what_api_3_does(tmp_path):
    def work(spell, number, scheme, value, kind):
        ids = [(scheme, value, "self"), ("doi", "10.5555/whole", "part-of")]
        keys = ("external-id-type", "external-id-value", "external-id-relationship")
        listed = [dict(zip(keys, (a, b, spell(c)), strict=True)) for a, b, c in ids]
        changed = {"type": spell(kind), "visibility": spell("public"), "journal-title": None}
        return orcid(Work(number=number)) | changed | {"external-ids": {"external-id": listed}}

    def exported(spell):
        records = [
            work(spell, 1, "doi", "10.5555/fern", "book-chapter"),
            work(spell, 2, "arxiv", "2301.00001", "working-paper"),
            work(spell, 3, "doi", "10.5555/issue", "journal-issue"),
        ]
        return Exported(records, tmp_path)

    old = exported(lambda word: word.upper().replace("-", "_"))
    assert old.works.keys() == {"rec/doi/10.5555/fern", "rec/doi/10.48550/arxiv.2301.00001"}
    assert old.nodes == exported(str).nodes
    assert f"pid/orcid/{ORCID}" in old.nodes


def cited(number):
    return Work(title=f"Cited {number}", doi=f"10.5555/r.{number}", number=100 + number)


@pytest.mark.parametrize(("dois", "ids"), [(13, 22), (22, 13), (22, 22)])
@pytest.mark.parametrize("described_by", [None, crossref, openalex])
def test_references_count_once_and_reach_the_graphs_works(dois, ids, described_by, tmp_path):
    paper = Work(cites=[cited(number).doi for number in range(dois)])
    named = {"referenced_works": [f"https://openalex.org/W{100 + each}" for each in range(ids)]}
    known = [described_by(cited(number)) for number in (3, 7)] if described_by else []
    graph = Exported([crossref(paper), openalex(paper) | named, *known], tmp_path)
    cites = graph.works["rec/doi/10.5555/fern"]["cites"]
    assert len(cites) == 22
    assert {"rec/doi/10.5555/r.3", "rec/doi/10.5555/r.7"}.issubset(cites) == bool(known)


def test_lists_of_dois_add_up(tmp_path):
    one, other = Work(cites=["10.5555/a", "10.5555/b"]), Work(cites=["10.5555/b", "10.5555/c"])
    named = {"referenced_works": ["https://openalex.org/W7"]}
    graph = Exported([crossref(one), semanticscholar(other), openalex(one) | named], tmp_path)
    graph.check({"cites": [f"https://doi.org/10.5555/{each}" for each in "abc"]})


def update(kind, year, doi="10.5555/FERN"):
    return {"type": kind, "DOI": doi, "updated": year and {"date-parts": [[year, 1, 1]]}}


@pytest.mark.parametrize("source", ALL_SOURCES)
@pytest.mark.parametrize("kind", ["retraction", "Withdrawal", "removal"])
def test_a_notice_retracts_the_work_of_any_source(source, kind, tmp_path):
    notice = crossref(Work(title="Notice", doi="10.5555/n")) | {"update-to": [update(kind, 2021)]}
    works = Exported([notice, source(Work())], tmp_path).works
    assert "Withdrawn" in works["rec/doi/10.5555/fern"]["type"]
    assert "Article" in works["rec/doi/10.5555/n"]["type"]


@pytest.mark.parametrize("source", [crossref, csl])
@pytest.mark.parametrize("by_notices", [False, True])
@pytest.mark.parametrize(
    ("history", "kind"),
    [
        ([("reinstatement", 2022), ("retraction", 2021)], "Article"),
        ([("retraction", 2021), ("reinstatement", None)], "Article"),
        ([("retraction", None), ("reinstatement", 2022)], "Article"),
        ([("retraction", 2021), ("reinstatement", 2022), ("retraction", 2023)], "Withdrawn"),
    ],
)
def test_the_latest_notice_counts(source, by_notices, history, kind, tmp_path):
    updates = [update(*each) for each in history]
    records = [source(Work()) | {"updated-by": updates}]
    if by_notices:
        records = [
            source(Work(title="Notice", doi=f"10.5555/n.{number}")) | {"update-to": [each]}
            for number, each in enumerate(updates)
        ]
    stale = openalex(Work()) | {"is_retracted": kind == "Article"}
    assert kind in Exported([*records, stale], tmp_path).works["rec/doi/10.5555/fern"]["type"]


def test_a_retracted_work_does_not_retract_its_notice(tmp_path):
    listed = {"update-to": [update("retraction", 2021, "10.5555/n")]}
    records = [
        crossref(Work(title="RETRACTED: On Ferns")) | listed,
        crossref(Work(doi="10.5555/n")),
    ]
    assert "Article" in Exported(records, tmp_path).works["rec/doi/10.5555/n"]["type"]


@pytest.mark.parametrize(
    "source", [lambda work: csl(work) | {"id": work.number}, lambda work: zotero(work, key=None)]
)
def test_two_editorials_of_a_year_without_ids_are_two_works(source, tmp_path):
    pages = ["1-2", "101-102", "1-2"]
    records = [source(Work("Editorial", doi="", pages=x, number=n)) for n, x in enumerate(pages)]
    works = Exported(records, tmp_path).works.values()
    assert sorted(work["pagination"][0] for work in works) == ["1-2", "101-102"]
