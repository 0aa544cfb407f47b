"""What is cited: a reference by DOI or alias leads to the work that the graph describes."""

from collections.abc import Iterable, Iterator

from biblift.iris import work_term
from biblift.merging.dblp.index import doi_of
from biblift.model.rows import Row, WorkKey
from biblift.model.works import Work


class Citable(Row):
    """A DOI or alias, and the work that has it."""

    term: str


class Citation(Row):
    """A DOI or alias, and a work that cites it."""

    citing: WorkKey


class CitedWork(Row):
    """Goes back to the citing work."""

    reference: str
    term: str


def citables(works: Iterable[Work], base: str) -> Iterator[Citable]:
    for work in works:
        term = work_term(base, work)
        if "lift:doi" in work.facts:
            yield Citable(work.key, term)
        for doi in work.stated.get("dblp:doi", ()) if work.stated else ():
            yield Citable(doi_of(doi), term)
        for key in work.former_keys:
            yield Citable(key, term)
        for alias in work.facts.get("lift:alias", ()):
            yield Citable(alias, term)


def citations(works: Iterable[Work]) -> list[Citation]:
    return [Citation(each, work.key) for work in works for each in work.facts.get("lift:cites", ())]


def cited_works(known: Iterable[Citable], asked: Iterable[Citation]) -> list[CitedWork]:
    """An alias that two works have leads to neither."""
    terms: dict[str, str | None] = {}
    for each in known:
        if terms.setdefault(each.key, each.term) != each.term:
            terms[each.key] = None
    return [
        CitedWork(each.citing, each.key, term) for each in asked if (term := terms.get(each.key))
    ]
