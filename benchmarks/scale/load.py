"""Telegram's side of a heavy load. It shares the cores with what it measures, so it speaks
just enough HTTP and checks nothing; the tests hold requests to the Bot API's rules."""

import asyncio
import re
import time
from types import SimpleNamespace
from urllib.parse import parse_qsl

import msgspec

from benchmarks.stacks import FastTelegram
from bots.telegram.webhook import secret_for
from tests.stand_ins.telegram import TOKEN

WEBHOOK = {"DOORSTEP_TELEGRAM_WEBHOOK": "true"}
CONNECTIONS = 200

_LENGTH = re.compile(rb"(?i)content-length: (\d+)")
_CHAT = re.compile(rb"chat_id=(-?\d+)")
_OK = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%b"
_POST = (
    b"POST /telegram HTTP/1.1\r\nHost: doorstep\r\nContent-Type: application/json\r\n"
    b"X-Telegram-Bot-Api-Secret-Token: " + secret_for(TOKEN).encode() + b"\r\n"
    b"Content-Length: %d\r\n\r\n%b"
)


class Wire(asyncio.Protocol):
    """Calls `on_message(wire, head, body)` for each HTTP request or response."""

    def __init__(self, on_message):
        self._on_message, self._unread = on_message, b""

    def connection_made(self, transport):
        self.transport = transport

    def data_received(self, data):
        self._unread += data
        head, ended, body = self._unread.partition(b"\r\n\r\n")
        length = _LENGTH.search(head)
        if ended and len(body) >= (int(length[1]) if length else 0):
            self._unread = b""
            self._on_message(self, head, body)

    def answer(self, result):
        if not self.transport.is_closing():
            body = msgspec.json.encode({"ok": True, "result": result})
            self.transport.write(_OK % (len(body), body))


class BareTelegram(FastTelegram):
    def __init__(self, latency=0):
        """Every answer is `latency` seconds on its way, those to polls too."""
        super().__init__()
        self.latency = latency
        self.heard = {}
        """For each chat, when each message came and its form-encoded request."""
        self.messages = 0
        self.held = None
        """While it is a list, sends hang, and are kept in it."""

    def first_heard(self, chat, word, since=0):
        heard = self.heard.get(chat, ())
        return next((at for at, body in heard if at >= since and word.encode() in body), None)

    def release(self):
        """Ends the hang, taking the sends whose senders are still there."""

        async def release():
            held, self.held = self.held, None
            for wire, body in held:
                if not wire.transport.is_closing():
                    self._take(wire, body)

        self._run(release())

    def words(self, user, text):
        return self.update(message=self.message(user, text))

    def post(self, machines, updates):
        """Starts delivering to the machines' webhooks in turn, as a load balancer would."""
        bodies = map(msgspec.json.encode, updates)
        requests = iter([_POST % (len(body), body) for body in bodies])

        def send_next(wire, head=b"HTTP/1.1 200", body=b""):
            if not head.startswith(b"HTTP/1.1 200"):
                self.broken_rules.append(f"the webhook answered {head[:30]}")
            if request := next(requests, None):
                wire.transport.write(request)
            else:
                wire.transport.close()

        async def connect():
            for n in range(min(CONNECTIONS, len(updates))):
                port = machines[n % len(machines)].port
                opening = self.loop.create_connection(lambda: Wire(send_next), "127.0.0.1", port)
                send_next((await opening)[1])

        self._run(connect())

    async def _start(self, listener):
        server = await self.loop.create_server(
            lambda: Wire(self._on_request), sock=listener, backlog=1024
        )
        self._calls = set()

        async def cleanup():
            server.close()
            for call in self._calls:
                call.cancel()
            await asyncio.gather(*self._calls, return_exceptions=True)

        self._runner = SimpleNamespace(cleanup=cleanup)

    def _on_request(self, wire, head, body):
        method = head.split(b" ", 2)[1].rpartition(b"/")[2].decode()
        if method != "sendMessage":
            call = self.loop.create_task(self._call(wire, method, dict(parse_qsl(body.decode()))))
            self._calls.add(call)
            call.add_done_callback(self._calls.discard)
        elif self.held is None:
            self._take(wire, body)
        else:
            self.held.append((wire, body))

    def _take(self, wire, body):
        self.heard.setdefault(int(_CHAT.search(body)[1]), []).append((time.time(), body))
        self.messages += 1
        self.loop.call_later(self.latency, wire.answer, {"message_id": self.messages})

    async def _call(self, wire, method, given):
        result = getattr(self, method)(**given)
        result = await result if method == "getUpdates" else result
        self.loop.call_later(self.latency, wire.answer, result)
