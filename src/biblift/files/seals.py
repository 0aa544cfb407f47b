"""A seal shows that a folder of ours is complete, and that none of its files has changed since."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import msgpack

from biblift.files.scratch import is_scratch

_SEAL = "seal"


def seal(folder: Path) -> None:
    (folder / _SEAL).write_bytes(msgpack.encode(sorted(_files(folder))))


def is_sealed(folder: Path) -> bool:
    try:
        return (folder / _SEAL).read_bytes() == msgpack.encode(sorted(_files(folder)))
    except OSError:
        return False


def _files(folder: Path) -> Iterator[tuple[str, int, int]]:
    """Without the time of change, which a hard link moves."""
    for entry in os.scandir(folder):
        if entry.is_dir():
            yield from () if is_scratch(Path(entry.name)) else _files(Path(entry.path))
        elif entry.name != _SEAL:
            yield entry.name, entry.stat().st_size, entry.stat().st_mtime_ns


def digest_of(file: Path | None) -> str:
    """Of its content; empty if it has none that can be read."""
    with suppress(OSError), open(file or "", "rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
    return ""
