"""Small inputs with their right results, which are model-labelled. To add one, add its line.

A case has a `topic`, the `right` result in words, the `records`, and either a SPARQL pattern to
`ask` or a list's `format` and a `regex`. Topics that start with "match-" run with matching.
"""

import json
import re

import pyoxigraph
import pytest

import biblift
from biblift.rdf.terms import PREFIXES
from tests.support import DATA, write_lines

CASES = list(map(json.loads, (DATA / "faults.jsonl").read_text("utf-8").splitlines()))


@pytest.mark.parametrize("order", [1, -1], ids=["forward", "backward"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['topic']}/{case['name']}")
def test_case(case, order, tmp_path):
    records = write_lines(tmp_path / "records.jsonl", case["records"][::order])
    matching = {"match": "all"} if case["topic"].startswith("match-") else {}
    output = tmp_path / "output"
    options = biblift.Options(**matching)
    report = biblift.export(records, output, format=case.get("format", "ntriples"), options=options)
    assert report.read == report.exported + report.merged + report.skipped + report.rejected
    if "regex" in case:
        assert re.search(case["regex"], output.read_text("utf-8"), re.MULTILINE), case["right"]
    else:
        store = pyoxigraph.Store()
        store.load(path=output, format=pyoxigraph.RdfFormat.N_TRIPLES)
        assert store.query(f"ASK {{ {case['ask']} }}", prefixes=PREFIXES), case["right"]
