"""BibTeX, RIS and tables become plain records, which then go the way of JSON."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from biblift.reading import limits
from biblift.reading.diagnosis import is_html, short
from biblift.reading.items import PassedOver, Problem, Recogniser, Value, may_be_data, unreadable
from biblift.reading.lists.tables import Table, table_in
from biblift.reading.streams import Stream, UnreadableError

Entries = Iterable[tuple[int, dict[str, Any]] | Problem]
"""Each record with its line."""
_BIBTEX = re.compile(
    rb"(?im)^(?:\xef\xbb\xbf)?[ \t]*+@(?:(?:string|preamble|comment)\s*+[{(]"
    rb"|[a-z]++\s*+[{(][^,=]{0,500}+,\s*+(?:%|[\w-]++\s*+=))"
)
_RIS = re.compile(rb"(?m)^(?:\xef\xbb\xbf)?[ \t]*+TY[ \t]++- ")
_TEXT_LINE = re.compile(rb"(?m)^[ \t]*+[^%\s]")
_LONGEST_PREFACE = 6
_LIST_NAME = re.compile(r"(?i)\.(?:bib(?:tex)?|ris)(?:\.\w{2,4})?$")
_TABLE_NAME = re.compile(r"(?i)(?:^|/)[^./][^/]*\.(?:[ct]sv|tab)(?:\.(?:gz|zstd?|xz|bz2))?$")
_DOI = re.compile(r"(?i)(?:doi:|https?://(?:dx\.)?doi\.org/)?10\.\d{4,9}/\S+")
_NAMED_COLUMNS = 12


def list_in(
    file: str, stream: Stream, sources: Recogniser[Any], *, found: bool
) -> Iterator[Value | Problem | PassedOver] | None:
    """What is in a list; None if the text is none. A `found` file may be something else."""
    head = stream.head
    if is_html(head) or (found and not (may_be_data(file) or _TABLE_NAME.search(file))):
        return None
    # A note or a web page may quote an entry, as in "Please cite".
    preface = len(head) if _LIST_NAME.search(file) else _LONGEST_PREFACE
    starts = {form: form.search(head) for form in (_BIBTEX, _RIS)}
    forms = {
        start.start(): form
        for form, start in starts.items()
        if start and len(_TEXT_LINE.findall(head, 0, start.start())) <= preface
    }
    if forms and forms[min(forms)] is _BIBTEX:
        from biblift.reading.lists.bibtex import bibtex_entries

        return _values(file, bibtex_entries(file, stream))
    if forms:
        from biblift.reading.lists.ris import ris_entries

        return _values(file, ris_entries(file, stream))
    if table := table_in(stream, lambda table: sources.headings(table.columns, table.sample)):
        table.columns = sources.headings(table.columns, table.sample)
        return _values(file, table.records(file, stream))
    table = table_in(stream)
    if table is None or (len(table.columns) < 2 and not _has_dois(table)):
        return None
    if not found:
        return iter([unreadable(file, f"is {_unknown(table)}", table.line)])
    # The first line of any other text is not quoted: a folder may hold files with secrets.
    lists_works = _has_dois(table) or "title" in map(str.lower, table.columns)
    if lists_works or _TABLE_NAME.search(file):
        return iter([PassedOver(file, _unknown(table) if lists_works else "a table").suspected()])
    return None


def _values(file: str, entries: Entries) -> Iterator[Value | Problem | PassedOver]:
    line = 0
    try:
        for entry in entries:
            if isinstance(entry, Problem):
                line = entry.line
                yield entry
            elif len(data := msgspec.json.encode(entry[1])) > limits.RECORD_BYTES:
                start = data[:1000].decode(errors="ignore")
                yield Problem(file, line := entry[0], limits.TOO_LARGE, start)
            else:
                yield Value(file, line := entry[0], data)
    except UnreadableError as error:
        yield unreadable(file, error, line + 1)
    else:
        if not line:
            yield PassedOver(file, "a list without entries")


def _has_dois(table: Table) -> bool:
    return any(_DOI.fullmatch(cell) for row in table.sample for cell in row)


def _unknown(table: Table) -> str:
    names = [f'"{short(each, 40)}"' for each in table.columns if each and "@" not in each]
    listed = ", ".join(names[:_NAMED_COLUMNS]) + ", …" * (len(names) > _NAMED_COLUMNS)
    way_in = "--mapping adds a source"
    if _has_dois(table):
        way_in += ', and "biblift fetch crossref --doi-file FILE" gets the records of its DOIs'
    return f"a table that no mapping knows, with the columns {listed}; {way_in}"
