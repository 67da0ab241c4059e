"""The service that `routes.py` fuzzes: every channel is on, and each talks to a stand-in."""

import asyncio
import os
import sys
import tempfile
from contextlib import ExitStack, asynccontextmanager
from types import SimpleNamespace

import pytest
import time_machine
from msgspec.structs import replace

from bots.a2a.envelopes import Identity
from bots.web.desk.passes import Holder
from core import ids
from core.effects import Save, Start
from core.evidence.sensor import Provider, Sensor, Use, address_tag
from core.introductions.policy import Peer, Peers
from core.people import Address
from core.turns import Tap, Turn
from doorstep.channels.a2a import identities
from doorstep.desk.links import sign_in_link
from doorstep.http import listen_on, serve_http
from doorstep.settings.sensors import SensorSettings
from tests import service
from tests.bots.desk import green_park
from tests.bots.drivers.alexa import Alexa
from tests.stand_ins import ring, telegram, twilio
from tests.stand_ins.alexa import Echo

SECRETARY_ON_TELEGRAM = 7
SENSORS = {Provider.WEBHOOK: "porch", Provider.HOME_ASSISTANT: "door"}


def keep_to(urls):
    """Whatever a request tells it, the service reaches nothing but itself and its stand-ins."""
    ours = {("127.0.0.1", int(url.rpartition(":")[2])) for url in urls}

    def check(event, arguments):
        if (event == "socket.connect" and arguments[1][:2] not in ours) or (
            event == "socket.getaddrinfo" and arguments[0] != "127.0.0.1"
        ):
            raise PermissionError(f"outside the test: {arguments}")

    sys.addaudithook(check)


@asynccontextmanager
async def serving():
    for name in [name for name in os.environ if name.startswith("DOORSTEP_")]:
        del os.environ[name]
    with ExitStack() as stack:
        home = os.environ["DOORSTEP_HOME"] = stack.enter_context(tempfile.TemporaryDirectory())
        park = await asyncio.to_thread(green_park.build, f"sqlite:///{home}/doorstep.db")
        stack.enter_context(time_machine.travel(park.now.timestamp()))
        kinds = telegram.Telegram, twilio.Twilio, ring.Ring, Alexa
        stand_ins = [stack.enter_context(kind()) for kind in kinds]
        listener = stack.enter_context(listen_on("127.0.0.1", 0))
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        keep_to([url, *(each.url for each in stand_ins)])
        settings = {name: value for each in stand_ins for name, value in each.environment.items()}
        settings |= {"DOORSTEP_TELEGRAM_WEBHOOK": "1"}
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        async with service.running(patch, settings) as running:
            app, echo, stop = running.http._transport.app, Echo(None, running.now), asyncio.Event()
            server = asyncio.create_task(serve_http(app, listener, stop))
            server.add_done_callback(lambda _: listener.close())  # or requests hang on Ctrl-C
            secretary = running.neighbourhood.people[park.people["Sunita"]]
            linked = (
                Address("telegram", str(SECRETARY_ON_TELEGRAM)),
                Address("alexa", ids.keyed_id(echo.user)),
            )
            running.apply(Save(replace(secretary, linked=linked)))
            peer = Identity(bytes(32), "lake view")
            running.apply(Save(Peers((Peer("Lake View", f"{url}/lake", peer.key),))))
            patch.setattr("bots.a2a.letterbox.MOST_AN_HOUR", 10**6)
            secrets = {kind: _pair(running, secretary, kind) for kind in SENSORS}
            yield SimpleNamespace(
                url=url,
                app=app,
                park=park,
                service=running,
                telegram=stand_ins[0],
                ring=stand_ins[2],
                echo=echo,
                peer=peer,
                key=(await identities(running.install))(park.id).key,
                secrets=secrets,
                link=await sign_in_link(running.install, Holder(park.id, secretary.id)),
            )
            stop.set()
            await server


def _pair(running, owner, provider):
    secret = SensorSettings.load().new_secret(provider, name := SENSORS[provider])
    sensor = Sensor(owner=owner.id, name=name, use=Use.PROOF, provider=provider, address=name)
    running.apply(Start(replace(sensor, secret_digest=ids.keyed_id(secret))))
    ((_, file),) = running.install.store.tagged_anywhere(address_tag(provider, name))
    yes, sender = (
        file.questions[0].buttons(file.id)[0],
        Address("telegram", str(SECRETARY_ON_TELEGRAM)),
    )
    turn = Turn(key=ids.new_secret(), sender=sender, at=running.now(), body=Tap(yes.data))
    running.install.engine.take([turn])
    return secret
