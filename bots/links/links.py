"""Making and finding links. A link names a question; the words stay with the case."""

from datetime import timedelta

from msgspec import Struct

from bots.phonebook import Entry, Handle
from bots.phrases.wording import Wording
from core import ids
from core.messages import Delivery, phrase
from core.notes import Notes

PATH = "/a/"
LASTS = timedelta(days=30)


class Link(Struct, frozen=True):
    holder: Handle
    case_id: str
    ref: str


class Links:
    def __init__(self, notes: Notes, public_url: str) -> None:
        self._notes = notes
        self._public_url = public_url

    async def text_with_link(self, delivery: Delivery, recipient: Entry | None) -> str:
        """The message in words, with a link in place of any buttons."""
        message, say = delivery.message, Wording.of(delivery)
        if not (message.buttons and message.case_id and message.slot and recipient):
            return say(message.text)
        token = ids.new_secret()
        link = Link(recipient.handle, message.case_id, message.slot)
        await self._notes.put(_key(token), link, delivery.now + LASTS)
        url = f"{self._public_url}{PATH}{token}"
        key = "link.answer" if message.awaited else "link.choices"
        labels = " / ".join(say(button.label) for button in message.buttons[:3])
        more = " …" * (len(message.buttons) > 3)
        return say(phrase(key, text=message.text, labels=labels + more, url=url))

    async def find(self, token: str) -> Link | None:
        return await self._notes.get(_key(token), Link)


def _key(token: str) -> str:
    return f"link:{ids.keyed_id(token)}"
