"""Damage costs its line in JSON Lines and ends any other file. It never passes in silence."""

import bz2
import gzip
import json
import lzma
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from biblift.reading.streams import zstd
from tests.reading.notes import dump, lines, note, notes, page, read_bytes, tar, zipped
from tests.reading.test_forms import ALL, SHAPES
from tests.support import DATA

pytestmark = pytest.mark.usefixtures("any_piece_size")

BAD_LINES = [
    "garbage",
    "2024-01-01 12:00:00 INFO started",
    "[INFO] started",
    "{not json}",
    "{'note': 7}",
    '{"note": 7,}',
    '{"note": 7',
    '{"note": 7, "text": "cut',
    '{"note": 7, "tags": [',
    '{"note": 7, "tags": [{"a": 1},',
    '{"note": 7, "tags":',
    '{"note": 7}, "tags": []}',
    '{"note": 7} and more',
    '{"note": 7, "text": "\\q"}',
    'ext": "the end of a record", "tags": [{"a": 1}]}',
    '"text": 1, "tags": [{"a": 1}]}',
    "}",
    "{",
    "\0\0\0\0",
    "<h1>Bad Gateway</h1>",
    '{"note": 7, "deep": ' + "[" * 300 + "]" * 300 + ', "x": NaN}',
    "[" * 100_000,
]


@pytest.mark.parametrize("place", [0, 1, 60, 120])
@pytest.mark.parametrize("bad", BAD_LINES, ids=lambda line: ascii(line[:30]))
def test_a_bad_line_costs_that_line(bad, place):
    result = read_bytes(lines(ALL[:place]) + bad + "\n" + lines(ALL[place:]))
    assert result.values == ALL
    assert result.lines == [line for line in range(1, 122) if line != place + 1]
    assert [(each.line, each.text, each.fatal) for each in result.problems] == [
        (place + 1, bad, False)
    ]


@pytest.mark.parametrize("place", [0, 60])
def test_an_error_under_a_doi_costs_no_other_record(place):
    values = [*ALL[:place], "Resource not found.", *ALL[place:]]
    result = read_bytes(dump({f"10.5555/{number}": each for number, each in enumerate(values)}))
    assert result.values == ALL
    assert [each.value for each in result.problems] == ["Resource not found."]


def test_the_doi_to_fetch_again_ends_at_a_single_quote():
    [problem] = read_bytes("{'doi': '10.5555/o', 'note': 1}\n" + lines(ALL)).problems
    assert problem.reason.endswith("fetch 10.5555/o again")


def test_bad_lines_in_a_row_are_rejected_one_by_one():
    bad = ['{"note": 1, "text": "cut', "junk", '{"note": 2', "{oops}"]
    result = read_bytes(lines([note(0)]) + "\n".join(bad) + "\n" + lines([note(3)]))
    assert result.numbers == [0, 3]
    assert [each.text for each in result.problems] == bad


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("7", "is a number, not a record"),
        ("null", "is null, not a record"),
        ('"a"', "is a string, not a record"),
        ("[1, 2]", "is an array of other values, not a record"),
        ("{}", "it is an empty object"),
        ('{"pencil": 1}', "is a pencil, not a note"),
        ('{"error": "gone", "notes": []}', "is an error: gone"),
        ('{"id": "10.5555/a", "notes": []}', 'it has the keys "id", "notes"'),
        ('{"reply": {"a": 1}}', 'it has the keys "reply"'),
        ('{"name": "x", "cites": [{"note": 9}]}', 'it has the keys "name", "cites"'),
        ('{"name": "x", "a": {"b": [{"note": 9}]}}', 'save the records under "a.b"'),
    ],
)
def test_json_that_is_no_record_is_rejected_with_its_value(text, reason):
    result = read_bytes(lines([note(0)]) + text + "\n" + lines([note(1)]))
    [problem] = result.problems
    assert reason in problem.reason
    assert (problem.line, problem.text, problem.value) == (2, None, json.loads(text))
    assert result.numbers == [0, 1]


