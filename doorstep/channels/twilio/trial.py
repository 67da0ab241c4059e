"""`doorstep twilio test`: one message on each channel, with no falling back to hide a failure."""

from collections.abc import Callable
from zoneinfo import ZoneInfo

from bots.twilio import account
from bots.twilio.api import Rejected
from core.errors import InputError
from core.messages import Audience, Delivery, Message, Phrase, Urgency
from core.people import Address
from core.ports.channels import Channel, Refused, Trouble
from doorstep.channels.connection import Wiring
from doorstep.channels.twilio import connect
from doorstep.channels.twilio.checks import check_public_url
from doorstep.install import open_install
from doorstep.settings import Settings
from doorstep.settings.phones import TwilioSettings
from scheduler.intake import Intake

WAIT_SECONDS = {"whatsapp": 20, "sms": 20, "call": 120}
FAILURES = ("failed", "undelivered", "canceled", "busy", "no-answer")
TEST = Message(text=Phrase("twilio.test"), urgency=Urgency.ALARM)  # so that no cap holds it back


async def try_channels(
    number: str, only: str | None, language: str, report: Callable[[str], None]
) -> bool:
    settings, worked = Settings.load(), True
    reached = await check_public_url(settings.public(""))
    if reached.level != "ok":
        raise InputError(f"{reached.what}. {reached.mend}")
    with open_install() as install:
        wiring = Wiring(settings, install, Intake(install.engine, install.store).submit)
        async with connect(wiring) as connection:
            switched_on = connection.channels if connection else ()
            channels = [each for each in switched_on if only in (None, each.name)]
            if not channels:
                raise InputError(f"{only or 'Twilio'} is not set up; see `doorstep doctor`.")
            for channel in channels:
                audience = Audience(language, ZoneInfo("UTC"))
                delivery = Delivery(TEST, Address(channel.name, number), audience, install.clock())
                try:
                    report(f"✓ {channel.name}: {await _send(channel, delivery)}")
                except (Refused, Trouble) as error:
                    report(f"✗ {channel.name}: {error}")
                    worked = False
    return worked


async def _send(channel: Channel, delivery: Delivery) -> str:
    sid = await channel.send(delivery) or ""
    if not sid.startswith(("SM", "MM", "CA")):
        return "taken by Amazon SNS, which does not say whether it arrived"
    async with TwilioSettings.load().open_client() as client:
        status, code = await account.outcome(client, channel.name, sid, WAIT_SECONDS[channel.name])
    if status in FAILURES:
        raise Rejected(code) if code else Refused(status)
    return status
