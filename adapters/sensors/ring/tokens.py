"""Each account's tokens, sealed with the client secret, which the database never holds."""

import asyncio
import base64
import hmac
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from datetime import datetime, timedelta
from typing import TypeVar

import msgspec
from cryptography.fernet import Fernet, InvalidToken
from msgspec import Struct
from msgspec.structs import replace

from adapters.sensors.ring.api import Grant, Rejected, RingApi
from core import ids
from core.notes import Notes
from core.ports import Clock
from core.ports.channels import Trouble

T = TypeVar("T")

REFRESH_TOKEN_LASTS = timedelta(days=30)
MARGIN = timedelta(minutes=5)
LONGEST_REFRESH = timedelta(minutes=3)


class Sealed(Struct, frozen=True):
    tokens: str
    good_until: datetime
    owner: str = ""
    """In the clear, so that "forget me" finds it."""


class Tokens:
    def __init__(self, api: RingApi, notes: Notes, client_secret: str, clock: Clock) -> None:
        self._api, self._notes, self._clock = api, notes, clock
        key = hmac.digest(client_secret.encode(), b"doorstep: Ring tokens", "sha256")
        self._seal = Fernet(base64.urlsafe_b64encode(key))

    def seal(self, grant: Grant, owner: str = "") -> Sealed:
        good_until = self._clock() + timedelta(seconds=grant.expires_in) - MARGIN
        return Sealed(self._seal.encrypt(msgspec.json.encode(grant)).decode(), good_until, owner)

    def open(self, sealed: Sealed) -> Grant:
        try:
            return msgspec.json.decode(self._seal.decrypt(sealed.tokens), type=Grant)
        except InvalidToken:
            raise Trouble("the tokens were sealed with another client secret") from None

    async def keep(self, account: str, sealed: Sealed) -> None:
        await self._notes.put(_key(account), sealed, self._clock() + REFRESH_TOKEN_LASTS)

    async def drop(self, account: str) -> None:
        async with self._alone(account):
            await self._notes.remove(_key(account))

    async def use(self, account: str, request: Callable[[str], Awaitable[T]]) -> T:
        """Raises Rejected if the account must be linked again."""
        sealed = await self._sealed(account)
        if self._clock() < sealed.good_until:
            with suppress(Rejected):
                return await request(self.open(sealed).access_token)
        return await request(await self._refreshed(account, sealed))

    async def _refreshed(self, account: str, stale: Sealed) -> str:
        async with self._alone(account):
            sealed = await self._sealed(account)
            grant = self.open(sealed)
            if sealed == stale:
                new = await self._api.refresh(grant.refresh_token)
                grant = replace(new, refresh_token=new.refresh_token or grant.refresh_token)
                await self.keep(account, self.seal(grant, sealed.owner))
            return grant.access_token

    @asynccontextmanager
    async def _alone(self, account: str) -> AsyncIterator[None]:
        """A refresh token works once, and errands run in any process."""
        key, notes = f"ring:refreshing:{ids.keyed_id(account)}", self._notes
        while not await notes.swap(key, None, True, self._clock() + LONGEST_REFRESH):  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        try:
            yield
        finally:
            await notes.remove(key)

    async def _sealed(self, account: str) -> Sealed:
        if sealed := await self._notes.get(_key(account), Sealed):
            return sealed
        raise Rejected("the account is not linked")


def _key(account: str) -> str:
    return f"ring:tokens:{ids.keyed_id(account)}"
