"""Tables of typed rows on disk, which are read back grouped by key in bounded memory.

Rows go to buckets by the hash of their key. Buckets, partitions and slices are all ranges of
hashes, so tables can be read side by side, and reading them in turn gives one order however they
are cut.
"""

from array import array
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate, chain
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar
from zlib import crc32

from msgspec import Raw, Struct, msgpack

from biblift.files.scratch import scratch_folder
from biblift.model.rows import Row
from biblift.tables.workfolder import new_file

R = TypeVar("R", bound=Row)
Grouped = tuple[str, list[R]]

BUCKETS = 256
SLICE_BYTES = 2 << 20
"""How much of its tables a task has in memory at once, as encoded."""

_CACHED_BYTES = 64 << 10
"""How much is decoded at once, if buckets allow: rows that stay in the cache are faster."""
_BUFFER_BYTES = 8 << 20
_SMALLEST_PARTITION = 256 << 10
_WANTED_PARTITIONS = 8
_INDEX_BYTES = 2 * (BUCKETS + 1) * 8
_FIRST_BYTE = 24
_KEY_ONLY = msgpack.Decoder(Row)


def hash_of(key: str) -> int:
    return crc32(key.encode())


def ordered(keys: Iterable[str]) -> list[str]:
    """Keys in the order of the tables, which is the order of the graph."""
    return sorted(sorted(keys), key=hash_of)


def in_order(rows: list[R]) -> list[R]:
    return sorted(rows, key=lambda row: (hash_of(row.key), row.key))


def grouped(rows: Iterable[R]) -> Iterator[Grouped[R]]:
    """The rows of each key, in that order."""
    groups = by_key(rows)
    return ((key, groups.pop(key)) for key in ordered(groups))


def by_key(rows: Iterable[R]) -> dict[str, list[R]]:
    groups: dict[str, list[R]] = {}
    for row in rows:
        groups.setdefault(row.key, []).append(row)
    return groups


class Chunk(Struct, array_like=True):
    """A file with an index of its buckets, and the range of those that hold rows."""

    path: str
    start: int
    stop: int


class Spilled(Struct):
    """What one task added to one table."""

    chunks: list[Chunk]
    sizes: list[int]


Buckets = list[tuple[int, int, bytes]]
"""Encoded rows: the number of each bucket that has some, how many, and their bytes."""


class Spill:
    """Writes rows to files that are named after `stem`."""

    def __init__(self, stem: Path | None, shift: int = _FIRST_BYTE) -> None:
        self._stem = stem
        self._shift = shift
        self._encode = msgpack.Encoder().encode_into
        self._buckets = [bytearray() for _ in range(BUCKETS)]
        self._counts = [0] * BUCKETS
        self._spilled = Spilled([], [0] * BUCKETS)

    def extend(self, rows: Sequence[Row | Raw], keys: Iterable[str]) -> None:
        shift, buckets, counts = self._shift, self._buckets, self._counts
        encode = self._encode
        for hashed, row in zip(map(crc32, map(str.encode, keys)), rows, strict=True):
            number = hashed >> shift & 255
            encode(row, buckets[number], -1)
            counts[number] += 1
        self._flush_if_full()

    def add(self, rows: Buckets) -> None:
        for number, count, data in rows:
            self._buckets[number] += data
            self._counts[number] += count
        self._flush_if_full()

    def held(self) -> Buckets:
        """The rows of a spill that has no `stem`."""
        return [
            (n, count, bytes(self._buckets[n])) for n, count in enumerate(self._counts) if count
        ]

    def _flush_if_full(self) -> None:
        if self._stem and sum(map(len, self._buckets)) > _BUFFER_BYTES:
            self._flush()

    def close(self) -> Spilled:
        self._flush()
        return self._spilled

    def _flush(self) -> None:
        filled = [number for number, bucket in enumerate(self._buckets) if bucket]
        if not filled:
            return
        index = array("Q", accumulate(map(len, self._buckets), initial=_INDEX_BYTES))
        index.extend(accumulate(self._counts, initial=0))
        path = f"{self._stem}.{len(self._spilled.chunks)}"
        with new_file(Path(path)) as file:
            file.write(b"".join([index, *self._buckets]))
        self._spilled.chunks.append(Chunk(path, filled[0], filled[-1] + 1))
        for number in filled:
            self._spilled.sizes[number] += len(self._buckets[number])
            self._buckets[number].clear()
        self._counts = [0] * BUCKETS


@dataclass
class Table(Generic[R]):
    """The rows of one type that the tasks of a stage wrote."""

    row: type[R]
    chunks: list[Chunk] = field(default_factory=list)
    sizes: list[int] = field(default_factory=lambda: [0] * BUCKETS)

    def __bool__(self) -> bool:
        return bool(self.chunks)

    def __iter__(self) -> Iterator[R]:
        """All rows, in no useful order."""
        blocks = self.blocks(0, BUCKETS)
        return chain.from_iterable(_decoded(self.row, [block], 0, BUCKETS) for block in blocks)

    def __add__(self, other: "Table[R]") -> "Table[R]":
        both = Table(self.row, list(self.chunks), self.sizes)
        both.add(Spilled(other.chunks, other.sizes))
        return both

    def add(self, spilled: Spilled) -> None:
        self.chunks += spilled.chunks
        self.sizes = [one + other for one, other in zip(self.sizes, spilled.sizes, strict=True)]

    def blocks(self, start: int, stop: int) -> Iterator["_Block"]:
        """From each file, the rows of a range of buckets."""
        for chunk in self.chunks:
            if chunk.start < stop and start < chunk.stop:
                with open(chunk.path, "rb", buffering=0) as file:
                    index = array("Q", file.read(_INDEX_BYTES))
                    if index[start] < index[stop]:
                        file.seek(index[start])
                        data = memoryview(file.read(index[stop] - index[start]))
                        yield _Block(index, data, index[start])

    def discard(self, folder: Path) -> None:
        """Remove those of its files that are in `folder`."""
        for path in (Path(chunk.path) for chunk in self.chunks):
            if path.parent == folder:
                path.unlink(missing_ok=True)


