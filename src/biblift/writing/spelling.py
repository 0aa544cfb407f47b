"""How each syntax spells a predicate or a vocabulary's term, worked out once."""

import re
from collections.abc import Callable, Mapping

_LOCAL_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")
_MOST_REMEMBERED = 10_000


class Spellings(dict[str, str]):
    """A memo that is read at the speed of a dict, and forgets everything when it grows large."""

    def __init__(self, spell: Callable[[str], str]) -> None:
        self._spell = spell

    def __missing__(self, key: str) -> str:
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        self[key] = spelling = self._spell(key)
        return spelling


def prefixed(term: str, prefixes: Mapping[str, str]) -> str | None:
    """An IRI term's prefixed name, if it has a plain one."""
    for prefix, namespace in prefixes.items():
        start = len(namespace) + 1
        if term.startswith(namespace, 1) and _LOCAL_NAME.fullmatch(term, start, len(term) - 1):
            return f"{prefix}:{term[start:-1]}"
    return None
