"""The files in a folder, in a fixed order, without what biblift itself has put there."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path

from biblift.files.scratch import is_scratch
from biblift.reading.items import PassedOver
from biblift.reading.units import Damage

_STORE_MARK = "biblift-store.json"


def name_of(path: Path | str) -> str:
    """A path as valid text, for messages and the rejects file."""
    return os.fsencode(path).decode(errors="backslashreplace")


def own_file(name: str) -> str | None:
    """Why a file of this name is passed over unseen in a folder or archive, if it is."""
    if name.endswith(".rejects.jsonl"):
        return "a rejects file; name it to read it"
    return None


def walk(folder: Path, ignore: Collection[Path]) -> Iterator[Path | PassedOver | Damage]:
    """The regular files under a folder. Links are followed, but no folder is entered twice."""
    return _walk(folder, {os.path.realpath(path) for path in ignore}, set())


def _walk(folder: Path, ignore: set[str], seen: set[str]) -> Iterator[Path | PassedOver | Damage]:
    real = os.path.realpath(folder)
    seen.add(real)
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        yield Damage(name_of(folder), 1, f"cannot be read: {error.strerror}")
        return
    for entry in entries:
        path = folder / entry.name
        target = os.path.realpath(path) if entry.is_symlink() else os.path.join(real, entry.name)
        if is_scratch(path):
            continue
        if target in ignore:
            yield PassedOver(name_of(path), "an output of this run")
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
            yield Damage(name_of(path), 1, "cannot be read: it leads to nothing that can be opened")


def _own_folder(path: Path) -> str | None:
    if path.name.startswith(".") or path.name == "__MACOSX":
        return "a hidden folder"
    return "a store of biblift's" if os.path.exists(path / _STORE_MARK) else None
