import json
import resource
import signal
import subprocess

import psutil
import pytest
from pyoxigraph import BlankNode, RdfFormat, Store

from biblift.errors import ServiceError, UsageError
from biblift.store import building, layout
from biblift.store.building import build_store
from biblift.store.snapshot import Snapshot
from tests.store.library import BASE, eventually, is_gone, numbered
from tests.support import BIBLIFT, EXAMPLES, run


@pytest.fixture
def store(tmp_path):
    """A store of three triples."""
    build_store([numbered(tmp_path / "old.nt", 3)], tmp_path / "store", BASE)
    return tmp_path / "store"


def entries(store):
    return sorted(entry.name.partition("-")[0] for entry in store.iterdir())


def assert_as_it_was(store):
    assert len(Snapshot(store).graph) == 3
    assert entries(store) == ["biblift", "snapshot"]


def test_a_store_holds_what_export_writes_and_remembers_its_base(tmp_path):
    flags = (EXAMPLES, "--base", "https://library.example/kg/")
    exported = Store()
    exported.load(run("export", *flags, "--format", "ntriples").stdout, RdfFormat.N_TRIPLES)
    done = run("load", *flags, "--store", tmp_path / "store")
    snapshot = Snapshot(tmp_path / "store")
    assert set(snapshot.graph) == set(exported)
    assert f"Loaded {len(exported):,} triples" in done.stderr
    assert snapshot.base == "https://library.example/kg/"
    assert 2017 in {group.year for group in snapshot.catalogue.works("all", "").runs}


def test_an_exported_file_brings_its_base_along(tmp_path):
    run("export", EXAMPLES, "--base", "https://library.example/kg/", "-o", tmp_path / "g.ttl")
    run("load", tmp_path / "g.ttl", "--store", tmp_path / "store")
    assert Snapshot(tmp_path / "store").base == "https://library.example/kg/"


def test_chunks_split_neither_lines_nor_blank_nodes(tmp_path, monkeypatch):
    monkeypatch.setattr(building, "CHUNK_BYTES", 700)
    (tmp_path / "blank.nt").write_text("\n".join(f'_:b <urn:p> "{n}" .' for n in range(100)))
    files = [tmp_path / "blank.nt", numbered(tmp_path / "a.nt", 20)]
    steps = []
    build_store(files, tmp_path / "store", BASE, progress=lambda *step: steps.append(step))
    graph = Snapshot(tmp_path / "store").graph
    assert len(graph) == 120
    assert len({quad.subject for quad in graph if isinstance(quad.subject, BlankNode)}) == 1
    assert len(steps) > 4


def test_a_reader_keeps_its_snapshot_across_a_load(store, tmp_path):
    reader = Snapshot(store)
    build_store([numbered(tmp_path / "new.nt", 5)], store, BASE)
    assert (len(reader.graph), len(Snapshot(store).graph)) == (3, 5)
    assert reader.catalogue.find("publications", "a").total == 3
    assert not layout.prune(store)
    del reader
    assert layout.prune(store)
    assert entries(store) == ["biblift", "snapshot"]


def test_a_folder_that_is_no_store_is_left_alone(tmp_path):
    (tmp_path / "thesis").mkdir()
    (tmp_path / "thesis" / "chapter.txt").write_text("mine")
    done = run("load", EXAMPLES, "--store", tmp_path / "thesis")
    assert done.returncode == 2
    assert "neither empty nor a biblift store" in done.stderr
    assert entries(tmp_path / "thesis") == ["chapter.txt"]
    with pytest.raises(UsageError, match="is a file"):
        layout.check_target(tmp_path / "thesis" / "chapter.txt")
    with pytest.raises(UsageError, match="is not a biblift store"):
        Snapshot(tmp_path / "thesis")


def test_a_store_inside_the_input_folder_is_not_input(tmp_path):
    numbered(tmp_path / "a.nt", 3)
    for _ in range(2):
        done = run("load", tmp_path, "--store", tmp_path / "store", "--strict")
        assert done.returncode == 0, done.stderr
    assert_as_it_was(tmp_path / "store")


def test_a_newer_format_is_neither_read_nor_replaced(store):
    manifest = store / layout.MANIFEST
    manifest.write_text(json.dumps({**json.loads(manifest.read_text()), "format": 4}))
    with pytest.raises(UsageError, match=r"has format 4.*upgrade"):
        Snapshot(store)
    with pytest.raises(UsageError, match="has format 4"):
        build_store([], store, BASE)


