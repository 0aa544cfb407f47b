"""Where a work appeared, with dblp-style names: general rules, then tables."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from biblift.iris import slug
from biblift.merging.venues.conferences import Conference, Conferences
from biblift.merging.venues.journals import Journals
from biblift.merging.venues.tables import Tables, comparable
from biblift.model.venues import Stream, Venue, VenueKey, Volume
from biblift.model.works import Facts, Work
from biblift.ontology import ARTICLE, DATA, INFORMAL, INPROCEEDINGS, PROCEEDINGS, WHOLES, kind_of
from biblift.rdf.terms import encode_path, text_of

_CACHED = 4096
# No real title is longer, and the rules need not be fast on one that is.
_LONGEST = 600
# Records of one volume have its title with and without these.
_ORNAMENTS = re.compile(r"^Proceedings(?: of| on)?(?: the)? (?=\w)| - \S{2,20} ?['’]\d\d$", re.I)


class VenueNames:
    """The bundled tables, and those under a top-level ``venues:`` key in the user's files."""

    def __init__(self, user_files: Sequence[Path]) -> None:
        self._tables = Tables(user_files)
        self._journal = lru_cache(_CACHED)(Journals(self._tables).short_name)
        self._conferences = Conferences(self._tables)
        self._conference = lru_cache(_CACHED)(self._conferences.identify)

    def journal(self, title: str, short: str | None) -> str:
        """A journal's short name; `short` is the source's own abbreviation."""
        return self._journal(title, short) if len(title) < _LONGEST else title

    def series(self, title: str) -> str:
        """A book series' name, which dblp spells out unless it has a well-known acronym."""
        return self._tables.series.get(comparable(title), title)

    def conference(
        self, container: str | None, event: str | None, short: str | None, doi: str | None
    ) -> Conference | None:
        """The conference of a paper, from whatever names it; None if nothing does."""
        return self._conference(
            container and container[:_LONGEST],
            event and event[:_LONGEST],
            short and short[:_LONGEST],
            self._conferences.in_doi(doi) if doi else None,
        )


def venue_of(work: Work, rank: int, names: VenueNames) -> Venue:
    """`rank` is the place of the work's preferred source in the precedence."""
    facts, kind = work.facts, kind_of(work).term
    if kind in (INFORMAL, DATA) and (name := facts.get("lift:repository")):
        return Venue(kind, 0, Stream("Repository", (VenueKey(f"repo/{slug(name)}"),), name, name))
    if kind in (ARTICLE, INFORMAL, DATA):
        return Venue(kind, rank, _journal(facts, names))
    return _in_volume(kind, rank, facts, names)


def _journal(facts: Facts, names: VenueNames) -> Stream | None:
    short = facts.get("lift:containerShort")
    title = facts.get("lift:container") or short
    if not title and "lift:issn" not in facts:
        return None
    keys, issns = _serial_keys("journals", title, facts)
    return Stream("Journal", keys, title, title and names.journal(title, short), issns)


def _series(facts: Facts, names: VenueNames) -> Stream | None:
    if not (title := facts.get("lift:series")):
        return None
    keys, issns = _serial_keys("series", title, facts)
    return Stream("Series", keys, title, names.series(title), issns)


def _serial_keys(
    folder: str, title: str | None, facts: Facts
) -> tuple[tuple[VenueKey, ...], tuple[str, ...]]:
    """The keys of a journal or series, which any of its ISSNs names, and those ISSNs."""
    issns = tuple(sorted(set(map(encode_path, facts.get("lift:issn", ())))))
    return tuple([VenueKey(f"{folder}/{each}") for each in issns or [slug(title or "")]]), issns


def _in_volume(kind: str, rank: int, facts: Facts, names: VenueNames) -> Venue:
    """The venue of a book or proceedings, or of a part of one."""
    get, whole = facts.get, kind in WHOLES
    year = _text(facts, "dblp:yearOfPublication")
    title = (_text(facts, "dblp:title") if whole else get("lift:container")) or ""
    stream = event_year = None
    if kind in (INPROCEEDINGS, PROCEEDINGS) and (
        known := names.conference(
            title, get("lift:event"), get("lift:containerShort"), get("lift:doi")
        )
    ):
        stream, event_year = _conference(known, year), known.year
    if not whole:
        title = title or get("lift:event", "")
        if not title and stream:
            title = f"{stream.name} {event_year or year}" if event_year or year else stream.name
        if not title:
            return Venue(kind, rank)

    folder = "conf" if kind in (INPROCEEDINGS, PROCEEDINGS) else "books"
    isbns = tuple(sorted(set(get("lift:isbn", ()))))
    # A book's own record does not know how its parts are filed.
    folders = ("conf", "books") if whole else (folder,)
    keys = [VenueKey(f"{each}/isbn/{encode_path(isbn)}") for each in folders for isbn in isbns]
    title_key = None
    # Only proceedings have titles that tell them from every other book of the year.
    if stream or not whole:
        title_key = VenueKey(
            f"{folder}/{slug(year or 'undated')}/{slug(_ORNAMENTS.sub('', title))}"
        )
    volume = Volume(
        tuple(keys), title_key, title, year, isbns, get("lift:publisher"), get("lift:volume")
    )
    return Venue(kind, rank, stream, volume, _series(facts, names), event_year)


def _conference(conference: Conference, published: str | None) -> Stream:
    name, title, year = conference.name, conference.title, conference.year or published or ""
    return Stream(
        "Conference",
        (VenueKey(f"conf/{encode_path(conference.key)}"),),
        title if name in title else f"{title} ({name})",
        name,
        year=int(year) if year.isdecimal() and len(year) < 5 else 0,
    )


def _text(facts: Facts, key: str) -> str | None:
    return text_of(facts[key][0]) if key in facts else None
