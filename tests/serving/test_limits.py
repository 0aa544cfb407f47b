import os
import signal
import socket
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlencode

import httpx
import psutil
import pytest

from biblift.serving import WAITING
from biblift.store.building import build_store
from tests.servers import Answer, scripted_server
from tests.serving.running import serving
from tests.store.library import BASE, RUNAWAY, busy_child, eventually, is_gone, numbered
from tests.support import EXAMPLES, run

COUNT = "SELECT (COUNT(*) AS ?n) { ?s ?p ?o }"


@contextmanager
def asking(server, path):
    """A request whose client neither reads nor leaves until the block ends."""
    with socket.socket() as client:
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        client.connect(("127.0.0.1", httpx.URL(server.url).port))
        client.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        yield client


def running_away(server):
    return asking(server, f"/sparql?{urlencode({'query': RUNAWAY})}")


def test_a_runaway_query_is_stopped_at_the_timeout(library):
    with serving("--store", library, "--timeout", 1.5) as server:
        reply = server.ask(RUNAWAY)
        assert (reply.status_code, psutil.Process(server.process.pid).children()) == (504, [])
        assert "stopped after 1.5 s" in reply.text
        page = server.client.get("/query", params={"query": RUNAWAY})
        assert page.status_code == 504
        assert "?j ?k ?l }</textarea>" in page.text


def test_others_are_answered_beside_a_runaway_query_which_ends_with_its_client(library):
    with serving("--store", library, "--timeout", 600) as server:
        with running_away(server):
            worker = busy_child(server.process)
            assert server.ask("ASK { ?s ?p ?o }").text == "true"
            assert server.client.get("/").status_code == 200
            assert not is_gone(worker)
        eventually(lambda: is_gone(worker))


def test_a_full_queue_refuses_and_pages_still_come(library):
    with (
        serving("--store", library, "--workers", 1, "--timeout", 600) as server,
        ThreadPoolExecutor(WAITING + 1) as clients,
    ):
        with running_away(server):
            busy_child(server.process)
            waiting = [clients.submit(server.ask, "ASK {}") for _ in range(WAITING + 1)]
            refused = next(as_completed(waiting)).result()
            assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
            assert server.client.get("/").status_code == 200
        assert sum(each.result().text == "true" for each in waiting) == WAITING


def test_a_queued_query_whose_client_has_left_does_not_run(library):
    calls = []
    with (
        scripted_server(lambda request: calls.append(request) or Answer(500)) as peer,
        serving("--store", library, "--workers", 1, "--timeout", 600, "--allow-service") as server,
    ):
        calling = urlencode({"query": f"ASK {{ SERVICE <{peer}/> {{ ?s ?p ?o }} }}"})
        with running_away(server):
            busy_child(server.process)
            with asking(server, f"/sparql?{calling}"):
                server.client.get("/")  # By its answer, the query is waiting.
            server.client.get("/")
        assert server.ask("ASK {}").text == "true"
        assert not calls
        server.client.get(f"/sparql?{calling}")
        assert calls


def test_clients_that_never_read_or_speak_hold_no_memory_and_are_dropped(tmp_path):
    build_store([numbered(tmp_path / "a.nt", 3000, "long " * 800)], tmp_path / "store", BASE)
    large = "/sparql?" + urlencode({"query": "SELECT ?o { ?s ?p ?o }", "format": "csv"})
    unfinished = (b"", b"GET / HT", b"POST /sparql HTTP/1.1\r\nContent-Length: 9\r\n\r\nA")
    (temporary := tmp_path / "temporary").mkdir()
    flags, env = ("--timeout", 6), os.environ | {"TMPDIR": str(temporary)}
    with serving("--store", tmp_path / "store", *flags, env=env) as server, ExitStack() as clients:
        process, url = psutil.Process(server.process.pid), httpx.URL(server.url)
        before = process.memory_info().rss
        for number in range(300):
            silent = clients.enter_context(socket.create_connection((url.host, url.port)))
            silent.sendall(unfinished[number % 3])
        for path in ["/graph.ttl"] + [large] * 15:
            assert clients.enter_context(asking(server, path)).recv(12) == b"HTTP/1.1 200"
        assert server.client.get("/").status_code == 200
        assert process.memory_info().rss - before < 40 * 2**20  # The answers have 190 MB.
        eventually(lambda: not any(each.raddr for each in process.net_connections()))
        eventually(lambda: not list(temporary.glob("*/reply-*")))
        assert not [
            each
            for each in Path(f"/proc/{process.pid}/fd").iterdir()
            if "reply-" in str(each.resolve())
        ]
        assert len(server.client.get(large).content) > 12_000_000


