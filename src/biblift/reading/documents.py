"""The JSON values of one file as they are, for mappings that iterate over them by themselves."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from biblift.errors import DataError
from biblift.reading import limits
from biblift.reading.contents import opened
from biblift.reading.cursor import Cursor
from biblift.reading.diagnosis import explain
from biblift.reading.encoding import decode
from biblift.reading.streams import Stream, UnreadableError, file_chunks
from biblift.reading.syntax import MalformedError, parse, value_end
from biblift.reading.text import require_file


def values(path: Path) -> Iterator[Any]:
    """The one document in a file, or its lines, one at a time. Any damage is a `DataError`."""
    require_file(path)
    cursor = Cursor(opened(Stream(file_chunks(path))))
    try:
        while cursor.next_value():
            yield _value(cursor)
        if cursor.failure:
            raise UnreadableError
    except UnreadableError as error:
        raise DataError(f"{path}:{cursor.line}: {cursor.failure or error}") from error


def _value(cursor: Cursor) -> Any:
    while True:
        text, start = cursor.text, cursor.position
        try:
            end = value_end(text, start, complete=cursor.complete)
            value = parse(text[start:end])
        except MalformedError as error:
            if cursor.complete or not error.cut:
                damaged = decode(text[start : start + error.offset + limits.MIB // 64])
                raise UnreadableError(explain(damaged, error, cursor.line)) from error
            if cursor.ahead > limits.DOCUMENT_BYTES:
                size = limits.DOCUMENT_BYTES // limits.MIB
                cause = f"is larger than {size} MiB, the limit for a document that is mapped whole"
                raise UnreadableError(f"{cause}; write it as JSON Lines") from error
            cursor.load(min(cursor.ahead * 2, limits.DOCUMENT_BYTES + 1))
        else:
            cursor.move(end)
            return value
