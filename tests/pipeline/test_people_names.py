"""One person under several names, and identifiers on the signatures of other people."""

import pytest

from tests.invented import BASE, Exported, author, authorship, crossref, openalex, orcid, person
from tests.pipeline.test_people_matching import CHEMISTS, first_authors, paper


def matched(*records, **options):
    return Exported(records, match=("people",), **options)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Юрий Щербаков", "Iurii Shcherbakov"),
        ("Мохова И.А.", "Irina Mokhowa"),
        ("Yu. A. Orlov", "Yuri Orloff"),
        ("Γιώργος Παπαδόπουλος", "Georgios Papadopoulos"),
        ("王小明", "Xiaoming Wang"),
        ("김민수", "Min-Su Kim"),
        ("Nguyễn Văn Minh", "Van Minh Nguyen"),
        ("Tran Thanh Hai", "Hai Thanh Tran"),
        ("Omar Al-Khatib", "Omar El Khatib"),
        ("O. Alkhatib", "Omar al-Khatib"),
        ("Anna De Luca", "Anna Deluca"),
        ("Søren Bågø", "Soeren Baagoe"),
        ("Yuka Tateisi", "Yuka Tateishi"),
        ("Bill Lindqvist", "William Lindqvist"),
    ],
)
def test_scripts_romanisations_orders_and_nicknames_join(one, other):
    a, b = first_authors(matched(paper("a", one, CHEMISTS), paper("b", other, CHEMISTS)), "ab")
    assert a == b


@pytest.mark.parametrize(
    "names",
    [
        ("王伟", "Wei Wang", "王薇"),
        ("Xuefeng Zhang", "X. Zhang", "Xufeng Zhang"),
        ("Shan Chen", "S. Chen", "San Chen"),
        ("Alexander Lund", "Alex Lund", "Alexandra Lund"),
    ],
)
def test_names_that_only_sound_alike_stay_apart_whatever_bridges_them(names):
    graph = matched(*(paper(s, name, CHEMISTS) for s, name in zip("abc", names, strict=True)))
    a, _, c = first_authors(graph, "abc")
    assert a != c


def signed_by_one_orcid(*uses):
    return [crossref(n, author(name, 1), year=year) for n, (name, year) in enumerate(uses)]


ADA = ("Ada Quirk", 2010), ("Ada Quirk", 2012), ("A. Quirk", 2013)


@pytest.mark.parametrize(
    ("later", "name"),
    [
        ([("Ada Lund", 2020)], "Ada Lund"),
        ([("Ada Lund", 2012), ("A. Lund", 2020)], "Ada Lund"),
        ([("Ada Lund", 2016), ("Ada Berg", 2020)], "Ada Berg"),
        ([("Ada Quirk-Lund", 2019), ("Ada Quirk-Lund", 2020)], "Ada Quirk-Lund"),
        ([("Remi Orval", 2019), ("Remi Orval", 2020)], "Remi Orval"),
        ([("Ada Lund", 2005)], "Ada Quirk"),
        ([("Ada Lund", 2005), ("Ada Lund", 2020)], "Ada Quirk"),
        ([("Ada Qurik", 2020)], "Ada Quirk"),
        ([("Quirk Ada", 2020)], "Ada Quirk"),
        ([("Ада Квирк", 2020)], "Ada Quirk"),
    ],
)
def test_a_new_name_replaces_the_old_one_and_a_variant_does_not(later, name):
    graph = matched(*signed_by_one_orcid(*ADA, *later))
    assert graph.of_type("Creator") == [person(1)]
    assert graph[person(1)]["dblp:primaryCreatorName"] == [name]


def test_an_orcid_on_a_stranger_is_put_to_the_user_whose_answer_holds(tmp_path):
    records = signed_by_one_orcid(*ADA, ("Remi Orval", 2011))
    graph = matched(*records)
    assert [each == person(1) for each in first_authors(graph, "0123")] == [1, 1, 1, 0]
    assert "Remi Orval" not in graph[person(1)]["dblp:creatorName"]
    assert graph[first_authors(graph, "3")[0]]["owl:sameAs"] == []
    assert "10.5555/3#Remi Orval" in str(graph.report.to_json()["doubts"])
    for answer, people in ("same", 1), ("different", 2):
        (tmp_path / "fix.yml").write_text(f"- {answer}: ['10.5555/3#Remi Orval', {orcid(1)}]")
        graph = matched(*records, corrections=tmp_path / "fix.yml")
        assert len(graph.of_type("Creator")) == people
        assert not graph.report.to_json()["doubts"]


