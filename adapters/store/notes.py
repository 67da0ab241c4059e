"""The channels' notes."""

import asyncio
from datetime import datetime
from typing import Any, TypeVar

import msgspec
import sqlalchemy as sa

from adapters.store.rows import to_json, to_micros
from adapters.store.store import SqlStore
from adapters.store.tables import notes
from core.ports import Clock

T = TypeVar("T")

_THIS_ONE = notes.c.key == sa.bindparam("key")
_GET = sa.select(notes.c.body).where(_THIS_ONE, notes.c.until > sa.bindparam("now"))
_REMOVE = notes.delete().where(_THIS_ONE)
# Written out: both databases take this form, while SQLAlchemy has a construct for each.
_UPSERT = (
    "INSERT INTO notes (key, body, until) VALUES (:key, :body, :until) "
    "ON CONFLICT (key) DO UPDATE SET until = excluded.until, body = "
)
_PUT = sa.text(_UPSERT + "excluded.body")
_ADD = sa.text(_UPSERT + "CAST(CAST(notes.body AS BIGINT) + CAST(excluded.body AS BIGINT) AS TEXT)")


class SqlNotes:
    def __init__(self, store: SqlStore, clock: Clock) -> None:
        self._store = store
        self._clock = clock
        self._writes: list[tuple[sa.Executable, dict[str, object]]] = []
        self._commit: asyncio.Task[None] | None = None

    async def get(self, key: str, kind: type[T]) -> T | None:
        def read() -> Any:
            with self._store.begin() as db:
                return db.scalar(_GET, {"key": key, "now": to_micros(self._clock())})

        body = await self._store.run(read)
        return None if body is None else msgspec.json.decode(body, type=kind)

    async def put(self, key: str, value: object, until: datetime) -> None:
        await self._write(_PUT, key=key, body=to_json(value), until=to_micros(until))

    async def add(self, key: str, amount: int, until: datetime) -> None:
        await self._write(_ADD, key=key, body=str(amount), until=to_micros(until))

    async def remove(self, key: str) -> None:
        await self._write(_REMOVE, key=key)

    async def _write(self, statement: sa.Executable, **values: object) -> None:
        """Writes that arrive together share a commit, so a slow disk builds up no queue."""
        self._writes.append((statement, values))
        self._commit = self._commit or asyncio.create_task(self._commit_waiting())
        await asyncio.shield(self._commit)

    async def _commit_waiting(self) -> None:
        writes, self._writes, self._commit = self._writes, [], None

        def write() -> None:
            with self._store.begin() as db:
                for statement, values in writes:
                    db.execute(statement, values)

        await self._store.run(write)
