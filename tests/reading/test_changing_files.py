"""A file that changes during a run gives its old content, its new content or an error."""

import gzip
import os
import time

import pytest

import biblift
from biblift.errors import DataError
from biblift.reading import limits
from biblift.reading.pieces import plan
from biblift.reading.rdf import quads
from biblift.reading.records import records, whole_records
from tests.reading.notes import Notes, dump, fill, lines, note, notes, tar, zipped

OLD = lines(notes(99)).encode()
PACKINGS = {
    "plain": bytes,
    "tar": lambda data: tar({"a": data}),
    "gzip": lambda data: gzip.compress(data[:900]),
}


def renamed(path, data):
    """As rsync does it, which also sets the time of modification."""
    before = path.stat()
    time.sleep(0.02)  # The clock of a file system is coarse.
    path.with_name("new").write_bytes(data)
    os.utime(path.with_name("new"), ns=(before.st_atime_ns, before.st_mtime_ns))
    path.with_name("new").replace(path)


CHANGES = {
    "replaced by a longer one": lambda path: renamed(path, path.read_bytes() * 2),
    "replaced by a shorter one": lambda path: renamed(path, path.read_bytes()[:50]),
    "replaced by one of its size": lambda path: renamed(path, path.read_bytes()[::-1]),
    "rewritten": lambda path: path.write_bytes(path.read_bytes() * 2),
    "emptied": lambda path: path.write_bytes(b""),
    "removed": lambda path: path.unlink(),
}


def planned(folder, *inputs):
    return plan(inputs, folder / "spool", sources=Notes(), rdf=False)


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("packing", PACKINGS)
def test_a_change_after_planning_stops_reading_and_rereading(tmp_path, packing, change):
    path = fill(tmp_path, {"a": PACKINGS[packing](OLD)}) / "a"
    [piece] = planned(tmp_path, path)
    place = next(records(piece, Notes()))[2:]
    CHANGES[change](path)
    with pytest.raises(DataError, match=f"{path}: changed while"):
        list(records(piece, Notes()))
    with pytest.raises(DataError, match=f"{path}: changed while"):
        whole_records(piece, Notes(), {0: place})


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("pack", [bytes, lambda data: zipped({"a": data})], ids=["plain", "zip"])
def test_a_change_during_planning_stops_it(tmp_path, small_pieces, pack, change):
    path = fill(tmp_path, {"a": pack(dump(notes(9999)).encode())}) / "a"
    pieces = planned(tmp_path, path)
    next(pieces)
    CHANGES[change](path)
    with pytest.raises(DataError, match=f"{path}: changed while"):
        list(pieces)


def test_the_elements_of_a_large_array_are_not_read_from_a_changed_file(tmp_path, small_pieces):
    path = fill(tmp_path, {"a": dump(notes(999))}) / "a"
    pieces = list(planned(tmp_path, path))
    CHANGES["replaced by one of its size"](path)
    with pytest.raises(DataError, match=f"{path}: changed while"):
        list(records(pieces[1], Notes()))


def test_rdf_that_changes_is_not_read_on(tmp_path):
    path = fill(tmp_path, {"a": "<urn:s> <urn:p> <urn:o> .\n" * 50_000}) / "a"
    statements = quads(path)
    next(statements)
    path.write_text("")
    with pytest.raises(DataError, match="changed while"):
        list(statements)


def test_a_log_may_grow_in_an_input_folder_but_may_not_have_been_records(tmp_path):
    folder = fill(tmp_path / "in", {"a": dump(note(0)), "log": ""})
    [piece] = planned(tmp_path, folder)
    fill(folder, {"log": "started\n"})
    record, log = records(piece, Notes())
    assert (record[1], log.reason[:10]) == (note(0), "plain text")
    fill(folder, {"a": "Resource not found."})
    assert next(records(piece, Notes())).suspect
    with pytest.raises(DataError, match="a: changed while"):
        whole_records(piece, Notes(), {0: record[2:]})


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_export_fails_and_keeps_the_old_output(tmp_path, monkeypatch, jobs):
    works = [
        {"DOI": f"10.5555/{n}", "type": "journal-article", "title": ["A"], "abstract": "b" * 9000}
        for n in range(1500)
    ]
    fill(tmp_path, {"first": lines(works), "works": lines(works[:1]), "graph.nt": "old"})
    monkeypatch.setattr(limits, "PIECE_BYTES", limits.MIB)

    class Trigger:
        def __str__(self):
            renamed(tmp_path / "works", lines(works[:2]).encode())
            return "A"

    # The dict is encoded after the small file is planned, and before their piece is read.
    inputs = [tmp_path / "first", tmp_path / "works", works[0] | {"title": [Trigger()]}]
    with pytest.raises(DataError, match="works: changed while"):
        biblift.export(inputs, tmp_path / "graph.nt", options=biblift.Options(jobs=jobs))
    assert (tmp_path / "graph.nt").read_text() == "old"
