"""An answer as a table for a terminal."""

import re
from itertools import islice
from pathlib import Path
from typing import TextIO

from pyoxigraph import QueryBoolean, QueryResultsFormat, parse_query_results
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from biblift.querying.formats import is_number, plain

_BLOCK_ROWS = 1000
_UNLIMITED = 10_000
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def print_table(tsv: Path, out: TextIO) -> None:
    """Print SPARQL results. A long answer comes in blocks, as a table is laid out whole."""
    answer = parse_query_results(path=tsv, format=QueryResultsFormat.TSV)
    if isinstance(answer, QueryBoolean):
        print("true" if answer else "false", file=out)
        return
    console = Console(file=out, width=None if out.isatty() else _UNLIMITED)
    count = 0
    while (rows := [tuple(row) for row in islice(answer, _BLOCK_ROWS)]) or not count:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for index, variable in enumerate(answer.variables):
            numbers = bool(rows) and all(is_number(row[index]) for row in rows)
            table.add_column(
                variable.value, justify="right" if numbers else "left", overflow="fold"
            )
        for row in rows:
            table.add_row(*(Text(_CONTROLS.sub("\ufffd", plain(term))) for term in row))
        with console.capture() as captured:
            console.print(table)
        print(captured.get(), file=out)
        count += len(rows)
        if not rows:
            break
    print(f"{count:,} {'row' if count == 1 else 'rows'}", file=out)
