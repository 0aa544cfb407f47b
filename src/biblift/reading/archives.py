"""The members of tar and zip archives, which are never unpacked.

Where the archive is a plain file, a member is an extent of it that a worker reads by itself.
"""

import lzma
import mmap
import os
import struct
import tarfile
import time
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

from msgspec.structs import replace

from biblift.reading import limits
from biblift.reading.streams import ChunkFile, Extent, UnreadableError, chunks, refused

Member = tuple[str, Extent | Iterable[bytes], float]
"""A file's name, its content, and when it was last written."""
_LOCAL_HEADER = struct.Struct("<4s2xHH4xIIIHH")
_GZIP_HEADER = b"\x1f\x8b\x08\0\0\0\0\0\0\xff"
_STORED, _DEFLATED, _BZIP2, _ZSTD = 0, 8, 12, 93
_ENCRYPTED, _SIZES_FOLLOW = 1, 8

_TAR_CUT = "is cut off: its tar data ends too early"
_TAR_DAMAGED = "its tar data is damaged"


class _TarData(ChunkFile):
    """As much of a file as tarfile needs. Its own streams drop the bytes before a cut."""

    def __init__(self, chunks: Iterable[bytes], extent: Extent | None) -> None:
        super().__init__(chunks)
        self.extent = extent
        self.last = b""
        """What tarfile has read last."""
        self.may_end = False

    def tell(self) -> int:
        return self.position

    def seek(self, position: int) -> None:
        extent = self.extent
        if position < self.position:
            raise UnreadableError(_TAR_DAMAGED)
        if extent and self.position + len(self.left) < position < extent.size:
            self.rest = filter(None, chunks(extent.part(position, extent.size - position)))
            self.left, self.position = memoryview(b""), position
        for _ in self.member(position - self.position):
            pass

    def read(self, size: int) -> bytes:
        if not 0 <= size <= limits.MIB:
            raise UnreadableError(_TAR_DAMAGED)
        self.last = b"".join(self.member(size))
        return self.last

    def member(self, size: int) -> Iterator[bytes]:
        end = self.position + size
        while self.position < end:
            if chunk := super().read(end - self.position):
                yield chunk
            elif self.may_end:
                return
            else:
                raise UnreadableError(_TAR_CUT)


class _Header(tarfile.TarInfo):
    """tarfile takes a damaged or missing header for the end; only zeros may come before that."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Any:
        data: Any = archive.fileobj
        try:
            header = super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if len(data.last) >= tarfile.BLOCKSIZE and any(data.last):
                raise UnreadableError(_TAR_DAMAGED) from error
            data.may_end = True
            raise
        data.may_end = False
        return header


def tar_members(chunks: Iterable[bytes], extent: Extent | None) -> Iterator[Member]:
    """The files in a tar archive, which lies at `extent` if it is stored plain."""
    data: Any = _TarData(chunks, extent)
    try:
        archive: Any = tarfile.TarFile(fileobj=data, tarinfo=_Header, ignore_zeros=True)
        while (header := archive.next()) is not None:
            archive.members.clear()
            saved = float(header.mtime)
            if header.issparse():
                yield header.name, refused("is a sparse file, which biblift cannot read"), saved
            elif header.isreg() and extent and header.offset_data + header.size <= extent.size:
                yield header.name, extent.part(header.offset_data, header.size), saved
            elif header.isreg():
                yield header.name, data.member(header.size), saved
    except (tarfile.TarError, ValueError, RecursionError) as error:
        raise UnreadableError(_TAR_DAMAGED) from error


def zip_members(whole: Extent) -> Iterator[Member]:
    """The files in a zip archive; if it has lost its directory, those before the cut."""
    with open(whole.path, "rb") as file:
        try:
            archive = zipfile.ZipFile(file)
        except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError) as error:
            yield from list(_salvaged(file, whole))
            raise UnreadableError("is cut off: its zip directory is missing or damaged") from error
        for entry in archive.infolist():
            if not entry.filename.endswith("/"):
                saved = time.mktime((*entry.date_time, 0, 0, -1))
                yield entry.filename, _zip_member(archive, entry, file, whole), saved
        if archive.infolist() and min(each.header_offset for each in archive.infolist()) > 0:
            # In an archive that is cut off, zipfile may find the directory of one inside it.
            raise UnreadableError("its zip data is damaged (its directory leaves out its start)")


def _zip_member(
    archive: zipfile.ZipFile, entry: zipfile.ZipInfo, file: BinaryIO, whole: Extent
) -> Extent | Iterable[bytes]:
    if entry.flag_bits & _ENCRYPTED:
        return refused("is encrypted; unpack it with its password")
    if entry.file_size == 0:
        return []
    if entry.compress_type not in (_STORED, _DEFLATED, _BZIP2, _ZSTD):
        return _through_zipfile(archive, entry)
    header = b""
    if 0 <= entry.header_offset < whole.size:
        file.seek(entry.header_offset)
        header = file.read(_LOCAL_HEADER.size)
    if len(header) < _LOCAL_HEADER.size or not header.startswith(b"PK\x03\x04"):
        return refused("its zip data is damaged (no header where the directory says)")
    start = entry.header_offset + len(header) + sum(_LOCAL_HEADER.unpack(header)[-2:])
    check = struct.pack("<II", entry.CRC, entry.file_size & 0xFFFFFFFF)
    return _content(whole.part(start, entry.compress_size), entry.compress_type, check)


def _content(stored: Extent, method: int, check: bytes) -> Extent:
    # With gzip's header and trailer around it, a deflated member is read and checked like gzip.
    if method == _DEFLATED and stored.size:
        return replace(stored, before=_GZIP_HEADER, after=check)
    if method == _STORED and check:
        return replace(stored, checksum=int.from_bytes(check[:4], "little"))
    return stored


def _through_zipfile(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Iterator[bytes]:
    faults = zipfile.BadZipFile, lzma.LZMAError, RuntimeError, EOFError, ValueError, OSError
    try:
        with archive.open(entry) as member:
            # Each call unpacks at least as many stored bytes as it is asked for, all at once.
            while chunk := member.read(4096):
                yield chunk
    except faults as error:
        raise UnreadableError(f"cannot be unpacked: {str(error).lower()}") from error


def _salvaged(file: BinaryIO, whole: Extent) -> Iterator[Member]:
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
                yield name, _content(whole.part(start, size), method, check), 0
            position = data.find(b"PK\x03\x04", start + size)
