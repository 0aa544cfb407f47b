"""The plan: files, folders, pipes and dicts become pieces of work, lazily and always alike."""

import json
import os
import re
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from io import BufferedReader
from itertools import islice
from pathlib import Path
from typing import Any, cast

import msgspec

from biblift.errors import ServiceError, UsageError
from biblift.files.places import is_within
from biblift.reading import limits
from biblift.reading.diagnosis import is_html, is_rdf_name
from biblift.reading.folders import Entry, entries_of, files_in, own_file, walk
from biblift.reading.items import (
    Block,
    PassedOver,
    Piece,
    Problem,
    RdfFile,
    Recogniser,
    Unit,
    Value,
    WholeFile,
    is_named_like_records,
    unreadable,
)
from biblift.reading.lists.tables import Table, table_in
from biblift.reading.recognising import Reader
from biblift.reading.records import contents, rdf_in, unit_records
from biblift.reading.shelf import Planned, Shelf
from biblift.reading.streams import (
    ChangedError,
    Extent,
    Stream,
    UnreadableError,
    archive_of,
    chunks,
    compression_of,
    decompressed,
    file_chunks,
    name_of,
    size_of,
    stamp_of,
    zstd,
)
from biblift.reading.text import narrowed, opened, require_path

__all__ = ["Piece", "plan", "total_size"]

Input = str | os.PathLike[str] | Mapping[str, Any]
_STANDARD_INPUT = "<stdin>"
_IN_MEMORY = "<records>"
_JUST_NOW = 1e12
"""When a pipe or a dict was written: after any file, and the same in every run."""
_REJECTS = re.compile(rb'\W*"file"\s*:')
_COMPRESSION_RATIO = 8
# A compressed file that is at most this share of the input is left whole: there is enough
# other work beside it.
_SMALL_SHARE = 16
# A larger piece waits in a file, which is compressed once there are more than a few.
_CARRIED_BYTES = limits.MIB // 4
_PLAIN_SPOOLS = 4
# Opening a file costs about as much as reading this many bytes of records.
_LEAST_WEIGHT = 256
_DELETIONS_AT_ONCE = 5000


def plan(
    inputs: Sequence[Input],
    spool: Path,
    *,
    sources: Recogniser[Any],
    rdf: bool,
    ignore: Collection[Path] = (),
    shelf: Shelf | None = None,
) -> Planned:
    """The pieces of the inputs. RDF files are given only if `rdf`; `ignore` are our outputs."""
    reader = Reader(sources)
    _check_inputs(inputs)
    _refuse_to_overwrite(inputs, ignore, reader)
    return _Planner(inputs, _Packer(spool), reader, rdf, [spool, *ignore], shelf).run()


class _Packer:
    """Gathers units until they make a piece."""

    def __init__(self, spool: Path) -> None:
        self.spool = spool
        self.reached = 0
        """How many bytes of all the input the units added so far account for."""
        self.saved = _JUST_NOW
        """When the file that is being added was last written."""
        self.columns: tuple[str, ...] = ()
        """Those of that file, if it is a list of deleted records."""
        self._times_saved: dict[str, float] = {}
        self._reported = 0
        self._units: list[Unit] = []
        self._weight = 0
        self._spooled = 0

    def add(self, unit: Unit, weight: int = 0) -> Iterator[Piece]:
        """Take a unit that stands for about `weight` bytes of JSON, or else for its own."""
        weight = weight or (
            len(unit.text or "") if isinstance(unit, Problem) else size_of(unit.data)
        )
        self._units.append(unit)
        self._times_saved[unit.file] = self.saved
        self._weight += max(weight, _LEAST_WEIGHT)
        if self._weight >= limits.PIECE_BYTES * 3 // 4:
            yield from self.flush()

    def flush(self) -> Iterator[Piece]:
        if not self._units:
            return
        content: bytes | Path
        content = packed = msgspec.msgpack.encode((self._units, self._times_saved))
        self._times_saved = {}
        weight, self._units, self._weight = self._weight, [], 0
        if len(packed) > _CARRIED_BYTES:
            if self._spooled >= _PLAIN_SPOOLS:
                packed = zstd.compress(packed, level=-1)
            content = self.keep(iter([packed]))
        del packed
        size, self._reported = self.reached - self._reported, self.reached
        yield Piece(size, weight, content, self.columns)

    def keep(self, chunks: Iterator[bytes]) -> Path:
        """Write to a new file in the spool."""
        path = self.spool.absolute() / f"input-{self._spooled}"
        self._spooled += 1
        try:
            self.spool.mkdir(parents=True, exist_ok=True)
            with path.open("wb") as file:
                file.writelines(chunks)
        except OSError as error:
            raise ServiceError(f"{self.spool}: cannot be written: {error.strerror}") from error
        return path


