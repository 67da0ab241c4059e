"""Wires up the sensors. Webhooks are always open; the rest loads when it is set up."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING

from core.evidence.sensor import Provider
from core.ports.store import StoreUnavailable
from doorstep.channels.connection import Connection, Wiring
from doorstep.channels.sensors.checks import check as check
from doorstep.channels.sensors.tv import TvSwitch
from doorstep.sensors.footage import ring_of
from doorstep.settings.sensors import SensorSettings

if TYPE_CHECKING:
    from doorstep.channels.sensors.signals import Signals

log = logging.getLogger(__name__)

RECONNECT_SECONDS = 10.0


@asynccontextmanager
async def connect(wiring: Wiring) -> AsyncIterator[Connection | None]:
    from doorstep.channels.sensors.signals import Signals, routes

    settings, signals = SensorSettings.load().with_extras(), Signals(wiring)

    async def frigate() -> None:
        from adapters.sensors.frigate import listen

        assert settings.frigate_mqtt_url is not None
        broker = str(settings.frigate_mqtt_url.get_secret_value())
        async for news in listen(broker, settings.frigate_topic):
            if isinstance(news, bool):
                await signals.connected(Provider.FRIGATE, news)
            else:
                await signals.report(Provider.FRIGATE, *news)

    async def bee() -> None:
        from adapters.sensors.bee import VoiceNote, listen

        async for news in listen(str(settings.bee_url)):
            if isinstance(news, bool):
                await signals.connected(Provider.BEE, news)
            elif isinstance(news, VoiceNote):
                await signals.voice_note(str(news.id), news.text or "")
            else:
                await signals.overhear(news.speaker or "", news.text)

    async def listen_to_all() -> None:
        streams = ((Provider.FRIGATE, frigate), (Provider.BEE, bee))
        set_up = [pair for pair in streams if not settings.lacking_for(pair[0], False)]
        await asyncio.gather(*(_keep_listening(*pair, signals) for pair in set_up))

    router = routes(signals, settings)
    if ring := ring_of(wiring.install):
        from doorstep.channels.sensors.ring import routes as ring_routes

        router.include_router(ring_routes(wiring, signals, ring))
    tvs = TvSwitch(wiring.install, settings.home_assistant())
    yield Connection(routes=router, runners=[tvs], listen=listen_to_all)


async def _keep_listening(
    provider: Provider, listen: Callable[[], Awaitable[None]], signals: "Signals"
) -> None:
    """One home's camera must never stop everyone's Doorstep."""
    while True:
        began = time.monotonic()
        try:
            await listen()
        except Exception as error:
            log.warning("%s cannot be heard: %s", provider, type(error).__name__)
        with suppress(StoreUnavailable):
            await signals.connected(provider, False)
        # A proxy ends a quiet stream now and then, and what is said in the gap is lost.
        await asyncio.sleep(began + RECONNECT_SECONDS - time.monotonic())
