"""The clauses of a volume's title that do not name its conference: place, date, host and asides."""

import re
from typing import NamedTuple

from biblift.merging.venues import wording
from biblift.merging.venues.publishers import BEFORE_ACRONYMS
from biblift.spelling import any_of

_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|March|April|May|June|July|Aug(?:ust)?|Sept?(?:ember)?"
    r"|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b"
)
_DATE = re.compile(
    rf"(?:,|\.| -) (?:\d[\dsthndr .–-]{{0,14}} {_MONTH}|{_MONTH}\.?,? ?\d|\d\d?\.(?:\d\d?\.|-))"
)
_PLACE = re.compile(r"(?:[^\W\da-z][^\W\d]*\b[.'-]?(?: (?:de|da|di|del|am|of|la|/))? ?){1,4}")
_WITH_STATES = {"USA", "Canada", "Australia", "UK", "Brazil", "India"}

_STAMP = r"(?:[ '-]?(?:19|20)\d\d|[ -]?' ?\d\d|[ -][0-29]\d|[ -][IVX]{1,5}\b)"
_NAME = r"[\w*][\w&+*!./²³-]{1,30}"
_BREAK = r"(?:, |: | [-–] |\. )"
_SOCIETY = rf"(?:{any_of(BEFORE_ACRONYMS)}[ -])?"
_WORKSHOPS = r"(?: (?:International )?Workshops?| Conference)?"
_TAG = re.compile(
    rf"(?:^(?:Proceedings of (?:the )?)?|{_BREAK}(?:and )?){_SOCIETY}"
    rf"(?P<name>{_NAME}?(?: (?!Work|Conf|Inter){_NAME}?)??)"
    rf"{_WORKSHOPS}(?P<year>{_STAMP})?{_WORKSHOPS}"
    rf"(?={_BREAK}|$| and | at | Workshops )"
)
_BESIDE_WORKSHOP = re.compile(
    rf"\b(?:(?:\d\w\w|\d\d) (?P<before>{_NAME}) Workshop\b"
    rf"|(?:Workshop|Symposium|Conference) (?P<after>{_NAME}?){_STAMP}?(?:,|$))"
)
_WORKSHOPS_OF = re.compile(rf"(?<![\w/-])({_NAME}?){_STAMP}?,? (?:International )?Workshops\b")
_DATED_IN_BRACKETS = re.compile(rf"\({_SOCIETY}({_NAME}?){_STAMP}\)")
_AT = re.compile(
    rf"(?<![\w&+*!./-])({_NAME}?){_STAMP}? ?@ ?({_SOCIETY}{_NAME}?){_STAMP}?(?![\w&+*/-])"
)
_HELD_WITH = re.compile(
    r"(?i)[ ,(:-]+(?:(?:held |organi[sz]ed )?in (?:conjunction|association) with"
    r"|co-? ?located (?:with|at)|collocated with|affiliated (?:with|to)|held (?:at|with|as part of)"
    r"|a workshop of)\b"
    r"|(?:(?<=workshop)|(?<=challenge)|(?<=\d\d)|(?<=\))) at (?=(?:the )?(?-i:\d|[A-Z]\w*[A-Z]))"
)
_CLOSING_TAG = re.compile(rf" - {_NAME}(?: {_NAME})? ?'\d\d$")
_NO_GUEST = re.compile(r"(?i)conference|(?<!doctoral )symposium")
_HINTS = (" with ", " at ", "as part of", "a workshop of", "affiliated")
_BEFORE_WORKSHOP = re.compile(
    rf"\b(?P<name>[A-Z][\w/-]*[A-Z]|[A-Z][a-z]+[A-Z]\w*)(?P<year>{_STAMP})? "
    r"(?:\d+\w\w |Joint )?(?:[Ii]nternational )?(?:(?P<phd>PhD) )?[Ww]orkshop\b"
)
_TRACK = re.compile(
    r"(?:Short Papers|Industry Papers|Education Papers|Posters|Tutorials|Tutorial Abstracts"
    r"|Demonstrations|System Demonstrations|Software Demonstrations|Satellite Events|Findings"
    r"|Doctoral Consortium|Working Notes|Student Research Workshop|Shared Tasks?)"
    rf"(?={_BREAK}|\.?$)"
)
_BEFORE_TRACK = re.compile(rf"(?:{_BREAK}|\d\d )$")
_DESCRIPTION = re.compile(
    rf"{_BREAK}(?=[^,]*(?:Essays|Dedicated to|Proceedings of|Workshop|Summer School))| \["
)
_TWO_YEARS = re.compile(r"(\b(?:19|20)\d\d)(?: and | ?[&/] ?)(?:19|20)\d\d\b")
_BRACKETED = re.compile(r" ?\(([^()]{2,40})\)")
_ONE_WORKSHOP = re.compile(r"((?:Conference|Symposium) .*Workshop)(?= \(\w+W\))")

