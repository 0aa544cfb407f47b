"""A mapping file in either language, told by its content."""

import re
from pathlib import Path

from biblift.mapping.model import Document, within_depth
from biblift.mapping.yarrrml.document import read_yarrrml
from biblift.reading.text import read_text

_TURTLE = re.compile(
    r"(?>\s|#[^\n]*\n)*+(?:@prefix|@base|(?i:prefix|base)\s+[^:\s]*:?\s*<|<|_:|\[\s*])"
)


def read_mapping(file: Path) -> Document:
    with within_depth(file):
        if _TURTLE.match(text := read_text(file)):
            from biblift.mapping.rml.rules import read_rml

            return read_rml(file, text)
        return read_yarrrml(file)
