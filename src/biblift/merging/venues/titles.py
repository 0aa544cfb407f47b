"""The parser of a volume's title or an event's name. It cuts off clauses, then reads the words."""

import re

from biblift.merging.venues import wording
from biblift.merging.venues.clauses import Clauses, acronym_before_workshop, clauses_of
from biblift.merging.venues.known import KnownConferences
from biblift.merging.venues.publishers import BEFORE_ACRONYMS, INTEREST_GROUPS
from biblift.model.rows import Value
from biblift.spelling import any_of

_CLAUSE = re.compile(r", | - |: ")
_ONE_WORD = re.compile(rf"(?:{any_of(BEFORE_ACRONYMS)} )?[^ ]*")


class Title(Value, frozen=True):
    """What a title says, as in "2nd Workshop on Moss, MODA@SIGMOD 2017, Chicago, IL, USA"."""

    text: str
    own: str
    """Without place, date, host and asides: "2nd Workshop on Moss"."""
    plain: str
    """The same in every year: "Workshop on Moss"."""
    subject: list[str]
    """The words that tell it from others: workshop, moss."""
    acronym: str | None
    """Its own, if it gives one: "MODA"."""
    is_tagged: bool
    """Whether that is a clause by itself, and so is written as the organisers write it."""
    host: str | None
    """The acronym of the conference that hosted it: "SIGMOD"."""

    @property
    def has_clauses(self) -> bool:
        """Whether it is worded as in a catalogue. A publisher's title is only the name."""
        return self.is_tagged or self.own != self.text


def parse_title(text: str, known: KnownConferences) -> Title:
    """Take a title apart.

    >>> from biblift.merging.venues.tables import Tables
    >>> text = "2nd Workshop on Moss, MODA@SIGMOD 2017, Chicago, IL, USA, May 14, 2017"
    >>> title = parse_title(text, KnownConferences(Tables([])))
    >>> title.own, title.plain, title.acronym, title.host
    ('2nd Workshop on Moss', 'Workshop on Moss', 'MODA', 'SIGMOD')
    """
    own, tag, host = clauses_of(text)
    if host or "orkshop" in own:
        own, tag, host = _with_host_acronym(own, tag, host, known)
    plain = wording.recurring_title(own)
    acronym = tag or wording.acronym_in(own)
    return Title(text, own, plain, wording.subject(plain), acronym, bool(tag), host)


def acronym_of_a_clause(title: Title, known: KnownConferences) -> str | None:
    """A book on a theme may name its conference after that: "Moss Today, 3rd Fern Conference"."""
    acronyms = (_acronym_of(clause, known) for clause in _CLAUSE.split(title.own))
    return next(filter(None, acronyms), None)


def _acronym_of(clause: str, known: KnownConferences) -> str | None:
    """Of a clause that is a conference's name."""
    plain = wording.recurring_title(clause)
    return wording.acronym_in(clause) or known.by_title(plain, wording.subject(plain))


def _with_host_acronym(
    own: str, tag: str | None, host: str | None, known: KnownConferences
) -> Clauses:
    """The host may be named in full, or stand before the word "Workshop"."""
    if host and tag and _ONE_WORD.fullmatch(host):
        return Clauses(own, tag, host.rstrip(")"))
    if host:
        first = _CLAUSE.split(host)[0].strip("()")
        host = _acronym_of(host, known) or (None if " " in first else wording.bare_acronym(first))
    if before := acronym_before_workshop(own):
        name, rest = before["name"], own.replace(before[0], "Workshop")
        guest = (tag if tag != name else None) or wording.acronym_in(rest) or before["phd"]
        # An unknown acronym may be a sponsor's, unless it has a year and the workshop has another.
        is_dated = before["year"] and guest and not name.startswith(INTEREST_GROUPS)
        is_host = known.is_known(name) or (is_dated and wording.is_name([name.lower()]))
        if is_host and not known.is_same(guest, name):
            return Clauses(rest, guest, host or name)
    return Clauses(own, tag, host)
