"""Opening the database, with durable commits and an up-to-date schema."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from adapters.store.tables import REVISION, metadata
from core.errors import InputError, NeedsExtra
from core.ports.store import StoreUnavailable

MIGRATION_LOCK = 0x646F6F72


def connect(url: str) -> sa.Engine:
    parsed = sa.make_url(url)
    if parsed.get_backend_name() == "sqlite":
        # One connection: SQLite has one writer, and every transaction here may write.
        engine = sa.create_engine(
            parsed,
            hide_parameters=True,
            poolclass=sa.StaticPool,
            connect_args={"timeout": 30, "check_same_thread": False},
        )
        sa.event.listen(engine, "connect", _set_up_sqlite)
        # Not as a "begin" event: any listener on the engine slows every statement.
        engine.dialect.do_begin = _take_the_write_lock  # type: ignore[method-assign]
        return engine
    try:
        engine = sa.create_engine(
            parsed.set(drivername="postgresql+psycopg"),
            hide_parameters=True,
            pool_pre_ping=True,
            connect_args={"connect_timeout": 5, "tcp_user_timeout": 10_000},
        )
    except ImportError as error:
        raise NeedsExtra("PostgreSQL", "postgres") from error
    sa.event.listen(engine, "connect", _set_up_postgresql)
    return engine


@contextmanager
def as_unavailable() -> Iterator[None]:
    """For the errors that say that the database cannot be used, not that a statement is wrong."""
    try:
        yield
    except sa.exc.DBAPIError as error:
        is_damaged = type(error) is sa.exc.DatabaseError
        if is_damaged or isinstance(error, sa.exc.OperationalError | sa.exc.InterfaceError):
            raise _unavailable(error) from error
        raise


@contextmanager
def in_use(engine: sa.Engine) -> Iterator[sa.Engine]:
    """For one piece of work, such as a restore, which any error of the database's ends."""
    try:
        yield engine
    except sa.exc.DBAPIError as error:
        raise _unavailable(error) from error
    finally:
        engine.dispose()


def _unavailable(error: sa.exc.DBAPIError) -> StoreUnavailable:
    return StoreUnavailable(str(error.orig).strip().partition("\n")[0])


def _set_up_postgresql(connection: Any, record: object) -> None:
    for setting in (
        "idle_in_transaction_session_timeout = '10s'",  # a frozen process gives up its locks
        # Tables grow faster than their statistics are gathered.
        "plan_cache_mode = force_custom_plan",
        "enable_seqscan = off",
        "jit = off",
    ):
        connection.execute(f"SET {setting}")
    connection.commit()


def _take_the_write_lock(dbapi_connection: Any) -> None:
    dbapi_connection.execute("BEGIN IMMEDIATE")


def _set_up_sqlite(connection: Any, record: object) -> None:
    connection.isolation_level = None  # we say BEGIN ourselves, to take the write lock first
    for pragma in (
        "journal_mode=WAL",
        "synchronous=FULL",
        "secure_delete=ON",
        "cache_size=-16000",
        "wal_autocheckpoint=4000",  # pages; the same few are written again and again
    ):
        connection.execute(f"PRAGMA {pragma}")


def migrate(engine: sa.Engine) -> None:
    if engine.name == "sqlite" and not engine.url.database:  # in memory, so it has no past
        return metadata.create_all(engine, checkfirst=False)
    with engine.begin() as db:
        if db.dialect.name == "postgresql":
            db.execute(sa.select(sa.func.pg_advisory_xact_lock(MIGRATION_LOCK)))
        current = None
        if sa.inspect(db).has_table("alembic_version"):
            current = db.scalar(sa.text("SELECT version_num FROM alembic_version"))
        if current == REVISION:
            return
        if current is not None and current > REVISION:
            raise InputError(
                "This data was written by a newer Doorstep. Upgrade Doorstep to open it."
            )

        from alembic import command
        from alembic.config import Config

        config = Config(attributes={"connection": db})
        folder = str(Path(__file__).with_name("migrations"))
        config.set_main_option("script_location", folder.replace("%", "%%"))
        command.upgrade(config, "head")