class _Planner:
    def __init__(
        self,
        inputs: Sequence[Input],
        packer: _Packer,
        reader: Reader[Any],
        rdf: bool,
        ignore: Collection[Path],
        shelf: Shelf | None,
    ) -> None:
        self.inputs = inputs
        self.shelf = shelf
        self.packer = packer
        self.reader = reader
        self.rdf = rdf
        self.ignore = ignore
        self.stored: Extent | None = None
        """The file on disk that is being planned."""
        self.before = 0
        """The bytes of the input that come before it."""

    @cached_property
    def total(self) -> int:
        return sum(total_size([each]) or 0 for each in self.inputs)

    def run(self) -> Planned:
        count = 0
        for each in self.inputs:
            self.packer.saved = _time_saved(stamp_of(0) if each == "-" else ())
            if isinstance(each, Mapping):
                count += 1
                yield from self.packer.add(_in_memory(each, count))
            elif each == "-":
                yield from self.file(_STANDARD_INPUT, self.counted(_standard_input()), found=False)
            elif os.path.isdir(each):
                yield from self.folder(Path(each))
            elif os.path.isfile(each):
                yield from self.shelved([Path(each)], found=False)
            else:
                pipe = self.counted(file_chunks(Path(each)))
                yield from self.file(name_of(Path(each)), pipe, found=False)
        yield from self.packer.flush()

    def folder(self, folder: Path) -> Planned:
        has_json: bool | None = None
        entries = (entries_of if self.shelf else walk)(folder, self.ignore)
        for item in self.shelved(entries, found=True):
            if isinstance(item, RdfFile) and _is_export(item.path):
                # Beside its records, an earlier export would bring back what was deleted.
                if has_json is None:
                    paths = files_in(folder, self.ignore)
                    has_json = any(_holds_records(path, self.reader) for path in paths)
                if has_json:
                    item = PassedOver(item.name, "an export of biblift's; name it to read it")
            yield item

    def shelved(self, entries: Iterable[Entry], *, found: bool) -> Planned:
        """With a shelf, each batch has pieces of its own, which can be used again."""

        def plan_batch(batch: list[Entry], spool: Path) -> Planned:
            outer, self.packer = self.packer, _Packer(spool)
            yield from self.entries(batch, found=found)
            yield from self.packer.flush()
            self.packer = outer

        if self.shelf:
            return self.shelf.planned(entries, found, plan_batch)
        return self.entries(entries, found=found)

    def entries(self, entries: Iterable[Entry], *, found: bool) -> Planned:
        for entry in entries:
            if isinstance(entry, Path):
                yield from self.on_disk(entry, found=found)
            elif isinstance(entry, Problem):
                yield from self.packer.add(entry)
            else:
                yield entry

    def on_disk(self, path: Path, *, found: bool) -> Planned:
        self.stored, self.before = Extent.of(path), self.packer.reached
        remembered = self.shelf.saved.get(str(path)) if self.shelf else None
        self.packer.saved = remembered or _time_saved(self.stored.stamp)
        yield from self.file(name_of(path), self.stored, found=found)
        self.packer.reached = self.before + self.stored.size
        self.stored = None

    def advance(self, extent: Extent, offset: int) -> None:
        if self.stored and extent.path == self.stored.path:
            position = min(extent.start + offset, self.stored.size)
            self.packer.reached = max(self.packer.reached, self.before + position)

    def counted(self, pipe: Iterable[bytes]) -> Iterator[bytes]:
        for chunk in pipe:
            self.packer.reached += len(chunk)
            yield chunk

    def tracked(self, extent: Extent) -> Iterator[bytes]:
        offset = 0
        for chunk in chunks(extent):
            offset += len(chunk)
            self.advance(extent, offset)
            yield chunk

    def file(
        self, name: str, source: Extent | Iterable[bytes], *, found: bool, depth: int = 0
    ) -> Planned:
        """Plan a file. If `source` is chunks, they can be read only here and now."""
        data: Extent | bytes | None
        if isinstance(source, Extent):
            data, stored = source, Stream(self.tracked(source))
        else:
            stored = Stream(source)
            data = stored.peek(limits.PIECE_BYTES + 1)
            if len(data) > limits.PIECE_BYTES or stored.failure:
                data = None
        compressed = compression_of(stored.head) is not None
        stream = decompressed(stored)
        if kind := archive_of(stream.head):
            extent = data if isinstance(data, Extent) and not compressed else None
            yield from self.archive(name, kind, stream, extent, depth)
            return
        stream = narrowed(stream)
        if self.rdf and rdf_in(stream, self.reader):
            yield from self.rdf_file(name, stream, source)
        elif self.rdf and is_rdf_name(name) and (not stored.head or is_html(stream.head)):
            cause = "is an HTML page, not RDF" if stored.head else "is empty"
            yield from self.packer.add(unreadable(name, stored.failure or cause))
        elif table := _deletions_in(stream, self.reader.sources.deletion_lists):
            yield from self.deletion_list(name, stream, table)
        elif data is not None and (weight := self.weight_if_whole(size_of(data), compressed)):
            if isinstance(data, Extent):
                self.advance(data, data.size)
            yield from self.packer.add(WholeFile(name, data, found), weight)
        else:
            extent = data if isinstance(data, Extent) and stream is stored else None
            units = contents(name, stream, self.reader, found=found, packed=stream is not stored)
            yield from self.cut(units, extent)

    def weight_if_whole(self, size: int, compressed: bool) -> int | None:
        weight = size * (_COMPRESSION_RATIO if compressed else 1) + 1
        small = weight <= limits.PIECE_BYTES * 5 // 4
        return weight if small or (compressed and size * _SMALL_SHARE <= self.total) else None

    def cut(self, units: Iterable[Unit | PassedOver], plain: Extent | None) -> Planned:
        """Add the parts of a file. Blocks of one that is stored `plain` stay in it."""
        for unit in units:
            if isinstance(unit, PassedOver):
                yield unit
            elif isinstance(unit, Block) and plain:
                data = plain.part(unit.offset, size_of(unit.data))
                yield from self.packer.add(msgspec.structs.replace(unit, data=data))
            else:
                yield from self.packer.add(unit)

    def deletion_list(self, name: str, text: Stream, table: Table) -> Planned:
        yield from self.packer.flush()
        self.packer.columns, line = tuple(table.columns), table.line
        try:
            rows = table.rows(name, text)
            while batch := list(islice(rows, _DELETIONS_AT_ONCE)):
                sound = [row for row in batch if not isinstance(row, Problem)]
                line = sound[-1][0] if sound else line
                yield from self.packer.add(Value(name, line, msgspec.json.encode(sound)))
                if fault := next((row for row in batch if isinstance(row, Problem)), None):
                    yield from self.packer.add(unreadable(name, fault.reason, fault.line))
                    break
        except UnreadableError as error:
            yield from self.packer.add(unreadable(name, error, line + 1))
        yield from self.packer.flush()
        self.packer.columns = ()

    def rdf_file(self, name: str, text: Stream, source: Extent | Iterable[bytes]) -> Planned:
        try:
            if self.stored and source is self.stored:
                yield RdfFile(Path(os.fsdecode(self.stored.path)), name)
            else:
                yield RdfFile(self.packer.keep(iter(text)), name)
        except UnreadableError as error:
            yield from self.packer.add(unreadable(name, error))

    def archive(
        self, name: str, kind: str, stream: Stream, extent: Extent | None, depth: int
    ) -> Planned:
        from biblift.reading.archives import tar_members, zip_members

        try:
            if depth >= limits.WRAPPINGS:
                raise UnreadableError(
                    f"lies inside more than {limits.WRAPPINGS} archives, the limit"
                )
            if kind == "tar":
                members = tar_members(stream, extent)
            elif extent and extent is self.stored:
                members = zip_members(extent)
            else:
                # A zip archive is read from its end.
                members = zip_members(Extent.of(self.packer.keep(iter(stream))))
            empty = True
            for member, source, saved in members:
                empty, self.packer.saved = False, saved
                file = f"{name}/{name_of(member).removeprefix('./')}"
                if reason := own_file(member):
                    yield PassedOver(file, reason)
                else:
                    yield from self.file(file, source, found=True, depth=depth + 1)
            if empty and is_named_like_records(name):
                raise UnreadableError("is an empty archive")
            if empty:
                yield PassedOver(name, "an empty archive").suspected()
        except UnreadableError as error:
            yield from self.packer.add(unreadable(name, error))
        if self.stored:
            self.stored.check_unchanged()


