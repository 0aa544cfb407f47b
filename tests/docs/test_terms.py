"""The page of target terms says what ontology/core.ttl says."""

import re

from pyoxigraph import parse

from biblift.mapping.compiler.facts import core_keys
from biblift.ontology import ontology
from biblift.rdf.terms import key_of, term_of
from tests.support import ROOT

PAGE = (ROOT / "docs" / "terms.md").read_text(encoding="utf-8")
ROWS = [line.replace("`", "")[2:-2].split(" | ") for line in re.findall(r"(?m)^\| `.*", PAGE)]


def test_each_property_has_its_meaning_and_its_number_of_values():
    comments = {
        key_of(each.subject.value): " ".join(each.object.value.split())
        for each in parse(path=ROOT / "ontology" / "core.ttl")
        if key_of(each.predicate.value) == "rdfs:comment"
    }
    del comments["lift:bibtexType"]
    expected = [
        [key, "one" if core_keys().get(key, True) else "several", comment]
        for key, comment in comments.items()
    ]
    assert comments.keys() >= core_keys().keys()
    assert [row for row in ROWS if len(row) == 3] == expected


def test_each_kind_has_its_class_and_its_bibtex_type():
    def local(term):
        return term.rpartition("#")[2][:-1]

    listed = {term_of(row[0]): row[2:] for row in ROWS if len(row) == 4}
    assert listed == {
        kind: [local(ontology().types[kind][-1]), local(bibtex)]
        for kind, (bibtex,) in ontology().bibtex.items()
    }
