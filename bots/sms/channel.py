from collections.abc import Awaitable, Callable, Mapping
from math import ceil

from bots.links.links import Links
from bots.meter import Meter
from bots.phrases.splitting import split
from core.messages import Delivery
from core.ports import Limits, Refused
from core.turns import File

LONGEST_TEXT = 1600
LONGEST_WIDE_TEXT = 630
"""Outside the SMS alphabet, this is the most that every carrier takes."""
PLAIN_MARKS = str.maketrans(
    {"“": '"', "”": '"', "‘": "'", "’": "'", "•": "-", "–": "-", "—": "-", "…": "..."}
)

Carrier = Callable[[Delivery, str], Awaitable[str]]
"""Sends one text and returns its id."""


class SmsChannel:
    name = "sms"
    can_edit = False

    def __init__(
        self,
        carriers: Mapping[str, Carrier],
        fetch: Callable[[File], Awaitable[bytes]] | None,
        links: Links,
        meter: Meter,
        per_second: float,
    ) -> None:
        """Each carrier serves the numbers that start with its key. The longest key wins."""
        self.limits = Limits(in_flight=8, per_second=per_second)
        self._carriers = carriers
        self._fetch = fetch
        self._links = links
        self._meter = meter

    async def send(self, delivery: Delivery) -> str:
        serving = [start for start in self._carriers if delivery.address.id.startswith(start)]
        if not serving:
            raise Refused("no carrier is set up for this country")
        tab = await self._meter.open(delivery)
        if tab.recipient and tab.recipient.opted_out:
            raise Refused("they have stopped texts")
        text = await self._links.text_with_link(delivery, tab.recipient)
        # One curly quotation mark would more than double the price.
        if (plain := text.translate(PLAIN_MARKS)).isascii():
            text = plain
        for part in split(text, LONGEST_TEXT if text.isascii() else LONGEST_WIDE_TEXT):
            receipt = await self._carriers[max(serving, key=len)](delivery, part)
            await self._meter.charge(tab, tab.prices.sms_segment * segments(part))
        return receipt

    async def fetch(self, file: File) -> bytes:
        if self._fetch is None:
            raise Refused("these texts go one way")
        return await self._fetch(file)


def segments(text: str) -> int:
    alone, joined = (160, 153) if text.isascii() else (70, 67)
    units = len(text.encode("utf-16-le")) // 2
    return 1 if units <= alone else ceil(units / joined)
