"""`--link-dblp` on an invented dump in N-Triples, beside the release.

The second run has the same works. The third has one more, which the dump lacks. Without matching,
only the dump's DOIs are read, and none of its titles.

Usage: python -m benchmarks.linking [TRIPLES [PYTHON_OF_THE_RELEASE]]
"""

import json
import os
import sys
import tempfile
from pathlib import Path

from benchmarks.environments import released_python
from benchmarks.measuring import cost

SCHEMA = "https://dblp.org/rdf/schema#"
TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
WORKS = 200
WITH_NEW_DOI = "third run, with a new DOI"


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


def main(triples=3_000_000, release=None):
    records = int(triples) // len(record(0))
    with tempfile.TemporaryDirectory() as name:
        dump, works, graph = (Path(name, each) for each in ("dblp.nt", "works.jsonl", "graph.nt"))
        with dump.open("w") as stream:
            for number in range(records):
                stream.writelines(record(number))
        common = {"type": "journal-article", "title": ["A Study"], "publisher": "Example"}
        numbers = range(0, records, max(1, records // WORKS))
        works.write_text("\n".join(json.dumps({"DOI": f"10.5555/w{n}", **common}) for n in numbers))
        export = ["-m", "biblift", "export", works, "--link-dblp", dump, "--jobs", 1, "-o", graph]
        print("| Run | CPU seconds | Times as fast |\n|---|---|---|")
        seconds = []
        ours = [sys.executable, *export, "--match"]
        for title, command in [
            ("the release", [release or released_python(), "-I", *export]),
            ("first run, without matching works", [*ours, "preprints"]),
            ("first run", [*ours, "works", "--refresh-dblp"]),
            ("second run", [*ours, "works"]),
            (WITH_NEW_DOI, [*ours, "works"]),
        ]:
            if title == WITH_NEW_DOI:
                with works.open("a") as stream:
                    stream.write("\n" + json.dumps({"DOI": "10.5555/new", **common}))
            seconds.append(cost(command, env={**os.environ, "BIBLIFT_CACHE": name}).cpu)
            assert graph.read_text().count(f"{TYPE} <{SCHEMA}AuthorSignature>") == 3 * len(numbers)
            print(f"| {title} | {seconds[-1]:.1f} | {seconds[0] / seconds[-1]:.1f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
