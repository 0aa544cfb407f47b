"""The files under a folder, without those that biblift has put there itself."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path

from biblift.files.scratch import is_scratch
from biblift.reading.items import PassedOver, Problem, unreadable
from biblift.reading.streams import name_of, stamp_of

Entry = Path | PassedOver | Problem

_STORE_MARK = "biblift-store.json"
_OUTPUT = "an output of this run"
_REJECTS = "a rejects file; name it to read it"


def entries_of(path: Path, ignore: Collection[Path]) -> list[Entry]:
    """A file itself, or what a folder holds. What a run leaves there does not change the list."""
    if not path.is_dir():
        return [path]
    return [each for each in walk(path, ignore) if not _is_left_by_a_run(each)]


def _is_left_by_a_run(entry: Entry) -> bool:
    if not isinstance(entry, PassedOver):
        return False
    return entry.reason in (_OUTPUT, _REJECTS) or Path(entry.file).name.startswith(".biblift")


def mark_of(entry: Entry) -> object:
    """Differs if the entry has changed. Nothing tells whether a pipe will hold the same again."""
    if not isinstance(entry, Path):
        return entry
    return str(entry), os.path.realpath(entry), stamp_of(entry) or os.urandom(16)


def own_file(name: str) -> str | None:
    """Why a file of this name is passed over unseen in a folder or archive, if it is."""
    if name.endswith(".rejects.jsonl"):
        return _REJECTS
    return None


def walk(folder: Path, ignore: Collection[Path]) -> Iterator[Entry]:
    """The regular files under a folder. Links are followed, but no folder is entered twice."""
    return _walk(folder, {os.path.realpath(path) for path in ignore}, set())


def files_in(folder: Path, ignore: Collection[Path]) -> Iterator[Path]:
    return (each for each in walk(folder, ignore) if isinstance(each, Path))


def _walk(folder: Path, ignore: set[str], seen: set[str]) -> Iterator[Entry]:
    real = os.path.realpath(folder)
    seen.add(real)
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        yield unreadable(name_of(folder), f"cannot be read: {error.strerror}")
        return
    for entry in entries:
        path = folder / entry.name
        target = os.path.realpath(path) if entry.is_symlink() else os.path.join(real, entry.name)
        if is_scratch(path) or _is_lock(path):
            continue
        if target in ignore:
            yield PassedOver(name_of(path), _OUTPUT)
        elif os.path.isdir(path):
            if reason := "a folder read already" if target in seen else _own_folder(path):
                yield PassedOver(name_of(path), reason)
            else:
                yield from _walk(path, ignore, seen)
        elif reason := own_file(entry.name):
            yield PassedOver(name_of(path), reason)
        elif os.path.isfile(path):
            yield path
        elif os.path.exists(path) or entry.name.startswith("."):
            yield PassedOver(name_of(path), "no regular file")
        else:
            # What a broken link led to may have been records, on a disk that is not mounted.
            yield unreadable(
                name_of(path), "cannot be read: it leads to nothing that can be opened"
            )


def _is_lock(path: Path) -> bool:
    return path.name.startswith(".biblift-") and path.suffix == ".lock"


def _own_folder(path: Path) -> str | None:
    if path.name.startswith(".") or path.name == "__MACOSX":
        return "a hidden folder"
    return "a store of biblift's" if os.path.exists(path / _STORE_MARK) else None
