"""The inputs as the user gave them: files, folders, standard input and dicts."""

import json
import os
import re
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from biblift.errors import UsageError
from biblift.files.scratch import is_scratch
from biblift.reading import limits
from biblift.reading.items import Damage, PassedOver, Value, WholeFile
from biblift.reading.recognising import Reader
from biblift.reading.records import unit_records
from biblift.reading.streams import Extent, Stream, UnreadableError, file_chunks, name_of
from biblift.reading.text import opened, require_path

Input = str | os.PathLike[str] | Mapping[str, Any]
IN_MEMORY = "<records>"
_REJECTS = re.compile(rb'\W*"file"\s*:')
_STORE_MARK = "biblift-store.json"


def check_inputs(inputs: Sequence[Input]) -> None:
    """Refuse what is missing, or no input at all."""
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


def refuse_to_overwrite(
    inputs: Sequence[Input], outputs: Collection[Path], reader: Reader[Any]
) -> None:
    """Refuse an output that is standard input too, or a file of records in an input folder."""
    paths = [Path(each) for each in inputs if not isinstance(each, Mapping)]
    for output in filter(os.path.isfile, outputs):
        is_input = False
        if "-" in inputs:
            with suppress(OSError, ValueError, AttributeError):
                is_input = os.path.samestat(os.fstat(sys.stdin.fileno()), output.stat())
        if not is_input and any(output.resolve().is_relative_to(each.resolve()) for each in paths):
            is_rejects = _REJECTS.match(opened(Stream(file_chunks(output))).head)
            is_input = not is_rejects and holds_records(output, reader)
        if is_input:
            raise UsageError(f"{output}: is both input and output; choose another output")


def holds_records(path: Path, reader: Reader[Any]) -> bool:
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


def standard_input() -> Iterator[bytes]:
    try:
        while sys.stdin is not None and (chunk := sys.stdin.buffer.read(limits.CHUNK_BYTES)):
            yield chunk
    except OSError as error:
        raise UnreadableError(f"cannot be read: {error.strerror}") from error


def in_memory(record: Mapping[str, Any], number: int) -> Value | Damage:
    """A dict goes the way of a line of JSON, so that both give the same result."""
    try:
        try:
            data = msgspec.json.encode(record, enc_hook=_plain)
        except (TypeError, ValueError):
            data = json.dumps(record, default=_plain).encode()
    except (TypeError, ValueError, RecursionError) as error:
        reason = limits.TOO_DEEP if isinstance(error, RecursionError) else f"is not JSON: {error}"
        return Damage(IN_MEMORY, number, reason, ascii(list(record)))
    return Value(IN_MEMORY, number, data)


def _plain(value: object) -> object:
    """What pandas and others put into dicts."""
    if isinstance(value, Mapping):
        return dict(value)
    return value.tolist() if hasattr(value, "tolist") else str(value)


def own_file(name: str) -> str | None:
    """Why a file of this name is passed over unseen in a folder or archive, if it is."""
    if name.endswith(".rejects.jsonl"):
        return "a rejects file; name it to read it"
    return None


def walk(folder: Path, ignore: Collection[Path]) -> Iterator[Path | PassedOver | Damage]:
    """The regular files under a folder. Links are followed, but no folder is entered twice."""
    return _walk(folder, {os.path.realpath(path) for path in ignore}, set())


def files_in(folder: Path, ignore: Collection[Path]) -> Iterator[Path]:
    return (each for each in walk(folder, ignore) if isinstance(each, Path))


def _walk(folder: Path, ignore: set[str], seen: set[str]) -> Iterator[Path | PassedOver | Damage]:
    real = os.path.realpath(folder)
    seen.add(real)
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        yield Damage(name_of(folder), 1, f"cannot be read: {error.strerror}")
        return
    for entry in entries:
        path = folder / entry.name
        target = os.path.realpath(path) if entry.is_symlink() else os.path.join(real, entry.name)
        if is_scratch(path):
            continue
        if target in ignore:
            yield PassedOver(name_of(path), "an output of this run")
        elif os.path.isdir(path):
            if reason := "a folder read already" if target in seen else _own_folder(path):
                yield PassedOver(name_of(path), reason)
            else:
                yield from _walk(path, ignore, seen)
        elif reason := own_file(entry.name):
            yield PassedOver(name_of(path), reason)
        elif os.path.isfile(path):
            yield path
        elif os.path.exists(path) or entry.name.startswith("."):
            yield PassedOver(name_of(path), "no regular file")
        else:
            # What a broken link led to may have been records, on a disk that is not mounted.
            yield Damage(name_of(path), 1, "cannot be read: it leads to nothing that can be opened")


def _own_folder(path: Path) -> str | None:
    if path.name.startswith(".") or path.name == "__MACOSX":
        return "a hidden folder"
    return "a store of biblift's" if os.path.exists(path / _STORE_MARK) else None
