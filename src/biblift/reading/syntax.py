"""Where a JSON value ends, what it is, and what is wrong with a text that is none.

msgspec reads strict JSON. The standard library reads what common tools write besides: NaN and
Infinity (as null), control characters in strings, lone surrogates (as U+FFFD) and Windows-1252.
"""

import json
import math
import re
from collections import Counter
from typing import Any

import msgspec

from biblift.reading import limits
from biblift.reading.diagnosis import describe, short
from biblift.reading.text import decode

_skip = msgspec.json.Decoder(msgspec.Raw).decode
_TRAILING = re.compile(r"trailing characters \(byte (\d+)\)")
_SURROGATE = re.compile(r"(?i)(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w")
_LONGEST_INTEGER = 4000
_HALF_TOKEN = re.compile(r'(?s)(?:[-+.\w\\]{0,12}\s*|"(?>[^"\\]++|\\.)*+\\?)\Z')
_WIDE_PUNCTUATION = "｛｝［］：，"
_DOI = re.compile(r"10\.\d{4,9}\\?/(?:\\/|(?!'[,:\]}])[!#-\[\]-~])+")
_OWN_DOI = re.compile(rf"(?i)\bdoi\W{{1,8}}(?:https?:[\\/\w.]*?/)?({_DOI.pattern})")


class MalformedError(Exception):
    """No whole JSON value starts here: it fails after `offset` bytes, or the text is `cut`."""

    def __init__(self, cause: str, offset: int = 0, *, cut: bool = False) -> None:
        self.cause, self.offset, self.cut = cause, offset, cut


def value_end(text: bytes, start: int, stop: int | None = None, *, complete: bool = True) -> int:
    """Where the value at `start` ends. Unless `text` is `complete`, more follows `stop`.

    >>> value_end(b'[{"a": "}"} , 2]', 1), value_end(b'{"a": NaN}{}', 0)
    (11, 10)
    """
    view = memoryview(text)[start:stop]
    try:
        if (size := len(_skip(view))) < len(view) or complete:
            return start + size
    except (msgspec.DecodeError, RecursionError) as error:
        # Told where the rest begins, msgspec finds the end many times faster than `json` below.
        if rest := _TRAILING.search(str(error)):
            end = start + int(rest[1]) - 1
            while text[end - 1] in b" \t\r\n":
                end -= 1
            return end
        if complete or "truncated" not in str(error):
            return start + _lenient_size(view, complete)
    raise MalformedError("ends too early", len(view), cut=True)


def _lenient_size(view: memoryview, complete: bool) -> int:
    size = 4096
    while True:
        # In Latin-1 a character's index is its byte's.
        window, is_all = str(view[:size], "latin-1"), size >= len(view)
        try:
            end = _SKIPPER.raw_decode(window)[1]
            if end < len(window) or (is_all and complete):
                return end
            error = MalformedError("ends too early", end, cut=True)
        except RecursionError:
            raise MalformedError(limits.TOO_DEEP) from None
        except json.JSONDecodeError as fault:
            cut = window[:1] in '{["' and _HALF_TOKEN.match(window, fault.pos) is not None
            error = MalformedError(fault.msg.removesuffix(" at").lower(), fault.pos, cut=cut)
        if is_all or not error.cut:
            raise error
        size *= 8


def parse(raw: bytes) -> Any:
    r"""The value that `raw` is, all of it.

    >>> parse(b'["\\ud800", NaN, 1e999, "caf\xe9"]')
    ['\ufffd', None, None, 'café']
    """
    try:
        try:
            value = msgspec.json.decode(raw)
        except (msgspec.DecodeError, UnicodeDecodeError):
            value = _LENIENT.decode(_SURROGATE.sub(lambda m: m[1] or r"\ufffd", decode(raw)))
    except RecursionError:
        raise MalformedError(limits.TOO_DEEP) from None
    except json.JSONDecodeError as error:
        raise MalformedError(error.msg.lower(), error.pos) from None
    if raw.count(b"[") + raw.count(b"{") > limits.NESTING and _too_deep(value):
        raise MalformedError(limits.TOO_DEEP)
    return value


def _too_deep(value: Any) -> bool:
    level = [value] if type(value) in (dict, list) else []
    for _ in range(limits.NESTING):
        inner = (parent.values() if type(parent) is dict else parent for parent in level)
        level = [x for each in inner for x in each if type(x) is dict or type(x) is list]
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


def explain(text: bytes, start: int, error: MalformedError) -> str:
    """Why the value at `start` is no JSON, as said of the line with the fault."""
    if error.cause == limits.TOO_DEEP:
        return error.cause
    at, sample = start + error.offset, decode(text[start : start + limits.MIB])
    is_whole_line = start == 0 and b"\n" not in text.rstrip()
    if sample[:1] in "{[｛［" and sum(map(sample.count, _WIDE_PUNCTUATION)) > sample.count(":") + 1:
        found = " ".join(mark for mark in _WIDE_PUNCTUATION + "“”" if mark in sample)
        cause = f"has full-width punctuation ({found}), as machine translation leaves it"
    elif start == 0 and sample[:1] not in "{[":
        return f"is not JSON but {describe(sample)}"
    elif error.cut or at >= len(text):
        cause = "ends in the middle of a value"
    else:
        column = len(decode(text[text.rfind(b"\n", 0, at) + 1 : at]).lstrip("\ufeff")) + 1
        cause = f"fails at column {column}, before `{short(decode(text[at : at + 200])[:30])}`"
        cause += f": {error.cause}"
    doi = _legible_doi(sample) if is_whole_line or "full-width" in cause else None
    return f"is not valid JSON: it {cause}" + (f"; fetch {doi} again" if doi else "")


def _legible_doi(text: str) -> str | None:
    """The record's own DOI: one that it repeats in its links, unlike those that it cites."""
    counts = Counter(_DOI.findall(text))
    best = max(_OWN_DOI.findall(text), key=counts.__getitem__, default=None)
    if best is None or (counts[best] == 1 and len(counts) > 1) or text.endswith(best):
        return None
    return short(best.replace("\\/", "/"), 200)
