"""`biblift validate` on an exported N-Triples file, beside pySHACL. Both parse the file."""

import os
import random
import time

import orjson
import pyshacl
import rdflib

import biblift
from benchmarks.measuring import Figure, cost, real_lines
from biblift.files import SHAPES
from tests.support import BIBLIFT

PEER_EVERY = 100
BASES = (b"https://a.example/", b"https://b.example/", b"https://c.example/")


def figures(folder):
    lines, graph = real_lines("crossref"), folder / "graph.nt"
    triples = biblift.export(map(orjson.loads, lines), graph).triples
    validate = [*BIBLIFT, "validate", graph, "-o", os.devnull]
    small = cost(validate)
    ours, theirs = triples / small.cpu, _peer_speed(lines[::PEER_EVERY], folder / "sample.nt")
    detail = f"{ours:,.0f} against {theirs:,.0f} triples a CPU second"
    yield Figure("Speed of `validate`, against pySHACL", ours / theirs, detail)

    # Under another base the same records make a graph of other nodes.
    own = biblift.Options().base.encode()
    statements = graph.read_bytes().splitlines(keepends=True)
    statements = [line.replace(own, base) for base in BASES for line in statements]
    random.Random(0).shuffle(statements)
    with graph.open("wb") as file:
        file.writelines(statements)
    large = cost(validate)
    detail = f"{large.mebibytes:.0f} against {small.mebibytes:.0f} MiB"
    name = f"Memory of `validate` for {len(BASES)} times the triples, shuffled"
    yield Figure(name, large.mebibytes / small.mebibytes, detail)


def _peer_speed(lines, sample):
    biblift.export(map(orjson.loads, lines), sample)
    shapes, data = rdflib.Graph(), rdflib.Graph()
    for path in SHAPES.glob("*.ttl"):
        shapes.parse(path)
    began = time.process_time()
    conforms, _, text = pyshacl.validate(
        data.parse(sample), shacl_graph=shapes, allow_warnings=True
    )
    assert conforms, text
    return len(data) / (time.process_time() - began)
