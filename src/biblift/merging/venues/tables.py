"""The look-up tables for venue names, read and checked."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from biblift.errors import UsageError, did_you_mean
from biblift.files import MAPPINGS
from biblift.reading.text import read_text
from biblift.reading.yaml_file import check_format_version, line_of, parse_yaml

FORMAT_VERSION = "1"
BUNDLED = (MAPPINGS / "venue-words.yml", MAPPINGS / "venues.yml")

_SECTIONS = (
    *("journals", "series", "words", "repositories"),
    *("conferences", "aliases", "names", "spellings", "dois"),
)
_LISTS = ("conferences", "dois")
_WORD = re.compile(r"[^\W_]+")


def comparable_title(title: str) -> str:
    """A title without the differences that do not make it another one.

    >>> comparable_title("The Journal of Soil & Water®")
    'journal of soil water'
    """
    return " ".join([word for word in _WORD.findall(title.lower()) if word not in ("the", "and")])


class Tables:
    """The sections of all the files; a user's entry wins over a bundled one."""

    def __init__(self, user_files: Sequence[Path]) -> None:
        self.journals: dict[str, str] = {}
        self.series: dict[str, str] = {}
        self.words: dict[str, str] = {}
        self.conferences: list[tuple[str, str]] = []
        """Each acronym with each of its titles, in the order of the files."""
        self.aliases: dict[str, str] = {}
        self.names: dict[str, str] = {}
        self.dois: dict[str, list[str]] = {}
        self.spellings: dict[str, str] = {}
        self.repositories: dict[str, str] = {}
        for path in (*BUNDLED, *user_files):
            for section, key, value in _entries(path):
                self._add(section, str(key), str(value))

    def _add(self, section: str, key: str, value: str) -> None:
        if section == "conferences":
            self.conferences.append((key, value))
        elif section == "dois":
            self.dois.setdefault(key, []).insert(0, value)
        elif section in ("journals", "series", "repositories"):
            getattr(self, section)[comparable_title(key)] = value
        else:
            getattr(self, section)[key.lower()] = value


def _entries(path: Path) -> Iterator[tuple[str, str, str]]:
    for section, table in _sections(path).items():
        if section not in _SECTIONS:
            cause = f'venues has no section "{section}"{did_you_mean(section, _SECTIONS)}'
            raise UsageError(f"{path}:{line_of(section)}: {cause}")
        if not isinstance(table, dict | None):
            raise UsageError(f'{path}:{line_of(section)}: "{section}" needs entries like "a: b"')
        for key, value in (table or {}).items():
            for item in value if section in _LISTS and isinstance(value, list) else [value]:
                if not isinstance(item, str) or not item.strip() or not _WORD.search(key):
                    cause = f'the entry "{key}" in "{section}" needs a name on both sides'
                    raise UsageError(f"{path}:{line_of(key)}: {cause}")
                if section == "dois" and path not in BUNDLED:
                    _check_pattern(item, f"{path}:{line_of(item)}")
                yield section, key, item


def _sections(path: Path) -> dict[str, Any]:
    text = read_text(path)
    # The user's files include RML in Turtle, which is not YAML.
    if not re.search(r"""(?m)^[ {]*["']?venues["']? *:""", text):
        return {}
    document = parse_yaml(text, str(path))
    check_format_version(document, path, FORMAT_VERSION)
    sections = document.get("venues") if isinstance(document, dict) else None
    if not isinstance(sections, dict | None):
        raise UsageError(f"{path}:{line_of(sections)}: venues needs sections, such as journals")
    return sections or {}


def _check_pattern(pattern: str, place: str) -> None:
    try:
        groups = re.compile(pattern).groupindex
    except (re.error, OverflowError, RecursionError) as error:
        raise UsageError(f'{place}: "{pattern}" is not a regular expression: {error}') from error
    if "acronym" not in groups:
        raise UsageError(f'{place}: "{pattern}" needs a group (?P<acronym>...)')
