"""Mapping files as documents."""

import re
from collections.abc import Iterator
from pathlib import Path

from biblift.errors import UsageError
from biblift.files import MAPPINGS
from biblift.mapping.header import HEADER_KEYS, Header, read_header
from biblift.mapping.model import Document, within_depth
from biblift.mapping.outline import Outline
from biblift.mapping.yarrrml.document import name_of, read_yarrrml
from biblift.reading.text import read_text
from biblift.reading.yaml_file import parse_yaml

_HEADER = re.compile(r"^biblift:.*?(?=^[A-Za-z]|\Z)", re.MULTILINE | re.DOTALL)
_NAMES_SOURCE = re.compile(r"^ +source:", re.MULTILINE)
_TURTLE = re.compile(
    r"(?>\s|#[^\n]*\n)*+(?:@prefix|@base|(?i:prefix|base)\s+[^:\s]*:?\s*<|<|_:|\[\s*])"
)


def read_mapping(file: Path) -> Document:
    """A mapping file in either language, told by its content."""
    with within_depth(file):
        if _TURTLE.match(text := read_text(file)):
            from biblift.mapping.rml.rules import read_rml

            return read_rml(file, text)
        return read_yarrrml(file)


def bundled_headers() -> Iterator[tuple[Path, Header]]:
    """The header of each bundled source. Its rules are left unread, as most runs use one source."""
    for file in sorted(MAPPINGS.glob("*.yml")):
        text = file.read_text(encoding="utf-8")
        found = _HEADER.search(text)
        if found and _NAMES_SOURCE.search(found[0]):
            outline = Outline(name_of(file))
            block = "\n" * text.count("\n", 0, found.start()) + found[0]
            written = parse_yaml(block, outline.name)["biblift"]
            yield file, read_header(outline.block(written, "the header", HEADER_KEYS), outline)


def check_for_export(document: Document) -> None:
    """Refuse a user's mapping that neither defines a source nor adds to the bundled tables."""
    header = document.header
    adds = (header.tables or document.names_venues) and not (document.rules or header.recognise)
    if not header.source and not adds:
        raise UsageError(
            f'{document.name}: needs a "biblift:" header with "source:" and "recognise:";'
            ' to run it on the files that it names, use "biblift map"'
        )
    if header.source and not header.recognise:
        raise UsageError(f'{document.name}: the header needs "recognise:", like "- has: [a key]"')