def _deletions_in(stream: Stream, lists: Collection[frozenset[str]]) -> Table | None:
    first = stream.head[:200].partition(b"\n")[0].decode(errors="replace")
    if first.startswith(("{", "[")) or not any(all(x in first for x in each) for each in lists):
        return None
    return table_in(stream, lambda table: frozenset(table.columns) in lists)


def _time_saved(stamp: tuple[int, ...]) -> float:
    return stamp[1] / 1e9 if stamp else _JUST_NOW


def _is_export(path: Path) -> bool:
    head = decompressed(Stream(file_chunks(path))).head
    return b"dblp.org/rdf/schema#" in head and b"wasDerivedFrom" in head


def _check_inputs(inputs: Sequence[Input]) -> None:
    """Refuse an input that is missing, or that is no path and no record."""
    for each in inputs:
        if not isinstance(each, str | os.PathLike | Mapping):
            kind = type(each).__name__
            raise UsageError(f"an input is a path or a record as a dict, not of the type {kind}")
        if each == "":
            raise UsageError("an input's name is empty")
        if isinstance(each, str) and each.startswith(("http://", "https://")):
            raise UsageError(
                f"{each}: is an address, not a file; download it, or use biblift fetch"
            )
        if not isinstance(each, Mapping) and each != "-":
            require_path(Path(each))


