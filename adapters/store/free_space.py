"""Deleted rows linger in free pages and in the write-ahead log until they are written over."""

import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from adapters.store import tables as t
from adapters.store.copying import sqlite_file, url_of
from adapters.store.store import SqlStore
from core.ports.store import StoreUnavailable

REBUILT_AT_ONCE = 100 * 10**6
"""Nothing can be written while the file is rebuilt. At this size that is about a second."""
LARGEST_REBUILT = 10**9
"""A longer pause would outlast Twilio's patience, and lose a key pressed on a call."""
TRIES = 10


def clear_free_space(store: SqlStore) -> None:
    with store.begin() as db:
        engine = db.engine
    if engine.name == "postgresql":
        with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as db:
            db.exec_driver_sql(f"VACUUM {', '.join(t.metadata.tables)}")
    elif file := sqlite_file(url_of(store)):
        _clear_file(file)


def rebuild_if_put_off(store: SqlStore) -> None:
    """For a thread, at a time when a pause of some seconds does least harm."""
    file = sqlite_file(url_of(store))
    if file and (size := file.stat().st_size) <= LARGEST_REBUILT:
        with _opened(file) as db:
            if _erasures_waiting(db):
                if shutil.disk_usage(file.parent).free < 3 * size:
                    raise StoreUnavailable("there is too little free space to rebuild it")
                _rebuild(db)


def _clear_file(file: Path) -> None:
    with _opened(file) as db:
        if file.stat().st_size <= REBUILT_AT_ONCE:
            return _rebuild(db)
        _empty_the_log(db)
        _count_erasures(db, 1)


@contextmanager
def _opened(file: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(file, timeout=10, isolation_level=None)) as db:
            yield db
    except sqlite3.OperationalError as error:
        raise StoreUnavailable(str(error)) from error


def _rebuild(db: sqlite3.Connection) -> None:
    """Rows that moved between pages leave copies behind, which deleting them does not reach."""
    cleared = _erasures_waiting(db)
    _empty_the_log(db)
    db.execute("VACUUM")
    _empty_the_log(db)
    if cleared:
        _count_erasures(db, -cleared)


def _erasures_waiting(db: sqlite3.Connection) -> int:
    """Kept in the file's header, so that it goes wherever the fragments go."""
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _count_erasures(db: sqlite3.Connection, more: int) -> None:
    db.execute("BEGIN IMMEDIATE")
    db.execute(f"PRAGMA user_version = {max(0, _erasures_waiting(db) + more)}")
    db.execute("COMMIT")


def _empty_the_log(db: sqlite3.Connection) -> None:
    # Writers wait for as long as this does, so it gives up soon: a backup may read for minutes.
    db.execute("PRAGMA busy_timeout = 50")
    for _ in range(TRIES):
        busy, *_ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if not busy:
            db.execute("PRAGMA busy_timeout = 10000")
            return
        time.sleep(0.2)
    raise StoreUnavailable("another program is reading it, so its log cannot be cleared yet")
