"""How far damaged JSON reaches, so that it costs as little as possible, and what is wrong."""

import html
import re
from collections import Counter

from biblift.reading import limits
from biblift.reading.syntax import MalformedError, value_end

_OPEN_ENDED = (b",", b"[", b"{", b":")
_NEW_START = re.compile(
    rb'\n(?![\s"}\],]|%b|\Z)|\}[ \t]*(?=\{"\w)' % "“|”|｝|］".encode(),
)
_JSON_LINE = re.compile(rb"\n(?=[{\[])")
_CONTINUED = re.compile(rb"\s*[,\]}]")
_STARTS_LINE = re.compile(rb'\n([ \t]*)(?:"[^"\n]*"[ \t]*:[ \t]*)?\Z')
_OPENS_LINE = re.compile(rb"\{[ \t\r]*\n(?!\{)|\[[ \t\r]*\n")
_TOKEN = re.compile(rb'"(?:[^"\\\n]++|\\.)*+"|[{}\[\],]|\n(?=\{)')
_LOOK_BEHIND = 512

_HTML = re.compile(
    r"(?is)\s*(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)?<(?:!doctype html|html|head|body|h1)[\s>]"
)
_HEADING = re.compile(r"(?is)<(title|h1)\b[^<>]*>([^<]+)")
_WIDE_PUNCTUATION = "｛｝［］：，"
_DOI = re.compile(r"10\.\d{4,9}\\?/(?:\\/|[!#-\[\]-~])+")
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


def open_ended(text: bytes, position: int) -> bool:
    """Whether what stands before `position` calls for a value."""
    return text[max(position - _LOOK_BEHIND, 0) : position].rstrip().endswith(_OPEN_ENDED)


def top_level_end(text: bytes, start: int, *, is_list: bool, complete: bool) -> int | None:
    """Where the next thing starts after a damaged one that stands inside no other."""
    if text[start] == ord("<"):
        match = _JSON_LINE.search(text, start)
        return match.end() if match else None
    position = start
    while match := _NEW_START.search(text, position):
        position = candidate = match.end()
        awaited = text[start] in b"{[" and open_ended(text, candidate)
        if text[candidate] == ord("{"):
            try:
                position = value_end(text, candidate, complete=complete)
            except MalformedError as error:
                if error.cut and not complete:
                    return None
            else:
                # A whole object is a part of the damaged thing only if a list goes on after it.
                if not _CONTINUED.match(text, position):
                    return candidate
                awaited = awaited or is_list
        if not awaited:
            return candidate
    return None


def element_end(text: bytes, start: int, *, is_list: bool = False) -> int | None:
    """Where a damaged element of a list ends: by its indentation, else by its brackets."""
    line = _STARTS_LINE.search(text, max(start - _LOOK_BEHIND, 0), start)
    is_pretty = _OPENS_LINE.match(text, start) is not None
    spans_lines = is_pretty or is_list
    if line and (line[1] or not spans_lines):
        indent = len(line[1])
        match = re.compile(rb"\n([ \t]{0,%d})(\S)" % indent).search(text, start)
        if match is None:
            return None
        closes = len(match[1]) == indent and match[2] in b"}]" and is_pretty
        return match.end() if closes else match.start()
    depth = 0
    for token in _TOKEN.finditer(text, start):
        first = text[token.start()]
        if first == ord("\n") and not spans_lines:
            return token.start()
        if first in b"{[":
            depth += 1
        elif depth == 0 and first in b",]}":
            return max(token.start(), start + 1)
        elif first in b"]}":
            depth -= 1
            if depth == 0 and not NAME_FOLLOWS.match(text, token.end()):
                return token.end()
    return None


NAME_FOLLOWS = re.compile(rb'\s*,\s*"[^"\n\d]*"\s*:')
"""After an object, this shows that a stray bracket has closed it too early."""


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
    return _HTML.match(head[:_LOOK_BEHIND].decode("utf-8-sig", "replace")) is not None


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
        return "binary data"
    first = _short(text.strip().partition("\n")[0])
    return f'plain text ("{first}")'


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
