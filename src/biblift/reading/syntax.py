"""Where a JSON value ends, what it is, and what is wrong with a text that is none.

Besides strict JSON this takes what common tools write: NaN and Infinity (as null), control
characters in strings, lone surrogates (as U+FFFD) and Windows-1252.
"""

import html
import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import reduce
from itertools import accumulate
from typing import Any

import msgspec

from biblift.reading import limits
from biblift.reading.diagnosis import reference_list
from biblift.reading.text import decode

BINARY = "binary data"
PLAIN_TEXT = "plain text"
INVALID = "is not valid JSON"
OVERRUN = "more follows the end of the value"

_skip = msgspec.json.Decoder(msgspec.Raw).decode
_parse = msgspec.json.Decoder().decode
_members = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode
_elements = msgspec.json.Decoder(list[msgspec.Raw]).decode
_SURROGATE = re.compile(r"(?i)(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w")
_LONGEST_INTEGER = 4000
_FIRST_WINDOW = 4096
_LONG_WINDOW = _FIRST_WINDOW * 8**3
_NO_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
_STEPS = {ord("["): 1, ord("{"): 1, ord("]"): -1, ord("}"): -1}
_HALF_TOKEN = re.compile(r'(?s)(?:[-+.\w\\]{0,12}\s*|"(?>[^"\\]++|\\.)*+\\?)\Z')
_NEXT_RECORD = re.compile(rb"\}\r?\n\{")
_GUESSED_BYTES = 1 << 18
# Paired braces, 16 deep, even if they stand in strings. An object that starts a line is taken
# for the next record, so that a lost brace costs only its own.
_INNER = rb"(?>(?<!\n)\{[^{}]*+%b\}[^{}]*+)*+"
_BRACES = re.compile(rb"\{[^{}]*+%b\}" % reduce(lambda inner, _: _INNER % inner, range(16), b""))

_HTML = re.compile(
    r"(?is)\s*(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)?<(?:!doctype html|html|head|body|h1)[\s>]"
)
_HEADING = re.compile(r"(?is)<(title|h1)\b[^<>]*>([^<]+)")
_WIDE_PUNCTUATION = "｛｝［］：，"
_DOI = re.compile(r"10\.\d{4,9}\\?/(?:\\/|(?!'[,:\]}])[!#-\[\]-~])+")
_OWN_DOI = re.compile(rf"(?i)\bdoi\W{{1,8}}(?:https?:[\\/\w.]*?/)?({_DOI.pattern})")
_EXCERPT = 30
# What is missing at a fault is the first of these with which the parser gets further.
_MISSING = {
    '\\n"': "a backslash starts no valid escape",
    ":": "a colon is missing",
    ",": "a comma or a closing bracket is missing",
    "0": "a value is missing or misspelt",
}


class MalformedError(Exception):
    """No whole JSON value starts here."""

    def __init__(self, cause: str, offset: int = 0, *, cut: bool = False) -> None:
        self.cause = cause
        self.offset = offset
        """Bytes from the start of the value to the fault."""
        self.cut = cut
        """The text ends before the value does."""


def value_end(text: bytes, start: int, stop: int | None = None, *, complete: bool = True) -> int:
    """Where the value at `start` ends. Unless `text` is `complete`, more follows `stop`.

    >>> value_end(b'[{"a": "}"} , 2]', 1), value_end(b'{"a": NaN}{}', 0)
    (11, 10)
    """
    # msgspec checks a value many times faster than `json` finds its end, so it is given guesses.
    stop = min(stop or len(text), len(text))
    for guess in _likely_ends(text, start, stop):
        with suppress(msgspec.DecodeError, RecursionError):
            return start + len(_skip(memoryview(text)[start:guess]))
    size = _FIRST_WINDOW
    while True:
        # In Latin-1 a character's index is its byte's.
        window = text[start : min(start + size, stop)].decode("latin-1")
        is_all = start + size >= stop
        try:
            end = _SKIPPER.raw_decode(window)[1]
            if is_all or end < size - 2:
                return start + end
        except RecursionError:
            raise MalformedError(limits.TOO_DEEP) from None
        except json.JSONDecodeError as error:
            cut = _HALF_TOKEN.match(window, error.pos) is not None
            if is_all or not cut:
                cut = cut and window.startswith(("{", "[", '"'))
                raise MalformedError(INVALID, error.pos, cut=cut) from None
        if size == _LONG_WINDOW and not complete and _stays_open(text, start, stop):
            raise MalformedError(INVALID, stop - start, cut=True)
        size *= 8


