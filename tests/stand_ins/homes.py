"""What runs in a sensor owner's home: Home Assistant, Frigate with a real broker, Bee's proxy."""

import asyncio
import json
import shutil
import socket
import subprocess
from contextlib import contextmanager

from aiohttp import web

from tests.program import free_port, wait_for
from tests.stand_ins.loopback import Loopback


class HomeAssistant(Loopback):
    def __init__(self):
        self.states, self.calls, self.looks = {"media_player.fire_tv": "playing"}, [], 0

    @property
    def environment(self):
        return {"DOORSTEP_HOME_ASSISTANT_URL": self.url, "DOORSTEP_HOME_ASSISTANT_TOKEN": "ha-key"}

    async def handle(self, request):
        if request.headers.get("Authorization") != "Bearer ha-key":
            return web.Response(status=401)
        if (request.method, request.path) == ("POST", "/api/services/media_player/turn_off"):
            self.calls.append(await request.json())
            self.states[self.calls[-1]["entity_id"]] = "off"
            return web.json_response([])
        entity = request.path.removeprefix("/api/states/")
        if request.method != "GET" or entity not in self.states:
            return web.json_response({"message": "Entity not found."}, status=404)
        self.looks += 1
        return web.json_response({"entity_id": entity, "state": self.states[entity]})


class Frigate(Loopback):
    def __init__(self):
        self.asked, self.redirect_to = [], None

    async def handle(self, request):
        self.asked.append(request.path)
        if self.redirect_to:
            return web.Response(status=302, headers={"Location": self.redirect_to})
        return web.Response(body=request.path.rpartition("/")[2].encode())


class Bee(Loopback):
    def __init__(self):
        self.connections = 0
        self._lines = asyncio.Queue()

    def hears(self, speaker, text):
        event = {"utterance": {"text": text, "speaker": speaker}, "conversation_uuid": "c-1"}
        self.sends(f"event: new-utterance\ndata: {json.dumps(event)}\n\n")

    def sends(self, text):
        """None hangs up."""
        self.loop.call_soon_threadsafe(self._lines.put_nowait, text)

    async def handle(self, request):
        assert request.path == "/v1/stream"
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        self.connections += 1
        while text := await self._lines.get():
            await response.write(text.encode())
        return response


@contextmanager
def mosquitto():
    """Its port. With no configuration it listens on loopback alone."""
    port, program = free_port(), shutil.which("mosquitto") or "/usr/sbin/mosquitto"

    def listens():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([program, "-p", str(port)], stderr=subprocess.DEVNULL) as broker:
        try:
            wait_for(listens)
            yield port
        finally:
            broker.terminate()
