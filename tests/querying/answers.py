"""Answers in this process, for the tests that ask many small queries."""

from pyoxigraph import QueryBoolean, Store

from biblift.querying.formats import plain
from biblift.querying.local import Query, evaluated
from tests.store.library import BASE


def answer(text, graph=None, **settings):
    """Rows of plain text, or an ASK's truth."""
    with evaluated(Store() if graph is None else graph, BASE, Query(text, **settings)) as result:
        if isinstance(result, QueryBoolean):
            return bool(result)
        return [tuple(map(plain, row)) for row in result]
