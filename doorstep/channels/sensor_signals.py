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
from doorstep.sensor_list import tagged
from doorstep.sensor_settings import SensorSettings
from intents.reader import read

log = logging.getLogger(__name__)


class Signals:
    def __init__(self, wiring: Wiring) -> None:
        self._store, self._submit = wiring.install.store, wiring.submit
        self.clock = wiring.install.clock

    async def report(self, provider: Provider, address: str, report: Report) -> bool:
        """False if no such sensor is paired."""
        signal = replace(report.signal, at=min(report.signal.at, self.clock()))  # a fast clock
        notices = [
            Notice(f"signal:{ids.keyed_id(id, report.id)}", home, [Send(id, signal)])
            for home, id, _ in await self._paired(address_tag(provider, address))
        ]
        return bool(await self._submit(notices))

    async def connected(self, provider: Provider, online: bool) -> None:
        signal = Signal(Event.ONLINE if online else Event.OFFLINE, self.clock())
        await self._submit(
            [
                Notice(f"signal:{ids.new_secret()}", home, [Send(id, signal)])
                for home, id, sensor in await self._paired(provider_tag(provider))
                if sensor.offline == online
            ]
        )

    async def overhear(self, speaker: str, text: str) -> None:
        """A Bee's address is the speaker label of its wearer, so other voices find no sensor."""
        if not is_one_voice(speaker):
            return
        for home, id, sensor in await self._paired(address_tag(Provider.BEE, speaker)):
            here = await self._store.run(partial(self._store.neighbourhood, home))
            if turn := overheard(id, text, here.people[sensor.owner], here, read, self.clock()):
                await self._submit([turn])

    async def _paired(self, tag: str) -> list[tuple[str, str, Sensor]]:
        found = await self._store.run(lambda: tagged(self._store, tag))
        return [each for each in found if each[2].state is State.OPEN]


def routes(signals: Signals, settings: SensorSettings) -> APIRouter:
    router = APIRouter(prefix="/sensors")

    @router.post("/webhook/{address}")
    async def generic(address: str, request: Request) -> JSONResponse:
        body = await request.body()
        expected = signature_of(settings.secret_of(Provider.WEBHOOK, address), body)
        if not is_same(expected, request.headers.get("X-Signature")):
            return _refusal(401, "The signature does not match.")
        return await take(Provider.WEBHOOK, address, webhooks.read_generic, body)

    @router.post("/home-assistant/{address}")
    async def home_assistant(address: str, request: Request) -> JSONResponse:
        token = settings.secret_of(Provider.HOME_ASSISTANT, address)
        if not is_same(f"Bearer {token}", request.headers.get("Authorization")):
            return _refusal(401, "The token does not match.")
        body = await request.body()
        return await take(Provider.HOME_ASSISTANT, address, webhooks.read_home_assistant, body)

    async def take(
        provider: Provider, address: str, reader: Callable[[bytes, datetime], Report], body: bytes
    ) -> JSONResponse:
        try:
            report = reader(body, signals.clock())
        except InputError as error:
            return _refusal(400, str(error))
        if not await signals.report(provider, address, report):
            return _refusal(403, "Its owner has not paired this sensor, or has removed it.")
        return JSONResponse({"ok": True})

    @router.post("/ring")
    async def ring(request: Request) -> JSONResponse:
        key, body = settings.ring_hmac_key, await request.body()
        given = request.headers.get("X-Signature")
        if key is None or not is_same(signature_of(key.get_secret_value(), body), given):
            return _refusal(401, "The signature does not match.")
        try:
            sent = webhooks.read_ring(body, signals.clock())
        except InputError as error:
            return _refusal(400, str(error))
        if sent and not await signals.report(Provider.RING, *sent):
            log.warning("the Ring device %r is not paired; see `doorstep sensors add`", sent[0])
        return JSONResponse({"ok": True})

    return router


def _refusal(status: int, why: str) -> JSONResponse:
    return JSONResponse({"ok": False, "problems": [why]}, status)
