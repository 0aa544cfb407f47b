"""The reader raises nothing, and says so whenever a record is missing."""

import json
import re
from contextlib import suppress
from pathlib import Path
from random import Random
from unittest.mock import patch

import msgspec

from biblift.errors import DataError, UsageError
from biblift.reading import limits
from biblift.reading.items import Problem
from biblift.reading.pieces import Piece, plan
from biblift.reading.records import records, values, whole_records
from fuzz.edits import edited
from tests.reading.notes import Notes
from tests.reading.test_forms import ALL, PACKINGS, SHAPES

WORDS = [b"{", b"}", b"[", b"]", b",", b":", b'"', b"\\", b"\n", b"\r", b"\0", b"\n{", b"}\n"]
WORDS += [b"NaN", b"null", b"\\ud800", b"\xff\xfe", b"\xef\xbb\xbf", b"<html>", b"[" * 2000, b"1e"]


def attempt(chance: Random, folder: Path) -> None:
    shape = chance.choice(list(SHAPES))
    data = SHAPES[shape].encode()
    start = data[:9] if shape != "lines with commas" else None
    packing = chance.choice([None] * 60 + list(PACKINGS.values()))
    data = edited(chance, packing(data) if packing else data, WORDS)
    cut = chance.random() < 0.15
    if cut:
        data = data[: chance.randint(0, len(data))]
    (folder / "input").write_bytes(data)
    sizes = chance.choice([(2048, 509), (4096, 4096), (limits.PIECE_BYTES, limits.CHUNK_BYTES)])
    with patch.multiple(limits, PIECE_BYTES=sizes[0], CHUNK_BYTES=sizes[1]):
        found, reported = _read(folder)
    with suppress(DataError, UsageError):
        list(values(folder / "input"))
    if not reported and not cut and (packing or not _is_sound(data)):
        # Only edits that leave sound JSON, such as a renamed key, may hide a record.
        assert found >= len(ALL) - 3, f"{len(ALL) - found} records were lost in silence"
    # With a damaged start, the whole file may be refused as something else.
    if not packing and not cut and shape.startswith("lines") and (found or data[:9] == start):
        assert found >= len(ALL) - 9, f"three edits cost {len(ALL) - found} lines"


def _read(folder: Path) -> tuple[int, int]:
    found = reported = 0
    for piece in plan([folder / "input"], folder / "spool", sources=Notes(), rdf=True):
        if not isinstance(piece, Piece):
            reported += 1
            continue
        places = {}
        for ordinal, item in enumerate(records(piece, Notes())):
            msgspec.json.encode(item)
            found += type(item) is tuple
            reported += type(item) is not tuple
            if isinstance(item, Problem) and not item.fatal:
                places[ordinal] = item.file, item.line
            elif type(item) is tuple and ordinal % 7 == 0:
                places[ordinal] = item[2:]
        whole = whole_records(piece, Notes(), places)
        assert whole.keys() == places.keys()
        msgspec.json.encode(whole)
    return found, reported


def _is_sound(data: bytes) -> bool:
    text, position = data.decode(errors="replace"), 0
    try:
        while position < len(text):
            position = json.JSONDecoder(strict=False).raw_decode(text, position)[1]
            position = re.compile(r"\s*").match(text, position).end()
    except (ValueError, RecursionError):
        return False
    return True
