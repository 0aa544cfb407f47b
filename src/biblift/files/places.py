"""Paths as macOS and Windows have them: in any case, and among their file managers' own files."""

import os
from contextlib import suppress
from pathlib import Path

from biblift.errors import ServiceError, UsageError


def is_within(path: Path, place: Path) -> bool:
    """Whether `path` is `place` or lies in it, by whatever names the two are given."""
    resolved = path.resolve()
    for each in (resolved, *resolved.parents):
        with suppress(OSError):
            if os.path.samefile(each, place):
                return True
    return resolved.is_relative_to(place.resolve())


def entries(folder: Path) -> list[Path]:
    """What a folder holds, in order, without what the system has put there unasked."""
    return sorted(
        each
        for each in folder.iterdir()
        if each.name not in (".DS_Store", "Thumbs.db", "desktop.ini") and each.name[:2] != "._"
    )


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError) as error:
        raise UsageError(f"{error.filename}: is not a folder") from None
    except OSError as error:
        raise ServiceError(f"{error.filename}: cannot write here: {error.strerror}") from None
