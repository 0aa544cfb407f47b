"""An update is whole or leaves everything as it was, and a copy of a project is that project."""

import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

from biblift.files.drafts import exclusively
from tests.invented import author
from tests.project.keeping import BASE, Folder, iri, paper, triples
from tests.pushing.targets import Target
from tests.servers import oxigraph_server
from tests.serving.running import serving

INTERRUPTED = """
import os, sys
from biblift.cli import main

number, countdown = int(sys.argv.pop(1)), int(sys.argv.pop(1))

def watch(event, arguments):
    global countdown
    if event == "os.rename" and {moment}:
        countdown -= 1
        if countdown == 0:
            os.kill(os.getpid(), number)

sys.addaudithook(watch)
main()
"""
DELETING = """
import os, shutil, sys
from biblift.cli import main

name = sys.argv.pop(1)

def watch(event, arguments):
    is_it = event in ("open", "os.rename") and name in str(arguments[:2])
    if is_it and os.path.exists(".biblift") and not os.path.exists("../deleted"):
        os.mkdir("../deleted")
        shutil.rmtree(".biblift")

sys.addaudithook(watch)
main()
"""
DRAFTING = '"/new/" in str(arguments[1])'
PUBLISHING = '"/new/" in str(arguments[0]) and "/new/" not in str(arguments[1])'


def interrupted(project, number, moment, count):
    """Whether an update lasted until it was signalled, at its `count`th rename of some kind."""
    script = INTERRUPTED.format(moment=moment)
    command = [sys.executable, "-c", script, str(number), str(count), "update"]
    return subprocess.run(command, cwd=project.path, capture_output=True).returncode != 0


def served(site):
    return triples(site.client.get("/graph.ttl").content)


def test_a_kill_at_any_draft_changes_nothing(project):
    with serving(cwd=project.path) as site:
        project.save("c.jsonl", [paper(30)])
        before, graph, count = project.files(), project.graph(), 1
        while interrupted(project, signal.SIGKILL, DRAFTING, count):
            assert (project.files(), served(site)) == (before, graph)
            count += 1
        assert count > 5
        assert project.changed() == {"added": {iri(30)}}
        assert served(site) == project.graph() != graph
    assert not list(project.path.rglob(".biblift-*"))


@pytest.mark.parametrize("count", [2, 4, 5])
def test_the_next_update_mends_a_kill_between_two_renames(project, count):
    project.save("c.jsonl", [paper(30)])
    assert interrupted(project, signal.SIGKILL, PUBLISHING, count)
    project.update()
    assert project.changed() == {"added": {iri(30)}}
    assert len(list((project / "history").iterdir())) == 2


def test_sigterm_waits_for_the_renames(project):
    project.save("c.jsonl", [paper(30)])
    assert interrupted(project, signal.SIGTERM, PUBLISHING, 2)
    assert project.changed() == {"added": {iri(30)}}
    assert "No work changed" in project.update().stderr


def cut_at_a_line(file):
    file.write_text(file.read_text().partition("\n")[0])


@pytest.mark.parametrize(
    ("damage", "status", "cause"),
    [
        (lambda file: file.unlink(), 2, "10 of the 20 works would go"),
        (cut_at_a_line, 2, "9 of the 20 works would go"),
        (lambda file: file.write_bytes(file.read_bytes()[:-30]), 1, "b.jsonl"),
        (lambda file: file.write_text(file.read_text().replace("{", "", 1)), 1, "damaged input"),
        (lambda file: file.write_text("<html>Sign in</html>"), 1, "b.jsonl"),
        (lambda file: (file.parent.parent / "answers.yml").write_text("- ["), 2, "answers.yml"),
    ],
)
def test_a_failed_update_changes_nothing(project, damage, status, cause):
    graph = project.graph()
    project.save("c.jsonl", [paper(30)])
    damage(project / "records" / "b.jsonl")
    before = project.files()
    for flags in (["--dry-run"], []):
        assert cause in project.update(*flags, status=status).stderr
    with serving(cwd=project.path) as site:
        assert "The site stays as it was" in site.greeting
        assert served(site) == graph
    assert project.files() == before


def test_the_guard_holds_in_a_copy_and_yields_to_the_flag(project):
    shutil.rmtree(project / ".biblift")
    (project / "records" / "b.jsonl").unlink()
    project.update(status=2)
    project.update("--allow-deletes")
    assert project.changed() == {"removed": set(map(iri, range(10, 20)))}


def test_one_update_runs_at_a_time_and_queries_go_on(project):
    with exclusively(project / "biblift.toml"):
        assert "being updated by another run" in project.update(status=3).stderr
        project.run("query", "papers-per-year")
    project.update()


def test_a_query_on_new_records_does_not_change_the_site(project):
    with serving(cwd=project.path) as site:
        project.save("c.jsonl", [paper(30)])
        assert project.run("query", f"ASK {{ <{iri(30)}> ?p ?o }}").stdout.strip() == "true"
        assert served(site) == project.graph()
        with serving(cwd=project.path) as second:
            assert served(site) == served(second) == project.graph()
    before = project.files()
    with serving(cwd=project.path) as site:
        assert served(site) > project.graph()
    assert project.files() == before


def test_a_trial_leaves_no_mark_and_an_export_has_the_guard(project):
    project.save("c.jsonl", [paper(30, author("Ben Brook"))])
    project.update()
    before = project.files()
    project.run("export", "--match", "none")
    (project / "records" / "b.jsonl").rename(project.path.parent / "b.jsonl")
    assert "10 of the 21 works" in project.run("export", "-o", "graph.ttl", status=2).stderr
    (project.path.parent / "b.jsonl").rename(project / "records" / "b.jsonl")
    assert project.files() == before


