"""An answer as a table for a terminal. rich's own tables are too slow for a long answer."""

import re
import shutil
import textwrap
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, zip_longest
from pathlib import Path
from typing import TextIO

from pyoxigraph import QueryBoolean, QueryResultsFormat, parse_query_results
from rich.cells import cell_len

from biblift.errors import counted
from biblift.querying.formats import is_number, plain

_BLOCK_ROWS = 1000
_GAP = "   "
_NARROWEST = 2
"""One character can take two cells."""
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def print_table(tsv: Path, out: TextIO) -> None:
    """Print SPARQL results. A long answer comes in blocks, as a table is laid out whole."""
    answer = parse_query_results(path=tsv, format=QueryResultsFormat.TSV)
    if isinstance(answer, QueryBoolean):
        print("true" if answer else "false", file=out)
        return
    names = [variable.value for variable in answer.variables]
    room = shutil.get_terminal_size().columns if out.isatty() else None
    count = 0
    while (rows := [tuple(row) for row in islice(answer, _BLOCK_ROWS)]) or not count:
        print(*table(names, rows, room), sep="\n", end="\n\n", file=out)
        count += len(rows)
        if not rows:
            break
    print(counted(count, "row"), file=out)


def table(names: Sequence[str], rows: Sequence[Sequence[object]], room: int | None) -> list[str]:
    """The lines of a table. If it lacks `room`, the texts of its widest columns are wrapped."""
    columns = [[row[index] for row in rows] for index in range(len(names))]
    texts = [[name, *map(plain, terms)] for name, terms in zip(names, columns, strict=True)]
    widths = [max(cell_len(x) for text in set(column) for x in _lines(text)) for column in texts]
    gaps = len(_GAP) * (len(names) - 1)
    if room is not None and widths:
        limits = range(min(max(widths), room), _NARROWEST, -1)
        fitting = (x for x in limits if sum(min(x, width) for width in widths) + gaps <= room)
        limit = next(fitting, _NARROWEST)
        widths = [min(limit, width) for width in widths]
    cells = [
        _cells(column, width, is_right=bool(terms) and all(map(is_number, terms)))
        for column, width, terms in zip(texts, widths, columns, strict=True)
    ]
    head, *body = [*zip(*cells, strict=True)] or [()]
    lines = [*_joined(head, widths), "─" * (sum(widths) + gaps)]
    return lines + [line for row in body for line in _joined(row, widths)]


def _lines(text: str) -> list[str]:
    """An answer's text must not steer the terminal."""
    return [text] if text.isprintable() else _CONTROLS.sub("\ufffd", text).expandtabs().split("\n")


def _cells(texts: list[str], width: int, *, is_right: bool) -> list[list[str]]:
    """The lines of each text, all exactly as wide as the column."""

    @cache
    def cell(text: str) -> list[str]:
        lines = [part for line in _lines(text) for part in _wrapped(line, width)]
        if is_right:
            return [" " * (width - cell_len(line)) + line for line in lines]
        return [line + " " * (width - cell_len(line)) for line in lines]

    return [*map(cell, texts)]


def _wrapped(line: str, width: int) -> list[str]:
    if cell_len(line) <= width:
        return [line]
    # textwrap counts characters, not the cells that they take.
    characters = width if cell_len(line) <= len(line) else width // 2
    return textwrap.wrap(line, max(1, characters), break_on_hyphens=False)


def _joined(row: Sequence[list[str]], widths: list[int]) -> Iterator[str]:
    for parts in zip_longest(*row):
        if None in parts:
            parts = tuple(part or " " * width for part, width in zip(parts, widths, strict=True))
        yield _GAP.join(parts).rstrip()
