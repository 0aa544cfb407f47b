import html
import re
from urllib.parse import quote
from xml.etree import ElementTree

import pytest
import rdflib
from pyoxigraph import NamedNode

from biblift.serving.linked_data import PAPERS_IN_RDF
from biblift.serving.pages.lists import DOWNLOAD_SIZE
from biblift.store.building import build_store
from biblift.store.snapshot import Snapshot
from tests.serving.curated import INFERRED, ROR
from tests.serving.running import BROWSER, serving
from tests.store.library import ADA, BASE, NOTES, ODD_DOI, ORCID
from tests.support import DATA, EXAMPLES

DBLP = rdflib.Namespace("https://dblp.org/rdf/schema#")
LEAVES = "/rec/doi/10.5555/leaves"


def page(server, path):
    return server.client.get(path, headers=BROWSER, follow_redirects=True).raise_for_status().text


def words(markup):
    """A page's text."""
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", markup)).split())


def section(markup, anchor):
    return markup.partition(f'id="{anchor}"')[2].partition("</section>")[0]


def link(markup, text):
    return html.unescape(re.search(f'href="([^"]*)"[^>]*>{text}', markup)[1])


def test_every_iri_under_the_base_answers_at_its_path(server, library):
    iris = {
        term.value
        for quad in Snapshot(library).graph
        for term in (quad.subject, quad.object)
        if isinstance(term, NamedNode) and term.value.startswith(BASE)
    }
    iris = {iri for iri in iris if not re.search(r"(?i)(note|member|#a)\d\d", iri)}
    assert len(iris) > 50
    for iri in iris:
        path = iri.removeprefix("https://example.org")
        reply = server.client.get(path, headers={"accept": "application/n-triples"})
        assert f"<{iri}>" in reply.text, iri
        if "#" not in iri:
            assert "<h1" in page(server, iri.removeprefix(BASE))


@pytest.mark.parametrize(
    ("accept", "parser"),
    [("*/*", "turtle"), ("application/n-triples", "nt"), ("application/ld+json", "json-ld")],
)
def test_a_publication_as_rdf_has_its_signatures(server, accept, parser):
    reply = server.client.get(LEAVES, headers={"accept": accept})
    graph = rdflib.Graph().parse(data=reply.text, format=parser)
    third = rdflib.URIRef(f"{BASE}{LEAVES[1:]}#a3")
    assert graph.value(third, DBLP.signatureCreator) == rdflib.URIRef(ADA)
    assert "Accept" in reply.headers["vary"]


def test_a_publication_page(server):
    markup = page(server, LEAVES)
    authors = words(markup.partition('id="authors"')[2].partition("</ol>")[0])
    assert re.search("Łukasz Prøve.*Bo Sample.*Ada Example", authors)
    assert re.search("Stems and.*Roots of.*ELSEWHERE", words(markup.partition('id="cited"')[2]))
    assert "dblp:yearOfEvent 2021" in words(section(markup, "properties"))
    assert "Leaves at Scale" in page(server, link(markup, "Table of contents"))
    assert "Leaves at Scale" in page(server, link(markup, "Example University") + "&papers=2")
    citing = words(section(page(server, link(markup, "Roots of")), "citing"))
    assert re.search("Cited by 2 .*Leaves at.*Stems and", citing)


def test_extras_are_shown_when_present(server):
    markup = page(server, "/rec/doi/10.5555/seeds")
    shown = words(markup.partition('id="properties"')[0])
    for expected in ("Seeds travel far.", "Dispersal", "Language en", "cc-by", "1,234"):
        assert expected in shown
    assert link(markup, "Open-access copy") == "https://example.org/seeds.pdf"
    for shared in ("Invented Botany", "Seed Fund"):
        assert "Seeds in the Open" in page(server, link(markup, shared))
    assert "Abstract" not in page(server, LEAVES)


def test_a_persons_papers_are_paged_by_year(server):
    path = ADA.removeprefix(BASE)
    first = page(server, path)
    second = page(server, path + link(first, "Next"))
    titles = re.findall(r'class="title".*?>([^<]+)</a>', first + second)
    assert len(titles) == len(set(titles)) == NOTES + 3
    assert re.findall("<h3>(.*?)</h3>", second) == ["2022", "2021", "2020", "2019"]
    assert "Bo Sample name only 3 Łukasz Prøve name only 1" in words(section(first, "coauthors"))
    for number, shown in (("99", 2), ("0", 1), ("x", 1), ("9" * 5000, 1)):
        assert f"Page {shown} of 2" in page(server, f"{path}?papers={number}")


