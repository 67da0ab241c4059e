"""Ringing someone."""

from datetime import timedelta

from bots.meter import Meter
from bots.phrases.wording import Wording
from bots.twilio import webhooks
from bots.twilio.calls.call import Call, CallNotes, prompt_of
from bots.twilio.calls.greetings import Greetings
from bots.twilio.sending import Sender
from core import ids
from core.messages import Delivery, Phrase, Urgency, phrase
from core.ports import Later, Limits, Refused
from core.turns import File

RINGS_FOR = 55
"""Seconds: long enough to cross a flat with a stick."""
LONGEST_CALL = 600
DETECTION_SECONDS = 5
AFTER_THIS_CALL = timedelta(seconds=15)


class CallChannel:
    name = "call"
    limits = Limits(in_flight=4, per_second=1)
    can_edit = False

    def __init__(
        self,
        sender: Sender,
        calls: CallNotes,
        meter: Meter,
        public_url: str,
        greetings: Greetings | None = None,
    ) -> None:
        self._sender = sender
        self._calls = calls
        self._meter = meter
        self._public_url = public_url
        self._greetings = greetings

    async def send(self, delivery: Delivery) -> str:
        message, say = delivery.message, Wording.of(delivery, spoken=True)
        if message.urgency is not Urgency.ALARM and await self._calls.line_is_held(
            delivery.address
        ):
            raise Later(delivery.now + AFTER_THIS_CALL)
        tab = await self._meter.open(delivery)
        name = tab.recipient.person.name if tab.recipient else None
        id = ids.new_secret()
        call = Call(
            id=id,
            number=delivery.address.id,
            language=delivery.audience.language,
            prompt=prompt_of(message.text, message.buttons, say, insist=True),
            person=message.to,
            awaited=message.awaited,
            recording=await self._greetings.address_for(delivery, id) if self._greetings else None,
            lead=say(phrase("call.hello_to", name=name) if name else Phrase("call.hello")),
        )
        await self._calls.put(call, delivery.now)
        try:
            sid = await self._sender.call(
                delivery,
                url=webhooks.callback(self._public_url, webhooks.CALL_TURN, call=call.id),
                status_callback=webhooks.callback(
                    self._public_url, webhooks.CALL_STATUS, call=call.id
                ),
                timeout=RINGS_FOR,
                time_limit=LONGEST_CALL,
                # Waiting for the verdict costs a pause, but is what keeps words off voicemail.
                machine_detection="Enable",
                machine_detection_timeout=DETECTION_SECONDS,
            )
        except Exception:
            await self._calls.free_line(call)
            raise
        await self._meter.charge(tab, tab.prices.call)
        return sid

    async def fetch(self, file: File) -> bytes:
        raise Refused("a call carries no files")
