"""Asking a source's API for one work or one page, within its limits."""

import json
import os
import re
from collections.abc import Callable
from typing import Any, NamedTuple
from urllib.parse import quote

import httpx

from biblift.errors import ServiceError
from biblift.fetching.description import Api, Record, at
from biblift.web.login import Token, header_variable
from biblift.web.session import Session, is_transient

FIRST_CURSOR = "*"

_TIMEOUT = 120
_SHORT_WAIT = 60
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}


class Page(NamedTuple):
    records: list[Record]
    total: int
    next_cursor: str | None


class RefusedError(ServiceError):
    """The API answered a request for a list with an error that repeating does not cure."""

    status = 0


class Client:
    def __init__(
        self, api: Api, url: httpx.URL, retries: int, *, whole_corpus: bool = False
    ) -> None:
        self.corpus = api.whole_corpus if whole_corpus else None
        self._api = api
        self._url = url
        key = header_variable(api.key.variable)
        login = Token(key, api.key.header) if key else None
        self._session = Session(
            {url: login}, retries=retries, timeout=_TIMEOUT, spacing=self._spacing
        )
        self._parameters = {}
        if api.contact and (address := os.environ.get(api.contact.variable, "").strip()):
            self._parameters[api.contact.parameter] = address

    def close(self) -> None:
        self._session.close()

    @property
    def repeated(self) -> int:
        """How many requests were sent again."""
        return self._session.repeated

    def work(self, template: str, identifier: str) -> Record | None:
        """The work at a path like "works/{}", or None if the source does not know it."""

        def record(answer: Any) -> Record | None:
            found = at(answer, self._api.single.record)
            return found if at(found, self._api.record.id) else None

        # "/../" in a DOI must not be read as a step up.
        path = template.format(quote(identifier, safe="" if "/." in identifier else "/"))
        response = self._get(path, {}, record)
        if response.status_code in (400, 404, 410):
            return None
        if found := record(_json(response)):
            return found
        raise self._failure(response)

    def page(self, query: str, cursor: str) -> Page:
        listing = self._api.listing

        def page(answer: Any) -> Page | None:
            records, total = at(answer, listing.records), at(answer, listing.total)
            if not isinstance(records, list) or not isinstance(total, int):
                return None
            following = at(answer, listing.next_cursor)
            records = [each for each in records if isinstance(each, dict)]
            return Page(records, total, str(following) if following else None)

        parameters = {"filter": query, listing.size_parameter: str(listing.size), "cursor": cursor}
        response = self._get(listing.path, parameters | (self.corpus or {}), page)
        if found := page(_json(response)):
            return found
        refusal = RefusedError(str(self._failure(response)))
        refusal.status = response.status_code
        raise refusal

    def _get(
        self, path: str, parameters: dict[str, str], content: Callable[[Any], object]
    ) -> httpx.Response:
        def again(response: httpx.Response) -> bool:
            if response.is_success:
                # A maintenance page, or JSON that was cut short.
                return content(_json(response)) is None
            self._stop_if_spent(response)
            return is_transient(response)

        url = self._url.copy_with(path=f"{self._url.path.rstrip('/')}/{path}")
        response = self._session.send(
            url.copy_merge_params(parameters | self._parameters), again=again
        )
        self._stop_if_spent(response)
        return response

    def _failure(self, response: httpx.Response) -> ServiceError:
        advice = ""
        if response.is_success:
            advice = f"that is no answer of {self._api.name}'s API"
        elif response.status_code == 401:
            advice = f"check the key in {self._api.key.variable}"
        return self._session.failure(response, advice)

    def _stop_if_spent(self, response: httpx.Response) -> None:
        wait = self._until_new_budget(response)
        if response.status_code == 429 and wait > _SHORT_WAIT:
            hours, minutes = divmod(round(wait / 60), 60)
            variable = self._api.key.variable
            raise ServiceError(
                f"{self._api.name}'s budget for today is spent; there is a new one in {hours} h"
                f" {minutes} min"
                + ("" if header_variable(variable) else f", and a larger one with {variable} set")
            )

    def _until_new_budget(self, response: httpx.Response) -> float:
        """Seconds, if the budget is spent; else 0."""
        budget = self._api.budget
        if budget is None:
            return 0
        remaining = _number(response.headers.get(budget.remaining, ""))
        # A costly request can be refused while a few credits are left.
        refused = response.status_code == 429 and "budget" in response.text.lower()
        if refused or (remaining is not None and remaining < 1):
            return _number(response.headers.get(budget.reset, "")) or 0
        return 0

    def _spacing(self, response: httpx.Response) -> float:
        if 0 < (wait := self._until_new_budget(response)) <= _SHORT_WAIT:
            return wait
        rate = self._api.rate
        if rate is None:
            return 0
        requests = _number(response.headers.get(rate.requests, ""))
        interval = response.headers.get(rate.interval, "1s").strip()
        seconds = (_number(interval) or 1) * _SECONDS.get(interval.lstrip("0123456789. "), 1)
        return seconds / requests if requests else 0


def _number(text: str) -> float | None:
    found = re.match(r"\s*-?[0-9]+(\.[0-9]+)?", text)
    return float(found[0]) if found else None


def _json(response: httpx.Response) -> Any:
    # The standard parser, since it passes on lone surrogates and long numbers as they are.
    try:
        return json.loads(response.content) if response.is_success else None
    except (ValueError, RecursionError):
        return None