def test_a_stream_leads_to_volumes_and_those_to_papers_in_page_order(server):
    stream = page(server, "/streams/journals/0000-0019")
    assert re.findall(r">Volume (\d)<", stream) == ["4", "2", "1"]
    contents = page(server, link(stream, "Volume 4"))
    assert re.findall(r">Note (\d+)\.<", contents) == [str(n) for n in range(1, 51)]


def test_many_authors_are_paged_and_shortened(server):
    assert "Member201 Crowd" in page(server, "/rec/doi/10.5555/crowd?authors=2").split("</h1>")[1]
    assert "Member9 Crowd , Member10 Crowd and 240 more" in words(page(server, "/search?q=census"))


@pytest.mark.parametrize(
    ("text", "heading"),
    [(ODD_DOI.upper(), "知识图谱的种子"), (ORCID, "Ada Example"), ("0000-0019", "Exemplaria")],
)
def test_searching_an_identifier_leads_to_its_page(server, text, heading):
    assert re.search(f"<h1[^>]*>{heading}", page(server, f"/search?q={quote(text)}"))


def test_home_counts_and_the_lists_behind_them(server):
    home = page(server, "/")
    assert f"<title>2022: {NOTES} publications</title>" in home
    assert "2 venues" in words(home)
    assert "Publications of 2019 2" in words(page(server, link(home, "2019<")))
    for address in set(re.findall(r'href="(/browse[^"]*)"', home)):
        assert "<li>" in page(server, address)


def test_under_the_bases_path_every_link_stays_there(server):
    markup = page(server, "/biblift") + page(server, f"/biblift{LEAVES}")
    addresses = set(re.findall(r'(?:href|src|action)="(/[^"#]*)', markup))
    assert len(addresses) > 20
    for address in addresses:
        assert address.startswith("/biblift/")
        assert server.client.head(html.unescape(address)).status_code == 200, address


@pytest.mark.parametrize("path", ["/rec/doi/10.5555/none", "/%00%ff", "/browse?type=x:y"])
def test_nothing_there(server, path):
    assert server.client.get(path).status_code == 404
    assert "<h1>Not found</h1>" in server.client.get(path, headers=BROWSER).text


def test_resources_with_dblps_iris_have_local_pages():
    inputs = (
        EXAMPLES / "openalex-infocom-2023.json",
        "--link-dblp",
        DATA / "dblp-infocom-2023.ttl",
    )
    with serving(*inputs) as server:
        markup = page(server, "/rec/conf/infocom/LiuJZLWZ23")
        assert link(markup, "Yunzhuo Liu<") == "/pid/276/3196"
        for path in ("/pid/276/3196", "/streams/conf/infocom", link(markup, "Table of contents")):
            assert "Libra" in page(server, path)
        old = "rec/doi/10.1109/infocom53939.2023.10228922"
        assert f"<{BASE}{old}#a1> " in server.client.get(f"{old}?format=ntriples").text
        assert server.client.get("/query?name=not-in-dblp").text.count("0 rows") == 1


def test_blank_signatures_of_dblps_own_rdf_keep_their_order():
    with serving(DATA / "dblp-infocom-2023.ttl") as server:
        shown = words(page(server, "/rec/conf/infocom/LiuJZLWZ23"))
    assert "Yunzhuo Liu Bo Jiang 0003 Shizhen Zhao Tao Lin 0001 Xinbing Wang Chenghu Zhou" in shown


def test_proceedings_known_only_from_their_papers_are_not_counted():
    with serving(EXAMPLES) as server:
        home = page(server, "/")
        assert "<strong>4</strong> publications" in home
        assert "<title>2023: 2 publications</title>" in home
        stream = page(server, "/streams/conf/nas")
        assert "<span>1 publication</span>" in stream
        contents = page(server, link(stream, "NAS 2017"))
        lists = [page(server, "/browse"), page(server, "/browse?year=2023"), stream, contents]
    assert [each.count('class="title"') for each in lists] == [4, 2, 1, 1]


