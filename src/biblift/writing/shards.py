"""A folder of compressed shards, replaced as a whole."""

import os
import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from biblift.errors import ServiceError, UsageError
from biblift.files.places import entries, is_within
from biblift.files.scratch import scratch_folder
from biblift.writing.formats import EXTENSIONS

_SHARD = re.compile(r"graph-[0-9]{5,}\.[a-z]+\.gz")


def check_shard_folder(folder: Path) -> None:
    """Refuse a folder that holds anything but the shards of an earlier export."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder}: is a file, so it cannot hold shards")
    if is_within(Path.cwd(), folder):
        raise UsageError(f"{folder}: is the current folder; name a file, or a new folder")
    for entry in entries(folder) if folder.exists() else ():
        if not (entry.is_file() and _SHARD.fullmatch(entry.name)):
            raise UsageError(
                f"{folder}: is a folder that holds {entry.name}, and shards would replace it; "
                "name a file, or a new folder"
            )


def write_shards(parts: Iterable[Path], folder: Path, format: str) -> None:
    """Make the parts, each a compressed document, the content of the folder."""
    target = folder.resolve()
    try:
        with scratch_folder(target.parent) as scratch:
            draft = scratch / "shards"
            draft.mkdir()
            for number, part in enumerate(parts):
                _place(part, draft / f"graph-{number:05}{EXTENSIONS[format]}.gz")
            check_shard_folder(folder)
            _replace_folder(draft, target)
    except OSError as error:
        raise ServiceError(f"{folder}: cannot be written: {error.strerror or error}") from error


def _place(part: Path, shard: Path) -> None:
    try:
        os.link(part, shard)
    except OSError:
        shutil.copyfile(part, shard)


def _replace_folder(draft: Path, target: Path) -> None:
    """Put `draft` in the place of `target`; what was there ends up beside the draft's old place."""
    if not target.exists():
        draft.rename(target)
    elif not _exchange(draft, target):
        target.rename(old := draft.with_name("old"))
        try:
            draft.rename(target)
        except BaseException:
            old.rename(target)
            raise


def _exchange(one: Path, other: Path) -> bool:
    """Swap two folders in one step, where the system can (Linux's renameat2)."""
    import ctypes

    at_working_folder, exchange = -100, 2
    rename = getattr(ctypes.CDLL(None), "renameat2", None) if os.name == "posix" else None
    return bool(rename) and not rename(  # type: ignore[misc]
        at_working_folder, os.fsencode(one), at_working_folder, os.fsencode(other), exchange
    )
