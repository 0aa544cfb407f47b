import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from pyoxigraph import RdfFormat, parse, serialize

from biblift.rdf.terms import PREFIXES
from biblift.store import changing, search
from biblift.store.building import build_store
from biblift.store.changing import change_store, drafted_site
from biblift.store.snapshot import Snapshot
from tests.store.library import BASE, numbered

PROLOGUE = "".join(f"PREFIX {name}: <{iri}> " for name, iri in PREFIXES.items())
WORKS = [*(f"<urn:work:{n}>" for n in range(14)), "_:work"]
PEOPLE = [*(f"<urn:person:{n}>" for n in range(5)), "_:person"]
STREAMS, PLACES, SIGNATURES = ([f"<urn:{kind}:{n}>" for n in range(4)] for kind in "vis")
TEXTS = ['"Royal Garden Society"', '"Müller-Weed 2"', '"a \\"b\\"\\n"@en', '"种子"', '"Royal"']
NUMBERS = ['"2019"^^xsd:gYear', '"2020"', '"07"^^xsd:integer', '"e9-12"']
CHOICES = {
    tuple(WORKS): {
        "a": ["dblp:Article", "dblp:Editorship", "dblp:Informal", "dblp:Publication"],
        "dblp:numberOfCreators": ["0", "1"],
        "prov:wasDerivedFrom": ["<urn:record>"],
        **dict.fromkeys(["dblp:title", "dblp:publishedIn", "schema:genre"], TEXTS),
        **dict.fromkeys(["dblp:yearOfPublication", "dblp:pagination"], NUMBERS),
        "dblp:publishedInJournalVolume": NUMBERS,
        **dict.fromkeys(["dblp:authoredBy", "dblp:editedBy"], PEOPLE),
        **dict.fromkeys(["cito:cites", "dct:isVersionOf", "dblp:publishedAsPartOf"], WORKS),
        **dict.fromkeys(["dblp:publishedInStream", "dblp:listedOnTocPage"], STREAMS),
        **dict.fromkeys(["schema:funder", "schema:about"], PLACES),
    },
    tuple(PEOPLE): {"a": ["dblp:Person"], "dblp:creatorName": TEXTS},
    tuple(STREAMS): {
        "a": ["dblp:Stream", "dblp:Series"],
        **dict.fromkeys(["dblp:streamTitle", "rdfs:label"], TEXTS),
    },
    tuple(PLACES): {
        "a": ["dblp:Institution", "schema:Organization"],
        "schema:parentOrganization": PLACES,
        **dict.fromkeys(["schema:name", "dblp:institutionName"], TEXTS),
    },
    tuple(SIGNATURES): {"dblp:signaturePublication": WORKS, "dblp:signatureInstitution": PLACES},
}
SUBJECTS = {subject: choices for subjects, choices in CHOICES.items() for subject in subjects}


def description(subject, chance):
    """Random statements, some of them twice; or none."""
    if chance.random() < 0.2:
        return []
    return [
        f"{subject} {predicate} {value} ."
        for predicate, values in SUBJECTS[subject].items()
        for value in chance.choices(values, k=chance.choice([0, 1, 1, 2]))
    ]


def written(path, descriptions, chance):
    lines = [line for each in descriptions for line in each]
    chance.shuffle(lines)
    serialize(parse(PROLOGUE + "\n".join(lines), RdfFormat.TURTLE), path, RdfFormat.N_TRIPLES)
    return path


def contents(store):
    """All that a reader can learn from a store, down to the place of each word in the index."""
    snapshot = Snapshot(store)
    tables = ["items", "lists", "groups", "authors", "coauthors"]
    with closing(sqlite3.connect(snapshot.catalogue_file)) as catalogue:
        for kind in search.KINDS:
            tables.append(name := f"temp.words_of_{kind}")
            catalogue.execute(f"CREATE VIRTUAL TABLE {name} USING fts5vocab(main,{kind},instance)")
        rows = {name: catalogue.execute(f"SELECT * FROM {name}").fetchall() for name in tables}
    summary = snapshot.summary
    return rows | {
        "graph": set(snapshot.graph),
        "counts": (summary.triples, [*summary.classes.items()]),
    }


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("seed", range(2))
def test_a_changed_store_is_the_one_that_a_full_build_gives(tmp_path, seed):
    chance = random.Random(seed)
    graph = {subject: description(subject, chance) for subject in SUBJECTS}
    store = tmp_path / "first"
    build_store(
        [written(tmp_path / "all.nt", graph.values(), chance)], store, BASE, changeable=True
    )
    for step, size in enumerate([3, 12, 0, 1, 6, 20]):
        changes = {each: description(each, chance) for each in chance.sample([*SUBJECTS], size)}
        old = written(tmp_path / "old.nt", [graph[subject] for subject in changes], chance)
        new = written(tmp_path / "new.nt", changes.values(), chance)
        graph |= changes
        earlier, store, as_it_was = store, tmp_path / f"step{step}", files(store)
        assert change_store(earlier, store, BASE, old, new)
        assert files(earlier) == as_it_was
        shutil.rmtree(earlier)
        build_store([written(tmp_path / "all.nt", graph.values(), chance)], tmp_path / "full", BASE)
        assert contents(store) == contents(tmp_path / "full")


