"""gzip, zstd, xz and bzip2, known by their first bytes.

The libraries' file objects are not used: some drop the bytes before a cut, and some end
silently at a cut or at a damaged second member.
"""

import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from biblift.reading import limits
from biblift.reading.streams import Stream, UnreadableError, refused

_MAGIC = re.compile(
    rb"(?P<gzip>\x1f\x8b)|(?P<zstd>\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)"
    rb"|(?P<xz>\xfd7zXZ\x00)|(?P<bzip2>BZh[1-9](?:1AY&SY|\x17rE8P\x90))"
)
# zstandard cannot bound its output, so it gets its input in slices that give at most 32 MiB.
_ZSTD_SLICE = 1024


def compression_of(head: bytes) -> str | None:
    """The name of the compression that a file with these first bytes has."""
    match = _MAGIC.match(head)
    return match.lastgroup if match else None


def decompressed(stream: Stream) -> Stream:
    """The stream without its layers of compression, if it has any."""
    layers = 0
    while name := compression_of(stream.head):
        layers += 1
        if layers > limits.WRAPPINGS:
            return Stream(refused(f"is compressed more than {limits.WRAPPINGS} times, the limit"))
        stream = Stream(_members(stream, name))
    return stream


def _members(chunks: Iterable[bytes], name: str) -> Iterator[bytes]:
    begin, feed, fault = _codec(name)
    member = None
    try:
        for data in chunks:
            # Zeros may pad the space after a member.
            while data := data if member else data.lstrip(b"\0"):
                member = member or begin()
                yield from feed(member, data)
                data = b""
                if member.eof:
                    data, member = member.unused_data, None
    except fault as error:
        cause = str(error).rpartition(": ")[2].lower()
        raise UnreadableError(f"its {name} data is damaged ({cause})") from error
    if member:
        raise UnreadableError(f"is cut off: its {name} data ends too early")


_Feed = Callable[[Any, bytes], Iterator[bytes]]


def _codec(name: str) -> tuple[Callable[[], Any], _Feed, type[Exception]]:
    if name == "gzip":
        return lambda: zlib.decompressobj(wbits=31), _feed_zlib, zlib.error
    if name == "xz":
        import lzma

        return lzma.LZMADecompressor, _feed_buffering, lzma.LZMAError
    if name == "bzip2":
        import bz2

        return bz2.BZ2Decompressor, _feed_buffering, OSError
    import zstandard

    return _ZstdFrame, _ZstdFrame.feed, zstandard.ZstdError


def _feed_zlib(member: Any, data: bytes) -> Iterator[bytes]:
    while not member.eof:
        before = member.copy()
        try:
            chunk = member.decompress(data, limits.CHUNK_BYTES)
        except zlib.error:
            # The failed call has dropped what it had decoded; go up to the damage in small steps.
            for start in range(0, len(data), 16):
                yield before.decompress(data[start : start + 16])
            raise
        yield chunk
        data = member.unconsumed_tail
        if not data and len(chunk) < limits.CHUNK_BYTES:
            break


def _feed_buffering(member: Any, data: bytes) -> Iterator[bytes]:
    yield member.decompress(data, limits.CHUNK_BYTES)
    while not member.eof and not member.needs_input:
        yield member.decompress(b"", limits.CHUNK_BYTES)


class _ZstdFrame:
    def __init__(self) -> None:
        import zstandard

        self._frame = zstandard.ZstdDecompressor(max_window_size=1 << 31).decompressobj()
        self.eof = False
        self.unused_data = b""

    def feed(self, data: bytes) -> Iterator[bytes]:
        for start in range(0, len(data), _ZSTD_SLICE):
            end = start + _ZSTD_SLICE
            yield self._frame.decompress(data[start:end])
            if self._frame.eof:
                self.eof, self.unused_data = True, self._frame.unused_data + data[end:]
                break
