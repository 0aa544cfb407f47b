"""The table of terms that turn out to be another's: by ISSN, by ISBN, by an own record, by dblp."""

from collections.abc import Iterable
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from biblift.linking.database import open_read_only, open_scratch


class Evidence(Struct, array_like=True):
    same: set[tuple[str, str]] = set()
    """Two terms for one stream or volume."""
    own: set[tuple[str, str, str]] = set()
    """A volume's term, the term of its own record, and its table of contents."""
    lessons: set[tuple[str, str, str | None]] = set()
    """Our term; dblp's, or "" if it has none; and a journal's name or a table of contents."""


class Rename(NamedTuple):
    target: str
    root: str
    """Our own name for the thing, whoever else names it."""
    detail: str | None
    """A journal's name in dblp, or a volume's table of contents."""


_TABLES = """
CREATE TABLE edge (term TEXT, other TEXT, PRIMARY KEY (term, other)) WITHOUT ROWID;
CREATE TABLE own (term TEXT, record TEXT, toc TEXT);
CREATE TABLE lesson (term TEXT, target TEXT, detail TEXT);
CREATE TABLE root (term TEXT PRIMARY KEY, root TEXT) WITHOUT ROWID;
"""

_FIRST_ROOTS = """
INSERT OR IGNORE INTO edge SELECT other, term FROM edge;
INSERT INTO root SELECT term, min(term, min(other)) FROM edge GROUP BY term;
"""

# Each term takes the smallest root among its neighbours, and then its root's root.
_SMALLEST = (
    "(SELECT min(r.root) FROM edge JOIN root r ON r.term = other WHERE edge.term = root.term)"
)
_ROOT_OF_ROOT = "(SELECT r.root FROM root r WHERE r.term = root.root)"

_CONCLUSIONS = """
INSERT OR IGNORE INTO root SELECT term, term FROM own UNION ALL SELECT term, term FROM lesson;
CREATE TABLE target (root TEXT PRIMARY KEY, target TEXT, detail TEXT) WITHOUT ROWID;

-- Records with one ISBN are one book, but volumes may share a title and a year.
INSERT INTO target SELECT root, min(record), toc FROM own JOIN root USING (term) GROUP BY root
    HAVING instr(root, '/isbn/') OR NOT EXISTS (
        SELECT 1 FROM own o WHERE o.term = own.term AND o.record != own.record);

-- A lesson carries over only if it is the only one, and never makes two ORCIDs one person.
DELETE FROM lesson WHERE instr(term, '/pid/orcid/') AND target IN (
    SELECT target FROM lesson WHERE instr(term, '/pid/orcid/')
    GROUP BY target HAVING count(DISTINCT term) > 1);
INSERT OR IGNORE INTO target
    SELECT root, nullif(max(target), ''), CASE count(DISTINCT detail) WHEN 1 THEN max(detail) END
    FROM lesson JOIN root USING (term)
    GROUP BY root HAVING count(DISTINCT nullif(target, '')) <= 1;

CREATE TABLE renamed (term TEXT PRIMARY KEY, target TEXT, root TEXT, detail TEXT) WITHOUT ROWID;
INSERT INTO renamed SELECT term, coalesce(target, root), root, detail
    FROM root LEFT JOIN target USING (root) WHERE term != coalesce(target, root) OR detail NOT NULL;
"""


def build_renames(path: Path, gathered: Iterable[Evidence]) -> None:
    """Join what the evidence joins, on disk: venues grow in number with the input."""
    with closing(open_scratch(path)) as database:
        database.executescript(_TABLES)
        for evidence in gathered:
            database.executemany("INSERT OR IGNORE INTO edge VALUES (?, ?)", evidence.same)
            database.executemany("INSERT INTO own VALUES (?, ?, ?)", evidence.own)
            database.executemany("INSERT INTO lesson VALUES (?, ?, ?)", evidence.lessons)
        database.executescript(_FIRST_ROOTS + "CREATE INDEX own_by_term ON own (term);")
        step = "UPDATE root SET root = {0} WHERE {0} < root"
        while database.execute(step.format(_SMALLEST)).rowcount:
            database.execute(step.format(_ROOT_OF_ROOT))
        database.executescript(_CONCLUSIONS)
        database.commit()


class Renames:
    def __init__(self, path: Path) -> None:
        self._database = open_read_only(path)
        self.get = lru_cache(20_000)(self._look_up)

    def _look_up(self, term: str) -> Rename | None:
        query = "SELECT target, root, detail FROM renamed WHERE term = ?"
        row = self._database.execute(query, (term,)).fetchone()
        return Rename(*row) if row else None

    def close(self) -> None:
        # The cache and this object refer to each other, and cycles are rarely collected.
        self.get.cache_clear()
        self._database.close()
