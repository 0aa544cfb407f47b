"""Checked access to a mapping's YAML, so that each mistake is reported with its line."""

from collections.abc import Mapping
from typing import Any

from biblift.errors import UsageError, did_you_mean
from biblift.reading.yaml_file import line_of


class Outline:
    """The YAML of one file."""

    def __init__(self, name: str) -> None:
        self.name = name

    def place(self, value: Any) -> str:
        line = line_of(value)
        return f"{self.name}:{line}" if line else self.name

    def error(self, value: Any, cause: str) -> UsageError:
        return UsageError(f"{self.place(value)}: {cause}")

    def text(self, value: Any, what: str, near: Any = None) -> str:
        if not isinstance(value, str):
            hint = ""
            if value is not None:
                hint = '; quote it if it holds ": ", starts with a bracket or has a comma'
            raise self.error(near if value is None else value, f"{what} must be text{hint}")
        return value

    def texts(self, value: Any, what: str) -> list[str]:
        return [self.text(each, f"each of {what}", value) for each in several(value)]

    def named(self, value: Any, what: str) -> Mapping[str, Any]:
        """A block whose keys are the user's own names."""
        if value is not None and not isinstance(value, dict):
            raise self.error(value, f'{what} must be a block of "name: value" lines')
        return value or {}

    def block(self, value: Any, what: str, keys: str, refused: str = "") -> dict[str, Any]:
        """A block by its keys' first spellings. `keys` is like "subjects|subject|s graphs|g"."""
        spellings = {word: each.split("|")[0] for each in keys.split() for word in each.split("|")}
        found: dict[str, Any] = {}
        for key, each in self.named(value, what).items():
            if key in refused.split():
                raise self.error(key, f'"{key}" is not supported; docs/rml.md says what is')
            if key not in spellings:
                hint = did_you_mean(str(key), spellings) or "; it can have " + ", ".join(
                    dict.fromkeys(spellings.values())
                )
                raise self.error(key, f'unknown key "{key}" in {what}{hint}')
            if spellings[key] in found:
                raise self.error(key, f'"{spellings[key]}" is given twice in {what}')
            found[spellings[key]] = each
        return found

    def flag(self, value: Any, what: str) -> bool:
        if value not in (None, "true", "false"):
            raise self.error(value, f"{what} must be true or false")
        return bool(value == "true")


def several(value: Any) -> list[Any]:
    """YAML that may be a list, one item or nothing, as a list."""
    return value if isinstance(value, list) else [] if value is None else [value]
