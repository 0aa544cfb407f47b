"""Works that no DOI links to dblp are found there by the matcher of works."""

import json

import httpx
import pyoxigraph
import pytest

from tests.invented import BASE, Exported, assert_closed, author, crossref, work
from tests.pipeline.test_dblp_cache import HEAD, Dblp, server, wait_days  # noqa: F401
from tests.pipeline.test_link_dblp import DBLP, record
from tests.servers import scripted_server
from tests.support import SHARED, needs_shared, run, write_lines

TITLE = "Growth of Moss on the North Walls of Austria"
X, Y = f"{DBLP}rec/journals/ex/X", f"{DBLP}rec/journals/ex/Y"
MINE = "csl/mine/growth-of-moss-on-the-north-walls-of-austria"
SIGNERS = ("1", "Ada Alpha 0002"), ("2", "Bo Beta")


def theirs(key="X", title=TITLE, doi=None, more='; dblp:pagination "45-67"'):
    text = record(f"journals/ex/{key}", doi or "", *SIGNERS, more=more)
    text = text.replace("dblp:doi <https://doi.org/10.5555/> ;", "")
    return text.replace(f"Title of journals/ex/{key}", title)


def typed(name="mine", **fields):
    return {
        "id": name,
        "type": "article-journal",
        "title": TITLE,
        "author": [author("Ada Alpha"), author("Bo Beta")],
        "issued": {"date-parts": [[2019]]},
        "container-title": "Journal of Examples",
    } | fields


def with_doi(suffix):
    return crossref(suffix, author("Ada Alpha"), author("Bo Beta"), year=2019, title=[TITLE])


@pytest.fixture
def endpoint(server):  # noqa: F811
    dblp = Dblp(server)
    with scripted_server(dblp.answer) as dblp.url:
        yield dblp


@pytest.fixture
def dump(tmp_path):
    def write(*records):
        quads = pyoxigraph.parse(HEAD + "".join(records), pyoxigraph.RdfFormat.TURTLE)
        (tmp_path / "dblp.nt").write_text("".join(f"{quad.triple} .\n" for quad in quads))
        return tmp_path / "dblp.nt"

    return write


@pytest.fixture(params=["dump", "endpoint"])
def holding(request):
    """Gives the place of a dblp with some records."""
    place = request.getfixturevalue(request.param)
    return place if request.param == "dump" else lambda *x: place.holds(*x) or place.url


def linked(works, place, **options):
    graph = Exported(works, link_dblp=place, **{"match": "works"} | options)
    assert graph.report.violations == 0
    return graph


def taken(graph):
    return [each for each in graph.of_type("Publication") if each.startswith(DBLP)]


def reasons(graph):
    groups = graph.report.to_json()["doubts"]
    return [pair["reason"] for group in groups for pair in group["pairs"]]


def corrections(folder, *entries):
    (folder / "fix.yml").write_text(json.dumps(entries))
    return folder / "fix.yml"


def test_a_work_without_a_doi_takes_dblps_record_and_doi(holding):
    citing = crossref("citing", reference=[{"DOI": "10.5555/a"}])
    graph = linked([typed(), citing], holding(theirs(doi="a")))
    assert graph.signed(X) == [f"{DBLP}pid/1", f"{DBLP}pid/2"]
    assert graph[X]["dblp:doi"] == ["https://doi.org/10.5555/A"]
    assert graph[work("citing")]["cito:cites"] == [X]
    assert_closed(graph.bytes)


def test_a_work_that_dblp_lists_without_its_doi_keeps_the_doi(holding):
    assert linked([with_doi("a")], holding(theirs()))[X]["dblp:doi"] == [
        "https://doi.org/10.5555/A"
    ]


@pytest.mark.parametrize(
    "fields",
    [
        {"title": TITLE.upper()},
        {"title": f'{TITLE}: a "survey" \\ }}', "page": "45-67"},
        {"title": TITLE.replace("Growth", "Grwoth")},
        {"author": [author("A. Alpha"), author("B. Beta")]},
        {"issued": None},
    ],
    ids=str,
)
def test_the_two_may_be_spelt_differently(holding, fields):
    assert taken(linked([typed(**fields)], holding(theirs()))) == [X]


