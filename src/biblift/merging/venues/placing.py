"""The stream, volume and series that a work's own facts name."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from biblift.iris import slug
from biblift.merging.venues.conferences import Clues, Conference, Conferences, side_of
from biblift.merging.venues.journals import Journals
from biblift.merging.venues.known import KnownConferences
from biblift.merging.venues.tables import Tables, comparable_title
from biblift.model.venues import Stream, Venue, VenueKey, Volume
from biblift.model.works import Facts, Work, first_text
from biblift.ontology import (
    ARTICLE,
    DATA,
    INFORMAL,
    INPROCEEDINGS,
    PROCEEDINGS,
    REPORT,
    WEB_PAGE,
    WHOLES,
    kind_of,
)
from biblift.rdf.terms import encode_path

_CACHED = 4096
# No real title is longer, and the rules need not be fast on one that is.
_LONGEST = 600
# Records of one volume have its title with and without these.
_OPENING = re.compile(r"\AProceedings(?: of| on)?(?: the)? (?=\w)", re.I)
_CLOSING = re.compile(r" - \S{2,20} ?['’]\d\d$")


class VenueNames:
    """The bundled tables, and those under a top-level ``venues:`` key in the user's files."""

    def __init__(self, user_files: Sequence[Path]) -> None:
        self._tables = Tables(user_files)
        self._journals = Journals(self._tables)
        self._known = KnownConferences(self._tables)
        self._conference = lru_cache(_CACHED)(Conferences(self._known, self._tables).identify)

    def journal(self, title: str, short: str | None) -> str:
        """A journal's short name; `short` is the source's own abbreviation."""
        return self._journals.short_name(title, short) if len(title) < _LONGEST else title

    def series(self, title: str) -> str:
        """A book series' name, which dblp spells out unless it has a well-known acronym."""
        return self._tables.series.get(comparable_title(title), title)

    def server(self, owner: str) -> str | None:
        """The preprint server for which a record may give this name."""
        return self._tables.repositories.get(comparable_title(owner))

    def conference(
        self,
        container: str | None,
        event: str | None,
        short: str | None,
        doi: str | None,
        dblp_key: str | None = None,
    ) -> Conference | None:
        """The conference of a paper, from whatever names it; None if nothing does."""
        in_doi = self._known.in_doi(doi) if doi else None
        filed = dblp_key and dblp_key.partition("/")[2][:_LONGEST]
        return self._conference(Clues(_tidy(container), _tidy(event), _tidy(short), in_doi, filed))


def _tidy(name: str | None) -> str | None:
    return name and name[:_LONGEST].replace("’", "'")


def venue_of(work: Work, rank: int, names: VenueNames) -> Venue:
    """`rank` is the place of the work's first source in the precedence."""
    facts, (kind, _, form) = work.facts, kind_of(work)
    if kind in (INFORMAL, DATA) and "lift:repository" in facts:
        return Venue(kind, 0, _repository(kind, facts["lift:repository"], names))
    if kind not in (ARTICLE, INFORMAL, DATA):
        return _in_volume(kind, rank, facts, names)
    if form == WEB_PAGE:
        return Venue(kind, rank)
    if form == REPORT:
        title = facts.get("lift:series") or facts.get("lift:container")
        return Venue(kind, rank, series=_series_of(title, facts, names))
    get = facts.get
    journal = _journal(
        get("lift:container"),
        get("lift:containerShort"),
        tuple(get("lift:issn", ())),
        get("lift:dblpStream"),
        names,
    )
    return Venue(kind, rank, journal)


def _repository(kind: str, name: str, names: VenueNames) -> Stream:
    """For a preprint's server, a record may give the name of its owner."""
    if kind == INFORMAL:
        name = names.server(name) or name
    return Stream("Repository", (VenueKey(f"repo/{slug(name)}"),), name, name)


@lru_cache(_CACHED)
def _journal(
    title: str | None,
    short: str | None,
    issns: tuple[str, ...],
    dblp_key: str | None,
    names: VenueNames,
) -> Stream | None:
    title = title or short
    if not title and not issns:
        return None
    keys, issns = _serial_keys("journals", title, issns)
    name = title and names.journal(title, short)
    short = None if short in (title, name) else short
    return Stream("Journal", keys, title, name, issns, 0, short, _under("journals/", dblp_key))


