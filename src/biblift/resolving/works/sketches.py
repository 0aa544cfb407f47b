"""What is compared of a work: the sketch that travels in rows, and its parts made comparable."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, TypeVar

from biblift.matching.edges import Side
from biblift.matching.verdicts import Member
from biblift.model.rows import Value, WorkKey
from biblift.model.works import Work, first_text
from biblift.ontology import INFORMAL, MASTERS_THESIS, THESIS, kind_of
from biblift.resolving.works.vocabulary import vocabulary
from biblift.spelling import fold

T = TypeVar("T")

PREPRINT = "preprint"
"""The kind of an informal work in a repository. Any other informal work is of unknown kind."""

_MOST_NAMES = 20
_LONGEST_TITLE = 300
_NAME_STEM = 5
_VENUE_KEYS = ("lift:container", "lift:containerShort", "lift:event")
_WORD = re.compile(r"[^\W_]+")
_ASCII_WORDS = re.sub(rb"[^a-z0-9]", b" ", bytes(range(256)).lower())
_DIGITS = re.compile(r"[0-9]{1,9}")
_NAMED = re.compile(r"[^\W\d_]{2}")
_AROUND_ADDRESS = re.compile(r"^https?://(?:www\.)?|/?(?:[?&]utm_.*|#[^/!]*)?$")
_UNSPACED = re.compile("[\u3040-\u9fff\uac00-\ud7af]")
"""A sign of Chinese, Japanese or Korean."""
_SHORTEST_TITLE = 12
_REMARKS = re.compile(r"\. ?\[.*|(?>[ .]*+(?:\([^()]*+\)|\[[^][]*+\]))++\W*$")
_NOTES = re.compile(r"\. ?\[.*|(?>[ .]*+\[[^][]*+\])++\W*$")
_SUFFIXES = frozenset({"jr", "sr", "ii", "iii", "iv"})


class Sketch(Value, frozen=True, order=True, omit_defaults=True):
    """The bibliographic core of a work, as its records spell it."""

    key: WorkKey
    kind: str
    title: str = ""
    names: tuple[str, ...] = ()
    year: int = 0
    venues: tuple[str, ...] = ()
    volume: str = ""
    issue: str = ""
    pages: str = ""
    named: tuple[Member, ...] = ()
    """By the user's verdicts."""
    identifiers: tuple[str, ...] = ()
    precedence: tuple[int, int, str] = (0, 0, "")
    """The least in a cluster gives it its key."""
    repository: str = ""
    form: str = ""
    """A narrower kind: a report, a web page or a thesis, or a medium such as a film."""
    genre: str = ""
    edition: str = ""
    number: str = ""
    """Of a report."""
    isbns: tuple[str, ...] = ()
    address: str = ""
    """Of its web page, without the scheme."""

    def side(self) -> Side:
        issue = f"({self.issue})" if self.issue else ""
        venue = self.venues[0] if self.venues else self.repository
        place = (venue, self.volume + issue, self.pages, str(self.year or ""))
        lines = (self.title, ", ".join(self.names), ", ".join(filter(None, place)))
        return Side(self.key, self.key, tuple(filter(None, lines)), (self.key,))


def kind_to_compare(work: Work) -> str:
    kind = kind_of(work).term
    return PREPRINT if kind == INFORMAL and "lift:repository" in work.facts else kind


def sketch_of(work: Work, named: tuple[Member, ...] = ()) -> Sketch:
    facts = work.facts
    year = _DIGITS.search(facts.get("dblp:yearOfPublication", " ")[0])
    return Sketch(
        work.key,
        kind_to_compare(work),
        first_text(facts, "dblp:title")[:_LONGEST_TITLE],
        tuple([each.name for each in work.creators[:_MOST_NAMES]]),
        int(year[0]) if year else 0,
        tuple([facts[key] for key in _VENUE_KEYS if key in facts and _NAMED.search(facts[key])]),
        facts.get("lift:volume", ""),
        facts.get("lift:issue", ""),
        first_text(facts, "dblp:pagination"),
        named,
        repository=facts.get("lift:repository", ""),
    )


