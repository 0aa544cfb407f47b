"""Feeds, read by an XML parser, and a server whose site is updated or deleted."""

import shutil
import sys
from datetime import datetime
from xml.etree import ElementTree

import pytest
from pyoxigraph import Literal

from biblift.store.building import build_store
from biblift.store.changing import drafted_site
from tests.serving.running import BROWSER, serving
from tests.store.library import ADA, BASE, NOTES, SCRIPT, eventually, numbered

ATOM = {"": "http://www.w3.org/2005/Atom"}
DBLP = "https://dblp.org/rdf/schema#"
FEED = "/recent?format=atom"


def feed_at(server, address):
    """The feed, once it has shown all that RFC 4287 requires in sections 4.1.1 and 4.1.2."""
    reply = server.client.get(address, follow_redirects=True)
    assert reply.headers["content-type"] == "application/atom+xml; charset=utf-8", reply.text
    feed = ElementTree.fromstring(reply.content)
    assert feed.tag == f"{{{ATOM['']}}}feed"
    assert feed.findtext("author/name", "", ATOM)
    for each in (feed, *feed.findall("entry", ATOM)):
        for once in ("id", "title", "updated", "link[@rel='alternate']"):
            assert len(each.findall(once, ATOM)) == 1
        assert ":" in each.findtext("id", "", ATOM)
        assert datetime.fromisoformat(each.findtext("updated", "", ATOM)).tzinfo
    assert server.client.get(feed.find("link[@rel='self']", ATOM).get("href")).text == reply.text
    return feed


def texts(element, path):
    return [each.text for each in element.findall(path, ATOM)]


@pytest.mark.parametrize("root", ["", "/biblift"])
def test_the_feed_has_the_last_update_first_and_its_newest_publications(dated, root):
    feed = feed_at(dated, root + FEED)
    leaves, _, crowd, script, *notes = feed.findall("entry", ATOM)
    assert texts(feed, "updated") == texts(leaves, "updated") == ["2027-01-02T08:30:00Z"]
    assert texts(feed, "id") == texts(feed_at(dated, FEED), "id")
    assert texts(leaves, "id") == [f"{BASE}rec/doi/10.5555/leaves"]
    assert leaves.find("link", ATOM).get("href") == f"{dated.url}{root}/rec/doi/10.5555/leaves"
    assert texts(leaves, "author/name") == ["Łukasz Prøve", "Bo Sample", "Ada Example"]
    assert texts(leaves, "summary") == ["Łukasz Prøve, Bo Sample, Ada Example · CIR, 2021"]
    assert texts(crowd, "summary")[0].endswith("Member10 Crowd and 240 more · Exemplaria, 2020")
    assert texts(script, "title") == texts(script, "author/name") == [SCRIPT]
    assert len(notes) == NOTES


@pytest.mark.parametrize(
    ("address", "title", "count"),
    [
        (f"/biblift/{ADA.removeprefix(BASE)}?", "Ada Example", NOTES + 2),
        ("/streams/journals/0000-0019?", "Exemplaria", NOTES + 2),
        ("/describe?iri=https://ror.org/05abcde12&", "Example University", NOTES + 2),
        ("/pid/test/script?", SCRIPT, 1),
    ],
)
def test_people_venues_and_institutions_have_feeds(dated, address, title, count):
    feed = feed_at(dated, f"{address}format=atom")
    assert texts(feed, "title") == [f"{title}: recently added"]
    assert texts(feed, "id") != texts(feed_at(dated, FEED), "id")
    times = texts(feed, "entry/updated")
    assert (len(times), times) == (count, sorted(times, reverse=True))


def test_a_site_without_the_times_shows_none_of_it(server, dated):
    ada = ADA.removeprefix(BASE)
    for address in ("/recent", FEED, f"{ada}?format=atom"):
        reply = server.client.get(address)
        assert (reply.status_code, "biblift update" in reply.text) == (404, True)
    for address in ("/", ada):
        page = server.client.get(address, headers=BROWSER).text
        assert "atom" not in page.lower()
        assert "Recently" not in page
    assert dated.client.get("/rec/doi/10.5555/roots?format=atom").status_code == 404


def publish(store, site, times):
    with drafted_site(store, site, {f"{BASE}rec/t/{n}": time for n, time in times}) as done:
        done()


def test_a_running_server_shows_each_update_whatever_its_titles_hold(tmp_path):
    odd = "a\x00\x0b\ufffe ]]> &amp; <!-- \r\n\U0001f600"
    graph, store, site = numbered(tmp_path / "a.nt", 400), tmp_path / "store", tmp_path / "site"
    with graph.open("a", encoding="utf-8") as out:
        for n in range(401):
            out.write(f"<{BASE}rec/t/{n}> <{DBLP}authoredBy> <{BASE}pid/new> .\n")
        out.write(f"<{BASE}rec/t/400> <{DBLP}title> {Literal(odd)} .\n")
        out.write(f"<{BASE}pid/new> <http://www.w3.org/2002/07/owl#sameAs> <{BASE}pid/old> .\n")
    build_store([graph], store, BASE)
    publish(store, site, [])
    with serving("--store", site) as server:
        assert not texts(feed_at(server, FEED), "entry")
        assert "Nothing has been added yet" in server.client.get("/recent").text
        publish(store, site, [(n, f"{1700 + n}-01-02T08:30:00Z") for n in range(401)])
        expected = [odd.translate(dict.fromkeys([0, 11, 0xFFFE], 0xFFFD))]
        expected += [f"a {n}" for n in range(399, 300, -1)]
        for address in (FEED, "/pid/new?format=atom", "/pid/old?format=atom"):
            assert texts(feed_at(server, address), "entry/title") == expected


RESTORING = """
import pathlib, sys, time
from biblift.serving import Limits
from biblift.serving.running import listen, run
from biblift.store.changing import drafted_site
store, site, go = map(pathlib.Path, sys.argv[2:5])
def restore():
    while not go.exists():
        time.sleep(0.02)
    with drafted_site(store, site, {}) as publish:
        publish()
try:
    run(site, listen("127.0.0.1", 0), Limits(), (), lambda t: print(t, file=sys.stderr), restore)
except KeyboardInterrupt:
    pass
"""


def test_a_deleted_site_goes_on_answering_and_is_restored(tmp_path):
    store, site, go = tmp_path / "store", tmp_path / "kept" / "site", tmp_path / "go"
    build_store([numbered(tmp_path / "a.nt", 3)], store, BASE)
    publish(store, site, [(1, "2027-01-02T08:30:00Z")])
    with serving(store, site, go, program=[sys.executable, "-c", RESTORING]) as server:
        assert server.client.get("/robots.txt").is_success
        shutil.rmtree(site.parent)
        assert "is being built again" in server.process.stderr.readline()
        assert texts(feed_at(server, FEED), "entry/title") == ["a 1"]
        go.touch()
        eventually(lambda: "<entry>" not in server.client.get(FEED).text)
        assert not texts(feed_at(server, FEED), "entry")

        shutil.rmtree(store)
        shutil.rmtree(site.parent)
        assert "is being built again" in server.process.stderr.readline()
        assert "could not be built again" in server.process.stderr.readline()
        assert server.client.get("/_static/style.css").is_success
    assert not server.log.strip()
