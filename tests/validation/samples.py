"""The sample graph, and pySHACL as the reference."""

import re
from collections import Counter
from pathlib import Path

import pyoxigraph
import pyshacl
import rdflib
from rdflib.namespace import SH

from biblift.files import SHAPES
from biblift.rdf.terms import PREFIXES, key_of, term_of

SAMPLE = Path(__file__).with_name("sample.ttl")
BASE = "https://example.org/biblift/"
PAPER = f"<{BASE}rec/doi/10.5555/a>"
HEAD = "".join(
    f"@prefix {prefix}: <{namespace}> .\n"
    for prefix, namespace in {**PREFIXES, "sh": str(SH), "ex": "urn:ex:"}.items()
)


def turtle(path, text):
    path.write_text(HEAD + text, encoding="utf-8")
    return path


def sample_nodes():
    nodes = {}
    for quad in pyoxigraph.parse(path=SAMPLE):
        node = nodes.setdefault(str(quad.subject), {})
        node.setdefault(key_of(quad.predicate.value), []).append(str(quad.object))
    return nodes


def descriptions(nodes):
    """Each description in a graph, with the classes of all other nodes."""
    owned = {}
    for subject, node in nodes.items():
        owned.setdefault(subject.rstrip(">").partition("#")[0], {})[subject] = node
    for description in owned.values():
        others = nodes.keys() - description.keys()
        yield description, {term: nodes[term].get("rdf:type", []) for term in others}


def ntriples(nodes):
    return "".join(
        f"{subject} {term_of(key)} {value} .\n"
        for subject, node in nodes.items()
        for key, values in node.items()
        for value in values
    )


def bundled_shapes():
    graph = rdflib.Graph()
    for path in SHAPES.glob("*.ttl"):
        graph.parse(path)
    return graph


def reference(nodes, shapes):
    """Plain pySHACL's results, as `gist` gives ours."""
    data = rdflib.Graph().parse(data=ntriples(nodes), format="nt")
    _, report, _ = pyshacl.validate(data, shacl_graph=shapes, inference="none")
    results = Counter()
    for result in report.objects(None, SH.result):
        path = report.value(result, SH.resultPath)
        results[
            report.value(result, SH.focusNode).n3(),
            path and ("compound" if isinstance(path, rdflib.BNode) else path.n3()),
            report.value(result, SH.sourceConstraintComponent).n3(),
            report.value(result, SH.resultSeverity).fragment,
        ] += 1
    return results


def gist(findings):
    def path(text):
        return text if text is None or re.fullmatch("<[^>]*>", text) else "compound"

    return Counter((f.focus, path(f.path), f.component, f.severity) for f in findings)
