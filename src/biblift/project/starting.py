"""A new project's first files."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

import orjson

from biblift.errors import UsageError
from biblift.fetching.selection import checked_identifier
from biblift.files.scratch import whole_file
from biblift.iris import checked_base
from biblift.project.folder import KEPT, OUTPUT, RECORDS
from biblift.reading.text import require_path

_SOURCES = ("openalex", "crossref")
_IGNORED = (f"{KEPT}/", f"{KEPT}-*")

_SETTINGS = """\
# `biblift update` builds the graph from these settings, and `biblift serve` shows it.

# Files and folders of records and lists.
inputs = {inputs}

# The start of every IRI. Do not change it once the graph is published.
base = {base}

# Graphs (.ttl, .nt, .jsonld) and lists (.bib, .ris, .csv) to write.
outputs = {outputs}
"""
_OURS = """
# The site's home page leads with these.
ours = {}
"""
_FETCH_HINT = """
# To download works at each update, by orcid, ror or issn:
# [[fetch]]
# source = "openalex"
# ror = "0530pts50"
"""
_PUSH_HINT = """
# To keep a SPARQL endpoint in step:
# [push]
# to = "http://localhost:7878/update"
# graph = {}
"""


def start_project(
    file: Path, base: str, inputs: Sequence[str], identifiers: Mapping[str, Sequence[str]]
) -> None:
    """Write the settings to `file`, and beside it a .gitignore and a folder for the records."""
    folder = file.parent
    chosen = {
        kind: list(dict.fromkeys(checked_identifier(kind, text) for text in texts))
        for kind, texts in identifiers.items()
        if texts
    }
    names = [RECORDS] if chosen or not inputs else []
    names += [_as_seen_from(folder, Path(each)) for each in inputs]
    text = _settings(checked_base(base), list(dict.fromkeys(names)), chosen).encode()
    if file.exists() and file.read_bytes() != text:
        raise UsageError(f"{file}: exists already; edit it, or run `biblift update`")
    (folder / RECORDS if RECORDS in names else folder).mkdir(parents=True, exist_ok=True)
    _ignore(folder / ".gitignore")
    with whole_file(file) as stream:
        stream.write(text)


def _as_seen_from(folder: Path, path: Path) -> str:
    require_path(path)
    if path.is_absolute() and not path.is_relative_to(folder.absolute()):
        return path.as_posix()
    return Path(os.path.relpath(path, folder)).as_posix()


def _settings(base: str, inputs: list[str], identifiers: dict[str, list[str]]) -> str:
    text = _SETTINGS.format(inputs=_toml(inputs), base=_toml(base), outputs=_toml([OUTPUT]))
    if ours := [*identifiers.get("ror", ()), *identifiers.get("orcid", ())]:
        text += _OURS.format(_toml(ours))
    selection = "".join(
        f"{kind} = {_toml(values[0] if len(values) == 1 else values)}\n"
        for kind, values in identifiers.items()
    )
    fetches = "".join(f'\n[[fetch]]\nsource = "{each}"\n{selection}' for each in _SOURCES)
    return text + (fetches if selection else _FETCH_HINT) + _PUSH_HINT.format(_toml(base))


def _toml(value: str | list[str]) -> str:
    """A text as JSON writes it is TOML too, but for one control character."""
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    try:
        return orjson.dumps(value).decode().replace("\x7f", "\\u007f")
    except TypeError:
        raise UsageError(f"{value!a}: is not valid Unicode; rename it") from None


def _ignore(file: Path) -> None:
    text = file.read_bytes() if file.exists() else b""
    if missing := [each for each in map(str.encode, _IGNORED) if each not in text.splitlines()]:
        with whole_file(file) as stream:
            stream.write(text + b"\n" * (text[-1:] not in b"\n") + b"\n".join(missing) + b"\n")
