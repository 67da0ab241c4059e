"""Takes what devices send to the sensor that it is from, if its owner has paired it."""

import logging
from collections.abc import Callable
from datetime import datetime
from functools import partial

from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse
from msgspec.structs import replace

from adapters.sensors import webhooks
from adapters.sensors.webhooks import Report, is_same, signature_of
from core import ids
from core.cases import State
from core.effects import Notice, Send
from core.errors import InputError
from core.evidence.overheard import is_one_voice, overheard
from core.evidence.sensor import Provider, Sensor, address_tag, provider_tag
from core.evidence.signals import Event, Signal
from doorstep.channels.connection import Wiring
from doorstep.sensors.paired import tagged
from doorstep.settings.sensors import SensorSettings
from intents.reader import read

log = logging.getLogger(__name__)


class Signals:
    def __init__(self, wiring: Wiring) -> None:
        self._install, self._submit = wiring.install, wiring.submit
        self.clock = wiring.install.clock

    async def report(self, provider: Provider, address: str, report: Report) -> None:
        signal = replace(report.signal, at=min(report.signal.at, self.clock()))  # a fast clock
        notices = [
            Notice(f"signal:{ids.keyed_id(id, report.id)}", home, [Send(id, signal)])
            for home, id, _ in await self.paired(address_tag(provider, address))
        ]
        await self._submit(notices)

    async def connected(self, provider: Provider, online: bool) -> None:
        signal = Signal(Event.ONLINE if online else Event.OFFLINE, self.clock())
        await self._submit(
            [
                Notice(f"signal:{ids.new_secret()}", home, [Send(id, signal)])
                for home, id, sensor in await self.paired(provider_tag(provider))
                if sensor.offline == online
            ]
        )

    async def overhear(self, speaker: str, text: str) -> None:
        """A Bee's address is the speaker label of its wearer, so other voices find no sensor."""
        if is_one_voice(speaker):
            await self._hear(address_tag(Provider.BEE, speaker), text, None)

    async def voice_note(self, id: str, text: str) -> None:
        await self._hear(provider_tag(Provider.BEE), text, id)

    async def _hear(self, tag: str, text: str, note: str | None) -> None:
        for home, id, sensor in await self.paired(tag):
            here = await self._install.neighbourhood_by_id(home)
            if turn := overheard(id, text, here.people[sensor.owner], here, read, self.clock()):
                key = turn.key if note is None else f"overheard:{ids.keyed_id(id, note)}"
                await self._submit([replace(turn, key=key)])

    async def paired(self, tag: str) -> list[tuple[str, str, Sensor]]:
        store = self._install.store
        found = await store.run(lambda: tagged(store, tag))
        return [each for each in found if each[2].state is State.OPEN]


def routes(signals: Signals, settings: SensorSettings) -> APIRouter:
    router = APIRouter(prefix="/sensors")

    @router.post("/webhook/{address}")
    async def generic(address: str, request: Request) -> JSONResponse:
        body, given = await request.body(), request.headers.get("X-Signature")
        return await take(
            Provider.WEBHOOK,
            address,
            lambda secret: is_same(signature_of(secret, body), given),
            partial(webhooks.read_generic, body),
        )

    @router.post("/home-assistant/{address}")
    async def home_assistant(address: str, request: Request) -> JSONResponse:
        return await take(
            Provider.HOME_ASSISTANT,
            address,
            lambda secret: is_same(f"Bearer {secret}", request.headers.get("Authorization")),
            partial(webhooks.read_home_assistant, await request.body()),
        )

    async def take(
        provider: Provider,
        address: str,
        is_from_it: Callable[[str], bool],
        read: Callable[[datetime], Report],
    ) -> JSONResponse:
        paired = await signals.paired(address_tag(provider, address))
        if not (sensor := next((each for _, _, each in paired if each.secret_digest), None)):
            return refusal(403, "Its owner has not paired this sensor, or has removed it.")
        try:
            secret = settings.secret_of(sensor)
        except InputError as error:
            log.error("%s", error)
            return refusal(503, str(error))
        if not is_from_it(secret):
            return refusal(401, "The signature or token does not match.")
        try:
            await signals.report(provider, address, read(signals.clock()))
        except InputError as error:
            return refusal(400, str(error))
        return JSONResponse({"ok": True})

    return router


def refusal(status: int, why: str) -> JSONResponse:
    return JSONResponse({"ok": False, "problems": [why]}, status)
