"""The settings, rules and identities file that commit 99227d8 kept still give their IRIs."""

import json

import rdflib
from rdflib import OWL, RDF

from tests.compatibility.files import BASE, unpacked
from tests.invented import crossref, issn, orcid
from tests.support import run

FALSE = {f"pid/orcid/{orcid(1)}", f"streams/journals/{issn(1)}"}
FALSE |= {f"{folder}/university-of-bremen" for folder in ("inst", "org")}


def iris(file):
    graph = rdflib.Graph().parse(file)
    aliases = {
        str(former).removeprefix(BASE): current
        for current, former in graph.subject_objects(OWL.sameAs)
        if str(former).startswith(BASE)
    }
    return set(graph.subjects(RDF.type)), aliases


def test_every_iri_and_every_true_alias_lasts(tmp_path):
    project = unpacked("project", tmp_path)
    things, aliases = iris(project / "graph.nt")
    assert aliases.keys() > FALSE
    for _ in range(2):
        assert run("export", "-o", "graph.nt", cwd=project).returncode == 0
        assert iris(project / "graph.nt") == (
            things,
            {x: aliases[x] for x in aliases.keys() - FALSE},
        )


def test_its_conventions_still_apply(tmp_path):
    project = unpacked("project", tmp_path)
    record = json.dumps(crossref("a", container_title=["Knot Notes"])).encode()
    assert '"KnotRxiv"' in run("export", "-", stdin=record, cwd=project).stdout


def test_it_is_updated_as_it_stands(tmp_path):
    project = unpacked("project", tmp_path)
    things, aliases = iris(project / "graph.nt")
    assert run("update", cwd=project).returncode == 0
    assert iris(project / "graph.ttl") == (things, {x: aliases[x] for x in aliases.keys() - FALSE})
    assert "No work changed" in run("update", cwd=project).stderr
