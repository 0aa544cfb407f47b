"""Linking to dblp, on invented dblp records."""

import gzip
import random
from itertools import pairwise

import pyoxigraph
import pytest

import biblift
from tests.invented import (
    BASE,
    Exported,
    assert_closed,
    author,
    authorship,
    crossref,
    issn,
    openalex,
    person,
    work,
)
from tests.servers import Answer, scripted_server
from tests.support import SHARED, needs_shared

DBLP = "https://dblp.org/"


def record(key, suffix, *pids, more=""):
    signatures = "".join(
        f"""; dblp:hasSignature [ a dblp:AuthorSignature ; dblp:signatureOrdinal {ordinal} ;
            dblp:signatureDblpName "{name}" ; dblp:signatureCreator <pid/{pid}> ;
            dblp:signaturePublication <rec/{key}> ]"""
        for ordinal, (pid, name) in enumerate(pids, 1)
    )
    return f"""<rec/{key}> a dblp:Publication, dblp:Article ; dblp:title "Title of {key}." ;
        dblp:doi <https://doi.org/10.5555/{suffix.upper()}> ;
        dblp:yearOfPublication "2019"^^xsd:gYear ;
        dblp:publishedIn "J. Ex." ; dblp:publishedInJournal "J. Ex." ;
        dblp:publishedInStream <streams/journals/ex> ; dblp:listedOnTocPage <db/journals/ex/ex3>
        {signatures} {more} .\n"""


@pytest.fixture
def dblp(tmp_path):
    def write(*records):
        head = f"""@base <{DBLP}> . @prefix dblp: <rdf/schema#> .
            @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .\n"""
        (tmp_path / "dblp.ttl").write_text(head + "".join(records))
        return tmp_path / "dblp.ttl"

    return write


def article(suffix, *authors, numbers=(1,), **fields):
    issns = [issn(number) for number in numbers]
    return crossref(suffix, *authors, container_title=["Examples"], ISSN=issns, **fields)


def test_what_is_learnt_carries_over_by_orcid_author_id_and_issn(dblp):
    graph = Exported(
        [
            article("a", author("Ada Alpha", 1), author("Bo Beta"), numbers=(1, 2)),
            openalex(1, "a", authorship("Ada Alpha"), authorship("Bo Beta", 7)),
            article("b", author("Ada Alpha", 1), author("Bo Beta"), numbers=(2,)),
            openalex(2, "c", authorship("B. Beta", 7, 2)),
            crossref("d", author("Bo Beta", 2), reference=[{"DOI": "10.5555/a"}]),
        ],
        link_dblp=dblp(record("x", "a", ("1", "Ada Alpha 0002"), ("2", "Bo Beta"))),
    )
    assert graph[f"{DBLP}rec/x"]["dblp:title"] == ["Title of x."]
    assert graph.signed(work("b")) == [f"{DBLP}pid/1", f"{BASE}pid/name/Bo_Beta"]
    assert graph.signed(work("c")) == graph.signed(work("d")) == [f"{DBLP}pid/2"]
    assert graph[f"{DBLP}pid/1"]["dblp:primaryCreatorName"] == ["Ada Alpha 0002"]
    assert graph.of_type("Stream") == graph[work("b")]["dblp:publishedInStream"]
    assert graph.of_type("Stream") == [f"{DBLP}streams/journals/ex"]
    assert graph[work("b")]["dblp:publishedIn"] == ["J. Ex."]
    assert graph[work("d")]["cito:cites"] == [f"{DBLP}rec/x"]
    assert_closed(graph.bytes)


def test_a_doubtful_link_does_not_carry_over(dblp):
    ada = author("Ada Alpha", 1)
    two_pids = dblp(record("x", "a", ("1", "Ada Alpha")), record("y", "b", ("2", "Ada Alpha")))
    graph = Exported([article(suffix, ada) for suffix in "abc"], link_dblp=two_pids)
    assert graph.signed(work("c")) == [person(1)]
    bucket = dblp(record("x", "a", ("1", "Ada Alpha")), "<pid/1> a dblp:AmbiguousCreator .")
    graph = Exported([article(suffix, ada) for suffix in "ac"], link_dblp=bucket)
    assert (graph.signed(work("c")), graph.of_type("AmbiguousCreator")) == (
        [person(1)],
        [f"{DBLP}pid/1"],
    )


def test_a_record_with_two_of_our_dois_is_described_once(dblp):
    both = dblp(record("x", "a", more="; dblp:doi <https://doi.org/10.5555/B>"))
    graph = Exported([article("a"), article("b")], link_dblp=both)
    assert graph.of_type("Publication") == [f"{DBLP}rec/x", work("b")]


