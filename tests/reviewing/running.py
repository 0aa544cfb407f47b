"""A small project with doubtful pairs, and `biblift review` running in it."""

import signal
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass

import pytest

from tests.invented import BASE, author, authorship, crossref, openalex
from tests.serving.running import address_told
from tests.support import BIBLIFT, write_lines

TOPICS = [
    f"{a}{b}"
    for a in ("Horn", "Liver", "Sun", "Moon", "Star", "Bog")
    for b in ("wort", "dew", "fern", "moss", "weed")
]


def copies(number, topic):
    """Two records of one paper, of which one has no DOI."""
    title = f'{topic} on "northern" walls: survey #{number} of <old> towns'
    return [
        crossref(topic.lower(), author(f"Ada {topic}"), title=[title]),
        openalex(number, None, authorship(f"Ada {topic}"), title=title),
    ]


@pytest.fixture
def folder(tmp_path):
    """No score is enough for a join here, so each topic is a doubtful pair of works."""
    records = [each for number, topic in enumerate(TOPICS, 1) for each in copies(number, topic)]
    write_lines(tmp_path / "records.jsonl", records)
    (tmp_path / "strict.yml").write_text("match:\n  works: {same: 99}\n")
    (tmp_path / "biblift.toml").write_text(
        f'inputs = ["records.jsonl"]\nbase = "{BASE}"\noutputs = ["graph.ttl"]\n'
        'mappings = ["strict.yml"]\nmatch = "works"\n'
    )
    return tmp_path


@dataclass
class Review:
    url: str
    process: subprocess.Popen


@contextmanager
def reviewing(folder, *flags, end=signal.SIGINT):
    """It must say nothing after its address, however it is used and ended."""
    command = [*BIBLIFT, "review", *flags]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as process:
        try:
            url, _ = address_told(process, r"Review at (\S+)")
            yield Review(url, process)
        finally:
            process.send_signal(end)
            log = process.communicate(timeout=60)[1]
    assert (log, process.returncode) == ("", 128 + end)


@pytest.fixture
def review(folder):
    with reviewing(folder) as running:
        yield running
