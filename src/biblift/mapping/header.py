"""The ``biblift:`` header: how a source's records are found and told from all other JSON."""

import re
from typing import Any, NamedTuple

from biblift.mapping.outline import Outline, several
from biblift.mapping.paths import JsonPath, is_singular, item, parse_path

FORMAT_VERSION = "1"
"""Of RML with our annotations, and of a YARRRML file that names no other."""

OPERATORS_VERSION = "2"
"""Of YARRRML files in which ``$(a) or $(b)`` is no template."""

HEADER_KEYS = (
    "source format recognise|recognize unused envelopes inherits version type skip deleted"
    " diagnose tables include"
)

_SOURCE_NAME = re.compile(r"[a-z][a-z0-9-]*")


class Test(NamedTuple):
    """What a JSON object must look like."""

    has: tuple[JsonPath, ...]
    lacks: tuple[JsonPath, ...]
    lists: tuple[JsonPath, ...]
    match: tuple[tuple[JsonPath, re.Pattern[str]], ...]
    evidence: tuple[JsonPath, ...]
    priority: int
    say: str
    place: str

    @property
    def required(self) -> list[JsonPath]:
        """The paths at which there must be a value."""
        return [*self.has, *self.lists, *(path for path, _ in self.match)]

    def is_evident(self, value: dict[str, Any]) -> bool:
        """Whether the value has some of the evidence that the test asks for, if it asks."""
        for path in self.evidence:
            if _at(path, value) is not None:
                return True
        return not self.evidence

    def holds(self, value: dict[str, Any]) -> bool:
        for path in self.has:
            if _at(path, value) is None:
                return False
        for path in self.lacks:
            if _at(path, value) is not None:
                return False
        for path in self.lists:
            if type(_at(path, value)) is not list:
                return False
        for path, pattern in self.match:
            if type(text := _at(path, value)) is not str or not pattern.search(text):
                return False
        return True


def _at(path: JsonPath, value: Any) -> Any:
    if len(path) == 1:
        return value.get(path[0].text)
    for kind, text, _ in path:
        if kind == "index":
            value = item(value, int(text))
        elif type(value) is dict:
            value = value.get(text)
        else:
            return None
    return value


class Deleted(NamedTuple):
    """The two columns of a CSV file in which a source lists the records that it has deleted."""

    id: str
    date: str
    prefix: str
    """What may stand before an id."""


class Header(NamedTuple):
    source: str | None
    is_table: bool
    """Its records are the rows of a table."""
    recognise: tuple[Test, ...]
    unused: frozenset[str]
    """Keys of the source's records that the mapping passes over on purpose."""
    diagnose: tuple[Test, ...]
    envelopes: tuple[tuple[str, ...], ...]
    inherits: dict[str, tuple[str, ...]]
    """A key that each record gets -> the path to its value in the record's envelope."""
    skip: frozenset[str]
    deleted: Deleted | None
    tables: dict[str, dict[str, str]]
    written: dict[str, Any]
    """The header as it was written, for the RML writer."""


def read_header(block: dict[str, Any], outline: Outline) -> Header:
    """Everything in a header that needs no other part of the mapping."""
    source = block.get("source")
    if source is not None and not _SOURCE_NAME.fullmatch(outline.text(source, '"source"')):
        raise outline.error(source, f'the source name "{source}" must be like "my-catalogue"')
    if "format" in block and outline.text(block["format"], '"format"') != "table":
        raise outline.error(block["format"], 'the only "format" to name is "table"')
    tables = outline.named(block.get("tables"), '"tables"')
    return Header(
        source=source and str(source),
        is_table="format" in block,
        recognise=tuple(
            _test(each, outline, "evidence") for each in several(block.get("recognise"))
        ),
        unused=frozenset(map(str, outline.texts(block.get("unused"), '"unused"'))),
        diagnose=tuple(_test(each, outline, "say") for each in several(block.get("diagnose"))),
        envelopes=tuple(
            tuple(path.split(".")) for path in outline.texts(block.get("envelopes"), '"envelopes"')
        ),
        inherits={
            str(key): tuple(outline.text(path, "a path", key).split("."))
            for key, path in outline.named(block.get("inherits"), '"inherits"').items()
        },
        skip=frozenset(map(str, outline.texts(block.get("skip"), '"skip"'))),
        deleted=_deleted(block["deleted"], outline) if block.get("deleted") else None,
        tables={str(name): _table(table, outline) for name, table in tables.items()},
        written=block,
    )


def _deleted(value: Any, outline: Outline) -> Deleted:
    block = {"prefix": ""} | outline.block(value, '"deleted"', " ".join(Deleted._fields))
    return Deleted(
        *(str(outline.text(block.get(key), f'"{key}"', value)) for key in Deleted._fields)
    )


def _table(table: Any, outline: Outline) -> dict[str, str]:
    if isinstance(table, list):
        return {str(each): str(each) for each in outline.texts(table, "a table's items")}
    return {
        str(key): str(outline.text(value, f'the entry for "{key}"', key))
        for key, value in outline.named(table, "a table").items()
    }


def _test(value: Any, outline: Outline, further_key: str) -> Test:
    block = outline.block(value, "a test", f"has lacks lists match priority {further_key}")
    has, lacks, lists, evidence = (
        tuple(_path(path, outline) for path in outline.texts(block.get(key), f'"{key}"'))
        for key in ("has", "lacks", "lists", "evidence")
    )
    match = tuple(
        (_path(path, outline), _pattern(outline.text(pattern, "a pattern", path), outline))
        for path, pattern in outline.named(block.get("match"), '"match"').items()
    )
    if not (has or lists or match):
        raise outline.error(value, 'a test needs "has", "lists" or "match"')
    priority = outline.text(block.get("priority", "0"), '"priority"', value)
    if not re.fullmatch(r"-?[0-9]{1,9}", priority):
        raise outline.error(priority, '"priority" must be a whole number')
    say = outline.text(block.get("say"), '"say"', value) if further_key == "say" else ""
    return Test(has, lacks, lists, match, evidence, int(priority), say, outline.place(value))


def _path(text: str, outline: Outline) -> JsonPath:
    try:
        path = parse_path(text)
    except ValueError as error:
        raise outline.error(text, f'"{text}" is not a path: {error}') from error
    if not path or path[0].kind != "key" or not is_singular(path):
        raise outline.error(text, f'the path "{text}" in a test can have only keys and indexes')
    return path


def _pattern(text: str, outline: Outline) -> re.Pattern[str]:
    try:
        return re.compile(str(text))
    except (re.error, OverflowError, RecursionError) as error:
        raise outline.error(text, f'"{text}" is not a regular expression: {error}') from error
