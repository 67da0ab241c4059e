"""Calls to the Bot API."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta
from typing import Any
from warnings import catch_warnings

import aiohttp
from telegram import Bot
from telegram.error import RetryAfter

from bots.telegram.transport import SECONDS, Transport


class Api(Bot):
    async def call(self, method: str, wait: float = SECONDS, /, **parameters: object) -> Any:
        """The result as plain data: building Telegram's objects costs more than a whole turn."""
        given = {name: value for name, value in parameters.items() if value is not None}
        return await self._do_post(method, given, read_timeout=wait)


@asynccontextmanager
async def open_api(token: str, url: str) -> AsyncIterator[Api]:
    async with aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0),
        cookie_jar=aiohttp.DummyCookieJar(),
        skip_auto_headers=("Accept", "Accept-Encoding"),
    ) as session:
        transport, url = Transport(session), url.rstrip("/")
        yield Api(token, f"{url}/bot", f"{url}/file/bot", transport, transport)


def seconds_to_wait(error: RetryAfter) -> float:
    with catch_warnings(action="ignore"):  # the library is moving from seconds to timedelta
        wait = error.retry_after
    return wait.total_seconds() if isinstance(wait, timedelta) else wait
