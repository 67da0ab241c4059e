"""A server opens its database once. These spare a thousand stories from each doing all that again.

The store's own tests take no shortcut, and nor does any program that a test starts as a process.
"""

from functools import cache

import sqlalchemy as sa

from adapters.store.database import connect as really_connect
from adapters.store.database import migrate as really_migrate

_compiled = sa.util.LRUCache(2000)


def connect(url):
    """SQLite engines share their compiled statements, and do not wait for the disk."""
    engine = really_connect(url)
    if engine.name == "sqlite":
        engine.dialect = _migrated().dialect  # it is part of a compiled statement's key
        engine.update_execution_options(compiled_cache=_compiled)
        sa.event.listen(engine, "connect", lambda db, _: db.execute("PRAGMA synchronous=OFF"))
    return engine


def migrate(engine):
    """An empty SQLite database becomes a copy of one that the migrations built."""
    if engine.name != "sqlite" or sa.inspect(engine).get_table_names():
        return really_migrate(engine)
    with _migrated().connect() as model, engine.connect() as new:
        model.connection.backup(new.connection.driver_connection)


@cache
def _migrated():
    really_migrate(engine := really_connect("sqlite:///:memory:"))  # named, so migrations run
    return engine
