"""Temporary files and folders that outlive no run, not even a killed one.

Each is locked while its process lives, so a later run can tell what was left behind.
"""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from biblift.errors import ServiceError

_PREFIX = ".biblift-tmp-"
_OWNER = "owner.lock"


def try_lock(descriptor: int) -> bool:
    """Lock an open file until it is closed; false if another process holds it."""
    try:
        if os.name == "posix":
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        else:
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)  # type: ignore[attr-defined]
    except (BlockingIOError, PermissionError):
        return False
    return True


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
