"""Descriptions as a kept build has them: compressed, in no syntax yet, and quick to compare."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from msgspec import Raw, Struct, msgpack

from biblift.rdf.terms import Description, count_triples
from biblift.reading.streams import zstd

PACKED = "packed"
"""Its name among the formats of a run's target."""

_LENGTH_BYTES = 4
_DIGEST_BYTES = 8
_encode = msgpack.Encoder().encode
_decode_all: Callable[[bytes], list[Description]] = msgpack.Decoder().decode


class Frame(Struct, array_like=True, dict=True):
    """Some descriptions, with each one's first subject and a digest."""

    subjects: list[str]
    digests: list[bytes]
    compressed: bytes

    def descriptions(self, places: Iterable[int] | None = None) -> list[Description]:
        """All, or those at some places."""
        if places is None:
            return _decode_all(zstd.decompress(self.compressed))
        return [msgpack.decode(self._encoded[place]) for place in places]

    @cached_property
    def _encoded(self) -> list[Raw]:
        return msgpack.decode(zstd.decompress(self.compressed), type=list[Raw])


class Packed:
    """Stands in for a `Syntax`."""

    def __init__(self) -> None:
        self._compressor = zstd.ZstdCompressor(level=-1)

    def encode(self, descriptions: Sequence[Description]) -> tuple[bytes, int]:
        encoded = list(map(_encode, descriptions))
        array = b"".join([b"\xdd", len(encoded).to_bytes(4), *encoded])
        frame = _encode(
            Frame(
                [next(iter(each)) for each in descriptions],
                [sha256(each).digest()[:_DIGEST_BYTES] for each in encoded],
                self._compressor.compress(array, zstd.ZstdCompressor.FLUSH_FRAME),
            )
        )
        return len(frame).to_bytes(_LENGTH_BYTES) + frame, count_triples(descriptions)


def frames(parts: Iterable[Path]) -> Iterator[Frame]:
    decode = msgpack.Decoder(Frame).decode
    for part in parts:
        rest = memoryview(part.read_bytes())
        while rest:
            end = _LENGTH_BYTES + int.from_bytes(rest[:_LENGTH_BYTES])
            yield decode(rest[_LENGTH_BYTES:end])
            rest = rest[end:]
