"""The manual is true: its commands run, its links lead somewhere, and it names every flag."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import biblift
from biblift.cli import COMMANDS
from tests.support import EXAMPLES, ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
PATH = {"PATH": os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])}


def as_in_a_clone(folder):
    shutil.copytree(EXAMPLES, folder / "examples")
    shutil.copytree(ROOT / "docs", folder / "docs")


def text(page):
    return page.read_text(encoding="utf-8")


def steps(page):
    """The files to write and the commands to run; `console` blocks need a network or a server."""
    return [
        block for block in BLOCK.findall(text(page)) if block[1] or block[0] in ("sh", "python")
    ]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if steps(page)], ids=lambda page: page.name
)
def test_the_commands_run(page, tmp_path):
    as_in_a_clone(tmp_path)
    for language, file, content in steps(page):
        if file:
            (tmp_path / file).write_text(content, encoding="utf-8")
            continue
        shell = ["bash", "-e", "-o", "pipefail"] if language == "sh" else [sys.executable]
        done = subprocess.run(
            [*shell, "-c", content],
            cwd=tmp_path,
            env=os.environ | PATH,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == 0, f"{content}\n{done.stderr}"
        assert "matches no" not in done.stderr


def test_the_readmes_first_command_gives_its_sample_and_can_be_repeated(tmp_path):
    [sample] = [block[2] for block in BLOCK.findall(text(PAGES[0])) if block[0] == "turtle"]
    [command] = re.findall(r"pip install -q \. && (.*)", text(PAGES[0]))
    as_in_a_clone(tmp_path)
    for _ in range(2):
        subprocess.run(["sh", "-c", command], cwd=tmp_path, env=os.environ | PATH, check=True)
    lines = {line.strip(" ;.") for line in text(tmp_path / "papers" / "graph.ttl").splitlines()}
    assert {line.strip(" ;.") for line in sample.splitlines()} - {"# …"} <= lines


@pytest.mark.parametrize("command", COMMANDS)
def test_every_flag_is_documented(command):
    flags = set(
        re.findall(r"^\s+(?:-\w,? (?:\S+, )?)?(--[a-z-]+)", run(command, "--help").stdout, re.M)
    )
    manual = "".join(map(text, PAGES))
    assert "--help" in flags
    assert {flag for flag in flags - {"--help"} if not re.search(rf"{flag}\b", manual)} == set()


def test_every_public_name_is_documented():
    page = text(ROOT / "docs" / "python.md")
    assert [name for name in biblift.__all__ if f"`{name}" not in page] == []
    assert all(getattr(biblift, name) for name in biblift.__all__)


def test_every_page_is_listed_and_every_link_leads_somewhere():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in text(PAGES[0])] == []
    for page in [*PAGES, ROOT / "CHANGELOG.md"]:
        for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", BLOCK.sub("", text(page))):
            file, _, anchor = link.partition("#")
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name}: {link}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", text(target), re.MULTILINE)
                anchors = [
                    re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings
                ]
                assert anchor in anchors, f"{page.name}: {link}"
