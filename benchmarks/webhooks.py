"""Each webhook's response time at a steady rate: python -m benchmarks.webhooks [CASE ...]

Each case gets a fresh `doorstep serve`, on SQLite with durable commits, sending its replies to
stand-ins. A time counts from when its request should have left.
"""

import argparse
import asyncio
import json
import os
import re
import statistics
import tempfile
import time
from decimal import Decimal
from typing import NamedTuple
from urllib.parse import urlencode

import aiohttp
import psutil
import uvloop

from bots.telegram.webhook import secret_for
from core.effects import Save
from core.people import Address, Person
from core.reach.spending import Spending
from doorstep.founding import found
from doorstep.install import open_install, utc_now
from tests.program import serving
from tests.stand_ins import telegram, twilio

PUBLIC_URL = "https://doorstep.example"
HOMES = 300
WORDS = ("I'll pay the water bill tomorrow at 11", "good morning", "paid the water bill")


class Request(NamedTuple):
    path: str
    body: bytes | None = None
    headers: dict[str, str] | None = None
    expected: str = ""


def phone(n):
    return f"+9198000{n % HOMES:05}"


def words(n):
    return WORDS[n // HOMES % len(WORDS)]


def signed(path, expected="<Response", **fields):
    headers = {
        "Content-Type": "application/x-www-form-urlencoded",
        "X-Twilio-Signature": twilio.signature(PUBLIC_URL + path, fields),
    }
    return Request(path, urlencode(fields).encode(), headers, expected)


def message(n, scheme=""):
    return signed("/twilio/messages", MessageSid=f"SM{n}", From=scheme + phone(n), Body=words(n))


def call(n):
    return signed("/twilio/calls", "<Gather", CallSid=f"CA{n}", From=phone(n))


def update(n):
    user = {"id": 1000 + n % HOMES, "is_bot": False, "first_name": "Resident"}
    said = {"message_id": n, "date": int(time.time()), "from": user, "text": words(n)}
    body = {"update_id": n, "message": said | {"chat": {"id": user["id"], "type": "private"}}}
    headers = {
        "Content-Type": "application/json",
        "X-Telegram-Bot-Api-Secret-Token": secret_for(telegram.TOKEN),
    }
    return Request("/telegram", json.dumps(body).encode(), headers)


def link(n, sent):
    return Request(re.search(r"/a/\w+", sent[n % len(sent)]["body"])[0], expected="water bill")


# Each case's nth request, and what must come first for it, if anything.
CASES = {
    "whatsapp": (lambda n, sent: message(n, "whatsapp:"), None),
    "sms": (lambda n, sent: message(n), None),
    "message-status": (
        lambda n, sent: signed(
            "/twilio/messages/status", MessageSid=f"SM{n}", To=phone(n), MessageStatus="delivered"
        ),
        None,
    ),
    "call-in": (lambda n, sent: call(n), None),
    "call-speech": (
        lambda n, sent: signed(
            f"/twilio/calls/turn?call=CA{n}&step=1", "<Gather", SpeechResult=words(n)
        ),
        call,
    ),
    "call-end": (
        lambda n, sent: signed("/twilio/calls/status", CallSid=f"CA{n}", CallStatus="completed"),
        call,
    ),
    "link-page": (link, lambda n: message(n % 10)),
    "telegram": (lambda n, sent: update(n), None),
}


async def load(url, requests, rate):
    async def one(request, planned):
        method = "POST" if request.body else "GET"
        sending = session.request(
            method, url + request.path, data=request.body, headers=request.headers
        )
        async with sending as response:
            answer = await response.text()
        assert response.status == 200 and request.expected in answer, answer
        return time.perf_counter() - planned

    async with aiohttp.ClientSession() as session:
        start, sent = time.perf_counter(), []
        for number, request in enumerate(requests):
            planned = start + number / rate
            await asyncio.sleep(planned - time.perf_counter())
            sent.append(asyncio.create_task(one(request, planned)))
        return await asyncio.gather(*sent)


def settle():
    with open_install() as install:
        here = found("Benchmark", "Asia/Kolkata", utc_now())
        install.store.add_neighbourhood(here)
        chats = (Address("telegram", str(1000 + n)) for n in range(HOMES))
        people = [
            Person(id=f"p{n}", name=f"Resident{n}", phone=phone(n), linked=(chat,))
            for n, chat in enumerate(chats)
        ]
        install.apply(here, map(Save, [*people, Spending(daily_cap=Decimal(10_000))]))


def measure(name, rate, count):
    nth, first = CASES[name]
    with tempfile.TemporaryDirectory() as home, twilio.Twilio() as api, telegram.Telegram() as bot:
        os.environ.update(DOORSTEP_HOME=home, DOORSTEP_PUBLIC_URL=PUBLIC_URL)
        api.in_session = {f"whatsapp:{phone(n)}" for n in range(HOMES)}
        hooked = bot.environment | {"DOORSTEP_TELEGRAM_WEBHOOK": "true"}
        settle()
        with serving(**(hooked if name == "telegram" else api.environment)) as server:
            if first:
                uvloop.run(load(server.url, [first(n) for n in range(count)], 4 * rate))
            requests = [nth(n, api.messages) for n in range(count)]
            process = psutil.Process(server.pid)
            before = sum(process.cpu_times()[:2])
            times = uvloop.run(load(server.url, requests, rate))
            cpu, memory = sum(process.cpu_times()[:2]) - before, process.memory_info().rss
        assert not api.broken_rules, api.broken_rules
    centiles = statistics.quantiles(times, n=100)
    print(
        f"{name:15} median {centiles[49] * 1000:6.1f} ms  p99 {centiles[98] * 1000:6.1f} ms  "
        f"{cpu / count * 1000:.2f} ms of CPU each  {memory / 1e6:.0f} MB",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=", ".join(CASES))
    parser.add_argument("--rate", type=int, default=200)
    parser.add_argument("--seconds", type=int, default=15)
    options = parser.parse_args()
    for name in [name for name in os.environ if name.startswith("DOORSTEP_")]:
        del os.environ[name]
    for name in options.cases or CASES:
        measure(name, options.rate, options.rate * options.seconds)


if __name__ == "__main__":
    main()
