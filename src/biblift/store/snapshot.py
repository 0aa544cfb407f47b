"""Reading a store: its graph, its catalogue, and the counts that were taken at the load."""

import json
from collections import Counter
from contextlib import suppress
from dataclasses import asdict, dataclass, fields
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from pyoxigraph import QuerySolutions, Store

from biblift.errors import ServiceError
from biblift.files.scratch import whole_file
from biblift.store import layout
from biblift.store.additions import Additions
from biblift.store.catalogue import Catalogue

GRAPH = "oxigraph"
CATALOGUE = "catalogue.sqlite"
SUMMARY = "summary.json"
PAIRS = "pairs.sqlite"
"""Only in a store that can be changed."""
ADDITIONS = "additions.sqlite"
"""Only in a project's site."""

_MOST_CLASSES = 10_000


@dataclass(frozen=True)
class Summary:
    """A graph's counts, for the home page and for VoID."""

    loaded: str
    triples: int
    classes: dict[str, int]
    """Class IRI -> its instances."""

    def after(self, old: "Summary", new: "Summary") -> "Summary | None":
        """The counts once a part of the graph is replaced; None if not all classes were counted."""
        classes = Counter(self.classes) + Counter(new.classes) - Counter(old.classes)
        if max(len(self.classes), len(new.classes), len(classes)) >= _MOST_CLASSES:
            return None
        in_order = dict(sorted(classes.items(), key=lambda each: (-each[1], each[0])))
        return Summary(new.loaded, self.triples - old.triples + new.triples, in_order)

    def save(self, draft: Path) -> None:
        with whole_file(draft / SUMMARY) as stream:
            stream.write(json.dumps(asdict(self)).encode())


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
            self.path = folder / manifest.snapshot
            self.catalogue_file = self.path / CATALOGUE
            if scratch and manifest.format < layout.FORMAT:
                self.catalogue_file = scratch / manifest.snapshot
            try:
                self._lease = layout.lease(self.path)
                self.graph = Store.read_only(str(self.path / GRAPH))
                return
            except (OSError, RuntimeError) as error:
                # Unless a load has replaced it just now, it should have been there.
                if layout.read_manifest(folder) == manifest:
                    raise layout.damaged(folder, error) from error

    def open_files(self) -> None:
        """Open now what is otherwise opened at its first use. A fault shows only at that use."""
        with suppress(ServiceError):
            for reader in filter(None, (self.catalogue, self.additions)):
                reader.open()
            _ = self.summary

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.catalogue_file)

    @cached_property
    def additions(self) -> Additions | None:
        """When works were added, if the store knows."""
        return Additions(self.path / ADDITIONS) if (self.path / ADDITIONS).exists() else None

    @cached_property
    def summary(self) -> Summary:
        try:
            stored = json.loads((self.path / SUMMARY).read_bytes())
            return Summary(*(stored[field.name] for field in fields(Summary)))
        except (OSError, ValueError, TypeError, KeyError) as error:
            raise layout.damaged(self.folder, error) from error


_open: dict[Path, Snapshot] = {}


def current(folder: Path, scratch: Path) -> Snapshot:
    """The store's newest snapshot, which a worker keeps open between calls.

    If the store has been deleted, the files that are open still answer.
    """
    snapshot = _open.get(folder)
    if snapshot is None or layout.version_of(folder) not in (snapshot.version, None):
        snapshot = _open[folder] = Snapshot(folder, scratch)
        snapshot.open_files()
    return snapshot
