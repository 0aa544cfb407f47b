"""How far damaged JSON reaches, so that it costs as little as possible."""

import re

from biblift.reading.syntax import MalformedError, value_end

NAME = re.compile(rb'[\s,]*+("(?>[^"\\]++|\\.)*+")\s*+:\s*+')
NAME_FOLLOWS = re.compile(rb'\s*,\s*"[^"\n\d]*"\s*:')
"""After an object, this shows that a stray bracket has closed it too early."""
SENTENCE = re.compile(rb'[A-Z][A-Za-z .]*+(?=\{\s*"|\r?\n|\Z)')
"""A server's plain-text error among its answers, which a script saved with nothing in between."""

_OPEN_ENDED = (b",", b"[", b"{", b":")
_NEW_START = re.compile(
    rb'\n(?![\s"}\],]|%b|\Z)|\}[ \t]*(?=\{"\w)|(\n[ \t]+)(?=\{)' % "“|”|｝|］".encode(),
)
_JSON_LINE = re.compile(rb"\n(?=[{\[])")
_CONTINUED = re.compile(rb"\s*[,\]}]")
_AFTER_ELEMENT = re.compile(rb"\s*(?:\]|,\s*\{)")
_STARTS_LINE = re.compile(rb'\n([ \t]*)(?:"[^"\n]*"[ \t]*:[ \t]*)?\Z')
_OPENS_LINE = re.compile(rb"\{[ \t\r]*\n(?!\{)|\[[ \t\r]*\n")
_TOKEN = re.compile(rb'"(?>[^"\\\n]++|\\.)*+"|[{}\[\],]|\n(?=\{)')
_LOOK_BEHIND = 512


def open_ended(text: bytes, position: int) -> bool:
    """Whether what stands before `position` calls for a value."""
    return text[max(position - _LOOK_BEHIND, 0) : position].rstrip().endswith(_OPEN_ENDED)


def top_level_end(text: bytes, start: int, *, is_list: bool, complete: bool) -> int | None:
    """Where the next thing starts after a damaged one that stands inside no other."""
    if text[start] == ord("<"):
        match = _JSON_LINE.search(text, start)
        return match.end() if match else None
    if (match := SENTENCE.match(text, start)) and text.startswith(b"{", match.end()):
        return match.end()
    position = start
    spans_lines = is_list or _OPENS_LINE.match(text, start)
    while match := _NEW_START.search(text, position):
        position = candidate = match.end()
        is_indented = match[1] is not None
        if is_indented and spans_lines:
            continue
        awaited = text[start] in b"{[" and open_ended(text, candidate)
        if text[candidate] == ord("{"):
            try:
                position = value_end(text, candidate, complete=complete)
            except MalformedError as error:
                if error.cut and not complete:
                    return None
            else:
                # A whole object is a part of the damaged thing only if a list goes on after it.
                if not (spans_lines or is_indented) or not _CONTINUED.match(text, position):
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
    end = _closing(text, start, spans_lines)
    first = NAME.match(text, start + 1)
    if first is None or is_list:
        return end
    # Where brackets or quotes are amiss, the next element is known by how it begins.
    sibling = re.compile(rb",\s*(?=\{\s*%b)" % re.escape(first[1]))
    if end is not None and (sibling.match(text, end) or text.startswith(b"\n{", end)):
        return end
    second = _second_name(text, start)
    limit = end if end is not None and _AFTER_ELEMENT.match(text, end) else len(text)
    for match in sibling.finditer(text, start, limit):
        if second in (None, _second_name(text, match.end())):
            return match.start()
    return end


def _second_name(text: bytes, start: int) -> bytes | None:
    try:
        first = NAME.match(text, start + 1)
        second = first and NAME.match(text, value_end(text, first.end()))
    except MalformedError:
        return None
    return second[1] if second else None


def _closing(text: bytes, start: int, spans_lines: bool) -> int | None:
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
