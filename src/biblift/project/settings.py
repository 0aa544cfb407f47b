"""biblift.toml: what each of its keys takes."""

import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from glob import escape, glob
from pathlib import Path
from typing import Any, NamedTuple

from biblift.errors import UsageError, did_you_mean

NAME = "biblift.toml"
FORMAT_VERSION = 1

SERVER_KEYS = ("allow_hosts", "allow_origins", "ours")
"""The settings that only `serve` takes, also when it builds no graph."""
UPDATE_KEYS = ("outputs", "fetch", "push")

Settings = dict[str, Any]
"""By the names of the commands' arguments. Paths start where that of the file does."""


class Matched(str):
    """A path that no setting names, but a pattern has found."""


class _Form(NamedTuple):
    types: tuple[type, ...]
    takes: str
    is_path: bool = False
    is_pattern: bool = False


_TEXT = _Form((str,), "a text in quotes")
_TEXTS = _Form((str, list), "a text or a list of texts")
_SWITCH = _Form((bool,), "true or false")
_NUMBER = _Form((int,), "a number")
_PATH = _TEXT._replace(is_path=True)
_PATHS = _TEXTS._replace(is_path=True)
_PATTERNS = _PATHS._replace(is_pattern=True)

_TOP = {
    **dict.fromkeys(("inputs", "mappings", "shapes", "corrections"), _PATTERNS),
    **dict.fromkeys((*SERVER_KEYS, "match"), _TEXTS),
    **dict.fromkeys(
        ("identities", "ror_data", "link_dblp", "work_dir", "rejects", "report"), _PATH
    ),
    **dict.fromkeys(("base", "scheduler"), _TEXT),
    **dict.fromkeys(("extras", "keep_iris", "refresh_dblp", "strict"), _SWITCH),
    **dict.fromkeys(("jobs", "version"), _NUMBER),
    "outputs": _PATHS,
    "dataset": _Form((dict,), "lines under [dataset]"),
    "fetch": _Form((list,), "lines under [[fetch]], with two brackets"),
    "push": _Form((dict,), "lines under [push]"),
}
_FETCH = {
    **dict.fromkeys(("source", "api"), _TEXT),
    **dict.fromkeys(("doi", "orcid", "ror", "issn", "filter"), _TEXTS),
    **dict.fromkeys(("full", "whole_corpus", "prune"), _SWITCH),
    "doi_file": _PATTERNS,
    "output": _PATH,
    "retries": _NUMBER,
}
_PUSH = {
    **dict.fromkeys(("to", "graph", "query_url", "store_url"), _TEXT),
    "state": _PATH,
    "verify": _SWITCH,
    "retries": _NUMBER,
}
_AS_FLAGS = {
    "input": "inputs",
    "mapping": "mappings",
    "allow-host": "allow_hosts",
    "allow-origin": "allow_origins",
}


def read_settings(path: Path) -> Settings:
    from biblift.reading.text import read_text

    text = read_text(path)
    try:
        document = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        hint = "; write a path with / or in 'single quotes'" if "\\" in text else ""
        raise UsageError(f"{path}: is not TOML: {error}{hint}") from None
    settings = _Reader(path, text).table(document, _TOP)
    settings.pop("version", None)
    return settings


class _Reader:
    def __init__(self, path: Path, text: str) -> None:
        self._path, self._text = path, text

    def table(
        self, table: Mapping[str, Any], forms: Mapping[str, _Form], start: int = 0
    ) -> Settings:
        """`start` is where the table begins in the text."""
        settings: Settings = {}
        for key, value in table.items():
            name = _AS_FLAGS.get(key, key.replace("-", "_"))
            places = self._places(key, start) or [start]
            try:
                if name in settings:
                    raise UsageError(f'"{key}" is given twice, in two spellings')
                settings[name] = _setting(name, value, forms, self._path.parent)
            except UsageError as error:
                raise self._fault(places[0], error) from None
            if name == "push":
                settings[name] = self._section(value, _PUSH, "to", places[0])
            elif name == "fetch":
                starts = places + places[-1:] * len(value)
                sections = zip(value, starts, strict=False)
                settings[name] = [
                    self._section(each, _FETCH, "source", at) for each, at in sections
                ]
        return settings

    def _section(self, table: Any, forms: Mapping[str, _Form], needed: str, start: int) -> Settings:
        settings = self.table(table, forms, start) if isinstance(table, dict) else {}
        if needed not in settings:
            raise self._fault(start, f'this section needs a line {needed} = "…"')
        return settings

    def _places(self, key: str, start: int) -> list[int]:
        line = re.compile(rf"""(?m)^[ \t\["']*{re.escape(key)}\b""")
        return [found.start() for found in line.finditer(self._text, start)]

    def _fault(self, place: int, cause: object) -> UsageError:
        line = self._text.count("\n", 0, place) + 1
        return UsageError(f"{self._path}:{line}: {cause}")


def _setting(name: str, value: Any, forms: Mapping[str, _Form], folder: Path) -> Any:
    key = name.replace("_", "-")
    if name in _TOP and name not in forms:
        raise UsageError(f"{key} belongs above the first line in brackets")
    if name not in forms:
        keys = [each.replace("_", "-") for each in forms]
        raise UsageError(f'unknown key "{key}"{did_you_mean(key, keys)}')
    form, items = forms[name], value if isinstance(value, list) else [value]
    is_text = str in form.types
    if type(value) not in form.types or (is_text and any(type(each) is not str for each in items)):
        raise UsageError(f"{key} takes {form.takes}")
    if is_text and any("\0" in each for each in items):
        raise UsageError(f"{key} holds the control character U+0000")
    if name == "version" and value > FORMAT_VERSION:
        raise UsageError(f"is of version {value}, and this biblift knows only {FORMAT_VERSION}")
    if name == "retries" and value < 0:
        raise UsageError("retries takes 0 or more")
    if name == "outputs" and any(each.endswith(("/", os.sep)) for each in items):
        raise UsageError("outputs takes files; `biblift export` writes a folder of shards")
    if name == "dataset":
        from biblift.describing.dataset import checked_dataset

        return checked_dataset(value)
    if form.is_pattern:
        items = [file for each in items for file in _matching(folder, each)]
    elif form.is_path:
        items = [x if "://" in x else str(folder / os.path.expanduser(x)) for x in items]
    return value if not is_text else tuple(items) if list in form.types else items[0]


def _matching(folder: Path, pattern: str) -> Sequence[str]:
    """The file of this name, else the files that it matches, as no shell has expanded it."""
    pattern = os.path.expanduser(pattern)
    if os.path.exists(path := str(folder / pattern)):
        return [path]
    found = glob(os.path.join(escape(str(folder)), pattern), recursive=True)
    return sorted(Matched(Path(each)) for each in found) or [path]
