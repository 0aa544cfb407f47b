"""Where a JSON value ends, and what it is.

Besides strict JSON this takes what common tools write: NaN and Infinity (as null), control
characters in strings, lone surrogates (as U+FFFD) and Windows-1252.
"""

import json
import math
import re
from typing import Any

import msgspec

from biblift.reading import limits
from biblift.reading.encoding import decode

_skip = msgspec.json.Decoder(msgspec.Raw).decode
_parse = msgspec.json.Decoder().decode
_members = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode
_elements = msgspec.json.Decoder(list[msgspec.Raw]).decode
_TRAILING = re.compile(r"trailing characters \(byte (\d+)\)")
_HALF_TOKEN = re.compile(r"[-+.\w\\]{0,12}\s*\Z")
_SURROGATE = re.compile(r"(?i)(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w")
_LONGEST_INTEGER = 4000
_FIRST_WINDOW = 4096


class MalformedError(Exception):
    """No whole JSON value starts here."""

    def __init__(self, cause: str, offset: int = 0, *, cut: bool = False) -> None:
        self.cause = cause
        self.offset = offset
        """Bytes from the start of the value to the fault."""
        self.cut = cut
        """The text ends before the value does."""


def value_end(text: bytes, start: int, *, complete: bool = True) -> int:
    """Where the value at `start` ends. Unless `text` is `complete`, more of it may follow.

    >>> value_end(b'[{"a": "}"} , 2]', 1), value_end(b'{"a": NaN}{}', 0)
    (11, 10)
    """
    try:
        end = start + len(_skip(memoryview(text)[start:]))
        if complete or end < len(text):
            return end
        message = "truncated, if it is a number"
    except RecursionError:
        raise MalformedError(limits.TOO_DEEP) from None
    except msgspec.DecodeError as error:
        message = str(error)
    # msgspec skips a value several times faster than anything parses it, but tells where it
    # ended only in this message. If the wording changes, the way below gives the same answer.
    if match := _TRAILING.search(message):
        end = start + int(match[1]) - 1
        return start + len(text[start:end].rstrip()) if text[end - 1] <= 0x20 else end
    if not complete and "truncated" in message:
        raise MalformedError("ends too early", len(text) - start, cut=True)
    return _lenient_end(text, start)


def _lenient_end(text: bytes, start: int) -> int:
    size = _FIRST_WINDOW
    while True:
        # In Latin-1 a character's index is its byte's.
        window = text[start : start + size].decode("latin-1")
        whole = start + size >= len(text)
        try:
            end = _SKIPPER.raw_decode(window)[1]
            if whole or end < size - 2:
                return start + end
        except RecursionError:
            raise MalformedError(limits.TOO_DEEP) from None
        except json.JSONDecodeError as error:
            cut = "Unterminated" in error.msg or bool(_HALF_TOKEN.match(window, error.pos))
            if whole or not cut:
                cut = cut and window.startswith(("{", "[", '"'))
                raise MalformedError(error.msg, error.pos, cut=cut) from None
        size *= 8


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
        raise MalformedError(error.msg, error.pos) from None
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