_ORDINARY = {"spring", "summer", "fall", "autumn", "winter", "main", "program", "late", "early"}
_ORDINARY |= {"invited", "selected", "revised", "papers", "track", "session", "sessions", "special"}
_ORDINARY |= {"tutorial", "tutorials", "supplement", "addendum", "reprint", "print", "electronic"}
_ORDINARY |= {"eastern", "western", "hybrid", "cancelled", "extended", "full", "events", "new"}
_ORDINARY |= {"demos", "findings", "keynote", "edition", "english", "second", "first"}
_ORDINARY |= {"meeting", "congress", "forum", "school", "seminar", "report", "book", "series"}
_NO_PLACES = {*_ORDINARY, *wording.MEETINGS, "workshops", "proceedings", "volume"} - {"new"}


class Clauses(NamedTuple):
    title: str
    """What is left: the conference's own title."""
    acronym: str | None = None
    """The conference's own, where a clause gives it."""
    host: str | None = None
    """The host's acronym, or the clause that names it."""


def clauses_of(title: str) -> Clauses:
    """Take a title apart.

    >>> clauses_of("Workshop on Moss, MODA@SIGMOD 2017, Chicago, IL, USA, May 14, 2017")
    Clauses(title='Workshop on Moss', acronym='MODA', host='SIGMOD')
    >>> clauses_of("Workshop on Moss (MODA 2017) co-located with ISWC 2017")
    Clauses(title='Workshop on Moss (MODA 2017)', acronym='MODA', host='ISWC 2017')
    """
    if "(" in title:
        title = _BRACKETED.sub(lambda aside: "" if _is_aside(aside) else aside[0], title) or title
        title = _ONE_WORKSHOP.sub(r"\1s", title) if "W)" in title else title
        title = title.replace("-C)", ")") if "Companion" in title else title
    if title.count("20") + title.count("19") > 1:
        title = _TWO_YEARS.sub(r"\1", title)
    whole = title
    if "," in title:
        title = _without_place_and_date(title)
    held = _HELD_WITH.search(title, 1) if any(map(title.lower().__contains__, _HINTS)) else None
    own = title[: held.start()] if held else title
    if "@" in title and (at := _AT.search(title)) and _is_hosting(at):
        own = own[: at.start()] if at.start() > len(own) / 2 else own.replace(at[0], "")
        return Clauses(own.strip(" ,:-–(") or at[1], at[1], at[2])
    host = title[held.end() :].strip(" ,") if held else None
    if host and (closing := _CLOSING_TAG.search(host)):
        own, host = own + closing[0], host[: closing.start()]
    if host and "orkshop" not in own and _NO_GUEST.search(own):
        host = None
    # Publishers' own titles have neither place nor host, and `wording` knows their forms.
    if title == whole and not held:
        return Clauses(own)
    found = _by_tags(own, host)
    if host and not found.acronym and not wording.acronym_in(own):
        # The workshop's own tag may follow the host: "in conjunction with VLDB, DMSN 2004".
        named, _, last = host.rpartition(", ")
        tag = _TAG.fullmatch(last)
        if named.count(" ") < 2 and tag and _is_tag(tag) and tag["name"] != named != "":
            return Clauses(own, tag["name"], named)
    return found


def acronym_before_workshop(title: str) -> re.Match[str] | None:
    """The acronym, and its year, in "ICSE 2019 Workshop on …": the host's, or a sponsor's."""
    return _BEFORE_WORKSHOP.search(title)


def has_date(title: str) -> bool:
    return bool(_DATE.search(title))


def track_in(title: str) -> str | None:
    """The clause that dblp puts in brackets after the acronym, such as "Short Papers"."""
    for track in _TRACK.finditer(title):
        if "Vol" not in title and _BEFORE_TRACK.search(title, 0, track.start()):
            return track[0]
    return None


