"""The same bytes from one job, a pool, a resumed run and a Dask cluster."""

import os
import subprocess
import threading
import time
from contextlib import ExitStack

import pytest

import biblift
from biblift.running import executors
from tests.invented import author, authorship, crossref, issn, openalex
from tests.servers import find_program, free_port
from tests.support import BIBLIFT, EXAMPLES, ROOT, run, write_lines


@pytest.fixture(scope="module")
def works(tmp_path_factory):
    """A file of several pieces, and its graph from one job."""
    records = [
        crossref(
            f"n{number}",
            author(f"Ada Alpha{number % 700}", number % 700),
            title=[f"Paper {number}"] if number % 500 else [],
            container_title=["Examples"],
            ISSN=[issn(number % 50), issn(number % 50 + 50)],
            reference=[{"DOI": f"10.5555/n{number * 7 % 9000}", "unstructured": "x" * 3000}],
        )
        for number in range(8000)
    ]
    records += [openalex(n, f"n{n * 5}", authorship("Bo Beta", n % 40 + 1)) for n in range(1, 2000)]
    file = write_lines(tmp_path_factory.mktemp("works") / "works.jsonl", records)
    biblift.export(file, file.with_name("one.ttl"))
    return file, file.with_name("one.ttl").read_bytes()


def test_a_pool_gives_the_same_graph_and_rejects(works, tmp_path):
    file, expected = works
    assert run("export", file, "-o", tmp_path / "one.ttl", "--jobs", 2).returncode == 0
    assert (tmp_path / "one.ttl").read_bytes() == expected
    rejects = (tmp_path / "one.rejects.jsonl").read_bytes()
    assert rejects == file.with_name("one.rejects.jsonl").read_bytes()


def test_a_small_input_starts_no_pool(tmp_path, monkeypatch):
    monkeypatch.delattr(executors, "process_pool")
    report = biblift.export(EXAMPLES, tmp_path / "graph.ttl", options=biblift.Options(jobs=8))
    assert report.exported == 4


def interrupt(file, output, step, **options):
    def progress(title, done, _total):
        if title == step and done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        biblift.export(file, output, options=biblift.Options(progress=progress, **options))
    assert not output.exists()


@pytest.mark.parametrize("step", ["Reading", "Merging", "Writing creators and venues"])
def test_an_interrupted_run_resumes(works, tmp_path, step):
    file, expected = works
    output, folder = tmp_path / "graph.ttl", tmp_path / "work"
    interrupt(file, output, step, work_dir=folder)
    report = biblift.export(file, output, options=biblift.Options(work_dir=folder))
    assert "resumed" in report.summary()
    assert report.read == 9999
    assert output.read_bytes() == expected
    assert os.listdir(folder) == []


@pytest.mark.parametrize("changed", ["input", "option", "corrections"])
def test_a_run_starts_afresh_when_something_changed(tmp_path, changed):
    file = write_lines(tmp_path / "works.jsonl", [crossref("a")])
    (tmp_path / "fix.yml").write_text("[]")
    options = {"work_dir": tmp_path / "work", "corrections": tmp_path / "fix.yml"}
    interrupt(file, tmp_path / "graph.ttl", "Merging", **options)
    if changed == "input":
        write_lines(file, [crossref("a", title=["changed"])])
    elif changed == "option":
        options["base"] = "urn:changed:"
    else:
        (tmp_path / "fix.yml").write_text("- {work: 10.5555/a, set: {title: changed}}")
    report = biblift.export(file, tmp_path / "graph.ttl", options=biblift.Options(**options))
    assert "resumed" not in report.summary()
    assert "changed" in (tmp_path / "graph.ttl").read_text()


def test_a_run_that_takes_rdf_does_not_resume_one_that_does_not(tmp_path):
    (tmp_path / "in").mkdir()
    write_lines(tmp_path / "in" / "works.jsonl", [crossref("a")])
    (tmp_path / "more.ttl").write_text("<urn:a> <urn:b> <urn:c> .")
    inputs, folder = [tmp_path / "more.ttl", tmp_path / "in"], tmp_path / "work"
    interrupt(inputs, tmp_path / "graph.nt", "Merging", work_dir=folder)
    graph = biblift.to_graph(inputs, options=biblift.Options(work_dir=folder))
    assert set(graph) == set(biblift.to_graph(inputs))


def test_a_function_that_new_workers_cannot_import_is_refused(works, tmp_path, monkeypatch):
    monkeypatch.setattr(threading, "active_count", lambda: 2)

    @biblift.function
    def local(text: str) -> str:
        """Known only within this test."""
        return text

    with pytest.raises(biblift.UsageError, match="cannot import the function local"):
        biblift.export(works[0], tmp_path / "graph.nt", options=biblift.Options(jobs=2))


def test_a_killed_run_resumes(works, tmp_path):
    file, expected = works
    arguments = ["export", file, "-o", "graph.ttl", "--work-dir", "work", "--jobs", "2"]
    with subprocess.Popen([*BIBLIFT, *arguments], cwd=tmp_path, stderr=subprocess.PIPE) as process:
        while not list(tmp_path.glob("work/*/*/*-merging-*.done")):
            assert process.poll() is None
            time.sleep(0.01)
        process.kill()
        process.stderr.read()  # It ends when the workers have gone too.
    assert "resumed" in run(*arguments, cwd=tmp_path).stderr
    assert (tmp_path / "graph.ttl").read_bytes() == expected
    assert sorted(os.listdir(tmp_path)) == ["graph.rejects.jsonl", "graph.ttl", "work"]


def test_a_dask_cluster_gives_the_same_bytes_even_if_a_worker_is_killed(works, tmp_path):
    file, expected = works
    port = free_port()
    address = f"tcp://127.0.0.1:{port}"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def start(*command, **keywords):
            process = stack.enter_context(subprocess.Popen(command, **keywords))
            stack.callback(process.kill)
            return process

        def dask(*arguments):
            environment = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(tmp_path / "dask")}
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            return start(find_program("dask"), *arguments, *local, env=environment, **quiet)

        dask("scheduler", "--port", str(port))
        workers = [dask("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
        distributed = pytest.importorskip("distributed")
        with distributed.Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)

        flags = ["--scheduler", address, "--work-dir", "work"]
        assert run("export", file, "-o", "calm.ttl", *flags, cwd=tmp_path).returncode == 0
        assert (tmp_path / "calm.ttl").read_bytes() == expected

        messy = [EXAMPLES, ROOT / "docs" / "my-list.json", "--match", "all", "--identities"]
        here, there = (
            run("export", *messy, "a", cwd=tmp_path),
            run("export", *messy, "b", *flags, cwd=tmp_path),
        )
        assert "/pid/match/" in here.stdout
        assert there.stdout == here.stdout
        assert (tmp_path / "b").read_bytes() == (tmp_path / "a").read_bytes()

        export = start(*BIBLIFT, "export", file, "-o", "rough.ttl", *flags, cwd=tmp_path)
        while not list(tmp_path.glob("work/*/*/*-merging-*.done")):
            assert export.poll() is None
            time.sleep(0.01)
        workers[0].kill()
        assert export.poll() is None
        assert export.wait(timeout=300) == 0
        assert (tmp_path / "rough.ttl").read_bytes() == expected
