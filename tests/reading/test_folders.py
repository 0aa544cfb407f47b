"""In a folder, what is plainly no records is passed over; damaged records never are."""

import gzip
import os

import pytest

from biblift.errors import UsageError
from biblift.files.scratch import scratch_folder
from tests.reading.notes import dump, fill, lines, note, notes, read, tar, zipped

TURTLE = "@prefix a: <urn:a> .\na:b a:c a:d .\n"
EXPORT = "@prefix dblp: <https://dblp.org/rdf/schema#> .\n<urn:a> <urn:wasDerivedFrom> <urn:b> .\n"
HARMLESS = {
    "README.md": '[![badge](a.svg)](b)\n# Notes\n\nEach line of each file is like\n{"note": 1}\n',
    ".DS_Store": b"\0\0\0\1Bud1\0\0",
    "._a.json": b"\0\5\26\7\0\2Mac OS X",
    "manifest": dump({"entries": [{"url": "s3://a/b"}] * 5000}, 2),
    "manifest.json": dump({"pencil": "whatever a mapping calls it"}),
    "report.json": dump({"records": {"read": 1, "notes": []}, "triples": 5}),
    "report.html": "<!doctype html><title>Report</title>",
    "dois.json": dump(["10.5555/a", "10.5555/b"]),
    "ids/merged.csv.gz": gzip.compress(b"date,id\n2023-01-01,A1\n"),
    "pencils/part_000.gz": gzip.compress(lines({"pencil": n} for n in range(99)).encode()),
    ".env": "KEY=hush\n",
    "settings.ini": "[section]\na = 1\n",
    "graph.ttl": TURTLE,
    "graph.jsonld": '{"@context": {}, "@graph": []}',
    "graph.rejects.jsonl": lines([{"file": "a", "line": 1, "reason": "r", "record": note(9)}]),
    "_SUCCESS": "",
    "sheet.xlsx": zipped({"[Content_Types].xml": b"<a/>"}),
}
RUINED = {
    "page.json": "<html><title>504</title></html>",
    "page.jsonl": "Resource not found.",
    "empty.json": "",
    "empty.gz": "",
    "empty.jsonl": "",
    "empty.json.gz": gzip.compress(b""),
    "empty.zip": zipped({}),
    "part_0": "<html><title>504</title></html>",
    "part_001.gz": b"\xff\0" * 50,
    "part_002.gz": gzip.compress(lines(notes(5)).encode())[:20],
    "zeros": bytes(4096),
    "cut": '{"note": 1, "text": "cu',
    "typo": '{"note": 1,, "a": 2}',
    "translated.txt": "｛“注”：1，“文”：2｝",
    "error": '{"error": "too many requests"}',
    "errors": '{"error": "too many requests"}\n' * 3,
    "unknown source": '{"identifier": "10.5555/a"}',
    "unknown sources": lines([{"a": 1}, {"a": 2}]),
    "errors that differ": lines({"error": "too many requests", "at": n} for n in range(3)),
    "manifesto.json": '{"error": "too many requests"}',
    "manifest.json": '{"identifier": "10.5555/a"}',
    "unknown envelope": dump({"query": "ferns", "found": {"count": 2, "hits": notes(2)}}),
    "encoded twice": dump([dump(each) for each in notes(2)]),
}
LEFT_BY_A_FAILURE = {
    "empty": "",
    "empty and packed": gzip.compress(b""),
    "an empty archive": zipped({}),
    "XML": '<?xml version="1.0"?><Error/>',
    "plain text": "Resource not found.",
    "binary data": b"\xff\xfa\0" * 50,
    "an object": '{"hint": "try again"}',
    "a list of one message": '["try again"]',
}


def packed(files):
    return {name: data.encode() if isinstance(data, str) else data for name, data in files.items()}


@pytest.fixture(params=["folder", "tar", "zip"])
def gather(request, tmp_path):
    if request.param == "folder":
        return lambda files: fill(tmp_path, files)
    pack = tar if request.param == "tar" else zipped
    return lambda files: fill(tmp_path, {"all": pack(packed(files))}) / "all"


def test_what_is_no_records_is_passed_over_and_counted(gather):
    root = gather(HARMLESS | {"works/a=1/part": lines(notes(2)), "notes.txt": dump(note(2))})
    result = read(root)
    assert sorted(result.numbers) == [0, 1, 2]
    assert result.problems == []
    assert not any("hush" in each.reason for each in result.passed)
    assert sorted(each.file for each in result.passed) == sorted(f"{root}/{n}" for n in HARMLESS)


