"""All the sources of a run, and which of them a record belongs to."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from biblift.errors import UsageError, did_you_mean
from biblift.mapping.compiler.usage import decoder
from biblift.mapping.header import Test
from biblift.mapping.lifting import Source
from biblift.mapping.loading import bundled_headers, check_for_export, read_mapping
from biblift.mapping.model import Constant, Document, Field, Reference, reference
from biblift.mapping.paths import select
from biblift.mapping.privacy import publishable
from biblift.mapping.runtime import texts
from biblift.mapping.yarrrml.inline import Inline
from biblift.reading.recognising import UNKNOWN

_QUOTED_AT_MOST = 300
_UNKNOWN = UNKNOWN.removeprefix("is ")


class _Recogniser(NamedTuple):
    key: str
    """A key that the test requires; most records of other sources lack it."""
    test: Test
    source: Source


class Sources:
    """The bundled sources and the user's. Of a bundled one only the header is read at first."""

    def __init__(
        self, user_mappings: Sequence[Path], *, base: str, extras: bool, references: bool = False
    ) -> None:
        documents = [read_mapping(file) for file in dict.fromkeys(map(Path, user_mappings))]
        self._additions = [each for each in documents if not each.header.source]
        make = partial(Source, base=base, extras=extras, references=references)
        if self._additions:
            bundled = {
                header.source: make(header, partial(self._load, file), bundled=True)
                for file, header in bundled_headers()
            }
        else:
            bundled = _as_bundled(base, extras, references)
        own: dict[str | None, Source] = {}
        for document in documents:
            check_for_export(document)
            if (name := document.header.source) in own:
                other = own[name].document.name
                raise UsageError(f'{document.name}: the source "{name}" is also that of {other}')
            if name:
                own[name] = make(document.header, partial(self._extended, document), bundled=False)
                own[name].compile()
        self._sources = {source.name: source for source in (bundled | own).values()}
        self._check_additions()
        self.names = tuple(sorted(self._sources))
        headers = [source.header for source in self._sources.values()]
        self.envelopes = tuple(dict.fromkeys(path for each in headers for path in each.envelopes))
        self.deletion_lists = {
            frozenset((deleted.id, deleted.date)): (source.name, deleted)
            for source in self._sources.values()
            if (deleted := source.header.deleted)
        }
        self._recognisers = sorted(
            (
                _Recogniser(test.required[0][0].text, test, source)
                for source in self._sources.values()
                for test in source.header.recognise
            ),
            key=lambda each: (each.source.name in bundled, -each.test.priority, each.source.name),
        )
        self._diagnoses = sorted(
            (test for each in headers for test in each.diagnose), key=lambda test: -test.priority
        )
        for source in own.values():
            for test in source.header.diagnose:
                _diagnosis(test, {})
        self._decoders: dict[Source, Callable[[bytes], Any]] = {}
        self._expected: Source | None = None
        self._decode: Callable[[bytes], Any] = msgspec.json.decode

    def __getitem__(self, name: str) -> Source:
        return self._sources[name]

    def recognise(self, value: Any) -> Source | None:
        """The source that a whole record shows evidence of, or that would read all of it."""
        for _, test, source in self._candidates(value):
            if test.is_evident(value) or not source.unread_keys(value):
                return None if source.flattened_key(value) else source
        return None

    def headings(self, columns: list[str], rows: list[list[str]]) -> list[str]:
        """A table's columns as its source spells them, whatever their case; else none.

        A bundled source of JSON is not asked: it would misread its records, flattened into cells.
        """
        folded, empty = set(map(str.casefold, columns)), [""] * len(columns)
        for _, test, source in self._recognisers:
            takes_tables = source.header.is_table or not source.bundled
            if takes_tables and all(path[0].text.casefold() in folded for path in test.required):
                own = {key.casefold(): key for key in source.keys}
                spelt = [x if x in source.keys else own.get(x.casefold(), x) for x in columns]
                for row in rows or [empty]:
                    if self.recognise(dict(zip(spelt, row + empty, strict=False))) is source:
                        return spelt
        return []

    def quick(self, line: bytes) -> tuple[Source, dict[str, Any]] | None:
        """A line that is one record, with only the fields that its mapping reads; else None."""
        try:
            value = self._decode(line)
        except (ValueError, RecursionError):
            return None
        if type(value) is not dict:
            return None
        for key, test, source in self._recognisers:
            if key in value and test.holds(value):
                if source is not self._expected:
                    self._expect(source)
                    return self.quick(line)
                may_be_flat = source.wants_evidence and dict not in map(type, value.values())
                if test.is_evident(value) and not may_be_flat:
                    return source, value
                return self._whole(line)
        return None

    def _whole(self, line: bytes) -> tuple[Source, dict[str, Any]] | None:
        """Like `quick`, for a record that cannot be recognised without its unused keys."""
        try:
            value = msgspec.json.decode(line)
        except (ValueError, RecursionError):
            return None
        source = self.recognise(value)
        return None if source is None else (source, value)

    def _candidates(self, value: Any) -> Iterator[_Recogniser]:
        if type(value) is dict:
            yield from (
                each for each in self._recognisers if each.key in value and each.test.holds(value)
            )

    def inherited(self, source: Source) -> Mapping[str, tuple[str, ...]]:
        return source.header.inherits

    def diagnose(self, value: Any) -> str | None:
        """What a value of no source is instead, if a mapping knows."""
        if type(value) is not dict:
            return None
        near = [each.source for each in self._candidates(value)]
        for source in near:
            if key := source.flattened_key(value):
                return (
                    f'{_UNKNOWN}: it is like a record of {source.name} but flattened ("{key}"),'
                    " as by pandas.json_normalize; save the records as they came"
                )
        for test in self._diagnoses:
            if test.holds(value):
                return _diagnosis(test, value)
        if near and (keys := near[0].unread_keys(value)):
            named = ", ".join(json.dumps(key[:40], ensure_ascii=False) for key in keys[:5])
            return (
                f"{_UNKNOWN}: it is a little like one of {near[0].name}, whose mapping would lose"
                f" the keys {named}; --mapping adds a source"
            )
        return None

    def _expect(self, source: Source) -> None:
        """Parse the next lines for this source, and for telling it from the others."""
        if source not in self._decoders:
            tests = [each.test for each in self._recognisers]
            shapes = [path for test in tests for path in (*test.required, *test.lacks)]
            self._decoders[source] = decoder(source.usage.values, [*shapes, *source.usage.loops])
        self._expected, self._decode = source, self._decoders[source]

    def _load(self, file: Path) -> Document:
        return self._extended(read_mapping(file))

    def _extended(self, document: Document) -> Document:
        for addition in self._additions:
            for name, table in addition.header.tables.items():
                document.header.tables.get(name, {}).update(table)
        return document

    def _check_additions(self) -> None:
        for addition in self._additions:
            for name in addition.header.tables:
                documents = (source.document for source in self._sources.values())
                known = {table for document in documents for table in document.header.tables}
                if name not in known:
                    hint = did_you_mean(name, known)
                    raise UsageError(f'{addition.name}: no source has a table "{name}"{hint}')


@lru_cache(8)
def _as_bundled(base: str, extras: bool, references: bool) -> dict[str | None, Source]:
    """Compiling takes longer than a small run, so a program that makes many does it once."""
    make = partial(Source, bundled=True, base=base, extras=extras, references=references)
    return {
        header.source: make(header, partial(read_mapping, file))
        for file, header in bundled_headers()
    }


def _diagnosis(test: Test, value: dict[str, Any]) -> str:
    resolve = partial(reference, Field("value", test.place))
    said = ""
    for part in Inline(test.say, test.place, {}, resolve).parts():
        if isinstance(part, Reference):
            quoted = " ".join("; ".join(texts(select(part.path, value))).split())
            said += publishable(quoted)[:_QUOTED_AT_MOST]
        elif isinstance(part, Constant):
            said += part.text
    return said.rstrip(": ")
