"""A real server, started by the command line."""

import re
import signal
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass

import httpx

from tests.support import BIBLIFT

BROWSER = {"accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"}


@dataclass
class Server:
    url: str
    process: subprocess.Popen
    client: httpx.Client
    greeting: str
    """What it wrote until it was ready."""
    log: str = ""
    """What it wrote after its greeting, once it has stopped."""

    def ask(self, query):
        return self.client.post("/sparql", data={"query": query}, headers={"accept": "text/csv"})


def address_told(process, pattern):
    """The address that a starting server prints, and all that it has said by then."""
    said = ""
    while not (greeting := re.search(pattern, said)):
        line = process.stderr.readline()
        assert line, said
        said += line
    return greeting[1], said


@contextmanager
def serving(*arguments, program=BIBLIFT, **keywords):
    command = [*program, "serve", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **keywords) as process:
        try:
            url, said = address_told(process, r"Serving at (\S+)/ ")
            with httpx.Client(base_url=url, trust_env=False, timeout=120, verify=False) as client:
                server = Server(url, process, client, said)
                yield server
        finally:
            process.send_signal(signal.SIGINT)
            log = process.communicate(timeout=60)[1]
    server.log = log
    assert "Traceback" not in log, log
