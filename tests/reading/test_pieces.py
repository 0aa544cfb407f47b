"""How work is shared, and how rejected records are found again."""

import gzip
import tracemalloc

import pytest

from biblift.reading import limits
from biblift.reading.pieces import plan, total_size
from biblift.reading.records import records, whole_records
from tests.reading.notes import Notes, dump, fill, lines, note, notes, page, read_bytes, tar, zipped

MANY = lines(notes(3000)).encode()
FORMS = {
    "lines": MANY,
    "gzip": gzip.compress(MANY),
    "one line": dump(page(notes(3000))).encode(),
    "tar": tar({"a": MANY}),
    "zip": zipped({"a": MANY}),
}


def planned(folder, *inputs):
    return list(plan(inputs, folder / "spool", sources=Notes(), rdf=False))


@pytest.mark.parametrize("form", FORMS)
def test_a_big_file_is_shared_evenly(tmp_path, small_pieces, form):
    path = fill(tmp_path, {"a": FORMS[form]}) / "a"
    pieces = planned(tmp_path, path)
    counts = [sum(1 for _ in records(piece, Notes())) for piece in pieces]
    assert sum(counts) == 3000
    assert max(counts) < 60
    assert pieces == planned(tmp_path, path)
    assert total_size([path]) == len(FORMS[form])
    assert 0.98 < sum(piece.size for piece in pieces) / len(FORMS[form]) <= 1


def test_only_what_cannot_be_read_in_place_is_spooled(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PIECE_BYTES", 400_000)
    dump_files = {f"{n}.gz": gzip.compress(MANY * 4, 1) for n in range(16)}
    fill(
        tmp_path, {"plain": MANY * 9, "dump.tar": tar(dump_files), "one": gzip.compress(MANY * 12)}
    )
    fill(tmp_path / "dump", dump_files)
    fill(tmp_path, {"array": dump(notes(3000) * 9)})
    assert len(planned(tmp_path, tmp_path / "array")) > 4
    assert len(planned(tmp_path, tmp_path / "plain")) > 4
    assert len(planned(tmp_path, tmp_path / "dump")) == 16
    assert len(planned(tmp_path, tmp_path / "dump.tar")) == 16
    assert not (tmp_path / "spool").exists()

    pieces = planned(tmp_path, tmp_path / "one")
    assert sum(each.stat().st_size for each in (tmp_path / "spool").iterdir()) < len(MANY) * 9
    assert sum(1 for piece in pieces for _ in records(piece, Notes())) == 36_000


def test_small_files_share_a_piece(tmp_path):
    fill(tmp_path, {f"in/{number:03}": dump(note(number)) for number in range(200)})
    [piece] = planned(tmp_path, tmp_path / "in")
    assert [value for _, value, _, _ in records(piece, Notes())] == notes(200)


@pytest.mark.parametrize("frame", [b"%b", b'{"notes": [%b]}'])
def test_memory_does_not_grow_with_the_file(tmp_path, monkeypatch, frame):
    monkeypatch.setattr(limits, "PIECE_BYTES", limits.MIB // 4)
    record = b'{"note": 1, "unused": "%b"}' % (b"x" * 20_000)
    text = frame % (b"\n" if frame == b"%b" else b",").join([record] * 1500)
    path = fill(tmp_path, {"a": gzip.compress(text, 1)}) / "a"
    tracemalloc.start()
    try:
        pieces = plan([path], tmp_path, sources=Notes(), rdf=False)
        count = sum(1 for piece in pieces for _ in records(piece, Notes()))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert count == 1500
    assert peak < len(text) / 8


FULL = [{"note": number, "unused": [number]} for number in range(99)]


@pytest.mark.parametrize(
    "data",
    [
        lines(FULL).encode(),
        gzip.compress(lines(FULL).encode()),
        dump(FULL).encode(),
        dump(page(FULL), 2).encode(),
        lines({"reply": each} for each in FULL).encode(),
        ("[" + ",\n".join(map(dump, FULL)) + "]").encode(),
        tar({"a": lines(FULL[:9]).encode()}) + tar({"a": lines(FULL[9:]).encode()}),
    ],
    ids=["lines", "gzip", "array", "pretty page", "envelopes", "array of lines", "one name twice"],
)
def test_whole_records_have_their_unused_fields(tmp_path, any_piece_size, data):
    for piece in planned(tmp_path, fill(tmp_path, {"a": data}) / "a"):
        read = dict(list(enumerate(records(piece, Notes())))[1::3])
        places = {ordinal: item[2:] for ordinal, item in read.items()}
        wanted = {ordinal: FULL[item[1]["note"]] for ordinal, item in read.items()}
        assert not any("unused" in item[1] for item in read.values())
        assert whole_records(piece, Notes(), places) == wanted


def test_whole_rejects_are_their_text_or_value(tmp_path):
    path = fill(tmp_path, {"a": lines(FULL[:1]) + 'junk\n{"pencil": 1}'}) / "a"
    [piece] = planned(tmp_path, path)
    places = {1: (str(path), 2), 2: (str(path), 3)}
    assert whole_records(piece, Notes(), places) == {1: "junk", 2: {"pencil": 1}}


def entry(record):
    return {"file": "a.json", "line": 7, "reason": "why", "record": record}


def test_a_corrected_rejects_file_is_input():
    entries = [note(0), dump(note(1), 2), dump(page([note(2), note(3)])), {"reply": note(4)}]
    result = read_bytes(lines(map(entry, entries)))
    assert (result.values, result.lines, result.problems) == (notes(5), [1, 2, 3, 3, 4], [])


@pytest.mark.parametrize("record", ['{"note": 1, "cut', "junk", "", {"pencil": 1}, [1], None])
def test_an_uncorrected_reject_is_rejected_as_it_was(record):
    [problem] = read_bytes(lines([entry(note(0)), entry(record)])).problems
    assert (problem.line, problem.fatal) == (2, False)
    assert (problem.text if isinstance(record, str) else problem.value) == record