@pytest.mark.parametrize(
    ("ours", "record"),
    [
        (with_doi("a"), theirs(doi="b")),
        (typed(), theirs(title=TITLE.replace("Austria", "Australia"))),
        (typed(), theirs(title=f"Erratum to: {TITLE}")),
        (typed(), theirs().replace("dblp:Article", "dblp:Informal").replace("J. Ex.", "CoRR")),
        (typed(), theirs().replace("dblp:Article", "dblp:Withdrawn")),
        (typed(author=[author("Cy Gamma")], page="1-9"), theirs()),
        (typed(), theirs().replace('"2019"', '"2009"')),
    ],
    ids=["DOI", "word", "erratum", "preprint", "withdrawn", "authors", "year"],
)
def test_another_work_is_not_taken(dump, ours, record):
    assert taken(linked([ours], dump(record))) == []


def test_a_conference_is_known_by_dblps_name_for_it(dump):
    paper = theirs().replace("dblp:Article", "dblp:Inproceedings").replace("J. Ex.", "STOC")
    venue = "Proceedings of the 49th Annual ACM SIGACT Symposium on Theory of Computing"
    ours = typed(type="paper-conference", **{"container-title": venue})
    assert taken(linked([ours], dump(paper))) == [X]


def test_without_matching_only_dois_link(holding):
    place = holding(theirs(), theirs("Y", "Ferns", "b"))
    assert taken(linked([typed(), crossref("b")], place, match=())) == [Y]
    assert taken(linked([typed(), crossref("b")], place)) == [X, Y]
    assert taken(linked([typed(), crossref("b")], place, match=())) == [Y]


def test_two_records_that_fit_go_to_the_review(dump):
    graph = linked([typed()], dump(theirs(), theirs("Y")))
    assert (taken(graph), sorted(reasons(graph))) == ([], [f"{x} fits as well" for x in (X, Y)])


def test_two_works_never_take_one_record(dump, tmp_path):
    twins = [with_doi("a"), with_doi("b")]
    graph = linked(twins, dump(theirs()))
    assert (taken(graph), len(reasons(graph))) == ([], 2)
    both = corrections(tmp_path, {"same": ["10.5555/b", X]})
    graph = linked(twins, dump(theirs()), corrections=both)
    assert (graph.of_type("Publication"), reasons(graph)) == ([X, work("a")], [])


def test_a_record_stays_with_the_work_that_has_its_doi(dump):
    graph = linked([crossref("a", title=["Ferns"]), typed()], dump(theirs(doi="a")))
    assert graph.of_type("Publication") == [X, f"{BASE}rec/{MINE}"]


def test_a_dropped_work_takes_no_record(dump, tmp_path):
    drop = corrections(tmp_path, {"work": "10.5555/a", "drop": "true"})
    assert taken(linked([with_doi("a"), with_doi("b")], dump(theirs()), corrections=drop)) == [X]


@pytest.mark.parametrize("doi", [None, "a"])
def test_different_undoes_a_link_and_leaves_no_alias(dump, tmp_path, doi):
    place, memory = dump(theirs(doi=doi)), {"identities": tmp_path / "identities.jsonl"}
    first = linked([with_doi("a")], place, **memory)
    apart = corrections(tmp_path, {"different": ["10.5555/a", X]})
    graph = linked([with_doi("a")], place, corrections=apart, **memory)
    assert (taken(first), graph.of_type("Publication"), reasons(graph)) == ([X], [work("a")], [])
    assert X.encode() not in graph.bytes
    assert not graph.causes("warning")
    assert taken(linked([with_doi("a")], place, **memory)) == [X]


