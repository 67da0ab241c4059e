"""WhatsApp, texts and calls. Texts may also go through Amazon SNS, with or without Twilio."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import quote

from doorstep.channels.connection import Connection, Wiring
from doorstep.health.findings import Finding
from doorstep.install import Install
from doorstep.settings.phones import SnsSettings, TwilioSettings


@asynccontextmanager
async def connect(wiring: Wiring) -> AsyncIterator[Connection | None]:
    twilio, sns = TwilioSettings.load(), SnsSettings.load()
    if not (twilio.is_on or sns.prefixes):
        yield None
        return

    from doorstep.channels.twilio.wiring import open_phones

    async with open_phones(wiring, twilio, sns) as connection:
        yield connection


async def check(install: Install) -> list[Finding]:
    twilio, sns = TwilioSettings.load(), SnsSettings.load()
    if not (twilio.is_on or sns.prefixes):
        return []

    from doorstep.channels.twilio.checks import examine

    return await examine(install, twilio, sns)


async def invite_links(code: str) -> dict[str, str]:
    twilio = TwilioSettings.load()
    numbers = twilio.numbers() if twilio.is_on else {}
    words = quote(f"/start {code}", safe="")
    links = {}
    if number := numbers.get("whatsapp"):
        links["whatsapp"] = f"https://wa.me/{number[1:]}" + (f"?text={words}" if code else "")
    if number := numbers.get("sms"):
        links["sms"] = f"sms:{number}" + (f"?body={words}" if code else "")
    return links
