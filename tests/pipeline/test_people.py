import pytest

from biblift.spelling import compatible
from tests.invented import BASE, Exported, author, authorship, crossref, openalex, person, work


def by_id(number):
    return f"{BASE}pid/openalex/A{number}"


def test_one_orcid_is_one_person_with_the_fullest_name_and_the_latest_affiliation():
    graph = Exported(
        [
            crossref("a", author("A. Alpha", 1, "New Place"), year=2022),
            crossref("b", author("Ada Alpha", 1, "Old Place"), year=2010),
        ]
    )
    assert graph.of_type("Creator") == [person(1)]
    node = graph[person(1)]
    assert node["dblp:primaryCreatorName"] == ["Ada Alpha"]
    assert node["dblp:creatorName"] == ["Ada Alpha", "A. Alpha"]
    assert node["dblp:primaryAffiliation"] == ["New Place"]
    assert node["dblp:affiliation"] == ["New Place", "Old Place"]


def test_an_author_id_joins_its_one_orcid_across_papers_and_sources():
    graph = Exported(
        [
            crossref("a", author("Ada Alpha", 1)),
            openalex(1, "a", authorship("Ada Alpha", 7)),
            openalex(2, "b", authorship("Ada Alpha", 7)),
        ]
    )
    assert graph.of_type("Creator") == [person(1)]
    assert graph[work("b")]["dblp:createdBy"] == graph.signed(work("b")) == [person(1)]
    assert graph.signed(work("b"), "dblp:signatureOrcid") == [None]


def test_an_author_id_with_two_orcids_joins_neither():
    ada = [authorship("Ada Alpha", 7, number) for number in (1, 2, None)]
    graph = Exported([openalex(n + 1, "abc"[n], each) for n, each in enumerate(ada)])
    assert graph.of_type("Person") == [by_id(7), person(1), person(2)]


def test_a_rejected_work_is_no_evidence():
    untitled = openalex(1, "a", authorship("Ada Alpha", 7, 1), title=None)
    graph = Exported([untitled, openalex(2, "b", authorship("Ada Alpha", 7))])
    assert graph.of_type("Creator") == [by_id(7)]


def test_a_bare_name_identifies_nobody_and_has_no_affiliation():
    graph = Exported(
        [crossref("a", author("Ada Alpha", 1)), crossref("b", author("Ada Alpha", None, "Place"))]
    )
    [bucket] = graph.of_type("AmbiguousCreator")
    assert (graph.signed(work("b")), graph[bucket]["dblp:affiliation"]) == ([bucket], [])
    assert graph[graph.signed(work("b"), "schema:affiliation")[0]]["schema:name"] == ["Place"]


def test_evidence_from_elsewhere_does_not_fuse_two_names_on_one_paper():
    graph = Exported(
        [
            openalex(1, "a", authorship("Bo Beta", 7, 1)),
            openalex(2, "b", authorship("Ada Alpha", 8, 1), authorship("Bo Beta", 7)),
        ]
    )
    assert graph.signed(work("b")) == [person(1), by_id(7)]


def test_one_id_for_two_names_identifies_neither_and_a_repeat_signs_once():
    people = [
        author("Ada Alpha", 1),
        author("Bo Beta", 1),
        author("C. Gamma", 2),
        author("Cy Gamma", 2),
    ]
    graph = Exported([crossref("a", *people, author("Bo Beta"))])
    bucket = f"{BASE}pid/name/Bo_Beta"
    assert graph.signed(work("a")) == [f"{BASE}pid/name/Ada_Alpha", bucket, person(2), bucket]
    assert graph.signed(work("a"), "dblp:signatureOrdinal") == ["1", "2", "3", "4"]
    assert graph[work("a")]["dblp:numberOfCreators"] == ["4"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ada Alpha", "A. Alpha"),
        ("Ada B. Alpha", "Ada Alpha"),
        ("AB Alpha", "Ada Berta Alpha"),
        ("Alpha A", "Ada Alpha"),
        ("ADA ALPHA", "Ada Alpha"),
        ("Åda Ålpha", "Ada Alpha"),
        ("J. Berta Alpha", "Berta Alpha"),
        ("Alpha", "Ada Alpha"),
        ("Ada Alpha Jr.", "Ada Alpha"),
        ("Ada Alpha 0002", "Ada Alpha"),
        ("Ada van der Alpha", "A. van der Alpha"),
        ("Ada Alpha Beta", "Ada Alpha"),
        ("李明", "李明"),
    ],
)
def test_compatible_names(one, other):
    assert compatible(one, other)
    assert compatible(other, one)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ada Alpha", "Ada Beta"),
        ("Ada Alpha", "Amy Alpha"),
        ("B. Alpha", "Ada Alpha"),
        ("B. Alpha", "Ada B. Alpha"),
        ("Wei Wang", "Wei Zhang"),
        ("李明", "王明"),
        ("1", "2"),
    ],
)
def test_incompatible_names(one, other):
    assert not compatible(one, other)
    assert not compatible(other, one)


@pytest.mark.parametrize("names", [("Y. Li", "Yi Li", "Yu Li"), ("Bo Beta Jr.", "Bo Beta Sr.")])
def test_one_orcid_does_not_fold_names_that_contradict_each_other(names):
    graph = Exported([crossref("a", *(author(name, 1) for name in names))])
    assert len(graph.signed(work("a"))) == len(names)
    assert graph.of_type("Person") == []