@pytest.mark.parametrize("match", ["works", ()])
def test_same_links_a_record_that_no_search_finds(holding, tmp_path, match):
    same = corrections(tmp_path, {"same": [MINE, Y], "kind": "works"})
    graph = linked(
        [typed()], holding(theirs(), theirs("Y", "Ferns")), corrections=same, match=match
    )
    assert (taken(graph), graph.causes("warning")) == ([Y], {})


def test_explain_tells_the_link(dump, tmp_path):
    records = write_lines(tmp_path / "works.jsonl", [typed()])
    done = run("explain", MINE, records, "--link-dblp", dump(theirs()), "--match", "works")
    assert f"{MINE} is exported as <{X}>" in done.stdout
    assert f"{MINE} is dblp's record {X}, by a score of" in done.stdout


def test_a_dump_is_read_again_only_for_a_title_that_it_may_have(dump, monkeypatch):
    other = "Ferns in the Shade of the Bridges of Paris"
    place = dump(theirs(), theirs("Y", other))
    linked([typed()], place)
    with monkeypatch.context() as patch:
        patch.delattr("biblift.merging.dblp.dump.blocks_of_lines")
        assert taken(linked([typed(), typed("new", title="Lichens on slate")], place)) == [X]
    assert taken(linked([typed(), typed("new", title=other)], place)) == [X, Y]


def test_a_search_expires_within_a_week_even_if_it_found_another_work(endpoint, wait_days):  # noqa: F811
    preprint = theirs("Y").replace("dblp:Article", "dblp:Informal")
    endpoint.holds(preprint)
    linked([typed()], endpoint.url)
    endpoint.holds(preprint, theirs())
    endpoint.requests = 0
    wait_days(1)
    assert (taken(linked([typed()], endpoint.url)), endpoint.requests) == ([], 0)
    wait_days(6)
    assert taken(linked([typed()], endpoint.url)) == [X]
    wait_days(7)
    endpoint.answers_left = 0
    assert taken(linked([typed()], endpoint.url)) == [X]


def test_a_work_that_its_doi_finds_is_not_searched_for(endpoint):
    endpoint.holds(theirs(doi="a"))
    linked([with_doi("a")], endpoint.url, match=())
    endpoint.requests = 0
    assert (taken(linked([with_doi("a")], endpoint.url)), endpoint.requests) == ([X], 0)


_PAPERS = """
PREFIX dblp: <https://dblp.org/rdf/schema#>
SELECT * { ?record a ?kind; dblp:title ?title; dblp:yearOfPublication ?year; dblp:publishedIn ?in;
    dblp:hasSignature [ dblp:signatureDblpName ?name; dblp:signatureOrdinal ?ordinal ]
    FILTER(?kind IN (dblp:Article, dblp:Inproceedings)) } ORDER BY ?ordinal
"""


@needs_shared
@pytest.mark.parametrize("source", ["file", "endpoint"])
def test_dblps_own_papers_are_found_without_their_dois(source, server):  # noqa: F811
    file, store = SHARED / "data" / "dblp" / "publications-2024-04.ttl", pyoxigraph.Store()
    store.load(path=file)
    papers = {}
    for row in store.query(_PAPERS):
        fields = {
            "type": "article-journal" if "Article" in row["kind"].value else "paper-conference",
            "title": row["title"].value.removesuffix("."),
            "issued": {"date-parts": [[int(row["year"].value)]]},
            "container-title": row["in"].value,
            "author": [],
        }
        paper = papers.setdefault(row["record"].value, typed(f"p{len(papers)}", **fields))
        paper["author"].append({"literal": row["name"].value})
    httpx.put(
        f"{server}/store?default", content=file.read_text(), headers={"Content-Type": "text/turtle"}
    ).raise_for_status()
    place = file if source == "file" else f"{server}/query"
    graph = linked(list(papers.values()), place, keep_iris=True)
    assert len(papers) == 14
    for term, paper in papers.items():
        [ours] = [x for x in graph.of_type("Publication") if f"/csl/{paper['id']}/" in x]
        aliases = graph[ours]["owl:sameAs"]
        assert [each for each in aliases if each.startswith(DBLP)] == [term]