@pytest.mark.parametrize("other", ["Bo Quirk", "Remi Orval"])
def test_an_orcid_that_slipped_to_a_coauthor_stays_its_owners(other):
    slipped = crossref("a", author(other, 1), author("Ada Quirk"), year=2010)
    a, b = first_authors(matched(slipped, crossref("b", author("Ada Quirk", 1))), "ab")
    assert a != b == person(1)


def test_a_slipped_orcid_does_not_take_the_strangers_other_papers_along():
    remi = [
        openalex(
            n, f"r{n}", authorship("Remi Orval", 7, 1 if n == 1 else None), publication_year=2011
        )
        for n in (1, 2)
    ]
    graph = matched(*signed_by_one_orcid(*ADA), *remi)
    assert first_authors(graph, ["0", "r1", "r2"]) == [person(1), *[f"{BASE}pid/openalex/A7"] * 2]


def own_list(size=14):
    """Most papers with one team, and three alone on other subjects."""
    alone = [paper(s, "J. Lee", [author(f"Bo {s.title()}")]) for s in ("moss", "tides", "ovens")]
    for record in alone:
        record["title"] = [record["DOI"][8:]]
    return [*(paper(f"p{n}", "J. Lee", CHEMISTS) for n in range(size - 3)), *alone]


def test_the_owner_of_a_list_has_its_stray_papers_too():
    strays = ["p0", "moss", "tides", "ovens"]
    assert len(set(first_authors(matched(*own_list()), strays))) == 1
    others = [paper(f"o{n}", "Ada Quirk") for n in range(20)]
    assert len(set(first_authors(matched(*own_list(), *others), strays))) == 4


def test_a_list_with_two_orcids_for_its_name_has_no_owner():
    known = [paper(s, "J. Lee", number=n) for n, s in enumerate("xy", 1)]
    usual, *strays = first_authors(matched(*own_list(), *known), ["p0", "moss", "tides"])
    assert usual not in strays


def other_teams(teams, size, title=None):
    """Papers of a J. Lee with other teams, each on a subject of its own unless `title` is given."""
    subjects = "moss", "tides", "ovens", "lutes", "comets", "ferns"
    return [
        paper(
            f"{subject}{n}",
            "J. Lee",
            [author(f"Ysolde {subject.title()}wick"), author(f"Quirin {subject.title()}holm")],
            title=[f"{title or subject} {subject} {n}"],
        )
        for subject in subjects[:teams]
        for n in range(size)
    ]


def questions(graph):
    return sum(kind["count"] for kind in graph.report.to_json()["doubts"])


def chemist(size):
    return [paper(f"p{n}", "J. Lee", CHEMISTS) for n in range(size)]


@pytest.mark.parametrize(("teams", "size"), [(1, 16), (3, 4), (6, 2)])
def test_a_search_for_a_name_does_not_give_the_namesakes_papers_to_its_main_bearer(teams, size):
    rest = other_teams(teams, size)
    graph = matched(*chemist(40), *rest)
    main, *namesakes = first_authors(graph, ["p0", *[each["DOI"][8:] for each in rest]])
    assert main not in namesakes
    assert len(set(namesakes)) == teams
    assert questions(graph) == teams


def test_as_many_stray_papers_are_the_owners_if_they_are_on_the_owners_subjects():
    rest = other_teams(3, 4, "Zeolite in wet kilns, dry sheds, old barns and")
    suffixes = ["p0", *[each["DOI"][8:] for each in rest]]
    assert len(set(first_authors(matched(*chemist(40), *rest), suffixes))) == 1
    strangers = [paper(f"o{n}", "Ada Quirk") for n in range(20)]
    main, *strays = first_authors(matched(*chemist(40), *rest, *strangers), suffixes)
    assert main not in strays


def test_the_user_can_give_the_owner_a_part_that_looked_like_a_namesake(tmp_path):
    records = *chemist(40), *other_teams(3, 4)
    (tmp_path / "fix.yml").write_text("- same: ['10.5555/p0#J. Lee', '10.5555/moss0#J. Lee']")
    graph = matched(*records, corrections=tmp_path / "fix.yml")
    main, moss, tides = first_authors(graph, ["p1", "moss1", "tides1"])
    assert main == moss != tides
    assert questions(graph) == 2
