"""SQLite files: scratch tables, finished indexes, ledgers, and caches that can be made again."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from biblift.errors import ServiceError, UsageError
from biblift.files.places import make_folder


class DamagedError(ServiceError):
    """A database is not as it was written."""


def open_scratch(path: Path) -> sqlite3.Connection:
    """A new database. It needs no journal: if its task dies, the task starts again."""
    path.unlink(missing_ok=True)
    database = sqlite3.connect(path)
    database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
    return database


def open_read_only(path: Path) -> sqlite3.Connection:
    """A finished database. It takes no locks, which a cluster's shared folder may not have."""
    return sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)


@contextmanager
def open_ledger(
    path: Path | None, schema: str, version: int, if_damaged: str
) -> Iterator[sqlite3.Connection]:
    """Open or create a versioned database that lasts between runs. None is one in memory.

    Other runs are kept out by SQLite's own lock, which ends with the process however that ends.
    """
    if path is not None:
        make_folder(path.parent)
    try:
        with closing(sqlite3.connect(path or ":memory:", timeout=1)) as ledger:
            ledger.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
            (found,) = ledger.execute("PRAGMA user_version").fetchone()
            if found > version:
                raise UsageError.newer(path, found, version)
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
        raise DamagedError(f"{path}: is damaged ({error}); {if_damaged}") from None


@contextmanager
def open_cache(path: Path, schema: str, version: int) -> Iterator[sqlite3.Connection]:
    """A ledger of what can be learnt again. If it is damaged or older, it starts empty."""
    form = path, schema, version, "delete it"
    with ExitStack() as stack:
        try:
            with ExitStack() as attempt:
                cache = attempt.enter_context(open_ledger(*form))
                _check(cache, schema, version)
                stack.push(attempt.pop_all())
        except DamagedError:
            try:
                for suffix in ("-wal", "-shm", ""):
                    path.with_name(path.name + suffix).unlink(missing_ok=True)
            except OSError as error:
                raise ServiceError(f"{path}: cannot be made again: {error.strerror}") from None
            cache = stack.enter_context(open_ledger(*form))
        yield cache


def _check(cache: sqlite3.Connection, schema: str, version: int) -> None:
    columns = (
        "SELECT each.name, part.name FROM sqlite_master AS each, pragma_table_info(each.name)"
        " AS part WHERE each.type = 'table' ORDER BY 1, 2"
    )
    with closing(sqlite3.connect(":memory:")) as sound:
        sound.executescript(f"{schema}; PRAGMA user_version = {version}")
        for query in ("PRAGMA user_version", "PRAGMA quick_check(1)", columns):
            if cache.execute(query).fetchall() != sound.execute(query).fetchall():
                raise DamagedError("the cache is not as it should be")