IN_LISTS = [
    "an array",
    "an array of lines",
    "a pretty array",
    "a pretty array without indents",
    "a page",
    "a pretty page",
    "a dump file",
    "pretty pages",
    "pretty records",
    "records on one line",
    "an array of pages",
    "keyed by DOI",
]


@pytest.mark.parametrize("number", [0, 61, 119])
@pytest.mark.parametrize("typo", ['"note": {},,', '"note" {},', '"note": {} ', '"note": "\\{}",'])
@pytest.mark.parametrize("shape", IN_LISTS)
def test_a_typo_in_a_document_ends_the_file(shape, typo, number):
    text = SHAPES[shape].replace(f'"note": {number},', typo.format(number))
    result = read_bytes(text)
    assert result.values == ALL[:number]
    [problem] = result.problems
    line = text.count("\n", 0, text.index(typo.format(number))) + 1
    assert problem.fatal
    assert problem.line in (line, line + 1)
    assert "fails at column" in problem.reason


@pytest.mark.parametrize(
    ("text", "line", "reason"),
    [
        ('{"note": 1 "a": 2}', 1, """column 12, before `"a": 2}`: expecting ',' delimiter"""),
        ('{\n "note": "é",\n "é": tru\n}', 3, "column 7, before `tru }`: expecting value"),
        ('[{"note": 1},\n  {"note" 1}]', 2, "column 11, before `1}]`: expecting ':' delimiter"),
        ("{'note': 1}", 1, "double quotes"),
        ('{"doi": "10.5555\\/x1", "a" 1}', 1, "; fetch 10.5555/x1 again"),
    ],
)
def test_the_reason_names_the_place_and_the_cause(text, line, reason):
    [problem] = read_bytes(text).problems
    assert (problem.line, reason in problem.reason) == (line, True)


def test_translated_json_is_refused_with_its_own_doi():
    text = (DATA / "crossref-machine-translated.txt").read_text(encoding="utf-8")
    [problem] = read_bytes(text).problems
    assert problem.fatal
    assert "full-width punctuation (｛ ｝ ： ， “ ”)" in problem.reason
    assert problem.reason.endswith("fetch 10.1145/3337821.3337883 again")


def test_a_cited_doi_is_not_taken_for_the_records_own():
    text = "｛“参考”：[｛“doi”：“10.5555/a”｝，｛“doi”：“10.5555/b”｝]｝"
    assert "10.5555" not in read_bytes(text).fatal[0].reason


