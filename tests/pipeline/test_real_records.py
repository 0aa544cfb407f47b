"""The real records, exported in one run."""

import json
import random

import pyshacl
import pytest
import rdflib

from biblift.files import SHAPES
from biblift.rdf.terms import encode_path
from tests.invented import BASE, Exported, assert_closed
from tests.support import SHARED, needs_shared, shared_records

pytestmark = needs_shared

RECORDS = SHARED / "data" / "records"


def iri(doi):
    return f"{BASE}rec/doi/{encode_path(doi.lower().removeprefix('https://doi.org/'))}"


@pytest.fixture(scope="module")
def sources():
    return shared_records("records/crossref.jsonl.gz"), shared_records("records/openalex.jsonl.gz")


@pytest.fixture(scope="module")
def graph():
    return Exported([RECORDS / "crossref.jsonl.gz", RECORDS / "openalex.jsonl.gz"], jobs=2)


def test_every_record_is_accounted_for_and_only_untitled_ones_are_rejected(graph, sources):
    report = graph.report
    assert report.read == sum(map(len, sources))
    assert report.read == report.exported + report.merged + report.skipped + report.rejected
    assert set(graph.causes("rejected")) == {"has no title"}
    assert graph.causes("violation") == {}
    assert_closed(graph.bytes)


def test_every_citation_between_exported_works_joins_them(graph, sources):
    crossref, openalex = sources
    by_id = {
        source: subject
        for subject in graph.of_type("Publication")
        for source in graph[subject]["prov:wasDerivedFrom"]
    }
    pairs = [
        (iri(record["DOI"]), iri(reference["DOI"]))
        for record in crossref
        for reference in record.get("reference", ())
        if "DOI" in reference
    ]
    pairs += [
        (by_id.get(record["id"]), by_id.get(cited))
        for record in openalex
        for cited in record.get("referenced_works") or ()
    ]
    inside = [
        (one, other) for one, other in pairs if one in graph and other in graph and one != other
    ]
    assert len(inside) > 5000
    assert [(one, other) for one, other in inside if other not in graph[one]["cito:cites"]] == []


def test_a_thousand_records_conform_under_plain_pyshacl(sources):
    sample = random.Random(1).sample(sources[0], 800) + random.Random(1).sample(sources[1], 200)
    shapes = rdflib.Graph()
    for file in SHAPES.glob("*.ttl"):
        shapes.parse(file)
    exported = Exported(sample, match="all")
    data = rdflib.Graph().parse(data=exported.bytes, format="nt")
    conforms, _, text = pyshacl.validate(data, shacl_graph=shapes, allow_warnings=True)
    assert conforms, text
    assert len(data) == exported.report.triples


def test_two_sources_give_one_publication_with_subtitles_and_orcids():
    crossref = shared_records("overlap/crossref.jsonl.gz")
    both = Exported(SHARED / "data" / "overlap")
    alone = Exported(crossref)
    # One is a figure, which Crossref's record says and OpenAlex's does not.
    assert both.report.exported - 1 == both.report.merged == alone.report.exported
    subtitled = [record for record in crossref if any(record.get("subtitle", ()))]
    assert subtitled
    for record in subtitled:
        title = both[iri(record["DOI"])]["dblp:title"][0]
        assert record["subtitle"][0].split()[-1].lower() in title.lower()

    def orcids(graph):
        return sum(bool(node["dblp:signatureOrcid"]) for node in graph.values())

    theirs = orcids(Exported(SHARED / "data" / "overlap" / "openalex.jsonl.gz"))
    assert orcids(both) >= 0.95 * theirs > orcids(alone)


def test_older_versions_change_no_work_that_has_a_complete_newer_one(sources):
    def names(record):
        doi = record.get("DOI") or record.get("doi")
        return {record.get("id"), doi and iri(doi)} - {None}

    older = shared_records("records/crossref-older.jsonl.gz")
    older += shared_records("records/openalex-older.jsonl.gz")
    revised = set().union(*map(names, older))
    newer = [record for records in sources for record in records if names(record) & revised]
    graph, with_older = Exported(newer), Exported(newer + older)
    links = {"cito:cites", "dblp:signatureCreator", "dblp:listedOnTocPage"}
    links |= {f"dblp:{name}" for name in ("authoredBy", "editedBy", "createdBy")}
    links |= {"dblp:publishedInStream", "dblp:publishedAsPartOf"}

    def stated(graph, subject):
        parts = [subject, *graph[subject]["dblp:hasSignature"]]
        return [{k: v for k, v in graph[part].items() if v and k not in links} for part in parts]

    cut = {record["id"] for record in sources[1] if len(record.get("authorships") or ()) == 100}
    compared = 0
    for subject in graph.of_type("Publication"):
        derived = graph[subject]["prov:wasDerivedFrom"]
        # An older file may also hold a record of the work that the newer files lack.
        if (
            derived
            and not cut & set(derived)
            and with_older[subject]["prov:wasDerivedFrom"] == derived
        ):
            assert stated(with_older, subject) == stated(graph, subject)
            compared += 1
    assert compared > 0.99 * graph.report.exported > 600


@pytest.mark.parametrize(
    "source", ["crossref", "openalex", "datacite", "semanticscholar", "csl", "dblp-search"]
)
def test_whole_numbers_mean_the_same_as_a_data_frame_writes_them(source):
    records = random.Random(1).sample(shared_records(f"records/{source}.jsonl.gz"), 100)
    floats = json.loads(json.dumps(records), parse_int=float)
    assert Exported(floats, extras=True).bytes == Exported(records, extras=True).bytes
