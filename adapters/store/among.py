"""`column IN (…)` with the values as one JSON array, so the SQL is the same however many."""

from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from adapters.store.rows import to_json


class _JsonArray(sa.TypeDecorator[Any]):
    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> str:
        return to_json(list(value))


class _Among(FunctionElement[Any]):
    inherit_cache = True


def among(column: sa.ColumnElement[Any], parameter: str) -> sa.ColumnElement[bool]:
    """The parameter takes any collection of texts or of integers."""
    return _Among(column, sa.bindparam(parameter, type_=_JsonArray)).as_comparison(1, 2)


@compiles(_Among)
def _on_sqlite(element: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, values = (compiler.process(each, **options) for each in element.clauses)
    return f"({column} IN (SELECT value FROM json_each({values})))"


@compiles(_Among, "postgresql")
def _on_postgresql(element: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, values = (compiler.process(each, **options) for each in element.clauses)
    kind = "bigint" if isinstance(element.clauses.clauses[0].type, sa.Integer) else "text"
    elements = f"SELECT json_array_elements_text(CAST({values} AS json))"
    return f"({column} = ANY(CAST(ARRAY({elements}) AS {kind}[])))"
