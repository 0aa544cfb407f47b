"""What the tables know of conferences: their acronyms, titles and DOIs."""

import re
from functools import cache, cached_property

from biblift.merging.venues import wording
from biblift.merging.venues.tables import Tables
from biblift.merging.venues.wording import key_of_acronym, topic_of

# A longer acronym, or one in mixed case, is seldom shared by two conferences.
_AMBIGUOUS = re.compile(r"[A-Z]{2,5}")


class KnownConferences:
    """Look-ups by an acronym take any of its spellings and aliases."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._spellings = {acronym.lower(): acronym for acronym, _ in tables.conferences}
        self._by_name = {name.lower(): acronym for acronym, name in tables.names.items()}
        self._titles: dict[str, list[str]] = {}
        for acronym, title in tables.conferences:
            self._titles.setdefault(acronym.lower(), []).append(title)

    def usual(self, acronym: str) -> str:
        acronym = self._tables.aliases.get(acronym.lower(), acronym)
        return self._spellings.get(acronym.lower(), acronym)

    def titles_of(self, acronym: str) -> list[str]:
        return self._titles.get(self.usual(acronym).lower(), [])

    def name_of(self, acronym: str) -> str:
        """dblp's name for the conference."""
        usual, names = self.usual(acronym), self._tables.names
        return names.get(acronym.lower()) or names.get(usual.lower()) or usual

    def is_listed(self, acronym: str) -> bool:
        """Whether `conferences` has this very acronym, aliases aside."""
        return acronym.lower() in self._spellings

    def is_known(self, acronym: str) -> bool:
        return bool(self.titles_of(acronym)) or self.usual(acronym) in self._tables.aliases.values()

    def is_same(self, one: str | None, other: str | None) -> bool:
        if not one or not other:
            return False
        return key_of_acronym(self.usual(one)) == key_of_acronym(self.usual(other))

    def by_name(self, name: str) -> str | None:
        """The acronym of the conference that dblp calls so."""
        return self._by_name.get(name.lower())

    def by_title(self, plain: str, subject: list[str]) -> str | None:
        """The acronym of the conference with this title."""
        for acronym, holders in self._by_subject.get(_meeting_last(subject), ()):
            named = wording.sponsors(plain)
            # A subject of one word says too little without the society.
            if not holders or named & holders or (not named and len(subject) > 2):
                return acronym
        return None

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

    def is_namesake(self, acronym: str, plain: str, subject: list[str]) -> bool:
        """Whether a conference of this title only shares this listed acronym."""
        if acronym in plain or not _AMBIGUOUS.fullmatch(acronym):
            return False
        words = set(topic_of(subject))
        if not words or wording.MEETINGS.isdisjoint(subject):
            return False
        topics = map(_topic, self.titles_of(acronym))
        return all(len(words.intersection(each)) < min(2, len(words), len(each)) for each in topics)

    def is_host(self, acronym: str, plain: str, subject: list[str]) -> bool:
        """Whether a workshop of this title carries a listed conference's acronym, not its own."""
        listed = self.titles_of(acronym)
        if not listed or wording.is_spelled_by(acronym, plain) or "conference" in plain.lower():
            return False
        words = set(topic_of(subject))
        return bool(words) and all(len(words.intersection(_topic(each))) < 2 for each in listed)

    @cached_property
    def _by_subject(self) -> dict[tuple[str, ...], list[tuple[str, set[str]]]]:
        """Each acronym with the societies that its title names."""
        found: dict[tuple[str, ...], list[tuple[str, set[str]]]] = {}
        for acronym, title in reversed(self._tables.conferences):
            if subject := _meeting_last(wording.subject(wording.recurring_title(title))):
                found.setdefault(subject, []).append((acronym, wording.sponsors(title)))
        return found


@cache
def _topic(listed: str) -> list[str]:
    return topic_of(wording.subject(listed))


def _meeting_last(subject: list[str]) -> tuple[str, ...]:
    """A "Conference on Graphs" is the "Graphs Conference", but other words keep their places."""
    return tuple(sorted(subject, key=wording.MEETINGS.__contains__))