def _series_of(title: str | None, facts: Facts, names: VenueNames) -> Stream | None:
    # Some records have the number in the series in place of its title.
    if not title or title.isdecimal():
        return None
    return _series(title, tuple(facts.get("lift:issn", ())), names)


@lru_cache(_CACHED)
def _series(title: str, issns: tuple[str, ...], names: VenueNames) -> Stream:
    keys, issns = _serial_keys("series", title, issns)
    return Stream("Series", keys, title, names.series(title), issns)


def _serial_keys(
    folder: str, title: str | None, issns: tuple[str, ...]
) -> tuple[tuple[VenueKey, ...], tuple[str, ...]]:
    """The keys of a journal or series, which any of its ISSNs names, and those ISSNs."""
    issns = tuple(sorted(set(map(encode_path, issns))))
    return tuple([VenueKey(f"{folder}/{each}") for each in issns or [slug(title or "")]]), issns


def _in_volume(kind: str, rank: int, facts: Facts, names: VenueNames) -> Venue:
    """The venue of a book or proceedings, or of a part of one."""
    get, whole = facts.get, kind in WHOLES
    year = first_text(facts, "dblp:yearOfPublication") or None
    title = first_text(facts, "dblp:title") if whole else get("lift:container", "")
    stream = conference = None
    if kind in (INPROCEEDINGS, PROCEEDINGS):
        dblp_key = _under("conf/", get("lift:dblpStream"))
        conference = names.conference(
            title, get("lift:event"), get("lift:containerShort"), get("lift:doi"), dblp_key
        )
        stream = _conference(conference, year, dblp_key) if conference else None
    title = title if whole else title or get("lift:event", "")
    series = _series_of(get("lift:series"), facts, names)
    if not (title or whole or conference):
        return Venue(kind, rank, series=series)
    isbns = tuple(get("lift:isbn", ()))
    volume = _volume(
        kind, title, year, isbns, get("lift:publisher"), get("lift:volume"), conference
    )
    return Venue(kind, rank, stream, volume, series, conference.year if conference else None)


@lru_cache(_CACHED)
def _volume(
    kind: str,
    title: str,
    year: str | None,
    isbns: tuple[str, ...],
    publisher: str | None,
    number: str | None,
    conference: Conference | None,
) -> Volume:
    keyed, whole = title, kind in WHOLES
    is_untitled = not title and not whole
    if is_untitled and conference:
        dated = f" {conference.year or year}" if conference.year or year else ""
        title, keyed = conference.published_in + dated, conference.name + dated
    folder = "conf" if kind in (INPROCEEDINGS, PROCEEDINGS) else "books"
    isbns = tuple(sorted(set(isbns)))
    # A book's own record does not know how its parts are filed.
    folders = ("conf", "books") if whole else (folder,)
    keys = [VenueKey(f"{each}/isbn/{encode_path(isbn)}") for each in folders for isbn in isbns]
    title_key = None
    # Only proceedings have titles that tell them from every other book of the year.
    if conference or not whole:
        plain = _CLOSING.sub("", _OPENING.sub("", keyed))
        title_key = VenueKey(f"{folder}/{slug(year or 'undated')}/{slug(plain)}")
    return Volume(tuple(keys), title_key, title, year, isbns, publisher, number, is_untitled)


@lru_cache(_CACHED)
def _conference(conference: Conference, published: str | None, dblp_key: str | None) -> Stream:
    name, acronym = conference.published_in, conference.acronym
    title, year = conference.title or name, conference.year or published or ""
    # The stream is not one track's or one year's, and the host may change.
    shown = name if conference.settled and not side_of(name) else acronym
    return Stream(
        "Conference",
        (VenueKey(f"conf/{encode_path(conference.key)}"),),
        title if not shown or shown in title else f"{title} ({shown})",
        name,
        year=int(year) if year.isdecimal() and len(year) < 5 else 0,
        dblp_key=dblp_key,
        acronym=acronym,
        settled=conference.settled,
    )


def _under(folder: str, dblp_key: str | None) -> str | None:
    return dblp_key if dblp_key and dblp_key.startswith(folder) else None
