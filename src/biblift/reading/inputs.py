"""The inputs as the user gave them: paths, standard input and dicts."""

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
from biblift.reading import limits
from biblift.reading.contents import opened
from biblift.reading.folders import name_of, walk
from biblift.reading.recognising import Reader
from biblift.reading.records import unit_records
from biblift.reading.streams import Stream, UnreadableError, chunks_of, file_chunks
from biblift.reading.text import require_path
from biblift.reading.units import Damage, Extent, Value, WholeFile

Input = str | os.PathLike[str] | Mapping[str, Any]

IN_MEMORY = "<records>"
_REJECTS = re.compile(rb'\W*"file"\s*:')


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
    whole = WholeFile(name_of(path), extent_of(path), found=True)
    return any(type(item) is tuple for item in unit_records(whole, reader))


def total_size(inputs: Sequence[Input]) -> int | None:
    """The bytes of the inputs as they are stored; None if some come from a pipe or from memory."""
    total = 0
    for each in inputs:
        if isinstance(each, Mapping) or each == "-":
            return None
        if os.path.isdir(each):
            total += sum(_size(path) for path in walk(Path(each), ()) if isinstance(path, Path))
        elif os.path.isfile(each):
            total += _size(Path(each))
        else:
            return None
    return total


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


def extent_of(path: Path) -> Extent:
    """All of a file."""
    return Extent(os.fsencode(path.absolute()), 0, _size(path))


def standard_input() -> Iterator[bytes]:
    try:
        if sys.stdin is not None:
            yield from chunks_of(sys.stdin.buffer)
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