def _likely_ends(text: bytes, start: int, stop: int) -> Iterator[int]:
    starts_line = start == 0 or text[start - 1] == ord("\n")
    if starts_line and text.startswith((b"{\n", b"{\r\n"), start):
        yield text.find(b"\n}", start, start + _GUESSED_BYTES) + 2
    elif starts_line:
        yield text.find(b"\n", start, stop) + 1 or stop
    if braces := _BRACES.match(text, start, start + _GUESSED_BYTES):
        yield braces.end()
    elif starts_line:
        yield stop


def _stays_open(text: bytes, start: int, stop: int) -> bool:
    """Whether a long value goes on past `stop`. Parsing all of it would make a refusal slow."""
    # A search for one byte is many times quicker than one for several, here and in `nesting`.
    if text.find(b"\n", start, stop) > 0 and _NEXT_RECORD.search(text, start, stop):
        return False
    parts = (text[at : min(at + limits.MIB, stop)] for at in range(start, stop, limits.MIB))
    return text[start] in b"{[" and not any(0 in levels for _, levels in nesting(parts))


def nesting(chunks: Iterable[bytes]) -> Iterator[tuple[bytes, list[int]]]:
    """Each chunk of a JSON text, with the depth after each bracket but the innermost."""
    depth, in_string, escape = 0, False, b""
    for chunk in chunks:
        text = escape + chunk
        if b"\\" in text:
            text = text.replace(b"\\\\", b"").replace(b'\\"', b"")
        escape = b"\\" if text.endswith(b"\\") else b""
        parts = text.translate(None, _NO_STRUCTURE).replace(b'""', b"").split(b'"')
        brackets = b"".join(parts[in_string::2]).replace(b"{}", b"").replace(b"[]", b"")
        levels = list(accumulate(map(_STEPS.__getitem__, brackets), initial=depth))
        depth, in_string = levels[-1], in_string != (len(parts) % 2 == 0)
        yield chunk, levels[1:]


def element_sizes(text: bytes, start: int, end: int) -> list[int]:
    """The sizes of a list's elements from the object at `start` on, as far as is quickly told.

    >>> element_sizes(b'[{}, {"a": {}}, null, {"b": {', 1, 29)
    [2, 9, 4]
    """
    depth = text.count(b"{", start, end) - text.count(b"}", start, end)
    while True:
        brace = text.rfind(b"{", start, end)
        depth, end = depth + text.count(b"}", brace, end) - 1, brace
        if depth == 0:
            closed = b"".join((b"[", memoryview(text)[start:end], b"{}]"))
            return list(map(len, elements_of(closed)))[:-1]


def members_of(raw: bytes | msgspec.Raw) -> dict[str, msgspec.Raw]:
    """The unparsed members of an object in strict JSON; else none."""
    try:
        return _members(raw)
    except (ValueError, RecursionError):
        return {}


def elements_of(raw: bytes | msgspec.Raw) -> list[msgspec.Raw]:
    """The unparsed elements of an array in strict JSON; else none."""
    try:
        return _elements(raw)
    except (ValueError, RecursionError):
        return []


def parse(raw: bytes) -> Any:
    r"""The value that `raw` is, all of it.

    >>> parse(b'["\\ud800", NaN, 1e999, "caf\xe9"]')
    ['\ufffd', None, None, 'café']
    """
    try:
        try:
            value = _parse(raw)
        except (msgspec.DecodeError, UnicodeDecodeError):
            value = _LENIENT.decode(_SURROGATE.sub(lambda m: m[1] or r"\ufffd", decode(raw)))
    except RecursionError:
        raise MalformedError(limits.TOO_DEEP) from None
    except json.JSONDecodeError as error:
        raise MalformedError(INVALID, error.pos) from None
    if raw.count(b"[") + raw.count(b"{") > limits.NESTING and _too_deep(value):
        raise MalformedError(limits.TOO_DEEP)
    return value


def _too_deep(value: Any) -> bool:
    level = [value] if type(value) in (dict, list) else []
    for _ in range(limits.NESTING):
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) is dict or type(child) is list
        ]
        if not level:
            return False
    return True


