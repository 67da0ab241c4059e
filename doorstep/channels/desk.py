"""The desk. It is no channel: its buttons are taps, and its news goes to people's own chats."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from pydantic import field_validator

from doorstep.channels.connection import Connection, Wiring
from doorstep.health.findings import Finding
from doorstep.install import Install
from doorstep.settings import FromEnvironment

if TYPE_CHECKING:
    from starlette.types import ASGIApp, Receive, Scope, Send


class MapSettings(FromEnvironment):
    """For whoever runs the install to choose: a tile host learns where deliveries go."""

    map_tiles: str | None = None
    map_credit: str = "© OpenStreetMap contributors"

    @field_validator("map_tiles")
    @classmethod
    def _names_one_host(cls, url: str | None) -> str | None:
        if url is None:
            return None
        blanks = set(re.findall(r"\{(.*?)\}", url))
        if blanks != {"z", "x", "y"} or not re.fullmatch(
            r"https?://[\w.-]+(:\d+)?/\S+", url, re.ASCII
        ):
            raise ValueError("write one host's address, like https://tiles.example/{z}/{x}/{y}.png")
        return url


@asynccontextmanager
async def connect(wiring: Wiring) -> AsyncIterator[Connection | None]:
    from fastapi import APIRouter

    routes, pages = APIRouter(), _Pages(wiring, MapSettings.load())
    for path in ("/desk", "/desk/{rest:path}"):
        routes.add_route(path, pages, ["GET", "POST"])  # type: ignore[arg-type]
    yield Connection(routes=routes)


class _Pages:
    """The desk's code is loaded when someone first comes to it."""

    def __init__(self, wiring: Wiring, maps: MapSettings) -> None:
        self._wiring = wiring
        self._maps = maps

    async def __call__(self, scope: "Scope", receive: "Receive", send: "Send") -> None:
        await self._app(scope, receive, send)

    @cached_property
    def _app(self) -> "ASGIApp":
        from adapters.store.desk_records import SqlRecords
        from bots.web.desk.gate import router
        from bots.web.desk.ports import Desk, Tiles
        from doorstep.desk.links import passes
        from doorstep.desk.office import DeskOffice

        wiring, install, maps = self._wiring, self._wiring.install, self._maps
        desk = Desk(
            kinds=install.kinds,
            records=SqlRecords(install.store),
            office=DeskOffice(wiring),
            passes=passes(install),
            submit=wiring.submit,
            clock=install.clock,
            public_url=wiring.settings.public_url,
            tiles=Tiles(maps.map_tiles, maps.map_credit) if maps.map_tiles else None,
        )
        return router(desk)


async def check(install: Install) -> list[Finding]:
    MapSettings.load()
    return []
