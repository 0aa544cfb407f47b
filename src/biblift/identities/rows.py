"""The identities file's lines as rows of a run."""

from msgspec import json

from biblift.identities.file import Line, Published
from biblift.model.rows import Row

_encode = json.Encoder().encode


class Recalled(Row):
    """A line of the file: under its id as it is read, and then under the key of its work."""

    line: Published


class EarlierAlias(Row):
    """Under the term that it led to."""

    former: str


class NextLine(Row):
    """A line of the next file. Of those with one key, the first in order is written."""

    is_new: bool
    text: bytes


def next_line(key: str, line: Line, *, is_new: bool = False) -> NextLine:
    return NextLine(key, is_new, _encode(line))
