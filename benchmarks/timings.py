"""The cost of every command, format, bundled query and API function, on a small and a large input.

It finds what is out of proportion, so each is run once, as a whole process with one job. The small
input is the examples, or the first records of a file. The large one is OpenAlex's real records,
unless a row names another; queries get a store of all real records.

Usage: python -m benchmarks.timings [GROUP ...]
"""

import bz2
import gzip
import json
import lzma
import os
import shutil
import sys
import tarfile
import tempfile
import time
import zipfile
from contextlib import chdir
from functools import cached_property
from pathlib import Path

import psutil
import pyoxigraph

import biblift
from benchmarks.measuring import Cost, cost, real_lines
from biblift.querying.preparing import bundled
from biblift.reading.streams import zstd
from tests.fetching.stand_in import Crossref
from tests.servers import oxigraph_server
from tests.serving.running import BROWSER, serving
from tests.support import BIBLIFT, EXAMPLES, SHARED

RECORDS, LISTS = SHARED / "data" / "records", SHARED / "data" / "lists"
LONGEST_QUERY = 10
"""Seconds by the clock."""
FEW = 4

_MAPPING = Path(__file__).with_name("peers") / "biblift.yml"
_COMPRESSIONS = {"gz": gzip, "zst": zstd, "xz": lzma, "bz2": bz2}
# What each kind of parameter can be. The one with the most statements is asked about.
_CANDIDATES = {
    "person": "?paper dblp:authoredBy ?value",
    "work": "?paper cito:cites ?value . ?value dblp:title []",
    "venue": "?paper dblp:publishedInStream ?value",
    "organisation": "?signature dblp:signatureInstitution ?value",
}
_WORKS = "SELECT ?publication { ?publication dblp:title [] } LIMIT 5000"
_TRIPLES = "CONSTRUCT WHERE { ?publication dblp:title ?title }"


class Size:
    """One of the two inputs. What is made of it lies in a folder of its own."""

    def __init__(self, folder, *, is_small):
        self.folder, self.is_small = folder, is_small
        self.records = EXAMPLES if is_small else RECORDS / "openalex.jsonl.gz"
        folder.mkdir()

    def run(self, *arguments, **keywords):
        return cost([*BIBLIFT, *arguments], cwd=self.folder, **keywords)

    def build(self, *arguments, **keywords):
        return self.run(*arguments, "--jobs=1", **keywords)

    def python(self, code):
        known = f"import biblift; records = {str(self.records)!r}"
        return cost([sys.executable, "-c", f"{known}; {code}"], cwd=self.folder)

    def lines(self, source):
        return real_lines(source)[: FEW if self.is_small else None]

    def file(self, name, content):
        (self.folder / name).write_bytes(content)
        return self.folder / name

    @cached_property
    def graph(self):
        self.build("export", self.records, "-o", "ready.nt")
        return self.folder / "ready.nt"

    @cached_property
    def store(self):
        self.run("load", EXAMPLES if self.is_small else RECORDS, "--store", "all")
        return self.folder / "all"

    @cached_property
    def largest(self):
        """A kind of parameter -> an IRI."""
        top = "SELECT ?value {{ {} }} GROUP BY ?value ORDER BY DESC(COUNT(*)) ?value LIMIT 1"
        asked = {kind: top.format(pattern) for kind, pattern in _CANDIDATES.items()}
        found = {kind: [*biblift.query(text, store=self.store)] for kind, text in asked.items()}
        return {kind: rows[0][0] if rows else "urn:x:none" for kind, rows in found.items()}


def commands(size):
    yield "export", size.build("export", size.records, "-o", "graph.ttl")
    yield "export --extras", size.build("export", size.records, "-o", "extras.ttl", "--extras")
    yield "validate", size.build("validate", size.records, check=False)
    yield "load", size.build("load", size.records, "--store", "store")
    yield "query, on records", size.build("query", "papers-per-year", size.records)
    [(doi,)] = biblift.query("SELECT (MIN(?d) AS ?doi) { ?p dblp:doi ?d }", store="store")
    yield "explain", size.build("explain", doi, size.records)
    with oxigraph_server(None) as url:
        push = "push", size.graph, "--to", f"{url}/update", "--state", "state"
        yield "push of the graph", size.build(*push)
        yield "push again", size.build(*push)
    yield "serve, to the home page", _served(size.folder / "store")
    api = Crossref(map(json.loads, size.lines("crossref-older")))
    api.largest_page = 1000
    with api.serving():
        selection = "--filter", "type:journal-article", "--api", api.url
        yield "fetch, crossref-older", size.run("fetch", "crossref", "-o", "fetched", *selection)
    size.file("works.jsonl", b"".join(size.lines("openalex")))
    yield "map", size.run("map", shutil.copy(_MAPPING, size.folder), "-o", "mapped.nt")
    yield "mappings", size.run("mappings", "openalex")
    (folder := size.folder / "project").mkdir()
    config = "--config", folder / "biblift.toml"
    yield "init", cost([*BIBLIFT, "init", "--base", "urn:x:", size.records], cwd=folder)
    yield "update, the first", size.build("update", *config)
    yield "changes", size.run("changes", *config)
    yield "update, unchanged", size.build("update", *config)
    yield "query, in the project", size.build("query", "papers-per-year", *config)
    yield "explain, in the project", size.build("explain", doi, *config)
    (folder / "corrections.yml").write_text(f"- {{work: '{doi}', set: {{title: Mended}}}}")
    yield "update, after a correction", size.build("update", *config)


