"""The desk. It is no channel: its buttons are taps, and its news goes to people's own chats."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from doorstep.channels.connection import Connection, Wiring
from doorstep.findings import Finding
from doorstep.install import Install

if TYPE_CHECKING:
    from starlette.types import ASGIApp, Receive, Scope, Send


@asynccontextmanager
async def connect(wiring: Wiring) -> AsyncIterator[Connection | None]:
    from fastapi import APIRouter

    routes, pages = APIRouter(), _Pages(wiring)
    for path in ("/desk", "/desk/{rest:path}"):
        routes.add_route(path, pages, ["GET", "POST"])  # type: ignore[arg-type]
    yield Connection(routes=routes)


class _Pages:
    """The desk's code is loaded when someone first comes to it."""

    def __init__(self, wiring: Wiring) -> None:
        self._wiring = wiring

    async def __call__(self, scope: "Scope", receive: "Receive", send: "Send") -> None:
        await self._app(scope, receive, send)

    @cached_property
    def _app(self) -> "ASGIApp":
        from adapters.store.desk_records import SqlRecords
        from bots.web.desk.gate import router
        from bots.web.desk.ports import Desk
        from doorstep.desk_links import passes
        from doorstep.desk_office import DeskOffice

        wiring, install = self._wiring, self._wiring.install
        desk = Desk(
            records=SqlRecords(install.store),
            office=DeskOffice(wiring),
            passes=passes(install),
            submit=wiring.submit,
            clock=install.clock,
            public_url=wiring.settings.public_url,
        )
        return router(desk)


async def check(install: Install) -> list[Finding]:
    return []


async def invite_links(code: str) -> dict[str, str]:
    return {}
