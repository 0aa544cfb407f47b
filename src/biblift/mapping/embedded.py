"""Data within a text: JSON in a cell of a table, or a table in a string of JSON."""

from typing import Any

from biblift.errors import DataError
from biblift.reading.diagnosis import short
from biblift.reading.items import Problem
from biblift.reading.lists.tables import table_in
from biblift.reading.streams import Stream
from biblift.reading.syntax import MalformedError, parse


def json_value(text: str) -> list[Any]:
    """The one value in a text; none in an empty one."""
    try:
        return [parse(text.encode())] if text.strip() else []
    except MalformedError as error:
        raise DataError(f'"{short(text)}" is not JSON: {error.cause}') from error


def rows(text: str) -> list[dict[str, Any]]:
    r"""The rows below a text's first line.

    >>> rows("a,b\n1,2")
    [{'a': '1', 'b': '2'}]
    """
    table = table_in(Stream([text.encode()]), lambda table: True)
    found = []
    for row in table.records("", [text.encode()]) if table else ():
        if isinstance(row, Problem):
            raise DataError(f'line {row.line} of "{short(text)}" {row.reason}')
        found.append(row[1])
    return found
