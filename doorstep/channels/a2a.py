"""Agents of other installs. Off until a peer is approved."""

import asyncio
import logging
import re
import secrets
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from functools import cache, partial
from typing import TYPE_CHECKING

from pydantic import SecretStr

from adapters.store.notes import SqlNotes
from core.effects import Notice
from core.errors import InputError
from core.introductions import wire
from core.introductions.policy import Peer, Peers
from doorstep.channels.connection import Connection, Wiring
from doorstep.health.findings import Finding
from doorstep.install import Install
from doorstep.jobs.introductions import require_extra
from doorstep.settings import FromEnvironment, Settings

if TYPE_CHECKING:
    from starlette.types import ASGIApp, Receive, Scope, Send

    from bots.a2a.envelopes import Identity
    from bots.a2a.writer import Writer

log = logging.getLogger(__name__)

SECRET = "a2a:secret"
FOR_GOOD = datetime(2200, 1, 1, tzinfo=UTC)


class LinkSettings(FromEnvironment):
    a2a_key: SecretStr | None = None


async def identities(install: Install) -> Callable[[str], "Identity"]:
    """Gives each neighbourhood's key pair, by its id. Every process gets the same ones."""
    from bots.a2a.envelopes import Identity

    if given := LinkSettings.load().a2a_key:
        if not re.fullmatch("[0-9a-fA-F]{64}", secret := given.get_secret_value().strip()):
            raise InputError("DOORSTEP_A2A_KEY must be 64 hexadecimal digits.")
    else:
        notes = SqlNotes(install.store, install.clock)
        while not (secret := await notes.get(SECRET, str) or ""):
            await notes.swap(SECRET, None, secrets.token_hex(32), FOR_GOOD)
    return cache(partial(Identity, bytes.fromhex(secret)))


def endpoint(settings: Settings) -> str:
    require_extra("a2a", "a2a", "strands")
    return settings.public("/a2a")


def _peers(install: Install) -> list[Peer]:
    return [peer for each in install.store.neighbourhoods() for peer in each.policy(Peers).approved]


@asynccontextmanager
async def connect(wiring: Wiring) -> AsyncIterator[Connection | None]:
    from fastapi import APIRouter

    link, routes = _Link(wiring), APIRouter()
    if await link.is_wanted():
        await link.parts()  # a wrong setting is named at the start
    routes.add_route("/a2a/{rest:path}", link, ["GET", "POST"])  # type: ignore[arg-type]
    yield Connection(routes=routes, runners=[link])


class _Link:
    """The agents' libraries are loaded once there is a peer, which may be while `serve` runs."""

    errand, at_once, attempts = wire.Write, 4, 12  # the waits double, and add up to about an hour

    def __init__(self, wiring: Wiring) -> None:
        self._wiring, self._store = wiring, wiring.install.store
        self._parts: tuple[ASGIApp, Writer] | None = None
        self._loading = asyncio.Lock()

    async def is_wanted(self) -> bool:
        return bool(self._parts or await self._store.run(partial(_peers, self._wiring.install)))

    async def parts(self) -> "tuple[ASGIApp, Writer]":
        async with self._loading:
            if self._parts is None:
                url = endpoint(self._wiring.settings)
                identity_of = await identities(self._wiring.install)
                self._parts = await asyncio.to_thread(self._load, url, identity_of)
        return self._parts

    def _load(self, url: str, identity_of: Callable[[str], "Identity"]) -> "tuple[ASGIApp, Writer]":
        """For a thread, since it takes seconds."""
        from bots.a2a.letterbox import Letterbox
        from bots.a2a.server import routes
        from bots.a2a.writer import Writer

        store, clock = self._store, self._wiring.install.clock

        def addressee(key: str) -> str | None:
            return next(
                (id for id in store.neighbourhood_names() if identity_of(id).key == key), None
            )

        letterbox = Letterbox(addressee, store, SqlNotes(store, clock), self._wiring.submit, clock)
        return routes(letterbox, url), Writer(identity_of, store, clock)

    async def __call__(self, scope: "Scope", receive: "Receive", send: "Send") -> None:
        from fastapi import HTTPException

        if not await self.is_wanted():
            raise HTTPException(404)
        try:
            app, _ = await self.parts()
        except InputError as error:
            log.error("linked neighbourhoods cannot be talked to: %s", error)
            raise HTTPException(503) from None
        await app(scope, receive, send)

    async def run(self, errand: wire.Write) -> Sequence[Notice]:
        _, writer = await self.parts()
        return await writer.run(errand)

    def give_up(self, errand: wire.Write) -> Sequence[Notice]:
        return wire.undelivered(errand)


async def check(install: Install) -> list[Finding]:
    if not (peers := _peers(install)):
        return []
    try:
        url = endpoint(Settings.load())
    except InputError as error:
        return [Finding("problem", "Linked neighbourhoods cannot be talked to", str(error))]
    names = ", ".join(peer.name for peer in peers)
    return [Finding("ok", f"Introductions are linked with {names}, who reach us at {url}")]
