"""The statements that the catalogue is made from, as tables of subjects and objects.

The frequent ones are picked from the N-Triples while those are loaded. Reading them back from the
graph costs five times as much, since Oxigraph looks each term up on disk.

Pairs are gathered as they come, and then settle into tables that are sorted and have no repeats.
So the catalogue depends on the graph alone, and not on the order in which statements arrived.
"""

import json
import re
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import chain, islice
from pathlib import Path

from pyoxigraph import NamedNode, Quad, QuerySolutions, RdfFormat, Store, parse, serialize

from biblift.rdf.nodes import named
from biblift.rdf.terms import PREFIXES, term_of, text_of
from biblift.store import search
from biblift.store.catalogue import Node
from biblift.store.groups import WORK_CLASSES

_TEXTS = {
    "dblp:title": "title",
    "dblp:yearOfPublication": "year",
    "schema:genre": "genre",
    "dblp:publishedIn": "venue",
    "dblp:publishedInJournalVolume": "volume",
    "dblp:publishedInSeriesVolume": "volume",
    "dblp:publishedInJournalVolumeIssue": "issue",
    "dblp:pagination": "pages",
    "dblp:creatorName": "person_name",
}
_LINKS = {
    "dblp:authoredBy": "created",
    "dblp:editedBy": "created",
    "dblp:publishedInStream": "stream",
    "dblp:listedOnTocPage": "contents",
    "dblp:publishedAsPartOf": "parts",
    "dblp:signaturePublication": "signed",
    "dblp:signatureInstitution": "affiliation",
    "schema:affiliation": "affiliation",
    "schema:parentOrganization": "parent",
    "schema:funder": "funded",
    "schema:about": "about",
}
"""Predicate -> its table."""


def _any_of(*patterns: str) -> str:
    return " UNION ".join(f"{{ {pattern} }}" for pattern in patterns)


_PATTERNS = {
    "class": _any_of(*(f"?s a dblp:{name} BIND ('{name}' AS ?o)" for name in WORK_CLASSES)),
    # Proceedings that are known only from their papers do not count as publications.
    "bare": """?s a dblp:Editorship ; dblp:numberOfCreators 0
        FILTER NOT EXISTS { ?s prov:wasDerivedFrom ?record } BIND ('' AS ?o)""",
    "published": "?s dct:isVersionOf ?o FILTER EXISTS { ?o dblp:title ?title }",
    "citing": "{ SELECT ?o { ?o dblp:title ?title } } LATERAL { ?s cito:cites ?o }",
    "series": "?s a dblp:Series BIND ('' AS ?o)",
    "institution": "?s a dblp:Institution BIND ('' AS ?o)",
    "stream_name": _any_of(
        "?s dblp:streamTitle ?o", "?s dblp:iso4 ?o", "?s a dblp:Stream ; rdfs:label ?o"
    ),
    "organisation_name": _any_of(
        "?s a schema:Organization ; schema:name ?o",
        "?s dblp:primaryInstitutionName ?o",
        "?s dblp:institutionName ?o",
        "?s a dblp:Institution BIND ('' AS ?o)",  # It may have no name.
    ),
}
"""Table -> the pattern that fills it from the graph."""

_BETWEEN_WORKS = {"published": "dct:isVersionOf", "citing": "cito:cites"}
"""The only patterns that look beyond their subject, at the title of what this predicate names."""

_TABLES = sorted({*_TEXTS.values(), *_LINKS.values(), *_PATTERNS})

_FOR_SEARCH = {
    "title": {"words": "indexed_name", "sort_key": "indexed"},
    "venue": {"words": "indexed_venue"},
    "person_name": {"words": "indexed_name"},
    "stream_name": {"words": "indexed_name", "short": "indexed_short_names"},
    "organisation_name": {"words": "indexed_name", "short": "indexed_short_names"},
}
"""Table -> further columns, each with the function of `search` that makes it from the object."""

_KEYS = {text_of(term_of(key)): key for key in _TEXTS | _LINKS}
_LINE = re.compile(
    rf"""\n [ \t]*+ (?: <([^>]*+)> | _:([^\s<]++) ) [ \t]*+
    <({"|".join(map(re.escape, _KEYS))})> [ \t]*+
    (?: <(?!<)([^>]*+)> | _:([^\s#]*[^\s#.]) | "((?>[^"\\]++|\\.)*+)" )""",
    re.VERBOSE,
)
_CHUNK_TRIPLES = 100_000


