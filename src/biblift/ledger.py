"""What push and fetch remember between runs: a locked SQLite file with a format version."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from biblift.errors import ServiceError, UsageError


@contextmanager
def open_ledger(
    path: Path | None, schema: str, version: int, if_damaged: str
) -> Iterator[sqlite3.Connection]:
    """Open or create a ledger, and keep other runs out of it. None is a ledger in memory.

    The lock is SQLite's own, which ends with the process however that ends.
    """
    try:
        if path is not None:
            path.parent.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError) as error:
        raise UsageError(f"{error.filename}: is not a folder") from None
    except OSError as error:
        raise ServiceError(f"{error.filename}: cannot write here: {error.strerror}") from None
    try:
        with closing(sqlite3.connect(path or ":memory:", timeout=1)) as ledger:
            ledger.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
            (found,) = ledger.execute("PRAGMA user_version").fetchone()
            if found > version:
                raise UsageError(
                    f"{path}: has format version {found}, and this biblift knows only {version};"
                    " upgrade biblift"
                )
            ledger.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")
            if found == 0:
                ledger.executescript(f"BEGIN; {schema}; PRAGMA user_version = {version}; COMMIT")
            yield ledger
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise ServiceError(f"{path}: is locked by another run; wait for it to end") from None
        raise ServiceError(f"{path}: {error}") from None
    except sqlite3.DatabaseError as error:
        if type(error) is not sqlite3.DatabaseError:
            raise
        raise ServiceError(f"{path}: is damaged ({error}); {if_damaged}") from None
