"""YAML as people mean it: every scalar is text, and every value knows its line.

Values are built from the parser's events, so that the limits hold before anything recurses.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from biblift.errors import UsageError
from biblift.reading import limits
from biblift.reading.text import read_text

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_NULLS = frozenset(("", "~", "null", "Null", "NULL"))
_PLAIN_TAGS = re.compile(r"!|tag:yaml\.org,2002:(str|int|float|bool|null|timestamp|map|seq)")
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]")
_PASTED = {
    re.compile(r"\A\s*```"): "starts with Markdown's ```; remove that line and the closing one",
    re.compile(
        r"(?m)^[ -]*+(?:[\w-]++:)?\xa0"
    ): "has a no-break space where YAML needs a plain one",
}
_CHARACTERS_PER_VALUE = 100


class Text(str):
    """A scalar."""

    line = 0


class Items(list[Any]):
    """A sequence."""

    line = 0


class Table(dict[str, Any]):
    """A mapping; its keys are `Text`."""

    line = 0


def load_yaml(path: Path) -> Any:
    """The one document in a file; None if it is empty."""
    return parse_yaml(read_text(path), str(path))


def parse_yaml(text: str, name: str) -> Any:
    """The one document in a text. Errors begin with `name`.

    >>> parse_yaml("a: [no, 007, ~]", "a.yml")
    {'a': ['no', '007', None]}
    """
    if match := _FORBIDDEN.search(text):
        line = text.count("\n", 0, match.start()) + 1
        raise UsageError(f"{name}:{line}: holds the control character U+{ord(match[0]):04X}")
    for form, cause in _PASTED.items():
        if match := form.search(text):
            line = text.count("\n", 0, match.start()) + 1
            raise UsageError(f"{name}:{line}: {cause}")
    try:
        return _Builder(yaml.parse(text, _LOADER), name).document()
    except yaml.MarkedYAMLError as error:
        raise UsageError(f"{name}:{_explain(error, text)}") from error
    except (yaml.YAMLError, UnicodeError) as error:
        raise UsageError(f"{name}: is not valid YAML: {error}") from error


def check_format_version(document: Any, path: Path | str, supported: str) -> None:
    """Refuse a file whose top-level ``version:`` names a format that this release does not know.

    Call it before any other check, as a newer format may have keys that are unknown here.
    """
    version = document.get("version", supported) if isinstance(document, dict) else supported
    if version == supported:
        return
    place = f"{path}:{line_of(version)}" if line_of(version) else path
    if isinstance(version, str) and version.isdecimal() and version.lstrip("0"):
        raise UsageError(
            f"{place}: format version {version} is unknown to this biblift, "
            f"which reads version {supported}; upgrade biblift"
        )
    raise UsageError(f'{place}: "version" is that of the file\'s format, and must be {supported}')


def line_of(value: Any) -> int:
    """The line on which a loaded value starts; 0 for None and for values made elsewhere."""
    return value.line if isinstance(value, Text | Items | Table) else 0


def plain(value: Any) -> Any:
    """A loaded value as exact `str`, `list` and `dict`."""
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [plain(item) for item in value]
    return str(value) if isinstance(value, str) else value


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _explain(error: yaml.MarkedYAMLError, text: str) -> str:
    lines = text.split("\n")
    number = min(error.problem_mark.line + 1 if error.problem_mark else 1, len(lines))
    cause = f"{number}: is not valid YAML: {error.problem}"
    if error.context_mark and error.context_mark.line + 1 != number:
        cause += f" ({error.context} that starts on line {error.context_mark.line + 1})"
    if re.match(r" *\t", lines[number - 1]):
        return f"{cause}; indent with spaces, not tabs"
    if error.problem_mark and lines[number - 1].startswith(":", error.problem_mark.column):
        return f'{cause}; check the indentation, and put quotes around a value that holds ": "'
    return cause


class _Builder:
    def __init__(self, events: Iterator[Any], name: str) -> None:
        self.events = events
        self.name = name
        self.anchors: dict[str, tuple[Any, int, int]] = {}
        """Name -> the value, its weight and its height."""
        self.weight = 0
        self.aliased = 0
        self.deepest = 0

    def document(self) -> Any:
        found = None
        for event in self.events:
            if isinstance(event, yaml.NodeEvent):
                value = self.value(event, 0)
                if found is not None and value is not None:
                    raise self.error(event, 'a second document starts here; remove the "---"')
                found = value if found is None else found
        return found

    def error(self, event: Any, cause: str) -> UsageError:
        return UsageError(f"{self.name}:{_line(event)}: {cause}")

    def check_depth(self, event: Any, depth: int) -> None:
        self.deepest = max(self.deepest, depth)
        if depth > limits.YAML_NESTING:
            raise self.error(event, f"is nested more than {limits.YAML_NESTING} levels deep")

    def value(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            return self.alias(event, depth)
        if event.tag and not _PLAIN_TAGS.fullmatch(event.tag):
            raise self.error(event, f'the tag "{event.tag}" is not supported; quote the value')
        weight, deepest, self.deepest = self.weight, self.deepest, 0
        self.check_depth(event, depth)
        self.weight += 1
        value: Text | Items | Table | None
        if isinstance(event, yaml.ScalarEvent):
            self.weight += len(event.value) // _CHARACTERS_PER_VALUE
            value = None if event.implicit[0] and event.value in _NULLS else Text(event.value)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = Items([self.value(child, depth + 1) for child in self.children()])
        else:
            value = self.table(depth + 1)
        if value is not None:
            value.line = _line(event)
        if event.anchor:
            self.anchors[event.anchor] = value, self.weight - weight, self.deepest - depth
        self.deepest = max(self.deepest, deepest)
        return value

    def children(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self.anchors:
            raise self.error(event, f'"*{event.anchor}" names no value that is complete above it')
        value, weight, height = self.anchors[event.anchor]
        self.check_depth(event, depth + height)
        self.weight += weight
        self.aliased += weight
        if self.aliased > limits.YAML_ALIASED_VALUES:
            limit = limits.YAML_ALIASED_VALUES
            raise self.error(event, f"its aliases repeat more than {limit:,} values, the limit")
        return value

    def table(self, depth: int) -> Table:
        table, inherited = Table(), Table()
        for event in self.children():
            key = self.value(event, depth)
            if key is None and isinstance(event, yaml.ScalarEvent) and event.value:
                key = Text(event.value)
                key.line = _line(event)
            if not isinstance(key, Text):
                raise self.error(event, "a key must be text; put quotes around it")
            value = self.value(next(self.events), depth)
            if key == "<<" and not getattr(event, "style", None):
                for parent in reversed(value if isinstance(value, list) else [value]):
                    if not isinstance(parent, dict):
                        raise self.error(event, '"<<" takes a mapping or a list of mappings')
                    inherited.update(parent)
            elif key in table:
                first = next(line_of(other) for other in table if other == key)
                raise self.error(event, f'"{key}" is given twice, first on line {first}')
            else:
                table[key] = value
        return Table(inherited | table) if inherited else table
