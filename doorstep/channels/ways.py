"""Which channels can carry a message."""

from collections.abc import Container
from contextlib import suppress

from core.errors import InputError
from core.neighbourhoods import Neighbourhood
from core.people import PHONE_CHANNELS
from core.reach.ways import Ways
from doorstep.channels.telegram import TelegramSettings
from doorstep.settings.phones import SnsSettings, TwilioSettings


def ways_with(channels: Container[str]) -> Ways:
    off = tuple(name for name in ("telegram", *PHONE_CHANNELS) if name not in channels)
    if "sms" in off or "sms" in _on_twilio():
        return Ways(off)
    return Ways(off, tuple(SnsSettings.load().prefixes))


def ways_of(here: Neighbourhood) -> Ways:
    """For a command, which may lack the settings that `serve` is given."""
    if Ways.section in here.settings:
        return here.policy(Ways)
    channels = _on_twilio()
    with suppress(InputError):
        channels += ["telegram"] if TelegramSettings.load().token else []
        channels += ["sms"] if SnsSettings.load().prefixes else []
    return ways_with(channels)


def _on_twilio() -> list[str]:
    with suppress(InputError):  # `doctor` and `serve` name a wrong setting
        if (twilio := TwilioSettings.load()).is_on:
            return list(twilio.numbers())
    return []
