"""Which conference a paper was given at, and what dblp calls it."""

import re
from functools import cached_property
from typing import NamedTuple

from biblift.mapping.functions.text import slug
from biblift.merging.venues import wording
from biblift.merging.venues.tables import Tables

_TRACK_IN_ACRONYM = re.compile(
    r"[ -]+(?i:EA|extended|companion|adjunct|workshops?|wkshps|abstracts|proceedings|volume)\b.*"
)
# A longer acronym, or one in mixed case, is seldom shared by two conferences.
_AMBIGUOUS = re.compile(r"[A-Z]{2,5}")
_LONGEST_KEY = 120
_SIDE = re.compile(r"@.*| (?:Workshops|Companion|Adjunct|Extended Abstracts)$| \(.*\)$")
_AFTER_ACRONYM = re.compile(r" ?@| \(| (?:Workshops?|Companion|Adjunct|Extended Abstracts)\b")


class Conference(NamedTuple):
    """One year of a conference."""

    name: str
    """What dblp has in publishedIn, as the rules give it."""
    key: str
    """A slug that is the same for all its years."""
    title: str
    """Its name without year or ordinal."""
    year: str | None
    """The year of the event, if the names tell it."""
    acronym: str | None = None
    """The start of the name, without track or host."""
    settled: bool = False
    """Whether a table gives the name."""
    spelling: str | None = None
    """dblp's way to write the name, from a table. No IRI depends on it."""

    @property
    def published_in(self) -> str:
        return self.spelling or self.name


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
                year = match.groupdict().get("year")
                # A user's pattern may catch a year of two digits, or something else.
                if year is not None and not (len(year) == 4 and year.isdigit()):
                    year = wording.year_in(f"'{year}")
                return match["acronym"].upper(), year
        return None

    def titles_of(self, acronym: str) -> list[str]:
        return self._titles.get(self._usual(acronym).lower(), [])

    def is_known(self, acronym: str) -> bool:
        usual = self._usual(acronym)
        return usual.lower() in self._titles or usual in self._tables.aliases.values()

    def is_same(self, one: str | None, other: str | None) -> bool:
        return bool(one and other) and (
            key_of_acronym(self._usual(one or "")) == key_of_acronym(self._usual(other or ""))
        )

    def read(
        self,
        container: str | None,
        event: str | None,
        short: str | None,
        in_doi: tuple[str, str | None] | None,
        own: str | None = None,
    ) -> Conference | None:
        """The conference that the title names, else the event, else the DOI; `own` goes first.

        Published IRIs have the keys that this gives, so a new rule belongs in `events`.
        """
        years = map(wording.year_in, filter(None, (container, short, event)))
        year = next(filter(None, years), in_doi[1] if in_doi else None)
        if container and event and is_hosted(container, event):
            event = short = None
        full = container or event
        if short and not full and not wording.year_in(short):
            return self._already_short(short, year)
        title = wording.recurring_title(full or "")
        subject = wording.subject(title)
        if event and wording.MEETINGS.issuperset(subject):
            title = wording.recurring_title(event)
            subject = wording.subject(title)

        own = own or (wording.acronym_in(container) if container else None)
        # Of the two halves of a joint event, the title says which this is.
        listed = self._listed(title, subject) if own is None or "/" in own else None
        acronym = (
            (listed if own is None or (listed and listed.lower() in own.lower()) else None)
            or own
            or (short and wording.bare_acronym(short))
            or (event and self.of_event(event))
            or (in_doi and in_doi[0])
        )
        if acronym:
            return self.by_acronym(acronym, _track(full or "", acronym), title, subject, year)
        if not (full := full or short):
            return None
        if not topic_of(subject):
            return Conference(full, key_of(full), full, year)
        return Conference(full, key_of_subject(subject), title, year)

    def of_event(self, event: str) -> str | None:
        title = wording.recurring_title(event)
        return wording.acronym_in(event) or self._listed(title, wording.subject(title))

    def _listed(self, title: str, subject: list[str]) -> str | None:
        """The acronym that the table has for a plain title."""
        for acronym, listed in self._by_subject.get(_meeting_last(subject), ()):
            named, holders = wording.sponsors(title), wording.sponsors(listed)
            # A subject of one word says too little without the society.
            if not holders or named & holders or (not named and len(subject) > 2):
                return acronym
        return None

    @cached_property
    def listed_keys(self) -> set[str]:
        return set(map(key_of_acronym, self._titles))

    @cached_property
    def _by_subject(self) -> dict[tuple[str, ...], list[tuple[str, str]]]:
        found: dict[tuple[str, ...], list[tuple[str, str]]] = {}
        for acronym, title in reversed(self._tables.conferences):
            if subject := _meeting_last(wording.subject(wording.recurring_title(title))):
                found.setdefault(subject, []).append((acronym, title))
        return found

    def by_acronym(
        self, given: str, track: str | None, title: str, subject: list[str], year: str | None
    ) -> Conference:
        given = _TRACK_IN_ACRONYM.sub("", given)
        if (
            given.endswith("W")
            and given.lower() not in self._spellings
            and (track == "Workshops" or (not title and given[:-1].lower() in self._spellings))
        ):
            given, track = given[:-1], "Workshops"
        acronym = self._usual(given)
        listed = self._titles.get(acronym.lower())
        if listed and _is_namesake(acronym, title, subject, listed):
            key = key_of(" ".join([given, *topic_of(subject)]))
            return Conference(given, key, title, year, given)
        names = self._tables.names
        name = names.get(given.lower()) or names.get(acronym.lower()) or acronym
        title = listed[0] if listed else (wording.without_track(title) if track else title) or name
        name = f"{acronym} {track}" if track and track not in acronym else name
        settled = not track and name != acronym
        return Conference(name, key_of_acronym(acronym), title, year, acronym, settled)

    def _already_short(self, name: str, year: str | None) -> Conference:
        """A name that comes alone and without a year is taken as it is."""
        given = self._by_name.get(name.lower()) or self._listed(name, wording.subject(name)) or name
        acronym = self._usual(_TRACK_IN_ACRONYM.sub("", given).partition(" (")[0])
        own = _AFTER_ACRONYM.split(name)[0] or name
        title = self._titles.get(acronym.lower(), [name if "@" in name else own])[0]
        settled = name.lower() in self._by_name
        own = acronym if settled or given != name else own
        return Conference(name, key_of_acronym(acronym), title, year, own, settled)

    def _usual(self, acronym: str) -> str:
        acronym = self._tables.aliases.get(acronym.lower(), acronym)
        return self._spellings.get(acronym.lower(), acronym)


