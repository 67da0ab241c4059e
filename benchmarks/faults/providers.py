"""Telegram and Twilio for the fault run. Like the real ones, they offer each turn until it is
accepted, and now and then offer it again after that. They can be made to fail."""

import asyncio
import random
import re
from collections import Counter
from enum import Enum
from itertools import count
from urllib.parse import parse_qsl

import aiohttp
from aiohttp import web

from tests.stand_ins import telegram, twilio

REDELIVERED = 0.1
FAILURES_EACH = 2
"""After more, a case rightly gives up on the person, and its story would take another course."""

_LINK = re.compile(r"https://\S+")


class Weather(Enum):
    BUSY = 429
    BROKEN = 500
    HANGING = "no answer"


class Moody:
    """Mixed into a stand-in. While it has `weather`, sends meet it."""

    weather = None
    failed = 0
    timed_out = 0

    def __init__(self, on_message):
        super().__init__()
        self.on_message = on_message
        self.redelivered = 0
        self._failures = Counter()
        self._hanging = set()
        self._random = random.Random(1)

    def clear_up(self):
        self.weather = None
        self.loop.call_soon_threadsafe(lambda: [link.abort() for link in self._hanging])

    async def handle(self, request):
        weather = self.weather
        if not weather or request.method != "POST" or not self.sends.search(request.path):
            return await super().handle(request)
        form = dict(parse_qsl(await request.text()))
        words = form.get("text") or form["Body"]
        message = form.get("chat_id") or form["To"], _LINK.sub("", words)
        self._failures[message] += 1
        if self._failures[message] > FAILURES_EACH:
            return await super().handle(request)
        self.failed += 1
        if weather is not Weather.HANGING:
            return web.json_response(self.complaint(weather.value), status=weather.value)
        if self._random.random() < 0.5:  # the sender cannot know whether it was taken
            await super().handle(request)
        self._hanging.add(link := request.transport)
        try:
            await asyncio.Event().wait()
        finally:
            self._hanging.discard(link)
            self.timed_out += self.weather is Weather.HANGING

    def _again(self):
        again = self._random.random() < REDELIVERED
        self.redelivered += again
        return again


class Telegram(Moody, telegram.Telegram):
    sends = re.compile("/sendMessage$")
    polled_from = None
    """The port that the last poll came from."""

    async def handle(self, request):
        if request.path.endswith("/getUpdates"):
            self.polled_from = request.transport.get_extra_info("peername")[1]
        return await super().handle(request)

    def complaint(self, status):
        wait = {"retry_after": 1} if status == Weather.BUSY.value else {}
        return telegram.Refusal(status, "Try later", **wait).body

    async def getUpdates(self, offset=0, **options):
        if self.waiting and self.waiting[0]["update_id"] < int(offset) and self._again():
            offset = 0
        return await super().getUpdates(offset, **options)

    def sendMessage(self, chat_id, text, **options):
        result = super().sendMessage(chat_id, text, **options)
        self.on_message(int(chat_id), text, self.sent[-1]["buttons"])
        return result

    def sendDocument(self, chat_id, document, **options):
        """It follows a message, and is not counted apart from it."""
        return super().sendMessage(chat_id, document.filename)


class Twilio(Moody, twilio.Twilio):
    sends = re.compile("/Messages.json$")
    _sids = count()

    def complaint(self, status):
        return {"code": 20000 + status, "message": "Try later", "status": status}

    def _message(self, form):
        message = super()._message(form)
        self.on_message(form["To"], _LINK.sub("", message["body"]), {})
        return message

    async def text(self, session, machines, public_url, phone, words):
        """Goes to any machine, as through a load balancer."""
        fields = {"MessageSid": f"SM{next(self._sids)}", "From": phone, "Body": words}
        path = "/twilio/messages"
        headers = {"X-Twilio-Signature": twilio.signature(public_url + path, fields)}

        async def accepted():
            url = f"http://127.0.0.1:{self._random.choice(machines).port}{path}"
            try:
                async with session.post(url, data=fields, headers=headers) as response:
                    return response.status == 200
            except (aiohttp.ClientError, TimeoutError):
                return False

        async def offer():
            while not await accepted():  # noqa: ASYNC110
                await asyncio.sleep(0.2)

        await asyncio.gather(*(offer() for _ in range(1 + self._again())))