def _finite(text: str) -> float | None:
    return number if math.isfinite(number := float(text)) else None


def _integer(text: str) -> int | str:
    return int(text) if len(text) <= _LONGEST_INTEGER else text


_LENIENT = json.JSONDecoder(
    strict=False, parse_constant=_finite, parse_float=_finite, parse_int=_integer
)
_SKIPPER = json.JSONDecoder(strict=False, object_pairs_hook=len, parse_int=len)


def explain(raw: bytes, error: MalformedError, line: int) -> str:
    """Why `raw`, which starts on `line`, is no JSON."""
    if error.cause == limits.TOO_DEEP:
        return error.cause
    sample = decode(raw[: limits.MIB])
    wide = sum(map(sample.count, _WIDE_PUNCTUATION)) > sample.count(":") + 1
    if wide and sample[:1] in "{[｛［":
        found = " ".join(mark for mark in _WIDE_PUNCTUATION + "“”" if mark in sample)
        cause = f"has full-width punctuation ({found}), as machine translation leaves it"
    elif sample[:1] not in ("{", "["):
        return f"is not JSON but {describe(sample)}"
    else:
        cause = _syntax_fault(raw, error, line)
    doi = _legible_doi(sample)
    return f"is not valid JSON: it {cause}" + (f"; fetch {doi} again" if doi else "")


def is_html(head: bytes) -> bool:
    """Whether a text starts as an HTML page."""
    return _HTML.match(head[:1000].decode("utf-8-sig", "replace")) is not None


def describe(text: str) -> str:
    """What a text is that is no JSON.

    >>> describe("<html><title>504 Gateway Time-out</title>")
    'an HTML page ("504 Gateway Time-out")'
    """
    if _HTML.match(text):
        heading = _HEADING.search(text)
        return (
            f'an HTML page ("{_short(html.unescape(heading[2]))}")' if heading else "an HTML page"
        )
    if text.lstrip().startswith("<?xml"):
        return "XML"
    if "\0" in text:
        return BINARY
    if listed := reference_list(text):
        return listed
    first = _short(text.strip().partition("\n")[0])
    return f'{PLAIN_TEXT} ("{first}")'


def _short(text: str, size: int = 60) -> str:
    text = "".join(char if char.isprintable() else " " for char in text[: size * 4])
    text = " ".join(text.split())
    return text if len(text) <= size else f"{text[:size]}…"


def _syntax_fault(raw: bytes, error: MalformedError, line: int) -> str:
    if error.cut or error.offset >= len(raw):
        return "ends in the middle of a value"
    before = decode(raw[: error.offset])
    after = decode(raw[error.offset : error.offset + 4 * _EXCERPT])[:_EXCERPT]
    if after[:1] == "'":
        cause = "strings need double quotes, not single ones"
    elif after[:1] in "“”„":
        cause = "strings need straight quotes, not typographic ones"
    elif re.match(r",\s*[}\]]", before.rstrip()[-1:] + after) or re.match(r",\s*[}\]]", after):
        cause = "a comma is left over"
    elif after[:2] in ("//", "/*"):
        cause = "JSON has no comments"
    elif error.cause != INVALID:
        cause = error.cause
    else:
        missing = (cause for token, cause in _MISSING.items() if _may_follow(token, before))
        cause = next(missing, "a name in double quotes is missing")
    place = f"column {len(before) - before.rfind(chr(10))}"
    if "\n" in before:
        place = f"line {line + before.count(chr(10))}, {place}"
    return f"fails at {place}, before `{_short(after)}`: {cause}"


def _may_follow(token: str, before: str) -> bool:
    try:
        _SKIPPER.raw_decode(f"{before} {token}")
    except json.JSONDecodeError as error:
        return error.pos > len(before) + 1
    return True


def _legible_doi(text: str) -> str | None:
    """The record's own DOI: one that it repeats in its links, unlike those that it cites."""
    counts = Counter(_DOI.findall(text))
    labelled = _OWN_DOI.findall(text)
    best = max(labelled, key=counts.__getitem__, default=None)
    if best is None or (counts[best] == 1 and len(counts) > 1) or text.endswith(best):
        return None
    return _short(best.replace("\\/", "/"), 200)
