"""`--link-dblp` on an invented dump in N-Triples, beside pyoxigraph's parsing of that dump."""

import json
import os
import time

import pyoxigraph

from benchmarks.measuring import Figure, cost
from tests.support import BIBLIFT

SCHEMA = "https://dblp.org/rdf/schema#"
TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
WORKS = 200
TRIPLES = 3_000_000


def record(number):
    """A publication with three signatures, as lines."""
    work = f"<https://dblp.org/rec/journals/example/Work{number}>"
    own = [
        f"{TYPE} <{SCHEMA}Article>",
        f"<{SCHEMA}doi> <https://doi.org/10.5555/W{number}>",
        f'<{SCHEMA}title> "A Study of the Example with the Number {number}."',
        f'<{SCHEMA}yearOfPublication> "2019"^^<http://www.w3.org/2001/XMLSchema#gYear>',
        f'<{SCHEMA}pagination> "1-10"',
        f'<{SCHEMA}publishedIn> "J. Ex."',
    ]
    others = []
    for ordinal in (1, 2, 3):
        signature, person = f"_:s{number}_{ordinal}", f"<https://dblp.org/pid/{ordinal}/{number}>"
        own += [f"<{SCHEMA}hasSignature> {signature}", f"<{SCHEMA}authoredBy> {person}"]
        others += [
            f"{signature} {TYPE} <{SCHEMA}AuthorSignature>",
            f'{signature} <{SCHEMA}signatureDblpName> "Ada Alpha {ordinal:04}"',
            f"{signature} <{SCHEMA}signatureCreator> {person}",
            f'{signature} <{SCHEMA}signatureOrdinal> "{ordinal}"',
            f"{signature} <{SCHEMA}signaturePublication> {work}",
            f"{person} {TYPE} <{SCHEMA}Person>",
        ]
    return [f"{work} {each} .\n" for each in own] + [f"{each} .\n" for each in others]


def figures(folder):
    dump, works, graph = (folder / each for each in ("dblp.nt", "works.jsonl", "graph.nt"))
    records = TRIPLES // len(record(0))
    with dump.open("w") as stream:
        for number in range(records):
            stream.writelines(record(number))
    began = time.process_time()
    triples = sum(1 for _ in pyoxigraph.parse(path=dump))
    parsing = time.process_time() - began
    numbers = range(0, records, max(1, records // WORKS))

    def link(*further):
        common = {"type": "journal-article", "title": ["A Study"], "publisher": "Example"}
        dois = (f"10.5555/w{each}" for each in (*numbers, *further))
        works.write_text("\n".join(json.dumps({"DOI": doi, **common}) for doi in dois))
        command = [*BIBLIFT, "export", works, "--link-dblp", dump, "--jobs=1", "-o", graph]
        spent = cost(command, env={**os.environ, "BIBLIFT_CACHE": str(folder)})
        assert graph.read_text().count(f"{TYPE} <{SCHEMA}AuthorSignature>") == 3 * len(numbers)
        return spent

    first, later = link(), link("new")
    detail = (
        f"{len(numbers)} works, {triples:,} triples: {first.cpu:.1f} against {parsing:.1f} CPU s,"
        f" in {first.mebibytes:.0f} MiB"
    )
    yield Figure("First export, against parsing the dump", first.cpu / parsing, detail)
    detail = f"{later.cpu:.1f} against {first.cpu:.1f} CPU s"
    yield Figure("Next export, with a new DOI, against the first", later.cpu / first.cpu, detail)