def _refuse_to_overwrite(
    inputs: Sequence[Input], outputs: Collection[Path], reader: Reader[Any]
) -> None:
    """Refuse an output that is standard input too, or a file of records in an input folder."""
    paths = [Path(each) for each in inputs if not isinstance(each, Mapping)]
    for output in filter(os.path.isfile, outputs):
        is_input = False
        if "-" in inputs:
            with suppress(OSError, ValueError, AttributeError):
                is_input = os.path.samestat(os.fstat(sys.stdin.fileno()), output.stat())
        if not is_input and any(is_within(output, each) for each in paths):
            is_rejects = _REJECTS.match(opened(Stream(file_chunks(output))).head)
            is_input = not is_rejects and _holds_records(output, reader)
        if is_input:
            raise UsageError(f"{output}: is both input and output; choose another output")


def _holds_records(path: Path, reader: Reader[Any]) -> bool:
    """Whether there is a record in a file."""
    whole = WholeFile(name_of(path), Extent.of(path), found=True)
    return any(type(item) is tuple for item in unit_records(whole, reader))


def total_size(inputs: Sequence[Input]) -> int | None:
    """The bytes of the inputs as they are stored; None if some come from a pipe or from memory."""
    total = 0
    for each in inputs:
        if isinstance(each, Mapping) or each == "-":
            return None
        if os.path.isdir(each):
            total += sum(Extent.of(path).size for path in files_in(Path(each), ()))
        elif os.path.isfile(each):
            total += Extent.of(Path(each)).size
        else:
            return None
    return total


def _standard_input() -> Iterator[bytes]:
    # It may be a file, which can be rewritten like any other.
    stamp = stamp_of(0)
    try:
        # One system call at a time: between two that `read` makes, a signal would not be handled.
        stream = cast("BufferedReader", sys.stdin.buffer) if sys.stdin else None
        while stream and (chunk := stream.read1(limits.CHUNK_BYTES)):
            yield chunk
    except OSError as error:
        raise UnreadableError(f"cannot be read: {error.strerror}") from error
    if stamp_of(0) != stamp:
        raise ChangedError.of(_STANDARD_INPUT)


def _in_memory(record: Mapping[str, Any], number: int) -> Value | Problem:
    """A dict goes the way of a line of JSON, so that both give the same result."""
    try:
        try:
            data = msgspec.json.encode(record, enc_hook=_plain)
        except (TypeError, ValueError):
            data = json.dumps(record, default=_plain).encode()
    except (TypeError, ValueError, RecursionError) as error:
        reason = limits.TOO_DEEP if isinstance(error, RecursionError) else f"is not JSON: {error}"
        return Problem(_IN_MEMORY, number, reason, ascii(list(record)))
    return Value(_IN_MEMORY, number, data)


def _plain(value: object) -> object:
    """What pandas and others put into dicts."""
    if isinstance(value, Mapping):
        return dict(value)
    return value.tolist() if hasattr(value, "tolist") else str(value)
