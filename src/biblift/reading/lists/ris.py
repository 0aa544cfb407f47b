"""RIS. A record has each tag with the list of its values, and `TY` with its one value."""

import re
from collections.abc import Iterable, Iterator
from string import ascii_uppercase, digits
from typing import Any

from rispy import RisParser  # type: ignore[import-untyped]

from biblift.reading import limits
from biblift.reading.items import Problem, unreadable
from biblift.reading.streams import UnreadableError
from biblift.reading.text import text_lines

_TAGS = {a + b: a + b for a in ascii_uppercase for b in ascii_uppercase + digits}
# With one space or an indent, a wrapped line such as "UK - a survey" would pass for a tag.
_STRICT = re.compile(r"\ufeff?([A-Z][A-Z0-9])[ \xa0]{2}[-–—](?:\s|$)").match
_LOOSE = re.compile(r"\ufeff?[ \t]*([A-Z][A-Z0-9])[ \t\xa0]+-(?:\s|$)").match


class _Parser(RisParser):  # type: ignore[misc]
    def parse_line(self, line: str) -> tuple[str | None, str]:
        """rispy does not tell a value's next line from a repeated tag, so a line feed marks it."""
        return (None, line) if line[0] == "\n" else super().parse_line(line)


def ris_entries(
    file: str, chunks: Iterable[bytes]
) -> Iterator[tuple[int, dict[str, Any]] | Problem]:
    """Each record with its line. rispy gets one at a time, as it drops an unfinished one."""
    parser = _Parser(
        mapping=_TAGS, list_tags=_TAGS.keys(), delimiter_tags_mapping={}, skip_unknown_tags=True
    )
    for line, lines, has_end in _records(chunks):
        typed = [each for each in lines if each.startswith("TY  -")]
        if not has_end:
            yield unreadable(file, 'is cut off: this record has no "ER  -" at its end', line)
        elif not typed:
            yield Problem(file, line, 'has no "TY  -" line', "\n".join(map(str.strip, lines)))
        else:
            lines.remove(typed[0])
            [record] = parser.parse_lines(iter([typed[0], *lines, "ER  -"]))
            yield line, {tag: x if tag == "TY" else _joined(x) for tag, x in record.items()}


def _records(chunks: Iterable[bytes]) -> Iterator[tuple[int, list[str], bool]]:
    """Each record's first line, its lines in the standard's spelling, and whether it is whole."""
    lines: list[str] = []
    start = size = 0
    has_type, tagged = False, _STRICT
    for number, text in enumerate(text_lines(chunks), 1):
        match = tagged(text)
        if not match and (loose := _LOOSE(text)) and (not lines or loose[1] in ("TY", "ER")):
            match, tagged = loose, _LOOSE if loose[1] == "TY" else tagged
        tag = match and match[1]
        if tag == "ER" or (tag == "TY" and has_type):
            if lines:
                yield start, lines, True
            lines, size, has_type = [], 0, False
        if match and tag != "ER":
            start, has_type = start if lines else number, has_type or tag == "TY"
            lines.append(f"{tag}  - {text[match.end() :]}")
        elif lines and not text.isspace():
            lines.append(f"\n{text.strip()}")
        if lines and (size := size + len(text)) > limits.RECORD_BYTES:
            raise UnreadableError(f"has an entry that {limits.TOO_LARGE}")
    if lines:
        yield start, lines, False


def _joined(parts: list[str]) -> list[str]:
    values: list[list[str]] = []
    for part in parts:
        if values and part.startswith("\n"):
            values[-1].append(part)
        else:
            values.append([part])
    return [text for each in values if (text := "".join(each).strip())]
