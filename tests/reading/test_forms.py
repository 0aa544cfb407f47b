"""Every shape, encoding and packing of the same records gives them, on their right lines."""

import bz2
import gzip
import io
import lzma
import os
import re
import sys
import threading
import zipfile

import pytest

from biblift.errors import UsageError
from biblift.reading.streams import zstd
from tests.reading.notes import dump, lines, note, notes, page, read, read_bytes, tar, zipped

pytestmark = pytest.mark.usefixtures("any_piece_size")

ALL = notes(120)
PAGES = [page(ALL[:3]), page([]), page(ALL[3:90]), page(ALL[90:])]
BY_DOI = {f"10.5555/{each['note']}": each for each in ALL}

SHAPES = {
    "lines": lines(ALL),
    "lines without a last newline": lines(ALL).rstrip(),
    "lines with CRLF and blank ones": "\r\n" + lines(ALL).replace("\n", "\r\n \r\n"),
    "lines with commas": lines(ALL).replace("\n", ",\n"),
    "lines that are indented": "  " + lines(ALL).replace("\n", "\n  "),
    "lines from joined files with marks": "\ufeff" + lines(ALL).replace("\n", "\n\ufeff"),
    "a JSON text sequence": "".join(f"\x1e{dump(each)}\n" for each in ALL),
    "records on one line": "".join(map(dump, ALL)),
    "pretty records": "\n".join(dump(each, 2) for each in ALL),
    "pretty records back to back": "".join(dump(each, "\t") for each in ALL),
    "an envelope for each": lines({"reply": each} for each in ALL),
    "an array": dump(ALL),
    "an array with nulls": dump([None, *ALL[:50], None, *ALL[50:]]),
    "an array of lines": "[\n" + ",\n".join(map(dump, ALL)) + "\n]\n",
    "a pretty array": dump(ALL, 2),
    "a pretty array without indents": dump(ALL, 0),
    "arrays as lines": lines([ALL[:60], [], ALL[60:]]),
    "an array of arrays": dump([ALL[:60], [], ALL[60:]], 1),
    "a page": dump(page(ALL)),
    "a pretty page": dump(page(ALL), 4),
    "a dump file": '{"notes":[' + ",\n".join(map(dump, ALL)) + "\n]}\n",
    "pages as lines": lines(PAGES),
    "pages back to back": "".join(map(dump, PAGES)),
    "pretty pages": "\n".join(dump(each, 2) for each in PAGES),
    "an array of pages": dump(PAGES, 2),
    "keyed by DOI": dump(BY_DOI, 2),
    "keyed by DOI with a miss": dump({"10.5555/none": None} | BY_DOI),
    "answers keyed by URL": dump({f"https://doi.org/{k}": {"reply": v} for k, v in BY_DOI.items()}),
    "keyed by anything": dump({f"key {key}"[::-1]: each for key, each in BY_DOI.items()}, 1),
    "a list under a key of the user's": dump({"mine": ALL}, 1),
    "keys of which one is an envelope's": dump(
        {"old": ALL[:9], "notes": ALL[9:80], "one": ALL[80], "new": page(ALL[81:])}, 1
    ),
    "a page beside one of other things": dump({"notes": ALL, "links": {"notes": [{"a": 1}]}}),
    "envelopes that have more only later": lines(
        [{"reply": ALL[0], "more": None}, {"reply": ALL[1], "more": ALL[2:]}]
    ),
}


def starting_lines(text):
    return [text.count("\n", 0, each.start()) + 1 for each in re.finditer(r'\{\s*"note"', text)]


@pytest.mark.parametrize("pack", [bytes, gzip.compress], ids=["plain", "gzip"])
@pytest.mark.parametrize("shape", SHAPES)
def test_shape(shape, pack):
    result = read_bytes(pack(SHAPES[shape].encode()))
    assert result.problems == []
    assert result.values == ALL
    assert result.lines == starting_lines(SHAPES[shape])


def in_two(compress):
    return lambda data: compress(data[:1001]) + compress(data[1001:])


