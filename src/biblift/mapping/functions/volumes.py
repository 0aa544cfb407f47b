"""What the title of a book, a series or a journal shows, by the phrases in conventions.yml."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, cached_property, lru_cache
from typing import Any

from biblift.files import MAPPINGS
from biblift.mapping.registry import function
from biblift.reading.yaml_file import load_yaml, plain

_ACRONYM_AND_YEAR = r"\b[A-Z][A-Za-z]?[A-Z][\w+-]{0,12} ?(?:19|20|['’])\d\d\b"
_LONGEST = 1000


class Phrases:
    """Whether a text is one of some phrases, where * is any words and / parts choices.

    >>> phrases = Phrases(["notes in/on *", "* series"])
    >>> [text in phrases for text in ("Notes on: Moss", "Moss Series.", "Miniseries")]
    [True, True, False]
    """

    def __init__(self, phrases: Iterable[str]) -> None:
        self._phrases = list(phrases)

    def __contains__(self, text: str) -> bool:
        # Ignoring case would make the search several times slower.
        return self._pattern.match(text[:_LONGEST].lower()) is not None

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile("|".join(map(_phrase_pattern, self._phrases)) or "(?!)")


def _phrase_pattern(phrase: str) -> str:
    words = re.findall(r"\*|[\w/]+", phrase.lower())
    pattern = "".join(
        r".*?" if word == "*" else rf"\b(?:{word.replace('/', '|')})\b\W*+" for word in words
    )
    return rf"\W*+{pattern}" if words[-1:] == ["*"] else rf"\W*+{pattern}$"


class VolumeTitles:
    def __init__(self, tables: Mapping[str, Any]) -> None:
        self.conference_journals = Phrases(tables["conferenceJournals"])
        self.proceedings_series = Phrases(tables["proceedingsSeries"])
        self._proceedings = Phrases(tables["proceedings"])
        self._collections = Phrases(tables["collections"])
        self._series = Phrases(tables["series"])
        self._likely_series = Phrases(tables["likelySeries"])
        self._not_series = Phrases(tables["notSeries"])
        self.is_proceedings = lru_cache(1024)(self._is_proceedings)
        self.series_likeness = lru_cache(4096)(self._series_likeness)

    def _is_proceedings(self, title: str | None, series: str | None) -> bool:
        if title and title in self._collections:
            return False
        if title and (title in self._proceedings or re.search(_ACRONYM_AND_YEAR, title)):
            return True
        return series is not None and series in self.proceedings_series

    def _series_likeness(self, title: str) -> int:
        if title in self.proceedings_series:
            return 3
        # A number belongs to one volume.
        if re.search(r"\d", title) or title in self._not_series:
            return -1
        return 2 if title in self._series else int(title in self._likely_series)


@cache
def bundled_conventions() -> Mapping[str, Any]:
    tables: Mapping[str, Any] = plain(load_yaml(MAPPINGS / "conventions.yml")["conventions"])
    return tables


@cache
def _titles() -> VolumeTitles:
    return VolumeTitles(bundled_conventions())


@function
def series_title(titles: list[str]) -> str | None:
    """Of the titles of a volume and its series, in either order, the series'.

    Where neither looks more like a series it is the first. A lone title is a series only if
    it plainly is one.

    >>> series_title(["Graph Drawing", "Lecture Notes in Computer Science"])
    'Lecture Notes in Computer Science'
    >>> series_title(["Advances in Cryptology"])
    """
    if not titles:
        return None
    likeness = _titles().series_likeness
    if len(titles) == 1:
        return titles[0] if likeness(titles[0]) > 1 else None
    return max(titles, key=likeness)


@function
def is_proceedings(title: str | None, series: str | None = None) -> bool:
    """Whether a book is a conference's proceedings, by its title or else by its series.

    >>> is_proceedings("Graph Drawing", "Lecture Notes in Computer Science")
    True
    >>> is_proceedings("Computer Vision – ECCV 2018"), is_proceedings("Handbook of Graphs")
    (True, False)
    """
    return _titles().is_proceedings(title, series)


@function
def is_conference_journal(title: str) -> bool:
    """Whether what is registered as a journal is the proceedings of one conference.

    >>> is_conference_journal("Proceedings of the AAAI Conference on Artificial Intelligence")
    True
    >>> is_conference_journal("Proceedings of the IEEE")
    False
    """
    return title in _titles().conference_journals
