"""The CSV files in which a source lists the records that it has deleted."""

import csv
from collections.abc import Collection, Iterator

from biblift.reading import limits
from biblift.reading.items import Block, Piece, Problem
from biblift.reading.streams import Stream, UnreadableError, chunks

_LONGEST_LINE = 1000


def columns_of(head: bytes, lists: Collection[frozenset[str]]) -> tuple[str, ...]:
    """The columns of a file that starts as one of these lists; none for any other file."""
    line = head[:_LONGEST_LINE].decode("utf-8-sig", "replace").splitlines()[:1]
    columns = tuple(next(csv.reader(line), ()))
    return columns if frozenset(columns) in lists else ()


def blocks(file: str, stream: Stream) -> Iterator[Block | Problem]:
    """The file in runs of whole lines."""
    line, rest = 1, b""
    try:
        for chunk in stream:
            text, end, rest = (rest + chunk).rpartition(b"\n")
            yield Block(file, line, text + end)
            line += text.count(b"\n") + len(end)
            if len(rest) > limits.MIB:
                raise UnreadableError("has a line of more than 1 MiB, so it is no list of ids")
        yield Block(file, line, rest)
    except UnreadableError as error:
        yield Problem(file, line, str(error), fatal=True)


def rows(piece: Piece) -> Iterator[tuple[list[str], str, int] | Problem]:
    """The cells of each row below the heading, with its file and line."""
    for unit in piece.units():
        if isinstance(unit, Problem):
            yield unit
        elif isinstance(unit, Block):
            text = b"".join(chunks(unit.data)).decode(errors="replace")
            line = unit.line
            try:
                for line, cells in enumerate(csv.reader(text.split("\n")), unit.line):
                    if cells and line > 1:
                        yield cells, unit.file, line
            except csv.Error as error:
                yield Problem(unit.file, line, f"is not CSV from here on: {error}", fatal=True)
