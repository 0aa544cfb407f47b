"""The same works as BibTeX, RIS and CSL-JSON: the time to export each, and what they keep."""

import csv
from collections import Counter

import biblift
from benchmarks.measuring import Figure, cost, median_ratio
from tests.support import BIBLIFT, SHARED, shared_records

ENTRIES = 20_000
ROUNDS = 3
FORMS = {"BibTeX": "works.bib", "RIS": "works.ris"}


def figures(folder):
    yield from speed(folder)
    yield from read_back(folder)


def speed(folder):
    records = shared_records("records/crossref.jsonl.gz")
    files = [*FORMS.values(), "works.csl.json"]
    # Some records are skipped or rejected.
    count = ENTRIES
    while (exported := biblift.export(records[:count], folder / files[0]).exported) < ENTRIES:
        count += ENTRIES - exported + 50
    for file in files[1:]:
        biblift.export(records[:count], folder / file)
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
    def works(inputs):
        biblift.export(inputs, folder / "works.csv")
        with (folder / "works.csv").open(encoding="utf-8-sig", newline="") as lines:
            rows = csv.DictReader(lines)
            return Counter(
                (x["title"], x["authors"] or x["editors"], x["year"], x["doi"]) for x in rows
            )

    records = SHARED / "data" / "records"
    before = works(records)
    for form, file in FORMS.items():
        biblift.export(records, folder / file)
        kept = (before & works(folder / file)).total()
        name = f"Works whose title, creators, year and DOI our {form} gives back"
        yield Figure(name, 100 * kept / before.total(), f"{kept:,} of {before.total():,}", unit="%")
