"""Institutions beyond the labelled sets' own figures: `python -m benchmarks.institutions`."""

import gzip
import json
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from unittest.mock import patch

import pyoxigraph

import biblift
from benchmarks.identity import SETS
from benchmarks.measuring import Figure
from biblift.files import MAPPINGS
from biblift.rdf.terms import PREFIXES
from biblift.reading.yaml_file import load_yaml
from biblift.spelling import folded_words
from tests.support import SHARED, write_lines

DUMP = SHARED / "data" / "ror" / "records.json.gz"


def affiliation_of(organisation):
    name = next(each["value"] for each in organisation["names"] if "ror_display" in each["types"])
    place = organisation["locations"][0]["geonames_details"]
    return f"{name}, {place['name']}, {place['country_name']}"


def placements(folder, kind="education"):
    """For each active organisation of a kind: its text, its id, and where the text leads."""
    everyone = json.loads(gzip.decompress(DUMP.read_bytes()))
    chosen = [each for each in everyone if each["status"] == "active" and kind in each["types"]]
    texts = list(map(affiliation_of, chosen))
    records = [
        {
            "DOI": f"10.5555/{number}",
            "type": "journal-article",
            "title": [f"Paper {number}"],
            "author": [{"family": "Tarnow", "affiliation": [{"name": text}]}],
        }
        for number, text in enumerate(texts)
    ]
    options = biblift.Options(match="institutions", ror_data=DUMP, jobs=1)
    biblift.export(write_lines(folder / "ror.jsonl", records), folder / "ror.nt", options=options)
    found = [set() for _ in texts]
    for quad in pyoxigraph.parse(path=folder / "ror.nt"):
        if quad.predicate.value == f"{PREFIXES['dblp']}signatureInstitution":
            number = quad.subject.value.rpartition("/")[2].partition("#")[0]
            found[int(number)].add(quad.object.value)
    return list(zip(texts, [each["id"] for each in chosen], found, strict=True))


def own_names(folder):
    """Whether ROR's own name with town and country leads to its id."""
    results = placements(folder)
    right = sum(found == {own} for _, own, found in results)
    wrong = sum(
        any(each.startswith("https://ror.org/") for each in found - {own})
        for _, own, found in results
    )
    for name, count in (("its own id alone", right), ("another id", wrong)):
        detail = f"{count:,} of {len(results):,} active educational institutions"
        yield Figure(f"ROR's name leads to {name}", 100 * count / len(results), detail, "%")


def table_from(sets):
    """The table of words, with only the well-known institutions that texts of these sets name."""
    texts = []
    for each in sets:
        with gzip.open(each / "records.jsonl.gz") as lines:
            texts += [json.loads(line)["author"][0]["affiliation"][0]["name"] for line in lines]
    seen = " | ".join(" ".join(folded_words(text)) for text in texts)

    def is_seen(name):
        return f" {' '.join(folded_words(name))} " in f" {seen} "

    table = load_yaml(MAPPINGS / "institution-words.yml")
    for home, entries in table["well known"].items():
        names = [entry.split(" = ") for entry in entries]
        kept = [[own[0], *filter(is_seen, own[1:])] for own in names if any(map(is_seen, own))]
        table["well known"][home] = list(map(" = ".join, kept))
    table["short names"] = {x: name for x, name in table["short names"].items() if is_seen(x)}
    return table


def export_with(table, records, graph):
    with patch("biblift.resolving.institutions.vocabulary.load_yaml", return_value=table):
        biblift.export(records, graph, options=biblift.Options(match="institutions", jobs=1))


def cross_validated(folder):
    sets, graph = sorted(SETS.glob("institutions-*")), folder / "graph.nt"
    for held_out in sets:
        table = table_from(each for each in sets if each != held_out)
        # A process reads the table once.
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            process.submit(export_with, table, held_out / "records.jsonl.gz", graph).result()
        command = [sys.executable, SHARED / "tools" / "score_identity.py", held_out, graph]
        *_, precision, _, _, _, f1 = subprocess.check_output(command, text=True).split()
        yield Figure(f"F1 on `{held_out.name}`", float(f1), f"precision {precision}", "")


def figures(folder):
    yield from own_names(folder)
    yield from cross_validated(folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for figure in figures(Path(scratch)):
            print(f"{figure.name}: {figure.value:.3f}{figure.unit} ({figure.detail})")
