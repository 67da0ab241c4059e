"""WhatsApp takes free text only for 24 hours after the person last wrote."""

from datetime import datetime, timedelta

from core import ids
from core.notes import Notes
from core.people import Address

LASTS = timedelta(hours=23, minutes=50)
"""A message must also get through Twilio's queue in time."""
WORTH_RENEWING = timedelta(minutes=10)


class Window:
    def __init__(self, notes: Notes) -> None:
        self._notes = notes

    async def renew(self, address: Address, now: datetime) -> bool:
        """False if it was renewed so lately that another write is not worth while."""
        renewed = await self._notes.get(_key(address), datetime)
        if renewed and now - renewed < WORTH_RENEWING:
            return False
        await self._notes.put(_key(address), now, now + LASTS)
        return True

    async def is_open(self, address: Address) -> bool:
        return await self._notes.get(_key(address), datetime) is not None

    async def close(self, address: Address) -> None:
        await self._notes.remove(_key(address))


def _key(address: Address) -> str:
    return f"window:{ids.keyed_id(str(address))}"
