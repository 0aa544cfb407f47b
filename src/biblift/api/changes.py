"""What a project's updates have changed."""

from datetime import date
from typing import Any

from msgspec import to_builtins

from biblift.project import history
from biblift.project.changes import KINDS
from biblift.project.folder import Project
from biblift.project.wording import headline, lines


def chosen_updates(project: Project, since: date | None) -> list[history.Update]:
    """The last, or all from a day on, in UTC."""
    if since:
        return [each for each in history.updates(project) if each.time.date() >= since]
    return list(filter(None, [history.last_update(project)]))


def as_json(updates: list[history.Update]) -> dict[str, Any]:
    """One list of each kind, the oldest first. Each item has the time of its update."""
    found = [(each.stamp, to_builtins(each.changes())) for each in updates]
    return {
        "format": history.FORMAT,
        "version": history.FORMAT_VERSION,
        **{
            kind: [item | {"time": time} for time, changes in found for item in changes[kind]]
            for kind in KINDS
        },
    }


def as_text(updates: list[history.Update]) -> str:
    def section(update: history.Update) -> str:
        changes = update.changes()
        heading = f"Update of {update.time:%Y-%m-%d, %H:%M} UTC: {headline(changes)}"
        return "\n".join([heading, *lines(changes), ""])

    return "\n".join(map(section, updates))
