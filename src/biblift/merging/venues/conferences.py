"""Which conference a paper was given at, and what dblp calls it."""

import re
from functools import lru_cache, partial

from msgspec.structs import replace

from biblift.merging.venues import clauses, wording
from biblift.merging.venues.known import KnownConferences
from biblift.merging.venues.tables import Tables
from biblift.merging.venues.titles import Title, acronym_of_a_clause, parse_title
from biblift.merging.venues.wording import key_of, key_of_acronym, key_of_subject, topic_of
from biblift.model.rows import Value

_TRACK_IN_ACRONYM = re.compile(
    r"[ -]+(?i:EA|extended|companion|adjunct|workshops?|wkshps|abstracts|proceedings|volume)\b.*"
)
_SIDE = re.compile(r"@.*| (?:Workshops|Companion|Adjunct|Extended Abstracts)$| \(.*\)$")
_AFTER_ACRONYM = re.compile(r" ?@| \(| (?:Workshops?|Companion|Adjunct|Extended Abstracts)\b")
# Every conference has these, so only the host tells one from another.
_TRACK_NAME = re.compile(r"(?i)phd|dc|ds|demos?|posters?|workshops?|tutorials?|industry|challenge")
_HOSTS_SINCE = "2013"
_RECENT = 64
_NO_TITLE = Title("", "", "", [], None, is_tagged=False, host=None)


class Clues(Value, frozen=True):
    """All that a record says of its conference."""

    container: str | None
    event: str | None
    short: str | None
    """As a rule the event's acronym with its year."""
    in_doi: tuple[str, str | None] | None
    """An acronym and a year."""
    filed: str | None
    """dblp's key for the stream, such as "cvpr"."""


class Conference(Value, frozen=True):
    """One year of a conference."""

    name: str
    """What dblp has in publishedIn, as the rules give it."""
    key: str
    """A slug that is the same for all its years."""
    title: str
    """Its name without year or ordinal."""
    acronym: str | None = None
    """The start of the name, without track or host."""
    settled: bool = False
    """Whether a table gives the name."""
    year: str | None = None
    """The year of the event, if the names tell it."""
    spelling: str | None = None
    """dblp's way to write the name, from a table. No IRI depends on it."""

    @property
    def published_in(self) -> str:
        return self.spelling or self.name


