"""What the release stored still opens whole: a store, push states, a fetch folder, a report."""

import json
import sqlite3
from contextlib import closing

import httpx
import pytest
import rdflib

import biblift
from tests.compatibility.files import (
    BASE,
    FETCHED_WORKS,
    GRAPH,
    MADE,
    RECORDS,
    STORE_BASE,
    STORES,
    WRITTEN,
    state_name,
    unpacked,
)
from tests.fetching.stand_in import ROR, Crossref, OpenAlex, fetched_records
from tests.invented import crossref
from tests.support import run

ALL = "CONSTRUCT WHERE { ?s ?p ?o }"
FOREIGN = b'<urn:example:theirs> <urn:example:says> "not pushed by us" .\n'


@pytest.mark.parametrize("name", STORES)
def test_a_store_has_all_its_triples_and_its_base(name, tmp_path):
    store = unpacked(name, tmp_path)
    assert set(biblift.query(ALL, store=store)) == set(rdflib.Graph().parse(MADE / f"{name}.ttl"))
    assert biblift.query("ASK { <rec/doi/10.5555/fern> a dblp:Article }", store=store).askAnswer


@pytest.mark.parametrize("name", STORES)
def test_a_store_can_be_loaded_anew(name, tmp_path):
    store = unpacked(name, tmp_path)
    record = json.dumps(crossref("new")).encode()
    assert run("load", "-", "--store", store, "--base", STORE_BASE, stdin=record).returncode == 0
    titles = run("query", "SELECT ?title { ?work dblp:title ?title }", "--store", store)
    assert titles.stdout.splitlines() == ["title", "Paper new."]


def resumed(name, server, folder):
    """Put the server and the state as the release left them, and give the state's folder.

    The release wrote the server's address into the file's name and into one row. Both get this
    server's port, as if the release had pushed here; the log of what was sent is untouched.
    """
    state, update = unpacked(name, folder), f"{server}/update"
    with closing(sqlite3.connect(state / "state.sqlite")) as ledger, ledger:
        ledger.execute("UPDATE facts SET json = ? WHERE name = 'endpoint'", [json.dumps(update)])
    (state / "state.sqlite").rename(state / state_name(update))
    httpx.put(
        f"{server}/store",
        params={"graph": GRAPH},
        content=(state / "server.nt").read_bytes() + FOREIGN,
        headers={"content-type": "application/n-triples"},
        trust_env=False,
    ).raise_for_status()
    return state


@pytest.mark.parametrize("name", ["finished-push", "interrupted-push"])
def test_a_push_state_tells_what_to_delete(name, oxigraph, tmp_path):
    state = resumed(name, oxigraph, tmp_path)
    before = set(rdflib.Graph().parse(state / "server.nt"))
    late = rdflib.URIRef(f"{BASE}rec/doi/10.5555/late")
    assert any(subject == late for subject, _, _ in before) == (name == "interrupted-push")
    records = [json.loads(line) for line in RECORDS.read_text().splitlines() if "weed" not in line]
    wanted = set(biblift.to_graph(records))

    pushed = biblift.push(records, f"{oxigraph}/update", graph=GRAPH, state=state)

    held = biblift.query(
        f"CONSTRUCT {{ ?s ?p ?o }} {{ GRAPH <{GRAPH}> {{ ?s ?p ?o }} }}",
        endpoint=f"{oxigraph}/query",
    )
    assert set(held) == wanted | set(rdflib.Graph().parse(data=FOREIGN, format="nt"))
    assert pushed.deleted == len(before - wanted) > 0
    assert pushed.added == len(wanted - before)


def fetch(server, folder):
    done = run("fetch", server.source, "--ror", ROR, "--api", server.url, "-o", folder)
    assert done.returncode == 0, done.stderr


def test_a_fetch_folder_is_refreshed_from_its_last_day(tmp_path):
    folder = unpacked("fetched", tmp_path)
    before = fetched_records(folder)
    changed = Crossref.work(0, "Changed", day="2024-02-01")
    with Crossref([changed, *map(Crossref.work, range(1, FETCHED_WORKS))]).serving() as server:
        fetch(server, folder)
    assert "from-index-date:2024-01-09" in server.requests[0].parameters["filter"]
    after = fetched_records(folder)
    assert len(after) == len(before) + 1
    assert [record["title"] for record in after if record not in before] == [["Changed"]]
    report = biblift.export(folder, tmp_path / "graph.nt")
    assert (report.read, report.exported) == (len(after), FETCHED_WORKS)


def test_a_fetch_that_stopped_goes_on(tmp_path):
    folder = unpacked("fetched", tmp_path)
    with OpenAlex(map(OpenAlex.work, range(FETCHED_WORKS))).serving() as server:
        fetch(server, folder)
    assert server.requests[0].parameters["cursor"] == "at+10"
    assert [record for record in fetched_records(folder) if "id" in record] == server.works


def test_a_report_has_every_released_key_with_its_meaning(tmp_path):
    graph, file = tmp_path / "graph.nt", tmp_path / "report.json"
    flags = ["--link-dblp", WRITTEN / "dblp.ttl", "--report", file, "-o", graph]
    assert run("export", RECORDS.name, *flags, "--match", "none", cwd=MADE).returncode == 0
    then, now = (json.loads(each.read_text()) for each in (MADE / "report.json", file))

    assert then.keys() <= now.keys()
    for key in ("format", "version", "failure", "in_dblp", "sources", "types", "years"):
        assert now[key] == then[key], key
    for key in ("records", "coverage", "things"):
        assert then[key].items() <= now[key].items(), key
    assert now["triples"] == len(graph.read_bytes().splitlines())
    assert now["messages"][0].startswith("records.jsonl:10: 10.5555/untitled ")
    findings = {(each["kind"], each["cause"]): each for each in now["findings"]}
    for old in then["findings"]:
        new = findings[old["kind"], old["cause"]]
        assert new["count"] == old["count"]
        for old_example, example in zip(old["examples"], new["examples"], strict=True):
            assert old_example.items() <= example.items()
