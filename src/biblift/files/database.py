"""SQLite files that are written once and then only read."""

import sqlite3
from pathlib import Path


def open_scratch(path: Path) -> sqlite3.Connection:
    """A new database. It needs no journal: if its task dies, the task starts again."""
    path.unlink(missing_ok=True)
    database = sqlite3.connect(path)
    database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
    return database


def open_read_only(path: Path) -> sqlite3.Connection:
    """A finished database. It takes no locks, which a cluster's shared folder may not have."""
    return sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)
