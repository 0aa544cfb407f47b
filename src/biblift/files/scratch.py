"""Scratch folders, and output that is drafted in one so that it appears whole or not at all.

A scratch folder is locked while its process lives, so a later run can remove what a killed one
left behind.
"""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from biblift.errors import ServiceError, UsageError
from biblift.files.places import is_within

_PREFIX = ".biblift-tmp-"
_OWNER = "owner.lock"


def try_lock(descriptor: int) -> bool:
    """Lock an open file until it is closed; false if another process holds it."""
    from filelock import lock_descriptor  # Slow to import, and a query's worker locks nothing.

    return lock_descriptor(descriptor, blocking=False)


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """A new folder in `parent` (default: the system's temporary folder), removed afterwards."""
    parent = parent or Path(tempfile.gettempdir())
    _sweep(parent)
    try:
        folder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent))
    except OSError as error:
        raise ServiceError(f"{parent}: cannot write here: {error.strerror}") from error
    try:
        with open(folder / _OWNER, "wb", buffering=0) as owner:
            # A sweep ignores an empty lock file, so it cannot take the lock before we do.
            try_lock(owner.fileno())
            owner.write(b"\n")
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def is_scratch(path: Path) -> bool:
    """Whether `path` is one of our temporary folders."""
    return path.name.startswith(_PREFIX)


def _sweep(parent: Path) -> None:
    for folder in parent.glob(f"{_PREFIX}*"):
        abandoned = False
        with suppress(OSError), open(folder / _OWNER, "r+b") as owner:
            abandoned = os.fstat(owner.fileno()).st_size > 0 and try_lock(owner.fileno())
        if abandoned:
            shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def whole_file(path: Path | None) -> Iterator[BinaryIO]:
    """A stream whose bytes replace `path` once the block ends well. None is standard output."""
    try:
        if path is None:
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        elif path.exists() and not path.is_file():
            # A device or a named pipe cannot be replaced, only written to.
            with path.open("wb") as stream:
                yield stream
        else:
            target = path.resolve()
            with scratch_folder(target.parent) as scratch:
                draft = scratch / "draft"
                with draft.open("wb") as stream:
                    yield stream
                    stream.flush()
                    os.fsync(stream.fileno())
                if target.exists():
                    shutil.copymode(target, draft)
                draft.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        place = path or "standard output"
        raise ServiceError(f"{place}: cannot be written: {error.strerror or error}") from error


def check_output(path: Path, inputs: Iterable[Path], *, folder: bool = False) -> None:
    """Refuse, before any work is done, an output that cannot be written or would eat an input."""
    if path.is_dir() and not folder:
        raise UsageError(f"{path}: is a folder; name a file")
    if not path.resolve().parent.is_dir():
        raise UsageError(f"{path}: the folder {path.parent} does not exist")
    for source in inputs:
        if is_within(source, path):
            raise UsageError(f"{path}: is both input and output; choose another output")
