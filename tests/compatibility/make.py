"""Have the release make the files in made/, from invented records.

    python -m tests.compatibility.make [PYTHON OF AN ENVIRONMENT THAT HAS THE RELEASE] [STORE]

With a name for a STORE, only that is made: a later release makes one for each new format. The
name "project" makes the folder of a user of commit 99227d8, with its settings and identities file.
The files stand for those on users' disks. Run this to add one, never to make a test pass.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir
from functools import partial
from pathlib import Path

import httpx

from benchmarks.environments import RELEASE, released_python
from tests.compatibility.files import (
    FETCHED_WORKS,
    GRAPH,
    MADE,
    MAPPINGS,
    RECORDS,
    STORE_BASE,
    WRITTEN,
    state_name,
)
from tests.fetching.stand_in import ROR, Crossref, OpenAlex
from tests.invented import author, authorship, crossref, issn, openalex
from tests.servers import Answer, oxigraph_server, scripted_server
from tests.sources.invented import ORCID, SOURCES, Person, Work
from tests.support import ROOT, write_lines

_FLAGS = """
import json
from importlib import import_module
from biblift.cli import COMMANDS

def values(option):
    return [] if option.is_flag else list(getattr(option.type, "choices", ["VALUE"]))

print(json.dumps({
    name: {
        flag: values(option)
        for option in import_module(f"biblift.cli.{name}").command.params
        for flag in option.opts if flag.startswith("-")
    }
    for name in COMMANDS
}, indent=1))
"""


PROJECT = {
    "biblift.toml": """version = 1
inputs = ["records.jsonl"]
match = "all"
identities = "identities.jsonl"
mappings = ["weights.yml", "conventions.yml", "crossref.yml"]

[dataset]
title = "Papers of Example University"
""",
    "weights.yml": """version: 1
match:
  works: {same: 0.5, limits: {cluster: 40, lead: 2}, weights: {same title: 2}}
  people: {doubt: -2, limits: {largest block: 20}, weights: {venues: 2}}
  references: {limits: {lead: 1}}
  institutions: {weights: {most used: 0.1}}