def test_an_answer_or_a_query_that_is_too_large_is_an_error(library):
    with serving("--store", library, "--max-result", 1, "--max-memory", 256) as server:
        reply = server.ask("SELECT * { ?a ?b ?c . ?d ?e ?f }")
        assert (reply.status_code, "limit of 1 MiB" in reply.text) == (507, True)
        reply = server.ask("SELECT * { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i } ORDER BY ?a LIMIT 1")
        assert (reply.status_code, "too much memory" in reply.text) == (507, True)
        assert server.ask("ASK { ?s ?p ?o }").text == "true"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_worker_outlives_the_server(library, number):
    with serving("--store", library) as server, running_away(server) as client:
        server.client.get("/")
        busy_child(server.process)
        workers = psutil.Process(server.process.pid).children()
        server.process.send_signal(number)
        assert client.recv(12) == (b"" if number == signal.SIGKILL else b"HTTP/1.1 503")
        server.process.wait()
        eventually(lambda: all(map(is_gone, workers)))
    assert server.log == ""


def test_a_load_replaces_the_graph_under_a_running_server(tmp_path):
    store, old, new = (
        tmp_path / "store",
        numbered(tmp_path / "a", 3),
        numbered(tmp_path / "b", 5, "b"),
    )
    build_store([old], store, BASE)
    with serving("--store", store) as server, ThreadPoolExecutor(1) as beside:
        answers = {server.ask(COUNT).text}
        assert "Nothing found" in server.client.get("/search?q=b").text
        loading = beside.submit(build_store, [new], store, BASE)
        eventually(lambda: answers.add(server.ask(COUNT).text) or loading.done())
        assert server.ask(COUNT).text == "n\r\n5\r\n"
        assert answers <= {"n\r\n3\r\n", "n\r\n5\r\n"}
        assert "b 4" in server.client.get("/search?q=b").text
        eventually(lambda: len(list(store.iterdir())) == 2)


def test_a_download_that_breaks_off_does_not_look_finished(tmp_path):
    build_store([numbered(tmp_path / "a.nt", 8000, "long " * 800)], tmp_path / "store", BASE)
    with serving("--store", tmp_path / "store") as server:
        with server.client.stream("GET", "/graph.ttl") as reply:
            (worker,) = psutil.Process(server.process.pid).children()
            worker.kill()
            with pytest.raises(httpx.RemoteProtocolError, match="incomplete"):
                reply.read()
        with asking(server, "/graph.ttl") as first, asking(server, "/graph.ttl") as second:
            assert first.recv(12) == second.recv(12) == b"HTTP/1.1 200"
            assert server.client.get("/graph.ttl").status_code == 503
            workers = psutil.Process(server.process.pid).children()
        eventually(lambda: all(map(is_gone, workers)))
        eventually(lambda: server.client.get("/graph.ttl").text.count("dblp:title") == 8000)


def test_files_are_served_on_loopback_from_a_store_that_goes_away(tmp_path):
    with serving(EXAMPLES, env=os.environ | {"TMPDIR": str(tmp_path)}) as server:
        assert server.url.startswith("http://127.0.0.1:")
        assert "Libra" in server.client.get("/search?q=gpu").text
        assert list(tmp_path.iterdir())
        taken = run("serve", EXAMPLES, "--port", httpx.URL(server.url).port)
        assert (taken.returncode, "in use" in taken.stderr) == (3, True)
    assert not list(tmp_path.iterdir())


def test_there_must_be_something_to_serve(tmp_path):
    assert "say what to serve" in run("serve").stderr
    done = run("serve", "--store", tmp_path / "none", "--port", 0)
    assert (done.returncode, "no such store" in done.stderr) == (2, True)
