"""The W3C SHACL test suite, run from its manifests through the route of `biblift validate`."""

from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import pytest
import rdflib
from rdflib.namespace import RDF, SH

from biblift import Options, UsageError
from biblift.api.validate import validating
from biblift.validation.reports import as_w3c
from tests.support import SHARED, needs_shared

MF = rdflib.Namespace("http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#")
SHT = rdflib.Namespace("http://www.w3.org/ns/shacl-test#")
SUITE = SHARED / "suites" / "shacl"
COMPARED = (
    *(RDF.type, SH.conforms, SH.result, SH.focusNode, SH.resultPath, SH.resultSeverity),
    *(SH.sourceConstraint, SH.sourceConstraintComponent, SH.sourceShape, SH.value),
)

pytestmark = [needs_shared, pytest.mark.filterwarnings("ignore")]


def file_of(iri):
    return Path(url2pathname(urlparse(iri).path))


def case_files(manifest):
    """Only the manifests are parsed here, so that collecting the tests stays quick."""
    if manifest.name != "manifest.ttl":
        return [manifest]
    included = sorted(rdflib.Graph().parse(manifest).objects(None, MF.include))
    return [case for iri in included for case in case_files(file_of(iri))]


CASES = case_files(SUITE / "manifest.ttl") if SUITE.is_dir() else []


def comparable(graph, node, messages, predicates=COMPARED):
    """A report as a sorted tree. Paths are spelt out; other blank nodes stand for any."""
    said = []
    for predicate, value in graph.predicate_objects(node):
        # The suite compares only the messages that it expects.
        is_expected = predicate == SH.resultMessage and value in messages
        if predicates and predicate not in predicates and not is_expected:
            continue
        shown = value.n3()
        if predicate == SH.result:
            shown = comparable(graph, value, messages)
        elif isinstance(value, rdflib.BNode):
            is_path = predicates is None or predicate == SH.resultPath
            shown = comparable(graph, value, messages, None) if is_path else "[]"
        said.append((predicate.n3(), shown))
    return sorted(said, key=repr)


def report_on(data, shapes):
    with validating(data, Options(shapes=[shapes])) as run:
        return rdflib.Graph().parse(data="".join(as_w3c(*run)), format="turtle")


def test_the_manifests_list_the_whole_suite():
    parts = [case.relative_to(SUITE).parts[0] for case in CASES]
    assert (parts.count("core"), parts.count("sparql")) == (98, 22)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.relative_to(SUITE).as_posix())
def test_case(case):
    graph = rdflib.Graph().parse(case)
    (entry,) = graph.items(next(graph.objects(None, MF.entries)))
    action, expected = graph.value(entry, MF.action), graph.value(entry, MF.result)
    data, shapes = (file_of(graph.value(action, key)) for key in (SHT.dataGraph, SHT.shapesGraph))
    if expected == SHT.Failure:
        with pytest.raises(UsageError, match=r"MINUS|VALUES|SERVICE|pre-bound"):
            report_on(data, shapes)
        return
    report = report_on(data, shapes)
    messages = set(graph.objects(None, SH.resultMessage))
    ours = comparable(report, report.value(None, RDF.type, SH.ValidationReport), messages)
    assert ours == comparable(graph, expected, messages)
