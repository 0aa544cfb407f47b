"""What people type for a venue or an institution, beside the names that the graph has."""

from collections import defaultdict
from functools import cache, lru_cache
from typing import NamedTuple

from biblift.files import MAPPINGS
from biblift.spelling import comparable, folded_words

_MOST_WORDS = 12


class _Tables(NamedTuple):
    minor: frozenset[str]
    """The words that give no initial."""
    english: dict[str, str]
    servers: dict[str, list[str]]
    """A preprint server's name in the graph -> its other names."""


@cache
def _tables() -> _Tables:
    from biblift.reading.yaml_file import load_yaml  # A query should not wait for it.

    words = load_yaml(MAPPINGS / "institution-words.yml")
    conventions = load_yaml(MAPPINGS / "conventions.yml")["conventions"]
    servers = defaultdict(list)
    for other, name in conventions["preprintServers"].items():
        if other[0].isalpha():  # The others are prefixes of DOIs.
            servers[comparable(name)].append(other)
    return _Tables(
        frozenset(words["ignored"].split()) | {"on"},
        {other: word for word, others in words["same"].items() for other in others.split()},
        dict(servers),
    )


def in_english(words: list[str]) -> list[str]:
    """
    >>> in_english(["tu", "munchen"])
    ['tu', 'munich']
    """
    return [_tables().english.get(word, word) for word in words]


@lru_cache(maxsize=4096)
def short_names(name: str) -> list[str]:
    """The initials of a name's first words, each with the word that follows them.

    >>> short_names("Technische Universität München")
    ['tu munchen', 'tu munich', 'tum']
    >>> short_names("Communications of the ACM"), "arXiv" in short_names("CoRR")
    (['cacm'], True)
    """
    minor, english, servers = _tables()
    written = name.replace("-", " ").split()[:_MOST_WORDS]
    acronyms = {comparable(word) for word in written if word.isupper() and not name.isupper()}
    words = [word for word in folded_words(" ".join(written)) if word not in minor]
    initials = [word if word in acronyms else word[0] for word in words]
    found = []
    # "IEEE Transactions on Robotics and Automation" is "IEEE TRA".
    for start in (0, 1) if words and words[0] in acronyms else (0,):
        for stop in range(start + 2, len(words)):
            short, following = "".join(initials[start:stop]), words[stop]
            found += [f"{short} {following}", f"{short} {english.get(following, following)}"]
        if len(words) >= start + 2:
            found.append("".join(initials[start:]))
    return [*dict.fromkeys(found), *servers.get(comparable(name), ())]
