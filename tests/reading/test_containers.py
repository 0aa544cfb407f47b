"""Real API answers, dump files and archives each give their works, or say what they are."""

import pytest

import biblift
from tests.support import SHARED, needs_shared, run

pytestmark = needs_shared

CONTAINERS = SHARED / "data" / "containers"
WORKS = {
    "crossref/api-list-cursor.json": 5,
    "crossref/api-list-select.json": 3,
    "crossref/api-list.json": 5,
    "crossref/api-work.json": 1,
    "crossref/datafile-2021-items.json.gz": 3000,
    "crossref/datafile-2025.jsonl.gz": 3,
    "crossref/datafile-pretty-items.json.gz": 3,
    "crossref/items-in.tar.gz": 10,
    "crossref/jsonl-named-json.json.gz": 1000,
    "crossref/object-keyed-by-doi.json": 52,
    "csl/array.json": 602,
    "csl/content-negotiation.json": 1,
    "datacite/api-list.json": 100,
    "datacite/api-work.json": 1,
    "datacite/datafile.tar.gz": 10,
    "dblp/search-api.json": 28,
    "openalex/api-list-2022-host_venue.json": 2,
    "openalex/api-list-cursor.json": 2,
    "openalex/api-list.json": 5,
    "openalex/api-work.json": 1,
    "openalex/array.json": 82,
    "openalex/snapshot-2021-part_000.gz": 50,
    "openalex/snapshot/works/updated_date=2023-05-16/part_000.gz": 27,
    "semanticscholar/api-search.json": 21,
    "semanticscholar/api-work.json": 1,
}
SAYS = {
    "INDEX.tsv": "a table that no mapping knows",
    "crossref/api-list-empty.json": "holds no records",
    "crossref/api-not-a-work-agency.json": "agency",
    "crossref/api-not-a-work-member.json": "a Crossref member",
    "crossref/error-400-validation.json": "a Crossref error: This route does not support sort",
    "crossref/error-404-cursor.json": "a Crossref error: Cursor specified but it is invalid",
    "crossref/error-404.txt": 'plain text ("Resource not found.")',
    "crossref/error-500.json": "a Crossref error: java.lang.NullPointerException",
    "crossref/error-504.html": 'an HTML page ("504 Gateway Time-out")',
    "datacite/error-404.json": "a DataCite error",
    "openalex/api-list-empty.json": "holds no records",
    "openalex/api-list-select.json": "has no title",
    "openalex/api-not-a-work-author.json": "an OpenAlex author, not a work",
    "openalex/error-400.json": "Invalid query parameters",
    "openalex/error-401.json": "Invalid or missing API key",
    "openalex/error-403-bad-query-2025.json": "Invalid query parameters",
    "openalex/error-404.html": 'an HTML page ("404 Not Found")',
    "openalex/manifest-2026-FROM-DOCS.json": "manifest",
    "openalex/snapshot/merged_ids/authors/2023-04-13.csv.gz": 'the columns "merge_date", "id"',
    "openalex/snapshot/works/manifest": "manifest",
    "semanticscholar/api-batch.json": "has no title",
    "semanticscholar/error-404.json": "Title match not found",
    "semanticscholar/error-429.json": "Too Many Requests",
}


def test_no_file_is_forgotten():
    files = (path for path in CONTAINERS.rglob("*") if path.is_file() and path.suffix != ".headers")
    assert {path.relative_to(CONTAINERS).as_posix() for path in files} == {*WORKS, *SAYS}


@pytest.mark.parametrize("name", WORKS)
def test_a_file_gives_its_works(name, tmp_path):
    report = biblift.export(CONTAINERS / name, tmp_path / "graph.nt")
    assert (report.read, report.unparsable) == (WORKS[name], 0)
    assert report.exported
    assert report.rejected <= WORKS[name] / 5


@pytest.mark.parametrize("name", SAYS)
def test_a_file_says_what_it_is(name, tmp_path):
    with pytest.raises(biblift.DataError) as raised:
        biblift.export(CONTAINERS / name, tmp_path / "graph.nt")
    assert SAYS[name] in str(raised.value).replace(str(CONTAINERS / name), "")


def test_a_snapshot_folder_and_an_archive_on_standard_input():
    archive = (CONTAINERS / "datacite/datafile.tar.gz").read_bytes()
    done = run("export", CONTAINERS / "openalex/snapshot", "-", "--strict", stdin=archive)
    assert done.returncode == 0
    assert "37 records read" in done.stderr
    assert "2 files passed over" in done.stderr