def heading(title: str) -> str:
    """A book's title without the description of its meeting.

    >>> heading("Moss and Walls, Proceedings of a Workshop, Oslo, Norway, May 3, 2004")
    'Moss and Walls'
    """
    found = _DESCRIPTION.search(title) if "," in title or " - " in title else None
    head = title[: found.start()] if found else _without_place_and_date(title)
    return head if head and wording.MEETINGS.isdisjoint(head.lower().split()) else title


def _is_aside(brackets: re.Match[str]) -> bool:
    """Whether brackets hold ordinary words, as in "(Fall)" and "Methods for (Damp and) Walls"."""
    words = brackets[1].split()
    if not words or not all(word.isalpha() and word[1:].islower() for word in words):
        return False
    if not _ORDINARY.isdisjoint(map(str.lower, words)) or any(map(str.islower, words)):
        return True
    # A name such as "Allerton" or "Big Data" repeats the title, or is made of its letters.
    before, after = brackets.string[: brackets.start()], brackets.string[brackets.end() :]
    if all(word in before for word in words):
        return False
    return after[1:2].isalpha() or not wording.is_spelled_by(brackets[1], before)


def _is_hosting(at: re.Match[str]) -> bool:
    """An @ is also part of some names, such as "Learning@Scale" and "Models@run.time"."""
    is_subject = at.string[: at.start()].endswith(" on ") or at[0].replace("@", " ").istitle()
    is_subject = is_subject and at[0].endswith(at[2])
    return not (is_subject or at[2].islower() or at[1].isdigit())


def _without_place_and_date(title: str) -> str:
    date = _DATE.search(title)
    parts = title[: date.start() if date else None].split(", ")
    if date or parts[-1] in _WITH_STATES:
        for _ in range(3 if parts[-1] in _WITH_STATES else 2):
            last = parts[-1]
            if len(parts) > 1 and _is_place(last):
                parts.pop()
    return ", ".join(parts) or title


def _is_place(clause: str) -> bool:
    is_acronym = len(clause) > 3 and clause.isupper()
    words = clause.lower().split()
    return not is_acronym and bool(_PLACE.fullmatch(clause)) and _NO_PLACES.isdisjoint(words)


def _by_tags(title: str, host: str | None) -> Clauses:
    """A tag is a clause that is only an acronym, as a rule with a year."""
    tags = [tag for tag in _TAG.finditer(title) if _is_tag(tag)]
    tags = [tag for tag in tags if tag["year"]] or tags
    if workshops := _WORKSHOPS_OF.search(title):
        own = workshops[1]
        if _is_acronym(own) and not (tags and tags[0].end() < workshops.start()):
            return Clauses(f"{title[: workshops.start()]} Workshops", own)
    if not tags and (dated := _DATED_IN_BRACKETS.search(title)) and _is_acronym(dated[1]):
        return Clauses(title, dated[1], host)
    if not tags:
        beside = None if wording.acronym_in(title) else _BESIDE_WORKSHOP.search(title)
        name = beside and (beside["before"] or beside["after"])
        return Clauses(title, name if name and _is_acronym(name) else None, host)
    first, last = tags[0], tags[-1]
    rest = title[: first.start()] or title[first.end() :].lstrip(" ,:-–") or title
    if "Workshops" in first[0] or title.startswith(" Workshops", first.end()):
        return Clauses(f"{rest} Workshops", first["name"], host)
    # dblp names a joint volume after all its meetings.
    is_joint = " and " in title[first.end() : last.end()] and first["year"] == last["year"]
    names = dict.fromkeys([tag["name"] for tag in tags] if is_joint else [first["name"]])
    if is_joint or "and Workshops" in rest:
        rest = wording.without_track(rest) or rest
    return Clauses(rest, "/".join(names), host)


def _is_tag(tag: re.Match[str]) -> bool:
    name = tag["name"]
    is_heading = not tag.start() and " " in name
    if tag["year"] and name[0].isalpha() and not name.islower() and not is_heading:
        words = name.lower().split()
        return _NO_PLACES.isdisjoint(words) and wording.is_name(words)
    return " " not in name and _is_acronym(name)


def _is_acronym(word: str) -> bool:
    return sum(map(str.isupper, word)) > 1 and len(word) > 2 and wording.is_name([word.lower()])
