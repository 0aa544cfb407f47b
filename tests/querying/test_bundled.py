import pytest
from rdflib.plugins.sparql.parser import parseQuery

import biblift
from biblift.querying.hints import hints
from biblift.querying.preparing import bind, bundled
from biblift.querying.tokens import with_prefixes
from biblift.store.snapshot import Snapshot
from tests.querying.answers import answer
from tests.querying.identified import WITH_PREPRINTS, identified
from tests.store.library import ADA, BASE, NOTES, ODD_DOI, ORCID, records
from tests.support import ROOT

ROOTS, STEMS, LEAVES = "Roots of Database Gardens.", "Stems and Their Joins.", "Leaves at Scale."
ELSEWHERE = "https://doi.org/10.5555/ELSEWHERE"

# Name -> parameters, the number of rows, and the first cells of the first rows.
EXPECTED = {
    "papers-of": ({"person": ["Łukasz Prøve"]}, 2, [("2021", LEAVES, "CIR")]),
    "coauthors": ({"person": [ORCID]}, 2, [("Bo Sample", "3"), ("Łukasz Prøve", "1")]),
    "cited-coauthors": ({"person": [ADA]}, 1, [("Bo Sample", "3")]),
    "papers-per-year": ({}, 5, [("2019", "2"), ("2020", "2"), ("2021", "1")]),
    "papers-per-venue": ({"since": ["2022"]}, 1, [("Exemplaria", "2022", str(NOTES))]),
    "papers-in": ({"venue": ["0000-0019"]}, NOTES + 4, [("2022", "Note 1.")]),
    "venue-authors": ({"venue": ["CIR"]}, 3, [("Ada Example", "1")]),
    "papers-at": ({"organisation": ["Sample Institute"], "since": ["2020"]}, 2, [("2021", LEAVES)]),
    "partners": ({"organisation": ["05abcde12"]}, 1, [("Sample Institute", "3")]),
    "top-authors": ({}, 100, [("Ada Example", str(NOTES + 3), ADA, "false"), ("Bo Sample", "4")]),
    "h-index": ({"person": [ORCID]}, 1, [("Ada Example", "1")]),
    "self-citation": ({}, 2, [("Ada Example", "3", "3"), ("Bo Sample", "3", "3")]),
    "coauthor-network": ({}, 3, []),
    "citation-network": ({}, 3, []),
    "most-cited": ({}, 2, [(ROOTS, "2"), (STEMS, "1")]),
    "missing-works": ({}, 1, [(ELSEWHERE, "2")]),
    "citing": ({"work": ["10.5555/Roots"]}, 2, [("2021", "2", LEAVES), ("2020", "1", STEMS)]),
    "references": (
        {"work": ["doi:10.5555/stems", f"{BASE}rec/doi/10.5555/leaves"]},
        3,
        [(ROOTS, "2"), ("", "2", ELSEWHERE), (STEMS, "1")],
    ),
    "co-citation": ({"work": ["10.5555/elsewhere"]}, 2, [(ROOTS, "2"), (STEMS, "1")]),
    "related": ({"work": ["https://doi.org/10.5555/stems"]}, 1, [(LEAVES, "2")]),
    "not-in-dblp": ({}, NOTES + 6, [("2023", "Seeds in the Open.")]),
}


@pytest.fixture(scope="module")
def ask(library):
    snapshot = Snapshot(library)
    return lambda name, values: answer(bind(bundled()[name].text, name, values), snapshot.graph)


@pytest.mark.parametrize("name", EXPECTED)
def test_each_bundled_query_gives_the_right_answer(ask, name):
    values, count, first = EXPECTED[name]
    rows = ask(name, values)
    assert [row[: len(cells)] for row, cells in zip(rows, first, strict=False)] == first
    assert len(rows) == count


@pytest.mark.parametrize("query", bundled().values(), ids=bundled())
def test_each_is_standard_sparql_and_documented(query):
    assert query.name in EXPECTED or query.name in WITH_PREPRINTS
    assert parseQuery(with_prefixes(query.text))
    assert not hints(query.text)
    assert f"`{query.name}`" in (ROOT / "docs" / "querying.md").read_text(encoding="utf-8")


def test_a_person_is_the_same_by_name_orcid_and_iri(ask):
    spellings = ["Ada Example", ORCID, f"http://orcid.org/{ORCID}", ADA, f"<{ADA}>"]
    assert {len(ask("papers-of", {"person": [each]})) for each in spellings} == {NOTES + 3}


def test_values_that_match_nothing_give_no_rows(ask):
    assert ask("papers-of", {"person": ['x" } ?creator ?p ?o . { "']}) == []
    assert ask("citing", {"work": [ODD_DOI]}) == []
    assert [row[0] for row in ask("most-cited", {"words": ["JOINS"]})] == [STEMS]


def test_proceedings_known_only_from_their_papers_are_no_papers(ask):
    assert ("CIR", "2021", "1") in ask("papers-per-venue", {})
    assert [row[1] for row in ask("papers-in", {"venue": ["CIR"]})] == [LEAVES]


def test_a_series_has_the_papers_of_its_volumes():
    titles = ["Lecture Notes in Examples", "2021 Conference on Invented Results (CIR)"]
    paper = records()[2] | {"container-title": titles, "ISSN": ["0000-0027"]}
    rows = biblift.query("papers-in", [paper], parameters={"venue": "0000-0027"})
    assert [str(row.title) for row in rows] == [LEAVES]


@pytest.mark.parametrize("name", WITH_PREPRINTS)
def test_a_preprint_and_its_published_version_count_once(name):
    values, expected = WITH_PREPRINTS[name]
    rows = answer(bind(bundled()[name].text, name, values), identified())
    assert [" ".join(row).replace("urn:", "") for row in rows] == expected


@pytest.mark.parametrize("name", ["Uni", "U. of Example", "uni", "urn:uni", "urn:former_uni"])
def test_papers_at_covers_every_spelling(name):
    query = bind(bundled()["papers-at"].text, "q", {"organisation": [name]})
    assert [row[1] for row in answer(query, identified())] == ["Third", "Second", "First"]


def test_a_name_is_found_between_the_commas_of_an_address():
    def titles(name):
        query = bind(bundled()["papers-at"].text, "q", {"organisation": [name]})
        return [row[1] for row in answer(query, identified())]

    assert (titles("Far Lab"), titles("Far")) == (["Second"], [])


@pytest.mark.parametrize(
    ("name", "kind", "thing"), [("papers-of", "person", "ada"), ("citing", "work", "first")]
)
def test_a_former_iri_still_finds_its_thing(name, kind, thing):
    def rows(iri):
        return answer(bind(bundled()[name].text, name, {kind: [iri]}), identified())

    assert rows(f"urn:former_{thing}") == rows(f"urn:{thing}") != []