class Conferences:
    """The rules that weigh a record's clues."""

    def __init__(self, known: KnownConferences, tables: Tables) -> None:
        self._known, self._spellings = known, tables.spellings
        self._parse = lru_cache(_RECENT)(partial(parse_title, known=known))

    def identify(self, clues: Clues) -> Conference | None:
        """None if nothing names a conference."""
        years = map(wording.year_in, filter(None, (clues.container, clues.short, clues.event)))
        year = next(filter(None, years), clues.in_doi[1] if clues.in_doi else None)
        text = clues.container or clues.event
        found = self._titled(self._parse(text), clues, year) if text else self._untitled(clues)
        if not found:
            return None
        if spelling := self._spellings.get(found.name.lower()):
            return replace(found, year=year, spelling=spelling, settled=True)
        return replace(found, year=year)

    def _titled(self, title: Title, clues: Clues, year: str | None) -> Conference:
        if host := title.host or self._host(title, clues):
            found = self._guest(title, host, clues, year)
        else:
            found = self._independent(title, clues)
        if found.name == found.acronym and (track := clauses.track_in(title.text)):
            return replace(found, name=f"{found.name} ({track})")
        return found

    def _host(self, title: Title, clues: Clues) -> str | None:
        """Of a workshop whose title has no clause for it."""
        if "workshop " not in title.own.lower():
            return None
        known, short = self._known, clues.short and wording.bare_acronym(clues.short)
        if clues.event and _is_hosted(title, clues.event):
            host = short or self._acronym(self._parse(clues.event))
            if host and not known.is_same(host, title.acronym):
                return host
        named = title.acronym or short
        return named if named and known.is_host(named, title.plain, title.subject) else None

    def _independent(self, title: Title, clues: Clues) -> Conference:
        """The acronym is the title's, else the event's, else the DOI's, else dblp's key."""
        event, short, in_doi = clues.event, clues.short, clues.in_doi
        if event and _is_hosted(title, event):
            event = short = None
        if event and wording.MEETINGS.issuperset(title.subject):
            told = self._parse(event)
            title = replace(title, plain=told.plain, subject=told.subject)
        # An event's name is no volume's title: an acronym in it comes after the short name.
        is_own = clues.container or title.has_clauses
        acronym = (
            (self._acronym(title) if is_own else self._known.by_title(title.plain, title.subject))
            or (short and wording.bare_acronym(short))
            or (event and self._of_event(event))
            or (in_doi and in_doi[0])
            or (title.has_clauses and acronym_of_a_clause(title, self._known))
            or _dblp_acronym(clues.filed, title)
        )
        if acronym:
            return self._named(acronym, _track(title.own, acronym), title)
        is_described = title.has_clauses or "Dedicated to" in title.text
        return _unnamed(title, clauses.heading(title.text) if is_described else title.text)

    def _of_event(self, event: str) -> str | None:
        """An event such as MODA@SIGMOD may fill only a part of its host's volume."""
        told = self._parse(event)
        return None if told.host and "@" in event else self._acronym(told)

    def _guest(self, title: Title, host: str, clues: Clues, year: str | None) -> Conference:
        """A workshop, named like MODA@SIGMOD. The record's other clues often name the host."""
        known, short, in_doi = self._known, clues.short, clues.in_doi
        others = (short and wording.bare_acronym(short), in_doi[0] if in_doi else None)
        acronym = self._acronym(title) or next(
            (each for each in others if each and not known.is_same(each, host)), None
        )
        found = self._named(acronym, _track(title.own, acronym), title) if acronym else None
        if not found or not found.acronym or known.is_same(found.acronym, host):
            if "workshops" in title.own.lower() or not topic_of(title.subject):
                return self._named(host, "Workshops", _NO_TITLE)
            return _unnamed(title, clauses.heading(title.text))
        own = (title.is_tagged and title.acronym) or found.acronym
        key = key_of(f"{own} {host}") if _TRACK_NAME.fullmatch(own) else found.key
        # A title that ends in a date is worded as in dblp, which then had no @ unless it says so.
        is_early = (year or "9") < _HOSTS_SINCE and "@" not in title.text
        if is_early and key == found.key and clauses.has_date(title.text):
            return Conference(own, key, found.title, own)
        at = self._spellings.get(f"@{host.lower()}", f"@{host}")
        return Conference(own + at, key, found.title, own)

    def _untitled(self, clues: Clues) -> Conference | None:
        short, in_doi, filed = clues.short, clues.in_doi, clues.filed
        if short and not wording.year_in(short):
            return self._already_short(short)
        if acronym := (short and wording.bare_acronym(short)) or (in_doi and in_doi[0]):
            return self._named(acronym, _track("", acronym), _NO_TITLE)
        if short:
            return Conference(short, key_of(short), short)
        return self._named(filed.upper(), None, _NO_TITLE) if filed else None

    def _already_short(self, name: str) -> Conference:
        """A name that comes alone and without a year is taken as it is."""
        known = self._known
        settled = known.by_name(name)
        given = settled or known.by_title(name, wording.subject(name)) or name
        acronym = known.usual(_TRACK_IN_ACRONYM.sub("", given).partition(" (")[0])
        own = _AFTER_ACRONYM.split(name)[0] or name
        title = next(iter(known.titles_of(acronym)), name if "@" in name else own)
        own = acronym if settled or given != name else own
        return Conference(name, key_of_acronym(acronym), title, own, bool(settled))

    def _acronym(self, title: Title) -> str | None:
        """The one that a title gives, or that the table has for it."""
        given = title.acronym
        if given and "/" not in given:
            return given
        listed = self._known.by_title(title.plain, title.subject)
        # Of the two halves of a joint event, the title says which this is.
        return listed if not given or (listed and listed.lower() in given.lower()) else given

    def _named(self, given: str, track: str | None, title: Title) -> Conference:
        """The conference of this acronym, or its namesake if the title is quite another."""
        known, plain = self._known, title.plain
        given = _TRACK_IN_ACRONYM.sub("", given)
        if (
            given.endswith("W")
            and not known.is_listed(given)
            and (track == "Workshops" or (not plain and known.is_listed(given[:-1])))
        ):
            given, track = given[:-1], "Workshops"
        acronym, listed = known.usual(given), known.titles_of(given)
        if listed and known.is_namesake(acronym, plain, title.subject):
            return Conference(
                given, key_of_subject([given, *topic_of(title.subject)]), plain, given
            )
        name = known.name_of(given)
        plain = listed[0] if listed else (wording.without_track(plain) if track else plain) or name
        name = f"{acronym} {track}" if track and track not in acronym else name
        settled = not track and name != acronym
        return Conference(name, key_of_acronym(acronym), plain, acronym, settled)


def side_of(name: str) -> str:
    """What follows the acronym in the name of a volume that is not the conference's main one.

    >>> side_of("ICSE Workshops"), side_of("SIGMOD Conference"), side_of("MODA@SIGMOD")
    (' Workshops', '', '@SIGMOD')
    """
    side = _SIDE.search(name)
    return side[0] if side else ""


def _unnamed(title: Title, name: str) -> Conference:
    """A conference without an acronym."""
    if topic_of(title.subject):
        return Conference(name, key_of_subject(title.subject), title.plain)
    return Conference(name, key_of(title.own), title.own)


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


def _is_hosted(title: Title, event: str) -> bool:
    """Whether the volume is a workshop's, and the event is the conference that hosted it."""
    event = event.lower()
    return (
        "workshop " in title.own.lower()
        and "workshop" not in event
        and ("conference" in event or "symposium" in event)
    )


def _dblp_acronym(key: str | None, title: Title) -> str | None:
    """dblp's key, if it is this conference's acronym. That of a workshop is often its host's."""
    if not key or "workshop" in title.plain.lower():
        return None
    topic = topic_of(title.subject)
    is_whole = topic == [key] or (len(key) > 2 and wording.has_initials(key, title.plain))
    return key.upper() if is_whole and len(key) >= len(topic) - 1 else None
