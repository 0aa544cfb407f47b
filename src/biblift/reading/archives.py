"""The members of tar and zip archives, which are never unpacked.

Where the archive is a plain file, a member is an extent of it that a worker reads by itself.
"""

import mmap
import os
import re
import struct
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, BinaryIO

from biblift.reading import limits
from biblift.reading.streams import UnreadableError, file_chunks, refused
from biblift.reading.units import Extent

if TYPE_CHECKING:
    import zipfile

Member = tuple[str, Extent | Iterable[bytes]]

_ZIP = re.compile(rb"PK\x03\x04|PK\x05\x06")
_OFFICE = re.compile(rb"(?s).{30}(?:\[Content_Types\]\.xml|mimetype|_rels/|docProps/|xl/|word/)")
_TAR = re.compile(rb"(?s)[^\0].{99}[0-7 \0]{24}.{24}[0-7 ]{6}[0-7 \0][ \0].{101}(?:ustar|\0{5})")
_LOCAL_HEADER = struct.Struct("<4s2xHH4xIIIHH")
_GZIP_HEADER = b"\x1f\x8b\x08\0\0\0\0\0\0\xff"
_STORED, _DEFLATED, _BZIP2, _ZSTD = 0, 8, 12, 93
_ENCRYPTED, _SIZES_FOLLOW = 1, 8


def archive_of(head: bytes) -> str | None:
    """Whether a file that starts so is a "tar" or a "zip" archive."""
    if _ZIP.match(head):
        return None if _OFFICE.match(head) else "zip"
    return "tar" if _TAR.match(head) else None


class _Forward:
    """As much of a file as tarfile needs, over chunks that can only be read on."""

    def __init__(self, chunks: Iterable[bytes], extent: Extent | None) -> None:
        self._chunks = iter(chunks)
        self._extent = extent
        self._left = memoryview(b"")
        self._position = 0

    def tell(self) -> int:
        return self._position

    def seek(self, position: int) -> None:
        extent = self._extent
        if position < self._position:
            raise UnreadableError("its tar data is damaged (a negative size)")
        if extent and self._position + len(self._left) < position < extent.size:
            self._chunks = file_chunks(extent.path, extent.start + position, extent.size - position)
            self._left, self._position = memoryview(b""), position
        while self._position < position and self.some(position - self._position):
            pass

    def some(self, size: int) -> bytes:
        """Up to `size` bytes, and none only at the end."""
        left = self._left or memoryview(next(self._chunks, b""))
        self._left = left[size:]
        self._position += len(left) - len(self._left)
        return bytes(left[:size])

    def read(self, size: int) -> bytes:
        if not 0 <= size <= limits.MIB:
            raise UnreadableError("its tar data is damaged (an oversized header)")
        data = b""
        while len(data) < size and (more := self.some(size - len(data))):
            data += more
        return data

    def member(self, size: int) -> Iterator[bytes]:
        end = self._position + size
        while self._position < end:
            if not (chunk := self.some(end - self._position)):
                raise UnreadableError("is cut off: its archive ends too early")
            yield chunk


def tar_members(chunks: Iterable[bytes], extent: Extent | None) -> Iterator[Member]:
    """The files in a tar archive, which lies at `extent` if it is stored plain."""
    import tarfile

    source = _Forward(chunks, extent)
    padded_to = -1

    class Header(tarfile.TarInfo):
        """tarfile takes a damaged or missing header for the end of the archive."""

        @classmethod
        def fromtarfile(cls, archive: tarfile.TarFile) -> Any:
            nonlocal padded_to
            start = source.tell()
            try:
                return super().fromtarfile(archive)
            except tarfile.HeaderError as error:
                if type(error).__name__ == "EOFHeaderError":
                    padded_to = source.tell()
                elif source.tell() - start >= tarfile.BLOCKSIZE:
                    raise UnreadableError(f"its tar data is damaged ({error})") from error
                elif padded_to != start:
                    raise UnreadableError("is cut off: its tar data ends too early") from error
                raise

    try:
        archive = tarfile.TarFile(fileobj=source, tarinfo=Header, ignore_zeros=True)  # type: ignore[arg-type]
        while (header := archive.next()) is not None:
            archive.members.clear()  # type: ignore[attr-defined]
            if header.issparse():
                yield header.name, refused("is a sparse file, which biblift cannot read")
            elif header.isreg() and extent and header.offset_data + header.size <= extent.size:
                yield (
                    header.name,
                    Extent(extent.path, extent.start + header.offset_data, header.size),
                )
            elif header.isreg():
                yield header.name, source.member(header.size)
    except (tarfile.TarError, ValueError, RecursionError) as error:
        cut = "unexpected end" in str(error)
        cause = (
            "is cut off: its tar data ends too early"
            if cut
            else f"its tar data is damaged ({error})"
        )
        raise UnreadableError(cause) from error


