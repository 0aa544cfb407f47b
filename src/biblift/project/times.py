"""When the files with undated records were saved.

Of two undated versions of a record, that from the newer file wins. A copy or a clone loses the
files' times, so a project remembers them with the files' digests.
"""

from collections.abc import Iterable
from pathlib import Path

from msgspec import DecodeError, Struct, json

from biblift.errors import UsageError
from biblift.files.drafts import Drafts
from biblift.files.scratch import whole_file
from biblift.files.seals import digest_of
from biblift.project.folder import Project
from biblift.reading.streams import stamp_of

FORMAT = "biblift-times"
FORMAT_VERSION = 1


class _Saved(Struct):
    time: float
    sha256: str


class _Times(Struct):
    format: str
    version: int
    files: dict[str, _Saved]


def remembered_times(project: Project) -> dict[str, float]:
    """Of the files whose time has changed since the last update, but not their content."""
    return {
        str(Path(name)): saved.time
        for name, saved in _read(project.times).items()
        if _time_of(name) not in (None, saved.time) and digest_of(Path(name)) == saved.sha256
    }


def draft_times(project: Project, undated: Iterable[str], drafts: Drafts) -> None:
    """`undated` names the files, and the members of archives, which have their own times."""
    remembered = remembered_times(project)
    files = {
        Path(name).as_posix(): _Saved(remembered.get(name, time), digest_of(Path(name)))
        for name in sorted(undated)
        if (time := _time_of(name)) is not None
    }
    if not files:
        drafts.remove(project.times)
        return
    with whole_file(drafts.of(project.times)) as stream:
        stream.write(json.format(json.encode(_Times(FORMAT, FORMAT_VERSION, files))) + b"\n")


def _read(path: Path) -> dict[str, _Saved]:
    try:
        times = json.decode(path.read_bytes(), type=_Times)
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except DecodeError as error:
        raise UsageError(f"{path}: is damaged ({error}); restore it, or delete it") from None
    if times.version > FORMAT_VERSION:
        raise UsageError.newer(path, times.version, FORMAT_VERSION)
    return times.files


def _time_of(name: str) -> float | None:
    return stamp[1] / 1e9 if (stamp := stamp_of(Path(name))) else None