@pytest.mark.parametrize(
    ("data", "what"),
    [
        (b"<!DOCTYPE html>\n<title>404 &amp; gone</title>", 'an HTML page ("404 & gone")'),
        (b'<html><script>\n{"a": 1, "b": 2, "c": 3, "d": 4}\n</script></html>', "an HTML page"),
        (b"Resource not found.", 'plain text ("Resource not found.")'),
        (b"doi,title\n10.5555/a,A\n", 'with the columns "doi", "title"'),
        (b'<?xml version="1.0"?><works/>', "XML"),
        (b"%PDF-1.7\n\0", "a PDF file"),
        (b"\x89PNG\r\n\x1a\n\0\0", "binary data"),
        (zipped({"[Content_Types].xml": b"<a/>"}), "an office document"),
        (b"@prefix a: <urn:a> .", "RDF (Turtle)"),
        (b'{"@context": {}, "@graph": []}', "RDF (JSON-LD)"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_named_file_of_another_kind_is_named_as_what_it_is(data, what):
    [problem] = read_bytes(data).problems
    assert problem.fatal
    assert what in problem.reason


def test_an_error_page_among_the_lines_costs_no_record():
    error = "<html>\n<head><title>504 Time-out</title></head>\n<body>\n</body>\n</html>"
    for before in (0, 5):
        result = read_bytes(lines(ALL[:before]) + error + "\n" + lines(ALL[before:]))
        assert (result.values, result.fatal) == (ALL, [])
        assert [each.text for each in result.rejects] == error.split("\n")


@pytest.mark.parametrize("shape", [*IN_LISTS, "lines", "pages as lines"])
@settings(max_examples=8)
@given(share=st.floats(0.02, 0.99))
def test_a_cut_file_gives_the_records_before_the_cut(shape, share):
    data = SHAPES[shape].encode()
    data = data[: int(len(data) * share)].rstrip(b" \n}]")
    result = read_bytes(data)
    assert result.values == ALL[: len(result.values)]
    assert len(result.values) >= data.count(b'"note"') - 1
    assert [(each.fatal, each.reason[:10]) for each in result.problems] == [(True, "is cut off")]


def test_a_cut_page_among_the_lines_costs_that_line():
    cut = dump(page(ALL[:9])).partition('"note": 5')[0]
    result = read_bytes(cut + "\n" + lines([page(ALL[9:12]), page(ALL[12:])]))
    assert result.values == ALL[9:]
    assert [each.line for each in result.rejects] == [1]


MANY = lines(notes(6000)).encode()
PACKED = {
    "gzip": gzip.compress(MANY),
    "zstd": zstd.compress(MANY, options={zstd.CompressionParameter.checksum_flag: 1}),
    "xz": lzma.compress(MANY, preset=0),
    "bzip2": bz2.compress(MANY, 1),
    "tar": tar({"a": MANY}),
    "tar.gz": tar({"a": MANY}, "w:gz"),
    "zip": zipped({"a": MANY}),
    "zip stored": zipped({"a": MANY}, zipfile.ZIP_STORED),
    "zip from a pipe": zipped({"a": MANY}, piped=True),
}


@pytest.mark.parametrize("packing", [name for name in PACKED if not name.startswith("zip")])
def test_a_cut_packed_file_gives_the_records_before_the_cut(packing):
    result = read_bytes(PACKED[packing][: len(PACKED[packing]) * 3 // 4])
    assert len(result.numbers) > 2000
    assert result.numbers == list(range(len(result.numbers)))
    assert result.rejects == []
    assert result.fatal[0].line == len(result.numbers) + 1
    assert all("is cut off" in each.reason for each in result.fatal)


@pytest.mark.parametrize("packing", [name for name in PACKED if name.startswith("zip")])
def test_a_cut_zip_archive_is_refused(packing):
    result = read_bytes(PACKED[packing][:-200])
    assert (result.records, [each.reason[:10] for each in result.problems]) == ([], ["is cut off"])


@pytest.mark.parametrize("packing", ["gzip", "zstd", "xz", "bzip2"])
def test_a_damaged_second_member_is_no_clean_end(packing):
    result = read_bytes(PACKED[packing] + b"junk" + PACKED[packing])
    assert len(result.numbers) == 6000
    assert [f"its {packing} data is damaged" in each.reason for each in result.fatal] == [True]


@pytest.mark.parametrize("packing", ["gzip", "zstd", "xz", "bzip2", "tar.gz", "zip", "zip stored"])
def test_a_flipped_bit_is_noticed(packing):
    data = bytearray(PACKED[packing])
    data[len(data) // 2] ^= 4
    assert read_bytes(bytes(data)).fatal


@pytest.mark.parametrize("end", [1024, 1100])
def test_a_tar_cut_between_its_members_is_no_clean_end(end):
    result = read_bytes(tar({"a": lines([note(0)]).encode(), "b": b"{}"})[:end])
    assert result.numbers == [0]
    assert "is cut off" in result.fatal[0].reason


def test_a_damaged_tar_header_is_no_clean_end():
    data = bytearray(tar({"a": lines([note(0)]).encode(), "b": b"{}"}))
    data[1024] ^= 1
    assert "tar data is damaged" in read_bytes(bytes(data)).fatal[0].reason


def test_an_encrypted_zip_member_is_named():
    data = bytearray(zipped({"a": MANY}))
    data[data.rindex(b"PK\1\2") + 8] |= 1
    assert "is encrypted" in read_bytes(bytes(data)).fatal[0].reason
