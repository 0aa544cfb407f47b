"""The folder of a run's intermediate files, from which an interrupted run resumes."""

import os
import shutil
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from biblift.errors import ServiceError, UsageError
from biblift.files.scratch import scratch_folder, try_lock

FORMAT_VERSION = 2
NAME = ".biblift-work"
"""The only thing that we create in, or remove from, the user's --work-dir."""

_COPY_BYTES = 256 << 10


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """Where to write a file that is named only once complete: a task may run twice at once."""
    draft = path.with_name(f"{path.name}~{os.urandom(4).hex()}")
    try:
        yield draft
        draft.replace(path)
    except BrokenPipeError:
        raise
    except (OSError, sqlite3.OperationalError) as error:
        raise ServiceError(
            f"{path.parent.parent}: cannot keep intermediate files here: "
            f"{getattr(error, 'strerror', None) or error};"
            " make room, or outside a project give --work-dir another folder"
        ) from error


@contextmanager
def new_file(path: Path) -> Iterator[BinaryIO]:
    with draft_of(path) as draft, draft.open("wb") as file:
        yield file


def copy_files(files: Iterable[Path], write: Callable[[bytes], object]) -> None:
    for path in files:
        with path.open("rb", buffering=0) as file:
            while data := file.read(_COPY_BYTES):
                write(data)


@contextmanager
def work_folder(parent: Path | None, fingerprint: Callable[[], str]) -> Iterator[Path]:
    """A temporary folder; under `parent`, one that is kept for the next run if this one breaks off.

    What an earlier run left is used only if the fingerprint of its inputs and options is the same.
    """
    if parent is None:
        with scratch_folder() as folder:
            yield folder
        return
    home = parent.resolve() / NAME
    try:
        home.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"{parent}: cannot be the work folder: {error.strerror}") from error
    with (home / "lock").open("ab") as lock:
        if not try_lock(lock.fileno()):
            raise UsageError(f"{parent}: another run is using this work folder")
        folder = home / f"v{FORMAT_VERSION}-{fingerprint()}"
        for other in list(home.iterdir()):
            if other.is_dir() and other != folder:
                _discard(other)
        folder.mkdir(exist_ok=True)
        yield folder
        _discard(folder)
        shutil.rmtree(home, ignore_errors=True)


def _discard(folder: Path) -> None:
    """It loses its name first, so that no run resumes from a folder that is half removed."""
    with suppress(OSError):
        folder = folder.rename(folder.with_name(f"discarded-{os.urandom(4).hex()}"))
    shutil.rmtree(folder, ignore_errors=True)
