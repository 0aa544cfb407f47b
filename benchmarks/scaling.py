"""Time, memory and disk from 100,000 to 1,000,000 records. It needs about 12 GB of disk."""

import json
import os
import threading
from contextlib import suppress

from benchmarks.identities import write_copies
from benchmarks.measuring import Figure, cost, real_lines
from tests.support import BIBLIFT

SIZES = (100_000, 1_000_000)
JOBS = 2


def figures(folder):
    lines = real_lines("crossref")
    (few, _, _), (many, triples, disk) = (_export(lines, records, folder) for records in SIZES)
    name = f"{SIZES[1]:,} records against {SIZES[0]:,}"
    detail = f"{many.wall:.0f} against {few.wall:.1f} s with {JOBS} jobs; {many.cpu:.0f} CPU s"
    yield Figure(f"Time for {name}", many.wall / few.wall, detail, most=11)
    detail = f"{many.mebibytes:.0f} against {few.mebibytes:.0f} MiB"
    yield Figure(f"Memory for {name}", many.mebibytes / few.mebibytes, detail, most=1.3)
    work, shards = (size / 1e9 for size in disk)
    detail = f"{triples:,} triples; {work:.1f} GB of work folder, {shards:.2f} GB of shards"
    yield Figure("Memory of the largest process", many.mebibytes, detail, most=500, unit=" MiB")


def _export(lines, records, folder):
    """To shards of N-Triples, as one would for a dump."""
    write_copies(lines, records, folder / "works.jsonl")
    flags = ["--format", "ntriples", "--jobs", JOBS, "--work-dir", "work", "--report", "r.json"]
    sizes, done = [0], threading.Event()

    def watch():
        while not done.wait(5):
            sizes.append(_bytes_in(folder / "work"))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        spent = cost([*BIBLIFT, "export", "works.jsonl", "-o", "shards/", *flags], cwd=folder)
    finally:
        done.set()
        watcher.join()
    report = json.loads((folder / "r.json").read_text())
    assert report["records"]["read"] == records
    assert report["records"]["merged"] == 0
    return spent, report["triples"], (max(sizes), _bytes_in(folder / "shards"))


def _bytes_in(folder):
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):
                total += os.path.getsize(os.path.join(parent, name))
    return total
