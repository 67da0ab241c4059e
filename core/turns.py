"""What a channel hands to the engine."""

from datetime import datetime
from enum import Enum

from msgspec import Struct

from core.people import Address
from core.readings import Reading


class Quote(Struct, frozen=True):
    """The message that some words reply to."""

    text: str
    author: Address | None = None
    ref: str | None = None


class Words(Struct, frozen=True, tag=True, omit_defaults=True):
    text: str
    readings: tuple[Reading, ...] = ()
    """Set when the meaning is already known, such as from a model or an Alexa intent."""
    quote: Quote | None = None
    edited: bool = False
    forwarded: bool = False


class Tap(Struct, frozen=True, tag=True, omit_defaults=True):
    data: str
    spoken: bool = False
    """Said on a call, read back and confirmed. It counts only for a `sayable` choice."""


class File(Struct, frozen=True, tag=True, omit_defaults=True):
    """A file that the sender's channel can fetch by `ref`."""

    ref: str
    name: str = ""
    media_type: str = ""
    size: int | None = None
    caption: str = ""

    @property
    def is_audio(self) -> bool:
        return self.media_type.lower().startswith("audio/")


class Join(Struct, frozen=True, tag=True):
    code: str


class GroupMoved(Struct, frozen=True, tag=True):
    to: Address


class Added(Struct, frozen=True, tag=True):
    """The sender has added Doorstep to the group."""

    hears_all: bool


class Line(Enum):
    """What the channel can say back on the connection that brought the turn."""

    CLOSED = "closed"
    REFUSALS = "refusals"  # a pop-up on the button
    OPEN = "open"  # a call
    VOICE = "voice"  # a voice assistant: no buttons, so awaited questions also go to the phone

    @property
    def is_open(self) -> bool:
        return self in (Line.OPEN, Line.VOICE)


class Turn(Struct, frozen=True, kw_only=True, omit_defaults=True):
    key: str
    """The same key is never acted on twice."""
    sender: Address
    at: datetime
    body: Words | Tap | File | Join | Added | GroupMoved
    group: Address | None = None
    group_title: str = ""
    group_admin: bool = False
    sender_name: str = ""
    ref: str | None = None
    """The platform's id for the message."""
    line: Line = Line.CLOSED
    speaker: str | None = None
    """The person, once it is known which of those at the address is speaking."""
    about: str | None = None
    """The case, once it is known which one the words are about."""
