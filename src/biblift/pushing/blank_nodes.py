"""Blank nodes become IRIs, since a triple with a blank node cannot be deleted by naming it.

A node's IRI follows from the triples that it stands in, not from its label, so it stays the same
from push to push while those do.
"""

import re
from collections.abc import Iterator
from contextlib import closing
from hashlib import blake2b
from pathlib import Path

from biblift.files.database import open_scratch
from biblift.pushing.triples import Line, batches_of

_TERM = re.compile(rb'<[^<> ]*>|"[^"\\]*(?:\\.[^"\\]*)*"|(_:[^ ]+)')
_SCHEMA = """
    CREATE TABLE nodes (label BLOB PRIMARY KEY, mark INTEGER);
    CREATE TABLE names (label BLOB PRIMARY KEY, name TEXT) WITHOUT ROWID;
"""
_MARK = """
    INSERT INTO nodes VALUES (?, ?)
    ON CONFLICT (label) DO UPDATE SET mark = (mark + excluded.mark) % (1 << 56)
"""
# Nodes that look alike are told apart by their order of appearance.
_NAME = """
    INSERT INTO names SELECT label,
    printf('%014x-%d', mark, row_number() OVER (PARTITION BY mark ORDER BY rowid)) FROM nodes
"""


def without_blank_nodes(files: list[Path], base: str, scratch: Path) -> list[Path]:
    """The same triples with IRIs under the base for blank nodes; files without any stay."""
    with closing(open_scratch(scratch / "blank-nodes")) as index:
        index.executescript(_SCHEMA)
        affected = [path for path in files if index.executemany(_MARK, _marks(path)).rowcount > 0]
        if not affected:
            return files
        index.execute(_NAME)

        def rename(term: re.Match[bytes]) -> bytes:
            if not term[1]:
                return term[0]
            (name,) = index.execute("SELECT name FROM names WHERE label = ?", [term[1]]).fetchone()
            return f"<{base}.well-known/genid/{name}>".encode()

        renamed = scratch / "renamed.nt"
        with renamed.open("wb") as stream:
            for path in affected:
                for lines in batches_of(path):
                    stream.writelines(
                        _TERM.sub(rename, line) if b"_:" in line else line for line in lines
                    )
    return [*(path for path in files if path not in affected), renamed]


def _marks(path: Path) -> Iterator[tuple[bytes, int]]:
    for lines in batches_of(path):
        if b"_:" in b"".join(lines):
            for line in lines:
                if b"_:" in line:
                    yield from _marks_of_line(line)


def _marks_of_line(line: Line) -> Iterator[tuple[bytes, int]]:
    unlabelled = _TERM.sub(lambda term: b"_:" if term[1] else term[0], line)
    for position, label in enumerate(_TERM.findall(line)):
        if label:
            digest = blake2b(b"%d %s" % (position, unlabelled), digest_size=7).digest()
            yield label, int.from_bytes(digest)