def particulars(work: Work) -> dict[str, Any]:
    """The further fields of a sketch, which tell works of one title apart."""
    facts, kind = work.facts, kind_of(work)
    page = facts.get("lift:landingPage", "")
    # A database's page of its own record is no address of the work.
    is_own = page and f"<{page}>" not in facts.get("prov:wasDerivedFrom", ())
    is_narrower = kind.form != kind.term or kind.form in (THESIS, MASTERS_THESIS)
    medium = facts.get("lift:medium", "") if kind.term == INFORMAL else ""
    return {
        "form": kind.form if is_narrower else medium,
        "genre": first_text(facts, "schema:genre"),
        "edition": first_text(facts, "schema:bookEdition"),
        "number": first_text(facts, "schema:reportNumber"),
        "isbns": tuple(facts.get("lift:isbn", ())),
        "address": _AROUND_ADDRESS.sub("", page[:_LONGEST_TITLE]) if is_own else "",
    }


def words_of(text: str) -> list[str]:
    if text.isascii():
        return text.encode().translate(_ASCII_WORDS, b"'").decode().split()
    return _WORD.findall(fold(text))


def plain_words(title: str) -> str:
    return " ".join(words_of(title.replace("&", " and ")))


def plain_title(title: str) -> str:
    """A title's words, without the remarks in brackets that databases add at its end.

    >>> plain_title("[Moss & ferns (Bryophyta) on walls]. [French] (Abstract)")
    'moss and ferns bryophyta on walls'
    """
    if "(" in title or "[" in title:
        title = title[:_SHORTEST_TITLE] + _REMARKS.sub("", title[_SHORTEST_TITLE:])
    return plain_words(title)


def without_notes(title: str) -> str:
    """A title without what a database has added to it in square brackets."""
    return title[:_SHORTEST_TITLE] + _NOTES.sub("", title[_SHORTEST_TITLE:])


def _name_words(name: str) -> list[str]:
    words = words_of(name)
    if _UNSPACED.match(name):  # Sources split and turn such a name, or write it whole.
        return ["".join(sorted(_UNSPACED.findall(name)))]
    return words[:-1] if len(words) > 1 and words[-1] in _SUFFIXES else words or [name]


@lru_cache(16384)
def short_name(name: str) -> str:
    """The initial and the start of the family name, which most spellings of a name share.

    >>> short_name("Ilka M. Tarnów Jr."), short_name("Tarnow")
    ('i tarno', ' tarno')
    """
    words = _name_words(name)
    return f"{words[0][0] if len(words) > 1 else ''} {words[-1][:_NAME_STEM]}"


@lru_cache(4096)
def _readings(name: str) -> list[str]:
    """The short names that it has with any of its words as the family name."""
    words = _name_words(name)[-6:]
    initials = ["", *(word[0] for word in words)]
    return [
        f"{initial} {word[:_NAME_STEM]}"
        for place, word in enumerate(words, 1)
        if len(word) > 1 or place == len(words)
        for initial in initials[:place] + initials[place + 1 :]
    ]


class Profile:
    """A sketch's title and names in comparable form."""

    def __init__(self, sketch: Sketch, title: str | None = None) -> None:
        self.sketch = sketch
        self.title = plain_title(sketch.title) if title is None else title

    @property
    def words(self) -> frozenset[str]:
        return _telling_words(self.title)

    @property
    def names(self) -> list[str]:
        return list(map(short_name, self.sketch.names))

    def shared_names(self, other: "Profile") -> int:
        """How many creators both have, in whatever order."""
        names, others = self.names, other.names
        fewer = min(len(names), len(others))
        if len(set(names).intersection(others)) == fewer:
            return fewer
        return min(max(_among(names, other.sketch), _among(others, self.sketch)), fewer)


def _among(names: list[str], sketch: Sketch) -> int:
    readings = set(chain.from_iterable(map(_readings, sketch.names)))
    return sum([name in readings for name in names])


@lru_cache(256)
def _telling_words(title: str) -> frozenset[str]:
    """They are cut, so that their endings may differ. Without spaces, two signs count as one."""
    small = vocabulary().small
    words = [word for word in title.split() if word not in small]
    if not title.isascii() and _UNSPACED.search(title):
        return frozenset([word[n : n + 2] for word in words for n in range(len(word) - 1 or 1)])
    return frozenset([word[:6].rstrip("s") for word in words])


def pairs(block: Sequence[T], largest: float, neighbours: float) -> Iterator[tuple[T, T]]:
    """Each with each; in a sorted block beyond the largest size, each with its next neighbours.

    >>> list(pairs("abc", 3, 1)), list(pairs("abc", 2, 1))
    ([('a', 'b'), ('a', 'c'), ('b', 'c')], [('a', 'b'), ('b', 'c')])
    """
    reach = len(block) if len(block) <= largest else max(int(neighbours), 0)
    for place, one in enumerate(block, 1):
        for other in block[place : place + reach]:
            yield one, other
