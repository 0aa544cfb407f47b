"""The example records, against what dblp says of them."""

import re

import httpx
import pytest

from biblift.rdf.terms import key_of
from tests.invented import BASE, Exported, authorship, openalex, work
from tests.servers import oxigraph_server
from tests.support import DATA, EXAMPLES, run

INFOCOM = EXAMPLES / "openalex-infocom-2023.json"
DBLP = DATA / "dblp-infocom-2023.ttl"
OUR_OWN = ("authoredBy", "createdBy", "listedOnTocPage", "publishedAsPartOf", "publishedInStream")


def listing():
    text = (DATA / "dblp-infocom-2023.txt").read_text()
    rows = re.findall(r"^\| (\S+)\s+\|\n(.*?)\n\|$", text, re.MULTILINE | re.DOTALL)
    assert len(rows) == 19
    return {
        key_of(name) if "/" in name else name: {
            line.removeprefix(", ").removesuffix(" +") for line in values.splitlines()
        }
        for name, values in rows
    }


def test_the_listed_paper_has_dblps_values_and_our_own_iris():
    node = Exported(INFOCOM)[f"{BASE}rec/doi/10.1109/infocom53939.2023.10228922"]
    for key, values in listing().items():
        if key.removeprefix("dblp:") in OUR_OWN:
            assert len(node[key]) == len(values)
            assert all(value.startswith(BASE) for value in node[key])
        else:
            assert set(node[key]) == values, key


def test_the_examples_have_their_types_and_venues():
    graph = Exported(EXAMPLES)
    venues = {graph[paper]["dblp:publishedIn"][0] for paper in graph.of_type("Inproceedings")}
    assert venues == {"FDL", "NAS", "INFOCOM"}
    [article] = graph.of_type("Article")
    keys = (
        "publishedIn",
        "publishedInJournalVolume",
        "publishedInJournalVolumeIssue",
        "pagination",
    )
    values = [graph[article][f"dblp:{key}"] for key in keys]
    assert values == [["J. Supercomput."], ["78"], ["11"], ["13393-13408"]]


@pytest.fixture(params=["file", "endpoint"])
def dblp(request):
    if request.param == "file":
        yield DBLP
        return
    with oxigraph_server(None) as server:
        headers = {"Content-Type": "text/turtle"}
        httpx.post(f"{server}/store?default", content=DBLP.read_bytes(), headers=headers)
        yield f"{server}/query"


def test_linked_to_dblp_the_listing_is_reproduced_and_its_author_carries_over(dblp):
    second = openalex(1, "second", authorship("Yunzhuo Liu", 5052085622))
    graph = Exported([INFOCOM, second], link_dblp=dblp)
    node = graph["https://dblp.org/rec/conf/infocom/LiuJZLWZ23"]
    assert {key: set(node[key]) for key in listing()} == listing()
    assert graph[work("second")]["dblp:authoredBy"] == ["https://dblp.org/pid/276/3196"]
    assert all(signature.startswith(BASE) for signature in node["dblp:hasSignature"])


def test_machine_translated_json_is_diagnosed_and_nothing_is_guessed(tmp_path):
    done = run("export", DATA / "crossref-machine-translated.txt", "-o", tmp_path / "graph.ttl")
    assert done.returncode == 1
    assert "full-width punctuation" in done.stderr
    assert "10.1145/3337821.3337883" in done.stderr
    assert list(tmp_path.iterdir()) == []
