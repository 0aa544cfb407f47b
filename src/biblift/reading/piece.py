"""A unit of work, and how units are packed into pieces of an even size."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec

from biblift.errors import ServiceError
from biblift.reading import limits
from biblift.reading.units import Unit

_CARRIED_BYTES = limits.MIB // 4
_PLAIN_SPOOLS = 4
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
# Opening a file costs about as much as reading this many bytes of records.
_LEAST_WEIGHT = 256


@dataclass(frozen=True)
class Piece:
    """Some of the input, which any process can read, again and again."""

    size: int
    """The bytes of the input, as it is stored, that this piece accounts for."""
    weight: int
    """About how many bytes of JSON it holds."""
    content: bytes | Path
    """The packed units, or the spooled file that holds them."""

    def units(self) -> list[Unit]:
        content = self.content
        try:
            packed = content if isinstance(content, bytes) else content.read_bytes()
        except OSError as error:
            raise ServiceError(f"{error.filename}: cannot be read: {error.strerror}") from error
        if packed.startswith(_ZSTD_MAGIC):
            import zstandard

            packed = zstandard.decompress(packed)
        return _unpack(packed)

    def discard(self) -> None:
        """Free the disk space of a piece that nobody will read again."""
        if isinstance(self.content, Path):
            self.content.unlink(missing_ok=True)


_unpack = msgspec.msgpack.Decoder(list[Unit]).decode


class Packer:
    """Gathers units until they make a piece."""

    def __init__(self, spool: Path) -> None:
        self.spool = spool
        self.reached = 0
        """How many bytes of all the input the units added so far account for."""
        self._reported = 0
        self._units: list[Unit] = []
        self._weight = 0
        self._spooled = 0

    def add(self, unit: Unit, weight: int) -> Iterator[Piece]:
        """Take a unit that stands for about `weight` bytes of JSON."""
        self._units.append(unit)
        self._weight += max(weight, _LEAST_WEIGHT)
        if self._weight >= limits.PIECE_BYTES * 3 // 4:
            yield from self.flush()

    def flush(self) -> Iterator[Piece]:
        if not self._units:
            return
        content: bytes | Path
        content = packed = msgspec.msgpack.encode(self._units)
        weight, self._units, self._weight = self._weight, [], 0
        if len(packed) > _CARRIED_BYTES:
            if self._spooled >= _PLAIN_SPOOLS:
                import zstandard

                packed = zstandard.compress(packed, level=-1)
            content = self.keep(iter([packed]))
        del packed
        size, self._reported = self.reached - self._reported, self.reached
        yield Piece(size, weight, content)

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
