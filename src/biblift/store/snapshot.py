"""Reading a store."""

import json
from functools import cached_property
from pathlib import Path

from pyoxigraph import Store

from biblift.store import layout
from biblift.store.search import SearchIndex
from biblift.store.summary import Summary

GRAPH = "oxigraph"
SEARCH = "search.sqlite"
SUMMARY = "summary.json"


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
