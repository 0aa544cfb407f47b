"""Time, memory and disk from 100,000 to 1,000,000 records. It needs about 12 GB of disk.

The inputs are real Crossref records under new identities.
"""

import os
import re
import shutil
import threading
from contextlib import suppress
from itertools import count, islice
from statistics import fmean
from string import ascii_lowercase
from typing import NamedTuple
from zlib import crc32

import orjson

from benchmarks.measuring import Figure, cost, real_lines
from tests.invented import isbn, issn, orcid
from tests.support import BIBLIFT

SIZES = (100_000, 1_000_000)
DUMP_SAMPLE = 300_000
"""It is exported as the manual advises for a whole dump."""
DUMP = 180_000_000

# Every fourth copy keeps its people and venues, so that some of them grow very large.
_KEEPS_NAMES = 4
# Every twentieth record gets an author of one name: 50,000 of a million.
_SIGNED_BY_ONE_NAME = 20


def figures(folder):
    lines, (few, many) = real_lines("crossref"), SIZES
    for records in (few, many, DUMP_SAMPLE):
        (folder / str(records)).mkdir()
        _write_copies(lines, records, folder / str(records) / "works.jsonl")
    before, large, after = (_export(records, folder) for records in (few, many, few))
    name, small = f"{many:,} records against {few:,}", fmean([before.cpu, after.cpu])
    detail = f"{large.cpu:,.0f} against {before.cpu:.0f} and {after.cpu:.0f} CPU s"
    yield Figure(f"Time for {name}", large.cpu / small, detail)
    peak = max(before.mebibytes, after.mebibytes)
    detail = (
        f"{large.mebibytes:.0f} against {peak:.0f} MiB; {large.triples:,} triples; "
        f"{large.work:.1f} GB of work folder, {large.shards:.2f} GB of shards"
    )
    yield Figure(f"Memory for {name}", large.mebibytes / peak, detail)

    sample, times = _export(DUMP_SAMPLE, folder, "--match=none"), DUMP / DUMP_SAMPLE
    detail = (
        f"{times * sample.work:,.0f} GB of work folder, {times * sample.shards:,.0f} GB of shards; "
        f"{DUMP_SAMPLE:,} records took {sample.cpu:.0f} CPU s and {sample.mebibytes:.0f} MiB"
    )
    name = f"Estimate for {DUMP:,} records with `--match none`"
    yield Figure(name, round(times * sample.cpu / 3600), detail, unit=" CPU hours")


class _Export(NamedTuple):
    cpu: float
    mebibytes: float
    triples: int
    work: float
    """Gigabytes, as for the shards."""
    shards: float


def _export(records, parent, *flags):
    """To shards of N-Triples, as one would for a dump."""
    folder = parent / str(records)
    flags = [*flags, "--jobs=2", "--format=ntriples", "--work-dir=work"]
    sizes, done = [0], threading.Event()

    def watch():
        while not done.wait(2):
            sizes.append(_bytes_in(folder / "work"))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        spent = cost([*BIBLIFT, "export", "works.jsonl", "-o", "shards/", *flags], cwd=folder)
    finally:
        done.set()
        watcher.join()
    # A report would hold every join in memory.
    summary = re.search(rf"^{records:,} records read: .*; ([\d,]+) triples$", spent.message, re.M)
    assert summary, spent.message
    assert "merged" not in summary[0]
    triples = int(summary[1].replace(",", ""))
    disk = max(sizes) / 1e9, _bytes_in(folder / "shards") / 1e9
    for made in ("work", "shards"):
        shutil.rmtree(folder / made, ignore_errors=True)
    return _Export(spent.cpu, spent.mebibytes, triples, *disk)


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
