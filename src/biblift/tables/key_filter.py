"""A Bloom filter in a file: it turns away most keys that a set lacks, and none that it has."""

from collections.abc import Iterable
from mmap import ACCESS_READ, mmap
from pathlib import Path
from zlib import crc32

_BYTES_PER_KEY = 32
"""One in so many other keys passes, until the filter has its largest size."""
_LARGEST = 64 << 20


def write_key_filter(path: Path, keys: Iterable[str], count: int) -> None:
    """`count` is about the number of keys."""
    size = min(count * _BYTES_PER_KEY, _LARGEST) + 1
    slots = bytearray(size)
    for key in keys:
        slots[crc32(key.encode()) % size] = 1
    path.write_bytes(slots)


class KeyFilter:
    """Without a file, no key passes."""

    def __init__(self, path: Path | None) -> None:
        self._slots = mmap(-1, 1)
        if path:
            with path.open("rb") as file:
                self._slots = mmap(file.fileno(), 0, access=ACCESS_READ)

    def passing(self, keys: Iterable[str]) -> list[str]:
        slots, size = self._slots, len(self._slots)
        return [key for key in keys if slots[crc32(key.encode()) % size]]

    def close(self) -> None:
        self._slots.close()
