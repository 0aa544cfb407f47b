"""The stream, volume and series that a work's own facts name."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from biblift.iris import slug
from biblift.merging.venues.conferences import Conference, Conferences, side_of
from biblift.merging.venues.events import Events
from biblift.merging.venues.journals import Journals
from biblift.merging.venues.tables import Tables, comparable_title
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
        self._conference = lru_cache(_CACHED)(Events(self._conferences, self._tables).identify)

    def journal(self, title: str, short: str | None) -> str:
        """A journal's short name; `short` is the source's own abbreviation."""
        return self._journal(title, short) if len(title) < _LONGEST else title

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
        return self._conference(
            container and container[:_LONGEST],
            event and event[:_LONGEST],
            short and short[:_LONGEST],
            self._conferences.in_doi(doi) if doi else None,
            dblp_key and dblp_key.partition("/")[2][:_LONGEST],
        )


def venue_of(work: Work, rank: int, names: VenueNames) -> Venue:
    """`rank` is the place of the work's first source in the precedence."""
    facts, kind = work.facts, kind_of(work).term
    if kind in (INFORMAL, DATA) and "lift:repository" in facts:
        return Venue(kind, 0, _repository(kind, facts, names))
    if kind in (ARTICLE, INFORMAL, DATA):
        return Venue(kind, rank, _journal(facts, names))
    return _in_volume(kind, rank, facts, names)


def _repository(kind: str, facts: Facts, names: VenueNames) -> Stream:
    """For a preprint's server, a record may give the name of its owner."""
    name = facts["lift:repository"]
    if kind == INFORMAL:
        name = names.server(name) or name
    return Stream("Repository", (VenueKey(f"repo/{slug(name)}"),), name, name)


def _dblp_key(facts: Facts, folder: str) -> str | None:
    key: str = facts.get("lift:dblpStream", "")
    return key if key.startswith(folder) else None


def _journal(facts: Facts, names: VenueNames) -> Stream | None:
    short = facts.get("lift:containerShort")
    title = facts.get("lift:container") or short
    if not title and "lift:issn" not in facts:
        return None
    keys, issns = _serial_keys("journals", title, facts)
    name = title and names.journal(title, short)
    short = None if short in (title, name) else short
    dblp_key = _dblp_key(facts, "journals/")
    return Stream("Journal", keys, title, name, issns, 0, short, dblp_key)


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
    dblp_key, made_up = _dblp_key(facts, "conf/"), ""
    if kind in (INPROCEEDINGS, PROCEEDINGS) and (
        known := names.conference(
            title, get("lift:event"), get("lift:containerShort"), get("lift:doi"), dblp_key
        )
    ):
        stream, event_year = _conference(known, year, dblp_key), known.year
        made_up = known.name
    title = keyed = title if whole else title or get("lift:event", "")
    is_untitled = not title and not whole
    if is_untitled:
        if not stream:
            return Venue(kind, rank)
        dated = f" {event_year or year}" if event_year or year else ""
        title, keyed = f"{stream.name}{dated}", made_up + dated

    folder = "conf" if kind in (INPROCEEDINGS, PROCEEDINGS) else "books"
    isbns = tuple(sorted(set(get("lift:isbn", ()))))
    # A book's own record does not know how its parts are filed.
    folders = ("conf", "books") if whole else (folder,)
    keys = [VenueKey(f"{each}/isbn/{encode_path(isbn)}") for each in folders for isbn in isbns]
    title_key = None
    # Only proceedings have titles that tell them from every other book of the year.
    if stream or not whole:
        title_key = VenueKey(
            f"{folder}/{slug(year or 'undated')}/{slug(_ORNAMENTS.sub('', keyed))}"
        )
    volume = Volume(
        tuple(keys),
        title_key,
        title,
        year,
        isbns,
        get("lift:publisher"),
        get("lift:volume"),
        is_untitled,
    )
    return Venue(kind, rank, stream, volume, _series(facts, names), event_year)


def _conference(conference: Conference, published: str | None, dblp_key: str | None) -> Stream:
    name, title, year = (
        conference.published_in,
        conference.title or conference.published_in,
        conference.year or published or "",
    )
    acronym = conference.acronym
    # The stream is not one track's or one year's, and the host may change.
    shown = name if conference.settled and not side_of(name) else acronym
    return Stream(
        "Conference",
        (_conference_key(conference),),
        title if not shown or shown in title else f"{title} ({shown})",
        name,
        year=int(year) if year.isdecimal() and len(year) < 5 else 0,
        dblp_key=dblp_key,
        acronym=acronym,
        settled=conference.settled,
    )


def _conference_key(conference: Conference) -> VenueKey:
    return VenueKey(f"conf/{encode_path(conference.key)}")


def _text(facts: Facts, key: str) -> str | None:
    return text_of(facts[key][0]) if key in facts else None
