"""Time, memory and disk from 100,000 to 1,000,000 records. It needs about 12 GB of disk.

The inputs are real Crossref records under new identities.
"""

import json
import os
import threading
from contextlib import suppress
from itertools import count, islice
from string import ascii_lowercase
from zlib import crc32

import orjson

from benchmarks.measuring import Figure, cost, real_lines
from tests.invented import isbn, issn, orcid
from tests.support import BIBLIFT

SIZES = (100_000, 1_000_000)
JOBS = 2

# Every fourth copy keeps its people and venues, so that some of them grow very large.
_KEEPS_NAMES = 4
# Every twentieth record gets an author of one name: 50,000 of a million.
_SIGNED_BY_ONE_NAME = 20


def figures(folder):
    lines = real_lines("crossref")
    costs = {"": [], " with `--match all`": []}
    for records in SIZES:
        _write_copies(lines, records, folder / "works.jsonl")
        for runs, flags in zip(costs.values(), ([], ["--match", "all"]), strict=True):
            runs.append(_export(records, folder, flags))
    for label, ((few, _, _), (many, triples, disk)) in costs.items():
        name = f"{SIZES[1]:,} records against {SIZES[0]:,}{label}"
        detail = f"{many.cpu:.0f} against {few.cpu:.1f} CPU s; {many.wall:.0f} s with {JOBS} jobs"
        yield Figure(f"Time for {name}", many.cpu / few.cpu, detail)
        work, shards = (size / 1e9 for size in disk)
        detail = (
            f"largest process {many.mebibytes:.0f} against {few.mebibytes:.0f} MiB; {triples:,} "
            f"triples; {work:.1f} GB of work folder, {shards:.2f} GB of shards"
        )
        yield Figure(f"Memory for {name}", many.mebibytes / few.mebibytes, detail)


def _export(records, folder, flags):
    """To shards of N-Triples, as one would for a dump."""
    flags = [
        *flags,
        "--format",
        "ntriples",
        "--jobs",
        JOBS,
        "--work-dir",
        "work",
        "--report",
        "r.json",
    ]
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
    assert report["records"]["merged"] < records / 100
    return spent, report["triples"], (max(sizes), _bytes_in(folder / "shards"))


def _bytes_in(folder):
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):
                total += os.path.getsize(os.path.join(parent, name))
    return total


def _write_copies(lines, records, path):
    """Write so many records. Each round through the lines cites within itself."""
    copies = (_renamed(orjson.loads(line), copy) for copy in count() for line in lines)
    with path.open("wb") as file:
        for number, record in enumerate(islice(copies, records)):
            if number % _SIGNED_BY_ONE_NAME == 0:
                record["author"] = [{"given": "Wei", "family": "Wang"}, *record.get("author", ())]
            file.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))


def _renamed(record, copy):
    for holder in (record, *record.get("reference", ())):
        if "DOI" in holder:
            holder["DOI"] += f".{copy}"
    if copy % _KEEPS_NAMES == 0:
        return record
    word = ascii_lowercase[copy // 26 % 26] + ascii_lowercase[copy % 26]

    def number(identifier, digits):
        return crc32(f"{identifier} {copy}".encode()) % 10**digits

    for person in (*record.get("author", ()), *record.get("editor", ())):
        if "family" in person:
            person["family"] += word
        if "ORCID" in person:
            person["ORCID"] = f"https://orcid.org/{orcid(number(person['ORCID'], 9))}"
        for affiliation in person.get("affiliation", ()):
            affiliation["name"] = f"{affiliation.get('name', '')} {word}"
    record["ISSN"] = [issn(number(each, 7)) for each in record.get("ISSN", ())]
    record["ISBN"] = [isbn(number(each, 8)) for each in record.get("ISBN", ())]
    record["container-title"] = [f"{title}{word}" for title in record.get("container-title", ())]
    return record