@pytest.fixture
def store(tmp_path):
    build_store([numbered(tmp_path / "old.nt", 3)], tmp_path / "store", BASE, changeable=True)
    return tmp_path / "store"


def refuses(store, count=4):
    old, new = store.parent / "old.nt", numbered(store.parent / "new.nt", count)
    made = change_store(store, store.parent / "next", BASE, old, new)
    return not made and not (store.parent / "next").exists()


@pytest.mark.parametrize(
    "victim", ["../*.json", "pairs.sqlite", "changes.json", "summary.json", "oxigraph/*.sst"]
)
def test_a_damaged_store_is_not_changed(store, victim):
    for file in store.glob(f"snapshot-*/{victim}"):
        file.write_bytes(file.read_bytes()[:-5])
    assert refuses(store)


def test_a_full_build_is_asked_for_when_it_is_needed_or_better(store, tmp_path):
    assert refuses(store, 30_000)
    build_store([tmp_path / "old.nt"], store, BASE)
    assert refuses(store)
    shutil.rmtree(store)
    assert refuses(store)


def test_differences_add_up_until_a_full_build_is_due(store, tmp_path):
    old, new = tmp_path / "old.nt", numbered(tmp_path / "many.nt", 12_000)
    assert change_store(store, tmp_path / "grown", BASE, old, new)
    assert not change_store(tmp_path / "grown", tmp_path / "shrunk", BASE, new, old)


def added(site):
    additions = Snapshot(site).additions.all()
    return [(work.value.removeprefix(BASE), time) for work, time in additions.read(0, 9)]


def test_a_site_changes_only_when_it_is_published(store, tmp_path):
    site, times = tmp_path / "site", {f"{BASE}rec/t/1": "2026", "urn:gone": "2027"}
    with drafted_site(store, site, times):
        pass
    assert not site.exists()
    with drafted_site(store, site, times) as publish:
        publish()
    as_it_was = files(site)
    times |= {f"{BASE}rec/t/2": "2027", f"{BASE}rec/t/0": "2026"}
    with pytest.raises(KeyError), drafted_site(store, site, times):
        raise KeyError
    assert files(site) == as_it_was
    with drafted_site(store, site, times) as publish:
        shutil.rmtree(store)
        assert added(site) == [("rec/t/1", "2026")]
        publish()
    assert added(site) == [("rec/t/2", "2027"), ("rec/t/0", "2026"), ("rec/t/1", "2026")]
    assert (len(Snapshot(site).graph), len([*site.iterdir()])) == (3, 2)


def test_what_a_killed_draft_left_goes_next_time(store, tmp_path):
    site = tmp_path / "site"
    script = """import os, sys, pathlib
from biblift.store.changing import drafted_site
with drafted_site(*map(pathlib.Path, sys.argv[1:]), {}): os._exit(9)"""
    assert subprocess.run([sys.executable, "-c", script, store, site], check=False).returncode == 9
    with drafted_site(store, site, {}) as publish:
        publish()
    assert (added(site), len([*site.iterdir()])) == ([], 2)


def test_hard_links_are_not_needed(store, tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "link", refuse)
    monkeypatch.setattr(changing.workers, "call", lambda task, on_step: task())
    monkeypatch.setattr(changing.workers, "report_step", lambda _: None)
    assert not refuses(store)
    with drafted_site(tmp_path / "next", tmp_path / "site", {}) as publish:
        publish()
    assert Snapshot(tmp_path / "site").catalogue.find("publications", "a").total == 4
    assert {file.stat().st_nlink for file in files(tmp_path)} == {1}
