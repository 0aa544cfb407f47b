"""The triples that the endpoint has and the input has not: whose they are, and which may go.

Only a triple of ours is ever deleted. It is ours if the state says so, if it is the one old value
in a place where we have a new one, or if the user says so. A triple that biblift may have written,
and that the state does not know, is asked about. All others are left alone.
"""

from collections.abc import Collection, Iterable, Iterator
from enum import IntEnum, auto
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from biblift.files.database import open_scratch
from biblift.pushing.bases import base_of, minted_under
from biblift.pushing.properties import Likeness
from biblift.pushing.triples import Line, terms_of
from biblift.pushing.works import Work, work_of
from biblift.rdf.terms import term_of

_TYPE, _SAME_AS, _CITES, _IDENTIFIER = (
    term_of(key).encode()
    for key in ("rdf:type", "owl:sameAs", "cito:cites", "datacite:hasIdentifier")
)
_BATCH = 10_000

_SCHEMA = """
    CREATE TABLE triples (
        line BLOB, subject BLOB, predicate BLOB, part BLOB, claim INTEGER, vanished INTEGER
    );
    CREATE INDEX by_subject ON triples (subject);
    CREATE TABLE reached (term BLOB PRIMARY KEY) WITHOUT ROWID;
    CREATE TABLE barred (term BLOB PRIMARY KEY) WITHOUT ROWID;
"""


class Claim(IntEnum):
    OURS = auto()
    HELD = auto()
    """Ours, and of a work that may be missing by accident."""
    SHARED = auto()
    """Ours, and about a thing outside the base that another project has too."""
    UNKNOWN = auto()
    """Perhaps ours."""
    THEIRS = auto()
    """Beside ours, and known to be somebody else's."""
    BESIDE = auto()
    """Not in the state, and about a subject of ours."""
    ELSEWHERE = auto()
    """Not in the state, and about another subject."""


class Surplus:
    def __init__(self, path: Path, base: str) -> None:
        self.is_minted = minted_under(base).match
        self._table = open_scratch(path)
        self._table.executescript(_SCHEMA)
        self._table.create_function("is_minted", 1, lambda term: bool(self.is_minted(term or b"")))

    def close(self) -> None:
        self._table.close()

    def add(self, lines: Iterable[Line], claim: Claim, *, vanished: bool) -> None:
        """The subject has `vanished` if the input says nothing about it."""

        def row(line: Line) -> tuple[object, ...]:
            subject, predicate, value = terms_of(line)
            is_part = value.startswith(b"<") and predicate not in (_TYPE, _SAME_AS, _CITES)
            return line, subject, predicate, value if is_part else None, claim, vanished

        self._table.executemany("INSERT INTO triples VALUES (?, ?, ?, ?, ?, ?)", map(row, lines))

    def batches(self, *claims: Claim) -> Iterator[list[Line]]:
        rows = self._table.execute(f"SELECT line FROM triples WHERE {_among(claims)}")
        while some := rows.fetchmany(_BATCH):
            yield [line for (line,) in some]

    def count(self, *claims: Claim) -> int:
        query = f"SELECT count(*) FROM triples WHERE {_among(claims)}"
        return int(self._table.execute(query).fetchone()[0])

    def change(self, old: Claim, new: Claim) -> None:
        self._set(new, f"claim = {old}")

    def works(self, claim: Claim) -> list[Work]:
        """Those that the input no longer has."""
        query = f"SELECT subject, line FROM triples WHERE vanished AND claim = {claim} ORDER BY 1"
        subjects = groupby(self._table.execute(query), itemgetter(0))
        return [work for _, rows in subjects if (work := work_of([line for _, line in rows]))]

    def hold(self, works: Collection[Work] | None) -> None:
        """Keep these works, or for None all that vanished, with the people and venues they need."""
        ours = f"claim = {Claim.OURS} AND vanished"
        if works is None:
            self._set(Claim.HELD, ours)
        elif works:
            others = (work.term.encode() for work in self.works(Claim.OURS))
            self._reach((work.term.encode() for work in works), ours, barred=others)
            self._set(Claim.HELD, f"{ours} AND subject IN reached")

    def sort_out(self, in_use: Collection[bytes], *, in_step: bool, has_base: bool) -> None:
        """Find the triples that are shared, and those that are unknown.

        `in_use` are our graph's properties. If the state is `in_step`, nothing else suggests that
        it has missed a push. A graph that `has_base` tells its subjects from others' by it.
        """
        self._leave_other_projects_alone()
        likeness = Likeness(in_use, self.is_minted)
        for test in (likeness.has_our_property, likeness.is_like_ours, likeness.is_sign_of_a_push):
            self._table.create_function(test.__name__, 1, test)
        strange = _among([Claim.BESIDE, Claim.ELSEWHERE])
        self._set(Claim.UNKNOWN, f"{strange} AND is_sign_of_a_push(line)")
        if in_step and not self.count(Claim.UNKNOWN):
            self.change(Claim.BESIDE, Claim.THEIRS)
        elif has_base:
            # A work with dblp's IRI is ours if its identifier is.
            starts = self._table.execute(
                f"SELECT subject FROM triples WHERE claim != {Claim.THEIRS} AND (is_minted(subject)"
                f" OR claim != {Claim.ELSEWHERE} OR predicate = ? AND is_minted(part))",
                [_IDENTIFIER],
            )
            self._reach((term for (term,) in starts), f"claim != {Claim.THEIRS}")
            self._set(Claim.UNKNOWN, f"{strange} AND subject IN reached AND is_like_ours(line)")
        else:
            self._set(Claim.UNKNOWN, f"{strange} AND has_our_property(line)")

    def _leave_other_projects_alone(self) -> None:
        """What a work under another base leads to, such as an institution, is not ours alone."""

        def is_foreign(term: bytes | None) -> bool:
            return bool(term and base_of(term) and not self.is_minted(term))

        self._table.create_function("is_foreign", 1, is_foreign)
        starts = self._table.execute(
            f"SELECT subject FROM triples WHERE claim != {Claim.OURS}"
            " AND (is_foreign(subject) OR predicate = ? AND is_foreign(part))",
            [_IDENTIFIER],
        )
        self._reach((term for (term,) in starts), "NOT is_minted(part)")
        shared = "subject IN reached AND NOT is_minted(part)"
        self._set(Claim.SHARED, f"claim = {Claim.OURS} AND vanished AND {shared}")
        strange = _among([Claim.BESIDE, Claim.ELSEWHERE])
        self._table.execute(f"DELETE FROM triples WHERE {strange} AND {shared}")

    def _reach(self, starts: Iterable[bytes], along: str, barred: Iterable[bytes] = ()) -> None:
        """Fill the table `reached` with these terms, and with all the parts that they lead to."""
        for table, terms in (("barred", barred), ("reached", starts)):
            self._table.execute(f"DELETE FROM {table}")
            self._table.executemany(f"INSERT OR IGNORE INTO {table} VALUES (?)", zip(terms))
        self._table.execute(
            f"""INSERT OR IGNORE INTO reached WITH RECURSIVE found (term) AS (
                SELECT term FROM reached UNION SELECT part FROM found JOIN triples ON subject = term
                WHERE part IS NOT NULL AND part NOT IN barred AND {along}
            ) SELECT term FROM found"""
        )

    def _set(self, claim: Claim, condition: str) -> None:
        self._table.execute(f"UPDATE triples SET claim = {claim} WHERE {condition}")


def _among(claims: Iterable[Claim]) -> str:
    return f"claim IN ({', '.join(map(str, claims))})"