def test_a_lost_identities_file_is_started_anew_only_on_request(project):
    (project / "identities.jsonl").unlink()
    project.run("export")
    assert "identities.jsonl is missing" in project.update(status=2).stderr
    project.set('base = "https://elsewhere.example/"')
    project.update()
    assert list(project.changed()) == ["changed"]


@pytest.mark.parametrize("name", ["Version.0", ".done", "/contents", "graph.ttl", "works.jsonl"])
def test_an_update_outlasts_the_kept_build(project, name):
    project.save("c.jsonl", [paper(30)])
    done = subprocess.run([sys.executable, "-c", DELETING, name, "update"], cwd=project.path)
    assert (done.returncode, (project.path.parent / "deleted").exists()) == (0, True)
    assert project.changed("--since", "2020")["added"] == set(map(iri, [*range(20), 30]))
    assert any(iri(30) in each for each in project.graph())


@pytest.mark.parametrize("is_changed", [False, True])
def test_the_site_outlasts_the_kept_build(project, is_changed):
    with serving(cwd=project.path) as site:
        if is_changed:
            project.save("c.jsonl", [paper(30)])
        shutil.rmtree(project / ".biblift")
        deadline = time.monotonic() + 60
        while not (project / ".biblift" / "site" / "biblift-store.json").exists():
            assert time.monotonic() < deadline
            time.sleep(0.1)
        assert served(site) == project.graph()
        assert is_changed or site.client.get("/recent").status_code == 200


def test_a_copy_remembers_which_undated_file_is_the_newer(project, tmp_path):
    for name, saved, words in (("x.jsonl", 2e9, "Newer"), ("y.jsonl", 1e9, "Older")):
        project.save(name, [paper(30, title=[words], indexed=None)])
        os.utime(project / "records" / name, (saved, saved))
    project.update()
    shutil.copytree(project.path, tmp_path / "copy", copy_function=shutil.copyfile)
    copy = Folder(tmp_path / "copy")
    copy.update()
    assert any('"Newer."' in each for each in copy.graph())
    assert copy.files() == project.files()


def test_a_project_is_moved_with_its_kept_build(project, tmp_path):
    moved = Folder(project.path.rename(tmp_path / "moved"))
    moved.save("c.jsonl", [paper(30)])
    moved.update()
    assert moved.changed() == {"added": {iri(30)}}
    assert triples(moved.run("query", "CONSTRUCT WHERE { ?s ?p ?o }").stdout) == moved.graph()


def test_from_another_folder_it_is_the_same_project(project, tmp_path):
    project.save("c.jsonl", [paper(30), paper(31, title=[])])
    elsewhere, config = Folder(tmp_path), ("--config", "project/biblift.toml")
    assert f"Using {project / 'biblift.toml'}" in elsewhere.update(*config).stderr
    files = project.files()
    elsewhere.run("export", *config, "-o", "here.ttl")
    assert (tmp_path / "here.ttl").read_bytes() == files["graph.ttl"]
    shutil.rmtree(project / ".biblift")
    project.update()
    assert project.files() == files


@pytest.mark.parametrize("inputs", ['["."]', '["**/*.jsonl", "**/*.bib"]'])
def test_it_does_not_read_its_own_files(project, inputs):
    project.set(f"inputs = {inputs}")
    (project / "records" / "mine.bib").write_text("@article{untitled, year = 2020}")
    project.set('outputs = ["graph.ttl", "works.bib", "graph.jsonld"]')
    for _ in range(2):
        assert "21 records read: 20 exported" in project.update().stderr
        files = project.files()
        shutil.rmtree(project / ".biblift")
    assert "21 records read: 20 exported" in project.run("export", "--match", "none").stderr
    assert project.files().keys() == files.keys()


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("state/works.jsonl", lambda text: text[: text.rindex("{")], "works.jsonl:21: is cut"),
        ("state/works.jsonl", lambda text: text.replace("\n", "\n<<<<<<<\n", 1), ":2: is damaged"),
        ("state/works.jsonl", lambda text: text.replace(":1,", ":2,", 1), "upgrade biblift"),
    ],
)
def test_a_damaged_register_is_named(project, name, change, cause):
    (project / name).write_text(change((project / name).read_text()))
    assert cause in project.update(status=2).stderr


@pytest.fixture
def endpoint(tmp_path):
    with oxigraph_server(None) as url, Target(url, "oxigraph", tmp_path).proxied() as target:
        yield target


@pytest.mark.parametrize("state", [[], ["--state", "state"]])
def test_settings_and_a_push_state_of_today_are_taken_over(tmp_path, endpoint, state):
    folder = Folder(tmp_path / "old")
    (folder / "records").mkdir()
    (folder / "biblift.toml").write_text(f'inputs = ["records"]\nbase = "{BASE}"\n')
    folder.save("a.jsonl", map(paper, range(20)))
    folder.run("push", "--to", endpoint.to, "--graph", endpoint.graph, *state)
    assert not (folder / ".biblift").exists()
    folder.set(f'[push]\nto = "{endpoint.to}"\ngraph = "{endpoint.graph}"')

    # There is no last update to compare with, but the push knows what would go.
    folder.save("a.jsonl", map(paper, range(5)))
    assert "15 of the 20 works would go" in folder.update(status=2).stderr
    assert not (folder / "graph.ttl").exists()

    folder.save("a.jsonl", map(paper, range(1, 21)))
    folder.update()
    assert endpoint.held() == folder.graph()
    shutil.rmtree(tmp_path / "home-state", ignore_errors=True)
    folder.save("a.jsonl", map(paper, range(2, 21)))
    assert "deleted" in folder.run("push").stderr
    assert "Nothing to send" in folder.update().stderr
    assert endpoint.held() == folder.graph()
    before = folder.files()
    folder.update()
    assert folder.files() == before