PACKINGS = {
    "gzip in members": in_two(gzip.compress),
    "gzip padded with zeros": lambda data: gzip.compress(data) + bytes(600),
    "gzip twice": lambda data: gzip.compress(gzip.compress(data)),
    "zstd in frames": in_two(zstd.compress),
    "zstd after a skippable frame": lambda data: b"P*M\x18\1\0\0\0x" + zstd.compress(data),
    "xz in streams": in_two(lzma.compress),
    "bzip2 in streams": in_two(bz2.compress),
    "tar": lambda data: tar({"a": data}),
    "tar with a long name": lambda data: tar({"é" * 200: data}),
    "tar after tar": lambda data: tar({"README": b"Notes"}) + tar({"a": data}),
    "tar of gzip": lambda data: tar({"a": gzip.compress(data)}),
    "tar in xz": lambda data: tar({"a": data}, "w:xz"),
    "tar in zstd": lambda data: zstd.compress(tar({"a": data})),
    "zip": lambda data: zipped({"d/": b"", "d/a": data}),
    "zip stored": lambda data: zipped({"a": data}, zipfile.ZIP_STORED),
    "zip with bzip2": lambda data: zipped({"a": data}, zipfile.ZIP_BZIP2),
    "zip with LZMA": lambda data: zipped({"a": data}, zipfile.ZIP_LZMA),
    "zip written to a pipe": lambda data: zipped({"a": data}, piped=True),
    "zip in tar": lambda data: tar({"a": zipped({"b": data})}),
    "tar in zip": lambda data: zipped({"a": tar({"b": data})}),
}


@pytest.mark.parametrize("piped", [False, True], ids=["file", "stdin"])
@pytest.mark.parametrize("packing", PACKINGS)
def test_packing(packing, piped, monkeypatch):
    data = PACKINGS[packing](lines(ALL).encode())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    result = read("-") if piped else read_bytes(data)
    assert result.problems == []
    assert result.values == ALL
    assert result.lines == list(range(1, 121))


@pytest.mark.parametrize("shape", ["lines", "a pretty page"])
@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_encoding(shape, encoding, newline):
    result = read_bytes(SHAPES[shape].replace("\n", newline).encode(encoding))
    assert result.problems == []
    assert result.values == ALL
    assert result.lines == starting_lines(SHAPES[shape])


@pytest.mark.parametrize("frame", [b"%b\n%b\n", b"[%b,%b]", b'{"notes": [%b, %b]}'])
@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (b"NaN", None),
        (b"[Infinity, -Infinity, 1e999]", [None, None, None]),
        (rb'"a\ud800b\udc00 \ud83d\ude00 \\ud800"', "a\ufffdb\ufffd \U0001f600 \\ud800"),
        (b'"a\tb\x00c\nd"', "a\tb\x00c\nd"),
        ('"a\u2028b\x85c"'.encode(), "a\u2028b\x85c"),
        (b"1" * 30, int("1" * 30)),
        (b"1" * 5000, "1" * 5000),
        ('"Ångström '.encode() + b'\xe9"', "Ångström é"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_what_strict_parsers_refuse_loses_no_record(frame, written, meant):
    result = read_bytes(frame % (b'{"note": 0, "odd": %b}' % written, dump(note(1)).encode()))
    assert result.problems == []
    assert result.values == [{"note": 0, "odd": meant}, note(1)]


def test_dicts_are_read_like_lines():
    odd = {"note": 3, "tuple": (1, 2), 4: float("nan"), "text": "\ud800"}
    result = read(note(0), page([note(1), note(2)]), odd, {"pencil": 1})
    assert result.values == [*notes(3), {"note": 3, "tuple": [1, 2], "4": None, "text": "\ufffd"}]
    assert result.lines == [1, 2, 2, 3]
    assert [(each.file, each.line, each.value) for each in result.rejects] == [
        ("<records>", 4, {"pencil": 1})
    ]


def test_a_dict_that_holds_itself_is_rejected():
    loop = {"note": 0}
    loop["again"] = loop
    result = read(loop, note(1))
    assert result.numbers == [1]
    assert "nested" in result.rejects[0].reason


def test_a_named_pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    writer = threading.Thread(target=(tmp_path / "pipe").write_bytes, args=[lines(ALL).encode()])
    writer.start()
    assert read(tmp_path / "pipe").values == ALL
    writer.join()


@pytest.mark.parametrize("name", ["a b [1]*.json", "-x", "ünï\n.json", os.fsdecode(b"caf\xe9")])
def test_odd_file_names(tmp_path, name):
    (tmp_path / name).write_text(lines(ALL), encoding="utf-8")
    for result in (read(tmp_path / name), read(tmp_path)):
        assert result.values == ALL
        assert result.records[0][2] == f"{tmp_path}/{name}".replace("\udce9", "\\xe9")


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ("missing.json", "missing.json: no such file"),
        ("", "name is empty"),
        ("a\0b", "cannot be read"),
        ("https://example.org/works", "is an address"),
        (7, "not of the type int"),
    ],
)
def test_a_wrong_input_is_refused(wrong, message):
    with pytest.raises(UsageError, match=message):
        read(note(0), wrong)
