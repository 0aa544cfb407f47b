"""Search by title or name: SQLite's full-text index, since the graph has none.

Rows are numbered in their order of importance, so a search reads only its first hits.
"""

import re
import sqlite3
from functools import lru_cache
from zlib import crc32

from biblift import spelling
from biblift.store.short_names import in_english, short_names

KINDS = ("people", "venues", "institutions", "funders", "affiliations", "publications")
"""What can be searched for. Each has a table with its `names`, and `more` words that lead to it."""

WITH_SHORT_NAMES = ("venues", "institutions", "funders")

MOST_HITS = 1000

_MOST_WORDS = 100
_FEW_WORKS = 3
_MUCH_LARGER = 3
_MARK = "\ue000"  # A letter to the index, but never a part of what is searched for.
_JOINER = re.compile(r"(?<=\w)['’‐-](?=\w)")
_DIGITS = re.compile(r"[0-9]+")
# Scripts that put no spaces between words: Thai, kana and Han. Each character counts as one.
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")


def indexed(text: str) -> str:
    """Text as it goes into the index."""
    return text.lower() if text.isascii() else " ".join(_words(text, most=None))


def indexed_name(name: str) -> str:
    """A name or title as it goes into the index. Its fingerprint keeps a phrase within it."""
    odd = (piece for piece in name.split() if not (piece.isalpha() and piece.isascii()))
    return f"{indexed(name)} {_fingerprint(name)} {' '.join(map(_other_words, odd))}"


def indexed_short_names(name: str) -> str:
    """The `more` of a venue or an institution. A mark keeps a phrase within one short name."""
    return "".join(f"{indexed(short)} {_MARK} " for short in short_names(name))


@lru_cache(maxsize=2**14)
def indexed_venue(name: str) -> str:
    """A venue in the `more` of its works. Shorter initials would be mistaken for words."""
    firsts = (short.partition(" ")[0] for short in short_names(name))
    return indexed(" ".join(dict.fromkeys([name, *(each for each in firsts if len(each) > 3)])))


def find(index: sqlite3.Connection, kind: str, text: str, *, exact: bool = False) -> list[int]:
    """The rows that have a word beginning with each word of a text, the closest first.

    If there are more than MOST_HITS, one more than that is given.
    """
    if exact:
        return _rows(index, kind, _whole_name([text]), MOST_HITS + 1) if _words(text) else []
    matches = _matches(kind, text)
    if kind == "institutions" and _is_stray(index, kind, text):
        del matches[0]
    hits: dict[int, None] = {}
    for match in matches:
        if len(hits) <= MOST_HITS:
            hits |= dict.fromkeys(_rows(index, kind, match, MOST_HITS + 1))
    return list(hits)[: MOST_HITS + 1]


def kinds_in_order(index: sqlite3.Connection, text: str) -> list[str]:
    """By how close the best hit of each is, then by its works. Raw affiliations come last."""

    def rank(kind: str) -> tuple[int, int]:
        whole_words = _matches(kind, text)[:3]
        start = int(kind not in ("venues", "publications") and _is_stray(index, kind, text))
        for closeness, match in enumerate(whole_words[start:], start):
            if (works := _most_works(index, kind, match)) is not None:
                return closeness, -works
        return len(whole_words), 0

    return [*sorted((kind for kind in KINDS if kind != "affiliations"), key=rank), "affiliations"]


def _is_stray(index: sqlite3.Connection, kind: str, text: str) -> bool:
    """Whether the exact hit is likely a loose name for a large institution, as "Stanford" is."""
    matches = _matches("institutions", text)
    works = _most_works(index, kind, matches[0]) if matches else None
    if works is None or works > _FEW_WORKS:
        return False
    return (_most_works(index, "institutions", matches[1]) or 0) >= _MUCH_LARGER * max(works, 1)


def _most_works(index: sqlite3.Connection, kind: str, match: str) -> int | None:
    """How many works the first hit has; None if there is no hit."""
    query = """SELECT coalesce(max(total), 0) FROM items JOIN lists ON owner = iri
        WHERE id = ? AND name IN ('created', 'stream', 'affiliated', 'funded')"""
    for row in _rows(index, kind, match, 1):
        return int(index.execute(query, [row]).fetchone()[0])
    return None


def _rows(index: sqlite3.Connection, kind: str, match: str, most: int) -> list[int]:
    query = f"SELECT rowid FROM {kind} WHERE {kind} MATCH ? ORDER BY rowid LIMIT ?"
    return [row for (row,) in index.execute(query, [match, most])]


def _matches(kind: str, text: str) -> list[str]:
    """Ever wider queries: a whole name, a part of one, whole words, and beginnings of words."""
    if not (words := _words(text)):
        return []
    spellings = _spellings(text)
    phrases = [_words(each) for each in spellings]
    if kind in WITH_SHORT_NAMES and len(words) > 1:
        phrases.append(in_english(words))
    # Two letters are the initials of too much, and one would begin a word of nearly everything.
    letters = len("".join(words))
    column = "" if kind in WITH_SHORT_NAMES and letters > 2 else "names: "
    matches = [
        _whole_name(spellings),
        " OR ".join(f'{column}"{" ".join(phrase)}"' for phrase in phrases),
        " OR ".join(" AND ".join(f'"{word}"' for word in phrase) for phrase in phrases),
    ]
    if letters > 1:
        matches.append(" AND ".join(f'"{word}"*' for word in words))
    return matches


def _whole_name(spellings: list[str]) -> str:
    """The query for a name, which may be given with its family name first."""
    turned = (f"{given} {family}" for family, _, given in (s.partition(",") for s in spellings))
    names = {_fingerprint(name): " ".join(_words(name)) for name in (*spellings, *turned)}
    return " OR ".join(f'names: "{words} {fingerprint}"' for fingerprint, words in names.items())


def _spellings(text: str) -> list[str]:
    """A text, and what others would type for it.

    >>> _spellings("Müller"), _spellings("O'Brien"), _spellings("GPT4")
    (['Müller', 'Mueller'], ["O'Brien", 'OBrien'], ['GPT4', 'GPT 4 '])
    """
    spellings = text, spelling.spelt_out(text), _JOINER.sub("", text), _DIGITS.sub(r" \g<0> ", text)
    distinct = {tuple(_words(each)): each for each in reversed(spellings)}
    return [each for each in dict.fromkeys(spellings) if each in distinct.values()]


@lru_cache(maxsize=2**14)
def _other_words(piece: str) -> str:
    return " ".join(map(indexed, _spellings(piece)[1:]))


def _fingerprint(name: str) -> str:
    """One word that stands for a whole name, so that an exact match is a single lookup.

    >>> _fingerprint("LU, Lù") == _fingerprint("lu lu") != _fingerprint("lu")
    True
    """
    return f"{_MARK}{crc32(' '.join(_words(name)).encode()):x}"


def _words(text: str, most: int | None = _MOST_WORDS) -> list[str]:
    """Without case or accents. An apostrophe parts two words.

    >>> _words("Łukasz d’Gößling")
    ['lukasz', 'd', 'gossling']
    """
    words = spelling.folded_words(text.replace("'", " ").replace("’", " "))[:most]
    if text.isascii():
        return words
    return [_UNSPACED.sub(r" \g<0> ", word) for word in words]