""",
    "conventions.yml": "version: 1\nconventions:\n  preprintServers: {Knot Notes: KnotRxiv}\n",
}


def main():
    python = sys.argv[1] if sys.argv[1:] else released_python()
    if sys.argv[2:]:
        with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
            shutil.copy(RECORDS, scratch)
            (_project if sys.argv[2] == "project" else _store)(partial(_run, python), sys.argv[2])
        return
    (MADE / "mappings").mkdir(parents=True, exist_ok=True)
    for name in (*MAPPINGS, "tables"):
        show = ["git", "show", f"{RELEASE}:mappings/{name}.yml"]
        (MADE / "mappings" / f"{name}.yml").write_bytes(subprocess.check_output(show, cwd=ROOT))
    write_lines(RECORDS, _library())
    write_lines(MADE / "sources.jsonl", _one_work_from_each_source())
    (MADE / "flags.json").write_bytes(subprocess.check_output([python, "-I", "-c", _FLAGS]))
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        shutil.copy(RECORDS, scratch)
        biblift = partial(_run, python)
        linked = ["--link-dblp", WRITTEN / "dblp.ttl", "--report", MADE / "report.json"]
        biblift("export", RECORDS.name, *linked, "-o", "graph.nt")
        (MADE / "queries.txt").write_bytes(biblift("query", "--list"))
        _store(biblift)
        _push_states(biblift)
        _fetch_folder(biblift)


def _run(python, *arguments, status=0):
    command = [python, "-I", "-m", "biblift", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, check=False)
    assert done.returncode == status, done.stderr.decode()
    return done.stdout


def _library():
    ada = author("Ada Example", None, "Example University") | {"ORCID": ORCID}
    ben, cy = author("Ben Example"), author("Cy Example")
    fern = {"container_title": ["Journal of Ferns"], "ISSN": ["1234-5679"], "page": "1-9"}
    cites = [{"DOI": "10.5555/moss"}, {"DOI": "10.5555/elsewhere"}]
    moss = {"type": "proceedings-article", "container_title": ["Gathering on Mosses"]}
    return [
        crossref("fern", ada, ben, cy, title=["Ferns of Zürich"], reference=cites, **fern),
        crossref("fern", ada, title=["An Older Version"], indexed="2020-01-01"),
        openalex(
            1,
            "fern",
            authorship("Ada Example", 1, None, ("Example University", ROR)),
            title="Ferns of Geneva",
            publication_year=2021,
        ),
        crossref("moss", ada, ben, page="10-19", **moss),
        crossref("spore", cy, page="20-29", container_title=["Pteridology Today"]),
        crossref("weed", cy, abstract="All about weeds."),
        crossref("lichen", author("Ada B. Example"), issued=None),
        openalex(2, None, authorship("A. Example", 2), authorship("Dora Example", 3)),
        crossref("figure", type="component"),
        crossref("untitled", cy, title=[]),
    ]


def _one_work_from_each_source():
    authors = [Person("Ada", "Example", orcid=ORCID), Person("Ben", "Example")]
    work = Work(authors=authors, pages="1-9", cites=["10.5555/moss"])
    return [write(work) for write in SOURCES.values()]


def _pack(name):
    shutil.make_archive(MADE / name, "zip", name)


def _store(biblift, name="store"):
    biblift("load", RECORDS.name, "--base", STORE_BASE, "--store", name)
    exported = biblift("export", RECORDS.name, "--base", STORE_BASE)
    (MADE / f"{name}.ttl").write_bytes(exported)
    _pack(name)


def _project(biblift, name):
    """Three runs leave true aliases, and false ones between two ORCIDs, places and journals."""

    def records(later):
        ada = author("Ada Quirk", later, ("University of Bremen", "Harvard University")[later > 1])
        journal = {"container_title": [f"Journal {later}"], "ISSN": [issn(later)]}
        knots = {"container_title": ["Knot Letters"], "ISSN": [issn(7)] * (later > 1)}
        team = author("Ottilie Quandt"), author("Bo Lund", 5 * (later > 1))
        earlier = [crossref("first", author("Wei Wang"), *team, year=1999)] * (later > 1)
        return [
            crossref("changed", ada, **journal),
            crossref("knots", author("Wei Wang"), *team, **knots),
            openalex(1, "late" if later > 1 else None, authorship("Cy Gamma", 9)),
            *earlier,
        ]

    Path(name).mkdir()
    with chdir(name):
        for file, text in PROJECT.items():
            Path(file).write_text(text, encoding="utf-8")
        Path("crossref.yml").write_bytes(biblift("mappings", "crossref"))
        for later in (1, 2, 2):
            write_lines(Path("records.jsonl"), records(later))
            biblift("export", "-o", "graph.nt")
    _pack(name)


def _push_states(biblift):
    """Each folder has the state, and the triples that the server held when it was written."""
    loses_answers = False

    def relay(request):
        headers = {name: value for name, value in request.headers.items() if name != "host"}
        reply = client.request(
            request.method, request.target, headers=headers, content=request.body
        )
        if loses_answers and request.path == "/store" and request.body:
            return None
        kind = {"content-type": reply.headers.get("content-type", "text/plain")}
        return Answer(reply.status_code, reply.content, kind)

    def keep(name):
        Path(name).mkdir()
        shutil.copy(Path("state", state_name(f"{url}/update")), f"{name}/state.sqlite")
        held = client.get(
            "/store", params={"graph": GRAPH}, headers={"accept": "application/n-triples"}
        )
        Path(name, "server.nt").write_bytes(held.raise_for_status().content)
        _pack(name)

    with (
        oxigraph_server(None) as server,
        httpx.Client(base_url=server, trust_env=False) as client,
        scripted_server(relay) as url,
    ):
        flags = ["--to", f"{url}/update", "--graph", GRAPH, "--state", "state", "--retries", 0]
        biblift("push", RECORDS.name, *flags)
        keep("finished-push")
        loses_answers = True
        Path("late.json").write_text(json.dumps(crossref("late")))
        biblift("push", RECORDS.name, "late.json", *flags, status=3)
        keep("interrupted-push")


def _fetch_folder(biblift):
    """The fetch from Crossref is finished; that from OpenAlex stopped after its first page."""
    for api, script, status in ((Crossref, {}, 0), (OpenAlex, {2: lambda _: Answer(503)}, 3)):
        with api(map(api.work, range(FETCHED_WORKS))).serving() as server:
            server.script = script
            flags = ["--ror", ROR, "--api", server.url, "--retries", 0]
            biblift("fetch", api.source, *flags, "-o", "fetched", status=status)
    _pack("fetched")


if __name__ == "__main__":
    main()
