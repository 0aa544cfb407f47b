"""The members of tar and zip archives. Those of a plain tar file stay where they are."""

import lzma
import sys
import tarfile
import time
import zlib
from collections.abc import Iterable, Iterator
from typing import Any

from biblift.reading import limits
from biblift.reading.streams import ChunkFile, Extent, UnreadableError, chunks, refused, zstd

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile

Member = tuple[str, Extent | Iterable[bytes], float]
"""A file's name, its content, and when it was last written."""
_ZIP_FAULTS = zipfile.BadZipFile, lzma.LZMAError, zlib.error, zstd.ZstdError, EOFError, OSError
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
    """The files in a zip archive."""
    try:
        archive = zipfile.ZipFile(whole.path.decode(errors="surrogateescape"))
    except (*_ZIP_FAULTS, NotImplementedError, ValueError) as error:
        raise UnreadableError("is cut off: its zip directory is missing or damaged") from error
    with archive:
        # In an archive that is cut off, zipfile may find the directory of one inside it.
        if min((each.header_offset for each in archive.infolist()), default=0) != 0:
            raise UnreadableError("its zip data is damaged (its directory leaves out its start)")
        for entry in archive.infolist():
            if not entry.filename.endswith("/"):
                saved = time.mktime((*entry.date_time, 0, 0, -1))
                yield entry.filename, _unzipped(archive, entry), saved


def _unzipped(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Iterator[bytes]:
    if entry.flag_bits & 1:
        raise UnreadableError("is encrypted; unpack it with its password")
    # With any other method, a call unpacks as many stored bytes as it is asked for, all at once.
    is_bounded = entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    try:
        with archive.open(entry) as member:
            while chunk := member.read(limits.CHUNK_BYTES if is_bounded else 4096):
                yield chunk
    except (*_ZIP_FAULTS, RuntimeError, ValueError) as error:
        raise UnreadableError(f"cannot be unpacked: {str(error).lower()}") from error
