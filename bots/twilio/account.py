"""Setting up the Twilio account, and looking at it."""

import asyncio
from typing import Any

from twilio.rest import Client

from bots.twilio import templates, webhooks
from bots.twilio.catalogue import UNSUBMITTED, Catalogue, Held
from core.errors import InputError

UNDER_WAY = ("accepted", "queued", "sending", "sent", "initiated", "ringing", "in-progress")


def wanted_webhooks(public_url: str) -> dict[str, str]:
    return {
        "sms_url": webhooks.callback(public_url, webhooks.MESSAGES),
        "voice_url": webhooks.callback(public_url, webhooks.CALLS),
        "status_callback": webhooks.callback(public_url, webhooks.CALL_STATUS),
    }


async def find_number(client: Client, number: str) -> Any:
    for found in await client.incoming_phone_numbers.list_async(phone_number=number, limit=1):
        return found
    raise InputError(f"The Twilio account has no number {number}. Check DOORSTEP_TWILIO_NUMBER.")


async def point_number(client: Client, number: str, public_url: str) -> None:
    methods = dict.fromkeys(("sms_method", "voice_method", "status_callback_method"), "POST")
    found = await find_number(client, number)
    await found.update_async(**wanted_webhooks(public_url), **methods)


async def submit_templates(
    catalogue: Catalogue, languages: list[str]
) -> list[tuple[str, list[str], Held]]:
    """Create and submit whatever is missing. Gives each template's language, buttons and state."""
    listed, states = await catalogue.list_afresh(), []
    for language in languages:
        for labels, template in templates.needing_approval(language):
            held = listed.get(template.name) or await catalogue.create(template)
            if held.status == UNSUBMITTED:
                held = await catalogue.submit(template, held)
            states.append((language, labels, held))
    return states


async def outcome(client: Client, channel: str, sid: str, seconds: int) -> tuple[str, int | None]:
    """A message's or call's status and error code, once it has ended or the time is up."""
    resource = (client.calls if channel == "call" else client.messages)(sid)
    for _ in range(seconds):
        if (latest := await resource.fetch_async()).status not in UNDER_WAY:
            break
        await asyncio.sleep(1)
    return latest.status, getattr(latest, "error_code", None)