@pytest.mark.parametrize("victim", [layout.MANIFEST, "snapshot-*/oxigraph/CURRENT"])
def test_a_damaged_store_says_so_and_a_load_mends_it(store, tmp_path, victim):
    next(store.glob(victim)).write_text("{")
    with pytest.raises(ServiceError, match=r"damaged.*load it again"):
        Snapshot(store)
    build_store([tmp_path / "old.nt"], store, BASE)
    assert_as_it_was(store)


def test_unreadable_input_changes_nothing(store, tmp_path):
    (tmp_path / "cut.json").write_bytes((EXAMPLES / "openalex-nas-2017.json").read_bytes()[:900])
    for target in (store, tmp_path / "new"):
        assert run("load", EXAMPLES, tmp_path / "cut.json", "--store", target).returncode == 1
    assert_as_it_was(store)
    assert not (tmp_path / "new").exists()


def test_a_full_disk_changes_nothing(store, tmp_path):
    files = [numbered(tmp_path / "big.nt", 5000)]
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, limits[1]))
    try:
        with pytest.raises(
            ServiceError, match=r"cannot be written, and is as it was: .*(too large|I/O error)"
        ):
            build_store(files, store, BASE)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert_as_it_was(store)


@pytest.mark.parametrize(
    ("number", "victim", "status"),
    [(signal.SIGINT, "load", 130), (signal.SIGKILL, "load", -9), (signal.SIGKILL, "worker", 3)],
)
def test_a_killed_load_leaves_the_old_store_and_no_process(store, tmp_path, number, victim, status):
    command = [*BIBLIFT, "load", numbered(tmp_path / "big.nt", 100_000), "--store", store]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as load:
        eventually(lambda: list(store.glob(".biblift-tmp-*/draft/oxigraph")))
        (worker,) = psutil.Process(load.pid).children()
        (load if victim == "load" else worker).send_signal(number)
        assert b"Traceback" not in load.communicate()[1]
    assert load.returncode == status
    eventually(lambda: is_gone(worker))
    assert len(Snapshot(store).graph) == 3
    if status < 0:
        build_store([tmp_path / "old.nt"], store, BASE)
    assert_as_it_was(store)


def test_a_file_named_nt_is_still_judged_by_its_content(store, tmp_path):
    (tmp_path / "bad.nt").write_text("<urn:s> <urn:p> <urn:o> .\n<urn:s> <urn:p> <no iri> .\n")
    done = run("load", tmp_path / "bad.nt", "--store", store)
    assert (done.returncode, "bad.nt:2: " in done.stderr) == (1, True)
    assert_as_it_was(store)
    (tmp_path / "turtle.nt").write_text("<urn:s> <urn:p> 1, 2 .", encoding="utf-16")
    assert "Loaded 2 triples" in run("load", tmp_path / "turtle.nt", "--store", store).stderr


def test_a_file_that_may_be_a_failed_download_is_named(tmp_path):
    (folder := tmp_path / "input").mkdir()
    numbered(folder / "a.nt", 3)
    (folder / "b.nt").write_text("Bad gateway")
    done = run("load", folder, "--store", tmp_path / "store")
    assert done.stderr.endswith("b.nt was passed over (plain text)\nLoaded 3 triples.\n")


def test_a_blank_file_does_not_empty_the_store(tmp_path):
    build_store([path := numbered(tmp_path / "a.nt", 3)], tmp_path / "store", BASE)
    path.write_text("\n")
    done = run("load", path, "--store", tmp_path / "store")
    assert (done.returncode, "a.nt:1: is empty" in done.stderr) == (1, True)
    assert len(Snapshot(tmp_path / "store").graph) == 3


@pytest.mark.parametrize("depth", [500, 20_000])
def test_deeply_nested_triple_terms_are_refused_by_name(tmp_path, depth):
    nested = f"{'<<( <a:s> <a:p> ' * depth}<a:o>{' )>>' * depth}"
    (tmp_path / "deep.nt").write_text(f"<a:s> <a:p> {nested} .\n")
    done = run("load", tmp_path / "deep.nt", "--store", tmp_path / "store")
    assert (done.returncode, "deep.nt: is nested more than" in done.stderr) == (1, True)
