"""How often an export, without --link-dblp, says what dblp's editors recorded for the same DOI.

python -m benchmarks.agreement [--misses] [--rules-only]
"""

import argparse
import csv
import gzip
import json
import re
import tempfile
import zlib
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple
from unittest import mock
from urllib.parse import unquote

import pyoxigraph

import biblift
from biblift.merging.venues import VenueNames, tables
from tests.support import SHARED

DBLP = "https://dblp.org/rdf/schema#"
TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
TARGETS = {
    "crossref": {"type": 99, "title": 96, "year": 99, "creators": 99.5, "venue": 75},
    "openalex": {"type": 93, "title": 90, "year": 96, "creators": 99.5, "venue": 55},
}
VENUE_TARGETS = {"pairs-wide.jsonl.gz": 88, "journals.tsv": 95, "proceedings.tsv": 78}
PARTS = ("all", "tuning", "held out")


class Comparison(NamedTuple):
    source: str
    field: str
    doi: str
    ours: str | None
    dblps: str

    @property
    def part(self):
        """A third of the DOIs was not looked at while the rules were written."""
        return "tuning" if zlib.crc32(self.doi.encode()) % 3 else "held out"


class Share(NamedTuple):
    agreeing: int
    compared: int

    @property
    def percent(self):
        return 100 * self.agreeing / self.compared


def exported(records):
    """DOI -> predicate -> the values of the publication with that DOI."""
    nodes = defaultdict(lambda: defaultdict(list))
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "graph.nt"
        biblift.export(records, output)
        for triple in pyoxigraph.parse(path=output):
            nodes[triple.subject.value][triple.predicate.value].append(triple.object.value)
    return {
        unquote(doi.removeprefix("https://doi.org/")).lower(): node
        for node in nodes.values()
        for doi in node.get(f"{DBLP}doi", ())
    }


def fields(node, dblp):
    """Each field's name, our value and dblp's. A missing publication has no values."""

    def value(name):
        return next(iter(node.get(DBLP + name, ())), None)

    def without(ending, text):
        return text and re.sub(f"{ending}$", "", text)

    classes = {iri.removeprefix(DBLP) for iri in node.get(TYPE, ())} - {"Publication"}
    yield "type", " ".join(sorted(classes)), dblp["type"]
    yield "title", without(r"\.", value("title")), without(r"\.", dblp["title"])
    yield "year", value("yearOfPublication"), dblp["year"]
    yield "creators", value("numberOfCreators"), str(len(dblp["authors"]))
    # The other pairs come from BibTeX, which has the full title of the volume.
    if dblp["format"] == "search-json":
        yield "venue", unnumbered(value("publishedIn")), unnumbered(dblp["venue"])


def read_pairs(name):
    with gzip.open(SHARED / "data" / "dblp" / name) as lines:
        return [json.loads(line) for line in lines]


def read_rows(name):
    with open(SHARED / "data" / "dblp" / name, encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def compare_venues():
    """The names of further venues: by exporting records, and from titles alone."""
    pairs = read_pairs(source := "pairs-wide.jsonl.gz")
    publications = exported([pair["record"] for pair in pairs])
    for pair in pairs:
        ours = publications.get(pair["doi"].lower(), {}).get(f"{DBLP}publishedIn", [None])[0]
        yield Comparison(
            source, "venue", pair["doi"], *map(unnumbered, (ours, pair["dblp"]["venue"]))
        )
    names = VenueNames([])
    for row in read_rows(source := "journals.tsv"):
        ours = names.journal(row["full_name"], None)
        yield Comparison(source, "venue", row["full_name"], ours, row["dblp_name"])
    for row in read_rows(source := "proceedings.tsv"):
        if row["key"].startswith("conf/") and row["dblp_name"]:
            ours = names.conference(row["title"], None, None, None).published_in
            yield Comparison(
                source, "venue", row["title"], *map(unnumbered, (ours, row["dblp_name"]))
            )


def unnumbered(venue):
    """dblp numbers the volumes of one year: "ECCV (3)"."""
    return venue and re.sub(r" \(\d+\)$", "", venue)


def compare():
    pairs = read_pairs("pairs.jsonl.gz")
    for source in TARGETS:
        own = [pair for pair in pairs if pair["source"] == source]
        publications = exported([pair["record"] for pair in own])
        for pair in own:
            doi = pair["doi"].lower()
            for field, ours, dblps in fields(publications.get(doi, {}), pair["dblp"]):
                yield Comparison(source, field, doi, ours, dblps)


def measure(comparisons=None):
    """(source, field, part) -> the share of the pairs that agree."""
    results = defaultdict(list)
    for each in comparisons or compare():
        for part in ("all", each.part):
            results[each.source, each.field, part].append(each.ours == each.dblps)
    return {key: Share(sum(agrees), len(agrees)) for key, agrees in results.items()}


def table(shares):
    """The figures as a Markdown table."""
    rows = ["| Source | Field | All pairs | Tuning | Held out |", "|---" * 5 + "|"]
    for source, targets in TARGETS.items():
        for field in targets:
            parts = (shares[source, field, part] for part in PARTS)
            cells = [f"{share.percent:.1f}% of {share.compared}" for share in parts]
            rows.append(f"| {source} | {field} | {' | '.join(cells)} |")
    return "\n".join(rows)


def venue_table(shares):
    rows = ["| Set | The venue agrees |", "|---|---|"]
    for source in VENUE_TARGETS:
        share = shares[source, "venue", "all"]
        rows.append(f"| `{source}` | {share.percent:.1f}% of {share.compared} |")
    return "\n".join(rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--misses", action="store_true", help="list those of the tuning pairs")
    parser.add_argument("--rules-only", action="store_true", help="leave out mappings/venues.yml")
    arguments = parser.parse_args()
    files = [
        file for file in tables.BUNDLED if file.name != "venues.yml" or not arguments.rules_only
    ]
    with mock.patch.object(tables, "BUNDLED", files):
        comparisons = [*compare(), *compare_venues()]
    for each in comparisons:
        if arguments.misses and each.ours != each.dblps and each.part == "tuning":
            print(
                f"{each.source} {each.field} {each.doi}\n  ours: {each.ours}\n  dblp: {each.dblps}"
            )
    shares = measure(comparisons)
    print(table(shares), venue_table(shares), sep="\n\n")


if __name__ == "__main__":
    main()