def test_among_records_with_one_doi_the_title_decides(dblp):
    twins = dblp(record("x", "a"), record("y", "a"))
    assert f"{DBLP}rec/y" in Exported([article("a", title=["Title of Y"])], link_dblp=twins)
    assert work("a") in Exported([article("a")], link_dblp=twins)


def test_statements_may_come_in_any_order_and_compressed(dblp, tmp_path):
    turtle = dblp(record("x", "a", ("1", "Ada Alpha"), ("2", "Bo Beta")), record("y", "other"))
    lines = [f"{quad.triple} .\n" for quad in pyoxigraph.parse(path=turtle)]
    random.Random(1).shuffle(lines)
    (tmp_path / "dblp.nt.gz").write_bytes(gzip.compress("".join(lines).encode()))
    graphs = [
        Exported([article("a")], link_dblp=file) for file in (turtle, tmp_path / "dblp.nt.gz")
    ]
    assert graphs[0].bytes == graphs[1].bytes
    assert graphs[0].signed(f"{DBLP}rec/x") == [f"{DBLP}pid/1", f"{DBLP}pid/2"]
    assert f"{DBLP}rec/y" not in graphs[0]


def test_an_escape_in_the_property_hides_no_doi(dblp, tmp_path):
    lines = [f"{quad.triple} .\n" for quad in pyoxigraph.parse(path=dblp(record("x", "a")))]
    (tmp_path / "dblp.nt").write_text("".join(lines).replace("#doi", r"#d\u006Fi"))
    assert f"{DBLP}rec/x" in Exported([article("a")], link_dblp=tmp_path / "dblp.nt")


def test_a_correction_overrules_dblp(dblp, tmp_path):
    (tmp_path / "fix.yml").write_text("- work: 10.5555/a\n  set: {year: 2001, venue: Ex}\n")
    labelled = dblp(record("x", "a", more='; <http://www.w3.org/2000/01/rdf-schema#label> "Old"'))
    node = Exported([article("a")], link_dblp=labelled, corrections=tmp_path / "fix.yml")[
        f"{DBLP}rec/x"
    ]
    assert node["rdfs:label"] == ["Title of x. (2001)"]
    assert node["dblp:publishedIn"] == node["dblp:publishedInJournal"] == ["Ex"]


def test_a_corrected_venue_is_not_renamed_by_another_works_link(dblp, tmp_path):
    (tmp_path / "fix.yml").write_text("- {work: 10.5555/b, set: {venue: Mine}}")
    options = {"link_dblp": dblp(record("x", "a")), "corrections": tmp_path / "fix.yml"}
    graph = Exported([article(suffix) for suffix in "abc"], **options)
    assert [graph[work(each)]["dblp:publishedIn"] for each in "bc"] == [["Mine"], ["J. Ex."]]


def test_a_file_that_is_not_dblps_is_refused(dblp, tmp_path):
    with pytest.raises(biblift.DataError, match="holds no dblp:doi"):
        Exported([article("a")], link_dblp=dblp("<a> <b> <c> ."))
    with pytest.raises(biblift.UsageError, match=r"missing\.ttl"):
        Exported([article("a")], link_dblp=tmp_path / "missing.ttl")


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (Answer(200, b"<html>"), "no SPARQL answer"),
        (Answer(403, b"go away"), "go away"),
        (Answer(200, b'{"results": {"bindings": []}}', {"X-SPARQL-MaxRows": "0"}), "cut short"),
    ],
)
def test_a_failing_endpoint_fails_the_run(answer, message):
    with (
        scripted_server(lambda _: answer) as url,
        pytest.raises(biblift.ServiceError, match=message),
    ):
        Exported([article("a"), article("b")], link_dblp=url, match=())


def test_an_endpoint_is_asked_in_batches():
    requests = []
    empty = Answer(200, b'{"results": {"bindings": []}}')
    with scripted_server(lambda request: requests.append(request) or empty) as url:
        Exported([article(f"n{number}") for number in range(250)], link_dblp=url, match=())
    assert len(requests) == 3