def create_tables(database: sqlite3.Connection, kept: Path | None = None) -> None:
    """The settled pairs are in the file `kept`, which may have some already, or are temporary."""
    database.execute("ATTACH ? AS pairs", [str(kept or "")])
    database.executescript(
        "PRAGMA pairs.journal_mode = OFF; PRAGMA pairs.synchronous = OFF;"
        "PRAGMA pairs.cache_size = -65536"
    )
    for table in _TABLES:
        more = _FOR_SEARCH.get(table, {})
        for function in more.values():
            database.create_function(function, 1, getattr(search, function))
        columns = ", ".join(["s", "o", *more, "PRIMARY KEY (s, o)"])
        database.execute(f"CREATE TABLE IF NOT EXISTS pairs.{table} ({columns}) WITHOUT ROWID")
        database.execute(f"CREATE TEMP TABLE new_{table} (s, o)")


def add_chunk(database: sqlite3.Connection, chunk: bytes) -> None:
    """Take the pairs from whole lines of N-Triples. Finding faults is left to the load."""
    lines = "\n" + chunk.decode(errors="replace").replace("\r", "\n")
    tables = defaultdict(list)
    for iri, blank, predicate, other_iri, other_blank, text in _LINE.findall(lines):
        subject, link = iri or blank, other_iri or other_blank
        if table := (_LINKS if link else _TEXTS).get(_KEYS[predicate]):
            value = link or text
            if "\\" in subject or "\\" in value:
                subject, value = text_of(f'"{subject}"'), text_of(f'"{value}"')
            tables[table].append((subject, value))
    for table, rows in tables.items():
        database.executemany(f"INSERT INTO new_{table} VALUES (?, ?)", rows)


def chunks_of(graph: Store) -> Iterator[bytes]:
    """What `add_chunk` needs of a graph whose files are not at hand."""
    quads = chain.from_iterable(graph.quads_for_pattern(None, NamedNode(p), None) for p in _KEYS)
    while chunk := serialize(islice(quads, _CHUNK_TRIPLES), format=RdfFormat.N_TRIPLES):
        yield chunk


def add_patterns(database: sqlite3.Connection, graph: Store) -> None:
    for table, pattern in _PATTERNS.items():
        query = f"SELECT ?s ?o {{ {{ {pattern} }} FILTER (!isTRIPLE(?o)) }}"
        rows = graph.query(query, prefixes=PREFIXES)
        assert isinstance(rows, QuerySolutions)
        values = ((row[0].value, row[1].value) for row in rows)
        database.executemany(f"INSERT INTO new_{table} VALUES (?, ?)", values)


def settle(database: sqlite3.Connection) -> None:
    """Move the gathered pairs into their tables."""
    for table in _TABLES:
        more = "".join(f", {function}(o)" for function in _FOR_SEARCH.get(table, {}).values())
        database.executescript(
            f"INSERT OR IGNORE INTO {table} SELECT s, o{more}"
            f" FROM (SELECT s, o FROM new_{table} ORDER BY s, o); DROP TABLE new_{table}"
        )


def renew(
    database: sqlite3.Connection, graph: Store, subjects: Collection[Node], new: bytes
) -> None:
    """Gather the pairs of subjects that have changed in a graph. `new` is their N-Triples."""
    asked = "(SELECT value FROM json_each(:changed))"
    changed = {"changed": json.dumps([subject.value for subject in subjects])}
    for table in _TABLES:
        either = f"OR o IN {asked}" if table in _BETWEEN_WORKS else ""
        database.execute(f"DELETE FROM {table} WHERE s IN {asked} {either}", changed)
    add_chunk(database, new)
    part = Store()
    part.extend(parse(new, RdfFormat.N_TRIPLES, lenient=True))
    part.extend([*_surroundings(part, graph, subjects)])
    add_patterns(database, part)


def _surroundings(part: Store, graph: Store, subjects: Collection[Node]) -> Iterator[Quad]:
    """What the patterns between works need to know of the subjects that did not change."""
    for link in map(named, _BETWEEN_WORKS.values()):
        for subject in subjects:
            yield from graph.quads_for_pattern(None, link, subject)
        for target in {quad.object for quad in part.quads_for_pattern(None, link, None)}:
            if isinstance(target, Node):
                yield from graph.quads_for_pattern(target, named("dblp:title"), None)
