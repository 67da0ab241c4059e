"""Puts the phone channels together. Loaded only when one of them is switched on."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import APIRouter

from adapters.store.notes import SqlNotes
from bots.links.links import Links
from bots.links.page import LinkPage
from bots.meter import Meter
from bots.phonebook import Phonebook
from bots.sms.channel import Carrier, SmsChannel
from bots.twilio import webhooks
from bots.twilio.calls.call import CallNotes
from bots.twilio.calls.channel import CallChannel
from bots.twilio.calls.greetings import GreetingFetcher, Greetings
from bots.twilio.calls.switchboard import Switchboard
from bots.twilio.catalogue import Catalogue
from bots.twilio.incoming import Incoming
from bots.twilio.sending import Sender
from bots.twilio.whatsapp import WhatsAppChannel
from bots.twilio.window import Window
from core.notes import Notes
from core.ports.channels import Channel
from doorstep.channels.connection import Connection, Wiring
from doorstep.settings.phones import SnsSettings, TwilioSettings


@asynccontextmanager
async def open_phones(
    wiring: Wiring, twilio: TwilioSettings, sns: SnsSettings
) -> AsyncIterator[Connection]:
    store, clock, submit = wiring.install.store, wiring.install.clock, wiring.submit
    public_url = wiring.settings.public("")
    notes, phonebook = SqlNotes(store, clock), Phonebook(store, submit)
    links, meter = Links(notes, public_url), Meter(phonebook, notes, submit)
    routes = LinkPage(links, phonebook, submit, clock).routes()
    carriers: dict[str, Carrier] = {}
    if sns.prefixes:
        carriers = dict.fromkeys(sns.prefixes, sns.open().send)
    if not twilio.is_on:
        texts = SmsChannel(carriers, None, links, meter, twilio.texts_per_second)
        yield Connection(channels=[texts], routes=routes)
        return

    async with twilio.open_client() as client:
        numbers, fetch = twilio.numbers(), client.http_client.fetch
        sender = Sender(client, numbers, public_url, phonebook, notes)
        channels: list[Channel] = []
        if "whatsapp" in numbers:
            catalogue = Catalogue(client, clock)
            channels.append(WhatsAppChannel(sender, fetch, catalogue, Window(notes), links, meter))
        if "sms" in numbers:
            carriers[""] = sender.text
        if carriers:
            channels.append(SmsChannel(carriers, fetch, links, meter, twilio.texts_per_second))
        if "call" in numbers:
            greetings = Greetings(store, CallNotes(notes), public_url)
            calls, rate = CallNotes(notes), twilio.calls_per_second
            channels.append(CallChannel(sender, calls, meter, public_url, greetings, rate))
            routes.routes.extend(greetings.routes().routes)
        routes.routes.extend(_webhooks(wiring, twilio, notes, phonebook, meter).routes)
        yield Connection(channels=channels, runners=[GreetingFetcher(client, fetch)], routes=routes)


def _webhooks(
    wiring: Wiring, twilio: TwilioSettings, notes: Notes, phonebook: Phonebook, meter: Meter
) -> APIRouter:
    async def failed_later(channel: str, sid: str) -> None:
        await wiring.scheduler.outbox.late_news.failed(channel, sid)

    public_url, submit, clock = wiring.settings.public(""), wiring.submit, wiring.install.clock
    incoming = Incoming(wiring.install.store, notes, phonebook, submit, failed_later, clock)
    switchboard = Switchboard(notes, phonebook, meter, submit, failed_later, clock, public_url)
    handlers: dict[str, webhooks.Handler] = {
        webhooks.MESSAGES: incoming.message,
        webhooks.MESSAGE_STATUS: incoming.status,
        webhooks.CALLS: switchboard.incoming,
        webhooks.CALL_TURN: switchboard.turn,
        webhooks.CALL_STATUS: switchboard.status,
    }
    shared_key = twilio.shared_key.get_secret_value() if twilio.shared_key else None
    return webhooks.signed_routes(handlers, public_url, twilio.token, shared_key)
