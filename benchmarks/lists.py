"""The same works as BibTeX, RIS and CSL-JSON: the time to export each, and what they keep."""

import csv
from collections import Counter

import biblift
from benchmarks.measuring import Figure, cost, median_ratio
from tests.support import BIBLIFT, SHARED, shared_records

EVERY = 3
"""Every third record is timed."""
ROUNDS = 3
FORMS = {"BibTeX": "works.bib", "RIS": "works.ris"}


def figures(folder):
    yield from speed(folder)
    yield from read_back(folder)


def speed(folder):
    records = shared_records("records/crossref.jsonl.gz")
    files = [*FORMS.values(), "works.csl.json"]
    for file in files:
        exported = biblift.export(records[::EVERY], folder / file).exported
    seconds = {file: [] for file in files}
    for _ in range(ROUNDS):
        for file in files:
            command = [*BIBLIFT, "export", file, "-o", "graph.ttl", "--jobs", 1]
            seconds[file].append(cost(command, cwd=folder).cpu)
    plain = seconds[files[-1]]
    for form, file in FORMS.items():
        detail = f"{exported:,} works: {min(seconds[file]):.2f} against {min(plain):.2f} CPU s"
        yield Figure(
            f"Export of {form}, against CSL-JSON", median_ratio(seconds[file], plain), detail
        )


def read_back(folder):
    options = biblift.Options(jobs=None)

    def works(inputs):
        biblift.export(inputs, folder / "works.csv", options=options)
        with (folder / "works.csv").open(encoding="utf-8-sig", newline="") as lines:
            rows = csv.DictReader(lines)
            return Counter(
                (x["title"], x["authors"] or x["editors"], x["year"], x["doi"]) for x in rows
            )

    records = SHARED / "data" / "records"
    before = works(records)
    for form, file in FORMS.items():
        biblift.export(records, folder / file, options=options)
        kept = (before & works(folder / file)).total()
        name = f"Works whose title, creators, year and DOI our {form} gives back"
        yield Figure(name, 100 * kept / before.total(), f"{kept:,} of {before.total():,}", unit="%")
