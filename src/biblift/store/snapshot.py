"""Reading a store: its graph, its search index, and the counts that were taken at the load."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from pyoxigraph import QuerySolutions, Store

from biblift.rdf.terms import PREFIXES
from biblift.store import layout
from biblift.store.search import SearchIndex

BARE_VOLUME = (
    "?s a dblp:Editorship ; dblp:numberOfCreators 0 MINUS { ?s prov:wasDerivedFrom ?record }"
)
"""Proceedings that are known only from their papers. They do not count as publications."""

_TOP_VENUES = 10

GRAPH = "oxigraph"
SEARCH = "search.sqlite"
SUMMARY = "summary.json"


@dataclass(frozen=True)
class Summary:
    """A graph's counts, for the home page and for VoID."""

    loaded: str
    triples: int
    classes: dict[str, int]
    """Class IRI -> its instances."""
    bare_volumes: dict[str, int]
    """Class IRI -> how many of those instances are bare volumes."""
    years: dict[str, int]
    """Year -> publications."""
    venues: dict[str, int]
    """The IRIs of the largest streams -> their publications."""


def summarise(graph: Store) -> Summary:
    """Count what is in a graph."""
    not_bare = f"MINUS {{ {BARE_VOLUME} }}"
    return Summary(
        loaded=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        triples=len(graph),
        classes=_counts(graph, "?s a ?key", "isIRI(?key)"),
        bare_volumes=_counts(graph, f"{{ {BARE_VOLUME} }} ?s a ?key", "isIRI(?key)"),
        years=_counts(graph, f"?s dblp:yearOfPublication ?key {not_bare}", "isLiteral(?key)"),
        venues=_counts(
            graph, f"?s dblp:publishedInStream ?key {not_bare}", "isIRI(?key)", _TOP_VENUES
        ),
    )


def _counts(graph: Store, pattern: str, condition: str, limit: int = 10_000) -> dict[str, int]:
    rows = graph.query(
        f"SELECT ?key (COUNT(*) AS ?n) {{ {pattern} }} GROUP BY ?key HAVING ({condition})"
        f" ORDER BY DESC(?n) ?key LIMIT {limit}",
        prefixes=PREFIXES,
    )
    assert isinstance(rows, QuerySolutions)
    return {row["key"].value: int(row["n"].value) for row in rows}


class Snapshot:
    """A store as it was when it was opened. Later loads do not touch it while the object lives."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        while True:
            self.version = layout.version_of(folder)
            manifest = layout.read_manifest(folder)
            self.base = manifest.base
            self._path = folder / manifest.snapshot
            try:
                self._lease = layout.lease(self._path)
                self.graph = Store.read_only(str(self._path / GRAPH))
                return
            except (OSError, RuntimeError) as error:
                # Unless a load has replaced it just now, it should have been there.
                if layout.read_manifest(folder) == manifest:
                    raise layout.damaged(folder, error) from error

    @cached_property
    def search(self) -> SearchIndex:
        return SearchIndex(self._path / SEARCH)

    @cached_property
    def summary(self) -> Summary:
        try:
            return Summary(**json.loads((self._path / SUMMARY).read_bytes()))
        except (OSError, ValueError, TypeError) as error:
            raise layout.damaged(self.folder, error) from error


_open: dict[Path, Snapshot] = {}


def current(folder: Path) -> Snapshot:
    """The store's newest snapshot, which a worker keeps open between calls."""
    snapshot = _open.get(folder)
    if snapshot is None or snapshot.version != layout.version_of(folder):
        snapshot = _open[folder] = Snapshot(folder)
    return snapshot
