"""The recipes in the docs, run as they stand against the stand-ins and a real Oxigraph."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.fetching.stand_in import ROR
from tests.pushing.targets import Target, exported
from tests.servers import Answer, oxigraph_server
from tests.support import ROOT


def recipe(page, language, endpoint):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    block = re.search(rf"```{language}.*?\n(.*?)```", text, re.DOTALL)[1]
    assert "http://localhost:7878/update" in block
    return block.replace("http://localhost:7878/update", endpoint.to)


@pytest.fixture
def endpoint(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    with oxigraph_server(None) as url, Target(url, "oxigraph", tmp_path).proxied() as target:
        target.graph = "https://example.org/papers"
        yield target


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("HOME", str(tmp_path))
    return lambda script: subprocess.run(["sh", "-c", script], cwd=tmp_path).returncode


def test_three_nights(shell, endpoint, crossref, openalex, tmp_path):
    [line] = re.findall(r"^30 2 \* \* \* +(.*)", (ROOT / "docs" / "project.md").read_text(), re.M)
    (folder := tmp_path / "papers").mkdir()
    fetches = (
        f'[[fetch]]\nsource = "{api.source}"\nror = "{ROR}"\napi = "{api.url}"\n'
        for api in (openalex, crossref)
    )
    push = f'[push]\nto = "{endpoint.to}"\ngraph = "{endpoint.graph}"\n'
    (folder / "biblift.toml").write_text("".join([*fetches, push]))

    def night():
        endpoint.requests.clear()
        status = shell(line)
        held = endpoint.held()
        assert held == exported(folder / "records")
        return status, {each.split('"')[1] for each in held if "schema#title>" in each}

    headers = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "9000"}
    openalex.works.append(openalex.work(35, "Only in OpenAlex"))
    openalex.script[2] = lambda _: Answer(429, headers=headers)
    first = {f"Work {number}." for number in range(35)}
    assert night() == (3, first)

    crossref.works[4] = crossref.work(4, "Corrected", day="2024-03-01")
    openalex.works[4] = openalex.work(4, "Corrected", day="2024-03-01")
    second = first - {"Work 4."} | {"Corrected.", "Only in OpenAlex."}
    assert night() == (0, second)

    assert night() == (0, second)
    assert not endpoint.updates


def test_the_examples_of_push(shell, endpoint, tmp_path, monkeypatch):
    (tmp_path / "records").symlink_to(ROOT / "examples")
    assert shell(recipe("push.md", "console", endpoint)) == 0
    assert endpoint.held()
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(
        recipe("push.md", "pycon", endpoint), {}, "", "", 0
    )
    assert tuple(doctest.DocTestRunner().run(example)) == (0, 3)
