"""All works of an exported graph as one list. The statements wait on disk, so memory stays flat."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import orjson

from biblift.errors import ServiceError
from biblift.files.database import open_scratch
from biblift.iris import is_made_up
from biblift.rdf.terms import PREFIXES, term_of, text_of
from biblift.writing.bibliography import write_list
from biblift.writing.entries import READ, Statements
from biblift.writing.streams import Write

_KEYS = {term_of(key): key for key in (*READ, "prov:wasDerivedFrom")}
_EDITORSHIP = f"{PREFIXES['dblp']}Editorship"


def write_all_works(
    parts: Iterable[Path], base: str, format: str, write: Write, spill: Path
) -> None:
    """List the works of the pipeline's N-Triples, the newest first. `spill` is a new file."""

    def lookup(iri: str) -> Statements:
        row = database.execute("SELECT statements FROM nodes WHERE iri = ?", [iri]).fetchone()
        return orjson.loads(row[0]) if row else {}

    try:
        with closing(open_scratch(spill)) as database:
            database.execute("CREATE TABLE nodes (iri, statements, is_work, year, title)")
            database.executemany("INSERT INTO nodes VALUES (?, ?, ?, ?, ?)", _rows(parts, base))
            database.execute("CREATE INDEX by_iri ON nodes (iri)")
            works = database.execute(
                "SELECT iri FROM nodes WHERE is_work ORDER BY year DESC, title, iri"
            )
            write_list(lookup, base, (iri for (iri,) in works), format, write)
    except sqlite3.Error as error:
        raise ServiceError(f"{spill.parent}: cannot write here: {error}") from error


def _rows(parts: Iterable[Path], base: str) -> Iterator[tuple[str, bytes, bool, str, str]]:
    """One for each subject; the pipeline writes a subject's statements together."""
    for part in parts:
        with part.open(encoding="utf-8", newline="\n") as lines:
            triples = (line.split(" ", 2) for line in lines)
            for subject, own in groupby(triples, itemgetter(0)):
                node: Statements = {}
                for _, predicate, rest in own:
                    if key := _KEYS.get(predicate):
                        node.setdefault(key, []).append(text_of(rest.removesuffix(" .\n")))
                for values in node.values():
                    values.sort()
                year = node.get("dblp:yearOfPublication", [""])[0]
                title = node.get("dblp:title", [""])[0].casefold()
                iri = text_of(subject)
                yield iri, orjson.dumps(node), _is_work(subject, node, base), year, title


def _is_work(term: str, node: Statements, base: str) -> bool:
    """A volume that is known only from its papers is none."""
    is_signed = "dblp:hasSignature" in node and not is_made_up(base, term)
    has_own_record = "prov:wasDerivedFrom" in node or is_signed
    is_volume = _EDITORSHIP in node.get("rdf:type", ())
    return "dblp:bibtexType" in node and (has_own_record or not is_volume)
