"""Answers that the real APIs gave, replayed with their status and headers."""

import json

import pytest

from biblift import BibliftError
from tests.fetching.stand_in import fetch_from, fetched_records
from tests.servers import Answer
from tests.support import SHARED, needs_shared

pytestmark = needs_shared


def recorded(name):
    path = SHARED / "data" / "containers" / name
    status, *lines = path.with_name(f"{path.name}.headers").read_text().strip().splitlines()
    headers = dict(line.split(": ", 1) for line in lines)
    return Answer(int(status.split()[1]), path.read_bytes(), headers)


def replaying(request, *names):
    server = request.getfixturevalue(names[0].partition("/")[0])
    server.script = {n: lambda _, name=name: recorded(name) for n, name in enumerate(names, 1)}
    return server


@pytest.mark.parametrize(
    "names",
    [
        ["crossref/error-504.html", "crossref/api-work.json"],
        ["crossref/error-500.json", "crossref/api-work.json"],
        ["openalex/api-work.json"],
    ],
)
def test_a_single_work(request, folder, names):
    fetch_from(replaying(request, *names), folder, doi=["10.5555/a"])
    answer = json.loads(recorded(names[-1]).body)
    assert fetched_records(folder) == [answer.get("message", answer)]


@pytest.mark.parametrize(
    ("names", "count"),
    [
        (["crossref/api-list-cursor.json", "crossref/api-list-empty.json"], 5),
        (
            [
                "crossref/api-list-cursor.json",
                "crossref/error-404-cursor.json",
                "crossref/api-list.json",
            ],
            10,
        ),
        (["openalex/api-list-cursor.json"], 2),
        (["openalex/api-list-2022-host_venue.json"], 2),
        (["openalex/api-list-empty.json"], 0),
    ],
)
def test_a_list(request, folder, names, count):
    server = replaying(request, *names)
    fetch_from(server, folder, filters=["type:book"])
    assert (len(fetched_records(folder)), len(server.requests)) == (count, len(names))


@pytest.mark.parametrize("name", ["crossref/error-404.txt", "openalex/error-404.html"])
def test_an_unknown_doi(request, folder, name):
    assert fetch_from(replaying(request, name), folder, doi=["10.5555/w1"]).unknown == [
        "10.5555/w1"
    ]


@pytest.mark.parametrize(
    ("name", "words", "exit_code"),
    [
        ("crossref/error-400-validation.json", "does not support sort", 2),
        ("crossref/api-not-a-work-member.json", "no answer of Crossref's API", 3),
        ("openalex/error-400.json", "DOESNTEXIST", 2),
        ("openalex/error-403-bad-query-2025.json", "DOESNTEXIST", 3),
        ("openalex/error-401.json", "API key not found", 3),
    ],
)
def test_an_error(request, folder, name, words, exit_code):
    with pytest.raises(BibliftError, match=words) as failure:
        fetch_from(replaying(request, name), folder, retries=0)
    assert failure.value.exit_code == exit_code
    assert fetched_records(folder) == []