def _served(store):
    began = time.perf_counter()
    with serving("--store", store) as server:
        server.client.get("/", headers=BROWSER).raise_for_status()
        first = psutil.Process(server.process.pid)
        processes = [first, *first.children()]
        cpu = sum(sum(each.cpu_times()[:2]) for each in processes)
        peak = max(each.memory_info().rss for each in processes) / 2**20
        return Cost(cpu, time.perf_counter() - began, peak, 0, "")


def inputs(size):
    def export(*files):
        return size.build("export", *files, "--format=ntriples")

    for source in ("crossref-older", "semanticscholar", "datacite", "csl", "dblp-search"):
        yield source, export(size.file(f"{source}.jsonl", b"".join(size.lines(source))))
    for suffix in ("bib", "ris", "csv", "txt"):
        files = sorted(LISTS.glob(f"*.{suffix}"), key=os.path.getsize)
        yield f"lists, .{suffix}", export(*files[: 1 if size.is_small else None])

    plain = size.folder / "datacite.jsonl"
    array = b"[%s]" % b",".join(size.lines("datacite"))
    yield "datacite, an array", export(size.file("array.json", array))
    for suffix, module in _COMPRESSIONS.items():
        packed = size.file(f"packed.{suffix}", module.compress(plain.read_bytes()))
        yield f"datacite, .{suffix}", export(packed)
    with tarfile.open("packed.tar", "w") as tar, zipfile.ZipFile("packed.zip", "w") as zipped:
        tar.add(plain, plain.name)
        zipped.write(plain, plain.name)
    for suffix in ("tar", "zip"):
        yield f"datacite, .{suffix}", export(f"packed.{suffix}")

    size.build("export", plain, "-o", "rdf.nt")
    for suffix in ("nt", "ttl", "nq", "trig", "rdf", "jsonld"):
        pyoxigraph.serialize(pyoxigraph.parse(path="rdf.nt"), f"given.{suffix}")
        yield f"datacite, validate .{suffix}", size.build("validate", f"given.{suffix}")


def outputs(size):
    for name in (".nt", ".nt.gz", ".nq", ".jsonld", "shards/", ".bib", ".ris", ".csl.json", ".csv"):
        yield name, size.build("export", size.records, "-o", f"out{name}")


def queries(size):
    for name, query in bundled().items():
        required = [each.name for each in query.parameters.values() if each.required]
        flags = [f"--param={each}={size.largest[each]}" for each in required]
        yield name, size.run("query", name, "--store", size.store, *flags)


def answers(size):
    for what, query, formats in [
        ("coauthor-network", "coauthor-network", "table tsv json spreadsheet graphml"),
        ("5,000 works", _WORKS, "bibtex ris csl-json works-csv"),
        ("all titles", _TRIPLES, "turtle json"),
    ]:
        for format in formats.split():
            spent = size.run("query", query, "--store", size.store, "--format", format)
            yield f"{format}, {what}", spent


def functions(size):
    asked = f"biblift.query('citation-network', store={str(size.store)!r})"
    yield "export", size.python("biblift.export(records, 'api.ttl')")
    yield "to_graph", size.python("biblift.to_graph(records)")
    yield "validate", size.python("biblift.validate(records)")
    yield "query, citation-network", size.python(asked)
    yield "to_frame of it", size.python(f"biblift.to_frame({asked})")
    with oxigraph_server(None) as url:
        push = f"biblift.push({str(size.graph)!r}, '{url}/update', state='api-state')"
        yield "push of the graph", size.python(push)
    yield "function", size.python("biblift.function('https://example.org/upper')(lambda x: x)")


GROUPS = {each.__name__: each for each in (commands, inputs, outputs, queries, answers, functions)}


def main(*groups):
    if unknown := set(groups) - set(GROUPS):
        sys.exit(f"unknown group {min(unknown)}; choose from {', '.join(GROUPS)}")
    print("| Group | What | Small: CPU s | MiB | Large: CPU s | MiB | s by the clock |")
    print("|---|---|--:|--:|--:|--:|--:|")
    too_slow = []
    with tempfile.TemporaryDirectory() as folder:
        small = Size(Path(folder, "small"), is_small=True)
        large = Size(Path(folder, "large"), is_small=False)
        for group in groups or GROUPS:
            with chdir(small.folder):
                least = dict(GROUPS[group](small))
            with chdir(large.folder):
                for name, most in GROUPS[group](large):
                    cells = (f"{x.cpu:.2f} | {x.mebibytes:.0f}" for x in (least[name], most))
                    row = group, name, *cells, f"{most.wall:.1f}"
                    print(f"| {' | '.join(row)} |", flush=True)
                    if group == "queries" and most.wall > LONGEST_QUERY:
                        too_slow.append(name)
    if too_slow:
        sys.exit(f"over {LONGEST_QUERY} s: {', '.join(too_slow)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
