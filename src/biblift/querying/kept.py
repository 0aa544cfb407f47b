"""An answer that is kept in a file, so that it can be looked at as well as written."""

from collections.abc import Callable
from itertools import islice
from pathlib import Path

from pyoxigraph import (
    QueryBoolean,
    QueryResultsFormat,
    QuerySolutions,
    RdfFormat,
    Store,
    parse,
    parse_query_results,
)

from biblift.querying.formats import Answer, native, publications_of, write_answer
from biblift.querying.networks import write_graphml
from biblift.writing import bibliography


class Kept:
    def __init__(self, answer: Answer, query: str, path: Path) -> None:
        self._query, self._path = query, path
        self._has_rows = isinstance(answer, QuerySolutions | QueryBoolean)
        with path.open("wb") as out:
            write_answer(answer, "json" if self._has_rows else "ntriples", out)

    def _read(self) -> Answer:
        if self._has_rows:
            return parse_query_results(path=self._path, format=QueryResultsFormat.JSON)
        return parse(path=self._path, format=RdfFormat.N_TRIPLES, lenient=True)

    def is_empty(self) -> bool:
        """Whether it says "none": no rows, false, or one row that counts nothing."""
        answer = self._read()
        if isinstance(answer, QueryBoolean):
            return not answer
        if isinstance(answer, QuerySolutions):
            rows = list(islice(answer, 2))
            return len(rows) < 2 and not any(native(term) for row in rows for term in row)
        return next(answer, None) is None

    def write(
        self, format: str, output: Path, base: str, graph_of: Callable[[list[str]], Store]
    ) -> None:
        """`graph_of` gives a graph that describes some works, for the formats that list them."""
        with output.open("wb") as out:
            if format in bibliography.FORMATS:
                works = publications_of(self._read())
                bibliography.write_works(graph_of(works), base, works, format, out.write)
            elif format == "graphml":
                write_graphml(self._read(), self._query, out)
            else:
                write_answer(self._read(), format, out)
