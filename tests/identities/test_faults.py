"""Corrected values leave no false alias, and the file changes only together with the graph."""

import json
import os

import pytest

import biblift
from tests.invented import BASE, Exported, author, authorship, crossref, issn, openalex, work
from tests.pipeline.test_identities import aliases
from tests.support import run, write_lines

TEAM = author("Ottilie Quandt"), author("Bartosz Wrzesniak")


@pytest.fixture
def export(tmp_path):
    def export(*records, fix=(), match="all"):
        (tmp_path / "fix.yml").write_text(json.dumps(list(fix)), encoding="utf-8")
        files = {"corrections": tmp_path / "fix.yml", "identities": tmp_path / "identities.jsonl"}
        return Exported(records, match=match, **files)

    return export


def signed(name="Ada Quirk", number=None, place="University of Bremen", **fields):
    return crossref("a", author(name, number, place), **fields)


def journal(title, *numbers):
    return {"container_title": [title], "ISSN": list(map(issn, numbers)), "volume": "4"}


def meeting(title):
    return {"container_title": [title], "type": "proceedings-article"}


@pytest.mark.parametrize("match", ["all", ""])
@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        (signed(number=1), signed(number=2)),
        (signed(number=1), signed()),
        (signed(), signed("Bo Lund")),
        (signed(), signed(place="Harvard University")),
        (signed(), signed(place="Jacobs University Bremen")),
        (signed(**journal("Moss", 1)), signed(**journal("Moss", 2))),
        (signed(**journal("Moss")), signed(**journal("Moss Physics"))),
        (signed(**meeting("Conference on Moss (COM)")), signed(**meeting("Fern Days (FD)"))),
        (
            openalex(1, "a", authorship("Ada Quirk", 7)),
            openalex(1, "b", authorship("Ada Quirk", 8)),
        ),
    ],
)
def test_a_corrected_value_is_no_alias_of_the_right_one(export, wrong, right, match):
    first = export(wrong, match=match)
    assert aliases(export(right, match=match)).keys() <= {
        iri for iri in first if "/pid/match/ada" in iri or iri.endswith("/Ada_Quirk")
    } - set(first if "Bo" in str(right) else ())
    assert export(wrong, match=match).keys() == first.keys()


def test_a_mistaken_same_is_withdrawn_whatever_came_since(export):
    papers = [crossref(x, author(name)) for x, name in ("aA", "bB") for name in [f"{name}da Quirk"]]
    before = export(*papers)
    later = [crossref(f"n{n}", author("Bda Quirk"), year=2021) for n in range(3)]
    joined = export(*papers, *later, fix=[{"same": ["10.5555/a#1", "10.5555/b#1"]}])
    assert len(joined.of_type("Person")) == 1
    after = export(*papers, *later)
    assert [after.signed(work(x)) for x in "ab"] == [before.signed(work(x)) for x in "ab"]
    assert aliases(after) == {}


def test_different_parts_a_persons_earliest_signature(export):
    papers = [crossref(x, author("Wei Wang"), *TEAM, year=2000 + n) for n, x in enumerate("abc")]
    iri = export(*papers).signed(work("a"))[0]
    graph = export(*papers, fix=[{"different": ["10.5555/a#1", "10.5555/b#1"]}])
    a, b, c = (graph.signed(work(x))[0] for x in "abc")
    assert a != b
    assert c == iri in (a, b)


def test_a_run_without_matching_leaves_every_iri_with_its_person(export):
    papers = [crossref(x, author("Wei Wang"), *TEAM[: 2 * (x in "ab")]) for x in "abcd"]
    first = export(*papers)
    assert not any("/pid/match/" in iri for iri in aliases(export(*papers, match="")))
    again = export(*papers)
    assert [again.signed(work(x)) for x in "abcd"] == [first.signed(work(x)) for x in "abcd"]


def test_an_answer_holds_when_the_record_gains_a_doi(export):
    paper = crossref("a", author("Wei Wang"), *TEAM)
    names = [authorship(x) for x in ("Wei Wang", "Ottilie Quandt", "Bartosz Wrzesniak")]
    fix = [{"different": ["10.5555/a#Wei Wang", "openalex/W1#Wei Wang"]}]
    first = export(paper, openalex(1, None, *names), fix=fix)
    graph = export(paper, openalex(1, "b", *names), fix=fix)
    assert graph.signed(work("b")) == first.signed(f"{BASE}rec/openalex/W1")
    assert graph.signed(work("b"))[0] != graph.signed(work("a"))[0]


