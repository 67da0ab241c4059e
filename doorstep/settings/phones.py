"""Twilio and Amazon SNS: the accounts, and which channels each carries."""

import re
from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING, Any

from pydantic import PositiveFloat, SecretStr, field_validator
from pydantic_settings import SettingsConfigDict

from adapters.aws.clients import Aws
from core.errors import InputError
from core.people import PHONE_CHANNELS
from doorstep.settings import FromEnvironment

if TYPE_CHECKING:
    from bots.sms.sns import Sns


def international(number: str) -> str:
    """A number as Twilio's console shows it, in E.164."""
    bare = re.sub(r"[\s().-]", "", number).removeprefix("whatsapp:")
    if not re.fullmatch(r"\+[1-9][0-9]{6,14}", bare):
        raise ValueError("write the number with + and its country code, like +14155550100")
    return bare


def _listed(text: str) -> list[str]:
    return text.replace(",", " ").lower().split()


class TwilioSettings(FromEnvironment):
    model_config = SettingsConfigDict(env_prefix="DOORSTEP_TWILIO_", str_strip_whitespace=True)

    account_sid: str = ""
    auth_token: SecretStr = SecretStr("")
    number: str = ""
    whatsapp_number: str = ""
    channels: str = ",".join(PHONE_CHANNELS)
    api_url: str | None = None
    shared_key: SecretStr | None = None
    texts_per_second: PositiveFloat = 10
    calls_per_second: PositiveFloat = 1

    @field_validator("number", "whatsapp_number")
    @classmethod
    def _international(cls, number: str) -> str:
        return number and international(number)

    @field_validator("channels")
    @classmethod
    def _known(cls, channels: str) -> str:
        if not set(_listed(channels)) <= set(PHONE_CHANNELS):
            raise ValueError(f"choose among {', '.join(PHONE_CHANNELS)}")
        return channels

    @property
    def token(self) -> str:
        return self.auth_token.get_secret_value().strip()

    @property
    def is_on(self) -> bool:
        """Raises InputError if it is half set up."""
        needed = {"ACCOUNT_SID": self.account_sid, "AUTH_TOKEN": self.token, "NUMBER": self.number}
        missing = [f"DOORSTEP_TWILIO_{name}" for name, value in needed.items() if not value]
        if 0 < len(missing) < len(needed):
            raise InputError(f"Twilio also needs {' and '.join(missing)}.")
        return not missing

    def numbers(self) -> dict[str, str]:
        """Our own number on each channel that is switched on."""
        special = {"whatsapp": self.whatsapp_number}
        return {name: special.get(name) or self.number for name in _listed(self.channels)}

    def open_client(self) -> AbstractAsyncContextManager[Any]:
        from bots.twilio.api import open_client

        if not self.is_on:
            raise InputError("Set DOORSTEP_TWILIO_ACCOUNT_SID, _AUTH_TOKEN and _NUMBER first.")
        return open_client(self.account_sid, self.token, self.api_url)


class SnsSettings(FromEnvironment):
    model_config = SettingsConfigDict(env_prefix="DOORSTEP_SNS_")

    countries: str = ""
    region: str = "ap-south-1"
    api_url: str | None = None
    sender_id: str | None = None
    entity_id: str | None = None
    template_id: str | None = None

    @field_validator("countries")
    @classmethod
    def _dialling_codes(cls, countries: str) -> str:
        if not all(re.fullmatch(r"all|\+?[0-9]{1,4}", each) for each in _listed(countries)):
            raise ValueError("give dialling codes such as +91,+971, or all")
        return countries

    @property
    def prefixes(self) -> list[str]:
        return ["+" + each.lstrip("+").removeprefix("all") for each in _listed(self.countries)]

    def open(self) -> "Sns":
        from bots.sms.sns import Sns

        sns = Aws("sns", region=self.region, url=self.api_url, attempts=1)  # the outbox retries
        attributes = {
            "AWS.SNS.SMS.SenderID": self.sender_id,
            "AWS.MM.SMS.EntityId": self.entity_id,
            "AWS.MM.SMS.TemplateId": self.template_id,
        }
        return Sns(sns.call, attributes)
