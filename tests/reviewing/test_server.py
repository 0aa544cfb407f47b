"""`biblift review` over HTTP: whom it answers, and how it starts and ends."""

import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest

from biblift.reading.yaml_file import load_yaml
from tests.invented import crossref
from tests.reviewing.running import folder, review, reviewing  # noqa: F401
from tests.support import run, write_lines


def answer(a="Ada", b="Bo"):
    return {"kind": "people", "names": [a, b], "entry": f"- {{same: [{a}, {b}], kind: people}}\n"}


def client(review):  # noqa: F811
    return httpx.Client(base_url=review.url, trust_env=False, timeout=60)


def test_only_its_own_page_with_the_token_is_answered(folder, review):  # noqa: F811
    root, token, _ = review.url.rsplit("/", 2)
    assert root.startswith("http://127.0.0.1:")
    strangers = [
        (f"{root}/", {}),
        (f"{root}/{token[:-1]}/", {}),
        (f"{root}/é/", {}),
        (review.url, {"host": "other.example"}),
        (review.url, {"origin": "http://127.0.0.1:1"}),
        (review.url, {"origin": "null"}),
        (review.url, {"sec-fetch-site": "cross-site"}),
        (review.url, {"sec-fetch-site": "same-site"}),
    ]
    with client(review) as http:
        for url, headers in strangers:
            replies = [http.get(url + path, headers=headers) for path in ("", "state")]
            for path in ("answer", "rebuild"):
                replies.append(http.post(url + path, json=answer(), headers=headers))
            assert [each.status_code for each in replies] == [403] * 4
            assert not any(token in each.text for each in replies)
        assert http.get("state").json() == {"build": 1, "step": "", "failure": "", "entries": []}

        for body in (b"", b"\xff", b'"\xff"', b"[" * 60_000, b'{"kind": "people"}'):
            assert http.post("answer", content=body).status_code == 400
        assert "at most 65,536 bytes" in http.post("answer", json=answer("A" * 40_000)).text
        assert not (folder / "answers.yml").exists()

        names = [f"Ada {letter}" for letter in "ABCDEFGHIJKL"]
        with ThreadPoolExecutor(6) as pool:
            list(pool.map(lambda name: http.post("answer", json=answer(name)), names))
    entries = load_yaml(folder / "answers.yml")["corrections"]
    assert sorted(entry["same"][0] for entry in entries) == names


@pytest.mark.parametrize("end", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_during_a_rebuild_ends_it_quietly_with_its_workers(folder, end):  # noqa: F811
    with reviewing(folder, end=end) as running, client(running) as http:
        write_lines(folder / "records.jsonl", map(crossref, range(30_000)))
        http.post("rebuild")
        while http.get("state").json()["step"] == "Starting":
            time.sleep(0.02)
        workers = psutil.Process(running.process.pid).children(recursive=True)
        assert workers
    deadline = time.monotonic() + 20
    while any(map(is_working, workers)):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert not (folder / "graph.ttl").exists()


def is_working(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_it_does_not_start_on_a_taken_port_or_with_broken_answers(folder):  # noqa: F811
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run("review", "--port", taken.getsockname()[1], cwd=folder, timeout=60)
    assert done.returncode == 3
    assert "choose another with --port" in done.stderr

    (folder / "answers.yml").write_text("- smae: [Ada, Bo]\n")
    done = run("review", "--config", folder / "biblift.toml", timeout=60)
    assert done.returncode == 2
    assert 'answers.yml:1: unknown key "smae"' in done.stderr
