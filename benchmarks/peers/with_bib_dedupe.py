"""bib-dedupe's duplicates in a file of CSL items: `with_bib_dedupe.py RECORDS.jsonl.gz OUT.nt`.

Each cluster is written as one subject with its records, which is all that the scorer reads.
"""

import gzip
import json
import sys

import pandas as pd
from bib_dedupe.bib_dedupe import block, cluster, match, prep

DERIVED = "http://www.w3.org/ns/prov#wasDerivedFrom"
TYPES = {"paper-conference": "inproceedings", "chapter": "inbook", "book": "book"}


def name(person):
    parts = (person.get(part) for part in ("family", "given", "literal"))
    return ", ".join(filter(None, parts))


def entry(item):
    kind = TYPES.get(item["type"], "article")
    return {
        "ID": item["id"],
        "ENTRYTYPE": kind,
        "title": item.get("title", ""),
        "author": " and ".join(map(name, item.get("author", ()))),
        "year": str(item["issued"]["date-parts"][0][0]) if "issued" in item else "",
        "journal" if kind == "article" else "booktitle": item.get("container-title", ""),
        "volume": item.get("volume", ""),
        "number": item.get("issue", ""),
        "pages": item.get("page", ""),
    }


if __name__ == "__main__":
    with gzip.open(sys.argv[1]) as lines:
        entries = pd.DataFrame([entry(json.loads(line)) for line in lines]).fillna("")
    clusters = cluster(match(block(prep(entries, cpu=1), cpu=1), cpu=1))
    first = {record: min(members) for members in clusters for record in members}
    with open(sys.argv[2], "w", encoding="utf-8") as graph:
        for record in entries["ID"]:
            work = first.get(record, record)
            print(f"<urn:work:{work}> <{DERIVED}> <urn:biblift:csl:{record}> .", file=graph)
