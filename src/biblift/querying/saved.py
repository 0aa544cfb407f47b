"""An answer that is saved to a file, so that it can be looked at as well as written."""

from collections.abc import Callable
from pathlib import Path

from pyoxigraph import (
    QueryBoolean,
    QuerySolutions,
    RdfFormat,
    Store,
    parse,
    parse_query_results,
)

from biblift.querying.formats import ROW_FORMATS, Answer, publications_of, write_answer
from biblift.querying.hints import says_none
from biblift.querying.networks import write_graphml
from biblift.writing import bibliography


class SavedAnswer:
    def __init__(self, answer: Answer, query: str, format: str, output: Path) -> None:
        """It is meant for `output`, in `format`."""
        self._query, self._format, self._output = query, format, output
        self._has_rows = isinstance(answer, QuerySolutions | QueryBoolean)
        # TSV is the quickest to write and to read.
        self._saved_as = ("json" if format == "json" else "tsv") if self._has_rows else "ntriples"
        self._path = output if self._saved_as == format else output.with_name("saved")
        with self._path.open("wb") as out:
            write_answer(answer, self._saved_as, out)

    def _read(self) -> Answer:
        if self._has_rows:
            return parse_query_results(path=self._path, format=ROW_FORMATS[self._saved_as])
        return parse(path=self._path, format=RdfFormat.N_TRIPLES, lenient=True)

    def is_empty(self) -> bool:
        """Whether it says "none": no rows, false, or one row that counts nothing."""
        answer = self._read()
        if isinstance(answer, QueryBoolean):
            return not answer
        if isinstance(answer, QuerySolutions):
            return says_none(answer)
        return next(answer, None) is None

    def write(self, base: str, graph_of: Callable[[list[str]], Store]) -> None:
        """`graph_of` gives a graph that describes some works, for the formats that list them."""
        if (format := self._format) == self._saved_as:
            return
        with self._output.open("wb") as out:
            if format in bibliography.FORMATS:
                works = publications_of(self._read())
                bibliography.write_works(graph_of(works), base, works, format, out.write)
            elif format == "graphml":
                write_graphml(self._read(), self._query, out)
            else:
                write_answer(self._read(), format, out)
