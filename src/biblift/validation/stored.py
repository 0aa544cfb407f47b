"""A graph sorted by subject on disk, so that any size and any order is checked in little memory."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from biblift.errors import ServiceError
from biblift.files.database import open_scratch
from biblift.files.scratch import scratch_folder
from biblift.rdf.ntriples import chunks
from biblift.rdf.terms import Description, Node, key_of, term_of
from biblift.validation.paths import INVERSE
from biblift.validation.shape_graph import closure

_BATCH_NODES = 500
_MOST_CACHED = 20_000
_RUN = re.compile(r"(\S++) [^\n]*+\n(?>\1 [^\n]*+\n)*+", re.ASCII)
"""Consecutive statements about one subject, whose IRI may hold spaces that are not ASCII."""


class ExtraKeys(NamedTuple):
    """The further keys that nodes are to have."""

    inverted: set[str]
    """Keys whose objects list their subjects."""
    object_marks: set[str]
    """Keys whose objects only need to know that they are objects."""
    node_marks: list[tuple[str, str]]
    """Nodes, each with a key."""


class StoredGraph(dict[str, Node]):
    """Subject -> its properties. It holds some nodes, and loads any other when asked."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self.superclasses: dict[str, set[str]] = {}
        self.has_triple_terms = False

    def __missing__(self, term: str) -> Node:
        if len(self) >= _MOST_CACHED:
            self.clear()
        row = self._database.execute("SELECT lines FROM nodes WHERE term = ?", (term,)).fetchone()
        node = self[term] = _node(row[0]) if row else {}
        return node

    def get(self, term: str, _default: Any = None) -> Node:
        return self[term]

    def fill(self, files: Sequence[Path], extra: ExtraKeys) -> int:
        """Store N-Triples files. Returns the number of nodes."""
        database = self._database
        database.execute("CREATE TABLE runs (term, lines)")
        insert = "INSERT INTO runs VALUES (?, ?)"
        database.executemany(insert, ((term, f'{key} "" .\n') for term, key in extra.node_marks))
        parents: dict[str, set[str]] = {}
        for chunk in chunks(files):
            self.has_triple_terms |= ")>> .\n" in chunk
            database.executemany(insert, map(_row, _RUN.finditer(chunk)))
            for key in extra.object_marks - extra.inverted:
                objects = {value for _, value in _pairs(chunk, key)}
                database.executemany(insert, ((o, f'{INVERSE}{key} "" .\n') for o in objects))
            for key in extra.inverted:
                pairs = _pairs(chunk, key)
                database.executemany(insert, ((o, f"{INVERSE}{key} {s} .\n") for s, o in pairs))
            for kind, parent in _pairs(chunk, "rdfs:subClassOf"):
                parents.setdefault(kind, set()).add(parent)
        for kind, direct in parents.items():
            self.superclasses[kind] = set(closure(direct, lambda each: parents.get(each, ())))
        database.execute(
            "CREATE TABLE nodes AS "
            "SELECT term, group_concat(lines, '') AS lines FROM runs GROUP BY term ORDER BY term"
        )
        database.execute("CREATE INDEX by_term ON nodes (term)")
        return int(database.execute("SELECT max(rowid) FROM nodes").fetchone()[0] or 0)

    def batches(self) -> Iterator[Description]:
        """Every node once, in order. A publication sorts next to its signatures."""
        rows = self._database.execute("SELECT term, lines FROM nodes")
        while batch := {term: _node(lines) for term, lines in rows.fetchmany(_BATCH_NODES)}:
            self.clear()
            self.update(batch)
            yield batch


@contextmanager
def stored_graph() -> Iterator[StoredGraph]:
    with scratch_folder() as folder:
        try:
            with closing(open_scratch(folder / "graph.db")) as database:
                database.executescript(
                    "PRAGMA locking_mode = EXCLUSIVE; PRAGMA cache_size = -16000"
                )
                yield StoredGraph(database)
        except (sqlite3.OperationalError, sqlite3.DataError) as error:
            raise ServiceError(f"{folder.parent}: cannot sort the graph here: {error}") from error


def _row(run: re.Match[str]) -> tuple[str, str]:
    subject = run[1]
    return subject, run[0][len(subject) + 1 :].replace(f"\n{subject} ", "\n")


def _pairs(chunk: str, key: str) -> list[tuple[str, str]]:
    predicate = term_of(key)
    if predicate not in chunk:
        return []
    return re.findall(rf"(?am)^(\S++) {re.escape(predicate)} (.*) \.$", chunk)


def _node(lines: str) -> Node:
    node: Node = {}
    last = None
    # Sorted, so that equal nodes have equal layouts whatever the order of their statements.
    for line in sorted(set(lines[:-3].split(" .\n"))):
        predicate, _, value = line.partition(" ")
        if predicate != last:
            last = predicate
            values = node[_key(predicate)] = []
        values.append(value)
    return node


@lru_cache(maxsize=4096)
def _key(predicate: str) -> str:
    return predicate if predicate[0] == INVERSE else key_of(predicate[1:-1])
