"""Making a store from another one, with which it shares the files that stay the same."""

import json
import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from itertools import chain
from pathlib import Path

from pyoxigraph import Quad, RdfFormat, Store, parse

from biblift import workers
from biblift.errors import BibliftError, ServiceError
from biblift.files.seals import digest_of
from biblift.progress import Progress
from biblift.store import layout, pairs
from biblift.store.additions import save_additions
from biblift.store.catalogue import Node
from biblift.store.cataloguing import begin_catalogue, finish_catalogue
from biblift.store.snapshot import ADDITIONS, CATALOGUE, GRAPH, PAIRS, SUMMARY, Snapshot, summarise

_CHANGES = "changes.json"
_MOST_PILED_UP = 0.1
"""The share of a graph's triples that may have been added or removed since it was built.

RocksDB merges the differences as they come, so joins take a quarter longer after one change and a
third longer at this limit. It never drops the text of what was removed: only a full build does.
"""
_FEW_TRIPLES = 20_000
"""So many differences are never too many."""
_MOST_BYTES = 40 * 2**20
"""A difference is held in memory."""


def mark_changeable(draft: Path, piled_up: int = 0) -> None:
    """Note how many triples have changed since the full build, and how to know sound pairs."""
    state = {"piled_up": piled_up, "pairs": digest_of(draft / PAIRS)}
    (draft / _CHANGES).write_text(json.dumps(state))


def change_store(
    earlier: Path,
    folder: Path,
    base: str,
    old: Path,
    new: Path,
    progress: Progress | None = None,
) -> bool:
    """Make a store in `folder` from `earlier`, which this version of biblift built as changeable.

    `old` and `new` are N-Triples files with all statements of the subjects that differ.
    False means that nothing was made, and that a full build is needed or would be better.
    """

    def tell(done: float) -> None:
        if progress:
            progress("Loading", done, 1)

    try:
        if old.stat().st_size + new.stat().st_size > _MOST_BYTES:
            return False
        with layout.drafting(folder) as draft:
            tell(0)
            if not workers.call(partial(_change, earlier, draft, old, new), on_step=tell):
                return False
            with layout.publishing(draft, folder, base) as publish:
                publish()
    except (OSError, ServiceError):  # If `folder` is at fault, the full build will say so.
        return False
    tell(1)
    return True


@contextmanager
def drafted_site(store: Path, site: Path, added: Mapping[str, str]) -> Iterator[Callable[[], None]]:
    """Prepare a copy of `store` in the store folder `site`, with the times when works were added.

    The function that is given publishes it, by one rename. Without that, `site` stays as it was.
    """
    snapshot = Snapshot(store)
    with ExitStack() as stack:
        try:
            site.parent.mkdir(parents=True, exist_ok=True)
            draft = stack.enter_context(layout.drafting(site))
            _copy_graph(snapshot, draft)
            for name in (CATALOGUE, SUMMARY):
                _share(snapshot.path / name, draft / name)
            save_additions(draft / ADDITIONS, draft / CATALOGUE, added)
            publish = stack.enter_context(layout.publishing(draft, site, snapshot.base))
        except (OSError, sqlite3.Error, ServiceError) as error:
            raise layout.unwritable(site, error) from error
        del snapshot  # Lets go of `store`.
        yield publish


def _change(earlier: Path, draft: Path, old: Path, new: Path) -> bool:
    """In a worker: fill the draft, unless the earlier store does not lend itself to that."""
    try:
        snapshot = Snapshot(earlier)
        state = json.loads((snapshot.path / _CHANGES).read_bytes())
        if state["pairs"] != digest_of(snapshot.path / PAIRS):
            return False
        after = _in_memory(_statements(new))
        subjects = {s for s, *_ in chain(_statements(old), after) if isinstance(s, Node)}
        stated = (snapshot.graph.quads_for_pattern(subject, None, None) for subject in subjects)
        before = _in_memory(chain.from_iterable(stated))
        gone = [quad for quad in before if quad not in after]
        come = [quad for quad in after if quad not in before]
        summary = snapshot.summary.after(summarise(before), summarise(after))
        piled_up = state["piled_up"] + len(gone) + len(come)
        if not summary or piled_up > max(_MOST_PILED_UP * summary.triples, _FEW_TRIPLES):
            return False
        _copy_graph(snapshot, draft)
        if subjects:
            graph = _changed_graph(draft, gone, come)
            workers.report_step(0.2)
            shutil.copyfile(snapshot.path / PAIRS, draft / PAIRS)
            with closing(begin_catalogue(draft / CATALOGUE, draft / PAIRS)) as catalogue:
                pairs.renew(catalogue, graph, subjects, new.read_bytes())
                finish_catalogue(catalogue)
        else:
            for name in (CATALOGUE, PAIRS):
                _share(snapshot.path / name, draft / name)
        summary.save(draft)
        mark_changeable(draft, piled_up)
    except (BibliftError, OSError, RuntimeError, ValueError, KeyError, TypeError, sqlite3.Error):
        return False
    return True


def _statements(file: Path) -> Iterator[Quad]:
    """Blank nodes keep their labels, which they would not with `Store.load`."""
    return parse(path=file, format=RdfFormat.N_TRIPLES, lenient=True)


def _in_memory(quads: Iterator[Quad]) -> Store:
    part = Store()
    part.extend(quads)
    return part


def _changed_graph(draft: Path, gone: list[Quad], come: list[Quad]) -> Store:
    graph = Store(draft / GRAPH)
    for quad in gone:
        graph.remove(quad)
    graph.extend(come)
    graph.flush()
    return graph


def _copy_graph(snapshot: Snapshot, draft: Path) -> None:
    """RocksDB, which holds the graph, never writes to a table file again. The rest is small."""
    (draft / GRAPH).mkdir()
    for file in (snapshot.path / GRAPH).iterdir():
        if not file.name.startswith("LOG"):
            (_share if file.suffix == ".sst" else _copy)(file, draft / GRAPH / file.name)


def _share(file: Path, target: Path) -> None:
    try:
        os.link(file, target)
    except OSError:  # Not every file system has hard links.
        _copy(file, target)


def _copy(file: Path, target: Path) -> None:
    shutil.copyfile(file, target)
    with target.open("r+b") as copy:
        os.fsync(copy.fileno())
