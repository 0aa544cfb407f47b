"""Files of DOIs, as editors and spreadsheets save them."""

import csv
import io
import re
from itertools import takewhile
from pathlib import Path

from biblift.errors import UsageError
from biblift.mapping.functions.identifiers import cited_dois, doi
from biblift.reading.text import read_text

_DELIMITERS = "\t,;|"
_HEADING = re.compile(r"(?i)\W*(dois?|di|doi[ _-]?(url|link))\W*").fullmatch
_REMARK = re.compile(r"\s*(#(\s|#|$|10\.|http)|sep=.$)").match
_HAS_DOI = re.compile(r"10\.[0-9]{4,9}(/|%2[fF])").search
_START = r"(?:(?:https?://)?(?:dx\.|www\.)?doi\.org/|doi: ?)?10\.[0-9]{4,9}/"
_SICI_END = re.compile(r"(?i)(?<=\.co);(?=2-)")
"""The semicolon that belongs to DOIs like 10.5555/(sici)…3.0.co;2-x."""

BETWEEN_DOIS = re.compile(rf"(?i)(?<!doi:)[,;|\s](?={_START})")

_Row = tuple[int, list[str]]


def read_dois(path: Path) -> tuple[list[str], list[str]]:
    """The DOIs of a list or table, and a message for each row that has none."""
    text = _SICI_END.sub("\0", read_text(path))
    dois, problems = [], []
    for line, cells in _doi_column(text, path) or _lines(text):
        found = [each for cell in cells for each in _dois_in(cell)]
        dois += found
        if not found:
            what = " ".join(cells).strip()[:60]
            problems.append(f"{path}:{line}: has no DOI" + (f": {what!r}" if what else ""))
    if not dois:
        raise UsageError(f"{path}: holds no DOI; it should have one a line, or a column named DOI")
    return dois, problems


def _dois_in(cell: str) -> list[str]:
    parts = (part.strip().strip("'\"‘’“”").rstrip(",;") for part in BETWEEN_DOIS.split(cell))
    texts = [part.replace("\0", ";") for part in parts if _HAS_DOI(part)]
    # Among other words, as in a bibliography, a full stop or bracket after it is not part of it.
    exact = list(filter(None, map(doi, texts))) if len(cell.split()) == 1 else []
    return exact or cited_dois(texts)


def _doi_column(text: str, path: Path) -> list[_Row]:
    """The cells under a heading like "DOI", if there is one; other columns may cite DOIs too."""
    lines = text.split("\n")
    for number, line in enumerate(takewhile(lambda line: not _HAS_DOI(line), lines), 1):
        for delimiter in _DELIMITERS:
            headings = _cells(line, delimiter)
            column = next((n for n, cell in enumerate(headings) if _HEADING(cell)), None)
            if column is not None and len(headings) > 1:
                rows = _table("\n".join(lines[number:]), delimiter, number, path)
                return [(at, row[column : column + 1]) for at, row in rows if _says_something(row)]
    return []


def _table(text: str, delimiter: str, skipped: int, path: Path) -> list[_Row]:
    rows: list[_Row] = []
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        rows.extend((skipped + reader.line_num, row) for row in reader)
    except csv.Error as error:
        # Tab-separated exports do not quote, and their titles may begin with a quotation mark.
        if delimiter == "\t":
            return list(enumerate((line.split("\t") for line in text.split("\n")), skipped + 1))
        line = (rows[-1][0] if rows else skipped) + 1
        raise UsageError(f"{path}:{line}: this row is not well-formed CSV: {error}") from None
    return rows


def _lines(text: str) -> list[_Row]:
    lines = text.split("\n")
    # A comma or semicolon may be part of a DOI, but not of every DOI in a file.
    with_doi = [line for line in lines if _HAS_DOI(line) and not _REMARK(line)]
    delimiter = next((one for one in _DELIMITERS if all(one in line for line in with_doi)), "\t")
    rows = ((number, _cells(line, delimiter)) for number, line in enumerate(lines, 1))
    return [row for row in rows if _says_something(row[1]) and not _REMARK(lines[row[0] - 1])]


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return line.split(delimiter)


def _says_something(cells: list[str]) -> bool:
    text = "".join(cells).strip(f" {_DELIMITERS}")
    return bool(text.strip()) and not _HEADING(text) and not (len(cells) == 1 and _REMARK(text))
