"""A YARRRML file, with the files that it includes."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from biblift.errors import did_you_mean
from biblift.files import MAPPINGS
from biblift.mapping.header import FORMAT_VERSION, HEADER_KEYS, OPERATORS_VERSION, read_header
from biblift.mapping.model import Document, Expression
from biblift.mapping.outline import Outline
from biblift.mapping.vocabulary import YARRRML_PREFIXES
from biblift.mapping.yarrrml.drafts import (
    Draft,
    Written,
    completed,
    entries,
    overlaid,
    overlaid_fields,
    read_drafts,
)
from biblift.mapping.yarrrml.inline import expand_name
from biblift.mapping.yarrrml.rules import read_rules
from biblift.mapping.yarrrml.sources import SourceReader
from biblift.mapping.yarrrml.values import TARGETS, Values
from biblift.rdf.terms import PREFIXES
from biblift.reading.yaml_file import check_format_version, load_yaml

_KEYS = (
    "version biblift prefixes base authors external sources|source mappings|mapping|m venues match"
    " extends fields shared"
)
_REFUSED = f"{TARGETS} authentications"
_SOURCE_LINE = re.compile(r"^biblift:\n(?: .*\n)*?  source: (\S+)", re.MULTILINE)


def is_bundled(file: Path) -> bool:
    return file.resolve().parent == MAPPINGS


def name_of(file: Path) -> str:
    """A mapping file as messages name it."""
    return f"mappings/{file.name}" if file.parent == MAPPINGS else str(file)


def bundled_file(name: str) -> Path | None:
    """A bundled mapping, by the name of its source or of its file."""
    return bundled_files().get(name.removesuffix(".yml"))


def bundled_files() -> dict[str, Path]:
    """The files in ``mappings/`` by their stems, and the sources among them by their names."""
    files = {file.stem: file for file in sorted(MAPPINGS.glob("*.yml"))}
    named = ((_SOURCE_LINE.search(file.read_text("utf-8")), file) for file in files.values())
    return files | {found[1]: file for found, file in named if found}


class _File:
    def __init__(self, file: Path, *, included: bool) -> None:
        self.file = file
        self.outline = outline = Outline(name_of(file))
        written = load_yaml(file)
        if not (isinstance(written, dict) and written.get("version") == FORMAT_VERSION):
            check_format_version(written, outline.name, OPERATORS_VERSION)
        self.top = outline.block(written, "a mapping file", _KEYS, _REFUSED)
        block = outline.block(self.top.get("biblift"), "the header", HEADER_KEYS)
        self.header = read_header(block, outline)
        self.declared = self._texts("prefixes")
        ours = included or "biblift" in self.top or "extends" in self.top
        self.prefixes = YARRRML_PREFIXES | (PREFIXES if ours else {}) | self.declared
        operators = self.top.get("version") == OPERATORS_VERSION or any(
            key in self.top for key in ("extends", "fields", "shared")
        )
        self.values = Values(outline, self.prefixes, expand_literals=not ours, operators=operators)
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

    def base(self) -> Path | None:
        """The mapping that this one extends: a file beside it, or a bundled one."""
        if "extends" not in self.top:
            return None
        name = self.outline.text(self.top["extends"], '"extends"')
        beside = self.file.parent / name.replace("\0", "")
        is_other = beside.is_file() and beside.resolve() != self.file.resolve()
        if found := beside if is_other else bundled_file(name):
            return found
        hint = did_you_mean(name, bundled_files())
        raise self.outline.error(name, f'"{name}" is no bundled mapping and no file{hint}')


@dataclass(repr=False)
class _Combined:
    """What a file, the files that it includes and the file that it extends say together."""

    files: list[_File] = field(default_factory=list)
    header: dict[str, Written] = field(default_factory=dict)
    declared: dict[str, str] = field(default_factory=dict)
    tables: dict[str, dict[str, str]] = field(default_factory=dict)
    sources: dict[str, Written] = field(default_factory=dict)
    fields: dict[str, list[Written]] = field(default_factory=dict)
    shared: dict[str, Draft] = field(default_factory=dict)
    mappings: dict[str, Draft] = field(default_factory=dict)

    def add(self, main: _File, extending: tuple[Path, ...] = ()) -> None:
        if base := main.base():
            if base.resolve() in extending:
                raise main.outline.error(main.top["extends"], "these files extend each other")
            self.add(_File(base, included=False), (*extending, base.resolve()))
        files = main.with_included({each.file.resolve() for each in self.files})
        self.files += files
        for each in reversed(files):
            self.declared |= each.declared
            each.prefixes |= self.declared
            for name, table in each.header.tables.items():
                self.tables.setdefault(name, {}).update(_expanded(table, each.prefixes))
            for key in ("sources", "fields", "extends"):
                if each is not main and key in each.top:
                    raise each.outline.error(each.top[key], f'an included file has no "{key}"')
        self.header |= {each.name: each for each in entries(main.header.written, "", main.values)}
        self.shared = overlaid(self.shared, _drafts(files, "shared"))
        self.mappings = overlaid(self.mappings, _drafts(files, "mappings"))
        self._add_sources(main)

    def _add_sources(self, main: _File) -> None:
        for source in entries(main.top.get("sources"), '"sources"', main.values):
            block = source.value if isinstance(source.value, dict) else {}
            if source.name not in self.sources or block.keys() != {"fields"}:
                self.sources[source.name] = source
            if "fields" in block:
                self._add_fields(source.name, block["fields"], main)
        if "fields" in main.top or not self.sources:
            if len(self.sources) > 1:
                cause = 'with several sources, "fields" belongs under one of them'
                raise main.outline.error(main.top["fields"], cause)
            self.sources = self.sources or {"work": Written("work", {}, main.values)}
            self._add_fields(next(iter(self.sources)), main.top.get("fields"), main)

    def _add_fields(self, source: str, block: Any, file: _File) -> None:
        new = entries(block, '"fields"', file.values)
        self.fields[source] = overlaid_fields(self.fields.get(source, []), new)


def _drafts(files: list[_File], key: str) -> dict[str, Draft]:
    drafts: dict[str, Draft] = {}
    for each in files:
        for name, draft in read_drafts(each.top.get(key), f'"{key}"', each.values).items():
            drafts.setdefault(name, draft)
    return drafts


def read_yarrrml(file: Path) -> Document:
    main, combined = _File(file, included=False), _Combined()
    combined.add(main)
    sources = SourceReader(list(combined.sources.values()), combined.fields)
    header = main.header
    if "extends" in main.top:
        block = {key: each.value for key, each in combined.header.items()}
        header = read_header(block, main.outline)
    header = header._replace(tables=combined.tables)
    document = Document(
        file, main.outline.name, header, combined.declared, bundled=is_bundled(file)
    )
    document.names_venues = "venues" in main.top
    usable = combined.mappings | combined.shared
    mappings = {name: completed(each, usable) for name, each in combined.mappings.items()}
    document.rules = read_rules(mappings, sources)
    document.version, document.type = (
        _of_record(combined.header.get(key), sources) for key in ("version", "type")
    )
    document.mistakes = [mistake for each in combined.files for mistake in each.values.mistakes]
    return document


def _expanded(table: dict[str, str], prefixes: dict[str, str]) -> dict[str, str]:
    return {key: expand_name(value, prefixes) for key, value in table.items()}


def _of_record(written: Written | None, sources: SourceReader) -> Expression | None:
    if written is None or written.value is None:
        return None
    _, value, values = written
    return values.expression(value, sources.whole_record(value, values))