def test_an_endpoint_is_asked_only_about_new_dois_even_after_a_failure(monkeypatch):
    monkeypatch.setattr("biblift.merging.dblp.endpoint._ROUND", 1)
    empty = Answer(200, b'{"results": {"bindings": []}}')
    answers = [empty, Answer(403, b"no"), empty, empty, empty]
    works = [article("a"), article("b")]
    with scripted_server(lambda _: answers.pop(0)) as url:
        with pytest.raises(biblift.ServiceError):
            Exported(works, link_dblp=url, match=())
        for refresh, left in [(False, 2), (False, 2), (True, 0)]:
            Exported(works, link_dblp=url, match=(), refresh_dblp=refresh)
            assert len(answers) == left


def test_a_throttle_is_waited_out(monkeypatch):
    monkeypatch.setattr("biblift.web.session.FIRST_PAUSE", 0)
    answers = [Answer(429, b"")] * 12 + [Answer(200, b'{"results": {"bindings": []}}')]
    with scripted_server(lambda _: answers.pop(0)) as url:
        assert Exported([article("a")], link_dblp=url, match=()).report.exported == 1


def test_an_endpoint_that_stops_answering_is_waited_for_at_its_pace(monkeypatch):
    monkeypatch.setattr("biblift.web.session.FIRST_PAUSE", 0)
    monkeypatch.setattr("biblift.merging.dblp.endpoint.pause_for", lambda _host: 0.02)
    monkeypatch.setattr("biblift.merging.dblp.endpoint._BATCH", 1)
    empty, times = Answer(200, b'{"results": {"bindings": []}}'), []
    answers = [empty, *[None] * 12, empty]
    with scripted_server(lambda request: times.append(request.time) or answers.pop(0)) as url:
        assert Exported([article("a"), article("b")], link_dblp=url, match=()).report.exported == 2
    assert min(later - earlier for earlier, later in pairwise(times)) >= 0.02


def test_a_file_is_read_again_only_for_new_dois_that_it_has_or_when_it_changed(dblp, monkeypatch):
    file = dblp(record("x", "a", ("1", "Ada Alpha")), record("y", "b", ("1", "Ada Alpha")))
    first = Exported([article("a")], link_dblp=file)
    assert f"{DBLP}rec/y" in Exported([article("a"), article("b")], link_dblp=file)
    with monkeypatch.context() as patch:
        patch.delattr("biblift.merging.dblp.dump.blocks_of_lines")
        assert Exported([article("a")], link_dblp=file).bytes == first.bytes
        assert work("c") in Exported([article("a"), article("c")], link_dblp=file)
    assert f"{DBLP}rec/z" in Exported([article("a")], link_dblp=dblp(record("z", "a")))
    assert f"{DBLP}rec/z" in Exported([article("c")], link_dblp=dblp(record("z", "c")))


def test_dblps_institutions_are_taken_with_their_places(dblp, tmp_path):
    signed = record("x", "a", ("1", "Ada Alpha")).replace(
        "dblp:signatureCreator", "dblp:signatureInstitution <inst/7> ; dblp:signatureCreator"
    )
    turtle = dblp(
        signed,
        """<inst/7> dblp:primaryInstitutionName "Example University" ;
            dblp:hasLocation [ dblp:countryName "Germany" ; dblp:cityName "Trier" ] .""",
    )
    lines = "".join(f"{quad.triple} .\n" for quad in pyoxigraph.parse(path=turtle))
    (tmp_path / "dblp.nt").write_text(lines)
    for file in (turtle, tmp_path / "dblp.nt"):
        graph = Exported([article("a")], link_dblp=file)
        institution = graph[f"{DBLP}inst/7"]
        assert institution["dblp:primaryInstitutionName"] == ["Example University"]
        assert graph[institution["dblp:hasLocation"][0]]["rdfs:label"] == ["Trier, Germany"]


def test_a_year_may_be_plain_text(dblp):
    old = Exported([article("a")], link_dblp=dblp(record("x", "a").replace("^^xsd:gYear", "")))
    assert old.bytes == Exported([article("a")], link_dblp=dblp(record("x", "a"))).bytes


@needs_shared
def test_dblps_own_output_links_every_work_with_a_doi():
    file = SHARED / "data" / "dblp" / "publications-2024-04.ttl"
    records = {
        quad.object.value.removeprefix("https://doi.org/"): quad.subject.value
        for quad in pyoxigraph.parse(path=file)
        if quad.predicate.value.endswith("#doi") and quad.object.value.startswith("https")
    }
    graph = Exported([crossref("", DOI=doi) for doi in records], link_dblp=file)
    assert graph.report.exported == len(records) > 10
    assert all(graph[record]["dblp:authoredBy"] for record in records.values())
    assert graph.report.violations == 0
    assert_closed(graph.bytes)
