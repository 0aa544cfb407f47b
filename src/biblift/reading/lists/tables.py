"""CSV and TSV, as programs export them and as spreadsheets save them again."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from biblift.reading import limits
from biblift.reading.items import Problem, unreadable
from biblift.reading.streams import Stream, UnreadableError
from biblift.reading.text import text_lines

DELIMITERS = ",\t;|"
_MOST_LINES_ABOVE = 10
_SAMPLE_ROWS = 20
# Programs that part cells by tabs quote none, so a cell of theirs may begin with a quotation.
_UNQUOTED = re.compile(r'(?<![^\t])"(?!(?>[^"\t]|"")*+"\t)[^\t]*+(?=\t)')

csv.field_size_limit(limits.RECORD_BYTES)


@dataclass
class Table:
    """How a table is laid out."""

    delimiter: str
    line: int
    """That of its heading."""
    columns: list[str]
    sample: list[list[str]] = field(default_factory=list)
    """Its first rows."""
    is_ragged: bool = False
    """It was saved without the empty cells at the end of its rows."""

    def records(
        self, file: str, chunks: Iterable[bytes]
    ) -> Iterator[tuple[int, dict[str, Any]] | Problem]:
        """Each row by its columns, with its line. A repeated column gives a list."""
        repeated = {name for name in self.columns if self.columns.count(name) > 1} - {""}
        for row in self.rows(file, chunks):
            if isinstance(row, Problem):
                yield row
                continue
            record: dict[str, Any] = dict(zip(self.columns, row[1], strict=True))
            record.pop("", None)
            for name in repeated:
                record[name] = [
                    x for key, x in zip(self.columns, row[1], strict=True) if key == name
                ]
            yield row[0], record

    def rows(self, file: str, chunks: Iterable[bytes]) -> Iterator[tuple[int, list[str]] | Problem]:
        """The cells of each row, with its line. One that does not fit the heading is rejected."""
        width = len(self.columns)
        for line, cells, raw in self.split(chunks):
            if isinstance(cells, csv.Error):
                cause = f"is no row of a table: {cells}"
                is_cut = "end of data" in cause or not raw[-1].endswith("\n")
            elif not "".join(cells).strip() or self._is_heading(cells):
                continue
            elif len(cells) == width:
                yield line, cells
                continue
            elif not "".join(cells[width:]).strip() if len(cells) > width else self.is_ragged:
                yield line, (cells + [""] * width)[:width]
                continue
            else:
                cause = f"has {len(cells)} cells, but the heading has {width}"
                is_cut = len(cells) < width and not raw[-1].endswith("\n")
            if is_cut:
                yield unreadable(file, "is cut off: the file ends in the middle of this row", line)
            else:
                yield Problem(file, line, cause, "".join(raw).rstrip("\r\n"))

    def _is_heading(self, cells: list[str]) -> bool:
        """Joined files have it again, perhaps after a byte-order mark."""
        width = len(self.columns)
        return width > 1 and cells[1:width] == self.columns[1:] and self.columns[0] in cells[0]

    def split(
        self, chunks: Iterable[bytes]
    ) -> Iterator[tuple[int, list[str] | csv.Error, list[str]]]:
        """Each row's line, its cells or what is wrong with it, and its lines."""
        raw: list[str] = []

        def noted() -> Iterator[str]:
            for text in islice(text_lines(chunks), self.line, None):
                raw.append(text)
                if (
                    '"' in text
                    and self.delimiter == "\t"
                    and text.count("\t") >= len(self.columns) - 1
                ):
                    text = _UNQUOTED.sub(lambda cell: '"' + cell[0].replace('"', '""') + '"', text)
                yield text

        reader = csv.reader(noted(), delimiter=self.delimiter, strict=True, skipinitialspace=True)
        while True:
            line = self.line + reader.line_num + 1
            raw.clear()
            try:
                yield line, next(reader), raw
            except StopIteration:
                return
            except csv.Error as error:
                if "limit" in str(error):
                    raise UnreadableError(f"has a cell that {limits.TOO_LARGE}") from error
                yield line, error, raw


def table_in(
    stream: Stream, fits: Callable[[Table], object] | None = None, delimiters: str = DELIMITERS
) -> Table | None:
    """The layout that `fits` a text, which may have a title or notes above its heading.

    With nothing to fit, it is the one in which the first rows are as wide as the heading.
    """
    if b"\0" in (stream.head.partition(b"\n")[0] if fits else stream.head):
        return None
    start = stream.peek(limits.RECORD_BYTES // 64)
    for line, text in enumerate(islice(text_lines([start]), _MOST_LINES_ABOVE), 1):
        present = sorted((each for each in delimiters if each in text), key=text.count)
        for delimiter in present[::-1] or delimiters[0]:
            table = Table(delimiter, line, _columns(text, delimiter))
            if not 0 < len(table.columns) <= limits.COLUMNS:
                continue
            first = islice(table.split([start]), _SAMPLE_ROWS)
            table.sample = rows = [row for _, row, _ in first if isinstance(row, list) and any(row)]
            table.is_ragged = sum(len(x) < len(table.columns) for x in rows[:-1]) * 4 > len(rows)
            if (fits or _is_even)(table):
                return table
    return None


def _columns(heading: str, delimiter: str) -> list[str]:
    try:
        cells = next(csv.reader([heading], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []
    columns = [each.strip() for each in cells]
    while columns and not columns[-1]:
        columns.pop()
    return columns


def _is_even(table: Table) -> bool:
    width, rows = len(table.columns), table.sample
    even = sum(len(row) >= width and not any(row[width:]) for row in rows)
    return even * 2 > len(rows) and (width > 1 or table.line == 1)
