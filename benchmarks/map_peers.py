"""`biblift map` beside maplib, Morph-KGC and hand-written rdflib, on the same OpenAlex records.

Each is a whole command, start-up included, that writes the graph of peers/biblift.yml as N-Triples.
Its time is the CPU time of all its threads and processes. Each peer has a virtual environment of
its own, which is made in the user's cache folder on the first run.
"""

import argparse
import gzip
import hashlib
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import platformdirs
import pyoxigraph

from tests.support import BIBLIFT, SHARED

RECORDS = 10_000
PEERS = {
    "maplib": ("maplib==0.20.26", "with_maplib.py"),
    "Morph-KGC": ("morph-kgc==2.10.0", "with_morph.py"),
    "rdflib": ("rdflib==7.2.1", "with_rdflib.py"),
}

_FILES = Path(__file__).with_name("peers")
_IDENTITY = re.compile(rb'(?<="https://openalex\.org/[WA])')
# A child's peak memory starts at its parent's, so the parent must be a small process.
_METER = """
import json, resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=sys.stderr)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
peak = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(json.dumps([used.ru_utime + used.ru_stime, peak]))
"""


class Row(NamedTuple):
    tool: str
    records: int
    triples: int
    seconds: float
    mebibytes: float
    same: bool
    """The set of triples is biblift's."""


def measure(records=RECORDS, rounds=3, peers=tuple(PEERS), cache=None):
    """A row for biblift, then one for each peer, with the least time and memory of the rounds."""
    cache = Path(cache or platformdirs.user_cache_path("biblift") / "peers")
    commands = {"biblift map": [*BIBLIFT, "map", "biblift.yml", "-o", "out.nt"]}
    for name in peers:
        requirement, script = PEERS[name]
        commands[name] = [str(_environment(cache, requirement)), script]
    costs = {name: [] for name in commands}
    graphs = {}
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(_FILES, Path(scratch, "run"))
        _write_records(folder / "works.jsonl", records)
        for turn in range(rounds):
            for name, command in commands.items():
                if turn == 0 or name != "rdflib":  # too slow for the noise to matter
                    costs[name].append(_cost(command, folder))
                if turn == 0:
                    graphs[name] = _fingerprint(folder / "out.nt")
                (folder / "out.nt").unlink(missing_ok=True)
    ours = graphs["biblift map"]
    return [
        Row(name, records, graph[0], *map(min, zip(*costs[name], strict=True)), graph == ours)
        for name, graph in graphs.items()
    ]


def _environment(cache, requirement):
    folder = cache / requirement.replace("==", "-")
    python, ready = folder / "bin" / "python", folder / "ready"
    if not ready.exists():
        print(f"installing {requirement} in {folder}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", requirement], check=True)
        ready.touch()
    return python


def _write_records(file, count):
    """The real records again and again, each time with new works and new authors."""
    with gzip.open(SHARED / "data" / "records" / "openalex.jsonl.gz") as stored:
        lines = [line for line in stored if json.loads(line).get("id")]
    with file.open("wb") as out:
        for number in range(count):
            copy, at = divmod(number, len(lines))
            out.write(_IDENTITY.sub(b"%d" % (copy + 100), lines[at]))


def _cost(command, folder):
    meter = [sys.executable, "-S", "-c", _METER, *command]
    return json.loads(subprocess.run(meter, cwd=folder, check=True, stdout=subprocess.PIPE).stdout)


def _fingerprint(file):
    """The number of distinct triples, and a digest of them that ignores order and spelling."""
    triples = pyoxigraph.parse(path=file, format=pyoxigraph.RdfFormat.N_TRIPLES)
    digests = {hashlib.blake2b(str(each).encode(), digest_size=12).digest() for each in triples}
    return len(digests), sum(map(int.from_bytes, digests))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=RECORDS)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=tuple(PEERS))
    parser.add_argument("--cache", type=Path, help="where the peers' environments are kept")
    ours, *peers = rows = measure(**vars(parser.parse_args()))
    print(f"{'':12} {'triples':>10} {'records/s':>10} {'MiB':>6}  output")
    for row in rows:
        speed, output = row.records / row.seconds, "same" if row.same else "differs"
        print(f"{row.tool:12} {row.triples:10,} {speed:10,.0f} {row.mebibytes:6,.0f}  {output}")
    if not all(row.same for row in peers):
        sys.exit("a peer's output differs, so the figures do not compare")
    best = min(peers, key=lambda row: row.seconds)
    print(
        f"biblift map is {best.seconds / ours.seconds:.1f} times as fast as {best.tool},"
        f" in {ours.mebibytes / best.mebibytes:.2f} of its memory"
    )


if __name__ == "__main__":
    main()
