import pytest

from biblift import UsageError
from tests.fetching.stand_in import ISSN, ORCID, ROR, fetch_from, fetched_records, titles
from tests.servers import Answer
from tests.support import run


@pytest.mark.parametrize(
    "selection",
    [
        {"ror": [f"https://ror.org/{ROR}"]},
        {"orcid": [f"http://orcid.org/{ORCID}"]},
        {"issn": [ISSN.replace("-", "")]},
        {"doi": [f"https://doi.org/10.5555/W{number}" for number in range(35)]},
        {"ror": [ROR], "issn": [ISSN], "doi": ["10.5555/w1", "doi:10.5555/W1"]},
    ],
)
def test_every_way_to_select_stores_each_work_once(api, folder, selection):
    assert fetch_from(api, folder, **selection).stored == 35
    assert titles(fetched_records(folder)) == titles(api.works)


def test_a_filter_selects_or_narrows(api, folder):
    api.works[3]["type"] = "book"
    api.works.append({**api.work(99), "type": "book", "author": [], "authorships": []})
    fetch_from(api, folder, ror=[ROR], filters=["type:book"])
    assert titles(fetched_records(folder)) == ["Work 3"]
    fetch_from(api, folder, filters=["type:book"])
    assert titles(fetched_records(folder)) == ["Work 3", "Work 99"]


def test_a_wrong_filter_is_a_wrong_call_in_the_servers_words(api, folder):
    with pytest.raises(UsageError, match=r"refuses the filter tpye:book.*400.*tpye"):
        fetch_from(api, folder, filters=["tpye:book"])
    assert len(api.requests) == 1


@pytest.mark.parametrize(
    ("selection", "message"),
    [
        ({"orcid": ["0000-0002-1825-0098"]}, "check digit"),
        ({"orcid": [f"0000-0002-1694-233X,{ORCID}"]}, "repeat the flag"),
        ({"issn": [f"{ISSN} 2434-561X"]}, "repeat the flag"),
        ({"ror": ["Example University"]}, "not a ROR id"),
        ({"doi": ["dois.txt"]}, "--doi-file"),
        ({"doi": ["10.5555/a,10.5555/b"]}, "repeat the flag"),
        ({"doi": []}, "say what to fetch"),
        ({"filters": ["book"]}, "NAME:VALUE"),
        ({"doi": ["10.5555/w1"], "filters": ["type:book"]}, "does not narrow"),
    ],
)
def test_a_wrong_selection_asks_nobody(crossref, folder, selection, message):
    with pytest.raises(UsageError, match=message):
        fetch_from(crossref, folder, **selection)
    assert not crossref.requests
    assert not folder.exists()


def test_dois_are_asked_for_in_batches(api, folder):
    api.largest_page = 100
    api.works = [api.work(number) for number in range(120)]
    fetch_from(api, folder, doi=[f"10.5555/w{number}" for number in range(120)])
    assert (len(fetched_records(folder)), len(api.requests)) == (120, 3)


def test_a_refused_batch_is_asked_for_one_by_one(api, folder):
    api.script[1] = lambda _: Answer(400)
    assert fetch_from(api, folder, doi=[f"10.5555/w{number}" for number in range(6)]).stored == 6


def test_dois_with_any_characters(api, folder):
    odd = [
        "10.5555/(x)1:2<3::ab>4.0.co;2-#",
        "10.5555/a,b|c+d?e%f&g",
        "10.5555/a/../b",
        "10.5555/é",
    ]
    for work, doi in zip(api.works, odd, strict=False):
        work.update({"DOI": doi} if "DOI" in work else {"doi": f"https://doi.org/{doi}"})
    fetched = fetch_from(api, folder, doi=odd + [f"10.5555/w{number}" for number in range(4, 9)])
    assert (fetched.stored, fetched.unknown) == (9, [])


def test_unknown_dois_are_listed_and_do_not_stop_the_rest(api, folder, tmp_path):
    listed = tmp_path / "dois.txt"
    listed.write_text("10.5555/none\nask Ann\n" + "".join(f"10.5555/w{n}\n" for n in range(5)))
    done = run("fetch", api.source, "--doi-file", listed, "--api", api.url, "-o", folder)
    assert done.returncode == 0
    assert "unknown DOI: 10.5555/none" in done.stderr
    assert "dois.txt:2: has no DOI: 'ask Ann'" in done.stderr
    assert len(fetched_records(folder)) == 5


def test_it_is_a_failure_if_every_doi_is_unknown(crossref, folder):
    done = run("fetch", "crossref", "--doi", "10.5555/none", "--api", crossref.url, "-o", folder)
    assert done.returncode == 1
    assert "unknown DOI: 10.5555/none" in done.stderr


def test_an_unknown_source_or_a_file_as_folder_is_a_wrong_call(crossref, folder):
    done = run("fetch", "crosref", "--ror", ROR, "--api", crossref.url, "-o", folder)
    assert (done.returncode, 'did you mean "crossref"' in done.stderr) == (2, True)
    folder.touch()
    with pytest.raises(UsageError, match="not a folder"):
        fetch_from(crossref, folder)


@pytest.mark.parametrize("flagged", [False, True])
def test_a_cut_author_list_is_fetched_whole_and_only_once(openalex, folder, flagged):
    openalex.works = [openalex.work(1, authors=7 if flagged else 130), openalex.work(2, authors=99)]
    if flagged:
        openalex.works[0]["is_authors_truncated"] = True
    fetch_from(openalex, folder)
    fetch_from(openalex, folder)
    assert fetched_records(folder) == openalex.works
    assert [each.path for each in openalex.requests if each.path != "/works"] == ["/works/W1001"]
