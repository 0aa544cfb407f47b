"""Output that appears whole or not at all."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from biblift.errors import ServiceError, UsageError
from biblift.files.scratch import scratch_folder


@contextmanager
def whole_file(path: Path | None) -> Iterator[BinaryIO]:
    """A stream whose bytes replace `path` once the block ends well. None is standard output."""
    try:
        if path is None:
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        elif path.exists() and not path.is_file():
            # A device or a named pipe cannot be replaced, only written to.
            with path.open("wb") as stream:
                yield stream
        else:
            target = path.resolve()
            with scratch_folder(target.parent) as scratch:
                draft = scratch / "draft"
                with draft.open("wb") as stream:
                    yield stream
                    stream.flush()
                    os.fsync(stream.fileno())
                if target.exists():
                    shutil.copymode(target, draft)
                draft.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        place = path or "standard output"
        raise ServiceError(f"{place}: cannot be written: {error.strerror or error}") from error


def check_output(path: Path, inputs: Iterable[Path], *, folder: bool = False) -> None:
    """Refuse, before any work is done, an output that cannot be written or would eat an input."""
    if path.is_dir() and not folder:
        raise UsageError(f"{path}: is a folder; name a file")
    if not path.resolve().parent.is_dir():
        raise UsageError(f"{path}: the folder {path.parent} does not exist")
    for source in inputs:
        same = path.exists() and source.exists() and path.samefile(source)
        if same or source.resolve().is_relative_to(path.resolve()):
            raise UsageError(f"{path}: is both input and output; choose another output")
