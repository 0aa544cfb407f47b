"""How a work is looked for in dblp where no DOI finds it."""

import json
from collections.abc import Callable, Iterable
from hashlib import blake2b
from typing import NamedTuple

MOST_CANDIDATES = 50
"""A clue that more of dblp's records have leads to none of them."""

Clues = Callable[[str], Iterable[str]]
"""From a title, some keys of which another record of the work has one too."""


class Search(NamedTuple):
    title: str
    year: int
    names: tuple[str, ...]
    """Of its first creators."""

    @property
    def key(self) -> str:
        """In the cache. It starts with a bracket, as no DOI and no term does."""
        return json.dumps(self)

    @classmethod
    def of(cls, key: str) -> "Search":
        title, year, names = json.loads(key)
        return cls(title, year, tuple(names))


def digest(clue: str) -> int:
    """Short enough that those of a whole dump can be kept."""
    return int.from_bytes(blake2b(clue.encode(), digest_size=8).digest(), signed=True)
