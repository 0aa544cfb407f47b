"""The works that a new graph no longer has, told from triples alone, and the guard for them."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from biblift.errors import counted
from biblift.iris import VOLUME_FOLDERS
from biblift.pushing.triples import Line, terms_of
from biblift.rdf.terms import term_of, text_of

_MOST_NAMED = 20
_TITLE = term_of("dblp:title").encode()
_NAMING = {
    term_of(key).encode()
    for key in ("owl:sameAs", "dblp:doi", "prov:wasDerivedFrom", "datacite:hasIdentifier")
}
# A volume that is known only from its papers is no work, even with their editors' signatures.
_OF_A_WORK = re.compile(
    rb"\S+ <\S+#(?:wasDerivedFrom> |hasSignature> (?!\S+/(?:%b)\S+#e)"
    rb"|bibtexType> (?!\S+#(?:Proceedings|Book)>))" % "|".join(VOLUME_FOLDERS).encode()
)


@dataclass
class Work:
    term: str
    title: str = ""
    names: set[str] = field(default_factory=set)
    """The terms that stand for it: its own, its aliases, its DOI and its records."""

    def __str__(self) -> str:
        return f"{text_of(self.term)} {self.title[:100]}".strip()


def work_terms(lines: Iterable[Line]) -> set[bytes]:
    return {terms_of(line)[0] for line in lines if _OF_A_WORK.match(line)}


def work_of(lines: Collection[Line]) -> Work | None:
    """The work that the triples of one subject describe, if it is one."""
    if not (terms := work_terms(lines)):
        return None
    work = Work(terms.pop().decode())
    work.names.add(work.term)
    for _, predicate, value in map(terms_of, lines):
        if predicate == _TITLE:
            work.title = text_of(value.decode())
        elif predicate in _NAMING:
            # A work with dblp's IRI has its identifiers beside the IRI that it would have had.
            work.names.add(re.sub(r"(/rec/[^#]+)#.*", r"\1>", value.decode()))
    return work


def without_successor(works: list[Work], graph: Iterable[list[Line]]) -> list[Work]:
    """Those that do not live on in `graph`, as a work does that was joined or has a new IRI."""
    sought = {name.encode() for work in works for name in work.names}
    found = {
        value.decode()
        for lines in (graph if works else ())
        for _, predicate, value in map(terms_of, lines)
        if predicate in _NAMING and value in sought
    }
    return [work for work in works if work.names.isdisjoint(found)]


def guard(going: Collection[Work], total: int) -> str | None:
    """The objection if more than a tenth of `total` works, and more than five, would go.

    >>> guard([Work(f"<urn:{n}>") for n in range(6)], 60) is None
    True
    """
    if len(going) <= 5 or 10 * len(going) <= total:
        return None
    return f"{len(going):,} of the {counted(total, 'work')} would go:\n{listing(going)}"


def listing(things: Iterable[object], total: int = 0) -> str:
    """The first few of them, or of a `total`, each on a line."""
    texts = sorted(map(str, things))
    more = max(total, len(texts)) - min(len(texts), _MOST_NAMED)
    lines = [*texts[:_MOST_NAMED], *([f"… and {more:,} more"] if more else [])]
    # Titles come from the endpoint too, and must not steer a terminal.
    return "\n".join(f"  {''.join(filter(str.isprintable, line))}" for line in lines)
