"""Search by title or name: SQLite's full-text index, since the graph has none.

Rows are numbered in their order of importance, so a search reads only its first hits.
"""

import re
import sqlite3
from zlib import crc32

from biblift import spelling

KINDS = ("people", "venues", "institutions", "funders", "affiliations", "publications")
"""What can be searched for. Each has a table with its `names`, and `more` words that lead to it."""

MOST_HITS = 1000

_MOST_WORDS = 100
_MARK = "\ue000"  # A letter to the index, but never a part of what is searched for.
_WORD = re.compile(r"[^\W_]+")
# Scripts that put no spaces between words: Thai, kana and Han. Each character counts as one.
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")


def fold(text: str) -> str:
    """Text as it is compared: without case or accents. An apostrophe parts two words.

    >>> fold("Łukasz d’Gößling")
    'lukasz d gossling'
    """
    return spelling.fold(text.replace("'", " ").replace("’", " "))


def indexed(text: str) -> str:
    """Text as it goes into the index."""
    return text.lower() if text.isascii() else _UNSPACED.sub(r" \g<0> ", fold(text))


def indexed_name(name: str) -> str:
    """A name or title as it goes into the index. Its fingerprint keeps a phrase within it."""
    return f"{indexed(name)} {_fingerprint(name)}"


def _fingerprint(name: str) -> str:
    """One word that stands for a whole name, so that an exact match is a single lookup.

    >>> _fingerprint("LU, Lù") == _fingerprint("lu lu") != _fingerprint("lu")
    True
    """
    return f"{_MARK}{crc32(' '.join(_WORD.findall(fold(name))[:_MOST_WORDS]).encode()):x}"


def find(index: sqlite3.Connection, kind: str, text: str, *, exact: bool = False) -> list[int]:
    """The rows that have a word beginning with each word of a text, the closest first.

    If there are more than MOST_HITS, one more than that is given.
    """
    hits: dict[int, None] = {}
    for match in _matches(text)[: 1 if exact else None]:
        if len(hits) <= MOST_HITS:
            query = f"SELECT rowid FROM {kind} WHERE {kind} MATCH ? ORDER BY rowid LIMIT ?"
            hits |= {row: None for (row,) in index.execute(query, [match, MOST_HITS + 1])}
    return list(hits)[: MOST_HITS + 1]


def _matches(text: str) -> list[str]:
    """Ever wider queries: a whole name, a part of one, whole words, and beginnings of words."""
    words = _words(text)
    if not words:
        return []
    phrase = " ".join(words)
    family, _, given = text.partition(",")
    names = {text: phrase, f"{given} {family}": " ".join(_words(f"{given} {family}"))}
    matches = [
        " OR ".join(f'names: "{spelt} {_fingerprint(name)}"' for name, spelt in names.items()),
        f'names: "{phrase}"',
        " AND ".join(f'"{word}"' for word in words),
    ]
    if len(phrase) > 1:  # One letter would begin a word of nearly everything.
        matches.append(" AND ".join(f'"{word}"*' for word in words))
    return matches


def _words(text: str) -> list[str]:
    return [indexed(word) for word in _WORD.findall(fold(text))[:_MOST_WORDS]]
