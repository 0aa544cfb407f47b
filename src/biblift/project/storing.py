"""A kept build's store, which is an earlier one changed by the difference where there is one."""

import shutil
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from pathlib import Path

from msgspec import DecodeError

from biblift.files.scratch import scratch_folder
from biblift.files.seals import is_sealed, seal
from biblift.progress import Progress
from biblift.project.kept import Contents, Kept, alone, contents_of, parts_of, sealed_builds
from biblift.tables.workfolder import new_file
from biblift.writing.packed import frames
from biblift.writing.parts import Target, part_writer

_MOST_CHANGED = 0.1
"""The share of the descriptions beyond which a full load is quicker."""


def store_of(kept: Kept, build: Callable[[Path], object], progress: Progress | None) -> Path:
    """`build` makes a changeable store of the whole graph, should that be needed."""
    store, home = kept.folder / "store", kept.folder.parent.parent
    if not is_sealed(store):
        with alone(home, progress):
            if not is_sealed(store):
                shutil.rmtree(store, ignore_errors=True)
                if not _changed(kept, sealed_builds(home), progress):
                    build(store)
                seal(store)
    return store


def _changed(kept: Kept, builds: list[Path], progress: Progress | None) -> bool:
    from biblift.store.changing import change_store

    now = kept.contents
    earlier = next((x for x in builds if is_sealed(x / "store") and _compares(x, now)), None)
    if earlier is None:
        return False
    both = parts_of(earlier), parts_of(kept.folder)
    old, new = map(_digests, both)
    subjects = {subject for subject, _ in old ^ new}
    if len(subjects) > max(_MOST_CHANGED * len(new), 1000):
        return False
    with scratch_folder(kept.folder) as scratch:
        files = scratch / "old.nt", scratch / "new.nt"
        for parts, file in zip(both, files, strict=True):
            _write_descriptions(parts, subjects, file)
        return change_store(earlier / "store", kept.folder / "store", now.base, *files, progress)


def _compares(build: Path, now: Contents) -> bool:
    """The statements of RDF inputs are in no description, so their difference is not known."""
    with suppress(DecodeError):
        then = contents_of(build)
        return then.reading == now.reading and not (then.has_rdf or now.has_rdf)
    return False


def _digests(parts: Iterable[Path]) -> set[tuple[str, bytes]]:
    return {
        pair for each in frames(parts) for pair in zip(each.subjects, each.digests, strict=True)
    }


def _write_descriptions(parts: Iterable[Path], subjects: Collection[str], path: Path) -> None:
    with new_file(path) as file, part_writer(file, Target()) as write:
        for frame in frames(parts):
            if places := [at for at, each in enumerate(frame.subjects) if each in subjects]:
                write(frame.descriptions(places))
