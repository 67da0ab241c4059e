"""Texts through Amazon SNS, for countries where Twilio cannot send. They go one way."""

import asyncio
from collections.abc import Mapping
from typing import Any

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from core.messages import Delivery
from core.ports import Busy, Refused, Trouble


class Sns:
    def __init__(self, region: str, api_url: str | None, attributes: Mapping[str, str | None]):
        # The outbox does the retrying.
        config = Config(connect_timeout=5, read_timeout=10, retries={"total_max_attempts": 1})
        self._client = boto3.client("sns", region, endpoint_url=api_url, config=config)
        self._attributes = {
            name: {"DataType": "String", "StringValue": value}
            for name, value in {"AWS.SNS.SMS.SMSType": "Transactional", **attributes}.items()
            if value
        }

    async def send(self, delivery: Delivery, text: str) -> str:
        sent = await self._call(
            "publish",
            PhoneNumber=delivery.address.id,
            Message=text,
            MessageAttributes=self._attributes,
        )
        return str(sent["MessageId"])

    async def check(self) -> None:
        await self._call("get_sms_attributes")

    async def _call(self, operation: str, **parameters: object) -> Any:
        # Amazon's own messages may hold the number, so only their codes are passed on.
        try:
            return await asyncio.to_thread(getattr(self._client, operation), **parameters)
        except ClientError as error:
            code = error.response["Error"].get("Code", "")
            if code.startswith("Throttl"):
                raise Busy(1) from None
            failure = Refused if code in ("InvalidParameter", "ParameterValueInvalid") else Trouble
            raise failure(f"Amazon SNS answered {code}") from None
        except BotoCoreError as error:
            raise Trouble(f"Amazon SNS cannot be used: {type(error).__name__}") from None
