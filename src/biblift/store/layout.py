"""A store's folder: a manifest that names one snapshot, and snapshots that are still being read.

Replacing the manifest is the one step that changes a store. Whoever reads or builds a snapshot
holds a lease on it, a shared lock; a snapshot that is neither named nor leased can be removed.
"""

import json
import os
import re
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO

from biblift.errors import BibliftError, ServiceError, UsageError
from biblift.files.places import entries
from biblift.files.scratch import is_scratch, scratch_folder, try_lock, whole_file

FORMAT = 3
"""Formats differ only in the catalogue. For an older one, the server makes its own."""
MANIFEST = "biblift-store.json"

LEASE = "readers.lock"
_SNAPSHOT = re.compile(r"snapshot-[0-9a-f]{16}")


@dataclass(frozen=True)
class Manifest:
    base: str
    snapshot: str
    format: int = FORMAT


def read_manifest(folder: Path) -> Manifest:
    """The manifest of the store in `folder`."""
    try:
        text = (folder / MANIFEST).read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        problem = "is not a biblift store" if folder.exists() else "no such store"
        raise UsageError(f"{folder}: {problem}; `biblift load` builds one") from None
    except OSError as error:
        raise ServiceError(f"{folder}: cannot be read: {error.strerror}") from error
    with suppress(ValueError, KeyError, TypeError):
        fields = json.loads(text)
        if fields["format"] > FORMAT:
            raise UsageError(
                f"{folder}: the store has format {fields['format']}, and this version of biblift"
                f" reads format {FORMAT}; upgrade biblift"
            )
        if isinstance(fields["base"], str) and _SNAPSHOT.fullmatch(fields["snapshot"]):
            return Manifest(fields["base"], fields["snapshot"], fields["format"])
    raise damaged(folder, f"{MANIFEST} cannot be understood")


def damaged(folder: Path, cause: object) -> ServiceError:
    """The error for a store that cannot be opened."""
    return ServiceError(f"{folder}: the store is damaged ({cause}); load it again")


def version_of(folder: Path) -> tuple[int, int] | None:
    """A cheap stamp that changes with every load."""
    try:
        status = os.stat(f"{folder}/{MANIFEST}")
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns


def check_target(folder: Path) -> None:
    """Refuse to load into anything but a store that we understand, or a new or empty folder."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise UsageError(f"{folder}: is a file; --store takes a folder")
    if (folder / MANIFEST).exists():
        with suppress(ServiceError):  # Loading again is the cure for a damaged store.
            read_manifest(folder)
    elif not all(is_scratch(entry) or _is_snapshot(entry) for entry in entries(folder)):
        raise UsageError(
            f"{folder}: is neither empty nor a biblift store, so it was left alone;"
            " name a new folder with --store"
        )


def lease(snapshot: Path) -> BinaryIO:
    """Keep a snapshot from being removed until the returned file is closed.

    filelock's shared lock is an SQLite database, not a lock on a plain file such as a store has.
    """
    holder = (snapshot / LEASE).open("rb")
    if os.name == "posix":  # Windows itself refuses to move a folder whose files are open.
        import fcntl

        fcntl.flock(holder, fcntl.LOCK_SH)
    return holder


@contextmanager
def drafting(folder: Path) -> Iterator[Path]:
    """A new folder for the next snapshot of a store. Unless it is published, nothing changes."""
    check_target(folder)
    is_new = not folder.exists()
    try:
        folder.mkdir(exist_ok=True)
        prune(folder)
        with scratch_folder(folder) as scratch:
            (draft := scratch / "draft").mkdir()
            yield draft
    finally:
        prune(folder)
        if is_new:
            with suppress(OSError):
                folder.rmdir()  # Only succeeds if nothing was published.


@contextmanager
def publishing(draft: Path, folder: Path, base: str) -> Iterator[Callable[[], None]]:
    """A function that makes a finished draft the store's current snapshot, by one rename."""
    manifest = Manifest(base, f"snapshot-{secrets.token_hex(8)}")
    with whole_file(next_manifest := draft.parent / MANIFEST) as stream:
        stream.write(json.dumps(asdict(manifest), indent=2).encode())
    (draft / LEASE).touch()
    with lease(draft) as holder:
        if os.name != "posix":
            holder.close()
        draft.rename(folder / manifest.snapshot)
        yield partial(os.replace, next_manifest, folder / MANIFEST)


def unwritable(folder: Path, error: Exception) -> ServiceError:
    """The error for a snapshot that could not be made."""
    cause = getattr(error, "strerror", None) or error
    return ServiceError(f"{folder}: cannot be written, and is as it was: {cause}")


def prune(folder: Path) -> bool:
    """Remove the snapshots that nobody needs; false if an old one is still being read."""
    clean = True
    with suppress(OSError, BibliftError):
        for snapshot in filter(_is_snapshot, list(folder.iterdir())):
            if not _is_current(snapshot):
                clean &= _remove(snapshot)
    return clean


def _remove(snapshot: Path) -> bool:
    with (snapshot / LEASE).open("r+b") as holder:
        if not try_lock(holder.fileno()):
            return False
        # A load may have published it between the first look and the lock.
        if not _is_current(snapshot):
            if os.name != "posix":
                holder.close()
            with scratch_folder(snapshot.parent) as scratch:
                snapshot.rename(scratch / snapshot.name)
    return True


def _is_current(snapshot: Path) -> bool:
    folder = snapshot.parent
    return (folder / MANIFEST).exists() and read_manifest(folder).snapshot == snapshot.name


def _is_snapshot(path: Path) -> bool:
    return bool(_SNAPSHOT.fullmatch(path.name)) and (path / LEASE).is_file()
