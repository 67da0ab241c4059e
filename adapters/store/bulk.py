"""One statement for many rows."""

from functools import lru_cache
from operator import itemgetter
from typing import Any

import sqlalchemy as sa
from sqlalchemy.sql.compiler import SQLCompiler


def write_all(db: sa.Connection, statement: sa.UpdateBase, rows: list[dict[str, Any]]) -> None:
    """The rows go to the driver as they are: SQLAlchemy's work on each costs more than SQLite's.

    So they must all have the same keys, and hold only text, integers and None.
    """
    if rows:
        sql, order, fixed = _compiled(statement, tuple(rows[0]), db.dialect)
        rows = [fixed | row for row in rows] if fixed else rows
        db.exec_driver_sql(sql, list(map(order, rows)) if order else rows)


@lru_cache(maxsize=256)
def _compiled(
    statement: sa.UpdateBase, keys: tuple[str, ...], dialect: sa.Dialect
) -> tuple[str, Any, dict[str, Any]]:
    compiled = statement.compile(dialect=dialect, column_keys=list(keys), for_executemany=True)
    assert isinstance(compiled, SQLCompiler)
    given = compiled.construct_params(dict.fromkeys(keys)) or {}
    order = itemgetter(*compiled.positiontup) if compiled.positiontup else None
    return compiled.string, order, {name: given[name] for name in given if name not in keys}
