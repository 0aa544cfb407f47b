"""How a function says that it repaired or dropped something."""

import threading

Note = tuple[str, str]
"""A cause, which is the same for every case of its kind, and the detail of this case."""


class _Pending(threading.local):
    notes: list[Note] | None = None


pending = _Pending()
"""Whoever maps a record puts a list here first; without one, notes go nowhere."""


def note(cause: str, detail: str = "") -> None:
    """Add a note to the record that is being mapped."""
    if pending.notes is not None:
        pending.notes.append((cause, detail))
