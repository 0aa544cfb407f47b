"""Writing an answer in the format that was asked for, or as a table for a terminal."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import IO

from pyoxigraph import (
    Literal,
    NamedNode,
    QueryBoolean,
    QueryResultsFormat,
    QuerySolutions,
    RdfFormat,
    Variable,
    serialize,
)
from pyoxigraph import QuadParser as Parsed
from pyoxigraph import QueryTriples as Triples

from biblift.errors import UsageError
from biblift.rdf.terms import PREFIXES, XSD
from biblift.writing.spreadsheet import BYTE_ORDER_MARK, as_text, csv_line

Answer = QuerySolutions | QueryBoolean | Triples | Parsed

ROW_FORMATS = {
    "json": QueryResultsFormat.JSON,
    "xml": QueryResultsFormat.XML,
    "csv": QueryResultsFormat.CSV,
    "tsv": QueryResultsFormat.TSV,
}
GRAPH_FORMATS = {
    "turtle": RdfFormat.TURTLE,
    "ntriples": RdfFormat.N_TRIPLES,
    "jsonld": RdfFormat.JSON_LD,
    "rdfxml": RdfFormat.RDF_XML,
}

_TRIPLE_COLUMNS = ("subject", "predicate", "object")
_NUMBERS = {XSD + name for name in ("integer", "decimal", "double", "float")}
_NUMERAL = re.compile(r"[+-]?[0-9.]+(?:[eE][+-]?[0-9]+)?")
_READERS: dict[str, Callable[[str], int | float | bool]] = {
    **dict.fromkeys(_NUMBERS, float),
    **{XSD + name: int for name in ("integer", "int", "long", "nonNegativeInteger", "gYear")},
    XSD + "boolean": {"true": True, "1": True, "false": False, "0": False}.__getitem__,
}


def write_answer(answer: Answer, format: str, out: IO[bytes]) -> None:
    """Write rows in one of ROW_FORMATS, or a graph in one of GRAPH_FORMATS, "csv" or "tsv".

    Either can be a "spreadsheet": CSV in which no text runs as a formula.
    """
    if format == "spreadsheet":
        out.write(BYTE_ORDER_MARK.encode())
        for row in _spreadsheet_rows(answer):
            out.write(csv_line(row).encode())
    elif isinstance(answer, QuerySolutions | QueryBoolean):
        answer.serialize(out, ROW_FORMATS[format])
    elif format in GRAPH_FORMATS:
        serialize(answer, out, GRAPH_FORMATS[format], prefixes=PREFIXES)
    else:
        columns, rows = table_of(answer)
        text = io.TextIOWrapper(out, encoding="utf-8", newline="")
        if format == "tsv":
            text.write("\t".join(f"?{name}" for name in columns) + "\n")
            text.writelines("\t".join(map(str, row)) + "\n" for row in rows)
        else:
            csv.writer(text).writerows(chain([columns], (map(plain, row) for row in rows)))
        text.detach()


def table_of(answer: Answer) -> tuple[Sequence[str], Iterable[Iterable[object]]]:
    """The columns and rows of any answer but an ASK's. A graph has a row for each triple."""
    if isinstance(answer, QuerySolutions):
        return [variable.value for variable in answer.variables], answer
    assert not isinstance(answer, QueryBoolean)
    return _TRIPLE_COLUMNS, ((each.subject, each.predicate, each.object) for each in answer)


def _spreadsheet_rows(answer: Answer) -> Iterator[Iterable[str]]:
    if isinstance(answer, QueryBoolean):
        yield ["true" if answer else "false"]
    else:
        columns, rows = table_of(answer)
        yield columns
        yield from (map(_cell, row) for row in rows)


def _cell(term: object) -> str:
    text = plain(term)
    return text if is_number(term) and _NUMERAL.fullmatch(text) else as_text(text)


def publications_of(answer: Answer) -> list[str]:
    """The IRIs in the column `?publication`."""
    if not isinstance(answer, QuerySolutions) or Variable("publication") not in answer.variables:
        raise UsageError("a list of works needs a query that selects ?publication")
    return [term.value for row in answer if isinstance(term := row["publication"], NamedNode)]


def native(term: object) -> str | int | float | bool | None:
    """A term as Python's own value: numbers and years as numbers, anything else as text."""
    if isinstance(term, Literal):
        return value_of(term.value, term.datatype.value)
    return None if term is None else plain(term)


def value_of(text: str, datatype: str) -> str | int | float | bool:
    """The same for a literal's parts."""
    if read := _READERS.get(datatype):
        with suppress(KeyError, ValueError):
            return read(text)
    return text


def plain(term: object) -> str:
    """A term as a person reads it: no brackets, quotes or datatype; nothing if it is unbound."""
    if isinstance(term, NamedNode | Literal):
        return term.value
    return "" if term is None else str(term)


def is_number(term: object) -> bool:
    """Whether a term belongs in a column that is aligned to the right."""
    return isinstance(term, Literal) and term.datatype.value in _NUMBERS
