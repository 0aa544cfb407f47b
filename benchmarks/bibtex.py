"""How our lists compare: the BibTeX with dblp's own, and the CSL-JSON with itself when read back.

python -m benchmarks.bibtex [--misses] [--all]
"""

import argparse
import csv
import tempfile
from collections import Counter
from pathlib import Path

import pybtex.database
from pylatexenc.latex2text import LatexNodes2Text

import biblift
from biblift.spelling import comparable
from tests.support import SHARED, shared_records

FIELDS = ("type", "author", "editor", "title", "booktitle", "pages", "publisher", "year", "doi")
READ_BACK = ("title", "authors", "editors", "year", "venue")


def fields_of(entry):
    names = {role: " and ".join(map(str, people)) for role, people in entry.persons.items()}
    return {"type": entry.type, **entry.fields, **names}


def against_dblp(folder, misses):
    """For each field that dblp has: how often ours is equal, and equal in letters and digits."""
    pairs = shared_records("dblp/bibtex.jsonl.gz")
    as_text = LatexNodes2Text().latex_to_text
    counts = Counter()
    for source in sorted({pair["source"] for pair in pairs}):
        own = [pair for pair in pairs if pair["source"] == source]
        biblift.export([pair["record"] for pair in own], folder / "ours.bib")
        entries = pybtex.database.parse_file(folder / "ours.bib").entries.values()
        by_doi = {entry.fields.get("doi", "").lower(): fields_of(entry) for entry in entries}
        for pair in own:
            (entry,) = pybtex.database.parse_string(pair["bibtex"], "bibtex").entries.values()
            for field, theirs in fields_of(entry).items():
                ours = by_doi.get(pair["doi"].lower(), {}).get(field, "")
                alike = ours == theirs or comparable(as_text(ours)) == comparable(as_text(theirs))
                counts.update(
                    {(field, "all"): 1, (field, "equal"): ours == theirs, (field, "alike"): alike}
                )
                if misses and field in FIELDS and ours != theirs:
                    print(f"{pair['doi']} {field}: {ours!r}, dblp {theirs!r}")
    print("| Field | In dblp | Equal | Equal in letters and digits |\n|---|--:|--:|--:|")
    for field in FIELDS:
        total = counts[field, "all"]
        equal, alike = counts[field, "equal"] / total, counts[field, "alike"] / total
        print(f"| `{field}` | {total} | {equal:.1%} | {alike:.1%} |")


def read_back(inputs, folder):
    """The number of works, and each (field, before, after) that our CSL-JSON does not keep."""

    def rows(source):
        biblift.export(source, folder / "works.csv")
        with (folder / "works.csv").open(encoding="utf-8-sig", newline="") as lines:
            return list(csv.DictReader(lines))

    biblift.export(inputs, folder / "works.csl.json")
    before = rows(inputs)
    # A work without a DOI gets a new IRI, so it is known by what it says.
    after = {}
    for row in rows(folder / "works.csl.json"):
        after[row["doi"] or (row["url"], row["title"], row["year"], row["authors"])] = row
    changes = []
    for row in before:
        again = after.get(row["doi"] or (row["url"], row["title"], row["year"], row["authors"]))
        if again is None:
            changes.append(("work", row["key"], None))
        else:
            changes += [(key, row[key], again[key]) for key in READ_BACK if row[key] != again[key]]
    return len(before), changes


def main():
    parser = argparse.ArgumentParser("python -m benchmarks.bibtex", description=__doc__)
    parser.add_argument("--misses", action="store_true", help="print each difference")
    parser.add_argument("--all", action="store_true", help="parse and read back all real records")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        against_dblp(folder, arguments.misses)
        if arguments.all:
            records = SHARED / "data" / "records"
            exported = biblift.export(records, folder / "all.bib").exported
            entries = len(pybtex.database.parse_file(folder / "all.bib").entries)
            print(f"\n{exported:,} works, {entries:,} entries that pybtex reads")
            works, changes = read_back(records, folder)
            print(f"{works:,} works read back; changed: {dict(Counter(c[0] for c in changes))}")
            for change in changes if arguments.misses else ():
                print(change)


if __name__ == "__main__":
    main()
