"""Speed and memory of validation, beside orjson and pySHACL in the same run.

python -m benchmarks.validation [RECORDS.jsonl.gz]
"""

import gc
import gzip
import os
import pickle
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import orjson
import pyshacl
import rdflib

import biblift
from biblift.files.bundled import SHAPES
from biblift.validation.checker import Checker
from biblift.validation.engine import Engine

RECORDS = Path(__file__).resolve().parents[2] / "shared" / "data" / "records" / "crossref.jsonl.gz"
PEER_RECORDS = 200
BASES = ("https://a.example/", "https://b.example/", "https://c.example/")


def seconds(work) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def checks_of_an_export(records: Path, output: Path) -> list:
    """Export, and keep what each check was given."""
    given = []
    check = Engine.check

    def keep(engine, description, types):
        given.append(pickle.dumps((description, types)))
        return check(engine, description, types)

    Engine.check = keep
    try:
        biblift.export(records, output)
    finally:
        Engine.check = check
    return given


def while_exporting(records: Path, lines: list[bytes], output: Path) -> None:
    given = checks_of_an_export(records, output)
    gc.disable()  # Collections would measure the benchmark's own heap.
    floor = seconds(lambda: all(map(orjson.loads, lines)))
    check, spent = Checker([]).check, 0.0
    for start in range(0, len(given), 100):
        batch = [pickle.loads(each) for each in given[start : start + 100]]
        spent += seconds(lambda batch=batch: [check(*each) for each in batch])
    gc.enable()
    each = spent / len(lines) * 1e6
    print(f"checks in an export: {each:.1f} µs a record, {spent / floor:.2f} times orjson.loads")


def peer(lines: list[bytes], folder: Path) -> float:
    """pySHACL's triples per CPU second, parsing included."""
    sample = folder / "sample.nt"
    biblift.export(map(orjson.loads, lines[:: len(lines) // PEER_RECORDS or 1]), sample)
    shapes, data = rdflib.Graph(), rdflib.Graph()
    for path in SHAPES.glob("*.ttl"):
        shapes.parse(path)
    spent = seconds(lambda: pyshacl.validate(data.parse(sample), shacl_graph=shapes))
    print(f"pySHACL: {len(data) / spent:,.0f} triples a second on {len(data):,}")
    return len(data) / spent


def command(name: str, graph: Path, triples: int, peer_speed: float) -> None:
    # Peak memory is inherited on Linux, so a small process starts the one that is measured.
    launcher = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, capture_output=True);"
        "use = resource.getrusage(resource.RUSAGE_CHILDREN);"
        "print(use.ru_utime + use.ru_stime, use.ru_maxrss)"
    )
    validate = [sys.executable, "-m", "biblift", "validate", graph, "-o", os.devnull]
    said = subprocess.check_output([sys.executable, "-c", launcher, *validate])
    spent, kibibytes = map(float, said.split())
    print(
        f"biblift validate, {name}: {triples / spent:,.0f} triples a second on {triples:,},"
        f" {triples / spent / peer_speed:.0f} times pySHACL, {kibibytes / 1024:.0f} MiB"
    )


def main() -> None:
    records = Path(sys.argv[1]) if sys.argv[1:] else RECORDS
    lines = gzip.decompress(records.read_bytes()).splitlines()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        graph = folder / "graph.nt"
        while_exporting(records, lines, graph)
        peer_speed = peer(lines, folder)
        statements = graph.read_bytes().splitlines(keepends=True)
        command("as exported", graph, len(statements), peer_speed)
        # Under another base the same records make a graph of other nodes.
        ours = biblift.Options().base.encode()
        statements = [line.replace(ours, base.encode()) for base in BASES for line in statements]
        random.Random(0).shuffle(statements)
        with graph.open("wb") as file:
            file.writelines(statements)
        command(f"{len(BASES)} times as large, shuffled", graph, len(statements), peer_speed)


if __name__ == "__main__":
    main()
