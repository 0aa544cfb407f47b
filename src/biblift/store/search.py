"""Search by title or name: an SQLite full-text index beside the graph, which has none."""

import re
import sqlite3
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from pyoxigraph import Literal, NamedNode, QuerySolutions, Store

from biblift.errors import ServiceError
from biblift.files.database import open_read_only, open_scratch
from biblift.rdf.terms import PREFIXES

KINDS = {
    "publications": "?s dblp:title ?name",
    "people": "?s dblp:creatorName ?name",
    "venues": "{ ?s dblp:streamTitle ?name } UNION { ?s a dblp:Stream ; rdfs:label ?name }",
    "organisations": "?s a schema:Organization ; schema:name ?name",
}
"""What can be searched for, and by which names."""

_MOST_WORDS = 32
_WORD = re.compile(r"[^\W_]+")
_ACCENTS = re.compile("[\u0300-\u036f]")
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
# Scripts that put no spaces between words: Thai, kana and Han. Each character counts as one.
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")


def fold(text: str) -> str:
    """Text as it is compared: without case or accents.

    >>> fold("Łukasz Gößling")
    'lukasz gossling'
    """
    if text.isascii():
        return text.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold().translate(_STROKED)


def _indexed(text: str) -> str:
    return text if text.isascii() else _UNSPACED.sub(r" \g<0> ", fold(text))


def build_index(graph: Store, path: Path) -> None:
    """Write the index of a graph's titles and names."""
    with closing(open_scratch(path)) as index:
        index.execute("PRAGMA synchronous = FULL")  # The index outlives the run.
        for kind in KINDS:
            index.execute(f"CREATE VIRTUAL TABLE {kind} USING fts5(text, iri UNINDEXED)")
            index.executemany(f"INSERT INTO {kind} VALUES (?, ?)", _names(graph, kind))
        index.commit()


def _names(graph: Store, kind: str) -> Iterator[tuple[str, str]]:
    rows = graph.query(f"SELECT DISTINCT ?s ?name {{ {KINDS[kind]} }}", prefixes=PREFIXES)
    assert isinstance(rows, QuerySolutions)
    for row in rows:
        resource, name = row[0], row[1]
        if isinstance(resource, NamedNode) and isinstance(name, Literal):
            yield _indexed(name.value), resource.value


class SearchIndex:
    """Finds what has a word that begins with each word of a text."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._index: sqlite3.Connection | None = None

    def find(self, kind: str, text: str, offset: int, limit: int) -> tuple[list[str], int]:
        """A slice of the matching IRIs, best first, and how many there are in all."""
        words = [_indexed(word) for word in _WORD.findall(fold(text))[:_MOST_WORDS]]
        if not words or kind not in KINDS:
            return [], 0
        # Naming the whole word as well ranks it above the longer words that begin with it.
        match = " AND ".join(f'("{word}" OR "{word}"*)' for word in words)
        if len(words) == 1 and len(words[0]) == 1:  # It would begin a word of nearly everything.
            match = f'"{words[0]}"'
        hits = f"FROM {kind} WHERE {kind} MATCH ?"
        try:
            if self._index is None:
                self._index = open_read_only(self._path)
            (total,) = self._index.execute(f"SELECT count(DISTINCT iri) {hits}", [match]).fetchone()
            rows = self._index.execute(
                f"SELECT iri {hits} GROUP BY iri ORDER BY min(rank), iri LIMIT ? OFFSET ?",
                [match, limit, offset],
            )
            return [iri for (iri,) in rows], total
        except sqlite3.Error as error:
            raise ServiceError(f"the search index cannot be read: {error}") from error
