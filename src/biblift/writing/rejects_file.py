"""The rejects file, which users edit: a run replaces or removes only what it wrote itself.

The last entry has a checksum of all before it and of the output's name. So a file shows by itself,
in any copy of its folder, whether it is still as that output left it.
"""

import re
from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import count
from pathlib import Path

from biblift.files.drafts import AtOnce
from biblift.reading.streams import Stream, UnreadableError, decompressed, file_chunks, name_of
from biblift.writing import bibliography
from biblift.writing.formats import EXTENSIONS
from biblift.writing.streams import output_stream

_SUFFIX = ".rejects.jsonl"
_END = b"}\n"
_SEAL = b',"checksum":"%b"}\n'
_DIGITS = 16


class RejectsFile:
    def __init__(self, asked: Path | None, output: Path | None, read: Iterable[Path]) -> None:
        """The file that was `asked` for, else the one beside the `output`."""
        beside = output and output.parent / f"{_stem(output)}{_SUFFIX}"
        self._usual = usual = asked or beside or Path()
        self._asked = bool(asked)
        self._stem = re.sub(r"(?:\.rejects)?(?:\.jsonl?)?(?:\.gz)?$", "", usual.name)
        own = output and beside and usual.resolve() == beside.resolve()
        self._owner = name_of(_name(output)).encode() if output and own else b""
        self._read = {path.resolve() for path in read}

    def keep(self, parts: list[Path], files: AtOnce, *, replace: bool) -> Path | None:
        """Write the entries that the parts hold, and say where.

        With `replace`, the rejects of earlier runs go, as they would mislead beside a new graph.
        """
        path = next(self._free_names(replace))
        is_wanted = parts or (self._asked and path == self._usual)
        if is_wanted:
            self._write(parts, files.of(path))
        if replace:
            for other in self._earlier():
                if not (is_wanted and other == path) and self._is_ours(other):
                    files.remove(other)
        return path if parts else None

    def _free_names(self, replace: bool) -> Iterator[Path]:
        if not self._usual.is_file() or (replace and self._is_ours(self._usual)):
            yield from () if self._usual.is_dir() else [self._usual]
        for number in count(2 if replace else 1):
            marks = ("" if replace else ".failed") + (f".{number}" if number > 1 else "")
            path = self._usual.with_name(f"{self._stem}{marks}{_SUFFIX}")
            if not path.exists() or self._is_ours(path):
                yield path

    def _earlier(self) -> list[Path]:
        name = re.compile(rf"{re.escape(self._stem)}(?:\.failed)?(?:\.\d+)?{re.escape(_SUFFIX)}")
        found = self._usual.parent.glob(f"*{_SUFFIX}")
        return [path for path in found if name.fullmatch(path.name)]

    def _write(self, parts: list[Path], path: Path) -> None:
        digest = sha256(self._owner)
        with output_stream(path) as write:
            for part in parts:
                entries = part.read_bytes()
                entries = entries.removesuffix(_END) if part is parts[-1] else entries
                digest.update(entries)
                write(entries)
            if parts:
                write(_SEAL % digest.hexdigest()[:_DIGITS].encode())

    def _is_ours(self, path: Path) -> bool:
        """Whether nothing is lost with a file: it is empty, or just as this output left it."""
        if not path.is_file() or path.resolve() in self._read:
            return False
        digest, tail, size = sha256(self._owner), b"", len(_SEAL % bytes(_DIGITS))
        try:
            for chunk in decompressed(Stream(file_chunks(path))):
                tail += chunk
                digest.update(tail[:-size])
                tail = tail[-size:]
        except UnreadableError:
            return False
        return tail in (b"", _SEAL % digest.hexdigest()[:_DIGITS].encode())


def _name(output: Path) -> str:
    return output.resolve().name if output.name in ("", "..") else output.name


def _stem(output: Path) -> str:
    stem = _name(output).removesuffix(".gz")
    lists = (each.extension for each in bibliography.FORMATS.values())
    for extension in (*EXTENSIONS.values(), *lists):
        stem = stem.removesuffix(extension)
    return stem
