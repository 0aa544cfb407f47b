"""biblift.toml: the inputs and shared flags that several commands must agree on."""

import os
import re
import tomllib
from glob import escape, glob
from pathlib import Path
from typing import Any

from biblift.errors import UsageError, did_you_mean

NAME = "biblift.toml"
FORMAT_VERSION = 1

SERVER_KEYS = ("allow_hosts", "allow_origins", "ours")
"""The settings that only `serve` takes, also when it builds no graph."""

_FILES = ("inputs", "mappings", "shapes", "corrections")
_FILE = ("identities", "ror_data", "link_dblp", "work_dir", "rejects", "report")
_FORMS: dict[str, tuple[tuple[type, ...], str]] = {
    **dict.fromkeys((*_FILES, *SERVER_KEYS, "match"), ((str, list), "a text or a list of texts")),
    **dict.fromkeys((*_FILE, "base", "scheduler"), ((str,), "a text in quotes")),
    **dict.fromkeys(("extras", "keep_iris", "refresh_dblp", "strict"), ((bool,), "true or false")),
    **dict.fromkeys(("jobs", "version"), ((int,), "a number")),
    "dataset": ((dict,), "lines under [dataset]"),
}
_AS_FLAGS = {
    "input": "inputs",
    "mapping": "mappings",
    "allow-host": "allow_hosts",
    "allow-origin": "allow_origins",
}


def read_config(path: Path) -> dict[str, Any]:
    """The settings by the names of the command's arguments. Paths start at the file's folder."""
    from biblift.reading.text import read_text

    text = read_text(path)
    try:
        document = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        hint = "; write a path with / or in 'single quotes'" if "\\" in text else ""
        raise UsageError(f"{path}: is not TOML: {error}{hint}") from None
    settings = {}
    for key, value in document.items():
        name = _AS_FLAGS.get(key, key.replace("-", "_"))
        try:
            if name in settings:
                raise UsageError(f'"{key}" is given twice, in two spellings')
            settings[name] = _setting(name, value, path.parent)
        except UsageError as error:
            raise UsageError(f"{path}:{_line_of(key, text)}: {error}") from None
    settings.pop("version", None)
    return settings


def _setting(name: str, value: Any, folder: Path) -> Any:
    key = name.replace("_", "-")
    if name not in _FORMS:
        keys = [each.replace("_", "-") for each in _FORMS]
        raise UsageError(f'unknown key "{key}"{did_you_mean(key, keys)}')
    types, takes = _FORMS[name]
    items = value if isinstance(value, list) else [value]
    if type(value) not in types or (str in types and not all(type(each) is str for each in items)):
        raise UsageError(f"{key} takes {takes}")
    if any("\0" in each for each in items if type(each) is str):
        raise UsageError(f"{key} holds the control character U+0000")
    if name == "version" and value > FORMAT_VERSION:
        raise UsageError(f"is of version {value}, and this biblift knows only {FORMAT_VERSION}")
    if name == "dataset":
        from biblift.describing.dataset import checked_dataset

        return checked_dataset(value)
    if name in SERVER_KEYS:
        return tuple(items)
    if name in _FILES:
        return tuple(file for each in items for file in _files(folder, each))
    if name in _FILE and "://" not in value:
        return str(folder / os.path.expanduser(value))
    return value


def _files(folder: Path, pattern: str) -> list[str]:
    """The file of this name, else the files that it matches, as no shell has expanded it."""
    pattern = os.path.expanduser(pattern)
    if os.path.exists(path := str(folder / pattern)):
        return [path]
    return sorted(glob(os.path.join(escape(str(folder)), pattern), recursive=True)) or [path]


def _line_of(key: str, text: str) -> int:
    found = re.search(rf"""(?m)^[ \t\["']*{re.escape(key)}\b""", text)
    return text.count("\n", 0, found.start()) + 1 if found else 1