@pytest.mark.parametrize(
    ("first", "namesake", "iri", "key"),
    [
        (
            meeting("Conference on Wall Analysis (WAM)"),
            meeting("Workshop on Agile Methods (WAM)"),
            "streams/conf/wam",
            "rdfs:label",
        ),
        (
            {"author": [author("Ada Quirk", None, "Mossland University, Norway")]},
            {"author": [author("Bo Lund", None, "Mossland University, Chile")]},
            "inst/mossland-university",
            "dblp:hasLocation",
        ),
    ],
)
def test_a_later_namesake_takes_no_iri(export, first, namesake, iri, key):
    meant = export(crossref("a", **first))[BASE + iri][key]
    later = [crossref(x, year=2024, **namesake) for x in "bc"]
    assert export(crossref("a", **first), *later)[BASE + iri][key] == meant
    graph = export(*later)
    assert BASE + iri not in {*graph, *aliases(graph)}


def test_a_table_of_contents_follows_its_journal(export):
    export(signed(**journal("Moss", 2)))
    graph = export(signed(**journal("Moss", 1, 2)))
    assert aliases(graph)[f"{BASE}db/journals/{issn(2)}/4"] == f"{BASE}db/journals/{issn(1)}/4"


def test_a_text_that_names_two_institutions_is_the_alias_of_neither(export):
    assert aliases(export(signed(place="Mossland University and University of Wallton"))) == {}


@pytest.mark.parametrize("answer", ["same", "different"])
def test_an_answer_on_one_of_two_institutions_leaves_the_other(export, answer):
    text, iris = "Sundew University and Bracken University", ["sundew", "bracken"]
    iris = [f"{BASE}inst/{name}-university" for name in iris]
    graph = export(signed(place=text), fix=[{answer: [text, iris[1]], "kind": "institutions"}])
    assert graph[f"{work('a')}#a1"]["dblp:signatureInstitution"] == iris[: 1 + (answer == "same")]
    assert graph.report.messages == []


def test_an_emptied_file_is_refused(export, tmp_path):
    (tmp_path / "identities.jsonl").touch()
    with pytest.raises(biblift.UsageError, match="is empty; restore it"):
        export(signed())


def test_a_second_run_at_once_is_refused(export, tmp_path):
    def second_run(*_):
        with pytest.raises(biblift.ServiceError, match="in use by another run"):
            export(signed())
        tried.append(True)

    tried = []
    Exported([signed()], identities=tmp_path / "identities.jsonl", progress=second_run)
    assert tried
    assert export(signed()).report.exported == 1
    assert sorted(os.listdir(tmp_path)) == ["fix.yml", "identities.jsonl"]


def test_the_graph_and_the_file_change_together(tmp_path):
    graph, file = tmp_path / "graph.nt", tmp_path / "identities.jsonl"
    (tmp_path / "report.json").symlink_to("/dev/full")
    options = biblift.Options(identities=file, report=tmp_path / "report.json")
    with pytest.raises(biblift.ServiceError):
        biblift.export([signed()], graph, options=options)
    assert graph.exists() == file.exists()
    damaged = write_lines(tmp_path / "works.jsonl", [crossref("b"), *[crossref("c", title=[])] * 2])
    with pytest.raises(biblift.DataError):
        biblift.export(damaged, graph, allow_deletes=True, options=biblift.Options(identities=file))
    assert ("10.5555/b" in graph.read_text()) == ("10.5555/b" in file.read_text())


def test_other_inputs_than_the_projects_only_read_the_file(tmp_path):
    settings = 'inputs = ["all.jsonl"]\nidentities = "identities.jsonl"\nmatch = "all"'
    (tmp_path / "biblift.toml").write_text(settings)
    papers = [crossref(x, author("Wei Wang"), *TEAM, year=2000 + n) for n, x in enumerate("abc")]
    write_lines(tmp_path / "all.jsonl", papers[:2])
    write_lines(tmp_path / "some.jsonl", papers[1:])
    whole = run("export", "all.jsonl", "--format", "ntriples", cwd=tmp_path).stdout
    stored = (tmp_path / "identities.jsonl").read_bytes()
    part = run("export", "some.jsonl", "--format", "ntriples", cwd=tmp_path).stdout
    assert (tmp_path / "identities.jsonl").read_bytes() == stored
    [person] = {word for word in part.split() if "/pid/match/wei-wang" in word}
    assert person in whole
