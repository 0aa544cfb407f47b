"""`biblift push` of a ready N-Triples file beside curl's upload of the same file.

Both are whole commands, timed by the clock against a new server with its data on disk. curl sends
one Graph Store POST. Push also starts Python, checks the file, logs every batch and verifies.
Building the graph from JSON is in neither figure.

Then 1% of the works change (a new title, an author less), and a proxy counts the bytes of every
request that the second push makes, headers and queries included, against those of the first.
"""

import os
import subprocess
import tempfile
import time
from contextlib import nullcontext, suppress
from pathlib import Path
from statistics import median

import biblift
from benchmarks.measuring import Figure, median_ratio
from tests.pushing.corpus import works
from tests.pushing.targets import Target
from tests.servers import VIRTUOSO_LOGIN, find_program, oxigraph_server, virtuoso_server
from tests.support import BIBLIFT

ROUNDS = 3
WORKS = 3600
"""A little over 200,000 triples."""

_SERVERS = {
    "oxigraph": (oxigraph_server, "/update", "/store"),
    "virtuoso": (virtuoso_server, "/sparql-auth", "/sparql-graph-crud-auth"),
}
_GRAPH = "urn:benchmark"
_LOGIN = dict(zip(("BIBLIFT_USER", "BIBLIFT_PASSWORD"), VIRTUOSO_LOGIN, strict=True))


def figures(folder):
    first, second = folder / "first.nt", folder / "second.nt"
    records = works(WORKS)
    triples = biblift.export(records, first).triples
    for record in records[::100]:
        record["title"] = [f"A new title for {record['DOI']}"]
        record["author"].pop()
    biblift.export(records, second)
    for server in ["oxigraph", *(["virtuoso"] if find_program("virtuoso-t") else [])]:
        name = server.capitalize()
        pushing, curling = _seconds(server, first)
        detail = f"{triples:,} triples: {median(pushing):.2f} against {median(curling):.2f} s"
        ratio = median_ratio(pushing, curling)
        yield Figure(f"First push to {name}, against curl", ratio, detail)
        whole, change = _bytes(server, first, second)
        detail = f"{change:,} of {whole:,} bytes"
        yield Figure(f"Bytes of a 1% change, {name}", 100 * change / whole, detail, unit="%")


def _seconds(server, path):
    start, update, store = _SERVERS[server]

    def push(url, folder):
        return [*BIBLIFT, "push", path, "--to", url + update, "--graph", _GRAPH, "--state", folder]

    def curl(url, _folder):
        login = ["--digest", "--user", ":".join(VIRTUOSO_LOGIN)] if server == "virtuoso" else []
        upload = ["-X", "POST", "-T", path, "-H", "Content-Type: application/n-triples"]
        # Without this header curl would first wait for a "100 Continue".
        return ["curl", "-fsS", *login, *upload, "-H", "Expect:", f"{url}{store}?graph={_GRAPH}"]

    def timed(command, attempts):
        with tempfile.TemporaryDirectory() as folder, start(Path(folder) / "data") as url:
            began = time.perf_counter()
            with suppress(ChildProcessError) if attempts > 1 else nullcontext():
                _run(command(url, folder))
                return time.perf_counter() - began
        return timed(command, attempts - 1)

    # Virtuoso now and then gives up on one huge upload; that attempt is not held against curl.
    times = [(timed(push, 1), timed(curl, 5)) for _ in range(ROUNDS)]
    return zip(*times, strict=True)


def _bytes(server, *paths):
    sent = []
    with (
        tempfile.TemporaryDirectory() as folder,
        _SERVERS[server][0](Path(folder) / "data") as url,
        Target(url, server, Path(folder)).proxied() as target,
    ):
        for path in paths:
            target.requests.clear()
            _run([*BIBLIFT, "push", path, *target.flags])
            sent.append(sum(len(f"{r.target}{r.headers}") + len(r.body) for r in target.requests))
    return sent


def _run(command):
    done = subprocess.run(command, env=os.environ | _LOGIN, capture_output=True, text=True)
    if done.returncode:
        raise ChildProcessError(f"{command}: {done.stderr}")