@pytest.mark.parametrize("content", LEFT_BY_A_FAILURE)
def test_what_a_failed_download_may_leave_is_suspect_if_it_is_named_like_data(gather, content):
    names = ["part_0", "graph.nt", "works.txt", "README", "ids.csv", ".hidden"]
    root = gather(dict.fromkeys(names, LEFT_BY_A_FAILURE[content]))
    verdicts = {each.file: each.suspect for each in read(root).passed}
    assert [verdicts[f"{root}/{name}"] for name in names] == [True] * 3 + [False] * 3


def test_what_is_plainly_something_else_is_not_suspect(gather):
    root = gather(HARMLESS | {"paper": "%PDF-1.7"})
    suspects = {each.file for each in read(root).passed if each.suspect}
    names = ["report.json", "dois.json"]
    assert suspects == {f"{root}/{name}" for name in names}


def test_a_long_run_of_other_things_hides_no_record(gather):
    result = read(gather({"part": lines([*({"pencil": n} for n in range(99)), note(0)])}))
    assert (result.numbers, len(result.rejects), result.passed) == ([0], 99, [])


@pytest.mark.parametrize("name", RUINED)
def test_what_may_have_been_records_is_reported(gather, name):
    root = gather({name: RUINED[name], "good": dump(note(0))})
    result = read(root)
    assert (result.numbers, result.passed) == ([0], [])
    assert {each.file for each in result.problems} == {f"{root}/{name}"}


@pytest.mark.parametrize(
    "start", ["junk\n", "ju\0nk\n", 'xt": "the end of a record"}\n', "\0" * 5000 + "\n"]
)
def test_a_bad_first_line_hides_no_file(gather, start):
    result = read(gather({"part": start + lines(notes(3))}))
    assert (result.numbers, len(result.rejects)) == ([0, 1, 2], 1)


def test_our_own_folders_and_outputs_are_passed_over(tmp_path):
    record = dump(note(9))
    fill(tmp_path, {"a": dump(note(0)), "out.json": "{}", "state/a": record, ".git/a": record})
    fill(tmp_path, {"store/biblift-store.json": "{}", "store/a": record})
    with scratch_folder(tmp_path) as scratch:
        fill(scratch, {"a": record})
        result = read(tmp_path, ignore=[tmp_path / "out.json", tmp_path / "state"])
    assert (result.numbers, result.problems) == ([0], [])
    names = [os.path.basename(each.file) for each in result.passed]
    assert names == [".git", "out.json", "state", "store"]


def test_an_output_may_replace_our_rejects_but_not_the_users_records(tmp_path):
    entry = {"file": "a", "line": 1, "reason": "r", "record": note(9)}
    fill(tmp_path, {"records": dump(note(0)), "rejects": lines([entry])})
    assert read(tmp_path, ignore=[tmp_path / "rejects"]).numbers == [0]
    with pytest.raises(UsageError, match="is both input and output"):
        read(tmp_path, ignore=[tmp_path / "records"])


def test_links_are_followed_but_not_in_circles(tmp_path):
    folder = fill(tmp_path, {"in/a": dump(note(0)), "far/b": dump(note(1))}) / "in"
    (folder / "far").symlink_to(tmp_path / "far")
    (folder / "again").symlink_to(folder)
    (folder / "gone").symlink_to(tmp_path / "unmounted")
    os.mkfifo(folder / "pipe")
    result = read(folder)
    assert result.numbers == [0, 1]
    assert [each.file for each in result.fatal] == [f"{folder}/gone"]
    assert [each.reason for each in result.passed] == ["a folder read already", "no regular file"]


def test_rdf_is_handed_on_where_it_is_wanted(gather):
    root = gather({"a": dump(note(0)), "b": TURTLE})
    result = read(root, rdf=True)
    assert (result.numbers, result.rdf) == ([0], [(f"{root}/b", TURTLE.encode())])


def test_an_export_beside_its_records_is_passed_over(tmp_path):
    fill(tmp_path, {"a.ttl": EXPORT, "report.json": '{"triples": 1}'})
    assert len(read(tmp_path, rdf=True).rdf) == 1
    fill(tmp_path, {"z": dump(note(0))})
    assert read(tmp_path, rdf=True).rdf == []
    assert len(read(tmp_path / "a.ttl", rdf=True).rdf) == 1


def test_json_ld_that_a_mapping_recognises_is_records(tmp_path):
    fill(tmp_path, {"a": lines([{"@context": "https://schema.org/", "note": 0}])})
    assert read(tmp_path, rdf=True).numbers == [0]
