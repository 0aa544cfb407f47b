"""Starting a project, and its settings."""

import tomllib

import pytest

from tests.fetching.stand_in import ISSN, ORCID, ROR, Crossref, OpenAlex
from tests.project.keeping import BASE, Folder, paper
from tests.support import write_lines


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path / "new")


def test_init_writes_what_it_was_told(folder):
    name = 'my "list" \\ ü.jsonl'
    write_lines(folder / name, [paper(1)])
    (folder / ".gitignore").write_text("notes.txt")
    folder.init("--ror", f"https://ror.org/{ROR}", "--orcid", ORCID, "--issn", ISSN, name)
    selection = {"ror": ROR, "orcid": ORCID, "issn": ISSN}
    assert tomllib.loads((folder / "biblift.toml").read_text()) == {
        "inputs": ["records", name],
        "base": BASE,
        "outputs": ["graph.ttl"],
        "ours": [ROR, ORCID],
        "fetch": [{"source": each, **selection} for each in ("openalex", "crossref")],
    }
    assert (folder / ".gitignore").read_text().split()[:2] == ["notes.txt", ".biblift/"]
    (folder / "records").rmdir()  # As git does with an empty folder.
    assert "1 work added" in folder.update("--no-fetch").stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--ror", "Bremen"], "ROR id"),
        (["absent.json"], "absent.json"),
        (["--base", "x"], "--base"),
    ],
)
def test_init_refuses_a_mistake_and_writes_nothing(folder, arguments, cause):
    assert cause in folder.run("init", "--base", BASE, *arguments, status=2).stderr
    assert not list(folder.path.iterdir())


def test_init_keeps_the_settings_that_are_there(folder):
    folder.init().init().set("extras = true")
    before = folder.files()
    assert "exists already" in folder.run("init", "--base", BASE, status=2).stderr
    assert folder.files() == before


@pytest.mark.parametrize("command", ["update", "changes"])
def test_without_a_project(folder, command):
    assert "`biblift init`" in folder.run(command, status=2).stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[[fetch]]\nsource = "a"\n[[fetch]]\nsource = "b"\nrors = "x"', ':5: unknown key "rors"'),
        ('[fetch]\nsource = "a"', ":1: fetch takes lines under [[fetch]]"),
        ('\n[push]\ngraph = "urn:g"', ":2: this section needs a line to ="),
        ('[push]\nto = "x"\nextras = true', ":3: extras belongs above"),
        ('outputs = ["shards/"]', ":1: outputs takes files"),
        ('inputs = "a.json"\noutputs = ["a.json"]', "both input and output"),
        ('inputs = "a.json"\noutputs = ["g.ttl", "g.ttl"]', "a file of their own"),
        ("", "names no inputs"),
        ('[push]\nto = "localhost/update"', "biblift.toml: in [push], to: "),
        ('[[fetch]]\nsource = "a"\nprune = true\n' * 2, "prune would drop"),
    ],
)
def test_a_fault_is_named(folder, text, message):
    write_lines(folder / "a.json", [paper(1)])
    (folder / "biblift.toml").write_text(text)
    assert message in folder.update(status=2).stderr


def test_a_dry_run_fetches_into_a_copy(folder):
    with (
        Crossref(map(Crossref.work, range(3))).serving() as crossref,
        OpenAlex(map(OpenAlex.work, range(10, 20))).serving() as openalex,
    ):
        sections = [
            f'[[fetch]]\nsource = "{api.source}"\nror = "{ROR}"\napi = "{api.url}"\nprune = true\n'
            for api in (crossref, openalex)
        ]
        (folder / "biblift.toml").write_text("".join(sections))
        assert "13 works added" in folder.update("--dry-run").stderr
        assert [each.name for each in folder.path.glob("[!.]*")] == ["biblift.toml"]
        folder.update()
        crossref.works.append(crossref.work(3))
        del openalex.works[0]
        before, asked = folder.files(), len(crossref.requests)
        assert "No work changed" in folder.update("--no-fetch").stderr
        assert len(crossref.requests) == asked
        shown = folder.update("--dry-run")
        assert folder.files() == before
        assert "1 work added, 1 removed" in shown.stderr
        folder.update()
        assert shown.stdout in folder.run("changes").stdout
        del openalex.works[2:]
        assert "--prune would drop 7" in folder.update(status=2).stderr
        assert "7 works removed" in folder.update("--allow-deletes").stderr


def test_settings_that_only_hold_flags_stay_so(folder):
    (folder / "biblift.toml").write_text('identities = "ids.jsonl"')
    (folder / "records").mkdir()
    folder.save("a.jsonl", [paper(1)])
    folder.run("export", "records/a.jsonl", "-o", "graph.ttl")
    names = {each.name for each in folder.path.iterdir()}
    assert names == {"biblift.toml", "graph.ttl", "ids.jsonl", "records"}
