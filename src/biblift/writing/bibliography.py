"""Lists of works in BibTeX, RIS, CSL-JSON and CSV: for `export`, `query` and the site alike."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache, partial
from typing import NamedTuple

import orjson
from pyoxigraph import BlankNode, Literal, NamedNode, Store

from biblift.rdf.terms import key_of
from biblift.writing.bibtex import as_bibtex
from biblift.writing.entries import Entry, Lookup, Name, Statements, entry_of
from biblift.writing.spreadsheet import BYTE_ORDER_MARK, as_text, csv_line
from biblift.writing.streams import Write

_RIS_AND_CSL_TYPES = {
    "Article": ("JOUR", "article-journal"),
    "Inproceedings": ("CPAPER", "paper-conference"),
    "Incollection": ("CHAP", "chapter"),
    "Reference": ("ENCYC", "entry-encyclopedia"),
    "Book": ("BOOK", "book"),
    "Editorship": ("EDBOOK", "book"),
    "Thesis": ("THES", "thesis"),
    "Report": ("RPRT", "report"),
    "WebPage": ("ELEC", "webpage"),
    "Data": ("DATA", "dataset"),
    "Informal": ("GEN", "article"),
}
_COLUMNS = (
    *("key", "type", "year", "title", "authors", "editors", "venue", "container"),
    *("volume", "issue", "pages", "publisher", "doi", "url", "publication"),
)
_DEGREES = {"mastersthesis": "Master's thesis"}
_MOST_REMEMBERED = 4096


def _as_ris(entry: Entry) -> str:
    first_page, last_page = entry.page_range
    # On a book, A2 would be the editor of its series.
    editor_tag = "A2" if entry.kind not in ("Book", "Editorship", "Report") else "ED"
    tags = [
        ("TY", _RIS_AND_CSL_TYPES[entry.kind][0]),
        ("ID", entry.key),
        *(("AU", _family_first(name)) for name in entry.authors),
        *((editor_tag, _family_first(name)) for name in entry.editors),
        ("TI", entry.title),
        ("T2", entry.container),
        ("J2", _short_name(entry)),
        ("T3", entry.series),
        ("PY", entry.year),
        ("DA", f"{entry.year}/{entry.month}//" if entry.year and entry.month else ""),
        ("VL", entry.volume),
        ("IS", entry.issue),
        ("ET", entry.edition),
        ("SP", first_page),
        ("EP", last_page),
        ("PB", entry.publisher),
        ("M3", _DEGREES.get(entry.bibtex_type, "")),
        *(("SN", each) for each in _standard_numbers(entry)),
        ("LA", entry.language),
        ("DO", entry.doi),
        ("UR", entry.url),
        ("AB", entry.abstract),
    ]
    return "".join(f"{tag}  - {value}\r\n" for tag, value in tags if value) + "ER  - \r\n\r\n"


def _standard_numbers(entry: Entry) -> list[str]:
    """EndNote and Zotero take those of a report for its number."""
    return [entry.number] if entry.kind == "Report" else entry.isbns or entry.issns


def _family_first(name: Name) -> str:
    """EndNote tells an organisation by a final comma, or by a first one that is doubled."""
    if name.is_group:
        return name.family.replace(",", ",,", 1) if "," in name.family else f"{name.family},"
    return ", ".join(filter(None, (name.family, name.given, name.suffix)))


def _short_name(entry: Entry) -> str:
    return entry.venue if entry.container not in ("", entry.venue) else ""


def _as_csl(entry: Entry) -> str:
    date = [int(part) for part in (entry.year, entry.month) if part.isdecimal()]
    item = {
        "id": entry.key,
        "type": _RIS_AND_CSL_TYPES[entry.kind][1],
        "title": entry.title,
        "author": [_csl_name(name) for name in entry.authors],
        "editor": [_csl_name(name) for name in entry.editors],
        "issued": {"date-parts": [date]} if entry.year.isdecimal() else None,
        "container-title": entry.container,
        "container-title-short": _short_name(entry),
        "collection-title": entry.series,
        "volume": entry.volume,
        "issue": entry.issue,
        "number": entry.number,
        "edition": entry.edition,
        "genre": _DEGREES.get(entry.bibtex_type),
        "page": entry.pages,
        "publisher": entry.publisher,
        "ISBN": ", ".join(entry.isbns),
        "ISSN": ", ".join(entry.issns),
        "DOI": entry.doi,
        "URL": entry.url,
        "abstract": entry.abstract,
        "language": entry.language,
    }
    return "\n" + orjson.dumps({key: value for key, value in item.items() if value}).decode()


def _csl_name(name: Name) -> dict[str, str]:
    if name.is_group:
        return {"literal": name.family}
    parts = {"family": name.family, "given": name.given, "suffix": name.suffix}
    return {part: text for part, text in parts.items() if text}


def _as_row(entry: Entry) -> str:
    authors, editors = ("; ".join(map(str, names)) for names in (entry.authors, entry.editors))
    cells = (
        *(entry.key, entry.kind, entry.year, entry.title, authors, editors, entry.venue),
        *(entry.container, entry.volume, entry.issue, entry.pages, entry.publisher),
        *(entry.doi, entry.url, entry.iri),
    )
    return csv_line(map(as_text, cells))


class Format(NamedTuple):
    extension: str
    media_type: str
    label: str
    text_of: Callable[[Entry], str]
    head: str = ""
    separator: str = ""
    foot: str = ""


FORMATS = {
    "bibtex": Format(".bib", "application/x-bibtex", "BibTeX", as_bibtex),
    "ris": Format(".ris", "application/x-research-info-systems", "RIS", _as_ris),
    "csl-json": Format(
        ".csl.json",
        "application/vnd.citationstyles.csl+json",
        "CSL-JSON",
        _as_csl,
        "[",
        ",",
        "\n]\n",
    ),
    "works-csv": Format(".csv", "text/csv", "CSV", _as_row, BYTE_ORDER_MARK + csv_line(_COLUMNS)),
}


def write_works(graph: Store, base: str, iris: Iterable[str], format: str, write: Write) -> int:
    """Write the publications among `iris`, in order and each once, and give their number."""
    return write_list(partial(statements_in, graph), base, dict.fromkeys(iris), format, write)


def write_list(lookup: Lookup, base: str, iris: Iterable[str], format: str, write: Write) -> int:
    """As `write_works`, for distinct IRIs and statements that are kept anywhere."""
    form, lookup = FORMATS[format], lru_cache(_MOST_REMEMBERED)(lookup)
    count = 0
    write(form.head.encode())
    for iri in iris:
        if entry := entry_of(iri, lookup, base):
            write(f"{form.separator if count else ''}{form.text_of(entry)}".encode())
            count += 1
    write(form.foot.encode())
    return count


_key_of = cache(key_of)


def statements_in(graph: Store, iri: str) -> Statements:
    """What a store says about an IRI; with the store given, a `Lookup`."""
    try:
        subject = BlankNode(iri[2:]) if iri.startswith("_:") else NamedNode(iri)
    except ValueError:  # A text stands where the schema has a link.
        return {}
    statements: Statements = {}
    for _, predicate, term, _ in graph.quads_for_pattern(subject, None, None):
        value = term.value if isinstance(term, NamedNode | Literal) else str(term)
        statements.setdefault(_key_of(predicate.value), []).append(value)
    return {key: sorted(values) for key, values in statements.items()}
