"""The history: a JSON file for each update that changed something, named by number and time."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from msgspec import DecodeError, Struct, json, to_builtins

from biblift.errors import UsageError
from biblift.files.drafts import Drafts
from biblift.files.scratch import whole_file
from biblift.project.changes import Changes
from biblift.project.folder import Project

FORMAT = "biblift-changes"
FORMAT_VERSION = 1

_NAME = re.compile(r"([0-9]+)-([0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{6}Z)\.json")
_TIME = "%Y-%m-%dT%H%M%SZ"


class _Header(Struct):
    version: int


class Update(NamedTuple):
    number: int
    time: datetime
    path: Path | None = None
    """An update that changed nothing has no file."""

    @property
    def stamp(self) -> str:
        return self.time.strftime("%Y-%m-%dT%H:%M:%SZ")

    def changes(self) -> Changes:
        if self.path is None:
            return Changes()
        try:
            text = self.path.read_text("utf-8-sig")
            if (version := json.decode(text, type=_Header).version) > FORMAT_VERSION:
                raise UsageError.newer(self.path, version, FORMAT_VERSION)
            return json.decode(text, type=Changes)
        except (DecodeError, UnicodeError) as error:
            raise UsageError(
                f"{self.path}: is damaged ({error}); restore it, or delete it"
            ) from None


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def updates(project: Project) -> list[Update]:
    """The oldest first."""
    found = []
    for path in project.history.glob("*.json"):
        if name := _NAME.fullmatch(path.name):
            with suppress(ValueError):
                found.append(Update(int(name[1]), _time_of(name[2]), path))
    return sorted(found)


def _time_of(text: str) -> datetime:
    return datetime.strptime(text, _TIME).replace(tzinfo=UTC)


def next_update(project: Project, registered: int) -> Update:
    """The one after update number `registered`.

    If a kill came between an update's file and its register, the next one takes its number.
    """
    last = max((each.number for each in updates(project)), default=0)
    number, time = registered + 1 if last <= registered + 1 else last + 1, now()
    return Update(number, time, project.history / f"{number:04}-{time:{_TIME}}.json")


def draft_update(project: Project, update: Update, changes: Changes, drafts: Drafts) -> None:
    assert update.path is not None
    for each in updates(project):
        if each.number == update.number and each.path:
            drafts.remove(each.path)
    header = {"format": FORMAT, "version": FORMAT_VERSION, "time": update.stamp}
    with whole_file(drafts.of(update.path)) as stream:
        stream.write(json.format(json.encode(header | to_builtins(changes))) + b"\n")


def note_last_update(project: Project, *, changed: bool) -> None:
    """One that changed nothing is noted only in `.biblift`, so that git sees no change either."""
    note = project.kept / "idle"
    if changed:
        note.unlink(missing_ok=True)
    else:
        note.write_text(f"{now():{_TIME}}", "utf-8")


def last_update(project: Project) -> Update | None:
    last = next(reversed(updates(project)), None)
    with suppress(OSError, ValueError):
        time = _time_of((project.kept / "idle").read_text("utf-8"))
        if last and last.time <= time:
            return Update(last.number, time)
    return last


def removed_works(project: Project) -> set[str]:
    """The publications that the updates have removed, each for the last time."""
    removed: set[str] = set()
    for changes in map(Update.changes, updates(project)):
        removed.difference_update(each.publication for each in changes.added)
        removed.update(each.publication for each in changes.removed)
    return removed
