"""Of the processes that share a PostgreSQL database, one at a time sends and polls."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from typing import Any

import psycopg
import sqlalchemy as sa

log = logging.getLogger(__name__)

LOCK = 0x6C656164
BEAT = 1.0
GIVES_UP_AFTER = 4.0
SERVER_LETS_GO_AFTER = "12s"
"""Longer than the leader takes to notice that it is cut off and to finish its sends."""


async def while_leading(
    url: sa.URL, work: Callable[[], Coroutine[Any, Any, None]], on_standby: Callable[[], None]
) -> None:
    """Do the work whenever this process holds the lock, which its death releases."""
    address = url.set(drivername="postgresql").render_as_string(hide_password=False)
    while True:
        try:
            async with await psycopg.AsyncConnection.connect(
                address,
                autocommit=True,
                connect_timeout=5,
                tcp_user_timeout=int(GIVES_UP_AFTER * 1000),
            ) as db:
                await db.execute(f"SET idle_session_timeout = '{SERVER_LETS_GO_AFTER}'")
                while await (
                    await db.execute("SELECT pg_try_advisory_lock(%s)", [LOCK])
                ).fetchone() != (True,):
                    on_standby()
                    await asyncio.sleep(BEAT)
                await _work_while_connected(db, work)
        except psycopg.Error:
            log.warning("the database cannot be reached, so this process is not sending")
            await asyncio.sleep(BEAT)


async def _work_while_connected(
    db: psycopg.AsyncConnection[Any], work: Callable[[], Coroutine[Any, Any, None]]
) -> None:
    working = asyncio.create_task(work())
    try:
        while not (await asyncio.wait([working], timeout=BEAT))[0]:
            await db.execute("SELECT 1")
        working.result()
    finally:
        working.cancel()
        await asyncio.wait([working])
