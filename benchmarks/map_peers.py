"""`biblift map` beside maplib, Morph-KGC and hand-written rdflib, on the same OpenAlex records.

Each is a whole command, start-up included, that writes the graph of peers/biblift.yml as N-Triples.
Its time is the CPU time of all its threads and processes. Each peer has a virtual environment of
its own, which is made in the user's cache folder on the first run.
"""

import hashlib
import json
import re
import shutil
from pathlib import Path

import pyoxigraph

from benchmarks.environments import peer_python
from benchmarks.measuring import Figure, cost, real_lines
from tests.support import BIBLIFT

RECORDS = 10_000
ROUNDS = 3
PEERS = {
    "maplib": ("maplib==0.20.26", "with_maplib.py"),
    "Morph-KGC": ("morph-kgc==2.10.0", "with_morph.py"),
    "rdflib": ("rdflib==7.2.1", "with_rdflib.py"),
}

_OURS = "biblift"
_FILES = Path(__file__).with_name("peers")
_IDENTITY = re.compile(rb'(?<="https://openalex\.org/[WA])')


def figures(folder):
    commands = {_OURS: [*BIBLIFT, "map", "biblift.yml", "-o", "out.nt"]}
    for name, (requirement, script) in PEERS.items():
        commands[name] = [peer_python(requirement), script]
    shutil.copytree(_FILES, folder, dirs_exist_ok=True)
    _write_records(folder / "works.jsonl", RECORDS)
    costs = {name: [] for name in commands}
    graphs = {}
    for turn in range(ROUNDS):
        for name, command in commands.items():
            if turn == 0 or name != "rdflib":  # too slow for the noise to matter
                costs[name].append(cost(command, cwd=folder))
            if turn == 0:
                graphs[name] = _fingerprint(folder / "out.nt")
            (folder / "out.nt").unlink(missing_ok=True)
    assert len(set(graphs.values())) == 1, f"the outputs differ: {graphs}"

    ours, *others = (min(costs[name]) for name in commands)
    peers = sorted(zip(others, PEERS, strict=True))
    for peer, name in peers:
        detail = f"{RECORDS / ours.cpu:,.0f} against {RECORDS / peer.cpu:,.0f} records a CPU second"
        yield Figure(f"Speed of `map`, against {name}", peer.cpu / ours.cpu, detail)
    fastest, name = peers[0]
    detail = f"{ours.mebibytes:.0f} against {fastest.mebibytes:.0f} MiB"
    share = ours.mebibytes / fastest.mebibytes
    yield Figure(f"Memory of `map`, against {name}", share, detail)


def _write_records(file, count):
    """The real records again and again, each time with new works and new authors."""
    lines = [line for line in real_lines("openalex") if json.loads(line).get("id")]
    with file.open("wb") as out:
        for number in range(count):
            copy, at = divmod(number, len(lines))
            out.write(_IDENTITY.sub(b"%d" % (copy + 100), lines[at]))


def _fingerprint(file):
    """The number of distinct triples, and a digest of them that ignores order and spelling."""
    triples = pyoxigraph.parse(path=file, format=pyoxigraph.RdfFormat.N_TRIPLES)
    digests = {hashlib.blake2b(str(each).encode(), digest_size=12).digest() for each in triples}
    return len(digests), sum(map(int.from_bytes, digests))
