"""biblift.toml gives the inputs and flags that the command line does not."""

import pytest

from tests.invented import crossref
from tests.support import run, write_lines

CONFIG = """
inputs = ["data/*.jsonl"]
base = "https://library.example/"
corrections = "fixes.yml"
strict = true

[dataset]
title = 'Our "papers" <all>'
publisher = "Example Library"
license = "https://creativecommons.org/publicdomain/zero/1.0/"
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "data").mkdir()
    write_lines(tmp_path / "data" / "works.jsonl", [crossref("a")])
    (tmp_path / "fixes.yml").write_text("- {work: 10.5555/a, set: {title: Mended}}")
    # As Windows' Notepad saves it.
    (tmp_path / "biblift.toml").write_text(CONFIG, encoding="utf-8-sig", newline="\r\n")
    return tmp_path


def test_commands_agree_here_and_from_another_folder(project):
    graph = run("export", "--format", "ntriples", cwd=project).stdout
    assert (
        'library.example/rec/doi/10.5555/a> <https://dblp.org/rdf/schema#title> "Mended."' in graph
    )
    elsewhere = run(
        "export", "--format", "ntriples", "--config", "../biblift.toml", cwd=project / "data"
    )
    assert elsewhere.stdout == graph
    query = """SELECT ?title ?name {
        ?d a <http://rdfs.org/ns/void#Dataset>, <http://www.w3.org/ns/dcat#Dataset> ;
        dct:title ?title ; dct:license [] ; dct:publisher/schema:name ?name }"""
    assert (
        run("query", query, cwd=project).stdout.splitlines()[1]
        == '"Our ""papers"" <all>",Example Library'
    )


def test_a_flag_or_an_input_overrules_the_file(project):
    write_lines(project / "other.jsonl", [crossref("b"), crossref("c", title=[])])
    assert run("export", "other.jsonl", cwd=project).returncode == 1
    done = run("export", "other.jsonl", "--no-strict", "--base", "urn:x:", cwd=project)
    assert "<urn:x:rec/doi/10.5555/b>" in done.stdout
    assert "10.5555/a" not in done.stdout


def test_a_store_is_queried_as_it_is(project):
    assert run("load", "--store", "store", cwd=project).returncode == 0
    done = run("query", "ASK { [] dblp:title 'Mended.' }", "--store", "store", cwd=project)
    assert (done.stdout.strip(), done.stderr) == ("true", "")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "extras = true\nextra = true",
            'biblift.toml:2: unknown key "extra"; did you mean "extras"?',
        ),
        ('\n\njobs = "two"', "biblift.toml:3: jobs takes a number"),
        ('inputs = "C:\\Users\\me"', "single quotes"),
        ("version = 2", "knows only 1"),
        ('[dataset]\nlicence = "CC BY"', "biblift.toml:1: the dataset's licence takes an IRI"),
        ("", "name a file, or list inputs in biblift.toml"),
    ],
)
def test_a_fault_is_named(tmp_path, text, message):
    (tmp_path / "biblift.toml").write_text(text)
    done = run("export", cwd=tmp_path)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
