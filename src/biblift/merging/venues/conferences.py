"""Which conference a paper was given at, and what dblp calls it."""

import re
from functools import cached_property
from typing import NamedTuple

from biblift.mapping.functions.text import slug
from biblift.merging.venues import wording
from biblift.merging.venues.clauses import (
    Clauses,
    acronym_before_workshop,
    clauses_of,
    has_date,
    heading,
    track_in,
)
from biblift.merging.venues.tables import Tables

_TRACK_IN_ACRONYM = re.compile(
    r"[ -]+(?i:EA|extended|companion|adjunct|workshops?|wkshps|abstracts|proceedings|volume)\b.*"
)
# A longer acronym, or one in mixed case, is seldom shared by two conferences.
_AMBIGUOUS = re.compile(r"[A-Z]{2,5}")
_LONGEST_KEY = 120
_SIDE = re.compile(r"@.*| (?:Workshops|Companion|Adjunct|Extended Abstracts)$| \(.*\)$")
_HOSTS_SINCE = "2013"
_CLAUSE = re.compile(r", | - |: ")
# Every conference has these, so only the host tells one from another.
_TRACK_NAME = re.compile(r"(?i)phd|dc|ds|demos?|posters?|workshops?|tutorials?|industry|challenge")
_AFTER_ACRONYM = re.compile(r" ?@| \(| (?:Workshops?|Companion|Adjunct|Extended Abstracts)\b")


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
    acronym: str | None = None
    """The start of the name, without track or host."""
    settled: bool = False
    """Whether a table gives the name."""
    former: "Conference | None" = None
    """What the title gives when it is read whole. IRIs that were published come from this."""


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

    def identify(
        self,
        container: str | None,
        event: str | None,
        short: str | None,
        in_doi: tuple[str, str | None] | None,
        filed: str | None,
    ) -> Conference | None:
        """The conference that the volume's title names, else the event, else the DOI.

        `filed` is dblp's key for the stream, such as "cvpr".
        """
        container, event, short = (
            text and text.replace("’", "'") for text in (container, event, short)
        )
        whole = self._read(container, event, short, in_doi)
        if not whole:
            return self._by_acronym(filed.upper(), None, "", [], None) if filed else None
        found = whole
        if full := container or event:
            found = self._by_clauses(full, container and event, short, in_doi, whole)
            if not found.acronym and filed and _stands_for(filed, found.title):
                found = self._read(found.title, None, None, None, filed.upper()) or found
            if found.name == found.acronym and (track := track_in(full)):
                found = found._replace(name=f"{found.name} ({track})")
        names = self._tables.spellings
        if name := names.get(found.name.lower()):
            found = found._replace(name=name, settled=True)
        if found is whole:
            return whole
        # A host's IRI goes on meaning the host.
        was_host = self._is_same(whole.acronym, found.name.partition("@")[2]) or (
            whole.key != found.key and whole.key in self._listed_keys
        )
        return found._replace(year=whole.year, former=None if was_host else whole)

    def _by_clauses(
        self,
        full: str,
        event: str | None,
        short: str | None,
        in_doi: tuple[str, str | None] | None,
        whole: Conference,
    ) -> Conference:
        """Read the title again without its place, date and asides, and apart from its host."""
        title, acronym, host = self._with_host(clauses_of(full), event, short)
        if not host:
            if title == full and not acronym and (not event or clauses_of(event).title == event):
                is_tribute = not whole.acronym and "Dedicated to" in full
                return whole._replace(name=heading(full)) if is_tribute else whole
            event = event and clauses_of(event).title
            found = self._read(title, event, short, in_doi, acronym) or whole
            if not found.acronym:
                listed = filter(None, map(self._of_event, _CLAUSE.split(title)))
                found = self._read(title, None, None, None, next(listed, None)) or whole
            return found if found.acronym else found._replace(name=heading(full))
        if short and self._is_same(wording.bare_acronym(short), host):
            short = None
        if in_doi and self._is_same(in_doi[0], host):
            in_doi = None
        found = self._read(title, None, short, in_doi, acronym) or whole
        if not found.acronym or self._is_same(found.acronym, host):
            if "workshops" in title.lower() or not _topic(wording.subject(title)):
                return self._by_acronym(host, "Workshops", "", [], whole.year)
            plain = wording.plain_title(title)
            return Conference(heading(full), key_of_subject(wording.subject(plain)), plain, None)
        own = acronym or found.acronym
        key = _key(f"{own} {host}") if _TRACK_NAME.fullmatch(own) else found.key
        # A title that ends in a date is worded as in dblp, which then had no @ unless it says so.
        is_early = (whole.year or "9") < _HOSTS_SINCE and "@" not in full and has_date(full)
        at = self._tables.spellings.get(f"@{host.lower()}", f"@{host}")
        name = own if is_early and key == found.key else own + at
        return found._replace(name=name, key=key, acronym=own, settled=False)

    def _with_host(self, clauses: Clauses, event: str | None, short: str | None) -> Clauses:
        """The clauses with the host's acronym, wherever the record has that."""
        title, acronym, host = clauses
        if host and acronym and " " not in host.removeprefix("ACM ").removeprefix("IEEE "):
            return Clauses(title, acronym, host.rstrip(")"))
        if host:
            first = _CLAUSE.split(host)[0].strip("()")
            host = self._of_event(host) or (None if " " in first else wording.bare_acronym(first))
        if before := acronym_before_workshop(title):
            named, rest = before[1], title.replace(before[0], "Workshop")
            own = acronym if acronym != named else None
            own = own or wording.acronym_in(rest) or ("PhD" if "PhD" in before[3] else None)
            is_dated = before[2] and own and not named.startswith("SIG")
            is_host = self._is_known(named) or (is_dated and wording.is_name([named.lower()]))
            if is_host and not self._is_same(own, named):
                title, acronym, host = rest, own, host or named
        if not host and event and _is_hosted(title, event):
            host = (short and wording.bare_acronym(short)) or self._of_event(event)
            if self._is_same(host, acronym or wording.acronym_in(title)) and not self._hosts(
                host or "", title
            ):
                host = None
        if not host and "orkshop " in title:
            named = acronym or wording.acronym_in(title) or (short and wording.bare_acronym(short))
            host = named if named and self._hosts(named, title) else None
        return Clauses(title, acronym, host)

    def _hosts(self, acronym: str, title: str) -> bool:
        """Whether a workshop's title carries a well-known conference's acronym, not its own."""
        plain = wording.plain_title(title)
        listed = self._titles.get(self._usual(acronym).lower())
        if not listed or wording.is_spelled_by(acronym, plain) or "conference" in plain.lower():
            return False
        topic = set(_topic(wording.subject(plain)))
        return bool(topic) and all(len(topic & {*wording.subject(each)}) < 2 for each in listed)

    def _is_known(self, acronym: str) -> bool:
        usual = self._usual(acronym)
        return usual.lower() in self._titles or usual in self._tables.aliases.values()

    def _is_same(self, one: str | None, other: str | None) -> bool:
        return bool(one and other) and (
            key_of_acronym(self._usual(one or "")) == key_of_acronym(self._usual(other or ""))
        )

    def _read(
        self,
        container: str | None,
        event: str | None,
        short: str | None,
        in_doi: tuple[str, str | None] | None,
        own: str | None = None,
    ) -> Conference | None:
        """The conference, if all of the names are its own."""
        years = map(wording.year_in, filter(None, (container, short, event)))
        year = next(filter(None, years), in_doi[1] if in_doi else None)
        if container and event and _is_hosted(container, event):
            event = short = None
        full = container or event
        if short and not full and not wording.year_in(short):
            return self._already_short(short, year)
        title = wording.plain_title(full or "")
        subject = wording.subject(title)
        if event and wording.MEETINGS.issuperset(subject):
            title = wording.plain_title(event)
            subject = wording.subject(title)

        own = own or (wording.acronym_in(container) if container else None)
        # Of the two halves of a joint event, the title says which this is.
        listed = self._listed(title, subject) if own is None or "/" in own else None
        acronym = (
            (listed if own is None or (listed and listed.lower() in own.lower()) else None)
            or own
            or (short and wording.bare_acronym(short))
            or (event and self._of_event(event))
            or (in_doi and in_doi[0])
        )
        if acronym:
            return self._by_acronym(acronym, _track(full or "", acronym), title, subject, year)
        if not (full := full or short):
            return None
        if not _topic(subject):
            return Conference(full, _key(full), full, year)
        return Conference(full, key_of_subject(subject), title, year)

    def _of_event(self, event: str) -> str | None:
        title = wording.plain_title(event)
        return wording.acronym_in(event) or self._listed(title, wording.subject(title))

    def _listed(self, title: str, subject: list[str]) -> str | None:
        """The acronym that the table has for a plain title."""
        for acronym, listed in self._by_subject.get(_in_order(subject), ()):
            named, holders = wording.sponsors(title), wording.sponsors(listed)
            # A subject of one word says too little without the society.
            if not holders or named & holders or (not named and len(subject) > 2):
                return acronym
        return None

    @cached_property
    def _listed_keys(self) -> set[str]:
        return set(map(key_of_acronym, self._titles))

    @cached_property
    def _by_subject(self) -> dict[tuple[str, ...], list[tuple[str, str]]]:
        found: dict[tuple[str, ...], list[tuple[str, str]]] = {}
        for acronym, title in reversed(self._tables.conferences):
            if subject := _in_order(wording.subject(wording.plain_title(title))):
                found.setdefault(subject, []).append((acronym, title))
        return found

    def _by_acronym(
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
            key = _key(" ".join([given, *_topic(subject)]))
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


def _key(text: str) -> str:
    return slug(text)[:_LONGEST_KEY].rstrip("-") or "unnamed"


def side_of(name: str) -> str:
    """What follows the acronym in the name of a volume that is not the conference's main one.

    >>> side_of("ICSE Workshops"), side_of("SIGMOD Conference"), side_of("MODA@SIGMOD")
    (' Workshops', '', '@SIGMOD')
    """
    side = _SIDE.search(name)
    return side[0] if side else ""


def key_of_subject(subject: list[str]) -> str:
    return _key(" ".join(subject))


def key_of_acronym(acronym: str) -> str:
    """ASP-DAC is also written ASPDAC and ASP DAC."""
    return _key(acronym).replace("-", "") if len(acronym) < 16 else _key(acronym)


def _stands_for(key: str, title: str) -> bool:
    """Whether dblp's key is this conference's acronym. That of a workshop is often its host's."""
    topic = _topic(wording.subject(title))
    is_whole = topic == [key] or (len(key) > 2 and wording.has_initials(key, title))
    return is_whole and len(key) >= len(topic) - 1 and "workshop" not in title.lower()


def _topic(subject: list[str]) -> list[str]:
    return [word for word in subject if word not in wording.MEETINGS]


def _in_order(subject: list[str]) -> tuple[str, ...]:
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
    words = set(_topic(subject))
    if not words or wording.MEETINGS.isdisjoint(subject):
        return False
    if acronym in title or not _AMBIGUOUS.fullmatch(acronym):
        return False
    topics = (_topic(wording.subject(known)) for known in listed)
    return all(len(words.intersection(known)) < min(2, len(words), len(known)) for known in topics)


def _is_hosted(container: str, event: str) -> bool:
    """Whether the volume is a workshop's, and the event is the conference that hosted it."""
    event = event.lower()
    return (
        "workshop " in container.lower()
        and "workshop" not in event
        and ("conference" in event or "symposium" in event)
    )
