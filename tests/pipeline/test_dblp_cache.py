"""What is remembered of dblp's endpoint expires, and is learnt again if it is damaged."""

import os
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import httpx
import pytest

from tests.invented import Exported, author, crossref, work
from tests.pipeline.test_link_dblp import DBLP, record
from tests.servers import Answer, oxigraph_server, scripted_server

WORKS = [crossref("a", author("Ada Alpha")), crossref("b")]
FIRST = record("x", "a", ("1", "Ada Alpha")) + '<pid/1> dblp:primaryCreatorName "Ada Alpha" .'
HEAD = f"""@base <{DBLP}> . @prefix dblp: <rdf/schema#> .
    @prefix xsd: <http://www.w3.org/2001/XMLSchema#> ."""


class Dblp:
    """A real server, behind one that counts the requests and can refuse them."""

    def __init__(self, server):
        self.server, self.url, self.requests, self.answers_left = server, None, 0, 1000

    def holds(self, *records):
        turtle, headers = HEAD + "".join(records), {"Content-Type": "text/turtle"}
        httpx.put(f"{self.server}/store?default", content=turtle, headers=headers)

    def answer(self, request):
        self.requests += 1
        self.answers_left -= 1
        if self.answers_left < 0:
            return Answer(403, b"closed")
        headers = {name: request.headers[name] for name in ("content-type", "accept")}
        answer = httpx.post(f"{self.server}/query", content=request.body, headers=headers)
        return Answer(answer.status_code, answer.content)

    def linked(self, **options):
        self.requests = 0
        return Exported(WORKS, link_dblp=self.url, **{"match": ()} | options)


@pytest.fixture(scope="module")
def server():
    with oxigraph_server(None) as url:
        yield url


@pytest.fixture
def dblp(server):
    dblp = Dblp(server)
    dblp.holds(FIRST)
    with scripted_server(dblp.answer) as dblp.url:
        yield dblp


@pytest.fixture
def wait_days(monkeypatch):
    def wait(days):
        clock = time.time
        monkeypatch.setattr(time, "time", lambda: clock() + days * 86_400)

    return wait


def test_not_in_dblp_expires_within_a_week(dblp, wait_days):
    dblp.linked()
    dblp.holds(FIRST, record("y", "b"))
    wait_days(1)
    assert (work("b") in dblp.linked(), dblp.requests) == (True, 0)
    wait_days(6)
    assert dblp.linked().of_type("Publication") == [f"{DBLP}rec/x", f"{DBLP}rec/y"]
    assert (work("b") in dblp.linked(), dblp.requests) == (False, 0)


@pytest.mark.parametrize(
    "later",
    [
        FIRST.replace("Title of", "Mended title of").replace("Ada Alpha", "Ada Alpha 0002"),
        record("x", "a", ("2", "Ada Alpha")),
        record("x", "other"),
    ],
    ids=["new values", "another person", "another DOI"],
)
def test_dblps_corrections_arrive_within_a_month(dblp, wait_days, later):
    earlier = dblp.linked().bytes
    dblp.holds(later)
    wait_days(31)
    assert earlier != dblp.linked().bytes == dblp.linked(refresh_dblp=True).bytes


@pytest.mark.parametrize("answers", [0, 1, 2])
def test_expired_answers_serve_while_the_endpoint_fails(dblp, wait_days, answers):
    earlier = dblp.linked().bytes
    dblp.holds(FIRST.replace("Title of", "Mended title of"))
    wait_days(31)
    dblp.answers_left = answers
    graph = dblp.linked()
    assert graph.bytes == earlier
    assert any("earlier answers were used" in cause for cause in graph.causes("warning"))
    dblp.answers_left = 1000
    assert b"Mended title" in dblp.linked().bytes


def altered(script):
    def alter(path):
        with closing(sqlite3.connect(path)) as cache:
            cache.executescript(script)

    return alter


DAMAGE = {
    "no database": lambda path: path.write_text("<html>" * 100),
    "cut off": lambda path: os.truncate(path, 5000),
    "overwritten": lambda path: path.write_bytes(path.read_bytes()[:-8192] + b"\xff" * 8192),
    "a table is gone": altered("DROP TABLE statement"),
    "an older format": altered("PRAGMA user_version = 1; ALTER TABLE asked RENAME key TO doi"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_is_rebuilt(dblp, damage):
    earlier = dblp.linked().bytes
    [cache] = Path(os.environ["BIBLIFT_CACHE"]).rglob("*.sqlite")
    DAMAGE[damage](cache)
    assert dblp.linked().bytes == earlier
    assert (dblp.linked().bytes, dblp.requests) == (earlier, 0)