class _Block(NamedTuple):
    """A part of a file, in memory."""

    index_: "array[int]"
    """Where each bucket starts in the file, then how many rows lie before each."""
    data: memoryview
    offset: int


@cache
def _decoder(row: Any) -> "msgpack.Decoder[list[Any]]":
    return msgpack.Decoder(list[row])


def _decoded(row: type[Row | Raw], blocks: list[_Block], start: int, stop: int) -> list[Any]:
    if not blocks:
        return []
    count, parts = 0, []
    for index, data, offset in blocks:
        count += index[BUCKETS + 1 + stop] - index[BUCKETS + 1 + start]
        parts.append(data[index[start] - offset : index[stop] - offset])
    header = b"\xdd" + count.to_bytes(4)
    return _decoder(row).decode(b"".join([header, *parts]))


class Slice(NamedTuple):
    """All rows of some keys, from several tables."""

    blocks: dict[type[Row], list[_Block]]
    start: int
    stop: int

    def rows(self, row: type[R]) -> list[R]:
        return _decoded(row, self.blocks.get(row, []), self.start, self.stop)

    def among(self, row: type[R], keys: Container[str]) -> list[R]:
        """The rows of a few keys; the others are not decoded."""
        encoded = _decoded(Raw, self.blocks.get(row, []), self.start, self.stop) if keys else []
        found = [each for each in encoded if _KEY_ONLY.decode(each).key in keys]
        return [msgpack.decode(each, type=row) for each in found]

    def encoded(self) -> Iterator[bytes | memoryview]:
        """All that it holds, to tell it from others."""
        for row, blocks in self.blocks.items():
            yield row.__name__.encode()
            for index, data, offset in blocks:
                yield data[index[self.start] - offset : index[self.stop] - offset]

    def keys(self, row: type[Row]) -> list[str]:
        """The keys of those rows, which are much quicker to read."""
        return [each.key for each in _decoded(Row, self.blocks.get(row, []), self.start, self.stop)]


class Partition(NamedTuple):
    """A range of the buckets of some tables: the share of one task."""

    tables: Sequence[Table[Any]]
    start: int = 0
    stop: int = BUCKETS

    def slices(self, shift: int = _FIRST_BYTE) -> Iterator[Slice]:
        """Ranges that fit in memory. The rows of one key are never in two."""
        sizes = _sizes(self.tables)
        for start, stop in _ranges(sizes, self.start, self.stop, SLICE_BYTES):
            if sum(sizes[start:stop]) <= SLICE_BYTES or not shift:
                blocks = _read(self.tables, start, stop)
                yield from (Slice(blocks, *r) for r in _ranges(sizes, start, stop, _CACHED_BYTES))
                continue
            # One bucket is too large, so it is spilled again by the next byte of the hash.
            first = next(table.chunks[0] for table in self.tables if table)
            with scratch_folder(Path(first.path).parent) as folder:
                finer = [
                    _respilled(table, start, stop, Spill(folder / str(number), shift - 8))
                    for number, table in enumerate(self.tables)
                ]
                yield from Partition(finer).slices(shift - 8)


def _read(tables: Sequence[Table[Any]], start: int, stop: int) -> dict[type[Row], list[_Block]]:
    blocks: dict[type[Row], list[_Block]] = {}
    for table in tables:
        blocks.setdefault(table.row, []).extend(table.blocks(start, stop))
    return blocks


def partitions(*tables: Table[Any]) -> list[Partition]:
    """They depend on the sizes alone, so a resumed run has the same tasks."""
    sizes = _sizes(tables)
    wanted = max(sum(sizes) // _WANTED_PARTITIONS, _SMALLEST_PARTITION)
    return [
        Partition(tables, *each) for each in _ranges(sizes, 0, BUCKETS, min(wanted, SLICE_BYTES))
    ]


def slice_with(key: str, *tables: Table[Any]) -> Slice:
    """The one bucket that has the rows of a key."""
    bucket = hash_of(key) >> _FIRST_BYTE
    return Slice(_read(tables, bucket, bucket + 1), bucket, bucket + 1)


def _sizes(tables: Sequence[Table[Any]]) -> list[int]:
    return list(map(sum, zip(*(table.sizes for table in tables), strict=True)))


def _ranges(sizes: list[int], start: int, stop: int, most: int) -> Iterator[tuple[int, int]]:
    held = 0
    for bucket in range(start, stop):
        if held and held + sizes[bucket] > most:
            yield start, bucket
            start, held = bucket, 0
        held += sizes[bucket]
    if held:
        yield start, stop


def _respilled(table: Table[R], start: int, stop: int, spill: Spill) -> Table[R]:
    for block in table.blocks(start, stop):
        rows = _decoded(Raw, [block], start, stop)
        spill.extend(rows, [_KEY_ONLY.decode(row).key for row in rows])
    finer = Table(table.row)
    finer.add(spill.close())
    return finer
