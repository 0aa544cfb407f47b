"""The statements that the catalogue is made from, as temporary tables of subjects and objects.

The frequent ones are picked from the N-Triples while those are loaded. Reading them back from the
graph costs five times as much, since Oxigraph looks each term up on disk.
"""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice

from pyoxigraph import NamedNode, QuerySolutions, RdfFormat, Store, serialize

from biblift.rdf.terms import PREFIXES, term_of, text_of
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

_KEYS = {text_of(term_of(key)): key for key in _TEXTS | _LINKS}
_LINE = re.compile(
    rf"""\n [ \t]*+ (?: <([^>]*+)> | _:([^\s<]++) ) [ \t]*+
    <({"|".join(map(re.escape, _KEYS))})> [ \t]*+
    (?: <(?!<)([^>]*+)> | _:([^\s#]*[^\s#.]) | "((?>[^"\\]++|\\.)*+)" )""",
    re.VERBOSE,
)
_CHUNK_TRIPLES = 100_000


def create_tables(database: sqlite3.Connection) -> None:
    for table in {*_TEXTS.values(), *_LINKS.values(), *_PATTERNS}:
        database.execute(f"CREATE TEMP TABLE {table} (s, o)")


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
        database.executemany(f"INSERT INTO {table} VALUES (?, ?)", rows)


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
        database.executemany(f"INSERT INTO {table} VALUES (?, ?)", values)
