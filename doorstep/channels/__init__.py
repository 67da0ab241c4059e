"""Wires up each platform. A module loads its platform's library only if it is switched on."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from typing import Protocol

from doorstep.channels import a2a, alexa, desk, sensors, telegram, twilio
from doorstep.channels.connection import Connection, Wiring
from doorstep.findings import Finding
from doorstep.install import Install


class Platform(Protocol):
    def connect(self, wiring: Wiring) -> AbstractAsyncContextManager[Connection | None]:
        """None if the platform is not set up."""

    async def check(self, install: Install) -> list[Finding]: ...

    async def invite_links(self, code: str) -> dict[str, str]:
        """Links that open a chat and join with the code, by channel."""


PLATFORMS: Sequence[Platform] = (telegram, twilio, alexa, desk, a2a, sensors)
