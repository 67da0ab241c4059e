"""An exported chat, whichever app it came from."""

from datetime import datetime

from msgspec import Struct


class ChatMessage(Struct, frozen=True, gc=False):
    """Something that a person sent."""

    at: datetime
    """On the clock of the phone that made the export, so it has no zone."""
    who: str
    text: str
    """Their own words: empty for a bare photo or a forward."""
    chat: int = 0
    """Tells apart the chats in an export of a whole account."""
    account: str | None = None
    """The writer's address, as in `telegram:123`, where the file gives it."""
