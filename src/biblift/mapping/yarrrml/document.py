"""A YARRRML file, with the files that it includes."""

import re
from pathlib import Path
from typing import Any

from biblift.files import MAPPINGS
from biblift.mapping.header import FORMAT_VERSION, HEADER_KEYS, read_header
from biblift.mapping.model import Document, Expression
from biblift.mapping.outline import Outline
from biblift.mapping.vocabulary import YARRRML_PREFIXES
from biblift.mapping.yarrrml.inline import expand
from biblift.mapping.yarrrml.rules import Written, read_rules
from biblift.mapping.yarrrml.sources import SourceReader
from biblift.mapping.yarrrml.values import TARGETS, Values
from biblift.rdf.terms import PREFIXES
from biblift.reading.yaml_file import check_format_version, load_yaml

_KEYS = "version biblift prefixes base authors external sources|source mappings|mapping|m venues"
_REFUSED = f"{TARGETS} authentications"
_PREFIXED_NAME = re.compile(r"[\w-]+:\S+")


def is_bundled(file: Path) -> bool:
    return file.resolve().parent == MAPPINGS


def name_of(file: Path) -> str:
    """A mapping file as messages name it."""
    return f"mappings/{file.name}" if file.parent == MAPPINGS else str(file)


class _File:
    def __init__(self, file: Path, *, included: bool) -> None:
        self.file = file
        self.outline = outline = Outline(name_of(file))
        written = load_yaml(file)
        check_format_version(written, outline.name, FORMAT_VERSION)
        self.top = outline.block(written, "a mapping file", _KEYS, _REFUSED)
        block = outline.block(self.top.get("biblift"), "the header", HEADER_KEYS)
        self.header = read_header(block, outline)
        self.declared = self._texts("prefixes")
        ours = included or "biblift" in self.top
        self.prefixes = YARRRML_PREFIXES | (PREFIXES if ours else {}) | self.declared
        self.values = Values(outline, self.prefixes, expand_literals=not ours)
        self.values.external = self._texts("external")

    def _texts(self, key: str) -> dict[str, str]:
        return {
            str(name): str(self.outline.text(value, f'"{name}"', name))
            for name, value in self.outline.named(self.top.get(key), f'"{key}"').items()
        }

    def with_included(self, seen: set[Path]) -> "list[_File]":
        """This file and all that it includes; of two definitions the earlier wins."""
        files = [self]
        seen.add(self.file.resolve())
        for name in self.outline.texts(self.header.written.get("include"), '"include"'):
            places = [self.file.parent / name, MAPPINGS / name] if "\0" not in name else []
            file = next((place for place in places if place.is_file()), None)
            if file is None:
                raise self.outline.error(name, f'the included file "{name}" does not exist')
            if file.resolve() not in seen:
                files += _File(file, included=True).with_included(seen)
        return files


def read_yarrrml(file: Path) -> Document:
    main = _File(file, included=False)
    files = main.with_included(set())
    declared: dict[str, str] = {}
    tables: dict[str, dict[str, str]] = {}
    for each in reversed(files):
        declared |= each.declared
        each.prefixes |= declared
        for name, table in each.header.tables.items():
            tables.setdefault(name, {}).update(_expanded(table, each.prefixes))
    mappings: dict[str, Written] = {}
    for each in files:
        if each is not main and "sources" in each.top:
            raise each.outline.error(each.top["sources"], 'an included file has no "sources"')
        for name, value in each.outline.named(each.top.get("mappings"), '"mappings"').items():
            mappings.setdefault(name, Written(name, value, each.values))
    sources = SourceReader(main.top.get("sources"), main.values)
    header = main.header._replace(tables=tables)
    document = Document(file, main.outline.name, header, declared, bundled=is_bundled(file))
    document.names_venues = "venues" in main.top
    document.rules = read_rules(mappings, sources)
    document.version, document.type = (
        _of_record(header.written.get(key), sources, main.values) for key in ("version", "type")
    )
    document.mistakes = [mistake for each in files for mistake in each.values.mistakes]
    return document


def _expanded(table: dict[str, str], prefixes: dict[str, str]) -> dict[str, str]:
    return {
        key: expand(value, prefixes) if _PREFIXED_NAME.fullmatch(value) else value
        for key, value in table.items()
    }


def _of_record(value: Any, sources: SourceReader, values: Values) -> Expression | None:
    return None if value is None else values.expression(value, sources.whole_record(value, values))
