from unittest.mock import patch

from core import ids
from core.people import Address
from tests.bots.drivers import Seen
from tests.stand_ins.alexa import SKILL_ID, AmazonServices, Echo, signing_key


class Alexa(AmazonServices):
    name = "alexa"

    @property
    def environment(self):
        return {"DOORSTEP_ALEXA_SKILL_ID": SKILL_ID}

    def __enter__(self):
        self._reroute = patch("doorstep.channels.alexa.reach_amazon", self.client)
        self._reroute.start()
        return super().__enter__()

    def __exit__(self, *error):
        self._reroute.stop()
        super().__exit__(*error)

    async def join(self, service):
        self.echo, self._heard = Echo(service.http, service.now), []
        return service.add("Asha", linked=(Address("alexa", ids.keyed_id(self.echo.user)),))

    async def say(self, text):
        self._heard.append(await self.echo.says("InOwnWords", words=text))

    async def say_again(self):
        await self.echo.send(self.echo.last)

    async def next_message(self):
        return Seen(self._heard.pop(0), {})

    async def forge(self, text):
        envelope = self.echo.intent("InOwnWords", words=text)
        unsigned = await self.echo.http.post("/alexa", json=envelope)
        forged = await self.echo.post(envelope, key=signing_key("someone else"))
        return min(unsigned.status_code, forged.status_code)


DRIVERS = [Alexa]
