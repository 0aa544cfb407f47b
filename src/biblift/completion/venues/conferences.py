"""Which conference a paper was given at, and what dblp calls it."""

import re
from functools import cached_property
from typing import NamedTuple

from biblift.completion.venues import wording
from biblift.completion.venues.tables import Tables
from biblift.mapping.functions.text import slug

_TRACKS = (
    (r"(?i)\bextended abstracts\b| EA\b", "Extended Abstracts"),
    (r"(?i)\bcompanion\b", "Companion"),
    (r"(?i)\badjunct\b", "Adjunct"),
    (r"(?i)\b(?:workshops|wkshps)\b", "Workshops"),
)
_TRACK_IN_ACRONYM = r"(?i)[ -](?:EA|companion|adjunct|workshops?|wkshps|abstracts|proceedings)\b.*"
# A longer acronym, or one in mixed case, is seldom shared by two conferences.
_AMBIGUOUS = r"[A-Z]{2,5}"


class Conference(NamedTuple):
    """One year of a conference."""

    name: str
    """What dblp has in publishedIn."""
    key: str
    """A slug that is the same for all its years."""
    title: str
    """Its name without year or ordinal."""
    year: str | None
    """The year of the event, if the names tell it."""


class Conferences:
    """The rules, with the tables of well-known conferences."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._spellings = {acronym.lower(): acronym for acronym, _ in tables.conferences}
        self._by_name = {name.lower(): acronym for acronym, name in tables.names.items()}
        self._titles: dict[str, list[str]] = {}
        for acronym, title in tables.conferences:
            self._titles.setdefault(acronym.lower(), []).append(title)

    def in_doi(self, doi: str) -> tuple[str, str | None] | None:
        """The acronym and the year in a DOI, for the publishers who put them there."""
        prefix, _, suffix = doi.partition("/")
        for pattern in self._tables.dois.get(prefix, ()):
            if (match := re.match(pattern, suffix)) and match["acronym"]:
                return match["acronym"].upper(), match.groupdict().get("year")
        return None

    def identify(
        self,
        container: str | None,
        event: str | None,
        short: str | None,
        in_doi: tuple[str, str | None] | None,
    ) -> Conference | None:
        """The conference that the volume's title names, else the event, else the DOI."""
        if _is_hosted(container, event):
            year = wording.year_in(container or "") or wording.year_in(f"{short} {event}")
            event = short = None
        else:
            year = next(
                filter(None, map(wording.year_in, filter(None, (container, short, event)))), None
            )
        year = year or (in_doi[1] if in_doi else None)
        titles = [wording.plain_title(text) for text in (container, event) if text]
        title = next((text for text in titles if _topic(text)), "")
        if short and not titles and not year:
            return self._already_short(short)
        acronym = self._acronym(container, event, short, titles) or (in_doi and in_doi[0])
        if acronym:
            return self._by_acronym(acronym, container or event or "", title, year)
        full = container or event or short
        if not full:
            return None
        key = slug(" ".join(wording.subject(title))) or slug(full) or "unnamed"
        return Conference(full, key[:120].rstrip("-"), title or full, year)

    def _acronym(
        self, container: str | None, event: str | None, short: str | None, titles: list[str]
    ) -> str | None:
        own = wording.acronym_in(container) if container else None
        listed = next(filter(None, map(self._listed, titles)), None)
        # Of the two halves of a joint event, the title says which this is.
        if listed and (own is None or listed.lower() in own.lower().split("/")):
            return listed
        return (
            own or (short and wording.bare_acronym(short)) or (event and wording.acronym_in(event))
        )

    def _listed(self, title: str) -> str | None:
        """The acronym that the table has for a plain title."""
        named = wording.sponsors(title)
        for acronym, listed in self._by_subject.get(frozenset(wording.subject(title)), ()):
            holders = wording.sponsors(listed)
            if not named or not holders or named & holders:
                return acronym
        return None

    @cached_property
    def _by_subject(self) -> dict[frozenset[str], list[tuple[str, str]]]:
        found: dict[frozenset[str], list[tuple[str, str]]] = {}
        for acronym, title in reversed(self._tables.conferences):
            found.setdefault(frozenset(wording.subject(title)), []).append((acronym, title))
        return found

    def _by_acronym(self, given: str, volume: str, title: str, year: str | None) -> Conference:
        track = next((name for sign, name in _TRACKS if re.search(sign, f"{volume} {given}")), None)
        given = re.sub(_TRACK_IN_ACRONYM, "", given)
        if (
            given.endswith("W")
            and given.lower() not in self._spellings
            and (track == "Workshops" or (not title and given[:-1].lower() in self._spellings))
        ):
            given, track = given[:-1], "Workshops"
        acronym = self._usual(given)
        if self._is_namesake(acronym, title):
            key = slug(f"{given} {' '.join(_topic(title))}")[:120].rstrip("-")
            return Conference(given, key, title, year)
        names = self._tables.names
        name = names.get(given.lower()) or names.get(acronym.lower()) or acronym
        listed = self._titles.get(acronym.lower())
        title = listed[0] if listed else title or name
        return Conference(f"{acronym} {track}" if track else name, slug(acronym), title, year)

    def _already_short(self, name: str) -> Conference:
        """A name that comes alone and without a year is taken as it is."""
        given = self._by_name.get(name.lower()) or self._listed(name) or name
        acronym = self._usual(re.sub(rf"{_TRACK_IN_ACRONYM}| \(.*", "", given))
        title = self._titles.get(acronym.lower(), [name])[0]
        return Conference(name, slug(acronym) or "unnamed", title, None)

    def _usual(self, acronym: str) -> str:
        acronym = self._tables.aliases.get(acronym.lower(), acronym)
        return self._spellings.get(acronym.lower(), acronym)

    def _is_namesake(self, acronym: str, title: str) -> bool:
        """Whether this conference only shares its acronym with a well-known one."""
        listed = self._titles.get(acronym.lower())
        words = set(_topic(title))
        if not listed or not words or not re.fullmatch(_AMBIGUOUS, acronym) or acronym in title:
            return False
        for known in map(_topic, listed):
            if len(words.intersection(known)) >= min(2, len(words), len(known)):
                return False
        return True


def _topic(title: str) -> list[str]:
    return [word for word in wording.subject(title) if word not in wording.MEETINGS]


def _is_hosted(container: str | None, event: str | None) -> bool:
    """Whether the volume is a workshop's, and the event is the conference that hosted it."""
    if not container or not event or not re.search(r"(?i)\bworkshop\b", container):
        return False
    return bool(re.search(r"(?i)conference|symposium", event)) and not re.search(
        "(?i)workshop", event
    )
