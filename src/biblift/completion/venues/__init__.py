"""dblp-style names of journals, series and conferences: general rules, then tables."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from biblift.completion.venues.conferences import Conference, Conferences
from biblift.completion.venues.journals import Journals
from biblift.completion.venues.tables import Tables, comparable

__all__ = ["Conference", "VenueNames"]

_CACHED = 4096
# No real title is longer, and the rules need not be fast on one that is.
_LONGEST = 600


class VenueNames:
    """The bundled tables, and those under a top-level ``venues:`` key in the user's files."""

    def __init__(self, user_files: Sequence[Path]) -> None:
        self._tables = Tables(user_files)
        self._journal = lru_cache(_CACHED)(Journals(self._tables).short_name)
        self._conferences = Conferences(self._tables)
        self._conference = lru_cache(_CACHED)(self._conferences.identify)

    def journal(self, title: str, short: str | None) -> str:
        """A journal's short name; `short` is the source's own abbreviation."""
        return self._journal(title, short) if len(title) < _LONGEST else title

    def series(self, title: str) -> str:
        """A book series' name, which dblp spells out unless it has a well-known acronym."""
        return self._tables.series.get(comparable(title), title)

    def conference(
        self, container: str | None, event: str | None, short: str | None, doi: str | None
    ) -> Conference | None:
        """The conference of a paper, from whatever names it; None if nothing does."""
        return self._conference(
            container and container[:_LONGEST],
            event and event[:_LONGEST],
            short and short[:_LONGEST],
            self._conferences.in_doi(doi) if doi else None,
        )