def zip_members(path: bytes) -> Iterator[Member]:
    """The files in a zip archive; if it has lost its directory, those before the cut."""
    import zipfile

    with open(path, "rb") as file:
        try:
            archive = zipfile.ZipFile(file)
        except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError) as error:
            yield from _salvaged(file, path)
            raise UnreadableError("is cut off: its zip directory is missing or damaged") from error
        for entry in archive.infolist():
            if not entry.filename.endswith("/"):
                yield entry.filename, _zip_member(archive, entry, file, path)
        if archive.infolist() and min(each.header_offset for each in archive.infolist()) > 0:
            # In an archive that is cut off, zipfile may find the directory of one inside it.
            raise UnreadableError("its zip data is damaged (its directory leaves out its start)")


def _zip_member(
    archive: "zipfile.ZipFile", entry: "zipfile.ZipInfo", file: BinaryIO, path: bytes
) -> Extent | Iterable[bytes]:
    if entry.flag_bits & _ENCRYPTED:
        return refused("is encrypted; unpack it with its password")
    if entry.file_size == 0:
        return []
    if entry.compress_type not in (_STORED, _DEFLATED, _BZIP2, _ZSTD):
        return _through_zipfile(archive, entry)
    header = b""
    if 0 <= entry.header_offset < os.path.getsize(path):
        file.seek(entry.header_offset)
        header = file.read(_LOCAL_HEADER.size)
    if len(header) < _LOCAL_HEADER.size or not header.startswith(b"PK\x03\x04"):
        return refused("its zip data is damaged (no header where the directory says)")
    start = entry.header_offset + len(header) + sum(_LOCAL_HEADER.unpack(header)[-2:])
    check = struct.pack("<II", entry.CRC, entry.file_size & 0xFFFFFFFF)
    return _extent(path, start, entry.compress_size, entry.compress_type, check)


def _extent(path: bytes, start: int, size: int, method: int, check: bytes) -> Extent:
    # With gzip's header and trailer around it, a deflated member is read and checked like gzip.
    if method == _DEFLATED and size:
        return Extent(path, start, size, _GZIP_HEADER, check)
    checksum = int.from_bytes(check[:4], "little") if method == _STORED and check else None
    return Extent(path, start, size, checksum=checksum)


def _through_zipfile(archive: "zipfile.ZipFile", entry: "zipfile.ZipInfo") -> Iterator[bytes]:
    import lzma
    import zipfile

    try:
        with archive.open(entry) as member:
            # Each call unpacks at least as many stored bytes as it is asked for, all at once.
            while chunk := member.read(4096):
                yield chunk
    except (
        zipfile.BadZipFile,
        lzma.LZMAError,
        RuntimeError,
        EOFError,
        ValueError,
        OSError,
    ) as error:
        raise UnreadableError(f"cannot be unpacked: {str(error).lower()}") from error


def _salvaged(file: BinaryIO, path: bytes) -> Iterator[Member]:
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        position = 0
        while 0 <= position <= len(data) - _LOCAL_HEADER.size:
            magic, flags, method, crc, size, full_size, name_size, extra_size = (
                _LOCAL_HEADER.unpack_from(data, position)
            )
            if magic != b"PK\x03\x04" or flags & _ENCRYPTED or method not in (_STORED, _DEFLATED):
                return
            position += _LOCAL_HEADER.size
            name = os.fsdecode(data[position : position + name_size])
            start = position + name_size + extra_size
            if flags & _SIZES_FOLLOW:
                end = data.find(b"PK\x07\x08", start)
                size = (end if end >= 0 else len(data)) - start
                check = data[end + 4 : end + 8] + data[end + 12 : end + 16] if end >= 0 else b""
            else:
                check = struct.pack("<II", crc, full_size)
            if start + size > len(data):
                size, check = len(data) - start, b""
            if size > 0:
                yield name, _extent(path, start, size, method, check)
            position = data.find(b"PK\x03\x04", start + size)
