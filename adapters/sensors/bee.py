"""What a Bee hears, from the event stream of `bee proxy`."""

from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Annotated

import aiohttp
import msgspec
from msgspec import Meta, Struct


class Utterance(Struct):
    text: Annotated[str, Meta(max_length=2000)]
    speaker: str = ""


class _Event(Struct):
    utterance: Utterance


async def listen(url: str) -> AsyncIterator[bool | Utterance]:
    """True once connected, and then each utterance. What is said between connections is lost."""
    async with (
        aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(None, 30, 900)) as http,
        http.get(
            f"{url.rstrip('/')}/v1/stream",
            params={"types": "new-utterance"},
            allow_redirects=False,
            raise_for_status=True,
        ) as response,
    ):
        yield True
        async for line in response.content:
            if line.startswith(b"data:"):
                with suppress(msgspec.MsgspecError):
                    yield msgspec.json.decode(line.removeprefix(b"data:"), type=_Event).utterance
