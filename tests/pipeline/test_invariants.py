"""What is always true of the output, on seeded tangles of records."""

import gzip
import tempfile
from pathlib import Path
from unittest import mock

import pyshacl
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st

import biblift
from biblift.files import SHAPES
from biblift.tables import table as tables
from tests.invented import (
    Exported,
    assert_closed,
    author,
    authorship,
    crossref,
    isbn,
    issn,
    openalex,
)
from tests.support import write_lines

# Few values, so that works, people and venues meet often.
few = st.integers(1, 4)
maybe = st.none() | few
suffixes = st.sampled_from(["a", "B", "b", "c<1>#", "d", "e"])
names = st.sampled_from(["Ada Alpha", "A. Alpha", "Bo Beta", "Åsa Ünal", 'Q "Q" O\'Q'])
titles = st.sampled_from(["One", "Two?", "Drei \\ Vier", None])
dates = st.sampled_from(["2020-01-01", "2024-01-01", None])
venues = st.sampled_from(["Journal of Examples", "2020 Workshop on Examples (WEX)", "Émile", None])
kinds = ["journal-article", "proceedings-article", "book-chapter", "proceedings", "book"]


def few_of(strategy):
    return st.lists(strategy, max_size=3)


@st.composite
def crossref_records(draw):
    people = draw(few_of(st.builds(author, names, maybe, st.sampled_from(["Uni X", "UNI X", "Y"]))))
    return crossref(
        draw(suffixes),
        title=[draw(titles)],
        year=draw(st.sampled_from([2020, 2021, None])),
        indexed=draw(dates),
        type=draw(st.sampled_from([*kinds, "posted-content", "dataset", "component"])),
        container_title=[draw(venues)],
        ISSN=draw(few_of(few.map(issn))),
        ISBN=draw(few_of(few.map(isbn))),
        reference=[{"DOI": f"10.5555/{suffix}"} for suffix in draw(few_of(suffixes))],
        **{draw(st.sampled_from(["author", "editor"])): people},
    )


@st.composite
def openalex_records(draw):
    institutions = st.sampled_from([("Uni X", "04ers2y35"), ("University X", "04ers2y35")])
    source = {"display_name": draw(venues), "type": "journal", "issn": draw(few_of(few.map(issn)))}
    return openalex(
        draw(st.integers(1, 6)),
        draw(st.none() | suffixes),
        *draw(few_of(st.builds(authorship, names, maybe, maybe, institutions))),
        title=draw(titles),
        updated=draw(dates),
        primary_location={"source": source},
        referenced_works=[f"https://openalex.org/W{number}" for number in draw(few_of(few))],
    )


tangles = st.lists(crossref_records() | openalex_records(), min_size=4, max_size=14).map(
    lambda records: [*records, crossref("always")]
)


@settings(max_examples=30)
@given(tangles, st.randoms(use_true_random=False))
def test_the_bytes_depend_on_the_set_of_records_alone(records, random):
    graph = Exported(records)
    report = graph.report
    assert report.read == len(records)
    assert report.read == report.exported + report.merged + report.skipped + report.rejected
    assert report.triples == graph.bytes.count(b"\n")
    assert_closed(graph.bytes)

    doubled = random.sample(records * 2, 2 * len(records))
    cut = random.randrange(1, len(doubled))
    tiny = {"SLICE_BYTES": 150, "_SMALLEST_PARTITION": 100, "_BUFFER_BYTES": 2000}
    with tempfile.TemporaryDirectory() as folder, mock.patch.multiple(tables, **tiny):
        files = [write_lines(Path(folder, "b.jsonl"), doubled[:cut]), *doubled[cut:]]
        assert Exported(files).bytes == graph.bytes


@settings(max_examples=10)
@given(tangles)
def test_the_whole_output_conforms_under_plain_pyshacl(records):
    shapes = rdflib.Graph()
    for file in SHAPES.glob("*.ttl"):
        shapes.parse(file)
    data = rdflib.Graph().parse(data=Exported(records).bytes, format="nt")
    conforms, _, text = pyshacl.validate(data, shacl_graph=shapes, allow_warnings=True)
    assert conforms, text


def test_gzip_output_has_no_time_and_does_not_depend_on_the_jobs(tmp_path):
    records = [crossref(f"n{number}", author("Ada Alpha")) for number in range(1500)]
    for jobs in (1, 2):
        options = biblift.Options(jobs=jobs, match="none")
        biblift.export(records, tmp_path / f"{jobs}.nt.gz", options=options)
    packed = (tmp_path / "1.nt.gz").read_bytes()
    assert packed == (tmp_path / "2.nt.gz").read_bytes()
    assert packed[4:8] == bytes(4)
    assert gzip.decompress(packed) == Exported(records).bytes
    assert len(gzip.decompress(packed)) > 4 << 20
