"""The mappings on real records, and against dblp's own."""

import pytest

import biblift
from benchmarks import agreement
from biblift.mapping.sources import Sources
from tests.sources.invented import BASE, Exported
from tests.support import EXAMPLES, ROOT, SHARED, needs_shared, shared_records

CONTAINERS = SHARED / "data" / "containers"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("crossref-fdl-2023", {"type": "Inproceedings", "publishedIn": "FDL"}),
        ("openalex-nas-2017", {"type": "Inproceedings", "publishedIn": "NAS"}),
        ("openalex-infocom-2023", {"publishedIn": "INFOCOM", "monthOfPublication": None}),
        (
            "openalex-supercomputing-2022",
            {
                "type": "Article",
                "publishedIn": "J. Supercomput.",
                "publishedInJournalVolume": "78",
                "publishedInJournalVolumeIssue": "11",
                "pagination": "13393-13408",
            },
        ),
    ],
)
def test_example(name, expected, tmp_path):
    Exported(EXAMPLES / f"{name}.json", tmp_path).check(expected)


@needs_shared
@pytest.mark.parametrize(
    ("name", "titles"),
    [
        ("crossref", lambda record: record.get("title", []) + record.get("original-title", [])),
        ("openalex", lambda record: [record["title"]]),
        ("datacite", lambda record: [each["title"] for each in record["attributes"]["titles"]]),
        ("semanticscholar", lambda record: [record["title"]]),
        ("csl", lambda record: [record["title"]]),
        ("dblp-search", lambda record: [record["info"]["title"]]),
    ],
)
def test_only_records_without_a_title_are_rejected(name, titles, tmp_path):
    records = shared_records(f"records/{name}.jsonl.gz")
    titled = [
        record for record in records if any(title and title.strip() for title in titles(record))
    ]
    report = biblift.export(
        titled, tmp_path / "graph.nt", options=biblift.Options(extras=True, match="none")
    )
    assert len(titled) > 0.95 * len(records)
    assert report.rejected == 0, report.summary()
    assert report.exported + report.merged + report.skipped == len(titled)
    assert report.skipped < 0.02 * len(titled)


@needs_shared
@pytest.mark.parametrize(
    ("file", "records"),
    [
        ("crossref/api-work.json", 1),
        ("crossref/api-list-select.json", 3),
        ("crossref/object-keyed-by-doi.json", 52),
        ("csl/array.json", 602),
        ("csl/content-negotiation.json", 1),
        ("datacite/api-list.json", 100),
        ("datacite/api-work.json", 1),
        ("datacite/datafile.tar.gz", 10),
        ("dblp/search-api.json", 28),
        ("openalex/api-list-2022-host_venue.json", 2),
        ("openalex/snapshot-2021-part_000.gz", 50),
        ("semanticscholar/api-search.json", 21),
        ("semanticscholar/api-work.json", 1),
    ],
)
def test_envelope_gives_its_records(file, records, tmp_path):
    report = biblift.export(CONTAINERS / file, tmp_path / "graph.nt")
    assert (report.read, report.rejected) == (records, 0)


@needs_shared
@pytest.mark.parametrize(
    ("file", "what"),
    [
        ("crossref/api-not-a-work-agency.json", "a Crossref work-agency answer, not a work"),
        ("crossref/api-not-a-work-member.json", "a Crossref member answer, not a work"),
        ("crossref/error-400-validation.json", "a Crossref error: This route does not support"),
        ("crossref/error-500.json", "a Crossref error: java.lang.NullPointerException"),
        ("datacite/error-404.json", "a DataCite error: The resource"),
        ("openalex/api-list-select.json", "has no title"),
        ("openalex/api-not-a-work-author.json", "an OpenAlex author, not a work"),
        ("openalex/error-401.json", "an API error: Invalid or missing API key"),
        ("openalex/manifest-2026-FROM-DOCS.json", "the manifest of an OpenAlex snapshot"),
        ("semanticscholar/api-batch.json", "has no title"),
        ("semanticscholar/error-404.json", "an API error: Title match not found"),
        ("semanticscholar/error-429.json", "Too Many Requests"),
    ],
)
def test_what_is_no_work_is_named(file, what, tmp_path):
    with pytest.raises(biblift.DataError, match=what):
        biblift.export(CONTAINERS / file, tmp_path / "graph.nt")


@needs_shared
def test_agreement_with_dblp_meets_its_targets_and_is_what_the_docs_say():
    shares = agreement.measure()
    for source, targets in agreement.TARGETS.items():
        for field, target in targets.items():
            assert shares[source, field, "all"].percent >= target, (source, field)
    page = (ROOT / "docs" / "venues.md").read_text()
    assert agreement.table(shares) in page
    shares = agreement.measure(agreement.compare_venues())
    for source, target in agreement.VENUE_TARGETS.items():
        assert shares[source, "venue", "all"].percent >= target, source
    assert agreement.venue_table(shares) in page


def test_docs_have_every_source_and_every_skipped_type():
    page = (ROOT / "docs" / "sources.md").read_text()
    sources = Sources([], base=BASE, extras=False)
    for name in sources.names:
        for word in (name, *sources[name].header.skip):
            assert f"`{word}`" in page
