"""Writing an answer in the format that was asked for."""

import csv
import io
from typing import IO

from pyoxigraph import (
    Literal,
    NamedNode,
    QueryBoolean,
    QueryResultsFormat,
    QuerySolutions,
    RdfFormat,
    serialize,
)
from pyoxigraph import QuadParser as Parsed
from pyoxigraph import QueryTriples as Triples

from biblift.rdf.terms import PREFIXES, XSD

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

TRIPLE_COLUMNS = ("subject", "predicate", "object")

_NUMBERS = {XSD + name for name in ("integer", "decimal", "double", "float")}


def write_answer(answer: Answer, format: str, out: IO[bytes]) -> None:
    """Write rows in one of ROW_FORMATS, or a graph in one of GRAPH_FORMATS, "csv" or "tsv"."""
    if isinstance(answer, QuerySolutions | QueryBoolean):
        answer.serialize(out, ROW_FORMATS[format])
    elif format in GRAPH_FORMATS:
        serialize(answer, out, GRAPH_FORMATS[format], prefixes=PREFIXES)
    elif format == "tsv":
        out.write(("\t".join(f"?{name}" for name in TRIPLE_COLUMNS) + "\n").encode())
        for triple in answer:
            out.write(f"{triple.subject}\t{triple.predicate}\t{triple.object}\n".encode())
    else:
        text = io.TextIOWrapper(out, encoding="utf-8", newline="")
        rows = csv.writer(text)
        rows.writerow(TRIPLE_COLUMNS)
        rows.writerows(map(plain, (t.subject, t.predicate, t.object)) for t in answer)
        text.detach()


def plain(term: object) -> str:
    """A term as a person reads it: no brackets, quotes or datatype; nothing if it is unbound."""
    if isinstance(term, NamedNode | Literal):
        return term.value
    return "" if term is None else str(term)


def is_number(term: object) -> bool:
    """Whether a term belongs in a column that is aligned to the right."""
    return isinstance(term, Literal) and term.datatype.value in _NUMBERS
