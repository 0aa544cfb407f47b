"""Regular expressions, in Python's syntax."""

import re
from functools import lru_cache
from itertools import filterfalse

from biblift.errors import UsageError
from biblift.mapping.functions.characters import excerpt
from biblift.mapping.registry import function
from biblift.mapping.runtime import note


@function
def matches(text: str, pattern: str) -> bool:
    """Whether the pattern is found in the text.

    >>> matches("RETRACTED: A", "(?i)^retracted")
    True
    """
    return compiled(pattern).search(text) is not None


@function
def extract(text: str, pattern: str) -> str | None:
    r"""The first match of the pattern, or its first group if it has groups.

    >>> extract("https://a.example/W12", r"/(W\d+)$"), extract("a", r"\d")
    ('W12', None)
    """
    match = compiled(pattern).search(text)
    return match[1 if match.re.groups else 0] if match else None


@function
def replace(text: str, pattern: str, replacement: str | None = None) -> str:
    r"""The text with each match replaced, or removed; \1 is the first group.

    >>> replace("Ada Example 0001", r" \d{4}$"), replace("a-b", r"(\w)-(\w)", r"\2-\1")
    ('Ada Example', 'b-a')
    """
    try:
        return compiled(pattern).sub(replacement or "", text)
    except (re.error, IndexError) as error:
        raise UsageError(f'"{replacement}" cannot replace a match: {error}') from error


@function
def split(text: str, pattern: str) -> list[str]:
    """The parts of the text between the matches, without the spaces around them.

    >>> split("graphs; logic,", "[;,]"), split("a and b or c", " (and|or) ")
    (['graphs', 'logic'], ['a', 'b', 'c'])
    """
    return [bare for part in between_matches(text, pattern) if (bare := part.strip())]


@function
def well_formed(values: list[str], pattern: str) -> list[str]:
    r"""The values that the pattern matches whole. Any other is noted.

    >>> well_formed(["W1", "see W2"], r"W\d+")
    ['W1']
    """
    fits = compiled(pattern).fullmatch
    kept = list(filter(fits, values))
    if len(kept) < len(values):
        for value in filterfalse(fits, values):
            note("dropped an ill-formed identifier", excerpt(value))
    return kept


def between_matches(text: str, pattern: str) -> list[str]:
    """Like `re.split`, without what the pattern's groups capture."""
    separator = compiled(pattern)
    return separator.split(text)[:: separator.groups + 1]


@lru_cache(maxsize=512)
def compiled(pattern: str) -> re.Pattern[str]:
    """A wrong pattern is the mapping's fault, not the record's, so it stops the run."""
    try:
        return re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise UsageError(f'"{pattern}" is not a regular expression: {error}') from error
