"""Grouping by key in bounded memory: items spill to files, in buckets of their hash.

An item is a tuple that starts with a 32-bit hash. Buckets, partitions and slices are all ranges of
hashes, so reading them in turn and sorting each slice gives one order, however they are cut.
"""

from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

from msgspec import Raw, Struct, msgpack

from biblift.files.scratch import scratch_folder
from biblift.pipeline.workfolder import new_file

BUCKETS = 256
SLICE_BYTES = 2 << 20
"""How much of a shuffle is in memory at once, as encoded."""

_BUFFER_BYTES = 8 << 20
_OVERHEAD = 48
"""What a bytes object in a list costs beside its content."""
_SMALLEST_PARTITION = 256 << 10
_WANTED_PARTITIONS = 24
_INDEX_BYTES = 2 * (BUCKETS + 1) * 8
_RAW_ITEMS = msgpack.Decoder(list[Raw])


class _Hashed(Struct, array_like=True):
    hash: int


_HASH_ONLY = msgpack.Decoder(_Hashed)


class Spilled(Struct):
    """What one task put into one shuffle."""

    files: list[str]
    sizes: list[int]


class Spill:
    """Writes items to files named after `stem`, each with an index of its buckets."""

    def __init__(self, stem: Path, shift: int = 24) -> None:
        self._stem = stem
        self._shift = shift
        self._encode = msgpack.Encoder().encode
        self._buckets: list[list[bytes]] = [[] for _ in range(BUCKETS)]
        self._held = 0
        self._spilled = Spilled([], [0] * BUCKETS)

    def extend(self, items: Iterable[tuple[Any, ...]]) -> None:
        buckets, shift, encode = self._buckets, self._shift, self._encode
        held = self._held
        for item in items:
            data = encode(item)
            buckets[item[0] >> shift & 255].append(data)
            held += len(data) + _OVERHEAD
            if held > _BUFFER_BYTES:
                self._flush()
                held = 0
        self._held = held

    def close(self) -> Spilled:
        self._flush()
        return self._spilled

    def _flush(self) -> None:
        if not any(self._buckets):
            return
        blocks = [b"".join(bucket) for bucket in self._buckets]
        index = array("Q", accumulate(map(len, blocks), initial=_INDEX_BYTES))
        index.extend(accumulate(map(len, self._buckets), initial=0))
        path = f"{self._stem}.{len(self._spilled.files)}"
        with new_file(Path(path)) as file:
            file.write(index)
            file.writelines(blocks)
        self._spilled.files.append(path)
        for number, block in enumerate(blocks):
            self._spilled.sizes[number] += len(block)
            self._buckets[number].clear()
        self._held = 0


def spill_by_term(spill: Spill, pairs: Iterable[tuple[str, object]]) -> None:
    """Spill each value as an item of its term's hash, its term and itself."""
    spill.extend([(crc32(term.encode()), term, value) for term, value in pairs])


class Partition(NamedTuple):
    """The buckets from `start` up to `stop` of a shuffle: the share of one task."""

    files: list[str]
    sizes: list[int]
    start: int
    stop: int


@dataclass
class Shuffle:
    """What all tasks put into one shuffle."""

    files: list[str] = field(default_factory=list)
    sizes: list[int] = field(default_factory=lambda: [0] * BUCKETS)

    def add(self, spilled: Spilled) -> None:
        self.files += spilled.files
        self.sizes = [one + other for one, other in zip(self.sizes, spilled.sizes, strict=True)]

    def between(self, start: int = 0, stop: int = BUCKETS) -> Partition:
        return Partition(self.files, self.sizes, start, stop)

    def partitions(self) -> list[Partition]:
        """They depend on the sizes alone, so a resumed run has the same tasks."""
        wanted = max(sum(self.sizes) // _WANTED_PARTITIONS, _SMALLEST_PARTITION)
        ranges = _ranges(self.sizes, 0, BUCKETS, min(wanted, SLICE_BYTES))
        return [self.between(start, stop) for start, stop in ranges]

    def discard(self) -> None:
        for file in self.files:
            Path(file).unlink(missing_ok=True)


def _ranges(sizes: list[int], start: int, stop: int, most: int) -> Iterator[tuple[int, int]]:
    held = 0
    for bucket in range(start, stop):
        if held and held + sizes[bucket] > most:
            yield start, bucket
            start, held = bucket, 0
        held += sizes[bucket]
    if held:
        yield start, stop


def slices(
    partition: Partition, decoder: "msgpack.Decoder[Any]", shift: int = 24
) -> Iterator[list[Any]]:
    """A partition's items in lists that fit in memory. One hash is never in two lists."""
    files, sizes = partition.files, partition.sizes
    for start, stop in _ranges(sizes, partition.start, partition.stop, SLICE_BYTES):
        if sum(sizes[start:stop]) <= SLICE_BYTES or not shift:
            yield decoder.decode(_as_array(list(_blocks(files, start, stop))))
            continue
        # One bucket is too large, so it is spilled again by the next byte of the hash.
        with scratch_folder(Path(files[0]).parent) as folder:
            finer = _Respill(folder / "finer", shift - 8)
            for block in _blocks(files, start, stop):
                finer.take(_RAW_ITEMS.decode(_as_array([block])))
            spilled = finer.close()
            yield from slices(
                Partition(spilled.files, spilled.sizes, 0, BUCKETS), decoder, shift - 8
            )


class _Respill(Spill):
    """Takes items that are encoded already."""

    def take(self, items: list[Raw]) -> None:
        for item in items:
            self._buckets[_HASH_ONLY.decode(item).hash >> self._shift & 255].append(bytes(item))
            self._held += len(item) + _OVERHEAD
        if self._held > _BUFFER_BYTES:
            self._flush()


def _blocks(files: list[str], start: int, stop: int) -> Iterator[tuple[int, bytes]]:
    """From each file, the number of items in a range of buckets, and their bytes."""
    for path in files:
        with open(path, "rb", buffering=0) as file:
            index = array("Q", file.read(_INDEX_BYTES))
            if count := index[BUCKETS + 1 + stop] - index[BUCKETS + 1 + start]:
                file.seek(index[start])
                yield count, file.read(index[stop] - index[start])


def _as_array(blocks: list[tuple[int, bytes]]) -> bytes:
    count = sum(count for count, _ in blocks)
    return b"".join([b"\xdd", count.to_bytes(4), *(data for _, data in blocks)])
