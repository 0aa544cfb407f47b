"""Working through DOIs and queries, so that no record is lost and none is stored twice."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, timedelta
from hashlib import sha256

from biblift.errors import DataError, ServiceError, UsageError
from biblift.fetching.bookmark import Bookmark
from biblift.fetching.client import FIRST_CURSOR, Client, Page, RefusedError
from biblift.fetching.description import Api, Record, at
from biblift.fetching.folder import Folder
from biblift.fetching.selection import Selection
from biblift.mapping.functions.identifiers import doi as normal_doi
from biblift.progress import Progress

_MOST_PASSES = 5
_FEW_DOIS = 3
_SAFE_IN_FILTER = re.compile(r"[a-z0-9./_()-]{1,80}").fullmatch
_EXPIRED_CURSOR = (400, 403, 404, 410, 500)


@dataclass
class Fetched:
    received: int = 0
    stored: int = 0
    """How many of the received records were new or changed."""
    unknown: list[str] = field(default_factory=list)
    found_no_doi: bool = False
    """Whether only DOIs were asked for, and all of them are unknown."""
    messages: list[str] = field(default_factory=list)

    def summary(self) -> list[str]:
        received = f"Received {self.received:,} records; {self.stored:,} were new or changed."
        return [*self.messages, *(f"unknown DOI: {each}" for each in self.unknown), received]

    def check(self, source: str) -> None:
        if self.found_no_doi:
            raise DataError(f"{source} knows none of the DOIs")


@dataclass
class Harvest:
    api: Api
    client: Client
    folder: Folder
    progress: Progress
    fetched: Fetched
    received_ids: set[str] | None = None
    """For pruning: the ids of the whole selection. None if not wanted, or if some may be missed."""
    _institution: str | None = None
    """The ROR id that the present query is for."""

    def run(self, selection: Selection, *, full: bool) -> None:
        """Fetch a selection, going on from where the same call stopped, if it did."""
        dois, most = selection.dois, self.api.dois.most
        lookups = [dois[n : n + most] for n in range(0, len(dois), most)]

        def bookmark_of(queries: Iterable[str]) -> Bookmark:
            call = [full, [*lookups, *queries], *filter(None, [self.client.corpus])]
            return Bookmark(self.folder.ledger, sha256(json.dumps(call).encode()).hexdigest())

        # A cursor belongs to its query: a stopped fetch without sub-units goes on without them.
        queries = {each: each for each in selection.queries}
        if not bookmark_of(queries).resumed:
            queries = {self._with_sub_units(each, selection): each for each in queries}
        steps: list[list[str] | str] = [*lookups, *queries]
        bookmark = bookmark_of(queries)
        if bookmark.resumed:
            self.received_ids = None
            self.fetched.messages.append("went on from where the last fetch stopped")
        for step in steps[bookmark.position.step :]:
            if isinstance(step, str):
                self._institution = selection.institutions.get(queries[step])
                self._fetch_list(step, None if full else bookmark.since(step), bookmark)
            else:
                self.progress("Fetching DOIs", bookmark.position.step * most, len(dois))
                unknown = dict.fromkeys(step)
                self._keep(self._look_up(unknown))
                bookmark.end_lookup(unknown)
        self.fetched.unknown = bookmark.finish()
        self.fetched.found_no_doi = not selection.queries and self.fetched.unknown == dois

    def _with_sub_units(self, query: str, selection: Selection) -> str:
        units, ror = self.api.sub_units, selection.institutions.get(query)
        if not (units and ror):
            return query
        if institution := self.client.work(units.look_up, ror):
            wider = units.filter.format(self._short_id(institution))
            return query.replace(self.api.filters["ror"].format(ror), wider, 1)
        self.fetched.messages.append(f"{self.api.name} knows no institution with the ROR id {ror}")
        return query

    def _is_own(self, record: Record) -> bool:
        """False for a work that the institution only funded."""
        if not (self._institution and self.api.affiliated):
            return True
        return any(self._institution in str(at(record, path)) for path in self.api.affiliated)

    def _short_id(self, record: Record) -> str:
        return str(at(record, self.api.record.id)).rpartition("/")[2]

    def _look_up(self, pending: dict[str, None]) -> Iterator[tuple[Record, bool]]:
        """Each known work, and whether it came in a list. Takes its DOI out of `pending`."""
        together = [doi for doi in pending if _SAFE_IN_FILTER(doi)]
        if len(together) > _FEW_DOIS:
            query = self.api.dois.start + self.api.dois.separator.join(together)
            # One DOI that the filter refuses must not cost the others.
            with suppress(RefusedError):
                for record in self.client.page(query, FIRST_CURSOR).records:
                    doi = normal_doi(str(at(record, self.api.record.doi)))
                    if doi in together:
                        yield record, True
                        pending.pop(doi, None)
        # A filter does not find a DOI that has become an alias; a single request does.
        for doi in list(pending):
            if found := self.client.work(self.api.single.by_doi, doi):
                yield found, False
                del pending[doi]

    def _fetch_list(self, query: str, since: str | None, bookmark: Bookmark) -> None:
        refresh = self.api.refresh
        asked = query
        # The same filter twice would mean either of them.
        if refresh and since and f"{refresh.filter}:" not in query:
            asked = f"{query},{refresh.filter}:{since}"
        for number in range(_MOST_PASSES):
            try:
                if self._read_pages(asked, bookmark, again=number > 0):
                    break
            except RefusedError as refusal:
                first_page = bookmark.position.cursor == FIRST_CURSOR
                if first_page and refusal.status in (400, 403):
                    raise (UsageError if refusal.status == 400 else ServiceError)(
                        f"{self.api.name} refuses the filter {asked}: {refusal}"
                    ) from None
                if (
                    first_page
                    or refusal.status not in _EXPIRED_CURSOR
                    or number + 1 == _MOST_PASSES
                ):
                    raise
            bookmark.turn_page((), FIRST_CURSOR)
        else:
            raise ServiceError(f"{query}: {self.api.name} lost pages on {_MOST_PASSES} passes")
        position = bookmark.position
        bookmark.end_list(query, _day_before(min(position.newest, position.began)))

    def _read_pages(self, query: str, bookmark: Bookmark, *, again: bool) -> bool:
        """Follow the cursor to the end of a list; false if pages may have been lost on the way."""
        position, listing = bookmark.position, self.api.listing
        resumed, repeated = position.cursor != FIRST_CURSOR, self.client.repeated
        previous = None
        while True:
            page = self.client.page(query, position.cursor)
            self._keep((record, True) for record in page.records if self._is_own(record))
            self._note_newest(page, bookmark)
            ids = [ascii(at(record, self.api.record.id)) for record in page.records]
            bookmark.turn_page(ids, page.next_cursor or position.cursor)
            self.progress(f"Fetching {query[:40]}", position.seen, page.total)
            if position.seen >= page.total and (again or len(ids) < listing.size):
                return True
            if not ids or not page.next_cursor or ids == previous:
                break
            previous = ids
        if position.seen < page.total:
            if listing.cursor_skips and (resumed or self.client.repeated > repeated):
                return False
            self.fetched.messages.append(
                f"{query}: {self.api.name} counts {page.total:,} works, but gave {position.seen:,}"
            )
            self.received_ids = None
            position.newest = ""  # so that the next refresh looks for the others
        return True

    def _note_newest(self, page: Page, bookmark: Bookmark) -> None:
        if refresh := self.api.refresh:
            days = (str(at(record, refresh.date) or "")[:10] for record in page.records)
            bookmark.position.newest = max([bookmark.position.newest, *days])

    def _keep(self, received: Iterable[tuple[Record, bool]]) -> None:
        """Store records, asking again for each whose authors a list cut short.

        What arrived before a failure is kept too.
        """
        cut = self.api.cut
        records: list[Record] = []
        superseded: list[Record] = []
        try:
            for record, listed in received:
                whole = None
                if cut and listed and cut.applies(record) and not self.folder.has(record):
                    whole = self.client.work(cut.by_id, self._short_id(record))
                if whole:
                    superseded.append(record)
                records.append(whole or record)
        finally:
            if self.received_ids is not None:
                self.received_ids.update(map(self.folder.id_of, records))
            self.fetched.received += len(records)
            self.fetched.stored += self.folder.add(records, superseded)


def _day_before(day: str) -> str | None:
    """A day's overlap makes up for clocks, time zones and an index that lags.

    >>> _day_before("2024-03-01"), _day_before("")
    ('2024-02-29', None)
    """
    try:
        return (date.fromisoformat(day) - timedelta(days=1)).isoformat()
    except (ValueError, OverflowError):
        return None
