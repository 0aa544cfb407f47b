"""The answers file. It is also its owner's, so only the lines of the answered pair ever change."""

import re
from functools import lru_cache
from pathlib import Path
from typing import Any

from msgspec import Struct

from biblift.errors import ServiceError, UsageError
from biblift.files.scratch import whole_file
from biblift.merging.correction_files import FORMAT_VERSION, check_corrections
from biblift.reading.text import read_text
from biblift.reading.yaml_file import parse_yaml, plain

YamlEntry = dict[str, Any]

# A dash, and the lines that are indented further. Comments after the last of them are not its own.
_ENTRY = re.compile(r"(?m)^( *)-(?=\s).*\n(?:(?:[ \t]*(?:#.*)?\n)*\1 +[^\s#].*\n)*")
_EMPTY_LIST = re.compile(r"(?m)^(corrections:|) *\[ *\]")
_HEADING = re.compile(r"(?m)^corrections:.*\n")


class Answer(Struct, forbid_unknown_fields=True):
    kind: str
    names: tuple[str, str]
    entry: str
    """As YAML, which the page must be able to write anyway; empty if the answer is taken back."""

    def is_topic_of(self, entry: YamlEntry) -> bool:
        if "preprint" in entry:
            kind, names = "preprints", [entry["preprint"], entry["of"]]
        else:
            kind, names = entry.get("kind", ""), entry.get("same") or entry.get("different") or []
        return kind == self.kind and sorted(names) == sorted(self.names)


def text_of(path: Path) -> str:
    """Empty before the first answer."""
    return read_text(path) if path.exists() else ""


@lru_cache(maxsize=4)  # Each open page keeps asking, and the text seldom changes.
def entries_in(text: str, path: Path, base: str) -> list[YamlEntry]:
    """The entries of a text that loads as corrections."""
    document = parse_yaml(text, str(path))
    check_corrections(document, path, base)
    entries = document.get("corrections") if isinstance(document, dict) else document
    return list(plain(entries or []))


def save(answer: Answer, path: Path, base: str) -> None:
    """Put the answer in place of what the file says about its pair now."""
    given = entries_in(answer.entry, Path("the answer"), base)
    if len(given) > 1 or not all(map(answer.is_topic_of, given)):
        raise UsageError("an answer is one entry about its own pair")
    before = text_of(path)
    entries = entries_in(before, path, base)
    outdated = [place for place, entry in enumerate(entries) if answer.is_topic_of(entry)]
    if [entries[place] for place in outdated] == given:
        return
    place = min(outdated, default=len(entries))
    others = [entry for entry in entries if not answer.is_topic_of(entry)]
    after = _edited(before, outdated, answer.entry)
    if not _holds(after, [*others[:place], *given, *others[place:]], path, base):
        raise UsageError(
            f"{path}: cannot be edited without changing its other entries; start each entry on a "
            'line of its own with "- ", and let none refer to another'
        )
    line_end = "\r\n" if before and b"\r\n" in path.read_bytes() else "\n"
    with whole_file(path) as file:
        file.write(after.replace("\n", line_end).encode())
        if text_of(path) != before:
            raise ServiceError(f"{path}: another program is changing it")


def _holds(text: str, entries: list[YamlEntry], path: Path, base: str) -> bool:
    try:
        return entries_in(text, path, base) == entries
    except UsageError:
        return False


def _edited(text: str, outdated: list[int], entry: str) -> str:
    """Without the entries at these places, and with a new one in the first place or at the end."""
    text += "\n" if text and not text.endswith("\n") else ""
    found = list(_ENTRY.finditer(text))
    if found:
        indent, end = found[0][1], found[-1].end()
    else:
        text = _EMPTY_LIST.sub(r"\1", text)
        if not _HEADING.search(text):
            text += f"version: {FORMAT_VERSION}\ncorrections:\n"
        indent, end = "  ", max(heading.end() for heading in _HEADING.finditer(text))
    for place, lines in reversed([*enumerate(found)]):
        if place in outdated:
            text, end = text[: lines.start()] + text[lines.end() :], lines.start()
    added = "".join(f"{indent}{line}\n" for line in entry.split("\n") if line)
    return text[:end] + added + text[end:]