def key_of(text: str) -> str:
    return slug(text)[:_LONGEST_KEY].rstrip("-") or "unnamed"


def side_of(name: str) -> str:
    """What follows the acronym in the name of a volume that is not the conference's main one.

    >>> side_of("ICSE Workshops"), side_of("SIGMOD Conference"), side_of("MODA@SIGMOD")
    (' Workshops', '', '@SIGMOD')
    """
    side = _SIDE.search(name)
    return side[0] if side else ""


def key_of_subject(subject: list[str]) -> str:
    return key_of(" ".join(subject))


def key_of_acronym(acronym: str) -> str:
    """ASP-DAC is also written ASPDAC and ASP DAC."""
    return key_of(acronym).replace("-", "") if len(acronym) < 16 else key_of(acronym)


def topic_of(subject: list[str]) -> list[str]:
    return [word for word in subject if word not in wording.MEETINGS]


def _meeting_last(subject: list[str]) -> tuple[str, ...]:
    """A "Conference on Graphs" is the "Graphs Conference", but other words keep their places."""
    return tuple(sorted(subject, key=wording.MEETINGS.__contains__))


def _track(volume: str, acronym: str) -> str | None:
    """What dblp puts after the acronym for a volume beside the main one."""
    text = f"{volume} {acronym} ".lower()
    if "extended abstracts" in text or text.endswith(" ea "):
        return "Extended Abstracts"
    if "companion" in text:
        return "Companion"
    if "adjunct" in text:
        return "Adjunct"
    if "wkshps" in text or (
        "workshops" in text and not re.search(", workshops|workshops in", text)
    ):
        return "Workshops"
    return None


def _is_namesake(acronym: str, title: str, subject: list[str], listed: list[str]) -> bool:
    """Whether this conference only shares its acronym with the one of the listed titles."""
    words = set(topic_of(subject))
    if not words or wording.MEETINGS.isdisjoint(subject):
        return False
    if acronym in title or not _AMBIGUOUS.fullmatch(acronym):
        return False
    topics = (topic_of(wording.subject(known)) for known in listed)
    return all(len(words.intersection(known)) < min(2, len(words), len(known)) for known in topics)


def is_hosted(container: str, event: str) -> bool:
    """Whether the volume is a workshop's, and the event is the conference that hosted it."""
    event = event.lower()
    return (
        "workshop " in container.lower()
        and "workshop" not in event
        and ("conference" in event or "symposium" in event)
    )
