"""What is wrong with a text that is no JSON, or what it is instead."""

import html
import re
from collections import Counter

from biblift.reading import limits
from biblift.reading.syntax import MalformedError

BINARY = "binary data"
PLAIN_TEXT = "plain text"

_HTML = re.compile(
    r"(?is)\s*(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)?<(?:!doctype html|html|head|body|h1)[\s>]"
)
_HEADING = re.compile(r"(?is)<(title|h1)\b[^<>]*>([^<]+)")
_WIDE_PUNCTUATION = "｛｝［］：，"
_DOI = re.compile(r"10\.\d{4,9}\\?/(?:\\/|(?!'[,:\]}])[!#-\[\]-~])+")
_OWN_DOI = re.compile(rf"(?i)\bdoi\W{{1,8}}(?:https?:[\\/\w.]*?/)?({_DOI.pattern})")
_CAUSES = {
    "Expecting value": "a value is missing or misspelt",
    "Expecting ',' delimiter": "a comma or a closing bracket is missing",
    "Expecting ':' delimiter": "a colon is missing",
    "Expecting property name": "a name in double quotes is missing",
    "Illegal trailing comma": "a comma is left over",
    "Invalid \\": "a backslash starts no valid escape",
    "Extra data": "more follows the end of the value",
}
_EXCERPT = 30


def explain(text: str, error: MalformedError, line: int) -> str:
    """Why `text`, which starts on `line`, is no JSON."""
    if error.cause == limits.TOO_DEEP:
        return error.cause
    sample = text[: limits.MIB]
    wide = sum(map(sample.count, _WIDE_PUNCTUATION)) > sample.count(":") + 1
    if wide and text[:1] in "{[｛［":
        found = " ".join(mark for mark in _WIDE_PUNCTUATION + "“”" if mark in sample)
        cause = f"has full-width punctuation ({found}), as machine translation leaves it"
    elif text[:1] not in ("{", "["):
        return f"is not JSON but {describe(sample)}"
    else:
        cause = _syntax_fault(text, error, line)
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
    first = _short(text.strip().partition("\n")[0])
    return f'{PLAIN_TEXT} ("{first}")'


def _short(text: str, size: int = 60) -> str:
    text = "".join(char if char.isprintable() else " " for char in text[: size * 4])
    text = " ".join(text.split())
    return text if len(text) <= size else f"{text[:size]}…"


def _syntax_fault(text: str, error: MalformedError, line: int) -> str:
    data = text.encode()
    if error.cut or error.offset >= len(data):
        return "ends in the middle of a value"
    before = data[: error.offset].decode(errors="ignore")
    after = text[len(before) : len(before) + _EXCERPT]
    cause = next((ours for key, ours in _CAUSES.items() if key in error.cause), error.cause)
    if after[:1] == "'":
        cause = "strings need double quotes, not single ones"
    elif after[:1] in "“”„":
        cause = "strings need straight quotes, not typographic ones"
    elif after[:1] in "}]" and before.rstrip().endswith(","):
        cause = _CAUSES["Illegal trailing comma"]
    elif after[:2] in ("//", "/*"):
        cause = "JSON has no comments"
    place = f"column {len(before) - before.rfind(chr(10))}"
    if "\n" in before:
        place = f"line {line + before.count(chr(10))}, {place}"
    return f"fails at {place}, before `{_short(after)}`: {cause}"


def _legible_doi(text: str) -> str | None:
    """The record's own DOI: one that it repeats in its links, unlike those that it cites."""
    counts = Counter(_DOI.findall(text))
    labelled = _OWN_DOI.findall(text)
    best = max(labelled, key=counts.__getitem__, default=None)
    if best is None or (counts[best] == 1 and len(counts) > 1) or text.endswith(best):
        return None
    return _short(best.replace("\\/", "/"), 200)
