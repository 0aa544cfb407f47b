"""The merge policy: mappings/merge.yml, and users' changes to it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from biblift.errors import UsageError, did_you_mean
from biblift.files import MAPPINGS
from biblift.model.works import Version
from biblift.reading.yaml_file import check_format_version, line_of, load_yaml, plain

FORMAT_VERSION = "1"
CREATORS = "creators"

_FORMS = {
    "precedence": "a list of sources",
    "except": "a list of sources for each property",
    "union": "a list of properties",
    "depends": "a property for each property",
    "compare": "a name for each property",
}


@dataclass
class Policy:
    precedence: list[str] = field(default_factory=list)
    exceptions: dict[str, list[str]] = field(default_factory=dict)
    union: list[str] = field(default_factory=list)
    depends: dict[str, str] = field(default_factory=dict)
    compare: dict[str, str] = field(default_factory=dict)

    def rank(self, source: str, key: str = "") -> tuple[int, str]:
        """Smaller is preferred, in general or for one property."""
        order = self.exceptions.get(key, self.precedence)
        return (order.index(source) if source in order else len(order), source)

    def sources(self) -> set[str]:
        """All that it names."""
        return set(self.precedence).union(*self.exceptions.values())

    def ordered(self, versions: list[Version], key: str = "") -> list[Version]:
        """The preferred source first; within a source the order stays."""
        return sorted(versions, key=lambda version: self.rank(version.source, key))


def load_policy(user_files: Sequence[Path]) -> Policy:
    """The bundled policy, with each part that a user's file gives replaced."""
    policy = Policy()
    for path in (MAPPINGS / "merge.yml", *user_files):
        document = load_yaml(path)
        check_format_version(document, path, FORMAT_VERSION)
        parts = document["merge"]
        if not isinstance(parts, dict):
            raise UsageError(f"{path}: merge holds some of: {', '.join(_FORMS)}")
        for name, value in parts.items():
            place = f"{path}:{line_of(name)}"
            if name not in _FORMS:
                raise UsageError(f'{place}: unknown key "{name}"{did_you_mean(name, _FORMS)}')
            if not _well_formed(name, value):
                raise UsageError(f"{place}: {name} takes {_FORMS[name]}")
            for key in _properties(name, value):
                if ":" not in key and (name, key) != ("except", CREATORS):
                    raise UsageError(
                        f'{path}:{line_of(key)}: "{key}" is no property; write it with its prefix, '
                        "as in dblp:title or lift:volume"
                    )
            setattr(policy, "exceptions" if name == "except" else name, plain(value))
        # An order that the user gives is not to be undercut by our exceptions to our own.
        if "precedence" in parts and "except" not in parts:
            policy.exceptions = {}
    return policy


def _well_formed(name: str, value: object) -> bool:
    if name in ("precedence", "union"):
        return _is_words(value)
    if not isinstance(value, dict):
        return False
    values = list(value.values())
    return all(map(_is_words, values)) if name == "except" else _is_words(values)


def _properties(name: str, value: Any) -> list[str]:
    if name == "depends":
        return [*value, *value.values()]
    return [] if name == "precedence" else list(value)


def _is_words(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)
