"""Servers for tests and benchmarks, on free loopback ports."""

import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl

import httpx
import pytest

VIRTUOSO_LOGIN = ("dba", "dba")
"""The account that every new Virtuoso database has."""

_START_SECONDS = 180
_VIRTUOSO_INI = """\
[Database]
DatabaseFile = virtuoso.db
ErrorLogFile = virtuoso.log
TransactionFile = virtuoso.trx
xa_persistent_file = virtuoso.pxa
[Parameters]
ServerPort = 127.0.0.1:{sql_port}
DisableUnixSocket = 1
NumberOfBuffers = 20000
MaxDirtyBuffers = 15000
[HTTPServer]
ServerPort = 127.0.0.1:{http_port}
ServerThreads = 10
[SPARQL]
ResultSetMaxRows = 10000
"""


def find_program(name):
    """A program beside this Python or on the PATH, else None."""
    return shutil.which(
        name, path=os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    )


needs_virtuoso = pytest.mark.skipif(
    find_program("virtuoso-t") is None,
    reason="needs virtuoso-t (Debian: virtuoso-opensource-7-bin)",
)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def oxigraph_server(folder):
    """Oxigraph with its data in `folder`, or in memory for None.

    Yields the base URL, under which are /query, /update and /store.
    """
    port = free_port()
    command = [find_program("oxigraph"), "serve", "--bind", f"127.0.0.1:{port}"]
    if folder is not None:
        Path(folder).mkdir(parents=True, exist_ok=True)
        command += ["--location", str(folder)]
    with _running(command, None, port, "/query") as base:
        yield base


@contextmanager
def virtuoso_server(folder):
    """Virtuoso with its data in `folder`.

    Yields the base URL, under which are /sparql and, with Digest login, /sparql-auth and
    /sparql-graph-crud-auth.
    """
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    port = free_port()
    (folder / "virtuoso.ini").write_text(_VIRTUOSO_INI.format(sql_port=free_port(), http_port=port))
    command = [find_program("virtuoso-t"), "+foreground", "+configfile", "virtuoso.ini"]
    with _running(command, folder, port, "/sparql") as base:
        yield base


@contextmanager
def _running(command, folder, port, query_path):
    base = f"http://127.0.0.1:{port}"
    process = subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    try:
        deadline = time.monotonic() + _START_SECONDS
        while not _answers(base + query_path):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{' '.join(command)} did not start")
            time.sleep(0.05)
        yield base
    finally:
        process.kill()
        process.wait()


def _answers(url):
    try:
        return httpx.get(url, params={"query": "ASK {}"}, trust_env=False, verify=False).is_success
    except httpx.TransportError:
        return False


@dataclass
class Request:
    method: str
    target: str
    headers: dict
    """With names in lower case."""
    body: bytes
    time: float = field(default_factory=time.monotonic)

    @property
    def path(self):
        return self.target.partition("?")[0]

    @property
    def parameters(self):
        return dict(parse_qsl(self.target.partition("?")[2]))


@dataclass
class Answer:
    status: int
    body: bytes = b""
    headers: dict = field(default_factory=dict)
    hang_up_after: int | None = None
    """Drop the connection after so many bytes of the body."""


@contextmanager
def scripted_server(answer_to):
    """A server that sends the Answer of `answer_to(request)`, or hangs up on None.

    Yields its base URL.
    """

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def handle(self):
            with suppress(ConnectionError):
                super().handle()

        def serve(self):
            length = int(self.headers.get("content-length", 0))
            headers = {name.lower(): value for name, value in self.headers.items()}
            request = Request(self.command, self.path, headers, self.rfile.read(length))
            answer = answer_to(request) if len(request.body) == length else None
            self.close_connection = answer is None or answer.hang_up_after is not None
            if answer is not None:
                self.send_response_only(answer.status)
                for name, value in {**answer.headers, "content-length": len(answer.body)}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(answer.body[: answer.hang_up_after])

        do_GET = do_POST = serve  # noqa: N815

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
