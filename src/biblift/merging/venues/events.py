"""The conference of a paper, told from its host and from the other clauses of a title."""

import re

from biblift.merging.venues import wording
from biblift.merging.venues.clauses import (
    Clauses,
    acronym_before_workshop,
    clauses_of,
    has_date,
    heading,
    track_in,
)
from biblift.merging.venues.conferences import (
    Conference,
    Conferences,
    is_hosted,
    key_of,
    key_of_subject,
    topic_of,
)
from biblift.merging.venues.tables import Tables

_HOSTS_SINCE = "2013"
_CLAUSE = re.compile(r", | - |: ")
# Every conference has these, so only the host tells one from another.
_TRACK_NAME = re.compile(r"(?i)phd|dc|ds|demos?|posters?|workshops?|tutorials?|industry|challenge")


class Events:
    """Reads the names whole, and then clause by clause."""

    def __init__(self, known: Conferences, tables: Tables) -> None:
        self._known, self._tables = known, tables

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
        whole = self._known.read(container, event, short, in_doi)
        if not whole:
            return self._known.by_acronym(filed.upper(), None, "", [], None) if filed else None
        found = whole
        if full := container or event:
            found = self._by_clauses(full, container and event, short, in_doi, whole)
            if not found.acronym and filed and _stands_for(filed, found.title):
                found = self._known.read(found.title, None, None, None, filed.upper()) or found
            if found.name == found.acronym and (track := track_in(full)):
                found = found._replace(name=f"{found.name} ({track})")
        if spelling := self._tables.spellings.get(found.name.lower()):
            found = found._replace(spelling=spelling, settled=True)
        return found._replace(year=whole.year)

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
            found = self._known.read(title, event, short, in_doi, acronym) or whole
            if not found.acronym:
                listed = filter(None, map(self._known.of_event, _CLAUSE.split(title)))
                found = self._known.read(title, None, None, None, next(listed, None)) or whole
            return found if found.acronym else found._replace(name=heading(full))
        if short and self._known.is_same(wording.bare_acronym(short), host):
            short = None
        if in_doi and self._known.is_same(in_doi[0], host):
            in_doi = None
        found = self._known.read(title, None, short, in_doi, acronym) or whole
        if not found.acronym or self._known.is_same(found.acronym, host):
            plain = wording.recurring_title(title)
            if "workshops" in title.lower() or not topic_of(wording.subject(plain)):
                return self._known.by_acronym(host, "Workshops", "", [], whole.year)
            return Conference(heading(full), key_of_subject(wording.subject(plain)), plain, None)
        own = acronym or found.acronym
        key = key_of(f"{own} {host}") if _TRACK_NAME.fullmatch(own) else found.key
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
            host = self._known.of_event(host) or (
                None if " " in first else wording.bare_acronym(first)
            )
        if before := acronym_before_workshop(title):
            named, rest = before[1], title.replace(before[0], "Workshop")
            own = acronym if acronym != named else None
            own = own or wording.acronym_in(rest) or ("PhD" if "PhD" in before[3] else None)
            is_dated = before[2] and own and not named.startswith("SIG")
            is_host = self._known.is_known(named) or (is_dated and wording.is_name([named.lower()]))
            if is_host and not self._known.is_same(own, named):
                title, acronym, host = rest, own, host or named
        if not host and event and is_hosted(title, event):
            host = (short and wording.bare_acronym(short)) or self._known.of_event(event)
            if self._known.is_same(host, acronym or wording.acronym_in(title)) and not self._hosts(
                host or "", title
            ):
                host = None
        if not host and "orkshop " in title:
            named = acronym or wording.acronym_in(title) or (short and wording.bare_acronym(short))
            host = named if named and self._hosts(named, title) else None
        return Clauses(title, acronym, host)

    def _hosts(self, acronym: str, title: str) -> bool:
        """Whether a workshop's title carries a well-known conference's acronym, not its own."""
        plain = wording.recurring_title(title)
        listed = self._known.titles_of(acronym)
        if not listed or wording.is_spelled_by(acronym, plain) or "conference" in plain.lower():
            return False
        topic = set(topic_of(wording.subject(plain)))
        return bool(topic) and all(len(topic & {*wording.subject(each)}) < 2 for each in listed)


def _stands_for(key: str, title: str) -> bool:
    """Whether dblp's key is this conference's acronym. That of a workshop is often its host's."""
    topic = topic_of(wording.subject(title))
    is_whole = topic == [key] or (len(key) > 2 and wording.has_initials(key, title))
    return is_whole and len(key) >= len(topic) - 1 and "workshop" not in title.lower()