@pytest.mark.parametrize(
    ("path", "location"),
    [
        ("/rec/openalex/W9", "/rec/doi/10.5555/hedges"),
        ("/biblift/pid/openalex/A9?format=jsonld", f"/biblift{INFERRED}?format=jsonld"),
        (f"/describe?iri={BASE}pid/openalex/A9", INFERRED),
    ],
)
def test_an_alias_has_moved_for_good(curated, path, location):
    for headers in ({}, BROWSER):
        reply = curated.client.get(path, headers=headers)
        assert (reply.status_code, reply.headers["location"]) == (301, location)


@pytest.mark.parametrize("path", [f"/describe?iri={ROR}", "/inst/moor", "/funder/1"])
def test_the_rdf_of_an_organisation_describes_its_papers(curated, path):
    graph = rdflib.Graph().parse(data=curated.client.get(path).text)
    assert set(map(str, graph.objects(None, DBLP["title"]))) == {
        "Hedges of Perth.",
        "Early Hedging.",
    }


def test_an_affiliation_leads_to_its_institution(server):
    evidence = page(server, "/org/sample-institute").partition("See the institution")[2]
    assert "Institution 3 publications" in words(page(server, link(evidence, "Sample Institute")))


def test_a_ror_id_is_not_passed_off_as_a_name(curated):
    assert "Unnamed institution (ROR 04ers2y35)" in page(curated, "/browse?type=dblp:Institution")


def test_the_sitemap_leads_to_every_page(curated):
    def addresses(url):
        return [each.text for each in ElementTree.XML(page(curated, url)).findall("*/{*}loc")]

    (part,) = addresses(re.search("Sitemap: (.*)", page(curated, "/robots.txt"))[1])
    found = addresses(part)
    paths = ("/", "/rec/doi/10.5555/draft", INFERRED, "/inst/moor", "/streams/journals/0000-0019")
    assert {curated.url + path for path in paths} <= set(found)
    assert all(curated.client.get(each, headers=BROWSER).status_code == 200 for each in found)


def test_void_has_the_datasets_title_publisher_and_licence(curated):
    void, dataset = rdflib.Graph().parse(f"{curated.url}/void"), rdflib.URIRef(BASE)
    assert list(map(str, void.objects(dataset, rdflib.DCTERMS.title))) == ["Hedgerow Papers"]
    assert str(void.value(dataset, rdflib.DCTERMS.license)) == "https://example.org/licence"
    publisher = void.value(dataset, rdflib.DCTERMS.publisher)
    assert str(void.value(publisher, rdflib.SDO.name)) == "Thistle Library"


def test_a_very_long_list_comes_in_parts(tmp_path):
    total = DOWNLOAD_SIZE + 1
    with (tmp_path / "a.nt").open("w") as out:
        for n in range(total):
            out.write(f'<{BASE}rec/{n}> <{DBLP}title> "Note {n:05}" .\n')
            for person in ("all", f"every-{n % 3}"):
                out.write(f"<{BASE}rec/{n}> <{DBLP}authoredBy> <{BASE}pid/{person}> .\n")
    build_store([tmp_path / "a.nt"], tmp_path / "store", BASE)
    with serving("--store", tmp_path / "store") as server:
        last = page(server, "/pid/all?papers=999")
        assert "Download 5,001 to 5,001" in last
        assert re.match(r"> ?Co-authors 3 .*every-0 1,667", words(section(last, "coauthors")))
        file = server.client.get("/pid/all" + link(last, "RIS"))
        assert re.findall("TI  - (.*)\r", file.text) == ["Note 05000"]
        assert file.headers["content-disposition"].endswith('-part-2-of-2.ris"')
        start = page(server, "/pid/all")
        assert "this is part 1 of 2" in start
        assert "Download 5,001" in page(server, "/pid/all" + link(start, "Go to part 2"))
        first = server.client.get("/pid/all?format=ntriples")
        second = server.client.get("/pid/all" + first.links["next"]["url"])
        assert [each.text.count("#title>") for each in (first, second)] == [PAPERS_IN_RDF] * 2
        assert first.text.count(f"#authoredBy> <{BASE}pid/all>") == total
        assert "Note 01000" in second.text
        found = words(page(server, "/search?q=note"))
        assert re.search("Publications over 1,000 .*Only the closest hits", found)
