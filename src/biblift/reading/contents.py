"""What a file holds, decided by its first bytes; and its JSON, if that is what it holds.

A name never makes a file readable. It only keeps a ruined file from going unnoticed.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from biblift.reading import limits
from biblift.reading.items import Block, Damage, PassedOver, Problem, Value
from biblift.reading.rdf import rdf_syntax
from biblift.reading.recognising import UNKNOWN, Reader, bears_doi
from biblift.reading.scanner import Cursor, Scanner
from biblift.reading.streams import Stream
from biblift.reading.syntax import BINARY, PLAIN_TEXT, MalformedError, describe, is_html, value_end
from biblift.reading.text import decode

_BLANK = re.compile(rb"(?>\s|\xef\xbb\xbf)*+")
_JSON = re.compile(
    _BLANK.pattern
    + rb"\x1e?(?:\{(?!\\rtf|[{%%#])|(?>\[\s*+)++(?:[{\"\]]|null|\d+\s*[,\]]\s*[\d\"{]|\Z)|%b)"
    % "｛|［".encode()
)
_JSON_LINE = re.compile(rb'\n\s*+(?:\[\s*+)?\{\s*"')
_AFTER_PAGE = re.compile(rb'(?i)</(?:html|body|h1|p)>\s*\n\[?\s*\{\s*"')
_OTHER_FILES = {
    b"%PDF": "a PDF file",
    b"PAR1": "a Parquet file",
    b"PK\x03\x04": "an office document",
    b"SQLite format": "an SQLite database",
    b"7z\xbc\xaf": "a 7z archive, which biblift cannot open",
    b"Rar!": "a RAR archive, which biblift cannot open",
}
_SAMPLE_ITEMS = 20

_OBJECT = re.compile(rb'\{\s*"')

_JSON_NAME = re.compile(r"(?i)\.(?:nd)?jsonl?(?:\.\w{2,4})?$")
_LINES_NAME = re.compile(r"(?i)\.(?:ndjson|jsonl)$")
_PACKED_NAME = re.compile(r"(?i)\.(?:t?gz|zstd?|t?xz|bz2|zip|tar)$")
_MANIFEST_NAME = re.compile(r"(?i)manifest(?![a-z])")


def rdf_in(stream: Stream, reader: Reader[Any]) -> str | None:
    """The syntax of a file that is RDF. JSON-LD is not, if a mapping takes it for records."""
    syntax = rdf_syntax(stream.head)
    if syntax == "JSON-LD" and _starts_with_record(stream.peek(limits.MIB), reader):
        return None
    return syntax


def contents(
    file: str, stream: Stream, reader: Reader[Any], *, found: bool, packed: bool
) -> Iterator[Block | Value | Damage | PassedOver]:
    """The JSON in a file's text, or what it is instead.

    The file was `found` in a folder or archive, or else named by the user; it was `packed` if
    it is not stored as plain text.
    """
    name = file.rpartition("/")[2]
    if syntax := rdf_in(stream, reader):
        what = f"RDF ({syntax}), not JSON records"
        yield PassedOver(file, what) if found else Damage(file, 1, f"is {what}")
    elif not _is_json(stream.head) and not _is_blank(stream.head):
        known = next((v for magic, v in _OTHER_FILES.items() if stream.head.startswith(magic)), "")
        what = known or describe(decode(stream.head).lstrip("\ufeff"))
        junk = what == BINARY and name.count(".") == 1
        ruined = _promises_records(name, packed and not junk) or not stream.head.strip(b"\0")
        if found and not ruined:
            # Not quoted: a folder may hold files with secrets, and reports are handed round.
            passed = PassedOver(file, what.partition(" (")[0])
            yield passed if known else passed.suspected()
        elif what.startswith(PLAIN_TEXT) and _JSON_LINE.search(stream.head):
            yield from _units(file, stream, reader)
        else:
            yield Damage(file, 1, str(stream.failure or f"is not JSON but {what}"))
    elif _is_blank(stream.peek(len(stream.head) + 1)) and _has_ended(stream):
        # A download that failed leaves an empty file, but so does a search that found nothing.
        if not packed and _promises_records(name, packed) and not _LINES_NAME.search(name):
            yield Damage(file, 1, "is empty")
        else:
            yield PassedOver(file, "empty").suspected()
    elif found and (foreign := _foreign(file, stream, reader)):
        yield foreign
    else:
        yield from _units(file, stream, reader)


def _promises_records(name: str, packed: bool) -> bool:
    """Whether a file must be JSON, or must be compressed though it is not `packed`."""
    if name.startswith("."):
        return False
    return bool(_JSON_NAME.search(name) or (not packed and _PACKED_NAME.search(name)))


def _units(file: str, stream: Stream, reader: Reader[Any]) -> Iterator[Block | Value | Damage]:
    return Scanner(Cursor(stream), file, reader.envelopes).units()


def _is_blank(head: bytes) -> bool:
    return _BLANK.fullmatch(head) is not None


def _has_ended(stream: Stream) -> bool:
    return len(stream.peek(len(stream.head) + 1)) == len(stream.head) and not stream.failure


def _is_json(head: bytes) -> bool:
    """Whether a text is JSON, of which the start may be damaged.

    | It starts with | It is JSON                                                |
    | `{` or `[`     | always                                                    |
    | a web page     | if records follow, which a script appended on a later try |
    | binary data    | never                                                     |
    | other text     | if the parser accepts two thirds, and not just an example |
    """
    if _JSON.match(head):
        return True
    if is_html(head):
        return _AFTER_PAGE.search(head) is not None
    text = head.lstrip(b"\0")
    if b"\0" in text:
        return False
    accepted = end = 0
    while match := _OBJECT.search(text, end):
        start = match.start()
        try:
            end = value_end(text, start)
        except MalformedError as error:
            if error.cause == limits.TOO_DEEP:
                return True
            end = len(text) if error.cut else start + error.offset
        accepted += end - start
    return accepted * 3 > len(text) * 2


def _starts_with_record(text: bytes, reader: Reader[Any]) -> bool:
    return type(next(reader.read(Block("", 1, text)), None)) is tuple


def _foreign(file: str, stream: Stream, reader: Reader[Any]) -> PassedOver | None:
    """What a file of sound JSON is, if it plainly holds no works."""
    if _starts_with_record(stream.head, reader):
        return None
    sample = reader.read(Block("", 1, stream.peek(limits.PIECE_BYTES)))
    problems = []
    for item in islice(sample, _SAMPLE_ITEMS):
        if not isinstance(item, Problem) or item.text is not None or stream.failure:
            return None
        problems.append(item)
    if not problems:
        return None
    reason, value = problems[0].reason.removeprefix("is "), problems[0].value
    unnamed = problems[0].reason.startswith(UNKNOWN)
    if _may_hide_works(value) or (unnamed and reader.way_to_record(value)):
        return None
    if len(problems) > 1:
        # A snapshot's authors or venues; unlike most runs of errors, they differ from each other.
        same_kind = all(each.reason == problems[0].reason for each in problems)
        differ = all(each.value != value for each in problems[1:])
        if unnamed or not (same_kind and differ) or any(type(each) is tuple for each in sample):
            return None
        return PassedOver(file, f"each entry is {reason}")
    if unnamed and bears_doi(value):
        return None
    if _MANIFEST_NAME.match(file.rpartition("/")[2]):
        return PassedOver(file, "a manifest")
    if isinstance(value, dict) and not unnamed:
        return None
    return PassedOver(file, "JSON that holds no record" if unnamed else reason).suspected()


def _may_hide_works(value: Any) -> bool:
    """Whether a value is an error in the usual form of web APIs, or JSON that was encoded twice."""
    if isinstance(value, dict):
        return "error" in value or "errors" in value or value.get("status") in ("error", "failed")
    return isinstance(value, str) and value.lstrip().startswith(("{", "["))
