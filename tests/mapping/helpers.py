"""Running a mapping in the test's own process."""

import json
import textwrap

import pyoxigraph as ox

from biblift.mapping.loading import read_mapping
from biblift.mapping.running import Run

BASE = "http://example.com/"


def lines_of(mapping, base=BASE):
    return [line for lines in Run(read_mapping(mapping), base).lines() for line in lines]


def canonical(text):
    """N-Quads as a set, with blank nodes renamed by what is said of them."""
    dataset = ox.Dataset(ox.parse(text, ox.RdfFormat.N_QUADS, lenient=True))
    dataset.canonicalize(ox.CanonicalizationAlgorithm.UNSTABLE)
    return {str(quad) for quad in dataset}


def graph_of(mapping, base=BASE):
    return canonical("".join(lines_of(mapping, base)))


def write(folder, name, text):
    (folder / name).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return folder / name


def yarrrml(folder, records, rules, fields=None, subject="ex:$(id)"):
    """A mapping of one rule over the records, as JSON Lines; its "po" items start at line 9."""
    write(folder, "data.jsonl", "".join(json.dumps(record) + "\n" for record in records))
    pairs = textwrap.indent(textwrap.dedent(rules).strip("\n"), " " * 6)
    declared = fields and "    fields:\n" + textwrap.indent(textwrap.dedent(fields), " " * 6)
    text = (
        "biblift: {tables: {sizes: {s: small, l: ex:Large}}}\n"
        "prefixes:\n  ex: 'x:'\n"
        f"mappings:\n  thing:\n    sources: data\n    s: {subject}\n    po:\n{pairs}\n"
        f"sources:\n  data:\n    access: data.jsonl\n{declared or ''}"
    )
    return write(folder, "mapping.yml", text)


def short(lines):
    """Triples without their brackets, the namespace of ex: and XSD's."""
    noise = ("<x:", "<http://www.w3.org/2001/XMLSchema#", "<", ">", " .\n")
    for each in noise:
        lines = [line.replace(each, "") for line in lines]
    return sorted(lines)
