"""Reading a store: its graph, its catalogue, and the counts that were taken at the load."""

import json
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from pyoxigraph import QuerySolutions, Store

from biblift.store import layout
from biblift.store.catalogue import Catalogue

GRAPH = "oxigraph"
CATALOGUE = "catalogue.sqlite"
SUMMARY = "summary.json"

_MOST_CLASSES = 10_000


@dataclass(frozen=True)
class Summary:
    """A graph's counts, for the home page and for VoID."""

    loaded: str
    triples: int
    classes: dict[str, int]
    """Class IRI -> its instances."""


def summarise(graph: Store) -> Summary:
    """Count what is in a graph."""
    rows = graph.query(
        "SELECT ?class (COUNT(*) AS ?n) { ?s a ?class } GROUP BY ?class HAVING (isIRI(?class))"
        f" ORDER BY DESC(?n) ?class LIMIT {_MOST_CLASSES}"
    )
    assert isinstance(rows, QuerySolutions)
    return Summary(
        loaded=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        triples=len(graph),
        classes={row["class"].value: int(row["n"].value) for row in rows},
    )


class Snapshot:
    """A store as it was when it was opened. Later loads do not touch it while the object lives.

    The catalogue for a store of an older format is looked for in the folder `scratch`.
    """

    def __init__(self, folder: Path, scratch: Path | None = None) -> None:
        self.folder = folder
        while True:
            self.version = layout.version_of(folder)
            manifest = layout.read_manifest(folder)
            self.base = manifest.base
            self._path = folder / manifest.snapshot
            self.catalogue_file = self._path / CATALOGUE
            if scratch and manifest.format < layout.FORMAT:
                self.catalogue_file = scratch / manifest.snapshot
            try:
                self._lease = layout.lease(self._path)
                self.graph = Store.read_only(str(self._path / GRAPH))
                return
            except (OSError, RuntimeError) as error:
                # Unless a load has replaced it just now, it should have been there.
                if layout.read_manifest(folder) == manifest:
                    raise layout.damaged(folder, error) from error

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.catalogue_file)

    @cached_property
    def summary(self) -> Summary:
        try:
            stored = json.loads((self._path / SUMMARY).read_bytes())
            return Summary(*(stored[field.name] for field in fields(Summary)))
        except (OSError, ValueError, TypeError, KeyError) as error:
            raise layout.damaged(self.folder, error) from error


_open: dict[Path, Snapshot] = {}


def current(folder: Path, scratch: Path) -> Snapshot:
    """The store's newest snapshot, which a worker keeps open between calls."""
    snapshot = _open.get(folder)
    if snapshot is None or snapshot.version != layout.version_of(folder):
        snapshot = _open[folder] = Snapshot(folder, scratch)
    return snapshot
